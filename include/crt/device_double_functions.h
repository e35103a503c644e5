/* What programs expect of this header is part of cuda_runtime.h. */
#include "../cuda_runtime.h"
