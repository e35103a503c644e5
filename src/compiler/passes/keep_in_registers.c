/*
 * Find what a thread of thread-folded must keep while its work-item runs the
 * others, and give each such value a register of the thread's state.  Values of
 * one type share a register if no pause keeps them both.
 *
 *	a = in[i];		a is kept in register 1
 *	n = count * 2;		n is not: every thread of the block has the same
 *	__syncthreads();
 *	b = a + tile[n];	b is kept in register 1 too
 *	__syncthreads();
 *	tile[0] = b;
 *
 * A pause comes before the value that has it, so it keeps that one's operands.
 *
 * Needs:      ordered blocks and the pauses.
 * Guarantees: each pause lists what it keeps, and those values have registers.
 */
#include "config.h"

#include "compiler/passes/passes.h"

struct keeper {
	struct ir_function *function;
	unsigned words;	  /* in a set of pauses */
	unsigned *passed; /* by value: the pauses before it, its own included */
	bool *invariant;  /* by value */
	uint64_t **crossed; /* by value: the pauses that keep it, or null */
	const struct ir_value **visitor; /* by block: who was last here */
	struct list work;
};

/* Whether each of a block's threads gets the same, whenever it computes it. */
static bool
is_invariant(const struct keeper *k, const struct ir_value *value)
{
	if (value->op == IR_OBJECT)
		return value->object->kind == IR_OBJECT_SHARED ||
		    value->object->kind == IR_OBJECT_DYNAMIC_SHARED;
	if (!value->block)
		return value->op != IR_THREAD_INDEX && value->op != IR_LANE;
	return k->invariant[value->id];
}

static void
find_invariants(struct keeper *k)
{
	IR_EACH_VALUE(value, k->function) {
		bool holds = ir_is_pure(value) && value->op != IR_PHI &&
		    value->space != IR_PRIVATE;

		for (unsigned i = 0; holds && i < value->count; i++)
			holds = is_invariant(k, value->operands[i]);
		k->invariant[value->id] = holds;
	}
}

/* The value is live from its definition or the block's start, up to user. */
static void
live_until(struct keeper *k, struct ir_value *value,
    const struct ir_value *user)
{
	struct arena *arena = k->function->arena;
	struct ir_block *block = user->block;
	uint64_t **crossed = &k->crossed[value->id];
	unsigned first = block == value->block
	    ? k->passed[value->id]
	    : k->passed[block->first->id] - (block->first->pause != NULL);

	for (unsigned i = first; i < k->passed[user->id]; i++) {
		if (!*crossed)
			*crossed = ARENA_NEW(arena, uint64_t, k->words);
		(*crossed)[i / 64] |= (uint64_t)1 << i % 64;
	}
	if (block == value->block || k->visitor[block->index] == value)
		return;
	k->visitor[block->index] = value;
	list_add(arena, &k->work, block);
}

static void
follow_use(struct keeper *k, struct ir_value *value,
    const struct ir_value *user)
{
	live_until(k, value, user);
	while (k->work.count) {
		struct ir_block *block = k->work.items[--k->work.count];

		for (unsigned i = 0; i < block->preds.count; i++)
			live_until(k, value, ir_pred(block, i)->last);
	}
}

/* A register's first value stands for it, and its set for all of theirs. */
static bool
can_share(const struct keeper *k, const struct ir_value *first,
    const struct ir_value *value)
{
	if (first->type != value->type ||
	    (value->type == IR_POINTER && first->space != value->space))
		return false;
	for (unsigned i = 0; i < k->words; i++)
		if (k->crossed[first->id][i] & k->crossed[value->id][i])
			return false;
	return true;
}

static void
keep(struct keeper *k, struct ir_value *value)
{
	struct ir_function *function = k->function;
	struct list *registers = &function->registers;
	const uint64_t *crossed = k->crossed[value->id];
	unsigned at = 0;

	for (unsigned i = 0; i < function->pauses.count; i++) {
		struct ir_pause *pause = function->pauses.items[i];

		if (bits_have(crossed, i))
			list_add(function->arena, &pause->kept, value);
	}
	while (
	    at < registers->count && !can_share(k, registers->items[at], value))
		at++;
	if (at == registers->count)
		list_add(function->arena, registers, value);

	const struct ir_value *first = registers->items[at];

	for (unsigned i = 0; i < k->words; i++)
		k->crossed[first->id][i] |= crossed[i];
	value->kept_in = at + 1;
}

void
keep_in_registers(struct ir_function *function)
{
	struct arena *arena = function->arena;
	unsigned count = function->values.count, passed = 0;
	struct keeper k = {.function = function,
	    .words = function->pauses.count / 64 + 1};

	if (!function->pauses.count)
		return;
	k.passed = ARENA_NEW(arena, unsigned, count);
	k.invariant = ARENA_NEW(arena, bool, count);
	k.crossed = ARENA_NEW(arena, uint64_t *, count);
	k.visitor =
	    ARENA_NEW(arena, const struct ir_value *, function->blocks.count);
	IR_EACH_VALUE(value, function) {
		passed += value->pause != NULL;
		k.passed[value->id] = passed;
	}
	find_invariants(&k);
	IR_EACH_VALUE(user, function)
		for (unsigned i = 0; i < user->count; i++)
			if (user->operands[i]->block &&
			    !is_invariant(&k, user->operands[i]))
				follow_use(&k, user->operands[i],
				    ir_place_of_use(user, i));
	IR_EACH_VALUE(value, function)
		if (k.crossed[value->id])
			keep(&k, value);
}
