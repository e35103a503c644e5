#!/bin/sh
# Each variant gives real CUDA's output, and the log shows that it was the one
# that ran.  PoCL cannot build the machine, so Oclgrind runs that.
# shellcheck source=tests/driver/common.sh
. "${top_srcdir:?}/tests/driver/common.sh"

export TEST_PROGRAMS="$PWD" HEDDLE_LOG=1

# runs VARIANT PROGRAM...
runs() {
	variant=$1
	shift
	for name; do
		TEST_VARIANTS=$variant sh "$top_srcdir/tests/run-cuda.sh" \
			"$top_srcdir/tests/conformance/$name.cu" >log 2>&1 ||
			{ cat log; fail "$name in $variant"; }
		contains log "($variant, "
	done
}

for variant in warp warp-rows warp-any warp-lanes; do
	runs $variant core/return_before_barrier warp/block_reduce_first_warp
done
runs warp-lanes core/printf_in_nested_branches core/printf_rows_from_one_warp
# Cuts after every few operations fall in every kind of place.
(
	mkdir parts
	export HEDDLE_PART_SIZE=3 TEST_PROGRAMS="$PWD/parts"
	runs warp-parts core/return_before_barrier core/generic_pointer \
		warp/block_reduce_first_warp \
		waits/resident_blocks_meet_at_a_counter
) || exit
runs thread core/transpose
runs thread-folded gpus/suggested_block_size_launch

oclgrind=/usr/lib/oclgrind/liboclgrind-rt-icd.so
[ -e $oclgrind ] || { echo "oclgrind is not installed"; exit 77; }
echo $oclgrind >oclgrind.icd
export OCL_ICD_VENDORS="$PWD" OCLGRIND_LOG="$PWD/faults"
unset HEDDLE_DEVICE
runs thread-machine core/return_before_barrier edges/barrier_inside_if \
	waits/return_in_loop_on_either_of_two_tests \
	waits/resident_blocks_meet_at_a_counter
runs thread-folded core/return_before_barrier core/transpose \
	core/generic_pointer edges/barrier_inside_if \
	waits/return_in_loop_on_either_of_two_tests
[ ! -s faults ] || { cat faults; fail "Oclgrind found faults"; }
