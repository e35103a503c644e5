/*
 * The job behind nvrtcCompileProgram.  The source and its headers become files in
 * a private directory, whose name is then kept out of everything that results.
 */
#include "config.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cache/cache.h"
#include "cache/sha256.h"
#include "driver/bitcode/bitcode.h"
#include "driver/driver.h"

#define CACHE_KIND "nvrtc"

struct job {
	const struct message *request;
	struct part source;
	struct settings settings;
	const char *root, *path; /* the directory, and the source in it */
	bool wants_image;
	bool all_on_device;
	bool beside_source; /* it may include files from beside its name */
};

/* Options */

static bool
is_one_of(const char *option, const char *names)
{
	size_t length = strcspn(option, "=");
	const char *bare = str_copy(option, length);

	return *bare == '-' &&
	    strstr(names, str_format(" %s ", bare + strspn(bare, "-")));
}

/* Unlike nvcc's, these take one value, in which a comma is a comma. */
static bool
take_whole(const char *option, struct options *options)
{
	static const struct {
		const char *prefix;
		enum option_id id;
	} kinds[] = {
	    {"-D", OPTION_DEFINE},
	    {"--define-macro=", OPTION_DEFINE},
	    {"-I", OPTION_INCLUDE_PATH},
	    {"--include-path=", OPTION_INCLUDE_PATH},
	};

	for (size_t i = 0; i < COUNT_OF(kinds); i++) {
		if (!has_prefix(option, kinds[i].prefix))
			continue;

		const char *value = option + strlen(kinds[i].prefix);
		if (!*(value += strspn(value, " =")))
			return false;
		*APPEND(options->items, options->count) =
		    (struct option){kinds[i].id, value};
		return true;
	}
	return false;
}

/* Takes those that nvcc does not have. */
static bool
take_own(struct job *job, const char *option)
{
	if (is_one_of(option,
		" device-as-default-execution-space default-device "))
		job->all_on_device = true;
	else if (is_one_of(option, " no-source-include "))
		job->beside_source = false;
	else
		return is_one_of(option,
		    " builtin-initializer-list builtin-move-forward create-pch"
		    " device-float128 device-int128 instantiate-templates-in-pch"
		    " minimal modify-stack-limit no-cache pch pch-dir"
		    " pch-messages pch-verbose use-pch version-ident dQ ");
	return true;
}

static bool
check_options(struct job *job, struct options *options)
{
	static const bool allowed[OPTION_REFUSED + 1] = {
	    [OPTION_DEVICE_C] = true,
	    [OPTION_DEVICE_W] = true,
	    [OPTION_RDC] = true,
	    [OPTION_STANDARD] = true,
	    [OPTION_DEFINE] = true,
	    [OPTION_UNDEFINE] = true,
	    [OPTION_INCLUDE_PATH] = true,
	    [OPTION_PRE_INCLUDE] = true,
	    [OPTION_DEVICE_DEBUG] = true,
	    [OPTION_DEVICE_OPTIMIZE] = true,
	    [OPTION_FAST_MATH] = true,
	    [OPTION_FMAD] = true,
	    [OPTION_ARCH] = true,
	    [OPTION_NO_WARNINGS] = true,
	    [OPTION_WNO_DEPRECATED] = true,
	    [OPTION_IGNORED] = true,
	};

	for (size_t i = 0; i < options->count; i++) {
		const struct option *option = &options->items[i];

		if (option->id == OPTION_UNKNOWN)
			return options_reject(option->value);
		if (!allowed[option->id])
			return print_error(
			    "NVRTC takes no files, and only options for device code");
		if (option->id == OPTION_ARCH)
			job->wants_image = has_prefix(option->value, "sm_");
	}
	return true;
}

/* NVRTC has no headers, so clients bring NVIDIA's.  Ours must come first. */
static void
demote_copied_headers(struct settings *settings)
{
	struct strlist *list = &settings->preprocessor;

	for (size_t i = 0; i + 1 < list->count; i++)
		if (!strcmp(list->items[i], "-I") &&
		    file_is_regular(
			str_format("%s/cuda_fp16.hpp", list->items[i + 1])))
			list->items[i] = "-idirafter";
}

static bool
read_options(struct job *job)
{
	struct strlist others = {0};
	struct options options = {0};
	struct part part;

	for (size_t at = 0; message_next(job->request, &at, &part);) {
		const char *option = part.name + strspn(part.name, " ");

		if (part.kind != PART_OPTION || !*option ||
		    take_own(job, option))
			continue;
		/* The order of -D and -U counts. */
		if (has_prefix(option, "-D") ||
		    has_prefix(option, "--define")) {
			if (!options_parse(&others, &options))
				return false;
			others = (struct strlist){0};
		}
		if (!take_whole(option, &options))
			strlist_add_words(&others, option);
	}
	if (!options_parse(&others, &options) ||
	    !check_options(job, &options) ||
	    !settings_read(&options, &job->settings) ||
	    !settings_add_cccl(&job->settings))
		return false;
	demote_copied_headers(&job->settings);
	return true;
}

/* Files */

static bool
write_below_root(const struct job *job, const char *path, const char *text)
{
	char *directory = str_format("%s", path);

	for (char *end = directory + strlen(job->root); end;
	    end = strchr(end + 1, '/')) {
		*end = '\0';
		if (mkdir(directory, S_IRWXU) == 0)
			process_remove_at_exit(str_format("%s", directory));
		*end = '/';
	}
	process_remove_at_exit(path);
	return file_write(path, text, strlen(text));
}

static bool
write_header(struct job *job, const struct part *header)
{
	const char *sought = *header->name == '/'
	    ? header->name
	    : str_format("%s/%s", job->root, header->name);
	const char *path = path_absolute(sought);

	if (has_prefix(path, str_format("%s/", job->root)))
		return write_below_root(job, path, header->bytes);

	/* Its name leads outside, so clang is told to imagine it there. */
	path = process_temporary("header");
	STRLIST_ADD(&job->settings.warnings, "-Xclang", "-remap-file",
	    "-Xclang", str_format("%s;%s", sought, path));
	return file_write(path, header->bytes, header->size);
}

static bool
write_files(struct job *job)
{
	struct strbuf text = {0};
	struct part part;
	unsigned names = 0;

	strbuf_add_text(&text, job->source.bytes);
	for (size_t at = 0; message_next(job->request, &at, &part);)
		if (part.kind == PART_HEADER && !write_header(job, &part))
			return false;
		else if (part.kind == PART_NAME)
			strbuf_printf(&text,
			    "\n\nextern \"C\" { __device__ auto *" NAME_PREFIX
			    "%u = %s; }\n",
			    names++, part.name);
	if (job->all_on_device) {
		const char *path =
		    str_format("%s/heddle_all_on_device.h", job->root);

		strlist_add(&job->settings.pre_includes, path);
		if (!write_below_root(job, path,
			"#pragma clang force_cuda_host_device begin\n"))
			return false;
	}
	return write_below_root(job, job->path, text.data);
}

/* A precompiled header does not depend on the list of warnings. */
static void
adapt_settings(struct job *job)
{
	struct settings *settings = &job->settings;

	settings->goal = GOAL_IMAGE;
	settings->as_unit = true;
	settings->dependencies.manifest = process_temporary("manifest");
	strlist_add(&settings->preprocessor, "-D__CUDACC_RTC__");
	STRLIST_ADD(&settings->warnings, "-idirafter", job->root,
	    str_format("-ffile-prefix-map=%s/=", job->root));
	strlist_add(&settings->include_paths, job->root);
	if (job->beside_source) {
		const char *directory = path_directory(job->source.name);

		STRLIST_ADD(&settings->warnings, "-iquote", directory);
		strlist_add(&settings->include_paths, directory);
	}
}

/* Compiling */

static bool
add_results(const struct job *job, const char *unit, struct message *reply)
{
	const struct settings *settings = &job->settings;
	struct strlist symbols = {0};
	struct strbuf bitcode, image;
	struct part part;
	size_t names = 0;

	if (!bitcode_take_names(unit, &symbols) || !file_read(unit, &bitcode))
		return false;
	for (size_t at = 0; message_next(job->request, &at, &part);) {
		if (part.kind != PART_NAME)
			continue;
		if (names == symbols.count || !*symbols.items[names])
			return print_error(
			    "'%s' is neither a kernel nor a variable's address",
			    part.name);
		message_add(reply, PART_NAME, part.name, symbols.items[names],
		    strlen(symbols.items[names]));
		names++;
	}

	struct strbuf text = carrier_write(&bitcode, device_flags(settings),
	    settings->architecture);
	message_add(reply, PART_TEXT, "", text.data, text.size);
	if (!job->wants_image)
		return true;
	/* Code that is still to be linked stays a unit, with its NUL. */
	if (settings->relocatable)
		image =
		    (struct strbuf){.data = text.data, .size = text.size + 1};
	else if (!device_translate(settings, job->source.name, &bitcode,
		     &image))
		return false;
	message_add(reply, PART_IMAGE, "", image.data, image.size);
	return true;
}

static void
add_log(const struct job *job, struct message *reply)
{
	const char *root = str_format("%s/", job->root);
	const char *rest = jit_errors().data;
	struct strbuf log = {0};

	for (const char *found; (found = strstr(rest, root));) {
		bool is_source =
		    has_prefix(found, str_format("%s:", job->path));

		strbuf_add(&log, rest, found - rest);
		strbuf_add_text(&log, is_source ? job->source.name : "");
		rest = found + strlen(is_source ? job->path : root);
	}
	strbuf_add_text(&log, rest);
	message_add(reply, PART_LOG, "", log.data, log.size);
}

/* The cache.  An entry is a manifest of the files that were read, and a reply. */

static void
make_key(const struct message *request, char key[SHA256_TEXT_SIZE])
{
	static const char *const variables[] = {"CPATH", "CPLUS_INCLUDE_PATH"};
	struct sha256 hash;

	sha256_start(&hash);
	sha256_add_text(&hash, file_version("/proc/self/exe"));
	sha256_add_text(&hash, file_version(HEDDLE_CLANG));
	sha256_add_text(&hash, path_absolute("."));
	for (size_t i = 0; i < COUNT_OF(variables); i++) {
		const char *value = getenv(variables[i]);

		sha256_add_text(&hash, value ? value : "");
	}
	sha256_add(&hash, request->bytes, request->size);
	sha256_finish(&hash, key);
}

static bool
load(const char *key, struct message *reply)
{
	struct strbuf entry = {0};
	struct part part;
	size_t size;
	void *bytes = cache_load(CACHE_KIND, key, &size);

	if (!bytes)
		return false;
	strbuf_add(&entry, bytes, size);
	free(bytes);

	size_t at = manifest_check(&entry);
	if (!at)
		return false;
	while (message_next(&(struct message){entry.data, entry.size, false},
	    &at, &part))
		message_add(reply, part.kind, part.name, part.bytes, part.size);
	return true;
}

static void
store(const struct job *job, const char *key, const struct message *reply)
{
	struct strbuf manifest;

	if (!file_read(job->settings.dependencies.manifest, &manifest) ||
	    !manifest.size || reply->failed)
		return;

	/* The key stands for the files of the request. */
	struct strbuf entry = manifest_without(&manifest, job->root);
	manifest_end(&entry);
	strbuf_add(&entry, reply->bytes, reply->size);
	cache_store(CACHE_KIND, key, entry.data, entry.size);
}

enum verdict
nvrtc_compile(const struct message *request, struct message *reply)
{
	struct job job = {.request = request, .beside_source = true};
	char key[SHA256_TEXT_SIZE];

	toolchain_clean_environment();
	make_key(request, key);
	if (load(key, reply))
		return VERDICT_DONE;
	if (!read_options(&job))
		return VERDICT_BAD_OPTION;
	message_find(request, PART_SOURCE, &job.source);

	const char *unit = process_temporary("unit.bc");
	const char *base = path_base(job.source.name);

	job.root = process_temporary("source");
	job.path = str_format("%s/%s", job.root,
	    base[strspn(base, ".")] ? base : "default_program");
	adapt_settings(&job);

	bool done = write_files(&job) &&
	    compile_file(&job.settings, &(struct input){INPUT_CUDA, job.path},
		unit) &&
	    add_results(&job, unit, reply);

	add_log(&job, reply);
	if (done)
		store(&job, key, reply);
	return done ? VERDICT_DONE : VERDICT_FAILED;
}
