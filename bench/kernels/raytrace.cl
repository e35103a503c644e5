// Shiny spheres (x, y, z, radius) under one light, with shadows and up to
// three reflections, in grey.

// The nearest sphere that the ray hits, or -1.
int nearest_hit(__global const float4 *spheres, int count, float3 from,
                float3 way, float *distance)
{
    int hit = -1;
    *distance = 1e30f;
    for (int s = 0; s < count; s++) {
        float4 sphere = spheres[s];
        float3 to = sphere.xyz - from;
        float along = dot(to, way);
        float square = along * along - dot(to, to) + sphere.w * sphere.w;
        if (square > 0) {
            float t = along - sqrt(square);
            if (t > 0.01f && t < *distance) {
                *distance = t;
                hit = s;
            }
        }
    }
    return hit;
}

__kernel void raytrace(__global const float4 *spheres, int count,
                       __global float *image, int width, int height)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    const float3 light = (float3)(0.48f, 0.64f, -0.6f);
    float3 from = 0;
    float3 way = (float3)((float)x / width - 0.5f, (float)y / height - 0.5f, 1);
    way = way * rsqrt(dot(way, way));
    float grey = 0, weight = 1, t;
    for (int bounce = 0; bounce < 4; bounce++) {
        int hit = nearest_hit(spheres, count, from, way, &t);
        if (hit < 0) {
            grey += weight * (0.3f + 0.2f * way.y);
            break;
        }
        float4 sphere = spheres[hit];
        from = from + way * t;
        float3 normal = (from - sphere.xyz) * (1 / sphere.w);
        if (nearest_hit(spheres, count, from, light, &t) < 0)
            grey += weight * 0.6f * fmax(dot(normal, light), 0.0f);
        way = way - normal * (2 * dot(way, normal));
        weight *= 0.4f;
    }
    image[y * width + x] = grey;
}
