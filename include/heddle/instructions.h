/*
 * Instructions of NVIDIA's GPUs that do in one step what takes other devices many.
 *
 *	nvidia::dp4a(packed_dot(a, b, sum), a, b, sum)
 *
 * The first argument is the result as any device can work it out, and the rest are
 * the instruction's.  A GPU that has the instruction runs only that, or its own
 * from cl/instructions.cl.  Any other device takes the first argument.  The compiler
 * reads the symbol's name, which holds the first sm_NN with the instruction, and its PTX.
 */
#ifndef HEDDLE_INSTRUCTIONS_H
#define HEDDLE_INSTRUCTIONS_H

#define __HEDDLE_PTX(sm, text, Result, name, ...) \
	__HEDDLE_PURE Result name(Result, __VA_ARGS__) __asm__( \
	    "heddle.instruction." #sm " " text ";");
#define __HEDDLE_PTX_1(opcode, Result, name, T) \
	__HEDDLE_PTX(30, opcode " %0, %1", Result, name, T)
#define __HEDDLE_PTX_2(opcode, name, T) \
	__HEDDLE_PTX(30, opcode " %0, %1, %2", T, name, T, T)
#define __HEDDLE_PTX_3(sm, opcode, name, T) \
	__HEDDLE_PTX(sm, opcode " %0, %1, %2, %3", T, name, T, T, T)

/* Arithmetic and conversions that round in a direction, as in add_rz(). */
#define __HEDDLE_PTX_REAL(mode, way, T, type) \
	__HEDDLE_PTX_2("add." way type, add_##mode, T) \
	__HEDDLE_PTX_2("sub." way type, sub_##mode, T) \
	__HEDDLE_PTX_2("mul." way type, mul_##mode, T) \
	__HEDDLE_PTX_2("div." way type, div_##mode, T) \
	__HEDDLE_PTX_1("rcp." way type, T, rcp_##mode, T) \
	__HEDDLE_PTX_1("sqrt." way type, T, sqrt_##mode, T) \
	__HEDDLE_PTX_3(30, "fma." way type, fma_##mode, T) \
	__HEDDLE_PTX_1("cvt." way type ".s32", T, convert_##mode, int) \
	__HEDDLE_PTX_1("cvt." way type ".u32", T, convert_##mode, unsigned) \
	__HEDDLE_PTX_1("cvt." way type ".s64", T, convert_##mode, long long) \
	__HEDDLE_PTX_1("cvt." way type ".u64", T, convert_##mode, \
	    unsigned long long)
#define __HEDDLE_PTX_DIRECTED(mode, way) \
	__HEDDLE_PTX_REAL(mode, way, float, ".f32") \
	__HEDDLE_PTX_REAL(mode, way, double, ".f64") \
	__HEDDLE_PTX_1("cvt." way ".f32.f64", float, convert_##mode, double)
#define __HEDDLE_PTX_DOT(opcode, name) \
	__HEDDLE_PTX_3(61, opcode ".s32.s32", name, int) \
	__HEDDLE_PTX_3(61, opcode ".u32.u32", name, unsigned)
/* A pair of 8-bit floats from two floats, the high one first; and as two halves. */
#define __HEDDLE_PTX_BYTES(format) \
	__HEDDLE_PTX(89, "cvt.rn.satfinite." #format "x2.f32 %0, %1, %2", \
	    unsigned short, to_##format, float, float) \
	__HEDDLE_PTX(89, "cvt.rn.f16x2." #format "x2 %0, %1", unsigned, \
	    from_##format, unsigned short)

namespace __heddle {
namespace nvidia {

__HEDDLE_PTX_DIRECTED(rz, "rz")
__HEDDLE_PTX_DIRECTED(ru, "rp")
__HEDDLE_PTX_DIRECTED(rd, "rm")
__HEDDLE_PTX_DOT("dp4a", dp4a)
__HEDDLE_PTX_DOT("dp2a.lo", dp2a_lo)
__HEDDLE_PTX_DOT("dp2a.hi", dp2a_hi)
__HEDDLE_PTX_3(30, "prmt.b32", permute, unsigned)
__HEDDLE_PTX_3(32, "shf.l.wrap.b32", shift_left, unsigned)
__HEDDLE_PTX_3(32, "shf.r.wrap.b32", shift_right, unsigned)
__HEDDLE_PTX_3(32, "shf.l.clamp.b32", clamped_left, unsigned)
__HEDDLE_PTX_3(32, "shf.r.clamp.b32", clamped_right, unsigned)
__HEDDLE_PTX_3(30, "sad.s32", add_distance, int)
__HEDDLE_PTX_3(30, "sad.u32", add_distance, unsigned)
__HEDDLE_PTX_3(70, "vabsdiff4.u32.u32.u32", byte_distances, unsigned)
__HEDDLE_PTX_3(70, "vabsdiff4.u32.u32.u32.add", add_byte_distances, unsigned)
__HEDDLE_PTX_2("mul.hi.s64", high_product, long long)
__HEDDLE_PTX_2("mul.hi.u64", high_product, unsigned long long)
__HEDDLE_PTX_1("cvt.sat.f32.f32", float, saturate, float)
__HEDDLE_PTX_BYTES(e4m3)
__HEDDLE_PTX_BYTES(e5m2)
/* For a half from those, and so for the same GPUs. */
__HEDDLE_PTX(89, "cvt.f32.f16 %0, %1", float, widen_half, unsigned short)
/* These two are good to 23 bits, and to 20.  Neither takes a subnormal. */
__HEDDLE_PTX_1("rcp.approx.ftz.f32", float, rough_reciprocal, float)
__HEDDLE_PTX_1("rcp.approx.ftz.f64", double, rough_reciprocal, double)

} // namespace nvidia
} // namespace __heddle

#undef __HEDDLE_PTX_BYTES
#undef __HEDDLE_PTX_DOT
#undef __HEDDLE_PTX_DIRECTED
#undef __HEDDLE_PTX_REAL
#undef __HEDDLE_PTX_3
#undef __HEDDLE_PTX_2
#undef __HEDDLE_PTX_1
#undef __HEDDLE_PTX

#endif
