/* Modules, and the memory of their variables. */
#include "config.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/kernel/builders.h"

static LIST_HEAD(, rt_module) modules;

struct rt_module *
rt_module_create(void)
{
	struct rt_module *module = calloc(1, sizeof *module);

	if (module)
		LIST_INSERT_HEAD(&modules, module, link);
	return module;
}

cudaError_t
rt_module_adopt(struct rt_module *module, struct image *image)
{
	module->kernels =
	    calloc(image->kernel_count + 1, sizeof *module->kernels);
	if (!module->kernels) {
		image_free(image);
		return rt_no_memory();
	}
	module->image = image;
	for (uint32_t i = 0; i < image->kernel_count; i++) {
		const struct image_kernel *info = &image->kernels[i];

		module->kernels[i] = (struct rt_kernel){.module = module,
		    .info = info,
		    .max_dynamic_shared = RT_SHARED_SIZE -
			rt_min(info->shared_size, RT_SHARED_SIZE),
		    .carveout = cudaSharedmemCarveoutDefault};
	}
	return cudaSuccess;
}

cudaError_t
rt_module_read(struct rt_module *module, const void *bytes, size_t size)
{
	struct image *image;
	enum image_status status = image_read(bytes, size, &image);

	if (status == IMAGE_NO_MEMORY)
		return rt_no_memory();
	if (status != IMAGE_OK)
		return rt_refuse(cudaErrorInvalidKernelImage,
		    "cannot load a module: %s", image_status_text(status));

	cudaError_t error =
	    rt_observer ? rt_observer->instrument(&image) : cudaSuccess;
	return error ? error : rt_module_adopt(module, image);
}

static void
discard(struct rt_module *module, const struct rt_device *device)
{
	int ordinal = device->ordinal;

	for (uint32_t i = 0; module->image && i < module->image->kernel_count;
	    i++)
		rt_programs_discard(&module->kernels[i], device);
	if (module->programs[ordinal])
		(void)rt_cl.ReleaseProgram(module->programs[ordinal]);
	module->programs[ordinal] = NULL;
	rt_constant_copy_write(module->data[ordinal], 0, NULL, 0);
	rt_block_release(module->data[ordinal]);
	module->data[ordinal] = NULL;
	if (module->managed && module->managed->device == device) {
		rt_block_release(module->managed);
		module->managed = NULL;
	}
}

void
rt_modules_foresee(struct rt_device *device)
{
	uint64_t start = rt_now();
	struct rt_module *module;
	struct rt_block *block;

	device->context.holds++;
	/* The first allocation builds a kernel, and programs time that too. */
	if (device->storage[RT_POOL_DEVICE] == RT_STORAGE_FLAT &&
	    !rt_block_allocate_internal(device, RT_KIND_DEVICE, 1, 0, &block))
		rt_block_release(block);
	LIST_FOREACH(module, &modules, link)
		rt_foresight_load(device, module, start);
	device->context.holds--;
}

void
rt_modules_discard(struct rt_device *device)
{
	struct rt_module *module;

	LIST_FOREACH(module, &modules, link)
		discard(module, device);
}

void
rt_module_destroy(struct rt_module *module)
{
	struct rt_device *device;
	int count = 0;

	rt_names_forget(module);
	for (uint32_t i = 0; module->image && i < module->image->kernel_count;
	    i++)
		rt_handle_destroy(module->kernels[i].handle);
	while (module->holds)
		rt_pause();
	if (module->image || module->source)
		(void)rt_device_count(&count); /* 0 on failure */
	for (int i = 0; i < count && rt_device_at(i, &device) == cudaSuccess;
	    i++) {
		if (device->context.id)
			(void)rt_streams_wait(device); /* a fault is sticky */
		discard(module, device);
	}
	for (uint32_t i = 0; module->image && i < module->image->kernel_count;
	    i++)
		free(module->kernels[i].passing);
	rt_builders_dismiss(module->builders);
	LIST_REMOVE(module, link);
	image_free(module->image);
	free(module->kernels);
	free(module->source);
	free(module);
}

/* Images older than IMAGE_KERNEL_WAITS say only that lanes must make progress. */
static bool
may_wait_for_host(const struct image_kernel *kernel)
{
	return !(kernel->flags & IMAGE_KERNEL_LIBRARY_WAITS) &&
	    (kernel->flags & IMAGE_KERNEL_WAITS ||
		(kernel->variant_count &&
		    kernel->variants[0].needs & IMAGE_NEED_LANE_PROGRESS));
}

/* Why the program's memory must not migrate, or null. */
static const char *
find_reason_to_stay(void)
{
	struct rt_module *module;

	/* It has other processes read our memory, and they cannot fault for it. */
	if (dlsym(RTLD_DEFAULT, "MPI_Init"))
		return "MPI";
	LIST_FOREACH(module, &modules, link) {
		if (!module->image && module->bytes)
			(void)rt_module_read(module, module->bytes,
			    IMAGE_SIZE_UNKNOWN);
		for (uint32_t i = 0;
		    module->image && i < module->image->kernel_count; i++)
			if (may_wait_for_host(&module->image->kernels[i]))
				return module->image->kernels[i].display_name;
	}
	return NULL;
}

void
rt_modules_weigh_migration(struct rt_device *device)
{
	for (int pool = RT_POOL_PINNED; pool <= RT_POOL_MANAGED; pool++) {
		const char *reason =
		    device->storage[pool] == RT_STORAGE_MIGRATING &&
			!rt_setting("HEDDLE_MANAGED") &&
			!device->context.memory.pools[pool].slab_bytes
		    ? find_reason_to_stay()
		    : NULL;

		if (!reason)
			continue;
		device->storage[pool] = device->sedentary;
		rt_log(
		    "memory will not migrate, since the host may use it while %s does",
		    reason);
	}
}

/* A block is a little larger than its segment, so that this always fits. */
char *
rt_segment_address(const struct rt_module *module,
    const struct rt_device *device, uint32_t id)
{
	const struct rt_block *block = id == IMAGE_SEGMENT_MANAGED
	    ? module->managed
	    : module->data[device->ordinal];

	return block ? block->address +
		-(uintptr_t)block->address %
		    rt_max(module->image->segments[id].alignment, 1)
		     : NULL;
}

static cudaError_t
allocate_segment(const struct image_segment *segment, struct rt_device *device,
    enum rt_kind kind, struct rt_block **block)
{
	size_t size = segment->size +
	    (segment->alignment > RT_ALIGNMENT ? segment->alignment : 0);

	if (segment->size == 0)
		return cudaSuccess;
	if (kind == RT_KIND_MANAGED)
		rt_modules_weigh_migration(device);
	size = rt_max(size, segment->size); /* if it wrapped, this fails too */
	return rt_block_allocate_internal(device, kind, size, size, block);
}

static cudaError_t
initialise_segment(const struct rt_module *module,
    const struct rt_device *device, uint32_t id, struct rt_block *block)
{
	const struct image *image = module->image;
	const struct image_segment *segment = &image->segments[id];
	size_t size = segment->initial_size;

	if (!block)
		return cudaSuccess;
	if (rt_observer)
		rt_observer->segment(block, image, id,
		    rt_segment_address(module, device, id));
	for (uint32_t i = 0; i < image->relocation_count; i++)
		if (image->relocations[i].segment == id)
			size = rt_max(size, image->relocations[i].offset + 8);

	unsigned char *bytes = calloc(size + 1, 1);
	if (!bytes)
		return rt_no_memory();
	memcpy(bytes, segment->initial, segment->initial_size);
	for (uint32_t i = 0; i < image->relocation_count; i++) {
		const struct image_relocation *item = &image->relocations[i];
		uint64_t word;

		if (item->segment != id)
			continue;
		memcpy(&word, bytes + item->offset, sizeof word);
		word +=
		    (uintptr_t)rt_segment_address(module, device, item->target);
		memcpy(bytes + item->offset, &word, sizeof word);
	}

	cl_int status = rt_block_write(block,
	    rt_segment_address(module, device, id) - block->address, bytes,
	    size);
	free(bytes);
	return rt_check(status, "setting variables");
}

/* Without memory for the copy, kernels read the variables where they are. */
static void
create_constant_copy(const struct rt_module *module, struct rt_device *device)
{
	struct rt_block *block = module->data[device->ordinal];
	size_t size = 0;

	for (uint32_t i = 0; i < module->image->kernel_count; i++) {
		const struct image_kernel *kernel = &module->image->kernels[i];

		size = rt_max(size,
		    (size_t)kernel->constant_start + kernel->constant_size);
	}
	if (!block || !size || !(device->quirks & RT_QUIRK_CONSTANT_ARGUMENTS))
		return;
	size += rt_segment_address(module, device, IMAGE_SEGMENT_DEVICE) -
	    block->address;
	block->constant_copy = calloc(1, size);
	block->constant_copy_size = block->constant_copy ? size : 0;
}

cudaError_t
rt_module_instantiate(struct rt_module *module, struct rt_device *device)
{
	const struct image_segment *segments = module->image->segments;
	struct rt_block **data = &module->data[device->ordinal];
	struct rt_block *new_data = NULL, *new_managed = NULL;
	cudaError_t error = cudaSuccess;

	if (!*data) {
		error = allocate_segment(&segments[IMAGE_SEGMENT_DEVICE],
		    device, RT_KIND_DEVICE, data);
		new_data = *data;
		create_constant_copy(module, device);
	}
	if (!error && !module->managed) {
		error = allocate_segment(&segments[IMAGE_SEGMENT_MANAGED],
		    device, RT_KIND_MANAGED, &module->managed);
		new_managed = module->managed;
	}
	if (!error)
		error = initialise_segment(module, device, IMAGE_SEGMENT_DEVICE,
		    new_data);
	if (!error)
		error = initialise_segment(module, device,
		    IMAGE_SEGMENT_MANAGED, new_managed);
	if (error && new_data) {
		rt_constant_copy_write(new_data, 0, NULL, 0);
		rt_block_release(new_data);
		*data = NULL;
	}
	if (error && new_managed) {
		rt_block_release(new_managed);
		module->managed = NULL;
	}
	return error;
}

struct rt_kernel *
rt_module_kernel(const struct rt_module *module, const char *name)
{
	for (uint32_t i = 0; i < module->image->kernel_count; i++)
		if (strcmp(module->image->kernels[i].name, name) == 0)
			return &module->kernels[i];
	return NULL;
}

/* nvcc leaves a static variable its plain name, where clang's is _ZL5count. */
static bool
goes_by(const char *own, const char *name)
{
	const size_t mark = strlen("_ZL");

	return strcmp(own, name) == 0 ||
	    (strncmp(own, "_ZL", mark) == 0 &&
		strcmp(own + mark + strspn(own + mark, "0123456789"), name) ==
		    0);
}

const struct image_variable *
rt_module_variable(const struct rt_module *module, const char *name)
{
	for (uint32_t i = 0; i < module->image->variable_count; i++)
		if (goes_by(module->image->variables[i].name, name))
			return &module->image->variables[i];
	return NULL;
}

bool
rt_managed_variable_at(const void *address, size_t *size)
{
	const struct rt_module *module;

	LIST_FOREACH(module, &modules, link) {
		if (!module->managed)
			continue;

		const char *base =
		    rt_segment_address(module, NULL, IMAGE_SEGMENT_MANAGED);
		for (uint32_t i = 0; i < module->image->variable_count; i++) {
			const struct image_variable *variable =
			    &module->image->variables[i];

			if (variable->segment == IMAGE_SEGMENT_MANAGED &&
			    base + variable->offset == address) {
				*size = variable->size;
				return true;
			}
		}
	}
	return false;
}

/* Behind a host function, a kernel may be meant to see a later copy. */
const void *
rt_constant_copy_of(const struct rt_kernel *kernel,
    const struct rt_device *device)
{
	const struct rt_block *block = kernel->module->data[device->ordinal];

	if (!kernel->info->constant_size || !block || !block->constant_copy ||
	    device->context.gates)
		return NULL;
	return block->constant_copy + kernel->info->constant_start +
	    (rt_segment_address(kernel->module, device, IMAGE_SEGMENT_DEVICE) -
		block->address);
}
