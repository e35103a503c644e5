/*
 * What the options mean.
 */
#include "config.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "driver/options/options.h"

#define DEFAULT_ARCHITECTURE 80

static const struct {
	const char *suffix;
	enum input_kind kind;
} suffixes[] = {
    {".cu", INPUT_CUDA},
    {".c", INPUT_C},
    {".cc", INPUT_CXX},
    {".cpp", INPUT_CXX},
    {".cxx", INPUT_CXX},
    {".c++", INPUT_CXX},
    {".s", INPUT_ASSEMBLY},
    {".ptx", INPUT_PTX},
    {".o", INPUT_BINARY},
    {".obj", INPUT_BINARY},
    {".lo", INPUT_BINARY},
    {".a", INPUT_BINARY},
    {".lib", INPUT_BINARY},
    {".so", INPUT_BINARY},
};

/* What one option says about others, wherever it stands among them. */
struct context {
	const char *language;
	bool forward_to_compiler;
	bool forward_to_linker;
};

/* The index of value among the choices, which "|" separates, or -1. */
static int
choose(const char *option, const char *value, const char *choices)
{
	char *rest = str_format("%s", choices);
	int index = 0;

	for (const char *choice; (choice = strsep(&rest, "|")); index++)
		if (strcmp(choice, value) == 0)
			return index;
	print_error("%s takes %s, not '%s'", option, choices, value);
	return -1;
}

static enum input_kind
input_kind(const char *name, const char *language)
{
	enum input_kind kind = INPUT_UNKNOWN;

	for (size_t i = 0; i < COUNT_OF(suffixes); i++)
		if (strcasecmp(path_suffix(name), suffixes[i].suffix) == 0)
			kind = suffixes[i].kind;
	if (has_suffix(name, ".C"))
		kind = INPUT_CXX;
	if (kind == INPUT_UNKNOWN && strstr(path_base(name), ".so."))
		kind = INPUT_BINARY;
	if (!language || kind == INPUT_BINARY || kind == INPUT_PTX)
		return kind;
	if (strcmp(language, "cu") == 0)
		return INPUT_CUDA;
	return strcmp(language, "c") == 0 ? INPUT_C : INPUT_CXX;
}

static void
add_input(struct settings *s, enum input_kind kind, const char *name)
{
	*APPEND(s->inputs, s->input_count) = (struct input){kind, name};
}

/* Of several, take the one that a GPU of the default kind would run. */
static bool
add_architecture(struct settings *s, const char *name)
{
	const char *digits = strchr(name, '_');
	unsigned number = DEFAULT_ARCHITECTURE;

	if ((has_prefix(name, "sm_") || has_prefix(name, "lto_") ||
		has_prefix(name, "compute_")) &&
	    digits && isdigit((unsigned char)digits[1]))
		number = (unsigned)strtoul(digits + 1, NULL, 10);
	else if (strcmp(name, "native") != 0 && strcmp(name, "all") != 0 &&
	    strcmp(name, "all-major") != 0)
		return print_error("-arch takes a name like sm_80, not '%s'",
		    name);

	unsigned old = s->architecture;
	if (!old ||
	    (old > DEFAULT_ARCHITECTURE
		    ? number < old
		    : number > old && number <= DEFAULT_ARCHITECTURE))
		s->architecture = number;
	return true;
}

static bool
add_gencode(struct settings *s, const char *value)
{
	const char *name = strstr(value, "arch=");

	if (!name)
		return print_error("-gencode needs arch=, which '%s' lacks",
		    value);
	name += strlen("arch=");
	name += strspn(name, "\\\"");
	return add_architecture(s, str_copy(name, strcspn(name, ",\\\"")));
}

static bool
set_standard(struct settings *s, const char *value)
{
	if (!has_prefix(value, "c++") && !has_prefix(value, "gnu++"))
		return print_error("-std takes c++NN, not '%s'", value);
	s->standard = value;
	return true;
}

/*
 * Build files name NVIDIA's directories.  Where those exist their headers
 * would hide ours, and they cannot work with our runtime.
 */
static void
add_include_path(struct settings *s, const char *flag, const char *path)
{
	if (toolkit_is_foreign(path))
		return;
	STRLIST_ADD(&s->preprocessor, flag, path);
	strlist_add(&s->include_paths, path);
}

static void
add_host_option(struct settings *s, const char *value)
{
	if (has_prefix(value, "-l") && value[2])
		strlist_add(&s->libraries, value + 2);
	else if (has_prefix(value, "-L") && value[2])
		strlist_add(&s->library_paths, value + 2);
	else if (has_prefix(value, "-I") && value[2])
		add_include_path(s, "-I", value + 2);
	else if (has_prefix(value, "-std=") && strstr(value, "++"))
		s->standard = value + strlen("-std=");
	else if (has_prefix(value, "-Wl,"))
		add_input(s, INPUT_LINKER_OPTION, value);
	else
		strlist_add(&s->host_options, value);
}

static void
add_error_kind(struct settings *s, const char *kind)
{
	if (strcmp(kind, "all-warnings") == 0)
		strlist_add(&s->warnings, "-Werror");
	else
		strlist_add(&s->warnings, str_format("-Werror=%s", kind));
}

static bool
is_true(const char *value)
{
	return *value == 't' || *value == '1';
}

static void
apply_goal(struct settings *s, enum option_id id)
{
	static const enum goal goals[OPTION_INPUT] = {
	    [OPTION_LIB] = GOAL_ARCHIVE,
	    [OPTION_DEVICE_LINK] = GOAL_DEVICE_LINK,
	    [OPTION_COMPILE] = GOAL_OBJECT,
	    [OPTION_DEVICE_C] = GOAL_OBJECT,
	    [OPTION_DEVICE_W] = GOAL_OBJECT,
	    [OPTION_FATBIN] = GOAL_IMAGE,
	    [OPTION_CUBIN] = GOAL_IMAGE,
	    [OPTION_PTX] = GOAL_IMAGE,
	    [OPTION_PREPROCESS] = GOAL_PREPROCESS,
	    [OPTION_DEPEND] = GOAL_DEPENDENCIES,
	    [OPTION_DEPEND_USER] = GOAL_DEPENDENCIES,
	    [OPTION_PRECOMPILE] = GOAL_PRECOMPILE,
	    [OPTION_CLANGD] = GOAL_CLANGD,
	    [OPTION_HELP] = GOAL_HELP,
	    [OPTION_VERSION] = GOAL_VERSION,
	    [OPTION_LIST_CODE] = GOAL_LIST_CODE,
	    [OPTION_LIST_ARCH] = GOAL_LIST_ARCH,
	};

	/* Of two goals, the one that stops earlier wins. */
	if (id < OPTION_INPUT && goals[id] > s->goal)
		s->goal = goals[id];
}

static void
apply_flag(struct settings *s, enum option_id id)
{
	struct dependency_settings *depend = &s->dependencies;
	bool *const flags[OPTION_INPUT] = {
	    [OPTION_DEVICE_C] = &s->relocatable,
	    [OPTION_NO_DEVICE_LINK] = &s->no_device_link,
	    [OPTION_PTX] = &s->writes_ptx,
	    [OPTION_THROUGH_PTX] = &s->through_ptx,
	    [OPTION_SHARED] = &s->shared,
	    [OPTION_RUN] = &s->run,
	    [OPTION_DEVICE_DEBUG] = &s->device_debug,
	    [OPTION_DEVICE_OPTIMIZE] = &s->device_optimize,
	    [OPTION_FAST_MATH] = &s->fast_math,
	    [OPTION_DEPEND] = &depend->wanted,
	    [OPTION_DEPEND_TOO] = &depend->wanted,
	    [OPTION_DEPEND_USER] = &depend->user_only,
	    [OPTION_DEPEND_USER_TOO] = &depend->user_only,
	    [OPTION_DEPEND_PHONY] = &depend->phony,
	    [OPTION_KEEP] = &s->keep,
	    [OPTION_SAVE_TEMPS] = &s->keep,
	    [OPTION_RESOURCE_USAGE] = &s->resource_usage,
	    [OPTION_VERBOSE] = &s->verbose,
	    [OPTION_DRY_RUN] = &s->dry_run,
	};

	if (id < OPTION_INPUT && flags[id])
		*flags[id] = true;
}

static void
apply_value(struct settings *s, enum option_id id, const char *value)
{
	const char **const strings[OPTION_INPUT] = {
	    [OPTION_OUTPUT] = &s->output,
	    [OPTION_OUTPUT_DIRECTORY] = &s->output_directory,
	    [OPTION_HOST_COMPILER] = &s->host_compiler,
	    [OPTION_ARCHIVER] = &s->archiver,
	    [OPTION_DEPEND_OUTPUT] = &s->dependencies.output,
	    [OPTION_DEPEND_TARGET] = &s->dependencies.target,
	    [OPTION_MANIFEST] = &s->dependencies.manifest,
	    [OPTION_KEEP_DIRECTORY] = &s->keep_directory,
	};
	struct strlist *const lists[OPTION_INPUT] = {
	    [OPTION_RUN_ARGS] = &s->run_arguments,
	    [OPTION_PRE_INCLUDE] = &s->pre_includes,
	    [OPTION_LIBRARY_PATH] = &s->library_paths,
	    [OPTION_LIBRARY] = &s->libraries,
	    [OPTION_ARCHIVE_OPTIONS] = &s->archive_options,
	};

	if (id < OPTION_INPUT && strings[id])
		*strings[id] = value;
	if (id < OPTION_INPUT && lists[id])
		strlist_add(lists[id], value);
	if (id == OPTION_PTXAS_OPTIONS)
		s->resource_usage |=
		    !strcmp(value, "-v") || !strcmp(value, "--verbose");
}

/* Options that clang and gcc have too, under this spelling plus the value. */
static void
apply_translation(struct settings *s, enum option_id id, const char *value)
{
	const struct {
		struct strlist *list;
		const char *spelling;
	} translations[OPTION_INPUT] = {
	    [OPTION_DEFINE] = {&s->preprocessor, "-D"},
	    [OPTION_UNDEFINE] = {&s->preprocessor, "-U"},
	    [OPTION_LAMBDAS] = {&s->preprocessor,
		"-D__CUDACC_EXTENDED_LAMBDA__"},
	    [OPTION_OLD_LAMBDAS] = {&s->preprocessor,
		"-D__CUDACC_EXTENDED_LAMBDA__"},
	    [OPTION_CONSTEXPR] = {&s->preprocessor,
		"-D__CUDACC_RELAXED_CONSTEXPR__"},
	    [OPTION_OPTIMIZE] = {&s->host_options, "-O"},
	    [OPTION_DEBUG] = {&s->host_options, "-g"},
	    [OPTION_PROFILE] = {&s->host_options, "-pg"},
	    [OPTION_NO_EXCEPTIONS] = {&s->host_options, "-fno-exceptions"},
	    [OPTION_NO_WARNINGS] = {&s->host_options, "-w"},
	    [OPTION_TEMPLATE_DEPTH] = {&s->host_options, "-ftemplate-depth="},
	    [OPTION_WREORDER] = {&s->warnings, "-Wreorder"},
	    [OPTION_WNO_DEPRECATED] = {&s->host_options,
		"-Wno-deprecated-declarations"},
	};

	if (id < OPTION_INPUT && translations[id].list)
		strlist_add(translations[id].list,
		    str_format("%s%s", translations[id].spelling, value));
}

static bool
apply_checked(struct settings *s, enum option_id id, const char *value)
{
	int choice;

	switch (id) {
	case OPTION_LANGUAGE:
		return choose("-x", value, "c|c++|cu") >= 0;
	case OPTION_STANDARD:
		return set_standard(s, value);
	case OPTION_ARCH:
		return add_architecture(s, value);
	case OPTION_GENCODE:
		return add_gencode(s, value);
	case OPTION_CUDART:
		choice = choose("-cudart", value, "static|shared|none");
		s->runtime = choice < 0 ? RUNTIME_STATIC : choice;
		return choice >= 0;
	case OPTION_DEFAULT_STREAM:
		choice =
		    choose("--default-stream", value, "per-thread|legacy|null");
		if (choice == 0)
			strlist_add(&s->preprocessor,
			    "-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
		return choice >= 0;
	default:
		return true;
	}
}

static bool
apply(struct settings *s, const struct context *context, enum option_id id,
    const char *value)
{
	apply_goal(s, id);
	apply_flag(s, id);
	apply_value(s, id, value);
	apply_translation(s, id, value);

	if (id == OPTION_INPUT)
		add_input(s, input_kind(value, context->language), value);
	else if (id == OPTION_LINKER_OPTIONS)
		add_input(s, INPUT_LINKER_OPTION, str_format("-Wl,%s", value));
	else if (id == OPTION_COMPILER_OPTIONS ||
	    (id == OPTION_UNKNOWN && context->forward_to_compiler))
		add_host_option(s, value);
	else if (id == OPTION_UNKNOWN && context->forward_to_linker)
		add_input(s, INPUT_LINKER_OPTION, value);
	else if (id == OPTION_UNKNOWN)
		return options_reject(value);
	else if (id == OPTION_INCLUDE_PATH)
		add_include_path(s, "-I", value);
	else if (id == OPTION_SYSTEM_INCLUDE)
		add_include_path(s, "-isystem", value);
	else if (id == OPTION_WERROR)
		add_error_kind(s, value);
	else if (id == OPTION_RDC)
		s->relocatable = is_true(value);
	else if (id == OPTION_DEVICE_W)
		s->relocatable = false;
	else if (id == OPTION_FMAD)
		s->fuse = is_true(value);
	else if (id == OPTION_CUBIN)
		s->image_suffix = ".cubin";
	return apply_checked(s, id, value);
}

static struct context
read_context(const struct options *options)
{
	struct context context = {0};

	for (size_t i = 0; i < options->count; i++) {
		enum option_id id = options->items[i].id;

		if (id == OPTION_LANGUAGE)
			context.language = options->items[i].value;
		if (id == OPTION_FORWARD_COMPILER || id == OPTION_FORWARD)
			context.forward_to_compiler = true;
		if (id == OPTION_FORWARD_LINKER)
			context.forward_to_linker = true;
	}
	return context;
}

static bool
has_cxx17(const char *standard)
{
	static const char *const older[] = {"98", "03", "0x", "11", "1y", "14"};

	for (size_t i = 0; standard && i < COUNT_OF(older); i++)
		if (has_suffix(standard, older[i]))
			return false;
	return true;
}

/* After the user's own directories, which may hold another copy. */
bool
settings_add_cccl(struct settings *s)
{
	const char *chosen = getenv(CCCL_VARIABLE);

	s->cccl = cccl_find(has_cxx17(s->standard));
	if (chosen && *chosen && !s->cccl.version)
		return print_error(CCCL_VARIABLE
		    " names %s, which has no Thrust",
		    chosen);
	for (size_t i = 0; i < s->cccl.directories.count; i++)
		STRLIST_ADD(&s->preprocessor, "-isystem",
		    s->cccl.directories.items[i]);
	return true;
}

bool
settings_read(const struct options *options, struct settings *s)
{
	struct context context = read_context(options);

	*s = (struct settings){
	    .image_suffix = ".fatbin",
	    .host_compiler = getenv("NVCC_CCBIN"),
	    .fuse = true,
	    .keep_directory = ".",
	    .archiver = "ar",
	};
	for (size_t i = 0; i < options->count; i++)
		if (!apply(s, &context, options->items[i].id,
			options->items[i].value))
			return false;

	if (!s->architecture)
		s->architecture = DEFAULT_ARCHITECTURE;
	s->device_optimize |= !s->device_debug;
	s->dependencies.wanted |= s->dependencies.user_only;
	if (s->writes_ptx)
		s->image_suffix = ".ptx";
	s->verbose |= s->dry_run;
	return true;
}
