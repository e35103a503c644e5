#!/bin/sh
# Each planted bug is found, alone, with its kind and line; and the front ends.
# shellcheck source=common.sh
. "${top_srcdir:?}/tests/tools/common.sh"

for path in "$top_srcdir"/tests/conformance/faults/*.cu \
	"$top_srcdir"/tests/conformance/mistakes/*.cu; do
	name=$(basename "$path" .cu)
	build "${path#"$top_srcdir"/}"
	line=$(grep -n '// fault: ' "$path" | cut -d: -f1)
	kind=$(sed -n 's|.*// fault: \([a-z-]*\).*|\1|p' "$path")
	exits 1 "$HEDDLE" check --json "$name.json" "./$name"
	names err "$name.cu:$line" "$kind"
	contains err 'heddle check: 1 error, 0 warnings'
	contains "$name.json" "\"kind\": \"$kind\""
	contains "$name.json" "\"file\": \"$name.cu\", \"line\": $line"
	cat out err >>all
done

contains all 'aligned sums 6 246'
contains all 'in kernel squares(int*, int), block (1,0,0), thread (36,0,0)'
contains all 'offset 400 of 400 bytes of device memory allocated at write_past_end.cu:14'
contains all 'freed at use_after_free.cu:20'
contains all 'launched at use_after_free.cu:21'
contains all 'barrier_in_both_branches.cu:14: error'
contains all 'missing_barrier.cu:7: error'
contains all 'of tile, 256 bytes of shared memory'

exits 0 "$HEDDLE" check --ignore race,leak ./forgotten_free
exits 9 "$HEDDLE" check --only leak --error-exitcode 9 ./forgotten_free
exits 2 "$HEDDLE" check --ignore leek ./forgotten_free
exits 127 "$HEDDLE" check ./absent
refuses "never used Heddle's runtime" "$HEDDLE" check true

bin=${top_builddir:?}/toolkit/bin
exits 0 "$bin/cuda-memcheck" ./forgotten_free
contains out '========= ERROR SUMMARY: 0 errors'
exits 1 "$bin/compute-sanitizer" --leak-check full forgotten_free
exits 1 "$bin/compute-sanitizer" --tool=racecheck ./missing_barrier
contains out 'RACECHECK SUMMARY: 1 hazard'
