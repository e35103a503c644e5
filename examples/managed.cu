// Managed memory: one pointer for the host and the device.  The host builds
// linked lists, the kernel follows them, and nothing is copied explicitly.
#include "check.h"

struct Node {
    int value;
    Node *next;
};

__managed__ int visited;

// Each thread replaces its list's values by their running sums.
__global__ void accumulate(Node **heads, int lists)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= lists)
        return;
    int sum = 0, length = 0;
    for (Node *node = heads[i]; node; node = node->next, length++) {
        sum += node->value;
        node->value = sum;
    }
    atomicAdd(&visited, length);
}

int main()
{
    const int lists = 100, count = 5000;
    Node *nodes, **heads;
    CHECK(cudaMallocManaged(&nodes, count * sizeof(Node)));
    CHECK(cudaMallocManaged(&heads, lists * sizeof(Node *)));
    for (int i = 0; i < lists; i++)
        heads[i] = nullptr;
    for (int i = 0; i < count; i++) {
        int list = rand() % lists;
        nodes[i] = {list, heads[list]};
        heads[list] = &nodes[i];
    }

    accumulate<<<(lists + 63) / 64, 64>>>(heads, lists);
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize()); // only now may the host look

    int wrong = visited != count;
    for (int i = 0; i < lists; i++) {
        int position = 1;
        for (Node *node = heads[i]; node; node = node->next)
            wrong += node->value != i * position++;
    }
    CHECK(cudaFree(nodes));
    CHECK(cudaFree(heads));
    return verdict("managed memory", wrong);
}
