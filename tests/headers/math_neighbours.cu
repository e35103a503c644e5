// variants: warp
// No lane's result depends on another lane's operands.  One lane of each warp is
// watched.  It must get the same bits whether the others hold ordinary numbers
// or special ones, and whether they take part in the call or not.
#include <limits>

#include "harness.h"
#include "math_list.h"

// Rows as in math_list.h, with only a name, a device value and a busy range.
#define PLAIN(X, name, value, low, high) X(name, value, , , , low, high)

#define CONVERSIONS(X) \
	PLAIN(X, to_int, (int)x, -1e9, 1e9) \
	PLAIN(X, to_unsigned, (unsigned)x, 0, 4e9) \
	PLAIN(X, to_long, (int64_t)x, -1e18, 1e18) \
	PLAIN(X, to_unsigned_long, (uint64_t)x, 0, 1e19) \
	PLAIN(X, to_float, (float)x, -9, 9) \
	PLAIN(X, to_double, (double)x, -9, 9) \
	PLAIN(X, from_int, (T)reinterpret<int>(x), -9, 9) \
	PLAIN(X, from_unsigned, (T)reinterpret<unsigned>(x), -9, 9) \
	PLAIN(X, from_long, (T)reinterpret<int64_t>(x), -9, 9) \
	PLAIN(X, from_unsigned_long, (T)reinterpret<uint64_t>(x), -9, 9) \
	PLAIN(X, to_int_upward, __double2int_ru(x), -1e9, 1e9) \
	PLAIN(X, to_float_downward, __double2float_rd(x), -9, 9)

// The casts saturate, so special values give zero and the ends of each range.
#define DIVISIONS_OF(X, I) \
	PLAIN(X, I##_quotient, (I)x / (I)(y / 999), 999, 1e9) \
	PLAIN(X, I##_remainder, (I)x % (I)(y / 999), 999, 1e9) \
	PLAIN(X, I##_quotient_by_uniform, (I)x / (I)gridDim.x, 0, 1e9) \
	PLAIN(X, I##_remainder_by_uniform, (I)x % (I)gridDim.x, 0, 1e9)
#define INTEGERS(X) \
	DIVISIONS_OF(X, int32_t) DIVISIONS_OF(X, uint32_t) \
	DIVISIONS_OF(X, int64_t) DIVISIONS_OF(X, uint64_t) \
	PLAIN(X, mulhi, __mulhi((int)x, (int)y), -1e9, 1e9) \
	PLAIN(X, mul64hi, __mul64hi((int64_t)x, (int64_t)y), -1e18, 1e18) \
	PLAIN(X, umul64hi, __umul64hi((uint64_t)x, (uint64_t)y), 0, 1e19) \
	PLAIN(X, clz, __clz((int)x) + 64 * __clzll((int64_t)y), 0, 999) \
	PLAIN(X, popc, __popc((int)x) + 64 * __popcll((int64_t)y), 0, 999)

// Inline PTX reaches functions of the driver that nothing else does.
#define INSTRUCTIONS(X) \
	PLAIN(X, ptx_ex2, approximate_ex2(x), -9, 9) \
	PLAIN(X, ptx_lg2, approximate_lg2(x), 0, 9) \
	PLAIN(X, ptx_sin, approximate_sin(x), -9, 9) \
	PLAIN(X, ptx_cos, approximate_cos(x), -9, 9) \
	PLAIN(X, ptx_rsqrt, approximate_rsqrt(x), 0, 9) \
	PLAIN(X, ptx_tanh, approximate_tanh(x), -9, 9)
#define APPROXIMATE(name) \
	static __device__ float approximate_##name(float x) \
	{ \
		asm(#name ".approx.f32 %0, %0;" : "+f"(x)); \
		return x; \
	}
APPROXIMATE(ex2)
APPROXIMATE(lg2)
APPROXIMATE(sin)
APPROXIMATE(cos)
APPROXIMATE(rsqrt)
APPROXIMATE(tanh)

#define ENUMERATOR(name, ...) is_##name,
enum Function {
	EXACT(ENUMERATOR) COMMON(ENUMERATOR) ELEMENTARY(ENUMERATOR)
	LENGTHS(ENUMERATOR) SPECIAL(ENUMERATOR) BESSEL(ENUMERATOR)
	FAST(ENUMERATOR) CONVERSIONS(ENUMERATOR) INTEGERS(ENUMERATOR)
	INSTRUCTIONS(ENUMERATOR)
};

struct Row {
	Function function;
	const char *name;
	double low, high;
};

// Each lane of a warp is watched in 16 warps.  An odd grid makes a hard divisor.
const int warps = 513, threads = 32 * warps;

static __host__ __device__ bool
is_watched(int i)
{
	return i % 32 == i / 32 % 32;
}

#define ROW(name, value, reference, single, twice, low, high) \
	{is_##name, #name, low, high},
#define CASE(name, value, ...) \
	case is_##name: \
		results[i] = reinterpret<uint64_t>(value); \
		break;
// The first store makes every lane load its operands, active later or not.
#define KERNEL(name, LIST) \
	template <class T> \
	__global__ void name(Function function, bool alone, const T *pairs, \
	    T *sums, uint64_t *results) \
	{ \
		int i = blockIdx.x * blockDim.x + threadIdx.x; \
		[[maybe_unused]] int n; \
		T x = pairs[2 * i], y = pairs[2 * i + 1]; \
		sums[i] = x + y; \
		if (alone && !is_watched(i)) \
			return; \
		switch (function) { \
			LIST(CASE) \
		default: \
			break; \
		} \
	}

KERNEL(exact, EXACT)
KERNEL(common, COMMON)
KERNEL(elementary, ELEMENTARY)
KERNEL(lengths, LENGTHS)
KERNEL(special, SPECIAL)
KERNEL(bessel, BESSEL)
KERNEL(fast, FAST)
KERNEL(conversions, CONVERSIONS)
KERNEL(integers, INTEGERS)
KERNEL(instructions, INSTRUCTIONS)

template <class T>
static T
special_value()
{
	typedef std::numeric_limits<T> limits;
	const T values[] = {0, limits::denorm_min(), limits::min() / 3,
	    limits::min(), 1, 999, (T)3e9, (T)1e30, limits::max(), INFINITY, NAN};
	T value = values[random_bits() % (sizeof values / sizeof *values)];

	return random_bits() % 2 ? -value : value;
}

template <class T> struct Trial {
	void (*kernel)(Function, bool, const T *, T *, uint64_t *);
	Buffer<T> pairs{2 * threads}, sums{threads};
	Buffer<uint64_t> results{threads};

	// Half of the watched operands are special, to take the rare paths too.
	void
	fill(const Row &row)
	{
		for (int i = 0; i < 2 * threads; i++)
			pairs[i] = is_watched(i / 2) && random_bits() % 2
			    ? special_value<T>()
			    : (T)random_between(row.low, row.high);
	}

	// In the first half of the grid a warp's neighbours are all alike.
	void
	change_neighbours()
	{
		T pair[2];

		for (int i = 0; i < threads; i++) {
			if (i % 32 == 0 || i > threads / 2)
				for (T &value : pair)
					value = special_value<T>();
			if (!is_watched(i))
				memcpy(&pairs[2 * i], pair, sizeof pair);
		}
	}

	std::vector<uint64_t>
	run(const Row &row, bool alone)
	{
		MUST(cudaMemset(results.device, 0x55, threads * sizeof(uint64_t)));
		kernel<<<warps, 32>>>(row.function, alone, pairs.send(),
		    sums.device, results.device);
		results.receive();
		return results;
	}

	void
	test(const Row &row)
	{
		fill(row);
		std::vector<uint64_t> expected = run(row, false);

		change_neighbours();
		for (bool alone : {false, true}) {
			std::vector<uint64_t> got = run(row, alone);

			for (int i = 0; i < threads; i++)
				EXPECT(!is_watched(i) || got[i] == expected[i],
				    "%s %s(%a, %a) in lane %d has the bits %llx "
				    "beside special %s lanes, and %llx otherwise",
				    sizeof(T) == 4 ? "float" : "double", row.name,
				    pairs[2 * i], pairs[2 * i + 1], i % 32,
				    (unsigned long long)got[i],
				    alone ? "inactive" : "active",
				    (unsigned long long)expected[i]);
		}
	}
};

template <class T>
static void
test(decltype(Trial<T>::kernel) kernel, std::initializer_list<Row> rows)
{
	Trial<T> trial{kernel};

	for (const Row &row : rows)
		trial.test(row);
}

template <class T>
static void
test_precision()
{
	test<T>(exact<T>, {EXACT(ROW)});
	test<T>(common<T>, {COMMON(ROW)});
	test<T>(elementary<T>, {ELEMENTARY(ROW)});
	test<T>(lengths<T>, {LENGTHS(ROW)});
	test<T>(special<T>, {SPECIAL(ROW)});
	test<T>(bessel<T>, {BESSEL(ROW)});
	test<T>(conversions<T>, {CONVERSIONS(ROW)});
}

int
main()
{
	test_precision<float>();
	test_precision<double>();
	test<float>(fast<float>, {FAST(ROW)});
	test<float>(instructions<float>, {INSTRUCTIONS(ROW)});
	test<double>(integers<double>, {INTEGERS(ROW)});
	return failures != 0;
}
