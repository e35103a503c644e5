/*
 * The analyses: they find facts about a kernel's IR, and leave what it computes
 * as it is.
 *
 * May use: ir/ and support/.
 */
#ifndef HEDDLE_ANALYSIS_H
#define HEDDLE_ANALYSIS_H

#include "compiler/ir/ir.h"

/* How often a loop is guessed to go round, and the most for a short one. */
#define GUESSED_TRIPS 8
/* In bytes, from one lane to the next: the most at which they share cache lines. */
#define CLOSE_STEP 64

/* Each of these is a row of the table in passes/pipeline.c. */
void analyze_shapes(struct ir_function *function);
void mark_common_values(struct ir_function *function);
void find_hazards(struct ir_function *function);
void find_seams(struct ir_function *function);
void regroup_by_warps(struct ir_function *function);
void find_warp_hazards(struct ir_function *function);
void find_phases(struct ir_function *function);
void queue_fetches(struct ir_function *function);
void share_states(struct ir_function *function);
void mark_abreast(struct ir_function *function);
void mark_inputs(struct ir_function *function);
void mark_inner_exits(struct ir_function *function);
void mark_edge_phis(struct ir_function *function);
void weigh_kernel(struct ir_function *function);
void cut_into_parts(struct ir_function *function);
void find_usage(struct ir_function *function);

/* analyze_shapes.c */
/* Shapes across a whole block, with no load trusted to be uniform. */
void analyze_common_shapes(struct ir_function *function);
/* So that a use of stale shapes or a stale schedule cannot go unnoticed. */
void forget_shapes(struct ir_function *function);

/* guess_shapes.c.  The first is for a new value, and says if its shape changed. */
bool guess_shape(struct ir_value *value);
void guess_shapes(struct ir_function *function);

/*
 * origins.c.  Origins are a set of 64 bits.  Those below these two each stand
 * for an 8-byte word of the parameters.
 */
#define ORIGIN_SEGMENTS ((uint64_t)1 << 62)
#define ORIGIN_ANYWHERE ((uint64_t)1 << 63)

const uint64_t *find_origins(const struct ir_function *function);
uint64_t origins_of(const uint64_t *origins, const struct ir_value *pointer);

/* find_races.c: sets may_race in each site. */
void find_races(struct ir_function *function);

/* weigh_kernel.c: whether a block's threads have shared memory or barriers. */
bool shares_within_block(const struct ir_function *function);
/* How many times a thread may be expected to run the block. */
double guess_frequency(const struct ir_block *block);
bool loop_has_barrier(const struct ir_function *function,
    const struct ir_loop *loop);
/* Whether it seems to count to at most this. */
bool is_short_loop(const struct ir_function *function,
    const struct ir_loop *loop, unsigned trips);

/* schedule.c.  All but the first ask about the schedule that it has made. */
void schedule_blocks(struct ir_function *function);
/* Whether the block ends in a branch on which lanes may disagree. */
bool schedule_diverges(const struct ir_block *block);
/* Whether lanes may be parked at other while block runs. */
bool schedule_parks(const struct ir_block *block, const struct ir_block *other);
/* The first block where lanes may be parked while block runs, or null. */
struct ir_block *schedule_next(const struct ir_function *function,
    const struct ir_block *block);
struct ir_block *schedule_next_after(const struct ir_function *function,
    const struct ir_block *block, const struct ir_block *other);
#define SCHEDULE_EACH_PARKED(other, function, block) \
	for (struct ir_block *other = schedule_next(function, block); other; \
	    other = schedule_next_after(function, block, other))
/* Whether the whole group is sure to run the block together. */
bool schedule_is_whole(const struct ir_function *function,
    const struct ir_block *block);
bool schedule_barriers_are_whole(const struct ir_function *function);
/* Whether lanes that came at different times may meet in the block. */
bool schedule_joins(const struct ir_block *block);

/* indices.c.  Callers start at depth 0. */
/* These four need no shapes.  This is from 32 bits to 64, and the next two look through one. */
bool is_extension(const struct ir_value *value);
bool is_builtin_x(const struct ir_value *value, enum ir_op op);
bool is_block_start(const struct ir_value *value);
/* Whether it seems to give a row or a column, and not to wrap as (x + 1) % n does. */
bool is_flat_division(const struct ir_function *function,
    const struct ir_value *division);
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
/* Whether pointer b is always so many bytes after a. */
bool find_difference(const struct ir_value *a, const struct ir_value *b,
    uint64_t *bytes);

/* tiles.c.  Lane 0's index, and what each bit of a lane's number adds to it. */
struct tile {
	struct ir_value *start;
	struct ir_value *steps[WARP_BITS];
};

/* Of a 32-bit index.  Callers start at depth 0. */
bool find_tile(struct ir_builder *b, struct ir_value *index, unsigned depth,
    struct tile *tile);
/* The bytes from each lane's address to the next, if eight lanes all have one. */
bool find_even_step(struct ir_function *function, struct ir_value *access,
    int64_t *step);

#endif
