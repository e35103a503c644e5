/*
 * The passes that change the IR, one file each, and the pipeline that runs them
 * in turn with the analyses.
 *
 * May use: probes/, analysis/, ir/ and support/.
 */
#ifndef HEDDLE_PASSES_H
#define HEDDLE_PASSES_H

#include "compiler/analysis/analysis.h"

struct pass {
	const char *name;
	void (*run)(struct ir_function *function);
	bool changes;	 /* the IR; if not, it is an analysis */
	unsigned styles; /* that it runs for: of enum ir_style */
	/* Of enum ir_fact.  All that it does not spoil, it keeps true. */
	unsigned needs, gives, spoils;
};

/* pipeline.c.  The table ends with a null name. */
extern const struct pass pipeline[];
/* These give null, or say what has gone wrong with the compiler. */
const char *run_pass(struct ir_function *function, const struct pass *pass);
const char *run_pipeline(struct ir_function *function);

/* Each of these is a row of that table. */
void normalize_flow(struct ir_function *function);
void order_blocks(struct ir_function *function);
void split_loads(struct ir_function *function);
void simplify_indices(struct ir_function *function);
void unflatten_indices(struct ir_function *function);
void infer_spaces(struct ir_function *function);
void fetch_ahead(struct ir_function *function);
void find_waits(struct ir_function *function);
void lower_generic_pointers(struct ir_function *function);
void defer_atomics(struct ir_function *function);
void interleave_private(struct ir_function *function);
void place_objects(struct ir_function *function);
void shield_broadcasts(struct ir_function *function);
void lower_constant_loads(struct ir_function *function);
void transpose_shared(struct ir_function *function);
void split_sums(struct ir_function *function);
void split_displacements(struct ir_function *function);
void split_inductions(struct ir_function *function);
void place_pauses(struct ir_function *function);
void keep_in_registers(struct ir_function *function);
void lower_vector_accesses(struct ir_function *function);
void mark_row_walks(struct ir_function *function);
void tile_strides(struct ir_function *function);
void lower_ramps(struct ir_function *function);
void add_shortcuts(struct ir_function *function);
void interleave_strides(struct ir_function *function);
void recompute_indices(struct ir_function *function);
void save_across_pauses(struct ir_function *function);
void place_serial_pauses(struct ir_function *function);
void save_across_stretches(struct ir_function *function);

/* place_pauses.c: make the value the function's next pause. */
void add_pause(struct ir_function *function, struct ir_value *value);

#endif
