// What only another file could define is refused where it is used.
__device__ int elsewhere(int);

__global__ void
call(int *out)
{
	*out = elsewhere(1); // error: undefined device function
}

int
main()
{
}
