/* Heddle has no NCCL.  heddle/missing.h says why this much is declared. */
#ifndef HEDDLE_NCCL_H
#define HEDDLE_NCCL_H

#include "cuda_bf16.h"
#include "cuda_fp16.h"
#include "heddle/missing.h"

typedef enum { ncclSuccess } ncclResult_t;
typedef struct ncclComm *ncclComm_t;
typedef struct {
	char internal[128];
} ncclUniqueId;

static __inline__ const char *
ncclGetErrorString(ncclResult_t __result)
{
	return __result ? __HEDDLE_LACKS("NCCL") : "no error";
}

__HEDDLE_MISSING_CALL("NCCL", ncclResult_t, ncclGetUniqueId);
__HEDDLE_MISSING_CALL("NCCL", ncclResult_t, ncclGetVersion);
__HEDDLE_MISSING_CALL("NCCL", ncclResult_t, ncclCommInitAll);
__HEDDLE_MISSING_CALL("NCCL", ncclResult_t, ncclCommInitRank);

#endif
