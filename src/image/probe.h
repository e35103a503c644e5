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
 */
#ifndef HEDDLE_PROBE_H
#define HEDDLE_PROBE_H

#include <stdint.h>

#define PROBE_VERSION "1"

/* Memory that a kernel may name.  Ranges are sorted, and do not overlap. */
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

enum probe_kind {
	PROBE_STRAY, /* outside its object, or in no range */
	PROBE_FREED,
	PROBE_MISALIGNED,
	PROBE_UNINITIALIZED,
	PROBE_RACE,
	PROBE_LOCK_STEP, /* a race within a warp, through a volatile pointer */
	PROBE_BARRIER,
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
	uint32_t unused;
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

static inline uint64_t
probe_worker_size(uint64_t site_count, uint64_t shared_size)
{
	return (40960 + 128 * site_count + 12 * shared_size + 255) / 256 * 256;
}

#endif
