#!/bin/sh
# heddle selftest passes here, and reports what goes wrong on a bad driver.
# shellcheck source=tests/drivers/common.sh
. "${top_srcdir:?}/tests/drivers/common.sh"

"$HEDDLE" selftest >report || { cat report; fail "a part failed"; }
contains report "$("$HEDDLE" --version) on "
contains report '   driver   '
contains report ' passed, 0 skipped, 0 failed'
grep -q '^  matmul  *ok: [0-9.]* GFLOP/s' report || fail "no figure for matmul"

# Only the part "streams" gets as far as a tenth launch.
for trouble in 'launch FAILED: cuda' 'lose FAILED: cells[0] is' 'hang HUNG' \
	'crash CRASHED'; do
	kind=${trouble%% *}
	[ "$kind" = hang ] && seconds=4 || seconds=60
	! on rx7900 LAYER_FAIL="$kind:10" "$HEDDLE" selftest --timeout "$seconds" \
		streams managed >report || fail "it passed in spite of a $kind"
	contains report "streams        ${trouble#* }"
	contains report 'managed        ok'
	contains report '1 passed, 0 skipped, 1 failed'
done

on small "$HEDDLE" selftest double >report
contains report 'double         skipped'
contains report 'uses double'
! on clover "$HEDDLE" selftest >report || fail "it passed with no device"
contains report 'finding a device: FAILED'
refuses "no part 'walk'" "$HEDDLE" selftest walk >report
refuses 'not ' "$HEDDLE" selftest --timeout soon
