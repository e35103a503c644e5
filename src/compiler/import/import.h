/*
 * The importer: from one kernel in LLVM's IR to a function in ours.
 *
 * An LLVM value becomes a list of scalars: one for each member of an aggregate
 * or vector, and one for each 64 bits of a wide integer.  An integer of an odd
 * width is kept in the next larger type, with zeros above it.
 *
 * May use: llvm/, ir/ and support/.
 */
#ifndef HEDDLE_IMPORT_H
#define HEDDLE_IMPORT_H

#include "compiler/llvm/llvm.h"

/* import.c: the way in; null on failure.  The rest is for this folder. */
struct ir_function *import_kernel(struct program *program, struct arena *arena,
    LLVMModuleRef module, const struct kernel *kernel);

struct importer {
	struct program *program;
	const struct kernel *kernel;
	LLVMValueRef source;
	struct arena *arena;
	struct ir_builder b;
	struct table values;  /* instruction to struct list of scalars */
	struct table objects; /* variable or alloca to struct ir_object */
	struct table blocks;
};

/* One scalar of a type. */
struct member {
	enum ir_type type;
	unsigned size;
	uint64_t offset;
};

/* import_values.c */
/* Report at the builder's location; returns a stand-in of the type. */
struct ir_value *refuse(struct importer *im, enum ir_type type,
    const char *what, const char *detail);
struct list members_of(struct importer *im, LLVMTypeRef type);
enum ir_type scalar_type(struct importer *im, LLVMTypeRef type);
unsigned width_of(LLVMValueRef value);
struct list import_value(struct importer *im, LLVMValueRef value);
struct ir_value *import_operand(struct importer *im, LLVMValueRef user,
    unsigned index);
struct ir_value *import_object(struct importer *im, struct ir_object *object);
/* The load as a parameter or an index, or null if it is neither. */
struct ir_value *import_fixed_load(struct importer *im, LLVMValueRef base,
    uint64_t offset, const struct member *member);

/* import_arithmetic.c: null if the opcode is not one of its own. */
struct ir_value *import_arithmetic(struct importer *im, LLVMValueRef value,
    LLVMOpcode opcode);
/* An operand as a 32- or 64-bit integer, and back to the width of a value. */
struct ir_value *promote(struct importer *im, LLVMValueRef user, unsigned index,
    bool is_signed);
struct ir_value *demote(struct importer *im, struct ir_value *wide,
    unsigned width);
struct ir_value *call_function(struct importer *im, const char *name,
    enum ir_type type, unsigned count, struct ir_value *const *arguments);

/* import_wide.c: false if the instruction is not one of its own. */
bool import_wide(struct importer *im, LLVMValueRef instruction,
    struct list *out);

/* import_intrinsics.c and import_calls.c: add the result's scalars. */
bool import_intrinsic(struct importer *im, LLVMValueRef call, struct list *out);
void import_call(struct importer *im, LLVMValueRef call, struct list *out);

/* import_memory.c: false if the instruction is not one of its own. */
bool import_access(struct importer *im, LLVMValueRef instruction,
    struct list *out);
struct ir_value *import_gep(struct importer *im, LLVMValueRef gep);

#endif
