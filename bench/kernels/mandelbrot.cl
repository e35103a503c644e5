// Escape times of the Mandelbrot set.
__kernel void mandelbrot(__global int *times, int width, int height, int limit)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    float cr = 3.0f * x / width - 2.0f, ci = 2.4f * y / height - 1.2f;
    float zr = 0, zi = 0;
    int steps = 0;
    while (steps < limit && zr * zr + zi * zi < 4.0f) {
        float next = zr * zr - zi * zi + cr;
        zi = 2.0f * zr * zi + ci;
        zr = next;
        steps++;
    }
    times[y * width + x] = steps;
}
