/*
 * Give each kernel what its code asks for beyond its own parameters.  Those of
 * the runtime follow the user's, so a kernel that needs none pays for none.
 *
 *	__heddle_barrier_parameter()	a pointer to a hidden parameter
 *	__heddle_children_parameter()	likewise
 *	__heddle_thread_state()		a pointer to zeros of the thread's own
 *
 * Needs:      each kernel as one function.
 * Guarantees: those calls are gone.  The probes' word is the last parameter.
 */
#include "config.h"

#include <string.h>

#include "compiler/prepare/prepare.h"
#include "heddle/device/grid_layout.h"

static LLVMValueRef
hidden_address(struct program *program, struct kernel *kernel,
    struct image_parameter *parameter, uint32_t size)
{
	if (!parameter->size) {
		*parameter =
		    (struct image_parameter){kernel->parameter_size, size};
		kernel->parameter_size += size;
	}
	return parameter_address(program, *parameter);
}

static LLVMValueRef
add_thread_state(struct program *program, LLVMValueRef function)
{
	LLVMBuilderRef b = LLVMCreateBuilderInContext(program->context);
	LLVMValueRef at =
	    LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function));
	LLVMTypeRef word = LLVMInt64TypeInContext(program->context);
	size_t size = sizeof(struct __heddle_thread);

	while (LLVMIsAAllocaInst(at))
		at = LLVMGetNextInstruction(at);
	llvm_position(b, at);

	LLVMValueRef state =
	    LLVMBuildAlloca(b, LLVMArrayType2(word, size / 8), "");

	LLVMBuildMemSet(b, state,
	    LLVMConstNull(LLVMInt8TypeInContext(program->context)),
	    LLVMConstInt(word, size, false), 8);
	LLVMDisposeBuilder(b);
	return state;
}

static void
note_grid_sync(struct program *program, struct kernel *kernel, LLVMValueRef at)
{
	struct ir_location *location =
	    ARENA_NEW(&program->arena, struct ir_location, 1);

	*location = locate(at);
	list_add(&program->arena, &kernel->grid_syncs, location);
}

static void
serve(struct program *program, struct kernel *kernel)
{
	LLVMValueRef function =
	    LLVMGetNamedFunction(program->module, kernel->name);
	struct list all = llvm_instructions(program, function);
	LLVMValueRef state = NULL;

	for (unsigned i = 0; i < all.count; i++) {
		LLVMValueRef at = all.items[i];
		const char *callee = llvm_callee(at);

		if (!strcmp(callee, "__heddle_barrier_parameter")) {
			note_grid_sync(program, kernel, at);
			llvm_replace(at,
			    hidden_address(program, kernel, &kernel->barrier,
				sizeof(uint64_t)));
		} else if (!strcmp(callee, "__heddle_children_parameter")) {
			llvm_replace(at,
			    hidden_address(program, kernel, &kernel->children,
				sizeof(struct __heddle_children)));
		} else if (!strcmp(callee, "__heddle_thread_state")) {
			state =
			    state ? state : add_thread_state(program, function);
			llvm_replace(at, state);
		}
	}
	if (program->options->probes)
		kernel->parameter_size += sizeof(uint64_t);
}

void
add_hidden_parameters(struct program *program)
{
	for (unsigned i = 0; i < program->kernels.count; i++)
		serve(program, program->kernels.items[i]);
}
