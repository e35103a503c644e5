/*
 * The __nv_atomic_ functions, which take a memory order and a scope.  Each is a
 * relaxed atomic function, between the fences that its order asks for.
 */
#ifndef HEDDLE_DEVICE_ORDERED_ATOMICS_H
#define HEDDLE_DEVICE_ORDERED_ATOMICS_H

#define __CUDACC_DEVICE_ATOMIC_BUILTINS__ 1

enum {
	__NV_ATOMIC_RELAXED,
	__NV_ATOMIC_CONSUME,
	__NV_ATOMIC_ACQUIRE,
	__NV_ATOMIC_RELEASE,
	__NV_ATOMIC_ACQ_REL,
	__NV_ATOMIC_SEQ_CST
};

enum {
	__NV_THREAD_SCOPE_THREAD,
	__NV_THREAD_SCOPE_BLOCK,
	__NV_THREAD_SCOPE_CLUSTER,
	__NV_THREAD_SCOPE_DEVICE,
	__NV_THREAD_SCOPE_SYSTEM
};

static __HEDDLE_DEVICE void
__nv_atomic_thread_fence(int order, int scope = __NV_THREAD_SCOPE_SYSTEM)
{
	if (order != __NV_ATOMIC_RELAXED && scope > __NV_THREAD_SCOPE_BLOCK)
		__heddle_fence_device();
	else if (order != __NV_ATOMIC_RELAXED)
		__heddle_fence_block();
}

namespace __heddle {

/* Fences what happens during its life. */
struct ordering {
	int order, scope;

	__HEDDLE_DEVICE
	ordering(int order, int scope) : order(order), scope(scope)
	{
		if (order >= __NV_ATOMIC_RELEASE)
			__nv_atomic_thread_fence(order, scope);
	}

	__HEDDLE_DEVICE ~ordering()
	{
		if (order != __NV_ATOMIC_RELEASE)
			__nv_atomic_thread_fence(order, scope);
	}
};

template <class T> using bits_for = typename piece<sizeof(T)>::type;

/* The result's type, and a way to leave an operand out of deduction. */
template <class T> struct plain : identity<T> {};
template <class T> struct plain<const T> : plain<T> {};
template <class T> struct plain<volatile T> : plain<T> {};
template <class T> struct plain<const volatile T> : plain<T> {};

} // namespace __heddle

#define __HEDDLE_PLAIN typename __heddle::plain<T>::type
#define __HEDDLE_BITS_AT(pointer) (__heddle::bits_for<T> *)(pointer)
#define __HEDDLE_ORDERED(Result, name, parameters, ...) \
	template <class T> \
	static __HEDDLE_DEVICE Result __nv_atomic_##name(T *address, \
	    __HEDDLE_SPREAD parameters int order, \
	    int scope = __NV_THREAD_SCOPE_SYSTEM) \
	{ \
		__heddle::ordering fences(order, scope); \
\
		return (Result)(__VA_ARGS__); \
	}
#define __HEDDLE_SPREAD(...) __VA_ARGS__

__HEDDLE_ORDERED(void, load, (__HEDDLE_PLAIN *result, ),
    *__HEDDLE_BITS_AT(result) =
	__atomic_load_n(__HEDDLE_BITS_AT(address), __ATOMIC_RELAXED))
__HEDDLE_ORDERED(__HEDDLE_PLAIN, load_n, (),
    __heddle::bit_cast<__HEDDLE_PLAIN>(
	__atomic_load_n(__HEDDLE_BITS_AT(address), __ATOMIC_RELAXED)))
__HEDDLE_ORDERED(void, store, (const __HEDDLE_PLAIN *value, ),
    __atomic_store_n(__HEDDLE_BITS_AT(address), *__HEDDLE_BITS_AT(value),
	__ATOMIC_RELAXED))
__HEDDLE_ORDERED(void, store_n, (__HEDDLE_PLAIN value, ),
    __nv_atomic_store(address, &value, __NV_ATOMIC_RELAXED))
__HEDDLE_ORDERED(void, exchange,
    (const __HEDDLE_PLAIN *value, __HEDDLE_PLAIN *old, ),
    *__HEDDLE_BITS_AT(old) = __atomic_exchange_n(__HEDDLE_BITS_AT(address),
	*__HEDDLE_BITS_AT(value), __ATOMIC_RELAXED))
__HEDDLE_ORDERED(__HEDDLE_PLAIN, exchange_n, (__HEDDLE_PLAIN value, ),
    __nv_atomic_exchange(address, &value, &value, __NV_ATOMIC_RELAXED), value)

#define __HEDDLE_UPDATE(name, builtin, operand) \
	__HEDDLE_ORDERED(__HEDDLE_PLAIN, fetch_##name, (__HEDDLE_PLAIN value, ), \
	    __atomic_fetch_##builtin(address, operand, __ATOMIC_RELAXED)) \
	__HEDDLE_ORDERED(void, name, (__HEDDLE_PLAIN value, ), \
	    __atomic_fetch_##builtin(address, operand, __ATOMIC_RELAXED))
__HEDDLE_UPDATE(add, add, value)
__HEDDLE_UPDATE(sub, add, -value)
__HEDDLE_UPDATE(and, and, value)
__HEDDLE_UPDATE(or, or, value)
__HEDDLE_UPDATE(xor, xor, value)
__HEDDLE_UPDATE(min, min, value)
__HEDDLE_UPDATE(max, max, value)

/* The order for a failure is never the stronger of the two. */
template <class T>
static __HEDDLE_DEVICE bool
__nv_atomic_compare_exchange(T *address, __HEDDLE_PLAIN *expected,
    const __HEDDLE_PLAIN *value, bool, int order, int,
    int scope = __NV_THREAD_SCOPE_SYSTEM)
{
	__heddle::ordering fences(order, scope);
	auto wanted = *__HEDDLE_BITS_AT(expected);
	auto found = __heddle::compare_and_swap(__HEDDLE_BITS_AT(address), wanted,
	    *__HEDDLE_BITS_AT(value));

	if (found != wanted)
		*__HEDDLE_BITS_AT(expected) = found;
	return found == wanted;
}

template <class T>
static __HEDDLE_DEVICE bool
__nv_atomic_compare_exchange_n(T *address, __HEDDLE_PLAIN *expected,
    __HEDDLE_PLAIN value, bool weak, int order, int failure_order,
    int scope = __NV_THREAD_SCOPE_SYSTEM)
{
	return __nv_atomic_compare_exchange(address, expected, &value, weak, order,
	    failure_order, scope);
}

#undef __HEDDLE_UPDATE
#undef __HEDDLE_SPREAD
#undef __HEDDLE_ORDERED
#undef __HEDDLE_BITS_AT
#undef __HEDDLE_PLAIN

#endif
