/*
 * The analyses: they find facts about a kernel's IR, and leave what it computes
 * as it is.
 *
 * May use: ir/ and support/.
 */
#ifndef HEDDLE_ANALYSIS_H
#define HEDDLE_ANALYSIS_H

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

void analyze_shapes(struct unit *unit);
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

/* find_races.c: sets may_race. */
void find_races(struct ir_function *function);

/* indices.c.  Callers start at depth 0. */
/* These two need no shapes, and look through an extension to 64 bits. */
bool is_builtin_x(const struct ir_value *value, enum ir_op op);
bool is_block_start(const struct ir_value *value);
/* Whether the lanes' values are likely to be consecutive, or all the same. */
bool is_often_regular(const struct ir_value *index, unsigned depth);
/* As lane 0's value plus lane times a step that is known only at run time. */
bool find_step(struct ir_builder *b, struct ir_value *index, unsigned depth,
    struct ir_value **start, struct ir_value **step);
/* Move the uniform terms of a sum into *uniform, and return the rest. */
struct ir_value *split_uniform(struct ir_builder *b, struct ir_value *index,
    unsigned depth, struct ir_value **uniform);
/* Once ramps are lowered: a lane mask that is mostly full or empty. */
bool is_bounds_test(const struct ir_value *mask, unsigned depth);
/* The constant part of a sum, such as an address. */
uint64_t constant_part(const struct ir_value *value, unsigned depth);

#endif
