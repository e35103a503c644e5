#!/bin/sh
# Each passes/NAME.ir, after the passes on its first line, is NAME.expected; and
# every row of the pipeline has such a pair.
# shellcheck source=tests/driver/common.sh
. "${top_srcdir:?}/tests/driver/common.sh"

pairs=$top_srcdir/tests/compiler/passes
status=0
for input in "$pairs"/*.ir; do
	# shellcheck disable=SC2046 # the passes are words
	"${top_builddir:?}/tests/compiler/run_passes" "$input" \
		$(sed -n '1s/^; run://p' "$input") >got 2>&1 || [ $? = 1 ] ||
		fail "run_passes crashed on $input"
	diff -u "${input%.ir}.expected" got || status=1
done

sed -nE 's/^[[:space:]]*(PASS|ANALYSIS)\(([a-z_]*),.*/\2/p' \
	"$top_srcdir/src/compiler/passes/pipeline.c" >names
[ -s names ] || fail "found no pass in pipeline.c"
while read -r name; do
	grep -qE "^; run:.* $name( |$)" "$pairs"/*.ir || fail "no test runs $name"
done <names
exit $status
