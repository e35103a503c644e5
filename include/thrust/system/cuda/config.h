/*
 * Under -dc, Thrust assumes that kernels can launch kernels, which Heddle does
 * not support.  This has it configure itself as it would without -dc.
 */
#pragma push_macro("__CUDACC_RDC__")
#undef __CUDACC_RDC__
#include_next <thrust/system/cuda/config.h>
#pragma pop_macro("__CUDACC_RDC__")
