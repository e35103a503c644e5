// Every math function, in groups that each make one kernel.  A device value may
// use x and y of type T, an int n, and pairs[2 * i], where x and y came from.

// Name, device value, reference, float and double bounds, the busy range of x.
#define LIBM(X, name, ...) X(name, name(x), name##l(x), __VA_ARGS__)
#define LIBM2(X, name, ...) X(name, name(x, y), name##l(x, y), __VA_ARGS__)
#define OURS(X, name, ...) X(name, name(x), reference_##name(x), __VA_ARGS__)
#define EITHER(name, ...) \
	(sizeof x == 4 ? (T)name##f(__VA_ARGS__) : (T)name(__VA_ARGS__))

#define EXACT(X) \
	X(sqrt, sqrt(x), sqrt((T)x), 0, 0, 0, 4) \
	LIBM(X, fabs, 0, 0, -4, 4) \
	LIBM(X, floor, 0, 0, -4, 4) \
	LIBM(X, ceil, 0, 0, -4, 4) \
	LIBM(X, trunc, 0, 0, -4, 4) \
	LIBM(X, round, 0, 0, -4, 4) \
	LIBM(X, rint, 0, 0, -4, 4) \
	LIBM(X, nearbyint, 0, 0, -4, 4) \
	LIBM(X, logb, 0, 0, -4, 4) \
	LIBM2(X, copysign, 0, 0, -4, 4) \
	LIBM2(X, fmod, 0, 0, -99, 99) \
	LIBM2(X, remainder, 0, 0, -99, 99) \
	X(fmod_near_multiple, fmod(multiple(x, y), y), \
	    fmodl(multiple((T)x, (T)y), y), 0, 0, -30, 30) \
	X(remainder_near_tie, remainder(multiple(x, y), 2 * y), \
	    remainderl(multiple((T)x, (T)y), 2 * (T)y), 0, 0, -30, 30) \
	X(ilogb, ilogb(x), ilogbl(x), 0, 0, -4, 4) \
	X(fmin, fmin(x, y) + 0, fminl(x, y) + 0, 0, 0, -4, 4) \
	X(fmax, fmax(x, y) + 0, fmaxl(x, y) + 0, 0, 0, -4, 4) \
	X(fdim, fdim(x, y), fdim((T)x, (T)y), 0, 0, -4, 4) \
	X(divide, x / y, (T)x / (T)y, 0, 0, -4, 4) \
	X(reciprocal, 1 / x, 1 / (T)x, 0, 0, -4, 4) \
	X(fdivide, EITHER(fdivide, x, y), (T)x / (T)y, 0, 0, -4, 4) \
	X(abs, abs(x), fabsl(x), 0, 0, -4, 4) \
	X(nan, x + EITHER(nan, ""), NAN, 0, 0, -4, 4) \
	X(classify, classify(x), classify((T)x), 0, 0, -4, 4) \
	X(fma, fma(x, y, -x), fma((T)x, (T)y, -(T)x), 0, 0, -4, 4) \
	X(nextafter, nextafter(x, y), nextafter((T)x, (T)y), 0, 0, -4, 4) \
	X(ldexp, ldexp(x, power(y)), ldexpl(x, power((T)y)), 0, 0, -4, 4) \
	X(scalbn, scalbn(x, power(y)), ldexpl(x, power((T)y)), 0, 0, -4, 4) \
	X(scalbln, scalbln(x, power(y)), ldexpl(x, power((T)y)), 0, 0, -4, 4) \
	X(frexp, frexp(x, &n), frexpl(x, &n), 0, 0, -4, 4) \
	X(frexp_exponent, (frexp(x, &n), n), reference_exponent(x), 0, 0, 0, 9) \
	X(modf, modf(x, &y), modfl(x, &y), 0, 0, -4, 4) \
	X(modf_whole, (modf(x, &y), y), truncl(x), 0, 0, -4, 4) \
	X(remquo, remquo(x, y, &n), remainderl(x, y), 0, 0, -99, 99) \
	X(remquo_quotient, (remquo(x, y, &n), n), reference_quotient(x, y), 0, \
	    0, -99, 99) \
	X(lrint, lrint(small(x)), lrintl(small((T)x)), 0, 0, -9, 9) \
	X(lround, lround(small(x)), lroundl(small((T)x)), 0, 0, -9, 9) \
	X(llrint, llrint(small(x)), llrintl(small((T)x)), 0, 0, -9, 9) \
	X(llround, llround(small(x)), llroundl(small((T)x)), 0, 0, -9, 9)

#define COMMON(X) \
	LIBM(X, exp, 2, 1, -104, 89) \
	LIBM(X, exp2, 2, 1, -150, 128) \
	LIBM(X, exp10, 2, 1, -45, 39) \
	LIBM(X, log, 1, 1, 0, 3) \
	LIBM(X, log2, 1, 1, 0, 3) \
	LIBM(X, log10, 2, 1, 0, 3) \
	LIBM(X, sin, 2, 2, -9, 9) \
	LIBM(X, cos, 2, 2, -2e5, 2e5) \
	X(sin_huge, sin(x), sinl(x), 2, 2, -1e12, 1e12) \
	X(cos_huge, cos(x), cosl(x), 2, 2, -1e12, 1e12) \
	LIBM(X, tan, 4, 2, -9, 9) \
	X(tan_huge, tan(x), tanl(x), 4, 2, -1e12, 1e12) \
	LIBM(X, tanh, 2, 1, -3, 3) \
	X(tanh_wide, tanh(x), tanhl(x), 2, 1, -22, 22) \
	LIBM(X, erf, 2, 2, -4, 4) \
	LIBM2(X, pow, 4, 2, 0, 40) \
	X(pow_near_one, pow(1 + x / 128, y * 256), \
	    powl(1 + (T)x / 128, (T)y * 256), 4, 2, -50, 50) \
	X(sincos, (sincos(x, &x, &y), x > 0 ? x : y), \
	    sinl(x) > 0 ? sinl(x) : cosl(x), 2, 2, -9, 9) \
	X(rsqrt, rsqrt(x), 1 / sqrtl(x), 2, 1, 0, 4)

#define ELEMENTARY(X) \
	LIBM(X, expm1, 1, 1, -3, 3) \
	LIBM(X, log1p, 1, 1, -1, 3) \
	LIBM(X, asin, 2, 2, -1, 1) \
	LIBM(X, acos, 2, 2, -1, 1) \
	LIBM(X, atan, 2, 2, -4, 4) \
	LIBM2(X, atan2, 3, 2, -4, 4) \
	LIBM(X, sinh, 3, 2, -9, 9) \
	LIBM(X, cosh, 2, 1, -90, 90) \
	LIBM(X, asinh, 3, 3, -4, 4) \
	LIBM(X, acosh, 4, 3, 1, 4) \
	LIBM(X, atanh, 3, 2, -1, 1) \
	LIBM2(X, hypot, 3, 2, -4, 4) \
	LIBM(X, lgamma, 6, 4, -2.3, 12) \
	X(lgamma_negative, lgamma(x), lgammal(x), 6, 4, -40, 0) \
	LIBM(X, cbrt, 1, 1, -9, 9) \
	X(rcbrt, rcbrt(x), 1 / cbrtl(x), 1, 1, -9, 9) \
	OURS(X, sinpi, 1, 2, -2, 2) \
	OURS(X, cospi, 1, 2, -2, 2) \
	X(sincospi, (sincospi(x, &x, &y), x > 0 ? x : y), \
	    reference_sinpi(x) > 0 ? reference_sinpi(x) : reference_cospi(x), \
	    1, 2, -2, 2)

// CUDA gives norm and rnorm no bound: they are held to that of the others.
#define LENGTHS(X) \
	X(rhypot, EITHER(rhypot, x, y), 1 / reference_length(x, y), 2, 1, 0, 4) \
	X(norm3d, EITHER(norm3d, x, y, x), reference_length(x, y, x), 3, 2, 0, \
	    4) \
	X(rnorm3d, EITHER(rnorm3d, x, x, y), 1 / reference_length(x, x, y), 2, \
	    1, 0, 4) \
	X(norm4d, EITHER(norm4d, x, x, x, y), reference_length(x, x, x, y), 3, \
	    2, 0, 4) \
	X(rnorm4d, EITHER(rnorm4d, x, y, y, y), \
	    1 / reference_length(x, y, y, y), 2, 1, 0, 4) \
	X(norm, length(false, pairs + 2 * i), reference_length(x, y), 3, 2, 0, \
	    4) \
	X(rnorm, length(true, pairs + 2 * i), 1 / reference_length(x, y), 2, 1, \
	    0, 4)

#define SPECIAL(X) \
	LIBM(X, tgamma, 5, 10, -43, 40) \
	X(tgamma_wide, tgamma(x), tgammal(x), 5, 10, -190, 175) \
	X(factorial, tgamma(rint(fmin(fabs(x), (T)14))), \
	    tgammal(rintl(fminl(fabsl(x), 14))), 0, 0, 0, 14) \
	LIBM(X, erfc, 4, 5, -3, 27) \
	OURS(X, erfcx, 4, 4, -9, 9) \
	OURS(X, erfinv, 2, 5, -1, 1) \
	OURS(X, erfcinv, 4, 6, 0, 2) \
	X(normcdf, normcdf(x), erfcl(-x / sqrtl(2)) / 2, 5, 5, -14, 5) \
	X(normcdfinv, normcdfinv(x), 0 - sqrtl(2) * reference_erfcinv(2 * x), 5, \
	    8, 0, 1)

// CUDA bounds jn at order 128 alone, and ynf by 2 + 2.5 n below the order.
#define BESSEL(X) \
	LIBM(X, j0, 9, 7, -30, 30) \
	LIBM(X, j1, 9, 7, -30, 30) \
	LIBM(X, y0, 9, 7, 0, 30) \
	LIBM(X, y1, 9, 7, 0, 30) \
	X(jn, jn(order(y), x), jnl(order((T)y), x), 9, 7, 0, 200) \
	X(yn, yn(40, x), ynl(40, x), 102, 64, 20, 99) \
	X(i0, cyl_bessel_i0(x), reference_bessel_i(0, x), 6, 6, -30, 30) \
	X(i1, cyl_bessel_i1(x), reference_bessel_i(1, x), 6, 6, -99, 99)

// Most have bounds of other kinds: see allowance().  CUDA gives __tanf and
// __powf only as formulas, so their bounds are ours.
#define FAST(X) \
	X(__expf, __expf(x), expl(x), 2, 0, -80, 80) \
	X(__exp10f, __exp10f(x), exp10l(x), 2, 0, -35, 35) \
	X(__logf, __logf(x), logl(x), 3, 0, 0, 9) \
	X(__log2f, __log2f(x), log2l(x), 2, 0, 0, 9) \
	X(__log10f, __log10f(x), log10l(x), 3, 0, 0, 9) \
	X(__sinf, __sinf(x), sinl(x), 0, 0, -3.14, 3.14) \
	X(__cosf, __cosf(x), cosl(x), 0, 0, -3.14, 3.14) \
	X(__sincosf, (__sincosf(x, &x, &y), pairs[2 * i + 1] > 0 ? x : y), \
	    y > 0 ? sinl(x) : cosl(x), 0, 0, -3.14, 3.14) \
	X(__tanhf, __tanhf(x), tanhl(x), 0, 0, -9, 9) \
	X(__tanf, __tanf(x), tanl(x), 0, 0, -1, 1) \
	X(__powf, __powf(x, y), powl(x, y), 16, 0, 1, 3) \
	X(__fdividef, __fdividef(x, y), x / y, 2, 0, -9, 9) \
	X(__saturatef, __saturatef(x), fminl(fmaxl(x, 0), 1), 0, 0, -1, 2) \
	X(__frsqrt_rn, __frsqrt_rn(x), 1 / sqrtl(x), 0, 0, 0, 9)

template <class T>
__host__ __device__ int
power(T y)
{
	return (int)(reinterpret<unsigned>(y) % 4400) - 2200 >>
	    (sizeof y == 4 ? 3 : 0);
}

template <class T>
__host__ __device__ T
small(T x)
{
	return fabs(x) < (T)9e18 ? x : 0;
}

// A whole multiple of y, rounded.  The factor may be too long for T.
template <class T>
__host__ __device__ T
multiple(T x, T y)
{
	int bits = reinterpret<unsigned>(x) % (sizeof x == 4 ? 22 : 52);

	return rint(ldexp(x, bits)) * y;
}

template <class T>
__host__ __device__ int
order(T y)
{
	return reinterpret<unsigned>(y) % 2 ? 128 : 40;
}

template <class T>
__host__ __device__ int
classify(T x)
{
	return !!isnan(x) + 2 * !!isinf(x) + 4 * !!isfinite(x) +
	    8 * (!isnan(x) && signbit(x));
}

static __device__ float
length(bool reciprocal, const float *pair)
{
	return reciprocal ? rnormf(2, pair) : normf(2, pair);
}

static __device__ double
length(bool reciprocal, const double *pair)
{
	return reciprocal ? rnorm(2, pair) : norm(2, pair);
}
