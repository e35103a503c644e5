/*
 * Plain C99 that launches an OpenCL C kernel through the CUDA runtime API.
 * The driver compiles the kernel, so this needs neither heddlecc nor clang:
 *
 *	cc c_opencl.c $(pkg-config --cflags --libs heddle) -o c_opencl
 *	./c_opencl rotate_kernel.cl
 */
#include <string.h>

#include "check.h"

int
main(int argc, char **argv)
{
	const char *path = argc > 1 ? argv[1] : "rotate_kernel.cl";
	cudaLibrary_t library;
	cudaKernel_t kernel;

	CHECK(cudaLibraryLoadFromFile(&library, path, NULL, NULL, 0, NULL, NULL,
	    0));
	CHECK(cudaLibraryGetKernel(&kernel, library, "rotate_letters"));

	char text[] = "uryyb sebz gur qrivpr";
	int length = (int)strlen(text);
	void *device;
	CHECK(cudaMalloc(&device, sizeof text));
	CHECK(cudaMemcpy(device, text, sizeof text, cudaMemcpyHostToDevice));

	/* A device pointer is passed to a __global parameter as it is. */
	void *arguments[] = {&device, &length};
	dim3 grid = {1, 1, 1};
	dim3 block = {32, 1, 1};
	CHECK(cudaLaunchKernel(kernel, grid, block, arguments, 0, NULL));

	CHECK(cudaMemcpy(text, device, sizeof text, cudaMemcpyDeviceToHost));
	CHECK(cudaFree(device));
	CHECK(cudaLibraryUnload(library));

	puts(text);
	return verdict("C with an OpenCL kernel",
	    strcmp(text, "hello from the device") != 0);
}
