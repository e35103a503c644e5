/*
 * Parse PTX statements, and translate each as it is read: scopes, register
 * declarations, labels, guards and instructions.  The text is as LLVM keeps it,
 * with $N for an operand of the asm statement.
 */
#include "config.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/ptx/ptx.h"

#define MAX_DEPTH 64

/*
 * With a count, it stands for name0, name1 and so on, each made on first use.
 */
struct declaration {
	const char *name;
	LLVMTypeRef type;
	unsigned long count;
	struct table allocas; /* by 1 + the number */
};

struct label {
	const char *name;
	LLVMBasicBlockRef block;
	bool placed;
};

static void
skip_space(struct ptx *p)
{
	for (;;) {
		const char *end;

		p->next += strspn(p->next, " \t\r\n\f\v");
		if (has_prefix(p->next, "//"))
			p->next += strcspn(p->next, "\n");
		else if (has_prefix(p->next, "/*") &&
		    (end = strstr(p->next + 2, "*/")))
			p->next = end + 2;
		else
			return;
	}
}

static bool
accept(struct ptx *p, char c)
{
	skip_space(p);
	if (*p->next != c || p->failure.data)
		return false;
	p->next++;
	return true;
}

static void
fail_here(struct ptx *p)
{
	if (*p->next)
		ptx_fail(p, "cannot parse the PTX at '%.*s'",
		    (int)strcspn(p->next + 1, ";\n") + 1, p->next);
	else
		ptx_fail(p, "the PTX ends inside a statement");
}

static void
expect(struct ptx *p, char c)
{
	if (!accept(p, c))
		fail_here(p);
}

/* LLVM writes a dollar twice, and %= as ${:uid}. */
static size_t
letter_length(const char *at)
{
	if (has_prefix(at, "$$") || has_prefix(at, "::"))
		return 2;
	if (has_prefix(at, "${:uid}"))
		return strlen("${:uid}");
	return *at && (isalnum((unsigned char)*at) || strchr("_%.", *at));
}

/* A name, or an opcode with its modifiers. */
static char *
parse_word(struct ptx *p)
{
	skip_space(p);

	const char *start = p->next;

	while (letter_length(p->next))
		p->next += letter_length(p->next);
	if (p->next == start)
		fail_here(p);
	return arena_copy(&p->program->arena, start, (size_t)(p->next - start));
}

LLVMValueRef
ptx_new_register(const struct ptx *p, LLVMTypeRef type)
{
	LLVMBuilderRef b = LLVMCreateBuilderInContext(p->program->context);
	LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(p->function);

	LLVMPositionBuilder(b, entry, LLVMGetFirstInstruction(entry));

	LLVMValueRef alloca = LLVMBuildAlloca(b, type, "");

	LLVMBuildStore(b, LLVMConstNull(type), alloca);
	LLVMDisposeBuilder(b);
	return alloca;
}

static LLVMValueRef
find_register(struct ptx *p, const char *name)
{
	for (unsigned i = p->registers.count; i--;) {
		struct declaration *d = p->registers.items[i];

		if (!has_prefix(name, d->name))
			continue;

		const char *rest = name + strlen(d->name);
		unsigned long number = strtoul(rest, NULL, 10);

		if (d->count ? !*rest || rest[strspn(rest, "0123456789")] ||
			    number >= d->count
			     : *rest != '\0')
			continue;

		const void *key = (const void *)(uintptr_t)(number + 1);

		if (!table_get(&d->allocas, key))
			table_put(&p->program->arena, &d->allocas, key,
			    ptx_new_register(p, d->type));
		return table_get(&d->allocas, key);
	}
	return NULL;
}

static struct label *
find_label(struct ptx *p, const char *name)
{
	struct label *label;

	for (unsigned i = 0; i < p->labels.count; i++) {
		label = p->labels.items[i];
		if (!strcmp(label->name, name))
			return label;
	}
	label = ARENA_NEW(&p->program->arena, struct label, 1);
	*label = (struct label){name, llvm_new_block(p->function), false};
	list_add(&p->program->arena, &p->labels, label);
	return label;
}

LLVMBasicBlockRef
ptx_label(struct ptx *p, const char *name)
{
	return find_label(p, name)->block;
}

static void
place_label(struct ptx *p, const char *name)
{
	struct label *label = find_label(p, name);

	if (label->placed) {
		ptx_fail(p, "the PTX label '%s' appears twice", name);
		return;
	}
	label->placed = true;
	LLVMBuildBr(p->b, label->block);
	llvm_begin(p->b, label->block);
}

/* 0f and 0d give the bits of a float and a double. */
static LLVMValueRef
parse_number(struct ptx *p, bool negative)
{
	LLVMContextRef context = p->program->context;
	const char *start = p->next;
	int prefix = *start == '0' ? tolower((unsigned char)start[1]) : 0;
	char *end;
	uint64_t bits;

	if (prefix == 'f' || prefix == 'd') {
		unsigned width = prefix == 'f' ? 32 : 64;

		bits = strtoull(start + 2, &end, 16) ^
		    (uint64_t)negative << (width - 1);
		p->next = end;
		return LLVMConstBitCast(
		    LLVMConstInt(LLVMIntTypeInContext(context, width), bits,
			false),
		    ptx_llvm_type(p, (struct ptx_type){'f', width}));
	}
	bits = prefix == 'b' ? strtoull(start + 2, &end, 2)
			     : strtoull(start, &end, 0);
	if (*end && strchr(".eE", *end)) {
		double real = strtod(start, &end);

		p->next = end;
		return LLVMConstReal(LLVMDoubleTypeInContext(context),
		    negative ? -real : real);
	}
	p->next = end + (*end == 'U');
	return LLVMConstInt(LLVMInt64TypeInContext(context),
	    negative ? -bits : bits, false);
}

static LLVMValueRef
parse_bound(struct ptx *p)
{
	char *end;
	unsigned long index = strtoul(p->next + 1, &end, 10);

	p->next = end;
	if (index < p->bound.count)
		return p->bound.items[index];
	ptx_fail(p, "the asm statement has no operand %lu", index);
	return ptx_new_register(p, ptx_llvm_type(p, PTX_U32));
}

static struct ptx_operand *
parse_simple(struct ptx *p)
{
	struct ptx_operand *o =
	    ARENA_NEW(&p->program->arena, struct ptx_operand, 1);
	bool negative = accept(p, '-');

	o->negated = accept(p, '!');
	skip_space(p);
	if (isdigit((unsigned char)*p->next)) {
		o->kind = PTX_CONSTANT;
		o->value = parse_number(p, negative);
	} else if (negative) {
		fail_here(p);
	} else if (*p->next == '$' && isdigit((unsigned char)p->next[1])) {
		o->kind = PTX_REGISTER;
		o->value = parse_bound(p);
	} else {
		o->name = parse_word(p);
		o->value = find_register(p, o->name);
		if (o->value || strcmp(o->name, "_") != 0)
			o->kind = o->value ? PTX_REGISTER : PTX_NAME;
	}
	return o;
}

static struct ptx_operand *
parse_operand(struct ptx *p)
{
	bool address = accept(p, '[');
	struct ptx_operand *o;

	if (!address && !accept(p, '{')) {
		o = parse_simple(p);
		if (accept(p, '|'))
			o->second = parse_simple(p);
		return o;
	}
	o = ARENA_NEW(&p->program->arena, struct ptx_operand, 1);
	o->kind = address ? PTX_ADDRESS : PTX_VECTOR;
	do
		list_add(&p->program->arena, &o->parts, parse_simple(p));
	while (accept(p, address ? '+' : ',') ||
	    (address && *p->next == '-' && !p->failure.data));
	expect(p, address ? ']' : '}');
	return o;
}

static bool
is_type(const char *word, struct ptx_type *type)
{
	static const char *const widths[] = {"8", "16", "32", "64"};

	*type = PTX_PRED;
	if (!strcmp(word, "pred"))
		return true;
	for (unsigned i = *word == 'f' ? 2 : 0; *word && i < 4; i++) {
		*type = (struct ptx_type){*word, 8U << i};
		if (strchr("bsuf", *word) && !strcmp(word + 1, widths[i]))
			return true;
	}
	return false;
}

static void
parse_declaration(struct ptx *p, const char *rest)
{
	struct ptx_type type;

	if (!*rest)
		rest = parse_word(p);
	if (*rest != '.' || !is_type(rest + 1, &type)) {
		ptx_fail(p, "this type of PTX register is not supported: %s",
		    rest);
		return;
	}
	do {
		struct declaration *d =
		    ARENA_NEW(&p->program->arena, struct declaration, 1);
		char *end;

		d->name = parse_word(p);
		d->type = ptx_llvm_type(p, type);
		if (accept(p, '<')) {
			d->count = strtoul(p->next, &end, 10);
			p->next = end;
			expect(p, '>');
		}
		list_add(&p->program->arena, &p->registers, d);
	} while (accept(p, ','));
	expect(p, ';');
}

static void
split_opcode(struct ptx *p, char *word)
{
	struct ptx_instruction *in = &p->instruction;
	struct ptx_type type;

	*in = (struct ptx_instruction){.text = arena_copy(&p->program->arena,
					   word, strlen(word)),
	    .opcode = word};
	for (char *dot = strchr(word, '.'); dot;) {
		*dot = '\0';
		word = dot + 1;
		if ((dot = strchr(word, '.')))
			*dot = '\0';
		if (in->type_count < 3 && is_type(word, &type))
			in->types[in->type_count++] = type;
		else
			list_add(&p->program->arena, &in->modifiers, word);
	}
}

static const struct ptx_opcode *
find_opcode(const struct ptx_instruction *in)
{
	static const struct ptx_opcode *const tables[] = {ptx_integer_opcodes,
	    ptx_bit_opcodes, ptx_real_opcodes, ptx_move_opcodes,
	    ptx_memory_opcodes, ptx_thread_opcodes};

	for (size_t i = 0; i < COUNT_OF(tables); i++)
		for (const struct ptx_opcode *row = tables[i]; row->name; row++)
			if (!strcmp(row->name, in->opcode) &&
			    (in->type_count ? strchr(row->kinds,
						  in->types[0].kind) != NULL
					    : !*row->kinds))
				return row;
	return NULL;
}

static void
parse_instruction(struct ptx *p, char *word)
{
	struct ptx_instruction *in = &p->instruction;

	split_opcode(p, word);

	const struct ptx_opcode *row = find_opcode(in);

	if (!row) {
		ptx_unsupported(p);
		return;
	}
	skip_space(p);
	if (*p->next != ';')
		do
			list_add(&p->program->arena, &in->operands,
			    parse_operand(p));
		while (accept(p, ','));
	expect(p, ';');
	if (p->failure.data)
		return;
	row->translate(p, row->variant);
	if (in->modifiers.count)
		ptx_unsupported(p);
	if (in->operands_used != in->operands.count)
		ptx_fail(p, "the PTX instruction '%s' has too many operands",
		    in->text);
}

static void
parse_guarded(struct ptx *p)
{
	LLVMValueRef guard = ptx_read(p, parse_simple(p), PTX_PRED);
	LLVMBasicBlockRef body = llvm_new_block(p->function);
	LLVMBasicBlockRef rest = llvm_new_block(p->function);

	LLVMBuildCondBr(p->b, guard, body, rest);
	llvm_begin(p->b, body);
	parse_instruction(p, parse_word(p));
	LLVMBuildBr(p->b, rest);
	llvm_begin(p->b, rest);
}

static void
parse_statement(struct ptx *p)
{
	if (accept(p, '@')) {
		parse_guarded(p);
		return;
	}

	char *word = parse_word(p);

	if (accept(p, ':')) {
		place_label(p, word);
		return;
	}
	if (has_prefix(word, ".reg"))
		parse_declaration(p, word + strlen(".reg"));
	else if (!strcmp(word, ".pragma"))
		p->next += strcspn(p->next, ";");
	else if (*word == '.')
		ptx_fail(p, "this PTX directive is not supported: %s", word);
	else
		parse_instruction(p, word);
}

void
ptx_translate(struct ptx *p, const char *text)
{
	unsigned outer[MAX_DEPTH], depth = 0;

	p->next = text;
	for (skip_space(p); *p->next && !p->failure.data; skip_space(p)) {
		if (depth < MAX_DEPTH && accept(p, '{'))
			outer[depth++] = p->registers.count;
		else if (accept(p, '}'))
			p->registers.count = depth ? outer[--depth] : 0;
		else if (!accept(p, ';'))
			parse_statement(p);
	}
	for (unsigned i = 0; i < p->labels.count; i++) {
		const struct label *label = p->labels.items[i];

		if (!label->placed)
			ptx_fail(p,
			    "the PTX label '%s' is not in this asm statement",
			    label->name);
	}
}
