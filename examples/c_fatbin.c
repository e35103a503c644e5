/*
 * Plain C99 that launches a CUDA kernel from a module file:
 *
 *	heddlecc -fatbin saxpy_kernel.cu -o saxpy_kernel.fatbin
 *	cc c_fatbin.c $(pkg-config --cflags --libs heddle) -o c_fatbin
 *	./c_fatbin saxpy_kernel.fatbin
 */
#include "check.h"

#define COUNT 1000
#define BLOCK 128

int
main(int argc, char **argv)
{
	const char *path = argc > 1 ? argv[1] : "saxpy_kernel.fatbin";
	cudaLibrary_t library;
	cudaKernel_t kernel;

	CHECK(cudaLibraryLoadFromFile(&library, path, NULL, NULL, 0, NULL, NULL,
	    0));
	CHECK(cudaLibraryGetKernel(&kernel, library, "saxpy"));

	float x[COUNT];
	float y[COUNT];
	for (int i = 0; i < COUNT; i++) {
		x[i] = (float)i;
		y[i] = 1;
	}
	void *device_x;
	void *device_y;
	CHECK(cudaMalloc(&device_x, sizeof x));
	CHECK(cudaMalloc(&device_y, sizeof y));
	CHECK(cudaMemcpy(device_x, x, sizeof x, cudaMemcpyHostToDevice));
	CHECK(cudaMemcpy(device_y, y, sizeof y, cudaMemcpyHostToDevice));

	/* In place of <<<grid, block>>>: the address of each argument. */
	int n = COUNT;
	float a = 2;
	void *arguments[] = {&n, &a, &device_x, &device_y};
	dim3 grid = {(COUNT + BLOCK - 1) / BLOCK, 1, 1};
	dim3 block = {BLOCK, 1, 1};
	CHECK(cudaLaunchKernel(kernel, grid, block, arguments, 0, NULL));

	CHECK(cudaMemcpy(y, device_y, sizeof y, cudaMemcpyDeviceToHost));
	CHECK(cudaFree(device_x));
	CHECK(cudaFree(device_y));
	CHECK(cudaLibraryUnload(library));

	int wrong = 0;
	for (int i = 0; i < COUNT; i++)
		wrong += y[i] != a * x[i] + 1;
	return verdict("C with a module file", wrong);
}
