// flags: -lcurand
// cuRAND on the host against values from NVIDIA's library, and on the device
// against the host.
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
			OK(curandSetPseudoRandomGeneratorSeed(each,
			    0x123456789abc));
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
	State state;

	curand_init(77, t * 0x0123456789abcdefULL, t * 1000003, &state);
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
refusals()
{
	curandGenerator_t generator;
	float values[3];

	EXPECT(curandCreateGenerator(&generator, CURAND_RNG_QUASI_SOBOL32) ==
	    CURAND_STATUS_TYPE_ERROR);
	EXPECT(curandGenerateUniform(nullptr, values, 3) ==
	    CURAND_STATUS_NOT_INITIALIZED);
	OK(curandCreateGeneratorHost(&generator, CURAND_RNG_PSEUDO_DEFAULT));
	EXPECT(curandGenerateNormal(generator, values, 3, 0, 1) ==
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
	refusals();
	return finish();
}
