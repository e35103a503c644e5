/* Complex numbers, and loops that are sure to unroll, for library kernels. */
#ifndef HEDDLE_LIBS_COMPLEX_CUH
#define HEDDLE_LIBS_COMPLEX_CUH

#include <utility>

#define DEVICE __device__ __forceinline__

template <class T> struct alignas(2 * sizeof(T)) Complex {
	T x, y;

	DEVICE Complex operator+(Complex b) const
	{
		return {x + b.x, y + b.y};
	}

	DEVICE Complex operator-(Complex b) const
	{
		return {x - b.x, y - b.y};
	}

	DEVICE Complex operator*(Complex b) const
	{
		return {x * b.x - y * b.y, x * b.y + y * b.x};
	}

	DEVICE Complex operator*(T b) const
	{
		return {x * b, y * b};
	}

	/* The conjugate if the sign is -1, and itself if it is 1. */
	DEVICE Complex conjugate(T sign = -1) const
	{
		return {x, y * sign};
	}

	DEVICE Complex times_minus_i() const
	{
		return {y, -x};
	}

	DEVICE bool is_zero() const
	{
		return x == 0 && y == 0;
	}
};

template <class Visit, int... I>
DEVICE void
each_of(std::integer_sequence<int, I...>, Visit visit)
{
	(visit(std::integral_constant<int, I>()), ...);
}

/*
 * Call visit with each constant from 0 to N - 1.  An array that is indexed so
 * stays in registers, which "#pragma unroll" does not promise in the warp form.
 */
template <int N, class Visit>
DEVICE void
each(Visit visit)
{
	each_of(std::make_integer_sequence<int, N>(), visit);
}

#endif
