/* Heddle has no NVML.  heddle/missing.h says why this much is declared. */
#ifndef HEDDLE_NVML_H
#define HEDDLE_NVML_H

#include "heddle/missing.h"

typedef enum { NVML_SUCCESS } nvmlReturn_t;
typedef struct nvmlDevice_st *nvmlDevice_t;

static __inline__ const char *
nvmlErrorString(nvmlReturn_t __result)
{
	return __result ? __HEDDLE_LACKS("NVML") : "Success";
}

__HEDDLE_MISSING_CALL("NVML", nvmlReturn_t, nvmlInit);

#endif
