/*
 * device/ holds what a kernel may call without an #include, other than math:
 * barriers, atomics, warp functions, conversions and textures.  It may use
 * ../base.h, ../builtins.h, api/, math/ and half/formats.h.
 *
 * Each file relies on those above it.  libc.h is not in the list because it
 * must come before the C library's headers: ../device.h includes it there.
 * texture_layout.h and grid_layout.h are plain C, which the runtime includes too.
 */
#ifndef HEDDLE_DEVICE_FUNCTIONS_H
#define HEDDLE_DEVICE_FUNCTIONS_H

/* clang-format off */
#include "complex_support.h"
#include "minmax.h"
#include "simd.h"
#include "dynamic_programming.h"
#include "rounding.h"
#include "convert.h"
#include "thread.h"
#include "memory.h"
#include "lambda_traits.h"
#include "atomics.h"
#include "ordered_atomics.h"
#include "lanes.h"
#include "warp.h"
#include "child_grids.h"
#include "runtime.h"
#include "texture_sample.h"
#include "texture_functions.h"
#include "cub_support.h"
/* clang-format on */

#endif
