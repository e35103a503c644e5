/*
 * heddle: run CUDA programs, and describe the devices and the toolkit.
 *
 * This command never loads LLVM: it starts heddlecc when it has to compile.
 */
#include "config.h"

#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"

static const struct command {
	const char *name;
	int (*run)(char **arguments);
	/* Null for a tool of NVIDIA's, which is reached through a link. */
	const char *usage;
	const char *help; /* null if it is not for users to type */
} commands[] = {
    {"run", cli_run,
	"[--strict] [--timeout SECONDS] [OPTION]... FILE.cu [ARGUMENT]...",
	"compile with heddlecc's options, if anything changed, and run"},
    {"check", cli_check,
	"[--json FILE] [--log FILE] [--ignore KIND,...] [--only KIND,...]\n"
	"        [--error-exitcode N] [--timeout SECONDS] PROGRAM [ARGUMENT]...",
	"run a program, or a FILE.cu, and report its memory and race bugs"},
    {"debug", cli_debug, "[-ex COMMAND]... [--batch] PROGRAM [ARGUMENT]...",
	"debug the kernels of a program built with -G, or a FILE.cu, in gdb"},
    {"profile", cli_profile,
	"[--metrics] [--trace FILE] [--html FILE] [--no-metrics] [--list]\n"
	"        [--log FILE] [--paused] [--sources DIR] [--timeout SECONDS]\n"
	"        [--gpu NAME] [--skip-blocks] [--twice] [--json FILE]\n"
	"        [--save FILE] [--compare FILE] (PROGRAM [ARGUMENT]... | --load FILE)",
	"run a program, or a FILE.cu, and show where its time goes and why"},
    {"devices", cli_devices, "",
	"list the devices, and what CUDA code gets on each"},
    {"selftest", cli_selftest, "[--timeout SECONDS] [PART]...",
	"try and time the device, and print a report for a bug report"},
    {"env", cli_env, "",
	"print exports that make Heddle the CUDA toolkit: "
	"eval \"$(heddle env)\""},
    {"builders", cli_builders, "COUNT", NULL},
    {"nvidia-smi", cli_nvidia_smi, NULL, NULL},
    {"compute-sanitizer", cli_compute_sanitizer, NULL, NULL},
    {"cuda-memcheck", cli_compute_sanitizer, NULL, NULL},
    {"cuda-gdb", cli_cuda_gdb, NULL, NULL},
    {"ncu", cli_ncu, NULL, NULL},
    {"nsys", cli_nsys, NULL, NULL},
    {"nvprof", cli_nvprof, NULL, NULL},
};

static void
print_command(FILE *out, const struct command *command)
{
	fprintf(out, "heddle %s%s%s\n    %s\n", command->name,
	    *command->usage ? " " : "", command->usage, command->help);
}

static void
print_help(FILE *out)
{
	fputs("Run unmodified CUDA programs on OpenCL devices.\n\n", out);
	for (size_t i = 0; i < COUNT_OF(commands); i++)
		if (commands[i].help)
			print_command(out, &commands[i]);
	fputs("heddle --help, heddle --version\n\n"
	      "HEDDLE_DEVICE chooses a device by index or name, HEDDLE_LOG=1 "
	      "says what\nhappens, and HEDDLE_CACHE_DIR moves the caches.  "
	      "See heddle(1).\n",
	    out);
}

static const struct command *
find_command(const char *name, bool through_link)
{
	for (size_t i = 0; i < COUNT_OF(commands); i++)
		if (strcmp(commands[i].name, name) == 0 &&
		    through_link == !commands[i].usage)
			return &commands[i];
	return NULL;
}

static bool
is_help(const char *argument)
{
	return argument &&
	    (strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0 ||
		strcmp(argument, "help") == 0);
}

static int
dispatch(char **argv)
{
	const struct command *command = find_command(path_base(argv[0]), true);

	if (command) {
		own_name = command->name;
		return command->run(argv + 1);
	}
	if (!argv[1]) {
		print_help(stderr);
		return CLI_USAGE_ERROR;
	}

	command = find_command(argv[1], false);
	if (command && !(command->help && is_help(argv[2])))
		return command->run(argv + 2);
	if (command) {
		print_command(stdout, command);
	} else if (is_help(argv[1])) {
		print_help(stdout);
	} else if (strcmp(argv[1], "--version") == 0) {
		puts(PACKAGE_STRING);
	} else {
		print_error("unknown command '%s'; see heddle --help", argv[1]);
		return CLI_USAGE_ERROR;
	}
	return EXIT_SUCCESS;
}

int
main(int argc, char **argv)
{
	atexit(pool_release);

	int status = argc > 0 ? dispatch(argv) : CLI_USAGE_ERROR;
	if (fflush(stdout) != 0) {
		print_error("cannot write the output");
		return EXIT_FAILURE;
	}
	return status;
}
