/*
 * Making the debugger's twin, which image/debug.h describes: clang's device code
 * is given to LLVM's back end for the host, almost as it stands.  twin.c has the
 * order of the steps.
 *
 * May use: prepare/ and below.
 */
#ifndef HEDDLE_TWIN_H
#define HEDDLE_TWIN_H

#include "compiler/prepare/prepare.h"
#include "image/debug.h"

/* Adds an object file to the buffer.  The module is of no further use. */
bool write_twin(struct program *program, const struct image *image,
    struct strbuf *object);

/* The rest is for this folder. */
struct twin {
	struct program *program;
	const struct image *image;
	LLVMBuilderRef b;
	LLVMTypeRef word, pointer, nothing;
	LLVMValueRef ask; /* the loop around __heddleDebug */
	/* From a variable in a segment to the global that holds its address. */
	struct table addresses;
	struct table lacking;	      /* functions that use what a twin lacks */
	struct list shared, literals; /* for the tables: address, then size */
	LLVMValueRef bind, indices[4], dynamic_shared, grid;
};

static inline LLVMValueRef
twin_word(const struct twin *twin, uint64_t value)
{
	return LLVMConstInt(twin->word, value, false);
}

/* requests.c */
/* A call of __heddleDebug, with up to four integers or pointers. */
LLVMValueRef twin_request(struct twin *twin, enum debug_request request,
    LLVMValueRef *arguments, unsigned count);
void twin_define_ask(struct twin *twin);
/* Before any pass: answers what the headers ask about the device. */
void twin_settle_choices(struct twin *twin);
/* Checks each access, and replaces builtins and indirect calls. */
void twin_add_requests(struct twin *twin);

/* variables.c: gives each variable its place, and tells gdb of that. */
void twin_place_variables(struct twin *twin);

#endif
