/* The functions that name CUDA objects are in the main NVTX header. */
#include "nvToolsExt.h"
