#!/bin/sh
# The steps of docs/tutorial.md show what it says they do.
# shellcheck source=common.sh
. "${top_srcdir:?}/tests/tools/common.sh"

edit() {
	sed "$@" transpose.cu >edited.cu
	mv edited.cu transpose.cu
}

cp "$top_srcdir/docs/tutorial/transpose.cu" .
# shows FILE STEP: the file has each line that the page gives after that command,
# as far as any "...".  Which block finds a bug first varies.
shows() {
	awk -v step="    \$ heddle $2" '
		index($0, step) == 1 { on = 1; next }
		!/^    / { on = 0 }
		on && !/\(gdb\)|in kernel .* block/ {
			sub(/^ */, ""); sub(/ *\.\.\.$/, ""); print
		}' "$top_srcdir/docs/tutorial.md" >shown
	[ -s shown ] || fail "the page has no step '$2'"
	while read -r line; do
		contains "$1" "$line"
	done <shown
}

exits 1 "$HEDDLE" run --strict transpose.cu
shows err 'run --strict'

edit -e 's/in = new.*/cudaMallocManaged(\&in, n * n * sizeof(float));/' \
	-e 's/delete.. in/cudaFree(in)/'
exits 1 "$HEDDLE" check transpose.cu
cat out >>err
shows err check

edit -e '13a\
    __syncthreads();'
if command -v gdb >/dev/null; then
	exits 0 "$HEDDLE" debug --batch -ex run -ex 'print left + y' transpose.cu
	cat out >>err
	shows err debug
fi

edit -e 's/<= n/< n/'
exits 0 "$HEDDLE" profile --metrics transpose.cu
contains err '31.25 sectors per request (3.91 at best)'

edit -e 's/x = threadIdx.y, y = threadIdx.x/x = threadIdx.x, y = threadIdx.y/' \
	-e 's/\[TILE\]\[TILE\]/[TILE][TILE + 1]/'
exits 0 "$HEDDLE" profile --metrics transpose.cu
[ "$(grep -cE ' 3.91 sectors per request| 0 bank conflicts' err)" = 4 ] ||
	{ cat err; fail "the last step is not the best"; }

exits 0 "$HEDDLE" profile --gpu T4 transpose.cu
shows err 'profile --gpu'
