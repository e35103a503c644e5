/*
 * What the two commands share: strings, files and child processes.
 *
 * Both are short-lived, so their memory comes from one pool that is released
 * at exit, and they exit when it runs out.
 */
#ifndef HEDDLE_COMMON_H
#define HEDDLE_COMMON_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <sys/types.h>
#include <time.h>

#define COMMON_PRINTF(n) __attribute__((format(printf, n, (n) + 1)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* memory.c */

/* Zeroed. */
__attribute__((returns_nonnull)) void *pool_allocate(size_t size);
/* Return the array, moved if need be so that it holds one more item. */
__attribute__((returns_nonnull)) void *pool_grow(void *items, size_t count,
    size_t item_size);
void pool_release(void);

/* Append an item to a growing array, and give its address. */
#define APPEND(items, count) \
	((items) = (__typeof__(items))pool_grow((void *)(items), count, \
	     sizeof *(items)), \
	    &(items)[(count)++])

/* strings.c */

/* Always ends with a null pointer, once it has an item. */
struct strlist {
	const char **items;
	size_t count;
};

/* Any bytes; a zero follows them, once something has been added. */
struct strbuf {
	char *data;
	size_t size;
	size_t capacity;
};

extern const char *own_name;

/* Print "NAME: error: ..." and return false. */
COMMON_PRINTF(1) bool print_error(const char *format, ...);
COMMON_PRINTF(1) char *str_format(const char *format, ...);
char *str_copy(const char *text, size_t length);
bool has_prefix(const char *text, const char *prefix);
bool has_suffix(const char *text, const char *suffix);
/* As one word for a POSIX shell. */
const char *str_quote(const char *text);

void strlist_add(struct strlist *list, const char *item);
void strlist_add_array(struct strlist *list, const char *const *items);
void strlist_extend(struct strlist *list, const struct strlist *more);
bool strlist_has(const struct strlist *list, const char *item);
/* Also drops repeated items. */
void strlist_sort(struct strlist *list);
/* The list's own copy of the item, or null. */
const char *strlist_find_sorted(const struct strlist *sorted, const char *item);
bool strlist_has_sorted(const struct strlist *sorted, const char *item);
/* Add the words of text, as a shell splits them; nothing is expanded. */
void strlist_add_words(struct strlist *list, const char *text);
#define STRLIST_ADD(list, ...) \
	strlist_add_array(list, (const char *const[]){__VA_ARGS__, NULL})

void strbuf_add(struct strbuf *buffer, const void *bytes, size_t size);
void strbuf_add_text(struct strbuf *buffer, const char *text);
void strbuf_vprintf(struct strbuf *buffer, const char *format,
    va_list arguments);
COMMON_PRINTF(2)
void strbuf_printf(struct strbuf *buffer, const char *format, ...);

/* files.c */

/*
 * Reads pipes too, unlike cache_read_file.  On failure it sets errno, prints
 * nothing, and still leaves valid contents.
 */
bool file_read(const char *path, struct strbuf *contents);
/* On failure, says why.  Not even a kill leaves part of a file at the path. */
bool file_write(const char *path, const void *bytes, size_t size);
bool file_is_regular(const char *path);
/* 0 if it is absent. */
off_t file_size(const char *path);
bool file_is_directory(const char *path);
bool file_is_same(const char *a, const char *b);
/* Its size and time, for the key of a cache; "" if it is absent. */
const char *file_version(const char *path);

const char *path_base(const char *path);
const char *path_directory(const char *path);
/* With its dot, or "". */
const char *path_suffix(const char *path);
const char *path_without_suffix(const char *path);
/* Without "." and "..", and without following links. */
const char *path_absolute(const char *path);
/*
 * Whether it is a header of the system, C++, Heddle, Thrust or CUB.  A message
 * passes over a line there, and names the user's line that led to it.
 */
bool path_is_library_header(const char *path);

/* depfile.c */

/*
 * Add the prerequisites of the first rule that are not yet listed, less
 * /dev/null, which is the source of our precompiled headers.
 */
void depfile_parse(const char *text, struct strlist *files);
const char *depfile_escape(const char *path);

/* manifest.c */

/* False if the file is gone, or has changed since it was read. */
bool manifest_add(struct strbuf *manifest, const char *path, bool with_hash,
    const struct timespec *read_at);
/*
 * Record which of the names, such as "sys/types.h", are files in the directory.
 * False if one has appeared since it was looked for.  Sorts the names.
 */
bool manifest_add_names(struct strbuf *manifest, const char *directory,
    struct strlist *names, const struct timespec *read_at);
/* A copy of an unended one, less the paths that start with the prefix. */
struct strbuf manifest_without(const struct strbuf *manifest,
    const char *prefix);
void manifest_end(struct strbuf *manifest);
/* The size of the manifest at the start of the bytes if it holds, or 0. */
size_t manifest_check(const struct strbuf *bytes);

/* process.c */

/* Redirect to the named files, where not null.  Returns -1 on failure. */
pid_t process_start(const struct strlist *command, const char *output,
    const char *errors);
/* The exit status, or 128 plus the signal. */
int process_wait(pid_t child);
#define PROCESS_TIMED_OUT (-1)
/* The same, but after that many seconds it kills the child and gives up. */
int process_wait_within(pid_t child, unsigned seconds);
bool process_exists(const char *program);
/* A new path in a private directory that goes at exit, or on a signal. */
const char *process_temporary(const char *name);
void process_remove_at_exit(const char *path);
/* The file goes if it ends incomplete, or the process ends in between. */
void process_begin_output(const char *path);
bool process_end_output(bool complete);
void process_clean_up(void);

/* cccl.c */

/* Names the one place to look. */
#define CCCL_VARIABLE "HEDDLE_CCCL"
/* Versions: CUDA 12.8's, and the one that needs C++17 and dropped old names. */
#define CCCL_EXPECTED 200700
#define CCCL_THIRD 300000

struct cccl {
	unsigned version;	    /* as in 101702 for 1.17.2; 0 if none */
	struct strlist directories; /* to add to the search for headers */
};

/* The first installation that will do for the C++ standard. */
struct cccl cccl_find(bool has_cxx17);

/* toolkit.c */

/* The directory that holds bin/nvcc, include and lib64; exits if none. */
const char *toolkit_directory(void);
/* Whether the directory is include or lib64 of NVIDIA's own toolkit. */
bool toolkit_is_foreign(const char *directory);

#endif
