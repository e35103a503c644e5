/*
 * Probes: the places where an instrumented kernel checks or counts.
 */
#ifndef HEDDLE_PROBES_H
#define HEDDLE_PROBES_H

#include "compiler/compiler.h"
#include "compiler/emit/emit.h"
#include "compiler/passes/passes.h"

/* cl/probe.cl knows the first three by number. */
enum site_kind {
	SITE_READ,
	SITE_WRITE,
	SITE_ATOMIC,
	SITE_START,
	SITE_BARRIER,
	SITE_RESUME,
	SITE_SYNC_WARP,
	SITE_BRANCH,
	SITE_LINE,
};

struct site {
	enum site_kind kind;
	unsigned id;
	unsigned twin; /* the first site that a user could not tell from it */
	struct ir_location location;
	/* Of an access in bytes, or of a line in operations. */
	unsigned size;
	/* A GPU makes it as part of one access this wide, this far in. */
	unsigned width, phase;
	enum ir_space space;
	bool is_volatile; /* or, of an atomic, is a compare-and-swap */
	bool may_race;
	struct ir_object *object; /* what it points into, if that is known */
	/* Or, from 1: the word of the arguments that its pointer comes from. */
	unsigned word;
	uint64_t addend;
};

/* emit_probes.c: prints the table; returns the sites as the image has them. */
char *emit_sites(struct emitter *e);

/* find_races.c: sets may_race. */
void find_races(struct ir_function *function);

#endif
