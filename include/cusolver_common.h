/* Heddle has no cuSOLVER.  heddle/missing.h says why this much is declared. */
#ifndef HEDDLE_CUSOLVER_COMMON_H
#define HEDDLE_CUSOLVER_COMMON_H

#include "heddle/missing.h"
#include "library_types.h"

typedef enum { CUSOLVER_STATUS_SUCCESS } cusolverStatus_t;
typedef struct cusolverDnContext *cusolverDnHandle_t;
typedef struct cusolverSpContext *cusolverSpHandle_t;

__HEDDLE_MISSING_CALL("cuSOLVER", cusolverStatus_t, cusolverDnCreate);
__HEDDLE_MISSING_CALL("cuSOLVER", cusolverStatus_t, cusolverSpCreate);

#endif
