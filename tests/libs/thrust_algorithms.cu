// flags: --extended-lambda
// Thrust's selection, keyed algorithms and fancy iterators, against the STL.
#include <algorithm>
#include <numeric>
#include <thrust/binary_search.h>
#include <thrust/copy.h>
#include <thrust/count.h>
#include <thrust/device_vector.h>
#include <thrust/extrema.h>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/permutation_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/sort.h>
#include <thrust/unique.h>

#include "expect.hpp"

template <class T>
static std::vector<T>
fetch(const thrust::device_vector<T> &device, size_t n)
{
	std::vector<T> host(n);

	thrust::copy_n(device.begin(), n, host.begin());
	return host;
}

struct Product {
	__host__ __device__ int operator()(thrust::tuple<int, int> pair) const
	{
		return thrust::get<0>(pair) * thrust::get<1>(pair);
	}
};

int
main()
{
	const int n = 30011, kinds = 500;
	std::vector<int> keys(n), odd, counts(kinds);
	for (int &key : keys) {
		key = rand() % kinds;
		counts[key]++;
		if (key % 2)
			odd.push_back(key);
	}
	thrust::device_vector<int> source(keys.begin(), keys.end()), out(n);

	auto end = thrust::copy_if(source.begin(), source.end(), out.begin(),
	    [] __device__(int key) { return key % 2 != 0; });
	EXPECT(fetch(out, end - out.begin()) == odd);

	EXPECT(thrust::max_element(source.begin(), source.end()) -
		source.begin() ==
	    std::max_element(keys.begin(), keys.end()) - keys.begin());

	auto picked =
	    thrust::make_permutation_iterator(source.begin(), source.rbegin());
	auto products = thrust::make_transform_iterator(
	    thrust::make_zip_iterator(
		thrust::make_tuple(picked, thrust::counting_iterator<int>(0))),
	    Product());
	long long sum = 0;
	for (int i = 0; i < n; i++)
		sum += keys[keys[n - 1 - i]] * i;
	EXPECT(thrust::reduce(products, products + n, 0LL) == sum);

	// Large enough for the radix sort's passes over many blocks.
	thrust::device_vector<float> values(source.begin(), source.end());
	thrust::sort_by_key(source.begin(), source.end(), values.begin());
	std::sort(keys.begin(), keys.end());
	EXPECT(fetch(source, n) == keys);
	EXPECT(
	    fetch(values, n) == std::vector<float>(keys.begin(), keys.end()));

	thrust::reduce_by_key(source.begin(), source.end(),
	    thrust::constant_iterator<int>(1), thrust::make_discard_iterator(),
	    out.begin());
	EXPECT(fetch(out, kinds) == counts);

	// A comparison of one's own selects the merge sort.
	thrust::sort(source.begin(), source.end(),
	    [] __device__(int a, int b) { return a % 7 < b % 7; });
	std::stable_sort(keys.begin(), keys.end(),
	    [](int a, int b) { return a % 7 < b % 7; });
	EXPECT(fetch(source, n) == keys);
	return finish();
}
