
/*
 * Stand-ins for the driver's arithmetic, where OpenCL lets it be rougher than
 * CUDA's.
 */

/* NVIDIA's OpenCL has CUDA's own functions: see heddle/math/driver.h. */
#ifdef HD_NVIDIA
#define hd_has_cuda_math(unused) 1
#else
#define hd_has_cuda_math(unused) 0
#endif

/*
 * A native function promises nothing, and those of Intel's CPU driver 2026 have
 * 11 bits.  NVIDIA's and AMD's are instructions that are good to an ulp or two.
 */
#if !defined(HD_NVIDIA) && !defined(HD_AMD)
#undef native_cos
#undef native_divide
#undef native_exp
#undef native_exp10
#undef native_exp2
#undef native_log
#undef native_log10
#undef native_log2
#undef native_sin
#define native_cos cos
#define native_divide(a, b) ((a) / (b))
#define native_exp exp
#define native_exp10 exp10
#define native_exp2 exp2
#define native_log log
#define native_log10 log10
#define native_log2 log2
#define native_sin sin
#endif

/*
 * AVX-512 estimates a reciprocal root to 14 bits, and one Newton step brings that
 * within 1.1 ulp.  It is several times as fast as a root and a division.  The
 * estimate is exact for 0 and infinity, where the step gives NaN.
 */
#if HD_WARP_FORM && defined(__AVX512VL__) && defined(cl_khr_fp64)
#define HD_RSQRT(T, estimate) \
	HD_OVERLOAD T hd_rsqrt(T x) \
	{ \
		_Pragma("OPENCL FP_CONTRACT ON") T y = estimate; \
		T root = x * y, miss = 1.0f - root * y, half_y = 0.5f * y; \
		return miss == miss ? y + half_y * miss : y; \
	}
HD_RSQRT(float, __builtin_ia32_rsqrt14ps128_mask((float4)x, (float4)0, 255)[0])
HD_OVERLOAD double hd_rsqrt(double x) { return rsqrt(x); }
#undef rsqrt
#define rsqrt hd_rsqrt
#endif

#define hd_divide_f64(a, b) ((a) / (b))
#define hv_divide_f64(a, b) ((a) / (b))

/* The driver's float quotients and roots are correctly rounded, or ours are. */
#ifndef HD_ROUGH_DIVISION
#define hd_divide_f32(a, b) ((a) / (b))
#define hv_divide_f32(a, b) ((a) / (b))
#else

/* The fields of a float. */
#define HD_SIGN 0x80000000
#define HD_EXPONENT 0x7f800000
#define HD_FRACTION 0x7fffff
#define HD_FRACTION_BITS 23
#define HD_BIAS 127

/*
 * Between these, the steps below neither overflow nor lose bits to underflow.
 */
#define HD_TINY 0x1p-60f
#define HD_HUGE 0x1p60f

/*
 * The 24 significant bits of a finite x that is not zero, and in *e its biased
 * exponent.  A subnormal is shifted up to 24 bits, and gets an exponent below
 * 1.
 */
HD_INLINE uint
hd_significand(float x, int *e)
{
	uint bits = as_uint(x) & ~HD_SIGN;
	int field = bits >> HD_FRACTION_BITS;
	int shift = field ? 0 : (int)clz(bits) - (31 - HD_FRACTION_BITS);

	*e = field ? field : 1 - shift;
	return (bits << shift & HD_FRACTION) | 1 << HD_FRACTION_BITS;
}

/*
 * a / b by long division, for operands of any size.  q has the result's 24 bits
 * and two more, the last of which is set if the division left anything over.
 * Those two are dropped, or more for a subnormal result, with ties going to
 * even.
 */
HD_OUTLINE float
hd_long_quotient(float a, float b)
{
	int ea, eb;
	uint top = hd_significand(a, &ea), bottom = hd_significand(b, &eb);
	int less = top < bottom, e = ea - eb - less + HD_BIAS;
	ulong scaled = (ulong)top << (25 + less);
	uint q = (uint)(scaled / bottom) | (scaled % bottom != 0);
	int drop = e > 0 ? 2 : e > -25 ? 3 - e : 28;

	q = (q + (1u << (drop - 1)) - 1 + (q >> drop & 1)) >> drop;
	q = e > 2 * HD_BIAS ? HD_EXPONENT
	    : e > 0 ? q + ((uint)(e - 1) << HD_FRACTION_BITS) : q;
	return as_float(q | ((as_uint(a) ^ as_uint(b)) & HD_SIGN));
}

/*
 * One Newton step brings a quotient within an ulp.  There the remainders are
 * exact, and tell which of two neighbours is nearer.
 */
HD_INLINE float
hd_round_quotient(float a, float b, float reciprocal)
{
	float q = a * reciprocal;

	q = fma(fma(-b, q, a), reciprocal, q);

	float rest = fma(-b, q, a);
	float other = as_float(
	    as_uint(q) + ((as_uint(rest) ^ as_uint(a)) >> 31 ? -1 : 1));

	return fabs(fma(-b, other, a)) < fabs(rest) ? other : q;
}

HD_INLINE float
hd_divide_f32(float a, float b)
{
	float x = fabs(a), y = fabs(b);

	if (HD_LIKELY(x > HD_TINY && x < HD_HUGE && y > HD_TINY && y < HD_HUGE))
		return hd_round_quotient(a, b, 1 / b);
	if (x > 0 && x < INFINITY && y > 0 && y < INFINITY)
		return hd_long_quotient(a, b);
	return a / b;
}

/*
 * One Newton step brings a root within an ulp.  Tuckerman's test then picks the
 * float: a root is the nearest if root * below < x <= root * above.
 */
HD_INLINE float
hd_round_root(float x, float root)
{
	root = fma(fma(-root, root, x), 0.5f / root, root);

	float below = as_float(as_uint(root) - 1);
	float above = as_float(as_uint(root) + 1);

	if (fma(-root, below, x) <= 0)
		return below;
	return fma(-root, above, x) > 0 ? above : root;
}

HD_INLINE float
hd_root_f32(float x)
{
	bool tiny = x < HD_TINY;
	float scaled = tiny ? x * 0x1p100f : x, root = sqrt(scaled);

	if (!(x > 0 && x < INFINITY))
		return root;
	return hd_round_root(scaled, root) * (tiny ? 0x1p-50f : 1);
}

#ifdef __OPENCL_C_VERSION__
HD_OVERLOAD float hd_sqrt(float x) { return hd_root_f32(x); }
#if HD_FP64
HD_OVERLOAD double hd_sqrt(double x) { return sqrt(x); }
#endif

#if HD_VECTOR
#define hv_divide_f32(a, b) HV_ON_PIECES(2, vfloat, hd_divide_8, a, b)
#ifdef cl_khr_fp64
/* Doubles are always correctly rounded, and wide enough to round again. */
#define hd_divide_8(a, b) convert_float8(convert_double8(a) / convert_double8(b))
#define hd_root_8(x) convert_float8(sqrt(convert_double8(x)))
HD_OVERLOAD double8 hd_sqrt(double8 x) { return sqrt(x); }
#else
#define HD_EIGHT(X, a, b) \
	(float8)(X(0, a, b), X(1, a, b), X(2, a, b), X(3, a, b), X(4, a, b), \
	    X(5, a, b), X(6, a, b), X(7, a, b))
#define HD_LANE_QUOTIENT(i, a, b) hd_divide_f32((a).s##i, (b).s##i)
#define HD_LANE_ROOT(i, x, unused) hd_root_f32((x).s##i)
#define hd_divide_8(a, b) HD_EIGHT(HD_LANE_QUOTIENT, a, b)
#define hd_root_8(x) HD_EIGHT(HD_LANE_ROOT, x, x)
#endif
HD_OVERLOAD float8 hd_sqrt(float8 x) { return hd_root_8(x); }
#endif

#undef sqrt
#define sqrt hd_sqrt
#endif
#endif
