/* cudaProfilerStart and cudaProfilerStop are part of the runtime API. */
#include "cuda_runtime_api.h"
