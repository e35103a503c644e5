#!/bin/sh
# Compile a CUDA program and judge it.
#
# Usage: run-cuda.sh FILE.cu
#
# It passes if it exits 0 and, where FILE.expected exists, prints that; status
# 77 skips it.  Comments in the file steer the test:
#
#   // flags: OPTION...      on the first line, for heddlecc
#   // variants: VARIANT...  run it once in each of these ways
#   // not in: VARIANT: WHY  but never in this one
#   // error: TEXT           it must not compile, and this line must be blamed
#
# A variant is "default", or some of a value of HEDDLE_FORM, "buffers" and
# "migrating", in that order and joined by "+".
# TEST_VARIANTS overrides the file's, TEST_FLAGS adds options, and
# TEST_PROGRAMS names a directory that keeps the programs for another run.
# TEST_LAUNCHER is a command that runs the program.
set -u

source=$1
expected=${source%.cu}.expected
work=$(mktemp -d) || exit 99
trap 'rm -rf "$work"' EXIT
trap 'exit 99' HUP INT TERM

# The text after "// $1: " on lines $2.
directive() {
	LC_ALL=C sed -n "$2s|^// $1: *||p" "$source" | tr -d '\r'
}

compile() {
	# shellcheck disable=SC2046,SC2086 # the flags are words
	"$HEDDLECC" -o "$program" "$source" $(directive flags 1) ${TEST_FLAGS:-}
}

check_errors() {
	if compile 2>"$work/log"; then
		echo "it compiled"
		exit 1
	fi
	cat "$work/log"
	[ ! -e "$program" ] || exit 1
	while IFS=: read -r line text; do
		text=${text#*// error: }
		grep -F "${source##*/}:$line:" "$work/log" | grep -qF -- "$text" ||
			{ echo "no '$text' on line $line"; exit 1; }
	done <"$work/errors"
	exit 0
}

usual_variants() {
	case $source in
	*conformance/core/*) echo default thread ;;
	*conformance/runtime/*) echo default buffers ;;
	*conformance/grids/*) echo default thread+buffers ;;
	*conformance/waits/*) echo default buffers warp-lanes ;;
	*conformance/warp/* | *conformance/edges/* | *conformance/assumptions/*)
		echo default thread
		;;
	*) directive variants 1,5 | grep . || echo default ;;
	esac
}

# In a subshell, and in a directory where the program may leave files.
run() (
	case $1 in thread* | warp*) export HEDDLE_FORM="${1%%+*}" ;; esac
	case $1 in *migrating*) export HEDDLE_MANAGED=migrating ;; esac
	case $1 in *buffers*) export HEDDLE_MEMORY=buffers ;; esac
	# shellcheck disable=SC2086 # the launcher is words
	cd "$work" && exec timeout "${TEST_TIMEOUT:-300}" ${TEST_LAUNCHER:-} \
		"$program" >output
)

program=${TEST_PROGRAMS:-$work}/$(basename "$source" .cu)
if grep -an '// error: ' "$source" >"$work/errors"; then
	check_errors
fi
[ -e "$program" ] || compile || exit 1

result=0
for variant in ${TEST_VARIANTS:-$(usual_variants)}; do
	if directive 'not in' 1,5 | grep "^${variant%+*}: "; then
		continue
	fi
	run "$variant"
	status=$?
	echo "$variant: exit status $status"
	if [ -e "$expected" ]; then
		diff -u "$expected" "$work/output" || status=1
	else
		cat "$work/output"
	fi
	case $status in
	0) ;;
	77) [ $result = 1 ] || result=77 ;;
	*) result=1 ;;
	esac
done
exit $result
