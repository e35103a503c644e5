/*
 * Work out where lanes may be waiting while each block runs.
 *
 * A warp always runs the earliest block that has lanes.  At a divergent branch
 * it leaves lanes at both successors; at a uniform one it jumps, unless lanes
 * may be waiting at an earlier block.  This is partial linearisation (Moll and
 * Hack, 2018), with a test that skips any block that has no lanes.
 *
 * A block's waiting set has one bit for each block and a last one for lanes
 * that have returned.  A block that collects is entered through its own mask.
 *
 * Needs: ordered blocks, and the shapes of branch conditions.
 */
#include "config.h"

#include <string.h>

#include "compiler/analysis/analysis.h"

struct scheduler {
	struct ir_function *function;
	unsigned words;
	uint64_t *set;
	bool changed;
};

static bool
has(const uint64_t *set, unsigned index)
{
	return set[index / 64] >> index % 64 & 1;
}

static void
toggle(uint64_t *set, unsigned index, bool on)
{
	if (has(set, index) != on)
		set[index / 64] ^= (uint64_t)1 << index % 64;
}

static struct ir_block *
earliest(const struct ir_function *function, const uint64_t *set)
{
	for (unsigned i = 0; i <= function->blocks.count / 64; i++)
		if (set[i])
			return ir_block_at(function,
			    64 * i + (unsigned)__builtin_ctzll(set[i]));
	return NULL;
}

bool
schedule_diverges(const struct ir_block *block)
{
	return block->last->op == IR_BRANCH &&
	    block->last->operands[0]->shape.kind > IR_UNIFORM;
}

bool
schedule_waits(const struct ir_block *block, const struct ir_block *other)
{
	return has(block->waiting, other->index);
}

struct ir_block *
schedule_next(const struct ir_function *function, const struct ir_block *block)
{
	return earliest(function, block->waiting);
}

bool
schedule_is_whole(const struct ir_function *function,
    const struct ir_block *block)
{
	return !schedule_next(function, block) &&
	    !has(block->waiting, function->blocks.count);
}

bool
schedule_joins(const struct ir_block *block)
{
	for (unsigned i = 0; i < block->preds.count; i++)
		if (schedule_waits(ir_pred(block, i), block))
			return true;
	return false;
}

static void
enter(struct scheduler *s, struct ir_block *block, const uint64_t *waiting)
{
	for (unsigned i = 0; i < s->words; i++) {
		s->changed |= (waiting[i] & ~block->waiting[i]) != 0;
		block->waiting[i] |= waiting[i];
	}
}

/* Leave lanes at first and second as well, and go to the earliest of all. */
static void
move_on(struct scheduler *s, const struct ir_block *from, unsigned first,
    unsigned second)
{
	memcpy(s->set, from->waiting, s->words * sizeof *s->set);
	toggle(s->set, first, true);
	toggle(s->set, second, true);

	struct ir_block *next = earliest(s->function, s->set);

	if (!next)
		return;
	toggle(s->set, next->index, false);
	s->changed |= !next->collects;
	next->collects = true;
	enter(s, next, s->set);
}

static void
leave(struct scheduler *s, const struct ir_block *block)
{
	const struct ir_block *next = schedule_next(s->function, block);
	unsigned returned = s->function->blocks.count;

	if (block->collects && next)
		move_on(s, block, next->index, next->index);
	if (!block->succ_count) {
		move_on(s, block, returned, returned);
		return;
	}
	if (schedule_diverges(block)) {
		move_on(s, block, block->succs[0]->index,
		    block->succs[1]->index);
		return;
	}
	for (unsigned i = 0; i < block->succ_count; i++) {
		struct ir_block *succ = block->succs[i];

		if (!next || succ->index < next->index)
			enter(s, succ, block->waiting);
		else
			move_on(s, block, succ->index, succ->index);
	}
}

void
schedule_blocks(struct ir_function *function)
{
	struct scheduler s = {function, function->blocks.count / 64 + 1, NULL,
	    true};

	s.set = ARENA_NEW(function->arena, uint64_t, s.words);
	IR_EACH_BLOCK(block, function) {
		if (!block->waiting)
			block->waiting =
			    ARENA_NEW(function->arena, uint64_t, s.words);
		memset(block->waiting, 0, s.words * sizeof *s.set);
		block->collects = false;
	}
	while (s.changed) {
		s.changed = false;
		IR_EACH_BLOCK(block, function)
			leave(&s, block);
	}
}
