
/*
 * heddle profile --gpu: choosing the blocks to count, and following how each of
 * them uses global memory again, from which the caches' traffic is worked out.
 * src/image/probe.h has the layouts.
 *
 * A GPU runs a block's warps side by side, and we run them one after another.
 * So each warp has a clock of its own, which counts its requests.
 */
#define HP_AGES 16
#define HP_LINE_BITS 16
#define HP_EPOCH_SHIFT 41

typedef struct {
	ulong step, skips, traces, trace_size;
} hp_sampling;

typedef struct {
	ulong lines, passes, fresh, low, high;
} hp_spread;

/* One line of 128 bytes.  Its key has the epoch in which it was last used. */
typedef struct {
	ulong key;
	uint time;
	uint sectors; /* four bits for those read, then four for those written */
} hp_entry;

typedef struct {
	ulong blocks;
	ulong ages[HP_AGES];
	hp_spread spreads[HP_SITE_COUNT];
	uint epoch, filled;
	uint clocks[32];
	hp_entry entries[1 << HP_LINE_BITS];
} hp_trace;

/* Null unless blocks are sampled. */
HD_INLINE __global const hp_sampling *
hp_sampling_of(__global const hp_launch *launch)
{
	return (__global hp_sampling *)((__global hp_range *)launch->ranges)
	    [launch->range_count].start;
}

/* One block in each step, at a place that does not follow the grid's rows. */
HD_INLINE bool
hp_is_sample(ulong rank, ulong step)
{
	return rank % step == (rank / step * 0x9e3779b97f4a7c15ul >> 24) % step;
}

HD_INLINE void
hp_forget_lines(__global hp_trace *trace)
{
	trace->epoch++;
	trace->filled = 0;
}

HD_INLINE void
hp_begin_sample(__global hp_trace *trace)
{
	trace->blocks++;
	hp_forget_lines(trace);
	for (uint i = 0; i < 32; i++)
		trace->clocks[i] = 0;
}

HD_INLINE __global hp_entry *
hp_find_line(__global hp_trace *trace, ulong line)
{
	if (trace->filled == 1 << (HP_LINE_BITS - 1))
		hp_forget_lines(trace);

	ulong key = line | (ulong)trace->epoch << HP_EPOCH_SHIFT;
	uint index = line * 0x9e3779b97f4a7c15ul >> (64 - HP_LINE_BITS);

	for (;; index = (index + 1) % (1 << HP_LINE_BITS)) {
		__global hp_entry *entry = &trace->entries[index];

		if ((entry->key ^ key) >> HP_EPOCH_SHIFT) {
			*entry = (hp_entry){key, 0, 0};
			trace->filled++;
		}
		if (entry->key == key)
			return entry;
	}
}

/* The lanes name different sectors. */
HD_OUTLINE void
hp_trace_sectors(__global hp_trace *trace, uint id, uint warp, const ulong *at,
    uint lanes)
{
	__global hp_spread *spread = &trace->spreads[id];
	bool reads = hp_sites[id].kind == HP_READ;
	uint now = ++trace->clocks[warp];

	HP_EACH_LANE(lane, lanes) {
		ulong address = at[lane] & ~31ul;
		__global hp_entry *entry = hp_find_line(trace, address >> 7);
		uint bit = (reads ? 1 : 16) << (address >> 5 & 3);
		uint age = max(now, entry->time) - min(now, entry->time);

		if (!(entry->sectors & bit))
			spread->fresh++;
		else if (reads)
			trace->ages[min(32 - clz(age), HP_AGES - 1u)]++;
		entry->sectors |= bit;
		entry->time = now;
		spread->low = spread->high ? min(spread->low, address) : address;
		spread->high = max(spread->high, address + 32);
	}
}
