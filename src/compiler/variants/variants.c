/*
 * Choose the variants of a kernel, and say what each asks of a device.  They go
 * into the image best first, and the runtime takes the first that fits.
 *
 * Each is imported afresh and run through the pipeline, with its own style and
 * grouping.  Only those of the thread form share one function.
 */
#include "config.h"

#include <stdlib.h>

#include "compiler/variants/variants.h"

/* In operations: see cut_into_parts.c.  HEDDLE_PART_SIZE is for tests. */
#define PART_SIZE 300

struct translation {
	struct program *program;
	const LLVMModuleRef *modules;
	const struct kernel *kernel;
	struct image *image;
	struct image_kernel *out;
	struct arena arena; /* holds one function at a time */
	unsigned part_size;
};

static enum image_form
form_of(enum ir_style style)
{
	return style == IR_STYLE_THREAD ? IMAGE_FORM_THREAD : IMAGE_FORM_WARP;
}

/* The kernel, ready to print; null after an error. */
static struct ir_function *
lower(struct translation *t, enum ir_style style, enum ir_grouping grouping)
{
	arena_release(&t->arena);

	struct ir_function *function = import_kernel(t->program, &t->arena,
	    t->modules[form_of(style)], t->kernel);

	if (!function)
		return NULL;
	function->name = t->out->entry;
	function->style = style;
	function->grouping = grouping;
	function->part_size = t->part_size;
	if (ir_is_warp_form(function))
		function->probes = t->program->options->probes;

	const char *fault = run_pipeline(function);

	if (fault) {
		report(t->program, locate_kernel(t->program, t->kernel->name),
		    "internal error: %s", fault);
		return NULL;
	}
	return note_resources(t->program, function, t->out) ? function : NULL;
}

/*
 * A loop is guessed to be long, since it costs more to guess too little.  But
 * Thrust and CUB give more data to more threads, and keep their own loops short.
 */
static double
guess_trips(const struct ir_loop *loop)
{
	const char *file = loop->latch->last->location.file;

	return file && path_is_library_header(file) ? 4 : 1024;
}

static void
measure(const struct ir_function *function, struct image_variant *variant)
{
	double work = 0;

	IR_EACH_BLOCK(block, function) {
		double times = 1;

		for (const struct ir_loop *loop = block->loop; loop;
		    loop = loop->parent)
			times *= guess_trips(loop);
		IR_EACH_IN(value, block) {
			variant->size++;
			work += times;
		}
	}
	variant->work = work < UINT32_MAX ? (uint32_t)work : UINT32_MAX;
}

static void
add_variant(struct translation *t, const struct ir_function *function,
    const char *name, uint32_t needs)
{
	struct image_kernel *out = t->out;

	out->variants = heap_resize(out->variants, out->variant_count + 1,
	    sizeof *out->variants);

	struct image_variant *variant = &out->variants[out->variant_count++];

	*variant = (struct image_variant){.name = heap_copy(name),
	    .form = form_of(function->style),
	    .needs = needs,
	    .allocation_limit = function->allocation_limit};
	measure(function, variant);
	add_sources(t->image, out, variant, function);
}

/* Gives the need if it has a cause.  Users are shown the first reason. */
static uint32_t
need(struct translation *t, const struct ir_value *cause, uint32_t what,
    const char *why)
{
	if (cause && !t->out->thread_form_reason)
		t->out->thread_form_reason =
		    describe_location(cause->location, why);
	return cause ? what : 0;
}

/* What "thread" needs and the machine can do without. */
static uint32_t
needs_without_machine(struct translation *t, const struct ir_function *function)
{
	const struct ir_hazards *hazards = &function->hazards;
	const struct ir_value *wait = ir_find(function, IR_YIELD);
	uint32_t needs =
	    need(t, hazards->partial_barrier, IMAGE_NEED_LOOSE_BARRIERS,
		"some threads may not reach this barrier");

	needs |= need(t, function->split_cause, IMAGE_NEED_LANE_PROGRESS,
	    "some lanes of a warp may have to wait here for the others");
	needs |= need(t, hazards->parting_write, IMAGE_NEED_LANE_PROGRESS,
	    "this write must land before the other threads' barrier");
	needs |= need(t, hazards->rendezvous, IMAGE_NEED_LANE_PROGRESS,
	    "lanes on different paths may meet here");
	if (hazards->awaited_write)
		needs |= IMAGE_NEED_LANE_PROGRESS;
	if (wait && !(needs & IMAGE_NEED_LANE_PROGRESS))
		needs |= IMAGE_NEED_WARP_PROGRESS;
	/* A thread that waits returns once another has failed. */
	if (wait && function->uses & IR_USES_CALLS &&
	    ir_find(function, IR_BARRIER))
		needs |= IMAGE_NEED_LOOSE_BARRIERS;
	return needs;
}

static bool
add_thread_variants(struct translation *t)
{
	const struct ir_function *function =
	    lower(t, IR_STYLE_THREAD, IR_GROUP_BLOCK);

	if (!function)
		return false;

	const struct ir_hazards *hazards = &function->hazards;
	uint32_t needs = 0; /* of all three variants */

	(void)need(t, ir_find(function, IR_YIELD), 0,
	    "a thread waits here for another");
	needs |= need(t, hazards->lock_step, IMAGE_NEED_NATIVE_WARPS,
	    "volatile accesses may count on a warp's lock step");
	needs |=
	    need(t, hazards->partial_warp_operation, IMAGE_NEED_NATIVE_WARPS,
		"only part of the block may run this warp function");
	/* Only CPUs lack this.  They use the warp form and need no reason. */
	needs |= hazards->branched_sync ? IMAGE_NEED_BRANCHED_BARRIERS : 0;

	uint32_t plain = needs_without_machine(t, function);

	add_variant(t, function, "thread", needs | plain);
	/* Warp functions through local memory would want barriers of their own. */
	needs |= hazards->warp_operation ? IMAGE_NEED_NATIVE_WARPS : 0;
	if (plain)
		add_variant(t, function, "thread-machine",
		    needs | IMAGE_NEED_BARRIER_MACHINE);
	add_variant(t, function, "thread-folded",
	    needs | IMAGE_NEED_FOLDING |
		(function->pauses.count ? IMAGE_NEED_BARRIER_MACHINE : 0));
	return true;
}

/*
 * A kernel with probes never gets the quick build.  Thrust's and CUB's are of
 * moderate size, and should not be kept from their full build for long.
 */
static bool
gains_from_parts(const struct translation *t,
    const struct ir_function *function)
{
	const char *file = function->location.file;

	return !function->probes && !(file && path_is_library_header(file)) &&
	    t->out->variants[t->out->variant_count - 1].size > 3 * t->part_size;
}

static void
add_serial_variants(struct translation *t)
{
	const char *size = getenv("HEDDLE_PART_SIZE");
	const struct ir_function *function =
	    lower(t, IR_STYLE_SERIAL, IR_GROUP_BLOCK);

	if (!function)
		return;
	add_variant(t, function, "warp-lanes", 0);
	t->part_size = size ? (unsigned)strtoul(size, NULL, 10) : PART_SIZE;
	if (gains_from_parts(t, function) &&
	    (function = lower(t, IR_STYLE_SERIAL, IR_GROUP_BLOCK)))
		add_variant(t, function, "warp-parts", 0);
}

static void
add_warp_variants(struct translation *t)
{
	static const struct {
		const char *name;
		enum ir_grouping grouping;
		uint32_t needs;
	} vectors[] = {
	    {"warp", IR_GROUP_FULL_WARPS,
		IMAGE_NEED_ROWS | IMAGE_NEED_FULL_WARPS},
	    {"warp-rows", IR_GROUP_ROW, IMAGE_NEED_ROWS},
	    {"warp-any", IR_GROUP_WARP, 0},
	};
	const struct ir_function *function;

	for (size_t i = 0; i < COUNT_OF(vectors); i++) {
		if (!(function =
			    lower(t, IR_STYLE_VECTOR, vectors[i].grouping)))
			return;
		/* The first grouping is the one that suits vectors best. */
		if (!i && function->prefers_scalars)
			break;
		/* heddle check cannot follow a warp that splits. */
		if (function->split_cause && function->probes == PROBES_CHECK)
			break;
		if (function->prefers_narrow_vectors)
			t->out->flags |= IMAGE_KERNEL_NARROW;
		if (function->seamless && function->prefers_wide_vectors)
			t->out->flags |= IMAGE_KERNEL_SEAMLESS;
		add_variant(t, function, vectors[i].name,
		    vectors[i].needs | IMAGE_NEED_CPU);
	}
	add_serial_variants(t);
}

void
translate_kernel(struct program *program, const LLVMModuleRef modules[2],
    const struct kernel *kernel, struct image *image, struct image_kernel *out)
{
	struct translation t = {program, modules, kernel, image, out, {0}, 0};

	begin_entry(program, kernel, out);
	if (add_thread_variants(&t))
		add_warp_variants(&t);
	end_entry(out);
	arena_release(&t.arena);
}
