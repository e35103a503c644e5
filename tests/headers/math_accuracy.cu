// variants: warp thread
// Every math function against a long double reference, within the bound that
// CUDA documents: its distance in ulps from the correctly rounded result.  The
// bounds are from "Mathematical Functions" in the CUDA C++ Programming Guide,
// 13.0.  rounding.cu has the arithmetic that names a rounding mode.
//
//   math_accuracy [ROUNDS [NAME]]   sample, and print the worst error of each
//   math_accuracy all NAME          try every float
#include <limits>
#include <string>

#include "harness.h"
#include "math_list.h"
#include "math_reference.h"

#define ENUMERATOR(name, ...) is_##name,
enum Function {
	EXACT(ENUMERATOR) COMMON(ENUMERATOR) ELEMENTARY(ENUMERATOR)
	LENGTHS(ENUMERATOR) SPECIAL(ENUMERATOR) BESSEL(ENUMERATOR)
	FAST(ENUMERATOR)
};

template <class T> struct Row {
	Function function;
	const char *name;
	Real (*reference)(Real x, Real y);
	int bound;
	double low, high;
};

template <class T> using Kernel = void (*)(Function, const T *, T *);

#define CASE(name, value, ...) \
	case is_##name: \
		results[i] = value; \
		break;
#define ROW(name, value, reference, single, twice, low, high) \
	{is_##name, #name, \
	    [](Real x, Real y) -> Real { \
		    [[maybe_unused]] int n; \
		    return reference; \
	    }, \
	    sizeof(T) == 4 ? single : twice, low, high},
#define KERNEL(name, ...) \
	template <class T> \
	__global__ void name(Function function, const T *pairs, T *results) \
	{ \
		int i = blockIdx.x * blockDim.x + threadIdx.x; \
		[[maybe_unused]] int n; \
		[[maybe_unused]] T x = pairs[2 * i], y = pairs[2 * i + 1]; \
		__VA_ARGS__ \
	}
#define SWITCH(LIST) \
	switch (function) { \
		LIST(CASE) \
	default: \
		break; \
	}

KERNEL(exact, SWITCH(EXACT))
KERNEL(common, SWITCH(COMMON))
KERNEL(elementary, SWITCH(ELEMENTARY))
KERNEL(special, SWITCH(SPECIAL))
KERNEL(fast, SWITCH(FAST))
KERNEL(lengths, SWITCH(LENGTHS))
KERNEL(bessel, SWITCH(BESSEL))

// The absolute error that CUDA allows beside the bound in ulps.
template <class T>
static Real
allowance(Function function, T x, T y, Real expected)
{
	bool near_one = x >= 0.5 && x <= 2;

	switch (function) {
	case is_lgamma: case is_lgamma_negative:
		// Among its zeros CUDA says only that the error is larger.
		if (sizeof x == 4)
			return x > -10.001 && x < -2.264 ? 1e-5 : 0;
		return x > -23.0001 && x < -2.2637 ? 1e-13 : 0;
	case is_j0: case is_j1: case is_jn: case is_y0: case is_y1: case is_yn:
		// Below 8, only for the reference's own error near a zero.
		return fabsl(x) >= 8 ? (sizeof x == 4 ? 2.2e-6 : 5e-12)
		    : fabsl(x) > 0.5 ? 2e-19 : 0;
	case is___logf:
		return near_one ? exp2(-21.41) : 0;
	case is___log2f:
		return near_one ? 0x1p-22 : 0;
	case is___log10f:
		return near_one ? 0x1p-24 : 0;
	case is___sinf:
		return exp2(-21.41);
	case is___cosf:
		return exp2(-21.19);
	case is___sincosf:
		return exp2(y > 0 ? -21.41 : -21.19);
	case is___tanhf:
		return fabsl(expected) * 0x1p-11;
	case is___tanf:
		return 0x1p-18;
	default:
		return 0;
	}
}

// The ulps that CUDA adds to the bound as the argument grows.
static Real
growth(Function function, Real x)
{
	return function == is___expf   ? floorl(fabsl(1.173 * x))
	    : function == is___exp10f ? floorl(fabsl(2.97 * x))
				      : 0;
}

// How many values lie between; anything wrong about NaN or zero is far.
template <class T>
static Real
distance(T got, T expected)
{
	if (isnan(got) || isnan(expected) || got == expected)
		return same_real(got, expected) ? 0 : INFINITY;
	Real a = reinterpret<uint64_t>(fabs(got));
	Real b = reinterpret<uint64_t>(fabs(expected));
	return signbit(got) == signbit(expected) ? fabsl(a - b) : a + b;
}

// A signalling NaN may or may not survive the trip through long double.
template <class T>
static T
quiet(T x)
{
	return isnan(x) ? NAN : x;
}

const int samples = 4096;
static bool every_float, report;
static uint64_t rounds = 2;
static const char *only;

template <class T>
static void
fill(Buffer<T> &pairs, const Row<T> &row, uint64_t round)
{
	typedef std::numeric_limits<T> limits;
	const T edges[] = {0, limits::denorm_min(), limits::min(), (T)1e-20,
	    0.5, nextafter((T)0.5, (T)0), 1, 1.5, 2, 2.5, 3, 10, 88.5, 709.5,
	    1 / limits::epsilon() + 1, (T)1e30, limits::max(), INFINITY, NAN,
	    // Where PoCL 3.1 is wrong about tgamma, lgamma and tan.
	    37.000042f, 4.0402075e36f, (T)1.4678100462156168e199};
	const int count = 2 * sizeof edges / sizeof *edges;
	bool whole_range = row.function < is___expf || row.function >= is___saturatef;

	for (int i = 0; i < 2 * samples; i++) {
		int pair = i / 2, edge = i % 2 ? pair / count : pair % count;

		if (every_float && i % 2 == 0)
			pairs[i] = reinterpret<T>(round * samples + pair);
		else if (whole_range && round == 0 && pair < count * count)
			pairs[i] = edge % 2 ? -edges[edge / 2] : edges[edge / 2];
		else if (whole_range && random_bits() % 4 == 0)
			pairs[i] = reinterpret<T>(random_bits());
		else
			pairs[i] = random_between(row.low, row.high);
		pairs[i] = quiet(pairs[i]);
	}
}

template <class T>
static void
test(Kernel<T> kernel, std::initializer_list<Row<T>> rows)
{
	Buffer<T> pairs(2 * samples), results(samples);
	const char *type = sizeof(T) == 4 ? "float" : "double";

	for (const Row<T> &row : rows) {
		Real worst = 0, where[4] = {};

		if ((only && strcmp(only, row.name)) ||
		    (every_float && sizeof(T) > 4))
			continue;
		for (uint64_t round = 0; round < rounds; round++) {
			fill(pairs, row, round);
			kernel<<<samples / 128, 128>>>(row.function,
			    pairs.send(), results.device);
			results.receive();
			for (int i = 0; i < samples; i++) {
				T x = pairs[2 * i], y = pairs[2 * i + 1];
				Real expected = row.reference(x, y);
				Real error = distance(results[i], (T)expected) -
				    growth(row.function, x);

				if (error <= worst ||
				    fabsl(results[i] - expected) <
					allowance(row.function, x, y, expected))
					continue;
				worst = error;
				where[0] = x, where[1] = y;
				where[2] = results[i], where[3] = expected;
			}
		}
		if (report)
			printf("%-6s %-16s %Lg of %d\n", type, row.name, worst,
			    row.bound);
		EXPECT(worst <= row.bound,
		    "%s %s(%.17Lg, %.17Lg) = %.17Lg, not %.17Lg: %Lg ulps", type,
		    row.name, where[0], where[1], where[2], where[3], worst);
	}
}

template <class T>
static void
test_precision()
{
	test<T>(exact<T>, {EXACT(ROW)});
	test<T>(common<T>, {COMMON(ROW)});
	test<T>(elementary<T>, {ELEMENTARY(ROW)});
	test<T>(special<T>, {SPECIAL(ROW)});
	test<T>(lengths<T>, {LENGTHS(ROW)});
	test<T>(bessel<T>, {BESSEL(ROW)});
	if constexpr (sizeof(T) == 4)
		test<T>(fast<T>, {FAST(ROW)});
}

int
main(int argc, char **argv)
{
	if (std::numeric_limits<Real>::digits < 64)
		return 77;
	if (argc > 1) {
		report = true;
		every_float = !strcmp(argv[1], "all");
		rounds = every_float ? (1ull << 32) / samples : atoi(argv[1]);
		only = argv[2];
	}
	// PoCL 6's usual method aborts on bessel<float> in the thread form.
	if (getenv("HEDDLE_FORM") && !strcmp(getenv("HEDDLE_FORM"), "thread"))
		setenv("POCL_WORK_GROUP_METHOD", "cbs", 0);
	test_precision<float>();
	test_precision<double>();
	return failures != 0;
}
