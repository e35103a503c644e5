// variants: default thread
// Which product of a sum is fused.  Each shape has two candidates, written with
// operations that round as they say, and the first is nvcc's.
#include <stdio.h>

constexpr int THREADS = 256, WORDS = 20, ALL = -1;

#define DEVICE static __device__ inline
DEVICE float mul(float a, float b) { return __fmul_rn(a, b); }
DEVICE double mul(double a, double b) { return __dmul_rn(a, b); }
DEVICE float add(float a, float b) { return __fadd_rn(a, b); }
DEVICE double add(double a, double b) { return __dadd_rn(a, b); }

// a * b + c * d, with the left or the right product fused.
#define LEFT(a, b, c, d) fma(T(a), T(b), mul(T(c), T(d)))
#define RIGHT(a, b, c, d) LEFT(c, d, a, b)

template <class T>
DEVICE T
dot_from(int first, int end, const T *v, T sum)
{
	for (int i = first; i < end; i++)
		sum = fma(v[i], v[i + 8], sum);
	return sum;
}

template <class T>
DEVICE T
orbit(const T *v, bool fused)
{
	T x = 0, y = 0;

	for (int i = 0; i < 8 && add(mul(x, x), mul(y, y)) < 4; i++) {
		T part = fused ? LEFT(x, x, -y, y) : add(mul(x, x), -mul(y, y));

		y = fma(2 * x, y, v[1]);
		x = add(part, v[0]);
	}
	return x;
}

// v holds a thread's inputs, spare takes what else it stores, and n is 8.
#define PARAMETERS const T *v, T a, T b, T c, T d, T *spare, int n
#define ARGUMENTS in + WORDS * t, a, b, c, d, spare + t, n

#define SHAPES(X) \
	X(sum, LEFT(v[0], v[1], v[2], v[3]), RIGHT(v[0], v[1], v[2], v[3]), \
	    return v[0] * v[1] + v[2] * v[3]) \
	X(scaled, LEFT(a, v[0], b, v[1]), RIGHT(a, v[0], b, v[1]), \
	    return a * v[0] + b * v[1]) \
	X(loaded_in_the_other_order, RIGHT(a, v[1], b, v[0]), \
	    LEFT(a, v[1], b, v[0]), T x = v[0], y = v[1]; return a * y + b * x) \
	X(parameters_on_the_right, RIGHT(v[0], v[1], c, d), \
	    LEFT(v[0], v[1], c, d), return v[0] * v[1] + c * d) \
	X(deeper_on_the_left, RIGHT(mul(v[0], a), b, v[0], c), \
	    LEFT(mul(v[0], a), b, v[0], c), T x = v[0]; return x * a * b + x * c) \
	X(difference, LEFT(v[0], v[1], -c, d), RIGHT(v[0], v[1], -c, d), \
	    return v[0] * v[1] - c * d) \
	X(negated_first, RIGHT(-v[0], a, v[1], b), LEFT(-v[0], a, v[1], b), \
	    return -v[0] * a + v[1] * b) \
	X(both_negated, LEFT(-v[0], a, -v[1], b), RIGHT(-v[0], a, -v[1], b), \
	    return -(v[0] * a) - v[1] * b) \
	X(negative_constant, RIGHT(-0.7f, v[0], v[1], b), \
	    LEFT(-0.7f, v[0], v[1], b), return -0.7f * v[0] + v[1] * b) \
	X(grey, fma(v[2], T(0.114f), LEFT(0.299f, v[0], 0.587f, v[1])), \
	    fma(v[2], T(0.114f), RIGHT(0.299f, v[0], 0.587f, v[1])), \
	    return 0.299f * v[0] + 0.587f * v[1] + 0.114f * v[2]) \
	X(squares_from_zero, RIGHT(v[0], v[0], v[1], v[1]), \
	    LEFT(v[0], v[0], v[1], v[1]), T s = 0; s += v[0] * v[0]; \
	    s += v[1] * v[1]; return s) \
	X(also_stored, add(mul(v[0], v[1]), c), fma(v[0], v[1], c), \
	    T p = v[0] * v[1]; *spare = p; return p + c) \
	X(left_also_stored, RIGHT(v[0], a, v[1], b), LEFT(v[0], a, v[1], b), \
	    T p = v[0] * a, q = v[1] * b; *spare = p; return p + q) \
	X(in_two_sums, fma(v[0], v[1], c), add(mul(v[0], v[1]), c), \
	    T p = v[0] * v[1]; *spare = d - p; return p + c) \
	X(minus_itself, T(0), LEFT(v[0], a, -v[0], a), \
	    return v[0] * a - a * v[0]) \
	X(beside_a_rounded_copy, fma(v[0], a, c), add(mul(v[0], a), c), \
	    T x = v[0]; *spare = mul(x, a); return x * a + c) \
	X(from_outside_a_loop, fma(v[0], a, v[7]), add(mul(v[0], a), v[7]), \
	    T p = v[0] * a, s = 0; \
	    _Pragma("unroll 1") for (int i = 0; i < n; i++) *spare = s = p + v[i]; \
	    return s) \
	X(dot, dot_from(0, 8, v, T(0)), \
	    dot_from(2, 8, v, LEFT(v[0], v[8], v[1], v[9])), T s = 0; \
	    for (int i = 0; i < 8; i++) s += v[i] * v[i + 8]; return s) \
	X(dot_from_first_product, \
	    dot_from(2, 8, v, LEFT(v[0], v[8], v[1], v[9])), \
	    dot_from(0, 8, v, T(0)), T s = v[0] * v[8]; \
	    for (int i = 1; i < 8; i++) s += v[i] * v[i + 8]; return s) \
	X(dot_of_unknown_length, dot_from(0, 8, v, T(0)), \
	    dot_from(2, 8, v, LEFT(v[0], v[8], v[1], v[9])), T s = v[0] * v[8]; \
	    for (int i = 1; i < n; i++) s += v[i] * v[i + 8]; return s) \
	X(escape_time, orbit(v, false), orbit(v, true), T x = 0, y = 0; \
	    for (int i = 0; i < n && x * x + y * y < 4; i++) { \
		    T next = x * x - y * y + v[0]; \
		    y = 2 * x * y + v[1]; \
		    x = next; \
	    } return x) \
	X(through_an_array, dot_from(0, 2, v, T(0)), \
	    add(mul(v[0], v[8]), mul(v[1], v[9])), T p[2], s = 0; \
	    for (int i = 0; i < 2; i++) p[i] = v[i] * v[i + 8]; \
	    for (int i = 0; i < 2; i++) s += p[i]; return s)

// Each shape is alone in a kernel, since its neighbours could change it.
#define DEFINE(name, first, second, ...) \
	template <class T> DEVICE T name##_body(PARAMETERS) { __VA_ARGS__; } \
	template <class T> \
	__global__ void name(const T *in, T a, T b, T c, T d, T *spare, int n, \
	    T *out) \
	{ \
		int t = threadIdx.x; \
		out[t] = name##_body(ARGUMENTS); \
	}
SHAPES(DEFINE)

template <class T>
__global__ void
candidates(const T *in, T a, T b, T c, T d, T *out)
{
	const T *v = in + WORDS * threadIdx.x;

	out += threadIdx.x;
#define CANDIDATES(name, first, second, ...) \
	out[0] = first; \
	out[THREADS] = second; \
	out += 2 * THREADS;
	SHAPES(CANDIDATES)
}

template <class T>
static bool
judge(const char *name, const T *got, const T *first, const T *second)
{
	bool is_first = true, is_second = true;

	if (cudaDeviceSynchronize())
		exit(1);
	for (int t = 0; t < THREADS; t++) {
		is_first &= got[t] == first[t];
		is_second &= got[t] == second[t];
	}
	printf("%s, %s: %s\n", name, sizeof(T) == 4 ? "float" : "double",
	    is_first ? is_second ? "both" : "first" : is_second ? "second" : "neither");
	return is_first && !is_second;
}

template <class T>
static int
count_failures(int shapes)
{
	const T a = 0.9, b = 0.7, c = 0.013, d = 1.7;
	T *in, *got, *spare, *want;
	int failures = 0;

#define COUNT(...) +1
	if (cudaMallocManaged(&in, WORDS * THREADS * sizeof(T)) ||
	    cudaMallocManaged(&got, THREADS * sizeof(T)) ||
	    cudaMallocManaged(&spare, THREADS * sizeof(T)) ||
	    cudaMallocManaged(&want, (SHAPES(COUNT)) * 2 * THREADS * sizeof(T)))
		exit(99);
	for (int i = 0; i < WORDS * THREADS; i++)
		in[i] = T(7) / (i * 37 % 101 + 3);
	candidates<<<1, THREADS>>>(in, a, b, c, d, want);
#define RUN(name, ...) \
	if (!shapes--) \
		return failures; \
	name<<<1, THREADS>>>(in, a, b, c, d, spare, 8, got); \
	failures += !judge(#name, got, want, want + THREADS); \
	want += 2 * THREADS;
	SHAPES(RUN)
	return failures;
}

int
main(int argc, char **)
{
	int failures = count_failures<float>(ALL);

	// Doubles follow the same rules.  With an argument, all shapes show that.
	failures += count_failures<double>(argc > 1 ? ALL : 6);
	return failures != 0;
}
