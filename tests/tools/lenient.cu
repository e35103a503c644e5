// The argument names a mistake that a CPU lets pass: see strict.sh.
#include <cstdio>
#include <cstdlib>
#include <cstring>

// It keeps a pointer to the host's memory, which is no mistake unless it is used.
struct Row {
	int *cells;
	void *owner;
};

__global__ void add(int *cell, const Row *row, Row *copy)
{
	*cell += 7;
	if (row) {
		*row->cells += 7;
		*copy = *row;
	}
}

int main(int argc, char **argv)
{
	auto is = [&](const char *name) { return !strcmp(argv[argc - 1], name); };
	int *device, *managed, *pinned, *host = (int *)calloc(1, sizeof *host);
	Row *rows;
	cudaStream_t work, copies;

	cudaStreamCreate(&work);
	cudaStreamCreate(&copies);
	cudaMalloc(&device, 3 * sizeof *device);
	cudaMallocManaged(&managed, sizeof *managed);
	cudaMallocManaged(&rows, 2 * sizeof *rows);
	cudaMallocHost(&pinned, 2 * sizeof *pinned);
	if (!is("no-fill"))
		cudaMemset(device, 0, 3 * sizeof *device);
	*managed = pinned[0] = pinned[1] = 0;
	rows[0] = {is("stored-pointer") ? host : device + 1, host};
	add<<<1, 1>>>(device + 2, rows, rows + 1);
	for (int i = 0; i < 2 && is("host-pointer"); i++)
		add<<<1, 1>>>(host, nullptr, nullptr);

	cudaError_t error = cudaDeviceSynchronize();

	printf("%d ", error);
	if (error)
		return 0;
	if (rows[1].owner != host)
		return 1;

	add<<<1, 1>>>(managed, nullptr, nullptr);
	if (!is("no-wait"))
		cudaDeviceSynchronize();
	printf("%d ", *managed);

	add<<<1, 1, 0, work>>>(device, nullptr, nullptr);
	cudaMemcpyAsync(pinned, device, sizeof *pinned, cudaMemcpyDeviceToHost, is("other-stream") ? copies : work);
	cudaDeviceSynchronize();
	printf("%d ", *pinned);

	// Waiting with no call at all must work too.
	add<<<1, 1>>>(pinned + 1, nullptr, nullptr);
	while (!*(volatile int *)(pinned + 1))
		continue;

	int rest[2];

	cudaMemcpy(rest, device + 1, sizeof rest, cudaMemcpyDeviceToHost);
	printf("%d %d %d\n", pinned[1], rest[0], is("device-pointer") ? device[2] : rest[1]);
}
