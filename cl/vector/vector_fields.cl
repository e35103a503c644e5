
/*
 * A warp's stores of whole structs, of two to four fields of one size.  Few kernels
 * need them, and they take the driver long to read.
 *
 *	hv_store_N_by_2(at, x, y, mask)		at[lane] = {x[lane], y[lane]}
 */

/*
 * To store vectors x and y as structs, they are mingled to x0 y0 x1 y1 and so
 * on.  These say where a lane of the nth vector of that comes from.
 */
#define HV_MINGLE_2(lane, n) HV_MINGLE(n * HD_LANES + lane, 2)
#define HV_MINGLE_3(lane, n) HV_MINGLE(n * HD_LANES + lane, 3)
#define HV_MINGLE_4(lane, n) HV_MINGLE(n * HD_LANES + lane, 4)
#define HV_MINGLE(at, fields) (at) % fields * HD_LANES + (at) / fields
#define HV_PUT_PART(T, size, fields, n) \
	HV_AT(T, 1, at + n * HD_LANES * size) = \
	    HV_ARRANGE(v##T, low, high, HV_MINGLE_##fields, n);
#define HV_PUT_FIELD(N, size, fields, n, x) \
	hv_scatter_##N##_strided(false, at, n, fields, size, x, mask);
#define HV_STORE_FIELDS(N, T, size, fields, parameters, c, d) \
	HD_INLINE void hv_store_##N##_by_##fields parameters \
	{ \
		hv_span2_##T low = (hv_span2_##T)(a, b), high = (hv_span2_##T)(c, d); \
		if (HD_LIKELY(mask == HV_ALL)) { \
			HV_PUT_PART(T, size, fields, 0) \
			HV_PUT_PART(T, size, fields, 1) \
			if (fields > 2) \
				HV_PUT_PART(T, size, fields, 2 % fields) \
			if (fields > 3) \
				HV_PUT_PART(T, size, fields, 3 % fields) \
			return; \
		} \
		HV_PUT_FIELD(N, size, fields, 0, a) \
		HV_PUT_FIELD(N, size, fields, 1, b) \
		if (fields > 2) \
			HV_PUT_FIELD(N, size, fields, 2, c) \
		if (fields > 3) \
			HV_PUT_FIELD(N, size, fields, 3, d) \
	}

#define HV_STORE_STRUCTS(N, T, size) \
	HV_STORE_FIELDS(N, T, size, 2, (ulong at, v##T a, v##T b, vbool mask), a, b) \
	HV_STORE_FIELDS(N, T, size, 3, \
	    (ulong at, v##T a, v##T b, v##T c, vbool mask), c, c) \
	HV_STORE_FIELDS(N, T, size, 4, \
	    (ulong at, v##T a, v##T b, v##T c, v##T d, vbool mask), c, d)
#if HD_ACCESS_SIZES & 1
HV_STORE_STRUCTS(i8, uchar, 1)
#endif
#if HD_ACCESS_SIZES & 2
HV_STORE_STRUCTS(i16, ushort, 2)
#endif
#if HD_ACCESS_SIZES & 4
HV_STORE_STRUCTS(i32, uint, 4)
#endif
#if HD_ACCESS_SIZES & 8
HV_STORE_STRUCTS(i64, ulong, 8)
#endif
