/*
 * The device compiler's stages, from bitcode to an image.
 */
#include "config.h"

#include <llvm-c/BitWriter.h>
#include <string.h>

#include "compiler/twin/twin.h"
#include "compiler/variants/variants.h"

static void
translate_kernels(struct program *program, struct image *image)
{
	LLVMModuleRef modules[2] = {NULL, NULL};

	if (!program->kernels.count)
		return;
	for (unsigned form = 0; form < 2 && !program->errors; form++)
		modules[form] = specialize_program(program, form);
	image->kernels =
	    heap_allocate(program->kernels.count, sizeof *image->kernels);
	while (
	    !program->errors && image->kernel_count < program->kernels.count) {
		uint32_t index = image->kernel_count++;

		translate_kernel(program, modules,
		    program->kernels.items[index], image,
		    &image->kernels[index]);
	}
	for (unsigned form = 0; form < 2; form++)
		if (modules[form])
			LLVMDisposeModule(modules[form]);
}

/* heddlecc --instrument translates this bitcode again. */
static void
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

static void
release(struct program *program)
{
	if (program->module)
		LLVMDisposeModule(program->module);
	LLVMContextDispose(program->context);
	arena_release(&program->arena);
}

struct image *
compiler_translate(const struct compiler_input *inputs, size_t count,
    const struct compiler_options *options)
{
	struct program program = {.options = options,
	    .context = LLVMContextCreate()};
	struct image *image = heap_allocate(1, sizeof *image);

	if (link_modules(&program, inputs, count) && inline_program(&program) &&
	    layout_data(&program, image))
		translate_kernels(&program, image);
	if (!options->probes && image->kernel_count)
		keep_units(inputs, count, options, image);
	if (!program.errors && options->keep_stem)
		keep_sources(&program, image);
	if (program.errors) {
		image_free(image);
		image = NULL;
	}
	release(&program);
	return image;
}

bool
compiler_write_ptx(const struct compiler_input *inputs, size_t count,
    const struct compiler_options *options, struct strbuf *text)
{
	struct program program = {.options = options,
	    .context = LLVMContextCreate()};
	bool written = link_modules(&program, inputs, count) &&
	    (ptx_original_text(&program, text) || write_ptx(&program, text));

	release(&program);
	return written;
}

bool
compiler_write_twin(const struct image *image, struct strbuf *object)
{
	struct compiler_options options = {.flags = image->unit_flags};
	struct program program = {.options = &options,
	    .context = LLVMContextCreate()};
	struct compiler_input *inputs =
	    ARENA_NEW(&program.arena, struct compiler_input, image->unit_count);

	for (uint32_t i = 0; i < image->unit_count; i++)
		inputs[i] = (struct compiler_input){"the program",
		    image->units[i].bitcode, image->units[i].size};

	bool written = link_modules(&program, inputs, image->unit_count) &&
	    write_twin(&program, image, object);

	release(&program);
	return written;
}

bool
compiler_read_ptx(const char *name, const char *text, size_t size,
    struct strbuf *bitcode)
{
	struct program program = {.context = LLVMContextCreate()};
	bool read = ptx_read_module(&program, name, text, size);

	if (read) {
		LLVMMemoryBufferRef buffer =
		    LLVMWriteBitcodeToMemoryBuffer(program.module);

		*bitcode = (struct strbuf){0};
		strbuf_add(bitcode, LLVMGetBufferStart(buffer),
		    LLVMGetBufferSize(buffer));
		LLVMDisposeMemoryBuffer(buffer);
	}
	release(&program);
	return read;
}
