// Two streams, NVTX ranges, and text that must not become markup.
#include <cstdio>

#include <cuda_profiler_api.h>
#include <nvtx3/nvtx3.hpp>

template <class T> __global__ void tally(T *bins)
{
	if (threadIdx.x % 4 == 0) // <img src=x onerror="alert(1)">
		atomicAdd(&bins[threadIdx.x / 16], 1);
}

int main()
{
	cudaStream_t stream;
	int *bins, host[4];

	cudaMalloc(&bins, sizeof host);
	cudaStreamCreate(&stream);
	cudaMemset(bins, 0, sizeof host);
	nvtxRangePushA("</script><b>\"outer\"");
	tally<<<1, 64>>>(bins);
	cudaProfilerStart();
	{
		nvtx3::scoped_range inner{"inner"};

		tally<<<1, 64, 0, stream>>>(bins);
		cudaMemcpy(host, bins, sizeof host, cudaMemcpyDeviceToHost);
	}
	nvtxRangePop();
	printf("%d\n", host[3]);
	cudaFree(bins);
	return 3;
}
