#!/bin/sh
# On a CPU, threads that each write a row run one at a time, or in narrow vectors
# if they have more to work out.  Other loops keep a whole warp.
# shellcheck source=tests/driver/common.sh
. "${top_srcdir:?}/tests/driver/common.sh"

cat >rows.cu <<'END'
const int n = 128;
#define KERNEL(name, place, value) \
    __host__ __device__ void name##_row(const int *a, int *b, int w, int i) { \
        for (int k = 0; k < w; k++) b[place] = value; \
    } \
    __global__ void name(const int *a, int *b, int w) { \
        name##_row(a, b, w, threadIdx.x); \
    }
#define MIX(x) ((x) * (x) ^ (x) >> 3)
KERNEL(copies, i * w + k, a[i * w + k] + 1)
KERNEL(constant, i * n + k, a[i * n + k] + 1)
KERNEL(mixes, i * w + k, MIX(MIX(MIX(MIX(MIX((unsigned)a[i * w + k]))))))
KERNEL(turns, i * w + k, a[k * w + i])
KERNEL(columns, k * w + i, a[i * w + k])
__host__ __device__ int dot(const int *a, int w, int i, int k) {
    int sum = 0;
    for (int j = 0; j < w; j++) sum += a[i * w + j] ^ a[j * w + k];
    return sum;
}
KERNEL(product, i * w + k, dot(a, w, i, k))
#define TRY(name) \
    name<<<1, n>>>(a, b, n); \
    for (int i = 0; i < n; i++) name##_row(a, right, n, i); \
    if (cudaDeviceSynchronize() || memcmp(b, right, sizeof right)) return 1;
int main() {
    static int *a, *b, right[n * n];
    cudaMallocManaged(&a, sizeof right);
    cudaMallocManaged(&b, sizeof right);
    for (int i = 0; i < n * n; i++) a[i] = 7 * i;
    TRY(copies) TRY(constant) TRY(mixes) TRY(turns) TRY(columns) TRY(product)
}
END
"$HEDDLECC" -o rows rows.cu
HEDDLE_BUILDERS=0 HEDDLE_CACHE_DIR=$PWD/cache HEDDLE_LOG=1 ./rows 2>log ||
	fail "a result is wrong: $(cat log)"
sed -n 's/.* kernel \([a-z]*\).* (\(warp[-a-z]*\), .*LANES=\([0-9]*\).*/\1 \2 \3/p' log |
	sed 's/ \(8\|16\)$/ narrow/' >ways
for way in 'copies warp-lanes' 'constant warp-lanes' 'mixes warp narrow' \
	'turns warp narrow' 'columns warp 32' 'product warp 32'; do
	contains ways "$way"
done
