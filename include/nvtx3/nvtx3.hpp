/* The common part of NVTX's C++ interface; see nvToolsExt.h. */
#ifndef HEDDLE_NVTX3_NVTX3_HPP
#define HEDDLE_NVTX3_NVTX3_HPP

#include "nvToolsExt.h"

#define NVTX3_FUNC_RANGE() ((void)0)
#define NVTX3_FUNC_RANGE_IN(domain) ((void)0)

namespace nvtx3 {

#define __HEDDLE_ANNOTATION(name) \
	struct name { \
		template <class... Details> explicit name(const Details &...) \
		{ \
		} \
	}
__HEDDLE_ANNOTATION(rgb);
__HEDDLE_ANNOTATION(argb);
__HEDDLE_ANNOTATION(color);
__HEDDLE_ANNOTATION(category);
__HEDDLE_ANNOTATION(message);
__HEDDLE_ANNOTATION(payload);
__HEDDLE_ANNOTATION(event_attributes);
template <class Domain = void> __HEDDLE_ANNOTATION(scoped_range_in);
template <class Domain = void> __HEDDLE_ANNOTATION(unique_range_in);
#undef __HEDDLE_ANNOTATION

typedef scoped_range_in<> scoped_range;
typedef unique_range_in<> unique_range;

template <class... Details>
inline void
mark(const Details &...)
{
}

} // namespace nvtx3

#endif
