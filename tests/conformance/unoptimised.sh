#!/bin/sh
# A sample of the programs gives the same output under -G.  None of these
# depends on which products are fused.
set -u
status=0
for name in assumptions/shuffle_broadcast_of_value_set_by_one_lane \
	assumptions/reference_argument_read_only_if_valid \
	core/classes_by_value core/generic_pointer core/return_before_barrier \
	core/scan edges/function_attributes edges/irreducible_loops \
	language/virtual_functions waits/hand_made_grid_barrier \
	waits/spin_over_volatile_mailboxes warp/partial_masks; do
	echo "$name"
	TEST_FLAGS=-G TEST_VARIANTS=default sh "${top_srcdir:?}/tests/run-cuda.sh" \
		"$top_srcdir/tests/conformance/$name.cu" || status=1
done
exit $status
