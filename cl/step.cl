/*
 * A kernel as a step of a series, which series.cl calls for each of its threads.
 * It is an ordinary function then, and is told what a kernel would ask OpenCL.
 *
 * A work-group holds several blocks at once.  Each starts at a whole warp, and
 * has a barrier of its own, which only NVIDIA's GPUs offer.
 */
#ifdef HD_STEP

#undef HD_KERNEL
#define HD_KERNEL
#undef HD_KERNEL_PARAMETERS
#define HD_KERNEL_PARAMETERS \
	__local const uint4 *stored_args, __local uchar *shared, uint block, \
	    uint thread, uint own_barrier
#undef HD_READ_ARGS
#define HD_READ_ARGS hd_args args = *(__local const hd_args *)stored_args;
#undef HD_BEGIN_SHARED
#define HD_BEGIN_SHARED cx.shared = HD_ALIGNED_SHARED(shared);

#undef BLOCK_X
#undef BLOCK_Y
#undef BLOCK_Z
#define BLOCK_X (block < args.grid[0] ? block : block % args.grid[0])
#define BLOCK_Y (block / args.grid[0] % args.grid[1])
#define BLOCK_Z (block / args.grid[0] / args.grid[1])
#undef HD_THREAD
#define HD_THREAD thread

#undef HD_BARRIER
#ifdef HD_NVIDIA
#define HD_BARRIER() \
	asm volatile("bar.sync %0, %1;" ::"r"(own_barrier), "r"(HD_THREADS) \
		     : "memory")
#endif

#endif
