// flags: -O1 -lcufft
// variants: default thread
// cuFFT against the definition of the transform, on the host.  Each form has
// passes of its own.
#include <complex>
#include <cufftXt.h>

#include "expect.hpp"

#define OK(...) EXPECT((__VA_ARGS__) == CUFFT_SUCCESS)

typedef std::complex<double> Number;
typedef std::vector<Number> Numbers;

// Every point of a short transform, and a few of a long one.
static bool
is_checked(size_t k, size_t total)
{
	return total <= 256 || k == 1 || k == total - 1 ||
	    k * 7919 % total < (total < 100000 ? 6 : 2);
}

// Point k of the transform of x, which has the sizes n: a polynomial's value
// along each axis in turn.
static Number
defined(Numbers x, const std::vector<int> &n, size_t k)
{
	size_t inner = x.size();

	for (int length : n) {
		inner /= length;

		Number turn =
		    std::polar(1.0, -2 * M_PI * (k / inner % length) / length);
		for (size_t i = (length - 1) * inner; i-- > 0;)
			x[i] += x[i + inner] * turn;
	}
	return x[0];
}

// One side of a transform.  With a stride, its rows and members are padded.
struct Layout {
	std::vector<int> embed;
	int row, stride, distance;

	Layout(const std::vector<int> &n, int row, int pitch, int stride)
	    : embed(n), row(row), stride(stride ? stride : 1)
	{
		embed.back() = pitch + 2 * !!stride;
		distance = this->stride;
		for (int size : embed)
			distance *= size;
		distance += 2 * stride;
	}

	size_t place(int member, size_t i) const
	{
		return member * distance +
		    (i / row * embed.back() + i % row) * stride;
	}
};

enum Kind {
	COMPLEX,
	REAL
};
enum Way {
	APART,
	IN_PLACE
};

// Forward against the definition, and then back to the input.
template <class T>
static void
round_trip(Kind kind, std::vector<int> n, int batch = 1, Way way = APART,
    int stride = 0)
{
	bool single = sizeof(T) == sizeof(float), real = kind == REAL;
	int last = n.back(), bins = real ? last / 2 + 1 : last,
	    parts = 2 - real;
	Layout time(n, last, real && way == IN_PLACE ? 2 * bins : last, stride);
	Layout spectrum(n, bins, bins, stride + (stride && way == APART));
	size_t total = 1;

	for (int size : n)
		total *= size;

	Twin<T> in(batch * time.distance * parts),
	    out(batch * spectrum.distance * 2);
	Twin<T> &result = way == IN_PLACE ? in : out;
	int types[][2] = {{CUFFT_C2C, CUFFT_C2C}, {CUFFT_R2C, CUFFT_C2R},
	    {CUFFT_Z2Z, CUFFT_Z2Z}, {CUFFT_D2Z, CUFFT_Z2D}};
	cufftHandle plans[2];
	for (int back = 0; back < 2; back++) {
		Layout &from = back ? spectrum : time,
		       &to = back ? time : spectrum;

		OK(cufftPlanMany(&plans[back], n.size(), n.data(),
		    stride ? from.embed.data() : nullptr, from.stride,
		    from.distance, stride ? to.embed.data() : nullptr,
		    to.stride, to.distance,
		    cufftType(types[2 * !single + real][back]), batch));
	}

	double error = 0, most = single ? 2e-5 : 1e-12;
	OK(cufftXtExec(plans[0], in.device, result.device, CUFFT_FORWARD));
	std::vector<T> got = result.download();
	for (int member = 0; member < batch; member += batch / 2 + 1) {
		Numbers x(total);

		for (size_t i = 0; i < total; i++) {
			T *at = &in.host[time.place(member, i) * parts];

			x[i] = Number(at[0], real ? 0 : at[1]);
		}
		for (size_t i = 0; i < total / last * bins; i++) {
			size_t k = i / bins * last + i % bins;
			T *at = &got[spectrum.place(member, i) * 2];

			if (is_checked(i, total / last * bins))
				error += !(abs(Number(at[0], at[1]) -
					       defined(x, n, k)) <
				    (most + 1e-14 * max(last, n[0])) *
					sqrt(total));
		}
	}
	EXPECT(way == IN_PLACE || in.agrees());

	OK(cufftXtExec(plans[1], result.device, in.device, CUFFT_INVERSE));
	got = in.download();
	for (int member = 0; member < batch; member++)
		for (size_t i = 0; i < total; i++)
			for (int part = 0; part < parts; part++)
				got[time.place(member, i) * parts + part] /=
				    total;
	// Padding must be as it was, unless the spectrum lay over it.
	for (size_t i = 0; i < got.size(); i++)
		if (!real || way == APART || int(i % (2 * bins)) < last)
			error += !(fabs(got[i] - in.host[i]) < most);
	if (!EXPECT(error == 0))
		printf(
		    "%zu bytes, kind %d, %zu points, last %d, batch %d, way %d, stride %d\n",
		    sizeof(T), kind, total, last, batch, way, stride);
	for (cufftHandle plan : plans)
		OK(cufftDestroy(plan));
}

template <class T>
static void
all()
{
	for (Kind kind : {COMPLEX, REAL}) {
		for (int n : {1, 2, 3, 4, 7, 16, 22, 37, 64, 210, 256, 343})
			round_trip<T>(kind, {n}, 1 + n % 5 * 17,
			    Way(n % 3 == 1));
		for (int n : {1000, 1009, 4096, 8192, 19845, 65536})
			round_trip<T>(kind, {n}, 1 + n % 3, Way(n % 3 == 1));
		for (Way way : {APART, IN_PLACE}) {
			round_trip<T>(kind, {12, 20}, 3, way);
			round_trip<T>(kind, {1200, 9}, 1, way);
			round_trip<T>(kind, {5, 13, 6}, 2, way);
			round_trip<T>(kind, {32, 1, 64}, 1, way);
		}
		round_trip<T>(kind, {30}, 40, APART, 1);
		round_trip<T>(kind, {4500}, 2, APART, 3);
		round_trip<T>(kind, {6, 11, 8}, 2, APART, 2);
	}
	round_trip<T>(COMPLEX, {10, 300}, 2, IN_PLACE, 2);
	round_trip<T>(COMPLEX,
	    {3 << 17}); // three passes, but for a tile of floats
}

// A matrix's columns, with the program's work area, replayed by a graph.
static void
columns_in_a_graph()
{
	int n = 5000, columns = 3;
	Twin<float> x(2 * n * columns);
	cufftHandle plan;
	cudaStream_t stream;
	cudaGraph_t graph;
	cudaGraphExec_t replay;
	size_t size, same;
	void *work;

	cudaStreamCreate(&stream);
	OK(cufftCreate(&plan));
	OK(cufftSetAutoAllocation(plan, 0));
	OK(cufftMakePlanMany(plan, 1, &n, &n, columns, 1, &n, columns, 1,
	    CUFFT_C2C, columns, &size));
	OK(cufftGetSize(plan, &same));
	EXPECT(size == same);
	cudaMalloc(&work, size + 1);
	OK(cufftSetWorkArea(plan, work));
	OK(cufftSetStream(plan, stream));
	cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
	OK(cufftExecC2C(plan, (float2 *)x.device, (float2 *)x.device,
	    CUFFT_INVERSE));
	EXPECT(cudaStreamEndCapture(stream, &graph) == cudaSuccess);
	EXPECT(x.agrees());
	cudaGraphInstantiate(&replay, graph, 0);
	cudaGraphLaunch(replay, stream);
	cudaGraphLaunch(replay, stream);

	// Two transforms turn a line back to front.
	std::vector<float> got = x.download();
	int wrong = 0;
	for (int i = 0; i < 2 * n * columns; i++)
		wrong +=
		    !(fabs(got[i] / n -
			  x.host[(n - i / (2 * columns)) % n * 2 * columns +
			      i % (2 * columns)]) < 1e-4);
	EXPECT(wrong == 0);
	OK(cufftDestroy(plan));
	cudaFree(work);
}

#define GIVES(status, call) EXPECT_SAME(call, CUFFT_##status)

static void
bad_arguments()
{
	Twin<float> x(64);
	float2 *data = (float2 *)x.device;
	int n[] = {4, 4, 4, 4}, small[] = {4, 3};
	cufftHandle plan;

	GIVES(INVALID_SIZE, cufftPlan1d(&plan, 0, CUFFT_C2C, 1));
	GIVES(INVALID_SIZE, cufftPlan1d(&plan, 8, CUFFT_C2C, -1));
	GIVES(INVALID_SIZE, cufftPlan2d(&plan, 8, -8, CUFFT_R2C));
	GIVES(INVALID_TYPE, cufftPlan1d(&plan, 8, cufftType(1), 1));
	GIVES(INVALID_VALUE, cufftPlan1d(nullptr, 8, CUFFT_C2C, 1));
	GIVES(INVALID_VALUE,
	    cufftPlanMany(&plan, 4, n, 0, 1, 0, 0, 1, 0, CUFFT_C2C, 1));
	GIVES(INVALID_VALUE,
	    cufftPlanMany(&plan, 1, n, n, 0, 4, n, 1, 4, CUFFT_C2C, 1));
	GIVES(INVALID_SIZE,
	    cufftPlanMany(&plan, 2, n, n, 1, 16, small, 1, 16, CUFFT_C2C, 1));
	GIVES(INVALID_SIZE,
	    cufftPlan3d(&plan, 1 << 20, 1 << 20, 1 << 20, CUFFT_C2C));

	OK(cufftCreate(&plan));
	GIVES(INVALID_PLAN, cufftExecC2C(plan, data, data, CUFFT_FORWARD));
	OK(cufftDestroy(plan));
	OK(cufftPlan1d(&plan, 8, CUFFT_C2C, 1));
	GIVES(INVALID_VALUE, cufftExecC2C(plan, nullptr, data, CUFFT_FORWARD));
	GIVES(INVALID_VALUE, cufftExecC2C(plan, data, data, 0));
	GIVES(EXEC_FAILED, cufftExecR2C(plan, x.device, data));
	OK(cufftDestroy(plan));
	GIVES(INVALID_PLAN, cufftExecC2C(plan, data, data, CUFFT_FORWARD));
	GIVES(INVALID_PLAN, cufftDestroy(plan));
	OK(cufftPlan1d(&plan, 8, CUFFT_R2C, 1));
	GIVES(INVALID_VALUE, cufftExecR2C(plan, x.device + 1, data + 8));
	OK(cufftDestroy(plan));
	EXPECT(x.agrees());
}

int
main()
{
	all<float>();
	// PoCL takes long to build a tile, and both precisions share its code.
	if (!getenv("HEDDLE_FORM"))
		all<double>();
	columns_in_a_graph();
	bad_arguments();
	return finish();
}
