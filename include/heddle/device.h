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
#include "device/libc.h"
#include "math/integer.h"

#include "math/basic.h"
#include "math/wide.h"
#include "math/fits.h"
#include "math/exp.h"
#include "math/trig.h"
#include "math/tangent.h"
#include "math/roots.h"
#include "math/erf.h"
#include "math/gamma.h"
#include "math/remainder.h"
#include "math/driver.h"
#include "math/bessel.h"
#include "math/fast.h"
#include "math/overloads.h"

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

#include "math/extensions.h"
#include "device/complex_support.h"
#include "device/minmax.h"
#include "device/simd.h"
#include "device/rounding.h"
#include "device/convert.h"
#include "device/thread.h"
#include "device/memory.h"
#include "device/atomics.h"
#include "device/warp.h"
#include "device/texture_sample.h"
#include "device/texture_functions.h"
#include "device/cub_support.h"
/* clang-format on */

#endif
