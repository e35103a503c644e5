/*
 * What heddle profile learns from the journal.
 */
#ifndef HEDDLE_CLI_PROFILE_H
#define HEDDLE_CLI_PROFILE_H

#include "cli/report/report.h"

enum event_kind {
	EVENT_KERNEL,
	EVENT_COPY,
	EVENT_CALL,
	EVENT_BUILD,
	EVENT_RANGE,	  /* nested, on one thread */
	EVENT_OPEN_RANGE, /* may overlap others */
	EVENT_MARK,
};

struct track {
	const char *name;
	uint64_t process;
	unsigned number; /* from 1 */
};

/* In nanoseconds from the first event. */
struct event {
	enum event_kind kind;
	const char *name;
	uint64_t start, end;
	uint64_t built; /* how much of a call went on builds */
	const struct track *track;
	const char *detail; /* the launch's shape or the copy's size, or "" */
};

struct timeline {
	struct event *events; /* by start */
	size_t count;
	struct track **tracks;
	size_t track_count;
};

extern const char *const event_kind_names[];

/* timeline.c */
struct timeline timeline_read(const struct journal *journal);
/* In the Trace Event format, which Perfetto and Chromium open. */
void timeline_print_trace(FILE *out, const struct timeline *timeline);

/* summary.c */
struct table summary_table(const struct timeline *timeline);
/* Each event whose kind is from first to last. */
struct table summary_list(const struct timeline *timeline,
    enum event_kind first, enum event_kind last);

/* metrics.c */
enum metric {
	GLOBAL_LOADS,
	GLOBAL_STORES,
	SHARED_LOADS,
	SHARED_STORES,
	ATOMICS,
	BRANCHES,
	OPERATIONS,
	METRIC_COUNT
};

/* As struct probe_counts. */
struct counts {
	uint64_t requests, lanes, cost, least, collisions;
};

struct line_metrics {
	struct place place;
	struct counts counts[METRIC_COUNT];
};

struct kernel_metrics {
	const char *name, *location;
	uint64_t launches;
	uint64_t uncounted; /* launches that ran one lane at a time */
	struct counts totals[METRIC_COUNT];
	struct line_metrics **lines; /* by file and line */
	size_t line_count;
};

struct metrics {
	struct kernel_metrics **kernels;
	size_t count;
	struct strlist directories; /* where sources may be */
	struct map sources;
};

/* One figure of a line; badness goes from 0, for nothing to gain, to 2. */
struct cell {
	const char *text;
	int badness;
};

#define METRIC_COLUMNS 6

extern const char *const metric_headings[METRIC_COLUMNS];

void metrics_read(struct metrics *metrics, struct journal *journal);
struct cell metrics_cell(const struct line_metrics *line, unsigned column);
struct table metrics_totals(const struct kernel_metrics *kernel);
const char *metrics_note(const struct kernel_metrics *kernel);
/* A file's lines; none if it cannot be found. */
const struct strlist *metrics_source(struct metrics *metrics, const char *file);
void metrics_print(FILE *out, struct metrics *metrics);

/* page.c */
void page_print(FILE *out, const char *title, const char *note,
    const struct timeline *timeline, struct metrics *metrics);

#endif
