// In long double, the functions that the C library lacks.
typedef long double Real;

static const Real pi = 3.14159265358979323846264338327950288L;

static Real
reference_sinpi(Real x)
{
	Real r = remainderl(x, 2);

	r = fabsl(r) > 0.5L ? copysignl(1, r) - r : r;
	return r == 0 ? copysignl(0, x) : sinl(pi * r);
}

static Real
reference_cospi(Real x)
{
	return sinl(pi * (0.5L - fabsl(remainderl(x, 2))));
}

static Real
reference_erfcx(Real x)
{
	Real square = x * x, t = 1 / (2 * square), series = 1;

	if (x < -100)
		return INFINITY;
	if (x < 100)
		return expl(square) * (1 + fmal(x, x, -square)) * erfcl(x);
	for (int k = 15; k > 0; k -= 2)
		series = 1 - k * t * series;
	return series / (x * sqrtl(pi));
}

// Newton's method on log(erfc), which is concave, from above the root.
static Real
reference_tail(Real c)
{
	Real y = sqrtl(-logl(c));

	if (!(c > 0))
		return c == 0 ? INFINITY : NAN;
	for (int i = 0; i < 7; i++)
		y += logl(erfcl(y) / c) * reference_erfcx(y) * sqrtl(pi) / 2;
	return y;
}

static Real
reference_erfinv(Real x)
{
	Real y = x;

	if (fabsl(x) > 0.5L)
		return copysignl(reference_tail(1 - fabsl(x)), x);
	for (int i = 0; i < 6; i++)
		y -= (erfl(y) - x) * expl(y * y) * sqrtl(pi) / 2;
	return copysignl(y, x);
}

static Real
reference_erfcinv(Real c)
{
	return c < 0.5L ? reference_tail(c) : reference_erfinv(1 - c);
}

static Real
reference_bessel_i(int n, Real x)
{
	Real term = n ? x / 2 : 1, sum = term;

	if (fabsl(x) > 800)
		return n ? x * INFINITY : INFINITY;
	for (int k = 1; fabsl(term) > fabsl(sum) * 1e-22L; k++)
		sum += term *= x * x / 4 / k / (k + n);
	return sum;
}

static Real
reference_length(Real a, Real b, Real c = 0, Real d = 0)
{
	if (isinf(a) || isinf(b) || isinf(c) || isinf(d))
		return INFINITY;
	return sqrtl(a * a + b * b + c * c + d * d);
}

// The quotient's sign and low three bits.
static Real
reference_quotient(Real x, Real y)
{
	int quotient = 0;

	return isnan(remquol(x, y, &quotient)) ? 0 : quotient % 8;
}

static Real
reference_exponent(Real x)
{
	int exponent = 0;

	frexpl(x, &exponent);
	return isfinite(x) ? exponent : 0;
}
