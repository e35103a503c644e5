// Draw the Mandelbrot set: in the terminal, and in colour as a PPM file if one
// is named, as in `heddle run mandelbrot.cu picture.ppm`.
#include <vector>

#include "check.h"

const int WIDTH = 960, HEIGHT = 720, LIMIT = 200;

// How many steps of z = z * z + c the pixel's point takes to escape.
__host__ __device__ int escapeTime(int x, int y)
{
    float cr = (x - 700) / 320.0f, ci = (y - HEIGHT / 2) / 320.0f;
    float zr = 0, zi = 0;
    int steps = 0;
    for (; steps < LIMIT && zr * zr + zi * zi < 4; steps++) {
        float next = zr * zr - zi * zi + cr;
        zi = 2 * zr * zi + ci;
        zr = next;
    }
    return steps;
}

__global__ void draw(int *times, uchar3 *pixels)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    int steps = escapeTime(x, y);
    float t = steps == LIMIT ? 0 : sqrtf((float)steps / LIMIT);
    times[y * WIDTH + x] = steps;
    pixels[y * WIDTH + x] =
        make_uchar3(255 * t, 255 * t * t, 255 * sinf(3 * t));
}

static bool save(const char *path, const std::vector<uchar3> &pixels)
{
    FILE *file = fopen(path, "wb");
    if (!file)
        return false;
    fprintf(file, "P6\n%d %d\n255\n", WIDTH, HEIGHT);
    size_t written = fwrite(pixels.data(), 3, pixels.size(), file);
    return fclose(file) == 0 && written == pixels.size();
}

int main(int argc, char **argv)
{
    const int n = WIDTH * HEIGHT;
    std::vector<int> times(n);
    std::vector<uchar3> pixels(n);
    int *devTimes;
    uchar3 *devPixels;
    CHECK(cudaMalloc(&devTimes, n * sizeof(int)));
    CHECK(cudaMalloc(&devPixels, n * sizeof(uchar3)));
    draw<<<dim3(WIDTH / 16, HEIGHT / 16), dim3(16, 16)>>>(devTimes, devPixels);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(times.data(), devTimes, n * sizeof(int),
                     cudaMemcpyDeviceToHost));
    CHECK(cudaMemcpy(pixels.data(), devPixels, n * sizeof(uchar3),
                     cudaMemcpyDeviceToHost));
    CHECK(cudaFree(devTimes));
    CHECK(cudaFree(devPixels));

    int samples = 0, different = 0;
    for (int y = 0; y < HEIGHT; y += 24) {
        for (int x = 0; x < WIDTH; x += 13, samples++) {
            int steps = times[y * WIDTH + x];
            putchar(steps == LIMIT ? '#' : " .:-=+*%"[min(steps / 4, 7)]);
            different += steps != escapeTime(x, y);
        }
        putchar('\n');
    }
    if (argc > 1 && !save(argv[1], pixels)) {
        perror(argv[1]);
        return EXIT_FAILURE;
    }
    // The device fuses multiplications with additions, and at the set's edge
    // one rounding changes the count.
    return verdict("Mandelbrot set", different > samples / 100);
}
