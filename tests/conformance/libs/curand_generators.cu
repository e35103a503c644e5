// flags: -lcurand
#include <cstdio>
#include <curand.h>
#include <curand_kernel.h>
#include <curand_normal.h>
#include <curand_uniform.h>

// The first integers of the host API's MRG32k3a generator for a fixed seed.

static int curand_host_mrg32k3a()
{
	unsigned h[4] = {}, *d;
	curandGenerator_t generator;
	int status = curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_MRG32K3A);
	printf("status %d\n", status);
	if (status)
		return 1;
	cudaMalloc(&d, sizeof h);
	curandSetPseudoRandomGeneratorSeed(generator, 42);
	curandGenerate(generator, d, 4);
	cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
	printf("%u %u %u %u\n", h[0], h[1], h[2], h[3]);
	return 0;
}

// A program includes curand_normal.h and curand_uniform.h after curand_kernel.h.
__global__ void k1(int *out) { curandState s; curand_init(1, 0, 0, &s); *out = curand_uniform(&s) > 0; }

static int curand_part_header()
{
    int *out;
    cudaMallocManaged(&out, 1024 * sizeof(int));
    cudaMemset(out, 0, 1024 * sizeof(int));
    k1<<<1, 1>>>(out);
    int status = cudaDeviceSynchronize();
    printf("%d %d\n", status, out[0]);
    return 0;
}

// Curand's MRG32k3a state and a Poisson draw in a kernel.
__global__ void k2(int *out) { curandStateMRG32k3a s; curand_init(1, 0, 0, &s); *out = curand_poisson(&s, 3.0) < 100; }

static int curand_poisson_mrg()
{
    int *out;
    cudaMallocManaged(&out, 1024 * sizeof(int));
    cudaMemset(out, 0, 1024 * sizeof(int));
    k2<<<1, 1>>>(out);
    int status = cudaDeviceSynchronize();
    printf("%d %d\n", status, out[0]);
    return 0;
}

int main()
{
	return curand_host_mrg32k3a() || curand_part_header() || curand_poisson_mrg();
}
