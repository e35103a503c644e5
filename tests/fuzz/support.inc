// What generated kernels call.  Like them, it is compiled for the device and
// again for the reference.

CONSTANT u32 constants[4] = {7, 0xfffffffe, 1000, 0x80000001};

template <class I>
FUNCTION bool
is_inside(I index)
{
	return (I)-1 < 0 ? (i64)index > -REACH && (i64)index < REACH
			 : (u64)index < REACH;
}

template <class T, class I>
FUNCTION T
load(const T *array, I index)
{
	return is_inside(index) ? array[index] : T();
}

template <class T, class I>
FUNCTION T
load_by_reference(const T *array, I index)
{
	return VALUE_IF(is_inside(index), array[index]);
}

// The zero keeps the compiler from cancelling the two uses of first.
template <class T>
FUNCTION T
load_biased(const T *array, int first, int zero, int index)
{
	return BIASED(array, first + zero)[first + index];
}

template <class T>
FUNCTION u32
pass_on(T x)
{
	return x & 4 ? (u32)x * 3 : (u32)x / 5;
}

FUNCTION u32
only_if(bool set, u32 value)
{
	UNSET(u32, x);

	if (set)
		x = value;
	return x;
}

FUNCTION Quad
quad_if(bool set, const Quad *from)
{
	UNSET(Quad, x);

	if (set)
		x = *from;
	return x;
}

FUNCTION u64
address_of(const void *pointer)
{
	volatile u64 address = (u64)pointer;

	return address;
}

template <int alignment>
FUNCTION u32
aligned_local(u32 x)
{
	alignas(alignment) u32 own[3] = {x, x * 3, 5};

	return own[x % 3] + (u32)(address_of(own) % alignment);
}

template <class T>
FUNCTION void
mix(u32 &hash, T value)
{
	hash = hash * 33 + (u32)value;
	if (sizeof value == 8)
		hash ^= (u32)((u64)value >> 32);
}

template <class T>
FUNCTION void
advance(T &value, u32 step)
{
	value = sizeof value == 8 ? (T)((u64)value + step)
				  : (T)((u32)value + step);
}

template <class T>
FUNCTION void
exchange(T &a, T &b)
{
	T old = a;

	a = b;
	b = old;
}

FUNCTION Record
turn(Record r)
{
	return {(u16)r.words[0], {r.bytes[1], r.bytes[0]}, {r.words[1], r.half}};
}

#define BINARY(name, result) \
	template <class T> FUNCTION T name(T a, T b) \
	{ \
		return (T)(result); \
	}
BINARY(quotient, b == 0 || b == (T)-1 ? a : a / b)
BINARY(modulus, b == 0 || b == (T)-1 ? a : a % b)
BINARY(least, a < b ? a : b)
BINARY(greatest, a < b ? b : a)
BINARY(rotate,
    a << (b & (8 * sizeof a - 1)) | a >> (-b & (8 * sizeof a - 1)))
BINARY(add_saturated, (T)(a + b) < a ? (T)-1 : a + b)
BINARY(subtract_saturated, a > b ? a - b : 0)
#undef BINARY

FUNCTION i64
magnitude(i64 x)
{
	return x < 0 ? -x : x;
}

FUNCTION u32
swap_bytes(u32 x)
{
	return x << 24 | (x & 0xff00) << 8 | (x >> 8 & 0xff00) | x >> 24;
}

template <class T, class F>
FUNCTION T
truncate(F x)
{
	F limit = (F)((u64)1 << (8 * sizeof(T) - 1));

	return ((T)-1 < 0 ? x > -limit && x < limit : x > -1 && x < 2 * limit)
	    ? (T)x
	    : 7;
}

// Devices differ in the bits of a NaN.
template <class F>
FUNCTION u64
bits_of(F x)
{
	u64 bits = 0;

	memcpy(&bits, &x, sizeof x);
	return x == x ? bits : 1;
}

FUNCTION void
add_by_swap(u32 *word, u32 amount)
{
	for (u32 seen = 0, expected = 1; seen != expected;) {
		expected = seen;
		seen = atomicCAS(word, expected, expected + amount);
	}
}

FUNCTION u32
peek(const u32 *word)
{
	return *(const volatile u32 *)word;
}

// Right only under a lock.
FUNCTION void
add_guarded(u32 *word, u32 amount)
{
	__threadfence();
	*(volatile u32 *)word = peek(word) + amount;
	__threadfence();
}

FUNCTION void
take_lock_after_backing_off(u32 *lock)
{
	for (u32 delay = 1; atomicCAS(lock, 0u, 1u); delay += delay < 4)
		for (u32 i = 0; i < delay && peek(lock); i++)
			POLL();
}

// What the atomic gives comes back through an array.
FUNCTION void
take_lock_through_memory(u32 *lock, int three)
{
	u32 seen[4] = {1, 1, 1, 1};

	while (seen[3]) {
		seen[three] = atomicExch(lock, 1u);
		POLL();
	}
}

FUNCTION void
wait_through_leader(u32 *counter, u32 goal)
{
	int leader = __ffs(__ballot_sync(~0u, true)) - 1;

	for (u32 seen = 0; seen < goal; seen = __shfl_sync(~0u, seen, leader, 32)) {
		if (THREAD_3D % 32 == leader)
			seen = atomicAdd(counter, 0u);
		POLL();
	}
}

FUNCTION u32
branch_out(u32 depth, u32 x)
{
	if (!depth || x % 5 == 0)
		return x;
	return branch_out(depth - 1, x * 3) * 7 - branch_out(depth / 2, x + 1);
}

FUNCTION void
descend(u32 depth, u32 *outer)
{
	u32 own[2] = {*outer, depth};

	if (depth)
		descend(depth - 1, &own[*outer & 1]);
	*outer = own[0] * 3 + own[1];
}

FUNCTION u32
call_one(u32 which, u32 a, u32 b)
{
	u32 (*const functions[])(u32, u32) = {quotient, least, rotate, branch_out};

	return functions[which](a & 3, b);
}

struct Base {
	u32 value;
	METHOD virtual u32 get() const
	{
		return value + 1;
	}
};

struct Derived : Base {
	METHOD u32 get() const override
	{
		return value * 5;
	}
};

FUNCTION u32
call_virtual(bool derived, u32 value)
{
	Base a;
	Derived b;
	Base *chosen = derived ? &b : &a;

	chosen->value = value;
	return chosen->get();
}

// The lanes for which the condition holds, if this is one of them.
FUNCTION u32
lanes_like_me(u32 mask, bool condition)
{
	u32 lanes = __ballot_sync(mask, condition);

	return condition ? lanes : 0;
}

// What a shuffle reads from a lane that takes no part is undefined.
#define SHUFFLE(name, function, source) \
	template <class T> FUNCTION T name(u32 mask, T value, int b, int width) \
	{ \
		int lane = THREAD_3D % 32, last = lane | (width - 1); \
		int first = last - (width - 1), from = source; \
		u32 live = __ballot_sync(mask, true); \
		value = function(mask, value, b, width); \
		return live >> (from < 0 || from > last ? lane : from) & 1 \
		    ? value \
		    : (T)first; \
	}
SHUFFLE(shuffle_index, __shfl_sync, first + b % width)
SHUFFLE(shuffle_up, __shfl_up_sync, lane - b < first ? lane : lane - b)
SHUFFLE(shuffle_down, __shfl_down_sync, lane + b)
SHUFFLE(shuffle_xor, __shfl_xor_sync, lane ^ b)
#undef SHUFFLE
