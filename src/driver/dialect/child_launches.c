/*
 * Launches in device code, which clang takes only from release 22.  Each one that
 * it objects to goes into a lambda, and so does a kernel's name whose address is
 * taken.  include/heddle/device/child_grids.h says why.  As under nvcc, a launch
 * needs -rdc: without it, release 22 would emit a wrong call.
 *
 *	child<<<1, 32>>>(p);
 *	__heddle::naming_kernel([&] { return child<<<1, 32>>>(p); });
 */
#include "config.h"

#include <string.h>

#include "driver/dialect/dialect.h"

/* From any word of a kernel's name on to the token after it. */
static size_t
name_end(const struct source *s, size_t i)
{
	while (token_is_pair(s, i + 1, "::"))
		i += 3;
	if (token_is(s, i + 1, "<") && !launch_opens(s, i + 1) &&
	    token_angle_end(s, i + 1) != NO_TOKEN)
		i = token_angle_end(s, i + 1);
	return i + 1;
}

static bool
wrap(struct source *s, size_t first, size_t last)
{
	if (first > last || last >= s->token_count ||
	    token_is(s, first - 7, "naming_kernel"))
		return false;
	source_insert(s, first, " ::__heddle::naming_kernel([&] { return ");
	source_append(s, last, "; })");
	return true;
}

bool
child_launches_repair(const struct diagnostic *d, struct source *s,
    size_t token, bool relocatable)
{
	bool names_kernel =
	    has_prefix(d->error, "reference to __global__ function");

	if (!names_kernel &&
	    !strstr(d->error, "'__cudaPushCallConfiguration'") &&
	    !strstr(d->plain.data, "call to __global__ function from"))
		return false;

	size_t end = launch_opens(s, token) ? token : name_end(s, token);
	size_t first = launch_kernel_start(s, end);

	if (launch_opens(s, end))
		return relocatable && launch_close(s, end) != NO_TOKEN &&
		    wrap(s, first, s->tokens[launch_close(s, end) + 3].partner);
	return names_kernel && !token_is(s, end, "(") &&
	    wrap(s, first - token_is(s, first - 1, "&"), end - 1);
}
