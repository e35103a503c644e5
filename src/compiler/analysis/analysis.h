/*
 * What can be told about a varying 32-bit index from the way it is computed.
 * Callers start at depth 0.
 */
#ifndef HEDDLE_INDICES_H
#define HEDDLE_INDICES_H

#include "compiler/ir/ir.h"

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
