// flags: -lcuda
// variants: default buffers
// The driver API's reservations, and the memory that is mapped into them.
#include <cstdio>
#include <cuda.h>
#include <vector>

#define EXPECT(condition) \
    if (!(condition)) \
        printf("line %d: %s\n", __LINE__, #condition), exit(1)
#define OK(call) EXPECT((call) == CUDA_SUCCESS)
#define INVALID(call) EXPECT((call) == CUDA_ERROR_INVALID_VALUE)
#define REFUSED(call) EXPECT((call) == CUDA_ERROR_NOT_SUPPORTED)

typedef CUmemGenericAllocationHandle Handle;

static CUmemAllocationProp properties;
static CUmemAccessDesc whole;
static size_t unit;

__global__ void number(unsigned *words, unsigned first)
{
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;

    words[i] = first + i;
}

// This does not wait: unmapping must.
static void fill(CUdeviceptr at, size_t size, unsigned first)
{
    number<<<size / 1024, 256>>>((unsigned *)at, first);
}

static bool holds(CUdeviceptr at, size_t size, unsigned first)
{
    std::vector<unsigned> words(size / 4);

    OK(cuMemcpyDtoH(words.data(), at, size));
    for (unsigned word : words)
        if (word != first++)
            return false;
    return true;
}

static void map(CUdeviceptr at, size_t size, Handle handle)
{
    OK(cuMemMap(at, size, 0, handle, 0));
    OK(cuMemSetAccess(at, size, &whole, 1));
}

static void bytes_follow_their_handle()
{
    CUdeviceptr first, second;
    Handle a, b;
    unsigned words = unit / 4;

    OK(cuMemAddressReserve(&first, 3 * unit, 0, 0, 0));
    OK(cuMemAddressReserve(&second, 8 * unit, 4 * unit, first + 3 * unit, 0));
    EXPECT(first % unit == 0 && second % (4 * unit) == 0);
    OK(cuMemCreate(&a, unit, &properties, 0));
    OK(cuMemCreate(&b, 2 * unit, &properties, 0));
    map(first, unit, a);
    map(first + unit, 2 * unit, b);
    fill(first, 3 * unit, 7);

    // Back in the same place, and then in each other's.
    OK(cuMemUnmap(first, unit));
    map(first, unit, a);
    EXPECT(holds(first, 3 * unit, 7));
    OK(cuMemUnmap(first, 3 * unit));
    map(first, 2 * unit, b);
    map(first + 2 * unit, unit, a);
    EXPECT(holds(first, 2 * unit, 7 + words) && holds(first + 2 * unit, unit, 7));

    // They outlive a reservation that they fill, and one that they do not.
    OK(cuMemUnmap(first, 3 * unit));
    OK(cuMemAddressFree(first, 3 * unit));
    INVALID(cuMemMap(first, unit, 0, a, 0));
    map(second + unit, unit, a);
    map(second + 2 * unit, 2 * unit, b);
    OK(cuMemUnmap(second + unit, 3 * unit));
    OK(cuMemAddressFree(second, 8 * unit));
    OK(cuMemAddressReserve(&first, 3 * unit, 0, 0, 0));
    map(first, unit, a);
    map(first + unit, 2 * unit, b);
    OK(cuMemRelease(a));
    OK(cuMemRelease(b));
    EXPECT(holds(first, 3 * unit, 7));
    OK(cuMemUnmap(first, 3 * unit));
    OK(cuMemAddressFree(first, 3 * unit));
}

static void questions()
{
    CUdeviceptr at, start;
    CUmemAllocationProp given;
    Handle handle, again;
    unsigned long long flags;
    size_t size;
    bool mapped;

    OK(cuMemAddressReserve(&at, 4 * unit, 0, 0, 0));
    OK(cuMemCreate(&handle, unit, &properties, 0));
    OK(cuMemMap(at + unit, unit, 0, handle, 0));
    OK(cuMemGetAccess(&flags, &whole.location, at + unit));
    EXPECT(flags == CU_MEM_ACCESS_FLAGS_PROT_NONE);
    OK(cuMemSetAccess(at + unit, unit, &whole, 1));
    OK(cuMemGetAccess(&flags, &whole.location, at + unit));
    EXPECT(flags == CU_MEM_ACCESS_FLAGS_PROT_READWRITE);
    OK(cuMemGetAddressRange(&start, &size, at + unit + 5));
    EXPECT(start == at + unit && size == unit);
    OK(cuPointerGetAttribute(&start, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, at + unit));
    OK(cuPointerGetAttribute(&size, CU_POINTER_ATTRIBUTE_RANGE_SIZE, at + unit));
    OK(cuPointerGetAttribute(&mapped, CU_POINTER_ATTRIBUTE_MAPPED, at));
    EXPECT(start == at && size == 4 * unit && !mapped);

    OK(cuMemRelease(handle));
    INVALID(cuMemRelease(handle));
    OK(cuMemRetainAllocationHandle(&again, (void *)(at + unit + 5)));
    OK(cuMemGetAllocationPropertiesFromHandle(&given, again));
    EXPECT(again == handle && given.type == properties.type && given.location.id == 0);
    OK(cuMemUnmap(at + unit, unit));
    OK(cuMemRelease(again));
    INVALID(cuMemMap(at, unit, 0, again, 0));
    OK(cuMemAddressFree(at, 4 * unit));
}

static void mistakes()
{
    CUmemAllocationProp other = properties;
    CUmemAccessDesc bad = {whole.location, (CUmemAccess_flags)2};
    CUdeviceptr at;
    Handle a, b;
    unsigned long long flags;

    INVALID(cuMemAddressReserve(&at, 0, 0, 0, 0));
    INVALID(cuMemAddressReserve(&at, unit + 1, 0, 0, 0));
    INVALID(cuMemAddressReserve(&at, unit, 3 * unit, 0, 0));
    INVALID(cuMemAddressReserve(&at, unit, 0, 0, 1));
    INVALID(cuMemCreate(&a, unit / 2, &properties, 0));
    INVALID(cuMemCreate(&a, unit, NULL, 0));
    EXPECT(cuMemCreate(&a, unit << 30, &properties, 0) == CUDA_ERROR_OUT_OF_MEMORY);
    other.location.id = 99;
    EXPECT(cuMemCreate(&a, unit, &other, 0) == CUDA_ERROR_INVALID_DEVICE);
    other = properties;
    other.requestedHandleTypes = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;
    REFUSED(cuMemCreate(&a, unit, &other, 0));

    OK(cuMemAddressReserve(&at, 4 * unit, 0, 0, 0));
    OK(cuMemCreate(&a, 2 * unit, &properties, 0));
    OK(cuMemCreate(&b, 2 * unit, &properties, 0));
    INVALID(cuMemMap(at + 4096, 2 * unit, 0, a, 0));
    INVALID(cuMemMap(at + 3 * unit, 2 * unit, 0, a, 0));
    INVALID(cuMemMap(at, 4 * unit, 0, a, 0));
    REFUSED(cuMemMap(at, unit, unit, a, 0));
    map(at, 2 * unit, a);
    INVALID(cuMemMap(at, 2 * unit, 0, a, 0));
    INVALID(cuMemMap(at + unit, 2 * unit, 0, b, 0));
    REFUSED(cuMemMap(at + 2 * unit, 2 * unit, 0, a, 0));
    INVALID(cuMemSetAccess(at, 2 * unit, &bad, 1));
    INVALID(cuMemSetAccess(at, 3 * unit, &whole, 1));
    INVALID(cuMemGetAccess(&flags, &whole.location, at + 2 * unit));
    INVALID(cuMemUnmap(at, unit));
    INVALID(cuMemUnmap(at + unit, unit));
    INVALID(cuMemAddressFree(at, 4 * unit));
    OK(cuMemUnmap(at, 2 * unit));
    INVALID(cuMemAddressFree(at, 2 * unit));
    OK(cuMemAddressFree(at, 4 * unit));
    INVALID(cuMemAddressFree(at, 4 * unit));
    OK(cuMemRelease(a));
    OK(cuMemRelease(b));
}

static void more_than_the_device_has()
{
    const size_t size = (size_t)1 << 44;
    size_t before, after;
    CUdeviceptr at, plain;
    Handle handle;

    OK(cuMemGetInfo(&before, NULL));
    OK(cuMemAddressReserve(&at, size, 0, 0, 0));
    OK(cuMemGetInfo(&after, NULL));
    EXPECT(after > before / 3);
    OK(cuMemAlloc(&plain, unit));
    OK(cuMemCreate(&handle, unit, &properties, 0));
    EXPECT(cuMemMap(at + size / 2, unit, 0, handle, 0) == CUDA_ERROR_OUT_OF_MEMORY);
    map(at + 8 * unit, unit, handle);
    fill(at + 8 * unit, unit, 3);
    OK(cuMemcpyDtoD(plain, at + 8 * unit, unit));
    EXPECT(holds(plain, unit, 3));
    OK(cuMemUnmap(at + 8 * unit, unit));
    OK(cuMemAddressFree(at, size));
    OK(cuMemRelease(handle));
    OK(cuMemFree(plain));
    OK(cuMemGetInfo(&after, NULL));
    EXPECT(after == before);
}

static void reset()
{
    CUdeviceptr at;
    Handle handle;

    OK(cuMemAddressReserve(&at, unit, 0, 0, 0));
    OK(cuMemCreate(&handle, unit, &properties, 0));
    map(at, unit, handle);
    EXPECT(cudaDeviceReset() == cudaSuccess);
    INVALID(cuMemUnmap(at, unit));
    INVALID(cuMemRelease(handle));
}

int main()
{
    int supported = 0;

    EXPECT(cudaFree(0) == cudaSuccess);
    OK(cuDeviceGetAttribute(&supported, CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED, 0));
    EXPECT(supported);
    properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
    properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
    whole = {properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    OK(cuMemGetAllocationGranularity(&unit, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
    bytes_follow_their_handle();
    questions();
    mistakes();
    more_than_the_device_has();
    reset();
}
