/*
 * Find where several warps should run abreast, each statement for all of them in
 * turn.  A warp's one sum would keep the core waiting for each addition, and
 * neighbouring rows can share what they load.
 *
 *	for (k = 0; k < n; k++)
 *		sum += a[y][k] * b[k][x];	for rows y to y + 3 at once
 *
 * A phase runs so if all warps are sure to take one path through it.  A kernel
 * with no pause only tries to: warps that would part start again one at a time,
 * so none may have stored anything by then.
 *
 * Needs:      phases, and ramps lowered.
 * Guarantees: abreast is set in those phases, and trial in such a kernel.
 */
#include "config.h"

#include "compiler/analysis/analysis.h"

/* The driver builds these once for each of the warps. */
#define MAX_VALUES 80
/* How far back to follow operands. */
#define MAX_DEPTH 4

static bool
is_common(const struct ir_value *value)
{
	return value->block ? value->flags & IR_COMMON
			    : value->op != IR_THREAD_INDEX;
}

/* A guess, for a kernel whose common values have not been marked. */
static bool
seems_common(const struct ir_value *value, unsigned depth)
{
	if (!ir_is_pure(value) || value->op == IR_THREAD_INDEX)
		return false;
	for (unsigned i = 0; i < value->count && depth < MAX_DEPTH; i++)
		if (!seems_common(value->operands[i], depth + 1))
			return false;
	return true;
}

static bool
only_returns(const struct ir_block *block)
{
	while (block->succ_count == 1 && block->succs[0]->index > block->index)
		block = block->succs[0];
	return !block->succ_count;
}

/* Whether the warps will seldom part here, and not after much work. */
static bool
is_worth_trying(const struct ir_value *branch)
{
	return ir_leaves(branch->block, branch->block->loop) &&
		!(branch->flags & IR_RARE)
	    ? seems_common(branch->operands[0], 0)
	    : is_bounds_test(branch->operands[0], 0);
}

static bool
can_run_abreast(const struct ir_value *value, bool is_trial)
{
	for (unsigned i = 0; i < value->count; i++)
		if (value->flags & IR_COMMON && !is_common(value->operands[i]))
			return false;
	if (value->flags & IR_VOLATILE || value->op == IR_SPACE)
		return false;
	switch (value->op) {
	case IR_BRANCH:
		return is_trial ? is_worth_trying(value)
				: is_common(value->operands[0]);
	case IR_BARRIER:
		return !value->count;
	case IR_STORE_RAMP:
		return value->space == IR_GLOBAL &&
		    (!is_trial || only_returns(value->block));
	case IR_GATHER:
		return value->flags & IR_TILED;
	case IR_LOAD:
		return value->shape.kind == IR_UNIFORM;
	case IR_ANY:
	case IR_FIRST_LANE:
	case IR_LOAD_RAMP:
	case IR_PREFETCH:
		return true;
	default:
		return ir_is_pure(value) || ir_class_of(value) == IR_END;
	}
}

/* Whether it is a vector that a loop with no barrier carries. */
static bool
is_carried(const struct ir_function *function, const struct ir_value *value)
{
	const struct ir_loop *loop = value->block->loop;

	return value->op == IR_PHI && value->shape.kind == IR_VARYING && loop &&
	    loop->header == value->block && !loop_has_barrier(function, loop);
}

static bool
gains(const struct ir_function *function, const struct ir_phase *phase)
{
	unsigned size = 0, carried = 0;

	if (phase->barrier && phase->barrier->count)
		return false;
	IR_EACH_LISTED(block, phase->blocks) {
		IR_EACH_IN(value, block) {
			if (++size > MAX_VALUES ||
			    !can_run_abreast(value, !function->phases.count))
				return false;
			if (is_carried(function, value))
				carried += ir_size(value->type);
		}
	}
	return carried == ir_size(IR_F32);
}

/* All but the code that a warp runs once it has left a shortcut. */
static struct ir_phase *
usual_path(const struct ir_function *function)
{
	struct ir_phase *path = ARENA_NEW(function->arena, struct ir_phase, 1);

	path->reaches =
	    ARENA_NEW(function->arena, bool, function->blocks.count);
	path->reaches[0] = true;
	IR_EACH_BLOCK(block, function) {
		if (!path->reaches[block->index])
			continue;
		list_add(function->arena, &path->blocks, block);
		for (unsigned i = !!(block->last->flags & IR_RARE);
		    i < block->succ_count; i++)
			path->reaches[block->succs[i]->index] = true;
	}
	return path;
}

void
mark_abreast(struct ir_function *function)
{
	for (unsigned i = 0; i < function->phases.count; i++) {
		struct ir_phase *phase = function->phases.items[i];

		phase->abreast = gains(function, phase);
	}
	if (function->pauses.count || function->by_rows || function->probes ||
	    !ir_groups_rows(function->grouping))
		return;

	struct ir_phase *path = usual_path(function);

	path->abreast = gains(function, path);
	function->trial = path->abreast ? path : NULL;
}
