// CUDA's threads, barriers, warp functions and atomics as plain host code.
// Each thread of a block is a coroutine that runs until it has to wait.
#include <limits>
#include <ucontext.h>

namespace reference {

struct Index {
	u32 x, y, z;
};

struct Thread {
	ucontext_t context;
	enum { READY, AT_BARRIER, IN_WARP, EXITED } status;
	u32 mask;
	u64 value;
	u32 peers; // what it met: lanes, or votes at a barrier
	u64 values[32];
	char stack[32768];
};

static Index threadIdx, blockIdx, blockDim, gridDim;
static Thread threads[MAX_THREADS], *self;
static ucontext_t scheduler;
static u64 dynamic_shared[DYNAMIC_BYTES / 8];

static u32
meet(decltype(Thread::status) status, u32 mask, u64 value)
{
	self->status = status;
	self->mask = mask;
	self->value = value;
	swapcontext(&self->context, &scheduler);
	return self->peers;
}

// Let a lane go on if all the live lanes in its mask have come.
static bool
complete_warp_function(u32 thread, u32 count)
{
	Thread *warp = &threads[thread / 32 * 32];
	u32 mask = threads[thread].mask, peers = 0;

	for (u32 i = 0; i < 32 && warp + i < threads + count; i++) {
		if (!(mask >> i & 1) || warp[i].status == Thread::EXITED)
			continue;
		if (warp[i].status != Thread::IN_WARP || warp[i].mask != mask)
			return false;
		peers |= 1u << i;
	}
	for (u32 i = 0; i < 32; i++) {
		if (!(peers >> i & 1))
			continue;
		warp[i].status = Thread::READY;
		warp[i].peers = peers;
		for (u32 j = 0; j < 32; j++)
			warp[i].values[j] = warp[j].value;
	}
	return true;
}

// False when the block has ended.
static bool
wake(u32 count)
{
	u32 votes = 0, waiting = 0;
	bool woken = false, stuck = false;

	for (u32 i = 0; i < count; i++) {
		if (threads[i].status == Thread::IN_WARP)
			(complete_warp_function(i, count) ? woken : stuck) = true;
		woken |= threads[i].status == Thread::READY;
	}
	if (woken)
		return true;
	if (stuck) {
		puts("the reference is in a deadlock");
		exit(99);
	}
	for (u32 i = 0; i < count; i++)
		if (threads[i].status == Thread::AT_BARRIER) {
			votes += (u32)threads[i].value;
			waiting++;
		}
	for (u32 i = 0; i < count; i++)
		if (threads[i].status == Thread::AT_BARRIER) {
			threads[i].status = Thread::READY;
			threads[i].peers = votes;
		}
	return waiting != 0;
}

static void
run_block(void (*entry)(), bool backwards)
{
	u32 count = blockDim.x * blockDim.y * blockDim.z;

	for (u32 i = 0; i < count; i++) {
		getcontext(&threads[i].context);
		threads[i].context.uc_stack.ss_sp = threads[i].stack;
		threads[i].context.uc_stack.ss_size = sizeof threads[i].stack;
		threads[i].context.uc_link = &scheduler;
		threads[i].status = Thread::READY;
		makecontext(&threads[i].context, entry, 0);
	}
	do
		for (u32 turn = 0; turn < count; turn++) {
			u32 i = backwards ? count - 1 - turn : turn;

			self = &threads[i];
			if (self->status != Thread::READY)
				continue;
			threadIdx = {i % blockDim.x, i / blockDim.x % blockDim.y,
			    i / blockDim.x / blockDim.y};
			self->status = Thread::EXITED;
			swapcontext(&scheduler, &self->context);
		}
	while (wake(count));
}

static void
run_grid(void (*entry)(), dim3 grid, dim3 block, bool backwards)
{
	gridDim = {grid.x, grid.y, 1};
	blockDim = {block.x, block.y, block.z};
	for (u32 i = 0; i < grid.x * grid.y; i++) {
		blockIdx = {i % grid.x, i / grid.x, 0};
		run_block(entry, backwards);
	}
}

inline int __syncthreads_count(bool p) { return meet(Thread::AT_BARRIER, 0, p); }
inline int __syncthreads_or(bool p) { return __syncthreads_count(p) != 0; }
inline int __syncthreads_and(bool p) { return __syncthreads_count(!p) == 0; }
inline void __syncthreads() { __syncthreads_count(false); }
inline void __threadfence() {}
inline void __syncwarp() { meet(Thread::IN_WARP, ~0u, 0); }

// Fold x, the value of each lane that takes part, into r.
#define FOLD(name, start, step) \
	inline u32 name(u32 mask, u32 value) \
	{ \
		u32 peers = meet(Thread::IN_WARP, mask, value), r = start; \
		for (u32 lane = 0; lane < 32; lane++) { \
			u32 x = (u32)self->values[lane]; \
			r = peers >> lane & 1 ? step : r; \
		} \
		return r; \
	}
FOLD(__ballot_sync, 0, r | (u32)(x != 0) << lane)
FOLD(__any_sync, 0, r || x)
FOLD(__all_sync, 1, r && x)
FOLD(__match_any_sync, 0, r | (u32)(x == value) << lane)
FOLD(__reduce_add_sync, 0, r + x)
FOLD(__reduce_xor_sync, 0, r ^ x)
FOLD(__reduce_min_sync, ~0u, (x < r ? x : r))

#define READ_LANE(name, source) \
	template <class T> T name(u32 mask, T value, int b, int width) \
	{ \
		meet(Thread::IN_WARP, mask, (u64)value); \
		int lane = (int)(self - threads) % 32; \
		return (T)self->values[source]; \
	}
READ_LANE(__shfl_sync, lane / width * width + b % width)
READ_LANE(__shfl_up_sync, lane % width >= b ? lane - b : lane)
READ_LANE(__shfl_down_sync, lane % width + b < width ? lane + b : lane)
READ_LANE(__shfl_xor_sync, (lane ^ b) / width <= lane / width ? lane ^ b : lane)

#define ATOMIC(name, result) \
	template <class T> T name(T *at, T x) \
	{ \
		T old = *at; \
		*at = result; \
		return old; \
	}
ATOMIC(atomicAdd, old + x)
ATOMIC(atomicSub, old - x)
ATOMIC(atomicAnd, old & x)
ATOMIC(atomicOr, old | x)
ATOMIC(atomicXor, old ^ x)
ATOMIC(atomicMin, x < old ? x : old)
ATOMIC(atomicMax, x > old ? x : old)
ATOMIC(atomicExch, x)
ATOMIC(atomicInc, old >= x ? 0 : old + 1)
ATOMIC(atomicDec, old == 0 || old > x ? x : old - 1)
inline u32 atomicCAS(u32 *at, u32 old, u32 x) { return atomicExch(at, *at == old ? x : *at); }

inline int __popc(u32 x) { return __builtin_popcount(x); }
inline int __popcll(u64 x) { return __builtin_popcountll(x); }
inline int __clz(u32 x) { return x ? __builtin_clz(x) : 32; }
inline int __clzll(u64 x) { return x ? __builtin_clzll(x) : 64; }
inline int __ffs(u32 x) { return __builtin_ffs((int)x); }
inline u64 __brevll(u64 x, int n = 64) { return n ? (x & 1) << (n - 1) | __brevll(x >> 1, n - 1) : 0; }
inline u32 __brev(u32 x) { return (u32)__brevll(x, 32); }
inline u32 __umulhi(u32 a, u32 b) { return (u32)((u64)a * b >> 32); }
inline i32 __mulhi(i32 a, i32 b) { return (i32)((i64)a * b >> 32); }
inline u64 __umul64hi(u64 a, u64 b) { return (u64)((u128)a * b >> 64); }
inline float __fmul_rn(float a, float b) { volatile float p = a * b; return p; }

// For an unset variable: never the same for long.
template <class T>
T
junk()
{
	static u8 byte;
	T value;

	memset(&value, byte += 37, sizeof value);
	return value;
}

template <class T>
T
saturate(float x)
{
	typedef std::numeric_limits<T> limits;

	return x <= (float)limits::min() ? limits::min()
	    : x >= (float)limits::max()	 ? limits::max()
					 : (T)x;
}

template <class T>
T *
move_back(T *pointer, i64 count)
{
	return (T *)((u64)pointer - count * sizeof(T));
}

} // namespace reference
