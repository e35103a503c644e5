/*
 * The OpenCL C that computes each operation, on scalars and on vectors.  In a
 * template:
 *
 *	$0 to $9	the operands; in a vector's template, widened to vectors
 *	$u0 to $u9	the same, never widened
 *	$T, $S, $N	the result's type, as signed, and as the IR names it
 *	$t, $s, $n	the same for operand 0
 *	$I, $D		the immediate, and an axis as X, Y or Z
 *	$C		the name of the function, or of the mode
 *
 * So "hd_udiv_$N($0, $1)" may become "hd_udiv_i32(v7, 3u)".  Where there is no
 * template, an emitter has its own code for the operation, or runs the scalar
 * one lane by lane.
 */
#include "config.h"

#include "compiler/emit/emit.h"

const struct emit_templates emit_templates[IR_OP_COUNT] = {
    [IR_THREAD_INDEX] = {"THREAD_$D", "THREAD_$D"},
    [IR_BLOCK_INDEX] = {"BLOCK_$D", NULL},
    [IR_BLOCK_SIZE] = {"BLOCK_SIZE_$D", NULL},
    [IR_GRID_SIZE] = {"args.grid[$I]", NULL},
    [IR_PARAMETER] = {"PARAMETER_$N($I)", NULL},
    [IR_SEGMENT] = {"args.segments[$I]", NULL},
    [IR_DYNAMIC_SIZE] = {"args.dynamic_shared_size", NULL},
    [IR_LANE] = {"LANE", NULL},
    [IR_LANE_COUNT] = {"(uint)HD_LANES", NULL},
    [IR_STACK_SIZE] = {"(uint)HD_STACK_SIZE", NULL},
    [IR_STACK_STRIDE] = {"(uint)HD_STACK_STRIDE", NULL},
    [IR_ADD] = {"$0 + $1", "$0 + $1"},
    [IR_SUB] = {"$0 - $1", "$0 - $1"},
    [IR_MUL] = {"$0 * $1", "$0 * $1"},
    [IR_AND] = {"$0 & $1", "$0 & $1"},
    [IR_OR] = {"$0 | $1", "$0 | $1"},
    [IR_XOR] = {"$0 ^ $1", "$0 ^ $1"},
    [IR_SHL] = {"$0 << $1", "$0 << $1"},
    [IR_LSHR] = {"$0 >> $1", "$0 >> $1"},
    [IR_ASHR] = {"($S)$0 >> $1", "AS($T, AS($S, $0) >> AS($S, $1))"},
    [IR_UDIV] = {"hd_udiv_$N($0, $1)", "hv_udiv_$N($0, $1)"},
    [IR_UREM] = {"hd_urem_$N($0, $1)", "hv_urem_$N($0, $1)"},
    [IR_SDIV] = {"hd_sdiv_$N($0, $1)", "hv_sdiv_$N($0, $1)"},
    [IR_SREM] = {"hd_srem_$N($0, $1)", "hv_srem_$N($0, $1)"},
    [IR_FADD] = {"$0 + $1", "$0 + $1"},
    [IR_FSUB] = {"$0 - $1", "$0 - $1"},
    [IR_FMUL] = {"$0 * $1", "$0 * $1"},
    [IR_FDIV] = {"hd_divide_$N($0, $1)", "hv_divide_$N($0, $1)"},
    [IR_FNEG] = {"-$0", "-$0"},
    [IR_FMA] = {"fma($0, $1, $2)", "hv_fma_$N($0, $1, $2)"},
    [IR_EQ] = {"$0 == $1", "$0 == $1"},
    [IR_NE] = {"$0 != $1", "$0 != $1"},
    [IR_LT] = {"$0 < $1", "$0 < $1"},
    [IR_LE] = {"$0 <= $1", "$0 <= $1"},
    [IR_SLT] = {"($s)$0 < ($s)$1", "AS($s, $0) < AS($s, $1)"},
    [IR_SELECT] = {"$0 ? $1 : $2", NULL},
    [IR_CONVERT] = {"($T)$0", "TO($T, $0)"},
    [IR_CONVERT_SIGNED] = {"($T)($s)$0", "TO($T, AS($s, $0))"},
    [IR_TO_UNSIGNED] = {"hd_unsigned_$N_$n($0)", "hv_unsigned_$N_$n($0)"},
    [IR_TO_SIGNED] = {"hd_signed_$N_$n($0)", "hv_signed_$N_$n($0)"},
    [IR_BITCAST] = {"as_$T($0)", "AS($T, $0)"},
    [IR_OFFSET] = {"$0 + (long)$1", "$0 + $1"},
    [IR_TO_POINTER] = {NULL, "HV_POINTER($0)"},
    [IR_TO_ADDRESS] = {NULL, "HV_ADDRESS($0)"},
    [IR_SPACE] = {"HD_SPACE($0)", NULL},
    [IR_FENCE] = {"hd_fence_$C()", "hd_fence_$C()"},
    [IR_SHUFFLE] = {"HD_SHUFFLE($C, $0, $1, $2, $3)", NULL},
    [IR_BALLOT] = {"HD_BALLOT($0, $1)", NULL},
    [IR_ACTIVE_MASK] = {"HD_ACTIVE_MASK()", NULL},
    [IR_SYNC_WARP] = {"HD_SYNC_WARP($0)", NULL},
    [IR_FIRST_LANE] = {"HV_FIRST(mask)", NULL},
    [IR_FIRST_VALUE] = {NULL, "($0)[HV_FIRST(mask)]"},
    [IR_ANY] = {NULL, "(mask & $0) != 0"},
    [IR_RAMP] = {NULL, "RAMP($T, $u0, $I)"},
    [IR_RAMP_EQ] = {NULL, "hv_ramp_eq_$n($u0, $u1)"},
    [IR_RAMP_LT] = {NULL, "hv_ramp_lt_$n($u0, $u1)"},
    [IR_PREFETCH] = {"HV_PREFETCH(HV_FETCH_LINE, $0, $I)", NULL},
    [IR_FORGET] = {"run$I.size = 0", NULL},
};
