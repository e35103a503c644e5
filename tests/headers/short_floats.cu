// variants: warp thread
// Every half and bfloat16 value, through conversions and arithmetic, against
// rounding done from the definition of the format.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "harness.h"

typedef long double Real;

template <class H> struct Case {
	H a, b, c;
	double wide;
	long long n;
	float widened;
	int whole;
	H results[11];
};

#define KERNEL(H, word) \
	__global__ void compute(Case<H> *all) \
	{ \
		Case<H> &k = all[blockIdx.x * blockDim.x + threadIdx.x]; \
		float x = (float)k.wide; \
		H *out = k.results; \
		k.widened = k.a; \
		k.whole = __##word##2int_rd(k.a); \
		*out++ = k.a + k.b; \
		*out++ = k.a * k.b; \
		*out++ = k.a / k.b; \
		*out++ = __hfma(k.a, k.b, k.c); \
		*out++ = hsqrt(k.a); \
		*out++ = k.wide; \
		*out++ = __ll2##word##_rn(k.n); \
		*out++ = __float2##word##_rz(x); \
		*out++ = __float2##word##_ru(x); \
		*out++ = __float2##word##_rd(x); \
		*out++ = k.a < k.b || k.a != k.a ? k.a : -k.b; \
	}
KERNEL(half, half)
KERNEL(nv_bfloat16, bfloat16)

struct Format {
	int fraction, bias;

	Real
	decode(unsigned short bits) const
	{
		int field = (bits & 0x7fff) >> fraction;
		int rest = bits & ((1 << fraction) - 1);
		Real x = field > 2 * bias ? (rest ? NAN : INFINITY)
		    : ldexpl(rest + (field ? 1 << fraction : 0),
			  max(field, 1) - bias - fraction);

		return bits >> 15 ? -x : x;
	}

	Real
	round(Real x, Real (*whole)(Real) = rintl) const
	{
		if (x == 0 || !isfinite(x))
			return x;
		int unit = max(ilogbl(x), 1 - bias) - fraction;
		Real most = ldexpl(2 - ldexpl(1, -fraction), bias);
		Real rounded = ldexpl(whole(ldexpl(x, -unit)), unit);

		if (fabsl(rounded) <= most)
			return rounded;
		return copysignl(whole(copysignl(0.75, x)) ? INFINITY : most, x);
	}
};

// If even long double rounds the sum, nudge it toward the term that it lost.
static Real
sticky_sum(Real p, Real c)
{
	Real sum = p + c, lost = fabsl(p) > fabsl(c) ? c - (sum - p) : p - (sum - c);

	return isfinite(sum) && lost != 0 ? nextafterl(sum, lost * INFINITY) : sum;
}

template <class H>
static void
test(Format f)
{
	Buffer<Case<H>> all(1 << 16);
	auto decode = [&](H h) { return f.decode(reinterpret<uint16_t>(h)); };
	unsigned bits = 0;

	for (Case<H> &k : all) {
		k.a = reinterpret<H>(bits);
		k.b = reinterpret<H>(random_bits());
		k.c = reinterpret<H>(random_bits());
		// At, or a hair from, the midpoint of two neighbours.
		k.wide = (f.decode(bits) + f.decode(bits + 1)) / 2 *
		    (1 + 0x1p-40 * ((int)(random_bits() % 3) - 1));
		k.wide = random_bits() % 4 ? k.wide
					   : reinterpret<float>(random_bits());
		k.n = (long long)random_bits() >> random_bits() % 64;
		bits++;
	}
	compute<<<512, 128>>>(all.send());
	all.receive();
	for (Case<H> &k : all) {
		Real a = decode(k.a), b = decode(k.b), x = (float)k.wide;
		const Real expected[] = {f.round(a + b), f.round(a * b),
		    f.round(a / b), f.round(sticky_sum(a * b, decode(k.c))),
		    f.round(sqrtl(a)), f.round(k.wide), f.round(k.n),
		    f.round(x, truncl), f.round(x, ceill), f.round(x, floorl),
		    a < b || a != a ? a : -b};

		EXPECT(same_real<Real>(k.widened, a), "widening %La", a);
		EXPECT(same_real(decode(H(k.wide)), expected[5]), "host %a", k.wide);
		EXPECT(k.whole == (a != a ? 0 : fminl(fmaxl(floorl(a), INT_MIN), INT_MAX)),
		    "%La to an integer", a);
		for (int i = 0; i < 11; i++)
			EXPECT(same_real(decode(k.results[i]), expected[i]),
			    "operation %d of %La %La %a: %La, not %La", i, a, b,
			    k.wide, decode(k.results[i]), expected[i]);
	}
}

// Pairs that go round loops and through branches, whole and by halves.
template <class Pair>
__host__ __device__ Pair
churn(Pair a, Pair b, int trips)
{
	Pair x = a;

	for (int i = 0; i < trips; i++) {
		for (int j = 0; j < i % 3; j++)
			x = __hfma2(x, b, a);
		if (i % 4 == 1)
			x = __lowhigh2highlow(x);
		else if (i % 4 == 2)
			x.y = a.x;
		x = __hsub2(__hmul2_rn(x, b), a);
		a = __hadd2(a, b);
	}
	return x;
}

template <class Pair>
__global__ void
churn_all(Pair *pairs, Pair b)
{
	pairs[threadIdx.x] = churn(pairs[threadIdx.x], b, threadIdx.x);
}

template <class Pair>
void
test_pairs()
{
	const Pair b(0.375f, -0.8125f);
	auto start = [](int i) { return Pair(i * 0.3f, 1.0f / (i + 1)); };
	Buffer<Pair> all(32);

	for (int i = 0; i < 32; i++)
		all[i] = start(i);
	churn_all<<<1, 32>>>(all.send(), b);
	all.receive();
	for (int i = 0; i < 32; i++)
		EXPECT(__hbeq2(all[i], churn(start(i), b, i)), "%d trips", i);
}

int
main()
{
	test<half>({10, 15});
	test<nv_bfloat16>({7, 127});
	test_pairs<half2>();
	test_pairs<nv_bfloat162>();
	return failures != 0;
}
