/*
 * What the runtime and heddlecc --jit say to each other, to compile while a
 * program runs.  A request goes to heddlecc's standard input, and the reply comes
 * from its standard output.  Each is a list of parts:
 *
 *   job      request                        reply, before its LOG and END
 *   nvrtc    SOURCE HEADER* OPTION* NAME*   TEXT IMAGE? NAME*
 *   nvvm     CODE* LIBRARY* OPTION*         TEXT
 *   link     CODE* LIBRARY*                 IMAGE
 *   check    CODE                           nothing; it only reads PTX text
 */
#ifndef HEDDLE_MESSAGE_H
#define HEDDLE_MESSAGE_H

#include <stdbool.h>
#include <stddef.h>

/* The command is: heddlecc --jit MESSAGE_VERSION JOB */
#define MESSAGE_VERSION "1"

/* In a TEXT, this begins the comment that holds its bitcode. */
#define MESSAGE_UNIT_MARK "\n// heddle-unit "

enum part_kind {
	PART_SOURCE,  /* CUDA C++ */
	PART_HEADER,  /* what the source may include, by the part's name */
	PART_OPTION,  /* in the name */
	PART_NAME,    /* an expression; in a reply, the bytes are its symbol */
	PART_CODE,    /* NVVM's IR; for a link, a TEXT, an image or an object */
	PART_LIBRARY, /* the same, of which only what is used counts */
	PART_TEXT,    /* what clients take for PTX */
	PART_IMAGE,
	PART_LOG,
	PART_END, /* one byte, of enum verdict */
};

enum verdict {
	VERDICT_DONE,
	VERDICT_FAILED, /* the code has errors */
	VERDICT_BAD_OPTION,
	VERDICT_NO_ANSWER, /* heddlecc is missing, or it crashed */
};

/* It points into its message.  A NUL follows the name, and the bytes. */
struct part {
	enum part_kind kind;
	const char *name;
	const char *bytes;
	size_t size;
};

/* Zero is empty. */
struct message {
	char *bytes; /* from malloc */
	size_t size;
	bool failed; /* a part was lost for want of memory */
};

/* These are linked into users' programs, which may have the short names. */
#define message_add heddle_message_add
#define message_next heddle_message_next
#define message_find heddle_message_find
#define message_free heddle_message_free

void message_add(struct message *message, enum part_kind kind, const char *name,
    const void *bytes, size_t size);
/* Start with *at as 0.  False at the end, or where the message is cut short. */
bool message_next(const struct message *message, size_t *at, struct part *part);
/* The first part of this kind.  If there is none, it gives an empty one. */
bool message_find(const struct message *message, enum part_kind kind,
    struct part *part);
void message_free(struct message *message);

#endif
