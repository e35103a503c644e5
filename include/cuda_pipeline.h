/* The C interface to asynchronous copies. */
#include "cuda_pipeline_primitives.h"
