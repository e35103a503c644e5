/*
 * The host's side of a CUDA file, through the user's own gcc as under nvcc.
 *
 *   x.cu -- gcc -E -- host_text.c -- gcc -S -- assembly.c -- as -- x.o
 *
 * Whatever goes wrong here is a refusal, not an error: clang then compiles the
 * host's side, and gives the messages if the fault is the program's.
 */
#include "config.h"

#include <string.h>

#include "driver/pass.h"

static void
start(struct gcc_pass *p, const char *goal, const char *input,
    const char *output)
{
	p->output = process_temporary(output);
	p->log = process_temporary("log");
	if (command_wants_colours())
		strlist_add(&p->command, "-fdiagnostics-color");
	STRLIST_ADD(&p->command, goal, input, "-o", p->output);
	p->child = command_start(p->job->settings, &p->command, p->log);
}

static void
print_log(const struct gcc_pass *p)
{
	struct strbuf text;

	if (file_read(p->log, &text))
		fputs(text.data, stderr);
}

/* Its warnings are the user's to heed, where -Werror says so. */
static void
judge(struct gcc_pass *p, bool failed)
{
	bool permissive =
	    strlist_has(&p->job->settings->host_options, "-fpermissive");
	struct diagnostics all = diagnostics_read(p->log);

	for (size_t i = 0; i < all.count && !p->refusal; i++) {
		const struct diagnostic *d = &all.items[i];

		if (d->error && strstr(d->error, "[-Werror"))
			p->fatal = true;
		else if ((d->error && failed) ||
		    (!permissive && strstr(d->heading, "[-fpermissive]")))
			p->refusal = str_format("gcc says %s", d->heading);
	}
	p->fatal &= !p->refusal;
	if (failed && !p->refusal && !p->fatal)
		p->refusal = "gcc failed";
}

static bool
finish(struct gcc_pass *p)
{
	if (p->child)
		judge(p, p->child < 0 || process_wait(p->child) != 0);
	p->child = 0;
	return !p->refusal && !p->fatal;
}

void
gcc_pass_preprocess(struct gcc_pass *p, struct job *job)
{
	const struct settings *settings = job->settings;

	*p = (struct gcc_pass){
	    .job = job,
	    .macro_count = settings->preprocessor.count,
	};
	if (settings->goal == GOAL_IMAGE)
		p->refusal = "there is to be no host code";
	else if (!toolchain_gcc_version(settings))
		p->refusal = "the host's compiler is not gcc";
	else if (job->sources.recoded)
		p->refusal = "gcc cannot read the encoding of one of its files";
	if (p->refusal)
		return;

	struct settings marked = toolchain_mark_prelude(settings);
	p->command = toolchain_gcc(&marked);
	dependencies_request(settings, &p->command, &p->dependency_lists);
	STRLIST_ADD(&p->command, "-x", "c++");
	start(p, "-E", job->source, "host.ii");
}

/* gcc names a file such as x.gcno after its output, which here is temporary. */
static void
name_side_files(struct gcc_pass *p)
{
	const struct job *job = p->job;
	const char *program = job->settings->output;
	const char *stem = job->settings->goal == GOAL_OBJECT
	    ? path_without_suffix(job->output)
	    : str_format("%s-%s", program ? program : "a",
		  path_without_suffix(path_base(job->source)));

	STRLIST_ADD(&p->command, "-dumpbase", path_absolute(stem));
}

static void
start_compile(struct gcc_pass *p)
{
	const struct settings *settings = p->job->settings;
	const char *input = process_temporary("host.ii");

	if (!settings->dry_run) {
		struct strbuf text = host_text_join(&p->expansion, &p->names,
		    p->precompiled
			? str_format("#pragma GCC pch_preprocess \"%s\"",
			      p->precompiled)
			: host_text_of_prelude(&p->expansion));

		p->fatal = !file_write(input, text.data, text.size);
	}
	p->command = toolchain_gcc(settings);
	name_side_files(p);
	/* nvcc rewrites their declarations, some of which gcc would not take. */
	if (p->names.has_library)
		strlist_add(&p->command, "-fpermissive");
	STRLIST_ADD(&p->command, "-x", "c++-cpp-output");
	if (!p->fatal)
		start(p, "-S", input, "host.s");
}

/* clang gives those that are on the device's side too. */
static void
print_preprocessor_warnings(struct gcc_pass *p)
{
	const struct diagnostics *device =
	    &p->job->device.preprocessor_warnings;
	struct diagnostics all = diagnostics_read(p->log), own = {0};

	for (size_t i = 0; i < all.count; i++) {
		struct location at = all.items[i].location;
		bool shared = !at.file;

		for (size_t j = 0; !shared && j < device->count; j++)
			shared = device->items[j].location.line == at.line;
		if (!shared)
			*APPEND(own.items, own.count) = all.items[i];
	}
	diagnostics_print(&own, &p->job->printed);
}

void
gcc_pass_compile(struct gcc_pass *p)
{
	const struct settings *settings = p->job->settings;

	if (!finish(p))
		return;
	if (!settings->dry_run) {
		p->refusal = expansion_read(&p->expansion, p->output)
		    ? host_text_make(&p->expansion, settings->relocatable,
			  &p->names)
		    : "gcc gives no line markers";
		if (p->refusal)
			return;
		print_preprocessor_warnings(p);
		p->precompiled = gcc_prelude_find(settings, &p->expansion);
	}
	start_compile(p);
}

bool
gcc_pass_precompile(struct gcc_pass *p)
{
	return finish(p) && expansion_read(&p->expansion, p->output) &&
	    gcc_prelude_find(p->job->settings, &p->expansion);
}

static bool
refused_precompiled(const struct gcc_pass *p)
{
	struct strbuf log;

	return p->refusal && p->precompiled && file_read(p->log, &log) &&
	    (strstr(log.data, "PCH") || strstr(log.data, "precompiled") ||
		strstr(log.data, ".gch"));
}

bool
gcc_pass_wait(struct gcc_pass *p)
{
	finish(p);
	/* A repair of the device's side has defined a macro. */
	if (p->macro_count != p->job->settings->preprocessor.count) {
		gcc_pass_preprocess(p, p->job);
		gcc_pass_compile(p);
		finish(p);
	}
	if (refused_precompiled(p)) {
		p->refusal = p->precompiled = NULL;
		start_compile(p);
		finish(p);
	}
	return !p->refusal;
}

bool
gcc_pass_finish(struct gcc_pass *p, const struct device_symbols *device)
{
	const struct settings *settings = p->job->settings;
	const struct strlist *options = &settings->host_options;
	struct strbuf assembly;

	if (!gcc_pass_wait(p))
		return false;
	if (!p->fatal && !settings->dry_run) {
		file_read(p->output, &assembly);
		p->refusal = assembly_complete(&assembly, &p->names, device,
		    settings->relocatable ? p->job->id : NULL);
		if (p->refusal)
			return false;
		p->fatal = !file_write(p->output, assembly.data, assembly.size);
	}
	print_log(p);
	if (p->fatal)
		return false;

	p->command = (struct strlist){0};
	toolchain_host(settings, &p->command);
	for (size_t i = 0; i < options->count; i++)
		if (has_prefix(options->items[i], "-Wa,") ||
		    has_prefix(options->items[i], "-m") ||
		    has_prefix(options->items[i], "-gdwarf"))
			strlist_add(&p->command, options->items[i]);
	start(p, "-c", p->output, "host.o");
	return finish(p);
}
