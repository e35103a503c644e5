#!/bin/sh
# constants.cu takes both paths: by value at first, and then from memory.
# shellcheck source=tests/driver/common.sh
. "${top_srcdir:?}/tests/driver/common.sh"

"$HEDDLECC" -o constants "$top_srcdir/tests/compiler/constants.cu"
HEDDLE_FORM=thread HEDDLE_LOG=1 ./constants 2>log
grep 'kernel look_up' log >builds
contains builds -DHD_CONSTANT_ARGUMENT
grep -qv -e -DHD_CONSTANT_ARGUMENT builds || fail "always by value"

# They are found after any number of parameters.
cat >places.cu <<'END'
__constant__ double2 pairs[2] = {{1, 2}, {3, 4}};
template <class... T> __global__ void add(double *sum, T... zeros) {
    double2 pair = pairs[(gridDim.x + ... + zeros)];
    *sum += pair.x * pair.y;
}
int main() {
    double *sum;
    cudaMallocManaged(&sum, sizeof *sum);
    *sum = 0;
    add<<<1, 1>>>(sum);
    add<<<1, 1>>>(sum, 0l);
    add<<<1, 1>>>(sum, 0l, 0l);
    return cudaDeviceSynchronize() || *sum != 36;
}
END
"$HEDDLECC" -o places places.cu
HEDDLE_FORM=thread ./places || fail "a constant was read from the wrong place"
