/*
 * Compiling one source file.
 */
#include "config.h"

#include <errno.h>
#include <string.h>

#include "cache/sha256.h"
#include "driver/pass.h"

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

static bool
write_result(const char *output, const struct strbuf *bytes)
{
	if (output)
		return file_write(output, bytes->data, bytes->size);
	return fwrite(bytes->data, 1, bytes->size, stdout) == bytes->size;
}

/* For -E, which gives the device's side, and for -M. */
static bool
preprocess_cuda(struct job *job, const char *output)
{
	bool lists = job->settings->goal == GOAL_DEPENDENCIES;
	struct clang_pass *passes[] = {&job->device, &job->host};
	struct strbuf text;

	for (int i = 0; i < (lists ? PASS_COUNT : 1); i++) {
		bool succeeded = clang_pass_preprocess(passes[i], job, i) &&
		    clang_pass_finish_preprocessing(passes[i]);

		diagnostics_print(&passes[i]->diagnostics, &job->printed);
		if (!succeeded)
			return false;
	}
	return lists || job->settings->dry_run ||
	    (read_result(job->device.output, &text) &&
		write_result(output, &text));
}

static bool
make_device_code(struct job *job, struct strbuf *code)
{
	const struct settings *settings = job->settings;
	const char *path = job->device.output;
	struct strbuf bitcode;

	if (settings->dry_run)
		return true;
	if ((settings->relocatable &&
		!bitcode_rewrite(path, bitcode_join_statics)) ||
	    (settings->goal == GOAL_IMAGE &&
		!bitcode_keep_static_constants(path)) ||
	    !read_result(path, &bitcode))
		return false;
	if (settings->as_unit) {
		*code = bitcode;
		return true;
	}
	if (!settings->relocatable || settings->goal == GOAL_IMAGE)
		return device_translate(settings, job->source, &bitcode, code);
	*code = device_wrap(settings, &bitcode);
	return true;
}

static bool
gcc_took_host_code(struct job *job)
{
	return gcc_pass_wait(&job->gcc);
}

static bool
device_pass_is_done(struct job *job)
{
	(void)job;
	return true;
}

static bool
start_clang_host(struct job *job)
{
	if (job->settings->verbose)
		fprintf(stderr,
		    "%s: clang compiles the host code, because %s\n", own_name,
		    job->gcc.refusal);
	return clang_pass_preprocess(&job->host, job, PASS_HOST) &&
	    clang_pass_compile(&job->host);
}

/* The host pass stopped at bitcode, so that we can change it. */
static bool
finish_managed(struct job *job)
{
	struct clang_pass *host = &job->host;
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

/* The path of the object that the device's code goes into, or null. */
static const char *
finish_host(struct job *job)
{
	struct device_symbols symbols = {0};

	if (!job->gcc.refusal && !job->settings->dry_run &&
	    !bitcode_list_symbols(job->device.output, &symbols))
		return NULL;
	if (gcc_pass_finish(&job->gcc, &symbols))
		return job->gcc.output;
	if (!job->gcc.refusal)
		return NULL;
	/* The device's side may lack a kernel that erased code instantiates. */
	if (job->device.repairs.erasures) {
		diagnostics_print(&job->device.erased, &job->printed);
		return NULL;
	}
	if ((!job->host.job && !start_clang_host(job)) ||
	    !clang_pass_finish(&job->host, device_pass_is_done) ||
	    (job->host.has_managed && !finish_managed(job)))
		return NULL;
	if (toolchain_gcc_version(job->settings))
		order_warn(&job->host.expansion, job->gcc.refusal);
	return job->host.output;
}

/* Run the passes at once, and translate while the host's is still going. */
static bool
compile_cuda(struct job *job, const char *output)
{
	const struct settings *settings = job->settings;
	bool with_host = settings->goal != GOAL_IMAGE;
	struct object result = {0};
	struct strbuf device_code = {0};

	job->id = make_id(settings, job->source);
	if (!clang_pass_preprocess(&job->device, job, PASS_DEVICE))
		return false;
	gcc_pass_preprocess(&job->gcc, job);
	if (!clang_pass_compile(&job->device))
		return false;
	gcc_pass_compile(&job->gcc);
	if ((with_host && job->gcc.refusal && !start_clang_host(job)) ||
	    !clang_pass_finish(&job->device, gcc_took_host_code) ||
	    !make_device_code(job, &device_code))
		return false;
	if (!with_host)
		return settings->dry_run || write_result(output, &device_code);

	const char *host = finish_host(job);
	if (!host || settings->dry_run)
		return host != NULL;
	if (!read_result(host, &result.bytes))
		return false;
	object_embed(&result, &device_code, job->id);
	object_pin_openmp(&result);
	return (!settings->device_debug ||
		   twin_add(settings, &device_code, &result)) &&
	    write_result(output, &result.bytes);
}

static bool
compile_plain(struct job *job, enum input_kind kind, const char *output,
    struct strlist *dependency_lists)
{
	const struct settings *settings = job->settings;

	if (settings->goal == GOAL_IMAGE)
		return print_error("%s has no device code", job->source);

	/* Only clang can be shown the files whose encoding we changed. */
	struct strlist command =
	    toolchain_plain(settings, kind, job->overlay.count);
	strlist_extend(&command, &job->overlay);
	dependencies_request(settings, &command, dependency_lists);
	strlist_add(&command, job->source);
	if (settings->goal != GOAL_DEPENDENCIES) {
		strlist_add(&command,
		    settings->goal == GOAL_PREPROCESS ? "-E" : "-c");
		if (output)
			STRLIST_ADD(&command, "-o", output);
	}
	return command_compile(settings, &command);
}

static bool
compile_job(struct job *job, enum input_kind kind, const char *output,
    struct strlist *dependency_lists)
{
	enum goal goal = job->settings->goal;

	if (!sources_overlay(&job->sources, &job->overlay))
		return false;
	if (kind != INPUT_CUDA)
		return compile_plain(job, kind, output, dependency_lists);

	bool succeeded = goal == GOAL_PREPROCESS || goal == GOAL_DEPENDENCIES
	    ? preprocess_cuda(job, output)
	    : compile_cuda(job, output);

	strlist_extend(dependency_lists, &job->device.dependency_lists);
	strlist_extend(dependency_lists,
	    job->host.job ? &job->host.dependency_lists
			  : &job->gcc.dependency_lists);
	return succeeded;
}

bool
compile_file(const struct settings *settings, const struct input *input,
    const char *output)
{
	struct settings own = *settings;
	struct job job = {.settings = &own,
	    .source = input->name,
	    .output = output};
	struct strlist lists = {0};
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
	return compile_job(&job, input->kind, output, &lists) &&
	    dependencies_write(settings, input->name, output, &lists) &&
	    (!watched ||
		dependencies_write_manifest(settings, &search, &lists, &start));
}

bool
compile_headers(const struct settings *settings)
{
	struct settings own = *settings;
	struct job job = {.settings = &own, .source = "/dev/null"};

	gcc_pass_preprocess(&job.gcc, &job);
	return precompiled_find(settings, PASS_DEVICE) &&
	    precompiled_find(settings, PASS_HOST) &&
	    (job.gcc.refusal || gcc_pass_precompile(&job.gcc));
}
