// All-pairs gravity, with bodies (x, y, z, mass) staged in shared memory.
__global__ void nbody(const float4 *bodies, float4 *accelerations, int n)
{
    __shared__ float4 tile[256];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    float4 none = make_float4(0, 0, 0, 0), self = i < n ? bodies[i] : none;
    float ax = 0, ay = 0, az = 0;
    for (int first = 0; first < n; first += 256) {
        tile[t] = first + t < n ? bodies[first + t] : none;
        __syncthreads();
        for (int j = 0; j < 256; j++) {
            float4 other = tile[j];
            float dx = other.x - self.x, dy = other.y - self.y;
            float dz = other.z - self.z;
            float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + 0.01f);
            float pull = other.w * inverse * inverse * inverse;
            ax += dx * pull;
            ay += dy * pull;
            az += dz * pull;
        }
        __syncthreads();
    }
    if (i < n)
        accelerations[i] = make_float4(ax, ay, az, 0);
}
