// variants: default buffers
// Fills and copies land in the right place at offsets that 31 or 32 bits cannot
// hold.  Only a few pages of the allocation are ever touched.
#include <algorithm>
#include <cstdio>
#include <vector>

#define EXPECT(condition) \
    if (!(condition)) \
        return printf("line %d, offset %zu: %s\n", __LINE__, middle, #condition), 1

const size_t SPAN = 2 << 20;

// A kernel, so that the check does not share a fault with a copy.
__global__ void fetch(char *to, const char *from)
{
    to[blockIdx.x * blockDim.x + threadIdx.x] = from[blockIdx.x * blockDim.x + threadIdx.x];
}

int main()
{
    size_t size = ((size_t)4 << 30) + 2 * SPAN, free, total;
    char *bytes, *near;

    cudaMemGetInfo(&free, &total);
    if (free < size + 2 * SPAN || cudaMalloc(&bytes, size) != cudaSuccess)
        return 77;
    cudaMalloc(&near, SPAN);
    for (size_t middle : {(size_t)2 << 30, (size_t)3 << 30, (size_t)4 << 30}) {
        char *far = bytes + middle - SPAN / 2;
        std::vector<char> wanted(SPAN, 1), seen(SPAN), rows(64, 5);
        auto set = [&](size_t at, size_t count, char value) { std::fill_n(&wanted[at], count, value); };

        EXPECT(cudaMemset(far, 1, SPAN) == cudaSuccess);
        cudaMemset(far + 3, 2, SPAN - 9);
        set(3, SPAN - 9, 2);
        cudaMemsetAsync(far + SPAN - 101, 3, 7);
        set(SPAN - 101, 7, 3);
        cudaMemset2D(far + SPAN - 1001, 100, 4, 9, 2);
        cudaMemcpy2D(far + SPAN - 2001, 100, rows.data(), 32, 9, 2, cudaMemcpyHostToDevice);
        cudaMemcpy2D(far + SPAN - 3001, 100, far + SPAN - 1001, 100, 9, 2, cudaMemcpyDeviceToDevice);
        for (size_t row = 0; row < 200; row += 100) {
            set(SPAN - 1001 + row, 9, 4);
            set(SPAN - 2001 + row, 9, 5);
            set(SPAN - 3001 + row, 9, 4);
        }
        cudaMemcpy(far + SPAN - 4001, far + SPAN - 101, 7, cudaMemcpyDeviceToDevice);
        set(SPAN - 4001, 7, 3);
        cudaMemcpyAsync(far, far, SPAN, cudaMemcpyDeviceToDevice); // changes nothing

        fetch<<<SPAN / 256, 256>>>(near, far);
        EXPECT(cudaMemcpy(seen.data(), near, SPAN, cudaMemcpyDeviceToHost) == cudaSuccess);
        EXPECT(seen == wanted);
        cudaMemcpy2D(rows.data(), 32, far + SPAN - 1001, 100, 9, 2, cudaMemcpyDeviceToHost);
        EXPECT(rows[0] == 4 && rows[40] == 4 && rows[41] == 5);
        EXPECT(cudaGetLastError() == cudaSuccess);
    }
    return 0;
}
