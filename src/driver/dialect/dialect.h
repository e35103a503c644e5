/*
 * The edits that let clang and gcc read a CUDA file as nvcc does.
 *
 * Nearly all are made in an expansion: the preprocessor's output for one side,
 * in which CUDA's qualifiers are still words and no macro hides anything.
 *
 *	expansion.c  reads one, and writes it back
 *	outline.c    finds its functions and variables
 *	spaces.c     settles where each function runs
 *	rewrite.c, placement.c, leniency.c  edit what shows in the tokens
 *	repair.c     edits what shows in clang's errors
 *	host_text.c  makes plain C++ of the host's side
 *
 * The few that must come before the preprocessor are made in copies of the
 * user's files, which clang sees under the names of the originals.  No edit
 * moves anything to another line.
 */
#ifndef HEDDLE_DRIVER_DIALECT_H
#define HEDDLE_DRIVER_DIALECT_H

#include "driver/options/options.h"

enum token_kind {
	TOKEN_WORD, /* an identifier, a keyword or a number */
	TOKEN_LITERAL,
	TOKEN_MARK, /* one character of punctuation */
};

struct token {
	enum token_kind kind;
	size_t offset;
	size_t length;
	/* 0 in ordinary code; the tokens of one directive share a number. */
	size_t directive;
	size_t partner; /* the other bracket of a pair, or else itself */
};

/* In place of a token's index. */
#define NO_TOKEN ((size_t)-1)

struct edit {
	size_t offset;
	size_t removed;
	const char *inserted;
};

struct source {
	struct source *next;
	struct strlist names; /* absolute: each way that it is reached */
	struct strbuf text;
	struct token *tokens;
	size_t token_count;
	struct edit *edits; /* not yet applied to the text */
	size_t edit_count;
	const char *copy; /* where the text is written, once it differs */
	bool expanded;	  /* so its line markers are not tokens */
};

struct sources {
	struct source *first;
	bool recoded; /* so only clang can read them */
};

/* lexer.c */

void lexer_split(struct source *source);

/* tokens.c */

/* False for an index past either end. */
bool token_is(const struct source *source, size_t index, const char *text);
bool token_is_word(const struct source *source, size_t index);
/* The words are as in "struct class union". */
bool token_is_any(const struct source *source, size_t index, const char *words);
/* Whether it starts an operator of two marks, such as "::". */
bool token_is_pair(const struct source *source, size_t index, const char *pair);
const char *token_text(const struct source *source, size_t index);
/* Those from first up to end, on one line. */
const char *tokens_text(const struct source *source, size_t first, size_t end);
/* The next token, or the one after the brackets that this one opens. */
size_t token_skip(const struct source *source, size_t index);
/* The > that closes the template arguments which this < opens, or NO_TOKEN. */
size_t token_angle_end(const struct source *source, size_t open);
/* The reverse. */
size_t token_angle_start(const struct source *source, size_t close);
/* The first token of the statement or declaration that holds this one. */
size_t token_statement_start(const struct source *source, size_t index);
/* The next of these words or marks outside brackets, or what ends the search. */
size_t token_find(const struct source *source, size_t from, const char *words);

/* encoding.c */

/* Turn UTF-16 into UTF-8, and the like.  True if the text changed. */
bool encoding_normalize(struct strbuf *text);

/* edit.c */

void source_edit(struct source *source, size_t offset, size_t removed,
    const char *inserted);
void source_insert(struct source *source, size_t before, const char *text);
void source_append(struct source *source, size_t after, const char *text);
void source_replace(struct source *source, size_t index, const char *text);
/* Replace a token with spaces, so that columns stay as they are. */
void source_blank(struct source *source, size_t index);
/* Remove the tokens from first up to end, and the edits among them. */
void source_erase(struct source *source, size_t first, size_t end);
/* Apply the queued edits to the text.  True if there were any. */
bool source_apply_edits(struct source *source);

/* launch.c */

/* Whether the token starts the <<< of a launch. */
bool launch_opens(const struct source *source, size_t index);
/* The first token of the kernel's name or pointer that ends before this one. */
size_t launch_kernel_start(const struct source *source, size_t end);
/* The >>> that goes with the <<<, if arguments follow it; or else NO_TOKEN. */
size_t launch_close(const struct source *source, size_t open);

/* rewrite.c */

/* Queue the edits that need no macro expanded. */
void rewrite_spelling(struct source *source);

/* source.c */

/* Read a file and the user's headers that it includes, and rewrite them. */
void sources_load(struct sources *sources, const struct settings *settings,
    const struct input *input);
/* Apply all edits, and add the options that show clang the results. */
bool sources_overlay(struct sources *sources, struct strlist *options);

/* diagnostics.c */

struct location {
	const char *file; /* null if there is none */
	size_t line;
	size_t column;
};

struct note {
	const char *message;
	struct location location;
};

/* A warning or an error, with its notes and quoted source. */
struct diagnostic {
	struct strbuf text;
	struct strbuf plain; /* the text, without colours */
	const char *heading; /* its first line of that */
	const char *error;   /* the message, if it is an error */
	struct location location;
	struct location in_user_code; /* the first outside libraries */
	struct note *notes;
	size_t note_count;
};

struct diagnostics {
	struct diagnostic *items;
	size_t count;
};

struct diagnostics diagnostics_read(const char *path);
/* Print those whose headings are not in printed, and add them to it. */
void diagnostics_print(const struct diagnostics *diagnostics,
    struct strlist *printed);

/* missing.c */

/* Say which CCCL the compilers are given. */
void missing_set_cccl(const struct cccl *cccl);
/*
 * Print one error for each missing feature that these come from, and add to
 * printed what it stands for.  True if the other errors are not worth reading.
 */
bool missing_report(const struct diagnostics *diagnostics,
    struct strlist *printed);

/* expansion.c */

/* The text from this offset on comes from this file and line. */
struct marker {
	size_t offset;
	const char *file; /* in quotes, as the preprocessor wrote it */
	size_t line;
	bool system;
	bool ours; /* in the toolkit */
};

enum space {
	SPACE_HOST = 1,
	SPACE_DEVICE = 2,
	SPACE_BOTH = SPACE_HOST | SPACE_DEVICE,
	SPACE_KERNEL = 4,
	SPACE_SHARED = 8,
};

/* A function, or a variable that is in no function. */
struct declaration {
	/* Tokens, in their order. */
	size_t start;
	size_t specifiers; /* past "template <...>" and the like */
	size_t qualified;  /* where A::B::name starts */
	size_t name;
	size_t parameters; /* the parenthesis; NO_TOKEN for a variable */
	size_t body;	   /* the brace, or NO_TOKEN */
	size_t last;

	const char *scope; /* as in "outer::Class::" */
	unsigned written;  /* of enum space: by its own qualifiers */
	unsigned space;	   /* by those of all its declarations */
	bool in_class;
	bool is_template;
	bool is_instance; /* an explicit specialisation or instantiation */
	bool c_linkage;
	bool system;
	bool ours;
};

struct expansion {
	/* What cuda_runtime.h gave.  It is precompiled, and not in the source. */
	const char *prelude;
	const char *headers; /* the toolkit's directory of them */
	struct source source;
	struct marker *markers;
	size_t marker_count;
	struct declaration *declarations; /* in the order of the text */
	size_t declaration_count;
	bool edited;
};

/* heddlecc includes this right after cuda_runtime.h, and so ends the prelude. */
#define EXPANSION_FIRST_HEADER "heddle/gnu_version.h"

/* False if it has no line markers to find the prelude by. */
bool expansion_read(struct expansion *e, const char *path);
struct expansion expansion_of_prelude(const struct expansion *e);
/* The offset that the prelude was taken from. */
size_t expansion_prelude_place(const struct expansion *e);
/* Apply the queued edits, and outline the result.  True if there were any. */
bool expansion_update(struct expansion *e);
/* As a file that clang can read after cuda_runtime.h, whatever is defined. */
struct strbuf expansion_text(const struct expansion *e);
/* The index of the first marker after the token. */
size_t expansion_next_marker(const struct expansion *e, size_t token);
/* The marker that would stand before the token. */
struct marker expansion_marker(const struct expansion *e, size_t token);
/* The token that a message about that file names, or NO_TOKEN. */
size_t expansion_find(const struct expansion *e, const struct diagnostic *d,
    struct location location);
/* Whether the word is anywhere outside a directive. */
bool expansion_has(const struct expansion *e, const char *word);

/* outline.c */

void outline_build(struct expansion *e);
/* The one that holds the token, or null. */
struct declaration *outline_find(const struct expansion *e, size_t token);

/* declaration.c */

struct parameter {
	size_t first, end; /* less any default argument */
	size_t name;	   /* or where one would go */
	bool named;
	bool pack;
};

struct parameters {
	struct parameter *items;
	size_t count;
};

/* The enum space that a token names, or 0. */
unsigned token_space(const struct source *source, size_t index);
/* Past the attribute or the like that starts here; the same index if none does. */
size_t token_skip_attribute(const struct source *source, size_t index);
bool is_function(const struct declaration *d);
/* The first of the words among its specifiers, or NO_TOKEN. */
size_t declaration_specifier(const struct source *source,
    const struct declaration *d, const char *words);
bool declaration_has(const struct source *source, const struct declaration *d,
    const char *words);
/* As in "A::B::name", with no template arguments, and with its scope before. */
const char *declaration_name(const struct source *source,
    const struct declaration *d);
const char *declaration_path(const struct source *source,
    const struct declaration *d);
/* The names in a declaration of variables, as in int a[2], *b. */
struct strlist declaration_variables(const struct source *source,
    const struct declaration *d);
struct parameters declaration_parameters(const struct source *source,
    const struct declaration *d);
/* Whether its body may decide a type or a constant, which both sides need. */
bool declaration_shows_body(const struct source *source,
    const struct declaration *d);

/* spaces.c */

/* Give each function the qualifiers of all its declarations. */
void spaces_merge(struct expansion *e);
/* Queue the qualifiers that a declaration lacks, as clang needs them. */
bool spaces_write(struct source *source, const struct declaration *d,
    unsigned space);

/* placement.c */

/* Queue edits for the qualifiers and alignments that clang or gcc misreads. */
void placement_rewrite(struct expansion *e);

/* leniency.c */

/* Queue the edits that both clang and gcc need. */
void leniency_rewrite(struct expansion *e, enum space side, bool relocatable);
/* Queue those that only clang does. */
void leniency_rewrite_for_clang(struct expansion *e, bool relocatable);
/* Make constant expressions of const floats.  True if there were any. */
bool leniency_fold_floats(struct expansion *e);

/* child_launches.c */

/* Queue edits if the error is about a kernel in device code.  True if so. */
bool child_launches_repair(const struct diagnostic *diagnostic,
    struct source *source, size_t token, bool relocatable);

/* repair.c */

/* What one side's compile may do about its errors. */
struct repairs {
	struct expansion *expansion;
	enum space side;
	bool relocatable; /* -rdc */
	/* The other side's code is another compile's to judge. */
	bool trust_other_side;
	bool late_templates; /* set if templates are to be parsed when used */
	unsigned erasures;
};

/* Queue edits for the errors that nvcc would not give.  True if anything changed. */
bool repair_errors(const struct diagnostics *diagnostics, struct repairs *r);

/* repair_settings.c */

/* Change the file's settings where that mends an error.  True if it did. */
bool repair_settings(const struct diagnostics *diagnostics,
    struct settings *settings);

/* unused.c */

/* The last resort: keep clang from checking code that this side does not run. */
bool unused_excuse(const struct diagnostics *diagnostics, struct repairs *r);

/* host_managed.c */

/* Queue edits for the uses of __managed__ variables.  False if none will do. */
bool host_managed_redirect(struct expansion *e);

/* host_text.c */

/* Stands for the enclosing function's own symbol in a kernel's stub. */
#define HOST_OWN_KERNEL "__heddle_own_kernel"

/* What the text declares, in sorted lists of paths such as "outer::name". */
struct host_names {
	struct strlist variables; /* of the device */
	struct strlist declared;  /* kernels that another file may define */
	struct strlist c_kernels; /* those with C linkage, by their symbols */
	struct strlist
	    overloaded;	  /* kernels that share a path with a function */
	bool has_library; /* a system header with device code, such as CUB */
	bool registers;	  /* whether the text has a function to do that */
};

/* Make plain C++ of it.  Returns null, or why only clang can compile it. */
const char *host_text_make(struct expansion *e, bool relocatable,
    struct host_names *names);
const char *host_text_of_prelude(const struct expansion *e);
/* What is to be compiled, with the prelude's text or a pragma that loads it. */
struct strbuf host_text_join(const struct expansion *e,
    const struct host_names *names, const char *prelude);

/* order.c */

/* Warn of the calls whose result depends on the order of their arguments. */
void order_warn(const struct expansion *e, const char *reason);

#endif
