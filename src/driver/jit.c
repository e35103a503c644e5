/*
 * heddlecc --jit, which the runtime starts to compile while a program runs.  This
 * file has the jobs that begin from bitcode or PTX; nvrtc.c has the other.
 */
#include "config.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/compiler.h"
#include "driver/bitcode/bitcode.h"
#include "driver/driver.h"

static bool
add_image(const struct part *part, struct units *units)
{
	struct image *image;
	enum image_status status = image_read(part->bytes, part->size, &image);

	if (status != IMAGE_OK)
		return print_error("%s: %s", part->name,
		    image_status_text(status));
	for (uint32_t i = 0; i < image->unit_count; i++) {
		struct strbuf copy = {0};

		strbuf_add(&copy, image->units[i].bitcode,
		    image->units[i].size);
		device_add_unit(units, part->name, copy.data, copy.size,
		    image->unit_flags);
	}

	bool has_units = image->unit_count > 0;
	image_free(image);
	return has_units ||
	    print_error("%s has no kernel; to link it, compile it with -dc",
		part->name);
}

static bool
add_objects(const struct part *part, struct units *units)
{
	const char *path = process_temporary("input");
	struct objects objects = {0};
	size_t size, before = units->count;

	if (!file_write(path, part->bytes, part->size))
		return false;
	objects_read(&objects, path);
	for (size_t i = 0; i < objects.count; i++) {
		objects.items[i].name = part->name;
		if (object_section(&objects.items[i], OBJECT_BITCODE_SECTION,
			&size) &&
		    !device_unwrap(&objects.items[i], units))
			return false;
	}
	/* Clients name libcudadevrt.a, of which they need nothing here. */
	return units->count > before || part->kind == PART_LIBRARY ||
	    print_error(
		"%s is not PTX, nor the output of heddlecc -cubin or -dc",
		part->name);
}

static bool
add_input(const struct part *part, struct units *units)
{
	if (has_prefix(part->bytes, "\177HEDDLE"))
		return add_image(part, units);
	if (part->kind == PART_LIBRARY || has_prefix(part->bytes, "\177ELF"))
		return add_objects(part, units);
	return carrier_read(part->name, part->bytes, units);
}

/* Programs look for the words of NVIDIA's log: "NAME, line 4; error: ...". */
static void
log_as_ptx(const char *name, struct message *reply)
{
	const char *start = str_format("%s:", name);
	struct strbuf log = {0};
	char *rest = jit_errors().data, *end;

	for (char *line; *rest && (line = strsep(&rest, "\n")) && rest;) {
		unsigned long number = has_prefix(line, start)
		    ? strtoul(line + strlen(start), &end, 10)
		    : 0;

		if (number)
			strbuf_printf(&log, "%s, line %lu; %s\n", name, number,
			    end + strspn(end, ":0123456789 "));
		else
			strbuf_printf(&log, "%s\n", line);
	}
	message_add(reply, PART_LOG, "", log.data, log.size);
}

static bool
add_inputs(const struct message *request, struct units *units,
    struct message *reply)
{
	struct part part;

	for (size_t at = 0; message_next(request, &at, &part);)
		if (!add_input(&part, units)) {
			log_as_ptx(part.name, reply);
			return false;
		}
	return true;
}

static enum verdict
link_inputs(const struct message *request, struct message *reply)
{
	struct units units = {0};
	struct strbuf image;

	if (!add_inputs(request, &units, reply) ||
	    !device_link_units(&(struct settings){0}, &units, "the link",
		&image))
		return VERDICT_FAILED;
	message_add(reply, PART_IMAGE, "", image.data, image.size);
	return VERDICT_DONE;
}

static enum verdict
check_input(const struct message *request, struct message *reply)
{
	return add_inputs(request, &(struct units){0}, reply) ? VERDICT_DONE
							      : VERDICT_FAILED;
}

/* We optimise even for -opt=0, and keep the IR's lines even without -g. */
static bool
read_nvvm_option(const char *option, struct nvvm_settings *settings)
{
	static const char *const without_effect[] = {"-g",
	    "-generate-line-info", "-opt=0", "-opt=3", "-ftz=0", "-ftz=1",
	    "-prec-sqrt=0", "-prec-sqrt=1", "-gen-lto"};

	if (!strcmp(option, "-fma=0") || !strcmp(option, "-fma=1"))
		settings->fuse = has_suffix(option, "1");
	else if (!strcmp(option, "-prec-div=0") ||
	    !strcmp(option, "-prec-div=1"))
		settings->rough_division = has_suffix(option, "0");
	else if (has_prefix(option, "-arch=compute_"))
		settings->architecture =
		    strtoul(option + strlen("-arch=compute_"), NULL, 10);
	else if (!has_prefix(option, "-maxreg=") &&
	    !strlist_has(&(struct strlist){(const char **)without_effect,
			     COUNT_OF(without_effect)},
		option))
		return print_error("%s is an unsupported option", option);
	return true;
}

static enum verdict
compile_nvvm(const struct message *request, struct message *reply)
{
	struct nvvm_settings settings = {.fuse = true, .architecture = 75};
	struct nvvm_module *modules = NULL;
	struct strbuf bitcode;
	size_t count = 0;
	struct part part;

	for (size_t at = 0; message_next(request, &at, &part);)
		if (part.kind != PART_OPTION)
			*APPEND(modules, count) =
			    (struct nvvm_module){part.name, part.bytes,
				part.size, part.kind == PART_LIBRARY};
		else if (!read_nvvm_option(part.name, &settings))
			return VERDICT_BAD_OPTION;
	if (!bitcode_from_nvvm(modules, count, &settings, &bitcode))
		return VERDICT_FAILED;

	struct strbuf text = carrier_write(&bitcode,
	    IMAGE_UNIT_OPTIMIZE | (settings.fuse ? IMAGE_UNIT_FUSE : 0),
	    settings.architecture);
	message_add(reply, PART_TEXT, "", text.data, text.size);
	return VERDICT_DONE;
}

bool
jit_make_libdevice(char **arguments)
{
	struct settings settings;

	if (!arguments[0] || !arguments[1])
		return print_error("--libdevice takes a source and an output");
	toolchain_clean_environment();
	settings_read(&(struct options){0}, &settings);
	settings.goal = GOAL_IMAGE;
	settings.as_unit = true;
	process_begin_output(arguments[1]);
	return process_end_output(
	    compile_file(&settings, &(struct input){INPUT_CUDA, arguments[0]},
		arguments[1]) &&
	    bitcode_rewrite(arguments[1], bitcode_make_libdevice));
}

static const struct {
	const char *name;
	enum verdict (*run)(const struct message *, struct message *);
} jobs[] = {
    {"nvrtc", nvrtc_compile},
    {"nvvm", compile_nvvm},
    {"link", link_inputs},
    {"check", check_input},
};

/* The runtime gives us a file in memory as standard error. */
struct strbuf
jit_errors(void)
{
	struct strbuf said = {.data = ""};

	fflush(stderr);
	if (file_is_regular("/proc/self/fd/2"))
		file_read("/proc/self/fd/2", &said);
	return said;
}

bool
jit_serve(char **arguments)
{
	struct message reply = {0};
	struct strbuf input;
	struct part log;
	size_t job = 0;

	if (!arguments[0] || strcmp(arguments[0], MESSAGE_VERSION) != 0 ||
	    !arguments[1])
		return print_error("the program is from another version of "
				   "Heddle; build it again");
	while (
	    job < COUNT_OF(jobs) && strcmp(jobs[job].name, arguments[1]) != 0)
		job++;
	if (job == COUNT_OF(jobs))
		return print_error("there is no job %s", arguments[1]);
	if (!file_read("/dev/stdin", &input))
		return print_error("cannot read the request: %s",
		    strerror(errno));

	char verdict = (char)jobs[job].run(
	    &(struct message){.bytes = input.data, .size = input.size}, &reply);

	if (!message_find(&reply, PART_LOG, &log)) {
		struct strbuf said = jit_errors();

		message_add(&reply, PART_LOG, "", said.data, said.size);
	}
	message_add(&reply, PART_END, "", &verdict, 1);

	bool written = !reply.failed &&
	    fwrite(reply.bytes, 1, reply.size, stdout) == reply.size;
	message_free(&reply);
	return written;
}
