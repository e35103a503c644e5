// Matrices of any type on the device, each beside its value in complex doubles.
#ifndef TESTS_LIBS_GRID_HPP
#define TESTS_LIBS_GRID_HPP

#include <complex>
#include <cublas_v2.h>
#include <functional>

#include "expect.hpp"

// Each library's success is 0.
#define OK(...) EXPECT_SAME((__VA_ARGS__), 0)

typedef std::complex<double> Number;

template <class T>
constexpr bool is_complex =
    std::is_same_v<T, cuComplex> || std::is_same_v<T, cuDoubleComplex>;

template <class T> constexpr cudaDataType type_of = CUDA_R_32F;
#define TYPE_OF(T, code) template <> constexpr cudaDataType type_of<T> = code
TYPE_OF(double, CUDA_R_64F);
TYPE_OF(cuComplex, CUDA_C_32F);
TYPE_OF(cuDoubleComplex, CUDA_C_64F);
TYPE_OF(__half, CUDA_R_16F);
TYPE_OF(__nv_bfloat16, CUDA_R_16BF);
TYPE_OF(signed char, CUDA_R_8I);
TYPE_OF(int, CUDA_R_32I);

template <class T>
static Number
number(T x)
{
	if constexpr (is_complex<T>)
		return {x.x, x.y};
	else
		return sizeof x == 2 ? (float)x : (double)x;
}

template <class T>
static T
rounded(Number x)
{
	if constexpr (is_complex<T>)
		return {decltype(T::x)(x.real()), decltype(T::x)(x.imag())};
	else
		return T(x.real());
}

template <class T> struct Scalar {
	T value;
	Number number;

	Scalar(double x, double y)
	    : value(rounded<T>({x, y})), number(::number(value))
	{
	}
	operator const T *() const
	{
		return &value;
	}
	operator Number() const
	{
		return number;
	}
};

struct Table {
	int rows, columns;
	std::vector<Number> cells;

	Table(int rows, int columns, std::function<Number(int, int)> cell)
	    : rows(rows), columns(columns)
	{
		for (int i = 0; i < rows * columns; i++)
			cells.push_back(cell(i % rows, i / rows));
	}

	Number &operator()(int i, int j)
	{
		return cells[i + j * rows];
	}
	Number operator()(int i, int j) const
	{
		return cells[i + j * rows];
	}

	Table turned(bool conjugate) const
	{
		return Table(columns, rows, [&](int i, int j) {
			return conjugate ? conj((*this)(j, i)) : (*this)(j, i);
		});
	}

	Table operator*(const Table &b) const
	{
		return Table(rows, b.columns, [&](int i, int j) {
			Number sum = 0;

			for (int k = 0; k < columns; k++)
				sum += (*this)(i, k) * b(k, j);
			return sum;
		});
	}

	bool is_near(const Table &other, double tolerance) const
	{
		for (size_t i = 0; i < cells.size(); i++)
			if (!(abs(cells[i] - other.cells[i]) <=
				tolerance * (1 + abs(cells[i]))))
				return false;
		return true;
	}
};

static inline Table
sum(Number alpha, const Table &a, Number beta, const Table &b)
{
	return Table(a.rows, a.columns,
	    [&](int i, int j) { return alpha * a(i, j) + beta * b(i, j); });
}

// The table is the matrix after the operation.  Its integers are small, so
// that sums are exact in any order.
template <class T> struct Grid : Table {
	static constexpr cudaDataType type = type_of<T>;
	static constexpr double PADDING = 77;
	cublasOperation_t op;
	int ld;
	size_t size;
	T *device;

	Grid(int rows, int columns, cublasOperation_t op = CUBLAS_OP_N)
	    : Table(rows, columns,
		  [](int, int) {
			  return Number(rand() % 7 - 3,
			      is_complex<T> ? rand() % 7 - 3 : 0);
		  }),
	      op(op), ld((op ? columns : rows) + 8),
	      size(ld * (op ? rows : columns))
	{
		cudaMalloc(&device, size * sizeof(T));
		upload();
	}

	Grid(const Grid &) = delete;
	~Grid()
	{
		cudaFree(device);
	}
	operator T *() const
	{
		return device;
	}

	size_t place(int i, int j) const
	{
		return op ? j + i * ld : i + j * ld;
	}
	Number stored(Number x) const
	{
		return op == CUBLAS_OP_C ? conj(x) : x;
	}

	void upload()
	{
		std::vector<T> host(size, rounded<T>(PADDING));

		for (int i = 0; i < rows * columns; i++)
			host[place(i % rows, i / rows)] =
			    rounded<T>(stored(cells[i]));
		cudaMemcpy(device, host.data(), size * sizeof(T),
		    cudaMemcpyHostToDevice);
	}

	// The padding must be as it was.
	Table download() const
	{
		std::vector<T> host(size);
		int spoilt = 0;

		cudaMemcpy(host.data(), device, size * sizeof(T),
		    cudaMemcpyDeviceToHost);
		for (size_t i = 0; i < size; i++)
			spoilt += int(i % ld) >= (op ? columns : rows) &&
			    number(host[i]) != PADDING;
		EXPECT(spoilt == 0);
		return Table(rows, columns, [&](int i, int j) {
			return stored(number(host[place(i, j)]));
		});
	}

	// Whether the device now holds this, which the table then follows.
	bool becomes(const Table &wanted, double tolerance = 0)
	{
		Table got = download();
		bool near = got.is_near(wanted, tolerance);

		cells = got.cells;
		return near;
	}
};

// A batch's array of pointers.
template <class T> struct Pointers {
	T **device;

	Pointers(std::initializer_list<T *> all)
	{
		cudaMalloc(&device, all.size() * sizeof(T *));
		cudaMemcpy(device, all.begin(), all.size() * sizeof(T *),
		    cudaMemcpyHostToDevice);
	}

	~Pointers()
	{
		cudaFree(device);
	}
	operator T **() const
	{
		return device;
	}
};

#endif
