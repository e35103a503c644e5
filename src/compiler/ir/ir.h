/*
 * The compiler's own IR: one kernel, fully inlined, in SSA form on scalars.
 *
 * Control flow is reducible, and a value leaves its loop only through a phi.
 * Integers have no sign and wrap.  There are no use lists: a pass leaves a
 * replacement on a value and ir_clean() carries it out.
 *
 * May use: support/.
 */
#ifndef HEDDLE_IR_H
#define HEDDLE_IR_H

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "compiler/compiler.h"
#include "compiler/ir/ir_ops.h"
#include "compiler/support/support.h"

enum ir_type {
	IR_VOID,
	IR_BOOL,
	IR_I8,
	IR_I16,
	IR_I32,
	IR_I64,
	IR_F32,
	IR_F64,
	IR_POINTER,
};

enum ir_space {
	IR_NO_SPACE,
	IR_GLOBAL,
	IR_SHARED,
	IR_PRIVATE,
	IR_GENERIC, /* chosen at run time */
};

enum ir_flag {
	IR_NO_SIGNED_WRAP = 1 << 0,
	IR_NOT_NEGATIVE = 1 << 1, /* a conversion's operand */
	IR_VOLATILE = 1 << 3,
	IR_COMMON = 1 << 4,	   /* the same in all the block's warps */
	IR_SAVED = 1 << 5,	   /* lives in the warp's or thread's state */
	IR_OFTEN_REGULAR = 1 << 6, /* a gather or scatter worth testing */
	IR_STRIDED = 1 << 7,	   /* one whose index is a start and a step */
	IR_NO_UNSIGNED_WRAP = 1 << 8,
	/* For an index, these two have a uniform value. */
	IR_SPACED = 1 << 9,    /* the bytes from one lane to the next */
	IR_CROSSED = 1 << 10,  /* what to xor with the lane's number */
	IR_WALKS = 1 << 11,    /* see mark_row_walks.c */
	IR_DEFERRED = 1 << 12, /* see defer_atomics.c */
	IR_IDLES = 1 << 13, /* a yield in a loop that does nothing but wait */
};

struct ir_location {
	const char *file;
	unsigned line;
	unsigned column;
};

enum ir_object_kind {
	IR_OBJECT_SHARED,
	IR_OBJECT_DYNAMIC_SHARED,
	IR_OBJECT_STACK, /* follows the frames; its size is a build macro */
	IR_OBJECT_PRIVATE,
	IR_OBJECT_PARAMETERS,
};

/* A variable in memory, other than those in the module's segments. */
struct ir_object {
	enum ir_object_kind kind;
	unsigned id;
	const char *name; /* for reports, or null */
	uint64_t size;
	unsigned alignment;
	bool used;
	bool in_frame;	  /* else a private object is a variable of its own */
	bool interleaved; /* the lanes' copies alternate, element by element */
	uint64_t offset;  /* in shared memory or the frame */
};

/* A variable's place in a segment, or a function's made-up address. */
struct symbol {
	const char *name;
	enum image_segment_id segment;
	uint64_t offset;
	uint64_t size;
	bool constant; /* no kernel writes it */
};

/* cl/probe.cl knows the first three by number. */
enum site_kind {
	SITE_READ,
	SITE_WRITE,
	SITE_ATOMIC,
	SITE_START,
	SITE_BARRIER,
	SITE_RESUME,
	SITE_SYNC_WARP,
	SITE_BRANCH,
	SITE_LINE,
};

struct site {
	enum site_kind kind;
	unsigned id;
	unsigned twin; /* the first site that a user could not tell from it */
	struct ir_location location;
	/* Of an access in bytes, or of a line in operations. */
	unsigned size;
	/* A GPU makes it as part of one access this wide, this far in. */
	unsigned width, phase;
	enum ir_space space;
	bool is_volatile; /* or, of an atomic, is a compare-and-swap */
	bool may_race;
	struct ir_object *object; /* what it points into, if that is known */
	/* Or, from 1: the word of the arguments that its pointer comes from. */
	unsigned word;
	uint64_t addend;
};

/* How a value differs across the threads that run together. */
enum ir_shape_kind {
	IR_UNKNOWN,
	IR_UNIFORM,
	IR_LINEAR, /* lane 0's value plus lane * stride */
	IR_VARYING,
};

struct ir_shape {
	enum ir_shape_kind kind;
	int64_t stride;
	unsigned zeros; /* low bits known to be zero, apart from the lanes' */
};

struct ir_value {
	enum ir_op op;
	enum ir_type type;
	unsigned id;
	unsigned flags;
	unsigned count;
	struct ir_value **operands; /* a phi's follow its block's preds */
	uint64_t immediate;
	const char *name;
	struct ir_object *object;
	struct site *site;	       /* see place_probes.c */
	struct ir_pause *pause;	       /* see place_pauses.c */
	const struct symbol *constant; /* that a segment is named for */
	unsigned alignment;
	enum ir_space space; /* of a pointer, or of an access */
	struct ir_shape shape;
	struct ir_location location;
	struct ir_block *block;
	struct ir_value *previous, *next;
	struct ir_value *replacement;
	unsigned uses; /* as of ir_clean() */
};

struct ir_loop {
	struct ir_block *header;
	struct ir_block *latch; /* only yields, and jumps to the header */
	struct ir_loop *parent;
};

struct ir_block {
	unsigned index; /* in the function's order */
	struct ir_value *first, *last;
	struct list preds;
	struct ir_block *succs[2]; /* a branch takes the first if true */
	unsigned succ_count;
	struct ir_block *dominator;
	struct ir_loop *loop; /* the innermost */
	bool reaches_barrier;
	/* See schedule.c. */
	uint64_t *waiting;
	bool collects;
	bool suspended; /* lanes may wait here during a pause */
};

/* A place where a warp may stop and let others run. */
struct ir_pause {
	const struct ir_value *at;
	unsigned number; /* in the order of the code */
	struct table live_uniforms;
};

/* What runs from a barrier, or from the start, to the next ones. */
struct ir_phase {
	const struct ir_value *barrier;
	bool *reaches; /* by block */
};

struct ir_function {
	struct arena *arena;
	struct list blocks; /* the entry first */
	struct list values;
	struct list objects;
	struct list loops;
	struct list phases; /* see find_phases.c */
	struct list pauses; /* see place_pauses.c */
	/* The first pause at which a warp may have to split, or null. */
	const struct ir_value *split_cause;
	enum compiler_probes probes;
	struct list sites;
	uint64_t shared_size;
	uint64_t frame_size;
	uint64_t private_size;
	uint64_t allocation_limit; /* as in struct image_variant */
	uint32_t constant_start;   /* these three as in struct image_kernel */
	uint32_t constant_size;
	uint64_t apart_words;
	unsigned deferred_size; /* of the counters, or 0 */
	bool by_rows; /* neighbouring blocks may run together, row by row */
	bool in_step; /* all threads meet the same barriers */
	bool waits;   /* see find_waits.c */
};

/* New values go before a value, or at the end of the block if that is null. */
struct ir_builder {
	struct ir_function *function;
	struct ir_block *block;
	struct ir_value *before;
	struct ir_location location;
};

#define IR_EACH_BLOCK(block, function) \
	for (struct ir_block *block = ir_block_at(function, 0); block; \
	    block = ir_block_at(function, (block)->index + 1))
#define IR_EACH_IN(value, block) \
	for (struct ir_value *value = (block)->first; value; \
	    value = (value)->next)
#define IR_EACH_PHI(value, block) \
	for (struct ir_value *value = (block)->first; (value)->op == IR_PHI; \
	    value = (value)->next)
#define IR_EACH_VALUE(value, function) \
	for (struct ir_value *value = ir_block_at(function, 0)->first; value; \
	    value = ir_following(function, value))

static inline struct ir_block *
ir_block_at(const struct ir_function *function, unsigned index)
{
	return index < function->blocks.count ? function->blocks.items[index]
					      : NULL;
}

static inline struct ir_block *
ir_pred(const struct ir_block *block, unsigned index)
{
	return block->preds.items[index];
}

/* Once flow is normal, a barrier can only be at the end of its block. */
static inline struct ir_value *
ir_barrier_of(const struct ir_block *block)
{
	struct ir_value *value = block->last->previous;

	return value && value->op == IR_BARRIER ? value : NULL;
}

static inline enum ir_class
ir_class_of(const struct ir_value *value)
{
	return ir_op_specs[value->op].class;
}

static inline bool
ir_is_float(enum ir_type type)
{
	return type == IR_F32 || type == IR_F64;
}

static inline bool
ir_is_comparison(const struct ir_value *value)
{
	return value->op >= IR_EQ && value->op <= IR_SLT;
}

static inline bool
ir_is_access(const struct ir_value *value)
{
	return value->op == IR_LOAD || value->op == IR_STORE ||
	    value->op == IR_ATOMIC;
}

/* Of 16 bytes, through the library: the address, then that of a copy. */
static inline bool
ir_is_whole_access(const struct ir_value *value)
{
	return value->op == IR_CALL && strstr(value->name, "_whole");
}

/* Whether the warps need a scheduler, and not just a loop over them. */
static inline bool
ir_takes_turns(const struct ir_function *function)
{
	return function->waits || function->split_cause;
}

/* ir.c */
unsigned ir_size(enum ir_type type);
enum ir_type ir_integer_type(unsigned size);
const char *ir_type_name(enum ir_type type);
enum ir_type ir_access_type(const struct ir_value *access);
int64_t ir_sign_extend(uint64_t bits, enum ir_type type);
bool ir_is_constant(const struct ir_value *value, int64_t *number);
struct ir_value *ir_following(const struct ir_function *function,
    const struct ir_value *value);
struct ir_value *ir_find(const struct ir_function *function, enum ir_op op);
struct ir_block *ir_new_block(struct ir_function *function);
struct ir_object *ir_new_object(struct ir_function *function,
    enum ir_object_kind kind, uint64_t size, unsigned alignment);
void ir_link(struct ir_function *function, struct ir_block *from,
    struct ir_block *to);
unsigned ir_pred_index(const struct ir_block *block,
    const struct ir_block *pred);
bool ir_in_loop(const struct ir_block *block, const struct ir_loop *loop);
/* Whether the block ends in a branch with a way out of the loop. */
bool ir_leaves(const struct ir_block *block, const struct ir_loop *loop);
bool ir_dominates(const struct ir_block *block, const struct ir_block *other);
/* Whether another thread, or the host, could see that the value was run. */
bool ir_is_visible_write(const struct ir_value *value);
/* The value keeps its next, so that a walk can go on from it. */
void ir_remove(struct ir_value *value);
/* Carry out replacements, drop what is unused and count uses. */
void ir_clean(struct ir_function *function);

/* ir_build.c */
struct ir_builder ir_before(struct ir_function *function,
    struct ir_value *value);
struct ir_value *ir_leaf(struct ir_builder *builder, enum ir_op op,
    enum ir_type type, uint64_t immediate);
struct ir_value *ir_constant(struct ir_builder *builder, enum ir_type type,
    uint64_t bits);
/* With count null operands. */
struct ir_value *ir_insert(struct ir_builder *builder, enum ir_op op,
    enum ir_type type, unsigned count);
struct ir_value *ir_unary(struct ir_builder *builder, enum ir_op op,
    enum ir_type type, struct ir_value *a);
/* A comparison gives a bool, and anything else the type of a. */
struct ir_value *ir_binary(struct ir_builder *builder, enum ir_op op,
    struct ir_value *a, struct ir_value *b);
struct ir_value *ir_with(struct ir_builder *builder, enum ir_op op,
    struct ir_value *a, uint64_t constant);
struct ir_value *ir_ternary(struct ir_builder *builder, enum ir_op op,
    struct ir_value *a, struct ir_value *b, struct ir_value *c);
struct ir_value *ir_not(struct ir_builder *builder, struct ir_value *a);
/* Between integer types, bool among them. */
struct ir_value *ir_resize(struct ir_builder *builder, struct ir_value *a,
    enum ir_type type, bool is_signed);
/* Between types of one size; a pointer's bits are its CUDA address. */
struct ir_value *ir_reinterpret(struct ir_builder *builder, struct ir_value *a,
    enum ir_type type);

/* An access of size bytes, in pieces of at most unit bytes. */
struct ir_access {
	struct ir_value *pointer;
	unsigned size;
	unsigned unit;
	unsigned alignment;
	unsigned flags;
};

struct ir_value *ir_load(struct ir_builder *builder, enum ir_type type,
    struct ir_access access);
void ir_store(struct ir_builder *builder, struct ir_value *value,
    struct ir_access access);

/* ir_verify.c */
void ir_print(const struct ir_function *function, FILE *out);
/* What is wrong with the function, or null. */
const char *ir_verify(const struct ir_function *function);

#endif
