/* Complex numbers for C and for kernels. */
#ifndef HEDDLE_CUCOMPLEX_H
#define HEDDLE_CUCOMPLEX_H

/* Programs test for CUDA's include guard. */
#define CU_COMPLEX_H_

#include <math.h>

#include "vector_functions.h"

typedef float2 cuFloatComplex;
typedef double2 cuDoubleComplex;
typedef cuFloatComplex cuComplex;

#define __HEDDLE_IS(Complex, name, parameters, re, im) \
	static __HEDDLE_BOTH Complex name parameters \
	{ \
		return make_##Complex(re, im); \
	}

/* Division scales by the divisor's size first, so that squares stay finite. */
#define __HEDDLE_COMPLEX(Complex, Real, f) \
	static __HEDDLE_BOTH Complex make_##Complex(Real __re, Real __im) \
	{ \
		return make_##Real##2(__re, __im); \
	} \
	static __HEDDLE_BOTH Real cuCreal##f(Complex __a) \
	{ \
		return __a.x; \
	} \
	static __HEDDLE_BOTH Real cuCimag##f(Complex __a) \
	{ \
		return __a.y; \
	} \
	static __HEDDLE_BOTH Real cuCabs##f(Complex __a) \
	{ \
		return hypot##f(__a.x, __a.y); \
	} \
	__HEDDLE_IS(Complex, cuConj##f, (Complex __a), __a.x, -__a.y) \
	__HEDDLE_IS(Complex, cuCadd##f, (Complex __a, Complex __b), \
	    __a.x + __b.x, __a.y + __b.y) \
	__HEDDLE_IS(Complex, cuCsub##f, (Complex __a, Complex __b), \
	    __a.x - __b.x, __a.y - __b.y) \
	__HEDDLE_IS(Complex, cuCmul##f, (Complex __a, Complex __b), \
	    __a.x * __b.x - __a.y * __b.y, __a.x * __b.y + __a.y * __b.x) \
	__HEDDLE_IS(Complex, cuCfma##f, \
	    (Complex __a, Complex __b, Complex __c), \
	    __a.x * __b.x + __c.x - __a.y * __b.y, \
	    __a.x * __b.y + __c.y + __a.y * __b.x) \
	static __HEDDLE_BOTH Complex cuCdiv##f(Complex __a, Complex __b) \
	{ \
		Real __size = fmax##f(fabs##f(__b.x), fabs##f(__b.y)); \
		Complex __unit = \
		    make_##Complex(__b.x / __size, -__b.y / __size); \
		Complex __top = cuCmul##f( \
		    make_##Complex(__a.x / __size, __a.y / __size), __unit); \
		Real __square = __unit.x * __unit.x + __unit.y * __unit.y; \
		return make_##Complex(__top.x / __square, __top.y / __square); \
	}

__HEDDLE_COMPLEX(cuFloatComplex, float, f)
__HEDDLE_COMPLEX(cuDoubleComplex, double, )
__HEDDLE_IS(cuFloatComplex, make_cuComplex, (float __re, float __im), __re,
    __im)
__HEDDLE_IS(cuDoubleComplex, cuComplexFloatToDouble, (cuFloatComplex __a),
    (double)__a.x, (double)__a.y)
__HEDDLE_IS(cuFloatComplex, cuComplexDoubleToFloat, (cuDoubleComplex __a),
    (float)__a.x, (float)__a.y)

#undef __HEDDLE_COMPLEX
#undef __HEDDLE_IS

#endif
