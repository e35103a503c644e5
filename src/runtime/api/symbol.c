/* The host's access to __device__, __constant__ and __managed__ variables. */
#include "config.h"

#include "runtime/api/api.h"

cudaError_t
rt_variable_address(struct rt_module *module,
    const struct image_variable *variable, void **address)
{
	struct rt_device *device = NULL;

	/* The host can use managed memory in a callback, and after a fault. */
	if (variable->segment != IMAGE_SEGMENT_MANAGED || !module->managed) {
		cudaError_t error = rt_device_current(&device);

		if (!error)
			error = rt_module_instantiate(module, device);
		if (error)
			return error;
	}
	*address = rt_segment_address(module, device, variable->segment) +
	    variable->offset;
	return cudaSuccess;
}

cudaError_t
rt_symbol_find(const void *symbol, void **address, size_t *size)
{
	struct rt_module *module;
	const struct image_variable *variable;
	cudaError_t error = rt_variable_find(symbol, &module, &variable);

	if (error)
		return error;
	if (variable) {
		*size = variable->size;
		return rt_variable_address(module, variable, address);
	}
	/* The host knows a managed variable by its real address. */
	*address = (void *)symbol;
	return rt_managed_variable_at(symbol, size)
	    ? cudaSuccess
	    : rt_fail(cudaErrorInvalidSymbol, "%p is not a device variable",
		  symbol);
}

cudaError_t
cudaGetSymbolAddress(void **pointer, const void *symbol)
{
	RT_API_CALL;
	void *address;
	size_t size;
	cudaError_t error = pointer ? rt_symbol_find(symbol, &address, &size)
				    : rt_null_argument();

	if (error)
		return rt_result(error);
	/* Kernels may write through it. */
	rt_constant_copy_write_at(address, NULL, 0);
	*pointer = address;
	return cudaSuccess;
}

cudaError_t
cudaGetSymbolSize(size_t *size, const void *symbol)
{
	RT_API_CALL;
	void *address;

	return rt_result(
	    size ? rt_symbol_find(symbol, &address, size) : rt_null_argument());
}

cudaError_t
rt_symbol_copy(const void *symbol, void *other, size_t size, size_t offset,
    enum cudaMemcpyKind kind, bool to_symbol, struct cudaMemcpy3DParms *copy)
{
	void *address;
	size_t limit;
	cudaError_t error = rt_symbol_find(symbol, &address, &limit);

	if (error)
		return error;
	if (offset > limit || size > limit - offset)
		return rt_invalid(
		    "%zu bytes at offset %zu overrun a variable of %zu", size,
		    offset, limit);
	if (kind != cudaMemcpyDefault && kind != cudaMemcpyDeviceToDevice &&
	    kind !=
		(to_symbol ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost))
		return rt_fail(cudaErrorInvalidMemcpyDirection,
		    "the variable is on the device");
	address = (char *)address + offset;
	*copy = to_symbol ? rt_copy_linear(address, other, size, kind)
			  : rt_copy_linear(other, address, size, kind);
	return cudaSuccess;
}

cudaError_t
cudaMemcpyToSymbol(const void *symbol, const void *from, size_t size,
    size_t offset, enum cudaMemcpyKind kind)
{
	RT_API_CALL;
	struct cudaMemcpy3DParms copy;
	cudaError_t error = rt_symbol_copy(symbol, (void *)from, size, offset,
	    kind, true, &copy);

	return rt_result(error ? error : cudaMemcpy3D(&copy));
}

cudaError_t
cudaMemcpyFromSymbol(void *to, const void *symbol, size_t size, size_t offset,
    enum cudaMemcpyKind kind)
{
	RT_API_CALL;
	struct cudaMemcpy3DParms copy;
	cudaError_t error =
	    rt_symbol_copy(symbol, to, size, offset, kind, false, &copy);

	return rt_result(error ? error : cudaMemcpy3D(&copy));
}

cudaError_t
cudaMemcpyToSymbolAsync(const void *symbol, const void *from, size_t size,
    size_t offset, enum cudaMemcpyKind kind, cudaStream_t stream)
{
	RT_API_CALL;
	struct cudaMemcpy3DParms copy;
	cudaError_t error = rt_symbol_copy(symbol, (void *)from, size, offset,
	    kind, true, &copy);

	return rt_result(error ? error : cudaMemcpy3DAsync(&copy, stream));
}

cudaError_t
cudaMemcpyFromSymbolAsync(void *to, const void *symbol, size_t size,
    size_t offset, enum cudaMemcpyKind kind, cudaStream_t stream)
{
	RT_API_CALL;
	struct cudaMemcpy3DParms copy;
	cudaError_t error =
	    rt_symbol_copy(symbol, to, size, offset, kind, false, &copy);

	return rt_result(error ? error : cudaMemcpy3DAsync(&copy, stream));
}
