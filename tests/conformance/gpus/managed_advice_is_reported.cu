// cudaMemRangeGetAttribute reports the advice that holds for a whole range.
#include <cstdio>

constexpr size_t HALF = 4 << 20;

__global__ void twice(int *x) { x[threadIdx.x] *= 2; }

static void show(const char *what, const char *start, size_t size)
{
    int mostly = 9, preferred = 9, users[3] = {9, 9, 9}, last = 9, type = 9;
    void *results[] = {&mostly, &preferred, users, &last};
    size_t sizes[] = {sizeof mostly, sizeof preferred, sizeof users, sizeof last};
    cudaMemRangeAttribute attributes[] = {
        cudaMemRangeAttributeReadMostly, cudaMemRangeAttributePreferredLocation,
        cudaMemRangeAttributeAccessedBy, cudaMemRangeAttributeLastPrefetchLocation};
    cudaError_t error = cudaMemRangeGetAttributes(results, sizes, attributes, 4, start, size);

    cudaMemRangeGetAttribute(&type, sizeof type, cudaMemRangeAttributePreferredLocationType, start, size);
    printf("%s: error %d, read mostly %d, preferred %d of type %d, users %d %d %d, prefetched %d\n",
           what, error, mostly, preferred, type, users[0], users[1], users[2], last);
}

int main()
{
    char *data, *device;
    int value;
    cudaMemLocation gpu = {cudaMemLocationTypeDevice, 0}, host = {cudaMemLocationTypeHost, 0};

    cudaMallocManaged(&data, 2 * HALF);
    cudaMalloc(&device, HALF);
    show("new", data, 2 * HALF);

    *(int *)data = 21;
    cudaMemAdvise(data, HALF, cudaMemAdviseSetReadMostly, gpu);
    cudaMemAdvise(data, HALF, cudaMemAdviseSetPreferredLocation, gpu);
    cudaMemAdvise(data + HALF, HALF, cudaMemAdviseSetPreferredLocation, host);
    cudaMemAdvise(data, 2 * HALF, cudaMemAdviseSetAccessedBy, gpu);
    cudaMemAdvise(data + HALF, HALF, cudaMemAdviseSetAccessedBy, host);
    cudaMemPrefetchAsync(data, HALF, gpu, 0);
    cudaMemPrefetchAsync(data + HALF, HALF, host, 0);
    twice<<<1, 1>>>((int *)data);
    cudaDeviceSynchronize();
    printf("a write to memory that is mostly read: %d\n", *(int *)data);
    show("first half", data, HALF);
    show("second half", data + HALF, HALF);
    show("whole", data, 2 * HALF);

    cudaMemAdvise(data, HALF, cudaMemAdviseUnsetReadMostly, gpu);
    cudaMemAdvise(data, HALF, cudaMemAdviseUnsetPreferredLocation, gpu);
    cudaMemAdvise(data, HALF, cudaMemAdviseUnsetAccessedBy, gpu);
    show("taken back", data, HALF);

    printf("wrong size: %d\n", cudaMemRangeGetAttribute(&value, 2, cudaMemRangeAttributeReadMostly, data, HALF));
    printf("not managed: %d\n", cudaMemRangeGetAttribute(&value, 4, cudaMemRangeAttributeReadMostly, device, HALF));
    cudaFree(data);
    cudaMallocManaged(&data, 2 * HALF);
    show("allocated again", data, 2 * HALF);
}
