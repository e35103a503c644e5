// What the header tests share: device buffers, random bits and failures.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

static int failures;

#define EXPECT(condition, ...) \
	do { \
		if (!(condition) && ++failures <= 40) { \
			printf("%s:%d: ", __FILE__, __LINE__); \
			printf(__VA_ARGS__); \
			printf("\n"); \
		} \
	} while (0)

#define MUST(call) \
	do { \
		cudaError_t status = (call); \
		if (status != cudaSuccess) { \
			printf("%s:%d: %s\n", __FILE__, __LINE__, \
			    cudaGetErrorName(status)); \
			exit(1); \
		} \
	} while (0)

// A vector with a twin on the device.
template <class T> struct Buffer : std::vector<T> {
	T *device;

	explicit Buffer(size_t count) : std::vector<T>(count)
	{
		MUST(cudaMalloc(&device, count * sizeof(T)));
	}

	Buffer(const Buffer &) = delete;

	~Buffer() { cudaFree(device); }

	T *
	send()
	{
		MUST(cudaMemcpy(device, this->data(), this->size() * sizeof(T),
		    cudaMemcpyHostToDevice));
		return device;
	}

	void
	receive()
	{
		MUST(cudaGetLastError());
		MUST(cudaMemcpy(this->data(), device, this->size() * sizeof(T),
		    cudaMemcpyDeviceToHost));
	}
};

static inline uint64_t
random_bits()
{
	static uint64_t state = 1;

	state = state * 6364136223846793005u + 1442695040888963407u;
	return (state ^ state >> 32) * 0xd1342543de82ef95u ^ state >> 29;
}

static inline long double
random_between(long double low, long double high)
{
	return low + (high - low) * (random_bits() / 0x1p64L);
}

// Truncates or pads with zeros.
template <class To, class From>
__host__ __device__ inline To
reinterpret(From from)
{
	To to{};

	memcpy((void *)&to, &from,
	    sizeof to < sizeof from ? sizeof to : sizeof from);
	return to;
}

template <class T>
static inline bool
same_real(T a, T b)
{
	return a != a ? b != b : a == b && signbit(a) == signbit(b);
}
