/*
 * Parse the statements of a function or an asm statement, and translate each as
 * it is read: scopes, declarations, labels, guards and instructions.
 */
#include "config.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/ptx/ptx.h"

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

	o->negated = ptx_accept(p, '!');
	if ((o->value = ptx_scan_number(p))) {
		o->kind = PTX_CONSTANT;
	} else if (!p->module && *p->next == '$' &&
	    isdigit((unsigned char)p->next[1])) {
		o->kind = PTX_REGISTER;
		o->value = parse_bound(p);
	} else {
		o->name = ptx_scan_word(p);
		ptx_resolve(p, o);
	}
	return o;
}

static struct ptx_operand *
parse_parts(struct ptx *p, enum ptx_operand_kind kind, char separator, char end)
{
	struct ptx_operand *o =
	    ARENA_NEW(&p->program->arena, struct ptx_operand, 1);

	o->kind = kind;
	if (kind == PTX_LIST && ptx_accept(p, end))
		return o;
	do
		list_add(&p->program->arena, &o->parts, parse_simple(p));
	while (ptx_accept(p, separator) ||
	    (kind == PTX_ADDRESS && *p->next == '-' && !p->failure.data));
	ptx_expect(p, end);
	return o;
}

static struct ptx_operand *
parse_operand(struct ptx *p)
{
	if (ptx_accept(p, '['))
		return parse_parts(p, PTX_ADDRESS, '+', ']');
	if (ptx_accept(p, '{'))
		return parse_parts(p, PTX_VECTOR, ',', '}');
	if (ptx_accept(p, '('))
		return parse_parts(p, PTX_LIST, ',', ')');

	struct ptx_operand *o = parse_simple(p);

	if (o->kind == PTX_SYMBOL && ptx_accept(p, '+'))
		o->offset = (int64_t)ptx_scan_count(p, UINT64_MAX);
	if (ptx_accept(p, '|'))
		o->second = parse_simple(p);
	return o;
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
		if (in->type_count < COUNT_OF(in->types) &&
		    ptx_is_type(word, strlen(word), &type))
			in->types[in->type_count++] = type;
		else
			list_add(&p->program->arena, &in->modifiers, word);
	}
}

/* After the first, any instruction may have the ordinary types. */
static bool
takes_types(const struct ptx_opcode *row, const struct ptx_instruction *in)
{
	for (unsigned i = 0; i < in->type_count; i++)
		if (!strchr(row->kinds, in->types[i].kind) &&
		    (!i || !strchr("bsufp", in->types[i].kind)))
			return false;
	return in->type_count || !*row->kinds;
}

static const struct ptx_opcode *
find_opcode(const struct ptx_instruction *in)
{
	static const struct ptx_opcode *const tables[] = {ptx_integer_opcodes,
	    ptx_bit_opcodes, ptx_real_opcodes, ptx_move_opcodes,
	    ptx_memory_opcodes, ptx_thread_opcodes, ptx_half_opcodes,
	    ptx_convert_opcodes, ptx_async_opcodes, ptx_matrix_opcodes,
	    ptx_call_opcodes};

	for (size_t i = 0; i < COUNT_OF(tables); i++)
		for (const struct ptx_opcode *row = tables[i]; row->name; row++)
			if (!strcmp(row->name, in->opcode) &&
			    takes_types(row, in))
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
	ptx_skip_space(p);
	if (*p->next != ';')
		do
			list_add(&p->program->arena, &in->operands,
			    parse_operand(p));
		while (ptx_accept(p, ','));
	ptx_expect(p, ';');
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
	LLVMPositionBuilderAtEnd(p->b, body);
	parse_instruction(p, ptx_scan_word(p));
	LLVMBuildBr(p->b, rest);
	LLVMPositionBuilderAtEnd(p->b, rest);
}

static void
parse_directive(struct ptx *p)
{
	struct ptx_variable variable = {.linkage = LLVMInternalLinkage};

	if (ptx_scan_directive(p, "pragma") >= 0)
		ptx_skip_to(p, ';');
	else if (p->module && ptx_scan_directive(p, "loc") >= 0)
		ptx_scan_location(p);
	else if (ptx_scan_variable(p, &variable))
		ptx_define_all(p, &variable);
	else
		ptx_fail(p, "this PTX directive is not supported: %s",
		    ptx_scan_word(p));
}

/*
 * Besides a place, a label may name what an indirect call or jump can reach.  A
 * call's own operands tell us enough.  The targets of a jump are kept in a switch
 * that nothing reaches, for brx to copy.
 */
static void
parse_labelled(struct ptx *p, const char *name)
{
	int kind =
	    ptx_scan_directive(p, "branchtargets callprototype calltargets");

	if (kind) {
		if (kind < 0)
			ptx_place_label(p, name);
		else
			ptx_skip_to(p, ';');
		return;
	}

	LLVMBasicBlockRef here = LLVMGetInsertBlock(p->b);
	LLVMBasicBlockRef target = ptx_label(p, ptx_scan_word(p));

	LLVMPositionBuilderAtEnd(p->b, llvm_new_block(p->function));

	LLVMValueRef table = LLVMBuildSwitch(p->b, ptx_word(p, 0), target, 0);

	for (unsigned i = 1; ptx_accept(p, ','); i++)
		LLVMAddCase(table, ptx_word(p, i),
		    ptx_label(p, ptx_scan_word(p)));
	ptx_declare(p, name, PTX_NAME, table);
	LLVMPositionBuilderAtEnd(p->b, here);
}

static void
parse_statement(struct ptx *p)
{
	if (p->module)
		ptx_locate(p);
	if (*p->next == '.') {
		parse_directive(p);
	} else if (ptx_accept(p, '@')) {
		parse_guarded(p);
	} else {
		char *word = ptx_scan_word(p);

		if (ptx_accept(p, ':'))
			parse_labelled(p, word);
		else
			parse_instruction(p, word);
	}
}

/* One asm statement may open a scope, and another close it. */
void
ptx_translate(struct ptx *p)
{
	for (ptx_skip_space(p); *p->next && !p->failure.data;
	    ptx_skip_space(p)) {
		p->statement = p->next;
		if (ptx_accept(p, '{'))
			ptx_open_scope(p);
		else if (ptx_accept(p, '}'))
			ptx_close_scope(p);
		else if (!ptx_accept(p, ';'))
			parse_statement(p);
		if (p->module && !p->depth)
			return;
	}
	if (p->module)
		ptx_fail(p, "the PTX ends inside a function");
	for (unsigned i = p->depth + 1; i-- && !p->failure.data;)
		ptx_close_scope(p);
}
