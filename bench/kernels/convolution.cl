// A 5 x 5 filter in constant memory, with zeros beyond the image.
__kernel void convolution(__global const float *in, __global float *out,
                          int width, int height, __constant float *mask)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    float sum = 0;
    for (int j = 0; j < 5; j++)
        for (int i = 0; i < 5; i++) {
            int row = y + j - 2, col = x + i - 2;
            if (row >= 0 && row < height && col >= 0 && col < width)
                sum += mask[j * 5 + i] * in[row * width + col];
        }
    out[y * width + x] = sum;
}
