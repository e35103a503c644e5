/*
 * Host memory that kernels use, where it can neither be reached nor migrate.
 *
 * The device has a copy.  Before each kernel the host's changes go to it, and
 * afterwards the kernel's changes come back, so in stream order the host's copy
 * is always current.  A third copy, the twin, holds what the two last agreed
 * on: comparing with it tells whose change a byte is, so that the host and any
 * number of kernels may work on different parts at once.
 */
#include "config.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/memory/memory.h"

#define PAGE 4096
#define CHUNK ((size_t)1 << 20)

/* All of it is guarded by this file's lock, since host tasks use it. */
struct rt_mirror {
	LIST_ENTRY(rt_mirror) link;
	struct rt_device *device;
	const struct rt_slab *slab; /* if it mirrors a whole one */
	char *host;
	char *twin;
	cl_mem buffer;
	size_t offset;
	size_t extent; /* how many bytes may be in use */
	size_t agreed; /* how many the twin and the device hold so far */
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

struct rt_mirror *
rt_mirror_create(struct rt_device *device, char *host, size_t size,
    const struct rt_slab *slab, size_t offset)
{
	struct rt_mirror *mirror = malloc(sizeof *mirror);
	char *twin = malloc(size);

	if (!mirror || !twin) {
		free(mirror);
		free(twin);
		return NULL;
	}
	*mirror = (struct rt_mirror){.device = device,
	    .host = host,
	    .twin = twin,
	    .slab = host == slab->base ? slab : NULL,
	    .buffer = slab->buffer,
	    .offset = offset};
	pthread_mutex_lock(&lock);
	LIST_INSERT_HEAD(&device->context.memory.mirrors, mirror, link);
	pthread_mutex_unlock(&lock);
	return mirror;
}

void
rt_mirror_extend(struct rt_mirror *mirror, size_t end)
{
	pthread_mutex_lock(&lock);
	mirror->extent = rt_max(mirror->extent, end);
	pthread_mutex_unlock(&lock);
}

void
rt_mirror_destroy(struct rt_mirror *mirror)
{
	if (!mirror)
		return;
	pthread_mutex_lock(&lock);
	LIST_REMOVE(mirror, link);
	pthread_mutex_unlock(&lock);
	free(mirror->twin);
	free(mirror);
}

static cl_int
send_from_host(const struct rt_mirror *mirror, size_t start, size_t end)
{
	struct rt_commands commands =
	    rt_commands_for(mirror->device, mirror->device->context.queue);

	memcpy(mirror->twin + start, mirror->host + start, end - start);
	return rt_commands_finish(&commands,
	    rt_cl.EnqueueWriteBuffer(commands.queue, mirror->buffer, CL_TRUE,
		mirror->offset + start, end - start, mirror->twin + start, 0,
		NULL, rt_commands_next(&commands)));
}

static bool
host_has_changed(const struct rt_mirror *mirror, size_t start, size_t size)
{
	return memcmp(mirror->host + start, mirror->twin + start,
		   rt_min(size, mirror->agreed - start)) != 0;
}

/* Sends each run of units that the host has changed. */
static cl_int
upload(struct rt_mirror *mirror, size_t unit)
{
	cl_int status = CL_SUCCESS;

	for (size_t start = 0; !status && start < mirror->agreed;) {
		size_t end = start;

		if (start % PAGE == 0 &&
		    !host_has_changed(mirror, start, PAGE)) {
			start += PAGE;
			continue;
		}
		while (
		    end < mirror->agreed && host_has_changed(mirror, end, unit))
			end += unit;
		if (end > start)
			status = send_from_host(mirror, start,
			    rt_min(end, mirror->agreed));
		start = end + unit;
	}
	if (!status && mirror->extent > mirror->agreed)
		status = send_from_host(mirror, mirror->agreed, mirror->extent);
	mirror->agreed = mirror->extent;
	return status;
}

/* Registered memory always is, since its mirror is only part of a slab. */
static bool
is_reached(const struct rt_mirror *mirror, const struct rt_reach *reach)
{
	for (unsigned i = 0; i < reach->count; i++)
		if (reach->slabs[i] == mirror->slab)
			return true;
	return !mirror->slab;
}

cl_int
rt_mirrors_upload(void *data)
{
	const struct rt_reach *reach = data;
	struct rt_device *device = reach->device;
	struct rt_memory *memory = &device->context.memory;
	struct rt_mirror *mirror;
	cl_int status = CL_SUCCESS;

	pthread_mutex_lock(&lock);
	/* A running kernel may be writing the byte next to a changed one. */
	size_t unit = memory->mirrored_launches++ > 0 ? 1 : PAGE;
	LIST_FOREACH(mirror, &memory->mirrors, link)
		if (!status && is_reached(mirror, reach))
			status = upload(mirror, unit);
	pthread_mutex_unlock(&lock);
	return status;
}

static void
merge(char *host, char *twin, const char *fresh, size_t size)
{
	for (size_t start = 0; start < size; start += PAGE) {
		size_t end = rt_min(start + PAGE, size);

		if (memcmp(fresh + start, twin + start, end - start) == 0)
			continue;
		for (size_t i = start; i < end; i++)
			if (fresh[i] != twin[i])
				host[i] = twin[i] = fresh[i];
	}
}

static cl_int
download(const struct rt_mirror *mirror)
{
	static char fresh[CHUNK];

	for (size_t start = 0; start < mirror->agreed; start += CHUNK) {
		size_t size = rt_min(CHUNK, mirror->agreed - start);
		struct rt_commands commands = rt_commands_for(mirror->device,
		    mirror->device->context.queue);
		cl_int status = rt_commands_finish(&commands,
		    rt_cl.EnqueueReadBuffer(commands.queue, mirror->buffer,
			CL_TRUE, mirror->offset + start, size, fresh, 0, NULL,
			rt_commands_next(&commands)));

		if (status != CL_SUCCESS)
			return status;
		merge(mirror->host + start, mirror->twin + start, fresh, size);
	}
	return CL_SUCCESS;
}

cl_int
rt_mirrors_download(void *data)
{
	const struct rt_reach *reach = data;
	struct rt_device *device = reach->device;
	struct rt_memory *memory = &device->context.memory;
	struct rt_mirror *mirror;
	cl_int status = CL_SUCCESS;

	pthread_mutex_lock(&lock);
	LIST_FOREACH(mirror, &memory->mirrors, link)
		if (!status && is_reached(mirror, reach))
			status = download(mirror);
	memory->mirrored_launches--;
	pthread_mutex_unlock(&lock);
	return status;
}
