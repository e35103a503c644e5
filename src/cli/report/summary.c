/*
 * Tables of where the time went, laid out as nvprof's are.
 */
#include "config.h"

#include <inttypes.h>
#include <stdlib.h>

#include "cli/report/report.h"

static uint64_t
time_of(const struct event *event)
{
	uint64_t time = event->end - event->start;

	return time > event->built ? time - event->built : 0;
}

static int
compare_totals(const void *left, const void *right)
{
	const struct total *a = *(struct total *const *)left;
	const struct total *b = *(struct total *const *)right;

	return (a->sum < b->sum) - (a->sum > b->sum);
}

struct totals
summary_totals(const struct timeline *timeline, enum event_kind first,
    enum event_kind last, bool sizes)
{
	struct map by_name = {0};
	struct totals totals = {0};

	for (size_t i = 0; i < timeline->count; i++) {
		const struct event *event = &timeline->events[i];

		if (event->kind < first || event->kind > last)
			continue;

		uint64_t value =
		    sizes ? strtoull(event->detail, NULL, 10) : time_of(event);
		void **slot = map_slot(&by_name, event->name);
		if (!*slot)
			*slot = *APPEND(totals.items, totals.count) =
			    pool_allocate(sizeof(struct total));

		struct total *total = *slot;
		total->name = event->name;
		if (!total->calls++ || value < total->least)
			total->least = value;
		total->most = value > total->most ? value : total->most;
		total->sum += value;
		totals.sum += value;
	}
	if (totals.count)
		qsort((void *)totals.items, totals.count, sizeof *totals.items,
		    compare_totals);
	return totals;
}

static void
add_group(struct table *table, const struct timeline *timeline,
    const char *title, enum event_kind first, enum event_kind last)
{
	struct totals totals = summary_totals(timeline, first, last, false);
	uint64_t sum = totals.sum;

	for (size_t i = 0; i < totals.count; i++) {
		const struct total *total = totals.items[i];

		TABLE_ADD(table, i ? "" : title,
		    str_format("%.2f%%",
			sum ? 100.0 * (double)total->sum / (double)sum : 0),
		    duration((double)total->sum),
		    str_format("%" PRIu64, total->calls),
		    duration((double)total->sum / (double)total->calls),
		    duration((double)total->least),
		    duration((double)total->most), total->name);
	}
}

struct table
summary_table(const struct timeline *timeline)
{
	struct table table = {.layout = "rrrrrrrl"};

	TABLE_ADD(&table, "Type", "Time(%)", "Time", "Calls", "Avg", "Min",
	    "Max", "Name");
	add_group(&table, timeline, "GPU activities:", EVENT_KERNEL,
	    EVENT_COPY);
	add_group(&table, timeline, "API calls:", EVENT_CALL, EVENT_CALL);
	add_group(&table, timeline, "Builds:", EVENT_BUILD, EVENT_BUILD);
	add_group(&table, timeline, "NVTX ranges:", EVENT_RANGE,
	    EVENT_OPEN_RANGE);
	return table;
}

struct table
summary_list(const struct timeline *timeline, enum event_kind first,
    enum event_kind last)
{
	struct table table = {.layout = "rrlll"};

	TABLE_ADD(&table, "Start", "Duration", "Where", "Size", "Name");
	for (size_t i = 0; i < timeline->count; i++) {
		const struct event *event = &timeline->events[i];

		if (event->kind >= first && event->kind <= last)
			TABLE_ADD(&table, duration((double)event->start),
			    duration((double)time_of(event)),
			    event->track->name, event->detail, event->name);
	}
	return table;
}
