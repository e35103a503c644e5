// variants: default thread thread+buffers
// A kernel sees each change to a __constant__ variable, however it is made and
// whether or not a launch passes the variable by value.
#include <stdio.h>
#include <string.h>

constexpr int WORDS = 100, THREADS = 64, ROUNDS = 4;

__device__ int before[3] = {1, 2, 3};
__constant__ int too_large[5000] = {0, 4};
__constant__ int table[WORDS];
__constant__ struct {
	char tag;
	double scale;
	const int *last;
} settings = {5, 2, &before[2]};

__global__ void
look_up(int *out, int index)
{
	out[threadIdx.x] = table[threadIdx.x] +
	    (int)(table[index] * settings.scale) + settings.tag +
	    *settings.last + too_large[index % 2];
}

__global__ void
fill(int *words, int first)
{
	words[threadIdx.x] = first + threadIdx.x;
}

enum Way { SYNCHRONOUS, ASYNCHRONOUS, PINNED, DEVICE, GRAPH, KERNEL, WAYS };

static void
change(Way way, int first, cudaStream_t stream)
{
	static int words[WORDS];
	int *other;
	cudaGraph_t graph;
	cudaGraphExec_t executable;

	for (int i = 0; i < WORDS; i++)
		words[i] = first + i;
	if (way == SYNCHRONOUS) {
		cudaMemcpyToSymbol(table, words, 8);
		cudaMemcpyToSymbol(table, words + 2, sizeof words - 8, 8);
	} else if (way == ASYNCHRONOUS) {
		cudaMemcpyToSymbolAsync(table, words, sizeof words, 0,
		    cudaMemcpyHostToDevice, stream);
		memset(words, 0, sizeof words);
	} else if (way == KERNEL) {
		cudaGetSymbolAddress((void **)&other, table);
		fill<<<1, WORDS, 0, stream>>>(other, first);
	} else {
		if (way == PINNED)
			cudaMallocHost(&other, sizeof words);
		else
			cudaMalloc(&other, sizeof words);
		fill<<<1, WORDS, 0, stream>>>(other, first);
		if (way == GRAPH)
			cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
		cudaMemcpyToSymbolAsync(table, other, sizeof words, 0,
		    cudaMemcpyDefault, stream);
		if (way == GRAPH) {
			cudaStreamEndCapture(stream, &graph);
			cudaGraphInstantiateWithFlags(&executable, graph, 0);
			cudaGraphLaunch(executable, stream);
		}
	}
}

// Every other change is one whose bytes the host sees.
static int
count_wrong(Way way)
{
	int results[ROUNDS][THREADS], *out, wrong = 0;
	cudaStream_t stream;

	if (cudaDeviceReset() || cudaMalloc(&out, sizeof results) ||
	    cudaStreamCreate(&stream))
		exit(99);
	for (int round = 0; round < ROUNDS; round++) {
		change(round % 2 ? way : SYNCHRONOUS, round, stream);
		look_up<<<1, THREADS, 0, stream>>>(out + round * THREADS, 77);
	}
	wrong += cudaMemcpy(results, out, sizeof results, cudaMemcpyDefault) ||
	    cudaGetLastError();
	for (int round = 0; round < ROUNDS; round++)
		for (int t = 0; t < THREADS; t++)
			wrong += results[round][t] != t + 3 * round + 166;
	return wrong;
}

int
main()
{
	int failures = 0;

	for (int way = 0; way < WAYS; way++) {
		int wrong = count_wrong((Way)way);

		printf("way %d: %d wrong\n", way, wrong);
		failures += wrong != 0;
	}
	return failures != 0;
}
