
/*
 * Prefetches for the next block, which wait in a ring: see queue_fetches.c.  A
 * full ring loses its oldest.
 */
#define HV_RING_SIZE 128
#define HV_FETCHES_PER_WARP 4

#define HV_BEGIN_FETCHES() \
	ulong ring[HV_RING_SIZE]; \
	uint oldest = 0, newest = 0
#define HV_QUEUE_LINE(at) ring[newest++ % HV_RING_SIZE] = at
#define HV_FETCH_SOME() \
	if (oldest != newest) { \
		oldest = newest - min(newest - oldest, (uint)HV_RING_SIZE); \
		_Pragma("unroll") for (uint i = 0; i < HV_FETCHES_PER_WARP; i++) { \
			HV_FETCH_LINE(ring[oldest % HV_RING_SIZE]); \
			oldest += oldest + 1 != newest || i + 1 == HV_FETCHES_PER_WARP; \
		} \
	}
