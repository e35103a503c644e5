/* What heddlecc's repairs of a source file call. */
#ifndef HEDDLE_DIALECT_H
#define HEDDLE_DIALECT_H

namespace __heddle {

/* Each stands where code was erased, so that only the other side can run it. */
struct anything {
	template <class T> __host__ operator T() const;
};
template <class... T> __host__ anything erased_host_code(T...);
__device__ __attribute__((noreturn)) void erased_device_code(int);

/* Gives a void pointer the arithmetic of a char pointer: p + in_bytes() + 4. */
template <class T> struct counted {
	T value;
};

struct in_bytes {
	/* For p += in_bytes() = 4. */
	__HEDDLE_BOTH counted<long> operator=(long count) const
	{
		return {count};
	}
};

template <class T>
__HEDDLE_BOTH counted<T>
operator+(T value, in_bytes)
{
	return {value};
}

template <class T>
__HEDDLE_BOTH T *
operator+(counted<T *> pointer, long count)
{
	return (T *)((const char *)pointer.value + count);
}

template <class T>
__HEDDLE_BOTH T *
operator-(counted<T *> pointer, long count)
{
	return pointer + -count;
}

template <class T, class U>
__HEDDLE_BOTH long
operator-(counted<T *> pointer, U *other)
{
	return (const char *)pointer.value - (const char *)other;
}

template <class T>
__HEDDLE_BOTH T *&
operator+=(T *&pointer, counted<long> count)
{
	return pointer = pointer + in_bytes() + count.value;
}

template <class T>
__HEDDLE_BOTH T *&
operator-=(T *&pointer, counted<long> count)
{
	return pointer = pointer + in_bytes() - count.value;
}

/* In place of = {0}, for an array of variable length. */
__HEDDLE_BOTH void
clear(const volatile void *array, size_t size)
{
	__builtin_memset((void *)array, 0, size);
}

} // namespace __heddle

#endif
