/*
 * Findings in words, and in JSON.
 */
#include "config.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cli/report/report.h"

#define JSON_VERSION 1
/* Below this, an address comes from a null pointer. */
#define NULL_REGION (1 << 20)

static const char *
field(const struct finding *finding, const char *key)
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
static const char *
object_name(const struct finding *finding)
{
	if (field(finding, "name"))
		return plain_name(field(finding, "name"));
	return finding->site && *finding->site->object ? finding->site->object
						       : NULL;
}

/* 0 if it is not known. */
static uint64_t
object_size(const struct finding *finding)
{
	if (field(finding, "size") || !finding->site)
		return record_number(finding->record, "size");
	if (finding->site->object_size || !*finding->site->object)
		return finding->site->object_size;
	return record_number(finding->record, "dynamic");
}

static const char *
access_of(const struct finding *finding)
{
	return finding->site ? finding->site->kind : field(finding, "access");
}

static uint64_t
bytes_of(const struct finding *finding)
{
	return finding->site ? finding->site->size
			     : record_number(finding->record, "bytes");
}

static const char *
describe_host(const struct finding *finding)
{
	const char *call = field(finding, "call"), *access = access_of(finding);

	if (finding_is(finding, "leak"))
		return str_format("%" PRIu64 " byte%s of %s memory never freed",
		    finding->leaked, plural(finding->leaked),
		    field(finding, "memory"));
	if (finding_is(finding, "api-error"))
		return str_format("%s returned %s: %s", call,
		    field(finding, "error"), field(finding, "reason"));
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
	    bytes_of(finding), plural(bytes_of(finding)));
}

static const char *
describe(const struct finding *finding)
{
	if (!finding->site)
		return describe_host(finding);
	if (finding_is(finding, "divergent-barrier"))
		return "threads of one block wait at different barriers";

	const char *access = str_format("%s of %" PRIu64 " byte%s",
	    access_of(finding), bytes_of(finding), plural(bytes_of(finding)));

	if (finding_is(finding, "race"))
		return str_format(finding->warning
			? "%s counts on a warp's lock step; use __syncwarp()"
			: "%s with no barrier between it and another thread's access",
		    access);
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
	const char *memory = field(finding, "memory"),
		   *name = object_name(finding);
	int64_t offset = (int64_t)record_number(finding->record, "offset");
	uint64_t address = record_number(finding->record, "address");
	uint64_t size = object_size(finding);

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
	if (field(finding, "made"))
		where = str_format("%s allocated at %s", where,
		    place_text(finding->made));
	return where;
}

static struct strlist
details_of(const struct finding *finding)
{
	struct strlist lines = {0};
	uint64_t count = finding->count;

	if (finding->site)
		strlist_add(&lines,
		    str_format("in kernel %s, block (%s), thread (%s)",
			finding->variant->kernel, field(finding, "block"),
			field(finding, "thread")));
	if (finding->other)
		strlist_add(&lines,
		    str_format("against thread (%s)'s %s at %s",
			field(finding, "other_thread"), finding->other->kind,
			place_text(finding->other->place)));
	if (!finding_is(finding, "leak") &&
	    (field(finding, "memory") || field(finding, "address")))
		strlist_add(&lines, describe_address(finding));
	if (field(finding, "freed"))
		strlist_add(&lines,
		    str_format("freed at %s", place_text(finding->freed)));
	if (finding->site && finding->launch.file)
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

void
findings_print(FILE *out, const struct findings *findings, const char *prefix)
{
	for (size_t i = 0; i < findings->count; i++) {
		const struct finding *finding = findings->items[i];
		struct strlist details = details_of(finding);

		fprintf(out, "%s%s: %s: %s: %s\n", prefix,
		    printable(place_text(finding->place)),
		    finding->warning ? "warning" : "error", finding->kind,
		    printable(describe(finding)));
		for (size_t j = 0; j < details.count; j++)
			fprintf(out, "%s    %s\n", prefix,
			    printable(details.items[j]));
	}
}

static void
print_member(FILE *out, const char *key, const char *text)
{
	if (!text)
		return;
	fprintf(out, ", \"%s\": ", key);
	print_json(out, text);
}

static void
print_place(FILE *out, struct place place)
{
	fputs("\"file\": ", out);
	print_json(out, place.file);
	fprintf(out, ", \"line\": %u", place.line);
}

static void
open_object(FILE *out, const char *key, struct place place)
{
	fprintf(out, ",\n     \"%s\": {", key);
	print_place(out, place);
}

static void
print_finding(FILE *out, const struct finding *finding)
{
	fprintf(out, "    {\"kind\": \"%s\", \"severity\": \"%s\", ",
	    finding->kind, finding->warning ? "warning" : "error");
	print_place(out, finding->place);
	fprintf(out, ", \"count\": %" PRIu64, finding->count);
	print_member(out, "message", describe(finding));
	print_member(out, "access", access_of(finding));
	print_member(out, "call", field(finding, "call"));
	if (bytes_of(finding))
		fprintf(out, ", \"bytes\": %" PRIu64, bytes_of(finding));
	if (finding->site) {
		print_member(out, "kernel", finding->variant->kernel);
		fprintf(out, ", \"block\": [%s], \"thread\": [%s]",
		    field(finding, "block"), field(finding, "thread"));
		open_object(out, "launch", finding->launch);
		fputc('}', out);
	}
	if (finding->other) {
		open_object(out, "other", finding->other->place);
		print_member(out, "access", finding->other->kind);
		fprintf(out, ", \"thread\": [%s]}",
		    field(finding, "other_thread"));
	}
	if (field(finding, "memory")) {
		open_object(out, "allocation", finding->made);
		print_member(out, "memory", field(finding, "memory"));
		print_member(out, "name", object_name(finding));
		fprintf(out,
		    ", \"size\": %" PRIu64 ", \"offset\": %" PRId64 "}",
		    object_size(finding),
		    (int64_t)record_number(finding->record, "offset"));
	}
	if (field(finding, "freed")) {
		open_object(out, "freed", finding->freed);
		fputc('}', out);
	}
	fputc('}', out);
}

void
findings_print_json(FILE *out, const struct findings *findings,
    const struct run *run)
{
	fprintf(out, "{\n  \"version\": %d,\n  \"program\": ", JSON_VERSION);
	print_json(out, run->command[0]);
	fprintf(out,
	    ",\n  \"program_status\": %d,\n  \"complete\": %s,\n"
	    "  \"errors\": %zu,\n  \"warnings\": %zu,\n  \"findings\": [",
	    run->status, run->complete && !run->signal ? "true" : "false",
	    findings->errors, findings->count - findings->errors);
	for (size_t i = 0; i < findings->count; i++) {
		fputs(i ? ",\n" : "\n", out);
		print_finding(out, findings->items[i]);
	}
	fputs(findings->count ? "\n  ]\n}\n" : "]\n}\n", out);
}
