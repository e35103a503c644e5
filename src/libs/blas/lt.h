/* What cuBLASLt's descriptors hold: a field for each attribute, of its name. */
#ifndef HEDDLE_LIBS_BLAS_LT_H
#define HEDDLE_LIBS_BLAS_LT_H

#include <cublasLt.h>

#include "libs/blas/blas.h"

#define LT_FIELD(name, value, Type) Type name;

/* The type of a bias or an auxiliary matrix, until it is set. */
#define LT_SAME_TYPE (-1)

struct __attribute__((may_alias)) lt_layout {
	__HEDDLE_LT_LAYOUT_ATTRIBUTES(LT_FIELD)
};

struct __attribute__((may_alias)) lt_matmul {
	__HEDDLE_LT_MATMUL_ATTRIBUTES(LT_FIELD)
};

struct __attribute__((may_alias)) lt_preference {
	__HEDDLE_LT_PREFERENCE_ATTRIBUTES(LT_FIELD)
};

#endif
