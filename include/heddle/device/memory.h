/* Fences, cache hints, address spaces, and new for over-aligned types. */
#ifndef HEDDLE_DEVICE_MEMORY_H
#define HEDDLE_DEVICE_MEMORY_H

static __HEDDLE_DEVICE void
__threadfence_block()
{
	__heddle_fence_block();
}

static __HEDDLE_DEVICE void
__threadfence()
{
	__heddle_fence_device();
}

static __HEDDLE_DEVICE void
__threadfence_system()
{
	__heddle_fence_device();
}

/* Variadic, so that a program's own template for the same name is preferred. */
#define __HEDDLE_LOAD(name) \
	template <class T, class... None> \
	static __HEDDLE_DEVICE T name(const T *address, None...) \
	{ \
		static_assert(sizeof...(None) == 0, "too many arguments"); \
		return *address; \
	}
__HEDDLE_LOAD(__ldg)
__HEDDLE_LOAD(__ldca)
__HEDDLE_LOAD(__ldcs)
__HEDDLE_LOAD(__ldlu)
#undef __HEDDLE_LOAD

#define __HEDDLE_STORE(name) \
	template <class T> \
	static __HEDDLE_DEVICE void name(T *address, \
	    typename __heddle::identity<T>::type value) \
	{ \
		*address = value; \
	}
__HEDDLE_STORE(__stwb)
__HEDDLE_STORE(__stcs)
#undef __HEDDLE_STORE

/*
 * The hints that bypass a multiprocessor's cache are how blocks see each
 * other's writes, so these are volatile.
 */
namespace __heddle {

template <size_t Alignment> struct piece {
	typedef unsigned long long __attribute__((may_alias)) type;
};
template <> struct piece<4> {
	typedef unsigned __attribute__((may_alias)) type;
};
template <> struct piece<2> {
	typedef unsigned short __attribute__((may_alias)) type;
};
template <> struct piece<1> {
	typedef unsigned char type;
};

} // namespace __heddle

#define __HEDDLE_LOAD(name) \
	template <class T> static __HEDDLE_DEVICE T name(const T *address) \
	{ \
		typedef typename __heddle::piece<alignof(T)>::type piece; \
		T value; \
		_Pragma("unroll") \
		for (size_t i = 0; i < sizeof(T) / sizeof(piece); i++) { \
			piece p = ((const volatile piece *)address)[i]; \
			__builtin_memcpy((piece *)&value + i, &p, sizeof p); \
		} \
		return value; \
	}
__HEDDLE_LOAD(__ldcg)
__HEDDLE_LOAD(__ldcv)
#undef __HEDDLE_LOAD

#define __HEDDLE_STORE(name) \
	template <class T> \
	static __HEDDLE_DEVICE void name(T *address, \
	    typename __heddle::identity<T>::type value) \
	{ \
		typedef typename __heddle::piece<alignof(T)>::type piece; \
		_Pragma("unroll") \
		for (size_t i = 0; i < sizeof(T) / sizeof(piece); i++) { \
			piece p; \
			__builtin_memcpy(&p, (piece *)&value + i, sizeof p); \
			((volatile piece *)address)[i] = p; \
		} \
	}
__HEDDLE_STORE(__stcg)
__HEDDLE_STORE(__stwt)
#undef __HEDDLE_STORE

static __HEDDLE_DEVICE unsigned
__isGlobal(const void *pointer)
{
	return __heddle_space(pointer) == 0;
}

static __HEDDLE_DEVICE unsigned
__isShared(const void *pointer)
{
	return __heddle_space(pointer) == 1;
}

static __HEDDLE_DEVICE unsigned
__isLocal(const void *pointer)
{
	return __heddle_space(pointer) == 2;
}

/* The addresses that inline PTX uses for each space. */
#define __HEDDLE_SPACE(name, ptx) \
	static __HEDDLE_DEVICE size_t __cvta_generic_to_##name(const void *pointer) \
	{ \
		size_t address; \
\
		asm("cvta.to." ptx ".u64 %0, %1;" : "=l"(address) : "l"(pointer)); \
		return address; \
	} \
	static __HEDDLE_DEVICE void *__cvta_##name##_to_generic(size_t address) \
	{ \
		void *pointer; \
\
		asm("cvta." ptx ".u64 %0, %1;" : "=l"(pointer) : "l"(address)); \
		return pointer; \
	}
__HEDDLE_SPACE(global, "global")
__HEDDLE_SPACE(shared, "shared")
__HEDDLE_SPACE(constant, "const")
__HEDDLE_SPACE(local, "local")
#undef __HEDDLE_SPACE

/* A cluster is one block. */
static __HEDDLE_DEVICE unsigned
__isClusterShared(const void *pointer)
{
	return __isShared(pointer);
}

/*
 * Constants and parameters lie among other data, so these have no answer.
 * libcu++ names them in a switch.  As PTX, they are refused only if reached.
 */
#define __HEDDLE_UNANSWERED(name, ptx) \
	static __HEDDLE_DEVICE unsigned name(const void *pointer) \
	{ \
		unsigned result; \
\
		asm("isspacep." ptx " %0, %1;" : "=r"(result) : "l"(pointer)); \
		return result; \
	}
__HEDDLE_UNANSWERED(__isConstant, "const")
__HEDDLE_UNANSWERED(__isGridConstant, "param")
#undef __HEDDLE_UNANSWERED

#ifdef __cpp_aligned_new
/* An aligned block lies in a larger one, whose address comes just before it. */
#define __HEDDLE_ALIGNED_NEW(suffix) \
	__device__ inline void *operator new suffix(size_t size, \
	    std::align_val_t alignment) \
	{ \
		size_t step = (size_t)alignment; \
		char *start = size + step < size ? 0 : (char *)malloc(size + step); \
\
		if (!start) \
			return start; \
\
		char **block = (char **)(start + step - (size_t)start % step); \
\
		block[-1] = start; \
		return block; \
	} \
	__device__ inline void operator delete suffix(void *block, \
	    std::align_val_t) noexcept \
	{ \
		free(block ? ((void **)block)[-1] : block); \
	} \
	__device__ inline void operator delete suffix(void *block, size_t, \
	    std::align_val_t alignment) noexcept \
	{ \
		operator delete suffix(block, alignment); \
	}
__HEDDLE_ALIGNED_NEW()
__HEDDLE_ALIGNED_NEW([])
#undef __HEDDLE_ALIGNED_NEW
#endif

#endif
