#!/bin/sh
# A very large kernel is built in full only once it has had enough threads, gives
# the same results before and after, and is not put off if its build is cached.
# shellcheck source=tests/driver/common.sh
. "${top_srcdir:?}/tests/driver/common.sh"

{
	echo '#include <stdio.h>'
	echo '__host__ __device__ unsigned mix(unsigned v) {'
	for i in $(seq 700); do
		echo "v = (v ^ v >> 7) * $((2 * i + 1)) + $i;"
	done
	cat <<'END'
return v; }
__global__ void large(unsigned *out) { out[threadIdx.x] = mix(threadIdx.x); }
int main(int argc, char **argv) {
	unsigned *out;
	cudaMallocManaged(&out, 256 * sizeof *out);
	for (int i = 1; i < argc; i++) {
		cudaMemset(out, 0, 256 * sizeof *out);
		large<<<atoi(argv[i]), 256>>>(out);
		if (cudaDeviceSynchronize() || out[77] != mix(77))
			return 1;
	}
}
END
} >large.cu
"$HEDDLECC" -o large large.cu || fail "it did not compile"

# builds BLOCKS...: the variants that a run with such launches builds or loads.
builds() {
	HEDDLE_CACHE_DIR=$PWD/cache HEDDLE_LOG=1 ./large "$@" 2>log || return
	sed -n 's/.* kernel large.* (\(warp[-a-z]*\), .*/\1/p' log | tr '\n' ' '
}

[ "$(builds 1 1)" = "warp-parts " ] || fail "it was not put off: $(cat log)"
grep -q 'large.cu:704: note: .* one thread at a time.*it is large' log ||
	fail "no reason was given: $(cat log)"
[ "$(builds 1 100)" = "warp-parts warp-parts " ] || fail "built too soon: $(cat log)"
[ "$(grep -c opt-disable log)" = 1 ] || fail "not optimised: $(cat log)"
[ "$(builds 1 1000 1)" = "warp-parts warp-parts warp " ] ||
	fail "it stayed slow: $(cat log)"
[ "$(builds 1)" = "warp " ] || fail "the cache was ignored: $(cat log)"

# A loop may be long, unless the kernel is a library's.
mkdir -p own share/cccl
for folder in own share/cccl; do
	sed 's/{ \(out.*threadIdx.x\))/{ for (int i = gridDim.x; i--;) \1 + i)/' \
		large.cu >$folder/looped.cu
	"$HEDDLECC" -o large $folder/looped.cu
	rm -r cache
	builds 1 >>choices
done
prints 'warp warp-lanes ' cat choices
