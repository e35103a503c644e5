/*
 * Get a module ready to be instrumented.  hidden_parameters.c later adds the word
 * through which the runtime passes what the probes need.
 *
 * Under check, LLVM must make no load that the source does not, or we
 * would report a read that the user never wrote:
 *
 *	x = i < n ? tile[0] : 0;	must not become
 *	t = tile[0], x = i < n ? t : 0;
 *
 * And a variable of the user's that has no initialiser gets a mark for its first
 * value, which probes/probe_unset.c follows:
 *
 *	int sum;			memset(&sum, heddle.unset.sum(), 4);
 *
 * Needs: a module that no pass has optimised.
 */
#include "config.h"

#include "compiler/prepare/prepare.h"

/* Filling more would slow every thread down. */
#define MAX_MARKED_SIZE 1024

/* Not a struct, which programs copy whole with some members unset. */
static bool
holds_numbers(LLVMTypeRef type)
{
	while (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
		type = LLVMGetElementType(type);
	return LLVMGetTypeKind(type) == LLVMIntegerTypeKind ||
	    LLVMGetTypeKind(type) == LLVMFloatTypeKind ||
	    LLVMGetTypeKind(type) == LLVMDoubleTypeKind;
}

/* The first instruction from this one on, in its block, to name the variable. */
static LLVMValueRef
find_mention(LLVMValueRef at, LLVMValueRef variable)
{
	for (; at; at = LLVMGetNextInstruction(at))
		for (int i = 0; i < LLVMGetNumOperands(at); i++)
			if (LLVMGetOperand(at, i) == variable)
				return at;
	return NULL;
}

static bool
sets(LLVMValueRef at, LLVMValueRef variable)
{
	return at &&
	    ((LLVMIsAStoreInst(at) && LLVMGetOperand(at, 1) == variable) ||
		(LLVMIsAMemIntrinsic(at) && LLVMGetOperand(at, 0) == variable));
}

/* Only unoptimised code has no marker for the start of a variable's life. */
static LLVMValueRef
find_birth(LLVMValueRef variable, LLVMValueRef *located)
{
	LLVMValueRef birth = variable;

	for (LLVMUseRef use = LLVMGetFirstUse(variable); use;
	    use = LLVMGetNextUse(use)) {
		*located = LLVMGetUser(use);
		if (has_prefix(llvm_callee(*located), "llvm.lifetime.start"))
			return LLVMGetNextInstruction(*located);
	}
	while (LLVMIsAAllocaInst(birth))
		birth = LLVMGetNextInstruction(birth);
	return birth;
}

static void
mark_variable(struct program *program, LLVMBuilderRef builder,
    LLVMValueRef variable, unsigned serial)
{
	LLVMTypeRef type = LLVMGetAllocatedType(variable);
	LLVMTypeRef word = LLVMInt32TypeInContext(program->context);
	LLVMValueRef located = variable, birth = find_birth(variable, &located);
	uint64_t size = LLVMABISizeOfType(program->layout, type);
	const char *name = llvm_name(variable);

	/* The names of clang's own variables have a dot, but for one. */
	if (!holds_numbers(type) || size > MAX_MARKED_SIZE ||
	    strchr(name, '.') || !strcmp(name, "retval") ||
	    sets(find_mention(birth, variable), variable))
		return;
	llvm_position(builder, located);

	LLVMMetadataRef location = LLVMGetCurrentDebugLocation2(builder);
	/* So that no pass takes two variables of one name for the same. */
	LLVMValueRef number = LLVMConstInt(word, serial, false);

	LLVMPositionBuilderBefore(builder, birth);
	LLVMSetCurrentDebugLocation2(builder, location);

	LLVMValueRef mark =
	    llvm_builtin(builder, str_format(IR_UNSET_PREFIX "%s", name),
		BUILTIN_PURE, word, &number, 1);

	LLVMBuildMemSet(builder, variable,
	    LLVMBuildTrunc(builder, mark,
		LLVMInt8TypeInContext(program->context), ""),
	    LLVMConstInt(LLVMInt64TypeInContext(program->context), size, false),
	    LLVMGetAlignment(variable));
}

static void
mark_variables(struct program *program)
{
	LLVMBuilderRef builder = LLVMCreateBuilderInContext(program->context);
	unsigned serial = 0;

	EACH_FUNCTION(function, program->module) {
		const char *file = locate(function).file;

		if (!file || path_is_library_header(file))
			continue;

		struct list all = llvm_instructions(program, function);

		for (unsigned i = 0; i < all.count; i++)
			if (LLVMIsAAllocaInst(all.items[i]))
				mark_variable(program, builder, all.items[i],
				    serial++);
	}
	LLVMDisposeBuilder(builder);
}

void
prepare_probes(struct program *program)
{
	/* With this, LLVM makes no load that the source does not. */
	LLVMAttributeRef exact = LLVMCreateEnumAttribute(program->context,
	    llvm_attribute("sanitize_thread"), 0);

	if (program->options->probes != PROBES_CHECK)
		return;
	EACH_FUNCTION(function, program->module)
		if (!LLVMIsDeclaration(function))
			LLVMAddAttributeAtIndex(function,
			    LLVMAttributeFunctionIndex, exact);
	mark_variables(program);
}
