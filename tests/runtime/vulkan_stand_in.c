/*
 * A libvulkan.so.1 that adds exported semaphores to the real one, REAL_VULKAN,
 * since lavapipe has none.  Such a semaphore is a counter in a shared file: a
 * timeline's value, or how many signals of a binary one have not been taken.
 */
#define VK_NO_PROTOTYPES
#include <dlfcn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <threads.h>
#include <unistd.h>
#include <vulkan/vulkan_core.h>

#define UNUSED __attribute__((unused))
#define REAL(name) ((PFN_vk##name)real_find(instance, "vk" #name))

struct VkSemaphore_T {
	atomic_uint_fast64_t *counter;
};

static PFN_vkGetInstanceProcAddr real_find;
static VkInstance instance;

static VkResult
list_extensions(UNUSED VkPhysicalDevice physical, UNUSED const char *layer,
    uint32_t *count, VkExtensionProperties *all)
{
	*count = 2;
	if (all) {
		all[0] =
		    (VkExtensionProperties){"VK_KHR_external_memory_fd", 1};
		all[1] =
		    (VkExtensionProperties){"VK_KHR_external_semaphore_fd", 1};
	}
	return VK_SUCCESS;
}

/* Leaves out the last extension, which is the one for semaphores. */
static VkResult
create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo *given,
    const VkAllocationCallbacks *allocator, VkDevice *device)
{
	VkDeviceCreateInfo wanted = *given;

	wanted.enabledExtensionCount = 1;
	return REAL(CreateDevice)(physical, &wanted, allocator, device);
}

static VkResult
create_semaphore(UNUSED VkDevice device, UNUSED const void *wanted,
    UNUSED const void *allocator, VkSemaphore *semaphore)
{
	*semaphore = calloc(1, sizeof **semaphore);
	return *semaphore ? VK_SUCCESS : VK_ERROR_OUT_OF_HOST_MEMORY;
}

static void
destroy_semaphore(UNUSED VkDevice device, VkSemaphore semaphore,
    UNUSED const void *allocator)
{
	free(semaphore);
}

static VkResult
import(UNUSED VkDevice device, const VkImportSemaphoreFdInfoKHR *source)
{
	source->semaphore->counter = mmap(NULL, sizeof(uint64_t),
	    PROT_READ | PROT_WRITE, MAP_SHARED, source->fd, 0);
	if (source->semaphore->counter == MAP_FAILED)
		return VK_ERROR_INVALID_EXTERNAL_HANDLE;
	close(source->fd);
	return VK_SUCCESS;
}

static void
await(VkSemaphore semaphore, uint64_t value)
{
	while (*semaphore->counter < value)
		thrd_sleep(&(struct timespec){.tv_nsec = 200000}, NULL);
}

static VkResult
signal_timeline(UNUSED VkDevice device, const VkSemaphoreSignalInfo *signal)
{
	*signal->semaphore->counter = signal->value;
	return VK_SUCCESS;
}

static VkResult
await_timeline(UNUSED VkDevice device, const VkSemaphoreWaitInfo *wait,
    UNUSED uint64_t timeout)
{
	await(*wait->pSemaphores, *wait->pValues);
	return VK_SUCCESS;
}

static VkResult
submit(VkQueue queue, UNUSED uint32_t count, const VkSubmitInfo *batch,
    VkFence fence)
{
	if (batch->waitSemaphoreCount) {
		await(*batch->pWaitSemaphores, 1);
		--*(*batch->pWaitSemaphores)->counter;
	}
	if (batch->signalSemaphoreCount)
		++*(*batch->pSignalSemaphores)->counter;
	return REAL(QueueSubmit)(queue, 0, NULL, fence);
}

PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance given, const char *name);

static PFN_vkVoidFunction
find_for_device(UNUSED VkDevice device, const char *name)
{
	return vkGetInstanceProcAddr(instance, name);
}

PFN_vkVoidFunction
vkGetInstanceProcAddr(VkInstance given, const char *name)
{
	static const struct {
		const char *name;
		void *function;
	} own[] = {
	    {"vkEnumerateDeviceExtensionProperties", list_extensions},
	    {"vkCreateDevice", create_device},
	    {"vkGetDeviceProcAddr", find_for_device},
	    {"vkCreateSemaphore", create_semaphore},
	    {"vkDestroySemaphore", destroy_semaphore},
	    {"vkImportSemaphoreFdKHR", import},
	    {"vkSignalSemaphore", signal_timeline},
	    {"vkWaitSemaphores", await_timeline},
	    {"vkQueueSubmit", submit},
	};

	if (!real_find)
		real_find = (PFN_vkGetInstanceProcAddr)
		    dlsym(dlopen(getenv("REAL_VULKAN"), RTLD_NOW),
			"vkGetInstanceProcAddr");
	instance = given;
	for (size_t i = 0; i < sizeof own / sizeof *own; i++)
		if (strcmp(name, own[i].name) == 0)
			return (PFN_vkVoidFunction)own[i].function;
	return real_find(given, name);
}
