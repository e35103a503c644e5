/*
 * What all code that handles LLVM's IR shares: the linked module with its
 * kernels and variables, errors at the user's line, and helpers over LLVM's C
 * interface.
 *
 * May use: support/, and the types of ir/.
 */
#ifndef HEDDLE_LLVM_H
#define HEDDLE_LLVM_H

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>
#include <llvm-c/TargetMachine.h>

#include "compiler/ir/ir.h"

/* The variable that stands for a kernel's parameters. */
#define PARAMETERS_NAME "heddle.parameters"
/* The variable that stands for a thread's stack. */
#define STACK_NAME "heddle.stack"
/*
 * Functions, with a number after these, that turn a pointer into an address to
 * keep on the stack, and that alone turn that address back.
 */
#define SAVE_PREFIX "heddle.save."
#define RESTORE_PREFIX "heddle.restore."
/* With a kernel's name after it, the function that launches that kernel. */
#define LAUNCHER_PREFIX "heddle.launch."
/* PTX's carry flag, until each kernel has its own. */
#define CARRY_NAME "heddle.carry"

/* Gives a pointer to the start of the block's shared memory. */
#define SHARED_START_NAME "heddle.shared_start"
/* Functions that stand for IR_MATRIX, and with its text for IR_ASSEMBLY. */
#define MATRIX_NAME "heddle.matrix"
#define ASSEMBLY_PREFIX "heddle.assembly."
/* See include/heddle/instructions.h. */
#define INSTRUCTION_PREFIX "heddle.instruction."

/* clang's address spaces. */
enum {
	GLOBAL_SPACE = 1,
	SHARED_SPACE = 3,
	CONSTANT_SPACE = 4
};

struct kernel {
	const char *name;
	unsigned max_threads;
	unsigned architecture;
	unsigned parameter_count;
	struct image_parameter *parameters;
	unsigned parameter_size;
	struct list pointers; /* of uint32_t: their offsets in the parameters */
	struct image_parameter barrier, children; /* see struct image_kernel */
	struct list grid_syncs;			  /* of struct ir_location */
};

/* The device code of the user's program, and what is known of it so far. */
struct program {
	struct arena arena;
	const struct compiler_options *options;
	LLVMContextRef context;
	LLVMModuleRef module;
	LLVMTargetDataRef layout;
	struct list kernels;
	struct list managed;	 /* the names of __managed__ variables */
	struct list symbols;	 /* sorted by name */
	unsigned saved_pointers; /* the numbers given out for SAVE_PREFIX */
	unsigned errors;
	struct ir_location last_error;
};

#define EACH_FUNCTION(function, module) \
	for (LLVMValueRef function = LLVMGetFirstFunction(module); function; \
	    function = LLVMGetNextFunction(function))
#define EACH_GLOBAL(global, module) \
	for (LLVMValueRef global = LLVMGetFirstGlobal(module); global; \
	    global = LLVMGetNextGlobal(global))

/* llvm_values.c */
const char *llvm_name(LLVMValueRef value);
/* The name of the function that an instruction calls directly, or "". */
const char *llvm_callee(LLVMValueRef instruction);
/* A snapshot, so the caller may change the function as it goes. */
struct list llvm_instructions(struct program *program, LLVMValueRef function);
unsigned llvm_attribute(const char *name);
unsigned llvm_metadata_kind(const struct program *program, const char *name);
/* A parameter's type and alignment, or those of the struct that it copies. */
struct llvm_parameter {
	LLVMTypeRef type;
	unsigned alignment;
	bool is_struct;
};
struct llvm_parameter llvm_parameter(const struct program *program,
    LLVMValueRef function, unsigned index);
/* Make the function internal, and have every call of it inlined. */
void llvm_always_inline(LLVMValueRef function);
/* Insert before an instruction, at its place in the source. */
void llvm_position(LLVMBuilderRef builder, LLVMValueRef instruction);
/*
 * Step through operand index of a getelementptr, starting from a null *type.
 * Returns the bytes that a field adds, or sets *scale for an array index.
 */
uint64_t llvm_gep_step(const struct program *program, LLVMValueRef gep,
    unsigned index, LLVMTypeRef *type, uint64_t *scale);
/* Look through casts and constant offsets, adding those to *offset. */
LLVMValueRef llvm_strip_offsets(const struct program *program,
    LLVMValueRef pointer, uint64_t *offset);
/* The bits of an integer or floating-point constant, from bit 64 * word. */
uint64_t llvm_constant_bits(const struct program *program,
    LLVMValueRef constant, unsigned word);

/* threadIdx, blockIdx, blockDim or gridDim as an operation, or IR_UNDEFINED. */
enum ir_op llvm_index_variable(LLVMValueRef variable);

/* llvm_build.c */
enum builtin_kind {
	BUILTIN_PURE,
	BUILTIN_EFFECT,
	BUILTIN_SYNC,
	BUILTIN_WARP, /* pure, but for the operands of the other lanes */
	BUILTIN_END
};

/* Give the function an attribute that has no value. */
void llvm_mark(LLVMValueRef function, const char *attribute);
/* With no body yet, and always inlined. */
LLVMValueRef llvm_new_function(LLVMModuleRef module, const char *name,
    LLVMTypeRef type);
LLVMTypeRef llvm_signature(LLVMTypeRef result, LLVMValueRef *arguments,
    unsigned count);
/* A call's arguments, and then its callee. */
LLVMValueRef *llvm_arguments(struct program *program, LLVMValueRef call);
/* A snapshot, with a user once for each use. */
struct list llvm_users(struct program *program, LLVMValueRef value);
LLVMValueRef llvm_function_of(LLVMValueRef instruction);
LLVMBasicBlockRef llvm_new_block(LLVMValueRef function);
/* Append to a block, at no place in the source. */
void llvm_begin(LLVMBuilderRef builder, LLVMBasicBlockRef block);
LLVMValueRef llvm_call(LLVMBuilderRef builder, LLVMValueRef function,
    LLVMValueRef *arguments, unsigned count);
/* Call a function that the importer knows, declaring it if need be. */
LLVMValueRef llvm_builtin(LLVMBuilderRef builder, const char *name,
    enum builtin_kind kind, LLVMTypeRef result, LLVMValueRef *arguments,
    unsigned count);
/* End the block with a builtin that does not return. */
void llvm_end_thread(LLVMBuilderRef builder, const char *builtin);
/* One that is overloaded on the type of its first argument, if it has any. */
LLVMValueRef llvm_intrinsic(LLVMBuilderRef builder, const char *name,
    LLVMValueRef *arguments, unsigned count);
/* The value may be a call that gives none. */
void llvm_return(LLVMBuilderRef builder, LLVMValueRef value);
/* Erase the instruction; the value may be null if nothing uses it. */
void llvm_replace(LLVMValueRef instruction, LLVMValueRef value);
void llvm_move(LLVMBuilderRef builder, LLVMValueRef instruction);
/* Have a function use a local copy of source in place of a struct parameter. */
void llvm_copy_parameter(struct program *program, LLVMBuilderRef builder,
    LLVMValueRef function, unsigned index, LLVMValueRef source);

/* In the syntax of opt -passes=.  False once the compiler has any error. */
bool llvm_run_passes(struct program *program, LLVMModuleRef module,
    const char *passes);

/* diagnostics.c */
struct ir_location locate(LLVMValueRef value);
struct ir_location locate_kernel(const struct program *program,
    const char *name);
const char *demangle(struct program *program, const char *name);
void report(struct program *program, struct ir_location location,
    const char *format, ...) COMMON_PRINTF(3);

/* llvm_link.c: set module, layout, kernels and managed. */
bool link_modules(struct program *program, const struct compiler_input *inputs,
    size_t count);
const struct kernel *find_kernel(const struct program *program,
    const char *name);

/* llvm_target.c */
/* LLVM's back end for PTX, which the caller disposes of. */
LLVMTargetMachineRef llvm_ptx_machine(unsigned architecture);
/* An empty module, for the same target as clang's. */
LLVMModuleRef llvm_new_module(LLVMContextRef context, const char *name);

/* releases.c */
/* Give kernels the PTX kernel calling convention, and this if it is bounded. */
#define MAX_THREADS_ATTRIBUTE "nvvm.maxntid"
void release_apply_notes(struct program *program);
/* The PTX for llvm.nvvm.NAME, if it is one that has been renamed; or null. */
const char *release_intrinsic_text(const char *name);

/* layout_data.c */
/* The number that stands for it in device code. */
uint64_t function_address(LLVMValueRef function);
bool layout_data(struct program *program, struct image *image);
const struct symbol *find_symbol(const struct program *program,
    const char *name);

#endif
