/*
 * The functions of NVIDIA's libdevice that PTX may call, as __nv_NAME on double and
 * __nv_NAMEf on float.  They are those that OpenCL has under the same name.
 *
 *	X(name, number of arguments)
 */
#ifndef HEDDLE_PTX_LIBDEVICE_H
#define HEDDLE_PTX_LIBDEVICE_H

/* clang-format off */
#define LIBDEVICE(X) \
	X(acos, 1) X(acosh, 1) X(asin, 1) X(asinh, 1) X(atan, 1) X(atan2, 2) \
	X(atanh, 1) X(cbrt, 1) X(cos, 1) X(cosh, 1) X(erf, 1) X(erfc, 1) \
	X(exp, 1) X(exp10, 1) X(exp2, 1) X(expm1, 1) X(fmod, 2) X(hypot, 2) \
	X(lgamma, 1) X(log, 1) X(log10, 1) X(log1p, 1) X(log2, 1) X(pow, 2) \
	X(remainder, 2) X(rsqrt, 1) X(sin, 1) X(sinh, 1) X(tan, 1) X(tanh, 1)
/* clang-format on */

#endif
