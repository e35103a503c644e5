#!/bin/sh
# Past each limit, the refusal is clear and comes within a cap on memory and
# time, and nothing is left behind.
# shellcheck source=common.sh
. "${top_srcdir:?}/tests/driver/common.sh"

mkdir temporary output
export TMPDIR="$scratch/temporary"

# The time is the processor's, so a busy machine does not matter.
capped() {
	prlimit --core=0 --data=1000000000 --cpu=10 "$@"
}

# too_large FILE TEXT
too_large() {
	refuses "$2" capped "$HEDDLECC" -c "$1" -o output/a.o
	prints '' find temporary output -mindepth 1
}

need prlimit truncate
truncate -s 2G huge.cu
too_large huge.cu 'the limit for a source file is 1073741824 bytes'
too_large "$top_srcdir/tests/language/refuse_growth.cu" \
	'more than 1000000 instructions'
echo '__global__ void k(int *p) { int a[1L << 33]; a[p[0]] = 1; *p = a[p[1]]; }' >frame.cu
too_large frame.cu 'frame.cu:1: error: the kernel needs 34359738368 bytes of local'
echo '__global__ void k(int *p) { __shared__ int a[1 << 28]; a[p[0]] = 1; *p = a[p[1]]; }' >shared.cu
too_large shared.cu 'shared.cu:1: error: '
echo 'struct S { int a[8192]; }; __global__ void k(S s) {}' >parameters.cu
too_large parameters.cu 'the limit is 32764'
echo '#include "self.cu"' >self.cu
too_large self.cu 'nested too deeply'

# Data that a program only names is not read.
mv huge.cu weights.h5
ln weights.h5 weights.h
printf '#define WEIGHTS "weights.h5"\n#if 0\n#include "weights.h"\n#endif\n' >named.cu
capped "$HEDDLECC" -c named.cu

# A write that is cut short, by a signal or as by a full disk.  With gcc, an
# earlier and larger file would be cut.
write_program a.cu
"$HEDDLECC" -ccbin "$CLANG" -c a.cu
size=$(($(wc -c <a.o) - 1))
! capped --fsize=$size "$HEDDLECC" -ccbin "$CLANG" -c a.cu -o output/a.o || fail "it fitted"
prints '' find temporary output -mindepth 1
(
	trap '' XFSZ
	refuses 'cannot write output/a.o' \
		capped --fsize=$size "$HEDDLECC" -ccbin "$CLANG" -c a.cu -o output/a.o
)
prints '' find temporary output -mindepth 1

"$HEDDLECC" "$top_srcdir/tests/driver/past_limits.cu" -o past_limits
./past_limits >printed 2>warned || { cat warned; fail "past_limits failed"; }
lost=$(sed -n 's/.*the output of \([0-9]*\) printf calls did not fit.*/\1/p' warned)
[ $((${lost:?} + $(grep -c '^line [0-9]*$' printed))) = 1048576 ] ||
	fail "$lost lines were lost, and the rest were not printed"
prints 2 grep -c 'still working' printed
