/*
 * What instrumented kernels share: the layouts of src/image/probe.h, and the
 * table of sites.  The device is a CPU, and these are the host's addresses.
 */
/* As enum site_kind and enum ir_space in src/compiler/ir/ir.h. */
enum { HP_READ, HP_WRITE, HP_ATOMIC };
enum { HP_GLOBAL = 1, HP_SHARED, HP_LOCAL, HP_GENERIC };

typedef struct {
	uchar kind, space, size;
	uchar width, inset; /* it lies this far into a GPU's access this wide */
	uchar is_volatile, may_race, interleaved;
	uint twin;   /* the site that reports for this one */
	uint word;   /* from 1: the argument that its pointer comes from */
	uint extent; /* of its object; 0 for the rest of shared memory */
	uint pitch;  /* from one lane's object to the next */
	ulong addend;
} hp_site;

static __constant hp_site hp_sites[] = {HP_SITES};

typedef struct {
	ulong start, size, shadow;
	uint freed, variable;
} hp_range;

typedef struct {
	ulong arguments, ranges, range_count, workers, worker_size;
} hp_launch;

typedef struct {
	ulong stamps;
	uint grain, hosted;
} hp_history;

typedef struct {
	ulong address;
	uint site;
	ushort size, kind;
} hp_sample;

#define HP_MAX_SAMPLES 1024
#define HP_PATTERN 0x7ffbadad7fc5a5a5ul

typedef struct {
	ulong histories, signals;
	uint first_number, numbers, width, height, blocks;
	uint fenced, flagged, sample_count;
	hp_sample samples[HP_MAX_SAMPLES];
} hp_order;

/* The compiler adds a last parameter for it. */
#define HP_LAUNCH ((__global hp_launch *)PARAMETER_i64(HD_PARAMETER_SIZE - 8))
#define HD_DECLARE_PROBES __global hp_worker *HP_WORKER;
#define HP_FIND_WORKER(slot) \
	(HP_WORKER = (__global hp_worker *)( \
	     HP_LAUNCH->workers + (slot) * HP_LAUNCH->worker_size))

/* The block's thread that is lane 0, and the lanes that are running. */
#if !HD_VECTOR
#define HP_THREAD turns.thread
#define HP_MASK 1u
#elif HD_ROWS
#define HP_THREAD \
	(THREAD_X + BLOCK_SIZE_X * (THREAD_Y + BLOCK_SIZE_Y * THREAD_Z))
#define HP_MASK mask
#else
#define HP_THREAD (warp * 32)
#define HP_MASK mask
#endif

#define HP_FIRST(mask) (31 - clz((mask) & -(mask)))
#define HP_EACH_LANE(lane, mask) \
	for (uint rest = mask, lane; rest && (lane = HP_FIRST(rest), true); \
	    rest &= rest - 1)

/* The range that holds an address, or null. */
HD_INLINE __global const hp_range *
hp_find(__global const hp_launch *launch, ulong address)
{
	__global const hp_range *first = (__global hp_range *)launch->ranges;

	for (ulong count = launch->range_count; count;) {
		__global const hp_range *middle = first + count / 2;

		if (address - middle->start < middle->size)
			return middle;
		if (address < middle->start) {
			count /= 2;
		} else {
			first = middle + 1;
			count -= count / 2 + 1;
		}
	}
	return 0;
}

/* Where the site's pointer came from, or 0. */
HD_INLINE ulong
hp_origin(__global const hp_launch *launch, __constant hp_site *site)
{
	return site->word
	    ? ((__global ulong *)launch->arguments)[site->word - 1] + site->addend
	    : 0;
}

