// flags: -arch=sm_61 -rdc=true
// The host learns the __CUDA_ARCH__ of a kernel, as CUB needs it to.
#include "../headers/harness.h"

template <class T>
__global__ void
tell(T *architecture)
{
#ifdef __CUDA_ARCH__
	*architecture = __CUDA_ARCH__;
#endif
}

int
main()
{
	Buffer<int> seen(1);
	cudaFuncAttributes attributes;

	tell<<<1, 1>>>(seen.device);
	seen.receive();
	MUST(cudaFuncGetAttributes(&attributes, tell<int>));
	EXPECT(seen[0] == 610 && attributes.ptxVersion == 61 &&
		attributes.binaryVersion == 61,
	    "the kernel saw %d, and the host %d", seen[0], attributes.ptxVersion);
	return failures != 0;
}
