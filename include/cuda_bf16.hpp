/* What programs expect of this header is part of cuda_bf16.h. */
#include "cuda_bf16.h"
