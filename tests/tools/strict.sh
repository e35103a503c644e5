#!/bin/sh
# Each case of lenient.cu passes on a CPU, and fails under HEDDLE_STRICT as it
# would on a GPU.  With no case it is right, and prints the same either way.
# shellcheck source=common.sh
. "${top_srcdir:?}/tests/tools/common.sh"
"$HEDDLE" devices | sed -n '1,3p' | grep -q CPU || exit 77

build tests/tools/lenient.cu
right='0 7 7 7 7 7'
for strict in 0 1; do
	exits 0 env HEDDLE_STRICT=$strict ./lenient
	[ "$(cat out err)" = "$right" ] || fail "it printed $(cat out err)"
done

exits 0 ./lenient host-pointer
[ "$(cat out)" = "$right" ] || fail "a host pointer no longer works"
contains err 'lenient.cu:12: warning: argument 1 of kernel add('
[ "$(wc -l <err)" = 1 ] || fail "it warned more than once"

export HEDDLE_STRICT=1
for name in host-pointer stored-pointer; do
	exits 0 ./lenient $name
	contains out '700 '
	contains err "illegal memory access, to the host's memory"
done
exits 139 ./lenient device-pointer
contains err 'the host touched device memory'
for name in no-fill no-wait other-stream; do
	exits 0 ./lenient $name
	[ "$(cat out)" != "$right" ] || fail "$name gave the right answer"
done
