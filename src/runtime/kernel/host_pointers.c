/*
 * Warning of a kernel that is given the host's own memory, as from malloc.  A CPU
 * can use it, so the program would seem right until it met a GPU.
 */
#include "config.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "runtime/kernel/kernel.h"

static bool
is_known(const char *pointer)
{
	return rt_slab_contains(pointer) || rt_block_find(pointer - 1, 2);
}

/* Programs pass numbers as pointers too, and pointers that are never set. */
static bool
is_mapped(const char *pointer)
{
	static const char *unmapped;
	size_t page = sysconf(_SC_PAGESIZE);
	unsigned char resident;

	if (pointer == unmapped)
		return false;
	if (mincore((char *)pointer - (uintptr_t)pointer % page, 1,
		&resident) == 0)
		return true;
	unmapped = pointer;
	return false;
}

/* A struct may pair a device's array with the host's copy of it. */
static bool
has_only_host_pointers(const struct image_kernel *info,
    const struct image_parameter *parameter, const struct rt_launch *launch)
{
	const char *stranger = NULL;

	for (uint32_t i = 0; i < info->pointer_count; i++) {
		const char *pointer;

		if (info->pointers[i] - parameter->offset >= parameter->size)
			continue;
		memcpy((void *)&pointer,
		    launch->arguments + sizeof(struct launch_header) +
			info->pointers[i],
		    sizeof pointer);
		if (pointer && is_known(pointer))
			return false;
		stranger = pointer ? pointer : stranger;
	}
	return stranger && is_mapped(stranger);
}

void
rt_warn_of_host_pointers(const struct rt_device *device,
    const struct rt_kernel *kernel, const struct rt_launch *launch)
{
	static bool warned;
	const struct image_kernel *info = kernel->info;

	if (!device->native || rt_is_checked())
		return;
	for (uint32_t i = 0; i < info->parameter_count && !warned; i++) {
		warned =
		    has_only_host_pointers(info, &info->parameters[i], launch);
		if (warned)
			rt_warn(
			    "%s: warning: argument %u of kernel %s points to the host's memory, which a GPU could not use; %s",
			    info->location, i + 1, info->display_name,
			    device->strict
				? "copy it to memory from cudaMalloc"
				: "HEDDLE_STRICT=1 makes that fail here too");
	}
}
