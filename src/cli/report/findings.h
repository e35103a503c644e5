/*
 * What heddle check found, with repeats folded.
 */
#ifndef HEDDLE_CLI_FINDINGS_H
#define HEDDLE_CLI_FINDINGS_H

#include "cli/report/report.h"

struct finding {
	const char *kind;
	bool warning;
	uint64_t count;
	uint64_t leaked;	     /* bytes, over all repeats */
	const struct record *record; /* the first of them */
	const struct variant *variant;
	const struct site *site, *other; /* in a kernel */
	struct place place;		 /* the site's, or the host's */
	struct place launch, made, freed;
};

struct findings {
	struct finding **items;
	size_t count;
	size_t errors;
};

/* findings.c: those of the kinds that are wanted. */
struct findings findings_gather(struct journal *journal,
    const struct strlist *wanted);

/* findings_output.c */
void findings_print(FILE *out, const struct findings *findings,
    const char *prefix);
void findings_print_json(FILE *out, const struct findings *findings,
    const struct run *run);

#endif
