// Each way that a warp reaches memory, in block shapes that select each
// variant, against the same code run on the host.
#include <stdio.h>
#include <string.h>

constexpr int WIDTH = 75, HEIGHT = 21, CELLS = WIDTH * HEIGHT;

struct Data {
	int in[4 * CELLS], out[CELLS][8];
	int4 quads[CELLS];
	short3 triples[CELLS];
	longlong2 pairs[CELLS];
	unsigned char bytes[CELLS];
};

__host__ __device__ void
visit(Data *d, int x, int y, int width, unsigned bias)
{
	if (x >= width || y >= HEIGHT)
		return;

	int at = y * width + x, *out = d->out[at];
	int4 quad = d->quads[at];

	// An inactive first lane, whose unsigned index wraps.
	if (x > 0)
		out[0] = d->in[(unsigned)x - 1];
	out[1] = d->in[min(max(x - 2, 0), width - 5)] + d->in[x ^ 5];
	out[2] = d->in[x * (HEIGHT - y) + y] + d->in[(width - x) * width];
	out[3] = d->in[2 * at + 1] - d->in[4 * at + 3];
	// An index past 2^31, from a base far below the array.
	out[4] = (d->in - (size_t)bias)[bias + (unsigned)d->in[at] % 99];
	out[5] = x + bias < (unsigned)y + 0xfffffff0u;
	// Rows and columns from a flat index, and division by a variable.
	out[6] = d->in[at / width * 3 + y] +
	    d->in[(unsigned)at % width + 2 * y];
	out[7] = (int)(quad.x * 512u) / (y + 1) + quad.y * 512u % (y + 1) +
	    ((long long)quad.z << y) / (x + 1);
	d->quads[at] = make_int4(quad.w, quad.x + quad.y, quad.z, at);
	d->triples[at] = make_short3(d->in[3 * at], d->in[3 * at + 2], x);
	d->pairs[at] = make_longlong2(y, ((unsigned char *)d->in)[3 * at + 1]);
	d->bytes[CELLS - 1 - at] = d->in[at];
}

__global__ void
visit_all(Data *d, int width, unsigned bias)
{
	visit(d, blockIdx.x * blockDim.x + threadIdx.x,
	    blockIdx.y * blockDim.y + threadIdx.y, width, bias);
}

int
main()
{
	static Data start, wanted, got;
	const unsigned bias = 0xffffff00;
	Data *device;
	int failures = 0;

	for (int i = 0; i < 4 * CELLS; i++)
		((int *)start.quads)[i] = start.in[i] = i * 2654435761u >> 9;
	wanted = start;
	for (int i = 0; i < CELLS; i++)
		visit(&wanted, i % WIDTH, i / WIDTH, WIDTH, bias);
	cudaMalloc(&device, sizeof *device);
	for (dim3 block : {dim3(32, 2), dim3(12, 5), dim3(3, 7)}) {
		dim3 grid(WIDTH / block.x + 1, HEIGHT / block.y + 1);

		cudaMemcpy(device, &start, sizeof start, cudaMemcpyDefault);
		visit_all<<<grid, block>>>(device, WIDTH, bias);
		if (cudaMemcpy(&got, device, sizeof got, cudaMemcpyDefault) ||
		    memcmp(&got, &wanted, sizeof got)) {
			printf("wrong in blocks of %ux%u\n", block.x, block.y);
			failures++;
		}
	}
	return failures;
}
