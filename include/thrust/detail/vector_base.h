/* See heddle/thrust_lists.h. */
#pragma GCC system_header
#include "../../heddle/thrust_lists.h"

#if THRUST_VERSION < __HEDDLE_THRUST_HAS_LISTS && !defined(HEDDLE_THRUST_VECTOR_BASE_H)
#define HEDDLE_THRUST_VECTOR_BASE_H
#include <thrust/detail/contiguous_storage.h>
#include <thrust/iterator/reverse_iterator.h>

#pragma push_macro("private")
#undef private
#define private __HEDDLE_TAKE_LISTS(vector_base)
#endif

#include_next <thrust/detail/vector_base.h>
