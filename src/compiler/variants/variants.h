/*
 * From a kernel in LLVM's IR to its entry in the image: which variants it gets,
 * and what each asks of a device.
 *
 * May use: import/, passes/, emit/ and all that they may.
 */
#ifndef HEDDLE_VARIANTS_H
#define HEDDLE_VARIANTS_H

#include "compiler/emit/emit.h"
#include "compiler/import/import.h"
#include "compiler/passes/passes.h"

/* variants.c: there is a module for each form.  The program counts errors. */
void translate_kernel(struct program *program, const LLVMModuleRef modules[2],
    const struct kernel *kernel, struct image *image, struct image_kernel *out);

/* kernel_entry.c */
/* "FILE:LINE: what", or with a null what "FILE:LINE", from malloc. */
char *describe_location(struct ir_location location, const char *what);
void begin_entry(struct program *program, const struct kernel *kernel,
    struct image_kernel *out);
/* Add what one variant uses; false after reporting that it is too much. */
bool note_resources(struct program *program, const struct ir_function *function,
    struct image_kernel *out);
void end_entry(struct image_kernel *out);

/* keep_sources.c */
void keep_sources(struct program *program, const struct image *image);

#endif
