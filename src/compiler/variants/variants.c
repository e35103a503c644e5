/*
 * Translate one kernel into each variant that can run it: the order of our
 * passes, and what each variant asks of a device.
 *
 * HEDDLE_DUMP_IR in the environment prints the IR after every pass.
 */
#include "config.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/variants/variants.h"

/* CUDA's limits. */
#define MAX_SHARED_SIZE (48 * 1024)
#define MAX_PRIVATE_SIZE (512 * 1024)
/* PoCL names files after the kernel. */
#define MAX_ENTRY_LENGTH 40

enum style {
	THREAD = 1 << 0,
	VECTOR = 1 << 1,
	LANES = 1 << 2,
	ALL = THREAD | VECTOR | LANES,
};

#define PASS(name, styles) {#name, name, styles}

static const struct pass {
	const char *name;
	void (*run)(struct unit *unit);
	unsigned styles;
} passes[] = {
    PASS(order_blocks, ALL),
    PASS(simplify_indices, VECTOR),
    PASS(infer_spaces, ALL),
    PASS(find_waits, ALL),
    PASS(lower_generic_pointers, THREAD),
    PASS(defer_atomics, VECTOR),
    PASS(interleave_private, VECTOR),
    PASS(place_probes, VECTOR | LANES),
    PASS(place_objects, ALL),
    PASS(mark_common_values, VECTOR),
    PASS(analyze_shapes, ALL),
    PASS(lower_constant_loads, THREAD),
    PASS(split_inductions, VECTOR),
    PASS(analyze_shapes, VECTOR),
    PASS(place_pauses, VECTOR),
    PASS(lower_vector_accesses, VECTOR),
    PASS(mark_row_walks, VECTOR),
    PASS(lower_ramps, VECTOR),
    PASS(find_phases, VECTOR),
    PASS(save_across_pauses, VECTOR),
};

struct translation {
	struct program *program;
	const LLVMModuleRef *modules;
	const struct kernel *kernel;
	struct image *image;
	struct image_kernel *out;
	struct ir_location location;
	struct arena arena;
	struct unit unit;
	enum style style;
	struct hazards hazards; /* of the unit */
	bool seamless;		/* the same */
};

static char *
describe(struct ir_location location, const char *what)
{
	struct text text = {0};

	text_printf(&text, "%s:%u%s%s", location.file ? location.file : "?",
	    location.line, what ? ": " : "", what ? what : "");
	return text.data;
}

static char *
list_waits(const struct ir_function *function)
{
	struct text lines = {0};

	IR_EACH_VALUE(value, function) {
		if (value->op != IR_YIELD)
			continue;

		char *line = describe(value->location, NULL);

		text_printf(&lines, "%s\n", line);
		free(line);
	}
	return lines.data;
}

static void
note_value(struct image_kernel *out, const struct ir_value *value,
    struct ir_location location)
{
	if (value->type == IR_F64 && !out->fp64_location) {
		out->flags |= IMAGE_KERNEL_FP64;
		out->fp64_location = describe(location, NULL);
	}
	if (value->op == IR_STACK_SIZE)
		out->flags |= IMAGE_KERNEL_STACK;
	if (value->op == IR_SEGMENT || value->op == IR_LOAD_CONSTANT)
		out->flags |= IMAGE_KERNEL_DATA;
	if (value->object && value->object->kind == IR_OBJECT_DYNAMIC_SHARED)
		out->flags |= IMAGE_KERNEL_DYNAMIC_SHARED;
	if (value->op != IR_CALL || !strcmp(value->name, "clock") ||
	    ir_is_whole_access(value))
		return;
	if (!strcmp(value->name, "malloc") || !strcmp(value->name, "free"))
		out->flags |= IMAGE_KERNEL_HEAP;
	/* A warp's lines come out together. */
	out->flags |= IMAGE_KERNEL_LOG | IMAGE_KERNEL_WHOLE_WARPS;
}

/* The kernel's entry in the image covers what any of its variants uses. */
static bool
note_resources(struct translation *t)
{
	const struct ir_function *function = t->unit.function;
	struct image_kernel *out = t->out;

	IR_EACH_VALUE(value, function) {
		note_value(out, value, value->location);
		for (unsigned i = 0; i < value->count; i++)
			note_value(out, value->operands[i], value->location);
	}
	if (t->hazards.warp_operation || t->hazards.lock_step ||
	    function->probes == PROBES_METRICS ||
	    (t->style == THREAD && ir_find(function, IR_LANE)))
		out->flags |= IMAGE_KERNEL_WHOLE_WARPS;
	if (function->shared_size > MAX_SHARED_SIZE)
		report(t->program, t->location,
		    "the kernel declares %llu bytes of shared memory; the limit is %d",
		    (unsigned long long)function->shared_size, MAX_SHARED_SIZE);
	if (function->private_size > MAX_PRIVATE_SIZE)
		report(t->program, t->location,
		    "the kernel needs %llu bytes of local memory for each thread; the limit is %d",
		    (unsigned long long)function->private_size,
		    MAX_PRIVATE_SIZE);
	if (!out->wait_locations)
		out->wait_locations = list_waits(function);
	if (out->wait_locations)
		out->flags |= IMAGE_KERNEL_WAITS;
	if (function->deferred_size)
		out->flags |= IMAGE_KERNEL_APART;
	out->apart_words |= function->apart_words;
	if (function->shared_size > out->shared_size)
		out->shared_size = (uint32_t)function->shared_size;
	if (t->style == THREAD) {
		out->private_size = (uint32_t)function->private_size;
		out->constant_start = function->constant_start;
		out->constant_size = function->constant_size;
	}
	return !t->program->errors;
}

static bool
run_pass(struct translation *t, const struct pass *pass)
{
	struct ir_function *function = t->unit.function;

	pass->run(&t->unit);
	ir_clean(function);
	if (getenv("HEDDLE_DUMP_IR")) {
		fprintf(stderr, "%s after %s:\n", t->out->entry, pass->name);
		ir_print(function, stderr);
	}

	const char *fault = ir_verify(function);

	if (fault)
		report(t->program, t->location, "internal error after %s: %s",
		    pass->name, fault);
	return !fault;
}

static bool
lower(struct translation *t, enum style style, enum grouping grouping)
{
	arena_release(&t->arena);
	t->style = style;
	t->unit =
	    (struct unit){import_kernel(t->program, &t->arena,
			      t->modules[style == THREAD ? IMAGE_FORM_THREAD
							 : IMAGE_FORM_WARP],
			      t->kernel),
		grouping, style != THREAD, false};
	if (!t->unit.function)
		return false;
	if (style != THREAD)
		t->unit.function->probes = t->program->options->probes;
	ir_clean(t->unit.function);
	normalize_flow(&t->unit);
	for (size_t i = 0; i < COUNT_OF(passes); i++) {
		/*
		 * Later passes disguise the accesses that hazards are made of.
		 */
		if (passes[i].run == split_inductions) {
			t->hazards = find_hazards(&t->unit);
			t->seamless = grouping == GROUP_ROW &&
			    !sees_block_width(t->unit.function);
		}
		if (passes[i].styles & style && !run_pass(t, &passes[i]))
			return false;
	}
	return note_resources(t);
}

static void
add_variant(struct translation *t, const char *name, uint32_t needs)
{
	struct image_kernel *out = t->out;
	struct emitter e = {.function = t->unit.function,
	    .entry = out->entry,
	    .flat = t->unit.flat,
	    .vector = t->style == VECTOR,
	    .machine = needs & IMAGE_NEED_BARRIER_MACHINE};

	out->variants = heap_resize(out->variants, out->variant_count + 1,
	    sizeof *out->variants);

	struct image_variant *variant = &out->variants[out->variant_count++];

	*variant = (struct image_variant){.name = heap_copy(name),
	    .form = t->style == THREAD ? IMAGE_FORM_THREAD : IMAGE_FORM_WARP,
	    .needs = needs,
	    .allocation_limit = e.function->allocation_limit};
	add_sources(t->image, out, variant, &e);
}

static uint32_t
need(struct translation *t, const struct ir_value *cause, uint32_t what,
    const char *why)
{
	if (cause && !t->out->thread_form_reason)
		t->out->thread_form_reason = describe(cause->location, why);
	return cause ? what : 0;
}

static bool
add_thread_variants(struct translation *t)
{
	if (!lower(t, THREAD, GROUP_BLOCK))
		return false;

	struct ir_function *function = t->unit.function;
	struct hazards block = t->hazards;

	t->unit.grouping = GROUP_WARP;
	analyze_shapes(&t->unit);
	place_pauses(&t->unit);

	struct hazards warp = find_hazards(&t->unit);
	/* What both variants need. */
	uint32_t needs = need(t, warp.rendezvous, IMAGE_NEED_LANE_PROGRESS,
	    "lanes on different paths may meet here");
	/* What the machine can do without. */
	uint32_t plain = need(t, ir_find(function, IR_YIELD),
	    IMAGE_NEED_LANE_PROGRESS, "a thread waits here for another");

	needs |= need(t, block.lock_step, IMAGE_NEED_NATIVE_WARPS,
	    "volatile accesses may count on a warp's lock step");
	needs |= need(t, block.partial_warp_operation, IMAGE_NEED_NATIVE_WARPS,
	    "only part of the block may run this warp function");
	plain |= need(t, block.partial_barrier, IMAGE_NEED_LOOSE_BARRIERS,
	    "some threads may not reach this barrier");
	plain |= need(t, function->split_cause, IMAGE_NEED_LANE_PROGRESS,
	    "some lanes of a warp may have to wait here for the others");
	plain |= need(t, warp.parting_write, IMAGE_NEED_LANE_PROGRESS,
	    "this write must land before the other threads' barrier");
	/* Only a CPU lacks this, and there no reason is given. */
	needs |= block.branched_sync ? IMAGE_NEED_BRANCHED_BARRIERS : 0;
	add_variant(t, "thread", needs | plain);
	if (plain)
		add_variant(t, "thread-machine",
		    needs | IMAGE_NEED_BARRIER_MACHINE |
			(block.warp_operation ? IMAGE_NEED_NATIVE_WARPS : 0));
	return true;
}

static void
add_warp_variants(struct translation *t)
{
	static const struct {
		const char *name;
		enum grouping grouping;
		uint32_t needs;
	} shapes[] = {
	    {"warp", GROUP_FULL_WARPS, IMAGE_NEED_ROWS | IMAGE_NEED_FULL_WARPS},
	    {"warp-rows", GROUP_ROW, IMAGE_NEED_ROWS},
	    {"warp-any", GROUP_WARP, 0},
	};

	for (size_t i = 0; i < COUNT_OF(shapes); i++) {
		if (!lower(t, VECTOR, shapes[i].grouping))
			return;
		if (!i && prefers_scalars(t->unit.function))
			break;
		/* check follows whole warps, or single threads. */
		if (t->unit.function->split_cause &&
		    t->unit.function->probes == PROBES_CHECK)
			break;
		if (t->seamless && prefers_wide_vectors(t->unit.function))
			t->out->flags |= IMAGE_KERNEL_SEAMLESS;
		t->unit.function->by_rows = shapes[i].needs & IMAGE_NEED_ROWS &&
		    prefers_rows(t->unit.function);
		add_variant(t, shapes[i].name,
		    shapes[i].needs | IMAGE_NEED_CPU);
	}
	if (lower(t, LANES, GROUP_BLOCK))
		add_variant(t, "warp-lanes", 0);
}

/* An identifier from the kernel's name, less its result and parameters. */
static char *
entry_name(const char *name)
{
	struct text entry = {0};

	if (has_prefix(name, "void "))
		name += strlen("void ");
	if (has_prefix(name, "(anonymous namespace)::"))
		name += strlen("(anonymous namespace)::");
	text_printf(&entry, "k_");
	for (; *name && *name != '(' && entry.length < MAX_ENTRY_LENGTH; name++)
		if ((unsigned char)*name < 128 && isalnum((unsigned char)*name))
			text_append(&entry, name, 1);
		else if (entry.data[entry.length - 1] != '_' && name[1] != '(')
			text_append(&entry, "_", 1);
	return entry.data;
}

void
translate_kernel(struct program *program, const LLVMModuleRef modules[2],
    const struct kernel *kernel, struct image *image, struct image_kernel *out)
{
	struct translation t = {.program = program,
	    .modules = modules,
	    .kernel = kernel,
	    .image = image,
	    .out = out,
	    .location =
		locate(LLVMGetNamedFunction(program->module, kernel->name))};

	out->name = heap_copy(kernel->name);
	out->display_name = heap_copy(demangle(program, kernel->name));
	out->entry = entry_name(out->display_name);
	out->location = describe(t.location, NULL);
	out->max_threads = kernel->max_threads;
	out->architecture = kernel->architecture;
	out->parameter_size = kernel->parameter_size;
	out->parameter_count = kernel->parameter_count;
	out->parameters =
	    heap_allocate(kernel->parameter_count, sizeof *out->parameters);
	for (unsigned i = 0; i < kernel->parameter_count; i++)
		out->parameters[i] = kernel->parameters[i];
	out->pointer_count = kernel->pointers.count;
	out->pointers =
	    heap_allocate(out->pointer_count, sizeof *out->pointers);
	for (unsigned i = 0; i < out->pointer_count; i++)
		out->pointers[i] = *(uint32_t *)kernel->pointers.items[i];
	if (add_thread_variants(&t))
		add_warp_variants(&t);
	arena_release(&t.arena);
	if (!out->fp64_location)
		out->fp64_location = heap_copy("");
	if (!out->thread_form_reason)
		out->thread_form_reason = heap_copy("");
}
