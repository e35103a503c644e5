/* Heddle has no EGL interop.  heddle/missing.h says how that is reported. */
#ifndef HEDDLE_CUDA_EGL_INTEROP_H
#define HEDDLE_CUDA_EGL_INTEROP_H

#include "heddle/missing.h"

__HEDDLE_MISSING_CALL("EGL interop", cudaError_t, cudaGraphicsEGLRegisterImage);
__HEDDLE_MISSING_CALL("EGL interop", cudaError_t, cudaEGLStreamConsumerConnect);
__HEDDLE_MISSING_CALL("EGL interop", cudaError_t, cudaEGLStreamProducerConnect);

#endif
