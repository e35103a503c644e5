// Indices that clamp or wrap at an edge, runs of lanes that store, choices
// between narrow values, and columns of a tile, against the same code on the host.
#include <limits.h>
#include <stdio.h>
#include <string.h>

constexpr int WIDTH = 75, HEIGHT = 41, SPAN = 512;

struct Data {
	int in[2 * SPAN], out[7][HEIGHT][WIDTH];
	unsigned char bytes[2][HEIGHT][WIDTH];
	short shorts[HEIGHT][WIDTH];
	double doubles[HEIGHT][WIDTH];
};

__host__ __device__ void
visit(Data *d, int x, int y, int n)
{
	const int *in = d->in + SPAN;

	if (x >= WIDTH || y >= HEIGHT)
		return;
	d->out[0][y][x] = in[min(max(x - 3, 0), y + 20) + max(y - 1, 0)];
	d->out[1][y][x] = in[x + 1 > y ? 7 : x + 1] + in[x == 0 ? y : x - 1];
	// Below zero, one and several times past the divisor, and near INT_MAX.
	d->out[2][y][x] = in[(x - 9) % n % SPAN] + in[(x - 9) % (y + 1)];
	d->out[3][y][x] = in[(x + 5u) % (y + 1u)] + in[(x + 5) % (-y - 1)];
	d->out[4][y][x] = in[(x + (n - WIDTH)) % n - (n > SPAN ? n - WIDTH : 0)];
	d->out[5][y][x] = in[x % 16 * 4 + 1] - in[x % 16 * 4 + 2] + in[x % 8 * 8 + 7];
	// Runs of every length, from many places.
	if (x >= y % 7 && x < y % 7 + y) {
		d->out[6][y][x] = x;
		d->shorts[y][x] = x;
		d->doubles[y][x] = x;
		d->bytes[0][y][x] = x;
	}

	unsigned char byte = d->bytes[1][y][x];

	if (byte > 100)
		byte = byte & 1 ? d->bytes[0][y][x] : 3;
	d->bytes[1][y][x] = byte;
}

__global__ void
visit_all(Data *d, int n)
{
	visit(d, blockIdx.x * blockDim.x + threadIdx.x,
	    blockIdx.y * blockDim.y + threadIdx.y, n);
}

int
main()
{
	static Data start, wanted, got;
	Data *device;
	int failures = 0;

	for (size_t i = 0; i < offsetof(Data, doubles); i++)
		((unsigned char *)&start)[i] = (i * 2654435761u >> 13) & (i % 4 == 3 ? 15 : 255);
	cudaMalloc(&device, sizeof *device);
	for (int n : {1, 31, WIDTH, INT_MAX})
		for (dim3 block : {dim3(32, 2), dim3(12, 5), dim3(3, 7)}) {
			dim3 grid(WIDTH / block.x + 1, HEIGHT / block.y + 1);

			wanted = start;
			for (int i = 0; i < WIDTH * HEIGHT; i++)
				visit(&wanted, i % WIDTH, i / WIDTH, n);
			cudaMemcpy(device, &start, sizeof start, cudaMemcpyDefault);
			visit_all<<<grid, block>>>(device, n);
			if (cudaMemcpy(&got, device, sizeof got, cudaMemcpyDefault) ||
			    memcmp(&got, &wanted, sizeof got)) {
				printf("wrong for %d in blocks of %ux%u\n", n, block.x, block.y);
				failures++;
			}
		}
	return failures;
}
