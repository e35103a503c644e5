/* See heddle/thrust_lists.h. */
#pragma GCC system_header
#include "../heddle/thrust_lists.h"

#if THRUST_VERSION < __HEDDLE_THRUST_HAS_LISTS && !defined(HEDDLE_THRUST_DEVICE_VECTOR_H)
#define HEDDLE_THRUST_DEVICE_VECTOR_H
#include <thrust/detail/vector_base.h>
#include <thrust/device_allocator.h>

#pragma push_macro("private")
#undef private
#define private __HEDDLE_TAKE_LISTS(device_vector)
#endif

#include_next <thrust/device_vector.h>
