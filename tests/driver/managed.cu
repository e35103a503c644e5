// flags: -O2
// variants: default buffers
// Every way that host code can name a __managed__ variable.
#include <cassert>

struct Pair { int a, b[3]; };
__managed__ Pair pairs[2] = {{1, {2, 3, 4}}, {5, {6, 7, 8}}};
namespace inner { static __managed__ int count = 10; }
__managed__ long sum;

static int early = inner::count;

__host__ __device__ int &last() { return pairs[1].b[2]; }

__global__ void add(int *extra) { sum = pairs[0].a + last() + inner::count + *extra; }

int main(int argc, char **) {
    assert(early == 10);
    int *chosen = argc > 5 ? &pairs[0].b[1] : &pairs[1].b[0];
    *chosen += 100;
    last() *= 2;
    [] { inner::count++; }();
    assert((char *)&pairs[1] - (char *)&pairs[0] == sizeof(Pair));
    add<<<1, 1>>>(&pairs[1].b[0]);
    assert(cudaDeviceSynchronize() == cudaSuccess);
    assert(sum == 1 + 16 + 11 + 106);
    long copy = 0;
    assert(cudaMemcpyFromSymbol(&copy, sum, sizeof copy) == cudaSuccess && copy == sum);
}
