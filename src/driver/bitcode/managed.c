/*
 * __managed__ variables in host code.
 *
 * clang takes one for a plain __device__ variable, and gives the host a shadow
 * whose address names it to the runtime.  Here every use of a shadow, except
 * its registration, becomes a use of what __heddleManagedAddress returns.
 */
#include "config.h"

#include <llvm-c/Core.h>
#include <string.h>

#include "common/common.h"
#include "driver/bitcode/bitcode.h"

struct rewriter {
	LLVMBuilderRef builder;
	LLVMTypeRef lookup_type;
	LLVMValueRef lookup;
};

static bool
is_managed(LLVMValueRef value)
{
	const char *section =
	    LLVMIsAGlobalVariable(value) ? LLVMGetSection(value) : NULL;

	return section && strcmp(section, MANAGED_SECTION) == 0;
}

/* A managed variable that this constant is made from, or null. */
static LLVMValueRef
find_managed(LLVMValueRef value)
{
	if (!value || !LLVMIsAConstant(value))
		return NULL;
	if (LLVMIsAGlobalValue(value))
		return is_managed(value) ? value : NULL;
	for (int i = 0; i < LLVMGetNumOperands(value); i++) {
		LLVMValueRef found = find_managed(LLVMGetOperand(value, i));

		if (found)
			return found;
	}
	return NULL;
}

/* The constant as instructions on the real address, or null. */
static LLVMValueRef
materialize(struct rewriter *r, LLVMValueRef value)
{
	if (!find_managed(value))
		return value;
	if (is_managed(value))
		return LLVMBuildCall2(r->builder, r->lookup_type, r->lookup,
		    &value, 1, "");
	if (!LLVMIsAConstantExpr(value))
		return NULL;

	unsigned count = (unsigned)LLVMGetNumOperands(value);
	LLVMValueRef *operands = pool_allocate(count * sizeof *operands);
	for (unsigned i = 0; i < count; i++) {
		operands[i] = materialize(r, LLVMGetOperand(value, i));
		if (!operands[i])
			return NULL;
	}

	LLVMOpcode opcode = LLVMGetConstOpcode(value);
	if (opcode == LLVMGetElementPtr)
		return LLVMBuildGEP2(r->builder,
		    LLVMGetGEPSourceElementType(value), operands[0],
		    operands + 1, count - 1, "");
	if (count == 1)
		return LLVMBuildCast(r->builder, opcode, operands[0],
		    LLVMTypeOf(value), "");
	if (opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul ||
	    opcode == LLVMXor)
		return LLVMBuildBinOp(r->builder, opcode, operands[0],
		    operands[1], "");
	return NULL;
}

static bool
refuse(LLVMValueRef variable)
{
	size_t length;

	return print_error(
	    "the address of the __managed__ variable %s is not a "
	    "constant; assign it instead of initialising with it",
	    LLVMGetValueName2(variable, &length));
}

static bool
rewrite_instruction(struct rewriter *r, LLVMValueRef instruction)
{
	for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
		LLVMValueRef operand = LLVMGetOperand(instruction, i);
		LLVMValueRef variable = find_managed(operand);

		if (!variable)
			continue;
		LLVMPositionBuilderBefore(r->builder,
		    LLVMIsAPHINode(instruction)
			? LLVMGetBasicBlockTerminator(
			      LLVMGetIncomingBlock(instruction, i))
			: instruction);

		LLVMValueRef replacement = materialize(r, operand);
		if (!replacement)
			return refuse(variable);
		LLVMSetOperand(instruction, i, replacement);
	}
	return true;
}

static bool
rewrite_function(struct rewriter *r, LLVMValueRef function)
{
	size_t length;

	if (!strcmp(LLVMGetValueName2(function, &length),
		"__cuda_register_globals"))
		return true;
	for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
	    block = LLVMGetNextBasicBlock(block))
		for (LLVMValueRef i = LLVMGetFirstInstruction(block); i;
		    i = LLVMGetNextInstruction(i)) {
			/* A phi can put our own call into a later block. */
			if (LLVMIsACallInst(i) &&
			    LLVMGetCalledValue(i) == r->lookup)
				continue;
			if (!rewrite_instruction(r, i))
				return false;
		}
	return true;
}

static bool
check_initializers(LLVMModuleRef module)
{
	for (LLVMValueRef global = LLVMGetFirstGlobal(module); global;
	    global = LLVMGetNextGlobal(global)) {
		size_t length;
		const char *name = LLVMGetValueName2(global, &length);
		LLVMValueRef variable =
		    find_managed(LLVMGetInitializer(global));

		if (variable && !has_prefix(name, "llvm.") &&
		    !has_prefix(name, "__clang_"))
			return refuse(variable);
	}
	return true;
}

bool
bitcode_redirect_managed(LLVMModuleRef module)
{
	LLVMContextRef context = LLVMGetModuleContext(module);
	LLVMTypeRef pointer = LLVMPointerTypeInContext(context, 0);
	struct rewriter r = {
	    .builder = LLVMCreateBuilderInContext(context),
	    .lookup_type = LLVMFunctionType(pointer, &pointer, 1, false),
	};
	bool succeeded = check_initializers(module);

	r.lookup = LLVMGetNamedFunction(module, "__heddleManagedAddress");
	if (!r.lookup)
		r.lookup = LLVMAddFunction(module, "__heddleManagedAddress",
		    r.lookup_type);
	for (LLVMValueRef f = LLVMGetFirstFunction(module); f && succeeded;
	    f = LLVMGetNextFunction(f))
		succeeded = rewrite_function(&r, f);
	LLVMDisposeBuilder(r.builder);
	return succeeded;
}
