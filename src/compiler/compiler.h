/*
 * The device compiler's entry points: LLVM bitcode in, and an image out.  The
 * folders beside this file are its stages, and tests/layers.txt has their
 * order.  Any of them may read the options declared here.
 */
#ifndef HEDDLE_COMPILER_H
#define HEDDLE_COMPILER_H

#include <stdbool.h>
#include <stddef.h>

#include "common/common.h"
#include "image/image.h"

/*
 * Unoptimised output of clang's device pass, with line tables:
 * -O2 -Xclang -disable-llvm-passes -gline-tables-only -emit-llvm -c
 */
struct compiler_input {
	const char *name; /* for messages */
	const void *bitcode;
	size_t size;
};

/* What an instrumented image is for: see image/probe.h. */
enum compiler_probes {
	PROBES_NONE,
	PROBES_CHECK,
	PROBES_METRICS,
};

/* The attribute of a function that gives its __CUDA_ARCH__ / 10. */
#define COMPILER_ARCHITECTURE_ATTRIBUTE "heddle-architecture"

struct compiler_options {
	/*
	 * Of enum image_unit_flag.  With no OPTIMIZE (-G), only the passes that
	 * translation needs run.  With no FAST_MATH, only divisions marked afn
	 * are approximate.  FUSE is off under --fmad=false.
	 */
	uint32_t flags;
	/* If not null, write STEM.KERNEL.VARIANT.cl for every variant. */
	const char *keep_stem;
	enum compiler_probes probes;
};

/*
 * Link the inputs and translate every kernel.  On failure, return null after
 * printing "FILE:LINE:COLUMN: error: ..." on standard error.
 */
struct image *compiler_translate(const struct compiler_input *inputs,
    size_t count, const struct compiler_options *options);

/* These three fail in the same way.  Add the inputs' code to the text, as PTX. */
bool compiler_write_ptx(const struct compiler_input *inputs, size_t count,
    const struct compiler_options *options, struct strbuf *text);
/* Add an object file with the image's twin: see image/debug.h. */
bool compiler_write_twin(const struct image *image, struct strbuf *object);
/* Turn PTX into the bitcode of an input. */
bool compiler_read_ptx(const char *name, const char *text, size_t size,
    struct strbuf *bitcode);

#endif
