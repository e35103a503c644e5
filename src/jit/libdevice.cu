/*
 * libdevice: the functions that NVVM's IR calls.  Each __nv_NAME is the function
 * of our headers that is named NAME or __NAME.
 */
#include <cooperative_groups.h>
#include <cuda_fp16.h>

typedef long long i64;
typedef unsigned u32;
typedef unsigned long long u64;

#define DEFINE(type, name, parameters, value) \
	extern "C" __device__ type __nv_##name parameters \
	{ \
		return value; \
	}

/* A result and one to four arguments.  The prefix is empty or __. */
#define F1(prefix, name, R, A) DEFINE(R, name, (A a), prefix##name(a))
#define F2(prefix, name, R, A, B) \
	DEFINE(R, name, (A a, B b), prefix##name(a, b))
#define F3(prefix, name, R, A, B, C) \
	DEFINE(R, name, (A a, B b, C c), prefix##name(a, b, c))
#define F4(prefix, name, R, A, B, C, D) \
	DEFINE(R, name, (A a, B b, C c, D d), prefix##name(a, b, c, d))

/* Math: NAME on double, and NAMEf on float. */
#define REAL(shape, name) shape(name, double) shape(name##f, float)
#define UNARY(name, T) F1(, name, T, T)
#define BINARY(name, T) F2(, name, T, T, T)
#define TERNARY(name, T) F3(, name, T, T, T, T)
#define QUATERNARY(name, T) F4(, name, T, T, T, T, T)
#define TO_INT(name, T) F1(, name, int, T)
#define TO_LONG(name, T) F1(, name, i64, T)
#define OF_ORDER(name, T) F2(, name, T, int, T)
#define SCALED(name, T) F2(, name, T, T, int)
#define OF_ARRAY(name, T) F2(, name, T, int, const T *)
#define SPLIT(name, T) F2(, name, T, T, T *)
#define WITH_EXPONENT(name, T) F2(, name, T, T, int *)
#define WITH_QUOTIENT(name, T) F3(, name, T, T, T, int *)
#define PAIR(name, T) F3(, name, void, T, T *, T *)

/* clang-format off */
REAL(UNARY, acos) REAL(UNARY, acosh) REAL(UNARY, asin) REAL(UNARY, asinh)
REAL(UNARY, atan) REAL(UNARY, atanh) REAL(UNARY, cbrt) REAL(UNARY, ceil)
REAL(UNARY, cos) REAL(UNARY, cosh) REAL(UNARY, cospi)
REAL(UNARY, cyl_bessel_i0) REAL(UNARY, cyl_bessel_i1)
REAL(UNARY, erf) REAL(UNARY, erfc) REAL(UNARY, erfcinv) REAL(UNARY, erfcx)
REAL(UNARY, erfinv) REAL(UNARY, exp) REAL(UNARY, exp10) REAL(UNARY, exp2)
REAL(UNARY, expm1) REAL(UNARY, fabs) REAL(UNARY, floor) REAL(UNARY, j0)
REAL(UNARY, j1) REAL(UNARY, lgamma) REAL(UNARY, log) REAL(UNARY, log10)
REAL(UNARY, log1p) REAL(UNARY, log2) REAL(UNARY, logb) REAL(UNARY, nearbyint)
REAL(UNARY, normcdf) REAL(UNARY, normcdfinv) REAL(UNARY, rcbrt)
REAL(UNARY, rint) REAL(UNARY, round) REAL(UNARY, rsqrt) REAL(UNARY, sin)
REAL(UNARY, sinh) REAL(UNARY, sinpi) REAL(UNARY, sqrt) REAL(UNARY, tan)
REAL(UNARY, tanh) REAL(UNARY, tgamma) REAL(UNARY, trunc) REAL(UNARY, y0)
REAL(UNARY, y1)
REAL(BINARY, atan2) REAL(BINARY, copysign) REAL(BINARY, fdim)
REAL(BINARY, fmax) REAL(BINARY, fmin) REAL(BINARY, fmod) REAL(BINARY, hypot)
REAL(BINARY, nextafter) REAL(BINARY, pow) REAL(BINARY, remainder)
REAL(BINARY, rhypot)
REAL(TERNARY, fma) REAL(TERNARY, norm3d) REAL(TERNARY, rnorm3d)
REAL(QUATERNARY, norm4d) REAL(QUATERNARY, rnorm4d)
REAL(OF_ARRAY, norm) REAL(OF_ARRAY, rnorm)
REAL(TO_INT, ilogb) REAL(TO_LONG, llrint) REAL(TO_LONG, llround)
REAL(OF_ORDER, jn) REAL(OF_ORDER, yn) REAL(SCALED, ldexp) REAL(SCALED, scalbn)
REAL(SPLIT, modf) REAL(WITH_EXPONENT, frexp) REAL(WITH_QUOTIENT, remquo)
REAL(PAIR, sincos) REAL(PAIR, sincospi)

F1(, nan, double, const char *) F1(, nanf, float, const char *)
DEFINE(int, isfinited, (double a), isfinite(a))
DEFINE(int, finitef, (float a), isfinite(a))
DEFINE(int, isinfd, (double a), isinf(a))
DEFINE(int, isinff, (float a), isinf(a))
DEFINE(int, isnand, (double a), isnan(a))
DEFINE(int, isnanf, (float a), isnan(a))
DEFINE(int, signbitd, (double a), signbit(a))
DEFINE(int, signbitf, (float a), signbit(a))

/* The fast intrinsics */
#define FAST(name) DEFINE(float, fast_##name, (float a), __##name(a))
FAST(cosf) FAST(exp10f) FAST(expf) FAST(log10f) FAST(log2f) FAST(logf)
FAST(sinf) FAST(tanf) FAST(tanhf)
DEFINE(float, fast_fdividef, (float a, float b), __fdividef(a, b))
DEFINE(float, fast_powf, (float a, float b), __powf(a, b))
DEFINE(void, fast_sincosf, (float a, float *b, float *c), __sincosf(a, b, c))
F1(__, saturatef, float, float) F1(__, frsqrt_rn, float, float)

/* Arithmetic and conversions, in each direction of rounding */
#define ROUNDED(F, name, ...) \
	F(__, name##_rn, __VA_ARGS__) F(__, name##_rz, __VA_ARGS__) \
	F(__, name##_ru, __VA_ARGS__) F(__, name##_rd, __VA_ARGS__)
#define ARITHMETIC(letter, T) \
	ROUNDED(F2, letter##add, T, T, T) ROUNDED(F2, letter##sub, T, T, T) \
	ROUNDED(F2, letter##mul, T, T, T) ROUNDED(F2, letter##div, T, T, T) \
	ROUNDED(F1, letter##rcp, T, T) ROUNDED(F1, letter##sqrt, T, T)
#define TO_INTEGERS(T) \
	ROUNDED(F1, T##2int, int, T) ROUNDED(F1, T##2uint, u32, T) \
	ROUNDED(F1, T##2ll, i64, T) ROUNDED(F1, T##2ull, u64, T) \
	ROUNDED(F1, ll2##T, T, i64) ROUNDED(F1, ull2##T, T, u64)
ARITHMETIC(f, float) ARITHMETIC(d, double)
ROUNDED(F3, fmaf, float, float, float, float)
ROUNDED(F3, fma, double, double, double, double)
TO_INTEGERS(float) TO_INTEGERS(double)
ROUNDED(F1, int2float, float, int) ROUNDED(F1, uint2float, float, u32)
ROUNDED(F1, double2float, float, double)
F1(__, int2double_rn, double, int) F1(__, uint2double_rn, double, u32)
DEFINE(short, float2half_rn, (float a), __half_as_short(__float2half_rn(a)))
DEFINE(float, half2float, (short a), __half2float(__short_as_half(a)))

/* Bits */
F1(__, float_as_int, int, float) F1(__, int_as_float, float, int)
F1(__, float_as_uint, u32, float) F1(__, uint_as_float, float, u32)
F1(__, double_as_longlong, i64, double) F1(__, longlong_as_double, double, i64)
F1(__, double2hiint, int, double) F1(__, double2loint, int, double)
F2(__, hiloint2double, double, int, int)

/* Integers */
F1(, abs, int, int) F1(, llabs, i64, i64)
F2(, max, int, int, int) F2(, min, int, int, int)
F2(, umax, u32, u32, u32) F2(, umin, u32, u32, u32)
F2(, llmax, i64, i64, i64) F2(, llmin, i64, i64, i64)
F2(, ullmax, u64, u64, u64) F2(, ullmin, u64, u64, u64)
F1(__, brev, u32, u32) F1(__, brevll, u64, u64)
F1(__, clz, int, int) F1(__, clzll, int, i64)
F1(__, ffs, int, int) F1(__, ffsll, int, i64)
F1(__, popc, int, u32) F1(__, popcll, int, u64)
F2(__, hadd, int, int, int) F2(__, uhadd, u32, u32, u32)
F2(__, rhadd, int, int, int) F2(__, urhadd, u32, u32, u32)
F2(__, mul24, int, int, int) F2(__, umul24, u32, u32, u32)
F2(__, mulhi, int, int, int) F2(__, umulhi, u32, u32, u32)
F2(__, mul64hi, i64, i64, i64) F2(__, umul64hi, u64, u64, u64)
F3(__, sad, u32, int, int, u32) F3(__, usad, u32, u32, u32, u32)
F3(__, byte_perm, u32, u32, u32, u32)
/* clang-format on */

/* By squaring, so that a small constant power comes to a few products. */
template <class T>
static __device__ T
power(T base, int exponent)
{
	u32 left = exponent < 0 ? 0u - exponent : exponent;
	T result = left & 1 ? base : 1;

	while (left >>= 1) {
		base *= base;
		if (left & 1)
			result *= base;
	}
	return exponent < 0 ? 1 / result : result;
}

DEFINE(double, powi, (double a, int b), power(a, b))
DEFINE(float, powif, (float a, int b), power(a, b))

/* Numba's grid.sync().  The grid is the only group, so its handle says nothing. */

extern "C" __device__ u64
cudaCGGetIntrinsicHandle(int scope)
{
	return scope;
}

extern "C" __device__ int
cudaCGSynchronize(u64, u32)
{
	cooperative_groups::this_grid().sync();
	return cudaSuccess;
}

/* The helpers of driver/bitcode/nvvm.c.  The first four give a word and a flag. */

static __device__ u64
pair(u32 word, u32 flag)
{
	return word | (u64)flag << 32;
}

extern "C" __device__ u64
__heddle_nvvm_shuffle(u32 mask, u32 mode, u32 value, u32 lane, u32 clamp)
{
	u32 result, valid;

#define SHUFFLE(name) \
	asm volatile("{ .reg .pred p; shfl.sync." name \
		     ".b32 %0|p, %2, %3, %4, %5; selp.u32 %1, 1, 0, p; }" \
	    : "=r"(result), "=r"(valid) \
	    : "r"(value), "r"(lane), "r"(clamp), "r"(mask))
	if (mode == 0)
		SHUFFLE("idx");
	else if (mode == 1)
		SHUFFLE("up");
	else if (mode == 2)
		SHUFFLE("down");
	else
		SHUFFLE("bfly");
	return pair(result, valid);
}

extern "C" __device__ u64
__heddle_nvvm_vote(u32 mask, u32 mode, bool vote)
{
	if (mode == 3)
		return __ballot_sync(mask, vote);
	return pair(0,
	    mode == 0	    ? __all_sync(mask, vote) != 0
		: mode == 1 ? __any_sync(mask, vote) != 0
			    : __uni_sync(mask, vote) != 0);
}

template <class T>
static __device__ u64
match(u32 mask, T value)
{
	int agreed;
	u32 lanes = __match_all_sync(mask, value, &agreed);

	return pair(lanes, agreed);
}

extern "C" __device__ u64
__heddle_nvvm_match32(u32 mask, u32 value)
{
	return match(mask, value);
}

extern "C" __device__ u64
__heddle_nvvm_match64(u32 mask, u64 value)
{
	return match(mask, value);
}

extern "C" __device__ void
__heddle_nvvm_barrier()
{
	__syncthreads();
}

extern "C" __device__ void *
__heddle_nvvm_buffer(u64 alignment, u64 size)
{
	return cudaGetParameterBuffer(alignment, size);
}

extern "C" __device__ int
__heddle_nvvm_launch(void *kernel, void *buffer, u32 columns, u32 rows,
    u32 planes, u32 x, u32 y, u32 z, u32 shared, cudaStream_t stream)
{
	return cudaLaunchDevice(kernel, buffer, {columns, rows, planes},
	    {x, y, z}, shared, stream);
}

/* The request before the buffer keeps the kernel and its shape for the launch. */
extern "C" __device__ void *
__heddle_nvvm_shaped_buffer(void *kernel, u32 columns, u32 rows, u32 planes,
    u32 x, u32 y, u32 z, u32 shared)
{
	__heddle_request *request =
	    __heddle::new_request(__heddle_parameter_size(kernel));

	if (!request)
		return nullptr;
	request->kernel = (u64)kernel;
	request->shape = {{columns, rows, planes}, {x, y, z}, shared};
	return request + 1;
}

extern "C" __device__ int
__heddle_nvvm_launch_shaped(void *buffer, cudaStream_t stream)
{
	if (!buffer)
		return __heddle::keep_error(cudaErrorInvalidValue);

	__heddle_request *request = (__heddle_request *)buffer - 1;
	cudaError_t error = __heddle::check_launch((void *)request->kernel,
	    request->shape, (u64)stream);

	if (error == cudaSuccess)
		__heddle::submit(request, __heddle_request_launch, (u64)stream);
	return error;
}
