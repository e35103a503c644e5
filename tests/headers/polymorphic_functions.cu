// nvstd::function, on the host and in a kernel.
#include <nvfunctional>

#include "harness.h"

// Counts its living copies.  With 100 words it is kept on the heap.
template <int words> struct Counted {
	int *alive, filler[words];

	__host__ __device__ Counted(int *alive) : alive(alive) { filler[words - 1] = words, ++*alive; }
	__host__ __device__ Counted(const Counted &other) : Counted(other.alive) {}
	__host__ __device__ ~Counted() { --*alive; }
	__host__ __device__ int operator()(int x) const { return x + filler[words - 1]; }
};

__host__ __device__ int
twice(int x)
{
	return 2 * x;
}

// Returns the number of the first step that fails, or 0.
__host__ __device__ int
steps(int x)
{
	int alive = 0, (*none)(int) = nullptr;
	{
		nvstd::function<int(int)> a = twice, b, c = none;

		if (a(x) != 2 * x || b || c != nullptr || nullptr == a)
			return 1;
		b = Counted<1>(&alive);
		c = Counted<100>(&alive);
		a = c;
		if (alive != 3 || a(x) != x + 100)
			return 2;
		swap(b, c);
		a = [=](int y) { return x * y; };
		if (alive != 2 || a(3) != 3 * x || b(x) != x + 100 || c(x) != x + 1)
			return 3;

		nvstd::function<void(short)> discards = c;
		discards(1);
		if (alive != 3)
			return 4;
	}
	return alive ? 5 : 0;
}

__device__ int
only_on_device()
{
	return 7;
}

__global__ void
run(int *failed)
{
	nvstd::function<int()> by_name = only_on_device, by_lambda = [] { return only_on_device(); };

	failed[threadIdx.x] = by_name() + by_lambda() != 14 ? 6 : steps(threadIdx.x);
}

int
main()
{
	Buffer<int> failed(40);
	nvstd::function<int()> only_on_host = [] { return atoi("7"); };

	EXPECT(only_on_host() == 7 && !steps(5), "step %d on the host", steps(5));
	run<<<1, 40>>>(failed.send());
	failed.receive();
	for (int step : failed)
		EXPECT(!step, "step %d in a kernel", step);
	return failures != 0;
}
