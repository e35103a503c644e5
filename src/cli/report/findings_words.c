/*
 * Findings in words: what happened, where, and what to do about it.
 */
#include "config.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cli/report/report.h"

/* Below this, an address comes from a null pointer. */
#define NULL_REGION (1 << 20)

const char *
finding_field(const struct finding *finding, const char *key)
{
	return record_text(finding->record, key);
}

/* Of a mangled name, the last identifier. */
static const char *
plain_name(const char *name)
{
	const char *last = name;

	if (*name == '.')
		return "a string";
	for (char *at = (char *)name; has_prefix(name, "_Z") && *at;) {
		size_t length =
		    isdigit((unsigned char)*at) ? strtoul(at, &at, 10) : 0;

		if (length > strlen(at))
			break;
		last = length ? str_copy(at, length) : last;
		at += length ? length : 1;
	}
	return last;
}

/* Of the variable that was accessed, or null. */
const char *
finding_object_name(const struct finding *finding)
{
	if (finding_field(finding, "name"))
		return plain_name(finding_field(finding, "name"));
	return finding->site && *finding->site->object ? finding->site->object
						       : NULL;
}

/* 0 if it is not known. */
uint64_t
finding_object_size(const struct finding *finding)
{
	if (finding_field(finding, "size") || !finding->site)
		return record_number(finding->record, "size");
	if (finding->site->object_size || !*finding->site->object)
		return finding->site->object_size;
	return record_number(finding->record, "dynamic");
}

const char *
finding_access(const struct finding *finding)
{
	return finding->site ? finding->site->kind
			     : finding_field(finding, "access");
}

const char *
finding_other_access(const struct finding *finding)
{
	return finding->other ? finding->other->kind
			      : finding_field(finding, "other_access");
}

static bool
is_unset_variable(const struct finding *finding)
{
	return finding_is(finding, "uninitialized") && finding->other;
}

static bool
is_in_shared_memory(const struct finding *finding)
{
	return record_is(finding->record, "memory", "shared");
}

static bool
is_between_blocks(const struct finding *finding)
{
	const char *other = finding_field(finding, "other_block");

	return other && !record_is(finding->record, "block", other);
}

/* Who made an access that is out of order. */
static const char *
name_party(const struct variant *variant, const char *call)
{
	if (variant)
		return str_format("kernel %s", variant->kernel);
	if (call && strstr(call, "Graph"))
		return "a copy or fill in the graph";
	return call ? call : "the host";
}

static const char *
describe_unordered(const struct finding *finding)
{
	bool writes = record_is(finding->record, "access", "write");
	bool other_writes = record_is(finding->record, "other_access", "write");
	const char *call = finding_field(finding, "call");

	return str_format("%s %s memory that %s may still be %s",
	    name_party(finding->variant, call), writes ? "writes" : "reads",
	    finding->variant || call ? "another stream" : "a stream",
	    other_writes ? "writing" : "reading");
}

static const char *
describe_timeout(const struct finding *finding)
{
	const char *kernel = finding_field(finding, "kernel");
	const char *call = finding_field(finding, "call");

	if (record_number(finding->record, "building") &&
	    !record_number(finding->record, "line"))
		return "the time ran out while a kernel was being built, as it is on its first run";
	if (kernel)
		return str_format("the time ran out in %skernel %s",
		    record_number(finding->record, "line") ? "this loop of "
							   : "",
		    kernel);
	if (call)
		return str_format(
		    "the time ran out with no kernel running; the last CUDA call was %s",
		    call);
	return "the time ran out";
}

static const char *
describe_mask(const struct finding *finding)
{
	uint64_t mask = record_number(finding->record, "mask");

	if (!finding_field(finding, "other_thread"))
		return str_format("the mask %#" PRIx64
				  " leaves out a thread that makes this call",
		    mask);
	return str_format(
	    "the shuffle reads thread (%s), which the mask %#" PRIx64
	    " names but which does not make this call",
	    finding_field(finding, "other_thread"), mask);
}

static const char *
describe_race(const struct finding *finding, const char *access)
{
	if (record_number(finding->record, "lock_step"))
		return str_format(
		    "%s counts on a warp's lock step; use __syncwarp()",
		    access);
	if (record_number(finding->record, "unfenced"))
		return str_format(
		    "%s follows another thread's write through a flag or lock, but no fence",
		    access);
	return str_format(is_between_blocks(finding)
		? "%s with nothing to order it against another block's access"
		: "%s with no barrier between it and another thread's access",
	    access);
}

uint64_t
finding_bytes(const struct finding *finding)
{
	return finding->site ? finding->site->size
			     : record_number(finding->record, "bytes");
}

static const char *
describe_host(const struct finding *finding)
{
	const char *call = finding_field(finding, "call"),
		   *access = finding_access(finding);

	if (finding_is(finding, "leak"))
		return str_format("%" PRIu64 " byte%s of %s memory never freed",
		    finding->leaked, plural(finding->leaked),
		    finding_field(finding, "memory"));
	if (finding_is(finding, "api-error"))
		return str_format(finding->warning
			? "%s returned %s: %s"
			: "%s failed with %s, which the program never reads: %s",
		    finding->warning ? call : "the launch",
		    finding_field(finding, "error"),
		    finding_field(finding, "reason"));
	if (finding_field(finding, "direction"))
		return str_format(
		    "%s is given the wrong direction: these pointers need %s",
		    call, finding_field(finding, "direction"));
	if (!call || !access)
		return "the host touches device memory; copy it with cudaMemcpy";
	if (strcmp(access, "free") == 0)
		return str_format("%s of %s", call,
		    finding_is(finding, "use-after-free")
			? "memory that has been freed already"
			: "a pointer that is not one of its allocations");
	if (finding_is(finding, "uninitialized"))
		return str_format("%s copies memory that was never written",
		    call);
	return str_format("%s would %s %" PRIu64 " byte%s", call, access,
	    finding_bytes(finding), plural(finding_bytes(finding)));
}

const char *
finding_message(const struct finding *finding)
{
	if (finding_is(finding, "unordered"))
		return describe_unordered(finding);
	if (finding_is(finding, "timeout"))
		return describe_timeout(finding);
	if (!finding->site)
		return describe_host(finding);
	if (finding_is(finding, "warp-mask"))
		return describe_mask(finding);
	if (is_unset_variable(finding))
		return str_format("the variable %s is used before it is set",
		    finding->site->object);
	if (finding_is(finding, "divergent-barrier"))
		return "threads of one block wait at different barriers";

	const char *access =
	    str_format("%s of %" PRIu64 " byte%s", finding_access(finding),
		finding_bytes(finding), plural(finding_bytes(finding)));

	if (finding_is(finding, "race"))
		return describe_race(finding, access);
	if (finding_is(finding, "misaligned"))
		return str_format(
		    "%s at an address that is not a multiple of that", access);
	if (finding_is(finding, "uninitialized"))
		return str_format("%s that nothing has written", access);
	return access;
}

static const char *
describe_address(const struct finding *finding)
{
	const char *memory = finding_field(finding, "memory"),
		   *name = finding_object_name(finding);
	int64_t offset = (int64_t)record_number(finding->record, "offset");
	uint64_t address = record_number(finding->record, "address");
	uint64_t size = finding_object_size(finding);

	if (!memory)
		return str_format("at address %#" PRIx64 ", %s", address,
		    address < NULL_REGION
			? "through a null pointer"
			: "in no allocation: a host pointer, or a wild one");

	const char *where = str_format("at offset %" PRId64 " of %s%s", offset,
	    name ? name : "", name ? ", " : "");
	if (size || name)
		where = str_format("%s%" PRIu64 " byte%s of ", where, size,
		    plural(size));
	where = str_format("%s%s memory", where, memory);
	if (finding_field(finding, "made"))
		where = str_format("%s allocated at %s", where,
		    place_text(finding->made));
	return where;
}

static const char *
describe_other(const struct finding *finding)
{
	const char *access = finding_other_access(finding);
	const char *place = place_text(finding->other_place);

	if (is_unset_variable(finding))
		return str_format("declared at %s", place);
	if (finding->other_variant && finding->other)
		return str_format(
		    "against the %s at %s in kernel %s, launched at %s", access,
		    place_text(finding->other->place),
		    finding->other_variant->kernel, place);
	if (finding_is(finding, "unordered"))
		return str_format("against the %s by %s at %s", access,
		    name_party(NULL, finding_field(finding, "other_call")),
		    place);
	if (is_between_blocks(finding))
		return str_format("against block (%s), thread (%s)'s %s at %s",
		    finding_field(finding, "other_block"),
		    finding_field(finding, "other_thread"), access, place);
	return str_format("against thread (%s)'s %s at %s",
	    finding_field(finding, "other_thread"), access, place);
}

struct strlist
finding_details(const struct finding *finding)
{
	struct strlist lines = {0};
	uint64_t count = finding->count;

	if (finding_field(finding, "block"))
		strlist_add(&lines,
		    str_format("in kernel %s, block (%s), thread (%s)",
			finding->variant->kernel,
			finding_field(finding, "block"),
			finding_field(finding, "thread")));
	else if (finding->site)
		strlist_add(&lines,
		    str_format("by its %s at %s", finding->site->kind,
			place_text(finding->site->place)));
	if (finding_other_access(finding))
		strlist_add(&lines, describe_other(finding));
	if (!finding_is(finding, "leak") &&
	    (finding_field(finding, "memory") ||
		finding_field(finding, "address")))
		strlist_add(&lines, describe_address(finding));
	if (finding_field(finding, "freed"))
		strlist_add(&lines,
		    str_format("freed at %s", place_text(finding->freed)));
	if ((finding_field(finding, "block") ||
		finding_field(finding, "kernel")) &&
	    finding->launch.file)
		strlist_add(&lines,
		    str_format("launched at %s", place_text(finding->launch)));
	if (count > 1)
		strlist_add(&lines,
		    str_format(finding_is(finding, "leak")
			    ? "in %" PRIu64 " allocations"
			    : "%" PRIu64 " times in all",
			count));
	return lines;
}

static const char *
advise_on_race(const struct finding *finding)
{
	if (record_number(finding->record, "unfenced"))
		return "Call __threadfence() between that write and the flag or the unlock.";
	if (finding->warning)
		return NULL;
	if (is_in_shared_memory(finding))
		return "Put __syncthreads() between the two, or use an atomic if threads share the result.";
	if (finding->place.line == finding->other_place.line)
		return "Use an atomic if threads share the result; if they read each other's elements, write to a second array.";
	if (is_between_blocks(finding))
		return "No barrier joins blocks: make one of the two accesses in a later kernel, or hand over with __threadfence() and an atomic.";
	return "Put __syncthreads() between the two if only this block uses the memory, and otherwise split the kernel there.";
}

static const char *
advise_on_unset(const struct finding *finding)
{
	if (is_unset_variable(finding))
		return "Give it a first value; a GPU leaves there whatever the register held.";
	if (is_in_shared_memory(finding))
		return "Shared memory does not start as zero: write it, then call __syncthreads().";
	if (!finding->site)
		return "See that the kernel covers the whole array, or copy only the part that it writes.";
	return "New memory does not start as zero: fill it first, as with cudaMemset or cudaMemcpy.";
}

const char *
finding_advice(const struct finding *finding)
{
	bool by_host = !finding->site && !finding_field(finding, "call");
	const struct {
		const char *kind;
		bool holds;
		const char *advice;
	} table[] = {
	    {"out-of-bounds", finding->site != NULL,
		"Test the index against the size, and see that the allocation was counted in bytes."},
	    {"out-of-bounds", true,
		"See that the copy and the allocation have the same size, in bytes."},
	    {"use-after-free", true,
		"Free the memory once, after its last use."},
	    {"invalid-pointer", finding_field(finding, "direction") != NULL,
		"Change the direction, or swap the pointers: the destination comes first."},
	    {"invalid-pointer", finding->site != NULL,
		"Give the kernel memory from cudaMalloc or cudaMallocManaged, inside structs too."},
	    {"invalid-pointer", !by_host,
		"Pass the pointer that cudaMalloc gave."},
	    {"misaligned", true,
		"Use the wider type only at an offset that is a multiple of its size."},
	    {"divergent-barrier", true,
		"Move __syncthreads() out of the branch, so that all threads come to the same one."},
	    {"unordered", by_host,
		"Call cudaDeviceSynchronize() or cudaStreamSynchronize() before this line."},
	    {"unordered", true,
		"Put both in one stream, or join the streams with cudaEventRecord and cudaStreamWaitEvent."},
	    {"warp-mask", finding_field(finding, "other_thread") != NULL,
		"Let every thread of the warp make the call, and give the idle ones a neutral value."},
	    {"warp-mask", true,
		"Name exactly the threads that make the call, as __ballot_sync(0xffffffff, condition) does before the branch."},
	    {"api-error", !finding->warning,
		"The kernel did not run. Mend the launch, and call cudaGetLastError() after it."},
	    {"leak", true, "Free it before the program ends."},
	    {"timeout", record_number(finding->record, "building") > 0,
		"Allow more time, or run it once beforehand to fill the cache."},
	    {"timeout", finding_field(finding, "kernel") != NULL,
		"See that every thread's loops end; if they do, give it more time or less input."},
	};

	if (finding_is(finding, "race"))
		return advise_on_race(finding);
	if (finding_is(finding, "uninitialized"))
		return advise_on_unset(finding);
	for (size_t i = 0; i < COUNT_OF(table); i++)
		if (table[i].holds && finding_is(finding, table[i].kind))
			return table[i].advice;
	return NULL;
}
