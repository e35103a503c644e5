/*
 * For the header of a library that Heddle lacks.
 *
 * Projects include such a header, keep a handle and check a status in code that
 * all their programs share.  So it declares that much, and only a program that
 * starts the library fails to build, with any compiler.  For the library's other
 * names, heddlecc words the error: see src/driver/dialect/missing.c.
 *
 * It leaves out CUDA's include guard, which tells helper headers that all of
 * the library's names are there.
 */
#ifndef HEDDLE_MISSING_H
#define HEDDLE_MISSING_H

#include "../cuda_runtime.h"

#define __HEDDLE_LACKS(feature) feature " is not supported by Heddle"

#if defined(__clang__) || __GNUC__ >= 12
#define __HEDDLE_MISSING(feature) \
	__attribute__((unavailable(__HEDDLE_LACKS(feature))))
#else
#define __HEDDLE_MISSING(feature) \
	__attribute__((__error__(__HEDDLE_LACKS(feature))))
#endif

#if defined(__cplusplus) || __STDC_VERSION__ > 201710L
#define __HEDDLE_ANY ...
#else
#define __HEDDLE_ANY
#endif

/* Declares a call that cannot be made, whatever its arguments are. */
#define __HEDDLE_MISSING_CALL(feature, result, name) \
	result name(__HEDDLE_ANY) __HEDDLE_MISSING(feature)

#endif
