// What cuRAND's device API lacks is refused by name.
#include <curand_kernel.h>

curandStateMRG32k3a *a; // error: MRG32k3a is not supported
curandStateSobol32_t *b; // error: Sobol is not supported

__global__ void
arrivals(curandState *s, unsigned *n)
{
	*n = curand_poisson(s, 4); // error: Poisson distribution is not supported
}
