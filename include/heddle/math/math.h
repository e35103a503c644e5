/*
 * math/ holds the math functions and the integer intrinsics.  It may use
 * ../base.h and ../builtins.h, and nothing else of Heddle's.
 *
 * Most functions are templates on float and double, in three namespaces:
 *
 *   __heddle          Heddle's own code, from basic.h to remainder.h
 *   __heddle::driver  the OpenCL driver's function of the same name
 *   __heddle::chosen  whichever of the two suits the device and the form
 *
 * overloads.h and extensions.h give them their public names.  So expf(x) calls
 * chosen::exp, which is __heddle::exp on a CPU and driver::exp on a GPU.
 *
 * Each file relies on those above it.  extensions.h and builtin_names.h are not
 * in the list because they need the C library's <math.h>: ../device.h includes
 * them after that.
 */
#ifndef HEDDLE_MATH_MATH_H
#define HEDDLE_MATH_MATH_H

/* clang-format off */
#include "integer.h"
#include "basic.h"
#include "wide.h"
#include "fits.h"
#include "exp.h"
#include "trig.h"
#include "tangent.h"
#include "roots.h"
#include "erf.h"
#include "gamma.h"
#include "remainder.h"
#include "driver.h"
#include "bessel.h"
#include "fast.h"
#ifndef __HEDDLE_GCC_PASS
#include "overloads.h"
#endif
/* clang-format on */

#endif
