// Time cuFFT beside VkFFT (Debian: libvkfft-dev) on the same OpenCL device, in
// place, and compare their results.  The times are the processor's, so this is
// for a CPU.
//
// Usage: vkfft [LOG2_POINTS]   the points of all a batch's transforms
#define VKFFT_BACKEND 3
#define CL_TARGET_OPENCL_VERSION 120
#include <ctime>
#include <cuda_runtime.h>
#include <cufft.h>
#include <vector>
#include <vkFFT.h>

#include "backend.h"

static std::vector<float> input;
static buffer theirs;
static float2 *ours;

template <class Call>
static double
seconds(Call call)
{
	clock_t start = clock();

	call();
	return double(clock() - start) / CLOCKS_PER_SEC;
}

static void
plan_theirs(VkFFTApplication *plan, const std::vector<int> &n, size_t batch)
{
	static cl_device_id device;
	static cl_context context;
	static uint64_t size = theirs.size;
	cl_command_queue queue = *(cl_command_queue *)opencl_queue();
	VkFFTConfiguration wanted = {};

	clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof device, &device,
	    0);
	clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof context, &context,
	    0);
	wanted.FFTdim = n.size();
	std::copy(n.rbegin(), n.rend(), wanted.size);
	wanted.numberBatches = batch;
	wanted.device = &device;
	wanted.context = &context;
	wanted.buffer = (cl_mem *)&theirs.device;
	wanted.bufferSize = &size;
	wanted.makeForwardPlanOnly = wanted.useLUT =
	    1; // the faster way on a CPU
	if (int status = initializeVkFFT(plan, wanted))
		die("VkFFT has no plan: %d", status);
}

static double
compare(std::vector<int> n)
{
	size_t batch = input.size() / 2;
	VkFFTApplication their_plan = {};
	VkFFTLaunchParams launch = {};
	cufftHandle plan;
	double best[2] = {INFINITY, INFINITY};

	for (int length : n)
		batch /= length;
	if (cufftPlanMany(&plan, n.size(), n.data(), 0, 1, 0, 0, 1, 0,
		CUFFT_C2C, batch))
		die("cuFFT has no plan");
	plan_theirs(&their_plan, n, batch);
	launch.commandQueue = (cl_command_queue *)opencl_queue();
	for (int round = 0; round < 4; round++) {
		cudaMemcpy(ours, input.data(), theirs.size, cudaMemcpyDefault);
		memcpy(theirs.host, input.data(), theirs.size);
		backend_upload(&theirs);
		best[0] = fmin(best[0], seconds([&] {
			if (cufftExecC2C(plan, ours, ours, CUFFT_FORWARD) ||
			    cudaDeviceSynchronize())
				die("cuFFT failed");
		}));
		best[1] = fmin(best[1], seconds([&] {
			if (VkFFTAppend(&their_plan, -1, &launch))
				die("VkFFT failed");
			backend_finish();
		}));
	}

	std::vector<float> result(input.size());
	backend_download(&theirs);
	cudaMemcpy(result.data(), ours, theirs.size, cudaMemcpyDefault);
	for (size_t i = 0; i < result.size(); i++)
		if (!(fabs(result[i] - ((float *)theirs.host)[i]) <
			1e-4 * sqrt(input.size() / batch)))
			die("result %zu differs", i);
	printf("%zuD %8d %9.2f ms %9.2f ms %6.2f\n", n.size(), n[0],
	    best[0] * 1e3, best[1] * 1e3, best[1] / best[0]);
	cufftDestroy(plan);
	deleteVkFFT(&their_plan);
	return best[1] / best[0];
}

int
main(int argc, char **argv)
{
	int bits = argc > 1 ? atoi(argv[1]) : 20;
	std::vector<std::vector<int>> cases = {{16}, {64}, {256}, {1000},
	    {1009}, {1024}, {4096}, {65536}, {1 << 20}, {1024, 1024},
	    {64, 64, 64}};
	cudaDeviceProp properties;
	struct device device;
	double product = 1, worst = INFINITY;

	if (bits < 20 || bits > 26)
		die("there must be from 2^20 to 2^26 points");
	input.resize(2 << bits);
	for (float &x : input)
		x = rand() / (RAND_MAX / 2.0) - 1;
	theirs = {calloc(input.size(), sizeof(float)), NULL,
	    input.size() * sizeof(float), true, true};
	if (cudaGetDeviceProperties(&properties, 0) ||
	    cudaMalloc(&ours, theirs.size) || !theirs.host)
		die("there is no device, or no memory");
	backend_open(&device, properties.name, NULL);
	backend_allocate(&theirs);
	printf("Heddle, VkFFT and their ratio on %s (%s)\n", device.name,
	    device.driver);
	for (const std::vector<int> &n : cases) {
		double ratio = compare(n);

		product *= ratio;
		worst = fmin(worst, ratio);
	}
	printf("geometric mean %.2f, worst %.2f\n",
	    pow(product, 1.0 / cases.size()), worst);
}
