/* What programs expect of this header is part of cuda_fp8.h. */
#include "cuda_fp8.h"
