/* Element types and version fields, as CUDA's libraries name them. */
#ifndef HEDDLE_LIBRARY_TYPES_H
#define HEDDLE_LIBRARY_TYPES_H

/* Programs test for CUDA's include guard. */
#define __LIBRARY_TYPES_H__

typedef enum cudaDataType_t {
	CUDA_R_32F = 0,
	CUDA_R_64F = 1,
	CUDA_R_16F = 2,
	CUDA_R_8I = 3,
	CUDA_C_32F = 4,
	CUDA_C_64F = 5,
	CUDA_C_16F = 6,
	CUDA_C_8I = 7,
	CUDA_R_8U = 8,
	CUDA_C_8U = 9,
	CUDA_R_32I = 10,
	CUDA_C_32I = 11,
	CUDA_R_32U = 12,
	CUDA_C_32U = 13,
	CUDA_R_16BF = 14,
	CUDA_C_16BF = 15
} cudaDataType_t, cudaDataType;

typedef enum libraryPropertyType_t {
	MAJOR_VERSION,
	MINOR_VERSION,
	PATCH_LEVEL
} libraryPropertyType_t, libraryPropertyType;

#endif
