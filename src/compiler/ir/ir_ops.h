/*
 * Every operation of the IR, listed once:
 *
 *	X(name, class, number of operands, meaning of its immediate, properties)
 *
 * Code asks this table what kind of operation it has, so the order of the rows
 * means nothing.  emit/templates.c has the OpenCL C for each.
 */
#ifndef HEDDLE_IR_OPS_H
#define HEDDLE_IR_OPS_H

enum ir_class {
	IR_LEAF,   /* belongs to no block; printed where it is used */
	IR_PURE,   /* a function of its operands that cannot fault */
	IR_READ,   /* may be dropped if unused */
	IR_EFFECT, /* must stay */
	IR_SYNC,   /* must stay, and involves other threads */
	IR_END,	   /* the last of a block */
};

/* What the one number in a value means.  ir.h has a function to read each. */
enum ir_immediate {
	IR_HAS_NONE,
	IR_HAS_BITS,
	IR_HAS_AXIS,
	IR_HAS_OFFSET,
	IR_HAS_SEGMENT,
	IR_HAS_SAVE_NUMBER,
	IR_HAS_STRIDE,
	IR_HAS_SCALE,
	IR_HAS_WALK,
};

enum ir_property {
	IR_ALIKE = 1 << 0,    /* all its operands have one type */
	IR_COMPARES = 1 << 1, /* gives a bool */
	IR_CONVERTS = 1 << 2, /* changes a number's type and keeps its value */
	IR_ADDS = 1 << 3,     /* gives the sum of its operands */
	IR_PER_LANE =
	    1 << 4, /* an access in which a lane has its own pointer */
	IR_FROM_BASE = 1 << 5, /* an access from one pointer for all lanes */
	IR_OF_LANE_0 = 1 << 6, /* its operands are scalars, and it is not */
	IR_QUICK = 1 << 7,     /* on integers, one instruction of any CPU */
};

#define IR_ANY_COUNT (-1)
/* The operands of an IR_MATRIX that other lanes read. */
#define IR_MATRIX_WORDS 6

/* clang-format off */
#define IR_OPS(X) \
	X(CONSTANT,	LEAF,	0, BITS, 0) \
	X(UNDEFINED,	LEAF,	0, NONE, 0) \
	X(THREAD_INDEX,	LEAF,	0, AXIS, 0) \
	X(BLOCK_INDEX,	LEAF,	0, AXIS, 0) \
	X(BLOCK_SIZE,	LEAF,	0, AXIS, 0) \
	X(GRID_SIZE,	LEAF,	0, AXIS, 0) \
	/* The bytes at an offset in the kernel's parameters. */ \
	X(PARAMETER,	LEAF,	0, OFFSET, 0) \
	/* The address of one of the module's segments. */ \
	X(SEGMENT,	LEAF,	0, SEGMENT, 0) \
	X(DYNAMIC_SIZE,	LEAF,	0, NONE, 0) \
	X(LANE,		LEAF,	0, NONE, 0) \
	X(LANE_COUNT,	LEAF,	0, NONE, 0) \
	X(STACK_SIZE,	LEAF,	0, NONE, 0) \
	/* From one lane's stack to the next, where they are one object. */ \
	X(STACK_STRIDE,	LEAF,	0, NONE, 0) \
	/* A pointer to the start of a struct ir_object. */ \
	X(OBJECT,	LEAF,	0, NONE, 0) \
	\
	X(PHI,		PURE,	IR_ANY_COUNT, NONE, IR_ALIKE) \
	X(ADD,		PURE,	2, NONE, IR_ALIKE | IR_ADDS | IR_QUICK) \
	X(SUB,		PURE,	2, NONE, IR_ALIKE | IR_QUICK) \
	X(MUL,		PURE,	2, NONE, IR_ALIKE | IR_QUICK) \
	X(AND,		PURE,	2, NONE, IR_ALIKE | IR_QUICK) \
	X(OR,		PURE,	2, NONE, IR_ALIKE | IR_QUICK) \
	X(XOR,		PURE,	2, NONE, IR_ALIKE | IR_QUICK) \
	/* 32 or 64 bits.  Shifts take their count modulo the width. */ \
	X(SHL,		PURE,	2, NONE, IR_ALIKE | IR_QUICK) \
	X(LSHR,		PURE,	2, NONE, IR_ALIKE | IR_QUICK) \
	X(ASHR,		PURE,	2, NONE, IR_ALIKE | IR_QUICK) \
	X(UDIV,		PURE,	2, NONE, IR_ALIKE) \
	X(UREM,		PURE,	2, NONE, IR_ALIKE) \
	X(SDIV,		PURE,	2, NONE, IR_ALIKE) \
	X(SREM,		PURE,	2, NONE, IR_ALIKE) \
	X(FADD,		PURE,	2, NONE, IR_ALIKE) \
	X(FSUB,		PURE,	2, NONE, IR_ALIKE) \
	X(FMUL,		PURE,	2, NONE, IR_ALIKE) \
	X(FDIV,		PURE,	2, NONE, IR_ALIKE) \
	X(FNEG,		PURE,	1, NONE, 0) \
	X(FMA,		PURE,	3, NONE, IR_ALIKE) \
	/* On floats, only NE holds for a NaN.  SLT alone is signed. */ \
	X(EQ,		PURE,	2, NONE, IR_ALIKE | IR_COMPARES) \
	X(NE,		PURE,	2, NONE, IR_ALIKE | IR_COMPARES) \
	X(LT,		PURE,	2, NONE, IR_ALIKE | IR_COMPARES) \
	X(LE,		PURE,	2, NONE, IR_ALIKE | IR_COMPARES) \
	X(SLT,		PURE,	2, NONE, IR_ALIKE | IR_COMPARES) \
	X(SELECT,	PURE,	3, NONE, 0) \
	/* Unsigned to any type, or float to float; and signed to any type. */ \
	X(CONVERT,	PURE,	1, NONE, IR_CONVERTS | IR_QUICK) \
	X(CONVERT_SIGNED, PURE,	1, NONE, IR_CONVERTS | IR_QUICK) \
	/* From a float, saturating. */ \
	X(TO_UNSIGNED,	PURE,	1, NONE, 0) \
	X(TO_SIGNED,	PURE,	1, NONE, 0) \
	X(BITCAST,	PURE,	1, NONE, 0) \
	/* An OpenCL C function by name, which no pass looks into. */ \
	X(FUNCTION,	PURE,	IR_ANY_COUNT, NONE, 0) \
	/* PTX from sm_MODE on, of the later operands; or else the first. */ \
	X(INSTRUCTION,	PURE,	IR_ANY_COUNT, NONE, 0) \
	/* A pointer plus a 64-bit number of bytes. */ \
	X(OFFSET,	PURE,	2, NONE, IR_ADDS | IR_QUICK) \
	/* Between pointers and the addresses that CUDA code sees. */ \
	X(TO_POINTER,	PURE,	1, SAVE_NUMBER, 0) \
	X(TO_ADDRESS,	PURE,	1, SAVE_NUMBER, 0) \
	/* Where an address points: 0 is global, 1 shared and 2 private. */ \
	X(SPACE,	PURE,	1, NONE, 0) \
	\
	X(LOAD,		READ,	1, NONE, IR_PER_LANE) \
	/* Its operand is an offset in the device segment. */ \
	X(LOAD_CONSTANT, READ,	1, NONE, 0) \
	/* A pointer and a value. */ \
	X(STORE,	EFFECT,	2, NONE, IR_PER_LANE) \
	/* The same, what a CAS expects, and with a scale an index last. */ \
	X(ATOMIC,	EFFECT,	IR_ANY_COUNT, SCALE, IR_PER_LANE) \
	/* A function of the device library, once for each thread. */ \
	X(CALL,		EFFECT,	IR_ANY_COUNT, NONE, 0) \
	/* An instruction for NVIDIA's driver; its mode counts its results. */ \
	X(ASSEMBLY,	EFFECT,	IR_ANY_COUNT, NONE, 0) \
	/* A later result of that or of a MATRIX just before it, by its index. */ \
	X(RESULT,	READ,	2, NONE, 0) \
	/* Only in instrumented code: see place_probes.c. */ \
	X(PROBE,	EFFECT,	IR_ANY_COUNT, NONE, 0) \
	X(FENCE,	EFFECT,	0, NONE, 0) \
	/* In a loop that may wait; the operand counts its trips. */ \
	X(YIELD,	EFFECT,	1, NONE, 0) \
	\
	/* With an operand, it counts the threads for which that holds. */ \
	X(BARRIER,	SYNC,	IR_ANY_COUNT, NONE, 0) \
	/* A lane mask, a value, the lane or the distance, and a width. */ \
	X(SHUFFLE,	SYNC,	4, NONE, 0) \
	/* A lane mask and a vote. */ \
	X(BALLOT,	SYNC,	2, NONE, 0) \
	X(ACTIVE_MASK,	SYNC,	0, NONE, 0) \
	X(SYNC_WARP,	SYNC,	1, NONE, 0) \
	/* A product of tiles, just after the warp has met: see cl/matrix.cl. */ \
	X(MATRIX,	SYNC,	13, NONE, 0) \
	\
	/* The rest, but for the last three, are only in the vector style. */ \
	/* The first active lane, and what its operand is in that lane. */ \
	X(FIRST_LANE,	READ,	0, NONE, 0) \
	X(FIRST_VALUE,	READ,	1, NONE, 0) \
	/* Whether its operand holds in any active lane. */ \
	X(ANY,		READ,	1, NONE, 0) \
	/* start + lane * stride. */ \
	X(RAMP,		PURE,	1, STRIDE, IR_OF_LANE_0) \
	/* start + lane == bound, and start + lane < bound. */ \
	X(RAMP_EQ,	PURE,	2, NONE, IR_OF_LANE_0) \
	X(RAMP_LT,	PURE,	2, NONE, IR_OF_LANE_0) \
	/* A base, and which field of the struct at base + lane * stride. */ \
	X(LOAD_RAMP,	READ,	2, STRIDE, IR_FROM_BASE) \
	/* A base, and a value for each field of such a struct. */ \
	X(STORE_RAMP,	EFFECT,	IR_ANY_COUNT, NONE, IR_FROM_BASE) \
	/* A base, any value to store, and a signed 32-bit index to scale. */ \
	X(GATHER,	READ,	IR_ANY_COUNT, SCALE, IR_FROM_BASE) \
	X(SCATTER,	EFFECT,	IR_ANY_COUNT, SCALE, IR_FROM_BASE) \
	/* A hint that base + lane * stride will be used. */ \
	X(PREFETCH,	EFFECT,	1, STRIDE, 0) \
	/* A pause that waits for nothing: see interleave_strides.c. */ \
	X(GIVE_WAY,	EFFECT,	0, NONE, 0) \
	/* Drops what a walk has read ahead: see mark_row_walks.c. */ \
	X(FORGET,	EFFECT,	0, WALK, 0) \
	\
	X(JUMP,		END,	0, NONE, 0) \
	X(BRANCH,	END,	1, NONE, 0) \
	X(RETURN,	END,	0, NONE, 0)
/* clang-format on */

enum ir_op {
#define X(id, ...) IR_##id,
	IR_OPS(X)
#undef X
	IR_OP_COUNT
};

struct ir_op_spec {
	const char *name;
	enum ir_class class;
	int count;
	enum ir_immediate immediate;
	unsigned properties;
};

extern const struct ir_op_spec ir_op_specs[IR_OP_COUNT];

/* Four operations have modes, and ir_names.c has the name of each. */
enum ir_atomic {
	IR_ATOMIC_EXCHANGE,
	IR_ATOMIC_CAS,
	IR_ATOMIC_ADD,
	IR_ATOMIC_SUB,
	IR_ATOMIC_AND,
	IR_ATOMIC_OR,
	IR_ATOMIC_XOR,
	IR_ATOMIC_SMIN,
	IR_ATOMIC_SMAX,
	IR_ATOMIC_UMIN,
	IR_ATOMIC_UMAX,
	IR_ATOMIC_INC,
	IR_ATOMIC_DEC,
	/* Of pairs of 16-bit floats in a word; only in the thread form. */
	IR_ATOMIC_ADD_HALVES,
	IR_ATOMIC_ADD_BRAINS,
};

enum ir_call {
	IR_CALL_CLOCK,
	IR_CALL_PRINTF,
	IR_CALL_ASSERT_FAIL,
	IR_CALL_TRAP,
	IR_CALL_BAD_CALL,
	IR_CALL_STACK_OVERFLOW,
	IR_CALL_MALLOC,
	IR_CALL_FREE,
	/* 16 bytes in one access: their address, and that of a private copy. */
	IR_CALL_LOAD_WHOLE,
	IR_CALL_STORE_WHOLE,
};

enum ir_shuffle {
	IR_SHUFFLE_INDEX,
	IR_SHUFFLE_UP,
	IR_SHUFFLE_DOWN,
	IR_SHUFFLE_XOR,
};

enum ir_fence {
	IR_FENCE_BLOCK,
	IR_FENCE_DEVICE,
	IR_FENCE_PHASE, /* a block's, as a named barrier or an mbarrier opens */
};

#endif
