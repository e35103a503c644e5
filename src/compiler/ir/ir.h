/*
 * The compiler's own IR: one kernel, fully inlined, in SSA form on scalars.
 * In its text form, "out[threadIdx.x] = 7" is:
 *
 *	v1 = pointer to_pointer parameter.0:i64
 *	v2 = i64 convert thread_index.x
 *	v3 = i64 mul v2, 4:i64
 *	v4 = pointer offset v1, v3
 *	store v4, 7
 *
 * Control flow is reducible, and a value leaves its loop only through a phi, for
 * as long as IR_FACT_EXITS is known.
 * Integers have no sign and wrap.  There are no use lists: a pass leaves a
 * replacement on a value and ir_clean() carries it out.
 *
 * The analyses keep their results in these structs too, and a function's member
 * "known" says which of them hold at the moment.
 *
 * May use: support/.
 */
#ifndef HEDDLE_IR_H
#define HEDDLE_IR_H

#include <assert.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "compiler/compiler.h"
#include "compiler/ir/ir_ops.h"
#include "compiler/support/support.h"

/* A warp has 32 lanes, so a lane's number has 5 bits. */
#define WARP_BITS 5
#define WARP_SIZE (1 << WARP_BITS)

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

/* cl/probes/probe.cl knows these by number. */
enum ir_space {
	IR_NO_SPACE = 0,
	IR_GLOBAL = 1,
	IR_SHARED = 2,
	IR_PRIVATE = 3,
	IR_GENERIC = 4, /* chosen at run time */
};

enum ir_flag {
	IR_NO_SIGNED_WRAP = 1 << 0,
	IR_NO_UNSIGNED_WRAP = 1 << 1,
	IR_NOT_NEGATIVE = 1 << 2, /* a conversion's operand */
	IR_VOLATILE = 1 << 3,
	IR_COMMON = 1 << 4, /* the same in all the block's warps */
	IR_SAVED = 1 << 5,  /* lives in the warp's or thread's state */
	/*
	 * A gather or scatter with one of these four has scalars in place of
	 * its index: see lower_vector_accesses.c.
	 */
	IR_STRIDED = 1 << 6, /* a start and a step */
	IR_SPACED = 1 << 7,  /* the bytes from one lane to the next */
	IR_CROSSED = 1 << 8, /* what to xor with the lane's number */
	IR_TILED = 1 << 15,  /* a start, and a step for each of its bits */
	/* Its index is worth a test at run time for being consecutive. */
	IR_OFTEN_REGULAR = 1 << 9,
	IR_WALKS = 1 << 10,	 /* see mark_row_walks.c */
	IR_DEFERRED = 1 << 11,	 /* see defer_atomics.c */
	IR_IDLES = 1 << 12,	 /* a yield in a loop that only waits */
	IR_INNER_EXIT = 1 << 13, /* see mark_inner_exits.c */
	IR_AT_EDGE = 1 << 14,	 /* see mark_edge_phis.c */
	/* A remainder that few lanes need, or a branch that is seldom taken. */
	IR_RARE = 1 << 16,
	IR_QUEUED = 1 << 17,  /* see queue_fetches.c */
	IR_INPUT = 1 << 18,   /* see mark_inputs.c */
	IR_OWN_ROW = 1 << 19, /* see mark_row_walks.c */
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

enum site_kind {
	/* cl/probes/probe.cl knows these three by number. */
	SITE_READ = 0,
	SITE_WRITE = 1,
	SITE_ATOMIC = 2,
	SITE_START,
	SITE_BARRIER,
	SITE_RESUME,
	SITE_SYNC_WARP,
	SITE_BRANCH,
	SITE_LINE,
	SITE_PHASE,
	SITE_FENCE,
	SITE_BLOCK_FENCE,
	SITE_SIGNAL,
	SITE_ACQUIRE,
	SITE_GRID_WAIT,
	SITE_WARP,
	SITE_SHUFFLE,
	SITE_DECLARATION,
	SITE_USE,
};

/* With a variable's name after it, the function that gives its unset value. */
#define IR_UNSET_PREFIX "heddle.unset."

/* A place that an instrumented kernel checks or counts: see place_probes.c. */
struct site {
	enum site_kind kind;
	unsigned id;
	unsigned twin; /* the first site that a user could not tell from it */
	struct ir_location location;
	/* Of an access in bytes, or of a line in operations. */
	unsigned size;
	/* A GPU makes it as part of one access this wide, this far in. */
	unsigned width, inset;
	enum ir_space space;
	bool is_volatile; /* or, of an atomic, is a compare-and-swap */
	bool may_race;
	struct ir_object *object; /* what it points into, if that is known */
	/* Or, from 1: the word of the arguments that its pointer comes from. */
	unsigned word;
	uint64_t addend; /* to that word, for a variable in a segment */
	unsigned *mix;	 /* see probe_mix.c; may be null */
	enum ir_shuffle shuffle;
	/* Of a use of a variable that may be unset: see probe_unset.c. */
	const char *variable;
	const struct site *declaration;
};

/* How a value differs across the threads of a group. */
enum ir_shape_kind {
	IR_UNKNOWN,
	IR_UNIFORM,
	IR_LINEAR, /* lane 0's value plus lane * stride */
	IR_VARYING,
};

struct ir_shape {
	enum ir_shape_kind kind;
	int64_t stride;
	unsigned
	    zeros; /* how many low bits of lane 0's value are surely zero */
};

struct ir_value {
	enum ir_op op;
	enum ir_type type;
	unsigned id;
	unsigned flags;
	unsigned count;
	struct ir_value **operands; /* a phi's follow its block's preds */
	uint64_t immediate;	    /* read with ir_bits() and those after it */
	/* Which atomic, call, shuffle or fence it is; mode is any of them. */
	union {
		unsigned mode;
		enum ir_atomic atomic;
		enum ir_call call;
		enum ir_shuffle shuffle;
		enum ir_fence fence;
	};
	const char *name;	  /* of an IR_FUNCTION; or the PTX */
	struct ir_object *object; /* of an IR_OBJECT */
	const struct symbol
	    *constant;		/* that an IR_SEGMENT is there to reach */
	struct site *site;	/* see place_probes.c */
	struct ir_pause *pause; /* see place_pauses.c */
	unsigned kept_in;	/* from 1: see keep_in_registers.c */
	unsigned position;	/* see cut_into_parts.c */
	const struct ir_value *saved_as; /* see share_states.c */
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
	/* See order_blocks.c. */
	struct ir_block *dominator;
	struct ir_loop *loop; /* the innermost */
	bool reaches_barrier;
	/* See schedule.c. */
	uint64_t *parked;
	bool collects;
	/* Lanes may wait here during a pause, or come from another part. */
	bool suspended;
};

/* A place where a warp or a thread may stop and let others run. */
struct ir_pause {
	const struct ir_value *at;
	unsigned number; /* in the order of the code */
	struct table live_uniforms;
	struct list kept; /* see keep_in_registers.c */
};

/* What runs from a barrier, or from the start, to the next ones. */
struct ir_phase {
	const struct ir_value *barrier;
	bool *reaches;	    /* by block */
	struct list blocks; /* the same ones, in order */
	bool abreast;	    /* see mark_abreast.c */
	bool fetches;	    /* see queue_fetches.c */
};

/* What limits the ways to run a kernel: the first value that does, or null. */
struct ir_hazards {
	/* See find_hazards.c. */
	const struct ir_value *warp_operation;
	const struct ir_value *lock_step;
	const struct ir_value *partial_barrier;
	const struct ir_value *partial_warp_operation;
	const struct ir_value *branched_sync;
	/* See find_warp_hazards.c. */
	const struct ir_value *rendezvous;
	const struct ir_value *parting_write;
	const struct ir_value *awaited_write;
};

/* What a kernel uses of the device library and of the runtime. */
enum ir_use {
	IR_USES_ATOMICS = 1 << 0,
	IR_USES_BARRIER_COUNTS = 1 << 1,
	IR_USES_CALLS = 1 << 2,
	IR_USES_DYNAMIC_SHARED = 1 << 3,
	IR_USES_HEAP = 1 << 4,
	IR_USES_LANE = 1 << 5,
	IR_USES_LOG = 1 << 6,
	IR_USES_PARAMETERS_OBJECT = 1 << 7,
	IR_USES_PATTERNS = 1 << 8,
	IR_USES_SEGMENTS = 1 << 9,
	IR_USES_STACK = 1 << 10,
	IR_USES_WARP_OPERATIONS = 1 << 11,
	IR_USES_DEVICE_FENCES = 1 << 12,
	/* An address that it loads or works out, and was not given. */
	IR_USES_FOUND_POINTERS = 1 << 13,
	IR_USES_MATRICES = 1 << 14,
	IR_USES_TILES = 1 << 15,
	IR_USES_FIELDS = 1 << 16,
};

/* How the emitted code runs the threads.  The last two are the warp form. */
enum ir_style {
	IR_STYLE_THREAD = 1 << 0, /* each is a work-item */
	IR_STYLE_VECTOR = 1 << 1, /* a warp at a time, on vectors */
	IR_STYLE_SERIAL = 1 << 2, /* one at a time, as coroutines */
};

/* Which threads a shape speaks of. */
enum ir_grouping {
	IR_GROUP_BLOCK,	     /* all the threads of a block */
	IR_GROUP_WARP,	     /* a warp, in a block of any shape */
	IR_GROUP_ROW,	     /* at most 32 neighbours in one row of the block */
	IR_GROUP_FULL_WARPS, /* the same, where rows are whole warps */
};

/* What may be known of a function.  See the table in pipeline.c. */
enum ir_fact {
	IR_FACT_PLAIN = 1 << 0,	  /* no access has been made a vector's */
	IR_FACT_FLOW = 1 << 1,	  /* a barrier ends its block */
	IR_FACT_ORDER = 1 << 2,	  /* of blocks, with dominators and loops */
	IR_FACT_SPACES = 1 << 3,  /* of pointers and accesses */
	IR_FACT_YIELDS = 1 << 4,  /* each loop that may wait has one */
	IR_FACT_PLACES = 1 << 5,  /* of objects */
	IR_FACT_SHAPES = 1 << 6,  /* of values, and the schedule */
	IR_FACT_PAUSES = 1 << 7,  /* are listed */
	IR_FACT_VECTORS = 1 << 8, /* accesses are as a vector makes them */
	IR_FACT_RAMPS = 1 << 9,	  /* no value is linear any more */
	IR_FACT_USAGE = 1 << 10,  /* uses, access_sizes and first_double */
	IR_FACT_EXITS = 1 << 11,  /* no value leaves its loop but by a phi */
};

/* One variant of one kernel. */
struct ir_function {
	struct arena *arena;
	const char *name; /* of its __kernel function */
	struct ir_location location;
	enum ir_style style;
	enum ir_grouping grouping;
	enum compiler_probes probes;
	unsigned part_size; /* see cut_into_parts.c; 0 to print it whole */
	/* The parameter that points to the state of grid.sync(), if it has one. */
	struct image_parameter grid_barrier;
	struct list blocks; /* the entry first */
	struct list values; /* by id, removed ones included */
	struct list objects;
	unsigned known; /* of enum ir_fact */

	/* Below are results, each under the name of the file that finds it. */
	/* order_blocks.c */
	struct list loops;
	/* find_waits.c */
	bool waits;
	/* defer_atomics.c */
	unsigned deferred_size, deferred_real_size; /* of each kind, or 0 */
	/* mark_inputs.c */
	bool has_inputs;
	/* Either of those two; as in struct image_kernel */
	uint64_t apart_words;
	/* place_probes.c */
	struct list sites;
	/* place_objects.c */
	uint64_t shared_size, frame_size, private_size;
	/* mark_common_values.c */
	bool in_step; /* all threads meet the same barriers */
	/* lower_constant_loads.c; as in struct image_kernel */
	uint32_t constant_start, constant_size;
	/* find_hazards.c and find_warp_hazards.c */
	struct ir_hazards hazards;
	/* find_seams.c */
	bool seamless;
	/* place_pauses.c */
	struct list pauses;
	const struct ir_value *split_cause; /* the first pause that may split */
	/* keep_in_registers.c */
	struct list registers; /* the first value of each */
	/* lower_vector_accesses.c; as in struct image_variant */
	uint64_t allocation_limit;
	/* find_phases.c */
	struct list phases;
	/* queue_fetches.c */
	bool queues_fetches;
	/* mark_abreast.c: what warps try to run abreast, or null */
	const struct ir_phase *trial;
	/* weigh_kernel.c */
	bool prefers_scalars, prefers_narrow_vectors, prefers_wide_vectors,
	    by_rows;
	/* find_usage.c */
	unsigned uses; /* of enum ir_use */
	unsigned
	    access_sizes; /* 1, 2, 4 and 8, ored together; not of atomics */
	const struct ir_value *first_double;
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
/* Of a list of blocks.  It is two loops, so break does not leave it. */
#define IR_EACH_LISTED(block, list) \
	for (void *const *block##_at = (list).items; \
	    block##_at && block##_at < (list).items + (list).count; \
	    block##_at++) \
		for (const struct ir_block *block = *block##_at; block; \
		    block = NULL)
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
ir_has(const struct ir_value *value, enum ir_property property)
{
	return ir_op_specs[value->op].properties & property;
}

/* Whether it is a function of its operands alone, or has none. */
static inline bool
ir_is_pure(const struct ir_value *value)
{
	return ir_class_of(value) == IR_LEAF || ir_class_of(value) == IR_PURE;
}

static inline uint64_t
ir_immediate(const struct ir_value *value, enum ir_immediate meaning)
{
	assert(ir_op_specs[value->op].immediate == meaning);
	return value->immediate;
}

/* A constant's, with zeros above its width. */
static inline uint64_t
ir_bits(const struct ir_value *constant)
{
	return ir_immediate(constant, IR_HAS_BITS);
}

/* 0, 1 or 2 for x, y or z. */
static inline unsigned
ir_axis(const struct ir_value *index)
{
	return ir_immediate(index, IR_HAS_AXIS);
}

/* In bytes, from the first parameter. */
static inline uint64_t
ir_parameter_offset(const struct ir_value *parameter)
{
	return ir_immediate(parameter, IR_HAS_OFFSET);
}

static inline enum image_segment_id
ir_segment(const struct ir_value *segment)
{
	return ir_immediate(segment, IR_HAS_SEGMENT);
}

/* What pairs the conversions of a pointer that a recursion saves, or 0. */
static inline uint64_t
ir_save_number(const struct ir_value *conversion)
{
	return ir_immediate(conversion, IR_HAS_SAVE_NUMBER);
}

/* From one lane to the next. */
static inline int64_t
ir_stride(const struct ir_value *ramp)
{
	return (int64_t)ir_immediate(ramp, IR_HAS_STRIDE);
}

/* The bytes for each step of its index; 0 for an atomic that has no index. */
static inline int64_t
ir_scale(const struct ir_value *access)
{
	return (int64_t)ir_immediate(access, IR_HAS_SCALE);
}

/* The id of the gather that walks. */
static inline unsigned
ir_walk(const struct ir_value *forget)
{
	return ir_immediate(forget, IR_HAS_WALK);
}

static inline bool
ir_is_atomic(const struct ir_value *value, enum ir_atomic atomic)
{
	return value->op == IR_ATOMIC && value->atomic == atomic;
}

static inline bool
ir_is_indexed_atomic(const struct ir_value *value)
{
	return value->op == IR_ATOMIC && ir_scale(value);
}

static inline bool
ir_is_call(const struct ir_value *value, enum ir_call call)
{
	return value->op == IR_CALL && value->call == call;
}

static inline bool
ir_is_warp_operation(const struct ir_value *value)
{
	return ir_class_of(value) == IR_SYNC && value->op != IR_BARRIER;
}

/* An empty shared object, which stands for where that memory starts. */
static inline bool
ir_is_shared_start(const struct ir_object *object)
{
	return object && object->kind == IR_OBJECT_SHARED && !object->size;
}

/* Whether no other block can reach memory of this space. */
static inline bool
ir_is_own_space(enum ir_space space)
{
	return space == IR_SHARED || space == IR_PRIVATE;
}

static inline bool
site_is_access(const struct site *site)
{
	return site->kind == SITE_READ || site->kind == SITE_WRITE ||
	    site->kind == SITE_ATOMIC;
}

static inline bool
site_may_be_shared(const struct site *site)
{
	return site->space == IR_SHARED || site->space == IR_GENERIC;
}

static inline bool
site_may_be_global(const struct site *site)
{
	return site->space == IR_GLOBAL || site->space == IR_GENERIC;
}

/* In the warp form, all memory is the driver's global memory. */
static inline bool
ir_is_warp_form(const struct ir_function *function)
{
	return function->style != IR_STYLE_THREAD;
}

/* Whether a group's threads differ in threadIdx.x alone. */
static inline bool
ir_groups_rows(enum ir_grouping grouping)
{
	return grouping == IR_GROUP_ROW || grouping == IR_GROUP_FULL_WARPS;
}

static inline bool
ir_is_float(enum ir_type type)
{
	return type == IR_F32 || type == IR_F64;
}

/* The pointer that this one is an offset from. */
static inline struct ir_value *
ir_root_of(struct ir_value *pointer)
{
	while (pointer->op == IR_OFFSET)
		pointer = pointer->operands[0];
	return pointer;
}

/* In each warp's or thread's state, where it is kept across pauses. */
static inline bool
ir_has_own_place(const struct ir_value *value)
{
	return (value->flags & (IR_SAVED | IR_COMMON)) == IR_SAVED &&
	    !value->saved_as;
}

static inline unsigned
ir_part_of(const struct ir_function *function, const struct ir_value *value)
{
	return function->part_size ? value->position / function->part_size : 0;
}

/* Whether it is the first value of a part other than the first. */
static inline bool
ir_is_cut(const struct ir_function *function, const struct ir_value *value)
{
	return value->position && value->position % function->part_size == 0 &&
	    (!value->previous || value->previous->position != value->position);
}

static inline bool
ir_is_comparison(const struct ir_value *value)
{
	return ir_has(value, IR_COMPARES);
}

/* A load, a store or an atomic. */
static inline bool
ir_is_access(const struct ir_value *value)
{
	return ir_has(value, IR_PER_LANE);
}

/* One that may go to global memory. */
static inline bool
ir_is_global_access(const struct ir_value *value)
{
	return ir_is_access(value) &&
	    (value->space == IR_GLOBAL || value->space == IR_GENERIC);
}

static inline bool
ir_is_whole_access(const struct ir_value *value)
{
	return ir_is_call(value, IR_CALL_LOAD_WHOLE) ||
	    ir_is_call(value, IR_CALL_STORE_WHOLE);
}

/* Whether the warps need cl/vector/vector_turns.cl, and not just a loop over them. */
static inline bool
ir_takes_turns(const struct ir_function *function)
{
	return function->waits || function->split_cause;
}

/* ir.c */
unsigned ir_size(enum ir_type type);
enum ir_type ir_integer_type(unsigned size);
enum ir_type ir_access_type(const struct ir_value *access);
int64_t ir_sign_extend(uint64_t bits, enum ir_type type);
bool ir_is_constant(const struct ir_value *value, int64_t *number);
/* Whether both are worked out alike, from the same values. */
bool ir_is_same(const struct ir_value *a, const struct ir_value *b);
struct ir_value *ir_following(const struct ir_function *function,
    const struct ir_value *value);
struct ir_value *ir_find(const struct ir_function *function, enum ir_op op);
/* The first value of the block that is not a phi. */
struct ir_value *ir_after_phis(const struct ir_block *block);
/* Where an operand is read: at its user, or for a phi as its edge is taken. */
struct ir_value *ir_place_of_use(struct ir_value *user, unsigned index);
/* Look through offsets by a constant, and add those to *offset. */
const struct ir_value *ir_strip_offsets(const struct ir_value *pointer,
    uint64_t *offset);
struct ir_block *ir_new_block(struct ir_function *function);
struct ir_object *ir_new_object(struct ir_function *function,
    enum ir_object_kind kind, uint64_t size, unsigned alignment);
void ir_link(struct ir_function *function, struct ir_block *from,
    struct ir_block *to);
/* Move the value and all after it to a new block; the old one has no end. */
struct ir_block *ir_split_before(struct ir_function *function,
    struct ir_value *value);
/* Put a block that only jumps on the edge from this pred, and return it. */
struct ir_block *ir_split_edge(struct ir_function *function,
    struct ir_block *block, unsigned index);
unsigned ir_pred_index(const struct ir_block *block,
    const struct ir_block *pred);
bool ir_in_loop(const struct ir_block *block, const struct ir_loop *loop);
/* Whether the block ends in a branch with a way out of the loop. */
bool ir_leaves(const struct ir_block *block, const struct ir_loop *loop);
bool ir_dominates(const struct ir_block *block, const struct ir_block *other);
/* Whether another thread, or the host, could see that the value was run. */
bool ir_is_visible_write(const struct ir_value *value);
/* Whether the block calls printf. */
bool ir_prints(const struct ir_block *block);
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
/* Give a value that is in no block its place. */
void ir_place(struct ir_builder *builder, struct ir_value *value);
/* With count null operands. */
struct ir_value *ir_insert(struct ir_builder *builder, enum ir_op op,
    enum ir_type type, unsigned count);
/* One like the value, with the same operands in an array of its own. */
struct ir_value *ir_copy(struct ir_builder *builder,
    const struct ir_value *value);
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
struct ir_value *ir_ramp(struct ir_builder *builder, struct ir_value *start,
    int64_t stride);
/* Between integer types, bool among them. */
struct ir_value *ir_resize(struct ir_builder *builder, struct ir_value *a,
    enum ir_type type, bool is_signed);
/* Between types of one size; a pointer's bits are its CUDA address. */
struct ir_value *ir_reinterpret(struct ir_builder *builder, struct ir_value *a,
    enum ir_type type);

/* An access of size bytes, in pieces of at most piece_size bytes. */
struct ir_access {
	struct ir_value *pointer;
	unsigned size;
	unsigned piece_size;
	unsigned alignment;
	unsigned flags;
};

struct ir_value *ir_load(struct ir_builder *builder, enum ir_type type,
    struct ir_access access);
void ir_store(struct ir_builder *builder, struct ir_value *value,
    struct ir_access access);

/* ir_copy.c */
/*
 * Only the first block may be entered from outside, and it has no pred yet.  Their
 * values must reach other blocks through phis alone.  Gives each one's copy.
 */
struct table ir_copy_blocks(struct ir_function *function, struct list blocks);
/* Of a block or a value; the original itself if it was not copied. */
void *ir_copy_of(const struct table *copies, void *original);

/* ir_names.c: the words of the text form.  Each list ends with a null name. */
struct ir_name {
	const char *name;
	unsigned value;
};

extern const struct ir_name ir_type_names[], ir_space_names[], ir_flag_names[],
    ir_object_kind_names[], ir_site_kind_names[], ir_shape_names[],
    ir_use_names[], ir_style_names[], ir_grouping_names[], ir_probe_names[],
    ir_fact_names[];

/* The names of an operation's modes, or null if it has none. */
const struct ir_name *ir_mode_names(enum ir_op op);
/* The attribute that shows an immediate, or null if none does. */
const char *ir_immediate_name(enum ir_op op);
const char *ir_name_of(const struct ir_name *names, unsigned value);
/* The entry with this name, or null. */
const struct ir_name *ir_find_name(const struct ir_name *names,
    const char *name);
const char *ir_type_name(enum ir_type type);

/* ir_print.c.  Notes are comments that show the results of analyses. */
enum ir_notes {
	IR_NOTE_ORDER = 1 << 0,
	IR_NOTE_SPACES = 1 << 1,
	IR_NOTE_SHAPES = 1 << 2,
	IR_NOTE_SCHEDULE = 1 << 3,
	IR_NOTE_OTHERS = 1 << 4,
	IR_ALL_NOTES = 2 * IR_NOTE_OTHERS - 1,
};

void ir_print(const struct ir_function *function, unsigned notes, FILE *out);

/* ir_parse.c */
struct ir_text {
	const char *path; /* for messages, and for the locations of values */
	const char *rest;
	unsigned line; /* how many lines come before rest */
	bool failed;
};

/* The next kernel.  Null at the end, or after a message if that failed. */
struct ir_function *ir_parse(struct arena *arena, struct ir_text *text);

/* ir_verify.c */
/* What is wrong with the function, or null. */
const char *ir_verify(const struct ir_function *function);

#endif
