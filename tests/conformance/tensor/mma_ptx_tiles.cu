// flags: -arch=sm_80
// variants: default thread warp-lanes
// The PTX of hand-tuned GEMMs: cp.async into shared memory, ldmatrix, and mma.sync with its documented lane layout.
#include <cstdio>
#include <cuda_fp16.h>

__global__ void tile(const half *a, const half *b, float *c) {
    __shared__ __align__(16) half sa[16 * 16], sb[16 * 8];
    unsigned lane = threadIdx.x, ra[4], rb[2];
    unsigned toA = __cvta_generic_to_shared(sa), toB = __cvta_generic_to_shared(sb);
    asm volatile("cp.async.ca.shared.global [%0], [%1], 16;" ::"r"(toA + lane * 16), "l"(a + lane * 8));
    if (lane < 16) asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(toB + lane * 16), "l"(b + lane * 8));
    asm volatile("cp.async.commit_group;\n cp.async.wait_group 0;" ::: "memory");
    __syncthreads();
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
                 : "=r"(ra[0]), "=r"(ra[1]), "=r"(ra[2]), "=r"(ra[3]) : "r"(toA + lane % 16 * 32 + lane / 16 * 16));
    asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0,%1}, [%2];" : "=r"(rb[0]), "=r"(rb[1]) : "r"(toB + lane % 16 * 16));
    float d[4] = {1, 1, 1, 1};
    asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
                 : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3]) : "r"(ra[0]), "r"(ra[1]), "r"(ra[2]), "r"(ra[3]), "r"(rb[0]), "r"(rb[1]));
    for (int i = 0; i < 4; i++) c[(lane / 4 + i / 2 * 8) * 8 + lane % 4 * 2 + i % 2] = d[i];
}

int main() {
    half *a, *b; float *c;
    cudaMallocManaged(&a, 512); cudaMallocManaged(&b, 256); cudaMallocManaged(&c, 512);
    for (int i = 0; i < 256; i++) a[i] = float(i * 3 % 11 - 5);
    for (int i = 0; i < 128; i++) b[i] = float(i * 5 % 7 - 3);
    tile<<<1, 32>>>(a, b, c);
    cudaDeviceSynchronize();
    int wrong = 0;
    for (int i = 0; i < 128; i++) {
        float want = 1;
        for (int k = 0; k < 16; k++) want += float(a[i / 8 * 16 + k]) * float(b[k * 8 + i % 8]);
        wrong += want != c[i];
    }
    printf("wrong=%d first=%g last=%g\n", wrong, c[0], c[127]);
}
