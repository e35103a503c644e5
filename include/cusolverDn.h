/* Heddle has no cuSOLVER, but programs get cuBLAS through this header. */
#include "cublas_v2.h"
#include "cusolver_common.h"
