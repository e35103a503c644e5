/*
 * Memory that the host and a device both use, and that moves to whichever does.
 *
 * The slab is an arena: the device has a buffer, and the host has pages at the
 * addresses that the buffer stands for.  Before device work the runtime lends the
 * pages that it can reach.  It sends those that the host has written, and takes
 * away the host's access.  They stay on the device, through any number of
 * launches and waits, until the host faults on one and so takes it back.
 *
 *	x[0] = 1;		the page is on the host
 *	step<<<1, 1>>>(x);	it is sent, and is now on the device
 *	step<<<1, 1>>>(x);	nothing moves
 *	print(x[0]);		a fault: wait for both kernels, and fetch it
 *
 * Since a fault waits, the host never sees a page while a kernel has it.  That
 * is exact unless the kernel in turn waits for the host, so a program with such
 * a kernel gets other storage.
 *
 * A fault may come on any thread, with or without the runtime's lock, so this
 * file has a lock of its own.
 */
#include "config.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "runtime/memory/memory.h"

/* Pages move whole.  A host that walks along them gets ever more at a time. */
#define PAGE ((size_t)64 << 10)
#define MOST_PAGES_AT_ONCE 256
#define MAX_MIGRATIONS (4 * RT_MAX_ARENAS)

/* Whose copy of a page is current. */
enum home {
	ON_HOST,
	ON_BOTH, /* the host may read it */
	ON_DEVICE,
};

static const int host_access[] = {
    [ON_HOST] = PROT_READ | PROT_WRITE,
    [ON_BOTH] = PROT_READ,
    [ON_DEVICE] = PROT_NONE,
};

struct rt_migration {
	/* These two are read without the lock.  A free entry has no size. */
	_Atomic uintptr_t base;
	_Atomic size_t size;
	const struct rt_slab *slab;
	char *back_door;      /* the same pages, always open to the runtime */
	unsigned char *homes; /* an enum home for each page */
	size_t pages;	      /* how many may be in use */
	size_t lent;	      /* how many are ON_DEVICE */
	/* For long runs, once there has been one. */
	void *pinned;
	size_t pinned_size;
	cl_mem pinned_buffer;
};

struct run {
	size_t first, end; /* pages */
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static struct rt_migration migrations[MAX_MIGRATIONS];
static unsigned migration_count; /* guarded by the runtime's lock instead */
/* Those whose work may not have ended, oldest first. */
static TAILQ_HEAD(, rt_loan) loans = TAILQ_HEAD_INITIALIZER(loans);
static unsigned faults; /* that are waiting for loans */

static struct rt_migration *
migration_at(const void *address)
{
	for (size_t i = 0; i < MAX_MIGRATIONS; i++)
		if ((uintptr_t)address - migrations[i].base <
		    migrations[i].size)
			return &migrations[i];
	return NULL;
}

bool
rt_migrates(const void *address)
{
	return migration_at(address) != NULL;
}

/* Without the pinned memory, the driver can still do the copy. */
static bool
can_stage(struct rt_migration *m, size_t size)
{
	size_t wanted = rt_staging_size(m->slab->device, size);

	if (wanted && !m->pinned) {
		m->pinned_size = wanted;
		(void)rt_pin(m->slab->device, &m->pinned, wanted,
		    &m->pinned_buffer);
	}
	return wanted && m->pinned;
}

static cl_int
copy_pages(struct rt_migration *m, size_t first, size_t end, bool sends)
{
	const struct rt_slab *slab = m->slab;
	struct rt_end host = {.host = m->back_door + first * PAGE};
	struct rt_end device = {.device = slab->device,
	    .buffer = slab->buffer,
	    .offset = first * PAGE,
	    .host = slab->backing ? slab->backing + first * PAGE : NULL};
	size_t size = (end - first) * PAGE;

	if (can_stage(m, size))
		return rt_staging_run(
		    &(struct rt_staged_copy){slab->device->context.queue,
			slab->buffer, device.offset, host.host, size, sends,
			m->pinned, m->pinned_size});
	return rt_transfer_run_on_host(
	    &(struct rt_transfer){.to = sends ? device : host,
		.from = sends ? host : device,
		.extent = {size, 1, 1}});
}

static bool
set_access(const struct rt_migration *m, size_t first, size_t end,
    enum home home)
{
	return mprotect(m->slab->base + first * PAGE, (end - first) * PAGE,
		   host_access[home]) == 0;
}

/*
 * Moves on to the next run of pages whose homes are from `least` to `most`.  A walk
 * starts with an empty run at its first page.
 */
static bool
next_run(const struct rt_migration *m, struct run *run, size_t end,
    enum home least, enum home most)
{
	run->first = run->end;
	for (; run->end < end; run->end++) {
		if (m->homes[run->end] >= least && m->homes[run->end] <= most)
			continue;
		if (run->end > run->first)
			break;
		run->first++;
	}
	return run->end > run->first;
}

/* Copies each run of pages that only one side has. */
static cl_int
copy_from(struct rt_migration *m, size_t first, size_t end, enum home side)
{
	struct run run = {first, first};
	cl_int status = CL_SUCCESS;

	while (!status && next_run(m, &run, end, side, side))
		status = copy_pages(m, run.first, run.end, side == ON_HOST);
	return status;
}

static void
set_homes(struct rt_migration *m, size_t first, size_t end, enum home home)
{
	for (size_t i = first; i < end; i++) {
		m->lent += (home == ON_DEVICE) - (m->homes[i] == ON_DEVICE);
		m->homes[i] = home;
	}
}

/* The host loses its access first, so that no write of its own is lost. */
static cl_int
lend(struct rt_migration *m, size_t first, size_t end, enum home home)
{
	struct run run = {first, first};
	cl_int status = CL_SUCCESS;

	while (!status && m->lent < m->pages &&
	    next_run(m, &run, rt_min(end, m->pages), ON_HOST, home - 1)) {
		status = set_access(m, run.first, run.end, home)
		    ? copy_from(m, run.first, run.end, ON_HOST)
		    : CL_OUT_OF_HOST_MEMORY;
		if (!status)
			set_homes(m, run.first, run.end, home);
	}
	return status;
}

/*
 * After a failure the host gets what it had, and its next wait gets the error.
 * There may be no such wait, so the failure is also printed.
 */
static void
take_back(struct rt_migration *m, size_t first, size_t end, enum home home)
{
	cl_int status = copy_from(m, first, end, ON_DEVICE);

	if (status) {
		m->slab->device->context.late_status = status;
		rt_warn(
		    "error: could not fetch the memory at %p from %s (OpenCL error %d), so the host sees old contents",
		    (void *)(m->slab->base + first * PAGE),
		    m->slab->device->name, status);
	}
	set_homes(m, first, end, home);
	/* A process has only so many mappings, and the whole slab needs one. */
	if (!set_access(m, first, end, home) && end - first < m->pages)
		take_back(m, 0, m->pages, ON_HOST);
}

static void
drop_loan(struct rt_loan *loan)
{
	if (--loan->holders > 0)
		return;
	rt_marker_release(loan->event);
	free(loan);
}

static void
retire(struct rt_loan *loan)
{
	TAILQ_REMOVE(&loans, loan, link);
	drop_loan(loan);
}

/* A failure may be of the question and not of the work, so it calls for a wait. */
static bool
has_ended(const struct rt_loan *loan)
{
	return loan->queued &&
	    (!loan->event || rt_marker_state(loan->event) == CL_COMPLETE);
}

static bool
covers(const struct rt_loan *loan, const struct rt_migration *m, size_t first,
    size_t end)
{
	for (unsigned i = 0; i < loan->count; i++)
		if (loan->parts[i].migration == m &&
		    loan->parts[i].first < end && loan->parts[i].end > first)
			return true;
	return false;
}

/* One whose work may be using these pages, or null. */
static struct rt_loan *
find_loan(const struct rt_migration *m, size_t first, size_t end)
{
	struct rt_loan *found = NULL;

	for (struct rt_loan *loan = TAILQ_FIRST(&loans), *next; loan;
	    loan = next) {
		next = TAILQ_NEXT(loan, link);
		if (has_ended(loan))
			retire(loan);
		else if (covers(loan, m, first, end))
			found = loan;
	}
	return found;
}

static void
await_loans(const struct rt_migration *m, size_t first, size_t end)
{
	struct rt_loan *loan;

	faults++;
	while ((loan = find_loan(m, first, end))) {
		if (!loan->queued) {
			pthread_cond_wait(&changed, &lock);
			continue;
		}

		cl_event event = rt_marker_retain(loan->event);

		loan->holders++;
		pthread_mutex_unlock(&lock);
		(void)rt_cl.WaitForEvents(1, &event); /* a stream reports it */
		rt_marker_release(event);
		pthread_mutex_lock(&lock);
		rt_marker_release(loan->event);
		loan->event = NULL;
		drop_loan(loan);
	}
	faults--;
	pthread_cond_broadcast(&changed);
}

/*
 * A fault does not say whether it was a write, but one on a page that can be read
 * must be.  If the pages before this one have been taken, as many again come too.
 */
static void
serve(struct rt_migration *m, size_t page)
{
	await_loans(m, page, page + 1);

	enum home was = m->homes[page];
	enum home home =
	    was == ON_DEVICE && (!page || m->homes[page - 1] != ON_HOST)
	    ? ON_BOTH
	    : ON_HOST;
	size_t count = 1;

	while (count < rt_min(page, MOST_PAGES_AT_ONCE) &&
	    page + count < m->pages && m->homes[page - count] <= home &&
	    m->homes[page + count] == was)
		count++;
	take_back(m, page,
	    find_loan(m, page, page + count) ? page + 1 : page + count, home);
}

static bool
filter_fault(const struct rt_fault *fault)
{
	struct rt_migration *m = migration_at(fault->info->si_addr);
	int saved = errno;

	if (!m || fault->info->si_signo != SIGSEGV ||
	    fault->info->si_code != SEGV_ACCERR || rt_process_forked())
		return false;
	pthread_mutex_lock(&lock);
	serve(m, ((uintptr_t)fault->info->si_addr - m->base) / PAGE);
	pthread_mutex_unlock(&lock);
	errno = saved;
	return true;
}

void
rt_migration_watch(void)
{
	if (!migration_count)
		return;
	rt_fault_signals_keep(filter_fault);
	rt_system_calls_bounce(rt_migrates);
}

void
rt_migration_fetch(const void *address, size_t size, bool only_read)
{
	struct rt_migration *m = migration_at(address);

	if (!m)
		return;

	size_t offset = (uintptr_t)address - m->base;
	size_t first = offset / PAGE, end = (offset + size + PAGE - 1) / PAGE;
	enum home home = only_read ? ON_BOTH : ON_HOST;

	pthread_mutex_lock(&lock);
	await_loans(m, first, end);
	for (struct run run = {first, first};
	    next_run(m, &run, end, home + 1, ON_DEVICE);)
		take_back(m, run.first, run.end, home);
	pthread_mutex_unlock(&lock);
}

/* The pages are a file in memory, so that they can be mapped twice. */
static char *
map_twice(const struct rt_slab *slab)
{
	const int open = PROT_READ | PROT_WRITE;
	int file = memfd_create("heddle", MFD_CLOEXEC);
	void *second = MAP_FAILED;

	if (file >= 0 && ftruncate(file, (off_t)slab->size) == 0 &&
	    mmap(slab->base, slab->size, open, MAP_SHARED | MAP_FIXED, file,
		0) != MAP_FAILED)
		second = mmap(NULL, slab->size, open, MAP_SHARED, file, 0);
	if (file >= 0)
		close(file);
	return second == MAP_FAILED ? NULL : second;
}

struct rt_migration *
rt_migration_create(const struct rt_slab *slab)
{
	struct rt_migration *m = migrations;

	while (m < migrations + MAX_MIGRATIONS && m->size)
		m++;
	if (m == migrations + MAX_MIGRATIONS)
		return NULL;
	m->homes = calloc(slab->size / PAGE, 1);
	m->back_door = m->homes ? map_twice(slab) : NULL;
	if (!m->back_door) {
		free(m->homes);
		return NULL;
	}
	m->slab = slab;
	m->pages = m->lent = 0;
	m->base = (uintptr_t)slab->base;
	m->size = slab->size;
	migration_count++;
	rt_migration_watch();
	return m;
}

void
rt_migration_extend(struct rt_migration *m, size_t end)
{
	pthread_mutex_lock(&lock);
	m->pages = rt_max(m->pages, (end + PAGE - 1) / PAGE);
	pthread_mutex_unlock(&lock);
}

void
rt_migration_destroy(struct rt_migration *m)
{
	if (!m)
		return;
	pthread_mutex_lock(&lock);
	await_loans(m, 0, m->pages);
	munmap(m->back_door, m->size);
	free(m->homes);
	if (m->pinned)
		rt_unpin(m->slab->device, m->pinned, m->pinned_buffer);
	m->pinned = NULL;
	m->size = 0;
	migration_count--;
	pthread_mutex_unlock(&lock);
}

bool
rt_loan_add(struct rt_loan **loan, const struct rt_slab *slab, size_t offset,
    size_t size, bool only_read)
{
	if (!slab || !slab->migration)
		return true;
	if (!*loan && (*loan = calloc(1, sizeof **loan)))
		(*loan)->holders = 1;
	if (*loan)
		(*loan)->parts[(*loan)->count++] =
		    (struct rt_loan_part){slab->migration, offset / PAGE,
			(offset + size + PAGE - 1) / PAGE, only_read};
	return *loan != NULL;
}

static cl_int
start(struct rt_loan *loan)
{
	cl_int status = CL_SUCCESS;

	/* One for one, so that the list stays as short as the queues. */
	if (!TAILQ_EMPTY(&loans) && has_ended(TAILQ_FIRST(&loans)))
		retire(TAILQ_FIRST(&loans));
	for (unsigned i = 0; i < loan->count && !status; i++) {
		const struct rt_loan_part *part = &loan->parts[i];

		status = lend(part->migration, part->first, part->end,
		    part->only_read ? ON_BOTH : ON_DEVICE);
	}
	loan->holders++;
	TAILQ_INSERT_TAIL(&loans, loan, link);
	return status;
}

/* A thread that launches without pause must not keep another's fault waiting. */
cl_int
rt_loan_start_now(struct rt_loan *loan)
{
	pthread_mutex_lock(&lock);
	while (faults)
		pthread_cond_wait(&changed, &lock);

	cl_int status = start(loan);

	pthread_mutex_unlock(&lock);
	return status;
}

struct rt_loan *
rt_loan_hold(struct rt_loan *loan)
{
	loan->holders++;
	return loan;
}

cl_int
rt_loan_start(void *loan)
{
	pthread_mutex_lock(&lock);

	cl_int status = start(loan);

	pthread_mutex_unlock(&lock);
	return status;
}

void
rt_loan_release(void *loan)
{
	pthread_mutex_lock(&lock);
	drop_loan(loan);
	pthread_mutex_unlock(&lock);
}

void
rt_loan_queued(struct rt_loan *loan, cl_event event)
{
	if (!loan)
		return;
	pthread_mutex_lock(&lock);
	loan->event = rt_marker_retain(event);
	loan->queued = true;
	drop_loan(loan);
	pthread_cond_broadcast(&changed);
	pthread_mutex_unlock(&lock);
}
