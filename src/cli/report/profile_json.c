/*
 * heddle profile --json.  It holds no time that was measured, so the same run
 * gives the same file.  docs/profile.md lists the members.
 */
#include "config.h"

#include <inttypes.h>

#include "cli/report/estimate.h"

static void
print_counts(FILE *out, const struct counts *counts)
{
	static const struct {
		const char *name, *cost, *least;
	} keys[METRIC_COUNT] = {
	    {"global_loads", "sectors", "least_sectors"},
	    {"global_stores", "sectors", "least_sectors"},
	    {"shared_loads", "passes", "least_passes"},
	    {"shared_stores", "passes", "least_passes"},
	    {"atomics", NULL, NULL},
	    {"branches", "divergent", NULL},
	    {"operations", NULL, NULL},
	};

	for (int i = 0; i < METRIC_COUNT; i++) {
		const struct counts *c = &counts[i];

		fprintf(out,
		    ", \"%s\": {\"requests\": %" PRIu64 ", \"lanes\": %" PRIu64,
		    keys[i].name, c->requests, c->lanes);
		if (keys[i].cost)
			fprintf(out, ", \"%s\": %" PRIu64, keys[i].cost,
			    c->cost);
		if (keys[i].least)
			fprintf(out, ", \"%s\": %" PRIu64, keys[i].least,
			    c->least);
		if (i == ATOMICS)
			fprintf(out, ", \"collisions\": %" PRIu64,
			    c->collisions);
		fputc('}', out);
	}
}

static void
print_estimate(FILE *out, const struct estimate *e)
{
	fprintf(out,
	    ",\n     \"estimate\": {\"seconds\": %.4g, \"limit\": \"%s\", "
	    "\"occupancy\": %.4g, \"float_operations\": %.0f, "
	    "\"double_operations\": %.0f, \"tensor_operations\": %.0f, "
	    "\"shared_bytes\": %.0f, \"l1_bytes\": %.0f, \"l2_bytes\": %.0f, "
	    "\"dram_bytes\": %.0f, \"seconds_of\": {",
	    e->seconds, limit_words[estimate_limit(e)].key, e->occupancy,
	    e->float_operations, e->double_operations, e->tensor_operations,
	    e->shared_bytes, e->l1_bytes, e->l2_bytes, e->dram_bytes);
	for (int i = 0; i < LIMIT_COUNT; i++)
		fprintf(out, "%s\"%s\": %.4g", i ? ", " : "",
		    limit_words[i].key, e->limits[i]);
	fputs("}}", out);
}

static void
print_kernel(FILE *out, const struct gpu *gpu,
    const struct kernel_metrics *kernel)
{
	struct estimate e;

	fputs("\n    {\"name\": ", out);
	print_json(out, kernel->name);
	fputs(", \"location\": ", out);
	print_json(out, kernel->location);
	fprintf(out,
	    ", \"launches\": %zu, \"uncounted_launches\": %" PRIu64
	    ", \"blocks\": %" PRIu64 ", \"counted_blocks\": %" PRIu64,
	    kernel->launch_count, kernel->uncounted, kernel->blocks,
	    kernel->counted_blocks);
	print_counts(out, kernel->totals);
	if (estimate_kernel(gpu, kernel, &e))
		print_estimate(out, &e);
	fputs(",\n     \"lines\": [", out);
	for (size_t i = 0; i < kernel->line_count; i++) {
		const struct line_metrics *line = kernel->lines[i];

		fprintf(out, "%s\n       {\"file\": ", i ? "," : "");
		print_json(out, line->place.file);
		fprintf(out, ", \"line\": %u", line->place.line);
		print_counts(out, line->counts);
		fputc('}', out);
	}
	fputs("]}", out);
}

void
metrics_print_json(FILE *out, const struct metrics *metrics,
    const struct run *run)
{
	fputs("{\n  \"version\": 1,\n", out);
	run_print_json(out, run, false);
	fputs("  \"gpu\": ", out);
	print_json(out, metrics->gpu ? metrics->gpu->name : NULL);
	fputs(",\n  \"kernels\": [", out);
	for (size_t i = 0; i < metrics->count; i++) {
		fputs(i ? "," : "", out);
		print_kernel(out, metrics->gpu, metrics->kernels[i]);
	}
	fputs("\n  ]\n}\n", out);
}
