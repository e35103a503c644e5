/*
 * Two profiles side by side.  Kernels are paired by name, and the last rows are
 * for all of them together, which serves when a kernel has been renamed.
 */
#include "config.h"

#include <string.h>

#include "cli/report/estimate.h"

enum figure {
	FIGURE_TIME,
	FIGURE_ESTIMATE,
	FIGURE_SECTORS,
	FIGURE_CONFLICTS,
	FIGURE_DIVERGENT,
	FIGURE_COLLISIONS,
	FIGURE_COUNT
};

/* Of the kernel with this name, or of all if it is null.  -1 if not known. */
static void
find_figures(const struct profile *profile, const char *name, double *figures)
{
	const struct metrics *metrics = &profile->metrics;

	for (int i = 0; i < FIGURE_COUNT; i++)
		figures[i] = metrics->count ? 0 : -1;
	figures[FIGURE_TIME] = profile->true_times ? 0 : -1;
	for (size_t i = 0; profile->true_times && i < profile->timeline.count;
	    i++) {
		const struct event *event = &profile->timeline.events[i];

		if (event->kind == EVENT_KERNEL &&
		    (!name || strcmp(event->name, name) == 0))
			figures[FIGURE_TIME] +=
			    (double)(event->end - event->start);
	}
	for (size_t i = 0; i < metrics->count; i++) {
		const struct counts *c = metrics->kernels[i]->totals;
		struct estimate e;

		if (name && strcmp(metrics->kernels[i]->name, name) != 0)
			continue;
		if (estimate_kernel(metrics->gpu, metrics->kernels[i], &e))
			figures[FIGURE_ESTIMATE] += e.seconds;
		figures[FIGURE_SECTORS] +=
		    (double)(c[GLOBAL_LOADS].cost + c[GLOBAL_STORES].cost);
		for (int j = SHARED_LOADS; j <= SHARED_STORES; j++)
			figures[FIGURE_CONFLICTS] +=
			    (double)(c[j].cost - c[j].least);
		figures[FIGURE_DIVERGENT] += (double)c[BRANCHES].cost;
		figures[FIGURE_COLLISIONS] += (double)c[ATOMICS].collisions;
	}
	if (figures[FIGURE_ESTIMATE] == 0)
		figures[FIGURE_ESTIMATE] = -1;
}

static const char *
figure_text(enum figure figure, double value)
{
	if (figure == FIGURE_TIME)
		return duration(value);
	return figure == FIGURE_ESTIMATE ? estimated_duration(value)
					 : grouped((uint64_t)value);
}

static void
add_rows(struct table *table, const struct profile *before,
    const struct profile *after, const char *name)
{
	static const char *const names[FIGURE_COUNT] = {"time here",
	    "estimated time", "sectors", "bank conflicts", "divergent branches",
	    "atomic collisions"};
	double old[FIGURE_COUNT], new[FIGURE_COUNT];

	find_figures(before, name, old);
	find_figures(after, name, new);
	for (enum figure i = 0; i < FIGURE_COUNT; i++)
		if (old[i] >= 0 && new[i] >= 0 && old[i] + new[i] > 0)
			TABLE_ADD(table, names[i], figure_text(i, old[i]),
			    figure_text(i, new[i]),
			    old[i] > 0 ? str_format("%.2f", new[i] / old[i])
				       : "-",
			    name ? name : "all kernels");
}

static struct strlist
kernel_names(const struct timeline *timeline)
{
	struct strlist names = {0};

	for (size_t i = 0; i < timeline->count; i++)
		if (timeline->events[i].kind == EVENT_KERNEL)
			strlist_add(&names, timeline->events[i].name);
	strlist_sort(&names);
	return names;
}

struct table
compare_profiles(const struct profile *before, const struct profile *after)
{
	struct strlist old = kernel_names(&before->timeline);
	struct strlist new = kernel_names(&after->timeline);
	struct table table = {.layout = "lrrrl"};

	TABLE_ADD(&table, "Figure", "Before", "After", "Ratio", "Name");
	for (size_t i = 0; old.count + new.count > 2 && i < new.count; i++)
		if (strlist_has(&old, new.items[i]))
			add_rows(&table, before, after, new.items[i]);
	add_rows(&table, before, after, NULL);
	return table;
}
