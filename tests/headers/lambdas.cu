// flags: --extended-lambda --expt-relaxed-constexpr
// nvcc's traits of lambdas, and the macros of these flags.

#if !defined(__CUDACC_EXTENDED_LAMBDA__) || !defined(__CUDACC_RELAXED_CONSTEXPR__)
#error "a flag did not define its macro"
#endif

#define KIND(...) \
	(__nv_is_extended_device_lambda_closure_type(__VA_ARGS__) + \
	    2 * __nv_is_extended_host_device_lambda_closure_type(__VA_ARGS__))

template <class F> struct Wrapper {
	__device__ void operator()() const {}
};

struct NeverThrows {
	__host__ __device__ int operator()(int x) const noexcept { return x; }
};

template <class F>
__global__ void
apply(F f, int *out)
{
	*out = f(12);
}

int
main()
{
	int *out, four = 4;
	auto device = [=] __device__(int x) { return x + four; };
	auto both = [] __host__ __device__(int x) { return x; };

	static_assert(KIND(decltype(device)) == 1 && KIND(decltype(both)) == 2, "");
	static_assert(KIND(int) == 0 && KIND(Wrapper<decltype(device)>) == 0, "");

	auto quiet_device = [=] __device__(int x) noexcept { return x + four; };
	auto quiet_both = [] __host__ __device__(int x) mutable noexcept { return x; };

	static_assert(KIND(decltype(quiet_device)) == 1 && KIND(decltype(quiet_both)) == 2, "");
	static_assert(KIND(NeverThrows) == 0, "");
	cudaMallocManaged(&out, sizeof *out);
	apply<<<1, 1>>>(device, out);
	return cudaDeviceSynchronize() || *out != 16;
}
