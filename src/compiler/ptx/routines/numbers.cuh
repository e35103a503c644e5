/* Directed rounding, and the short floating types by their kinds in ptx.h. */

#define DIRECTED(name, T, parameters, ...) \
	ROUTINE(T, name)(rounding mode, SPREAD parameters) \
	{ \
		return __VA_ARGS__; \
	}
#define SPREAD(...) __VA_ARGS__
#define ALL_DIRECTED(type, T) \
	DIRECTED(add_##type, T, (T a, T b), rounded_add(mode, a, b)) \
	DIRECTED(sub_##type, T, (T a, T b), rounded_sub(mode, a, b)) \
	DIRECTED(mul_##type, T, (T a, T b), rounded_mul(mode, a, b)) \
	DIRECTED(div_##type, T, (T a, T b), rounded_div(mode, a, b)) \
	DIRECTED(rcp_##type, T, (T a), rounded_rcp(mode, a)) \
	DIRECTED(sqrt_##type, T, (T a), rounded_sqrt(mode, a)) \
	DIRECTED(fma_##type, T, (T a, T b, T c), rounded_fma(mode, a, b, c))
ALL_DIRECTED(f32, float)
ALL_DIRECTED(f64, double)

#define FROM_INTEGER(name, Integer) \
	ROUTINE(float, float_of_##name)(Integer n, rounding mode) \
	{ \
		return from_integer<float>(n, mode); \
	} \
	ROUTINE(double, double_of_##name)(Integer n, rounding mode) \
	{ \
		return from_integer<double>(n, mode); \
	} \
	ROUTINE(float, odd_of_##name)(Integer n) \
	{ \
		return odd_float(n); \
	}
FROM_INTEGER(signed, long long)
FROM_INTEGER(unsigned, wide_word)

ROUTINE(float, float_of_double)(double x, rounding mode)
{
	return narrow<float>(x, mode);
}

ROUTINE(float, odd_of_double)(double x)
{
	return odd_float(x);
}

ROUTINE(float, widen)(unsigned kind, unsigned bits)
{
	return kind == 'h' ? binary16::widen(bits)
	    : kind == 'g'  ? brain16::widen(bits)
	    : kind == 'e'  ? e4m3::widen(bits)
			   : e5m2::widen(bits);
}

/* tf32 is a float less 13 bits.  A mode past the usual ones has ties go away. */
DEVICE unsigned
to_tf32(float x, unsigned mode)
{
	unsigned bits = bit_cast<unsigned>(x);

	if (mode != to_zero)
		bits += mode == nearest ? 0xfff + (bits >> 13 & 1) : 0x1000;
	return (x != x ? 0x7fffffff : bits) & ~0x1fffu;
}

ROUTINE(unsigned, shorten)(unsigned kind, float x, unsigned mode)
{
	return kind == 'h' ? shorten<binary16>(x, (rounding)mode)
	    : kind == 'g'  ? shorten<brain16>(x, (rounding)mode)
	    : kind == 'e'  ? e4m3::nearest(x, true)
	    : kind == 'm'  ? e5m2::nearest(x, true)
			   : to_tf32(x, mode);
}

/* The 8-bit formats see to this themselves. */
ROUTINE(float, keep_finite)(unsigned kind, float x)
{
	float most = kind == 'h' ? 65504
	    : kind == 'g'	 ? 0x1.fep127f
				 : 0x1.ffcp127f;

	return x > most ? most : x < -most ? -most : x;
}

ROUTINE(float, extreme)(float a, float b, unsigned greatest, unsigned keeps_nan)
{
	return keeps_nan && (a != a || b != b) ? a + b : extreme(a, b, greatest);
}

ROUTINE(unsigned, flush_pair)(unsigned kind, unsigned bits)
{
	unsigned exponent = kind == 'h' ? 0x7c00 : 0x7f80;

	bits &= bits & exponent ? ~0u : 0xffff8000;
	return bits & (bits & exponent << 16 ? ~0u : 0x8000ffff);
}

ROUTINE(unsigned, compute_short)(unsigned kind, short_operation operation,
    unsigned a, unsigned b, unsigned c)
{
	return kind == 'h' ? compute<binary16>(operation, a, b, c)
			   : compute<brain16>(operation, a, b, c);
}

/* As compute2() wants a __half2. */
struct pair {
	struct {
		unsigned short __x;
	} x, y;
};

ROUTINE(unsigned, compute_pair)(unsigned kind, short_operation operation,
    unsigned a, unsigned b, unsigned c)
{
	pair x = bit_cast<pair>(a), y = bit_cast<pair>(b), z = bit_cast<pair>(c);

	return bit_cast<unsigned>(kind == 'h'
		? compute2<binary16>(operation, x, y, z)
		: compute2<brain16>(operation, x, y, z));
}
