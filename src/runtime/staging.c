/*
 * Large copies between pageable memory and a discrete GPU.
 *
 * The driver passes these through pinned memory on one thread, and that memcpy
 * is several times slower than the bus.  Here a few threads share it, each with
 * a piece of pinned memory of its own.
 */
#include "config.h"

#include <pthread.h>
#include <string.h>

#include "runtime/stream.h"

#define THREADS 4
#define PIECE_SIZE ((size_t)2 << 20)

struct share {
	const struct rt_staged_copy *copy;
	size_t first; /* of its pieces, which lie THREADS apart */
	pthread_t thread;
	bool started;
	cl_int status;
};

static cl_int
move_piece(const struct rt_staged_copy *copy, char *pinned, size_t at)
{
	size_t size = rt_min(copy->size - at, PIECE_SIZE);

	if (copy->upload) {
		memcpy(pinned, copy->host + at, size);
		return rt_cl.EnqueueWriteBuffer(copy->queue, copy->buffer,
		    CL_TRUE, copy->offset + at, size, pinned, 0, NULL, NULL);
	}

	cl_int status = rt_cl.EnqueueReadBuffer(copy->queue, copy->buffer,
	    CL_TRUE, copy->offset + at, size, pinned, 0, NULL, NULL);
	if (status == CL_SUCCESS)
		memcpy(copy->host + at, pinned, size);
	return status;
}

static void *
move_share(void *data)
{
	struct share *share = data;
	const struct rt_staged_copy *copy = share->copy;

	for (size_t at = share->first; at < copy->size && !share->status;
	    at += THREADS * PIECE_SIZE)
		share->status =
		    move_piece(copy, copy->pinned->address + share->first, at);
	return NULL;
}

struct rt_block *
rt_staging_acquire(struct rt_device *device, size_t size)
{
	cudaError_t last_error = rt_thread.last_error;
	struct rt_block *pinned = NULL;

	/* Without the memory, the driver can still do the copy. */
	if (device->storage[RT_POOL_HOST] == RT_STORAGE_PINNED &&
	    size >= THREADS * PIECE_SIZE)
		(void)rt_block_allocate_internal(device, RT_KIND_PINNED,
		    THREADS * PIECE_SIZE, 0, &pinned);
	rt_thread.last_error = last_error;
	return pinned;
}

cl_int
rt_staging_run(const struct rt_staged_copy *copy)
{
	struct share shares[THREADS];
	cl_int status = CL_SUCCESS;

	for (size_t i = 0; i < THREADS; i++) {
		shares[i] =
		    (struct share){.copy = copy, .first = i * PIECE_SIZE};
		shares[i].started = i > 0 &&
		    !pthread_create(&shares[i].thread, NULL, move_share,
			&shares[i]);
	}
	for (size_t i = 0; i < THREADS; i++) {
		if (shares[i].started)
			pthread_join(shares[i].thread, NULL);
		else
			move_share(&shares[i]);
		status = status ? status : shares[i].status;
	}
	return status;
}
