#!/bin/sh
# Hold heddle profile --gpu to times that were measured on a real GPU.
#
# Usage: compare.sh GPU NAME [SAVED_PROFILE]
#
# NAME is fitting, ladders or unseen.  NAME-GPU.tsv is what NAME.cu printed on
# that GPU, built by NVIDIA's nvcc -O2.  HEDDLE names the command.
set -eu
here=$(dirname "$0") gpu=$1 name=$2
if [ $# -gt 2 ]; then
	set -- --load "$3"
else
	set -- --skip-blocks "$here/$name.cu"
fi

"${HEDDLE:-heddle}" profile --gpu "$gpu" --log /dev/null --json - "$@" |
	sed -n 's/.*"estimate": {"seconds": \([^,]*\), "limit": "\([^"]*\)".*/\1\t\2/p' |
	paste "$here/$name-$gpu.tsv" - | awk -F '\t' -v name="$name" '
	BEGIN { printf "%-32s %10s %10s %6s  %s\n", "kernel", "real us", "estimate", "ratio", "limit" }
	!$3 { print "no estimate for " $1; failed = 1; exit }
	{
		gsub(/[()]/, "", $1)
		kernel[NR] = $1; real[NR] = $2; estimate[NR] = 1e6 * $3
		ladder[NR] = $1; sub(/[_<].*/, "", ladder[NR])
		ratio = estimate[NR] / real[NR]
		printf "%-32s %10.1f %10.1f %6.2f  %s\n", $1, $2, estimate[NR], ratio, $4
		factor = ratio < 1 ? 1 / ratio : ratio
		near += factor <= 2; logs += log(factor)
		worst = factor > worst ? factor : worst
	}
	END {
		if (failed)
			exit 1
		printf "%d of %d within a factor of 2; the mean factor is %.2f, and the worst %.2f\n",
		    near, NR, exp(logs / NR), worst
		for (i = 1; i <= NR && name != "fitting"; i++)
			for (j = 1; j <= NR; j++)
				if (ladder[i] == ladder[j] && real[i] >= 1.5 * real[j]) {
					pairs++
					if (estimate[i] > estimate[j])
						right++
					else
						print "out of order: " kernel[i] " is slower than " kernel[j]
				}
		if (pairs)
			printf "%d of %d pairs of steps that differ by 1.5 times are in order\n", right, pairs
	}'
