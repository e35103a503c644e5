// flags: -O1 -lcurand
// cuRAND on the host against values from NVIDIA's library, and on the device
// against the host.
#include <algorithm>
#include <cmath>
#include <curand_kernel.h>

#include "expect.hpp"

#define OK(call) EXPECT((call) == CURAND_STATUS_SUCCESS)

// Two generators that should stay in step.
struct Pair {
	curandGenerator_t host, device;

	Pair(curandRngType_t type, unsigned long long offset)
	{
		OK(curandCreateGeneratorHost(&host, type));
		OK(curandCreateGenerator(&device, type));
		for (curandGenerator_t each : {host, device}) {
			OK(type < CURAND_RNG_QUASI_DEFAULT
				? curandSetPseudoRandomGeneratorSeed(each,
				      0x123456789abc)
				: curandSetQuasiRandomGeneratorDimensions(each,
				      1111));
			OK(curandSetGeneratorOffset(each, offset));
		}
	}

	~Pair()
	{
		OK(curandDestroyGenerator(host));
		OK(curandDestroyGenerator(device));
	}

	// Gives the last value.
	template <class T, class... More>
	double next(curandStatus_t generate(curandGenerator_t, T *, size_t,
			More...),
	    size_t n, double tolerance, More... more)
	{
		Twin<T> values(n + 1); // the extra one must not change

		OK(generate(host, values.host.data(), n, more...));
		OK(generate(device, values.device, n, more...));
		std::vector<T> got = values.download();
		size_t wrong = 0;
		for (size_t i = 0; i <= n; i++)
			wrong += !(
			    fabs((double)got[i] - values.host[i]) <= tolerance);
		EXPECT(wrong == 0);
		return values.host[n - 1];
	}
};

static void
host_api(curandRngType_t type, const double (&recorded)[6])
{
	Pair pair(type, 1234567890123);
	double got[] = {pair.next(curandGenerate, 5, 0),
	    pair.next(curandGenerateUniformDouble, 270001, 0),
	    pair.next(curandGenerateNormal, 9002, 1e-4, 1.0f, 2.0f),
	    pair.next(curandGenerateLogNormalDouble, 5000, 1e-12, 0.5, 0.25),
	    pair.next(curandGenerateUniform, 4099, 0),
	    pair.next(curandGenerate, 300001, 0)};

	for (int i = 0; i < 6; i++)
		if (!EXPECT(fabs(got[i] - recorded[i]) < 1e-5))
			printf("%.12g\n", got[i]);
}

template <class State>
__host__ __device__ void
draw(int t, double *out)
{
	// NVIDIA's MRG32k3a has only 2^51 subsequences.
	const int shorter = 14 * std::is_same_v<State, curandStateMRG32k3a>;
	State state;

	curand_init(77, t * (0x0123456789abcdefULL >> shorter), t * 1000003,
	    &state);
	out[0] = curand(&state);
	out[1] = curand_normal(&state);
	out[2] = curand_uniform_double(&state);
	skipahead(t + (1ULL << 40), &state);
	out[3] = curand_normal(&state); // the other half of the pair
	out[4] = curand_log_normal_double(&state, 0.5, 0.25);
	out[5] = curand(&state);
}

template <class State>
__global__ void
draw_all(double *out)
{
	draw<State>(threadIdx.x, out + 6 * threadIdx.x);
}

template <class State>
static void
device_api(const double (&recorded)[6])
{
	const int threads = 50;
	Twin<double> values(6 * threads);

	draw_all<State><<<1, threads>>>(values.device);
	for (int t = 0; t < threads; t++)
		draw<State>(t, &values.host[6 * t]);
	std::vector<double> got = values.download();
	for (int i = 0; i < 6 * threads; i++)
		EXPECT(fabs(got[i] - values.host[i]) < 1e-4);
	for (int i = 0; i < 6; i++)
		if (!EXPECT(fabs(values.host[6 * 49 + i] - recorded[i]) < 1e-5))
			printf("%.12g\n", values.host[6 * 49 + i]);
}

static void
sobol_host_api(curandRngType_t type, const double (&recorded)[4])
{
	Pair pair(type, 1234567);
	double got[] = {pair.next(curandGenerateUniform, 3333, 0),
	    pair.next(curandGenerateUniformDouble, 1111 * 70, 0),
	    pair.next(curandGenerateNormal, 1111, 1e-5, 1.0f, 2.0f),
	    pair.next(curandGenerateLogNormalDouble, 2222, 1e-12, 0.5, 0.25)};

	for (int i = 0; i < 4; i++)
		EXPECT(fabs(got[i] - recorded[i]) < 1e-5);
}

__global__ void
sobol_points(unsigned long long *vectors, unsigned long long scramble,
    unsigned long long *out)
{
	curandStateScrambledSobol64 state;

	curand_init(vectors, scramble, threadIdx.x, &state);
	skipahead(31ULL * threadIdx.x, &state);
	for (int i = 0; i < 32; i++)
		out[32 * threadIdx.x + i] = curand(&state);
}

// The tables give the host API's points, of which 1,024 lie one in each 1,024th.
static void
sobol_tables()
{
	Twin<unsigned long long> vectors(64), points(1024);
	std::vector<unsigned long long> all(3 * 1024);
	curandDirectionVectors64_t *table;
	unsigned long long *scrambles, digest = 0;
	curandGenerator_t generator;
	std::vector<bool> taken(1024);

	OK(curandGetDirectionVectors64(&table,
	    CURAND_DIRECTION_VECTORS_64_JOEKUO6));
	for (int i = 0; i < 20000 * 64; i++)
		digest = digest * 1000003 + table[i / 64][i % 64];
	EXPECT(digest == 0x2340f85b057c7640); // NVIDIA's

	OK(curandCreateGeneratorHost(&generator,
	    CURAND_RNG_QUASI_SCRAMBLED_SOBOL64));
	OK(curandSetQuasiRandomGeneratorDimensions(generator, 3));
	OK(curandGenerateLongLong(generator, all.data(), all.size()));
	OK(curandDestroyGenerator(generator));
	OK(curandGetDirectionVectors64(&table,
	    CURAND_SCRAMBLED_DIRECTION_VECTORS_64_JOEKUO6));
	OK(curandGetScrambleConstants64(&scrambles));
	vectors.host.assign(table[2], table[3]);
	vectors.upload();
	sobol_points<<<1, 32>>>(vectors.device, scrambles[2], points.device);
	points.host.assign(all.begin() + 2 * 1024, all.end());
	EXPECT(points.agrees());
	for (unsigned long long point : points.host)
		taken[point >> 54] = true;
	EXPECT(taken == std::vector<bool>(1024, true));
}

// The largest gap between the counts' distribution and Poisson's.
static double
distance_from_poisson(std::vector<unsigned> counts, double mean)
{
	double below = 0, most = 0;

	std::sort(counts.begin(), counts.end());
	for (unsigned k = 0; k <= counts.back(); k++) {
		double seen =
		    std::upper_bound(counts.begin(), counts.end(), k) -
		    counts.begin();

		below += exp(k * log(mean) - mean - lgamma(k + 1.0));
		most = fmax(most, fabs(seen / counts.size() - below));
	}
	return most;
}

__global__ void
arrivals(double mean, curandDiscreteDistribution_t distribution, unsigned *out)
{
	curandState state;

	curand_init(5, threadIdx.x, 0, &state);
	for (int i = threadIdx.x; i < 1 << 14; i += blockDim.x)
		out[i] = distribution ? curand_discrete(&state, distribution)
				      : curand_poisson(&state, mean);
}

// Sobol's points are so even that they show small errors in the inverse.
static void
poisson(double mean)
{
	Twin<unsigned> counts(1 << 14);
	curandDiscreteDistribution_t distribution;
	curandGenerator_t generator;

	for (curandRngType_t type :
	    {CURAND_RNG_PSEUDO_MRG32K3A, CURAND_RNG_QUASI_SOBOL32}) {
		OK(curandCreateGenerator(&generator, type));
		OK(curandGeneratePoisson(generator, counts.device, 1 << 14,
		    mean));
		EXPECT(distance_from_poisson(counts.download(), mean) <
		    (type == CURAND_RNG_QUASI_SOBOL32 ? 1e-4 : 0.015));
		OK(curandDestroyGenerator(generator));
	}
	OK(curandCreatePoissonDistribution(mean, &distribution));
	for (bool prepared : {false, true}) {
		arrivals<<<1, 64>>>(mean, prepared ? distribution : nullptr,
		    counts.device);
		EXPECT(distance_from_poisson(counts.download(), mean) < 0.015);
	}
	OK(curandDestroyDistribution(distribution));
}

static void
refusals()
{
	curandGenerator_t generator;
	float values[3];

	EXPECT(curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_MTGP32) ==
	    CURAND_STATUS_TYPE_ERROR);
	EXPECT(curandGenerateUniform(nullptr, values, 3) ==
	    CURAND_STATUS_NOT_INITIALIZED);
	OK(curandCreateGeneratorHost(&generator, CURAND_RNG_PSEUDO_DEFAULT));
	EXPECT(curandGenerateNormal(generator, values, 3, 0, 1) ==
	    CURAND_STATUS_LENGTH_NOT_MULTIPLE);
	EXPECT(curandGeneratePoisson(generator, (unsigned *)values, 3, 0) ==
	    CURAND_STATUS_OUT_OF_RANGE);
	OK(curandDestroyGenerator(generator));
	OK(curandCreateGeneratorHost(&generator, CURAND_RNG_QUASI_DEFAULT));
	EXPECT(curandSetQuasiRandomGeneratorDimensions(generator, 20001) ==
	    CURAND_STATUS_OUT_OF_RANGE);
	OK(curandSetQuasiRandomGeneratorDimensions(generator, 2));
	EXPECT(curandGenerateUniform(generator, values, 3) ==
	    CURAND_STATUS_LENGTH_NOT_MULTIPLE);
	OK(curandDestroyGenerator(generator));
}

int
main()
{
	static_assert(sizeof(curandState) == 48, "");
	static_assert(sizeof(curandStatePhilox4_32_10_t) == 64, "");
	// The numbers are from cuRAND 10.4, running on the host.
	host_api(CURAND_RNG_PSEUDO_XORWOW,
	    {1980203392, 0.3099267, 2.312781, 2.261007, 0.6519124, 1536909477});
	host_api(CURAND_RNG_PSEUDO_PHILOX4_32_10,
	    {2959092433, 0.8916547, -0.3483437, 1.669598, 0.7703528,
		3116787004});
	device_api<curandState>({4010978908, 1.0433954, 0.8797228636,
	    0.6621465683, 1.899297811, 2589739061});
	device_api<curandStatePhilox4_32_10_t>({3713469943, -0.4285537601,
	    0.6732426242, 0.4141418338, 1.090208474, 1387658003});
	host_api(CURAND_RNG_PSEUDO_MRG32K3A,
	    {2467636709, 0.6942873057, -0.4027119875, 1.298813754, 0.8229995966,
		2693862284});
	device_api<curandStateMRG32k3a>({2750695838, 0.6923224926, 0.2941735616,
	    -1.105965018, 3.479458179, 3885653583});
	sobol_host_api(CURAND_RNG_QUASI_SOBOL32,
	    {0.9541697502, 0.8682322504, -0.1986249685, 1.674227086});
	sobol_host_api(CURAND_RNG_QUASI_SOBOL64,
	    {0.9541697502, 0.8682322502, -0.1986249685, 1.674227086});
	sobol_tables();
	for (double mean : {0.1, 63.0, 64.0, 5000.0})
		poisson(mean);
	refusals();
	return finish();
}
