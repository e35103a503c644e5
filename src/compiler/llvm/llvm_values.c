/*
 * Small questions about LLVM values that several passes ask.
 */
#include "config.h"

#include <llvm-c/Comdat.h>
#include <llvm-c/DebugInfo.h>
#include <string.h>

#include "compiler/llvm/llvm.h"

const char *
llvm_name(LLVMValueRef value)
{
	size_t length;
	const char *name = LLVMGetValueName2(value, &length);

	return length ? name : "";
}

const char *
llvm_callee(LLVMValueRef instruction)
{
	if (!LLVMIsACallInst(instruction))
		return "";

	LLVMValueRef callee = LLVMGetCalledValue(instruction);

	return LLVMIsAFunction(callee) ? llvm_name(callee) : "";
}

struct list
llvm_instructions(struct program *program, LLVMValueRef function)
{
	struct list all = {0};

	for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
	    block = LLVMGetNextBasicBlock(block))
		for (LLVMValueRef at = LLVMGetFirstInstruction(block); at;
		    at = LLVMGetNextInstruction(at))
			list_add(&program->arena, &all, at);
	return all;
}

unsigned
llvm_metadata_kind(const struct program *program, const char *name)
{
	return LLVMGetMDKindIDInContext(program->context, name, strlen(name));
}

unsigned
llvm_attribute(const char *name)
{
	return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

struct llvm_parameter
llvm_parameter(const struct program *program, LLVMValueRef function,
    unsigned index)
{
	LLVMAttributeRef copied = LLVMGetEnumAttributeAtIndex(function,
	    index + 1, llvm_attribute("byval"));
	LLVMAttributeRef aligned = LLVMGetEnumAttributeAtIndex(function,
	    index + 1, llvm_attribute("align"));
	LLVMTypeRef type = copied ? LLVMGetTypeAttributeValue(copied)
				  : LLVMTypeOf(LLVMGetParam(function, index));

	return (struct llvm_parameter){type,
	    copied && aligned ? (unsigned)LLVMGetEnumAttributeValue(aligned)
			      : LLVMABIAlignmentOfType(program->layout, type),
	    copied != NULL};
}

void
llvm_always_inline(LLVMValueRef function)
{
	LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));

	LLVMSetLinkage(function, LLVMInternalLinkage);
	LLVMSetComdat(function, NULL);
	LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
	    LLVMCreateEnumAttribute(context, llvm_attribute("alwaysinline"),
		0));
}

void
llvm_position(LLVMBuilderRef builder, LLVMValueRef instruction)
{
	LLVMPositionBuilderBefore(builder, instruction);
	LLVMSetCurrentDebugLocation2(builder,
	    LLVMInstructionGetDebugLoc(instruction));
}

uint64_t
llvm_gep_step(const struct program *program, LLVMValueRef gep, unsigned index,
    LLVMTypeRef *type, uint64_t *scale)
{
	LLVMTypeRef outer = *type;

	*scale = 0;
	if (outer && LLVMGetTypeKind(outer) == LLVMStructTypeKind) {
		unsigned field = (unsigned)LLVMConstIntGetZExtValue(
		    LLVMGetOperand(gep, index));

		*type = LLVMStructGetTypeAtIndex(outer, field);
		return LLVMOffsetOfElement(program->layout, outer, field);
	}
	*type = outer ? LLVMGetElementType(outer)
		      : LLVMGetGEPSourceElementType(gep);
	*scale = LLVMABISizeOfType(program->layout, *type);
	return 0;
}

static bool
add_constant_offset(const struct program *program, LLVMValueRef gep,
    uint64_t *offset)
{
	LLVMTypeRef type = NULL;
	uint64_t sum = 0, scale;

	for (int i = 1; i < LLVMGetNumOperands(gep); i++) {
		LLVMValueRef index = LLVMGetOperand(gep, i);

		if (!LLVMIsAConstantInt(index))
			return false;
		sum += llvm_gep_step(program, gep, i, &type, &scale);
		sum += scale * (uint64_t)LLVMConstIntGetSExtValue(index);
	}
	*offset += sum;
	return true;
}

LLVMValueRef
llvm_strip_offsets(const struct program *program, LLVMValueRef pointer,
    uint64_t *offset)
{
	for (;; pointer = LLVMGetOperand(pointer, 0)) {
		LLVMOpcode opcode = LLVMIsAConstantExpr(pointer)
		    ? LLVMGetConstOpcode(pointer)
		    : LLVMGetInstructionOpcode(pointer);

		if (opcode != LLVMAddrSpaceCast &&
		    (opcode != LLVMGetElementPtr ||
			!add_constant_offset(program, pointer, offset)))
			return pointer;
	}
}

uint64_t
llvm_constant_bits(const struct program *program, LLVMValueRef constant,
    unsigned word)
{
	unsigned bits = (unsigned)LLVMSizeOfTypeInBits(program->layout,
	    LLVMTypeOf(constant));

	if (LLVMIsAConstantFP(constant))
		constant = LLVMConstBitCast(constant,
		    LLVMIntTypeInContext(program->context, bits));
	if (bits <= 64)
		return word ? 0 : LLVMConstIntGetZExtValue(constant);

	/* LLVM-C reads no wider constant, but its builder folds shifts. */
	LLVMBuilderRef builder = LLVMCreateBuilderInContext(program->context);

	constant = LLVMBuildLShr(builder, constant,
	    LLVMConstInt(LLVMTypeOf(constant), (uint64_t)64 * word, false), "");
	LLVMDisposeBuilder(builder);
	return LLVMConstIntGetZExtValue(
	    LLVMConstTrunc(constant, LLVMInt64TypeInContext(program->context)));
}

enum ir_op
llvm_index_variable(LLVMValueRef variable)
{
	static const struct {
		const char *name;
		enum ir_op op;
	} variables[] = {
	    {"threadIdx", IR_THREAD_INDEX},
	    {"blockIdx", IR_BLOCK_INDEX},
	    {"blockDim", IR_BLOCK_SIZE},
	    {"gridDim", IR_GRID_SIZE},
	};

	if (!LLVMIsAGlobalVariable(variable) || !LLVMIsDeclaration(variable))
		return IR_UNDEFINED;
	for (size_t i = 0; i < COUNT_OF(variables); i++)
		if (!strcmp(llvm_name(variable), variables[i].name))
			return variables[i].op;
	return IR_UNDEFINED;
}
