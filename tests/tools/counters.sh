#!/bin/sh
# heddle profile --metrics gives the counts in metrics.expected.
#
# Usage: counters.sh [--record]
# With --record, print Nsight Compute's instead; that needs nvcc, ncu and a GPU.
if [ "${1:-}" = --record ]; then
	set -eu
	program=$(mktemp)
	trap 'rm -f "$program"' EXIT
	nvcc -arch=native "$(dirname "$0")/metrics.cu" -o "$program"
	set --
	for op in ld st; do
		set -- "$@" "l1tex__t_requests_pipe_lsu_mem_global_op_$op.sum" \
			"l1tex__t_sectors_pipe_lsu_mem_global_op_$op.sum"
	done
	set -- "$@" l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_ld.sum \
		l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_st.sum
	ncu --clock-control none --print-units base \
		--metrics "$(echo "$@" | tr ' ' ,)" "$program" |
		awk -v order="$*" '
			BEGIN { split(order, metrics) }
			/^[a-z][a-z0-9-]*$/ { names[++cases] = $1 }
			/^ *l1tex__/ { gsub(",", ""); count[++seen[$1], $1] = $NF }
			END {
				for (i = 1; i <= cases; i++) {
					line = names[i]
					for (j = 1; j <= 6; j++)
						line = line " " count[i, metrics[j]]
					print line
				}
			}'
	exit
fi

# shellcheck source=common.sh
. "${top_srcdir:?}/tests/tools/common.sh"

build tests/tools/metrics.cu
grep -v '^#' "$top_srcdir/tests/tools/metrics.expected" >expected
while read -r name _; do
	exits 0 "$HEDDLE" profile --metrics ./metrics "$name"
	awk -v name="$name" -f "$top_srcdir/tests/tools/counts.awk" err
done <expected >counted
paste expected counted | awk '{
	for (i = 2; i <= 7; i++)
		if ($(i + 7) < 0.95 * $i || $(i + 7) > 1.05 * $i) {
			print "expected, then counted: " $0
			failed = 1
			next
		}
} END { exit failed || NR < 8 }'
