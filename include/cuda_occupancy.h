/*
 * Thrust includes this, and uses none of it.  The cudaOcc calculator is not
 * supported; the runtime's cudaOccupancy calls are.
 */
#include "cuda_runtime_api.h"
