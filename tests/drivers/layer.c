/* The layer's entry points, and its platforms: one for each profile. */
#include "config.h"

#include "layer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_PROFILES 4

struct _cl_icd_dispatch below;
const struct profile *acting;

/* The address of each is its cl_platform_id. */
static struct platform {
	const struct profile *profile;
	cl_device_id device;
} platforms[MAX_PROFILES];
static cl_uint platform_count;

cl_int
answer(const void *value, size_t size, size_t room, void *to, size_t *needed)
{
	if (to && room < size)
		return CL_INVALID_VALUE;
	if (to)
		memcpy(to, value, size);
	if (needed)
		*needed = size;
	return CL_SUCCESS;
}

static bool
find_devices(void)
{
	cl_platform_id all[16];
	cl_device_id devices[MAX_PROFILES];
	cl_uint count = 0, found = 0;
	char name[256];

	(void)below.clGetPlatformIDs(COUNT(all), all, &count);
	for (cl_uint i = 0; i < count && i < COUNT(all) && !found; i++)
		if (below.clGetPlatformInfo(all[i], CL_PLATFORM_NAME,
			sizeof name, name, NULL) == CL_SUCCESS &&
		    strstr(name, "Portable"))
			(void)below.clGetDeviceIDs(all[i], CL_DEVICE_TYPE_CPU,
			    MAX_PROFILES, devices, &found);
	if (found < platform_count) {
		fputs("layer: PoCL has too few devices\n", stderr);
		return false;
	}
	for (cl_uint i = 0; i < platform_count; i++)
		platforms[i].device = devices[i];
	return true;
}

static cl_int
get_platforms(cl_uint room, cl_platform_id *ids, cl_uint *count)
{
	if (!find_devices())
		return CL_INVALID_PLATFORM;
	for (cl_uint i = 0; ids && i < room && i < platform_count; i++)
		ids[i] = (cl_platform_id)&platforms[i];
	if (count)
		*count = platform_count;
	return CL_SUCCESS;
}

static cl_int
get_platform_info(cl_platform_id id, cl_platform_info what, size_t room,
    void *to, size_t *needed)
{
	const struct driver *driver = ((struct platform *)id)->profile->driver;
	const char *text =
	    what == CL_PLATFORM_NAME ? driver->platform : driver->version;

	if (what != CL_PLATFORM_NAME && what != CL_PLATFORM_VERSION)
		return CL_INVALID_VALUE;
	return answer(text, strlen(text) + 1, room, to, needed);
}

static cl_int
get_devices(cl_platform_id id, cl_device_type type, cl_uint room,
    cl_device_id *devices, cl_uint *count)
{
	const struct platform *platform = (struct platform *)id;

	if (!(type & CL_DEVICE_TYPE_GPU) ||
	    !profile_is_listed(platform->profile))
		return CL_DEVICE_NOT_FOUND;
	if (devices && room)
		devices[0] = platform->device;
	if (count)
		*count = 1;
	return CL_SUCCESS;
}

static cl_int
get_device_info(cl_device_id device, cl_device_info what, size_t room, void *to,
    size_t *needed)
{
	for (cl_uint i = 0; i < platform_count; i++)
		if (platforms[i].device == device)
			return profile_answer(platforms[i].profile, device,
			    what, room, to, needed);
	return CL_INVALID_DEVICE;
}

/* The properties name one of our platforms, which PoCL does not know. */
static cl_context
create_context(const cl_context_properties *properties, cl_uint count,
    const cl_device_id *devices,
    void(CL_CALLBACK *notify)(const char *, const void *, size_t, void *),
    void *data, cl_int *status)
{
	(void)properties;
	return below.clCreateContext(NULL, count, devices, notify, data,
	    status);
}

static void *
find_extension(cl_platform_id id, const char *name)
{
	(void)id, (void)name;
	return NULL;
}

static bool
read_profiles(void)
{
	const char *keys = getenv("LAYER_PROFILES");

	while (keys && *keys && platform_count < MAX_PROFILES) {
		size_t length = strcspn(keys, ",");
		const struct profile *profile = profile_find(keys, length);

		if (!profile)
			return false;
		platforms[platform_count++].profile = profile;
		keys += length + (keys[length] == ',');
	}
	acting = platforms[0].profile;
	return acting;
}

cl_int
clGetLayerInfo(cl_layer_info what, size_t room, void *to, size_t *needed)
{
	const cl_layer_api_version version = CL_LAYER_API_VERSION_100;

	return what == CL_LAYER_API_VERSION
	    ? answer(&version, sizeof version, room, to, needed)
	    : CL_INVALID_VALUE;
}

cl_int
clInitLayer(cl_uint count, const struct _cl_icd_dispatch *target,
    cl_uint *own_count, const struct _cl_icd_dispatch **own)
{
	static struct _cl_icd_dispatch calls = {
	    .clGetPlatformIDs = get_platforms,
	    .clGetPlatformInfo = get_platform_info,
	    .clGetDeviceIDs = get_devices,
	    .clGetDeviceInfo = get_device_info,
	    .clCreateContext = create_context,
	    .clGetExtensionFunctionAddressForPlatform = find_extension,
	};
	size_t size = count * sizeof(void *);

	/* The loader would go on without us, and the test with plain PoCL. */
	if (!read_profiles()) {
		fputs("layer: LAYER_PROFILES names no profile\n", stderr);
		exit(EXIT_FAILURE);
	}
	memcpy(&below, target, size < sizeof below ? size : sizeof below);
	limits_install(&calls);
	habits_install(&calls);
	*own_count = sizeof calls / sizeof(void *);
	*own = &calls;
	return CL_SUCCESS;
}
