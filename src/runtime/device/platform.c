/*
 * Finding the devices.  They are listed best first, and a GPU that two drivers
 * offer is listed once.  HEDDLE_DEVICE picks from that list, or picks the other
 * driver, and CUDA_VISIBLE_DEVICES picks from what is left.
 */
#include "config.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/device/device.h"

#define MAX_PLATFORMS 16

struct device_list {
	struct rt_device *items[RT_MAX_DEVICES];
	int count;
};

static struct rt_device found[RT_MAX_DEVICES];
static int found_count;
static struct device_list visible;
static bool started;
static cudaError_t start_error;

static void
find_devices(void)
{
	cl_platform_id platforms[MAX_PLATFORMS];
	cl_uint platform_count = 0;

	if (!rt_opencl_load() ||
	    rt_cl.GetPlatformIDs(MAX_PLATFORMS, platforms, &platform_count) !=
		CL_SUCCESS)
		return;
	for (size_t i = 0; i < rt_min(platform_count, MAX_PLATFORMS); i++) {
		cl_device_id ids[RT_MAX_DEVICES];
		cl_uint count = 0;

		if (rt_cl.GetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL,
			RT_MAX_DEVICES, ids, &count) != CL_SUCCESS)
			continue;
		count = rt_min(count, RT_MAX_DEVICES - found_count);
		for (cl_uint j = 0; j < count; j++) {
			struct rt_device *device = &found[found_count];

			*device = (struct rt_device){.platform = platforms[i],
			    .id = ids[j]};
			if (rt_capabilities_read(device))
				found_count++;
			else
				rt_log(
				    "%s (%s) cannot run CUDA code: it is not an available 64-bit device with a compiler for OpenCL C 1.2",
				    device->name, device->platform_name);
		}
	}
}

static bool
is_listed(const struct device_list *list, const struct rt_device *device)
{
	for (int i = 0; i < list->count; i++)
		if (list->items[i] == device)
			return true;
	return false;
}

#define RANKS 6

/* Discrete GPUs, integrated ones, and the rest; each by its better driver. */
static int
rank(const struct rt_device *device)
{
	int kind = device->type & CL_DEVICE_TYPE_GPU
	    ? device->figures.integrated != CL_FALSE
	    : 2;

	return 2 * kind + !!(device->quirks & RT_QUIRK_SECOND_CHOICE);
}

static struct device_list
best_first(void)
{
	struct device_list list = {0};

	for (int wanted = 0; wanted < RANKS; wanted++)
		for (int i = 0; i < found_count; i++)
			if (rank(&found[i]) == wanted)
				list.items[list.count++] = &found[i];
	return list;
}

/* Where a driver gives no address, the vendor is all there is to go by. */
static bool
is_same_gpu(const struct rt_device *a, const struct rt_device *b)
{
	const struct rt_figures *x = &a->figures, *y = &b->figures;

	if (!(a->type & b->type & CL_DEVICE_TYPE_GPU) ||
	    a->platform == b->platform || x->vendor != y->vendor)
		return false;
	return !x->has_address || !y->has_address ||
	    (x->bus.pci_bus == y->bus.pci_bus &&
		x->bus.pci_device == y->bus.pci_device &&
		x->bus.pci_function == y->bus.pci_function);
}

/* Of two equal drivers, the one that the loader lists first is the better. */
static bool
has_better_driver(const struct rt_device *a, const struct rt_device *b)
{
	bool second = a->quirks & RT_QUIRK_SECOND_CHOICE;

	return second == !!(b->quirks & RT_QUIRK_SECOND_CHOICE) ? a < b
								: !second;
}

static struct device_list
each_gpu_once(const struct device_list *from)
{
	struct device_list picked = {0};

	for (int i = 0; i < from->count; i++) {
		struct rt_device *device = from->items[i];
		int better = -1;

		for (int j = 0; j < from->count; j++)
			if (is_same_gpu(from->items[j], device) &&
			    has_better_driver(from->items[j], device))
				better = j;
		if (better >= 0)
			from->items[better]->spare = device;
		else
			picked.items[picked.count++] = device;
	}
	return picked;
}

/* As in CUDA, the list ends at the first entry that is not a device. */
static struct device_list
pick_by_index(const struct device_list *from, const char *text)
{
	struct device_list picked = {0};

	while (isdigit((unsigned char)*text)) {
		char *end;
		unsigned long index = strtoul(text, &end, 10);

		if (index >= (unsigned long)from->count ||
		    is_listed(&picked, from->items[index]))
			break;
		picked.items[picked.count++] = from->items[index];
		text = end + strspn(end, ", ");
	}
	return picked;
}

static struct device_list
pick_by_name(const struct device_list *from, const char *text)
{
	struct device_list picked = {0};

	for (int i = 0; i < from->count; i++) {
		struct rt_device *device = from->items[i];

		if (strcasestr(device->name, text) ||
		    strcasestr(device->model, text) ||
		    strcasestr(device->platform_name, text) ||
		    strcasestr(device->platform_version, text) ||
		    strcasecmp(text, device->cpu ? "cpu" : "gpu") == 0)
			picked.items[picked.count++] = device;
	}
	return each_gpu_once(&picked);
}

static struct device_list
pick_visible(const struct device_list *from, const char *indices)
{
	struct device_list picked = {0};

	for (int i = 0; i < from->count; i++)
		if (from->items[i]->quirks & RT_QUIRK_SELF_SELECTING)
			picked.items[picked.count++] = from->items[i];
	return picked.count ? picked : pick_by_index(from, indices);
}

static cudaError_t
pick_devices(void)
{
	const char *wanted = rt_setting("HEDDLE_DEVICE");
	const char *indices = getenv("CUDA_VISIBLE_DEVICES");
	struct device_list all = best_first();

	visible = each_gpu_once(&all);
	if (wanted) {
		/* A long number, such as 4090, is part of a name. */
		bool numbers = !wanted[strspn(wanted, "0123456789,")] &&
		    strcspn(wanted, ",") <= 2;

		visible = numbers ? pick_by_index(&visible, wanted)
				  : pick_by_name(&all, wanted);
		if (visible.count == 0)
			return rt_refuse(cudaErrorNoDevice,
			    "HEDDLE_DEVICE=%s matches no device; unset it and run `heddle devices`",
			    wanted);
	}
	if (indices)
		visible = pick_visible(&visible, indices);
	if (rt_observer &&
	    rt_observer->pick_devices(visible.items, &visible.count))
		return cudaErrorNoDevice;
	return visible.count ? cudaSuccess
			     : rt_fail(cudaErrorNoDevice,
				   "CUDA_VISIBLE_DEVICES hides every device");
}

/* The choices are separated by ", ". */
static cudaError_t
check_choice(const char *name, const char *choices)
{
	const char *value = rt_setting(name);

	for (const char *at = choices; value && *at; at += strspn(at, ", ")) {
		size_t length = strcspn(at, ",");

		if (strlen(value) == length && strncmp(at, value, length) == 0)
			return cudaSuccess;
		at += length;
	}
	return value ? rt_refuse(cudaErrorInitializationError,
			   "%s must be one of %s; not %s", name, choices, value)
		     : cudaSuccess;
}

static cudaError_t
start(void)
{
	cudaError_t error = check_choice("HEDDLE_FORM",
	    "thread, warp, thread-machine, thread-folded, warp-rows, warp-any, warp-lanes, warp-parts");

	if (!error)
		error = check_choice("HEDDLE_MEMORY", "svm, usm, buffers");
	if (!error)
		error = check_choice("HEDDLE_MANAGED", "host, migrating");
	if (!error)
		error = rt_process_watch_forks();
	if (error)
		return error;

	bool writable = rt_environment_prepare();
	rt_quirks_before_loading();
	rt_process_before_drivers();
	find_devices();
	rt_process_after_drivers();
	rt_process_watch_drivers_exit();
	if (found_count == 0 && !writable)
		rt_warn(
		    "PoCL needs a directory that it can write to; name one in POCL_CACHE_DIR");
	if (found_count == 0)
		return rt_refuse(cudaErrorNoDevice,
		    "no OpenCL device found; to run on the CPU, install PoCL (Debian and Ubuntu: sudo apt install pocl-opencl-icd); for a GPU, `heddle devices` says what is missing");
	error = pick_devices();
	for (int i = 0; !error && i < visible.count; i++) {
		visible.items[i]->ordinal = i;
		error = rt_storage_choose(visible.items[i]);
	}
	return error;
}

bool
rt_devices_started(void)
{
	return started && !start_error;
}

cudaError_t
rt_device_count(int *count)
{
	*count = 0;
	if (!started) {
		started = true;
		start_error = start();
	}
	if (start_error)
		return rt_fail(start_error, "no usable device");
	*count = visible.count;
	return cudaSuccess;
}

cudaError_t
rt_device_at(int ordinal, struct rt_device **device)
{
	int count;
	cudaError_t error = rt_process_check_fork();

	if (!error)
		error = rt_device_count(&count);
	if (error)
		return error;
	if (ordinal < 0 || ordinal >= count)
		return rt_fail(cudaErrorInvalidDevice, "there is no device %d",
		    ordinal);
	*device = visible.items[ordinal];
	return cudaSuccess;
}
