/*
 * Under -dc, Thrust assumes that a kernel can wait for the kernels that it
 * launches.  This has it configure itself as it would without -dc.
 */
#pragma push_macro("__CUDACC_RDC__")
#undef __CUDACC_RDC__
#include_next <thrust/system/cuda/config.h>
#pragma pop_macro("__CUDACC_RDC__")
