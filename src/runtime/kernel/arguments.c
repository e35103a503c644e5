/* Giving a launch's arguments, and the memory behind them, to OpenCL. */
#include "config.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/kernel/kernel.h"

#define MIN_LOCAL_SIZE 16

static unsigned char *
parameter(const struct rt_kernel *kernel, const struct rt_launch *launch,
    uint32_t index)
{
	return launch->arguments + sizeof(struct launch_header) +
	    kernel->info->parameters[index].offset;
}

static cudaError_t
check_reach(const struct rt_device *device, const struct rt_kernel *kernel,
    const struct rt_block *block)
{
	if (!block || block->device == device ||
	    (device->host_shared && block->device->host_shared))
		return cudaSuccess;
	return rt_refuse(cudaErrorNotSupported,
	    "%s: kernel %s on device %d cannot use memory that was allocated on device %d",
	    kernel->info->location, kernel->info->display_name, device->ordinal,
	    block->device->ordinal);
}

static bool
is_whole_parameter(const struct image_kernel *info, uint32_t offset)
{
	for (uint32_t i = 0; i < info->parameter_count; i++)
		if (info->parameters[i].offset == offset &&
		    info->parameters[i].size == sizeof(void *))
			return true;
	return false;
}

/* The pointer that ends a registered range must move with the range. */
static struct rt_block *
block_of(const char *pointer)
{
	struct rt_block *block = rt_block_find(pointer, 1);

	if (block || !pointer)
		return block;
	block = rt_block_find(pointer - 1, 1);
	return block && block->kind == RT_KIND_REGISTERED ? block : NULL;
}

static cudaError_t
translate(const struct rt_launch *launch, size_t offset, struct rt_block *block,
    void *pointer, unsigned char **translated)
{
	void *address;
	cudaError_t error = rt_block_device_address(block, pointer, &address);

	if (error || address == pointer)
		return error;
	if (!*translated) {
		*translated = malloc(launch->size);
		if (!*translated)
			return rt_no_memory();
		memcpy(*translated, launch->arguments, launch->size);
	}
	memcpy(*translated + offset, (void *)&address, sizeof address);
	return cudaSuccess;
}

/*
 * Turns the host's address of registered memory into the device's, and refuses
 * another device's memory.  A struct may hold that, since programs give all
 * devices one table of pointers.
 */
cudaError_t
rt_arguments_translate(const struct rt_device *device,
    const struct rt_kernel *kernel, const struct rt_launch *launch,
    unsigned char **translated)
{
	const struct image_kernel *info = kernel->info;
	int count;
	cudaError_t error = rt_device_count(&count);

	if (count == 1 && LIST_EMPTY(&device->context.memory.registered))
		return error;
	if (info->flags & IMAGE_KERNEL_DATA)
		error = check_reach(device, kernel, kernel->module->managed);
	for (uint32_t i = 0; i < info->pointer_count && !error; i++) {
		size_t offset =
		    sizeof(struct launch_header) + info->pointers[i];
		void *pointer;

		memcpy((void *)&pointer, launch->arguments + offset,
		    sizeof pointer);

		struct rt_block *block = block_of(pointer);
		if (!block)
			continue;
		if (block->device == device &&
		    block->kind == RT_KIND_REGISTERED)
			error = translate(launch, offset, block, pointer,
			    translated);
		else if (block->device != device &&
		    is_whole_parameter(info, info->pointers[i]))
			error = check_reach(device, kernel, block);
	}
	return error;
}

/* Takes the buffer, even on failure. */
static cl_int
set_temporary(cl_kernel kernel, cl_uint index, cl_mem buffer,
    struct rt_temporaries *temporaries)
{
	cl_mem *buffers = realloc(temporaries->buffers,
	    (temporaries->count + 1) * sizeof buffer);

	if (!buffers) {
		(void)rt_cl.ReleaseMemObject(buffer);
		return CL_OUT_OF_HOST_MEMORY;
	}
	buffers[temporaries->count++] = buffer;
	temporaries->buffers = buffers;
	return rt_cl.SetKernelArg(kernel, index, sizeof buffer, &buffer);
}

void
rt_temporaries_release(struct rt_temporaries *temporaries)
{
	for (unsigned i = 0; i < temporaries->count; i++)
		(void)rt_cl.ReleaseMemObject(temporaries->buffers[i]);
	free(temporaries->buffers);
}

static cl_int
set_arenas(const struct rt_program *program, cl_uint index)
{
	const struct rt_slab *slab =
	    LIST_FIRST(&program->device->context.memory.slabs);
	cl_int status = CL_SUCCESS;

	for (unsigned i = 0; i < program->plan.arenas && !status; i++) {
		while (slab && !slab->storage->is_arena)
			slab = LIST_NEXT(slab, link);

		cl_mem buffer = slab ? slab->buffer : NULL;
		const cl_ulong range[2] = {slab ? (uintptr_t)slab->base : 0,
		    slab ? slab->size : 0};

		status = rt_cl.SetKernelArg(program->kernel, index++,
		    sizeof buffer, &buffer);
		if (!status)
			status = rt_cl.SetKernelArg(program->kernel, index++,
			    sizeof range, range);
		slab = slab ? LIST_NEXT(slab, link) : NULL;
	}
	return status;
}

static cl_int
name_svm(const struct rt_program *program)
{
	const struct rt_device *device = program->device;
	const struct rt_memory *memory = &device->context.memory;
	const struct rt_slab *slab;
	size_t count = 0;

	if (!rt_storage_of(device, RT_POOL_DEVICE)->is_svm ||
	    device->host_shared || device->quirks & RT_QUIRK_RESIDENT_SVM ||
	    memory->slab_count == 0)
		return CL_SUCCESS;

	void **bases = (void **)calloc(memory->slab_count, sizeof *bases);
	if (!bases)
		return CL_OUT_OF_HOST_MEMORY;
	LIST_FOREACH(slab, &memory->slabs, link)
		if (slab->storage->is_svm)
			bases[count++] = slab->base;

	cl_int status = count ? rt_cl.SetKernelExecInfo(program->kernel,
				    CL_KERNEL_EXEC_INFO_SVM_PTRS,
				    count * sizeof *bases, (void *)bases)
			      : CL_SUCCESS;
	free((void *)bases);
	return status;
}

/* Intel's driver then keeps all such memory where kernels can use it. */
static cl_int
allow_usm(const struct rt_program *program)
{
	const cl_bool yes = CL_TRUE;
	cl_int status = rt_cl.SetKernelExecInfo(program->kernel,
	    CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL, sizeof yes, &yes);

	return status ? status
		      : rt_cl.SetKernelExecInfo(program->kernel,
			    CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL,
			    sizeof yes, &yes);
}

static cl_int
set_generated(struct rt_program *program, const struct rt_kernel *kernel,
    const struct rt_launch *launch, struct rt_temporaries *temporaries)
{
	const struct image_kernel *info = kernel->info;
	const struct rt_context *context = &program->device->context;
	cl_uint index = 1;
	cl_int status;

	if (program->plan.arguments_in_memory) {
		cl_mem buffer = rt_cl.CreateBuffer(context->id,
		    CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, launch->size,
		    launch->arguments, &status);

		if (!status)
			status = set_temporary(program->kernel, 0, buffer,
			    temporaries);
	} else {
		status = rt_cl.SetKernelArg(program->kernel, 0, launch->size,
		    launch->arguments);
	}
	if (!status && program->plan.variant->form == IMAGE_FORM_THREAD &&
	    info->flags & IMAGE_KERNEL_DYNAMIC_SHARED &&
	    !program->plan.fixed_shared)
		status = rt_cl.SetKernelArg(program->kernel, index++,
		    rt_max(info->shared_size + launch->shared, MIN_LOCAL_SIZE),
		    NULL);
	if (!status && program->plan.constant_argument)
		status = rt_cl.SetKernelArg(program->kernel, index++,
		    info->constant_size,
		    rt_constant_copy_of(kernel, program->device));
	if (!status && program->plan.inputs && !program->launched)
		status = rt_cl.SetKernelArg(program->kernel, index,
		    sizeof(cl_mem), NULL);
	if (!status && program->generation != context->memory.generation + 1)
		status = set_arenas(program, index);
	return status;
}

bool
rt_arguments_are_apart(const struct rt_kernel *kernel,
    const struct rt_launch *launch, const struct rt_device *device)
{
	const struct image_kernel *info = kernel->info;
	const struct rt_block *seen[2 + 64] = {
	    kernel->module->data[device->ordinal], kernel->module->managed};
	unsigned count = 2;

	for (size_t i = 0; i < rt_min(info->parameter_size / 8, 64); i++) {
		void *pointer;

		memcpy((void *)&pointer,
		    launch->arguments + sizeof(struct launch_header) + 8 * i,
		    8);
		if (!pointer || !(info->apart_words >> i & 1))
			continue;

		const struct rt_block *block = rt_block_find(pointer, 1);

		for (unsigned j = 0; j < count; j++)
			if (!block || block == seen[j])
				return false;
		seen[count++] = block;
	}
	return true;
}

/* A plain OpenCL kernel takes SVM or a buffer, where ours take an address. */
static cudaError_t
set_pointer(const struct rt_program *program, const struct rt_kernel *kernel,
    cl_uint index, char *pointer, struct rt_temporaries *temporaries)
{
	const struct rt_device *device = program->device;
	const struct rt_block *block = rt_block_find(pointer, 1);
	const struct rt_slab *slab = block ? block->slab : NULL;
	cl_int status;

	if (!pointer)
		return rt_check(rt_cl.SetKernelArg(program->kernel, index,
				    sizeof(cl_mem), NULL),
		    "setting an argument");
	if (!block)
		return rt_invalid("argument %u, %p, is in no allocation", index,
		    (void *)pointer);
	if (slab && slab->storage->is_usm)
		return rt_check(device->usm.set_argument(program->kernel, index,
				    pointer),
		    "setting an argument");
	if ((device->host_shared && !(slab && slab->migration)) ||
	    (slab && (slab->storage->is_svm || slab->storage->is_native)))
		return rt_check(rt_cl.SetKernelArgSVMPointer(program->kernel,
				    index, pointer),
		    "setting an argument");
	if (!slab || slab->storage->is_pinned)
		return rt_refuse(cudaErrorNotSupported,
		    "argument %u of %s: on %s, a plain OpenCL kernel can use only memory from cudaMalloc, unless HEDDLE_MEMORY=buffers",
		    index, kernel->info->name, device->name);

	cl_buffer_region region = {pointer - slab->base,
	    block->address + block->room - pointer};
	if (region.origin % device->buffer_alignment != 0)
		return rt_refuse(cudaErrorNotSupported,
		    "argument %u of %s: on %s, a plain OpenCL kernel needs a pointer aligned to %u bytes",
		    index, kernel->info->name, device->name,
		    device->buffer_alignment);

	cl_mem buffer = rt_cl.CreateSubBuffer(slab->buffer, 0,
	    CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
	if (!status)
		status =
		    set_temporary(program->kernel, index, buffer, temporaries);
	return rt_check(status, "setting an argument");
}

static cudaError_t
set_plain(const struct rt_program *program, const struct rt_kernel *kernel,
    const struct rt_launch *launch, struct rt_temporaries *temporaries)
{
	cudaError_t error = cudaSuccess;

	for (cl_uint i = 0; i < kernel->info->parameter_count && !error; i++) {
		const unsigned char *value = parameter(kernel, launch, i);
		size_t size = kernel->info->parameters[i].size;
		char *pointer;

		if (kernel->passing[i] == RT_PASS_POINTER) {
			memcpy((void *)&pointer, value, sizeof pointer);
			error = set_pointer(program, kernel, i, pointer,
			    temporaries);
			continue;
		}
		if (kernel->passing[i] == RT_PASS_LOCAL) {
			size = rt_max(launch->shared, MIN_LOCAL_SIZE);
			value = NULL;
		}
		error = rt_check(rt_cl.SetKernelArg(program->kernel, i, size,
				     value),
		    "setting an argument");
	}
	return error;
}

cudaError_t
rt_arguments_set(struct rt_program *program, const struct rt_kernel *kernel,
    const struct rt_launch *launch, struct rt_temporaries *temporaries)
{
	/* One more, since a new program has 0 and so may a context. */
	uint64_t generation = program->device->context.memory.generation + 1;
	cudaError_t error = program->generation != generation
	    ? rt_program_renew(kernel, program)
	    : cudaSuccess;

	if (error)
		return error;
	error = kernel->passing
	    ? set_plain(program, kernel, launch, temporaries)
	    : rt_check(set_generated(program, kernel, launch, temporaries),
		  "setting arguments");
	if (!error && program->generation != generation)
		error = rt_check(
		    rt_storage_of(program->device, RT_POOL_DEVICE)->is_usm
			? allow_usm(program)
			: name_svm(program),
		    "naming memory");
	if (!error)
		program->generation = generation;
	return error;
}
