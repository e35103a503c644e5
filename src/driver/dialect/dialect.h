/*
 * The user's files, and the edits that let clang read them as nvcc does.
 *
 * clang is given the edited copies through a virtual file system, under the
 * names of the originals.  No edit adds or removes a line.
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
};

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
};

struct sources {
	struct source *first;
	bool has_managed;
};

/* lexer.c */

void lexer_split(struct source *source);
/* False for an index past either end. */
bool token_is(const struct source *source, size_t index, const char *text);
bool token_is_word(const struct source *source, size_t index);
/* The first token of the statement or declaration that holds this one. */
size_t token_statement_start(const struct source *source, size_t index);
/* The index of the token at a line and byte column, or token_count. */
size_t token_at(const struct source *source, size_t line, size_t column);

/* encoding.c */

/* Turn UTF-16 into UTF-8, and the like.  True if the text changed. */
bool encoding_normalize(struct strbuf *text);

/* dialect.c */

/* Queue the edits that the tokens alone call for. */
void dialect_rewrite(struct source *source, bool relocatable);

/* source.c */

/* Read a file and the user's headers that it includes, and rewrite them. */
void sources_load(struct sources *sources, const struct settings *settings,
    const struct input *input);
/* The same for a CUDA header that clang has found; null if it is unreadable. */
struct source *sources_add(struct sources *sources,
    const struct settings *settings, const char *path);
struct source *sources_find(const struct sources *sources, const char *path);
void source_edit(struct source *source, size_t offset, size_t removed,
    const char *inserted);
/* Replace a token with spaces, so that columns stay as they are. */
void source_blank(struct source *source, size_t index);
/* Apply the queued edits to the text.  True if there were any. */
bool source_apply_edits(struct source *source);
/* Apply all edits, and add the options that show clang the results. */
bool sources_overlay(struct sources *sources, struct strlist *options);

/* diagnostics.c */

struct location {
	const char *file; /* null if there is none */
	size_t line;
	size_t column;
};

/* A warning or an error, with its notes and quoted source. */
struct diagnostic {
	struct strbuf text;
	const char *heading; /* its line of the text, without colours */
	const char *error;   /* the message, if it is an error */
	struct location location;
	struct location first_note;
	struct location in_user_code; /* the first outside libraries */
	struct location last_call;    /* the outermost of "called by" notes */
	/* Where the macros at the location are defined, outermost first. */
	struct location *macros;
	size_t macro_count;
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

/* placement.c */

/* Queue edits for the qualifiers that clang dropped.  True if there are any. */
bool placement_repair(const struct diagnostics *diagnostics,
    struct sources *sources, const struct settings *settings);
/* Whether clang might drop a qualifier here without a warning. */
bool placement_may_be_hidden(const struct sources *sources,
    const struct settings *settings);
/* Turn the command of a pass into one that gives only those warnings. */
bool placement_reveal(struct strlist *command);
/* Queue edits for the alignments in alias declarations. */
void placement_align_aliases(struct sources *sources);

/* child_launches.c */

/* Queue edits if the error is about a kernel in device code.  True if so. */
bool child_launches_repair(const struct diagnostic *diagnostic,
    struct sources *sources);

/* repair.c */

/*
 * Mend the errors that nvcc would not have given, by queueing edits or by
 * changing the file's settings.  True if anything changed.
 */
bool repair_errors(const struct diagnostics *diagnostics,
    struct sources *sources, struct settings *settings);

#endif
