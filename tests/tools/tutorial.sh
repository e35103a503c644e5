#!/bin/sh
# The steps of docs/tutorial.md show what it says they do.
# shellcheck source=common.sh
. "${top_srcdir:?}/tests/tools/common.sh"

edit() {
	sed "$@" transpose.cu >edited.cu
	mv edited.cu transpose.cu
}

cp "$top_srcdir/docs/tutorial/transpose.cu" .
exits 1 "$HEDDLE" check transpose.cu
names err transpose.cu:15 race
names err transpose.cu:15 out-of-bounds

edit -e 's/<= n/< n/' -e '13a\
    __syncthreads();'
exits 0 "$HEDDLE" profile --metrics transpose.cu
contains err '31.25 sectors per request (3.91 at best)'

edit -e 's/x = threadIdx.y, y = threadIdx.x/x = threadIdx.x, y = threadIdx.y/' \
	-e 's/\[TILE\]\[TILE\]/[TILE][TILE + 1]/'
exits 0 "$HEDDLE" profile --metrics transpose.cu
[ "$(grep -cE ' 3.91 sectors per request| 0 bank conflicts' err)" = 4 ] ||
	{ cat err; fail "the last step is not the best"; }
