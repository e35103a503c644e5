/*
 * PTX's declarations of registers, parameters and variables.
 *
 *	.visible .global .align 8 .u64 table[2] = {0, generic(other) + 4};
 *
 * A parameter of a call and a .local variable are allocas, and the rest of memory
 * is LLVM's variables, in clang's address spaces.
 */
#include "config.h"

#include <string.h>

#include "compiler/ptx/ptx.h"

/* In the order of enum ptx_space. */
#define SPACES "reg param local shared global const"
#define MAX_ALIGNMENT (1 << 16)
#define MAX_VARIABLE_SIZE ((uint64_t)1 << 32)

/* The compiler gives these a meaning of its own, which PTX does not. */
const char *
ptx_symbol_name(const char *name)
{
	return ptx_find_word("threadIdx blockIdx blockDim gridDim", name,
		   strlen(name)) >= 0 ||
		has_prefix(name, "__heddle") || strchr(name, '.')
	    ? str_format("$%s", name)
	    : name;
}

static uint64_t
element_size(const struct ptx_variable *v)
{
	return (v->type.width + 7) / 8;
}

/* After .ptr come the space and the alignment of what a parameter points to. */
static void
scan_qualifiers(struct ptx *p, struct ptx_variable *v)
{
	for (bool is_pointer = false; !p->failure.data;) {
		int word = ptx_scan_directive(p, "align v2 v4 ptr attribute");

		if (!word) {
			unsigned alignment =
			    (unsigned)ptx_scan_count(p, MAX_ALIGNMENT);

			if (!alignment || alignment & (alignment - 1))
				ptx_fail(p,
				    "a PTX alignment must be a power of two");
			else if (!is_pointer)
				v->alignment = alignment;
		} else if (word == 1 || word == 2) {
			v->lanes = 2 * (uint64_t)word;
		} else if (word == 3) {
			is_pointer = true;
			ptx_scan_directive(p, SPACES);
		} else if (word == 4) {
			ptx_expect(p, '(');
			v->is_managed = ptx_scan_directive(p, "managed") >= 0;
			ptx_expect(p, ')');
		} else if (v->type.kind || !ptx_scan_type(p, &v->type)) {
			break;
		}
	}
	if (!v->type.kind || *p->next == '.')
		ptx_fail(p, "this PTX type is not supported: %s",
		    ptx_scan_word(p));
	if (v->lanes > 1 && v->space == PTX_IN_REGISTER)
		ptx_fail(p, "a PTX register that is a vector is not supported");
}

static void
scan_name(struct ptx *p, struct ptx_variable *v)
{
	v->name = ptx_scan_word(p);
	v->count = v->lanes;
	v->is_array = v->lanes > 1;
	if (v->space == PTX_IN_REGISTER && ptx_accept(p, '<')) {
		v->is_array = true;
		v->count = ptx_scan_count(p, UINT32_MAX);
		ptx_expect(p, '>');
	}
	while (v->space != PTX_IN_REGISTER && ptx_accept(p, '[')) {
		v->is_array = true;
		if (ptx_accept(p, ']')) {
			v->count = 0;
			continue;
		}
		v->count *= ptx_scan_count(p, UINT32_MAX);
		if (v->count > MAX_VARIABLE_SIZE / element_size(v))
			ptx_fail(p, "'%s' is too large: the limit is 4 GiB",
			    v->name);
		ptx_expect(p, ']');
	}
}

bool
ptx_scan_variable(struct ptx *p, struct ptx_variable *v)
{
	int space = ptx_scan_directive(p, SPACES);

	if (space < 0)
		return false;
	v->space = (enum ptx_space)space;
	v->lanes = 1;
	scan_qualifiers(p, v);
	if (p->failure.data)
		v->type = PTX_U32;
	if (!v->alignment)
		v->alignment = (unsigned)(element_size(v) * v->lanes);
	scan_name(p, v);
	return true;
}

LLVMTypeRef
ptx_variable_type(const struct ptx *p, const struct ptx_variable *v)
{
	LLVMTypeRef type = ptx_llvm_type(p, v->type);

	return v->is_array ? LLVMArrayType2(type, v->count) : type;
}

LLVMValueRef
ptx_define_local(struct ptx *p, const struct ptx_variable *v)
{
	LLVMValueRef home = ptx_new_register(p, ptx_variable_type(p, v));

	if (v->space != PTX_IN_REGISTER)
		LLVMSetAlignment(home, v->alignment);
	if (v->space == PTX_IN_LOCAL)
		LLVMSetValueName2(home, v->name, strlen(v->name));
	ptx_declare(p, v->name,
	    v->space == PTX_IN_REGISTER ? PTX_REGISTER : PTX_SYMBOL, home);
	return home;
}

/* A number, or the address of a variable or function. */
static LLVMValueRef
scan_element(struct ptx *p, struct ptx_type type)
{
	struct ptx_operand o = {.kind = PTX_CONSTANT,
	    .value = ptx_scan_number(p)};

	if (o.value)
		return ptx_read(p, &o, type);
	o.name = ptx_scan_word(p);
	if (!strcmp(o.name, "generic") && ptx_accept(p, '(')) {
		o.name = ptx_scan_word(p);
		ptx_expect(p, ')');
	}
	ptx_resolve(p, &o);
	if (ptx_accept(p, '+'))
		o.offset = (int64_t)ptx_scan_count(p, UINT64_MAX);
	if (o.kind == PTX_SYMBOL && LLVMIsAGlobalValue(o.value) &&
	    type.width == 64 && type.kind != 'f')
		return ptx_cast(p, ptx_symbol_pointer(p, &o),
		    ptx_llvm_type(p, type), false);
	ptx_fail(p, "'%s' is not an address that can be this variable's value",
	    o.name);
	return LLVMConstNull(ptx_llvm_type(p, type));
}

/* The rows of an array have braces of their own, and must then be full. */
static struct list
scan_elements(struct ptx *p, const struct ptx_variable *v)
{
	struct list elements = {0};
	unsigned depth = 0, rows = 0;

	do {
		for (; ptx_accept(p, '{'); depth++)
			rows += depth > 0;
		list_add(&p->program->arena, &elements,
		    scan_element(p, v->type));
		while (depth && ptx_accept(p, '}'))
			depth--;
	} while (depth && ptx_accept(p, ','));
	if (depth)
		ptx_fail_here(p);
	if (v->count &&
	    (elements.count > v->count || (rows && elements.count != v->count)))
		ptx_fail(p, "'%s' has the wrong number of initial values",
		    v->name);
	return elements;
}

/* The values given, and then zeros, which thus take no room here. */
static LLVMValueRef
scan_initial_value(struct ptx *p, const struct ptx_variable *v)
{
	LLVMTypeRef type = ptx_llvm_type(p, v->type);

	if (v->space == PTX_IN_SHARED)
		return LLVMGetUndef(ptx_variable_type(p, v));
	if (!ptx_accept(p, '='))
		return LLVMConstNull(ptx_variable_type(p, v));

	struct list given = scan_elements(p, v);
	LLVMValueRef parts[] = {LLVMConstArray2(type,
				    (LLVMValueRef *)given.items, given.count),
	    LLVMConstNull(LLVMArrayType2(type,
		v->count > given.count ? v->count - given.count : 0))};

	return LLVMConstStructInContext(p->program->context, parts, 2, false);
}

static void
define_variable(struct ptx *p, const struct ptx_variable *v)
{
	static const unsigned spaces[] = {[PTX_IN_SHARED] = SHARED_SPACE,
	    [PTX_IN_GLOBAL] = GLOBAL_SPACE,
	    [PTX_IN_CONST] = CONSTANT_SPACE};
	const char *name = ptx_symbol_name(v->name);
	LLVMValueRef initial = v->is_extern ? NULL : scan_initial_value(p, v);

	if (p->module && !p->depth &&
	    (LLVMGetNamedGlobal(p->program->module, name) ||
		LLVMGetNamedFunction(p->program->module, name)))
		ptx_fail(p, "the PTX declares '%s' twice", v->name);
	if (p->failure.data)
		return;

	LLVMValueRef variable = LLVMAddGlobalInAddressSpace(p->program->module,
	    initial ? LLVMTypeOf(initial) : ptx_variable_type(p, v), name,
	    spaces[v->space]);

	LLVMSetAlignment(variable, v->alignment);
	if (initial) {
		LLVMSetInitializer(variable, initial);
		LLVMSetLinkage(variable, v->linkage);
		LLVMSetExternallyInitialized(variable,
		    v->space != PTX_IN_SHARED);
	}
	if (v->is_managed && p->module)
		ptx_note_managed(p, variable);
	ptx_declare(p, v->name, PTX_SYMBOL, variable);
}

void
ptx_define_all(struct ptx *p, struct ptx_variable *v)
{
	while (!p->failure.data) {
		if (v->space >= PTX_IN_SHARED)
			define_variable(p, v);
		else if (!p->function)
			ptx_fail(p, "'%s' can only be declared in a function",
			    v->name);
		else if (v->space == PTX_IN_REGISTER && v->is_array)
			ptx_declare_registers(p, v->name,
			    ptx_llvm_type(p, v->type), v->count);
		else
			ptx_define_local(p, v);
		if (!ptx_accept(p, ','))
			break;
		scan_name(p, v);
	}
	ptx_expect(p, ';');
}
