/*
 * PTX, as the text of an asm statement or as a whole module.  A statement or a
 * function becomes an LLVM function in which each register is a variable, and
 * each instruction is plain LLVM code.  An instruction that takes more than a
 * few lines of that calls a routine, which routines/ has in CUDA C++.
 *
 * Nothing here stops at a mistake: the first is noted, a stand-in lets the rest
 * go on, and the result is thrown away.
 *
 * May use: llvm/ and support/.
 */
#ifndef HEDDLE_PTX_H
#define HEDDLE_PTX_H

#include "compiler/llvm/llvm.h"

/* The ways in.  lower_assembly.c: */
void lower_assembly(struct program *program);
/* False after reporting the statements that failed and are still there. */
bool check_assembly(struct program *program, LLVMModuleRef module);
/* Once all is inlined, give each kernel what its instructions share. */
void finish_assembly(struct program *program);

/* ptx_module.c: set the program's module and layout, or report why not. */
bool ptx_read_module(struct program *program, const char *name,
    const char *text, size_t size);
/* Add the text that the module was read from; false if it was not. */
bool ptx_original_text(struct program *program, struct strbuf *text);
/* ptx_calls.c: libdevice's name for "exp_f32" or "exp.f64"; null if it has none. */
const char *ptx_library_name(const char *function);
/* ptx_routines.c: replace Heddle's builtins with NVIDIA's, for LLVM's back end. */
void ptx_use_real_builtins(struct program *program);

/*
 * The rest is for this folder.
 *
 * The kind is PTX's letter: b, s, u or f.  Or it is p for a predicate, or one of
 * these, whose values are held as bits:
 *
 *	h  f16, f16x2		e  e4m3, e4m3x2		t  tf32		i  s4
 *	g  bf16, bf16x2		m  e5m2, e5m2x2				j  u4
 */
struct ptx_type {
	char kind;
	unsigned width; /* of both, in a pair */
};

#define PTX_PRED ((struct ptx_type){'p', 1})
#define PTX_U8 ((struct ptx_type){'u', 8})
#define PTX_U32 ((struct ptx_type){'u', 32})
#define PTX_U64 ((struct ptx_type){'u', 64})
#define PTX_F32 ((struct ptx_type){'f', 32})
/* In the order of __heddle::rounding. */
#define PTX_ROUNDINGS "rn " PTX_DIRECTED
#define PTX_DIRECTED "rz rp rm"
/* How deep { } may nest. */
#define PTX_MAX_DEPTH 64
/* Stands for the state of a block's named barriers, until a kernel has it. */
#define PTX_BARRIERS_NAME "heddle.named_barriers"

enum ptx_operand_kind {
	PTX_SINK,
	PTX_REGISTER,
	PTX_CONSTANT,
	PTX_NAME,    /* a label or a special register */
	PTX_SYMBOL,  /* a variable, a parameter or a function */
	PTX_ADDRESS, /* the sum of its parts */
	PTX_VECTOR,
	PTX_LIST, /* of a call's arguments or results */
};

struct ptx_operand {
	enum ptx_operand_kind kind;
	LLVMValueRef value; /* a register's alloca, a symbol or the constant */
	int64_t offset;	    /* from the symbol */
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
	struct ptx_type types[4];
	unsigned type_count;
	struct list operands;
	unsigned operands_used;
};

/* What stands between { and }. */
struct ptx_scope {
	struct list declarations;
	struct list labels;
	struct table labels_by_name;
};

struct ptx {
	struct program *program;
	LLVMBuilderRef b;
	LLVMValueRef function;
	struct list bound;	   /* the allocas of $0, $1 and so on */
	struct ptx_module *module; /* null in an asm statement */
	LLVMBasicBlockRef exit;	   /* where ret goes; null there too */
	struct ptx_scope scopes[PTX_MAX_DEPTH + 1];
	unsigned depth;
	struct table declarations; /* the innermost of each name */
	const char *next;	   /* in the text */
	const char *statement;	   /* where this one starts */
	struct ptx_instruction instruction;
	struct strbuf failure;
	const char *failed_at;
};

/* What a declaration says before its name, and its name and size. */
struct ptx_variable {
	enum ptx_space {
		PTX_IN_REGISTER,
		PTX_IN_PARAM,
		PTX_IN_LOCAL,
		PTX_IN_SHARED,
		PTX_IN_GLOBAL,
		PTX_IN_CONST,
	} space;
	LLVMLinkage linkage;
	bool is_extern, is_managed, is_array;
	struct ptx_type type;
	unsigned alignment;
	uint64_t lanes; /* 2 or 4 in a vector */
	uint64_t count; /* of elements; 0 if the brackets are empty */
	const char *name;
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
    ptx_thread_opcodes[], ptx_half_opcodes[], ptx_convert_opcodes[],
    ptx_async_opcodes[], ptx_matrix_opcodes[], ptx_call_opcodes[];

/* ptx_scan.c.  Each passes over any space and comments first. */
void ptx_skip_space(struct ptx *p);
bool ptx_accept(struct ptx *p, char c);
void ptx_expect(struct ptx *p, char c);
void ptx_fail_here(struct ptx *p);
/* A name, or an opcode with its modifiers. */
char *ptx_scan_word(struct ptx *p);
/* The same as ptx_choose() for the next word, if it starts with a dot. */
int ptx_scan_directive(struct ptx *p, const char *directives);
bool ptx_scan_type(struct ptx *p, struct ptx_type *type);
bool ptx_is_type(const char *word, size_t length, struct ptx_type *type);
/* An i64, a float or a double; null if no number comes next. */
LLVMValueRef ptx_scan_number(struct ptx *p);
uint64_t ptx_scan_count(struct ptx *p, uint64_t most);
/* Pass over the rest of a line, or of a statement. */
void ptx_skip_to(struct ptx *p, char end);

/* ptx_names.c */
LLVMValueRef ptx_new_register(const struct ptx *p, LLVMTypeRef type);
/* With a count, the registers name0, name1 and so on. */
void ptx_declare_registers(struct ptx *p, const char *name, LLVMTypeRef type,
    uint64_t count);
void ptx_declare(struct ptx *p, const char *name, enum ptx_operand_kind kind,
    LLVMValueRef value);
/* Set the kind and value of an operand that has a name. */
void ptx_resolve(struct ptx *p, struct ptx_operand *operand);
LLVMBasicBlockRef ptx_label(struct ptx *p, const char *name);
void ptx_place_label(struct ptx *p, const char *name);
void ptx_open_scope(struct ptx *p);
void ptx_close_scope(struct ptx *p);

/* ptx_parse.c: to the end of the text, or in a module of the function. */
void ptx_translate(struct ptx *p);

/* ptx_variables.c */
/* False if no declaration comes next.  The variable has its linkage already. */
bool ptx_scan_variable(struct ptx *p, struct ptx_variable *variable);
LLVMTypeRef ptx_variable_type(const struct ptx *p,
    const struct ptx_variable *variable);
/* A register, or memory in the function. */
LLVMValueRef ptx_define_local(struct ptx *p,
    const struct ptx_variable *variable);
/* Define it, and any others that its statement has. */
void ptx_define_all(struct ptx *p, struct ptx_variable *variable);
/* A symbol's name in LLVM's module. */
const char *ptx_symbol_name(const char *name);

/* ptx_module.c */
/* Give what is built next the line of this statement. */
void ptx_locate(struct ptx *p);
/* Read what follows .loc. */
void ptx_scan_location(struct ptx *p);
void ptx_note_managed(struct ptx *p, LLVMValueRef variable);

/* ptx_calls.c: give a body to a function that we provide, if it is one. */
void ptx_provide(struct ptx *p, LLVMValueRef function);

/* recover_pointers.c */
void recover_pointers(struct program *program, LLVMValueRef function);

/* ptx_native.c */
/* An instruction as NVIDIA's driver is to get it. */
struct ptx_native {
	unsigned architecture; /* the first that has it */
	const char *text;    /* with %N for the results, and then the inputs */
	struct list results; /* operands, all of one type */
	struct ptx_type type;
	struct list inputs; /* values; one of 8 bits is an immediate */
	bool is_pure;
};

/*
 * Pass the instruction on to the GPUs that have it.  What is built until
 * ptx_end_native(), which takes the result, is for all other devices.
 */
LLVMBasicBlockRef ptx_begin_native(struct ptx *p,
    const struct ptx_native *native);
void ptx_end_native(struct ptx *p, LLVMBasicBlockRef rest);
/* "{%2, %3, %4}" */
const char *ptx_native_vector(unsigned first, unsigned count);

/* ptx_routines.c */
/* Call a routine of routines/.  A width of zero is void. */
#define PTX_CALL(p, name, result, ...) \
	ptx_call(p, name, result, (LLVMValueRef[]){__VA_ARGS__, NULL})
#define PTX_VOID ((struct ptx_type){'u', 0})
LLVMValueRef ptx_call(const struct ptx *p, const char *name,
    struct ptx_type result, LLVMValueRef *arguments);
void ptx_link_routines(struct program *program);

/* ptx_operands.c */
void ptx_fail(struct ptx *p, const char *format, ...) COMMON_PRINTF(2);
void ptx_unsupported(struct ptx *p);
/* Whether the instruction has the modifier, which is then dealt with. */
bool ptx_take(struct ptx *p, const char *modifier);
/* The same for one of several with spaces between: its index, or -1. */
int ptx_choose(struct ptx *p, const char *modifiers);
/* The index of a word in such a list, or -1. */
int ptx_find_word(const char *words, const char *word, size_t length);
LLVMTypeRef ptx_pointer_type(const struct ptx *p);
LLVMValueRef ptx_word(const struct ptx *p, uint32_t number);
/* The registers of an operand that must have so many. */
struct list ptx_registers(struct ptx *p, unsigned index, unsigned count);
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

/* ptx_half.c */
/* Whether it is a floating type that is held as bits. */
bool ptx_is_short(struct ptx_type type);
/* 2 for a pair, and otherwise 1. */
unsigned ptx_element_count(struct ptx_type type);
/* One element of a word, as a float. */
LLVMValueRef ptx_widen(const struct ptx *p, LLVMValueRef word,
    struct ptx_type type, unsigned element);
/* One element of an operand; as a float, if the type is short. */
LLVMValueRef ptx_element(struct ptx *p, unsigned index, struct ptx_type type,
    unsigned element, bool flushes);
/* The bits, in a word, of a float rounded to a short type. */
LLVMValueRef ptx_shorten(const struct ptx *p, LLVMValueRef value,
    struct ptx_type type, int rounding);
/* Put the bits of an element in their place in a word, which may be null. */
LLVMValueRef ptx_pack(const struct ptx *p, LLVMValueRef word, LLVMValueRef bits,
    struct ptx_type type, unsigned element);
/* As .relu has it: a NaN stays one. */
LLVMValueRef ptx_rectify(const struct ptx *p, LLVMValueRef value);

/* ptx_memory.c */
enum ptx_address_space {
	PTX_GENERIC,
	PTX_SHARED
};
enum ptx_address_space ptx_take_space(struct ptx *p);
LLVMValueRef ptx_pointer(struct ptx *p, unsigned index,
    enum ptx_address_space space);
/* The pointer that shared address 0 stands for, and the reverse. */
LLVMValueRef ptx_shared_start(const struct ptx *p);
LLVMValueRef ptx_shared_address(const struct ptx *p, LLVMValueRef pointer);
/* Where a symbol is, as a generic pointer and as PTX's address in its space. */
LLVMValueRef ptx_symbol_pointer(const struct ptx *p,
    const struct ptx_operand *symbol);
LLVMValueRef ptx_symbol_address(const struct ptx *p,
    const struct ptx_operand *symbol);
/* Take the hints for caches; a policy is the last operand. */
void ptx_take_hints(struct ptx *p);

/* ptx_thread.c: null if there is no such register. */
LLVMValueRef ptx_special_register(struct ptx *p, const char *name);

#endif
