/*
 * From a kernel to its variants, and from those to sources in the image.
 */
#ifndef HEDDLE_VARIANTS_H
#define HEDDLE_VARIANTS_H

#include "compiler/emit/emit.h"
#include "compiler/llvm/llvm.h"

/* variants.c: modules are by form.  Errors are counted in the program. */
void translate_kernel(struct program *program, const LLVMModuleRef modules[2],
    const struct kernel *kernel, struct image *image, struct image_kernel *out);

/* sources.c */
/* Print the kernel, and give the variant its sources and scratch sizes. */
void add_sources(struct image *image, const struct image_kernel *kernel,
    struct image_variant *variant, struct emitter *e);
void keep_sources(struct program *program, const struct image *image);

#endif
