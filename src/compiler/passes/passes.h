/*
 * The analyses and passes on the IR, one file each.  variants.c orders them.
 */
#ifndef HEDDLE_PASSES_H
#define HEDDLE_PASSES_H

#include "compiler/ir/ir.h"

/* Which threads a shape speaks of. */
enum grouping {
	GROUP_BLOCK,	  /* all the threads of a block */
	GROUP_WARP,	  /* a warp, in a block of any shape */
	GROUP_ROW,	  /* at most 32 neighbours in one row of the block */
	GROUP_FULL_WARPS, /* the same, where rows are whole warps */
};

/* One variant of one kernel, on its way through the passes. */
struct unit {
	struct ir_function *function;
	enum grouping grouping;
	bool flat;	 /* all memory is global, as in the warp form */
	bool loads_vary; /* even those from one address */
};

/* What limits the ways a kernel can run; each is null or an instance. */
struct hazards {
	const struct ir_value *warp_operation;
	const struct ir_value *lock_step;
	const struct ir_value *rendezvous;
	const struct ir_value *parting_write;
	const struct ir_value *partial_barrier;
	const struct ir_value *partial_warp_operation;
	const struct ir_value *branched_sync;
};

void normalize_flow(struct unit *unit);
void order_blocks(struct unit *unit);
void simplify_indices(struct unit *unit);
void infer_spaces(struct unit *unit);
void lower_constant_loads(struct unit *unit);
void lower_generic_pointers(struct unit *unit);
void defer_atomics(struct unit *unit);
void interleave_private(struct unit *unit);
void place_probes(struct unit *unit);
void place_objects(struct unit *unit);
void analyze_shapes(struct unit *unit);
void mark_common_values(struct unit *unit);
void split_inductions(struct unit *unit);
void lower_vector_accesses(struct unit *unit);
void mark_row_walks(struct unit *unit);
void lower_ramps(struct unit *unit);
void find_phases(struct unit *unit);
void find_waits(struct unit *unit);
void place_pauses(struct unit *unit);
void save_across_pauses(struct unit *unit);
/* Needs shapes. */
struct hazards find_hazards(struct unit *unit);

/* find_block_width.c */
bool sees_block_width(const struct ir_function *function);

/* weigh_kernel.c */
/* Whether a block's threads have shared memory or barriers. */
bool shares_within_block(const struct ir_function *function);
bool prefers_scalars(const struct ir_function *function);
bool prefers_wide_vectors(const struct ir_function *function);
bool prefers_rows(const struct ir_function *function);

/* schedule.c */
void schedule_blocks(struct ir_function *function);
bool schedule_diverges(const struct ir_block *block);
/* Whether lanes may be waiting at other while block runs. */
bool schedule_waits(const struct ir_block *block, const struct ir_block *other);
/* The first block where lanes may be waiting while block runs, or null. */
struct ir_block *schedule_next(const struct ir_function *function,
    const struct ir_block *block);
/* Whether the whole group is sure to run the block together. */
bool schedule_is_whole(const struct ir_function *function,
    const struct ir_block *block);
/* Whether lanes that came at different times may meet in the block. */
bool schedule_joins(const struct ir_block *block);

#endif
