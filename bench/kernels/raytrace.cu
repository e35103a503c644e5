// Shiny spheres (x, y, z, radius) under one light, with shadows and up to
// three reflections, in grey.
struct Vec {
    float x, y, z;
    __device__ Vec operator+(Vec v) const { return {x + v.x, y + v.y, z + v.z}; }
    __device__ Vec operator-(Vec v) const { return {x - v.x, y - v.y, z - v.z}; }
    __device__ Vec operator*(float s) const { return {x * s, y * s, z * s}; }
    __device__ float dot(Vec v) const { return x * v.x + y * v.y + z * v.z; }
};

// The nearest sphere that the ray hits, or -1.
__device__ int nearest_hit(const float4 *spheres, int count, Vec from, Vec way,
                           float *distance)
{
    int hit = -1;
    *distance = 1e30f;
    for (int s = 0; s < count; s++) {
        float4 sphere = spheres[s];
        Vec to = Vec{sphere.x, sphere.y, sphere.z} - from;
        float along = to.dot(way);
        float square = along * along - to.dot(to) + sphere.w * sphere.w;
        if (square > 0) {
            float t = along - sqrtf(square);
            if (t > 0.01f && t < *distance) {
                *distance = t;
                hit = s;
            }
        }
    }
    return hit;
}

__global__ void raytrace(const float4 *spheres, int count, float *image,
                         int width, int height)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;
    const Vec light = {0.48f, 0.64f, -0.6f};
    Vec from = {0, 0, 0};
    Vec way = {(float)x / width - 0.5f, (float)y / height - 0.5f, 1};
    way = way * rsqrtf(way.dot(way));
    float grey = 0, weight = 1, t;
    for (int bounce = 0; bounce < 4; bounce++) {
        int hit = nearest_hit(spheres, count, from, way, &t);
        if (hit < 0) {
            grey += weight * (0.3f + 0.2f * way.y);
            break;
        }
        float4 sphere = spheres[hit];
        from = from + way * t;
        Vec normal = (from - Vec{sphere.x, sphere.y, sphere.z}) * (1 / sphere.w);
        if (nearest_hit(spheres, count, from, light, &t) < 0)
            grey += weight * 0.6f * fmaxf(normal.dot(light), 0);
        way = way - normal * (2 * way.dot(normal));
        weight *= 0.4f;
    }
    image[y * width + x] = grey;
}
