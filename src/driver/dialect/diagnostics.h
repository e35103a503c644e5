/*
 * clang's messages.  A file is compiled twice, and sometimes again after a
 * repair, but the user is to see each message once.
 */
#ifndef HEDDLE_DRIVER_DIAGNOSTICS_H
#define HEDDLE_DRIVER_DIAGNOSTICS_H

#include "driver/dialect/dialect.h"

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
	struct location last_call; /* the outermost of "called by" notes */
	/* Where the macros at the location are defined, outermost first. */
	struct location *macros;
	size_t macro_count;
};

struct diagnostics {
	struct diagnostic *items;
	size_t count;
};

/* diagnostics.c */

struct diagnostics diagnostics_read(const char *path);
/* Print those whose headings are not in printed, and add them to it. */
void diagnostics_print(const struct diagnostics *diagnostics,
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

/* repair.c */

/*
 * Mend the errors that nvcc would not have given, by queueing edits or by
 * changing the file's settings.  True if anything changed.
 */
bool repair_errors(const struct diagnostics *diagnostics,
    struct sources *sources, struct settings *settings);

#endif
