/*
 * The CUDA runtime, for C99, C++ and CUDA.  heddlecc includes this ahead of
 * every .cu file, which also gets the device functions.
 */
#ifndef HEDDLE_CUDA_RUNTIME_H
#define HEDDLE_CUDA_RUNTIME_H

/* Programs test for these to learn what is declared. */
#define __CUDA_RUNTIME_H__
#define __CHANNEL_DESCRIPTOR_H__
#define __DEVICE_TYPES_H__

#include "heddle/names_hide.h"

#include "cuda_runtime_api.h"
#include "heddle/api/runtime_cxx.h"
#include "heddle/api/texture_cxx.h"
#include "library_types.h"
#include "vector_functions.h"

#ifdef __CUDA__
#include "heddle/device.h"
#endif

#include "heddle/names_restore.h"

#endif

/*
 * Eigen includes this header just after it has chosen its code for nvcc, which
 * clang does not take.  It has code for clang too.
 */
#if defined(EIGEN_USING_STD) && defined(__CUDA__) && defined(__clang__)
#undef EIGEN_COMP_NVCC
#define EIGEN_COMP_NVCC 0
#undef EIGEN_USING_STD
#define EIGEN_USING_STD(name) using std::name;
#endif
