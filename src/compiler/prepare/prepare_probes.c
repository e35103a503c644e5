/*
 * Get a module ready to be instrumented, and keep what that starts from.
 */
#include "config.h"

#include <string.h>

#include "compiler/llvm/llvm.h"

void
prepare_probes(struct program *program)
{
	/* With this, LLVM makes no load that the source does not. */
	LLVMAttributeRef exact = LLVMCreateEnumAttribute(program->context,
	    llvm_attribute("sanitize_thread"), 0);

	for (unsigned i = 0; i < program->kernels.count; i++) {
		struct kernel *kernel = program->kernels.items[i];

		kernel->parameter_size += sizeof(uint64_t);
	}
	EACH_FUNCTION(function, program->module)
		if (program->options->probes == PROBES_CHECK &&
		    !LLVMIsDeclaration(function))
			LLVMAddAttributeAtIndex(function,
			    LLVMAttributeFunctionIndex, exact);
}

void
keep_units(const struct compiler_input *inputs, size_t count,
    const struct compiler_options *options, struct image *image)
{
	image->unit_flags = options->flags;
	image->unit_count = (uint32_t)count;
	image->units = heap_allocate(count, sizeof *image->units);
	for (size_t i = 0; i < count; i++)
		image->units[i] = (struct image_unit){inputs[i].size,
		    memcpy(heap_allocate(inputs[i].size, 1), inputs[i].bitcode,
			inputs[i].size)};
}
