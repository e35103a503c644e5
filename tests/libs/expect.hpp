// Checks that count their failures, and arrays that both sides can read.
#ifndef TESTS_LIBS_EXPECT_HPP
#define TESTS_LIBS_EXPECT_HPP

#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>
#include <vector>

#define EXPECT(condition) expect_at((condition), #condition, __FILE__, __LINE__)

// For statuses, so that a failure shows the one that came.
#define EXPECT_SAME(got, wanted) \
	do { \
		long long came = (got); \
		if (!expect_at(came == (wanted), #got " == " #wanted, __FILE__, \
			__LINE__)) \
			printf("it is %lld\n", came); \
	} while (0)

static int failures;

static inline bool
expect_at(bool holds, const char *text, const char *file, int line)
{
	if (!holds && failures++ < 20)
		printf("%s:%d: failed: %s\n", file, line, text);
	return holds;
}

static inline int
finish()
{
	EXPECT(cudaDeviceSynchronize() == cudaSuccess);
	EXPECT(cudaGetLastError() == cudaSuccess);
	return failures != 0;
}

// A test works out in host what the device's copy should become.
template <class T> struct Twin {
	std::vector<T> host;
	T *device = nullptr;

	// Small integers, so that sums are exact in any order.
	explicit Twin(size_t n) : host(n)
	{
		for (T &value : host)
			value = T(rand() % 9 - 4);
		EXPECT(cudaMalloc(&device, n * sizeof(T)) == cudaSuccess);
		upload();
	}

	Twin(const Twin &) = delete;
	~Twin()
	{
		cudaFree(device);
	}

	void upload()
	{
		cudaMemcpy(device, host.data(), host.size() * sizeof(T),
		    cudaMemcpyHostToDevice);
	}

	std::vector<T> download() const
	{
		std::vector<T> copy(host.size());

		cudaMemcpy(copy.data(), device, copy.size() * sizeof(T),
		    cudaMemcpyDeviceToHost);
		return copy;
	}

	bool agrees() const
	{
		return download() == host;
	}
};

#endif
