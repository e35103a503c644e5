// flags: -lcuda
// The driver API on the program's own kernels: contexts, memory, copies, textures, launches and graphs, beside the runtime API.
#include <cstdio>
#include <cstring>
#include <cuda.h>
#include <thread>

#define SHOW(call) printf("%s: %d\n", #call, (int)(call))
#define OK(call) do { if (int e = (call)) printf("line %d failed: %d\n", __LINE__, e); } while (0)

__global__ void add(int *v, char by, int n) { if (threadIdx.x < n) v[threadIdx.x] += by; }
__global__ void sample(cudaTextureObject_t t, float *out) { out[threadIdx.x] = tex2D<float>(t, threadIdx.x + 0.5f, 1.5f); }

static CUresult create(CUcontext *context) {
#if CUDA_VERSION >= 13000
    return cuCtxCreate(context, nullptr, 0, 0);
#else
    return cuCtxCreate(context, 0, 0);
#endif
}
static CUcontext current() { CUcontext c; OK(cuCtxGetCurrent(&c)); return c; }
static int active() { unsigned flags; int a; OK(cuDevicePrimaryCtxGetState(0, &flags, &a)); return a; }
static void print(const char *what, CUdeviceptr p) {
    int v[4];
    OK(cuMemcpyDtoH(v, p, sizeof v));
    printf("%s: %x %x %x %x\n", what, v[0], v[1], v[2], v[3]);
}

static void contexts() {
    CUcontext a, b, primary, popped;
    CUdeviceptr in_a, in_b, start;
    CUdevice device;
    SHOW(cuCtxGetCurrent(&a));
    SHOW(cuInit(1));
    OK(cuInit(0));
    SHOW(cuDeviceGet(&device, 99));
    SHOW(cuCtxPopCurrent(&popped));
    SHOW(cuCtxSynchronize());
    OK(create(&a));
    OK(cuMemAlloc(&in_a, 16));
    OK(create(&b));
    OK(cuMemAlloc(&in_b, 16));
    OK(cuPointerGetAttribute(&popped, CU_POINTER_ATTRIBUTE_CONTEXT, in_a));
    printf("top is b: %d, owner is a: %d, primary active: %d\n", current() == b, popped == a, active());
    std::thread([] { printf("another thread has one: %d\n", current() != nullptr); }).join();
    OK(cuCtxDestroy(b));
    printf("top is a: %d\n", current() == a);
    SHOW(cuMemGetAddressRange(&start, nullptr, in_b));
    SHOW(cuMemGetAddressRange(&start, nullptr, in_a + 8));
    std::thread([&] { OK(cuCtxDestroy(a)); }).join();
    SHOW(cuMemAlloc(&in_a, 16));
    OK(cuCtxSetCurrent(nullptr));
    OK(cuDevicePrimaryCtxRetain(&primary, 0));
    printf("retained: active %d, current %d\n", active(), current() != nullptr);
    OK(cudaFree(0));
    OK(cuDevicePrimaryCtxRelease(0));
    printf("the runtime's: active %d, current %d\n", active(), current() == primary);
}

static void memory() {
    CUdeviceptr p, managed, start = 1;
    void *pinned, *host;
    size_t size = 1, pitch;
    unsigned type = 9, is_managed = 0;
    SHOW(cuMemAlloc(&p, 0));
    SHOW(cuMemAllocPitch(&p, &pitch, 8, 8, 3));
    OK(cuMemAlloc(&p, 100));
    SHOW(cuMemFree(p + 4));
    printf("the runtime saw: %d\n", (int)cudaGetLastError());
    OK(cuMemAllocManaged(&managed, 64, CU_MEM_ATTACH_GLOBAL));
    OK(cuMemAllocHost(&pinned, 64));
    for (CUdeviceptr q : {p, managed, (CUdeviceptr)pinned}) {
        OK(cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, q + 4));
        OK(cuPointerGetAttribute(&is_managed, CU_POINTER_ATTRIBUTE_IS_MANAGED, q));
        printf("type %u managed %u host pointer %d\n", type, is_managed, (int)cuPointerGetAttribute(&host, CU_POINTER_ATTRIBUTE_HOST_POINTER, q));
    }
    SHOW(cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, (CUdeviceptr)&type));
    CUpointer_attribute keys[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, CU_POINTER_ATTRIBUTE_RANGE_SIZE};
    void *values[] = {&type, &start, &size};
    OK(cuPointerGetAttributes(3, keys, values, p + 50));
    printf("range: %d %zu\n", start == p, size);
    OK(cuPointerGetAttributes(1, keys, values, (CUdeviceptr)&type));
    printf("unknown memory: %u\n", type);

    OK(cuMemsetD32(p, 0x11223344, 4));
    OK(cuMemsetD16(p + 2, 0xabcd, 2));
    OK(cuMemsetD2D8(p + 8, 4, 0xee, 1, 2));
    print("fills", p);
    SHOW(cuMemsetD32(p + 1, 0, 1));
    int table[3][4] = {{1, 2, 3, 4}, {5, 6, 7, 8}, {9, 10, 11, 12}};
    CUDA_MEMCPY2D copy = {};
    copy.srcMemoryType = CU_MEMORYTYPE_HOST, copy.srcHost = table, copy.srcPitch = 16, copy.srcXInBytes = 4, copy.srcY = 1;
    copy.dstMemoryType = CU_MEMORYTYPE_DEVICE, copy.dstDevice = p, copy.dstPitch = 8, copy.WidthInBytes = 8, copy.Height = 2;
    OK(cuMemcpy2D(&copy));
    print("rectangle", p);
    copy.dstPitch = 4;
    SHOW(cuMemcpy2D(&copy));
    OK(cudaFree((void *)p));
}

static void textures() {
    const unsigned char texels[2][4] = {{0, 0, 0, 0}, {0, 51, 102, 255}};
    CUDA_ARRAY_DESCRIPTOR shape = {4, 2, CU_AD_FORMAT_UNSIGNED_INT8, 1};
    CUarray array;
    CUtexObject texture;
    CUDA_MEMCPY2D copy = {};
    CUDA_RESOURCE_DESC resource = {};
    CUDA_TEXTURE_DESC sampling = {};
    float *out;
    OK(cuArrayCreate(&array, &shape));
    copy.srcMemoryType = CU_MEMORYTYPE_HOST, copy.srcHost = texels, copy.srcPitch = copy.WidthInBytes = 4, copy.Height = 2;
    copy.dstMemoryType = CU_MEMORYTYPE_ARRAY, copy.dstArray = array;
    OK(cuMemcpy2D(&copy));
    copy.dstY = 1;
    SHOW(cuMemcpy2D(&copy));
    resource.res.array.hArray = array;
    OK(cuTexObjectCreate(&texture, &resource, &sampling, nullptr));
    OK(cudaMallocManaged(&out, 16));
    sample<<<1, 4>>>(texture, out);
    OK(cuCtxSynchronize());
    OK(cuArrayGetDescriptor(&(shape = {}), array));
    printf("texels: %.2f %.2f %.2f %.2f of %zux%zu, format %d\n", out[0], out[1], out[2], out[3], shape.Width, shape.Height, shape.Format);
    OK(cuTexObjectDestroy(texture));
    OK(cuArrayDestroy(array));
}

static void launches() {
    struct { CUdeviceptr v; char by; int n; long more; } packed = {0, 2, 3, 0};
    size_t size = 16, offset;
    void *list[] = {&packed.v, &packed.by, &packed.n};
    void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &packed, CU_LAUNCH_PARAM_BUFFER_SIZE, &size, CU_LAUNCH_PARAM_END};
    CUfunction f;
    CUstream stream;
    OK(cudaGetFuncBySymbol(&f, (const void *)add));
    OK(cuStreamCreate(&stream, 0));
    OK(cuMemAlloc(&packed.v, 16));
    OK(cuMemsetD8Async(packed.v, 0, 16, stream));
    OK(cuLaunchKernel(f, 1, 1, 1, 4, 1, 1, 0, stream, list, nullptr));
    OK(cuLaunchKernel(f, 1, 1, 1, 2, 1, 1, 0, stream, nullptr, extra));
    print("launched", packed.v);
    SHOW(cuLaunchKernel(f, 1, 1, 1, 2000, 1, 1, 0, stream, list, nullptr));
    SHOW(cuLaunchKernel(f, 1, 1, 1, 1, 1, 1, 0, stream, list, extra));
    size = 24;
    SHOW(cuLaunchKernel(f, 1, 1, 1, 1, 1, 1, 0, stream, nullptr, extra));
    OK(cuFuncGetParamInfo(f, 2, &offset, &size));
    printf("parameter 2: %zu bytes at %zu\n", size, offset);
    int grid, block;
    OK(cuOccupancyMaxPotentialBlockSize(&grid, &block, f, nullptr, 0, 128));
    printf("block %d, some blocks %d\n", block, grid > 0);

    CUgraph graph;
    CUgraphExec exec;
    CUgraphNode first, second;
    CUDA_KERNEL_NODE_PARAMS node = {f, 1, 1, 1, 4, 1, 1, 0, nullptr, extra};
    OK(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    OK(cuMemsetD32Async(packed.v, 0x100, 4, stream));
    OK(cudaStreamEndCapture(stream, &graph));
    size = 1;
    OK(cuGraphGetNodes(graph, &first, &size));
    size = 16;
    OK(cuGraphAddKernelNode(&second, graph, &first, 1, &node));
    OK(cuGraphInstantiate(&exec, graph, 0));
    packed.by = 7;
    OK(cuGraphExecKernelNodeSetParams(exec, second, &node));
    OK(cuGraphLaunch(exec, stream));
    OK(cuStreamAddCallback(stream, [](CUstream, CUresult status, void *) { printf("callback: %d\n", status); }, nullptr, 0));
    OK(cuStreamSynchronize(stream));
    print("graph", packed.v);
}

static void names() {
    const char *text;
    void *function;
    CUdriverProcAddressQueryResult status;
    size_t total = 0;
    for (int error : {0, 1, 2, 201, 218, 700}) {
        OK(cuGetErrorString((CUresult)error, &text));
        puts(text);
    }
    SHOW(cuGetErrorName((CUresult)12345, &text));
    OK(cuGetProcAddress("cuDeviceTotalMem", &function, 12000, 0, &status));
    OK(((decltype(cuDeviceTotalMem) *)function)(&total, 0));
    printf("found: %d %d\n", status, total > 0);
    SHOW(cuGetProcAddress("cuNothing", &function, 12000, 0, &status));
    printf("not found: %d %d\n", status, function == nullptr);
}

int main() {
    contexts();
    memory();
    textures();
    launches();
    names();
}
