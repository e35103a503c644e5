// What programs expect of CUDA 12.8's libcu++ and Thrust.
#include <cstdio>
#include <cuda/atomic>
#include <cuda/std/cmath>
#include <nv/target>
#include <thrust/tuple.h>

__host__ __device__ int
side()
{
	NV_IF_TARGET(NV_IS_HOST, (return 1;), (return 2;))
}

__global__ void
count(int *out, float *real, float three)
{
	__shared__ int local;

	if (threadIdx.x == 0)
		local = 0;
	__syncthreads();
	cuda::atomic_ref<int, cuda::thread_scope_block>(local).fetch_add(1,
	    cuda::memory_order_relaxed);
	cuda::atomic_ref<float, cuda::thread_scope_device>(real[0]).fetch_add(0.5f);
	__syncthreads();
	if (threadIdx.x == 0) {
		auto [a, b] = thrust::make_tuple(2, 3);

		cuda::atomic_ref<int, cuda::thread_scope_device>(out[0]) += local;
		out[1] = a + b;
		out[2] = side();
		real[1] = cuda::std::hypot(three, 4.0f);
	}
}

int
main()
{
	int *out;
	float *real;

	cudaMallocManaged(&out, 3 * sizeof *out);
	cudaMallocManaged(&real, 2 * sizeof *real);
	*out = 0;
	*real = 0;
	count<<<4, 64>>>(out, real, 3);
	cudaDeviceSynchronize();
	printf("%d %g %d %d %d %.3f\n", out[0], real[0], out[1], side(), out[2],
	    real[1]);
	return 0;
}
