/* The functions that clang calls to multiply and divide complex numbers. */
#ifndef HEDDLE_DEVICE_COMPLEX_SUPPORT_H
#define HEDDLE_DEVICE_COMPLEX_SUPPORT_H

namespace __heddle {

/* An infinite number keeps only its direction, as in Annex G of C. */
__HEDDLE_REAL bool
reduce_infinite(T *re, T *im)
{
	bool infinite = isinf(*re) || isinf(*im);

	if (infinite) {
		*re = copysign((T)isinf(*re), *re);
		*im = copysign((T)isinf(*im), *im);
	}
	return infinite;
}

template <class Complex, class T>
__HEDDLE_BOTH Complex
complex_product(T a, T b, T c, T d)
{
	T re = a * c - b * d, im = a * d + b * c;

	if (!isnan(re) || !isnan(im))
		return Complex{re, im};
	bool left = reduce_infinite(&a, &b), right = reduce_infinite(&c, &d);
	if (!left && !right)
		return Complex{re, im};
	a = isnan(a) ? 0 : a;
	b = isnan(b) ? 0 : b;
	c = isnan(c) ? 0 : c;
	d = isnan(d) ? 0 : d;
	return Complex{
	    infinity<T>() * (a * c - b * d), infinity<T>() * (a * d + b * c)};
}

template <class Complex, class T>
__HEDDLE_BOTH Complex
complex_quotient(T a, T b, T c, T d)
{
	T factor = 1;
	int e;

	if (c == 0 && d == 0)
		return Complex{a / c, b / c};
	if (reduce_infinite(&a, &b))
		factor = infinity<T>();
	if (reduce_infinite(&c, &d))
		factor *= 0;
	frexp(fmax(fabs(c), fabs(d)), &e);
	c = scale(c, -e);
	d = scale(d, -e);
	T square = c * c + d * d;
	return Complex{factor * scale((a * c + b * d) / square, -e),
	    factor * scale((b * c - a * d) / square, -e)};
}

} // namespace __heddle

#ifdef __CUDA_ARCH__
#define __HEDDLE_COMPLEX(name, function, T) \
	extern "C" __HEDDLE_DEVICE _Complex T name(T a, T b, T c, T d) \
	{ \
		return __heddle::function<_Complex T>(a, b, c, d); \
	}
__HEDDLE_COMPLEX(__mulsc3, complex_product, float)
__HEDDLE_COMPLEX(__muldc3, complex_product, double)
__HEDDLE_COMPLEX(__divsc3, complex_quotient, float)
__HEDDLE_COMPLEX(__divdc3, complex_quotient, double)
#undef __HEDDLE_COMPLEX
#endif

#endif
