/* Reciprocal and cube roots, and vector lengths that do not overflow early. */
#ifndef HEDDLE_MATH_ROOTS_H
#define HEDDLE_MATH_ROOTS_H

namespace __heddle {

/* This rounds twice, and so is out by less than 1.5 ulp. */
__HEDDLE_REAL T
rsqrt(T x)
{
	return 1 / sqrt(x);
}

/* An estimate of the cube root of |x| or its reciprocal, and a Newton step. */
__HEDDLE_REAL T
cube_root(T x, bool reciprocal)
{
	int e;
	T m = frexp(fabs(x), &e);
	const int lift = 400; /* makes e positive, so that / rounds down */
	int third = (e + 3 * lift) / 3 - lift;

	m *= power_of_two<T>(e - 3 * third);
	T y = exp(log(m) * (reciprocal ? (T)-1 / 3 : (T)1 / 3));
	wide<T> cube = exact_product(y, y) * y;
	wide<T> ratio = reciprocal ? cube * m : cube / widen(m);

	y = fma((1 - ratio.high) - ratio.low, y * ((T)1 / 3), y);
	y *= power_of_two<T>(reciprocal ? -third : third);
	return x != 0 && isfinite(x) ? copysign(y, x) : reciprocal ? 1 / x : x;
}

__HEDDLE_REAL T
cbrt(T x)
{
	return cube_root(x, false);
}

__HEDDLE_REAL T
rcbrt(T x)
{
	return cube_root(x, true);
}

/* The elements are scaled to near 1 before they are squared. */
__HEDDLE_REAL T
length(int count, const T *v, bool reciprocal)
{
	T largest = 0, total = 0;
	wide<T> sum = {0, 0};
	int e;

	for (int i = 0; i < count; i++) {
		largest = fmax(largest, fabs(v[i]));
		total += fabs(v[i]);
	}
	frexp(largest, &e);
	for (int i = 0; i < count; i++) {
		T scaled = scale(v[i], -e);

		sum = sum + exact_product(scaled, scaled);
	}
	T y = sqrt(sum.high);
	wide<T> root = {y, (fma(-y, y, sum.high) + sum.low) / (2 * y)};

	if (isinf(largest) || total == 0)
		return reciprocal ? 1 / largest : largest;
	return reciprocal ? scale(value_of(widen((T)1) / root), -e)
			  : scale(value_of(root), e);
}

template <class T, class... Rest>
__HEDDLE_BOTH T
length_of(bool reciprocal, T first, Rest... rest)
{
	const T v[] = {first, rest...};

	return length(1 + (int)sizeof...(rest), v, reciprocal);
}

} // namespace __heddle

#endif
