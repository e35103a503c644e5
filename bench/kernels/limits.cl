// Not course kernels: these find the machine's limits.
__kernel void limit_bandwidth(__global const float4 *x, __global float4 *y)
{
    size_t i = get_global_id(0);
    y[i] += x[i];
}

// Twelve independent chains hide the latency of a multiply-add.  NATIVE is the
// device's native vector of LANES floats.
#define CHAINS(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11)
#define START(k) NATIVE chain##k = out[i] + k;
#define STEP(k) chain##k = chain##k * a + b;
#define ADD(k) +chain##k

__kernel void limit_fma(__global NATIVE *out, float a, float b, int rounds)
{
    size_t i = get_global_id(0);
    CHAINS(START)
#pragma unroll 8
    for (int round = 0; round < rounds; round++) {
        CHAINS(STEP)
    }
    out[i] = CHAINS(ADD);
}
