/*
 * Every operation of the IR, with the OpenCL C that computes it on scalars and
 * on vectors.  emit_template() explains the $ escapes.  A null template means
 * that an emitter has its own code for the operation, or, on vectors, that it
 * runs the scalar one lane by lane.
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

/* clang-format off */
#define IR_OPS(X) \
	X(CONSTANT,	LEAF,	NULL, NULL) \
	X(UNDEFINED,	LEAF,	NULL, NULL) \
	/* The immediate is the dimension, offset or segment. */ \
	X(THREAD_INDEX,	LEAF,	"THREAD_$D", "THREAD_$D") \
	X(BLOCK_INDEX,	LEAF,	"BLOCK_$D", NULL) \
	X(BLOCK_SIZE,	LEAF,	"BLOCK_SIZE_$D", NULL) \
	X(GRID_SIZE,	LEAF,	"args.grid[$I]", NULL) \
	X(PARAMETER,	LEAF,	"PARAMETER_$N($I)", NULL) \
	X(SEGMENT,	LEAF,	"args.segments[$I]", NULL) \
	X(DYNAMIC_SIZE,	LEAF,	"args.dynamic_shared_size", NULL) \
	X(LANE,		LEAF,	"LANE", NULL) \
	X(LANE_COUNT,	LEAF,	"(uint)HD_LANES", NULL) \
	X(STACK_SIZE,	LEAF,	"(uint)HD_STACK_SIZE", NULL) \
	/* From one lane's stack to the next, where they are one object. */ \
	X(STACK_STRIDE,	LEAF,	"(uint)HD_STACK_STRIDE", NULL) \
	X(OBJECT,	LEAF,	NULL, NULL) \
	\
	X(PHI,		PURE,	NULL, NULL) \
	X(ADD,		PURE,	"$0 + $1", "$0 + $1") \
	X(SUB,		PURE,	"$0 - $1", "$0 - $1") \
	X(MUL,		PURE,	"$0 * $1", "$0 * $1") \
	X(AND,		PURE,	"$0 & $1", "$0 & $1") \
	X(OR,		PURE,	"$0 | $1", "$0 | $1") \
	X(XOR,		PURE,	"$0 ^ $1", "$0 ^ $1") \
	/* 32 or 64 bits.  Shifts take their count modulo the width. */ \
	X(SHL,		PURE,	"$0 << $1", "$0 << $1") \
	X(LSHR,		PURE,	"$0 >> $1", "$0 >> $1") \
	X(ASHR,		PURE,	"($S)$0 >> $1", \
				"AS($T, AS($S, $0) >> AS($S, $1))") \
	X(UDIV,		PURE,	"hd_udiv_$N($0, $1)", "hv_udiv_$N($0, $1)") \
	X(UREM,		PURE,	"hd_urem_$N($0, $1)", "hv_urem_$N($0, $1)") \
	X(SDIV,		PURE,	"hd_sdiv_$N($0, $1)", "hv_sdiv_$N($0, $1)") \
	X(SREM,		PURE,	"hd_srem_$N($0, $1)", "hv_srem_$N($0, $1)") \
	X(FADD,		PURE,	"$0 + $1", "$0 + $1") \
	X(FSUB,		PURE,	"$0 - $1", "$0 - $1") \
	X(FMUL,		PURE,	"$0 * $1", "$0 * $1") \
	X(FDIV,		PURE,	"hd_divide_$N($0, $1)", \
				"hv_divide_$N($0, $1)") \
	X(FNEG,		PURE,	"-$0", "-$0") \
	X(FMA,		PURE,	"fma($0, $1, $2)", "hv_fma_$N($0, $1, $2)") \
	/* Comparisons: on floats, only NE holds for a NaN. */ \
	X(EQ,		PURE,	"$0 == $1", "$0 == $1") \
	X(NE,		PURE,	"$0 != $1", "$0 != $1") \
	X(LT,		PURE,	"$0 < $1", "$0 < $1") \
	X(LE,		PURE,	"$0 <= $1", "$0 <= $1") \
	X(SLT,		PURE,	"($s)$0 < ($s)$1", "AS($s, $0) < AS($s, $1)") \
	X(SELECT,	PURE,	"$0 ? $1 : $2", NULL) \
	/* Unsigned to any type, or float to float. */ \
	X(CONVERT,	PURE,	"($T)$0", "TO($T, $0)") \
	X(CONVERT_SIGNED, PURE,	"($T)($s)$0", "TO($T, AS($s, $0))") \
	X(TO_UNSIGNED,	PURE,	"hd_unsigned_$N_$n($0)", \
				"hv_unsigned_$N_$n($0)") \
	X(TO_SIGNED,	PURE,	"hd_signed_$N_$n($0)", "hv_signed_$N_$n($0)") \
	X(BITCAST,	PURE,	"as_$T($0)", "AS($T, $0)") \
	/* An OpenCL C function by name, overloaded for vectors of 8. */ \
	X(FUNCTION,	PURE,	NULL, NULL) \
	X(OFFSET,	PURE,	"$0 + (long)$1", "$0 + $1") \
	/* Between pointers and the addresses that CUDA code sees. */ \
	X(TO_POINTER,	PURE,	NULL, "HV_POINTER($0)") \
	X(TO_ADDRESS,	PURE,	NULL, "HV_ADDRESS($0)") \
	X(SPACE,	PURE,	"HD_SPACE($0)", NULL) \
	\
	X(LOAD,		READ,	NULL, NULL) \
	X(LOAD_CONSTANT, READ,	NULL, NULL) \
	X(STORE,	EFFECT,	NULL, NULL) \
	/* Pointer, value, what "cas" expects; then an index as in a gather. */ \
	X(ATOMIC,	EFFECT,	NULL, NULL) \
	/* A function of the device library by name, once for each thread. */ \
	X(CALL,		EFFECT,	NULL, NULL) \
	/* Only in instrumented code: see place_probes.c. */ \
	X(PROBE,	EFFECT,	NULL, NULL) \
	X(FENCE,	EFFECT,	"hd_fence_$C()", "hd_fence_$C()") \
	/* In a loop that may wait; the operand counts its trips. */ \
	X(YIELD,	EFFECT,	NULL, NULL) \
	\
	/* With an operand, counts the threads for which it holds. */ \
	X(BARRIER,	SYNC,	NULL, NULL) \
	X(SHUFFLE,	SYNC,	"HD_SHUFFLE($C, $0, $1, $2, $3)", NULL) \
	X(BALLOT,	SYNC,	"HD_BALLOT($0, $1)", NULL) \
	X(ACTIVE_MASK,	SYNC,	"HD_ACTIVE_MASK()", NULL) \
	X(SYNC_WARP,	SYNC,	"HD_SYNC_WARP($0)", NULL) \
	\
	/* Only in vector code.  A ramp is its operand plus lane * immediate. */ \
	X(FIRST_LANE,	READ,	"HV_FIRST(mask)", NULL) \
	X(FIRST_VALUE,	READ,	NULL, "hv_first_value($0, mask)") \
	X(RAMP,		PURE,	NULL, "RAMP($T, $u0, $I)") \
	X(RAMP_EQ,	PURE,	NULL, "hv_ramp_eq_$n($u0, $u1)") \
	X(RAMP_LT,	PURE,	NULL, "hv_ramp_lt_$n($u0, $u1)") \
	/* Of each step's elements, the one that the second operand names. */ \
	X(LOAD_RAMP,	READ,	NULL, NULL) \
	/* With more than one value, they are the fields of a struct. */ \
	X(STORE_RAMP,	EFFECT,	NULL, NULL) \
	/* A base, and last a signed 32-bit index that the immediate scales. */ \
	X(GATHER,	READ,	NULL, NULL) \
	X(SCATTER,	EFFECT,	NULL, NULL) \
	/* Empties the lines of the walk whose id is the immediate. */ \
	X(FORGET,	EFFECT,	"held$I = 0", NULL) \
	\
	X(JUMP,		END,	NULL, NULL) \
	X(BRANCH,	END,	NULL, NULL) \
	X(RETURN,	END,	NULL, NULL)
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
	const char *scalar;
	const char *vector;
};

extern const struct ir_op_spec ir_op_specs[IR_OP_COUNT];

#endif
