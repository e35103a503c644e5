/* nvcuda::wmma: products of small matrices that a warp computes together. */
#ifndef HEDDLE_MMA_H
#define HEDDLE_MMA_H

#include "cuda_bf16.h"
#include "cuda_fp16.h"

#if defined(__cplusplus) && defined(__CUDA__)
#include "heddle/names_hide.h"

#include "heddle/tensor/fragments.h"
#include "heddle/tensor/products.h"

#include "heddle/names_restore.h"
#endif

#endif
