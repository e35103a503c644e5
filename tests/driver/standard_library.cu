// flags: -std=c++20
// The latest standard, with all of its library, on a precompiled header.
#include <bits/stdc++.h>

using namespace std;

template <floating_point T> struct box {
	T value;
};

__global__ void
kernel(box<float> *out, integral auto count)
{
	new (out) box<float>{.value = sqrt(16.0f) + max(count, 1)};
}

int
main()
{
	box<float> *result;

	cudaMallocManaged(&result, sizeof *result);
	kernel<<<1, 1>>>(result, 3);
	return cudaDeviceSynchronize() || result->value != sqrt(49.0f);
}
