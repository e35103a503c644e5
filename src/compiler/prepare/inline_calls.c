/*
 * Inline every call, since neither form of a kernel has any.  LLVM's inliner
 * takes all that it safely can.  What is left is then made fit for it, and it
 * runs again:
 *
 *	shape->area()		dispatch_calls.c makes it direct calls
 *	return gcd(b, a % b)	LLVM makes a call in tail position a loop
 *	fib(n - 1) + fib(n - 2)	remove_recursion.c makes it a loop with a stack
 *
 * Needs:      prepared functions.
 * Guarantees: kernels call only builtins, or what the importer will refuse,
 *             and no other function has a body.
 */
#include "config.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

#include "compiler/prepare/prepare.h"

/*
 * A function that would grow by more instructions than the first of these waits
 * for its callees to be simplified.  If it would then still grow by more than
 * the second, it is refused.
 */
#define PATIENT_GROWTH 50000
#define MAX_GROWTH 1000000

#define TIDY "sroa,early-cse," COMBINE ",simplifycfg"
#define INLINE "cgscc(inline,function(" TIDY ")),globaldce"
#define INLINE_ONLY "always-inline,globaldce,function(sroa,early-cse)"

static bool
run_inliner(struct program *program)
{
	if (!run_and_settle(program, program->module,
		(program->options->flags & IMAGE_UNIT_OPTIMIZE) ? INLINE
								: INLINE_ONLY))
		return false;
	align_locals(program);
	return true;
}

static void
hold_calls(const struct call_node *node, bool held)
{
	LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(node->function));
	unsigned kind = llvm_attribute("noinline");

	for (unsigned i = 0; i < node->calls.count; i++)
		if (held)
			LLVMAddCallSiteAttribute(node->calls.items[i],
			    LLVMAttributeFunctionIndex,
			    LLVMCreateEnumAttribute(context, kind, 0));
		else
			LLVMRemoveCallSiteEnumAttribute(node->calls.items[i],
			    LLVMAttributeFunctionIndex, kind);
}

static void
mark_function(const struct call_node *node)
{
	if (LLVMGetLinkage(node->function) == LLVMExternalLinkage)
		return;
	LLVMRemoveEnumAttributeAtIndex(node->function,
	    LLVMAttributeFunctionIndex,
	    llvm_attribute(node->recursive ? "alwaysinline" : "noinline"));
	llvm_mark(node->function,
	    node->recursive ? "noinline" : "alwaysinline");
}

/* What is left to do, which a round that achieves nothing leaves the same. */
static uint64_t
work_left(const struct list *graph)
{
	uint64_t work = 0;

	for (unsigned i = 0; i < graph->count; i++) {
		const struct call_node *node = graph->items[i];

		for (unsigned j = 0; j < node->callees.count; j++) {
			const struct call_node *callee = node->callees.items[j];

			work += !callee->recursive;
		}
	}
	return work;
}

static bool
check_growth(struct program *program, const struct list *graph)
{
	for (unsigned i = 0; i < graph->count; i++) {
		const struct call_node *node = graph->items[i];

		if (node->growth <= MAX_GROWTH)
			continue;
		report(program, locate(node->function),
		    "the function is too large: inlining its calls would add more than %d instructions to %s",
		    MAX_GROWTH, demangle(program, llvm_name(node->function)));
		return false;
	}
	return true;
}

/* Inline all but recursive functions; *graph then describes the result. */
static bool
inline_direct_calls(struct program *program, struct list *graph)
{
	uint64_t before = UINT64_MAX;
	bool patient = true;

	for (*graph = build_call_graph(program);;) {
		for (unsigned i = 0; i < graph->count; i++) {
			const struct call_node *node = graph->items[i];

			hold_calls(node,
			    patient && node->growth > PATIENT_GROWTH);
			mark_function(node);
		}
		if (!run_inliner(program))
			return false;
		*graph = build_call_graph(program);

		uint64_t work = work_left(graph);

		if (!work || (work == before && !patient))
			return true;
		if (work == before && !check_growth(program, graph))
			return false;
		patient = work != before;
		before = work;
	}
}

/* Only its address is of any use now. */
static void
drop_body(struct program *program, LLVMValueRef function)
{
	const char *name = llvm_name(function);
	LLVMValueRef bare = LLVMAddFunction(program->module, "",
	    LLVMGlobalGetValueType(function));

	name = arena_copy(&program->arena, name, strlen(name));
	LLVMSetSubprogram(bare, LLVMGetSubprogram(function));
	LLVMReplaceAllUsesWith(function, bare);
	LLVMDeleteFunction(function);
	LLVMSetValueName2(bare, name, strlen(name));
}

static bool
is_called(LLVMValueRef function)
{
	for (LLVMUseRef use = LLVMGetFirstUse(function); use;
	    use = LLVMGetNextUse(use))
		if (LLVMIsACallInst(LLVMGetUser(use)) &&
		    LLVMGetCalledValue(LLVMGetUser(use)) == function)
			return true;
	return false;
}

static void
drop_bodies(struct program *program, const struct list *graph)
{
	for (unsigned i = 0; i < graph->count; i++) {
		const struct call_node *node = graph->items[i];

		if (LLVMGetLinkage(node->function) != LLVMExternalLinkage &&
		    !is_called(node->function))
			drop_body(program, node->function);
	}
}

static bool
has_recursion(const struct list *graph)
{
	for (unsigned i = 0; i < graph->count; i++)
		if (((const struct call_node *)graph->items[i])->recursive)
			return true;
	return false;
}

bool
inline_calls(struct program *program)
{
	struct list graph;
	bool ok = inline_direct_calls(program, &graph);

	if (ok && dispatch_calls(program))
		ok = inline_direct_calls(program, &graph);
	/* As with nvcc, a call in tail position takes no stack. */
	if (ok && has_recursion(&graph) &&
	    (program->options->flags & IMAGE_UNIT_OPTIMIZE))
		ok = llvm_run_passes(program, program->module,
			 "function(tailcallelim)") &&
		    inline_direct_calls(program, &graph);
	while (ok && remove_recursion(program, &graph))
		ok = inline_direct_calls(program, &graph);
	if (!ok)
		return false;
	drop_bodies(program, &graph);
	finish_assembly(program);
	return true;
}
