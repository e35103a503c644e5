#!/bin/sh
# Compare generated kernels with their host reference.
#
# Usage: kernels.sh [FIRST_SEED [COUNT]]
#
# It prints a line for each run, with the variant that the runtime chose, and
# then the totals.  Kernels are compiled in batches, every fourth with -G.
# FUZZ_FORMS lists the forms, and FUZZ_SHAPES says how many block shapes.
set -u
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"

first=${1:-1}
end=$((first + ${2:-12}))
size=${FUZZ_BATCH:-4}

# A crash ends the program, so it starts again after that kernel.
run_batch() {
	next=$first
	while [ "$next" -lt $((first + size)) ]; do
		HEDDLE_LOG=1 run "$1" "${FUZZ_SHAPES:-1}" "$next" >"$work/log" 2>&1
		awk -v status=$? -v how="$1 $2" -v seed="$next" '
			/^seed / { seed = $2; block = $4; sub(/:/, "", block); variant = "-"; open = 1 }
			match($0, /\((warp|thread)[-a-z]*,/) {
				variant = substr($0, RSTART + 1, RLENGTH - 2)
			}
			function report(verdict) {
				print seed, how, block, variant, verdict
				open = 0
			}
			open && match($0, /(ok$|FAIL .*)/) { report(substr($0, RSTART)) }
			END {
				if (open || status > 2) report("FAIL status " status)
				exit status > 1
			}' "$work/log" >"$work/lines" && next=$end
		tee -a "$work/results" <"$work/lines"
		[ "$next" = "$end" ] && break
		next=$(($(tail -n 1 "$work/lines" | cut -d ' ' -f 1) + 1))
	done
}

while [ "$first" -lt "$end" ]; do
	[ $((first + size)) -le "$end" ] || size=$((end - first))
	option=-O0
	[ $((first / ${FUZZ_BATCH:-4} % 4)) != 2 ] || option=-G
	generate "$first" "$size" || exit 99
	if build "$option"; then
		for form in ${FUZZ_FORMS:-warp thread}; do
			run_batch "$form" "$option"
		done
	else
		echo "$first - $option - - FAIL to compile" | tee -a "$work/results"
	fi
	first=$((first + size))
done

awk '!seen[$1]++ { kernels++ }
	$6 != "ok" { failed++ }
	END {
		print kernels " kernels, " NR " runs, " failed + 0 " failed"
		exit failed > 0 || !NR
	}' "$work/results"
