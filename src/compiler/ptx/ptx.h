/*
 * Inline PTX.  The text of an asm statement becomes a function in which each
 * register is a variable, and each instruction is plain LLVM code.
 *
 * Nothing here stops at a mistake: the first is noted, a stand-in lets the rest
 * go on, and the function is thrown away.
 *
 * May use: llvm/ and support/.
 */
#ifndef HEDDLE_PTX_H
#define HEDDLE_PTX_H

#include "compiler/llvm/llvm.h"

/* lower_assembly.c: the ways in.  The rest is for this folder. */
void lower_assembly(struct program *program);
/* False after reporting the statements that failed and are still there. */
bool check_assembly(struct program *program, LLVMModuleRef module);
void localize_carry(struct program *program);

/* The kind is PTX's letter: b, s, u, f, or p for a predicate. */
struct ptx_type {
	char kind;
	unsigned width;
};

#define PTX_PRED ((struct ptx_type){'p', 1})
#define PTX_U32 ((struct ptx_type){'u', 32})
#define PTX_U64 ((struct ptx_type){'u', 64})

enum ptx_operand_kind {
	PTX_SINK,
	PTX_REGISTER,
	PTX_CONSTANT,
	PTX_NAME,    /* a label or a special register */
	PTX_ADDRESS, /* the sum of its parts */
	PTX_VECTOR,
};

struct ptx_operand {
	enum ptx_operand_kind kind;
	LLVMValueRef value; /* a register's alloca, or the constant */
	const char *name;
	struct list parts;
	bool negated;
	struct ptx_operand *second; /* the p of d|p */
};

/* What ptx_take() has not taken by the end is not supported. */
struct ptx_instruction {
	const char *text; /* the opcode with its modifiers */
	const char *opcode;
	struct list modifiers;
	struct ptx_type types[3];
	unsigned type_count;
	struct list operands;
	unsigned operands_used;
};

struct ptx {
	struct program *program;
	LLVMBuilderRef b;
	LLVMValueRef function;
	struct list bound; /* the allocas of $0, $1 and so on */
	struct list registers;
	struct list labels;
	const char *next; /* in the text */
	struct ptx_instruction instruction;
	struct strbuf failure;
};

struct ptx_opcode {
	const char *name;
	void (*translate)(struct ptx *p, int variant);
	const char *kinds; /* that its first type may have; "" for no type */
	int variant;
};

#define PTX_TRANSLATOR(name) \
	static void name(struct ptx *p, int variant __attribute__((unused)))

/* Each ends with a null name. */
extern const struct ptx_opcode ptx_integer_opcodes[], ptx_bit_opcodes[],
    ptx_real_opcodes[], ptx_move_opcodes[], ptx_memory_opcodes[],
    ptx_thread_opcodes[];

/* ptx_parse.c */
void ptx_translate(struct ptx *p, const char *text);
LLVMValueRef ptx_new_register(const struct ptx *p, LLVMTypeRef type);
LLVMBasicBlockRef ptx_label(struct ptx *p, const char *name);

/* ptx_operands.c */
void ptx_fail(struct ptx *p, const char *format, ...) COMMON_PRINTF(2);
void ptx_unsupported(struct ptx *p);
/* Whether the instruction has the modifier, which is then dealt with. */
bool ptx_take(struct ptx *p, const char *modifier);
/* The same for one of several with spaces between: its index, or -1. */
int ptx_choose(struct ptx *p, const char *modifiers);
LLVMTypeRef ptx_llvm_type(const struct ptx *p, struct ptx_type type);
const struct ptx_operand *ptx_operand(struct ptx *p, unsigned index);
LLVMValueRef ptx_read(struct ptx *p, const struct ptx_operand *operand,
    struct ptx_type type);
void ptx_write(struct ptx *p, const struct ptx_operand *operand,
    struct ptx_type type, LLVMValueRef value);
/* Keeps the low bits, and otherwise extends them. */
LLVMValueRef ptx_cast(const struct ptx *p, LLVMValueRef value, LLVMTypeRef type,
    bool is_signed);
/* Operands by their place, with the instruction's first type or another. */
LLVMValueRef ptx_source(struct ptx *p, unsigned index);
LLVMValueRef ptx_source_as(struct ptx *p, unsigned index, struct ptx_type type);
void ptx_result(struct ptx *p, LLVMValueRef value);
void ptx_result_as(struct ptx *p, struct ptx_type type, LLVMValueRef value);
/* A constant of the same type as a value, and operations with one. */
LLVMValueRef ptx_like(LLVMValueRef value, int64_t number);
LLVMValueRef ptx_with(const struct ptx *p, LLVMOpcode opcode,
    LLVMValueRef value, int64_t number);
LLVMValueRef ptx_is(const struct ptx *p, LLVMValueRef value,
    LLVMIntPredicate predicate, int64_t number);
LLVMValueRef ptx_at_most(const struct ptx *p, LLVMValueRef value, int64_t most);
/* Limit an integer to the range of a type that is no wider. */
LLVMValueRef ptx_clamp(const struct ptx *p, LLVMValueRef value, bool is_signed,
    struct ptx_type range);

/* ptx_integer.c: translates an instruction that is one LLVMOpcode. */
void ptx_binary(struct ptx *p, int opcode);

/* ptx_real.c: subnormal floats become zero if wanted. */
LLVMValueRef ptx_flush(const struct ptx *p, LLVMValueRef value, bool wanted);
LLVMValueRef ptx_saturate(const struct ptx *p, LLVMValueRef value);

/* ptx_thread.c: null if there is no such register. */
LLVMValueRef ptx_special_register(struct ptx *p, const char *name);

#endif
