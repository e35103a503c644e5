// A warp prints from nested branches and from loops of uneven length, and its lanes meet again after each.
// not in: thread: the drivers that need telling to use it have no warps to keep in order
#include <cstdio>

__global__ void rows(int count)
{
	int t = threadIdx.x;

	if (t >= 6)
		return;
	for (int r = 0; r < count; r++) {
		if (t < 4) {
			if (t == 0)
				printf("r%d:", r);
			printf(" %d", t * r);
			if (t == 1)
				printf(",");
			printf(".");
		}
		for (int j = 0; j < t % 3; j++)
			printf("j%d", t);
		if (t == 0)
			printf("\n");
	}
	printf("e%d", t);
}

int main()
{
	rows<<<1, 40>>>(3);
	cudaDeviceSynchronize();
	puts("");
}
