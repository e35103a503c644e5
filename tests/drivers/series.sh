#!/bin/sh
# On NVIDIA's driver a graph's small launches run as series.  Steps with barriers
# need the real GPU, so here their program fails to build, and is done without.
# shellcheck source=tests/drivers/common.sh
. "${top_srcdir:?}/tests/drivers/common.sh"

"$HEDDLECC" -o series "$top_srcdir/tests/runtime/graph_series.cu"

# launches PROFILE PART: how many the driver is given.
launches() {
	on "$1" LAYER_TRACE=1 HEDDLE_MEMORY=svm ./series "$2" >trace 2>&1 ||
		{ grep -v layer: trace; fail "$2 on $1"; } >&2
	grep -c 'layer: launch' trace
}

for part in one many branches; do
	alone=$(launches mi210 $part)
	joined=$(launches h200 $part)
	[ $((2 * joined)) -lt "$alone" ] ||
		fail "$part: $joined launches in series, and $alone without"
done
launches h200 meetings >/dev/null
