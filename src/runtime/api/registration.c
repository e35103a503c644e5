/*
 * The calls that host code makes before main, to say which host addresses
 * stand for its kernels and variables.
 */
#include "config.h"

#include "runtime/api/api.h"
#include "runtime/debug/debug.h"

struct fatbin_wrapper {
	int magic;
	int version;
	const void *image;
	const void *unused;
};

void **
__cudaRegisterFatBinary(void *wrapper)
{
	RT_API_CALL;
	struct rt_module *module = rt_module_create();

	if (module)
		module->bytes = ((const struct fatbin_wrapper *)wrapper)->image;
	return (void **)module;
}

/* Separate objects of one image go on registering after this. */
void
__cudaRegisterFatBinaryEnd(void **module)
{
	(void)module;
}

/* At exit the module stays, for the static destructors that have yet to run. */
void
__cudaUnregisterFatBinary(void **module)
{
	if (!module || rt_process_exiting() || rt_thread.in_callback)
		return;

	RT_API_CALL;
	rt_references_forget((struct rt_module *)module);
	rt_module_destroy((struct rt_module *)module);
}

int
__cudaRegisterFunction(void **module, const char *stub,
    RT_UNUSED char *deviceFunction, const char *name, RT_UNUSED int threadLimit,
    RT_UNUSED uint3 *thread, RT_UNUSED uint3 *block, RT_UNUSED dim3 *blockSize,
    RT_UNUSED dim3 *gridSize, RT_UNUSED int *warpSize_)
{
	RT_API_CALL;
	rt_kernel_register((struct rt_module *)module, stub, name);
	return 0;
}

void
__cudaRegisterVar(void **module, char *hostVariable,
    RT_UNUSED char *deviceAddress, const char *name, RT_UNUSED int external,
    RT_UNUSED size_t size, RT_UNUSED int constant, RT_UNUSED int global)
{
	RT_API_CALL;
	rt_variable_register((struct rt_module *)module, hostVariable, name);
}

/* With no device the host's variable will do, since no kernel can run. */
void *
__heddleManagedAddress(void *hostVariable)
{
	RT_API_CALL;
	void *address;
	size_t size;

	return rt_result(rt_symbol_find(hostVariable, &address, &size))
	    ? hostVariable
	    : address;
}

unsigned long long
__heddleDebug(unsigned long long request, unsigned long long a,
    unsigned long long b, unsigned long long c, unsigned long long d)
{
	return rt_twin_serve((uintptr_t)__builtin_return_address(0), request,
	    (const uint64_t[]){a, b, c, d});
}
