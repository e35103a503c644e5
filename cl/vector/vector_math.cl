
/*
 * Arithmetic on vectors that is more than an operator.  Lanes that are not
 * active hold anything, so nothing here may trap.
 */

/* Call f on pieces of 8 lanes.  V is the type of the result. */
#define HV_CALL1(i, f, a) f(HV_PIECE(i, a))
#define HV_CALL2(i, f, a, b) f(HV_PIECE(i, a), HV_PIECE(i, b))
#define HV_CALL3(i, f, a, b, c) f(HV_PIECE(i, a), HV_PIECE(i, b), HV_PIECE(i, c))
#define HV_ON_PIECES(count, V, f, ...) \
	((V)(HV_PIECES(HV_CALL##count, f, __VA_ARGS__)))

/* For a function of ours that takes whole vectors. */
#define HV_WHOLE(count, V, f, ...) f(__VA_ARGS__)

/* The same, with one call for each lane. */
#define HV_LANE_OF1(a) (a)[lane]
#define HV_LANE_OF2(a, b) (a)[lane], (b)[lane]
#define HV_LANE_OF3(a, b, c) (a)[lane], (b)[lane], (c)[lane]
#define HV_ON_LANES(count, V, f, ...) \
	({ \
		V results = 0; \
		_Pragma("nounroll") for (uint lane = 0; lane < HD_LANES; lane++) \
			results[lane] = HV_APPLY(f, HV_LANE_OF##count(__VA_ARGS__)); \
		results; \
	})
#define HV_APPLY(f, ...) f(__VA_ARGS__)

/*
 * HV_MAPn(V, f, ...) is how a kernel calls the driver's function f on n
 * vectors.
 *
 * No lane's result may depend on another lane's operands, and a driver's vector
 * functions do not all keep to that.  With AVX-512, PoCL 3.1's fmod and
 * remainder of double8 let a zero or a subnormal in lane k change the exponent
 * of lane k / 2.  So f goes lane by lane unless it is listed below.  List one
 * only if it passes tests/headers/math_neighbours.cu with AVX2 and AVX-512.
 *
 * A listed HV_WAY_f expands to two arguments, which moves HV_ON_PIECES into
 * second place; any other stays one word, and leaves HV_ON_LANES there.
 */
#define HV_MAP1(V, f, a) HV_CHOOSE(HV_WAY_##f)(1, V, f, a)
#define HV_MAP2(V, f, a, b) HV_CHOOSE(HV_WAY_##f)(2, V, f, a, b)
#define HV_MAP3(V, f, a, b, c) HV_CHOOSE(HV_WAY_##f)(3, V, f, a, b, c)
#define HV_CHOOSE(way) HV_SECOND(way, HV_ON_LANES, unused)
#define HV_SECOND(first, second, ...) second
#define HV_LISTED unused, HV_ON_PIECES

/* An instruction or a few. */
#define HV_WAY_ceil HV_LISTED
#define HV_WAY_clz HV_LISTED
#define HV_WAY_copysign HV_LISTED
#define HV_WAY_fabs HV_LISTED
#define HV_WAY_floor HV_LISTED
#define HV_WAY_fmax HV_LISTED
#define HV_WAY_fmin HV_LISTED
#define HV_WAY_hd_half_nearest HV_LISTED
#define HV_WAY_hd_half_widen HV_LISTED
#define HV_WAY_hd_unsigned_mul_hi HV_LISTED
#define HV_WAY_mul_hi HV_LISTED
#define HV_WAY_native_divide HV_LISTED
#define HV_WAY_popcount HV_LISTED
#define HV_WAY_rint HV_LISTED
#ifndef HV_WAY_rsqrt
#define HV_WAY_rsqrt HV_LISTED
#endif
#define HV_WAY_sqrt HV_LISTED
#define HV_WAY_trunc HV_LISTED

/* Functions that are several times as fast on vectors. */
#define HV_WAY_acos HV_LISTED
#define HV_WAY_acosh HV_LISTED
#define HV_WAY_asin HV_LISTED
#define HV_WAY_asinh HV_LISTED
#define HV_WAY_atan HV_LISTED
#define HV_WAY_atan2 HV_LISTED
#define HV_WAY_atanh HV_LISTED
#define HV_WAY_cosh HV_LISTED
#define HV_WAY_erf HV_LISTED
#define HV_WAY_exp HV_LISTED
#define HV_WAY_expm1 HV_LISTED
#define HV_WAY_hypot HV_LISTED
#define HV_WAY_lgamma HV_LISTED
#define HV_WAY_log HV_LISTED
#define HV_WAY_log1p HV_LISTED
#define HV_WAY_native_exp2 HV_LISTED
#define HV_WAY_native_log2 HV_LISTED
#define HV_WAY_pow HV_LISTED
#define HV_WAY_sinh HV_LISTED
#define HV_WAY_tanh HV_LISTED

/*
 * PoCL 3.1's sin, cos and tan of float8 treat every angle as huge if one is,
 * and the sine of -1e-38 becomes -0.008.  So the huge angles get a call of
 * their own.
 */
#define HV_HUGE_ANGLE 0x1p23f
#define HV_OVERLOAD __attribute__((overloadable))
#define HV_UNCHANGED(name, f, T) \
	HD_INLINE HV_OVERLOAD T name(T x) \
	{ \
		return f(x); \
	}
#if HD_FP64
#define HV_DOUBLES_UNCHANGED(name, f) \
	HV_UNCHANGED(name, f, double) HV_UNCHANGED(name, f, double8)
#else
#define HV_DOUBLES_UNCHANGED(name, f)
#endif
#define HV_OF_ANGLE(name, f) \
	HV_UNCHANGED(name, f, float) \
	HV_DOUBLES_UNCHANGED(name, f) \
	HD_OUTLINE HV_OVERLOAD float8 name(float8 x) \
	{ \
		int8 huge = fabs(x) >= HV_HUGE_ANGLE; \
		float8 of_huge = any(huge) ? f(x) : x; \
		return all(huge) ? of_huge : huge ? of_huge : f(huge ? 0.0f : x); \
	}
HV_OF_ANGLE(hv_sin, sin)
HV_OF_ANGLE(hv_cos, cos)
HV_OF_ANGLE(hv_tan, tan)
#undef sin
#undef cos
#undef tan
#define sin hv_sin
#define cos hv_cos
#define tan hv_tan
#define HV_WAY_sin HV_LISTED
#define HV_WAY_cos HV_LISTED
#define HV_WAY_tan HV_LISTED
#define HV_WAY_native_sin HV_LISTED
#define HV_WAY_native_cos HV_LISTED

#if defined(__FMA__) || defined(__aarch64__)
/*
 * Where the CPU has an fma instruction, clang always uses it for this.  One that
 * adds a constant is likely to be a step of a polynomial.
 */
#ifndef HV_IN_STEP_f32
#define HV_IN_STEP_f32(x) x
#endif
#define HV_IN_STEP_f64(x) x
#define HV_FMA(N, V) \
	HD_INLINE V hv_fma_##N(V a, V b, V c) \
	{ \
		_Pragma("OPENCL FP_CONTRACT ON") V sum = a * b + c; \
		return __builtin_constant_p(c[0]) ? HV_IN_STEP_##N(sum) : sum; \
	}
#else
#define HV_FMA(N, V) \
	HD_INLINE V hv_fma_##N(V a, V b, V c) \
	{ \
		return HV_ON_PIECES(3, V, fma, a, b, c); \
	}
#endif
HV_FMA(f32, vfloat)
#if HD_FP64
HV_FMA(f64, vdouble)
#endif

/*
 * hv_NAME from scalar.cl's hd_NAME.  The shortcut may return before the loop.
 */
#define HV_BY_LANE2(name, T, shortcut) \
	HD_OUTLINE v##T hv_##name(v##T a, v##T b) \
	{ \
		LANES(T) x = {a}, y = {b}; \
		shortcut \
		for (uint i = 0; i < HD_LANES; i++) \
			x.lanes[i] = hd_##name(x.lanes[i], y.lanes[i]); \
		return x.vector; \
	}

#ifdef cl_khr_fp64
/*
 * CPUs cannot divide vectors of integers, but the quotient of 32-bit numbers in
 * double is accurate enough to truncate.  The divisors whose quotient may not
 * fit an int (0, and 1 or -1) are handled separately; dividing by zero gives
 * all ones.
 */
HD_INLINE vuint
hv_udiv_i32(vuint a, vuint b)
{
	vint small = b <= 1;
	vdouble divisor = TO(vdouble, small ? SPLAT(vuint, 2) : b);
	vuint quotient = AS(vuint, TO(vint, TO(vdouble, a) / divisor));

	return small ? a | AS(vuint, b == 0) : quotient;
}

HD_INLINE vuint
hv_sdiv_i32(vuint a, vuint b)
{
	vint small = b + 1 <= 1;
	vdouble divisor = TO(vdouble, small ? SPLAT(vint, 1) : AS(vint, b));
	vuint quotient = AS(vuint, TO(vint, TO(vdouble, AS(vint, a)) / divisor));

	return small ? -a | AS(vuint, b == 0) : quotient;
}

#define hv_urem_i32(a, b) ((a) - hv_udiv_i32(a, b) * (b) | AS(vuint, (b) == 0))
#define hv_srem_i32(a, b) ((a) - hv_sdiv_i32(a, b) * (b) | AS(vuint, (b) == 0))

/*
 * a / b, for a scalar b.  A rounded 1 / b could make an exact quotient fall
 * just short of its whole number.  So the reciprocal is made slightly too
 * large: by more than any rounding error, and by too little to reach the next
 * whole number.
 */
#define HV_SLIGHTLY_OVER_ONE (1 + 0x1p-40)
#define HV_TIMES_RECIPROCAL(W, a, b) \
	AS(vuint, TO(vint, TO(vdouble, AS(W, a)) * (HV_SLIGHTLY_OVER_ONE / (b))))
#else
HV_BY_LANE2(udiv_i32, uint, )
HV_BY_LANE2(urem_i32, uint, )
HV_BY_LANE2(sdiv_i32, uint, )
HV_BY_LANE2(srem_i32, uint, )
#endif

/* Divide in 32 bits if every lane fits 31.  b - 1 also rules out zero. */
#define HV_IF_NARROW(f) \
	if (!BITS((a | b - 1) >> 31 != 0)) \
		return TO(vulong, f(TO(vuint, a), TO(vuint, b)));
HV_BY_LANE2(udiv_i64, ulong, HV_IF_NARROW(hv_udiv_i32))
HV_BY_LANE2(urem_i64, ulong, HV_IF_NARROW(hv_urem_i32))
HV_BY_LANE2(sdiv_i64, ulong, HV_IF_NARROW(hv_udiv_i32))
HV_BY_LANE2(srem_i64, ulong, HV_IF_NARROW(hv_urem_i32))

/*
 * hv_udiv_i32_by(a, b) and the like, for a divisor that all lanes share.  It
 * may be a constant by the time the driver builds the kernel, as blockDim.x is,
 * and then the plain operator becomes a multiplication.
 */
#define HV_BY(name, T, W, op, shortcut) \
	HD_INLINE v##T hv_##name##_by(v##T a, T b) \
	{ \
		if (__builtin_constant_p(b) && b - 1 < INT_MAX) \
			return AS(v##T, AS(W, a) op AS(W, SPLAT(v##T, b))); \
		shortcut \
		return hv_##name##_rarely(a, b); \
	}
#define HV_DIVISIONS_BY(N, T, S, quotient, remainder) \
	HV_DIVISION_BY(udiv_##N, T, v##T, /, quotient) \
	HV_DIVISION_BY(urem_##N, T, v##T, %, remainder) \
	HV_DIVISION_BY(sdiv_##N, T, v##S, /, quotient) \
	HV_DIVISION_BY(srem_##N, T, v##S, %, remainder)
#define HV_DIVISION_BY(name, T, W, op, shortcut) \
	HD_OUTLINE v##T hv_##name##_rarely(v##T a, T b) \
	{ \
		return hv_##name(a, SPLAT(v##T, b)); \
	} \
	HV_BY(name, T, W, op, shortcut(W))

#define HV_NO_SHORTCUT(W)
#ifdef cl_khr_fp64
#define HV_IF_PLAIN(result) \
	if (HD_LIKELY((int)b > 1)) \
		return result;
#define HV_QUOTIENT(W) HV_IF_PLAIN(HV_TIMES_RECIPROCAL(W, a, b))
#define HV_REMAINDER(W) HV_IF_PLAIN(a - HV_TIMES_RECIPROCAL(W, a, b) * b)
HV_DIVISIONS_BY(i32, uint, int, HV_QUOTIENT, HV_REMAINDER)
#else
HV_DIVISIONS_BY(i32, uint, int, HV_NO_SHORTCUT, HV_NO_SHORTCUT)
#endif
HV_DIVISIONS_BY(i64, ulong, long, HV_NO_SHORTCUT, HV_NO_SHORTCUT)

#define HV_CONVERT_BY_LANE(name, T, F) \
	HD_OUTLINE v##T hv_##name(v##F a) \
	{ \
		LANES(F) x = {a}; \
		LANES(T) y; \
		for (uint i = 0; i < HD_LANES; i++) \
			y.lanes[i] = hd_##name(x.lanes[i]); \
		return y.vector; \
	}

/*
 * Conversions to integers, which saturate as in scalar.cl.  AVX2 converts only
 * to signed integers, so an unsigned result has 2^31 taken off first, if it is
 * that large, and its top bit set afterwards.
 */
#ifndef HV_TRUNCATE
#define HV_TRUNCATE(N, x) TO(vint, x > -0x1p31f & x < 0x1p31f ? x : -0x1p31f)
#endif
#define HV_CONVERSIONS(N, F, nan) \
	HD_INLINE vuint hv_signed_i32_##N(v##F x) \
	{ \
		vint y = HV_TRUNCATE(N, x) ^ TO(vint, x >= 0x1p31f); \
		return AS(vuint, TO(vint, x != x) ? SPLAT(vint, nan) : y); \
	} \
	HD_INLINE vuint hv_unsigned_i32_##N(v##F x) \
	{ \
		v##F positive = x > 0.0f ? x : 0.0f, rest = positive - 0x1p31f; \
		vint y = HV_TRUNCATE(N, positive); \
		y |= y >> 31 & HV_TRUNCATE(N, rest) | TO(vint, x >= 0x1p32f); \
		return AS(vuint, y | TO(vint, x != x) & nan); \
	} \
	HV_CONVERT_BY_LANE(signed_i64_##N, ulong, F) \
	HV_CONVERT_BY_LANE(unsigned_i64_##N, ulong, F)
HV_CONVERSIONS(f32, float, 0)
#if HD_FP64
HV_CONVERSIONS(f64, double, INT_MIN)
#endif
