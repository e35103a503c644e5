/*
 * What PTX's names stand for: registers, variables and labels, each in the scope
 * that declares it and those within.
 */
#include "config.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/ptx/ptx.h"

/* Of the number in a register's name. */
#define MAX_DIGITS 10

struct declaration {
	const void *key;
	struct declaration *hidden; /* an outer one with the same key */
	enum ptx_operand_kind kind;
	LLVMValueRef value;
	/* Numbered registers, each made on first use. */
	LLVMTypeRef type;
	uint64_t count;
	struct table allocas; /* by 1 + the number */
};

struct label {
	const char *name;
	const char *first_use;
	LLVMBasicBlockRef block;
	bool placed;
};

/* LLVM keeps one copy of each string, so its address can be a table's key. */
static const void *
key_of(const struct ptx *p, const char *name, size_t length)
{
	return LLVMMDStringInContext2(p->program->context, name, length);
}

/* So that r and r<4> can both be declared. */
static const void *
numbered_key(const struct ptx *p, const char *name, size_t length)
{
	return (const char *)key_of(p, name, length) + 1;
}

LLVMValueRef
ptx_new_register(const struct ptx *p, LLVMTypeRef type)
{
	LLVMBuilderRef b = LLVMCreateBuilderInContext(p->program->context);
	LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(p->function);

	LLVMPositionBuilder(b, entry, LLVMGetFirstInstruction(entry));

	LLVMValueRef alloca = LLVMBuildAlloca(b, type, "");

	if (LLVMGetTypeKind(type) != LLVMArrayTypeKind)
		LLVMBuildStore(b, LLVMConstNull(type), alloca);
	LLVMDisposeBuilder(b);
	return alloca;
}

static void
add_declaration(struct ptx *p, struct declaration declaration)
{
	struct arena *arena = &p->program->arena;
	struct declaration *d = ARENA_NEW(arena, struct declaration, 1);

	*d = declaration;
	d->hidden = table_get(&p->declarations, d->key);
	table_put(arena, &p->declarations, d->key, d);
	list_add(arena, &p->scopes[p->depth].declarations, d);
}

void
ptx_declare(struct ptx *p, const char *name, enum ptx_operand_kind kind,
    LLVMValueRef value)
{
	add_declaration(p,
	    (struct declaration){.key = key_of(p, name, strlen(name)),
		.kind = kind,
		.value = value});
}

void
ptx_declare_registers(struct ptx *p, const char *name, LLVMTypeRef type,
    uint64_t count)
{
	add_declaration(p,
	    (struct declaration){.key = numbered_key(p, name, strlen(name)),
		.type = type,
		.count = count});
}

static LLVMValueRef
find_numbered(struct ptx *p, const char *name, size_t stem)
{
	struct declaration *d =
	    table_get(&p->declarations, numbered_key(p, name, stem));
	uint64_t number = strtoull(name + stem, NULL, 10);
	const void *key = (const void *)(uintptr_t)(number + 1);

	while (d && number >= d->count)
		d = d->hidden;
	if (d && !table_get(&d->allocas, key))
		table_put(&p->program->arena, &d->allocas, key,
		    ptx_new_register(p, d->type));
	return d ? table_get(&d->allocas, key) : NULL;
}

void
ptx_resolve(struct ptx *p, struct ptx_operand *operand)
{
	const char *name = operand->name;
	size_t length = strlen(name);
	const struct declaration *d =
	    table_get(&p->declarations, key_of(p, name, length));

	if (d) {
		operand->kind = d->kind;
		operand->value = d->value;
		return;
	}
	for (size_t digits = 1; !operand->value && digits <= MAX_DIGITS &&
	    digits <= length && isdigit((unsigned char)name[length - digits]);
	    digits++)
		operand->value = find_numbered(p, name, length - digits);
	if (operand->value)
		operand->kind = PTX_REGISTER;
	else
		operand->kind = strcmp(name, "_") ? PTX_NAME : PTX_SINK;
}

/* Until the scope ends, it may yet be placed in it. */
static struct label *
find_label(struct ptx *p, const char *name)
{
	struct ptx_scope *scope = &p->scopes[p->depth];
	const void *key = key_of(p, name, strlen(name));
	struct label *label = table_get(&scope->labels_by_name, key);

	if (label)
		return label;
	label = ARENA_NEW(&p->program->arena, struct label, 1);
	*label = (struct label){name, p->statement, llvm_new_block(p->function),
	    false};
	table_put(&p->program->arena, &scope->labels_by_name, key, label);
	list_add(&p->program->arena, &scope->labels, label);
	return label;
}

LLVMBasicBlockRef
ptx_label(struct ptx *p, const char *name)
{
	return find_label(p, name)->block;
}

void
ptx_place_label(struct ptx *p, const char *name)
{
	struct label *label = find_label(p, name);

	if (label->placed) {
		ptx_fail(p, "the PTX label '%s' appears twice", name);
		return;
	}
	label->placed = true;
	LLVMBuildBr(p->b, label->block);
	LLVMPositionBuilderAtEnd(p->b, label->block);
}

void
ptx_open_scope(struct ptx *p)
{
	if (p->depth == PTX_MAX_DEPTH)
		ptx_fail(p, "the PTX nests too deeply: the limit is %d levels",
		    PTX_MAX_DEPTH);
	else
		p->depth++;
}

/* A label that the scope only used is that of the scope around it. */
static void
pass_label_out(struct ptx *p, const struct label *label, bool is_outermost)
{
	LLVMBasicBlockRef here = LLVMGetInsertBlock(p->b);

	p->statement = label->first_use;
	if (is_outermost) {
		ptx_fail(p, "the PTX label '%s' is not in this %s", label->name,
		    p->module ? "function" : "asm statement");
		return;
	}
	LLVMPositionBuilderAtEnd(p->b, label->block);
	LLVMBuildBr(p->b, ptx_label(p, label->name));
	LLVMPositionBuilderAtEnd(p->b, here);
}

void
ptx_close_scope(struct ptx *p)
{
	struct ptx_scope scope = p->scopes[p->depth];
	/* A module's own scope is around those of its functions. */
	bool is_outermost = p->depth == (p->module ? 1 : 0);

	p->scopes[p->depth] = (struct ptx_scope){0};
	p->depth -= p->depth > 0;
	for (unsigned i = scope.declarations.count; i--;) {
		const struct declaration *d = scope.declarations.items[i];

		table_put(&p->program->arena, &p->declarations, d->key,
		    d->hidden);
	}
	for (unsigned i = 0; i < scope.labels.count; i++)
		if (!((const struct label *)scope.labels.items[i])->placed)
			pass_label_out(p, scope.labels.items[i], is_outermost);
}
