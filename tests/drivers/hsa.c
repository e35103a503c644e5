/*
 * A stand-in for libhsa-runtime64, the part of ROCm that needs a GPU.  Preloaded,
 * it lets ROCm's real OpenCL driver start, build kernels and launch them for the
 * chip that HSA_CHIP names, such as gfx1100.
 *
 * No kernel runs.  A packet is complete once its doorbell has rung, and a copy
 * when its call returns, so nothing here ever has to wait for something else.
 * The calls that are left out reach the real library, which refuses them.
 */
#define _GNU_SOURCE
#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>
#include <malloc.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define OK HSA_STATUS_SUCCESS
#define PAGE 4096
#define MEMORY_SIZE ((size_t)8 << 30)
/* Answers a query whose result goes to "value". */
#define GIVE(type, ...) \
	(memcpy(value, (type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__})), \
	    OK)

enum agent {
	CPU = 1,
	GPU
};
enum pool {
	HOST_FINE = 1,
	HOST_ARGUMENTS,
	HOST_COARSE,
	DEVICE,
	LOCAL,
	POOL_END
};

struct signal {
	_Atomic hsa_signal_value_t value;
	uint64_t time;	     /* when its work ended */
	struct queue *queue; /* if it is a doorbell */
};

struct queue {
	hsa_queue_t visible;
	char private_to_rocm[256];
	_Atomic uint64_t written, read;
};

static const char *
chip(void)
{
	const char *name = getenv("HSA_CHIP");

	return name ? name : "gfx1100";
}

/* The chips before RDNA have waves of 64. */
static bool
is_rdna(void)
{
	return strncmp(chip(), "gfx1", 4) == 0;
}

static uint64_t
now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * UINT64_C(1000000000) + time.tv_nsec;
}

/* Calls with nothing to do here.  They ignore their arguments. */
#define SUCCEEDS(name) \
	hsa_status_t succeeds_##name(void) __asm__(#name); \
	hsa_status_t succeeds_##name(void) \
	{ \
		return OK; \
	}
SUCCEEDS(hsa_init)
SUCCEEDS(hsa_shut_down)
SUCCEEDS(hsa_amd_agents_allow_access)
SUCCEEDS(hsa_amd_coherency_set_type)
SUCCEEDS(hsa_amd_memory_unlock)
SUCCEEDS(hsa_amd_profiling_async_copy_enable)
SUCCEEDS(hsa_amd_profiling_set_profiler_enabled)
SUCCEEDS(hsa_amd_queue_set_priority)
SUCCEEDS(hsa_code_object_reader_create_from_memory)
SUCCEEDS(hsa_code_object_reader_destroy)
SUCCEEDS(hsa_executable_create_alt)
SUCCEEDS(hsa_executable_destroy)
SUCCEEDS(hsa_executable_freeze)
SUCCEEDS(hsa_executable_get_symbol_by_name)
SUCCEEDS(hsa_executable_load_agent_code_object)
SUCCEEDS(hsa_system_get_major_extension_table)

/* The system and its two agents */

hsa_status_t
hsa_system_get_info(hsa_system_info_t what, void *value)
{
	if (what == HSA_SYSTEM_INFO_TIMESTAMP)
		return GIVE(uint64_t, now());
	if (what == HSA_SYSTEM_INFO_TIMESTAMP_FREQUENCY)
		return GIVE(uint64_t, 1000000000);
	return GIVE(bool, false); /* it has no optional feature */
}

hsa_status_t
hsa_iterate_agents(hsa_status_t (*visit)(hsa_agent_t, void *), void *data)
{
	hsa_status_t status = visit((hsa_agent_t){CPU}, data);

	return status ? status : visit((hsa_agent_t){GPU}, data);
}

static const struct {
	int what;
	uint32_t value;
} numbers[] = {
    {HSA_AGENT_INFO_QUEUE_MAX_SIZE, 4096},
    {HSA_AGENT_INFO_WORKGROUP_MAX_SIZE, 1024},
    {HSA_AMD_AGENT_INFO_BDFID, 0x300},
    {HSA_AMD_AGENT_INFO_CACHELINE_SIZE, 64},
    {HSA_AMD_AGENT_INFO_COMPUTE_UNIT_COUNT, 8},
    {HSA_AMD_AGENT_INFO_COOPERATIVE_COMPUTE_UNIT_COUNT, 8},
    {HSA_AMD_AGENT_INFO_MAX_CLOCK_FREQUENCY, 2000},
    {HSA_AMD_AGENT_INFO_MAX_WAVES_PER_CU, 32},
    {HSA_AMD_AGENT_INFO_MEMORY_MAX_FREQUENCY, 1000},
    {HSA_AMD_AGENT_INFO_MEMORY_WIDTH, 256},
    {HSA_AMD_AGENT_INFO_NUM_SDMA_ENG, 2},
    {HSA_AMD_AGENT_INFO_TIMESTAMP_FREQUENCY, 100000000},
};

hsa_status_t
hsa_agent_get_info(hsa_agent_t agent, hsa_agent_info_t what, void *value)
{
	static uint32_t registers[2];

	for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
		if (numbers[i].what == (int)what)
			return GIVE(uint32_t, numbers[i].value);
	switch ((int)what) {
	case HSA_AGENT_INFO_DEVICE:
		return GIVE(hsa_device_type_t,
		    agent.handle == GPU ? HSA_DEVICE_TYPE_GPU
					: HSA_DEVICE_TYPE_CPU);
	case HSA_AGENT_INFO_NAME:
		snprintf(value, 64, "%s", chip());
		return OK;
	case HSA_AMD_AGENT_INFO_PRODUCT_NAME:
		snprintf(value, 64, "Stand-in for %s", chip());
		return OK;
	case HSA_AGENT_INFO_WAVEFRONT_SIZE:
		return GIVE(uint32_t, is_rdna() ? 32 : 64);
	case HSA_AMD_AGENT_INFO_NUM_SIMDS_PER_CU:
		return GIVE(uint32_t, is_rdna() ? 2 : 4);
	case HSA_AGENT_INFO_WORKGROUP_MAX_DIM:
		return GIVE(uint16_t, 1024, 1024, 1024);
	case HSA_AGENT_INFO_CACHE_SIZE:
		return GIVE(uint32_t, 32 << 10, 4 << 20, 0, 0);
	case HSA_AGENT_INFO_VERSION_MAJOR:
	case HSA_AGENT_INFO_VERSION_MINOR:
		return GIVE(uint16_t, 1);
	case HSA_AGENT_INFO_EXTENSIONS:
		return GIVE(uint8_t, [127] = 0);
	case HSA_AMD_AGENT_INFO_HDP_FLUSH:
		return GIVE(hsa_amd_hdp_flush_t, {registers, registers + 1});
	case HSA_AMD_AGENT_INFO_MEMORY_AVAIL:
		return GIVE(uint64_t, MEMORY_SIZE);
	case HSA_AMD_AGENT_INFO_COOPERATIVE_QUEUES:
	case HSA_AMD_AGENT_INFO_SVM_DIRECT_HOST_ACCESS:
		return GIVE(bool, false);
	default:
		return GIVE(uint32_t, 0);
	}
}

hsa_status_t
hsa_agent_iterate_isas(hsa_agent_t agent,
    hsa_status_t (*visit)(hsa_isa_t, void *), void *data)
{
	return visit((hsa_isa_t){agent.handle}, data);
}

hsa_status_t
hsa_isa_get_info_alt(hsa_isa_t isa, hsa_isa_info_t what, void *value)
{
	char name[128];
	int length = snprintf(name, sizeof name, "amdgcn-amd-amdhsa--%s%s",
	    chip(), is_rdna() ? "" : ":sramecc+:xnack-");

	if (what == HSA_ISA_INFO_NAME_LENGTH)
		return GIVE(uint32_t, length);
	memcpy(value, name, length);
	return OK;
}

/* A kernel's code is never loaded, so any address will do for it. */
hsa_status_t
hsa_executable_symbol_get_info(hsa_executable_symbol_t symbol,
    hsa_executable_symbol_info_t what, void *value)
{
	static char descriptor[256];

	if (what == HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT)
		return GIVE(void *, descriptor);
	if (what == HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_DYNAMIC_CALLSTACK)
		return GIVE(bool, false);
	return HSA_STATUS_ERROR_INVALID_ARGUMENT;
}

/* Signals and queues */

static struct signal *
signal_of(hsa_signal_t signal)
{
	return (struct signal *)signal.handle;
}

static hsa_status_t
complete(hsa_signal_t signal)
{
	if (signal.handle) {
		signal_of(signal)->time = now();
		signal_of(signal)->value--;
	}
	return OK;
}

/* Every kind of packet has its header first and its signal last. */
static void
take_packets(struct queue *queue, uint64_t last)
{
	hsa_kernel_dispatch_packet_t *packets = queue->visible.base_address;

	for (; queue->read <= last; queue->read++) {
		hsa_kernel_dispatch_packet_t *packet =
		    &packets[queue->read % queue->visible.size];

		/* Streams share queues, and another may still be writing. */
		while ((uint8_t)__atomic_load_n(&packet->header,
			   __ATOMIC_ACQUIRE) == HSA_PACKET_TYPE_INVALID)
			sched_yield();
		packet->header = HSA_PACKET_TYPE_INVALID;
		complete(packet->completion_signal);
	}
}

hsa_status_t
hsa_signal_create(hsa_signal_value_t value, uint32_t count,
    const hsa_agent_t *agents, hsa_signal_t *result)
{
	struct signal *signal = calloc(1, sizeof *signal);

	if (!signal)
		return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
	signal->value = value;
	result->handle = (uintptr_t)signal;
	return OK;
}

hsa_status_t
hsa_amd_signal_create(hsa_signal_value_t value, uint32_t count,
    const hsa_agent_t *agents, uint64_t attributes, hsa_signal_t *result)
{
	return hsa_signal_create(value, count, agents, result);
}

hsa_status_t
hsa_signal_destroy(hsa_signal_t signal)
{
	free(signal_of(signal));
	return OK;
}

hsa_signal_value_t
hsa_signal_load_relaxed(hsa_signal_t signal)
{
	return signal_of(signal)->value;
}

void
hsa_signal_store_relaxed(hsa_signal_t signal, hsa_signal_value_t value)
{
	static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

	signal_of(signal)->value = value;
	if (!signal_of(signal)->queue)
		return;
	pthread_mutex_lock(&lock);
	take_packets(signal_of(signal)->queue, value);
	pthread_mutex_unlock(&lock);
}

void
hsa_signal_store_screlease(hsa_signal_t signal, hsa_signal_value_t value)
{
	hsa_signal_store_relaxed(signal, value);
}

void
hsa_signal_silent_store_relaxed(hsa_signal_t signal, hsa_signal_value_t value)
{
	signal_of(signal)->value = value;
}

void
hsa_signal_add_relaxed(hsa_signal_t signal, hsa_signal_value_t value)
{
	signal_of(signal)->value += value;
}

void
hsa_signal_subtract_relaxed(hsa_signal_t signal, hsa_signal_value_t value)
{
	signal_of(signal)->value -= value;
}

hsa_signal_value_t
hsa_signal_wait_scacquire(hsa_signal_t signal, hsa_signal_condition_t condition,
    hsa_signal_value_t value, uint64_t timeout, hsa_wait_state_t state)
{
	return signal_of(signal)->value;
}

hsa_status_t
hsa_amd_profiling_get_dispatch_time(hsa_agent_t agent, hsa_signal_t signal,
    hsa_amd_profiling_dispatch_time_t *time)
{
	time->start = time->end = signal_of(signal)->time;
	return OK;
}

hsa_status_t
hsa_amd_profiling_get_async_copy_time(hsa_signal_t signal,
    hsa_amd_profiling_async_copy_time_t *time)
{
	time->start = time->end = signal_of(signal)->time;
	return OK;
}

hsa_status_t
hsa_queue_create(hsa_agent_t agent, uint32_t size, hsa_queue_type32_t type,
    void (*on_error)(hsa_status_t, hsa_queue_t *, void *), void *data,
    uint32_t private_size, uint32_t group_size, hsa_queue_t **result)
{
	struct queue *queue = calloc(1, sizeof *queue);
	hsa_kernel_dispatch_packet_t *packets =
	    aligned_alloc(PAGE, size * sizeof *packets);

	if (!queue || !packets ||
	    hsa_signal_create(0, 0, NULL, &queue->visible.doorbell_signal)) {
		free(queue);
		free(packets);
		return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
	}
	for (uint32_t i = 0; i < size; i++)
		packets[i].header = HSA_PACKET_TYPE_INVALID;
	signal_of(queue->visible.doorbell_signal)->queue = queue;
	queue->visible.base_address = packets;
	queue->visible.size = size;
	*result = &queue->visible;
	return OK;
}

hsa_status_t
hsa_queue_destroy(hsa_queue_t *queue)
{
	hsa_signal_destroy(queue->doorbell_signal);
	free(queue->base_address);
	free(queue);
	return OK;
}

uint64_t
hsa_queue_add_write_index_screlease(const hsa_queue_t *queue, uint64_t count)
{
	return atomic_fetch_add(&((struct queue *)queue)->written, count);
}

uint64_t
hsa_queue_load_write_index_relaxed(const hsa_queue_t *queue)
{
	return ((struct queue *)queue)->written;
}

uint64_t
hsa_queue_load_read_index_relaxed(const hsa_queue_t *queue)
{
	return ((struct queue *)queue)->read;
}

uint64_t
hsa_queue_load_read_index_scacquire(const hsa_queue_t *queue)
{
	return hsa_queue_load_read_index_relaxed(queue);
}

/* Memory, all of which is the host's */

hsa_status_t
hsa_amd_agent_iterate_memory_pools(hsa_agent_t agent,
    hsa_status_t (*visit)(hsa_amd_memory_pool_t, void *), void *data)
{
	hsa_status_t status = OK;

	for (enum pool pool = HOST_FINE; pool < POOL_END && !status; pool++)
		if ((pool >= DEVICE) == (agent.handle == GPU))
			status = visit((hsa_amd_memory_pool_t){pool}, data);
	return status;
}

hsa_status_t
hsa_amd_memory_pool_get_info(hsa_amd_memory_pool_t pool,
    hsa_amd_memory_pool_info_t what, void *value)
{
	static const uint32_t flags[POOL_END] = {
	    [HOST_FINE] = HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED,
	    [HOST_ARGUMENTS] = HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_FINE_GRAINED |
		HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_KERNARG_INIT,
	    [HOST_COARSE] = HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED,
	    [DEVICE] = HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED,
	};
	bool local = pool.handle == LOCAL;

	switch (what) {
	case HSA_AMD_MEMORY_POOL_INFO_SEGMENT:
		return GIVE(hsa_amd_segment_t,
		    local ? HSA_AMD_SEGMENT_GROUP : HSA_AMD_SEGMENT_GLOBAL);
	case HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS:
		return GIVE(uint32_t, flags[pool.handle]);
	case HSA_AMD_MEMORY_POOL_INFO_SIZE:
		return GIVE(size_t, local ? 64 << 10 : MEMORY_SIZE);
	case HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_GRANULE:
		return GIVE(size_t, PAGE);
	default:
		return HSA_STATUS_ERROR_INVALID_ARGUMENT;
	}
}

hsa_status_t
hsa_amd_agent_memory_pool_get_info(hsa_agent_t agent,
    hsa_amd_memory_pool_t pool, hsa_amd_agent_memory_pool_info_t what,
    void *value)
{
	if (what == HSA_AMD_AGENT_MEMORY_POOL_INFO_ACCESS)
		return GIVE(hsa_amd_memory_pool_access_t,
		    HSA_AMD_MEMORY_POOL_ACCESS_DISALLOWED_BY_DEFAULT);
	if (what == HSA_AMD_AGENT_MEMORY_POOL_INFO_NUM_LINK_HOPS)
		return GIVE(uint32_t, 1);
	return GIVE(hsa_amd_memory_pool_link_info_t, {0});
}

hsa_status_t
hsa_amd_memory_pool_allocate(hsa_amd_memory_pool_t pool, size_t size,
    uint32_t flags, void **result)
{
	*result = size <= MEMORY_SIZE ? pvalloc(size) : NULL;
	return *result ? OK : HSA_STATUS_ERROR_OUT_OF_RESOURCES;
}

hsa_status_t
hsa_amd_memory_pool_free(void *memory)
{
	free(memory);
	return OK;
}

hsa_status_t
hsa_amd_memory_lock_to_pool(void *memory, size_t size, hsa_agent_t *agents,
    int count, hsa_amd_memory_pool_t pool, uint32_t flags, void **result)
{
	*result = memory;
	return OK;
}

hsa_status_t
hsa_amd_pointer_info(const void *memory, hsa_amd_pointer_info_t *info,
    void *(*allocate)(size_t), uint32_t *count, hsa_agent_t **agents)
{
	info->type = HSA_EXT_POINTER_TYPE_UNKNOWN;
	return OK;
}

hsa_status_t
hsa_memory_copy(void *to, const void *from, size_t size)
{
	memmove(to, from, size);
	return OK;
}

hsa_status_t
hsa_amd_memory_copy_engine_status(hsa_agent_t to, hsa_agent_t from,
    uint32_t *idle)
{
	*idle = HSA_AMD_SDMA_ENGINE_0 | HSA_AMD_SDMA_ENGINE_1;
	return OK;
}

hsa_status_t
hsa_amd_memory_async_copy(void *to, hsa_agent_t to_agent, const void *from,
    hsa_agent_t from_agent, size_t size, uint32_t count,
    const hsa_signal_t *after, hsa_signal_t done)
{
	memmove(to, from, size);
	return complete(done);
}

hsa_status_t
hsa_amd_memory_async_copy_on_engine(void *to, hsa_agent_t to_agent,
    const void *from, hsa_agent_t from_agent, size_t size, uint32_t count,
    const hsa_signal_t *after, hsa_signal_t done,
    hsa_amd_sdma_engine_id_t engine, bool force)
{
	memmove(to, from, size);
	return complete(done);
}

static char *
row_of(const hsa_pitched_ptr_t *memory, const hsa_dim3_t *origin, size_t y,
    size_t z)
{
	return (char *)memory->base + origin->x +
	    (origin->y + y) * memory->pitch + (origin->z + z) * memory->slice;
}

hsa_status_t
hsa_amd_memory_async_copy_rect(const hsa_pitched_ptr_t *to,
    const hsa_dim3_t *to_origin, const hsa_pitched_ptr_t *from,
    const hsa_dim3_t *from_origin, const hsa_dim3_t *range, hsa_agent_t agent,
    hsa_amd_copy_direction_t direction, uint32_t count,
    const hsa_signal_t *after, hsa_signal_t done)
{
	for (size_t z = 0; z < range->z; z++)
		for (size_t y = 0; y < range->y; y++)
			memmove(row_of(to, to_origin, y, z),
			    row_of(from, from_origin, y, z), range->x);
	return complete(done);
}
