/*
 * Instrumented kernels: what heddle check and heddle profile --metrics run.
 * cl/probes/probe.cl is the other side of it.
 *
 * The runtime gets an instrumented image from an ordinary one by running
 *
 *   heddlecc --instrument PROBE_VERSION check|metrics INPUT OUTPUT
 *
 * Its kernels run only in the warp form, on a CPU that shares the host's
 * memory.  The last 8 bytes of their parameters point to a probe_launch.  A
 * variant's sites are lines of tab-separated fields, which only heddle reads:
 *
 *   kind, line, bytes or operations, object's size, object's name, file
 *
 * Under metrics, in place of the name is a number for each enum probe_class.
 */
#ifndef HEDDLE_PROBE_H
#define HEDDLE_PROBE_H

#include <stdint.h>

#define PROBE_VERSION "1"

/* What new memory holds, as a 64-bit word: a NaN in every floating type. */
#define PROBE_PATTERN UINT64_C(0x7ffbadad7fc5a5a5)

/*
 * Memory that a kernel may name.  Ranges are sorted, and do not overlap.  One
 * more follows the last, whose start is the address of a probe_order, or under
 * metrics of a probe_sampling if there is one.  In the
 * runtime of an older executable it is 0, and the kernel then reports no kind
 * after PROBE_BARRIER.
 */
struct probe_range {
	uint64_t start;
	uint64_t size;
	/* A byte for each byte, zero until it is written; or 0 if all are. */
	uint64_t shadow;
	uint32_t freed;
	uint32_t variable; /* 1, or 2 if it is __constant__ */
};

struct probe_launch {
	uint64_t arguments; /* as the kernel got them */
	uint64_t ranges;
	uint64_t range_count;
	uint64_t workers; /* zeroed; worker_size bytes for each */
	uint64_t worker_size;
};

/*
 * A stamp records an access to global memory: see cl/probes/check_global.cl.
 * Its top bits are a number that no block of another launch has.
 */
#define PROBE_BLOCK_SHIFT 38
#define PROBE_BLOCK_NUMBERS (1 << 25)
#define PROBE_KIND_OF(stamp) ((stamp) >> 24 & 3)
#define PROBE_SITE_OF(stamp) ((stamp) >> 10 & 0x3fff)
/* The bits of a stamp's or a sample's kind. */
#define PROBE_WRITES 1
#define PROBE_SYNCHRONIZES 2 /* it is atomic or volatile */

/* Room for the stamps of one byte, and what may be read on either side. */
#define PROBE_STAMP_ROOM 16
#define PROBE_STAMP_MARGIN 256

/* The accesses to one range. */
struct probe_history {
	/*
	 * Two arrays, each with a stamp for each grain, of which the second
	 * starts halfway through the range's room.  0 if there are none.
	 */
	uint64_t stamps;
	/* Set by the kernel: in bytes, and above 8 if it left no stamps. */
	uint32_t grain;
	/* The host may write it unseen, so only the pattern is unwritten. */
	uint32_t hosted;
};

/* One access, which stands for the many that its site makes. */
struct probe_sample {
	uint64_t address;
	uint32_t site;
	uint16_t size, kind;
};

#define PROBE_MAX_SAMPLES 1024

/* What check needs to tell which accesses have an order. */
struct probe_order {
	uint64_t histories; /* one for each range */
	uint64_t signals;   /* zeroed; 4 bytes for each block */
	/* The launch's blocks may use this many numbers; 0 for no stamps. */
	uint32_t first_number, numbers;
	uint32_t width, height, blocks; /* of the grid */
	/* The kernel sets the rest. */
	uint32_t fenced;       /* it has run a fence */
	uint32_t flagged;      /* and a volatile write to the host's memory */
	uint32_t sample_count; /* may be more than there is room for */
	struct probe_sample samples[PROBE_MAX_SAMPLES];
};

enum probe_kind {
	PROBE_STRAY, /* outside its object, or in no range */
	PROBE_FREED,
	PROBE_MISALIGNED,
	PROBE_UNINITIALIZED,
	PROBE_RACE,
	PROBE_LOCK_STEP, /* a race within a warp, through a volatile pointer */
	PROBE_BARRIER,
	PROBE_UNFENCED, /* a race, but for a flag or lock with no fence */
	PROBE_UNSET,	/* the other site declares the variable */
	/* The address of these two is the mask of a warp function. */
	PROBE_UNNAMED, /* it leaves out the caller */
	PROBE_ABSENT,  /* it names the other thread, which is not there */
};

enum probe_space {
	PROBE_GLOBAL = 1,
	PROBE_SHARED,
	PROBE_LOCAL,
};

/* The first time that something happened, and how often it did. */
struct probe_finding {
	uint64_t count;
	uint64_t address; /* in shared and local memory, from the object */
	uint64_t origin;  /* the pointer that it was reached from, or 0 */
	uint32_t kind;
	uint32_t space;
	uint32_t site, other_site;
	uint32_t thread, other_thread;
	uint32_t block[3];
	uint32_t other_block; /* in global memory; counted along the grid */
};

#define PROBE_MAX_FINDINGS 255

/* How a worker's memory begins under check. */
struct probe_findings {
	uint64_t count;
	struct probe_finding items[PROBE_MAX_FINDINGS];
};

/* Under metrics it begins with two of these for each site: global, shared. */
struct probe_counts {
	uint64_t requests; /* times that a warp came */
	uint64_t lanes;
	/* Sectors, passes over the banks, or divergent branches. */
	uint64_t cost;
	uint64_t least; /* the cost at best */
	uint64_t collisions;
};

/* Stored in saved profiles, so a new one goes last. */
enum probe_class {
	/* How many of each a line has. */
	PROBE_FLOAT,
	PROBE_FLOAT_FMA,
	PROBE_DOUBLE,
	PROBE_DOUBLE_FMA,
	PROBE_SLOW_FLOAT, /* a division, a root or the like */
	PROBE_SLOW_DOUBLE,
	PROBE_DIVISION, /* of integers, by a variable */
	PROBE_INTEGER,	/* and all that is as quick */
	PROBE_INDEX,	/* with a constant, which nvcc mostly folds away */
	PROBE_CONVERSION,
	PROBE_ACCESS,
	PROBE_SHUFFLE,
	PROBE_BLOCK_BARRIER,
	PROBE_MATRIX,
	/* Of an access. */
	PROBE_REAL,   /* 1 for an atomic on floats */
	PROBE_JOINED, /* 1 for a shared load that nvcc would join to others */
	PROBE_WAIT, /* the quarters of a load's latency that a warp waits for */
	PROBE_CLASS_COUNT
};

/* For heddle profile --gpu: see cl/probes/sampling.cl. */
struct probe_sampling {
	uint64_t step;	 /* one block in so many is counted */
	uint64_t skips;	 /* the others do not run */
	uint64_t traces; /* zeroed; trace_size bytes for each slot */
	uint64_t trace_size;
};

/* Of a site's global accesses. */
struct probe_spread {
	uint64_t lines;	    /* of 128 bytes, in each request */
	uint64_t passes;    /* over the banks of L1 */
	uint64_t fresh;	    /* sectors that were new to their block */
	uint64_t low, high; /* the addresses that they lie between */
};

#define PROBE_AGES 16

/* How a slot's trace begins. */
struct probe_trace {
	uint64_t blocks; /* that it has counted */
	/* Sectors read again, by the bits of the number of requests between. */
	uint64_t ages[PROBE_AGES];
	struct probe_spread spreads[];
};

static inline uint64_t
probe_trace_size(uint64_t site_count)
{
	return (1 << 20) + 512 + site_count * sizeof(struct probe_spread);
}

static inline uint64_t
probe_worker_size(uint64_t site_count, uint64_t shared_size)
{
	return (40960 + 128 * site_count + 12 * shared_size + 255) / 256 * 256;
}

#endif
