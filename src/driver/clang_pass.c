/*
 * One of clang's passes over a CUDA file.
 *
 * The file is preprocessed first, to see whether it needs edits.  Most need none,
 * and clang then reads the file itself, so that its messages can show macros.
 * Otherwise, or after an error, clang reads the expansion, which is repaired for
 * as long as that helps.
 */
#include "config.h"

#include <string.h>

#include "driver/pass.h"

/* One repair can uncover the need for another. */
#define MAX_ATTEMPTS 10

static struct strlist
file_command(const struct clang_pass *p)
{
	struct settings settings = toolchain_mark_prelude(p->job->settings);
	struct strlist command = toolchain_cuda(&settings, p->pass);

	toolchain_gnu_version(&settings, &command);
	strlist_extend(&command, &p->job->overlay);
	return command;
}

/* clang sees the expansion under the file's name, which it records. */
static bool
expansion_command(struct clang_pass *p)
{
	struct settings settings = *p->job->settings;
	const struct strlist *host = &p->job->settings->host_options;
	struct source text = {
	    .text = expansion_text(&p->expansion),
	    .copy = process_temporary("expansion"),
	};

	settings.pre_includes = settings.host_options = (struct strlist){0};
	for (size_t i = 0; i < host->count; i++) {
		if (strcmp(host->items[i], "-include") == 0)
			i++;
		else if (!has_prefix(host->items[i], "-include"))
			strlist_add(&settings.host_options, host->items[i]);
	}
	p->command = toolchain_cuda(&settings, p->pass);
	/* The rest are for what a macro's expansion would have excused. */
	STRLIST_ADD(&p->command, "-Wno-gnu-line-marker", "-Wno-keyword-macro",
	    "-Wno-reserved-macro-identifier", "-Wno-builtin-macro-redefined",
	    "-Wno-unused-value", "-Wno-tautological-compare",
	    "-Wno-self-assign", "-Wno-constant-logical-operand",
	    "-Wno-array-bounds");
	if (p->repairs.erasures)
		STRLIST_ADD(&p->command, "-Wno-unused", "-Wno-unused-parameter",
		    "-Wno-return-type", "-Wno-uninitialized");
	if (p->repairs.late_templates)
		STRLIST_ADD(&p->command, "-fdelayed-template-parsing",
		    "-Wno-delayed-template-parsing-in-cxx20");
	strlist_add(&text.names, path_absolute(p->job->source));
	return sources_overlay(&(struct sources){.first = &text}, &p->command);
}

static bool
start(struct clang_pass *p, const char *goal)
{
	p->output = process_temporary(p->pass == PASS_HOST ? "host" : "device");
	p->log = process_temporary("log");
	if (command_wants_colours())
		strlist_add(&p->command, "-fcolor-diagnostics");
	STRLIST_ADD(&p->command, goal, "-fno-temp-file", p->job->source, "-o",
	    p->output);
	p->child = command_start(p->job->settings, &p->command, p->log);
	return p->child >= 0;
}

static bool
finish(struct clang_pass *p)
{
	bool succeeded = p->child >= 0 && command_finish(p->child, &p->command);

	p->child = 0;
	p->diagnostics = diagnostics_read(p->log);
	return succeeded;
}

static bool
start_compile(struct clang_pass *p)
{
	const struct settings *settings = p->job->settings;
	const char *cuid = str_format("-cuid=%s", p->job->id);
	const char *precompiled = p->without_precompiled || settings->dry_run
	    ? NULL
	    : precompiled_find(settings, p->pass);

	if (!p->reads_expansion)
		p->command = file_command(p);
	else if (!expansion_command(p))
		return false;
	if (precompiled)
		STRLIST_ADD(&p->command, "-Xclang", "-include-pch", "-Xclang",
		    precompiled);
	if (settings->relocatable)
		STRLIST_ADD(&p->command, cuid, "-Xclang", cuid);
	if (p->pass == PASS_HOST) {
		const char *placeholder = process_temporary("placeholder");

		if (!file_write(placeholder, "-", 1))
			return false;
		STRLIST_ADD(&p->command, "-Xclang", "-fcuda-include-gpubinary",
		    "-Xclang", placeholder);
	}
	if (p->pass == PASS_HOST && p->has_managed)
		STRLIST_ADD(&p->command, "-emit-llvm", "-Xclang",
		    "-disable-llvm-passes");
	return start(p, "-c");
}

bool
clang_pass_preprocess(struct clang_pass *p, struct job *job, enum pass pass)
{
	enum goal goal = job->settings->goal;

	*p = (struct clang_pass){.job = job, .pass = pass};
	p->command = file_command(p);
	dependencies_request(job->settings, &p->command, &p->dependency_lists);
	if (goal != GOAL_PREPROCESS && goal != GOAL_DEPENDENCIES)
		strlist_add(&p->command, "-D__HEDDLE_EXPANDING");
	return start(p, "-E");
}

bool
clang_pass_finish_preprocessing(struct clang_pass *p)
{
	bool succeeded = finish(p);

	if (!succeeded && repair_settings(&p->diagnostics, p->job->settings))
		return clang_pass_preprocess(p, p->job, p->pass) &&
		    clang_pass_finish_preprocessing(p);
	return succeeded;
}

/* If the preprocessor failed, the compile says so, among the other errors. */
bool
clang_pass_compile(struct clang_pass *p)
{
	struct expansion *e = &p->expansion;
	bool relocatable = p->job->settings->relocatable;
	enum space side = p->pass == PASS_HOST ? SPACE_HOST : SPACE_DEVICE;

	if (clang_pass_finish_preprocessing(p) &&
	    expansion_read(e, p->output)) {
		leniency_rewrite(e, side, relocatable);
		expansion_update(e);
		leniency_rewrite_for_clang(e, relocatable);
		expansion_update(e);
		p->has_managed = expansion_has(e, "__managed__");
		p->reads_expansion = e->edited;
		p->preprocessor_warnings = p->diagnostics;
		p->repairs = (struct repairs){.expansion = e,
		    .side = side,
		    .relocatable = relocatable};
	}
	return start_compile(p);
}

/* If clang will not have the precompiled header, do without. */
static bool
drop_precompiled(struct clang_pass *p)
{
	for (size_t i = 0; i < p->diagnostics.count; i++) {
		const char *error = p->diagnostics.items[i].error;

		if (error && !p->without_precompiled &&
		    (strstr(error, "precompiled") || strstr(error, "PCH") ||
			strstr(error, "AST file"))) {
			p->without_precompiled = true;
			return true;
		}
	}
	return false;
}

/* Whether another compile may fare better. */
static bool
repair(struct clang_pass *p)
{
	if (drop_precompiled(p))
		return true;
	if (!p->repairs.expansion)
		return false;
	if (!p->reads_expansion) {
		p->unrepaired = p->diagnostics;
		p->reads_expansion = true;
		return true;
	}

	struct diagnostics before = p->diagnostics;
	bool had_erased = p->repairs.erasures;
	bool repaired = repair_errors(&p->diagnostics, &p->repairs);

	/* The file's own errors are the plainer ones. */
	if (!expansion_update(&p->expansion) && !p->expansion.edited &&
	    !repaired)
		p->diagnostics = p->unrepaired;
	if (!had_erased && p->repairs.erasures)
		p->erased = before;
	return repaired;
}

bool
clang_pass_finish(struct clang_pass *p, bool (*trust)(struct job *job))
{
	for (int attempt = 1; !finish(p); attempt++) {
		if (repair_settings(&p->diagnostics, p->job->settings)) {
			if (!clang_pass_preprocess(p, p->job, p->pass) ||
			    !clang_pass_compile(p))
				return false;
			continue;
		}
		p->repairs.trust_other_side = trust(p->job);
		if (attempt >= MAX_ATTEMPTS || !p->diagnostics.count ||
		    !repair(p) || !start_compile(p)) {
			diagnostics_print(&p->diagnostics, &p->job->printed);
			return false;
		}
	}
	if (p->reads_expansion)
		diagnostics_print(&p->preprocessor_warnings, &p->job->printed);
	diagnostics_print(&p->diagnostics, &p->job->printed);
	return true;
}
