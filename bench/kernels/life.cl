// One generation of the Game of Life on a torus, a byte per cell.
__kernel void life(__global const uchar *in, __global uchar *out, int width,
                   int height)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    int around = 0;
    for (int j = -1; j <= 1; j++)
        for (int i = -1; i <= 1; i++)
            if (i != 0 || j != 0)
                around += in[(y + j + height) % height * width +
                             (x + i + width) % width];
    out[y * width + x] = around == 3 || (around == 2 && in[y * width + x]);
}
