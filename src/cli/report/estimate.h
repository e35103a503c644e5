/*
 * From what the probes counted to a GPU's time, and from there to words.
 * docs/estimate.md explains the model, and says how near it comes.
 */
#ifndef HEDDLE_CLI_ESTIMATE_H
#define HEDDLE_CLI_ESTIMATE_H

#include "cli/report/report.h"

/* gpus.c.  An SM is one multiprocessor. */
struct gpu {
	const char *name;
	double sms, megahertz;
	/* What an SM does in a cycle.  The last is in products of halves. */
	double float_lanes, double_lanes, access_lanes, tensor_lanes;
	double l1_kilobytes,
	    shared_kilobytes;	  /* the second is within the first */
	unsigned threads, blocks; /* resident on an SM */
	double gigabytes_per_second, l2_megabytes;
	bool checked; /* against the real one */
};

/* Null after saying which there are. */
const struct gpu *gpu_find(const char *name);

/* estimate.c: the parts of a GPU that may set a kernel's pace. */
enum limit {
	LIMIT_DRAM,
	LIMIT_L2,
	LIMIT_L1,
	LIMIT_ATOMICS,
	LIMIT_ARITHMETIC,
	LIMIT_INSTRUCTIONS,
	LIMIT_LATENCY,
	LIMIT_LAUNCH,
	LIMIT_COUNT
};

extern const struct limit_words {
	const char *key, *name, *advice;
} limit_words[LIMIT_COUNT];

/* Of one launch, or the sum of several. */
struct estimate {
	double seconds;
	double limits[LIMIT_COUNT]; /* the seconds that each would take alone */
	double instructions;	    /* of warps */
	double float_operations, double_operations, tensor_operations;
	double l1_bytes, l2_bytes, dram_bytes, shared_bytes;
	/* These are of the longest launch. */
	double occupancy, waves;
	unsigned resident_blocks;
	const char *occupancy_limit;
	bool fits_l2;
};

/* Whether it has the figures that an estimate needs. */
bool launch_can_be_estimated(const struct launch *launch);
struct estimate estimate_launch(const struct gpu *gpu,
    const struct launch *launch);
/* False if none of its launches can be estimated. */
bool estimate_kernel(const struct gpu *gpu, const struct kernel_metrics *kernel,
    struct estimate *sum);
enum limit estimate_limit(const struct estimate *estimate);

/* A kernel's place on the roofline, in operations and bytes of DRAM. */
struct roofline {
	const char *precision;
	double operations, intensity;
	double rate, peak, ridge; /* the first two for a second */
};

struct roofline estimate_roofline(const struct gpu *gpu,
    const struct estimate *estimate);

/* advice.c */
/* What to say of every estimate. */
const char *estimate_caveat(const struct gpu *gpu);
struct table estimate_table(const struct gpu *gpu,
    const struct estimate *estimate);
/* Sentences on what is slow and how to mend it, the worst first. */
struct strlist advice_for(const struct metrics *metrics,
    const struct kernel_metrics *kernel);
/* One row for each kernel; no rows if there is nothing to estimate. */
struct table estimates_summary(const struct metrics *metrics);

/* counters.c: a figure under Nsight Compute's name. */
struct counter {
	const char *name;
	const char *label; /* in its section; null if that does not show it */
	const char *unit, *section;
	double value; /* negative if we do not have it */
	bool estimated;
};

struct counter *counters_of(const struct gpu *gpu, const struct launch *launch,
    size_t *count);

/* compare.c: a row for each figure that two profiles both have. */
struct table compare_profiles(const struct profile *before,
    const struct profile *after);

/* roofline.c: an SVG element, or nothing if no kernel has arithmetic. */
void roofline_print(FILE *out, const struct metrics *metrics);

#endif
