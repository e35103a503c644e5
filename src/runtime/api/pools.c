/*
 * CUDA's memory pools.  All of a device's draw on its slabs, which are reused in
 * any case, so such a pool is an account: what it has given out, and what CUDA
 * would still be keeping for it.
 */
#include "config.h"

#include <stdlib.h>

#include "runtime/api/api.h"

struct rt_account {
	LIST_ENTRY(rt_account) link;
	cudaMemPool_t handle;
	struct rt_device *device;
	size_t max_size; /* or 0 */
	uint32_t open;	 /* to these other devices */
	int may_reuse[cudaMemPoolReuseAllowInternalDependencies +
	    1]; /* hints */
	uint64_t threshold;
	uint64_t used, used_peak;
	uint64_t reserved, reserved_peak;
};

static LIST_HEAD(, rt_account) accounts;
static struct {
	cudaMemPool_t original, current;
} pools_of[RT_MAX_DEVICES];

static cudaError_t
create(struct rt_device *device, size_t max_size, cudaMemPool_t *result)
{
	struct rt_account *account = malloc(sizeof *account);
	cudaMemPool_t handle =
	    account ? rt_handle_create(RT_MEMORY_POOL, account) : NULL;

	if (!handle) {
		free(account);
		return rt_no_memory();
	}
	*account = (struct rt_account){.handle = handle,
	    .device = device,
	    .max_size = max_size,
	    .may_reuse = {1, 1, 1, 1}};
	LIST_INSERT_HEAD(&accounts, account, link);
	*result = handle;
	return cudaSuccess;
}

static cudaError_t
find(cudaMemPool_t handle, struct rt_account **account)
{
	*account = rt_handle_object(RT_MEMORY_POOL, handle);
	return *account ? cudaSuccess : rt_invalid("not a memory pool");
}

/* For the allocations: stream_memory.c and memory.c */

cudaError_t
rt_account_admit(cudaMemPool_t pool, size_t size, struct rt_device **device)
{
	struct rt_account *account;
	cudaError_t error = find(pool, &account);

	if (!error)
		error = rt_device_use(account->device);
	if (error)
		return error;
	*device = account->device;
	return !account->max_size ||
		rt_fits(account->used, size, account->max_size)
	    ? cudaSuccess
	    : rt_fail(cudaErrorMemoryAllocation, "the pool is at its maxSize");
}

void
rt_account_charge(cudaMemPool_t pool, struct rt_block *block)
{
	struct rt_account *account = rt_handle_object(RT_MEMORY_POOL, pool);

	if (!account)
		return;
	block->account = pool;
	account->used += block->size;
	account->used_peak = rt_max(account->used_peak, account->used);
	account->reserved = rt_max(account->reserved, account->used);
	account->reserved_peak =
	    rt_max(account->reserved_peak, account->reserved);
}

static void
trim(struct rt_account *account, size_t keep)
{
	account->reserved =
	    rt_max(account->used, rt_min(account->reserved, keep));
}

void
rt_account_credit(struct rt_block *block)
{
	struct rt_account *account =
	    rt_handle_object(RT_MEMORY_POOL, block->account);

	block->account = NULL;
	if (!account)
		return;
	account->used -= block->size;
	trim(account, account->threshold);
}

void
rt_accounts_discard(const struct rt_device *device)
{
	struct rt_account *account;

	LIST_FOREACH(account, &accounts, link)
		if (account->device == device)
			account->used = account->reserved = 0;
}

/* Making and choosing pools */

cudaError_t
rt_pool_device(const struct cudaMemPoolProps *properties,
    struct rt_device **device)
{
	if (!properties ||
	    properties->allocType != cudaMemAllocationTypePinned ||
	    properties->location.type == cudaMemLocationTypeInvalid)
		return rt_invalid("null properties, or bad type or location");
	if (properties->location.type != cudaMemLocationTypeDevice ||
	    properties->handleTypes != cudaMemHandleTypeNone)
		return rt_refuse(cudaErrorNotSupported,
		    "pools of host memory, and pools that processes share, are not supported");
	return rt_device_at(properties->location.id, device)
	    ? rt_invalid("the location is no device")
	    : rt_device_use(*device);
}

cudaError_t
cudaMemPoolCreate(cudaMemPool_t *pool,
    const struct cudaMemPoolProps *properties)
{
	RT_API_CALL;
	struct rt_device *device;
	cudaError_t error =
	    pool ? rt_pool_device(properties, &device) : rt_null_argument();

	return rt_result(
	    error ? error : create(device, properties->maxSize, pool));
}

/* What it has given out stays until that is freed. */
cudaError_t
cudaMemPoolDestroy(cudaMemPool_t pool)
{
	RT_API_CALL;
	struct rt_account *account;
	cudaError_t error = find(pool, &account);

	if (error)
		return rt_result(error);

	int ordinal = account->device->ordinal;

	if (pool == pools_of[ordinal].original)
		return rt_result(rt_invalid("that is a device's default pool"));
	if (pool == pools_of[ordinal].current)
		pools_of[ordinal].current = NULL;
	rt_handle_destroy(pool);
	LIST_REMOVE(account, link);
	free(account);
	return cudaSuccess;
}

cudaError_t
cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int ordinal)
{
	RT_API_CALL;
	struct rt_device *device;
	cudaError_t error =
	    pool ? rt_device_at(ordinal, &device) : rt_null_argument();

	if (!error && !pools_of[ordinal].original)
		error = create(device, 0, &pools_of[ordinal].original);
	if (!error)
		*pool = pools_of[ordinal].original;
	return rt_result(error);
}

cudaError_t
cudaDeviceGetMemPool(cudaMemPool_t *pool, int ordinal)
{
	RT_API_CALL;
	cudaError_t error = cudaDeviceGetDefaultMemPool(pool, ordinal);

	if (!error && pools_of[ordinal].current)
		*pool = pools_of[ordinal].current;
	return rt_result(error);
}

cudaError_t
cudaDeviceSetMemPool(int ordinal, cudaMemPool_t pool)
{
	RT_API_CALL;
	struct rt_account *account;
	struct rt_device *device;
	cudaError_t error = rt_device_at(ordinal, &device);

	if (!error)
		error = find(pool, &account);
	if (!error && account->device != device)
		error = rt_invalid("the pool is another device's");
	if (!error)
		pools_of[ordinal].current = pool;
	return rt_result(error);
}

/* Settings and figures */

static cudaError_t
find_for(cudaMemPool_t pool, enum cudaMemPoolAttr attribute, const void *value,
    struct rt_account **account)
{
	return value && attribute >= cudaMemPoolReuseFollowEventDependencies &&
		attribute <= cudaMemPoolAttrUsedMemHigh
	    ? find(pool, account)
	    : rt_invalid("bad attribute, or null value");
}

cudaError_t
cudaMemPoolSetAttribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute,
    void *value)
{
	RT_API_CALL;
	struct rt_account *account;
	cudaError_t error = find_for(pool, attribute, value, &account);

	if (error)
		return rt_result(error);
	if (attribute < cudaMemPoolAttrReleaseThreshold)
		account->may_reuse[attribute] = *(int *)value != 0;
	else if (attribute == cudaMemPoolAttrReleaseThreshold)
		account->threshold = *(uint64_t *)value;
	else if (attribute == cudaMemPoolAttrUsedMemHigh && !*(uint64_t *)value)
		account->used_peak = account->used;
	else if (attribute == cudaMemPoolAttrReservedMemHigh &&
	    !*(uint64_t *)value)
		account->reserved_peak = account->reserved;
	else
		error =
		    rt_invalid("only a high mark can be set, and only to 0");
	trim(account, account->threshold);
	return rt_result(error);
}

cudaError_t
cudaMemPoolGetAttribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute,
    void *value)
{
	RT_API_CALL;
	struct rt_account *account;
	cudaError_t error = find_for(pool, attribute, value, &account);

	if (error)
		return rt_result(error);

	const uint64_t figures[] = {
	    [cudaMemPoolAttrReleaseThreshold] = account->threshold,
	    [cudaMemPoolAttrReservedMemCurrent] = account->reserved,
	    [cudaMemPoolAttrReservedMemHigh] = account->reserved_peak,
	    [cudaMemPoolAttrUsedMemCurrent] = account->used,
	    [cudaMemPoolAttrUsedMemHigh] = account->used_peak,
	};

	if (attribute < cudaMemPoolAttrReleaseThreshold)
		*(int *)value = account->may_reuse[attribute];
	else
		*(uint64_t *)value = figures[attribute];
	return cudaSuccess;
}

cudaError_t
cudaMemPoolTrimTo(cudaMemPool_t pool, size_t keep)
{
	RT_API_CALL;
	struct rt_account *account;
	cudaError_t error = find(pool, &account);

	if (error)
		return rt_result(error);
	trim(account, keep);
	if (account->device->context.memory.pools[RT_POOL_DEVICE].slab_bytes >
	    keep)
		rt_pool_trim(account->device);
	return cudaSuccess;
}

/* Access from other devices */

static cudaError_t
device_of(const struct cudaMemLocation *location, struct rt_device **device)
{
	return location && location->type == cudaMemLocationTypeDevice
	    ? rt_device_at(location->id, device)
	    : rt_invalid("the location is no device");
}

cudaError_t
rt_accesses_apply(const struct rt_device *owner,
    const struct cudaMemAccessDesc *accesses, size_t count, uint32_t *open)
{
	uint32_t result = *open;

	for (size_t i = 0; i < count; i++) {
		bool opens =
		    accesses[i].flags == cudaMemAccessFlagsProtReadWrite;
		struct rt_device *device;
		cudaError_t error =
		    opens || accesses[i].flags == cudaMemAccessFlagsProtNone
		    ? device_of(&accesses[i].location, &device)
		    : rt_invalid("access is whole or none");

		if (error)
			return error;
		if (device == owner
			? !opens
			: opens && !rt_devices_are_peers(owner, device))
			return rt_fail(cudaErrorInvalidDevice,
			    "memory is open to its own device, and can be only to peers");
		result &= ~(UINT32_C(1) << device->ordinal);
		result |= (uint32_t)opens << device->ordinal;
	}
	*open = result;
	return cudaSuccess;
}

cudaError_t
cudaMemPoolSetAccess(cudaMemPool_t pool,
    const struct cudaMemAccessDesc *accesses, size_t count)
{
	RT_API_CALL;
	struct rt_account *account;
	cudaError_t error =
	    accesses ? find(pool, &account) : rt_null_argument();

	return rt_result(error ? error
			       : rt_accesses_apply(account->device, accesses,
				     count, &account->open));
}

cudaError_t
cudaMemPoolGetAccess(enum cudaMemAccessFlags *flags, cudaMemPool_t pool,
    struct cudaMemLocation *location)
{
	RT_API_CALL;
	struct rt_account *account;
	struct rt_device *device;
	cudaError_t error = flags ? find(pool, &account) : rt_null_argument();

	if (!error)
		error = device_of(location, &device);
	if (!error)
		*flags = device == account->device ||
			account->open >> device->ordinal & 1
		    ? cudaMemAccessFlagsProtReadWrite
		    : cudaMemAccessFlagsProtNone;
	return rt_result(error);
}
