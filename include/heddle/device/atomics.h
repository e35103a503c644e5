/* Atomic functions.  All are relaxed, and every scope is the whole device. */
#ifndef HEDDLE_DEVICE_ATOMICS_H
#define HEDDLE_DEVICE_ATOMICS_H

namespace __heddle {

template <class T>
__HEDDLE_DEVICE T
compare_and_swap(T *address, T expected, T value)
{
	__atomic_compare_exchange_n(address, &expected, value, false,
	    __ATOMIC_RELAXED, __ATOMIC_RELAXED);
	return expected;
}

/* Store update(old) and return old. */
template <class Update>
__HEDDLE_DEVICE unsigned
atomic_update(unsigned *address, Update update)
{
	unsigned old = __atomic_load_n(address, __ATOMIC_RELAXED);

	while (!__atomic_compare_exchange_n(address, &old, update(old), false,
	    __ATOMIC_RELAXED, __ATOMIC_RELAXED))
		;
	return old;
}

/* OpenCL has no 16-bit atomics: update the word that holds the value. */
template <class Update> struct update_half_word {
	Update update;
	unsigned shift;

	__HEDDLE_DEVICE unsigned
	operator()(unsigned word) const
	{
		unsigned short value = update((unsigned short)(word >> shift));

		return (word & ~(0xffffu << shift)) | (unsigned)value << shift;
	}
};

template <class Update>
__HEDDLE_DEVICE unsigned short
atomic_update(unsigned short *address, Update update)
{
	unsigned offset = (unsigned)(size_t)address & 2;
	unsigned *word = (unsigned *)((char *)address - offset);
	update_half_word<Update> whole = {update, offset * 8};

	return (unsigned short)(atomic_update(word, whole) >> offset * 8);
}

#define __HEDDLE_WRAPPING(name, ptx) \
	static __HEDDLE_DEVICE unsigned name(unsigned *address, unsigned limit) \
	{ \
		unsigned old; \
		__asm__ volatile("atom." ptx ".u32 %0, [%1], %2;" \
				 : "=r"(old) \
				 : "l"(address), "r"(limit) \
				 : "memory"); \
		return old; \
	}
__HEDDLE_WRAPPING(wrapping_increment, "inc")
__HEDDLE_WRAPPING(wrapping_decrement, "dec")
#undef __HEDDLE_WRAPPING

struct replace_if_equal {
	unsigned short expected, value;

	__HEDDLE_DEVICE unsigned short
	operator()(unsigned short old) const
	{
		return old == expected ? value : old;
	}
};

__HEDDLE_YIELDING __HEDDLE_DEVICE unsigned short
compare_and_swap(unsigned short *address, unsigned short expected,
    unsigned short value)
{
	return atomic_update(address, replace_if_equal{expected, value});
}

} // namespace __heddle

#define __HEDDLE_SCOPES(name, T, parameters, result) \
	__HEDDLE_YIELDING static __HEDDLE_DEVICE T name parameters \
	{ \
		return result; \
	} \
	__HEDDLE_YIELDING static __HEDDLE_DEVICE T name##_block parameters \
	{ \
		return result; \
	} \
	__HEDDLE_YIELDING static __HEDDLE_DEVICE T name##_system parameters \
	{ \
		return result; \
	}
#define __HEDDLE_ATOMIC(name, builtin, T) \
	__HEDDLE_SCOPES(name, T, (T *address, T value), \
	    __atomic_##builtin(address, value, __ATOMIC_RELAXED))
#define __HEDDLE_ATOMIC_CAS(T) \
	__HEDDLE_SCOPES(atomicCAS, T, (T *address, T expected, T value), \
	    __heddle::compare_and_swap(address, expected, value))
#define __HEDDLE_ATOMIC_INTEGERS(name, builtin) \
	__HEDDLE_ATOMIC(name, builtin, int) \
	__HEDDLE_ATOMIC(name, builtin, unsigned) \
	__HEDDLE_ATOMIC(name, builtin, unsigned long long)
#define __HEDDLE_ATOMIC_SIGNED_TOO(name, builtin) \
	__HEDDLE_ATOMIC_INTEGERS(name, builtin) \
	__HEDDLE_ATOMIC(name, builtin, long long)

__HEDDLE_ATOMIC_INTEGERS(atomicAdd, fetch_add)
__HEDDLE_ATOMIC(atomicAdd, fetch_add, float)
__HEDDLE_ATOMIC(atomicAdd, fetch_add, double)
__HEDDLE_ATOMIC(atomicSub, fetch_sub, int)
__HEDDLE_ATOMIC(atomicSub, fetch_sub, unsigned)
__HEDDLE_ATOMIC_INTEGERS(atomicExch, exchange_n)
__HEDDLE_ATOMIC_SIGNED_TOO(atomicMin, fetch_min)
__HEDDLE_ATOMIC_SIGNED_TOO(atomicMax, fetch_max)
__HEDDLE_ATOMIC_SIGNED_TOO(atomicAnd, fetch_and)
__HEDDLE_ATOMIC_SIGNED_TOO(atomicOr, fetch_or)
__HEDDLE_ATOMIC_SIGNED_TOO(atomicXor, fetch_xor)
__HEDDLE_ATOMIC_CAS(int)
__HEDDLE_ATOMIC_CAS(unsigned)
__HEDDLE_ATOMIC_CAS(unsigned long long)
__HEDDLE_ATOMIC_CAS(unsigned short)

__HEDDLE_SCOPES(atomicExch, float, (float *address, float value),
    __heddle::bit_cast<float>(__atomic_exchange_n((unsigned *)address,
	__heddle::bit_cast<unsigned>(value), __ATOMIC_RELAXED)))
__HEDDLE_SCOPES(atomicInc, unsigned, (unsigned *address, unsigned limit),
    __heddle::wrapping_increment(address, limit))
__HEDDLE_SCOPES(atomicDec, unsigned, (unsigned *address, unsigned limit),
    __heddle::wrapping_decrement(address, limit))

/* Vector additions are atomic element by element. */
__HEDDLE_SCOPES(atomicAdd, float2, (float2 *address, float2 value),
    make_float2(atomicAdd(&address->x, value.x),
	atomicAdd(&address->y, value.y)))
__HEDDLE_SCOPES(atomicAdd, float4, (float4 *address, float4 value),
    make_float4(atomicAdd(&address->x, value.x),
	atomicAdd(&address->y, value.y), atomicAdd(&address->z, value.z),
	atomicAdd(&address->w, value.w)))

#undef __HEDDLE_ATOMIC_SIGNED_TOO
#undef __HEDDLE_ATOMIC_INTEGERS
#undef __HEDDLE_ATOMIC_CAS
#undef __HEDDLE_ATOMIC
#undef __HEDDLE_SCOPES

#endif
