/* Copies to and from CUDA arrays, as copies of the memory behind them. */
#include "config.h"

#include "runtime/api/api.h"

/* A place in an array. */
struct spot {
	char *address;
	size_t pitch;
};

/* A run of bytes, which may go on through later rows. */
static cudaError_t
find_run(cudaArray_const_t handle, size_t x, size_t y, size_t size,
    char **address)
{
	struct rt_array *array;
	cudaError_t error = rt_array_find(handle, &array);

	if (error)
		return error;
	if (x > array->pitch || y >= array->rows ||
	    !rt_fits(y * array->pitch + x, size, array->rows * array->pitch))
		return rt_invalid("the copy goes outside the array");
	*address = array->block->address + y * array->pitch + x;
	return cudaSuccess;
}

static cudaError_t
find_rectangle(cudaArray_const_t handle, size_t x, size_t y, size_t width,
    size_t height, struct spot *spot)
{
	struct rt_array *array;
	cudaError_t error = rt_array_find(handle, &array);

	if (error)
		return error;
	if (!rt_fits(x, width, array->pitch) ||
	    !rt_fits(y, height, array->rows))
		return rt_invalid("the copy goes outside the array");
	*spot = (struct spot){array->block->address + y * array->pitch + x,
	    array->pitch};
	return cudaSuccess;
}

cudaError_t
cudaMemcpyToArray(cudaArray_t array, size_t x, size_t y, const void *from,
    size_t size, enum cudaMemcpyKind kind)
{
	RT_API_CALL;
	char *to;
	cudaError_t error = find_run(array, x, y, size, &to);

	return rt_result(error ? error : cudaMemcpy(to, from, size, kind));
}

cudaError_t
cudaMemcpyFromArray(void *to, cudaArray_const_t array, size_t x, size_t y,
    size_t size, enum cudaMemcpyKind kind)
{
	RT_API_CALL;
	char *from;
	cudaError_t error = find_run(array, x, y, size, &from);

	return rt_result(error ? error : cudaMemcpy(to, from, size, kind));
}

cudaError_t
cudaMemcpy2DToArray(cudaArray_t array, size_t x, size_t y, const void *from,
    size_t pitch, size_t width, size_t height, enum cudaMemcpyKind kind)
{
	RT_API_CALL;
	struct spot to;
	cudaError_t error = find_rectangle(array, x, y, width, height, &to);

	return rt_result(error ? error
			       : cudaMemcpy2D(to.address, to.pitch, from, pitch,
				     width, height, kind));
}

cudaError_t
cudaMemcpy2DFromArray(void *to, size_t pitch, cudaArray_const_t array, size_t x,
    size_t y, size_t width, size_t height, enum cudaMemcpyKind kind)
{
	RT_API_CALL;
	struct spot from;
	cudaError_t error = find_rectangle(array, x, y, width, height, &from);

	return rt_result(error ? error
			       : cudaMemcpy2D(to, pitch, from.address,
				     from.pitch, width, height, kind));
}

cudaError_t
cudaMemcpyToArrayAsync(cudaArray_t array, size_t x, size_t y, const void *from,
    size_t size, enum cudaMemcpyKind kind, cudaStream_t stream)
{
	RT_API_CALL;
	char *to;
	cudaError_t error = find_run(array, x, y, size, &to);

	return rt_result(
	    error ? error : cudaMemcpyAsync(to, from, size, kind, stream));
}

cudaError_t
cudaMemcpyFromArrayAsync(void *to, cudaArray_const_t array, size_t x, size_t y,
    size_t size, enum cudaMemcpyKind kind, cudaStream_t stream)
{
	RT_API_CALL;
	char *from;
	cudaError_t error = find_run(array, x, y, size, &from);

	return rt_result(
	    error ? error : cudaMemcpyAsync(to, from, size, kind, stream));
}

cudaError_t
cudaMemcpy2DToArrayAsync(cudaArray_t array, size_t x, size_t y,
    const void *from, size_t pitch, size_t width, size_t height,
    enum cudaMemcpyKind kind, cudaStream_t stream)
{
	RT_API_CALL;
	struct spot to;
	cudaError_t error = find_rectangle(array, x, y, width, height, &to);

	return rt_result(error ? error
			       : cudaMemcpy2DAsync(to.address, to.pitch, from,
				     pitch, width, height, kind, stream));
}

cudaError_t
cudaMemcpy2DFromArrayAsync(void *to, size_t pitch, cudaArray_const_t array,
    size_t x, size_t y, size_t width, size_t height, enum cudaMemcpyKind kind,
    cudaStream_t stream)
{
	RT_API_CALL;
	struct spot from;
	cudaError_t error = find_rectangle(array, x, y, width, height, &from);

	return rt_result(error ? error
			       : cudaMemcpy2DAsync(to, pitch, from.address,
				     from.pitch, width, height, kind, stream));
}

cudaError_t
cudaMemcpyArrayToArray(cudaArray_t to, size_t toX, size_t toY,
    cudaArray_const_t array, size_t fromX, size_t fromY, size_t size,
    enum cudaMemcpyKind kind)
{
	RT_API_CALL;
	char *from;
	cudaError_t error = find_run(array, fromX, fromY, size, &from);

	return rt_result(
	    error ? error : cudaMemcpyToArray(to, toX, toY, from, size, kind));
}

cudaError_t
cudaMemcpy2DArrayToArray(cudaArray_t to, size_t toX, size_t toY,
    cudaArray_const_t array, size_t fromX, size_t fromY, size_t width,
    size_t height, enum cudaMemcpyKind kind)
{
	RT_API_CALL;
	struct spot from;
	cudaError_t error =
	    find_rectangle(array, fromX, fromY, width, height, &from);

	return rt_result(error ? error
			       : cudaMemcpy2DToArray(to, toX, toY, from.address,
				     from.pitch, width, height, kind));
}
