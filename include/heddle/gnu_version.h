/*
 * Under nvcc, __GNUC__ is the host compiler's on both sides; clang says 4.2.
 * heddlecc includes this after cuda_runtime.h, once the C library has chosen what
 * clang can read.
 */
#pragma GCC system_header

#ifdef __HEDDLE_GCC_MAJOR
#ifdef __GNUC_PREREQ
#undef __GNUC_PREREQ
#define __GNUC_PREREQ(major, minor) ((major) * 100 + (minor) <= 402)
#endif

#undef __GNUC__
#undef __GNUC_MINOR__
#undef __GNUC_PATCHLEVEL__
#undef __GNUG__
#define __GNUC__ __HEDDLE_GCC_MAJOR
#define __GNUC_MINOR__ __HEDDLE_GCC_MINOR
#define __GNUC_PATCHLEVEL__ __HEDDLE_GCC_PATCH
#define __GNUG__ __HEDDLE_GCC_MAJOR
#endif
