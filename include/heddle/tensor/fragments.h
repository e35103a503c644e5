/*
 * tensor/ holds wmma, which is written on PTX's mma.sync and ldmatrix.  This file
 * has the fragments, and how they are loaded and stored.
 *
 * A fragment is made of that instruction's tiles, so its elements are where they
 * are on NVIDIA's GPUs.  A tile has 8 lines, and lane 4g + t holds the t'th quarter
 * of line g: one word of an operand, or two sums.  The lines of A are its rows, and
 * those of B its columns.
 *
 * The instruction has 16 lines of its left operand and 8 of its right.  So in the
 * shape 8 by 32, B is the left one, and the lines of the sums are columns.
 */
#ifndef HEDDLE_TENSOR_FRAGMENTS_H
#define HEDDLE_TENSOR_FRAGMENTS_H

namespace nvcuda
{
namespace wmma
{

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
namespace precision
{
struct tf32;
}
enum layout_t {
	mem_row_major,
	mem_col_major
};

} // namespace wmma
} // namespace nvcuda

namespace __heddle
{
namespace tensor
{

using namespace nvcuda::wmma;

template <class T> struct stored : identity<T> {
};
template <> struct stored<precision::tf32> : identity<float> {
};
template <> struct stored<char> : identity<signed char> {
};

template <class _Use, int _M, int _N, int _K, class T> struct shape {
	typedef typename stored<T>::type element;
	/* What a lane holds of a tile's line, if that is of an operand. */
	typedef typename piece<sizeof(element) == 8 ? 8 : 4>::type word;

	static constexpr bool sums = __is_same(_Use, accumulator);
	static constexpr bool is_a = __is_same(_Use, matrix_a);
	static constexpr bool swapped = _M < _N;
	static constexpr int per_tile =
	    sums ? 2 : sizeof(word) / sizeof(element);
	/* In tiles: across the lines, and along them. */
	static constexpr int down = ((sums ? swapped : !is_a) ? _N : _M) / 8;
	static constexpr int along =
	    (sums ? (swapped ? _M : _N) : _K) / (4 * per_tile);
	/* The tiles that follow each other down, before the next along. */
	static constexpr int run =
	    (sums || is_a != swapped) && down > 1 ? 2 : 1;
	static constexpr int tiles = down * along;
	/* An operand of halves always has 16, so some are there twice. */
	static constexpr int elements =
	    !sums && __is_same(T, __half) ? 16 : tiles * per_tile;

	static_assert(sizeof(element) == 8 ? _M == 8 && _N == 8 && _K == 4
		: _K == 8 ? _M == 16 && _N == 16 && __is_same(element, float) &&
		    sums != __is_same(T, precision::tf32)
			  : _K == 16 && _M * _N == 256 && _M % 8 == 0 &&
		    _N % 8 == 0 && (sums || sizeof(element) < 4),
	    "wmma has no fragment of this shape and type");

	static __HEDDLE_DEVICE unsigned first_line(unsigned tile)
	{
		return 8 * (tile / (run * along) * run + tile % run);
	}

	static __HEDDLE_DEVICE unsigned first_place(unsigned tile)
	{
		return tile / run % along * 4 * per_tile;
	}

	/* Of a lane's first element in a tile, where lines are so far apart. */
	static __HEDDLE_DEVICE size_t offset(unsigned tile, unsigned line_step,
	    unsigned place_step)
	{
		unsigned lane = __heddle_lane();

		return (size_t)(lane / 4 * line_step +
			   lane % 4 * per_tile * place_step) +
		    (first_line(tile) * line_step +
			first_place(tile) * place_step);
	}
};

} // namespace tensor
} // namespace __heddle

namespace nvcuda
{
namespace wmma
{

template <class _Use, int _M, int _N, int _K, class T, class _Layout = void>
struct alignas(8) fragment {
	typedef __heddle::tensor::shape<_Use, _M, _N, _K, T> __shape;
	typedef T element_type;
	typedef typename __shape::element storage_element_type;
	enum {
		num_elements = __shape::elements,
		num_storage_elements = num_elements
	};

	storage_element_type x[num_elements];
};

} // namespace wmma
} // namespace nvcuda

namespace __heddle
{
namespace tensor
{

/* NVIDIA's GPUs read the tiles from shared memory with one instruction. */
template <class Shape>
__HEDDLE_DEVICE bool
load_shared(void *to, const void *from, unsigned step, bool by_lines)
{
	if (Shape::sums ||
	    (sizeof(typename Shape::element) != 2 && !by_lines) ||
	    sizeof(typename Shape::element) == 8 || __heddle_vectorized() ||
	    !__heddle_has_ptx(75) || !__isShared(from))
		return false;

	unsigned words[8];

#pragma unroll
	for (unsigned first = 0; first < Shape::tiles; first += 4) {
		unsigned tile = first + __heddle_lane() / 8 % Shape::tiles;
		unsigned line = Shape::first_line(tile),
			 place = Shape::first_place(tile);
		unsigned at = (unsigned)__cvta_generic_to_shared(from) +
		    (unsigned)sizeof(typename Shape::element) *
			(((by_lines ? line : place) + __heddle_lane() % 8) *
				step +
			    (by_lines ? place : line));
		unsigned *w = words + first;

#define __HEDDLE_LOAD_TILES(trans) \
	asm volatile("ldmatrix.sync.aligned.m8n8.x4" trans \
		     ".shared.b16 {%0, %1, %2, %3}, [%4];" \
	    : "=r"(w[0]), "=r"(w[1]), "=r"(w[2]), "=r"(w[3]) \
	    : "r"(at) \
	    : "memory")
		if (by_lines)
			__HEDDLE_LOAD_TILES("");
		else
			__HEDDLE_LOAD_TILES(".trans");
#undef __HEDDLE_LOAD_TILES
	}
	__builtin_memcpy(to, words, 4 * Shape::tiles);
	return true;
}

/* What a lane holds of a tile, as one access. */
template <class Shape>
struct alignas(sizeof(typename Shape::element) * Shape::per_tile) quarter {
	typename Shape::element x[Shape::per_tile];
};

/* Of 16-bit elements: whole words are read, and the lanes then swap halves. */
template <class Shape, class T>
__HEDDLE_DEVICE void
load_transposed(T *to, const T *from, unsigned tile, unsigned step)
{
	unsigned lane = __heddle_lane();
	unsigned word = *(const piece<4>::type *)(from +
	    (size_t)(lane / 4 * step + lane % 4 * 2) +
	    (Shape::first_place(tile) * step + Shape::first_line(tile)));

	asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %0;" : "+r"(word));
	__builtin_memcpy((void *)to, &word, sizeof word);
}

/* by_lines says that the elements of a line are neighbours in memory. */
template <class Shape, class T>
__HEDDLE_DEVICE void
load(T *x, const T *from, unsigned step, bool by_lines)
{
	const int own = Shape::tiles * Shape::per_tile;

	if (!load_shared<Shape>(x, from, step, by_lines)) {
		__heddle_sync_warp(~0u);
#pragma unroll
		for (unsigned tile = 0; tile < Shape::tiles; tile++) {
			T *to = x + tile * Shape::per_tile;

			if (by_lines) {
				__builtin_memcpy((void *)to,
				    (const quarter<Shape> *)(from +
					Shape::offset(tile, step, 1)),
				    sizeof(quarter<Shape>));
				continue;
			}
			if (sizeof(T) == 2) {
				load_transposed<Shape>(to, from, tile, step);
				continue;
			}
#pragma unroll
			for (unsigned i = 0; i < Shape::per_tile; i++)
				to[i] = from[Shape::offset(tile, 1, step) +
				    i * step];
		}
	}
#pragma unroll
	for (int i = own; i < Shape::elements; i++)
		x[i] = x[i - own];
}

} // namespace tensor
} // namespace __heddle

namespace nvcuda
{
namespace wmma
{

#define __HEDDLE_ELEMENT typename __heddle::tensor::stored<T>::type

template <class _Use, int _M, int _N, int _K, class T, class _Layout>
__HEDDLE_DEVICE void
fill_fragment(fragment<_Use, _M, _N, _K, T, _Layout> &f,
    const __HEDDLE_ELEMENT &value)
{
#pragma unroll
	for (int i = 0; i < f.num_elements; i++)
		f.x[i] = value;
}

template <class _Use, int _M, int _N, int _K, class T, class _Layout>
__HEDDLE_DEVICE void
load_matrix_sync(fragment<_Use, _M, _N, _K, T, _Layout> &f,
    const __HEDDLE_ELEMENT *from, unsigned step)
{
	typedef __heddle::tensor::shape<_Use, _M, _N, _K, T> shape;

	static_assert(!shape::sums && !__is_same(_Layout, void),
	    "an accumulator is loaded with a layout, and an operand has its own");
	__heddle::tensor::load<shape>(f.x, from, step,
	    shape::is_a == __is_same(_Layout, row_major));
}

template <int _M, int _N, int _K, class T>
__HEDDLE_DEVICE void
load_matrix_sync(fragment<accumulator, _M, _N, _K, T> &f,
    const __HEDDLE_ELEMENT *from, unsigned step, layout_t layout)
{
	typedef __heddle::tensor::shape<accumulator, _M, _N, _K, T> shape;

	__heddle::tensor::load<shape>(f.x, from, step,
	    shape::swapped != (layout == mem_row_major));
}

/* Programs read the result with no barrier of their own, as they can on a GPU. */
template <int _M, int _N, int _K, class T>
__HEDDLE_DEVICE void
store_matrix_sync(__HEDDLE_ELEMENT *to,
    const fragment<accumulator, _M, _N, _K, T> &f, unsigned step,
    layout_t layout)
{
	typedef __heddle::tensor::shape<accumulator, _M, _N, _K, T> shape;
	typedef __heddle::tensor::quarter<shape> quarter;

	__heddle_sync_warp(~0u);
#pragma unroll
	for (unsigned tile = 0; tile < shape::tiles; tile++) {
		const T *x = f.x + 2 * tile;

		if (shape::swapped != (layout == mem_row_major)) {
			*(quarter *)(to + shape::offset(tile, step, 1)) = {
			    {x[0], x[1]}};
		} else {
			to[shape::offset(tile, 1, step)] = x[0];
			to[shape::offset(tile, 1, step) + step] = x[1];
		}
	}
	__heddle_sync_warp(~0u);
}

#undef __HEDDLE_ELEMENT

static __HEDDLE_DEVICE float
__float_to_tf32(float x)
{
	unsigned bits;

	asm("cvt.rna.tf32.f32 %0, %1;" : "=r"(bits) : "f"(x));
	return __uint_as_float(bits);
}

} // namespace wmma
} // namespace nvcuda

#endif
