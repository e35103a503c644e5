/*
 * The product that tensor cores compute, for devices without them.  A warp holds
 * up to two tiles by two of A, and two of B, as src/compiler/ptx/ptx_matrix.c
 * describes.  Lane 4g + t has sums for rows g and g + 8, columns 2t and 2t + 1.
 *
 *	HD_MATRIX(sums, words, format of A, format of B, tiles in a row of A)
 *
 * The words are four of A, down and then across, and two of B.  Every style adds
 * the products in the same order.
 */
enum {
	HD_F16,
	HD_BF16,
	HD_TF32,
	HD_E4M3,
	HD_E5M2,
	HD_S8,
	HD_U8,
	HD_S4,
	HD_U4
};

#define HD_ELEMENTS(format) \
	((format) <= HD_BF16 ? 2 : (format) == HD_TF32 ? 1 : (format) < HD_S4 ? 4 : 8)

#if HD_VECTOR
typedef vuint hd_words;
typedef vfloat hd_floats;

#define HD_AS_FLOATS(x) AS(vfloat, x)
#define HD_TO_FLOATS(x, shift) TO(vfloat, AS(vint, x) >> (int)(shift))
#define hd_from_half(bits) HV_MAP1(vfloat, hd_half_widen, AS(vint, bits))
#else
typedef uint hd_words;
typedef float hd_floats;

#define HD_AS_FLOATS(x) as_float(x)
#define HD_TO_FLOATS(x, shift) (float)((int)(x) >> (shift))
#define hd_from_half(bits) hd_half_widen(bits)
#endif

/* An E4M3 whose exponent moves down a bit is a half, 256 times too small. */
HD_INLINE hd_floats
hd_element(uint format, hd_words word, uint index)
{
	uint width = 32 / HD_ELEMENTS(format);
	hd_words top = word >> width * index << (32 - width);

	switch (format) {
	case HD_F16:
	case HD_E5M2:
		return hd_from_half(top >> 16);
	case HD_BF16:
	case HD_TF32:
		return HD_AS_FLOATS(top & ~0x1fffu);
	case HD_E4M3:
		return 256 * hd_from_half(top << 1 == 0xfe000000u
			? (hd_words)0x7fffu
			: top >> 31 << 15 | top << 1 >> 18);
	case HD_S8:
	case HD_S4:
		return HD_TO_FLOATS(top, 32 - width);
	default:
		return HD_TO_FLOATS(top >> (32 - width), 0);
	}
}

#if !HD_VECTOR
/* A float holds each product exactly, so it does not matter whether they fuse. */
HD_INLINE void
hd_add_products(float *sums, uint2 a, uint2 b, uint of_a, uint of_b)
{
#pragma OPENCL FP_CONTRACT ON
	for (uint i = 0; i < HD_ELEMENTS(of_a); i++) {
		sums[0] += hd_element(of_a, a.x, i) * hd_element(of_b, b.x, i);
		sums[1] += hd_element(of_a, a.x, i) * hd_element(of_b, b.y, i);
		sums[2] += hd_element(of_a, a.y, i) * hd_element(of_b, b.x, i);
		sums[3] += hd_element(of_a, a.y, i) * hd_element(of_b, b.y, i);
	}
}

#if HD_WARP_FORM
/* The lanes have all left their words in their states. */
#define HD_WORD_OF(lane, words, tile, first, step) \
	((__global hd_state *)cx.states + \
	    min((turns.thread & ~31u) + (lane), HD_THREADS - 1)) \
	    ->offered[first + step * tile]
#else
#define HD_WORD_OF(lane, words, tile, first, step) \
	HD_SHUFFLE(index, ~0u, tile ? words[first + step] : words[first], (lane), 32u)
#endif

#define HD_MATRIX(sums, words, of_a, of_b, across) \
	_Pragma("nounroll") for (uint k = 0; k < 4 * across; k++) { \
		uint row = (LANE & ~3u) + k % 4, column = LANE % 4 * 8 + k % 4; \
		uint tile = k / 4; \
		uint2 a, b; \
\
		a.x = HD_WORD_OF(row, words, tile, 0, 2); \
		a.y = HD_WORD_OF(row, words, tile, 1, 2); \
		b.x = HD_WORD_OF(column, words, tile, 4, 1); \
		b.y = HD_WORD_OF(column + 4, words, tile, 4, 1); \
		hd_add_products(sums, a, b, of_a, of_b); \
	}

#elif HD_LANES == 32
/*
 * The words are first widened to planes.  One of A has four elements of each row.
 * One of B has the same four of each column, as fours[k] for the even columns and
 * fours[4 + k] for the odd, since all rows need just those.
 */
typedef union {
	vfloat all;
	float16 halves[2];
	float8 eights[4];
	float4 fours[8];
} hv_plane;

typedef struct {
	hv_plane upper, lower, b;
} hv_planes;

#define HV_FOUR(i) i, i, i, i
#define HV_SPREAD(x, k) \
	__builtin_shufflevector(x, x, HV_FOUR(k), HV_FOUR(4 + k), HV_FOUR(8 + k), \
	    HV_FOUR(12 + k))
#define HV_ADD_PRODUCTS(planes, k) \
	{ \
		float4 x = (planes).b.fours[k], y = (planes).b.fours[4 + k]; \
		float16 high = HV_SPREAD((planes).upper.halves[part], k); \
		float16 low = HV_SPREAD((planes).lower.halves[part], k); \
\
		sum0 += high * (float16)(x, x, x, x); \
		sum1 += high * (float16)(y, y, y, y); \
		sum2 += low * (float16)(x, x, x, x); \
		sum3 += low * (float16)(y, y, y, y); \
	}
/* Sixteen lanes go at a time, whose sums then fit AVX2's registers. */
#define HV_BY_PARTS(...) \
	_Pragma("nounroll") for (uint part = 0; part < 2; part++) { \
		float16 *at = (float16 *)sums + part; \
		float16 sum0 = at[0], sum1 = at[2], sum2 = at[4], sum3 = at[6]; \
\
		__VA_ARGS__ \
		at[0] = sum0, at[2] = sum1, at[4] = sum2, at[6] = sum3; \
	}

/* Plane i has element i of every word. */
HD_OUTLINE void
hv_multiply_any(vfloat *sums, const vuint *words, uint of_a, uint of_b,
    uint across)
{
#pragma OPENCL FP_CONTRACT ON
#define HV_ACROSS(i) i, 8 + i, 16 + i, 24 + i
#define HV_ADD_ELEMENTS(k) \
	_Pragma("unroll 2") for (uint i = 0; i < HD_ELEMENTS(of_a); i++) \
		HV_ADD_PRODUCTS(planes[tile][i], k)
	hv_planes planes[2][8];

	for (uint tile = 0; tile < across; tile++) {
		vuint columns = __builtin_shufflevector(words[4 + tile],
		    words[4 + tile], HV_ACROSS(0), HV_ACROSS(1), HV_ACROSS(2),
		    HV_ACROSS(3), HV_ACROSS(4), HV_ACROSS(5), HV_ACROSS(6),
		    HV_ACROSS(7));

#pragma unroll 2
		for (uint i = 0; i < HD_ELEMENTS(of_a); i++) {
			planes[tile][i].upper.all = hd_element(of_a, words[2 * tile], i);
			planes[tile][i].lower.all =
			    hd_element(of_a, words[2 * tile + 1], i);
			planes[tile][i].b.all = hd_element(of_b, columns, i);
		}
	}
	HV_BY_PARTS(for (uint tile = 0; tile < across; tile++) {
		HD_REPEAT(4, HV_ADD_ELEMENTS)
	})
}

HD_INLINE float8
hv_widen_eight(ulong2 halves)
{
	return vload_half8(0, (const half *)&halves);
}

/* Two rows of A, of which each plane has half. */
HD_INLINE void
hv_widen_rows(float8 *first, float8 *second, ulong4 rows)
{
	*first = hv_widen_eight(rows.even);
	*second = hv_widen_eight(rows.odd);
}

/* Halves are widened faster as they lie, so a plane has four neighbours. */
HD_OUTLINE void
hv_multiply_halves(vfloat *sums, const vuint *words, uint across)
{
#pragma OPENCL FP_CONTRACT ON
#define HV_ZIP(a, b, i) \
	__builtin_shufflevector(a, b, i, 16 + i, 1 + i, 17 + i, 2 + i, 18 + i, 3 + i, \
	    19 + i, 8 + i, 24 + i, 9 + i, 25 + i, 10 + i, 26 + i, 11 + i, 27 + i)
#define HV_ADD_PLANE(k) HV_ADD_PRODUCTS(planes[i], k)
	hv_planes planes[4];

#pragma nounroll
	for (uint tile = 0; tile < across; tile++) {
		const ulong4 *a = (const ulong4 *)&words[2 * tile];
		const ushort16 *b = (const ushort16 *)&words[4 + tile];
		hv_planes *to = &planes[2 * tile];

#pragma unroll
		for (uint i = 0; i < 4; i++) {
			hv_widen_rows(&to[0].upper.eights[i], &to[1].upper.eights[i],
			    a[i]);
			hv_widen_rows(&to[0].lower.eights[i], &to[1].lower.eights[i],
			    a[4 + i]);
		}
		/* Two rounds of zipping transpose the even columns, and the odd. */
		ushort16 front[] = {HV_ZIP(b[0], b[2], 0), HV_ZIP(b[0], b[2], 4)};
		ushort16 back[] = {HV_ZIP(b[1], b[3], 0), HV_ZIP(b[1], b[3], 4)};

#pragma unroll
		for (uint i = 0; i < 2; i++) {
			ulong4 low = as_ulong4(HV_ZIP(front[i], back[i], 0));
			ulong4 high = as_ulong4(HV_ZIP(front[i], back[i], 4));

			to[i].b.eights[0] = hv_widen_eight(low.lo);
			to[i].b.eights[1] = hv_widen_eight(high.lo);
			to[i].b.eights[2] = hv_widen_eight(low.hi);
			to[i].b.eights[3] = hv_widen_eight(high.hi);
		}
	}
	HV_BY_PARTS(_Pragma("nounroll") for (uint i = 0; i < 2 * across; i++) {
		HD_REPEAT(4, HV_ADD_PLANE)
	})
}

#define HD_MATRIX(sums, words, of_a, of_b, across) \
	(of_a == HD_F16 ? hv_multiply_halves(sums, words, across) \
			: hv_multiply_any(sums, words, of_a, of_b, across))
#endif
