/*
 * Work out where lanes may be parked while each block runs.
 *
 * A warp always runs the earliest block that has lanes.  At a divergent branch
 * it parks lanes at both successors; at a uniform one it jumps, unless lanes
 * may be parked at an earlier block.  This is partial linearisation (Moll and
 * Hack, 2018), with a test that skips any block that has no lanes.
 *
 *	b0: if (threadIdx.x == 3)	none are parked
 *	b1:	x = 1;			some may be parked at b2
 *	b2: else x = 2;			some may be parked at b3
 *	b3: use(x);			none are: the warp is whole again
 *
 * A block's parked set has one bit for each block and a last one for lanes that
 * have returned.  A block "collects" if it may be entered by taking the lanes
 * that are parked at it, as b1 to b3 are, and not only by a jump.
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

static void
toggle(uint64_t *set, unsigned index, bool on)
{
	if (bits_have(set, index) != on)
		set[index / 64] ^= (uint64_t)1 << index % 64;
}

/* Of the blocks in the set whose index is at least first. */
static struct ir_block *
earliest(const struct ir_function *function, const uint64_t *set,
    unsigned first)
{
	uint64_t wanted = UINT64_MAX << first % 64;

	for (unsigned i = first / 64; i <= function->blocks.count / 64;
	    i++, wanted = UINT64_MAX)
		if (set[i] & wanted)
			return ir_block_at(function,
			    64 * i +
				(unsigned)__builtin_ctzll(set[i] & wanted));
	return NULL;
}

bool
schedule_diverges(const struct ir_block *block)
{
	if (block->last->op != IR_BRANCH)
		return false;

	enum ir_shape_kind kind = block->last->operands[0]->shape.kind;

	return kind == IR_LINEAR || kind == IR_VARYING;
}

bool
schedule_parks(const struct ir_block *block, const struct ir_block *other)
{
	assert(block->parked);
	return bits_have(block->parked, other->index);
}

struct ir_block *
schedule_next(const struct ir_function *function, const struct ir_block *block)
{
	assert(block->parked);
	return earliest(function, block->parked, 0);
}

struct ir_block *
schedule_next_after(const struct ir_function *function,
    const struct ir_block *block, const struct ir_block *other)
{
	return earliest(function, block->parked, other->index + 1);
}

bool
schedule_is_whole(const struct ir_function *function,
    const struct ir_block *block)
{
	return !schedule_next(function, block) &&
	    !bits_have(block->parked, function->blocks.count);
}

bool
schedule_barriers_are_whole(const struct ir_function *function)
{
	IR_EACH_BLOCK(block, function)
		if (ir_barrier_of(block) && !schedule_is_whole(function, block))
			return false;
	return true;
}

bool
schedule_joins(const struct ir_block *block)
{
	for (unsigned i = 0; i < block->preds.count; i++)
		if (schedule_parks(ir_pred(block, i), block))
			return true;
	return false;
}

static void
enter(struct scheduler *s, struct ir_block *block, const uint64_t *parked)
{
	for (unsigned i = 0; i < s->words; i++) {
		s->changed |= (parked[i] & ~block->parked[i]) != 0;
		block->parked[i] |= parked[i];
	}
}

/* Park lanes at first and second as well, and go to the earliest of all. */
static void
move_on(struct scheduler *s, const struct ir_block *from, unsigned first,
    unsigned second)
{
	memcpy(s->set, from->parked, s->words * sizeof *s->set);
	toggle(s->set, first, true);
	toggle(s->set, second, true);

	struct ir_block *next = earliest(s->function, s->set, 0);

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

	/* The block may have had no lanes, and been skipped. */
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
			enter(s, succ, block->parked);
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
		if (!block->parked)
			block->parked =
			    ARENA_NEW(function->arena, uint64_t, s.words);
		memset(block->parked, 0, s.words * sizeof *s.set);
		block->collects = false;
	}
	while (s.changed) {
		s.changed = false;
		IR_EACH_BLOCK(block, function)
			leave(&s, block);
	}
}
