/*
 * What AMD's and Intel's GPUs have for the instructions of NVIDIA's that
 * include/heddle/instructions.h lists.  A macro is named for the PTX that it stands
 * for, as HD_dp4a_s32_s32 is for dp4a.s32.s32, and takes integers as unsigned.
 *
 * The rest have no such instruction, or their compilers find it in the portable code.
 */
#ifdef HD_AMD
#if __has_builtin(__builtin_amdgcn_sdot4)
#define HD_dp4a_s32_s32(a, b, sum) __builtin_amdgcn_sdot4(a, b, sum, false)
#elif __has_builtin(__builtin_amdgcn_sudot4)
#define HD_dp4a_s32_s32(a, b, sum) \
	__builtin_amdgcn_sudot4(true, a, true, b, sum, false)
#endif

/* No selector has the top bit of a nibble set. */
#if __has_builtin(__builtin_amdgcn_perm)
#define HD_prmt_b32(low, high, selector) \
	__builtin_amdgcn_perm(high, low, hd_spread_nibbles(selector))

/* 0x5140 becomes 0x05010400. */
HD_INLINE uint
hd_spread_nibbles(uint x)
{
	x = (x | x << 8) & 0x00ff00ff;
	return (x | x << 4) & 0x0f0f0f0f;
}
#endif

#define HD_vabsdiff4_u32_u32_u32_add __builtin_amdgcn_sad_u8
#define HD_rcp_approx_ftz_f32 __builtin_amdgcn_rcpf
#define HD_rcp_approx_ftz_f64 __builtin_amdgcn_rcp
#endif

#ifdef HD_INTEL
/* The driver's own division, without the correction of driver_math.cl. */
#define HD_rcp_approx_ftz_f32(x) (1 / (x))

#define HD_cvt_rz_f32_s32(x) convert_float_rtz(as_int(x))
#define HD_cvt_rp_f32_s32(x) convert_float_rtp(as_int(x))
#define HD_cvt_rm_f32_s32(x) convert_float_rtn(as_int(x))
#define HD_cvt_rz_f32_u32 convert_float_rtz
#define HD_cvt_rp_f32_u32 convert_float_rtp
#define HD_cvt_rm_f32_u32 convert_float_rtn

/*
 * The compiler finds its dp4a only in this form.  22.43 declares
 * dot_4x8packed_ss_int, but drops the code of a kernel that calls it.
 */
#define HD_BYTE_DOT(name, Bytes) \
	HD_INLINE uint name(uint a, uint b, uint sum) \
	{ \
		Bytes x = as_##Bytes(a), y = as_##Bytes(b); \
\
		return sum + x.s0 * y.s0 + x.s1 * y.s1 + x.s2 * y.s2 + x.s3 * y.s3; \
	}
HD_BYTE_DOT(hd_signed_dot, char4)
HD_BYTE_DOT(hd_unsigned_dot, uchar4)
#define HD_dp4a_s32_s32 hd_signed_dot
#define HD_dp4a_u32_u32 hd_unsigned_dot
#endif
