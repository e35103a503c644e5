/*
 * OpenCL's own functions, for a driver that has been told to skip its header.
 * That has some 15,000 declarations, and reading them takes PoCL longer than all
 * the rest of a small kernel's build.
 *
 * A function is here with all its scalar types, so that no call is silently
 * converted, and on vectors of 8.  One that is missing fails the build.
 */
#ifdef HD_OWN_BUILTINS
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#define HB __attribute__((overloadable))
#define HB_PURE HB __attribute__((const))
#define HB_1(T, f) HB_PURE T f(T); HB_PURE T##8 f(T##8);
#define HB_2(T, f) HB_PURE T f(T, T); HB_PURE T##8 f(T##8, T##8);
#define HB_3(T, f) HB_PURE T f(T, T, T); HB_PURE T##8 f(T##8, T##8, T##8);
#define HB_WITH_INT(T, f) HB_PURE T f(T, int); HB_PURE T##8 f(T##8, int8);
#define HB_TEST(T, f) HB_PURE int f(T);
#define HB_REAL(X, f) X(float, f) X(double, f)
#define HB_INTEGER(X, f) \
	X(char, f) X(uchar, f) X(short, f) X(ushort, f) X(int, f) X(uint, f) \
	X(long, f) X(ulong, f)

#define F(f) HB_REAL(HB_1, f)
F(acos) F(acosh) F(asin) F(asinh) F(atan) F(atanh) F(cbrt) F(ceil) F(cos)
F(cosh) F(erf) F(erfc) F(exp) F(exp10) F(exp2) F(expm1) F(fabs) F(floor)
F(lgamma) F(log) F(log10) F(log1p) F(log2) F(rint) F(round) F(rsqrt) F(sin)
F(sinh) F(sqrt) F(tan) F(tanh) F(trunc)
#undef F
#define F(f) HB_1(float, f)
F(native_cos) F(native_exp) F(native_exp10) F(native_exp2) F(native_log)
F(native_log10) F(native_log2) F(native_sin)
#undef F
#define F(f) HB_REAL(HB_2, f)
F(atan2) F(copysign) F(fmax) F(fmin) F(fmod) F(hypot) F(max) F(min) F(pow)
F(remainder)
#undef F
HB_2(float, native_divide)
HB_REAL(HB_3, fma) HB_REAL(HB_3, mad)
HB_REAL(HB_WITH_INT, ldexp) HB_REAL(HB_WITH_INT, pown)
HB_REAL(HB_TEST, isfinite) HB_REAL(HB_TEST, isinf) HB_REAL(HB_TEST, isnan)
HB_REAL(HB_TEST, signbit)

HB_INTEGER(HB_1, clz) HB_INTEGER(HB_1, popcount)
HB_INTEGER(HB_2, add_sat) HB_INTEGER(HB_2, sub_sat) HB_INTEGER(HB_2, max)
HB_INTEGER(HB_2, min) HB_INTEGER(HB_2, mul_hi) HB_INTEGER(HB_2, rotate)
HB_INTEGER(HB_3, clamp)
HB_2(int, mul24) HB_2(uint, mul24) HB_3(int, mad24) HB_3(uint, mad24)
#define HB_UNSIGNED(U, T) \
	HB_PURE U abs(T); \
	HB_PURE U##8 abs(T##8); \
	HB_PURE U abs_diff(T, T); \
	HB_PURE U##8 abs_diff(T##8, T##8);
#define F(T) HB_UNSIGNED(u##T, T) HB_UNSIGNED(u##T, u##T)
F(char) F(short) F(int) F(long)
#undef F

HB_PURE int any(int8);
HB_PURE int all(int8);
HB_PURE uint8 shuffle(uint8, uint8);
HB_PURE float8 convert_float8(double8);
HB_PURE double8 convert_double8(float8);
HB __attribute__((pure)) float vload_half(size_t, const half *);
HB __attribute__((pure)) float8 vload_half8(size_t, const half *);
HB void vstore_half_rte(float, size_t, half *);
HB void vstore_half_rte(double, size_t, half *);
HB void vstore_half8_rte(float8, size_t, half *);
HB void prefetch(const __global uchar *, size_t);

#define F(f) HB_PURE size_t f(uint);
F(get_global_id) F(get_global_size) F(get_group_id) F(get_local_id)
F(get_local_size) F(get_num_groups)
#undef F
HB __attribute__((convergent)) void barrier(cl_mem_fence_flags);
HB void mem_fence(cl_mem_fence_flags);

#define HB_ATOMICS_IN(Q, T, f) \
	HB T f##inc(volatile Q T *); \
	HB T f##dec(volatile Q T *); \
	HB T f##add(volatile Q T *, T); \
	HB T f##sub(volatile Q T *, T); \
	HB T f##and(volatile Q T *, T); \
	HB T f##or(volatile Q T *, T); \
	HB T f##xor(volatile Q T *, T); \
	HB T f##min(volatile Q T *, T); \
	HB T f##max(volatile Q T *, T); \
	HB T f##xchg(volatile Q T *, T); \
	HB T f##cmpxchg(volatile Q T *, T, T);
#define F(T, f) HB_ATOMICS_IN(__global, T, f) HB_ATOMICS_IN(__local, T, f)
F(int, atomic_) F(uint, atomic_) F(long, atom_) F(ulong, atom_)
#undef F
#endif
