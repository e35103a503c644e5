/*
 * Put a variant's program together: macros that describe the kernel, the files
 * of the device library that it uses, and its code.
 */
#include "config.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/emit/emit.h"

struct usage {
	bool fp64;
	bool atomics;
	bool calls;
	bool heap;
	bool patterns;
	bool warp_operations;
	bool barrier_counts;
	bool parameters;
	unsigned access_sizes; /* of those that are not atomic, one bit each */
};

static void
note_usage(struct usage *usage, const struct ir_value *value)
{
	usage->fp64 |= value->type == IR_F64;
	usage->atomics |= value->op == IR_ATOMIC || ir_is_whole_access(value);
	if (value->op == IR_LOAD || value->op == IR_STORE ||
	    (value->op >= IR_LOAD_RAMP && value->op <= IR_SCATTER))
		usage->access_sizes |= ir_size(ir_access_type(value));
	usage->patterns |= (value->flags & (IR_CROSSED | IR_WALKS)) != 0;
	usage->calls |= value->op == IR_CALL;
	usage->heap |= value->op == IR_CALL &&
	    (!strcmp(value->name, "malloc") || !strcmp(value->name, "free"));
	usage->warp_operations |=
	    ir_class_of(value) == IR_SYNC && value->op != IR_BARRIER;
	usage->barrier_counts |= value->op == IR_BARRIER && value->count;
	usage->parameters |=
	    value->object && value->object->kind == IR_OBJECT_PARAMETERS;
}

static struct usage
find_usage(const struct ir_function *function)
{
	struct usage usage = {0};

	IR_EACH_VALUE(value, function) {
		note_usage(&usage, value);
		for (unsigned i = 0; i < value->count; i++)
			note_usage(&usage, value->operands[i]);
	}
	return usage;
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
    const struct emitter *e, const struct usage *usage)
{
	bool threads = !e->flat;
	bool turns = e->vector && ir_takes_turns(e->function);
	const struct {
		const char *name;
		bool wanted;
	} files[] = {
	    {"base", true},
	    {"shuffle", usage->warp_operations},
	    {"nvidia", true},
	    {"amd", true},
	    {"intel", true},
	    {"scalar", true},
	    {"driver_math", true},
	    {"thread", threads},
	    {"thread_warps", threads && usage->warp_operations},
	    {"machine", e->machine},
	    {"worker", !threads},
	    {"residents", !threads && e->function->waits},
	    {"turns", turns || (!threads && !e->vector)},
	    {"lanes", !threads && !e->vector},
	    {"vector", e->vector},
	    {"vector_x86", e->vector},
	    {"vector_math", e->vector},
	    {"vector_memory", e->vector},
	    {"vector_patterns", usage->patterns},
	    {"vector_warps", e->vector},
	    {"vector_turns", turns},
	    {"strands", turns && e->function->split_cause},
	    {"atomics", usage->atomics},
	    {"deferred", e->function->deferred_size},
	    {"log", usage->calls},
	    {"heap", usage->heap},
	    {"probe", e->function->probes},
	    {"check", e->function->probes == PROBES_CHECK},
	    {"check_vector", e->function->probes == PROBES_CHECK && e->vector},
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

static void
describe_kernel(struct emitter *e, const struct image_kernel *kernel,
    const struct image_variant *variant, const struct usage *usage)
{
	const struct ir_function *function = e->function;
	const struct {
		const char *name;
		uint64_t value;
	} macros[] = {
	    {"FLAT", e->flat},
	    {"VECTOR", e->vector},
	    {"ROWS", (variant->needs & IMAGE_NEED_ROWS) != 0},
	    {"FULL_WARPS", (variant->needs & IMAGE_NEED_FULL_WARPS) != 0},
	    {"FP64", usage->fp64},
	    {"PARAMETER_SIZE", kernel->parameter_size},
	    {"ADDRESSED_PARAMETERS", usage->parameters},
	    {"SHARED_SIZE", function->shared_size},
	    {"CONSTANT_START", function->constant_start},
	    {"CONSTANT_SIZE", function->constant_size},
	    {"DYNAMIC_SHARED",
		(kernel->flags & IMAGE_KERNEL_DYNAMIC_SHARED) != 0},
	    {"FRAME_SIZE",
		e->flat ? function->private_size : function->frame_size},
	    {"WARP_OPERATIONS", usage->warp_operations},
	    {"WHOLE_WARPS",
		usage->warp_operations ||
		    variant->needs & IMAGE_NEED_NATIVE_WARPS},
	    {"BARRIER_COUNTS", usage->barrier_counts},
	    {"ACCESS_SIZES", usage->access_sizes},
	    {"DEFERRED_SIZE", function->deferred_size},
	    {"MACHINE", e->machine},
	    {"WAITS", function->waits},
	    {"SPLITS", function->split_cause != NULL},
	    {"CALLS", usage->calls},
	};

	for (size_t i = 0; i < COUNT_OF(macros); i++)
		emit(e, "#define HD_%s %" PRIu64 "\n", macros[i].name,
		    macros[i].value);
}

void
add_sources(struct image *image, const struct image_kernel *kernel,
    struct image_variant *variant, struct emitter *e)
{
	struct usage usage = find_usage(e->function);
	struct text text = {0};

	e->out = &text;
	describe_kernel(e, kernel, variant, &usage);
	if (e->function->probes)
		variant->sites = emit_sites(e);
	add_source(image, variant, text.data);
	add_library(image, variant, e, &usage);

	text.length = 0;
	e->stretches =
	    ARENA_NEW(e->function->arena, unsigned, e->function->values.count);
	emit(e, "\n");
	if (!e->flat)
		emit_thread_kernel(e);
	else if (e->vector)
		emit_warp_kernel(e);
	else
		emit_lanes_kernel(e);
	add_source(image, variant, text.data);
	free(text.data);
	e->out = NULL;

	/* A worker's copy of the parameters follows the warps' states. */
	if (e->flat && usage.parameters)
		e->scratch_per_warp += kernel->parameter_size;
	variant->scratch_per_warp = (uint32_t)e->scratch_per_warp;
	variant->scratch_per_lane = (uint32_t)e->scratch_per_lane;
}
