/*
 * Take back what clang assumes of a program and nvcc does not.  Programs that
 * work on a GPU pass unset values around, bind references to elements that are
 * not there, and fill arrays of bool with any byte.
 *
 *	Before				After
 *	f(noundef x, nonnull r)		f(x, r)
 *	f(byval temporary)		f(temporary)
 *	if (flag & 1)			if (flag != 0)
 *	(int)1e20f is poison		(int)1e20f is INT_MAX
 *
 * What nvcc assumes too is left: signed arithmetic does not overflow, pointer
 * arithmetic does not wrap, and __restrict__ is true.  clang also assumes that
 * loops end, but none of our passes removes a loop.
 *
 * Needs: a module that no pass has optimised.  It may be an earlier release's.
 */
#include "config.h"

#include <string.h>

#include "compiler/prepare/prepare.h"

/*
 * An object that is passed by value is already a temporary of the caller's, which
 * the caller destroys.  With "byval" the function would change a second copy, so
 * that what it moved out of the object would be freed twice.
 */
static const char *const attributes[] = {"byval", "noundef", "nonnull",
    "dereferenceable", "dereferenceable_or_null", "align", "range"};
static const char *const metadata[] = {"noundef", "nonnull", "dereferenceable",
    "dereferenceable_or_null", "align", "range", "invariant.load"};

static void
strip_attributes(LLVMValueRef at, unsigned index)
{
	bool is_call = LLVMIsACallInst(at) != NULL;

	for (size_t i = 0; i < COUNT_OF(attributes); i++) {
		unsigned kind = llvm_attribute(attributes[i]);

		if (is_call)
			LLVMRemoveCallSiteEnumAttribute(at, index, kind);
		else
			LLVMRemoveEnumAttributeAtIndex(at, index, kind);
	}
}

/* clang reads the lowest bit of a bool, and nvcc all eight. */
static void
test_whole_byte(LLVMBuilderRef builder, LLVMValueRef cast)
{
	LLVMValueRef byte = LLVMGetOperand(cast, 0);

	if (LLVMTypeOf(cast) !=
		LLVMInt1TypeInContext(LLVMGetTypeContext(LLVMTypeOf(cast))) ||
	    !LLVMIsALoadInst(byte) ||
	    LLVMGetIntTypeWidth(LLVMTypeOf(byte)) != 8)
		return;
	llvm_position(builder, cast);
	llvm_replace(cast, LLVMBuildIsNotNull(builder, byte, ""));
}

/*
 * A GPU saturates to 32 bits, and drops what a narrower type lacks.  LLVM's
 * plain casts give poison, and its saturating ones stop at the narrow type.
 */
static void
saturate_cast(struct program *program, LLVMBuilderRef builder,
    LLVMValueRef cast, const char *name)
{
	unsigned id = LLVMLookupIntrinsicID(name, strlen(name));
	LLVMValueRef number = LLVMGetOperand(cast, 0);
	LLVMTypeRef types[] = {LLVMTypeOf(cast), LLVMTypeOf(number)};

	if (LLVMGetTypeKind(types[0]) != LLVMIntegerTypeKind)
		return;
	if (LLVMGetIntTypeWidth(types[0]) < 32)
		types[0] = LLVMInt32TypeInContext(program->context);
	llvm_position(builder, cast);
	number = llvm_call(builder,
	    LLVMGetIntrinsicDeclaration(program->module, id, types, 2), &number,
	    1);
	llvm_replace(cast,
	    LLVMBuildTruncOrBitCast(builder, number, LLVMTypeOf(cast), ""));
}

/*
 * -fno-strict-return lets a function end with no return statement, unless its
 * result has a destructor.  Such a result is the first parameter.
 */
static void
return_at_end(LLVMBuilderRef builder, LLVMValueRef end)
{
	if (!LLVMGetEnumAttributeAtIndex(llvm_function_of(end), 1,
		llvm_attribute("sret")))
		return;
	llvm_position(builder, end);
	llvm_replace(end, LLVMBuildRetVoid(builder));
}

/* Adding (size_t)-1 to a pointer moves it back by one. */
static void
allow_stepping_back(LLVMValueRef gep)
{
	LLVMGEPSetNoWrapFlags(gep,
	    LLVMGEPGetNoWrapFlags(gep) & ~LLVMGEPFlagNUW);
}

static void
drop_from_instruction(struct program *program, LLVMBuilderRef builder,
    LLVMValueRef at)
{
	const char *callee = llvm_callee(at);

	if (LLVMIsAFPToSIInst(at) || has_prefix(callee, "llvm.fptosi.sat"))
		saturate_cast(program, builder, at, "llvm.fptosi.sat");
	else if (LLVMIsAFPToUIInst(at) || has_prefix(callee, "llvm.fptoui.sat"))
		saturate_cast(program, builder, at, "llvm.fptoui.sat");
	else if (LLVMIsAGetElementPtrInst(at))
		allow_stepping_back(at);
	else if (LLVMIsATruncInst(at))
		test_whole_byte(builder, at);
	else if (LLVMIsAUnreachableInst(at))
		return_at_end(builder, at);
	else if (LLVMIsACallInst(at) && !has_prefix(callee, "llvm."))
		for (unsigned i = 0; i <= LLVMGetNumArgOperands(at); i++)
			strip_attributes(at, i);
	else if (LLVMIsALoadInst(at))
		for (size_t i = 0; i < COUNT_OF(metadata); i++)
			LLVMSetMetadata(at,
			    llvm_metadata_kind(program, metadata[i]), NULL);
}

void
drop_assumptions(struct program *program)
{
	LLVMBuilderRef builder = LLVMCreateBuilderInContext(program->context);

	EACH_FUNCTION(function, program->module) {
		struct list all = llvm_instructions(program, function);

		for (unsigned i = 0; i < all.count; i++)
			drop_from_instruction(program, builder, all.items[i]);
		if (LLVMGetIntrinsicID(function))
			continue;
		/* Else an access through null would silently end the thread. */
		llvm_mark(function, "null_pointer_is_valid");
		/* A kernel's parameters are bytes that the host has given. */
		if (find_kernel(program, llvm_name(function)))
			continue;
		for (unsigned i = 0; i <= LLVMCountParams(function); i++)
			strip_attributes(function, i);
	}
	LLVMDisposeBuilder(builder);
}
