/* wmma's mma_sync, as one instruction for each 16 by 8 of the sums. */
#ifndef HEDDLE_TENSOR_PRODUCTS_H
#define HEDDLE_TENSOR_PRODUCTS_H

namespace __heddle {
namespace tensor {

template <class T, class U> struct wider : identity<float> {};
template <class T> struct wider<T, T> : identity<T> {};

/* A program may have turned off the conversions of __half. */
template <class To, class From>
__HEDDLE_DEVICE typename enable_if<__is_same(To, From), To>::type
convert(From x)
{
	return x;
}

template <class To, class From>
__HEDDLE_DEVICE
    typename enable_if<__is_same(To, float) && __is_same(From, __half), To>::type
    convert(From x)
{
	return __half2float(x);
}

template <class To, class From>
__HEDDLE_DEVICE
    typename enable_if<__is_same(To, __half) && __is_same(From, float), To>::type
    convert(From x)
{
	return __float2half(x);
}

/* Adds the product of the words a and b to d.  The type is the operands'. */
template <class T> struct instruction;

#define __HEDDLE_FOUR_SUMS(name, T, text, constraint) \
	static __HEDDLE_DEVICE void name(T *d, const unsigned *a, const unsigned *b) \
	{ \
		asm volatile("mma.sync.aligned." text \
		    : "+" constraint(d[0]), "+" constraint(d[1]), \
		    "+" constraint(d[2]), "+" constraint(d[3]) \
		    : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), \
		    "r"(b[1])); \
	}
#define __HEDDLE_IN_FLOAT(shape, type) \
	__HEDDLE_FOUR_SUMS(add, float, \
	    shape ".row.col.f32." type "." type ".f32 {%0, %1, %2, %3}, " \
		  "{%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};", \
	    "f")
#define __HEDDLE_IN_INT(name, modifier, type) \
	__HEDDLE_FOUR_SUMS(name, int, \
	    "m16n8k16.row.col" modifier ".s32." type "." type \
	    ".s32 {%0, %1, %2, %3}, {%4, %5}, {%8}, {%0, %1, %2, %3};", \
	    "r")

template <> struct instruction<__half> {
	__HEDDLE_IN_FLOAT("m16n8k16", "f16")

	static __HEDDLE_DEVICE void
	add(__half *sums, const unsigned *a, const unsigned *b)
	{
		unsigned d[2];

		__builtin_memcpy(d, sums, sizeof d);
		asm volatile("mma.sync.aligned.m16n8k16.row.col.f16.f16.f16.f16 "
			     "{%0, %1}, {%2, %3, %4, %5}, {%6, %7}, {%0, %1};"
		    : "+r"(d[0]), "+r"(d[1])
		    : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]),
		    "r"(b[1]));
		__builtin_memcpy((void *)sums, d, sizeof d);
	}
};

template <> struct instruction<__nv_bfloat16> {
	__HEDDLE_IN_FLOAT("m16n8k16", "bf16")
};

template <> struct instruction<precision::tf32> {
	__HEDDLE_IN_FLOAT("m16n8k8", "tf32")
};

template <> struct instruction<signed char> {
	__HEDDLE_IN_INT(add, "", "s8")
	__HEDDLE_IN_INT(add_within_range, ".satfinite", "s8")
};

template <> struct instruction<char> : instruction<signed char> {};

template <> struct instruction<unsigned char> {
	__HEDDLE_IN_INT(add, "", "u8")
	__HEDDLE_IN_INT(add_within_range, ".satfinite", "u8")
};

#undef __HEDDLE_IN_INT
#undef __HEDDLE_IN_FLOAT
#undef __HEDDLE_FOUR_SUMS

template <class T>
__HEDDLE_DEVICE void
add_product(int *sums, const unsigned *a, const unsigned *b, bool saturates)
{
	if (saturates)
		instruction<T>::add_within_range(sums, a, b);
	else
		instruction<T>::add(sums, a, b);
}

/* Saturation makes an infinity the greatest number, and a NaN zero. */
template <class T, class Sum>
__HEDDLE_DEVICE void
add_product(Sum *sums, const unsigned *a, const unsigned *b, bool saturates)
{
	const float most = sizeof(Sum) == 2 ? 65504 : 0x1.fffffep127f;

	instruction<T>::add(sums, a, b);
#pragma unroll
	for (int i = 0; i < 4; i++) {
		float x = convert<float>(sums[i]);

		if (saturates)
			sums[i] = convert<Sum>(x != x ? 0 : fminf(fmaxf(x, -most), most));
	}
}

} // namespace tensor
} // namespace __heddle

namespace nvcuda {
namespace wmma {

/* Sums are halves throughout only if both accumulators are. */
template <int _M, int _N, int _K, class T, class _Da, class _Db, class _Sum,
    class _Addend>
__HEDDLE_DEVICE void
mma_sync(fragment<accumulator, _M, _N, _K, _Sum> &d,
    const fragment<matrix_a, _M, _N, _K, T, _Da> &a,
    const fragment<matrix_b, _M, _N, _K, T, _Db> &b,
    const fragment<accumulator, _M, _N, _K, _Addend> &c, bool saturates = false)
{
	using namespace __heddle::tensor;
	typedef shape<matrix_a, _M, _N, _K, T> of_a;
	typedef shape<matrix_b, _M, _N, _K, T> of_b;
	typedef typename wider<_Sum, _Addend>::type sum;

	/* The words of each operand, with room for the instruction to read on. */
	unsigned words[2][12] = {};
	sum sums[8];

	__builtin_memcpy(words[of_a::swapped], a.x, 4 * of_a::tiles);
	__builtin_memcpy(words[!of_a::swapped], b.x, 4 * of_b::tiles);
#pragma unroll
	for (int i = 0; i < 8; i++)
		sums[i] = convert<sum>(c.x[i]);
	add_product<T>(sums, words[0], words[1], saturates);
	add_product<T>(sums + 4, words[0] + (_M != _N ? 2 * of_a::along : 0),
	    words[1] + (_M == _N ? of_a::along : 0), saturates);
#pragma unroll
	for (int i = 0; i < 8; i++)
		d.x[i] = convert<_Sum>(sums[i]);
}

template <class _Da, class _Db>
__HEDDLE_DEVICE void
mma_sync(fragment<accumulator, 8, 8, 4, double> &d,
    const fragment<matrix_a, 8, 8, 4, double, _Da> &a,
    const fragment<matrix_b, 8, 8, 4, double, _Db> &b,
    const fragment<accumulator, 8, 8, 4, double> &c)
{
	asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 "
		     "{%0, %1}, {%2}, {%3}, {%4, %5};"
	    : "=d"(d.x[0]), "=d"(d.x[1])
	    : "d"(a.x[0]), "d"(b.x[0]), "d"(c.x[0]), "d"(c.x[1]));
}

} // namespace wmma
} // namespace nvcuda

#endif
