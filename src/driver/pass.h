/*
 * The passes over one CUDA file, which compile.c runs side by side.  A function
 * that starts a compiler does not wait for it.
 */
#ifndef HEDDLE_DRIVER_PASS_H
#define HEDDLE_DRIVER_PASS_H

#include "driver/bitcode/bitcode.h"
#include "driver/dialect/dialect.h"
#include "driver/driver.h"

struct job;

struct clang_pass {
	struct job *job;
	enum pass pass;
	struct strlist command;
	pid_t child;
	const char *output;
	const char *log;
	struct strlist dependency_lists;

	struct expansion expansion;
	struct repairs repairs;
	bool reads_expansion;
	bool without_precompiled;
	bool has_managed; /* so the host's output is bitcode */

	struct diagnostics diagnostics;
	struct diagnostics preprocessor_warnings;
	struct diagnostics unrepaired; /* from the file itself */
	struct diagnostics erased;     /* those that first had code erased */
};

struct gcc_pass {
	struct job *job;
	struct strlist command;
	pid_t child;
	const char *output;
	const char *log;
	struct strlist dependency_lists;
	size_t macro_count; /* of the settings that it began with */
	struct expansion expansion;
	struct host_names names;
	const char *precompiled;
	const char *refusal; /* why clang has to compile the host's side */
	bool fatal;	     /* it has failed, and clang must not try */
};

struct job {
	struct settings *settings; /* a copy, which repairs may change */
	const char *source;
	const char *output;
	const char *id;
	struct sources sources;
	struct strlist overlay;
	struct strlist printed;
	struct clang_pass device;
	struct gcc_pass gcc;
	struct clang_pass host; /* only where gcc will not do */
};

/* clang_pass.c: the steps, in their order. */

bool clang_pass_preprocess(struct clang_pass *p, struct job *job,
    enum pass pass);
/* Only where preprocessing is all that is wanted. */
bool clang_pass_finish_preprocessing(struct clang_pass *p);
bool clang_pass_compile(struct clang_pass *p);
/*
 * Prints the messages.  After an error it asks whether the other side's code has
 * been, or will be, judged by another compile.
 */
bool clang_pass_finish(struct clang_pass *p, bool (*trust)(struct job *job));

/* gcc_pass.c: the same.  Once there is a refusal, the steps do nothing. */

void gcc_pass_preprocess(struct gcc_pass *p, struct job *job);
void gcc_pass_compile(struct gcc_pass *p);
/* In place of that step and the rest, for --precompile-headers. */
bool gcc_pass_precompile(struct gcc_pass *p);
/* May be repeated.  True if there is no refusal. */
bool gcc_pass_wait(struct gcc_pass *p);
/* Leaves an object as the output.  False after a refusal, or a fatal error. */
bool gcc_pass_finish(struct gcc_pass *p, const struct device_symbols *device);

/* gcc_prelude.c */

/* Find or make gcc's precompiled copy of the prelude.  Null if there is none. */
const char *gcc_prelude_find(const struct settings *settings,
    const struct expansion *expansion);

/* assembly.c */

/*
 * Make gcc's assembly register its kernels and variables, as clang's host code
 * does.  The id is null without -dc.  Returns null, or why that cannot be done.
 */
const char *assembly_complete(struct strbuf *assembly,
    const struct host_names *names, const struct device_symbols *device,
    const char *id);

/* mangling.c */

/* The name in a symbol, as in "outer::fill"; "" if it is not so simple. */
const char *mangling_path(const char *symbol);
/* The symbol less what gcc and clang, with or without -dc, write differently. */
const char *mangling_key(const char *symbol);
/* What clang calls the stub of the kernel. */
const char *mangling_stub(const char *symbol);
bool mangling_has_lambda(const char *symbol);

#endif
