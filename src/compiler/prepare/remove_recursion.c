/*
 * Choose how each cycle of calls is to go, innermost first.  Most are merged
 * into one function with a stack, by merge_cycle.c.  But a function that calls
 * itself only through pointers seldom really does, as a list of shapes seldom
 * holds another list.  So its first level is peeled off, and runs with no
 * stack:
 *
 * Before:	hit(list) { ... hit(item) ... }
 * After:	hit(list) { ... deeper(item) ... }	inlined into the kernel
 *		deeper(item) { hit(item); }		merged in the next round
 *
 * Needs:      all other calls in a cycle inlined.
 * Guarantees: repeated, with inlining between, it leaves no cycle.
 */
#include "config.h"

#include <string.h>

#include "compiler/prepare/prepare.h"

/* The most instructions that a copy of the first level may cost. */
#define MAX_PEELED_SIZE 4000

/* False if the function is not worth it. */
static bool
peel_first_level(struct program *program, const struct call_node *node)
{
	LLVMValueRef function = node->function;

	if (has_prefix(llvm_name(function), DEEPER_NAME) ||
	    node->size * node->calls.count > MAX_PEELED_SIZE)
		return false;
	for (unsigned i = 0; i < node->calls.count; i++)
		if (node->callees.items[i] != node ||
		    !LLVMGetCallSiteStringAttribute(node->calls.items[i],
			LLVMAttributeFunctionIndex, DISPATCHED_NAME,
			strlen(DISPATCHED_NAME)))
			return false;

	LLVMBuilderRef b = LLVMCreateBuilderInContext(program->context);
	LLVMValueRef deeper = llvm_new_function(program->module, DEEPER_NAME,
	    LLVMGlobalGetValueType(function));
	unsigned count = LLVMCountParams(function);
	LLVMValueRef *arguments =
	    ARENA_NEW(&program->arena, LLVMValueRef, count);

	LLVMGetParams(deeper, arguments);
	llvm_begin(b, llvm_new_block(deeper));
	llvm_return(b, llvm_call(b, function, arguments, count));
	LLVMDisposeBuilder(b);
	for (unsigned i = 0; i < node->calls.count; i++)
		LLVMSetOperand(node->calls.items[i],
		    LLVMGetNumArgOperands(node->calls.items[i]), deeper);
	return true;
}

/* The members of a component, if it is a cycle that calls no other. */
static struct list
innermost_cycle(struct program *program, const struct list *graph,
    const struct call_node *component)
{
	struct list cycle = {0};

	for (unsigned i = 0; i < graph->count; i++) {
		struct call_node *node = graph->items[i];

		if (node->component != component)
			continue;
		list_add(&program->arena, &cycle, node);
		for (unsigned j = 0; j < node->callees.count; j++) {
			const struct call_node *callee = node->callees.items[j];

			if (callee->component != component && callee->recursive)
				return (struct list){0};
		}
	}
	return cycle;
}

bool
remove_recursion(struct program *program, const struct list *graph)
{
	bool found = false;

	for (unsigned i = 0; i < graph->count; i++) {
		const struct call_node *node = graph->items[i];

		if (!node->recursive || node->component != node)
			continue;

		struct list cycle = innermost_cycle(program, graph, node);

		found |= cycle.count > 0;
		if (cycle.count && !peel_first_level(program, node))
			merge_cycle(program, &cycle);
	}
	return found;
}
