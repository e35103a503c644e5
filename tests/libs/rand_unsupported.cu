// What cuRAND's device API lacks is refused by name.
#include <curand_kernel.h>

curandStateMtgp32 *a; // error: MTGP32 is not supported
