/*
 * The device library: the files of cl/, built into the compiler.
 */
#ifndef HEDDLE_LIBRARY_H
#define HEDDLE_LIBRARY_H

struct library_file {
	const char *name; /* without ".cl" */
	const unsigned char *text;
};

/* Ends with a null name. */
extern const struct library_file library_files[];

#endif
