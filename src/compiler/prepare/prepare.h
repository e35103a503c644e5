/*
 * The passes on LLVM's IR, which leave each kernel as one function that import/
 * can take.  prepare.c has their order.
 *
 * May use: ptx/, llvm/ and support/.
 */
#ifndef HEDDLE_PREPARE_H
#define HEDDLE_PREPARE_H

#include "compiler/ptx/ptx.h"

/* LLVM's simplifier, which several files run. */
#define COMBINE "instcombine<no-verify-fixpoint>"

/* Threads in a block, as in CUDA. */
#define MAX_BLOCK_SIZE 1024

/* prepare.c: the two stages, in order. */
bool inline_program(struct program *program);
/* A copy of the module, ready to import; null on failure. */
LLVMModuleRef specialize_program(struct program *program, enum image_form form);

/* write_ptx.c: another way, which leaves the module of no further use. */
bool write_ptx(struct program *program, struct strbuf *text);

/* The rest is for this folder and twin/.  These are each in the file of their name. */
void drop_assumptions(struct program *program);
void lower_launches(struct program *program);
void prepare_probes(struct program *program);
bool inline_calls(struct program *program);
bool join_halves(struct program *program, LLVMModuleRef module);
/* Whether it has asked for any. */
bool unroll_for_arrays(struct program *program, LLVMModuleRef module);
void set_shared_apart(struct program *program, LLVMModuleRef module);
void expand_wide_integers(struct program *program, LLVMModuleRef module);
void expand_copies(struct program *program, LLVMModuleRef module);

/* hidden_parameters.c */
void add_hidden_parameters(struct program *program);

/* prepare_functions.c */
void prepare_functions(struct program *program);
void resolve_aliases(struct program *program);
/* Within PARAMETERS_NAME. */
LLVMValueRef parameter_address(struct program *program,
    struct image_parameter parameter);
void unrestrict_across_barriers(struct program *program);
/* Take the portable way of each in include/heddle/instructions.h. */
void drop_instructions(LLVMModuleRef module);
bool is_sync_builtin(const char *name);

/* settle_locals.c */
/* Run LLVM's passes, and give a value to each variable that they find unset. */
bool run_and_settle(struct program *program, LLVMModuleRef module,
    const char *passes);
/* For the inliner, which finds them unset and acts on that in one run. */
void clear_small_locals(struct program *program);
void align_locals(struct program *program);
void store_shared_addresses(struct program *program);

/* fuse_multiplies.c: before inlining, and after. */
void prepare_fusion(struct program *program);
void fuse_multiplies(struct program *program);
/* The local variable that a pointer leads into, or null. */
LLVMValueRef local_of(LLVMValueRef pointer);
/* Whether a product may reach a sum through a loop or a local array. */
bool fuses_once_unrolled(struct program *program, LLVMValueRef function);

/* A function that stands for the levels of a recursion below the first. */
#define DEEPER_NAME "heddle.deeper"
/* An attribute of a call that was indirect. */
#define DISPATCHED_NAME "heddle.dispatched"

/* A function that has a body. */
struct call_node {
	LLVMValueRef function;
	struct list calls;   /* of functions that have bodies */
	struct list callees; /* a node for each of the calls */
	uint64_t size;	     /* in instructions */
	uint64_t growth;     /* what inlining would add */
	/* Is not inlined.  Every cycle has one such function, or more. */
	bool recursive;
	struct call_node *component; /* shared by those that call each other */
	/* For the search: when it came here, and the earliest node in reach. */
	unsigned index, lowest;
	bool active; /* the search has not yet left it */
};

/* call_graph.c: the nodes, each after the callees that it inlines. */
struct list build_call_graph(struct program *program);

/* dispatch_calls.c: false if there was no indirect call. */
bool dispatch_calls(struct program *program);
struct list find_indirect_calls(struct program *program);

/* remove_recursion.c: take one step; false if there was no recursion left. */
bool remove_recursion(struct program *program, const struct list *graph);

/* A call from one function of a cycle to another, or to itself. */
struct inner_call {
	LLVMBasicBlockRef before,
	    after; /* the block that it ends, and returns to */
	struct routine *callee;
	struct list saved; /* the values that outlive the call */
	uint64_t size;	   /* of the caller's frame during the call */
};

/* One function of a cycle. */
struct routine {
	LLVMValueRef function;
	LLVMValueRef *parameters; /* allocas; null for one that never changes */
	LLVMValueRef result;	  /* an alloca, or null */
	struct list calls;	  /* the inner calls that it makes */
	struct list callers;	  /* those that are made of it */
	uint64_t locals;	  /* the bytes of its variables in a frame */
	LLVMBasicBlockRef enter, leave;
};

/* The function that a cycle becomes. */
struct merged_cycle {
	struct program *program;
	LLVMValueRef function;
	LLVMBuilderRef builder;
	LLVMBuilderRef setup; /* at the end of the first block */
	LLVMTypeRef word;
	LLVMValueRef stack;
	LLVMValueRef top; /* an alloca: the offset of the running frame */
	unsigned alignment;
	struct list routines;
	struct table calls; /* the inner calls, by the block that each ends */
};

/* merge_cycle.c */
/* The list holds the call_node of each function. */
void merge_cycle(struct program *program, const struct list *cycle);

/* frames.c */
LLVMValueRef frame_address(const struct merged_cycle *m, int64_t offset);
/* Set the routine's locals, and what each of its calls saves. */
void lay_out_frame(struct merged_cycle *m, struct routine *routine);
/* At an offset in the frame; returns where the values end. */
uint64_t save_values(const struct merged_cycle *m,
    const struct inner_call *inner, uint64_t offset);
void restore_values(const struct merged_cycle *m,
    const struct inner_call *inner, uint64_t offset);

#endif
