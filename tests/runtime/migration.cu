// variants: default migrating buffers+migrating
// Managed memory gives the same answers when it moves between host and device.
#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <sys/mman.h>
#include <thread>
#include <unistd.h>
#include <vector>

#define EXPECT(condition) \
    if (!(condition)) { \
        printf("line %d: %s\n", __LINE__, #condition); \
        _exit(1); \
    }

constexpr int COUNT = 700001; // many pages, and part of one

struct Node {
    Node *next;
    int value;
};

__managed__ int total;

__global__ void add(int *x, int first, int count, int amount)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;

    if (i < count)
        x[first + i] += amount;
}

__global__ void sum_list(Node *const *head)
{
    for (const Node *node = *head; node; node = node->next)
        total += node->value;
}

static void add_to(int *x, int count, int amount, cudaStream_t stream = 0)
{
    add<<<(count + 255) / 256, 256, 0, stream>>>(x, 0, count, amount);
}

static int *counting()
{
    int *x;

    EXPECT(cudaMallocManaged(&x, COUNT * sizeof *x) == cudaSuccess);
    for (int i = 0; i < COUNT; i++)
        x[i] = i;
    return x;
}

static bool counts_from(const int *x, int start)
{
    int wrong = 0;

    for (int i = 0; i < COUNT; i++)
        wrong += x[i] != start + i;
    return wrong == 0;
}

static void host_and_kernels_take_turns()
{
    int *x = counting();

    for (int round = 1; round <= 3; round++) {
        add_to(x, COUNT, 1);
        add_to(x, COUNT, 1);
        cudaDeviceSynchronize();
        EXPECT(x[COUNT / round - 1] == COUNT / round - 1 + 2 * round);
    }
    EXPECT(counts_from(x, 6));
    for (int i = COUNT - 1; i >= 0; i--)
        x[i] -= 6;
    // The argument points far outside the allocation.
    add<<<(COUNT + 255) / 256, 256>>>(x - (1 << 30), 1 << 30, COUNT, 5);
    cudaDeviceSynchronize();
    EXPECT(counts_from(x, 5));
    cudaFree(x);
}

// Neighbouring words, with no wait in between.
static void host_and_kernel_work_at_once()
{
    int *x = counting();

    for (int round = 0; round < 20; round++) {
        add_to(x, 1000, 1);
        x[1000] += 1;
    }
    cudaDeviceSynchronize();
    EXPECT(x[999] == 1019 && x[1000] == 1020 && x[1001] == 1001);
    add_to(x, 1, 7);
    while (*(volatile int *)x != 27)
        ;
    cudaFree(x);
}

static void threads_share_it()
{
    int *x = counting();
    std::atomic<bool> done(false);
    std::vector<std::thread> writers;
    int launches = 0;

    for (int t = 1; t <= 3; t++)
        writers.emplace_back([=] {
            for (int i = 0; i < 200; i++, usleep(100))
                ((volatile int *)x)[t] = x[t] + 1;
        });
    std::thread launcher([&] {
        for (; !done; launches++)
            add_to(x, 1, 1);
    });
    for (auto &writer : writers)
        writer.join();
    done = true;
    launcher.join();
    cudaDeviceSynchronize();
    EXPECT(x[0] == launches && x[1] == 201 && x[2] == 202 && x[3] == 203);
    cudaFree(x);
}

static void host_functions_see_stream_order()
{
    static std::atomic<bool> go;
    int *x = counting();
    cudaStream_t stream;

    cudaStreamCreate(&stream);
    for (int round = 0; round < 3; round++) {
        add_to(x, COUNT, 1, stream);
        cudaLaunchHostFunc(stream, [](void *x) {
            while (!go)
                usleep(100);
            *(int *)x *= 10;
        }, x);
    }
    cudaMemcpyAsync(x + 1, x, sizeof *x, cudaMemcpyDefault, stream);
    go = true;
    cudaStreamSynchronize(stream);
    EXPECT(x[0] == 1110 && x[1] == 1110 && x[2] == 5);
    cudaFree(x);
}

static void pointers_in_memory_are_followed()
{
    Node *nodes, **head;

    cudaMallocManaged(&nodes, 3 * sizeof *nodes);
    cudaMalloc(&head, sizeof *head);
    cudaMemcpy(head, &nodes, sizeof nodes, cudaMemcpyHostToDevice);
    for (int round = 1; round <= 2; round++) {
        for (int i = 0; i < 3; i++)
            nodes[i] = {i < 2 ? nodes + i + 1 : nullptr, round << i};
        total = 100;
        sum_list<<<1, 1>>>(head);
        cudaDeviceSynchronize();
        EXPECT(total == 100 + 7 * round);
    }
    cudaFree(nodes);
}

static void copies_and_hints_keep_it_whole()
{
    const size_t size = COUNT * sizeof(int);
    int *x = counting(), *y = counting(), *device, *pinned;
    std::vector<int> plain(COUNT);

    cudaMalloc(&device, size);
    cudaMallocHost(&pinned, size);
    EXPECT(cudaMemPrefetchAsync(x, size, 0) == cudaSuccess);
    add_to(x, COUNT, 1);
    cudaMemcpyAsync(y, x, size, cudaMemcpyDefault);
    add_to(y, COUNT, 1);
    cudaMemcpy(device, y, size, cudaMemcpyDefault);
    add_to(device, COUNT, 1);
    cudaMemcpyAsync(x, device, size, cudaMemcpyDefault);
    cudaMemcpyAsync(pinned, x, size, cudaMemcpyDefault);
    cudaMemcpy(plain.data(), y, size, cudaMemcpyDefault);
    EXPECT(counts_from(pinned, 3) && counts_from(plain.data(), 2));
    add_to(x, COUNT, 1);
    EXPECT(cudaMemPrefetchAsync(x, size, cudaCpuDeviceId) == cudaSuccess);
    cudaMemsetAsync(y + 1, 0, 8);
    cudaDeviceSynchronize();
    EXPECT(counts_from(x, 4) && y[0] == 2 && !y[1] && !y[2] && y[3] == 5);
    cudaFree(x);
    cudaFree(y);
}

// Each call meets pages that the device has.
static void files_take_it()
{
    const size_t size = COUNT * sizeof(int);
    int *x = counting();
    auto bump = [=] { add_to(x, COUNT, 1), cudaDeviceSynchronize(); };
    FILE *file = fopen("data", "w+");

    bump();
    EXPECT(fwrite(x, sizeof *x, COUNT, file) == COUNT);
    bump();
    rewind(file);
    EXPECT(fread(x, sizeof *x, COUNT, file) == COUNT && counts_from(x, 1));
    bump();
    EXPECT(pwrite(fileno(file), x, size, 0) == size);
    bump();
    lseek(fileno(file), 0, SEEK_SET);
    EXPECT(read(fileno(file), x, size) == size && counts_from(x, 2));
    bump();
    EXPECT(std::ofstream("data").write((char *)x, size).good());
    bump();
    EXPECT(std::ifstream("data").read((char *)x, size).good() && counts_from(x, 3));
    cudaFree(x);
}

static void the_programs_handler_gets_only_its_own_faults()
{
    static volatile char *page = (char *)mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    static volatile int faults;
    int *x = counting();

    add_to(x, COUNT, 1);
    signal(SIGSEGV, [](int) { faults = faults + 1, mprotect((void *)page, 1, PROT_READ); });
    cudaDeviceSynchronize();
    EXPECT(counts_from(x, 1) && faults == 0);
    EXPECT(*page == 0 && faults == 1);
    signal(SIGSEGV, SIG_DFL);
    cudaFree(x);
}

static struct Last {
    int *x;
    ~Last() { _exit(x[5] != 6); }
} last;

int main()
{
    setvbuf(stdout, nullptr, _IONBF, 0);
    last.x = counting();
    host_and_kernels_take_turns();
    host_and_kernel_work_at_once();
    threads_share_it();
    host_functions_see_stream_order();
    pointers_in_memory_are_followed();
    copies_and_hints_keep_it_whole();
    files_take_it();
    the_programs_handler_gets_only_its_own_faults();
    add_to(last.x, COUNT, 1);
    EXPECT(cudaDeviceSynchronize() == cudaSuccess);
}
