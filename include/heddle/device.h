/*
 * Everything that a .cu file sees without an #include.  Each header relies on
 * those above it.
 *
 * Device overloads of the C library come before the library's own headers, so
 * that their using-declarations carry both into std, and so that their
 * constexpr overloads stay host functions.
 */
#ifndef HEDDLE_DEVICE_H
#define HEDDLE_DEVICE_H

/* clang-format off */
#include "base.h"
#include "builtins.h"
#include "libc.h"
#include "integer.h"

#include "math_basic.h"
#include "math_wide.h"
#include "math_fits.h"
#include "math_exp.h"
#include "math_trig.h"
#include "math_tangent.h"
#include "math_roots.h"
#include "math_erf.h"
#include "math_gamma.h"
#include "math_remainder.h"
#include "math_driver.h"
#include "math_bessel.h"
#include "math_fast.h"
#include "math_overloads.h"

/* Programs rely on nvcc including these. */
#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <new>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <utility>

#include "math_extensions.h"
#include "complex_support.h"
#include "minmax.h"
#include "simd.h"
#include "rounding.h"
#include "convert.h"
#include "thread.h"
#include "memory.h"
#include "atomics.h"
#include "warp.h"
#include "texture_sample.h"
#include "texture_functions.h"
#include "cub_support.h"
/* clang-format on */

#endif
