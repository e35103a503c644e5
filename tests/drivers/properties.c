/* Prints a line of properties for each device. */
#include <cuda_runtime_api.h>
#include <stdio.h>

int
main(void)
{
	struct cudaDeviceProp p;
	int count = 0;

	if (cudaGetDeviceCount(&count) != cudaSuccess)
		return 1;
	for (int i = 0; i < count; i++) {
		if (cudaGetDeviceProperties(&p, i) != cudaSuccess)
			return 1;
		printf("%s: at %x:%02x, %d units, L2 %d KB, %.0f GB/s, "
		       "concurrent %d\n",
		    p.name, p.pciDomainID, p.pciBusID, p.multiProcessorCount,
		    p.l2CacheSize >> 10,
		    2e3 * p.memoryClockRate * p.memoryBusWidth / 8 / 1e9,
		    p.concurrentManagedAccess);
	}
	return 0;
}
