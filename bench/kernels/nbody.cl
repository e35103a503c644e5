// All-pairs gravity, with bodies (x, y, z, mass) staged in local memory.
__kernel void nbody(__global const float4 *bodies,
                    __global float4 *accelerations, int n)
{
    __local float4 tile[256];
    int t = get_local_id(0), i = get_global_id(0);
    float4 none = 0, self = i < n ? bodies[i] : none;
    float ax = 0, ay = 0, az = 0;
    for (int first = 0; first < n; first += 256) {
        tile[t] = first + t < n ? bodies[first + t] : none;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int j = 0; j < 256; j++) {
            float4 other = tile[j];
            float dx = other.x - self.x, dy = other.y - self.y;
            float dz = other.z - self.z;
            float inverse = rsqrt(dx * dx + dy * dy + dz * dz + 0.01f);
            float pull = other.w * inverse * inverse * inverse;
            ax += dx * pull;
            ay += dy * pull;
            az += dz * pull;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (i < n)
        accelerations[i] = (float4)(ax, ay, az, 0);
}
