/*
 * Large copies between pageable or managed memory and a discrete GPU.
 *
 * The driver passes these through pinned memory on one thread, and that memcpy
 * is several times slower than the bus.  Here a few threads share it.  Each has
 * two pieces of pinned memory, and works on one while the other is on the bus.
 */
#include "config.h"

#include <pthread.h>
#include <string.h>
#include <unistd.h>

#include "runtime/memory/memory.h"

#define MAX_THREADS 8
#define PIECE_SIZE ((size_t)1 << 20)
#define LEAST_SIZE (8 * PIECE_SIZE)

struct piece {
	char *pinned;
	size_t at;
	size_t size;
	cl_event event; /* while it is on the bus */
};

struct share {
	const struct rt_staged_copy *copy;
	size_t first; /* of its pieces */
	size_t step;
	struct piece pieces[2];
	pthread_t thread;
	bool started;
	cl_int status;
};

static cl_int
begin_piece(const struct rt_staged_copy *copy, struct piece *piece, size_t at)
{
	cl_int status;

	piece->at = at;
	piece->size = rt_min(copy->size - at, PIECE_SIZE);
	if (copy->upload) {
		memcpy(piece->pinned, copy->host + at, piece->size);
		status = rt_cl.EnqueueWriteBuffer(copy->queue, copy->buffer,
		    CL_FALSE, copy->offset + at, piece->size, piece->pinned, 0,
		    NULL, &piece->event);
	} else {
		status = rt_cl.EnqueueReadBuffer(copy->queue, copy->buffer,
		    CL_FALSE, copy->offset + at, piece->size, piece->pinned, 0,
		    NULL, &piece->event);
	}
	return status ? status : rt_cl.Flush(copy->queue);
}

static void
end_piece(struct share *share, struct piece *piece)
{
	if (!piece->event)
		return;

	cl_int status = rt_cl.WaitForEvents(1, &piece->event);

	(void)rt_cl.ReleaseEvent(piece->event); /* the copy stands either way */
	piece->event = NULL;
	if (status)
		share->status = status;
	else if (!share->copy->upload)
		memcpy(share->copy->host + piece->at, piece->pinned,
		    piece->size);
}

static void *
move_share(void *data)
{
	struct share *share = data;
	unsigned turn = 0;

	for (size_t at = share->first; at < share->copy->size && !share->status;
	    at += share->step, turn ^= 1) {
		share->status =
		    begin_piece(share->copy, &share->pieces[turn], at);
		end_piece(share, &share->pieces[!turn]);
	}
	end_piece(share, &share->pieces[!turn]);
	return NULL;
}

static size_t
count_threads(void)
{
	long cores = sysconf(_SC_NPROCESSORS_ONLN);

	return cores < 1 ? 1 : rt_min((size_t)cores, MAX_THREADS);
}

size_t
rt_staging_size(const struct rt_device *device, size_t size)
{
	return rt_storage_of(device, RT_POOL_PINNED)->is_pinned &&
		size >= LEAST_SIZE
	    ? count_threads() * 2 * PIECE_SIZE
	    : 0;
}

cl_int
rt_staging_run(const struct rt_staged_copy *copy)
{
	size_t count = copy->pinned_size / (2 * PIECE_SIZE);
	struct share shares[MAX_THREADS];
	cl_int status = CL_SUCCESS;

	for (size_t i = 0; i < count; i++) {
		char *pinned = copy->pinned + i * 2 * PIECE_SIZE;

		shares[i] = (struct share){.copy = copy,
		    .first = i * PIECE_SIZE,
		    .step = count * PIECE_SIZE,
		    .pieces = {{.pinned = pinned},
			{.pinned = pinned + PIECE_SIZE}}};
		shares[i].started = i > 0 &&
		    !pthread_create(&shares[i].thread, NULL, move_share,
			&shares[i]);
	}
	for (size_t i = 0; i < count; i++) {
		if (shares[i].started)
			pthread_join(shares[i].thread, NULL);
		else
			move_share(&shares[i]);
		status = status ? status : shares[i].status;
	}
	return status;
}
