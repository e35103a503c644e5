/* The device functions that read textures, and read and write surfaces. */
#ifndef HEDDLE_DEVICE_TEXTURE_FUNCTIONS_H
#define HEDDLE_DEVICE_TEXTURE_FUNCTIONS_H

namespace __heddle {

/* What a texture reference returns. */
template <class T, cudaTextureReadMode Mode> struct sampled {
	typedef T type;
};
template <class T> struct sampled<T, cudaReadModeNormalizedFloat> {
	typedef typename texel<T>::fraction type;
};

template <class Reference>
__HEDDLE_DEVICE unsigned long long
object_of(const Reference &reference)
{
	unsigned long long object;

	__builtin_memcpy(&object, &reference, sizeof object);
	return object;
}

/* Null outside the surface, if the mode allows that; x is in bytes. */
template <class T>
__HEDDLE_DEVICE T *
surface_address(cudaSurfaceObject_t object, int x, int y, int z,
    cudaSurfaceBoundaryMode mode)
{
	sampler t = *(const __heddle_texture *)object;
	int places = t.size[0] * t.channels * t.channel_size / (int)sizeof(T);
	int u = clamp_index(x / (int)sizeof(T), places);
	int v = clamp_index(y, t.size[1]), w = clamp_index(z, t.size[2]);
	bool outside = u != x / (int)sizeof(T) || v != y || w != z;

	if (x % (int)sizeof(T) || places == 0 ||
	    (outside && mode == cudaBoundaryModeTrap))
		__builtin_trap();
	if (outside && mode == cudaBoundaryModeZero)
		return nullptr;
	return (T *)(t.data + w * t.slice + v * t.pitch) + u;
}

} // namespace __heddle

#define __HEDDLE_SPREAD(...) __VA_ARGS__

/* A reference that is not bound is null, and reads as zero. */
#define __HEDDLE_FETCH(name, parameters, arguments, ...) \
	template <class T> \
	static __HEDDLE_DEVICE T name(cudaTextureObject_t object, \
	    __HEDDLE_SPREAD parameters) \
	{ \
		__heddle::sampler t = *(const __heddle_texture *)object; \
		return __heddle::__VA_ARGS__; \
	} \
	template <class T> \
	static __HEDDLE_DEVICE void name(T *result, \
	    cudaTextureObject_t object, __HEDDLE_SPREAD parameters) \
	{ \
		*result = name<T>(object, __HEDDLE_SPREAD arguments); \
	} \
	template <class T, int Type, cudaTextureReadMode Mode> \
	static __HEDDLE_DEVICE typename __heddle::sampled<T, Mode>::type name( \
	    const __heddle::texture<T, Type, Mode> &reference, \
	    __HEDDLE_SPREAD parameters) \
	{ \
		typedef typename __heddle::sampled<T, Mode>::type R; \
		cudaTextureObject_t object = __heddle::object_of(reference); \
		return object ? name<R>(object, __HEDDLE_SPREAD arguments) \
			      : R(); \
	}

__HEDDLE_FETCH(tex1Dfetch, (int x), (x), fetch<T>(t, x))
__HEDDLE_FETCH(tex1D, (float x), (x), sample<T, 1>(t, x, 0, 0))
__HEDDLE_FETCH(tex2D, (float x, float y), (x, y), sample<T, 2>(t, x, y, 0))
__HEDDLE_FETCH(tex3D, (float x, float y, float z), (x, y, z),
    sample<T, 3>(t, x, y, z))
__HEDDLE_FETCH(tex1DLayered, (float x, int layer), (x, layer),
    sample<T, 1>(t, x, 0, 0, layer))
__HEDDLE_FETCH(tex2DLayered, (float x, float y, int layer), (x, y, layer),
    sample<T, 2>(t, x, y, 0, layer))
__HEDDLE_FETCH(texCubemap, (float x, float y, float z), (x, y, z),
    sample_cube<T>(t, x, y, z, 0))
__HEDDLE_FETCH(texCubemapLayered, (float x, float y, float z, int layer),
    (x, y, z, layer), sample_cube<T>(t, x, y, z, layer))
#undef __HEDDLE_FETCH

template <class T>
static __HEDDLE_DEVICE T
tex2Dgather(cudaTextureObject_t object, float x, float y, int channel = 0)
{
	return __heddle::gather<T>(*(const __heddle_texture *)object, x, y,
	    channel);
}

#define __HEDDLE_BOUNDARY cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap
#define __HEDDLE_ACCESS(name, head, Surface, object, parameters, ...) \
	template <class T __HEDDLE_SPREAD head> \
	static __HEDDLE_DEVICE T name##read(Surface target, \
	    __HEDDLE_SPREAD parameters, __HEDDLE_BOUNDARY) \
	{ \
		T *at = __heddle::surface_address<T>(object, __VA_ARGS__, mode); \
		return at ? *at : T(); \
	} \
	template <class T __HEDDLE_SPREAD head> \
	static __HEDDLE_DEVICE void name##read(T *result, Surface target, \
	    __HEDDLE_SPREAD parameters, __HEDDLE_BOUNDARY) \
	{ \
		T *at = __heddle::surface_address<T>(object, __VA_ARGS__, mode); \
		*result = at ? *at : T(); \
	} \
	template <class T __HEDDLE_SPREAD head> \
	static __HEDDLE_DEVICE void name##write(T value, Surface target, \
	    __HEDDLE_SPREAD parameters, __HEDDLE_BOUNDARY) \
	{ \
		T *at = __heddle::surface_address<T>(object, __VA_ARGS__, mode); \
		if (at) \
			*at = value; \
	}
#define __HEDDLE_SURFACE(name, ...) \
	__HEDDLE_ACCESS(name, (), cudaSurfaceObject_t, target, __VA_ARGS__) \
	__HEDDLE_ACCESS(name, (, int Type), \
	    const __heddle::untyped_surface<Type> &, \
	    __heddle::object_of(target), __VA_ARGS__)

namespace __heddle {
template <int Type> using untyped_surface = surface<void, Type>;
}

__HEDDLE_SURFACE(surf1D, (int x), x, 0, 0)
__HEDDLE_SURFACE(surf2D, (int x, int y), x, y, 0)
__HEDDLE_SURFACE(surf3D, (int x, int y, int z), x, y, z)
__HEDDLE_SURFACE(surf1DLayered, (int x, int layer), x, 0, layer)
__HEDDLE_SURFACE(surf2DLayered, (int x, int y, int layer), x, y, layer)

#undef __HEDDLE_SURFACE
#undef __HEDDLE_ACCESS
#undef __HEDDLE_BOUNDARY
#undef __HEDDLE_SPREAD

#endif
