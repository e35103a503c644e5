/*
 * Run passes and analyses on kernels in the IR's text form, and print the
 * result.
 *
 * Usage: run_passes FILE [PASS | +NOTES]...
 *
 * A pass is a name from the table in src/compiler/passes/pipeline.c.  If it
 * needs a fact that is not known, the pass that gives that runs first.  NOTES
 * is order, spaces, shapes or schedule; other results are always shown.
 */
#include "config.h"

#include <errno.h>

#include "compiler/passes/passes.h"

static const struct ir_name note_names[] = {
    {"+order", IR_NOTE_ORDER},
    {"+spaces", IR_NOTE_SPACES},
    {"+shapes", IR_NOTE_SHAPES},
    {"+schedule", IR_NOTE_SCHEDULE},
    {0},
};

static const char *
run_with_needs(struct ir_function *function, const struct pass *pass)
{
	const char *fault = NULL;

	for (const struct pass *earlier = pipeline; earlier != pass && !fault;
	    earlier++)
		if (earlier->styles & function->style &&
		    earlier->gives & pass->needs & ~function->known)
			fault = run_with_needs(function, earlier);
	return fault ? fault : run_pass(function, pass);
}

static const char *
run_named(struct ir_function *function, const char *name)
{
	for (const struct pass *pass = pipeline; pass->name; pass++)
		if (!strcmp(pass->name, name) && pass->styles & function->style)
			return run_with_needs(function, pass);
	return str_format("its style has no pass %s", name);
}

/* Leaves use up ids too, and a test should not care how many a pass makes. */
static void
renumber_new_values(struct ir_function *function, unsigned old_count,
    unsigned next)
{
	IR_EACH_VALUE(value, function)
		if (value->id >= old_count && value->type != IR_VOID)
			value->id = next++;
}

static bool
run_kernel(struct ir_function *function, char **words)
{
	unsigned notes = IR_NOTE_OTHERS, old_count = function->values.count;
	unsigned next_id = 1;
	const char *fault = ir_verify(function);

	if (!fault) {
		IR_EACH_VALUE(value, function)
			if (value->type != IR_VOID && value->id >= next_id)
				next_id = value->id + 1;
		ir_clean(function);
	}
	for (; *words && !fault; words++) {
		const struct ir_name *note = ir_find_name(note_names, *words);

		if (note)
			notes |= note->value;
		else
			fault = run_named(function, *words);
	}
	if (fault) {
		printf("kernel %s: error: %s\n", function->name, fault);
		return false;
	}
	renumber_new_values(function, old_count, next_id);
	ir_print(function, notes, stdout);
	return true;
}

int
main(int argc, char **argv)
{
	struct arena arena = {0};
	struct strbuf file;
	bool ok = true;

	own_name = "run_passes";
	if (argc < 2)
		return !print_error(
		    "usage: run_passes FILE [PASS | +NOTES]...");
	if (!file_read(argv[1], &file))
		return !print_error("%s: %s", argv[1], strerror(errno));

	struct ir_text text = {.path = argv[1], .rest = file.data};

	for (struct ir_function *function;
	    (function = ir_parse(&arena, &text));) {
		ok &= run_kernel(function, argv + 2);
		arena_release(&arena);
	}
	arena_release(&arena);
	pool_release();
	return !ok || text.failed;
}
