/*
 * Which storage each pool of a device gets.  memory/storage.c says what each is.
 *
 * Device memory takes the best way that the driver has to give kernels true
 * addresses.  Pinned memory is the host's own if kernels can reach that.  Managed
 * memory is too where that is as fast, and on a discrete GPU it migrates.
 */
#include "config.h"

#include <string.h>

#include "runtime/device/device.h"

static bool
is_set(const char *name, const char *value)
{
	const char *setting = rt_setting(name);

	return setting && strcmp(setting, value) == 0;
}

static bool
load_usm(struct rt_device *device)
{
	struct rt_usm *usm = &device->usm;
	cl_bitfield host = 0, own = 0;

	if (rt_cl.GetDeviceInfo(device->id,
		CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL, sizeof host, &host,
		NULL) ||
	    rt_cl.GetDeviceInfo(device->id,
		CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL, sizeof own, &own,
		NULL) ||
	    !(host & own & CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL))
		return false;
#define FIND(member, name) \
	(usm->member = (__typeof__(usm->member)) \
		rt_cl.GetExtensionFunctionAddressForPlatform(device->platform, \
		    name))
	return FIND(allocate_host, "clHostMemAllocINTEL") &&
	    FIND(allocate_device, "clDeviceMemAllocINTEL") &&
	    FIND(free, "clMemBlockingFreeINTEL") &&
	    FIND(set_argument, "clSetKernelArgMemPointerINTEL");
#undef FIND
}

/* These two set storage[RT_POOL_DEVICE] and storage[RT_POOL_PINNED]. */
static bool
choose_svm(struct rt_device *device, enum rt_storage_id *storage)
{
	bool fine = device->svm & CL_DEVICE_SVM_FINE_GRAIN_BUFFER;
	bool flat = device->quirks & RT_QUIRK_FLAT_ADDRESSES;

	if (!device->svm)
		return false;
	storage[RT_POOL_DEVICE] =
	    flat && !fine && !is_set("HEDDLE_MEMORY", "svm") ? RT_STORAGE_FLAT
							     : RT_STORAGE_SVM;
	if (fine || flat)
		storage[RT_POOL_PINNED] =
		    fine ? RT_STORAGE_FINE_SVM : RT_STORAGE_PINNED;
	device->host_shared = device->native;
	return true;
}

static bool
choose_usm(struct rt_device *device, enum rt_storage_id *storage)
{
	if (!load_usm(device))
		return false;
	storage[RT_POOL_DEVICE] = RT_STORAGE_DEVICE_USM;
	storage[RT_POOL_PINNED] = RT_STORAGE_HOST_USM;
	return true;
}

static cudaError_t
choose_addresses(struct rt_device *device, enum rt_storage_id *storage)
{
	const char *wanted = rt_setting("HEDDLE_MEMORY");

	storage[RT_POOL_DEVICE] = RT_STORAGE_ARENA;
	storage[RT_POOL_PINNED] =
	    device->native ? RT_STORAGE_NATIVE : RT_STORAGE_MIRRORED;
	/* The host cannot touch an arena. */
	if (device->strict && !wanted)
		return cudaSuccess;
	if (!wanted) {
		if (device->svm & CL_DEVICE_SVM_FINE_GRAIN_BUFFER ||
		    !choose_usm(device, storage))
			(void)choose_svm(device, storage);
	} else if ((strcmp(wanted, "svm") == 0 &&
		       !choose_svm(device, storage)) ||
	    (strcmp(wanted, "usm") == 0 && !choose_usm(device, storage))) {
		return rt_refuse(cudaErrorInitializationError,
		    "HEDDLE_MEMORY=%s, but %s does not have that", wanted,
		    device->name);
	}
	return cudaSuccess;
}

cudaError_t
rt_storage_choose(struct rt_device *device)
{
	enum rt_storage_id *storage = device->storage;

	device->native =
	    device->cpu && device->svm & CL_DEVICE_SVM_FINE_GRAIN_BUFFER;
	device->strict = device->cpu && rt_setting("HEDDLE_STRICT") &&
	    !is_set("HEDDLE_STRICT", "0");

	cudaError_t error = choose_addresses(device, storage);
	bool mirrored = storage[RT_POOL_PINNED] == RT_STORAGE_MIRRORED;
	bool discrete = !device->cpu && !device->figures.integrated;

	device->sedentary = storage[RT_POOL_MANAGED] = storage[RT_POOL_PINNED];
	/* Static destructors must still be able to fetch pages. */
	if (is_set("HEDDLE_MANAGED", "host") ||
	    device->quirks & RT_QUIRK_GONE_AT_EXIT || rt_is_checked())
		return error;
	if (mirrored || discrete || is_set("HEDDLE_MANAGED", "migrating"))
		storage[RT_POOL_MANAGED] = RT_STORAGE_MIGRATING;
	if (mirrored)
		storage[RT_POOL_PINNED] = RT_STORAGE_MIGRATING;
	return error;
}
