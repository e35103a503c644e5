/* Lending memory that migrates to a stream's next command: see migration.c. */
#include "config.h"

#include <stdlib.h>

#include "runtime/stream/stream.h"

/*
 * A fault waits for the loans that have started, so these must be sure to end.
 * Behind a gate the command is not, and its loan starts only when its turn comes.
 * A host function can then use memory that a later kernel will.
 */
cudaError_t
rt_stream_lend(struct rt_stream *stream, struct rt_loan *loan)
{
	if (!loan)
		return cudaSuccess;
	if (!stream->busy)
		rt_migration_watch();
	if (stream->device->context.gates == 0)
		return rt_check(rt_loan_start_now(loan),
		    "moving memory to the device");
	return rt_task_enqueue(stream,
	    (struct rt_task){rt_loan_start, rt_loan_release, rt_loan_hold(loan),
		false});
}

cudaError_t
rt_stream_end_loan(struct rt_stream *stream, struct rt_loan *loan)
{
	cl_event tail = NULL;
	cudaError_t error =
	    loan && stream->busy ? rt_stream_tail(stream, &tail) : cudaSuccess;

	rt_loan_queued(loan, error ? NULL : tail);
	return error;
}

struct range {
	const char *address;
	size_t size;
	bool only_read;
};

static cl_int
fetch(void *data)
{
	const struct range *range = data;

	rt_migration_fetch(range->address, range->size, range->only_read);
	return CL_SUCCESS;
}

cudaError_t
rt_stream_prefetch(struct rt_stream *stream, const struct rt_block *block,
    const char *address, size_t size, bool to_device)
{
	struct rt_loan *loan = NULL;

	if (!block->slab->migration || block->device != stream->device ||
	    stream->capture)
		return cudaSuccess;

	/* Pages that are mostly read are copied, and both sides keep them. */
	bool only_read = rt_advice_common(block, address, size).read_mostly;
	cudaError_t error = rt_stream_begin(stream);

	if (error)
		return error;
	if (!to_device) {
		struct range *range = malloc(sizeof *range);

		if (!range)
			return rt_no_memory();
		*range = (struct range){address, size, only_read};
		return rt_task_enqueue(stream,
		    (struct rt_task){fetch, free, range, true});
	}
	if (!rt_loan_add(&loan, block->slab, address - block->slab->base, size,
		only_read))
		return rt_no_memory();
	error = rt_stream_lend(stream, loan);
	/* No command uses the pages, so nothing need wait for one. */
	rt_loan_queued(loan, NULL);
	return error;
}
