/*
 * Texture sampling in software.  The format and the modes are read at run time,
 * but are the same for every thread, so the branches on them are uniform.
 * Most textures are plain: each texel is a T in memory, as the kernel wants it.
 */
#ifndef HEDDLE_DEVICE_TEXTURE_SAMPLE_H
#define HEDDLE_DEVICE_TEXTURE_SAMPLE_H

#include "../half/formats.h"
#include "texture_layout.h"

namespace __heddle {

typedef const __heddle_texture &sampler;

/* Up to four channels, each an int or the bits of a float. */
template <class T> struct channels {
	enum { number = texel<T>::channels };
	static_assert(number > 0, "a texture cannot return this type");
	unsigned word[number];

	__HEDDLE_DEVICE T
	result() const
	{
		typename texel<T>::channel values[number];

		for (int c = 0; c < number; c++)
			__builtin_memcpy(&values[c], &word[c], sizeof values[c]);
		return __builtin_bit_cast(T, values);
	}
};

template <class T>
__HEDDLE_DEVICE unsigned
read_channel(sampler t, const char *texel_address, int c)
{
	const char *at = texel_address + c * t.channel_size;
	int unused = 32 - 8 * t.channel_size;
	bool is_signed = t.kind == cudaChannelFormatKindSigned;

	if (t.channel_size == 4)
		return *(const piece<4>::type *)at;
	unsigned raw = t.channel_size == 2 ? *(const piece<2>::type *)at
					   : *(const piece<1>::type *)at;
	int value = is_signed ? (int)(raw << unused) >> unused : (int)raw;

	if ((int)texel<T>::kind != cudaChannelFormatKindFloat)
		return value;
	if (t.kind == cudaChannelFormatKindFloat)
		return bits_of(binary16::widen(raw));
	float most = (float)(int)(0xffffffffu >> (unused + is_signed));
	return t.fractional ? bits_of(fmax((float)value / most, -1.0f)) : value;
}

/* A negative index stands for the border. */
template <class T>
__HEDDLE_DEVICE channels<T>
read_texel(sampler t, int x, int y, int z)
{
	channels<T> read;
	const char *at = t.data + z * t.slice + y * t.pitch +
	    (long long)x * (t.channels * t.channel_size);

#pragma unroll
	for (int c = 0; c < read.number; c++)
		read.word[c] = c >= t.channels ? 0
		    : (x | y | z) < 0	       ? t.border[c]
					       : read_channel<T>(t, at, c);
	return read;
}

template <class T>
__HEDDLE_DEVICE bool
is_plain(sampler t)
{
	return t.plain ==
	    __HEDDLE_PLAIN_TEXELS(texel<T>::channels,
		(int)sizeof(typename texel<T>::channel));
}

template <class T>
__HEDDLE_DEVICE channels<T>
read_plain(const T *texel_address)
{
	typedef typename texel<T>::channel channel;
	channel values[texel<T>::channels];
	channels<T> read = {};

	__builtin_memcpy(values, texel_address, sizeof values);
#pragma unroll
	for (int c = 0; c < read.number; c++)
		__builtin_memcpy(&read.word[c], &values[c], sizeof(channel));
	return read;
}

static __HEDDLE_DEVICE bool
repeats(sampler t, int axis)
{
	return t.address[axis] == cudaAddressModeWrap ||
	    t.address[axis] == cudaAddressModeMirror;
}

/* A coordinate in texels, no further from zero than twice the texture's size. */
static __HEDDLE_DEVICE float
texel_coordinate(sampler t, int axis, float x)
{
	float size = (float)t.size[axis];

	if (repeats(t, axis))
		x -= 2 * trunc(x * 0.5f);
	x = t.normalized ? x * size : x;
	return isnan(x) ? 0 : clamp_magnitude(x, 2 * size);
}

static __HEDDLE_DEVICE int
clamp_index(int i, int size)
{
	return i < 0 ? 0 : i < size ? i : size - 1;
}

static __HEDDLE_DEVICE int
apply_address_mode(sampler t, int axis, int i)
{
	int size = t.size[axis];

	if (t.address[axis] == cudaAddressModeBorder)
		return i < size ? i : -1;
	if (!repeats(t, axis))
		return clamp_index(i, size);
	i += i < -2 * size ? 4 * size : i < 0 ? 2 * size : 0;
	i -= i >= 2 * size ? 2 * size : 0;
	return i < size			       ? i
	    : t.address[axis] == cudaAddressModeWrap ? i - size
						       : 2 * size - 1 - i;
}

/* From 0 to last.  A GPU's conversion stops at 0 by itself. */
static __HEDDLE_DEVICE int
clamp_whole(float x, float last)
{
	return __heddle_vectorized() ? (int)fmin(fmax(x, 0.0f), last)
				     : (int)min((unsigned)x, (unsigned)last);
}

/* The two texels that a sample lies between, and the share of the second. */
struct span {
	int first, second;
	float weight;

	/* By arithmetic, since a choice of members would keep it in memory. */
	__HEDDLE_DEVICE int
	end(bool is_second) const
	{
		return first + (is_second ? second - first : 0);
	}

	/* A neighbour with no weight is not read, since it may be a NaN. */
	__HEDDLE_DEVICE int
	step() const
	{
		return weight != 0 ? second - first : 0;
	}

	/* With no step the two are one, and a tiny share of an infinity is no NaN. */
	__HEDDLE_DEVICE float
	share() const
	{
		return weight + 1e-30f;
	}

	template <class T>
	__HEDDLE_DEVICE channels<T>
	mix(channels<T> a, channels<T> b, float share_of_b) const
	{
#pragma unroll
		for (int c = 0; c < a.number; c++)
			a.word[c] = bits_of(fma(share_of_b,
			    from_bits<float>(b.word[c]),
			    (1 - weight) * from_bits<float>(a.word[c])));
		return a;
	}
};

/* `clamps` promises that the axis does, which saves most of the work. */
static __HEDDLE_DEVICE span
span_of(sampler t, int axis, float x, bool filtered, bool clamps = false)
{
	/* As on a GPU, the weight is rounded to a multiple of 1 / 256. */
	const int weight_bits = 8, weight_steps = 1 << weight_bits;
	/* Texel centres are at halves.  The 0.5 makes floor round to nearest. */
	const float start = filtered ? -weight_steps / 2 + 0.5f : 0;
	/* The last bit of this float is worth one step. */
	const float stepping = 1 << (23 - weight_bits);
	int size = t.size[axis];
	float steps = (float)size * weight_steps;
	int fixed = clamps
	    ? clamp_whole(fma(x, t.normalized ? steps : weight_steps, start),
		  steps - weight_steps)
	    : (int)floor(
		  fma(texel_coordinate(t, axis, x), (float)weight_steps, start));
	int first = fixed >> weight_bits;
	float weight =
	    from_bits<float>(bits_of(stepping) | (fixed & (weight_steps - 1))) -
	    stepping;

	if (clamps)
		return {first, first + 1, weight};
	return {apply_address_mode(t, axis, first),
	    apply_address_mode(t, axis, first + 1), weight};
}

/* Where a sample lies.  Beyond the texture's own axes, y is 0 and z is the layer. */
template <int Axes> struct cell {
	span u, v, w;
	/* Read before any branch, these can be read before a loop too. */
	const char *data;
	int pitch, slice;

	__HEDDLE_DEVICE
	cell(sampler t, float x, float y, float z, int layer, bool filtered,
	    bool clamps)
	    : u(span_of(t, 0, x, filtered, clamps)),
	      v(Axes > 1 ? span_of(t, 1, y, filtered, clamps) : span{0, 0, 0}),
	      w(Axes > 2 ? span_of(t, 2, z, filtered, clamps)
			 : span{layer ? clamp_index(layer, t.size[2]) : 0, 0, 0}),
	      data(t.data), pitch((int)t.pitch), slice((int)t.slice)
	{
	}

	template <class T>
	__HEDDLE_DEVICE channels<T>
	read(sampler t, int corner) const
	{
		return read_texel<T>(t, u.end(corner & 1), v.end(corner & 2),
		    w.end(corner & 4));
	}

	template <class T>
	__HEDDLE_DEVICE void
	blend(channels<T> &sum, sampler t, int corner) const
	{
		channels<T> value = read<T>(t, corner);
		float weight = (corner & 1 ? u.weight : 1 - u.weight) *
		    (corner & 2 ? v.weight : 1 - v.weight) *
		    (corner & 4 ? w.weight : 1 - w.weight);

		/* A neighbour with no weight must not spread its NaN. */
#pragma unroll
		for (int c = 0; c < sum.number; c++)
			sum.word[c] = bits_of(fma(weight,
			    from_bits<float>(weight == 0 ? 0 : value.word[c]),
			    from_bits<float>(sum.word[c])));
	}

	/* The rest are for a plain texture, whose texels they count from data. */
	template <class T>
	__HEDDLE_DEVICE int
	place(int x, int y, int z) const
	{
		return z * (slice / (int)sizeof(T)) + y * (pitch / (int)sizeof(T)) + x;
	}

	template <class T>
	__HEDDLE_DEVICE channels<T>
	read_at(int place) const
	{
		return read_plain((const T *)data + place);
	}

	/* A GPU skips a read for nothing, and then needs only one address. */
	template <class T>
	__HEDDLE_DEVICE channels<T>
	blend_row(int at) const
	{
		const T *first = (const T *)data + at;
		channels<T> row = read_plain(first);

		if (__heddle_vectorized())
			return u.mix(row, read_at<T>(at + u.step()), u.share());
		if (u.weight != 0)
			row = u.mix(row, read_plain(first + (u.second - u.first)), u.weight);
		return row;
	}

	template <class T>
	__HEDDLE_DEVICE channels<T>
	blend_plane(int at) const
	{
		channels<T> row = blend_row<T>(at);

		return Axes < 2 ? row
				: v.mix(row, blend_row<T>(at + place<T>(0, v.step(), 0)), v.share());
	}

	template <class T>
	__HEDDLE_DEVICE T
	blend_plain() const
	{
		int at = place<T>(u.first, v.first, w.first);
		channels<T> sum = blend_plane<T>(at);

		if (Axes > 2)
			sum = w.mix(sum, blend_plane<T>(at + place<T>(0, 0, w.step())), w.share());
		return sum.result();
	}
};

/* Along an axis that clamps. */
static __HEDDLE_DEVICE int
nearest_texel(sampler t, int axis, float x)
{
	float size = (float)t.size[axis];

	return clamp_whole(x * (t.normalized ? size : 1), size - 1);
}

template <class T, int Axes>
__HEDDLE_DEVICE T
sample(sampler t, float x, float y, float z, int layer = 0)
{
	bool filtered =
	    (int)texel<T>::kind == cudaChannelFormatKindFloat && t.filtered;
	bool plain = is_plain<T>(t);
	/* With no branch in it, a loop can test this once. */
	bool clamps = plain & !repeats(t, 0) & (Axes < 2 || !repeats(t, 1)) &
	    (Axes < 3 || !repeats(t, 2));
	cell<Axes> at(t, x, y, z, layer, filtered, true);
	channels<T> sum = {};

	/* The usual cases stand apart, so that nothing is kept for the others. */
	if (clamps & filtered)
		return at.template blend_plain<T>();
	if (clamps) {
		int row = Axes > 1 ? nearest_texel(t, 1, y) : 0;
		int plane = Axes > 2 ? nearest_texel(t, 2, z) : at.w.first;

		return at.template read_at<T>(
		    at.template place<T>(nearest_texel(t, 0, x), row, plane)).result();
	}
	at = cell<Axes>(t, x, y, z, layer, filtered, false);
	if (plain & filtered)
		return at.template blend_plain<T>();
	if (plain)
		return at.template read_at<T>(
		    at.template place<T>(at.u.first, at.v.first, at.w.first)).result();
	if (!filtered)
		return at.template read<T>(t, 0).result();
#pragma nounroll
	for (int corner = 0; corner < 1 << Axes; corner++)
		at.blend(sum, t, corner);
	return sum.result();
}

template <class T>
__HEDDLE_DEVICE T
fetch(sampler t, int x)
{
	if ((unsigned)x >= (unsigned)t.size[0])
		return T();
	if (is_plain<T>(t))
		return read_plain((const T *)t.data + (unsigned)x).result();
	return read_texel<T>(t, x & __INT_MAX__, 0, 0).result();
}

/* One channel of each texel that filtering would blend. */
template <class T>
__HEDDLE_DEVICE T
gather(sampler t, float x, float y, int c)
{
	span u = span_of(t, 0, x, true), v = span_of(t, 1, y, true);
	channels<T> corners;

	static_assert(corners.number == 4, "a gather returns four values");
#pragma unroll
	for (int i = 0; i < 4; i++) {
		channels<T> read =
		    read_texel<T>(t, i == 1 || i == 2 ? u.second : u.first,
			i < 2 ? v.second : v.first, 0);

		corners.word[i] = c & 2 ? read.word[c & 1 ? 3 : 2]
					: read.word[c & 1 ? 1 : 0];
	}
	return corners.result();
}

/* The longest axis of the direction picks one of six faces. */
template <class T>
__HEDDLE_DEVICE T
sample_cube(sampler t, float x, float y, float z, int layer)
{
	int axis = fabs(z) >= fmax(fabs(x), fabs(y)) ? 2 : fabs(y) >= fabs(x);
	float major = axis == 2 ? z : axis == 1 ? y : x;
	float across = axis == 0 ? -z / x : axis == 1 ? x / fabs(y) : x / z;
	float down = axis == 1 ? z / y : -y / fabs(major);

	return sample<T, 2>(t, (across + 1) / 2, (down + 1) / 2, 0,
	    6 * clamp_index(layer, t.size[2] / 6) + 2 * axis + (major < 0));
}

} // namespace __heddle

#endif
