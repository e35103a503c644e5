#!/bin/sh
# PTX as text: reading a module, refusing a bad one, and writing it.  And the
# instructions that go to NVIDIA's driver as they are.
# shellcheck source=tests/driver/common.sh
. "${top_srcdir:?}/tests/driver/common.sh"

tests=$top_srcdir/tests
cuobjdump=${HEDDLECC%/*}/toolkit/bin/cuobjdump

"$HEDDLECC" -o module "$tests/compiler/module.cu"
"$HEDDLECC" -cubin "$tests/compiler/module.ptx"
prints '0 wrong, 108 visits' ./module module.cubin
prints '0 wrong, 108 visits' env HEDDLE_FORM=thread HEDDLE_MEMORY=buffers \
	./module module.cubin
"$cuobjdump" -ptx module.cubin >dumped
contains dumped 'ways: .branchtargets'

# As an editor on Windows saves it.
{ printf '\357\273\277'; sed 's/$/\r/' "$tests/compiler/module.ptx"; } >saved.ptx
"$HEDDLECC" -cubin saved.ptx
prints '0 wrong, 108 visits' ./module saved.cubin

# bad TEXT MESSAGE: the text is line 4 of a module, and gets the blame.
bad() {
	printf '.version 7.0\n.target sm_75\n.address_size 64\n%s\n' "$1" >bad.ptx
	refuses "$2" "$HEDDLECC" -cubin bad.ptx
	contains refusal 'bad.ptx:4: error'
	[ ! -e bad.cubin ] || fail "a module was left for: $1"
}
bad '.entry f() { frob.u32; }' 'not supported: frob.u32'
bad '.entry f() { mov.u32 %r1, 0; }' "'%r1' is not"
bad '.entry f() { bra out; }' "label 'out' is not in this function"
bad '.entry f() { ret;' 'ends inside a function'
bad '.func g(.reg .u32 a) {} .entry f() { call g; }' 'does not match'
bad '.extern .func g(); .entry f() { call g; }' 'undefined device function'
bad '.entry f() {} .entry f() {}' "declares 'f' twice"
bad '.global .u32 a[2] = {1, 2, 3};' 'wrong number of initial values'
bad '.global .u64 a[1000000][1000000];' 'the limit is 4 GiB'
bad '.global .texref picture;' 'not supported: .texref'
bad ".entry f() $(printf '%065d' 0 | tr 0 '{')" 'the limit is 64 levels'
echo 'int main() {}' >bad.ptx
refuses 'must start with .version' "$HEDDLECC" -cubin bad.ptx
cp module bad.ptx
refuses 'this is not PTX' "$HEDDLECC" -cubin bad.ptx
head -c 67108865 /dev/zero | tr '\0' ' ' >bad.ptx
refuses 'the limit is 64 MiB' "$HEDDLECC" -cubin bad.ptx
refuses 'use -cubin' "$HEDDLECC" saved.ptx

write_program store.cu
"$HEDDLECC" -ptx -arch=sm_86 store.cu
contains store.ptx '.target sm_86'
contains store.ptx '.visible .entry _Z5storePi('
contains store.ptx 'st.global.'
"$HEDDLECC" -dc store.cu
"$HEDDLECC" -o store store.o
for file in store store.o; do
	"$cuobjdump" -ptx $file >dumped
	contains dumped '.visible .entry _Z5storePi('
done
refuses 'use -ptx' "$cuobjdump" -sass store
refuses 'has no kernels' "$cuobjdump" -ptx store.cu

# `make check-ptx` takes all of these two folders there and back.
for program in core/generic_pointer core/fused_sum_of_two_products \
	warp/partial_masks; do
	TEST_FLAGS=--through-ptx TEST_VARIANTS=default \
		sh "$tests/run-cuda.sh" "$tests/conformance/$program.cu"
done

# heddle check follows shared addresses, tiles and barriers with no false alarm.
for program in mma_ptx_tiles ptx_barriers; do
	"$HEDDLECC" -o $program "$tests/conformance/tensor/$program.cu"
	"$HEDDLE" check ./$program >printed 2>found || true
	cmp printed "$tests/conformance/tensor/$program.expected"
	contains found 'heddle check: '
	! grep ': error: \|: warning: ' found | grep -v leak || fail "$program"
done

# NVIDIA's driver refuses variadic macros, which clang takes.
"$HEDDLECC" --keep -c "$tests/conformance/tensor/mma_ptx_tiles.cu"
for_nvidia() {
	"$CLANG" -x cl -cl-std=CL1.2 -target nvptx64-nvidia-nvcl -w -Dasm=__asm__ \
		-DHD_NVIDIA=89 -DHD_BLOCK_X=32 -DHD_BLOCK_Y=1 -DHD_BLOCK_Z=1 "$@"
}
for_nvidia -E -dD -cl-no-stdinc -o macros mma_ptx_tiles.tile.thread.cl
! grep '^#define H[DV]_[A-Z_]*([^)]*\.\.\.)' macros || fail "a variadic macro"
for_nvidia -O1 -S -o native.ptx mma_ptx_tiles.tile.thread.cl
for instruction in cp.async.ca ldmatrix.sync mma.sync; do
	contains native.ptx $instruction
done
! grep 'shfl\|\[0\]' native.ptx || fail "the portable code is left, or a null"
"$HEDDLECC" --keep -c "$tests/conformance/tensor/fp8_conversion.cu"
for_nvidia -O1 -S -o bytes.ptx fp8_conversion.convert.thread.cl
for instruction in satfinite.e4m3x2.f32 satfinite.e5m2x2.f32 f16x2.e4m3x2; do
	contains bytes.ptx cvt.rn.$instruction
done

# Its instructions get the lanes that the program names, not those that are active.
cat >teams.cu <<'END'
__global__ void ask(unsigned *p) {
    p += 2 * threadIdx.x;
    p[0] = __match_any_sync(p[0], p[1]) + __reduce_add_sync(p[0], p[1]);
}
END
"$HEDDLECC" --keep -c teams.cu
for_nvidia -O1 -S -o teams.ptx teams.ask.thread.cl
for instruction in match.any.sync redux.sync; do
	contains teams.ptx $instruction
done
! grep activemask teams.ptx || fail "a mask is lost"
