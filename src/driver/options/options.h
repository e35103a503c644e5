/*
 * The command line, first as a list of options and then as settings.
 */
#ifndef HEDDLE_DRIVER_OPTIONS_H
#define HEDDLE_DRIVER_OPTIONS_H

#include "common/common.h"
#include "driver/options/option_table.h"

enum option_id {
#define X(id, ...) OPTION_##id,
	OPTIONS_WITH_MEANING(X)
#undef X
	/* Not in the table: a file, and what only the host compiler knows. */
	OPTION_INPUT,
	OPTION_UNKNOWN,
	OPTION_IGNORED,
	OPTION_REFUSED,
};

/* A list on the command line becomes one of these for each of its values. */
struct option {
	enum option_id id;
	const char *value; /* "" if it takes none */
};

struct options {
	struct option *items;
	size_t count;
};

/* Add the arguments, and those of the option files that they name. */
bool options_parse(const struct strlist *arguments, struct options *options);
/* Say that the argument is unknown, and what may have been meant. */
bool options_reject(const char *argument);
void options_print_help(FILE *out);

enum goal {
	GOAL_PROGRAM, /* or a shared library */
	GOAL_ARCHIVE,
	GOAL_DEVICE_LINK,
	GOAL_OBJECT,
	GOAL_IMAGE,
	GOAL_PREPROCESS,
	GOAL_DEPENDENCIES,
	GOAL_PRECOMPILE,
	GOAL_CLANGD,
	GOAL_HELP,
	GOAL_VERSION,
	GOAL_LIST_CODE,
	GOAL_LIST_ARCH,
};

enum input_kind {
	INPUT_CUDA,
	INPUT_C,
	INPUT_CXX,
	INPUT_ASSEMBLY,
	INPUT_PTX,
	INPUT_BINARY, /* an object or a library */
	INPUT_LINKER_OPTION,
	INPUT_UNKNOWN,
};

struct input {
	enum input_kind kind;
	const char *name;
};

enum runtime_linkage {
	RUNTIME_STATIC,
	RUNTIME_SHARED,
	RUNTIME_NONE
};

struct dependency_settings {
	bool wanted;
	bool user_only;
	bool phony;
	const char *output;
	const char *target;
	const char *manifest;
};

struct settings {
	enum goal goal;
	struct input *inputs; /* in order, with -Xlinker's among them */
	size_t input_count;
	const char *output;
	const char *output_directory;
	const char *image_suffix;
	bool writes_ptx; /* in place of the image */
	bool through_ptx;

	struct strlist preprocessor; /* for every pass of every file */
	struct strlist include_paths;
	struct strlist pre_includes;
	struct strlist warnings;     /* for CUDA files */
	struct strlist host_options; /* to compile host code, and to link */
	const char *standard;
	struct cccl cccl;
	const char *host_compiler;
	struct dependency_settings dependencies;

	unsigned architecture; /* as in 80 */
	bool relocatable;
	bool as_unit; /* GOAL_IMAGE stops at the bitcode */
	bool device_debug;
	bool resource_usage;
	bool device_optimize;
	bool fast_math;
	bool fuse;
	bool keep;
	const char *keep_directory;

	struct strlist library_paths;
	struct strlist libraries;
	struct strlist archive_options;
	const char *archiver;
	enum runtime_linkage runtime;
	bool shared;
	bool no_device_link;

	bool run;
	struct strlist run_arguments;
	bool verbose;
	bool dry_run;
};

bool settings_read(const struct options *options, struct settings *settings);
/* Looks for Thrust and its kin, which needs the toolkit to be in place. */
bool settings_add_cccl(struct settings *settings);

#endif
