#!/bin/sh
# A few of Numba's own tests: one for each thing that its IR or its driver does.
# shellcheck source=tests/jit/common.sh
. "${top_srcdir:?}/tests/jit/common.sh"

for name in \
	cudadrv.test_context_stack \
	cudadrv.test_cuda_memory \
	cudadrv.test_linker.TestLinker.test_linking_lazy_compile \
	cudapy.test_atomics.TestCudaAtomics.test_atomic_add_float \
	cudapy.test_constmem.TestCudaConstantMemory.test_const_record \
	cudapy.test_cooperative_groups.TestCudaCooperativeGroups.test_sync_at_matrix_row \
	cudapy.test_intrinsics.TestCudaIntrinsic.test_hfma \
	cudapy.test_libdevice.TestLibdeviceCompilation.test___nv_tanh \
	cudapy.test_powi.TestCudaPowi.test_powi \
	cudapy.test_sm.TestSharedMemory.test_dynshared_slice_overlap \
	cudapy.test_userexc \
	cudapy.test_warp_ops.TestCudaWarpOperations.test_match_all_sync \
	cudapy.test_warp_ops.TestCudaWarpOperations.test_shfl_sync_up \
	cudapy.test_warp_ops.TestCudaWarpOperations.test_vote_sync_eq; do
	set -- "$@" "numba.cuda.tests.$name"
done
"$python" -m unittest -v "$@" 2>log || { cat log; exit 1; }
cat log
# Two need a second device.  With none at all, every test would skip itself.
grep -qxE 'OK( \(skipped=[12]\))?' log || fail "too many tests were skipped"
