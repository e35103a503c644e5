#!/bin/sh
# Right programs raise no alarm: each prints what it should under HEDDLE_STRICT
# and under heddle check, which finds nothing but leaks and failed calls.
#
# Usage: sweep.sh FILE.cu...
# Gives a line for each, and after it what went wrong.  alarms.txt lists the
# programs whose findings are real.
# shellcheck source=common.sh
. "${top_srcdir:?}/tests/tools/common.sh"

# runs EXPECTED COMMAND...
runs() {
	expected=$1
	shift
	timeout 300 "$@" >out 2>err </dev/null &&
		{ [ ! -f "$expected" ] || diff "$expected" out >>err; }
}

status=0
for source; do
	name=$(basename "$source" .cu) verdict=
	ignored=$(sed -n "s/^$name *\([a-z,-]*\) .*/,\1/p" \
		"$top_srcdir/tests/tools/alarms.txt")
	checked=${source%.cu}.expected
	[ -z "$ignored" ] || checked=
	# shellcheck disable=SC2046 # the flags are words
	if ! "$HEDDLECC" "$source" -o program 2>all \
		$(LC_ALL=C sed -n '1s|^// flags: *||p' "$source" | tr -d '\r'); then
		verdict=' not compiled'
	else
		runs "${source%.cu}.expected" env HEDDLE_STRICT=1 ./program ||
			{ verdict=' strict' && cat err >>all; }
		runs "$checked" "$HEDDLE" check \
			--ignore "leak,api-error$ignored" ./program ||
			{ verdict="$verdict check" && cat err >>all; }
		grep -A4 ': warning: race' err >warnings || :
	fi
	echo "$name:${verdict:- ok}"
	[ -z "$verdict" ] || { status=1 && cp all warnings; }
	head -n 40 warnings | sed 's/^/    /'
done
exit $status
