/* A part of curand_kernel.h, which has all of them. */
#include "curand_kernel.h"
