/*
 * Make a tile of each access whose step is a constant, so that the driver sees
 * where every lane goes.  That is faster than the library's loop but makes
 * more code, so it is done only where it is likely to run often, or where the lanes
 * lie so close that memory is not what it waits for.
 *
 * Before:	gather base, start, 17			strided
 * After:	gather base, start, 17, 34, 68, 136, 272	tiled
 *
 * Needs: vector accesses lowered, and walks marked, which are faster still.
 */
#include "config.h"

#include <stdlib.h>

#include "compiler/passes/passes.h"

/* Of such accesses in one kernel. */
#define MAX_TILED 64

static void
tile(struct ir_function *function, struct ir_value *access, uint64_t step)
{
	struct ir_builder b = ir_before(function, access);
	unsigned kept = access->count - 1;
	struct ir_value **operands =
	    ARENA_NEW(function->arena, struct ir_value *, kept + WARP_BITS);

	for (unsigned i = 0; i < kept; i++)
		operands[i] = access->operands[i];
	for (unsigned i = 0; i < WARP_BITS; i++)
		operands[kept + i] = ir_constant(&b, IR_I32, step << i);
	access->operands = operands;
	access->count = kept + WARP_BITS;
	access->flags ^= IR_STRIDED | IR_TILED;
}

static bool
is_worth_tiling(const struct ir_value *access, int64_t *step)
{
	return (access->flags & (IR_STRIDED | IR_WALKS)) == IR_STRIDED &&
	    ir_is_constant(access->operands[access->count - 1], step) &&
	    (access->block->loop || ir_is_own_space(access->space) ||
		llabs(*step * ir_scale(access)) <= CLOSE_STEP);
}

void
tile_strides(struct ir_function *function)
{
	unsigned count = 0;
	int64_t step;

	IR_EACH_BLOCK(block, function) {
		/* Printing takes far longer than storing its arguments. */
		if (ir_prints(block))
			continue;
		IR_EACH_IN(access, block)
			if (is_worth_tiling(access, &step) &&
			    count++ < MAX_TILED)
				tile(function, access, step);
	}
}
