/*
 * The host addresses that stand for kernels and variables.  Registration only
 * takes notes.  It touches neither the image nor OpenCL, so a name that the image
 * lacks fails when it is used.
 */
#include "config.h"

#include <stdlib.h>

#include "runtime/kernel/kernel.h"

static struct rt_table stubs, host_variables;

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

void
rt_kernel_register(struct rt_module *module, const void *stub, const char *name)
{
	add(&stubs, module, stub, name);
}

void
rt_variable_register(struct rt_module *module, const void *host_variable,
    const char *name)
{
	add(&host_variables, module, host_variable, name);
}

bool
rt_module_has_name(const struct rt_module *module, const void *address)
{
	const struct rt_name *name = module->names;

	while (name && name->address != address)
		name = name->next_in_module;
	return name != NULL;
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
rt_variable_find(const void *host_variable, struct rt_module **module,
    const struct image_variable **variable)
{
	struct rt_name *name = NULL;
	cudaError_t error = look_up(&host_variables, host_variable, &name);

	*module = name ? name->module : NULL;
	*variable = name ? name->variable : NULL;
	return error;
}
