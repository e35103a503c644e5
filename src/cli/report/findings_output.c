/*
 * Printing findings, as text and as JSON.
 */
#include "config.h"

#include <inttypes.h>

#include "cli/report/report.h"

#define JSON_VERSION 1

void
findings_print(FILE *out, const struct findings *findings, const char *prefix)
{
	for (size_t i = 0; i < findings->count; i++) {
		const struct finding *finding = findings->items[i];
		struct strlist details = finding_details(finding);

		fprintf(out, "%s%s: %s: %s: %s\n", prefix,
		    printable(place_text(finding->place)),
		    finding->warning ? "warning" : "error", finding->kind,
		    printable(finding_message(finding)));
		for (size_t j = 0; j < details.count; j++)
			fprintf(out, "%s    %s\n", prefix,
			    printable(details.items[j]));
		if (finding_advice(finding))
			fprintf(out, "%s    %s\n", prefix,
			    printable(finding_advice(finding)));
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
print_triple(FILE *out, const char *key, const char *triple)
{
	if (triple)
		fprintf(out, ", \"%s\": [%s]", key, triple);
}

static void
print_other(FILE *out, const struct finding *finding)
{
	open_object(out, "other", finding->other_place);
	print_member(out, "access", finding_other_access(finding));
	print_member(out, "call", finding_field(finding, "other_call"));
	if (finding->other_variant)
		print_member(out, "kernel", finding->other_variant->kernel);
	print_triple(out, "block", finding_field(finding, "other_block"));
	print_triple(out, "thread", finding_field(finding, "other_thread"));
	fputc('}', out);
}

static void
print_finding(FILE *out, const struct finding *finding)
{
	const char *kernel = finding->variant
	    ? finding->variant->kernel
	    : finding_field(finding, "kernel");

	fprintf(out, "    {\"kind\": \"%s\", \"severity\": \"%s\", ",
	    finding->kind, finding->warning ? "warning" : "error");
	print_place(out, finding->place);
	fprintf(out, ", \"count\": %" PRIu64, finding->count);
	print_member(out, "message", finding_message(finding));
	print_member(out, "access", finding_access(finding));
	print_member(out, "call", finding_field(finding, "call"));
	if (finding_bytes(finding))
		fprintf(out, ", \"bytes\": %" PRIu64, finding_bytes(finding));
	print_member(out, "advice", finding_advice(finding));
	print_member(out, "kernel", kernel);
	print_triple(out, "block", finding_field(finding, "block"));
	print_triple(out, "thread", finding_field(finding, "thread"));
	if (kernel) {
		open_object(out, "launch", finding->launch);
		fputc('}', out);
	}
	if (finding_other_access(finding))
		print_other(out, finding);
	if (finding_field(finding, "memory")) {
		open_object(out, "allocation", finding->made);
		print_member(out, "memory", finding_field(finding, "memory"));
		print_member(out, "name", finding_object_name(finding));
		fprintf(out,
		    ", \"size\": %" PRIu64 ", \"offset\": %" PRId64 "}",
		    finding_object_size(finding),
		    (int64_t)record_number(finding->record, "offset"));
	}
	if (finding_field(finding, "freed")) {
		open_object(out, "freed", finding->freed);
		fputc('}', out);
	}
	fputc('}', out);
}

void
findings_print_json(FILE *out, const struct findings *findings,
    const struct run *run)
{
	fprintf(out, "{\n  \"version\": %d,\n", JSON_VERSION);
	run_print_json(out, run, findings->errors > 0);
	fprintf(out,
	    "  \"errors\": %zu,\n  \"warnings\": %zu,\n  \"findings\": [",
	    findings->errors, findings->count - findings->errors);
	for (size_t i = 0; i < findings->count; i++) {
		fputs(i ? ",\n" : "\n", out);
		print_finding(out, findings->items[i]);
	}
	fputs(findings->count ? "\n  ]\n}\n" : "]\n}\n", out);
}
