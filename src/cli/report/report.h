/*
 * What heddle check and heddle profile share: running a program, reading the
 * journal that src/runtime/observe/observe.h describes, and writing reports.
 */
#ifndef HEDDLE_CLI_REPORT_H
#define HEDDLE_CLI_REPORT_H

#include <stdint.h>

#include "common/common.h"
#include "image/probe.h"

/* map.c: from text to anything.  All zero is empty. */
struct map {
	struct map_entry **buckets;
};

/* The key's value, which starts as null and which the caller may set. */
void **map_slot(struct map *map, const char *key);

/* journal.c */
struct record {
	const char *type;
	struct strlist fields; /* KEY=VALUE */
};

struct place {
	const char *file; /* null if it is not known */
	unsigned line;
};

/* A line of a variant's sites, as image/probe.h has it. */
struct site {
	const char *kind;
	struct place place;
	unsigned size;
	uint64_t object_size;
	const char *object;
	unsigned mix[PROBE_CLASS_COUNT];
};

#define LIBRARY_SOURCES "src/libs/"

struct variant {
	const char *kernel;
	const char *location;
	/* Of cuBLAS or its kin: Heddle's own, and nothing like NVIDIA's. */
	bool in_library;
	const char *why_uncounted; /* or null */
	struct site *sites;
	size_t site_count;
};

struct journal {
	struct record *records;
	size_t count;
	struct map variants, stacks; /* by id */
};

#define EACH_RECORD(record, journal, wanted) \
	for (const struct record *record = \
		 journal_next(journal, NULL, wanted); \
	    record; record = journal_next(journal, record, wanted))

void journal_parse(struct journal *journal, char *text);
/* The next of a type, after a record or from the start; or null. */
const struct record *journal_next(const struct journal *journal,
    const struct record *after, const char *type);
/* Null, or 0, if the record has no such field. */
const char *record_text(const struct record *record, const char *key);
uint64_t record_number(const struct record *record, const char *key);
bool record_is(const struct record *record, const char *key, const char *value);
/* These two return null if the record names none. */
const struct variant *record_variant(struct journal *journal,
    const struct record *record);
/* "other_site" is in "other_variant", if the record has that. */
const struct site *record_site(struct journal *journal,
    const struct record *record, const char *key);

/* lines.c: once, before the next. */
void lines_resolve(struct journal *journal);
/* The user's line in the stack that a field names. */
struct place record_place(struct journal *journal, const struct record *record,
    const char *key);
/* Whether it is in a header or a library of ours, or of the system's. */
bool place_is_in_library(struct place place);
/* "FILE:LINE" */
const char *place_text(struct place place);

/* One run of a program under a tool, which ../watch.c fills in. */
struct run {
	const char *tool; /* "check", "profile" or "metrics" */
	bool paused;	  /* until cudaProfilerStart */
	char **command; /* a program, or a source to compile; then arguments */
	struct strlist compiler_options; /* for such a source */
	const char *timeout;		 /* in seconds, or null */
	bool unreported; /* under heddle run, which reads only a time-out */
	struct journal journal;
	/* What became of it, short of ending by itself. */
	bool miscompiled, unstarted, timed_out;
	int status; /* the program's, or 128 plus a signal */
	int signal;
	bool complete; /* the journal tells the whole story */
};

/* output.c */
/*
 * The members that each tool's JSON begins with, after "version", each followed
 * by a comma.  "status" is one word for how the run went: see docs/teaching.md.
 */
void run_print_json(FILE *out, const struct run *run, bool has_findings);
/* With control characters and bytes that are not UTF-8 replaced. */
const char *printable(const char *text);
void print_json(FILE *out, const char *text);
void print_html(FILE *out, const char *text);
/* "" or "s" */
const char *plural(uint64_t count);
/* Such as "1,234,567", "1.23 GB", "12.346us" from nanoseconds, and "12 us". */
const char *grouped(uint64_t number);
const char *with_prefix(double number, const char *unit);
const char *duration(double nanoseconds);
const char *estimated_duration(double seconds);
void print_csv(FILE *out, const struct strlist *row);
/* These say what went wrong.  Opening "-" gives standard output. */
FILE *output_open(const char *path);
bool output_close(FILE *file, const char *path);

/* Rows of text, with a heading first. */
struct table {
	const char *layout; /* 'l' or 'r' for each column */
	struct strlist *rows;
	size_t count;
};

#define TABLE_ADD(table, ...) STRLIST_ADD(table_row(table), __VA_ARGS__)

struct strlist *table_row(struct table *table);
void table_print(FILE *out, const struct table *table, const char *indent);

/* findings.c: what heddle check found, with repeats folded into one. */
struct finding {
	const char *kind;
	bool warning;
	uint64_t count;
	uint64_t leaked;	     /* bytes, over all repeats */
	const struct record *record; /* the first of them */
	const struct variant *variant;
	const struct site *site, *other; /* in a kernel */
	const struct variant *other_variant;
	/* The user's lines for the two: the site's, or else the host's. */
	struct place place, other_place;
	struct place launch, other_launch, made, freed;
};

struct findings {
	struct finding **items;
	size_t count;
	size_t errors;
};

bool finding_is(const struct finding *finding, const char *kind);
/* Those of the kinds that are wanted. */
struct findings findings_gather(struct journal *journal,
    const struct strlist *wanted);

/* findings_words.c */
const char *finding_message(const struct finding *finding);
/* The lines that follow the message. */
struct strlist finding_details(const struct finding *finding);
/* A sentence on what to do, or null. */
const char *finding_advice(const struct finding *finding);
/* These give null, or 0, if it is not known. */
const char *finding_field(const struct finding *finding, const char *key);
const char *finding_access(const struct finding *finding);
const char *finding_other_access(const struct finding *finding);
uint64_t finding_bytes(const struct finding *finding);
const char *finding_object_name(const struct finding *finding);
uint64_t finding_object_size(const struct finding *finding);

/* findings_output.c */
void findings_print(FILE *out, const struct findings *findings,
    const char *prefix);
void findings_print_json(FILE *out, const struct findings *findings,
    const struct run *run);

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

/* summary.c: the events of one name. */
struct total {
	const char *name;
	uint64_t calls, sum, least, most;
};

struct totals {
	struct total **items; /* the largest first */
	size_t count;
	uint64_t sum;
};

/* Of the events whose kind is from first to last: their times, or their bytes. */
struct totals summary_totals(const struct timeline *timeline,
    enum event_kind first, enum event_kind last, bool sizes);
struct table summary_table(const struct timeline *timeline);
/* Each event whose kind is from first to last. */
struct table summary_list(const struct timeline *timeline,
    enum event_kind first, enum event_kind last);

/* launches.c */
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

/* What one site did in one launch.  The last five are as struct probe_spread. */
struct tally {
	const struct site *site;
	bool shared;
	struct counts counts;
	uint64_t lines, passes, fresh, low, high;
};

struct launch {
	const struct variant *variant;
	const char *grid, *block; /* null if the program is too old to say */
	uint64_t serial, blocks, shared_size;
	unsigned threads; /* in a block */
	uint64_t sampled; /* the blocks that were traced */
	uint64_t ages[PROBE_AGES];
	struct tally *tallies;
	size_t tally_count;
};

enum metric site_metric(const struct site *site, bool shared);
struct launch *launch_read(const struct variant *variant,
    const struct record *record);
/* To the one of METRIC_COUNT sums that it belongs to. */
void counts_add(struct counts *sums, const struct tally *tally);

/* metrics.c */
struct line_metrics {
	struct place place;
	struct counts counts[METRIC_COUNT];
};

struct kernel_metrics {
	const char *name, *location;
	struct launch **launches;
	size_t launch_count;
	uint64_t blocks, counted_blocks;
	uint64_t uncounted; /* launches */
	const char *why_uncounted;
	struct counts totals[METRIC_COUNT];
	struct line_metrics **lines; /* by file and line */
	size_t line_count;
};

struct metrics {
	struct kernel_metrics **kernels;
	size_t count;
	struct launch **launches; /* in the order of their making */
	size_t launch_count;
	const struct gpu *gpu;	    /* to estimate for, or null */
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

/* profile_json.c */
void metrics_print_json(FILE *out, const struct metrics *metrics,
    const struct run *run);

/* store.c */
struct profile {
	const char *program, *device;
	bool true_times; /* no counting slowed the run that they are from */
	bool skipped;	 /* some blocks did not run */
	struct journal journal;
	struct timeline timeline;
	struct metrics metrics;
};

/* The journal has a record "about", which ../profiling.c adds. */
void profile_read(struct profile *profile, const struct journal *journal);
/* These two say what went wrong. */
bool profile_save(const struct profile *profile, const char *path);
bool profile_load(struct profile *profile, const char *path);
/* Where it ran, and what to make of its figures. */
const char *profile_note(const struct profile *profile);

/* page.c: the comparison may have no rows. */
void page_print(FILE *out, struct profile *profile,
    const struct table *comparison);

#endif
