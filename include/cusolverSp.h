/* Heddle has no sparse solvers.  heddle/missing.h says why this much is declared. */
#ifndef HEDDLE_CUSOLVERSP_H
#define HEDDLE_CUSOLVERSP_H

#include "cublas_v2.h"
#include "cusolver_common.h"
#include "heddle/missing.h"

typedef struct cusolverSpContext *cusolverSpHandle_t;

__HEDDLE_MISSING_CALL("cuSOLVER's sparse part", cusolverStatus_t,
    cusolverSpCreate);

#endif
