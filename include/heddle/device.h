/*
 * Everything that a .cu file sees without an #include.  Each header relies on
 * those above it.
 *
 * The device's overloads of the C library's functions come before the library's
 * own headers, for two reasons.  A line such as "using ::sin" in <cmath> then
 * brings the host's and the device's sin into std.  And clang would take the
 * constexpr overloads of <cmath> as device functions too, unless the device
 * already has its own.
 *
 * gcc reads all this too, once heddlecc has taken out the device's bodies.  It
 * cannot have those overloads, and __HEDDLE_GCC_PASS leaves them out.
 */
#ifndef HEDDLE_DEVICE_H
#define HEDDLE_DEVICE_H

/* Programs test for CUDA's include guards. */
#define __COMMON_FUNCTIONS_H__
#define __DEVICE_ATOMIC_FUNCTIONS_H__
#define __DEVICE_FUNCTIONS_H__
#define __DEVICE_LAUNCH_PARAMETERS_H__
#define __MATH_FUNCTIONS_H__

/* clang-format off */
#include "base.h"
#include "builtins.h"
#include "instructions.h"
#include "device/libc.h"
#include "math/math.h"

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
#include <type_traits>
#include <utility>

#include "math/extensions.h"
#include "device/functions.h"
#ifdef __CUDA_ARCH__
#include "math/builtin_names.h"
#endif
#ifdef __HEDDLE_GCC_PASS
#include "host_side.h"
#else
#include "dialect.h"
#endif
/* clang-format on */

#endif
