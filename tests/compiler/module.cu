// Runs module.ptx from the module file that is its argument.
#include <cstdio>

int
main(int, char **argv)
{
	const unsigned primes[8] = {2, 3, 5, 7, 11}, ways[] = {1000, 0, 1000, 2000};
	unsigned pair[] = {10000, 20000}, *out, *visits, wrong = 0;
	void *arguments[] = {&out, pair};
	cudaLibrary_t library;
	cudaKernel_t kernel;

	cudaMallocManaged(&out, 8 * sizeof *out);
	cudaLibraryLoadFromFile(&library, argv[1], 0, 0, 0, 0, 0, 0);
	cudaLibraryGetKernel(&kernel, library, "terms");
	cudaLibraryGetManaged((void **)&visits, nullptr, library, "visits");
	cudaLaunchKernel((void *)kernel, 1, 8, arguments, 32, 0);
	if (cudaDeviceSynchronize() || cudaGetLastError())
		return 1;
	for (unsigned t = 0; t < 8; t++)
		wrong += out[t] != t * (t + 1) / 2 + primes[t] + 8 + pair[1] +
		    (t % 4 ^ 1) * (t % 4 ^ 1) + ways[t % 4];
	printf("%u wrong, %u visits\n", wrong, *visits);
}
