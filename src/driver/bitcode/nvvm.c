/*
 * From NVVM's IR, which Numba writes, to a unit like those that clang emits.
 *
 * NVVM's IR is LLVM 7's, which later releases still read.  What differs is that:
 *
 *   - math functions are calls of __nv_*, which our libdevice defines;
 *   - a few intrinsics are NVVM's alone: these, and launches, call libdevice too;
 *   - any product and sum may be fused, where clang marks those that may;
 *   - the host may use any variable that is external or in llvm.used, where
 *     clang marks those that it may.
 */
#include "config.h"

#include <errno.h>
#include <llvm-c/Analysis.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/Core.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/Linker.h>
#include <string.h>

#include "compiler/compiler.h"
#include "driver/bitcode/bitcode.h"

#define SHARED_SPACE 3
#define MAX_ARGUMENTS 10

/*
 * The calls that go to a helper in libdevice.  It takes a structure's fields one
 * by one.  For {i32, i1} it gives an i64, with the flag in bit 32.
 */
static const struct helper {
	const char *call, *name;
	unsigned count; /* of the helper's parameters */
} helpers[] = {
    {"llvm.nvvm.shfl.sync.i32", "__heddle_nvvm_shuffle", 5},
    {"llvm.nvvm.vote.sync", "__heddle_nvvm_vote", 3},
    {"llvm.nvvm.match.all.sync.i32", "__heddle_nvvm_match32", 2},
    {"llvm.nvvm.match.all.sync.i64", "__heddle_nvvm_match64", 2},
    {"llvm.cuda.syncthreads", "__heddle_nvvm_barrier", 0},
    {"cudaGetParameterBuffer", "__heddle_nvvm_buffer", 2},
    {"cudaLaunchDevice", "__heddle_nvvm_launch", 10},
    {"cudaGetParameterBufferV2", "__heddle_nvvm_shaped_buffer", 8},
    {"cudaLaunchDeviceV2", "__heddle_nvvm_launch_shaped", 2},
};

static const char *
name_of(LLVMValueRef value)
{
	size_t length;

	return LLVMGetValueName2(value, &length);
}

static void
on_diagnostic(LLVMDiagnosticInfoRef diagnostic, void *unused)
{
	char *text = LLVMGetDiagInfoDescription(diagnostic);

	(void)unused;
	if (LLVMGetDiagInfoSeverity(diagnostic) == LLVMDSError)
		print_error("%s", text);
	LLVMDisposeMessage(text);
}

static unsigned
field_count(LLVMTypeRef type)
{
	return LLVMGetTypeKind(type) == LLVMStructTypeKind
	    ? LLVMCountStructElementTypes(type)
	    : 0;
}

/* Gives the count, though it stores no more than MAX_ARGUMENTS. */
static unsigned
spread_arguments(LLVMBuilderRef builder, LLVMValueRef call,
    LLVMValueRef *arguments)
{
	unsigned count = 0;

	for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
		LLVMValueRef value = LLVMGetOperand(call, i);
		unsigned fields = field_count(LLVMTypeOf(value));

		for (unsigned j = 0; j < (fields ? fields : 1); j++, count++)
			if (count < MAX_ARGUMENTS)
				arguments[count] = fields
				    ? LLVMBuildExtractValue(builder, value, j,
					  "")
				    : value;
	}
	return count;
}

/* Null if the call does not suit the helper. */
static LLVMValueRef
call_helper(LLVMBuilderRef builder, LLVMModuleRef module, LLVMValueRef call,
    const struct helper *helper)
{
	LLVMContextRef context = LLVMGetModuleContext(module);
	LLVMTypeRef word = LLVMInt64TypeInContext(context),
		    types[MAX_ARGUMENTS];
	LLVMValueRef arguments[MAX_ARGUMENTS];
	unsigned count = spread_arguments(builder, call, arguments);
	bool is_pair = field_count(LLVMTypeOf(call)) == 2;

	if (count != helper->count || count > MAX_ARGUMENTS)
		return NULL;
	for (unsigned i = 0; i < count; i++)
		types[i] = LLVMTypeOf(arguments[i]);

	LLVMTypeRef type = LLVMFunctionType(is_pair ? word : LLVMTypeOf(call),
	    types, count, false);
	LLVMValueRef function = LLVMGetNamedFunction(module, helper->name);
	LLVMValueRef result = LLVMBuildCall2(builder, type,
	    function ? function : LLVMAddFunction(module, helper->name, type),
	    arguments, count, "");

	if (!is_pair)
		return result;

	LLVMValueRef pair = LLVMGetPoison(LLVMTypeOf(call));
	for (unsigned i = 0; i < 2; i++)
		pair = LLVMBuildInsertValue(builder, pair,
		    LLVMBuildTrunc(builder,
			LLVMBuildLShr(builder, result,
			    LLVMConstInt(word, i * 32ULL, false), ""),
			LLVMStructGetTypeAtIndex(LLVMTypeOf(call), i), ""),
		    i, "");
	return pair;
}

/* What is to stand for the call, or null if it stays. */
static LLVMValueRef
replacement_of(LLVMBuilderRef builder, LLVMModuleRef module, LLVMValueRef call)
{
	const char *name = name_of(LLVMGetCalledValue(call));
	LLVMTypeRef type = LLVMTypeOf(call);

	LLVMPositionBuilderBefore(builder, call);
	LLVMSetCurrentDebugLocation2(builder, LLVMInstructionGetDebugLoc(call));
	if (has_prefix(name, "llvm.nvvm.ptr."))
		return LLVMBuildAddrSpaceCast(builder, LLVMGetOperand(call, 0),
		    type, "");
	for (size_t i = 0; i < COUNT_OF(helpers); i++)
		if (!strcmp(name, helpers[i].call))
			return call_helper(builder, module, call, &helpers[i]);
	return NULL;
}

static void
add_attribute(LLVMValueRef function, const char *name)
{
	LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
	    LLVMCreateEnumAttribute(LLVMGetTypeContext(LLVMTypeOf(function)),
		LLVMGetEnumAttributeKindForName(name, strlen(name)), 0));
}

/* Whether it reads threadIdx.x or one of its kin. */
static bool
is_register(LLVMValueRef value)
{
	return LLVMIsACallInst(value) &&
	    has_prefix(name_of(LLVMGetCalledValue(value)),
		"llvm.nvvm.read.ptx.sreg.");
}

static bool
is_block_start(LLVMValueRef value)
{
	return LLVMIsABinaryOperator(value) &&
	    LLVMGetInstructionOpcode(value) == LLVMMul &&
	    is_register(LLVMGetOperand(value, 0)) &&
	    is_register(LLVMGetOperand(value, 1));
}

/*
 * Numba counts a negative index from the array's end, and that test keeps a warp's
 * accesses from being seen as a row.  It goes if cuda.grid() cannot be negative.
 * Older releases work that out in 32 bits, and are wrong past 2^31 threads anyway.
 */
static void
mark_grid_index(LLVMValueRef at, LLVMOpcode opcode)
{
	if (opcode != LLVMAdd || !is_block_start(LLVMGetOperand(at, 0)) ||
	    !is_register(LLVMGetOperand(at, 1)))
		return;
	LLVMSetNSW(LLVMGetOperand(at, 0), true);
	LLVMSetNSW(at, true);
}

static void
adapt_instruction(LLVMBuilderRef builder, LLVMModuleRef module, LLVMValueRef at,
    const struct nvvm_settings *settings)
{
	LLVMOpcode opcode = LLVMGetInstructionOpcode(at);
	LLVMValueRef replacement;

	mark_grid_index(at, opcode);
	/* Of fastmath=True's promises, only those that nvcc acts on are kept. */
	if (LLVMCanValueUseFastMathFlags(at))
		LLVMSetFastMathFlags(at,
		    (settings->fuse ? LLVMFastMathAllowContract : 0) |
			(settings->rough_division && opcode == LLVMFDiv
				? LLVMFastMathApproxFunc
				: 0));
	if (opcode == LLVMCall &&
	    (replacement = replacement_of(builder, module, at))) {
		LLVMReplaceAllUsesWith(at, replacement);
		LLVMInstructionEraseFromParent(at);
	}
}

static void
adapt_function(LLVMBuilderRef builder, LLVMValueRef function,
    const struct nvvm_settings *settings)
{
	/* Any of them may hold a barrier, as clang also supposes. */
	add_attribute(function, "convergent");
	add_attribute(function, "nounwind");
	LLVMAddTargetDependentFunctionAttr(function,
	    COMPILER_ARCHITECTURE_ATTRIBUTE,
	    str_format("%u", settings->architecture));
	for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
	    block = LLVMGetNextBasicBlock(block))
		for (LLVMValueRef at = LLVMGetFirstInstruction(block), next; at;
		    at = next) {
			next = LLVMGetNextInstruction(at);
			adapt_instruction(builder,
			    LLVMGetGlobalParent(function), at, settings);
		}
}

static void
offer_to_host(LLVMValueRef value)
{
	while (LLVMIsAConstantExpr(value))
		value = LLVMGetOperand(value, 0);
	if (LLVMIsAGlobalVariable(value) && !LLVMIsDeclaration(value) &&
	    LLVMGetPointerAddressSpace(LLVMTypeOf(value)) != SHARED_SPACE)
		LLVMSetExternallyInitialized(value, true);
}

static void
adapt(LLVMModuleRef module, const struct nvvm_settings *settings)
{
	LLVMBuilderRef builder =
	    LLVMCreateBuilderInContext(LLVMGetModuleContext(module));

	for (LLVMValueRef f = LLVMGetFirstFunction(module); f;
	    f = LLVMGetNextFunction(f))
		if (!LLVMIsDeclaration(f))
			adapt_function(builder, f, settings);
	for (LLVMValueRef global = LLVMGetFirstGlobal(module); global;
	    global = LLVMGetNextGlobal(global))
		if (LLVMGetLinkage(global) != LLVMInternalLinkage &&
		    LLVMGetLinkage(global) != LLVMPrivateLinkage &&
		    LLVMGetLinkage(global) != LLVMAppendingLinkage)
			offer_to_host(global);

	LLVMValueRef used = LLVMGetNamedGlobal(module, "llvm.used");
	used = used ? LLVMGetInitializer(used) : NULL;
	for (int i = 0; used && i < LLVMGetNumOperands(used); i++)
		offer_to_host(LLVMGetOperand(used, i));
	LLVMDisposeBuilder(builder);
}

/* The linker then takes only the functions that have been declared. */
static void
make_library(LLVMModuleRef module)
{
	for (LLVMValueRef f = LLVMGetFirstFunction(module); f;
	    f = LLVMGetNextFunction(f))
		if (!LLVMIsDeclaration(f) &&
		    LLVMGetLinkage(f) == LLVMExternalLinkage)
			LLVMSetLinkage(f, LLVMLinkOnceODRLinkage);
}

bool
bitcode_make_libdevice(LLVMModuleRef module)
{
	make_library(module);
	LLVMStripModuleDebugInfo(module);
	return true;
}

static LLVMMemoryBufferRef
buffer_of(const struct nvvm_module *input)
{
	/* A client may count the NUL of a text. */
	size_t size =
	    has_prefix(input->bytes, "BC") ? input->size : strlen(input->bytes);

	return LLVMCreateMemoryBufferWithMemoryRangeCopy(input->bytes, size,
	    input->name);
}

/* Reads only the bodies that come to be needed.  Null unless it is bitcode. */
static LLVMModuleRef
open_lazily(LLVMContextRef context, const struct nvvm_module *input)
{
	LLVMModuleRef module;

	return has_prefix(input->bytes, "BC") &&
		!LLVMGetBitcodeModuleInContext2(context, buffer_of(input),
		    &module)
	    ? module
	    : NULL;
}

/* Whether ours or NVIDIA's, it gives way to the one in the toolkit. */
static bool
is_libdevice(LLVMContextRef context, const struct nvvm_module *input)
{
	LLVMModuleRef module = open_lazily(context, input);
	LLVMValueRef sign =
	    module ? LLVMGetNamedFunction(module, "__nv_sinf") : NULL;
	bool result = sign && !LLVMIsDeclaration(sign);

	if (module)
		LLVMDisposeModule(module);
	return result;
}

static LLVMModuleRef
read_module(LLVMContextRef context, const struct nvvm_module *input)
{
	LLVMModuleRef module = NULL;
	char *message = NULL;
	bool sound = false;

	if (LLVMParseIRInContext(context, buffer_of(input), &module, &message))
		fputs(message, stderr);
	else if (*LLVMGetTarget(module) &&
	    !has_prefix(LLVMGetTarget(module), "nvptx64"))
		print_error("%s: Invalid target triple %s: it must be nvptx64",
		    input->name, LLVMGetTarget(module));
	else
		sound = true;
	LLVMDisposeMessage(message);
	if (module && !sound)
		LLVMDisposeModule(module);
	return sound ? module : NULL;
}

static bool
verify(LLVMModuleRef module, const char *name)
{
	char *message = NULL;
	bool sound =
	    !LLVMVerifyModule(module, LLVMReturnStatusAction, &message) ||
	    print_error("%s: %s", name, message);

	LLVMDisposeMessage(message);
	return sound;
}

static bool
link_input(LLVMModuleRef all, const struct nvvm_module *input,
    const struct nvvm_settings *settings)
{
	LLVMModuleRef module = read_module(LLVMGetModuleContext(all), input);

	if (!module)
		return false;
	LLVMSetTarget(module, LLVMGetTarget(all));
	LLVMSetDataLayout(module, LLVMGetDataLayoutStr(all));
	if (!verify(module, input->name)) {
		LLVMDisposeModule(module);
		return false;
	}
	adapt(module, settings);
	/* The linker would drop a linkonce function that only a later module uses. */
	for (LLVMValueRef f = LLVMGetFirstFunction(module);
	    f && !input->is_library; f = LLVMGetNextFunction(f))
		if (LLVMGetLinkage(f) == LLVMLinkOnceODRLinkage &&
		    !LLVMGetNamedFunction(all, name_of(f)))
			LLVMAddFunction(all, name_of(f),
			    LLVMGlobalGetValueType(f));
	if (input->is_library)
		make_library(module);
	return !LLVMLinkModules2(all, module);
}

/*
 * Printed PTX calls __nv_tanh for the driver's tanh.  If our own function kept
 * that name, it would then call itself.
 */
static void
free_libdevice_names(LLVMModuleRef module)
{
	for (LLVMValueRef f = LLVMGetFirstFunction(module); f;
	    f = LLVMGetNextFunction(f)) {
		if (LLVMGetLinkage(f) != LLVMLinkOnceODRLinkage ||
		    !has_prefix(name_of(f), "__nv_"))
			continue;

		const char *name = str_format("libdevice%s", name_of(f));
		LLVMSetValueName2(f, name, strlen(name));
	}
}

static bool
link_all(LLVMModuleRef all, const struct nvvm_module *inputs, size_t count,
    const struct nvvm_settings *settings)
{
	LLVMContextRef context = LLVMGetModuleContext(all);
	const char *path =
	    str_format("%s/" LIBDEVICE_PATH, toolkit_directory());
	struct strbuf bytes;

	if (!file_read(path, &bytes))
		return print_error("%s: %s", path, strerror(errno));

	LLVMModuleRef libdevice = open_lazily(context,
	    &(struct nvvm_module){path, bytes.data, bytes.size, true});
	if (!libdevice)
		return print_error("%s is damaged", path);
	LLVMSetTarget(all, LLVMGetTarget(libdevice));
	LLVMSetDataLayout(all, LLVMGetDataLayoutStr(libdevice));
	for (int libraries = 0; libraries < 2; libraries++)
		for (size_t i = 0; i < count; i++)
			if (inputs[i].is_library == libraries &&
			    !is_libdevice(context, &inputs[i]) &&
			    !link_input(all, &inputs[i], settings)) {
				LLVMDisposeModule(libdevice);
				return false;
			}
	if (LLVMLinkModules2(all, libdevice))
		return false;
	free_libdevice_names(all);
	return true;
}

bool
bitcode_from_nvvm(const struct nvvm_module *inputs, size_t count,
    const struct nvvm_settings *settings, struct strbuf *bitcode)
{
	LLVMContextRef context = LLVMContextCreate();
	LLVMModuleRef all = LLVMModuleCreateWithNameInContext("", context);

	LLVMContextSetDiagnosticHandler(context, on_diagnostic, NULL);

	bool linked = link_all(all, inputs, count, settings);
	if (linked) {
		LLVMMemoryBufferRef buffer =
		    LLVMWriteBitcodeToMemoryBuffer(all);

		*bitcode = (struct strbuf){0};
		strbuf_add(bitcode, LLVMGetBufferStart(buffer),
		    LLVMGetBufferSize(buffer));
		LLVMDisposeMemoryBuffer(buffer);
	}
	LLVMDisposeModule(all);
	LLVMContextDispose(context);
	return linked;
}
