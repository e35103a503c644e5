/* Forward transforms of a few points, in registers. */

/* cos(2 pi k / n), by Taylor's series for the sine of at most a right angle. */
constexpr __host__ __device__ double
cosine(int k, int n)
{
	k = (k % n + n) % n;
	k = k > n - k ? n - k : k;

	double x = 1.5707963267948966 * (n - 4 * k) / n, sum = 1;
	for (int i = 24; i > 0; i -= 2)
		sum = 1 - sum * x * x / (i * (i + 1));
	return sum * x;
}

template <class T, int K, int N> struct Angle {
	static constexpr T cos = cosine(K, N), sin = cosine(4 * K - N, 4 * N);
};

/* For an odd N, points k and N - k share their products. */
template <int N, class T>
DEVICE void
odd_butterfly(Complex<T> *v)
{
	Complex<T> first = v[0], sums[N / 2], differences[N / 2];

	each<N / 2>([&](auto j) {
		sums[j] = v[j + 1] + v[N - 1 - j];
		differences[j] = (v[j + 1] - v[N - 1 - j]).times_minus_i();
		v[0] = v[0] + sums[j];
	});
	each<N / 2>([&](auto k) {
		Complex<T> even = first, odd;

		each<N / 2>([&](auto j) {
			typedef Angle<T, (j + 1) * (decltype(k)::value + 1), N>
			    A;
			Complex<T> term = differences[j] * A::sin;

			even = even + sums[j] * A::cos;
			odd = j == 0 ? term : odd + term;
		});
		v[k + 1] = even + odd;
		v[N - 1 - k] = even - odd;
	});
}

/* For a power of two, the results' indices have their bits reversed. */
template <int N, class T>
DEVICE void
butterfly(Complex<T> *v)
{
	if constexpr (N % 2 == 0) {
		each<N / 2>([&](auto j) {
			typedef Angle<T, j, N> A;
			Complex<T> rest = v[j] - v[j + N / 2];

			v[j] = v[j] + v[j + N / 2];
			v[j + N / 2] = j == 0 ? rest
			    : 4 * j == N      ? rest.times_minus_i()
					 : rest * Complex<T>{A::cos, -A::sin};
		});
		butterfly<N / 2>(v);
		butterfly<N / 2>(v + N / 2);
	} else if constexpr (N > 1) {
		odd_butterfly<N>(v);
	}
}
