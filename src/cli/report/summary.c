/*
 * Tables of where the time went, laid out as nvprof's are.
 */
#include "config.h"

#include <inttypes.h>
#include <stdlib.h>

#include "cli/report/report.h"

struct total {
	const char *name;
	uint64_t calls, time, least, most;
};

static const char *
duration(double nanoseconds)
{
	static const char *const units[] = {"ns", "us", "ms", "s"};
	size_t unit = 0;

	for (; nanoseconds >= 1000 && unit + 1 < COUNT_OF(units); unit++)
		nanoseconds /= 1000;
	return str_format("%.*f%s",
	    !unit		    ? 0
		: nanoseconds < 10  ? 4
		: nanoseconds < 100 ? 3
				    : 2,
	    nanoseconds, units[unit]);
}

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

	return (a->time < b->time) - (a->time > b->time);
}

static void
add_group(struct table *table, const struct timeline *timeline,
    const char *title, enum event_kind first, enum event_kind last)
{
	struct map by_name = {0};
	struct total **totals = NULL;
	size_t count = 0;
	uint64_t sum = 0;

	for (size_t i = 0; i < timeline->count; i++) {
		const struct event *event = &timeline->events[i];
		uint64_t time = time_of(event);

		if (event->kind < first || event->kind > last)
			continue;

		void **slot = map_slot(&by_name, event->name);
		if (!*slot)
			*slot = *APPEND(totals, count) =
			    pool_allocate(sizeof **totals);

		struct total *total = *slot;
		total->name = event->name;
		if (!total->calls++ || time < total->least)
			total->least = time;
		total->most = time > total->most ? time : total->most;
		total->time += time;
		sum += time;
	}
	if (count)
		qsort((void *)totals, count, sizeof *totals, compare_totals);
	for (size_t i = 0; i < count; i++) {
		const struct total *total = totals[i];

		TABLE_ADD(table, i ? "" : title,
		    str_format("%.2f%%",
			sum ? 100.0 * (double)total->time / (double)sum : 0),
		    duration((double)total->time),
		    str_format("%" PRIu64, total->calls),
		    duration((double)total->time / (double)total->calls),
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
