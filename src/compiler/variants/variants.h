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

/* variants.c: modules are by form.  Errors are counted in the program. */
void translate_kernel(struct program *program, const LLVMModuleRef modules[2],
    const struct kernel *kernel, struct image *image, struct image_kernel *out);

/* keep_sources.c */
void keep_sources(struct program *program, const struct image *image);

#endif
