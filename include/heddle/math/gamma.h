/*
 * The gamma function, from Stirling's series at twice the precision.  NVIDIA's
 * OpenCL is out by 6 ulps in float, and PoCL 3.1 loses the sign near underflow.
 */
#ifndef HEDDLE_MATH_GAMMA_H
#define HEDDLE_MATH_GAMMA_H

namespace __heddle {

/* For x >= 5. */
__HEDDLE_YIELDING __HEDDLE_BOTH float
stirling_series(float x)
{
	float r = 1 / x;

	return r *
	    polynomial(r * r, 1.0f / 12, -1.0f / 360, 1.0f / 1260,
		-1.0f / 1680);
}

/* For x >= 11. */
__HEDDLE_YIELDING __HEDDLE_BOTH double
stirling_series(double x)
{
	double r = 1 / x;

	return r *
	    polynomial(r * r, 1.0 / 12, -1.0 / 360, 1.0 / 1260, -1.0 / 1680,
		1.0 / 1188, -691.0 / 360360, 1.0 / 156, -3617.0 / 122400);
}

__HEDDLE_REAL wide<T>
log_wide(wide<T> x)
{
	return log_wide(x.high) + widen(x.low / x.high);
}

/*
 * log(x!), for a moderate x >= 0.  The series needs a large argument, so a
 * small x is first raised: 3! is 5! / (4 * 5).
 */
__HEDDLE_REAL wide<T>
log_factorial(T x)
{
	wide<T> z = widen(x), steps = widen((T)1);

#pragma nounroll
	for (T k = 1; z.high < (sizeof(T) == 4 ? 5 : 11); k++) {
		z = exact_sum(x, k);
		steps = steps * z;
	}
	return log_wide(z) * (z + widen((T)0.5f)) - z + log_root_two_pi<T>() +
	    widen(stirling_series(z.high)) - log_wide(steps);
}

/* x! / x, or for a negative x by reflection, pi / ((-x)! sin(pi x)). */
__HEDDLE_REAL T
tgamma(T x)
{
	const T out_of_range = 300; /* the result is infinite or zero by here */
	T divisor = x < 0 ? sinpi(x) : fmin(x, out_of_range);
	wide<T> power = log_factorial(fmin(fabs(x), out_of_range));

	if (x < 0)
		power = log_pi<T>() - power;
	T result = copysign(exp_wide(power - log_wide(fabs(divisor))), divisor);

	if (isnan(x) || (x < 0 && x == floor(x)))
		return not_a_number<T>();
	return x == 0 ? copysign(infinity<T>(), x) : result;
}

} // namespace __heddle

#endif
