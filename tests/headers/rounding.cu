// variants: warp thread
// Arithmetic and conversions in each rounding mode, against the host's unit.
#include <cfenv>
#include <limits>

#include "harness.h"

const int cases = 8192, operations = 9;
const int modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};

template <class T> struct Case {
	T a, b, c;
	long long n;
	double wide;
	T real[4][operations];
	long long whole[4];
	T unfused;
};

// The mode is a variable here, so that each operation is built only once.
template <class T>
__global__ void
compute(Case<T> *all)
{
	using namespace __heddle;
	Case<T> &k = all[blockIdx.x * blockDim.x + threadIdx.x];

#pragma nounroll
	for (int m = 0; m < 4; m++) {
		rounding mode = (rounding)m;
		T *real = k.real[m];

		real[0] = rounded_add(mode, k.a, k.b);
		real[1] = rounded_mul(mode, k.a, k.b);
		real[2] = rounded_div(mode, k.a, k.b);
		real[3] = rounded_sqrt(mode, k.a);
		real[4] = rounded_fma(mode, k.a, k.b, k.c);
		real[5] = from_integer<T>(k.n, mode);
		real[6] = from_integer<T>((unsigned long long)k.n, mode);
		real[7] = from_integer<T>((int)k.n, mode);
		real[8] = narrow<float>(k.wide, mode);
		k.whole[m] = to_integer<long long>(k.a, mode);
	}
	if constexpr (sizeof(T) == 4)
		k.unfused = __fadd_rn(__fmul_rn(k.a, k.b), k.c);
	else
		k.unfused = __dadd_rn(__dmul_rn(k.a, k.b), k.c);
}

// The public names reach the right operation and mode.
__global__ void
named(const float *in, double *out)
{
	float one = in[0], three = in[1], tiny = in[2];
	const double results[] = {__fadd_ru(one, tiny), __fsub_rz(one, tiny),
	    __fdiv_rd(one, three), __frcp_ru(three), __dadd_ru(one, tiny),
	    __fmaf_rd(-one, tiny, one), (double)__float2int_ru(tiny),
	    (double)__float2ll_rd(-tiny), __uint2float_rz(-(int)one),
	    __double2float_ru(1 + 0x1p-40 * one)};

	memcpy(out, results, sizeof results);
}

template <class T>
static T
operand()
{
	typedef std::numeric_limits<T> limits;
	const T edges[] = {0, 1, 2.5, limits::denorm_min(), limits::min(),
	    limits::max(), INFINITY, NAN};
	T x = random_between(0, 4);

	switch (random_bits() % 4) {
	case 0:
		x = edges[random_bits() % 8];
		break;
	case 1:
		x = reinterpret<T>(random_bits());
		break;
	case 2:
		x = ldexp(x, (int)(random_bits() % 128) - 64);
	}
	return random_bits() % 2 ? x : -x;
}

template <class T>
static void
check(const Case<T> &k, int m)
{
	volatile T a = k.a, b = k.b, c = k.c;
	volatile long long n = k.n;
	volatile double wide = k.wide;
	T (*volatile fused)(T, T, T) = std::fma;

	fesetround(modes[m]);
	volatile T real[operations] = {a + b, a * b, a / b, std::sqrt(a),
	    fused(a, b, c), (T)n, (T)(long double)(unsigned long long)n,
	    (T)(int)n, (float)wide};
	volatile T whole = std::nearbyint(a);
	fesetround(FE_TONEAREST);

	for (int i = 0; i < operations; i++)
		EXPECT(same_real<T>(k.real[m][i], real[i]),
		    "operation %d, mode %d, of %a %a %a %lld: %a, not %a", i, m,
		    k.a, k.b, k.c, k.n, k.real[m][i], real[i]);
	EXPECT(k.whole[m] == (whole >= 0x1p63 ? LLONG_MAX
		: whole >= -0x1p63 ? (long long)whole : LLONG_MIN),
	    "%a to an integer in mode %d: %lld", k.a, m, k.whole[m]);
	volatile T product = a * b;
	EXPECT(same_real<T>(k.unfused, product + c), "fused %a %a", k.a, k.b);
}

template <class T>
static void
test()
{
	Buffer<Case<T>> all(cases);

	for (Case<T> &k : all) {
		k.a = operand<T>();
		k.b = operand<T>();
		k.c = random_bits() % 4 ? operand<T>() : -k.a * k.b;
		k.n = (long long)random_bits() >> random_bits() % 64;
		k.n ^= random_bits() % 8 ? 0 : LLONG_MAX;
		k.wide = operand<float>() * operand<double>();
	}
	compute<<<cases / 64, 64>>>(all.send());
	all.receive();
	for (const Case<T> &k : all)
		for (int m = 0; m < 4; m++)
			check(k, m);
}

int
main(int argc, char **argv)
{
	const double expected[] = {0x1.000002p0, 0x1.fffffep-1, 0x1.555554p-2,
	    0x1.555556p-2, 1 + 0x1p-52, 0x1.fffffep-1, 1, -1, 0x1.fffffep31,
	    0x1.000002p0};
	Buffer<float> in(3);
	Buffer<double> out(10);

	in.assign({1, 3, 1e-30f});
	named<<<1, 1>>>(in.send(), out.device);
	out.receive();
	for (int i = 0; i < 10; i++)
		EXPECT(out[i] == expected[i], "name %d gives %a", i, out[i]);
	for (int round = argc > 1 ? atoi(argv[1]) : 1; round > 0; round--) {
		test<float>();
		test<double>();
	}
	return failures != 0;
}
