// One step of heat diffusion on a plate's interior: a five-point stencil.
__kernel void stencil(__global const float *in, __global float *out, int width,
                      int height)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x > 0 && x < width - 1 && y > 0 && y < height - 1) {
        int i = y * width + x;
        out[i] = 0.5f * in[i] + 0.125f * (in[i - 1] + in[i + 1] +
                                          in[i - width] + in[i + width]);
    }
}
