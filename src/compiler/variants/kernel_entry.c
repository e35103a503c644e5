/*
 * Fill in a kernel's entry in the image: its names and parameters, and the
 * resources that a launch must give it, whichever variant runs.
 */
#include "config.h"

#include <ctype.h>
#include <stdlib.h>

#include "compiler/variants/variants.h"

/* CUDA's limits. */
#define MAX_SHARED_SIZE (48 * 1024)
#define MAX_PRIVATE_SIZE (512 * 1024)
/* PoCL names files after the kernel. */
#define MAX_ENTRY_LENGTH 40

char *
describe_location(struct ir_location location, const char *what)
{
	return heap_copy(
	    str_format("%s:%u%s%s", location.file ? location.file : "?",
		location.line, what ? ": " : "", what ? what : ""));
}

/* An identifier from the kernel's name, less its result and parameters. */
static char *
entry_name(const char *name)
{
	struct strbuf entry = {0};

	if (has_prefix(name, "void "))
		name += strlen("void ");
	if (has_prefix(name, "(anonymous namespace)::"))
		name += strlen("(anonymous namespace)::");
	strbuf_printf(&entry, "k_");
	for (; *name && *name != '(' && entry.size < MAX_ENTRY_LENGTH; name++)
		if ((unsigned char)*name < 128 && isalnum((unsigned char)*name))
			strbuf_add(&entry, name, 1);
		else if (entry.data[entry.size - 1] != '_' && name[1] != '(')
			strbuf_add(&entry, "_", 1);
	return heap_copy(entry.data);
}

/* What device code gives as the kernel's address. */
static uint64_t
address_of(const struct program *program, const struct kernel *kernel)
{
	const struct symbol *launcher = find_symbol(program,
	    str_format(LAUNCHER_PREFIX "%s", kernel->name));

	return (launcher ? launcher : find_symbol(program, kernel->name))
	    ->offset;
}

void
begin_entry(struct program *program, const struct kernel *kernel,
    struct image_kernel *out)
{
	out->name = heap_copy(kernel->name);
	out->display_name = heap_copy(demangle(program, kernel->name));
	out->entry = entry_name(out->display_name);
	out->location =
	    describe_location(locate_kernel(program, kernel->name), NULL);
	out->flags = IMAGE_KERNEL_SUBGROUPS | IMAGE_KERNEL_BUILTINS |
	    IMAGE_KERNEL_FIXED_SHARED;
	/* Until a variant shows otherwise. */
	out->flags |= IMAGE_KERNEL_DIRECT | IMAGE_KERNEL_LIBRARY_WAITS;
	out->max_threads = kernel->max_threads;
	out->architecture = kernel->architecture;
	out->parameter_size = kernel->parameter_size;
	out->parameter_count = kernel->parameter_count;
	out->parameters =
	    heap_allocate(kernel->parameter_count, sizeof *out->parameters);
	for (unsigned i = 0; i < kernel->parameter_count; i++)
		out->parameters[i] = kernel->parameters[i];
	out->barrier = kernel->barrier;
	out->children = kernel->children;
	out->address = address_of(program, kernel);
	out->pointer_count = kernel->pointers.count;
	out->pointers =
	    heap_allocate(out->pointer_count, sizeof *out->pointers);
	for (unsigned i = 0; i < out->pointer_count; i++)
		out->pointers[i] = *(uint32_t *)kernel->pointers.items[i];
}

static char *
list_waits(const struct ir_function *function)
{
	struct strbuf lines = {0};

	IR_EACH_VALUE(value, function) {
		if (value->op != IR_YIELD)
			continue;

		char *line = describe_location(value->location, NULL);

		strbuf_printf(&lines, "%s\n", line);
		free(line);
	}
	return lines.data ? heap_copy(lines.data) : NULL;
}

static bool
is_wide_atomic(const struct ir_value *value)
{
	return value->op == IR_ATOMIC && ir_size(value->type) == 8;
}

static bool
is_float_arithmetic(const struct ir_value *value)
{
	enum ir_op op = value->op;

	return value->type == IR_F32 &&
	    (op == IR_FADD || op == IR_FSUB || op == IR_FMUL || op == IR_FDIV ||
		op == IR_FMA || op == IR_FUNCTION || op == IR_ATOMIC);
}

static char *
locate_first(const struct ir_function *function,
    bool (*holds)(const struct ir_value *value))
{
	IR_EACH_VALUE(value, function)
		if (holds(value))
			return describe_location(value->location, NULL);
	return NULL;
}

static bool
is_grid_sync(const struct kernel *kernel, struct ir_location location)
{
	for (unsigned i = 0; i < kernel->grid_syncs.count; i++) {
		const struct ir_location *sync = kernel->grid_syncs.items[i];

		if (sync->line == location.line &&
		    sync->column == location.column)
			return true;
	}
	return false;
}

static bool
has_own_wait(const struct kernel *kernel, const struct ir_function *function)
{
	IR_EACH_VALUE(value, function)
		if (value->op == IR_YIELD &&
		    !is_grid_sync(kernel, value->location) &&
		    !(value->location.file &&
			path_is_library_header(value->location.file)))
			return true;
	return false;
}

/*
 * A step's threads go on after they return, so none may count on that to leave a
 * barrier or a warp function.  And nothing can stop a series at a failed step.
 */
static bool
can_be_step(const struct ir_function *function)
{
	const struct ir_hazards *hazards = &function->hazards;

	return !hazards->partial_barrier && !hazards->partial_warp_operation &&
	    !function->waits && !ir_find(function, IR_ASSEMBLY) &&
	    !(function->uses &
		(IR_USES_CALLS | IR_USES_STACK | IR_USES_BARRIER_COUNTS));
}

static bool
prints(const struct ir_function *function)
{
	IR_EACH_BLOCK(block, function)
		if (ir_prints(block))
			return true;
	return false;
}

static uint32_t
flags_of(const struct ir_function *function)
{
	unsigned uses = function->uses;
	bool threads = function->style == IR_STYLE_THREAD;
	/* printf shows them too, since a warp's lines come out together. */
	bool sees_warps = function->hazards.warp_operation ||
	    function->hazards.lock_step || prints(function) ||
	    function->probes == PROBES_METRICS ||
	    (threads && uses & IR_USES_LANE);
	const struct {
		enum image_kernel_flag flag;
		bool holds;
	} table[] = {
	    {IMAGE_KERNEL_DYNAMIC_SHARED, uses & IR_USES_DYNAMIC_SHARED},
	    {IMAGE_KERNEL_DATA, uses & IR_USES_SEGMENTS},
	    {IMAGE_KERNEL_LOG, uses & IR_USES_LOG},
	    {IMAGE_KERNEL_FP64, function->first_double},
	    {IMAGE_KERNEL_WHOLE_WARPS, sees_warps},
	    {IMAGE_KERNEL_HEAP, uses & IR_USES_HEAP},
	    {IMAGE_KERNEL_STACK, uses & IR_USES_STACK},
	    {IMAGE_KERNEL_APART,
		function->deferred_size || function->deferred_real_size},
	    {IMAGE_KERNEL_INPUTS, function->has_inputs},
	    {IMAGE_KERNEL_WAITS, function->waits},
	    {IMAGE_KERNEL_STEP, threads && can_be_step(function)},
	    {IMAGE_KERNEL_MEETS,
		threads &&
		    (function->hazards.warp_operation ||
			ir_find(function, IR_BARRIER))},
	};
	uint32_t flags = 0;

	for (size_t i = 0; i < COUNT_OF(table); i++)
		if (table[i].holds)
			flags |= table[i].flag;
	return flags;
}

static void
check_limits(struct program *program, const struct ir_function *function,
    struct ir_location location)
{
	if (function->shared_size > MAX_SHARED_SIZE)
		report(program, location,
		    "the kernel declares %llu bytes of shared memory; the limit is %d",
		    (unsigned long long)function->shared_size, MAX_SHARED_SIZE);
	if (function->private_size > MAX_PRIVATE_SIZE)
		report(program, location,
		    "the kernel needs %llu bytes of local memory for each thread; the limit is %d",
		    (unsigned long long)function->private_size,
		    MAX_PRIVATE_SIZE);
}

bool
note_resources(struct program *program, const struct ir_function *function,
    struct image_kernel *out)
{
	check_limits(program, function, locate_kernel(program, out->name));
	out->flags |= flags_of(function);
	/* printf follows pointers to text, and malloc to the heap. */
	if (function->uses & (IR_USES_FOUND_POINTERS | IR_USES_LOG))
		out->flags &= ~IMAGE_KERNEL_DIRECT;
	if (has_own_wait(find_kernel(program, out->name), function))
		out->flags &= ~IMAGE_KERNEL_LIBRARY_WAITS;
	out->apart_words |= function->apart_words;
	if (function->first_double && !out->fp64_location)
		out->fp64_location =
		    describe_location(function->first_double->location, NULL);
	if (!out->wait_locations)
		out->wait_locations = list_waits(function);
	if (function->shared_size > out->shared_size)
		out->shared_size = (uint32_t)function->shared_size;
	if (function->style == IR_STYLE_THREAD) {
		out->private_size = (uint32_t)function->private_size;
		out->constant_start = function->constant_start;
		out->constant_size = function->constant_size;
		out->wide_atomic_location =
		    locate_first(function, is_wide_atomic);
		/* nvcc's --use_fast_math flushes subnormals too. */
		if (!(program->options->flags & IMAGE_UNIT_FAST_MATH))
			out->float_location =
			    locate_first(function, is_float_arithmetic);
	}
	return !program->errors;
}

void
end_entry(struct image_kernel *out)
{
	if (!out->fp64_location)
		out->fp64_location = heap_copy("");
	if (!out->thread_form_reason)
		out->thread_form_reason = heap_copy("");
}
