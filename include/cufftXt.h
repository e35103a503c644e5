/* cuFFT's plans by data type, for float and double on one device. */
#ifndef HEDDLE_CUFFTXT_H
#define HEDDLE_CUFFTXT_H

#include "cufft.h"

#define __HEDDLE_CUFFT_TYPED \
	int rank, long long *n, long long *inEmbed, long long inStride, \
	    long long inDistance, cudaDataType inType, long long *outEmbed, \
	    long long outStride, long long outDistance, cudaDataType outType, \
	    long long batch, size_t *workSize, cudaDataType arithmetic

__HEDDLE_BEGIN_C

cufftResult cufftXtMakePlanMany(cufftHandle plan, __HEDDLE_CUFFT_TYPED);
cufftResult cufftXtGetSizeMany(cufftHandle plan, __HEDDLE_CUFFT_TYPED);
cufftResult cufftXtExec(cufftHandle plan, void *in, void *out, int direction);

__HEDDLE_END_C

#endif
