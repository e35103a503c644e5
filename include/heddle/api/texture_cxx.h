/* Channel formats by type, and the texture and surface reference templates. */
#ifndef HEDDLE_API_TEXTURE_CXX_H
#define HEDDLE_API_TEXTURE_CXX_H

#include "texture_api.h"

#ifdef __cplusplus
extern "C++" {

namespace __heddle {

/* The types that a texel can have; any other has no channels. */
template <class T> struct texel {
	enum { channels = 0, bits = 0, kind = cudaChannelFormatKindNone };
};

#define __HEDDLE_TEXEL(T, Channel, number, Kind, Fraction) \
	template <> struct texel<T> { \
		typedef Channel channel; \
		typedef Fraction fraction; \
		enum { \
			channels = number, \
			bits = 8 * sizeof(Channel), \
			kind = cudaChannelFormatKind##Kind \
		}; \
	};
#define __HEDDLE_TEXELS(name, T, Kind) \
	__HEDDLE_TEXEL(T, T, 1, Kind, float) \
	__HEDDLE_TEXEL(name##1, T, 1, Kind, float1) \
	__HEDDLE_TEXEL(name##2, T, 2, Kind, float2) \
	__HEDDLE_TEXEL(name##4, T, 4, Kind, float4)
#ifdef __CHAR_UNSIGNED__
__HEDDLE_TEXEL(char, char, 1, Unsigned, float)
#else
__HEDDLE_TEXEL(char, char, 1, Signed, float)
#endif
__HEDDLE_TEXELS(char, signed char, Signed)
__HEDDLE_TEXELS(uchar, unsigned char, Unsigned)
__HEDDLE_TEXELS(short, short, Signed)
__HEDDLE_TEXELS(ushort, unsigned short, Unsigned)
__HEDDLE_TEXELS(int, int, Signed)
__HEDDLE_TEXELS(uint, unsigned, Unsigned)
__HEDDLE_TEXELS(float, float, Float)
#undef __HEDDLE_TEXELS
#undef __HEDDLE_TEXEL

} // namespace __heddle

template <class T>
inline cudaChannelFormatDesc
cudaCreateChannelDesc()
{
	const int n = __heddle::texel<T>::channels;
	const int bits = __heddle::texel<T>::bits;

	return cudaCreateChannelDesc(bits, n > 1 ? bits : 0, n > 2 ? bits : 0,
	    n > 2 ? bits : 0, (cudaChannelFormatKind)__heddle::texel<T>::kind);
}

#define __HEDDLE_HALVES(suffix, y, zw) \
	static inline cudaChannelFormatDesc cudaCreateChannelDescHalf##suffix() \
	{ \
		return cudaCreateChannelDesc( \
		    16, y, zw, zw, cudaChannelFormatKindFloat); \
	}
__HEDDLE_HALVES(, 0, 0)
__HEDDLE_HALVES(1, 0, 0)
__HEDDLE_HALVES(2, 16, 0)
__HEDDLE_HALVES(4, 16, 16)
#undef __HEDDLE_HALVES

/*
 * With this attribute, clang gives a reference 8 bytes on the device, where it
 * holds a texture or surface object.
 */
#if defined(__CUDA__) && defined(__clang__)
#define __HEDDLE_REFERENCE(what) __attribute__((device_builtin_##what##_type))
#else
#define __HEDDLE_REFERENCE(what)
#endif

namespace __heddle {

template <class T, int Type = cudaTextureType1D,
    cudaTextureReadMode Mode = cudaReadModeElementType>
struct __HEDDLE_REFERENCE(texture) texture : textureReference {
#ifndef __CUDA_ARCH__
	texture(int isNormalized = 0,
	    cudaTextureFilterMode filter = cudaFilterModePoint,
	    cudaTextureAddressMode address = cudaAddressModeClamp,
	    cudaChannelFormatDesc format = cudaCreateChannelDesc<T>())
	    : textureReference()
	{
		normalized = isNormalized;
		filterMode = filter;
		addressMode[0] = addressMode[1] = addressMode[2] = address;
		channelDesc = format;
		__readMode = Mode;
	}
#else
	texture() = default;
	texture(int, cudaTextureFilterMode = cudaFilterModePoint,
	    cudaTextureAddressMode = cudaAddressModeClamp,
	    cudaChannelFormatDesc = cudaChannelFormatDesc());
#endif
};

template <class T, int Type = cudaSurfaceType1D>
struct __HEDDLE_REFERENCE(surface) surface : surfaceReference {};

} // namespace __heddle

#undef __HEDDLE_REFERENCE

/* CUDA 12 freed these names, so a newer program may have its own. */
#ifndef HEDDLE_NO_TEXTURE_REFERENCES
using __heddle::surface;
using __heddle::texture;
#endif

#define __HEDDLE_BINDS \
	template <class T, int Type, cudaTextureReadMode Mode> inline cudaError_t
#define __HEDDLE_TEXTURE const __heddle::texture<T, Type, Mode> &reference

__HEDDLE_BINDS
cudaBindTexture(size_t *offset, __HEDDLE_TEXTURE, const void *memory,
    const cudaChannelFormatDesc &format, size_t size = UINT_MAX)
{
	return cudaBindTexture(offset, &reference, memory, &format, size);
}

__HEDDLE_BINDS
cudaBindTexture(size_t *offset, __HEDDLE_TEXTURE, const void *memory,
    size_t size = UINT_MAX)
{
	return cudaBindTexture(
	    offset, &reference, memory, &reference.channelDesc, size);
}

__HEDDLE_BINDS
cudaBindTexture2D(size_t *offset, __HEDDLE_TEXTURE, const void *memory,
    const cudaChannelFormatDesc &format, size_t width, size_t height,
    size_t pitch)
{
	return cudaBindTexture2D(
	    offset, &reference, memory, &format, width, height, pitch);
}

__HEDDLE_BINDS
cudaBindTexture2D(size_t *offset, __HEDDLE_TEXTURE, const void *memory,
    size_t width, size_t height, size_t pitch)
{
	return cudaBindTexture2D(offset, &reference, memory,
	    &reference.channelDesc, width, height, pitch);
}

__HEDDLE_BINDS
cudaBindTextureToArray(__HEDDLE_TEXTURE, cudaArray_const_t array,
    const cudaChannelFormatDesc &format)
{
	return cudaBindTextureToArray(&reference, array, &format);
}

__HEDDLE_BINDS
cudaBindTextureToArray(__HEDDLE_TEXTURE, cudaArray_const_t array)
{
	return cudaBindTextureToArray(&reference, array, NULL);
}

__HEDDLE_BINDS
cudaUnbindTexture(__HEDDLE_TEXTURE)
{
	return cudaUnbindTexture(&reference);
}

__HEDDLE_BINDS
cudaGetTextureAlignmentOffset(size_t *offset, __HEDDLE_TEXTURE)
{
	return cudaGetTextureAlignmentOffset(offset, &reference);
}

#undef __HEDDLE_TEXTURE
#undef __HEDDLE_BINDS

template <class T, int Type>
inline cudaError_t
cudaBindSurfaceToArray(const __heddle::surface<T, Type> &reference,
    cudaArray_const_t array, const cudaChannelFormatDesc &format)
{
	return cudaBindSurfaceToArray(&reference, array, &format);
}

template <class T, int Type>
inline cudaError_t
cudaBindSurfaceToArray(
    const __heddle::surface<T, Type> &reference, cudaArray_const_t array)
{
	return cudaBindSurfaceToArray(&reference, array, NULL);
}
}
#endif

#endif
