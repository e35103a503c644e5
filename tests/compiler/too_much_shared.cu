// More static shared memory than CUDA allows.
__global__ void hoard(int *out) // error: bytes of shared memory
{
	__shared__ int cells[12 * 1024 + 1];

	cells[threadIdx.x] = 1;
	__syncthreads();
	*out = cells[*out];
}

int
main()
{
}
