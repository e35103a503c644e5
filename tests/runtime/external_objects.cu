// A kernel works in memory that Vulkan has exported.  Given an argument, it does
// so between the semaphores of vulkan_stand_in.c.
#include <cassert>
#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>
#include <vulkan/vulkan_core.h>

#define OK(call) assert((call) == 0)
#define VK(name) ((PFN_vk##name)find(instance, "vk" #name))

static const size_t size = 1 << 16;

__global__ void step(int *cell) { *cell = *cell * 10 + 1; }

static int export_memory(volatile int **host)
{
    auto find = (PFN_vkGetInstanceProcAddr)dlsym(dlopen("libvulkan.so.1", RTLD_NOW), "vkGetInstanceProcAddr");
    VkInstance instance = nullptr;
    VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO, 0, 0, 0, 0, 0, VK_API_VERSION_1_2};
    VkInstanceCreateInfo about = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, nullptr, 0, &application};
    OK(VK(CreateInstance)(&about, nullptr, &instance));

    uint32_t count = 1;
    float priority = 1;
    const char *extension = VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME;
    VkPhysicalDevice physical;
    VkDevice device;
    VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, 0, 1, &priority};
    VkDeviceCreateInfo wanted = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, nullptr, 0, 1, &queue, 0, nullptr, 1, &extension};
    OK(VK(EnumeratePhysicalDevices)(instance, &count, &physical));
    OK(VK(CreateDevice)(physical, &wanted, nullptr, &device));

    const auto type = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT;
    VkExportMemoryAllocateInfo exported = {VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO, nullptr, type};
    VkMemoryAllocateInfo allocation = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &exported, size, 0};
    VkMemoryGetFdInfoKHR which = {VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR, nullptr, nullptr, type};
    int descriptor;
    OK(VK(AllocateMemory)(device, &allocation, nullptr, &which.memory));
    OK(VK(MapMemory)(device, which.memory, 0, size, 0, (void **)host));
    OK(VK(GetMemoryFdKHR)(device, &which, &descriptor));
    return descriptor;
}

static cudaError_t import(cudaExternalSemaphoreHandleType type, cudaExternalSemaphore_t *semaphore, volatile uint64_t **counter)
{
    cudaExternalSemaphoreHandleDesc description = {type};
    description.handle.fd = memfd_create("semaphore", 0);
    OK(ftruncate(description.handle.fd, 8));
    *counter = (uint64_t *)mmap(nullptr, 8, PROT_READ | PROT_WRITE, MAP_SHARED, description.handle.fd, 0);
    return cudaImportExternalSemaphore(semaphore, &description);
}

static void use_semaphores(int *cell, volatile int *host)
{
    cudaExternalSemaphore_t timeline, binary;
    volatile uint64_t *time, *signals;
    cudaExternalSemaphoreWaitParams wait = {{{5}}};
    cudaExternalSemaphoreSignalParams signal = {{{6}}};
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t exec;
    OK(import(cudaExternalSemaphoreHandleTypeTimelineSemaphoreFd, &timeline, &time));
    OK(import(cudaExternalSemaphoreHandleTypeOpaqueFd, &binary, &signals));
    OK(cudaStreamCreate(&stream));

    *host = 2, *signals = 1;
    OK(cudaWaitExternalSemaphoresAsync(&binary, &wait, 1, stream));
    step<<<1, 1, 0, stream>>>(cell);
    OK(cudaSignalExternalSemaphoresAsync(&binary, &signal, 1, stream));
    assert(*signals == 1 && *host == 21);

    OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    OK(cudaWaitExternalSemaphoresAsync(&timeline, &wait, 1, stream));
    step<<<1, 1, 0, stream>>>(cell);
    OK(cudaStreamEndCapture(stream, &graph));

    cudaGraphNode_t nodes[3];
    size_t count = 2;
    cudaExternalSemaphoreSignalNodeParams signalling = {&timeline, &signal, 1};
    cudaExternalSemaphoreWaitNodeParams waiting;
    OK(cudaGraphGetNodes(graph, nodes, &count));
    OK(cudaGraphAddExternalSemaphoresSignalNode(nodes + 2, graph, nodes + 1, 1, &signalling));
    OK(cudaGraphExternalSemaphoresWaitNodeGetParams(nodes[0], &waiting));
    assert(*waiting.extSemArray == timeline && waiting.paramsArray->params.fence.value == 5);
    OK(cudaGraphInstantiate(&exec, graph, 0));
    waiting.paramsArray = &wait;
    for (uint64_t frame = 5; frame < 9; frame += 2) {
        OK(cudaGraphLaunch(exec, stream));
        usleep(20000);
        assert(cudaStreamQuery(stream) == cudaErrorNotReady);
        *host = frame, *time = frame;
        while (*time != frame + 1)
            usleep(200);
        assert(*host == frame * 10 + 1);
        wait.params.fence.value += 2, signal.params.fence.value += 2;
        OK(cudaGraphExecExternalSemaphoresWaitNodeSetParams(exec, nodes[0], &waiting));
        OK(cudaGraphExecExternalSemaphoresSignalNodeSetParams(exec, nodes[2], &signalling));
    }
    OK(cudaDestroyExternalSemaphore(timeline));
    assert(cudaGraphLaunch(exec, stream) == cudaErrorInvalidResourceHandle);
}

int main(int count, char **)
{
    volatile int *host;
    int *cell, copy;
    cudaExternalMemory_t memory;
    cudaExternalMemoryHandleDesc description = {cudaExternalMemoryHandleTypeOpaqueFd, {-1}, size};
    cudaExternalMemoryBufferDesc range = {4096, size};
    assert(cudaImportExternalMemory(&memory, &description) == cudaErrorInvalidValue);
    description.handle.fd = export_memory(&host);
    OK(cudaImportExternalMemory(&memory, &description));
    assert(cudaExternalMemoryGetMappedBuffer((void **)&cell, memory, &range) == cudaErrorInvalidValue);
    range.size = 4096;
    OK(cudaExternalMemoryGetMappedBuffer((void **)&cell, memory, &range));

    host += 1024;
    *host = 7;
    step<<<1, 1>>>(cell);
    OK(cudaMemcpy(&copy, cell, 4, cudaMemcpyDeviceToHost));
    assert(*host == 71 && copy == 71);
    OK(cudaMemset(cell, 0, 4));
    OK(cudaDeviceSynchronize());
    assert(*host == 0);
    if (count > 1)
        use_semaphores(cell, host);
    OK(cudaDestroyExternalMemory(memory));
    OK(cudaFree(cell));
    assert(cudaFree(cell) == cudaErrorInvalidValue);
}
