/*
 * What heddle check and heddle profile share: running a program, reading the
 * journal that src/runtime/tools/tools.h describes, and writing reports.
 */
#ifndef HEDDLE_CLI_TOOLS_H
#define HEDDLE_CLI_TOOLS_H

#include <stdint.h>

#include "cli/cli.h"

/* Append an item to a growing array, and give its address. */
#define APPEND(items, count) \
	((items) = (__typeof__(items))tool_grow((void *)(items), count, \
	     sizeof *(items)), \
	    &(items)[(count)++])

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
};

struct variant {
	const char *kernel;
	const char *location;
	bool vector;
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
const struct site *record_site(struct journal *journal,
    const struct record *record, const char *key);

/* lines.c: once, before the next. */
void lines_resolve(struct journal *journal);
/* The user's line in the stack that a field names. */
struct place record_place(struct journal *journal, const struct record *record,
    const char *key);
/* "FILE:LINE" */
const char *place_text(struct place place);

/* watch.c */
struct run {
	const char *tool; /* "check", "profile" or "metrics" */
	bool paused;	  /* until cudaProfilerStart */
	char **command; /* a program, or a source to compile; then arguments */
	struct journal journal;
	int status; /* the program's, or 128 plus a signal */
	int signal;
	bool complete; /* the journal tells the whole story */
};

/* False if the program could not be started; status then says how to exit. */
bool watch(struct run *run);
/* The program's status, unless that hides an incomplete journal. */
int run_status(const struct run *run);

/* options.c */
struct tool_option {
	const char *names; /* separated by spaces */
	/* A flag sets flag; any other option takes a value. */
	bool *flag;
	const char **value; /* the last that is given */
	struct strlist *values;
};

/* Returns what follows the options, or null after saying what is wrong. */
char **options_read(char **arguments, const struct tool_option *options,
    size_t count);

/* output.c */
/* With control characters and bytes that are not UTF-8 replaced. */
const char *printable(const char *text);
void print_json(FILE *out, const char *text);
void print_html(FILE *out, const char *text);
/* "" or "s" */
const char *plural(uint64_t count);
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

#endif
