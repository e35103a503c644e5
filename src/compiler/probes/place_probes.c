/*
 * Give a site to each thing that an instrumented kernel checks or counts, and
 * put a probe there.  A probe calls cl/probes/check.cl or cl/probes/metrics.cl with the
 * site's number, and a table says what is known of each site.
 *
 * Before:	x = a[i];
 * After:	probe(site 1, &a[i]);	a read of 4 bytes at line 7,
 *		x = a[i];		through the first parameter
 *
 * Our IR has only scalars, but a GPU reads a float4 in one request, which must
 * be aligned as a whole.  So neighbouring accesses are noted as pieces of one.
 *
 * Needs:      address spaces, and private objects already interleaved.
 * Guarantees: under check, every access but those to the parameters and the
 *             stack follows a probe, and shares its site.  Under metrics, the
 *             first piece of every request follows one.
 */
#include "config.h"

#include <string.h>

#include "compiler/probes/probes.h"
#include "image/launch.h"

/* The widest access of a GPU thread, and how far to look for its pieces. */
#define MAX_WIDTH 16
#define MAX_DISTANCE 256

static struct site *
add_site(struct ir_function *function, struct ir_value *value,
    enum site_kind kind)
{
	struct site *site = ARENA_NEW(function->arena, struct site, 1);

	*site = (struct site){.kind = kind, .location = value->location};
	value->site = site;
	return site;
}

struct site *
insert_probe(struct ir_function *function, struct ir_value *before,
    enum site_kind kind, struct ir_value *operand)
{
	struct ir_builder b = ir_before(function, before);

	return add_site(function,
	    operand ? ir_unary(&b, IR_PROBE, IR_VOID, operand)
		    : ir_insert(&b, IR_PROBE, IR_VOID, 0),
	    kind);
}

static bool
is_address_of_variable(const struct ir_value *pointer)
{
	uint64_t offset = 0;

	pointer = ir_strip_offsets(pointer, &offset);
	return pointer->op == IR_TO_POINTER &&
	    pointer->operands[0]->op == IR_SEGMENT;
}

/*
 * Whether the pointer comes from one place on all paths, which goes in *root.
 * A value's visitor is the last access whose search came by it.
 */
static bool
find_root(const struct ir_value *pointer, const struct ir_value **root,
    const struct ir_value **visitors, const struct ir_value *access)
{
	while (pointer->op == IR_OFFSET && !is_address_of_variable(pointer))
		pointer = pointer->operands[0];
	if (pointer->op == IR_UNDEFINED || visitors[pointer->id] == access)
		return true;
	visitors[pointer->id] = access;
	if (pointer->op != IR_PHI && pointer->op != IR_SELECT) {
		*root = *root ? *root : pointer;
		return ir_is_same(*root, pointer);
	}
	for (unsigned i = pointer->op == IR_SELECT; i < pointer->count; i++)
		if (!find_root(pointer->operands[i], root, visitors, access))
			return false;
	return true;
}

unsigned
word_of_parameter(uint64_t offset)
{
	return 1 + (unsigned)(sizeof(struct launch_header) + offset) / 8;
}

static void
note_root(struct site *site, const struct ir_value *root)
{
	root = ir_strip_offsets(root, &site->addend);
	site->object = ir_is_shared_start(root->object) ? NULL : root->object;
	if (root->op != IR_TO_POINTER)
		return;
	root = root->operands[0];
	if (root->op == IR_SEGMENT)
		site->word = 1 + ir_segment(root);
	else if (root->op == IR_PARAMETER && root->type == IR_I64)
		site->word = word_of_parameter(ir_parameter_offset(root));
}

static void
probe_access(struct ir_function *function, struct ir_value *access,
    const struct ir_value **visitors)
{
	const struct ir_value *root = NULL;
	struct site *site = add_site(function, access,
	    access->op == IR_LOAD	 ? SITE_READ
		: access->op == IR_STORE ? SITE_WRITE
					 : SITE_ATOMIC);

	site->size = ir_size(ir_access_type(access));
	site->space = access->space;
	site->is_volatile = access->op == IR_ATOMIC
	    ? access->atomic == IR_ATOMIC_CAS
	    : access->flags & IR_VOLATILE;
	if (find_root(access->operands[0], &root, visitors, access) && root)
		note_root(site, root);
	if (site->space == IR_PRIVATE && !site->object)
		site->space = IR_GENERIC;
}

/* The later accesses that could join this one, by their distance from it. */
static void
find_pieces(struct ir_value *first, unsigned width, struct site **pieces)
{
	uint64_t start = 0;
	const struct ir_value *base =
	    ir_strip_offsets(first->operands[0], &start);
	struct ir_value *next = first;

	for (unsigned i = 0; next && i < MAX_DISTANCE; i++, next = next->next) {
		uint64_t offset = -start;

		if (next->op == first->op && !next->site->width &&
		    !next->site->is_volatile &&
		    ir_is_same(ir_strip_offsets(next->operands[0], &offset),
			base) &&
		    offset < width && !pieces[offset])
			pieces[offset] = next->site;
	}
}

/* A load may fetch more than is used; a store must fill its width. */
static void
merge_pieces(struct ir_value *first)
{
	struct site *pieces[MAX_WIDTH] = {0};
	unsigned width = first->site->size, end = 0, filled = 0;
	unsigned limit =
	    first->alignment < MAX_WIDTH ? first->alignment : MAX_WIDTH;

	if (first->op != IR_ATOMIC && first->space != IR_PRIVATE)
		find_pieces(first, limit, pieces);
	for (unsigned at = 0; at < limit; at++) {
		if (!pieces[at])
			continue;
		end = at + pieces[at]->size;
		filled = filled == at ? end : filled;
	}
	while (width < limit &&
	    (first->op == IR_LOAD ? width < end : 2 * width <= filled))
		width *= 2;
	first->site->width = width;
	for (unsigned at = 1; at < width; at++)
		if (pieces[at]) {
			pieces[at]->width = width;
			pieces[at]->inset = at;
		}
}

/*
 * A read that only spares an atomic is as good as volatile:
 *
 *	if (x < *least)
 *		atomicMin(least, x);
 */
static void
mark_peeks(struct ir_function *function, const struct ir_value *atomic)
{
	IR_EACH_VALUE(value, function) {
		if (value == atomic)
			return;
		if (value->op == IR_LOAD && value->site &&
		    value->block != atomic->block &&
		    ir_is_same(value->operands[0], atomic->operands[0]))
			value->site->is_volatile = true;
	}
}

static bool
is_wanted(const struct ir_function *function, const struct ir_value *access)
{
	const struct site *site = access->site;

	if (site->object &&
	    (site->object->kind == IR_OBJECT_PARAMETERS ||
		site->object->kind == IR_OBJECT_STACK))
		return false;
	return function->probes == PROBES_CHECK ||
	    (!site->inset && access->space != IR_PRIVATE);
}

static void
probe_accesses(struct ir_function *function)
{
	const struct ir_value **visitors = ARENA_NEW(function->arena,
	    const struct ir_value *, function->values.count);

	IR_EACH_VALUE(value, function)
		if (ir_is_access(value))
			probe_access(function, value, visitors);
	IR_EACH_VALUE(value, function)
		if (value->site && !value->site->width)
			merge_pieces(value);
	IR_EACH_VALUE(value, function)
		if (value->op == IR_ATOMIC && function->probes == PROBES_CHECK)
			mark_peeks(function, value);
	IR_EACH_VALUE(value, function)
		if (value->site && !is_wanted(function, value))
			value->site = NULL;
}

static bool
on_same_line(struct ir_location a, struct ir_location b)
{
	return a.line == b.line &&
	    (a.file == b.file || (a.file && b.file && !strcmp(a.file, b.file)));
}

static void
probe_lines(struct ir_function *function, struct ir_block *block)
{
	struct list lines = {0};

	for (struct ir_value *value = ir_after_phis(block);
	    value != block->last; value = value->next) {
		struct site *line = NULL;

		for (unsigned i = 0; i < lines.count && !line; i++)
			if (on_same_line(
				((struct site *)lines.items[i])->location,
				value->location))
				line = lines.items[i];
		if (!line) {
			line = insert_probe(function, value, SITE_LINE, NULL);
			list_add(function->arena, &lines, line);
		}
		line->size++;
		probe_note_operation(function, line, value);
	}
	probe_note_accesses(function, block);
	/* The runtime knows an instrumented kernel by its having sites. */
	if (function->blocks.count == 1 && !lines.count)
		insert_probe(function, block->last, SITE_LINE, NULL)->size = 1;
	if (block->last->op == IR_BRANCH) {
		struct ir_value *condition = block->last->operands[0];
		struct site *site =
		    insert_probe(function, block->last, SITE_BRANCH, condition);

		if (condition->block && condition->op != IR_PHI)
			site->location = condition->location;
	}
}

static bool
are_twins(const struct site *a, const struct site *b)
{
	return a->kind == b->kind && site_is_access(a) &&
	    a->object == b->object && a->word == b->word &&
	    a->width == b->width && a->is_volatile == b->is_volatile &&
	    on_same_line(a->location, b->location);
}

/*
 * Sites that may touch shared memory are numbered first, since cl/probes/check.cl has
 * only 14 bits to remember which of them last touched a word.
 */
static void
number_sites(struct ir_function *function, bool shared)
{
	struct list *sites = &function->sites;

	IR_EACH_VALUE(value, function) {
		struct site *site = value->site;

		if (!site || shared != site_may_be_shared(site))
			continue;
		site->id = site->twin = sites->count;
		for (unsigned i = 0; i < site->twin; i++)
			if (are_twins(sites->items[i], site))
				site->twin = i;
		list_add(function->arena, sites, site);
	}
}

/*
 * Give the access a probe of its own.  Later passes take an access's address to
 * pieces, and the probe needs it whole.
 */
static void
detach_probe(struct ir_function *function, struct ir_value *access)
{
	struct ir_builder b = ir_before(function, access);
	struct site *site = access->site;
	bool takes_value = function->probes == PROBES_CHECK &&
	    site->kind == SITE_WRITE &&
	    (site->may_race || site_may_be_global(site));
	struct ir_value *probe =
	    ir_insert(&b, IR_PROBE, IR_VOID, 1 + takes_value);

	for (unsigned i = 0; i < probe->count; i++)
		probe->operands[i] = access->operands[i];
	probe->site = site;
	if (function->probes != PROBES_CHECK)
		access->site = NULL;
}

void
place_probes(struct ir_function *function)
{
	if (!function->probes)
		return;
	probe_accesses(function);
	if (function->probes == PROBES_CHECK) {
		probe_unset_values(function);
		probe_synchronization(function);
		find_races(function);
	} else {
		IR_EACH_BLOCK(block, function)
			probe_lines(function, block);
	}
	number_sites(function, true);
	number_sites(function, false);
	IR_EACH_VALUE(value, function)
		if (value->site && value->op != IR_PROBE)
			detach_probe(function, value);
}
