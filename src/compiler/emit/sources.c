/*
 * Put a variant's OpenCL C together: macros that describe the kernel, the files
 * of the device library that it uses, and its code.
 */
#include "config.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

#include "compiler/emit/emit.h"

/* What the emitters read, beside what the pipeline marks for their style. */
#define NEEDED_FACTS \
	(IR_FACT_ORDER | IR_FACT_SPACES | IR_FACT_PLACES | IR_FACT_SHAPES | \
	    IR_FACT_PAUSES | IR_FACT_USAGE)

static bool
uses(const struct emitter *e, enum ir_use use)
{
	return e->function->uses & use;
}

/* Variants share what they have in common. */
static void
add_source(struct image *image, struct image_variant *variant, const char *text)
{
	uint32_t index = 0;

	while (index < image->source_count &&
	    strcmp(image->sources[index], text) != 0)
		index++;
	if (index == image->source_count) {
		image->sources = (char **)heap_resize((void *)image->sources,
		    ++image->source_count, sizeof *image->sources);
		image->sources[index] = heap_copy(text);
	}
	variant->sources = heap_resize(variant->sources,
	    variant->source_count + 1, sizeof *variant->sources);
	variant->sources[variant->source_count++] = index;
}

static void
add_library(struct image *image, struct image_variant *variant,
    const struct emitter *e)
{
	bool threads = !e->warp_form;
	bool turns = e->vector && ir_takes_turns(e->function);
	const struct {
		const char *name;
		bool wanted;
	} files[] = {
	    {"builtins", true},
	    {"base", true},
	    {"shuffle", uses(e, IR_USES_WARP_OPERATIONS)},
	    {"nvidia", true},
	    {"amd", true},
	    {"subgroups", threads},
	    {"scopes", true},
	    {"scalar", true},
	    {"driver_math", true},
	    {"half", true},
	    {"instructions", threads},
	    {"thread", threads},
	    {"thread_warps", threads && uses(e, IR_USES_WARP_OPERATIONS)},
	    {"step", threads && !e->machine && !e->folded},
	    {"machine", e->machine},
	    {"fold", e->folded},
	    {"worker", !threads},
	    {"residents", !threads && e->function->waits},
	    {"turns", turns || (!threads && !e->vector)},
	    {"serial", !threads && !e->vector},
	    {"parts", e->function->part_size},
	    {"vector", e->vector},
	    {"vector_abreast", e->vector},
	    {"vector_x86", e->vector},
	    {"vector_fetches", e->function->queues_fetches},
	    {"vector_math", e->vector},
	    {"vector_memory", e->vector},
	    {"vector_fields", uses(e, IR_USES_FIELDS)},
	    {"vector_patterns", uses(e, IR_USES_PATTERNS)},
	    {"vector_tiles", uses(e, IR_USES_TILES)},
	    {"vector_warps", e->vector},
	    {"vector_turns", turns},
	    {"strands", turns && e->function->split_cause},
	    {"matrix", uses(e, IR_USES_MATRICES)},
	    {"atomics", uses(e, IR_USES_ATOMICS)},
	    {"deferred", e->function->deferred_size},
	    {"deferred_reals", e->function->deferred_real_size},
	    {"log", uses(e, IR_USES_CALLS)},
	    {"heap", uses(e, IR_USES_HEAP)},
	    {"probe", e->function->probes},
	    {"check", e->function->probes == PROBES_CHECK},
	    {"check_shared", e->function->probes == PROBES_CHECK},
	    {"check_global", e->function->probes == PROBES_CHECK},
	    {"check_access", e->function->probes == PROBES_CHECK},
	    {"check_vector", e->function->probes == PROBES_CHECK && e->vector},
	    {"sampling", e->function->probes == PROBES_METRICS},
	    {"metrics", e->function->probes == PROBES_METRICS},
	};

	for (size_t i = 0; i < COUNT_OF(files); i++) {
		const struct library_file *file = library_files;

		while (file->name && strcmp(file->name, files[i].name) != 0)
			file++;
		assert(file->name);
		if (files[i].wanted)
			add_source(image, variant, (const char *)file->text);
	}
}

/* Whether its only pauses are plain barriers that all threads reach. */
static bool
runs_in_step(const struct ir_function *function)
{
	return !function->hazards.partial_barrier &&
	    !ir_takes_turns(function) &&
	    !(function->uses & IR_USES_BARRIER_COUNTS);
}

static void
describe_kernel(struct emitter *e, const struct image_kernel *kernel,
    const struct image_variant *variant)
{
	const struct ir_function *function = e->function;
	const struct {
		const char *name;
		uint64_t value;
	} macros[] = {
	    {"WARP_FORM", e->warp_form},
	    {"VECTOR", e->vector},
	    {"ROWS", (variant->needs & IMAGE_NEED_ROWS) != 0},
	    {"FULL_WARPS", (variant->needs & IMAGE_NEED_FULL_WARPS) != 0},
	    {"FP64", function->first_double != NULL},
	    {"PARAMETER_SIZE", kernel->parameter_size},
	    {"ADDRESSED_PARAMETERS", uses(e, IR_USES_PARAMETERS_OBJECT)},
	    {"SHARED_SIZE", function->shared_size},
	    {"CONSTANT_START", function->constant_start},
	    {"CONSTANT_SIZE", function->constant_size},
	    {"DYNAMIC_SHARED",
		(kernel->flags & IMAGE_KERNEL_DYNAMIC_SHARED) != 0},
	    {"FRAME_SIZE",
		e->warp_form ? function->private_size : function->frame_size},
	    {"WARP_OPERATIONS", uses(e, IR_USES_WARP_OPERATIONS)},
	    {"WHOLE_WARPS",
		uses(e, IR_USES_WARP_OPERATIONS) ||
		    variant->needs &
			(IMAGE_NEED_NATIVE_WARPS | IMAGE_NEED_WARP_PROGRESS)},
	    {"BARRIER_COUNTS", uses(e, IR_USES_BARRIER_COUNTS)},
	    {"ACCESS_SIZES", function->access_sizes},
	    {"DEFERRED_SIZE", function->deferred_size},
	    {"DEFERRED_REAL_SIZE", function->deferred_real_size},
	    {"MACHINE", e->machine},
	    {"IN_STEP", e->folded && runs_in_step(function)},
	    {"WAITS", function->waits},
	    {"SPLITS", function->split_cause != NULL},
	    {"CALLS", uses(e, IR_USES_CALLS)},
	};

	for (size_t i = 0; i < COUNT_OF(macros); i++)
		emit(e, "#define HD_%s %" PRIu64 "\n", macros[i].name,
		    macros[i].value);
}

void
add_sources(struct image *image, const struct image_kernel *kernel,
    struct image_variant *variant, const struct ir_function *function)
{
	struct strbuf text = {0};
	struct emitter e = {.out = &text,
	    .function = function,
	    .warp_form = ir_is_warp_form(function),
	    .vector = function->style == IR_STYLE_VECTOR,
	    .machine = variant->needs & IMAGE_NEED_BARRIER_MACHINE,
	    .folded = variant->needs & IMAGE_NEED_FOLDING,
	    .stretches =
		ARENA_NEW(function->arena, unsigned, function->values.count)};

	assert((function->known & NEEDED_FACTS) == NEEDED_FACTS);
	describe_kernel(&e, kernel, variant);
	if (function->probes)
		variant->sites = emit_sites(&e);
	add_source(image, variant, text.data);
	add_library(image, variant, &e);

	text.size = 0;
	emit(&e, "\n");
	if (function->style == IR_STYLE_THREAD)
		emit_thread_kernel(&e);
	else if (function->style == IR_STYLE_VECTOR)
		emit_warp_kernel(&e);
	else
		emit_serial_kernel(&e);
	add_source(image, variant, text.data);

	/* A worker's copy of the parameters follows the warps' states. */
	if (e.warp_form && uses(&e, IR_USES_PARAMETERS_OBJECT))
		e.scratch_per_warp += kernel->parameter_size;
	variant->scratch_per_warp = (uint32_t)e.scratch_per_warp;
	variant->scratch_per_lane = (uint32_t)e.scratch_per_lane;
}
