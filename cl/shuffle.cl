
/*
 * The lane that a shuffle reads.  These suit scalars and vectors alike; a lane
 * whose source is past its segment of width lanes reads itself.
 */
#define HD_SOURCE_index(lane, b, width) \
	(((lane) & -(width)) | ((b) & ((width) - 1)))
#define HD_SOURCE_up(lane, b, width) \
	(((lane) & ((width) - 1)) >= ((b) & 31) ? (lane) - ((b) & 31) : (lane))
#define HD_SOURCE_down(lane, b, width) \
	(((lane) & ((width) - 1)) + ((b) & 31) < (width) ? (lane) + ((b) & 31) \
							 : (lane))
#define HD_SOURCE_xor(lane, b, width) \
	(((lane) ^ ((b) & 31)) <= ((lane) | ((width) - 1)) \
		? (lane) ^ ((b) & 31) \
		: (lane))
