/*
 * The profile in words: what the estimate says, what is slow, and how to mend it.
 */
#include "config.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/report/estimate.h"

#define WARP_SIZE 32
#define MAX_REMARKS 5
/* A fault is worth a remark if it wastes this part of the kernel's requests. */
#define LEAST_WASTE 0.05

struct remark {
	double waste;
	const char *text;
};

struct remarks {
	struct remark *items;
	size_t count;
};

const char *
estimate_caveat(const struct gpu *gpu)
{
	return str_format(
	    "Times for the %s are estimates, not measurements. Most are within "
	    "a factor of 2%s.",
	    gpu->name,
	    gpu->checked
		? ""
		: " on an H100; they have not been checked on this GPU");
}

static const char *
describe_roofline(const struct gpu *gpu, const struct estimate *e)
{
	struct roofline r = estimate_roofline(gpu, e);

	if (r.operations <= 0)
		return "no floating-point arithmetic";
	return str_format(
	    "%.3g %s operations for each byte of DRAM, %s the ridge at %.3g; "
	    "%s of a possible %s",
	    r.intensity, r.precision, r.intensity < r.ridge ? "below" : "above",
	    r.ridge, with_prefix(r.rate, "FLOP/s"),
	    with_prefix(r.peak * fmin(1, r.intensity / r.ridge), "FLOP/s"));
}

static const char *
describe_operations(const struct estimate *e)
{
	struct strbuf text = {0};

	strbuf_printf(&text, "%s float", with_prefix(e->float_operations, ""));
	if (e->double_operations > 0)
		strbuf_printf(&text, ", %s double",
		    with_prefix(e->double_operations, ""));
	if (e->tensor_operations > 0)
		strbuf_printf(&text, ", %s tensor",
		    with_prefix(e->tensor_operations, ""));
	strbuf_printf(&text, "; about %s warp instructions",
	    with_prefix(e->instructions, ""));
	return text.data;
}

/* The parts that are busy for a tenth of the time or more, the busiest first. */
static const char *
describe_limits(struct estimate e)
{
	struct strbuf text = {0};

	do {
		enum limit limit = estimate_limit(&e);

		strbuf_printf(&text, "%s%s %.0f%%", text.size ? ", " : "",
		    limit_words[limit].name, 100 * e.limits[limit] / e.seconds);
		e.limits[limit] = 0;
	} while (e.limits[estimate_limit(&e)] >= e.seconds / 10);
	return text.data;
}

struct table
estimate_table(const struct gpu *gpu, const struct estimate *e)
{
	struct table table = {.layout = "ll"};

	TABLE_ADD(&table, "Estimate", str_format("for the %s", gpu->name));
	TABLE_ADD(&table, "time", estimated_duration(e->seconds));
	TABLE_ADD(&table, "limited by", describe_limits(*e));
	TABLE_ADD(&table, "occupancy",
	    str_format("at most %.0f%%: %u block%s on an SM, set by %s "
		       "(registers are not known); %.3g waves",
		100 * e->occupancy, e->resident_blocks,
		plural(e->resident_blocks), e->occupancy_limit, e->waves));
	TABLE_ADD(&table, "operations", describe_operations(e));
	TABLE_ADD(&table, "bytes",
	    str_format("shared %s, L1 %s, L2 %s, DRAM %s%s",
		with_prefix(e->shared_bytes, "B"),
		with_prefix(e->l1_bytes, "B"), with_prefix(e->l2_bytes, "B"),
		with_prefix(e->dram_bytes, "B"),
		e->fits_l2 ? " (taken to be in L2 already)" : ""));
	TABLE_ADD(&table, "roofline", describe_roofline(gpu, e));
	return table;
}

struct table
estimates_summary(const struct metrics *metrics)
{
	struct table table = {.layout = "rrrll"};

	for (size_t i = 0; i < metrics->count; i++) {
		const struct kernel_metrics *kernel = metrics->kernels[i];
		struct estimate e;

		if (!estimate_kernel(metrics->gpu, kernel, &e))
			continue;
		if (!table.count)
			TABLE_ADD(&table, "Estimate", "Launches", "Each",
			    "Limited by", "Name");
		TABLE_ADD(&table, estimated_duration(e.seconds),
		    grouped(kernel->launch_count),
		    estimated_duration(e.seconds /
			(double)(kernel->launch_count - kernel->uncounted)),
		    limit_words[estimate_limit(&e)].name, kernel->name);
	}
	return table;
}

static const char *
words_for(enum metric metric, const struct counts *c)
{
	double each = (double)c->cost / (double)c->requests;
	double least = (double)c->least / (double)c->requests;

	switch (metric) {
	case GLOBAL_LOADS:
	case GLOBAL_STORES:
		return str_format(
		    "a warp's %s touches %.1f sectors where %.1f would do. Have "
		    "threads that are neighbours in threadIdx.x use neighbouring "
		    "addresses, or go through a tile in shared memory.",
		    metric == GLOBAL_LOADS ? "load" : "store", each, least);
	case SHARED_LOADS:
	case SHARED_STORES:
		return str_format(
		    "a shared %s takes %.1f passes where %.1f would do, since "
		    "lanes want different words of one bank. Pad each row by "
		    "one word, as in tile[32][33], or have neighbouring threads "
		    "use neighbouring words.",
		    metric == SHARED_LOADS ? "load" : "store", each, least);
	case ATOMICS:
		return str_format(
		    "%.0f%% of the atomics wait for another lane's on the same "
		    "word. Combine a warp's values with shuffles first, or "
		    "spread them over several copies.",
		    100 * (double)c->collisions / (double)c->lanes);
	default:
		return str_format(
		    "this branch splits a warp %.0f%% of the time, and the warp "
		    "then runs both sides. Give the work to whole warps, as "
		    "with threadIdx.x < n in place of threadIdx.x %% n.",
		    100 * each);
	}
}

/* In sectors, passes or requests; 0 if it is near enough to its best. */
static double
waste_of(enum metric metric, const struct counts *c)
{
	double cost = (double)c->cost, least = (double)c->least;

	if (metric == ATOMICS)
		return 4 * c->collisions > c->lanes ? (double)c->collisions : 0;
	if (metric == BRANCHES)
		return 4 * c->cost > c->requests ? cost : 0;
	return cost >= 1.5 * least ? cost - least : 0;
}

static int
compare_remarks(const void *left, const void *right)
{
	const struct remark *a = left, *b = right;

	if (a->waste != b->waste)
		return a->waste < b->waste ? 1 : -1;
	return strcmp(a->text, b->text);
}

static struct remarks
find_remarks(const struct kernel_metrics *kernel)
{
	const struct counts *operations = &kernel->totals[OPERATIONS];
	/* A split that leaves most lanes at work, as at an edge, does no harm. */
	bool idle =
	    4 * operations->lanes < 3 * operations->requests * WARP_SIZE;
	struct remarks remarks = {0};
	double all = 0;

	for (int i = 0; i < OPERATIONS; i++)
		all += (double)kernel->totals[i].requests;
	for (size_t i = 0; i < kernel->line_count; i++)
		for (enum metric j = 0; j < (idle ? OPERATIONS : BRANCHES);
		    j++) {
			const struct line_metrics *line = kernel->lines[i];
			double waste = waste_of(j, &line->counts[j]);

			if (waste > LEAST_WASTE * all)
				*APPEND(remarks.items, remarks.count) =
				    (struct remark){waste,
					str_format("%s: %s",
					    place_text(line->place),
					    words_for(j, &line->counts[j]))};
		}
	if (remarks.count)
		qsort(remarks.items, remarks.count, sizeof *remarks.items,
		    compare_remarks);
	return remarks;
}

struct strlist
advice_for(const struct metrics *metrics, const struct kernel_metrics *kernel)
{
	struct remarks remarks = find_remarks(kernel);
	struct strlist advice = {0};
	struct estimate e;

	if (estimate_kernel(metrics->gpu, kernel, &e)) {
		const struct limit_words *words =
		    &limit_words[estimate_limit(&e)];

		strlist_add(&advice,
		    str_format("On the %s it would be limited by %s. %s",
			metrics->gpu->name, words->name, words->advice));
	}
	for (size_t i = 0; i < remarks.count && i < MAX_REMARKS; i++)
		strlist_add(&advice, remarks.items[i].text);
	return advice;
}
