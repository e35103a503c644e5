#!/bin/sh
# heddle profile's table, trace and page; and nvprof.
# shellcheck source=common.sh
. "${top_srcdir:?}/tests/tools/common.sh"

# has FILE PATTERN
has() {
	grep -qE -- "$2" "$1" || { cat "$1"; fail "nothing like '$2' in $1"; }
}

build tests/tools/profiled.cu
exits 3 "$HEDDLE" profile --trace trace.json ./profiled
[ "$(cat out)" = 8 ] || fail "the program's output is not its own"
has err '% +[0-9.]+[mun]?s +2 .* void tally<int>\(int\*\)$'
has err ' 1 .*\[CUDA memcpy DtoH\]$'
has err ' 2 .* cudaLaunchKernel$'
has err '^ *Builds:'
has err '^ *NVTX ranges:.*"outer"$'
contains trace.json '"name": "Default stream"'
has trace.json '"name": "Stream [0-9]+"'
has trace.json '"ph": "X".*"cat": "range", "name": "inner"'

exits 3 "$HEDDLE" profile --html page.html ./profiled
has err 'atomics +4 +24 collisions'
has err 'branches +4 +4 divergent'
has err 'profiled.cu:10 +8.0 .* 24 +atomicAdd'
contains page.html 'tally&lt;int&gt;'
contains page.html '&lt;img src=x onerror=&quot;alert(1)&quot;&gt;'
! grep -E '<img|<b>|https?:' page.html || fail "the page has foreign markup"

exits 3 "${top_builddir:?}/toolkit/bin/nvprof" --profile-from-start off \
	--print-gpu-trace ./profiled
has err '% +[0-9.]+[mun]?s +1 .* void tally'
contains err 'grid (1,1,1), block (64,1,1)'
! grep -F memset err || fail "work before cudaProfilerStart was recorded"
refuses 'cannot write' "$HEDDLE" profile --html absent/page.html ./profiled
