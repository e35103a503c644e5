/*
 * Launches from kernels.  A thread writes each as a request in a queue, and the
 * runtime starts them once the grid has ended (src/runtime/kernel/children.c).
 * CUDA promises no more, since a parent cannot wait for its children.
 */
#ifndef HEDDLE_DEVICE_CHILD_GRIDS_H
#define HEDDLE_DEVICE_CHILD_GRIDS_H

#include "grid_layout.h"

namespace __heddle {

/* What a call in device code returns goes through this. */
static __HEDDLE_DEVICE cudaError_t
keep_error(cudaError_t error)
{
	if (error != cudaSuccess)
		__heddle_thread_state()->last_error = error;
	return error;
}

/* With room for `size` bytes after it.  Null if the queue is full. */
static __HEDDLE_DEVICE __heddle_request *
new_request(size_t size)
{
	__heddle_queue *queue = __heddle_children_parameter()->queue;
	unsigned capacity = queue->capacity;
	unsigned whole = (sizeof(__heddle_request) + size + 15) / 16 * 16;

	/* Looking first keeps the count from wrapping. */
	if (size < capacity &&
	    __atomic_load_n(&queue->used, __ATOMIC_RELAXED) <= capacity) {
		unsigned start = atomicAdd(&queue->used, whole);
		bool fits = start + whole <= capacity;
		__heddle_request *request =
		    (__heddle_request *)((char *)(queue + 1) + start);

		if (start < capacity) {
			request->size = fits ? whole : 0;
			request->kind = __heddle_request_none;
		}
		if (fits)
			return request;
	}
	keep_error(cudaErrorLaunchPendingCountExceeded);
	return nullptr;
}

static __HEDDLE_DEVICE void
submit(__heddle_request *request, __heddle_request_kind kind,
    unsigned long long stream)
{
	request->kind = kind;
	request->grid = __heddle_children_parameter()->grid;
	request->stream = stream;
	request->block =
	    ((unsigned long long)blockIdx.z * gridDim.y + blockIdx.y) *
		gridDim.x +
	    blockIdx.x;
}

static __HEDDLE_DEVICE __heddle_shape
shape_of(dim3 grid, dim3 block, size_t shared)
{
	return {{grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, shared};
}

/* The limits of rt_launch_check in src/runtime/kernel/launch.c. */
static __HEDDLE_DEVICE bool
is_possible(const __heddle_shape &shape, unsigned max_threads)
{
	const unsigned *grid = shape.grid, *block = shape.block;

	return grid[0] - 1 < 0x7fffffff && grid[1] - 1 < 65535 &&
	    grid[2] - 1 < 65535 && block[0] - 1 < 1024 && block[1] - 1 < 1024 &&
	    block[2] - 1 < 64 && block[0] * block[1] * block[2] <= max_threads &&
	    shape.shared <= __heddle_children_parameter()->max_shared;
}

/*
 * On a GPU, children start while their parent runs, about as fast as one thread
 * can launch them.  So of a thread's launches only the first counts as pending,
 * and those in the tail stream, which cannot start.
 */
static __HEDDLE_DEVICE bool
may_be_pending(unsigned long long stream)
{
	const __heddle_children *children = __heddle_children_parameter();
	__heddle_thread *thread = __heddle_thread_state();

	if (thread->has_launched &&
	    stream != (unsigned long long)cudaStreamTailLaunch)
		return true;
	if (atomicAdd(&children->queue->pending[children->grid], 1u) >=
	    children->room) {
		children->queue->refused = 1;
		return false;
	}
	thread->has_launched = 1;
	return true;
}

static __HEDDLE_DEVICE cudaError_t
check_launch(const void *kernel, const __heddle_shape &shape,
    unsigned long long stream)
{
	if (!kernel)
		return keep_error(cudaErrorInvalidDeviceFunction);
	if (!is_possible(shape, __heddle_max_threads(kernel)))
		return keep_error(cudaErrorInvalidConfiguration);
	return keep_error(may_be_pending(stream)
		? cudaSuccess
		: cudaErrorLaunchPendingCountExceeded);
}

static __HEDDLE_DEVICE void
submit_launch(__heddle_request *request, const void *kernel,
    const __heddle_shape &shape, unsigned long long stream)
{
	request->kernel = (unsigned long long)kernel;
	request->shape = shape;
	submit(request, __heddle_request_launch, stream);
}

/* src/compiler/prepare/lower_launches.c makes the calls of these two. */
template <int>
__attribute__((used, nodebug)) __device__ unsigned
configure_launch(dim3 grid, dim3 block, size_t shared, cudaStream_t stream)
{
	__heddle_thread *thread = __heddle_thread_state();

	thread->shape = shape_of(grid, block, shared);
	thread->stream = (unsigned long long)stream;
	return 0;
}

/* Where the parameters go, or null if the launch has failed. */
template <int>
__attribute__((used, nodebug)) __device__ void *
begin_launch(const void *kernel, unsigned size)
{
	__heddle_thread thread = *__heddle_thread_state();

	if (check_launch(kernel, thread.shape, thread.stream))
		return nullptr;

	__heddle_request *request = new_request(size);

	if (!request)
		return nullptr;
	submit_launch(request, kernel, thread.shape, thread.stream);
	return request + 1;
}

/* A launch's arguments may launch too, between its <<< >>> and its call. */
template <int Zero> struct outer_launch {
#ifdef __CUDA_ARCH__
	__heddle_thread saved;

	__HEDDLE_BOTH
	outer_launch() : saved(*__heddle_thread_state())
	{
		(void)&configure_launch<Zero>, (void)&begin_launch<Zero>;
	}

	__HEDDLE_BOTH
	~outer_launch()
	{
		__heddle_thread_state()->shape = saved.shape;
		__heddle_thread_state()->stream = saved.stream;
	}
#endif
};

template <class Function> struct indirectly {
	static __HEDDLE_BOTH auto
	call(Function &function) -> decltype(function())
	{
		return function();
	}

	static constexpr auto pointer = &call;
};

/*
 * heddlecc puts this around a launch, or a kernel's name, in device code:
 *
 *	__heddle::naming_kernel([&] { child<<<1, 32>>>(p); });
 *
 * clang objects to a kernel in a lambda only once it sees that the device calls
 * the lambda, and it does not look through the pointer.
 */
template <class Function>
__HEDDLE_BOTH auto
naming_kernel(Function function) -> decltype(function())
{
	__attribute__((unused)) outer_launch<0 * sizeof function> outer;

	return indirectly<Function>::pointer(function);
}

} // namespace __heddle

/* The calls that <<< >>> stands for, which clang 22 makes by itself. */
extern "C" {

__HEDDLE_DEVICE void *
cudaGetParameterBuffer(size_t, size_t size)
{
	__heddle_request *request = __heddle::new_request(size);

	return request ? request + 1 : nullptr;
}

__HEDDLE_DEVICE cudaError_t
cudaLaunchDevice(void *kernel, void *parameters, dim3 grid, dim3 block,
    unsigned shared = 0, cudaStream_t stream = 0)
{
	__heddle_shape shape = __heddle::shape_of(grid, block, shared);
	cudaError_t error = __heddle::check_launch(kernel, shape,
	    (unsigned long long)stream);

	if (error != cudaSuccess)
		return error;

	__heddle_request *request = parameters
	    ? (__heddle_request *)parameters - 1
	    : __heddle::new_request(0);

	if (!request)
		return cudaErrorLaunchPendingCountExceeded;
	__heddle::submit_launch(request, kernel, shape,
	    (unsigned long long)stream);
	return cudaSuccess;
}
}

#endif
