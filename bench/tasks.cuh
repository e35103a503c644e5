// What tasks.cu and serial.cu share.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <thrust/device_vector.h>

static void require(bool holds, const char *what)
{
    if (holds)
        return;
    fprintf(stderr, "%s is wrong (%s)\n", what, cudaGetErrorString(cudaGetLastError()));
    exit(EXIT_FAILURE);
}

static cudaDeviceProp name_device()
{
    cudaDeviceProp device;
    require(cudaGetDeviceProperties(&device, 0) == cudaSuccess, "the device");
    printf("device\t%s\n", device.name);
    return device;
}

// The best of five runs, after one to warm up.  `prepare` is not timed.
template <class Prepare, class Work> static double best_ms(Prepare prepare, Work work)
{
    double least = 1e30;
    for (int run = 0; run <= 5; run++) {
        prepare();
        cudaDeviceSynchronize();
        auto start = std::chrono::steady_clock::now();
        work();
        require(cudaDeviceSynchronize() == cudaSuccess, "a task");
        std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
        if (run > 0)
            least = std::min(least, time.count());
    }
    return least;
}

template <class Work> static double best_ms(Work work)
{
    return best_ms([] {}, work);
}

template <class T> static T *raw(thrust::device_vector<T> &vector)
{
    return thrust::raw_pointer_cast(vector.data());
}

// A square of floats, as a texture that filters and clamps.
struct Picture {
    cudaResourceDesc resource = {};
    cudaTextureObject_t texture;

    Picture(const float *pixels, int side)
    {
        cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
        cudaTextureDesc sampling = {};
        resource.resType = cudaResourceTypeArray;
        cudaMallocArray(&resource.res.array.array, &format, side, side);
        cudaMemcpy2DToArray(resource.res.array.array, 0, 0, pixels, 4 * side, 4 * side, side, cudaMemcpyHostToDevice);
        sampling.addressMode[0] = sampling.addressMode[1] = cudaAddressModeClamp;
        sampling.filterMode = cudaFilterModeLinear;
        cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
    }
    ~Picture()
    {
        cudaDestroyTextureObject(texture);
        cudaFreeArray(resource.res.array.array);
    }
};
