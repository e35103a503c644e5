// Code that is full of bounds tests, values that cross barriers, and sums for which
// warps run abreast, against the same code on the host.  Some warps take each
// shortcut, and some leave it midway.
#include <limits.h>
#include <stdio.h>
#include <string.h>

constexpr int WIDTH = 150, HEIGHT = 6, BLOCK = 96;

struct Data {
	int in[HEIGHT][WIDTH], out[7][HEIGHT][WIDTH];
	int3 points[HEIGHT][WIDTH];
};

__host__ __device__ void
visit(Data *d, int x, int y, int radius, unsigned far)
{
	if (x >= WIDTH || y >= HEIGHT)
		return;

	const int *row = d->in[y];
	int sum = x == 70 ? 5 : 1;

	for (int i = -radius; i <= radius; i++)
		if (x + i >= 0 && x + i < WIDTH)
			sum += row[x + i] * i;
	// These wrap within a warp, and compare with the greatest numbers.
	if (x + far < 40u)
		sum += row[x];
	if ((int)(x + far + INT_MIN) > INT_MAX - radius)
		sum -= 3 * row[x];
	if (x + far > far + 99)
		sum ^= row[x];
	// A warp that started again would add twice.
	for (int i = 0; i < radius; i++) {
		if (x + i < 100)
			sum += row[x + i];
		d->out[0][y][x] += sum;
	}
	d->out[1][y][x] += x > 40 ? row[x - 1] : sum;

	int3 &point = d->points[y][x];

	point.x += sum;
	point.y += point.z;
	point.z += point.x;
}

__global__ void
visit_all(Data *d, int radius, unsigned far)
{
	visit(d, blockIdx.x * blockDim.x + threadIdx.x,
	    blockIdx.y * blockDim.y + threadIdx.y, radius, far);
}

// One trip's a and b trade places, and its c is used after the next c is made.
__host__ __device__ void
step(int &a, int &b, int &c, int &sum, const int *tile, int t, int trip)
{
	int old_a = a, old_c = c;

	a = b + tile[t / 8 * 8 + 3];
	b = old_a;
	c = c * 3 + tile[(t / 16 * 16 + trip) | 4];
	sum += c - old_c;
	if (t > 0 && t < 80)
		sum += t < 50 ? tile[t - 1] : tile[t + 1];
}

__global__ void
carry(Data *d, int trips)
{
	__shared__ int tile[BLOCK];
	int t = threadIdx.x, a = t, b = 1, c = 2, sum = 0;

	for (int i = 0; i < trips; i++) {
		tile[t] = d->in[i][t];
		__syncthreads();
		step(a, b, c, sum, tile, t, i);
		for (int k = 0; k < trips; k++)
			d->out[4][0][t] += tile[k];
		__syncthreads();
	}
	d->out[2][0][t] = a - b;
	d->out[3][0][t] = c + sum;
}

static void
carry_on_host(Data *d, int trips)
{
	for (int t = 0; t < BLOCK; t++) {
		int a = t, b = 1, c = 2, sum = 0;

		for (int i = 0; i < trips; i++) {
			step(a, b, c, sum, d->in[i], t, i);
			for (int k = 0; k < trips; k++)
				d->out[4][0][t] += d->in[i][k];
		}
		d->out[2][0][t] = a - b;
		d->out[3][0][t] = c + sum;
	}
}

// Rows run abreast, but for those that part at the last row or column.
__host__ __device__ void
multiply(Data *d, int x, int y, int trips)
{
	if (x >= WIDTH || y >= HEIGHT - 1)
		return;

	int sum = 0;

	for (int k = 0; k < trips; k++)
		sum += d->in[y][k] * d->in[k][x];
	d->out[5][y][x] += sum;
}

__global__ void
multiply_all(Data *d, int trips)
{
	multiply(d, blockIdx.x * blockDim.x + threadIdx.x,
	    blockIdx.y * blockDim.y + threadIdx.y, trips);
}

__global__ void
multiply_tiles(Data *d, int trips)
{
	__shared__ int tile[HEIGHT][32];
	int x = threadIdx.x, y = threadIdx.y, sum = 0;

	tile[y][x] = d->in[y][x];
	__syncthreads();
	for (int k = 0; k < trips; k++)
		sum += tile[y][k] * tile[k % 2][x];
	d->out[6][y][x] += sum;
}

static void
run_on_host(Data *d, dim3 block, int radius, unsigned far)
{
	for (int y = 0; y < HEIGHT; y++)
		for (int x = 0; x < WIDTH; x++) {
			visit(d, x, y, radius, far);
			multiply(d, x, y, radius);
			for (int k = 0; k < radius && x < block.x && y < block.y; k++)
				d->out[6][y][x] += d->in[y][k] * d->in[k % 2][x];
		}
	carry_on_host(d, radius);
}

int
main()
{
	static Data start, wanted, got;
	Data *device;
	int failures = 0;

	for (size_t i = 0; i < sizeof start / sizeof(int); i++)
		((int *)&start)[i] = i * 2654435761u >> 22;
	cudaMalloc(&device, sizeof *device);
	for (int radius : {0, 1, 5})
		for (unsigned far : {0u, -50u, -64u, -100u})
			for (dim3 block : {dim3(32, 2), dim3(16, 3), dim3(16, 4), dim3(20, 6)}) {
				dim3 grid(WIDTH / block.x + 1, HEIGHT / block.y + 1);

				wanted = start;
				run_on_host(&wanted, block, radius, far);
				cudaMemcpy(device, &start, sizeof start, cudaMemcpyDefault);
				visit_all<<<grid, block>>>(device, radius, far);
				multiply_all<<<grid, block>>>(device, radius);
				multiply_tiles<<<1, block>>>(device, radius);
				carry<<<1, BLOCK>>>(device, radius);
				if (cudaMemcpy(&got, device, sizeof got, cudaMemcpyDefault) ||
				    memcmp(&got, &wanted, sizeof got)) {
					printf("wrong for %d and %u in blocks of %ux%u\n", radius, far, block.x, block.y);
					failures++;
				}
			}
	return failures;
}
