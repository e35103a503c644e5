/*
 * Print the IR's text form, which docs/internals/compiler.md describes.
 *
 * ir_parse.c reads back all but the notes.  Those are the results of analyses,
 * and follow a semicolon as comments do:
 *
 *	v3 = i32 add v2, thread_index.x (no_signed_wrap) ; linear stride=1
 */
#include "config.h"

#include <ctype.h>
#include <inttypes.h>

#include "compiler/ir/ir.h"

/* Constants beyond this are easier to read in hexadecimal. */
#define DECIMAL_LIMIT 65536

struct printer {
	const struct ir_function *function;
	unsigned notes;
	FILE *out;
	const char *opening; /* goes before the next word; null after that */
};

/* One of a list of words, which is opened only if it turns out to have any. */
COMMON_PRINTF(2) static void word(struct printer *p, const char *format, ...)
{
	va_list arguments;

	fputs(p->opening ? p->opening : " ", p->out);
	p->opening = NULL;
	va_start(arguments, format);
	vfprintf(p->out, format, arguments);
	va_end(arguments);
}

static void
word_if(struct printer *p, const char *name, bool holds)
{
	if (holds)
		word(p, "%s", name);
}

static void
number_if_any(struct printer *p, const char *name, uint64_t number)
{
	if (number)
		word(p, "%s=%" PRId64, name, (int64_t)number);
}

static void
print_flags(struct printer *p, const struct ir_name *names, unsigned flags)
{
	for (; names->name; names++)
		word_if(p, names->name, flags & names->value);
}

static void
print_constant(const struct ir_value *constant, FILE *out)
{
	int64_t number = ir_sign_extend(ir_bits(constant), constant->type);

	if (number > -DECIMAL_LIMIT && number < DECIMAL_LIMIT)
		fprintf(out, "%" PRId64, number);
	else
		fprintf(out, "%#" PRIx64, ir_bits(constant));
}

/* Such as "add", "atomic.cas" or "thread_index.x". */
static void
print_operation(const struct ir_value *value, FILE *out)
{
	const struct ir_op_spec *spec = &ir_op_specs[value->op];
	const struct ir_name *modes = ir_mode_names(value->op);

	for (const char *at = spec->name; *at; at++)
		fputc(tolower((unsigned char)*at), out);
	if (modes)
		fprintf(out, ".%s", ir_name_of(modes, value->mode));
	else if (value->op == IR_FUNCTION)
		fprintf(out, ".%s", value->name);
	else if (value->op == IR_OBJECT)
		fprintf(out, ".%u", value->object->id);
	else if (spec->immediate == IR_HAS_AXIS)
		fprintf(out, ".%c", "xyz"[ir_axis(value)]);
	else if (value->op == IR_PARAMETER || value->op == IR_SEGMENT)
		fprintf(out, ".%" PRIu64, value->immediate);
	if (value->constant)
		fprintf(out, "@%" PRIu64 "+%" PRIu64, value->constant->offset,
		    value->constant->size);
}

static void
print_operand(const struct ir_value *value, FILE *out)
{
	if (value->block) {
		fprintf(out, "v%u", value->id);
		return;
	}
	if (value->op == IR_CONSTANT)
		print_constant(value, out);
	else
		print_operation(value, out);
	if (value->type != IR_I32 && value->op != IR_OBJECT)
		fprintf(out, ":%s", ir_type_name(value->type));
}

/* In the order of the blocks, which is the one that the parser gives edges. */
static void
print_phi_operands(const struct ir_value *phi, FILE *out)
{
	const struct ir_block *block = phi->block, *last = NULL;

	for (unsigned done = 0; done < block->preds.count; done++) {
		const struct ir_block *next = NULL;

		for (unsigned i = 0; i < block->preds.count; i++) {
			const struct ir_block *pred = ir_pred(block, i);

			if ((!last || pred->index > last->index) &&
			    (!next || pred->index < next->index))
				next = pred;
		}
		if (!next)
			return;
		fprintf(out, "%s b%u ", done ? "," : "", next->index);
		print_operand(phi->operands[ir_pred_index(block, next)], out);
		last = next;
	}
}

static void
print_attributes(struct printer *p, const struct ir_value *value)
{
	const char *immediate = ir_immediate_name(value->op);

	p->opening = " (";
	if (immediate)
		number_if_any(p, immediate, value->immediate);
	number_if_any(p, "align", value->alignment);
	print_flags(p, ir_flag_names, value->flags);
	number_if_any(p, "line", value->location.line);
	if (!p->opening)
		fputc(')', p->out);
}

static void
note_site(struct printer *p, const struct site *site)
{
	word(p, "site=%u %s", site->id,
	    ir_name_of(ir_site_kind_names, site->kind));
	number_if_any(p, "size", site->size);
	if (site->width != site->size)
		number_if_any(p, "width", site->width);
	number_if_any(p, "inset", site->inset);
	number_if_any(p, "word", site->word);
	if (site->object)
		word(p, "object.%u", site->object->id);
	if (site->twin != site->id)
		word(p, "twin=%u", site->twin);
	word_if(p, "may_race", site->may_race);
}

/* The results that point at a value. */
static void
note_roles(struct printer *p, const struct ir_value *value)
{
	const struct ir_hazards *hazards = &p->function->hazards;

	if (value->site)
		note_site(p, value->site);
	if (value->pause)
		word(p, "pause=%u", value->pause->number);
	if (value->saved_as)
		word(p, "saved_as=v%u", value->saved_as->id);
	if (value->kept_in)
		word(p, "kept_in=%u", value->kept_in);
	word_if(p, "cut", ir_is_cut(p->function, value));
	word_if(p, "split_cause", value == p->function->split_cause);
	word_if(p, "first_double", value == p->function->first_double);
#define HAZARD(name) word_if(p, #name, value == hazards->name)
	HAZARD(warp_operation);
	HAZARD(lock_step);
	HAZARD(partial_barrier);
	HAZARD(partial_warp_operation);
	HAZARD(branched_sync);
	HAZARD(rendezvous);
	HAZARD(parting_write);
	HAZARD(awaited_write);
#undef HAZARD
}

static void
print_value(struct printer *p, const struct ir_value *value)
{
	const struct ir_block *block = value->block;

	fputc('\t', p->out);
	if (value->type != IR_VOID)
		fprintf(p->out, "v%u = %s ", value->id,
		    ir_type_name(value->type));
	print_operation(value, p->out);
	if (value->op == IR_PHI)
		print_phi_operands(value, p->out);
	for (unsigned i = 0; value->op != IR_PHI && i < value->count; i++) {
		fputs(i ? ", " : " ", p->out);
		print_operand(value->operands[i], p->out);
	}
	for (unsigned i = 0; value == block->last && i < block->succ_count; i++)
		fprintf(p->out, "%s b%u", value->count ? "," : "",
		    block->succs[i]->index);
	print_attributes(p, value);

	p->opening = " ; ";
	if (p->notes & IR_NOTE_SPACES && value->space)
		word(p, "%s", ir_name_of(ir_space_names, value->space));
	if (p->notes & IR_NOTE_SHAPES && value->type != IR_VOID) {
		word(p, "%s", ir_name_of(ir_shape_names, value->shape.kind));
		number_if_any(p, "stride", (uint64_t)value->shape.stride);
	}
	if (p->notes & IR_NOTE_OTHERS)
		note_roles(p, value);
	fputc('\n', p->out);
}

static void
print_label(struct printer *p, const struct ir_block *block)
{
	const struct ir_function *function = p->function;

	fprintf(p->out, "b%u:", block->index);
	p->opening = " ; ";
	if (p->notes & IR_NOTE_ORDER && block->dominator)
		word(p, "dominator=b%u", block->dominator->index);
	if (p->notes & IR_NOTE_ORDER && block->loop)
		word(p, "loop=b%u", block->loop->header->index);
	if (p->notes & IR_NOTE_SCHEDULE) {
		word_if(p, "collects", block->collects);
		IR_EACH_BLOCK(other, function)
			if (bits_have(block->parked, other->index))
				word(p, "parked=b%u", other->index);
		word_if(p, "some_returned",
		    bits_have(block->parked, function->blocks.count));
	}
	if (p->notes & IR_NOTE_OTHERS) {
		word_if(p, "suspended", block->suspended);
		word_if(p, "trial",
		    function->trial && function->trial->reaches[block->index]);
		for (unsigned i = 0; i < function->phases.count; i++) {
			const struct ir_phase *phase =
			    function->phases.items[i];

			if (phase->reaches[block->index])
				word(p, "phase=%u%s%s", i,
				    phase->abreast ? ",abreast" : "",
				    phase->fetches ? ",fetches" : "");
		}
	}
	fputc('\n', p->out);
}

static void
print_object(struct printer *p, const struct ir_object *object)
{
	fprintf(p->out, "object.%u %s (size=%" PRIu64 " align=%u)", object->id,
	    ir_name_of(ir_object_kind_names, object->kind), object->size,
	    object->alignment);
	p->opening = " ; ";
	if (p->notes & IR_NOTE_OTHERS) {
		word_if(p, "unused",
		    p->function->known & IR_FACT_PLACES && !object->used);
		word_if(p, "in_frame", object->in_frame);
		word_if(p, "interleaved", object->interleaved);
		number_if_any(p, "offset", object->offset);
	}
	fputc('\n', p->out);
}

static void
note_results(struct printer *p)
{
	const struct ir_function *function = p->function;

	p->opening = "; ";
#define FLAG(name) word_if(p, #name, function->name)
#define NUMBER(name) number_if_any(p, #name, function->name)
	FLAG(waits);
	NUMBER(deferred_size);
	NUMBER(deferred_real_size);
	FLAG(has_inputs);
	NUMBER(apart_words);
	NUMBER(shared_size);
	NUMBER(frame_size);
	NUMBER(private_size);
	FLAG(in_step);
	NUMBER(constant_start);
	NUMBER(constant_size);
	FLAG(seamless);
	NUMBER(allocation_limit);
	FLAG(prefers_scalars);
	FLAG(prefers_narrow_vectors);
	FLAG(prefers_wide_vectors);
	FLAG(by_rows);
	NUMBER(access_sizes);
#undef FLAG
#undef NUMBER
	word_if(p, "uses:", function->uses);
	print_flags(p, ir_use_names, function->uses);
	if (!p->opening)
		fputc('\n', p->out);
}

void
ir_print(const struct ir_function *function, unsigned notes, FILE *out)
{
	struct printer p = {function, notes, out, NULL};

	if (!(function->known & IR_FACT_SHAPES))
		p.notes &= ~(IR_NOTE_SHAPES | IR_NOTE_SCHEDULE);
	fprintf(out, "kernel %s %s %s", function->name,
	    ir_name_of(ir_style_names, function->style),
	    ir_name_of(ir_grouping_names, function->grouping));
	word_if(&p, ir_name_of(ir_probe_names, function->probes),
	    function->probes);
	if (function->part_size)
		word(&p, "parts %u", function->part_size);
	fputc('\n', out);
	if (notes & IR_NOTE_OTHERS)
		note_results(&p);
	for (unsigned i = 0; i < function->objects.count; i++)
		print_object(&p, function->objects.items[i]);
	IR_EACH_BLOCK(block, function) {
		print_label(&p, block);
		IR_EACH_IN(value, block)
			print_value(&p, value);
	}
	fputc('\n', out);
}
