/* Heddle has no cuDNN.  heddle/missing.h says why this much is declared. */
#ifndef HEDDLE_CUDNN_H
#define HEDDLE_CUDNN_H

#include "heddle/missing.h"

typedef enum { CUDNN_STATUS_SUCCESS } cudnnStatus_t;
typedef struct cudnnContext *cudnnHandle_t;
typedef struct cudnnTensorStruct *cudnnTensorDescriptor_t;
typedef struct cudnnFilterStruct *cudnnFilterDescriptor_t;
typedef struct cudnnConvolutionStruct *cudnnConvolutionDescriptor_t;
typedef struct cudnnPoolingStruct *cudnnPoolingDescriptor_t;
typedef struct cudnnActivationStruct *cudnnActivationDescriptor_t;

static __inline__ const char *
cudnnGetErrorString(cudnnStatus_t __status)
{
	return __status ? __HEDDLE_LACKS("cuDNN") : "CUDNN_STATUS_SUCCESS";
}

__HEDDLE_MISSING_CALL("cuDNN", cudnnStatus_t, cudnnCreate);
__HEDDLE_MISSING_CALL("cuDNN", cudnnStatus_t, cudnnCreateTensorDescriptor);
__HEDDLE_MISSING_CALL("cuDNN", size_t, cudnnGetVersion);

#endif
