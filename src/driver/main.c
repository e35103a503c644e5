/*
 * heddlecc: compile CUDA for OpenCL devices, with nvcc's command line.
 */
#include "config.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "driver/dialect/dialect.h"
#include "driver/driver.h"

/* clang numbers the bytes of a file and all its headers in 31 bits. */
#define MAX_SOURCE_SIZE (1L << 30)

static bool
is_source(const struct input *input)
{
	return input->kind < INPUT_BINARY;
}

static bool
print_information(enum goal goal)
{
	static const unsigned architectures[] = {50, 52, 53, 60, 61, 62, 70, 72,
	    75, 80, 86, 87, 89, 90, 100, 101, 120};

	if (goal == GOAL_HELP) {
		options_print_help(stdout);
	} else if (goal == GOAL_VERSION) {
		/* Build systems match the words of the last two lines. */
		puts(
		    "heddlecc (" PACKAGE_STRING "), standing in for\n"
		    "nvcc: NVIDIA (R) Cuda compiler driver\n"
		    "Cuda compilation tools, release " NVCC_MAJOR "." NVCC_MINOR
		    ", V" NVCC_MAJOR "." NVCC_MINOR "." NVCC_BUILD);
	} else {
		for (size_t i = 0; i < COUNT_OF(architectures); i++)
			printf("%s_%u\n",
			    goal == GOAL_LIST_CODE ? "sm" : "compute",
			    architectures[i]);
	}
	return true;
}

static bool
check_inputs(const struct settings *settings)
{
	size_t files = 0, sources = 0;

	for (size_t i = 0; i < settings->input_count; i++) {
		const struct input *input = &settings->inputs[i];

		if (input->kind == INPUT_LINKER_OPTION)
			continue;
		if (!settings->dry_run && access(input->name, R_OK) != 0)
			return print_error("%s: %s", input->name,
			    strerror(errno));
		if (input->kind == INPUT_UNKNOWN)
			return print_error("%s: unknown kind of file; name its "
					   "language with -x",
			    input->name);
		if (is_source(input) &&
		    file_size(input->name) > MAX_SOURCE_SIZE)
			return print_error("%s is too large: the limit for a "
					   "source file is %ld bytes",
			    input->name, MAX_SOURCE_SIZE);
		if (settings->output &&
		    file_is_same(settings->output, input->name) &&
		    file_is_regular(input->name))
			return print_error("-o would overwrite the input %s",
			    input->name);
		files++;
		sources += is_source(input);
	}
	if (!files && !settings->libraries.count)
		return print_error("no input files; see %s --help", own_name);
	if (settings->output && sources > 1 && settings->goal >= GOAL_OBJECT &&
	    settings->goal != GOAL_DEPENDENCIES)
		return print_error(
		    "-o names one file, but there are %zu sources", sources);
	return true;
}

static const char *
output_name(const struct settings *settings, const char *usual)
{
	if (settings->output)
		return settings->output;
	if (!usual || !settings->output_directory)
		return usual;
	return str_format("%s/%s", settings->output_directory, usual);
}

/* A later make must not take an old or partial file for the result. */
static void
begin_output(const struct settings *settings, const char *output)
{
	process_begin_output(settings->dry_run ? NULL : output);
}

/* Where a link follows, each source gives its place to its object. */
static bool
compile_sources(struct settings *settings)
{
	for (size_t i = 0; i < settings->input_count; i++) {
		struct input *input = &settings->inputs[i];
		const char *stem = path_without_suffix(path_base(input->name));
		const char *output = str_format("%s%s", stem,
		    settings->goal == GOAL_IMAGE ? settings->image_suffix
						 : ".o");

		if (!is_source(input))
			continue;
		if (settings->goal < GOAL_OBJECT)
			output = process_temporary(output);
		else
			output = output_name(settings,
			    settings->goal > GOAL_IMAGE ? NULL : output);
		begin_output(settings, output);
		if (!process_end_output(input->kind == INPUT_PTX
			    ? device_compile_ptx(settings, input->name, output)
			    : compile_file(settings, input, output)))
			return false;
		if (settings->goal < GOAL_OBJECT)
			*input = (struct input){INPUT_BINARY, output};
	}
	return true;
}

static bool
run_program(const struct settings *settings, const char *program)
{
	struct strlist command = {0};

	strlist_add(&command, path_absolute(program));
	strlist_extend(&command, &settings->run_arguments);
	process_clean_up();
	execv(command.items[0], (char *const *)command.items);
	return print_error("cannot run %s: %s", program, strerror(errno));
}

static bool
build(struct settings *settings)
{
	bool (*finish)(const struct settings *, const char *) = link_program;
	const char *output = output_name(settings, "a.out");
	bool has_sources = false;

	for (size_t i = 0; i < settings->input_count; i++)
		has_sources |= is_source(&settings->inputs[i]);
	if (settings->goal == GOAL_ARCHIVE) {
		finish = link_archive;
		output = output_name(settings, "a.a");
	} else if (settings->goal == GOAL_DEVICE_LINK) {
		finish = link_device;
		output = output_name(settings, "a_dlink.o");
	} else if (settings->goal == GOAL_IMAGE && !has_sources) {
		finish = link_device;
		output = output_name(settings,
		    str_format("a_dlink%s", settings->image_suffix));
	} else if (settings->goal != GOAL_PROGRAM) {
		return compile_sources(settings);
	}

	if (!compile_sources(settings))
		return false;
	begin_output(settings, output);
	if (!process_end_output(finish(settings, output)))
		return false;
	if (settings->run && finish == link_program && !settings->dry_run)
		return run_program(settings, output);
	return true;
}

static bool
drive(char **argv)
{
	const char *before = getenv("NVCC_PREPEND_FLAGS");
	const char *after = getenv("NVCC_APPEND_FLAGS");
	struct strlist arguments = {0};
	struct options options = {0};
	struct settings settings;

	if (*argv && strcmp(*argv, "--instrument") == 0)
		return instrument_image(argv + 1);
	if (*argv && strcmp(*argv, "--jit") == 0)
		return jit_serve(argv + 1);
	if (*argv && strcmp(*argv, "--libdevice") == 0)
		return jit_make_libdevice(argv + 1);
	strlist_add_words(&arguments, before ? before : "");
	strlist_add_array(&arguments, (const char *const *)argv);
	strlist_add_words(&arguments, after ? after : "");
	if (!options_parse(&arguments, &options) ||
	    !settings_read(&options, &settings))
		return false;
	if (settings.goal >= GOAL_HELP)
		return print_information(settings.goal);
	if (!settings_add_cccl(&settings))
		return false;
	if (settings.goal == GOAL_CLANGD) {
		editor_print_configuration(&settings);
		return true;
	}
	if (settings.verbose) {
		link_print_configuration();
		fprintf(stderr, "#$ : translate -arch compute_%u\n",
		    settings.architecture);
	}
	toolchain_clean_environment();
	missing_set_cccl(&settings.cccl);
	if (settings.goal == GOAL_PRECOMPILE)
		return settings.dry_run || compile_headers(&settings) ||
		    print_error("cannot precompile the headers");
	/* As Meson runs its trial program. */
	if (settings.run && !settings.dry_run && settings.input_count == 1 &&
	    settings.inputs->kind == INPUT_UNKNOWN &&
	    has_suffix(settings.inputs->name, ".exe"))
		return run_program(&settings, settings.inputs->name);
	return check_inputs(&settings) && build(&settings);
}

int
main(int argc, char **argv)
{
	own_name = "heddlecc";
	atexit(pool_release);
	if (argc < 1 ||
	    !(strcmp(path_base(*argv), "cuobjdump") ? drive : cuobjdump)(
		argv + 1))
		return EXIT_FAILURE;
	if (fflush(stdout) != 0) {
		print_error("cannot write the output: %s", strerror(errno));
		return EXIT_FAILURE;
	}
	return EXIT_SUCCESS;
}
