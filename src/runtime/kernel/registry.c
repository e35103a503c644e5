/*
 * What a program registers before main: the host addresses that stand for its
 * kernels and variables.  Registration only takes notes.  It touches neither
 * the image nor OpenCL, so a name that the image lacks fails when it is used.
 */
#include "config.h"

#include <stdlib.h>

#include "runtime/api/api.h"
#include "runtime/kernel/kernel.h"

struct fatbin_wrapper {
	int magic;
	int version;
	const void *image;
	const void *unused;
};

struct rt_name {
	struct rt_name *next_in_module;
	struct rt_name *next_at_address; /* a template may be in many modules */
	struct rt_table *table;
	struct rt_module *module;
	const void *address;
	const char *text;
	/* One of these, once it has been looked up. */
	struct rt_kernel *kernel;
	const struct image_variable *variable;
};

static struct rt_table stubs, shadows;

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
	rt_module_destroy((struct rt_module *)module);
}

/* For want of memory the name stays unknown, which its first use reports. */
static void
add(struct rt_table *table, struct rt_module *module, const void *address,
    const char *text)
{
	struct rt_name *name = module && address ? malloc(sizeof *name) : NULL;

	if (!name)
		return;
	*name = (struct rt_name){.next_in_module = module->names,
	    .next_at_address = rt_table_get(table, address),
	    .table = table,
	    .module = module,
	    .address = address,
	    .text = text};
	if (rt_table_put(table, address, name))
		module->names = name;
	else
		free(name);
}

int
__cudaRegisterFunction(void **module, const char *stub,
    RT_UNUSED char *deviceFunction, const char *name, RT_UNUSED int threadLimit,
    RT_UNUSED uint3 *thread, RT_UNUSED uint3 *block, RT_UNUSED dim3 *blockSize,
    RT_UNUSED dim3 *gridSize, RT_UNUSED int *warpSize_)
{
	RT_API_CALL;
	add(&stubs, (struct rt_module *)module, stub, name);
	return 0;
}

void
__cudaRegisterVar(void **module, char *shadow, RT_UNUSED char *deviceAddress,
    const char *name, RT_UNUSED int external, RT_UNUSED size_t size,
    RT_UNUSED int constant, RT_UNUSED int global)
{
	RT_API_CALL;
	add(&shadows, (struct rt_module *)module, shadow, name);
}

void
rt_names_forget(struct rt_module *module)
{
	for (struct rt_name *name = module->names, *next; name; name = next) {
		struct rt_name *first =
		    rt_table_get(name->table, name->address);
		struct rt_name **link = &first;

		while (*link != name)
			link = &(*link)->next_at_address;
		*link = name->next_at_address;
		if (first)
			(void)rt_table_put(name->table, name->address, first);
		else
			rt_table_remove(name->table, name->address);
		rt_reference_forget(name->address);
		next = name->next_in_module;
		free(name);
	}
	module->names = NULL;
}

/* The first name at the address that its image has, or null. */
static cudaError_t
look_up(const struct rt_table *table, const void *address,
    struct rt_name **result)
{
	struct rt_name *name = rt_table_get(table, address);

	for (; name && !name->kernel && !name->variable;
	    name = name->next_at_address) {
		struct rt_module *module = name->module;
		cudaError_t error = module->image
		    ? cudaSuccess
		    : rt_module_read(module, module->bytes, IMAGE_SIZE_UNKNOWN);

		if (error)
			return error;
		if (table == &stubs)
			name->kernel = rt_module_kernel(module, name->text);
		else
			name->variable = rt_module_variable(module, name->text);
		if (name->kernel || name->variable)
			break;
	}
	*result = name;
	return cudaSuccess;
}

cudaError_t
rt_kernel_find(const void *function, struct rt_kernel **kernel)
{
	struct rt_name *name;
	cudaError_t error = look_up(&stubs, function, &name);

	if (error)
		return error;
	*kernel = name ? name->kernel : rt_handle_object(RT_KERNEL, function);
	if (*kernel)
		return cudaSuccess;
	name = rt_table_get(&stubs, function);
	return name ? rt_refuse(cudaErrorInvalidDeviceFunction,
			  "kernel %s has no device code", name->text)
		    : rt_fail(cudaErrorInvalidDeviceFunction,
			  "%p is not a kernel", function);
}

cudaError_t
rt_kernel_handle(struct rt_kernel *kernel, cudaKernel_t *handle)
{
	if (!kernel->handle)
		kernel->handle = rt_handle_create(RT_KERNEL, kernel);
	if (!kernel->handle)
		return rt_no_memory();
	*handle = kernel->handle;
	return cudaSuccess;
}

cudaError_t
rt_symbol_find(const void *symbol, void **address, size_t *size)
{
	struct rt_name *name;
	cudaError_t error = look_up(&shadows, symbol, &name);

	if (error)
		return error;
	if (name) {
		*size = name->variable->size;
		return rt_variable_address(name->module, name->variable,
		    address);
	}
	/* The host knows a managed variable by its real address. */
	*address = (void *)symbol;
	return rt_managed_variable_at(symbol, size)
	    ? cudaSuccess
	    : rt_fail(cudaErrorInvalidSymbol, "%p is not a device variable",
		  symbol);
}

/* With no device the shadow will do, since no kernel can run. */
void *
__heddleManagedAddress(void *shadow)
{
	RT_API_CALL;
	void *address;
	size_t size;

	return rt_symbol_find(shadow, &address, &size) ? shadow : address;
}
