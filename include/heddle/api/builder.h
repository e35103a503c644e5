/* For `heddle builders`, which the runtime starts.  Programs do not call this. */
#ifndef HEDDLE_API_BUILDER_H
#define HEDDLE_API_BUILDER_H

#include "../../driver_types.h"

__HEDDLE_BEGIN_C

/* Builds kernels that this file lists: see src/runtime/kernel/builders.c. */
cudaError_t __heddleBuildAhead(int file);

__HEDDLE_END_C

#endif
