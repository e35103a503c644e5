/*
 * ELF objects, and the device code that rides in them.
 */
#ifndef HEDDLE_DRIVER_OBJECT_H
#define HEDDLE_DRIVER_OBJECT_H

#include "common/common.h"

/* clang's names: where a whole image goes, and where -dc's bitcode does. */
#define OBJECT_IMAGE_SECTION ".nv_fatbin"
#define OBJECT_BITCODE_SECTION "__nv_relfatbin"
/* A -dc object calls this plus its id, which the device link defines. */
#define OBJECT_REGISTER_PREFIX "__cudaRegisterLinkedBinary__nv_"

struct object {
	const char *name;
	struct strbuf bytes;
};

struct objects {
	struct object *items;
	size_t count;
};

/* Add the file if it is an object, or its members if it is an archive. */
void objects_read(struct objects *objects, const char *path);

/* The section's bytes, or null. */
const char *object_section(const struct object *object, const char *name,
    size_t *size);
/* Add the names of the symbols that start with the prefix. */
void object_symbols(const struct object *object, const char *prefix,
    bool defined, struct strlist *names);

/*
 * Finish an object that was compiled with a placeholder for its device code.
 * The id is at least 16 hexadecimal digits.
 */
void object_embed(struct object *object, const struct strbuf *device_code,
    const char *id);

/* Whether it has OpenMP code from clang, which calls LLVM's runtime. */
bool object_uses_openmp(const struct object *object);
/*
 * If so, make its omp_ calls go there too.  gcc's runtime may come first in the
 * link, and would tell every thread that it is number 0.
 */
void object_pin_openmp(struct object *object);

#endif
