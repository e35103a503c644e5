/*
 * Find dominators and loops, and put the blocks in the order a warp runs them.
 * Since a warp runs the earliest block that has lanes, this order decides where
 * lanes that have diverged come together again.
 *
 *	Before				After
 *	head:	branch done, body	head:	branch done, body
 *	done:	use(i); return		body:	i++; jump latch
 *	body:	i++; jump head		latch:	jump head
 *					done:	use(i); return
 *
 * The blocks are first sorted in reverse postorder, to find dominators and
 * loops.  The dominator tree is then laid out depth first, with each loop's
 * exits put off until the loop is complete.
 *
 * Needs:      reducible flow, every block reachable, one back edge to a loop.
 * Guarantees: every edge goes forward, except from a loop's latch.  A loop's
 *             blocks are together, and so are those that a block dominates in
 *             one loop.  Paths that avoid a barrier come before paths that
 *             meet it, so that a warp need not split for its lanes to leave.
 */
#include "config.h"

#include "compiler/passes/passes.h"

struct facts {
	bool visited;
	bool reaches_sync;
	bool open; /* an edge leaves the blocks that this one dominates */
	struct list children;
	struct list exits; /* of the loop that this block heads */
};

struct ordering {
	struct ir_function *function;
	struct facts *facts; /* by block index */
	struct list placed;
};

/* Start the facts afresh, with which blocks lead to a barrier or other sync. */
static void
mark_reaching(struct ordering *o)
{
	struct list work = {0};

	o->facts = ARENA_NEW(o->function->arena, struct facts,
	    o->function->blocks.count);
	IR_EACH_VALUE(value, o->function) {
		struct facts *facts = &o->facts[value->block->index];

		if (ir_class_of(value) != IR_SYNC)
			continue;
		facts->reaches_sync = true;
		value->block->reaches_barrier |= value->op == IR_BARRIER;
		list_add(o->function->arena, &work, value->block);
	}
	while (work.count) {
		struct ir_block *block = work.items[--work.count];

		for (unsigned i = 0; i < block->preds.count; i++) {
			struct ir_block *pred = ir_pred(block, i);

			if (o->facts[pred->index].reaches_sync &&
			    pred->reaches_barrier >= block->reaches_barrier)
				continue;
			o->facts[pred->index].reaches_sync = true;
			pred->reaches_barrier |= block->reaches_barrier;
			list_add(o->function->arena, &work, pred);
		}
	}
}

/* The successor visited last comes first in reverse postorder; not a rare one. */
static struct ir_block *
unvisited_successor(const struct ordering *o, const struct ir_block *block)
{
	struct ir_block *found = NULL;
	bool rare = block->last->flags & IR_RARE;

	for (unsigned i = 0; i < block->succ_count; i++) {
		struct ir_block *succ = block->succs[i ^ rare];

		if (!o->facts[succ->index].visited &&
		    (!found || succ->reaches_barrier >= found->reaches_barrier))
			found = succ;
	}
	return found;
}

static void
renumber(struct ir_function *function)
{
	for (unsigned i = 0; i < function->blocks.count; i++)
		ir_block_at(function, i)->index = i;
}

static void
sort_in_reverse_postorder(struct ordering *o)
{
	struct ir_function *function = o->function;
	struct list path = {0};
	unsigned free_slot = function->blocks.count;

	mark_reaching(o);
	list_add(function->arena, &path, ir_block_at(function, 0));
	while (path.count) {
		struct ir_block *block = path.items[path.count - 1];
		struct ir_block *next = unvisited_successor(o, block);

		if (next) {
			o->facts[next->index].visited = true;
			list_add(function->arena, &path, next);
		} else {
			function->blocks.items[--free_slot] = block;
			path.count--;
		}
	}
	renumber(function);
}

/* Give each edge that goes back a block of its own, if it has none. */
static void
add_latches(struct ir_function *function)
{
	unsigned count = function->blocks.count;

	for (unsigned i = 0; i < 2 * count; i++) {
		struct ir_block *block = ir_block_at(function, i / 2);
		struct ir_block *header = block->succs[i % 2];

		if (i % 2 < block->succ_count &&
		    header->index <= block->index &&
		    (block->first->op != IR_JUMP || block->preds.count > 1))
			ir_split_edge(function, header,
			    ir_pred_index(header, block));
	}
}

/* With reducible flow, one pass in reverse postorder is enough. */
static void
find_dominators(struct ordering *o)
{
	IR_EACH_BLOCK(block, o->function) {
		struct ir_block *common = NULL;

		for (unsigned i = 0; i < block->preds.count; i++) {
			struct ir_block *pred = ir_pred(block, i);

			if (pred->index >= block->index)
				continue;
			while (common && common != pred) {
				struct ir_block **later =
				    common->index > pred->index ? &common
								: &pred;

				o->facts[(*later)->index].open = true;
				*later = (*later)->dominator;
			}
			common = pred;
		}
		block->dominator = common;
		if (common)
			list_add(o->function->arena,
			    &o->facts[common->index].children, block);
	}
}

static void
claim_loop(struct ir_function *function, struct ir_block *latch)
{
	struct ir_loop *loop = ARENA_NEW(function->arena, struct ir_loop, 1);
	struct list work = {0};

	loop->header = latch->succs[0];
	loop->latch = latch;
	loop->parent = loop->header->loop;
	loop->header->loop = loop;
	list_add(function->arena, &function->loops, loop);
	list_add(function->arena, &work, latch);
	while (work.count) {
		struct ir_block *block = work.items[--work.count];

		if (block->loop == loop)
			continue;
		block->loop = loop;
		for (unsigned i = 0; i < block->preds.count; i++)
			list_add(function->arena, &work, ir_pred(block, i));
	}
}

/* Outer loops come first, and inner ones take their blocks over. */
static void
find_loops(struct ir_function *function)
{
	function->loops.count = 0;
	IR_EACH_BLOCK(block, function)
		block->loop = NULL;
	IR_EACH_BLOCK(block, function)
		for (unsigned i = 0; i < block->preds.count; i++)
			if (ir_pred(block, i)->index >= block->index)
				claim_loop(function, ir_pred(block, i));
}

static struct ir_loop *
enclosing_loop(const struct ir_block *block)
{
	struct ir_loop *loop = block->loop;

	return loop && loop->header == block ? loop->parent : loop;
}

/*
 * Whether the block only leads out of the kernel, while its sibling leads to a
 * barrier.  It is placed at once, even inside a loop, so that its lanes have
 * left before the others stop at the barrier.
 */
static bool
is_way_out(const struct ordering *o, const struct ir_block *block)
{
	const struct facts *facts = &o->facts[block->index];

	return block->preds.count == 1 && !enclosing_loop(block) &&
	    !facts->open && !facts->reaches_sync &&
	    block->dominator->reaches_barrier;
}

/* Have the block follow the outermost loop that it leaves, in its old order. */
static void
defer_exit(struct ordering *o, struct ir_loop *loop, struct ir_block *exit)
{
	while (loop->parent != enclosing_loop(exit))
		loop = loop->parent;

	struct list *exits = &o->facts[loop->header->index].exits;

	list_add(o->function->arena, exits, exit);
	for (unsigned i = exits->count - 1; i; i--) {
		struct ir_block *before = exits->items[i - 1];

		if (before->index < exit->index)
			break;
		exits->items[i] = before;
		exits->items[i - 1] = exit;
	}
}

static void
place(struct ordering *o, struct ir_block *block)
{
	const struct facts *facts = &o->facts[block->index];

	list_add(o->function->arena, &o->placed, block);
	for (unsigned i = 0; i < facts->children.count; i++)
		if (is_way_out(o, facts->children.items[i]))
			place(o, facts->children.items[i]);
	for (unsigned i = 0; i < facts->children.count; i++) {
		struct ir_block *child = facts->children.items[i];

		if (is_way_out(o, child))
			continue;
		if (enclosing_loop(child) == block->loop)
			place(o, child);
		else
			defer_exit(o, block->loop, child);
	}
	for (unsigned i = 0; i < facts->exits.count; i++)
		place(o, facts->exits.items[i]);
}

void
order_blocks(struct ir_function *function)
{
	struct ordering o = {.function = function};

	sort_in_reverse_postorder(&o);
	add_latches(o.function);
	sort_in_reverse_postorder(&o);
	mark_reaching(&o);
	find_dominators(&o);
	find_loops(o.function);
	place(&o, ir_block_at(o.function, 0));
	o.function->blocks = o.placed;
	renumber(o.function);
}
