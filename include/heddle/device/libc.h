/* The part of the C library, other than math, that device code may call. */
#ifndef HEDDLE_DEVICE_LIBC_H
#define HEDDLE_DEVICE_LIBC_H

static __HEDDLE_DEVICE long long
clock64()
{
	return (long long)__heddle_clock();
}

#ifndef __HEDDLE_GCC_PASS
extern "C" {
__device__ int printf(const char *, ...);
__device__ int vprintf(const char *, const char *);
__device__ void *malloc(size_t) __attribute__((nothrow, malloc));
__device__ void free(void *) __attribute__((nothrow));
}

static __HEDDLE_DEVICE void *
memcpy(void *to, const void *from, size_t size)
{
	return __builtin_memcpy(to, from, size);
}

static __HEDDLE_DEVICE void *
memset(void *to, int byte, size_t size)
{
	return __builtin_memset(to, byte, size);
}

/* What the C library's assert macro calls. */
static __HEDDLE_DEVICE __attribute__((noreturn)) void
__assert_fail(const char *text, const char *file, unsigned line,
    const char *function)
{
	__heddle_assert_fail(text, file, line, function);
}

static __HEDDLE_DEVICE long
clock()
{
	return (long)__heddle_clock();
}

/* The most negative value is its own absolute value, as on the GPU. */
#define __HEDDLE_ABS(name, T) \
	static __HEDDLE_DEVICE T name(T x) \
	{ \
		return (T)(x < 0 ? 0 - (unsigned T)x : (unsigned T)x); \
	}
__HEDDLE_ABS(abs, int)
__HEDDLE_ABS(abs, long)
__HEDDLE_ABS(abs, long long)
__HEDDLE_ABS(labs, long)
__HEDDLE_ABS(llabs, long long)
#undef __HEDDLE_ABS
#endif

#endif
