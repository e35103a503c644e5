// Inlining would make 2 to the power of 40 copies.
template <int Depth>
__device__ void
fan(volatile int *cell) // error: the function is too large
{
	*cell = Depth;
	if constexpr (Depth > 0) {
		fan<Depth - 1>(cell);
		fan<Depth - 1>(cell);
	}
}

__global__ void
explode(int *cell)
{
	fan<40>(cell);
}

int
main()
{
}
