/*
 * Find the accesses to shared memory that could race, so that heddle check need
 * not follow the rest.  Between one barrier and the next, threads run only what
 * that barrier leads to; if nothing there writes an array, reading it is safe.
 *
 *	tile[t] = in[i];		may race
 *	__syncthreads();
 *	sum += tile[k];			cannot
 *
 * Needs:      sites, and that a barrier ends its block.
 * Guarantees: may_race is set wherever a race is possible.
 */
#include "config.h"

#include <string.h>

#include "compiler/analysis/analysis.h"

/* All dynamic shared arrays are one memory, and have a set's last bit. */
#define DYNAMIC_BIT 63

/* The shared objects that an access may touch.  Some share a bit. */
static uint64_t
objects_of(const struct site *site)
{
	if (!site || !site_may_be_shared(site))
		return 0;
	if (!site->object)
		return UINT64_MAX;
	return (uint64_t)1 << (site->object->kind == IR_OBJECT_DYNAMIC_SHARED
		       ? DYNAMIC_BIT
		       : site->object->id % DYNAMIC_BIT);
}

static void
judge_interval(struct ir_function *function, struct ir_block *start, bool *seen)
{
	struct list blocks = {0};
	uint64_t touched[] =
	    {[SITE_READ] = 0, [SITE_WRITE] = 0, [SITE_ATOMIC] = 0};

	memset(seen, 0, function->blocks.count * sizeof *seen);
	list_add(function->arena, &blocks, start);
	for (unsigned i = 0; i < blocks.count; i++) {
		struct ir_block *block = blocks.items[i];

		IR_EACH_IN(value, block)
			if (objects_of(value->site))
				touched[value->site->kind] |=
				    objects_of(value->site);
		for (unsigned j = 0;
		    j < block->succ_count && !ir_barrier_of(block); j++)
			if (!seen[block->succs[j]->index]) {
				seen[block->succs[j]->index] = true;
				list_add(function->arena, &blocks,
				    block->succs[j]);
			}
	}

	uint64_t contested =
	    touched[SITE_WRITE] | (touched[SITE_READ] & touched[SITE_ATOMIC]);

	for (unsigned i = 0; i < blocks.count; i++)
		IR_EACH_IN(value, (struct ir_block *)blocks.items[i])
			if (objects_of(value->site) & contested)
				value->site->may_race = true;
}

void
find_races(struct ir_function *function)
{
	bool *seen = ARENA_NEW(function->arena, bool, function->blocks.count);

	judge_interval(function, ir_block_at(function, 0), seen);
	IR_EACH_BLOCK(block, function)
		if (ir_barrier_of(block))
			judge_interval(function, block->succs[0], seen);
}
