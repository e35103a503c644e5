/*
 * Compiling one source file.
 */
#include "config.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cache/sha256.h"
#include "driver/bitcode/bitcode.h"
#include "driver/dialect/dialect.h"
#include "driver/driver.h"

/* One repair can uncover the need for another. */
#define MAX_ATTEMPTS 8

struct pass_run {
	struct strlist command;
	const char *output;
	const char *log;
	pid_t child;
	struct diagnostics diagnostics;
};

struct job {
	struct settings *settings; /* a copy, which repairs may change */
	const char *source;
	const char *id;
	struct sources sources;
	bool use_precompiled;
	const char *precompiled[PASS_COUNT];
	struct strlist printed;
	struct strlist dependency_lists;
	struct pass_run passes[PASS_COUNT];
	struct strbuf device_code;
};

enum outcome {
	OUTCOME_DONE,
	OUTCOME_FAILED,
	OUTCOME_REPAIRED
};

static bool
read_result(const char *path, struct strbuf *contents)
{
	return file_read(path, contents) ||
	    print_error("cannot read %s: %s", path, strerror(errno));
}

/* Tells apart the static names of the objects in one device link. */
static const char *
make_id(const struct settings *settings, const char *source)
{
	char *digest = pool_allocate(SHA256_TEXT_SIZE);
	struct sha256 hash;

	sha256_start(&hash);
	sha256_add_text(&hash, path_absolute(source));
	sha256_add_text(&hash, settings->output ? settings->output : "");
	for (size_t i = 0; i < settings->preprocessor.count; i++)
		sha256_add_text(&hash, settings->preprocessor.items[i]);
	sha256_finish(&hash, digest);
	return digest;
}

static struct strlist
pass_command(const struct job *job, enum pass pass,
    const struct strlist *overlay)
{
	struct strlist command = toolchain_cuda(job->settings, pass);

	strlist_extend(&command, overlay);
	if (job->use_precompiled && job->precompiled[pass])
		STRLIST_ADD(&command, "-Xclang", "-include-pch", "-Xclang",
		    job->precompiled[pass]);
	return command;
}

/* Errors are left for the device pass to report. */
static bool
repair_hidden_qualifiers(struct job *job, const struct strlist *overlay)
{
	if (job->settings->goal == GOAL_PREPROCESS || job->settings->dry_run ||
	    !placement_may_be_hidden(&job->sources, job->settings))
		return false;

	struct strlist command = pass_command(job, PASS_DEVICE, overlay);
	const char *log = process_temporary("log");

	if (!placement_reveal(&command))
		return false;
	strlist_add(&command, job->source);
	process_wait(command_start(job->settings, &command, log));

	struct diagnostics diagnostics = diagnostics_read(log);
	return placement_repair(&diagnostics, &job->sources, job->settings);
}

static bool
start_pass(struct job *job, enum pass pass, const struct strlist *overlay)
{
	const struct settings *settings = job->settings;
	struct pass_run *run = &job->passes[pass];
	struct strlist *command = &run->command;
	const char *cuid = str_format("-cuid=%s", job->id);

	*command = pass_command(job, pass, overlay);
	run->output = process_temporary(pass == PASS_HOST ? "host" : "device");
	run->log = process_temporary("log");
	if (isatty(STDERR_FILENO) && !getenv("NO_COLOR"))
		strlist_add(command, "-fcolor-diagnostics");
	dependencies_request(settings, command, &job->dependency_lists);
	if (settings->relocatable)
		STRLIST_ADD(command, cuid, "-Xclang", cuid);
	if (pass == PASS_HOST) {
		const char *placeholder = process_temporary("placeholder");

		if (!file_write(placeholder, "-", 1))
			return false;
		STRLIST_ADD(command, "-Xclang", "-fcuda-include-gpubinary",
		    "-Xclang", placeholder);
	}
	if (pass == PASS_HOST && job->sources.has_managed)
		STRLIST_ADD(command, "-emit-llvm", "-Xclang",
		    "-disable-llvm-passes");
	STRLIST_ADD(command, settings->goal == GOAL_PREPROCESS ? "-E" : "-c",
	    "-fno-temp-file", job->source, "-o", run->output);
	run->child = command_start(settings, command, run->log);
	return run->child >= 0;
}

static bool
finish_pass(struct job *job, enum pass pass)
{
	struct pass_run *run = &job->passes[pass];
	bool succeeded = command_finish(run->child, &run->command);

	run->child = 0;
	run->diagnostics = diagnostics_read(run->log);
	return succeeded;
}

static bool
make_device_code(struct job *job)
{
	const struct settings *settings = job->settings;
	const char *path = job->passes[PASS_DEVICE].output;
	struct strbuf result;

	if (settings->dry_run || settings->goal == GOAL_DEPENDENCIES)
		return true;
	if (settings->relocatable && settings->goal != GOAL_PREPROCESS &&
	    !bitcode_rewrite(path, bitcode_join_statics))
		return false;
	if (!read_result(path, &result))
		return false;
	if (settings->goal == GOAL_PREPROCESS || settings->as_unit)
		job->device_code = result;
	else if (settings->relocatable && settings->goal != GOAL_IMAGE)
		job->device_code = device_wrap(settings, &result);
	else
		return device_translate(settings, job->source, &result,
		    &job->device_code);
	return true;
}

/* If clang will not have the precompiled header, do without. */
static bool
drop_precompiled(struct job *job, enum pass pass)
{
	const struct diagnostics *all = &job->passes[pass].diagnostics;

	for (size_t i = 0; job->use_precompiled && i < all->count; i++) {
		const char *error = all->items[i].error;

		if (error &&
		    (strstr(error, "precompiled") || strstr(error, "PCH") ||
			strstr(error, "AST file"))) {
			job->use_precompiled = false;
			return true;
		}
	}
	return false;
}

/* A __managed__ that came from -D or a system header shows only now. */
static bool
discover_managed(struct job *job)
{
	struct object host = {0};
	size_t size;

	if (job->sources.has_managed ||
	    !file_read(job->passes[PASS_HOST].output, &host.bytes))
		return false;
	job->sources.has_managed =
	    object_section(&host, MANAGED_SECTION, &size) != NULL;
	return job->sources.has_managed;
}

/* Run the passes at once, and translate while the host's is still going. */
static enum outcome
attempt(struct job *job, bool may_repair)
{
	enum goal goal = job->settings->goal;
	bool with_host = goal != GOAL_IMAGE && goal != GOAL_PREPROCESS;
	struct strlist overlay = {0};
	bool repaired = false;

	job->dependency_lists = (struct strlist){0};
	if (job->use_precompiled)
		precompiled_find(job->settings, job->precompiled);
	if (!sources_overlay(&job->sources, &overlay) ||
	    !start_pass(job, PASS_DEVICE, &overlay) ||
	    (with_host && !start_pass(job, PASS_HOST, &overlay)))
		return OUTCOME_FAILED;

	bool misplaced = may_repair && repair_hidden_qualifiers(job, &overlay);
	bool succeeded = finish_pass(job, PASS_DEVICE);

	if (may_repair && !misplaced)
		misplaced =
		    placement_repair(&job->passes[PASS_DEVICE].diagnostics,
			&job->sources, job->settings);
	if (succeeded && !misplaced) {
		diagnostics_print(&job->passes[PASS_DEVICE].diagnostics,
		    &job->printed);
		succeeded = make_device_code(job);
		may_repair &= succeeded;
	}
	if (with_host)
		succeeded &= finish_pass(job, PASS_HOST);
	/* The other errors may only follow from that. */
	if (misplaced ||
	    (may_repair &&
		placement_repair(&job->passes[PASS_HOST].diagnostics,
		    &job->sources, job->settings)))
		return OUTCOME_REPAIRED;

	for (int i = 0; i < PASS_COUNT && may_repair; i++)
		repaired |= drop_precompiled(job, i) ||
		    repair_errors(&job->passes[i].diagnostics, &job->sources,
			job->settings);
	if (repaired || (succeeded && with_host && discover_managed(job)))
		return OUTCOME_REPAIRED;
	for (int i = 0; i < PASS_COUNT; i++)
		diagnostics_print(&job->passes[i].diagnostics, &job->printed);
	return succeeded ? OUTCOME_DONE : OUTCOME_FAILED;
}

/* The host pass stopped at bitcode, so that we can change it. */
static bool
finish_managed(struct job *job)
{
	struct pass_run *host = &job->passes[PASS_HOST];
	const char *object = process_temporary("host.o");
	struct strlist command = {0};

	STRLIST_ADD(&command, HEDDLE_CLANG, "-w", "-fno-temp-file");
	toolchain_host_options(job->settings, &command);
	STRLIST_ADD(&command, "-c", "-x", "ir", host->output, "-o", object);
	if (!bitcode_rewrite(host->output, bitcode_redirect_managed))
		return false;
	host->output = object;
	return command_run(job->settings, &command);
}

static bool
write_output(struct job *job, const char *output)
{
	struct object result = {.bytes = job->device_code};
	enum goal goal = job->settings->goal;

	if (job->settings->dry_run || goal == GOAL_DEPENDENCIES)
		return true;
	if (goal != GOAL_IMAGE && goal != GOAL_PREPROCESS) {
		if ((job->sources.has_managed && !finish_managed(job)) ||
		    !read_result(job->passes[PASS_HOST].output, &result.bytes))
			return false;
		object_embed(&result, &job->device_code, job->id);
		object_pin_openmp(&result);
		if (job->settings->device_debug &&
		    !twin_add(job->settings, &job->device_code, &result))
			return false;
	}
	if (output)
		return file_write(output, result.bytes.data, result.bytes.size);
	return fwrite(result.bytes.data, 1, result.bytes.size, stdout) ==
	    result.bytes.size;
}

static bool
compile_cuda(struct job *job, const char *output)
{
	enum outcome outcome = OUTCOME_REPAIRED;

	placement_align_aliases(&job->sources);
	job->id = make_id(job->settings, job->source);
	job->use_precompiled =
	    job->settings->goal != GOAL_PREPROCESS && !job->settings->dry_run;
	for (int i = 1; outcome == OUTCOME_REPAIRED; i++)
		outcome = attempt(job, i < MAX_ATTEMPTS);
	return outcome == OUTCOME_DONE && write_output(job, output);
}

static bool
compile_plain(struct job *job, enum input_kind kind, const char *output)
{
	const struct settings *settings = job->settings;
	struct strlist overlay = {0};

	if (settings->goal == GOAL_IMAGE)
		return print_error("%s has no device code", job->source);
	if (!sources_overlay(&job->sources, &overlay))
		return false;

	/* Only clang can be shown the files whose encoding we changed. */
	struct strlist command = toolchain_plain(settings, kind, overlay.count);
	strlist_extend(&command, &overlay);
	dependencies_request(settings, &command, &job->dependency_lists);
	strlist_add(&command, job->source);
	if (settings->goal != GOAL_DEPENDENCIES) {
		strlist_add(&command,
		    settings->goal == GOAL_PREPROCESS ? "-E" : "-c");
		if (output)
			STRLIST_ADD(&command, "-o", output);
	}
	return command_compile(settings, &command);
}

bool
compile_file(const struct settings *settings, const struct input *input,
    const char *output)
{
	struct settings own = *settings;
	struct job job = {.settings = &own, .source = input->name};
	bool cuda = input->kind == INPUT_CUDA;
	bool watched = settings->dependencies.manifest && !settings->dry_run;
	struct search search = {0};
	struct timespec start;

	clock_gettime(CLOCK_REALTIME, &start);
	if (watched) {
		struct strlist command = cuda
		    ? toolchain_cuda(settings, PASS_HOST)
		    : toolchain_plain(settings, input->kind, false);

		search = includes_start_search(&command);
	}
	sources_load(&job.sources, settings, input);
	return (cuda ? compile_cuda(&job, output)
		     : compile_plain(&job, input->kind, output)) &&
	    dependencies_write(settings, input->name, output,
		&job.dependency_lists) &&
	    (!watched ||
		dependencies_write_manifest(settings, &search,
		    &job.dependency_lists, &start));
}
