
/*
 * Warps that run abreast: see src/compiler/analysis/mark_abreast.c.  There are
 * enough of them for 64 sums, if the block has a multiple of that many.  Warp j,
 * counting from "first", has element j of each variable.
 */
#if !HD_ROWS || !defined(HD_BLOCK_X)
#define HV_KNOWN_WARPS 1
#elif defined(HD_SEAMLESS)
#define HV_KNOWN_WARPS (HD_BLOCK_Y * HD_BLOCK_Z)
#else
#define HV_KNOWN_WARPS \
	((HD_BLOCK_X + HD_LANES - 1) / HD_LANES * HD_BLOCK_Y * HD_BLOCK_Z)
#endif
#define HV_AS_WARP(number, ...) \
	{ \
		enum { j = number }; \
		const uint warp = first + j; \
		HV_BEGIN_WARP(warp); \
		__VA_ARGS__; \
	}

#if HV_KNOWN_WARPS % 2
#define HV_ABREAST 1
#define HV_EACH_ABREAST(...) HV_AS_WARP(0, __VA_ARGS__)
#elif HD_LANES == 32 || HV_KNOWN_WARPS % 4
#define HV_ABREAST 2
#define HV_EACH_ABREAST(...) HV_AS_WARP(0, __VA_ARGS__) HV_AS_WARP(1, __VA_ARGS__)
#else
#define HV_ABREAST 4
#define HV_EACH_ABREAST(...) \
	HV_AS_WARP(0, __VA_ARGS__) HV_AS_WARP(1, __VA_ARGS__) \
	HV_AS_WARP(2, __VA_ARGS__) HV_AS_WARP(3, __VA_ARGS__)
#endif

/* A trial, which its warps leave for the label "singly" if they would part. */
#define HV_TRY_ABREAST if (HV_ABREAST > 1)
#define HV_IF_ALL(some_do, some_do_not) \
	if (({ \
		    bool yes = false, no = false; \
		    HV_EACH_ABREAST(yes |= (some_do) != 0; no |= (some_do_not) != 0) \
		    if (!HD_LIKELY(yes != no)) \
			    goto singly; \
		    yes; \
	    }))
#define HV_EACH_SINGLY \
	_Pragma("nounroll") for (uint warp = first; warp < first + HV_ABREAST; warp++)
