/*
 * Device code: translating it, carrying it in -dc objects, and linking those.
 */
#include "config.h"

#include <errno.h>
#include <inttypes.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cache/cache.h"
#include "compiler/compiler.h"
#include "driver/bitcode/bitcode.h"
#include "driver/driver.h"

#define WRAPPER_MAGIC "HEDDLEBC"
#define WRAPPER_VERSION 1
#define WRAPPER_ALIGNMENT 8

/* Stored in users' objects.  The bitcode follows, and then padding. */
struct wrapper {
	char magic[8];
	uint32_t version;
	uint32_t flags; /* of enum image_unit_flag */
	uint64_t size;
};

/* Each object's constructor calls a function that calls enter(). */
static const char link_source[] =
    "void **__cudaRegisterFatBinary(const void *);\n"
    "void __cudaRegisterFatBinaryEnd(void **);\n"
    "void __cudaUnregisterFatBinary(void **);\n"
    "int atexit(void (*)(void));\n"
    "static const char image[1]\n"
    "    __attribute__((section(\"" OBJECT_IMAGE_SECTION
    "\"), aligned(16))) = {1};\n"
    "static struct { int magic, version; const void *image, *unused; }\n"
    "    wrapper = {0x466243b1, 1, image, 0};\n"
    "static void **handle;\n"
    "static void leave(void) { __cudaUnregisterFatBinary(handle); }\n"
    "static void enter(void (*name_symbols)(void **)) {\n"
    "    if (!handle) {\n"
    "        handle = __cudaRegisterFatBinary(&wrapper);\n"
    "        atexit(leave);\n"
    "    }\n"
    "    name_symbols(handle);\n"
    "    __cudaRegisterFatBinaryEnd(handle);\n"
    "}\n";

uint32_t
device_flags(const struct settings *settings)
{
	return (settings->device_optimize ? IMAGE_UNIT_OPTIMIZE : 0) |
	    (settings->fast_math ? IMAGE_UNIT_FAST_MATH : 0) |
	    (settings->fuse ? IMAGE_UNIT_FUSE : 0);
}

static struct image *
translate_through_ptx(const struct units *units,
    const struct compiler_options *options, const char *name)
{
	struct strbuf text = {0}, bitcode;

	name = str_format("%s.ptx", path_without_suffix(name));
	if (!compiler_write_ptx(units->inputs, units->count, options, &text) ||
	    !compiler_read_ptx(name, text.data, text.size, &bitcode))
		return NULL;
	return compiler_translate(&(struct compiler_input){name, bitcode.data,
				      bitcode.size},
	    1, options);
}

/* In ptxas's words, which scripts look for.  Only a GPU's driver has registers. */
static void
print_resources(const struct image *image)
{
	uint64_t sizes[2] = {0, 0};

	for (uint32_t i = 0; i < image->variable_count; i++)
		sizes[image->variables[i].flags & IMAGE_VARIABLE_CONSTANT] +=
		    image->variables[i].size;
	fprintf(stderr,
	    "ptxas info    : %" PRIu64 " bytes gmem, %" PRIu64
	    " bytes cmem[3]\n",
	    sizes[0], sizes[1]);
	for (uint32_t i = 0; i < image->kernel_count; i++) {
		const struct image_kernel *kernel = &image->kernels[i];

		fprintf(stderr,
		    "ptxas info    : Compiling entry function '%s' for 'sm_%u'\n"
		    "ptxas info    : Function properties for %s\n"
		    "    %u bytes stack frame; spills are not known to Heddle\n"
		    "ptxas info    : Used %u bytes smem, %u bytes of parameters; "
		    "registers are not known to Heddle\n",
		    kernel->name, kernel->architecture, kernel->display_name,
		    kernel->private_size, kernel->shared_size,
		    kernel->parameter_size);
	}
}

static bool
translate(const struct settings *settings, const struct units *units,
    const char *name, struct strbuf *result)
{
	struct compiler_options options = {.flags = units->flags};
	unsigned char *bytes;
	size_t size;

	if (settings->keep) {
		if (!cache_make_directories(settings->keep_directory,
			ACCESSPERMS))
			return print_error("cannot make the directory %s",
			    settings->keep_directory);
		options.keep_stem =
		    str_format("%s/%s", settings->keep_directory,
			path_without_suffix(path_base(name)));
	}

	*result = (struct strbuf){0};
	/* It is meant for the linker, as in PyCUDA, so it must lose nothing. */
	if (settings->writes_ptx && settings->relocatable &&
	    units->count == 1) {
		*result = carrier_write(
		    &(struct strbuf){.data = (char *)units->inputs->bitcode,
			.size = units->inputs->size},
		    units->flags, settings->architecture);
		return true;
	}
	if (settings->writes_ptx)
		return compiler_write_ptx(units->inputs, units->count, &options,
		    result);

	struct image *image = settings->through_ptx
	    ? translate_through_ptx(units, &options, name)
	    : compiler_translate(units->inputs, units->count, &options);
	if (!image)
		return false;

	if (settings->resource_usage)
		print_resources(image);

	enum image_status status = image_write(image, &bytes, &size);
	image_free(image);
	if (status != IMAGE_OK)
		return print_error("%s: %s", name, image_status_text(status));
	strbuf_add(result, bytes, size);
	free(bytes);
	return true;
}

bool
device_translate(const struct settings *settings, const char *source,
    const struct strbuf *bitcode, struct strbuf *image)
{
	struct compiler_input input = {source, bitcode->data, bitcode->size};
	struct units units = {.inputs = &input,
	    .count = 1,
	    .flags = device_flags(settings)};

	return translate(settings, &units, source, image);
}

bool
device_compile_ptx(const struct settings *settings, const char *source,
    const char *output)
{
	struct strbuf text, bitcode, image = {0};

	if (settings->goal != GOAL_IMAGE || settings->writes_ptx)
		return print_error("%s: PTX can only become a module file; use "
				   "-cubin or -fatbin",
		    source);
	if (settings->dry_run)
		return true;
	if (!file_read(source, &text))
		return print_error("cannot read %s: %s", source,
		    strerror(errno));
	return compiler_read_ptx(source, text.data, text.size, &bitcode) &&
	    device_translate(settings, source, &bitcode, &image) &&
	    file_write(output, image.data, image.size);
}

struct strbuf
device_wrap(const struct settings *settings, const struct strbuf *bitcode)
{
	static const char padding[WRAPPER_ALIGNMENT];
	struct wrapper wrapper = {WRAPPER_MAGIC, WRAPPER_VERSION,
	    device_flags(settings), bitcode->size};
	struct strbuf wrapped = {0};

	strbuf_add(&wrapped, &wrapper, sizeof wrapper);
	strbuf_add(&wrapped, bitcode->data, bitcode->size);
	strbuf_add(&wrapped, padding, -bitcode->size % WRAPPER_ALIGNMENT);
	return wrapped;
}

void
device_add_unit(struct units *units, const char *name, const void *bitcode,
    size_t size, uint32_t flags)
{
	units->own_flags =
	    pool_grow(units->own_flags, units->count, sizeof *units->own_flags);
	units->own_flags[units->count] = flags;
	*APPEND(units->inputs, units->count) =
	    (struct compiler_input){name, bitcode, size};
}

/* ld -r joins the sections of several objects. */
bool
device_unwrap(const struct object *object, struct units *units)
{
	size_t left;
	const char *p = object_section(object, OBJECT_BITCODE_SECTION, &left);

	do {
		struct wrapper wrapper;

		if (!p || left < sizeof wrapper ||
		    memcmp(p, WRAPPER_MAGIC, sizeof wrapper.magic) != 0)
			return print_error("%s was not compiled by heddlecc",
			    object->name);
		memcpy(&wrapper, p, sizeof wrapper);
		p += sizeof wrapper;
		left -= sizeof wrapper;
		if (wrapper.version > WRAPPER_VERSION)
			return print_error("%s needs a later Heddle",
			    object->name);

		size_t padded =
		    wrapper.size + -wrapper.size % WRAPPER_ALIGNMENT;
		if (wrapper.size > left || padded > left)
			return print_error("%s is damaged", object->name);
		device_add_unit(units, object->name, p, wrapper.size,
		    wrapper.flags);
		p += padded;
		left -= padded;
	} while (left);
	return true;
}

static bool
keep_own_arithmetic(struct compiler_input *input, bool fast_math)
{
	const char *path = process_temporary("unit.bc");
	struct strbuf bitcode;

	if (!file_write(path, input->bitcode, input->size))
		return false;
	if (!bitcode_rewrite(path, bitcode_keep_inline_functions) ||
	    (fast_math && !bitcode_rewrite(path, bitcode_mark_fast_math)) ||
	    !file_read(path, &bitcode))
		return print_error("cannot link the device code of %s",
		    input->name);
	input->bitcode = bitcode.data;
	input->size = bitcode.size;
	return true;
}

/* No unit's options change another's arithmetic, and nor do the link's own. */
static bool
reconcile(struct units *units)
{
	uint32_t all = UINT32_MAX, any = 0;

	for (size_t i = 0; i < units->count; i++) {
		all &= units->own_flags[i];
		any |= units->own_flags[i];
	}
	units->flags = (any & ~IMAGE_UNIT_FAST_MATH) | all;
	for (size_t i = 0; any != all && i < units->count; i++)
		if (!keep_own_arithmetic(&units->inputs[i],
			units->own_flags[i] & IMAGE_UNIT_FAST_MATH))
			return false;
	return true;
}

bool
device_link_units(const struct settings *settings, struct units *units,
    const char *name, struct strbuf *image)
{
	return reconcile(units) && translate(settings, units, name, image);
}

/* The objects still to be linked, each once, and the functions they call. */
static struct objects
select_objects(const struct objects *objects, struct strlist *functions)
{
	struct objects selected = {0};
	struct strlist served = {0};

	for (size_t i = 0; i < objects->count; i++)
		object_symbols(&objects->items[i], OBJECT_REGISTER_PREFIX, true,
		    &served);
	for (size_t i = 0; i < objects->count; i++) {
		struct strlist called = {0};

		object_symbols(&objects->items[i], OBJECT_REGISTER_PREFIX,
		    false, &called);
		if (!called.count || strlist_has(&served, called.items[0]))
			continue;
		strlist_extend(&served, &called);
		strlist_extend(functions, &called);
		*APPEND(selected.items, selected.count) = objects->items[i];
	}
	return selected;
}

bool
device_link_needed(const struct objects *objects)
{
	struct strlist functions = {0};

	return select_objects(objects, &functions).count > 0;
}

static bool
write_link_object(const struct settings *settings,
    const struct strlist *functions, const struct strbuf *image,
    const char *output)
{
	const char *source = process_temporary("link.c");
	const char *compiled = process_temporary("link.o");
	struct strlist command = {0};
	struct strbuf text = {0};
	struct object object = {.name = output};

	strbuf_add_text(&text, functions->count ? link_source : "");
	for (size_t i = 0; i < functions->count; i++) {
		const char *id =
		    functions->items[i] + strlen(OBJECT_REGISTER_PREFIX);

		if (id[strspn(id, "0123456789abcdef")])
			return print_error("an object has a damaged symbol");
		strbuf_add_text(&text,
		    str_format("void %s(void (*f)(void **)) { enter(f); }\n",
			functions->items[i]));
	}
	STRLIST_ADD(&command, HEDDLE_CLANG, "-fPIC", "-fno-temp-file", "-c",
	    source, "-o", compiled);
	if (!file_write(source, text.data, text.size) ||
	    !command_run(settings, &command) ||
	    !file_read(compiled, &object.bytes))
		return false;
	object_embed(&object, image, "");
	return twin_add(settings, image, &object) &&
	    file_write(output, object.bytes.data, object.bytes.size);
}

bool
device_link(const struct settings *settings, const struct objects *objects,
    const char *output)
{
	struct strlist functions = {0};
	struct objects selected = select_objects(objects, &functions);
	struct units units = {0};
	struct strbuf image = {0};

	if (settings->dry_run)
		return true;
	for (size_t i = 0; i < selected.count; i++)
		if (!device_unwrap(&selected.items[i], &units))
			return false;
	if (units.count &&
	    !device_link_units(settings, &units,
		settings->output ? settings->output : "a_dlink", &image))
		return false;
	if (settings->goal != GOAL_IMAGE)
		return write_link_object(settings, &functions, &image, output);
	if (!units.count)
		return print_error("no input was compiled with -dc");
	return file_write(output, image.data, image.size);
}
