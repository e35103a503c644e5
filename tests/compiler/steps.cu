// Accesses whose step from lane to lane is known only at run time, and pairs of
// stores by index, against the same code on the host.  Small steps are made with
// whole vectors, which must leave the elements between and around them alone.
#include <stdio.h>
#include <string.h>

constexpr int THREADS = 72, COUNT = 512;

template <class T> struct Data {
	T in[COUNT], out[COUNT], tile[COUNT], pairs[COUNT];
};

template <class T>
__host__ __device__ void
visit(Data<T> *d, T *tile, int t, int step, unsigned lanes)
{
	int at = 150 + t * step;

	if (lanes >> t % 32 & 1) {
		d->out[at] = d->in[at + 1] + 1;
		tile[at] += t;
		d->pairs[2 * t] = t;
		d->pairs[2 * t + 1] = step;
	}
}

template <class T>
__global__ void
visit_all(Data<T> *d, int step, unsigned lanes)
{
	__shared__ T tile[COUNT];

	for (int i = threadIdx.x; i < COUNT; i += THREADS)
		tile[i] = d->in[i];
	__syncthreads();
	visit(d, tile, threadIdx.x, step, lanes);
	__syncthreads();
	for (int i = threadIdx.x; i < COUNT; i += THREADS)
		d->tile[i] = tile[i];
}

template <class T>
static int
count_failures()
{
	static Data<T> wanted, got;
	Data<T> *device;
	int failures = 0;

	cudaMalloc(&device, sizeof *device);
	for (int step : {-2, -1, 1, 2, 3, 4, 5})
		for (unsigned lanes : {~0u, 0x00ffff00u, 0x80000001u, 0x5a5a0ff3u}) {
			memset(&wanted, 7, sizeof wanted);
			for (int i = 0; i < COUNT; i++)
				wanted.tile[i] = wanted.in[i] = i * 37 % 101;
			cudaMemcpy(device, &wanted, sizeof wanted, cudaMemcpyDefault);
			for (int t = 0; t < THREADS; t++)
				visit(&wanted, wanted.tile, t, step, lanes);
			visit_all<<<1, THREADS>>>(device, step, lanes);
			if (cudaMemcpy(&got, device, sizeof got, cudaMemcpyDefault) ||
			    memcmp(&got, &wanted, sizeof got)) {
				printf("wrong for %zu bytes, step %d and lanes %#x\n",
				    sizeof(T), step, lanes);
				failures++;
			}
		}
	cudaFree(device);
	return failures;
}

int
main()
{
	return count_failures<unsigned char>() || count_failures<short>() ||
	    count_failures<float>() || count_failures<double>();
}
