// Nodes that allocate and free, user objects, and the figures and limits of pools.
#include <atomic>
#include <chrono>
#include <cstdio>
#include <thread>

__global__ void fill(int *v, int value) { v[threadIdx.x] = value + threadIdx.x; }

static const size_t mega = 1 << 20;
static cudaStream_t stream;

static void show(const char *title, cudaError_t error) {
    printf("%s: %s\n", title, cudaGetErrorName(error));
    cudaGetLastError();
}

static cudaMemPoolProps on_device() {
    cudaMemPoolProps properties = {};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location = {cudaMemLocationTypeDevice, 0};
    return properties;
}

static void nodes() {
    cudaGraph_t maker, freer;
    cudaGraphExec_t make, release, automatic;
    cudaGraphNode_t allocate, write, node;
    cudaMemAllocNodeParams allocation = {on_device()}, again;
    cudaGraphCreate(&maker, 0), cudaGraphCreate(&freer, 0);
    show("no size", cudaGraphAddMemAllocNode(&allocate, maker, nullptr, 0, &allocation));
    allocation.bytesize = 4 * mega;
    cudaGraphAddMemAllocNode(&allocate, maker, nullptr, 0, &allocation);
    int value = 5, got = 0, *v = (int *)allocation.dptr, *plain;
    void *arguments[] = {&v, &value}, *freed;
    cudaKernelNodeParams kernel = {(void *)fill, dim3(1), dim3(8), 0, arguments, nullptr};
    cudaGraphAddKernelNode(&write, maker, &allocate, 1, &kernel);
    cudaMalloc(&plain, 4);
    show("free of plain memory", cudaGraphAddMemFreeNode(&node, freer, nullptr, 0, plain));
    cudaFree(plain);
    cudaGraphAddMemFreeNode(&node, freer, nullptr, 0, v);
    cudaGraphMemFreeNodeGetParams(node, &freed);
    cudaGraphMemAllocNodeGetParams(allocate, &again);
    printf("read back: %d %d %zu\n", freed == v, again.dptr == v, again.bytesize);
    show("second free", cudaGraphAddMemFreeNode(&node, freer, nullptr, 0, v));

    cudaGraphInstantiate(&make, maker, 0), cudaGraphInstantiate(&release, freer, 0);
    show("free first", cudaGraphLaunch(release, stream));
    show("launch", cudaGraphLaunch(make, stream));
    show("launch before a free", cudaGraphLaunch(make, stream));
    show("free by a graph", cudaGraphLaunch(release, stream));
    show("launch", cudaGraphLaunch(make, stream));
    show("free by a call", cudaFreeAsync(v, stream));
    cudaGraphExecDestroy(make);
    cudaGraphInstantiate(&automatic, maker, cudaGraphInstantiateFlagAutoFreeOnLaunch);
    cudaGraphLaunch(automatic, stream);
    show("launch that frees first", cudaGraphLaunch(automatic, stream));
    cudaStreamSynchronize(stream);
    cudaGraphExecDestroy(automatic), cudaGraphExecDestroy(release);
    cudaGraphDestroy(maker), cudaGraphDestroy(freer);

    unsigned long long used, reserved;
    cudaMemcpy(&got, v + 7, 4, cudaMemcpyDeviceToHost);
    cudaDeviceGetGraphMemAttribute(0, cudaGraphMemAttrUsedMemCurrent, &used);
    printf("outlives its graph: %d, counted: %d\n", got, used >= 4 * mega);
    show("free", cudaFree(v));
    cudaDeviceGraphMemTrim(0);
    cudaDeviceGetGraphMemAttribute(0, cudaGraphMemAttrReservedMemCurrent, &reserved);
    printf("reserved after a trim: %llu\n", reserved);

    int *a, *b, *c;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    cudaMallocAsync(&a, mega, stream), cudaFreeAsync(a, stream);
    cudaMallocAsync(&b, mega, stream), cudaMallocAsync(&c, mega, stream);
    cudaFreeAsync(b, stream), cudaFreeAsync(c, stream);
    show("capture", cudaStreamEndCapture(stream, &maker));
    printf("reused: %d %d\n", a == b, a == c);
    cudaGraphGetNodes(maker, &node, &(again.bytesize = 1));
    show("destroy one of its nodes", cudaGraphDestroyNode(node));
    cudaGraphDestroy(maker);
}

static void figures(const char *title, cudaMemPool_t pool) {
    unsigned long long used, high, reserved;
    cudaStreamSynchronize(stream);
    cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &used);
    cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &high);
    cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReservedMemCurrent, &reserved);
    printf("%s: used=%llu high=%llu reserves=%d\n", title, used, high, reserved > 0);
}

static void pools() {
    cudaMemPool_t pool, original, current;
    cudaMemPoolProps properties = on_device();
    cudaMemAccessFlags access;
    unsigned long long all = ~0ull, zero = 0;
    char *a, *b;
    properties.maxSize = 64 * mega;
    show("create", cudaMemPoolCreate(&pool, &properties));
    cudaMemPoolGetAccess(&access, pool, &properties.location);
    printf("access: %d\n", access);
    cudaMallocAsync(&a, 1000, pool, stream), cudaMallocFromPoolAsync(&b, mega, pool, stream);
    figures("two", pool);
    cudaFreeAsync(a, stream), cudaFreeAsync(b, stream);
    figures("freed", pool);
    show("past its size", cudaMallocAsync(&a, 200 * mega, pool, stream));
    show("reset the mark", cudaMemPoolSetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &zero));
    show("set the mark", cudaMemPoolSetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &all));
    cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &all);
    cudaDeviceSetMemPool(0, pool);
    cudaMallocAsync(&a, 4096, stream), cudaFreeAsync(a, stream);
    figures("kept", pool);
    cudaMemPoolTrimTo(pool, 0);
    figures("trimmed", pool);
    cudaMallocAsync(&a, 4096, stream);
    show("destroy in use", cudaMemPoolDestroy(pool));
    cudaDeviceGetMemPool(&current, 0), cudaDeviceGetDefaultMemPool(&original, 0);
    printf("default again: %d\n", current == original);
    show("free after that", cudaFreeAsync(a, stream));
    show("destroy the default", cudaMemPoolDestroy(original));
    properties.location.id = 99;
    show("no such device", cudaMemPoolCreate(&pool, &properties));
}

static std::atomic<int> destroyed;
struct Resource { ~Resource() { destroyed++; } };

static void user_objects() {
    cudaGraph_t graph;
    cudaGraphExec_t exec;
    cudaGraphNode_t node;
    cudaUserObject_t object;
    cudaGraphCreate(&graph, 0);
    cudaGraphAddEmptyNode(&node, graph, nullptr, 0);
    cudaUserObjectCreate(&object, new Resource, 2, cudaUserObjectNoDestructorSync);
    cudaGraphRetainUserObject(graph, object, 1, cudaGraphUserObjectMove);
    cudaUserObjectRelease(object);
    cudaGraphInstantiate(&exec, graph, 0);
    cudaGraphDestroy(graph);
    cudaGraphLaunch(exec, stream);
    cudaStreamSynchronize(stream);
    printf("destroyed with the graph: %d\n", destroyed.load());
    cudaGraphExecDestroy(exec);
    for (int i = 0; i < 200 && !destroyed; i++) std::this_thread::sleep_for(std::chrono::milliseconds(5));
    printf("destroyed with its instance: %d\n", destroyed.load());
}

int main() {
    setvbuf(stdout, nullptr, _IOLBF, 0);
    cudaStreamCreate(&stream);
    nodes();
    pools();
    user_objects();
    show("end", cudaDeviceSynchronize());
}
