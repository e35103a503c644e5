#!/bin/sh
# Under each profile, programs give real CUDA's output and stay in the thread
# form.  None of these needs what PoCL cannot build: see layer.h.
# shellcheck source=tests/drivers/common.sh
. "${top_srcdir:?}/tests/drivers/common.sh"

export TEST_PROGRAMS="$PWD" TEST_VARIANTS=default

# run PROFILE PROGRAM...
run() {
	profile=$1
	shift
	for name; do
		on "$profile" sh "$top_srcdir/tests/run-cuda.sh" \
			"$top_srcdir/tests/conformance/$name.cu" >log 2>&1 ||
			{ cat log; fail "$name on $profile"; }
		lacks log 'warp form'
		lacks log 'layer:'
	done
}

for profile in rx7900 mi210 apu arc xe uhd radeonsi iris iris22; do
	run $profile gpus/tiled_multiply_32_by_32_blocks \
		gpus/suggested_block_size_launch runtime/host_memory_kinds
done
# One for each driver.
for profile in rx7900 xe radeonsi; do
	run $profile gpus/allocations_grow_between_queued_launches \
		gpus/atomic_add_64_bit_counter gpus/float_kernel_with_double_literal \
		gpus/pinned_buffer_idle_during_launches runtime/managed_memory \
		runtime/events runtime/host_callbacks runtime/graph_capture_update
done

# A GPU's reservation takes real memory, unlike a CPU's.
for profile in rx7900 xe radeonsi; do
	on $profile sh "$top_srcdir/tests/run-cuda.sh" \
		"$top_srcdir/tests/runtime/virtual_memory.cu" >log 2>&1 ||
		{ cat log; fail "virtual memory on $profile"; }
	lacks log 'layer:'
done
