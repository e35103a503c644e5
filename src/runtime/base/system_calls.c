/*
 * Letting read, write and their kin take memory whose pages come on demand.
 *
 * When the kernel meets a closed page in a system call, it sends no signal and
 * fails with EFAULT.  So the program's calls are redirected, and such a buffer
 * goes through ordinary memory.  Copying it then faults in the usual way.
 */
#include "config.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>

#include "runtime/base/base.h"

/* As O_DIRECT wants. */
#define ALIGNMENT 4096

/* The result counts the bytes, or items, that were moved. */
enum shape {
	BYTES,	/* (file, buffer, size, ...) */
	ITEMS,	/* (buffer, item size, count, stream) */
	PIECES, /* (file, struct iovec *, count, ...) */
};

/* Each call, its shape, and whether it fills the buffer. */
#define CALLS(X) \
	X(read, BYTES, true) \
	X(pread, BYTES, true) \
	X(pread64, BYTES, true) \
	X(recv, BYTES, true) \
	X(recvfrom, BYTES, true) \
	X(write, BYTES, false) \
	X(pwrite, BYTES, false) \
	X(pwrite64, BYTES, false) \
	X(send, BYTES, false) \
	X(sendto, BYTES, false) \
	X(fread, ITEMS, true) \
	X(fread_unlocked, ITEMS, true) \
	X(fwrite, ITEMS, false) \
	X(fwrite_unlocked, ITEMS, false) \
	X(readv, PIECES, true) \
	X(preadv, PIECES, true) \
	X(preadv64, PIECES, true) \
	X(writev, PIECES, false) \
	X(pwritev, PIECES, false) \
	X(pwritev64, PIECES, false)

/* Each takes at most six integers or pointers, which all travel alike. */
#define WORDS \
	intptr_t a, intptr_t b, intptr_t c, intptr_t d, intptr_t e, intptr_t f
typedef intptr_t (*any_call)(WORDS);

static bool (*comes_on_demand)(const void *address);

/* The bytes of the pieces, or 0 if the call can have them as they are. */
static size_t
size_to_bounce(const struct iovec *pieces, int count)
{
	bool needed = false;
	size_t size = 0;

	for (int i = 0; i < count; i++) {
		needed |= comes_on_demand(pieces[i].iov_base);
		size += pieces[i].iov_len;
	}
	return needed ? size : 0;
}

static void
copy_pieces(const struct iovec *pieces, char *whole, size_t size, bool fills)
{
	for (; size > 0; pieces++) {
		size_t part = rt_min(size, pieces->iov_len);

		memcpy(fills ? pieces->iov_base : whole,
		    fills ? whole : pieces->iov_base, part);
		whole += part;
		size -= part;
	}
}

static intptr_t
bounce(any_call call, enum shape shape, bool fills, intptr_t *v)
{
	size_t unit = shape == ITEMS ? (size_t)v[1] : 1;
	intptr_t *buffer = &v[shape != ITEMS];
	struct iovec one = {(void *)*buffer, unit * (size_t)v[2]}, whole;
	const struct iovec *pieces = shape == PIECES ? one.iov_base : &one;

	whole.iov_len = size_to_bounce(pieces, shape == PIECES ? (int)v[2] : 1);
	if (!whole.iov_len)
		return call(v[0], v[1], v[2], v[3], v[4], v[5]);
	if (posix_memalign(&whole.iov_base, ALIGNMENT, whole.iov_len)) {
		errno = ENOMEM;
		return shape == ITEMS ? 0 : -1;
	}
	if (!fills)
		copy_pieces(pieces, whole.iov_base, whole.iov_len, false);
	*buffer = shape == PIECES ? (intptr_t)&whole : (intptr_t)whole.iov_base;
	v[2] = shape == PIECES ? 1 : v[2];

	intptr_t result = call(v[0], v[1], v[2], v[3], v[4], v[5]);

	if (fills && result > 0)
		copy_pieces(pieces, whole.iov_base,
		    rt_min((size_t)result * unit, whole.iov_len), true);
	free(whole.iov_base);
	return result;
}

#define X(name, shape, fills) \
	static any_call real_##name; \
	static intptr_t bounce_##name(WORDS) \
	{ \
		return bounce(real_##name, shape, fills, \
		    (intptr_t[]){a, b, c, d, e, f}); \
	}
CALLS(X)
#undef X

static int
count_loads(struct dl_phdr_info *object, RT_UNUSED size_t size, void *count)
{
	*(unsigned long long *)count = object->dlpi_adds;
	return 1;
}

void
rt_system_calls_bounce(bool (*test)(const void *address))
{
	static unsigned long long loads_seen;
	unsigned long long loads;

	dl_iterate_phdr(count_loads, &loads);
	if (loads == loads_seen)
		return;
	loads_seen = loads;
	comes_on_demand = test;

#define X(name, shape, fills) real_##name = (any_call)dlsym(RTLD_NEXT, #name);
	CALLS(X)
#undef X
#define X(call, shape, fills) \
	{.name = #call, .replacement = (void *)bounce_##call},
	struct rt_import imports[] = {CALLS(X)};
#undef X

	rt_imports_redirect("", imports, RT_COUNT(imports));
}
