/*
 * Boost 1.74 takes clang with __CUDACC__ for an old nvcc, and does without the
 * compiler's type traits.  boost::optional then fails to compile.
 */
#pragma GCC system_header
#include <boost/config.hpp>

#pragma push_macro("__CUDACC__")
#undef __CUDACC__
#include_next <boost/type_traits/intrinsics.hpp>
#pragma pop_macro("__CUDACC__")
