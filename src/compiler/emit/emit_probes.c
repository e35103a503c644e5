/*
 * Print the probes of an instrumented kernel: the table of its sites, and the
 * calls to the files of cl/probes/.  Under check, an access runs only
 * for the lanes that its probe lets through; the others read zero.
 */
#include "config.h"

#include <inttypes.h>
#include <string.h>

#include "compiler/emit/emit.h"
#include "image/probe.h"

/* The user calls "f(int*)::tile" tile, and "sums.i" sums. */
static void
describe_object(struct strbuf *text, const struct site *site)
{
	const struct ir_object *object = site->object;
	const char *name = object && object->name ? object->name
	    : site->variable			  ? site->variable
						  : "";
	const char *colon = strrchr(name, ':');

	name = colon ? colon + 1 : name;
	strbuf_printf(text, "%" PRIu64 "\t%.*s\t",
	    object && object->kind != IR_OBJECT_DYNAMIC_SHARED ? object->size
							       : 0,
	    (int)strcspn(name, "."), name);
}

static void
describe_site(struct strbuf *text, const struct site *site)
{
	strbuf_printf(text, "%s\t%u\t%u\t",
	    ir_name_of(ir_site_kind_names, site->kind), site->location.line,
	    site->width ? site->width : site->size);
	if (site->mix) {
		strbuf_printf(text, "0\t");
		for (int i = 0; i < PROBE_CLASS_COUNT; i++)
			strbuf_printf(text, " %u", site->mix[i]);
		strbuf_printf(text, "\t");
	} else {
		describe_object(text, site);
	}
	for (const char *at = site->location.file ? site->location.file : "?";
	    *at; at++)
		strbuf_add(text, *at == '\n' ? " " : at, 1);
	strbuf_add(text, "\n", 1);
}

/* As hp_site in cl/probes/probe.cl. */
static void
emit_site(struct emitter *e, const struct site *site)
{
	const struct ir_object *object = site->object;
	bool spread = object && object->interleaved;
	bool framed = object && object->kind == IR_OBJECT_PRIVATE && !spread;

	emit(e, " \\\n\t{%d, %d, %u, %u, %u, %d, %d, %d, %u, %u, ", site->kind,
	    site->space, site->size, site->width, site->inset,
	    site->is_volatile, site->may_race, spread, site->twin, site->word);
	if (object && object->kind != IR_OBJECT_DYNAMIC_SHARED)
		emit(e, "%" PRIu64 "%s, ", object->size,
		    spread ? " * HD_LANES" : "");
	else
		emit(e, "0, ");
	emit(e, "%" PRIu64 ", %" PRIu64 "ul},",
	    framed && e->vector ? e->function->frame_size : 0, site->addend);
}

char *
emit_sites(struct emitter *e)
{
	const struct list *sites = &e->function->sites;
	struct strbuf text = {0};
	/* check follows shared memory in pieces as small as any access. */
	unsigned grain = sizeof(uint64_t);

	emit(e, "#define HP_SITE_COUNT %u\n#define HP_SITES", sites->count + 1);
	for (unsigned i = 0; i < sites->count; i++) {
		const struct site *site = sites->items[i];

		emit_site(e, site);
		describe_site(&text, site);
		if ((site_may_be_shared(site)) && site->size < grain)
			grain = site->size;
	}
	emit(e, " {0}\n#define HP_GRAIN %u\n", grain);
	return text.data ? heap_copy(text.data) : NULL;
}

/* Where the site's object starts; for lane 0, if each lane has its own. */
static void
emit_base(struct emitter *e, const struct site *site)
{
	if (site->object)
		emit_value(e,
		    &(struct ir_value){.op = IR_OBJECT,
			.object = site->object});
	else
		emit(e, site->space == IR_SHARED ? "SHARED(0)" : "0");
}

/* Writes of one value do not race, so the probe gets a write's bits. */
static void
emit_stored_bits(struct emitter *e, const struct ir_value *probe)
{
	const struct site *site = probe->site;

	if (probe->count == 1) {
		emit(e, "0");
		return;
	}
	emit(e, "HP_BITS(%s, ",
	    emit_type_name(ir_integer_type(site->size), false, e->vector));
	emit_template(e, probe, "$1)", e->vector);
}

/* gN holds the lanes that site N lets through. */
static void
emit_check(struct emitter *e, const struct ir_value *probe)
{
	const struct ir_value *pointer = probe->operands[0];
	bool ramp = pointer->op == IR_RAMP && pointer->block == probe->block;
	bool regular = ramp || (e->vector && !emit_as_vector(e, pointer));

	emit(e, "\tuint g%u = HP_%s(%u, ", probe->site->id,
	    regular ? "RAMP" : "EACH", probe->site->id);
	emit_base(e, probe->site);
	emit(e, ", ");
	emit_value(e, ramp ? pointer->operands[0] : pointer);
	if (regular)
		emit(e, ", %" PRId64, ramp ? ir_stride(pointer) : 0);
	emit(e, ", ");
	emit_stored_bits(e, probe);
	emit(e, ");\n");
}

static void
emit_guarded(struct emitter *e, const struct ir_value *access,
    void (*plain)(struct emitter *e, const struct ir_value *value))
{
	struct ir_value bare = *access;
	unsigned site = access->site->id;

	bare.site = NULL;
	bare.flags &= ~IR_SAVED;
	if (access->uses) {
		emit(e, "\t");
		emit_declaration(e, access, 'x');
		emit(e, " = 0;\n");
	}
	emit(e, "\tif (HD_LIKELY(g%u)) {\n\tuint mask = g%u;\n", site, site);
	plain(e, &bare);
	if (!access->uses) {
		emit(e, "\t}\n");
		return;
	}
	emit(e, "\tx%u = v%u;\n\t}\n", access->id, access->id);
	emit_begin(e, access);
	if (emit_as_vector(e, access))
		emit(e, "HP_RESULT(%s, g%u, x%u)",
		    emit_type_name(ir_integer_type(ir_size(access->type)), true,
			true),
		    site, access->id);
	else
		emit(e, "x%u", access->id);
	emit_end(e, access);
}

void
emit_probed(struct emitter *e, const struct ir_value *value,
    void (*plain)(struct emitter *e, const struct ir_value *value))
{
	const struct site *site = value->site;
	bool checks = e->function->probes == PROBES_CHECK;

	if (value->op != IR_PROBE) {
		emit_guarded(e, value, plain);
		return;
	}
	if (checks && site_is_access(site)) {
		emit_check(e, value);
		return;
	}
	/* One lane at a time, there is no warp to count. */
	if ((!checks && !e->vector) || site->kind == SITE_DECLARATION)
		return;
	emit(e, "\thp_%s(HP_WORKER, %u, HP_THREAD, HP_MASK",
	    site_is_access(site) ? "request"
				 : ir_name_of(ir_site_kind_names, site->kind),
	    site->id);
	if (value->count)
		emit_template(e, value, ", $0", e->vector);
	if (site->kind == SITE_USE)
		emit(e, ", %u", site->declaration->id);
	if (site->kind == SITE_SHUFFLE) {
		emit(e, ", %s",
		    ir_name_of(ir_mode_names(IR_SHUFFLE), site->shuffle));
		emit_template(e, value, ", $1, $2", e->vector);
	}
	emit(e, site->kind == SITE_START ? ", HP_BLOCK);\n" : ");\n");
}

void
emit_trip(struct emitter *e, const struct ir_block *block)
{
	if (!block->loop || block->loop->header != block)
		return;

	const char *own = e->function->location.file;
	struct ir_location at = block->last->location;

	/* The runtime knows no file but the kernel's. */
	if (own && at.file && strcmp(own, at.file) == 0)
		emit(e, "\tHD_TRIP(%u);\n", at.line);
}
