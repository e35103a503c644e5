/*
 * cuobjdump, which is heddlecc under that name: print the device code of a
 * program, object, library or module file as PTX.  It is made from the bitcode
 * that the file carries, as -ptx would have made it.
 */
#include "config.h"

#include <errno.h>
#include <string.h>

#include "compiler/compiler.h"
#include "driver/driver.h"

static const char usage[] =
    "Usage: cuobjdump -ptx FILE...\n"
    "Print the device code that heddlecc put in the files, as PTX.\n";

static bool
print_unit(const struct compiler_input *input, uint32_t flags, unsigned *count)
{
	struct compiler_options options = {.flags = flags};
	struct strbuf text = {0};

	if (!compiler_write_ptx(input, 1, &options, &text))
		return false;
	printf("\n// PTX of %s, part %u\n%s", input->name, ++*count, text.data);
	return true;
}

/* An image is known by its first bytes and its checksum, wherever it lies. */
static bool
print_images(const char *name, const struct strbuf *file, unsigned *count)
{
	bool printed = true;

	for (size_t at = 0; printed && at < file->size; at++) {
		struct image *image = NULL;

		if (image_read(file->data + at, file->size - at, &image) !=
		    IMAGE_OK)
			continue;
		for (uint32_t i = 0; printed && i < image->unit_count; i++)
			printed = print_unit(&(struct compiler_input){name,
						 image->units[i].bitcode,
						 image->units[i].size},
			    image->unit_flags, count);
		image_free(image);
	}
	return printed;
}

/* One from -dc has bitcode in place of an image. */
static bool
print_relocatable(const struct object *object, unsigned *count)
{
	struct units units = {0};
	size_t size;

	if (object_section(object, OBJECT_BITCODE_SECTION, &size) &&
	    !device_unwrap(object, &units))
		return false;
	for (size_t i = 0; i < units.count; i++)
		if (!print_unit(&units.inputs[i], units.own_flags[i], count))
			return false;
	return true;
}

static bool
print_file(const char *name)
{
	struct strbuf file;
	struct objects objects = {0};
	unsigned count = 0;

	if (!file_read(name, &file))
		return print_error("%s: %s", name, strerror(errno));
	objects_read(&objects, name);
	for (size_t i = 0; i < objects.count; i++)
		if (!print_relocatable(&objects.items[i], &count))
			return false;
	return print_images(name, &file, &count) &&
	    (count ||
		print_error("%s has no kernels that this Heddle can read",
		    name));
}

bool
cuobjdump(char **arguments)
{
	struct strlist files = {0};

	own_name = "cuobjdump";
	for (const char *word; (word = *arguments++);) {
		if (!strcmp(word, "--help") || !strcmp(word, "-h"))
			return fputs(usage, stdout) >= 0;
		if (*word != '-')
			strlist_add(&files, word);
		else if (strcmp(word, "-ptx") != 0 &&
		    strcmp(word, "--dump-ptx") != 0 &&
		    strcmp(word, "-all") != 0)
			return print_error(
			    "%s is not supported: Heddle makes no "
			    "machine code for NVIDIA; use -ptx",
			    word);
	}
	if (!files.count)
		return print_error("no input files; see cuobjdump --help");
	for (size_t i = 0; i < files.count; i++)
		if (!print_file(files.items[i]))
			return false;
	return true;
}
