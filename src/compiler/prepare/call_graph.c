/*
 * Find who calls whom: the cycles, by Tarjan's search, and how much each
 * function would grow if all that can be inlined into it were.
 *
 *	kernel -> even -> odd -> even		odd -> square
 *
 * Here even and odd are one component.  The search enters it at even, so only
 * even is called recursive; odd and square can be inlined into it.
 */
#include "config.h"

#include "compiler/prepare/prepare.h"

/* Growth is counted no further, so that its sums cannot wrap. */
#define MAX_GROWTH (UINT64_MAX / 4)

struct search {
	struct program *program;
	struct table nodes;
	struct list open; /* seen, and in no component yet */
	struct list finished;
	unsigned count;
};

static LLVMValueRef
defined_callee(LLVMValueRef at)
{
	LLVMValueRef callee =
	    LLVMIsACallInst(at) ? LLVMGetCalledValue(at) : NULL;

	if (!callee || !LLVMIsAFunction(callee) || LLVMIsDeclaration(callee) ||
	    LLVMGetCalledFunctionType(at) != LLVMGlobalGetValueType(callee))
		return NULL;
	return callee;
}

static struct call_node *visit(struct search *s, LLVMValueRef function);

static void
follow(struct search *s, struct call_node *node, LLVMValueRef call)
{
	struct call_node *callee = visit(s, LLVMGetCalledValue(call));

	list_add(&s->program->arena, &node->calls, call);
	list_add(&s->program->arena, &node->callees, callee);
	callee->recursive |= callee->active;
	if (!callee->component && callee->lowest < node->lowest)
		node->lowest = callee->lowest;
	if (!callee->recursive && node->growth < MAX_GROWTH)
		node->growth += callee->size + callee->growth;
	if (node->growth > MAX_GROWTH)
		node->growth = MAX_GROWTH;
}

static struct call_node *
visit(struct search *s, LLVMValueRef function)
{
	struct arena *arena = &s->program->arena;
	struct call_node *node = table_get(&s->nodes, function);

	if (node)
		return node;

	struct list all = llvm_instructions(s->program, function);

	node = ARENA_NEW(arena, struct call_node, 1);
	node->function = function;
	node->size = all.count;
	node->index = node->lowest = s->count++;
	node->active = true;
	table_put(arena, &s->nodes, function, node);
	list_add(arena, &s->open, node);
	for (unsigned i = 0; i < all.count; i++)
		if (defined_callee(all.items[i]))
			follow(s, node, all.items[i]);
	node->active = false;
	while (node->lowest == node->index && !node->component) {
		struct call_node *member = s->open.items[--s->open.count];

		member->component = node;
	}
	list_add(arena, &s->finished, node);
	return node;
}

/* A cycle is broken at the function where the search enters it. */
struct list
build_call_graph(struct program *program)
{
	struct search s = {.program = program};

	EACH_FUNCTION(function, program->module)
		if (has_prefix(llvm_name(function), DEEPER_NAME))
			visit(&s, function);
	EACH_FUNCTION(function, program->module)
		if (!LLVMIsDeclaration(function) &&
		    LLVMGetLinkage(function) == LLVMExternalLinkage)
			visit(&s, function);
	EACH_FUNCTION(function, program->module)
		if (!LLVMIsDeclaration(function))
			visit(&s, function);
	return s.finished;
}
