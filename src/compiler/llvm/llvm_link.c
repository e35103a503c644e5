/*
 * Link the inputs into one module, and read what clang noted about its kernels
 * and variables.
 */
#include "config.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/Linker.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/llvm/llvm.h"

/* CUDA's limit on sm_70 and later. */
#define MAX_PARAMETER_SIZE 32764

static void
on_diagnostic(LLVMDiagnosticInfoRef diagnostic, void *program)
{
	if (LLVMGetDiagInfoSeverity(diagnostic) != LLVMDSError)
		return;

	char *text = LLVMGetDiagInfoDescription(diagnostic);

	report(program, (struct ir_location){0}, "%s", text);
	LLVMDisposeMessage(text);
}

static bool
link_input(struct program *program, const struct compiler_input *input)
{
	LLVMMemoryBufferRef buffer =
	    LLVMCreateMemoryBufferWithMemoryRangeCopy(input->bitcode,
		input->size, input->name);
	LLVMModuleRef module;
	bool failed =
	    LLVMParseBitcodeInContext2(program->context, buffer, &module);

	LLVMDisposeMemoryBuffer(buffer);
	if (!failed && program->module)
		failed = LLVMLinkModules2(program->module, module);
	else if (!failed)
		program->module = module;
	if (failed)
		report(program, (struct ir_location){0},
		    "cannot link the device code of %s", input->name);
	return !failed;
}

const struct kernel *
find_kernel(const struct program *program, const char *name)
{
	for (unsigned i = 0; i < program->kernels.count; i++) {
		const struct kernel *kernel = program->kernels.items[i];

		if (!strcmp(kernel->name, name))
			return kernel;
	}
	return NULL;
}

/* A union counts as the member whose type clang gave it. */
static void
list_pointers(struct program *program, struct kernel *kernel, LLVMTypeRef type,
    uint64_t offset)
{
	LLVMTypeKind kind = LLVMGetTypeKind(type);

	if (kind == LLVMPointerTypeKind) {
		uint32_t *item = ARENA_NEW(&program->arena, uint32_t, 1);

		*item = (uint32_t)offset;
		list_add(&program->arena, &kernel->pointers, item);
	} else if (kind == LLVMStructTypeKind) {
		for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
			list_pointers(program, kernel,
			    LLVMStructGetTypeAtIndex(type, i),
			    offset +
				LLVMOffsetOfElement(program->layout, type, i));
	} else if (kind == LLVMArrayTypeKind) {
		LLVMTypeRef element = LLVMGetElementType(type);
		uint64_t step = LLVMABISizeOfType(program->layout, element);
		uint64_t size = LLVMABISizeOfType(program->layout, type);

		for (uint64_t at = 0; at < size; at += step)
			list_pointers(program, kernel, element, offset + at);
	}
}

static void
lay_out_parameters(struct program *program, struct kernel *kernel,
    LLVMValueRef function)
{
	uint64_t end = 0;

	kernel->parameter_count = LLVMCountParams(function);
	kernel->parameters = ARENA_NEW(&program->arena, struct image_parameter,
	    kernel->parameter_count);
	for (unsigned i = 0; i < kernel->parameter_count; i++) {
		struct llvm_parameter parameter =
		    llvm_parameter(program, function, i);
		uint64_t size =
		    LLVMABISizeOfType(program->layout, parameter.type);

		end = round_up(end, parameter.alignment);
		kernel->parameters[i] =
		    (struct image_parameter){(uint32_t)end, (uint32_t)size};
		if (end + size <= MAX_PARAMETER_SIZE)
			list_pointers(program, kernel, parameter.type, end);
		end += size;
	}
	if (end > MAX_PARAMETER_SIZE)
		report(program, locate(function),
		    "the kernel's parameters take %llu bytes; the limit is %d",
		    (unsigned long long)end, MAX_PARAMETER_SIZE);
	kernel->parameter_size = (unsigned)round_up(end, 8);
}

/* Zero if the function has no such attribute. */
static unsigned
number_of(LLVMValueRef function, const char *name)
{
	LLVMAttributeRef attribute = LLVMGetStringAttributeAtIndex(function,
	    LLVMAttributeFunctionIndex, name, strlen(name));
	unsigned length;
	const char *text =
	    attribute ? LLVMGetStringAttributeValue(attribute, &length) : "";

	return (unsigned)strtoul(text, NULL, 10);
}

static void
add_kernel(struct program *program, LLVMValueRef function)
{
	struct kernel *kernel = ARENA_NEW(&program->arena, struct kernel, 1);
	const char *name = llvm_name(function);

	kernel->name = arena_copy(&program->arena, name, strlen(name));
	kernel->architecture =
	    number_of(function, COMPILER_ARCHITECTURE_ATTRIBUTE);
	kernel->max_threads = number_of(function, MAX_THREADS_ATTRIBUTE);
	lay_out_parameters(program, kernel, function);
	LLVMSetLinkage(function, LLVMExternalLinkage);
	list_add(&program->arena, &program->kernels, kernel);
}

static void
find_kernels(struct program *program)
{
	release_apply_notes(program);
	EACH_FUNCTION(function, program->module)
		if (!LLVMIsDeclaration(function) &&
		    LLVMGetFunctionCallConv(function) == LLVMPTXKernelCallConv)
			add_kernel(program, function);
}

static void
find_managed_variables(struct program *program)
{
	LLVMValueRef notes =
	    LLVMGetNamedGlobal(program->module, "llvm.global.annotations");

	if (!notes)
		return;
	notes = LLVMGetInitializer(notes);
	for (int i = 0; i < LLVMGetNumOperands(notes); i++) {
		LLVMValueRef note = LLVMGetOperand(notes, i);
		uint64_t offset = 0;
		size_t length;
		const char *name = llvm_name(llvm_strip_offsets(program,
		    LLVMGetOperand(note, 0), &offset));
		LLVMValueRef text =
		    LLVMGetInitializer(llvm_strip_offsets(program,
			LLVMGetOperand(note, 1), &offset));

		if (LLVMIsAConstantDataArray(text) &&
		    !strcmp(LLVMGetAsString(text, &length), "heddle.managed"))
			list_add(&program->arena, &program->managed,
			    arena_copy(&program->arena, name, strlen(name)));
	}
}

bool
link_modules(struct program *program, const struct compiler_input *inputs,
    size_t count)
{
	LLVMContextSetDiagnosticHandler(program->context, on_diagnostic,
	    program);
	for (size_t i = 0; i < count; i++)
		if (!link_input(program, &inputs[i]))
			return false;
	if (!program->module)
		program->module =
		    LLVMModuleCreateWithNameInContext("", program->context);
	program->layout = LLVMGetModuleDataLayout(program->module);
	find_kernels(program);
	find_managed_variables(program);
	return !program->errors;
}
