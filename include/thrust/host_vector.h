/* See heddle/thrust_lists.h. */
#pragma GCC system_header
#include "../heddle/thrust_lists.h"

#if THRUST_VERSION < __HEDDLE_THRUST_HAS_LISTS && !defined(HEDDLE_THRUST_HOST_VECTOR_H)
#define HEDDLE_THRUST_HOST_VECTOR_H
#include <thrust/detail/memory_wrapper.h>
#include <thrust/detail/vector_base.h>

#pragma push_macro("private")
#undef private
#define private __HEDDLE_TAKE_LISTS(host_vector)
#endif

#include_next <thrust/host_vector.h>
