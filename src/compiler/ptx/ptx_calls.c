/*
 * PTX's calls and returns, and the functions that a module may call without
 * defining them.
 *
 * A scalar is passed as an integer of its width, and an array as a pointer to the
 * caller's copy.  A result that is an array is a pointer too, before the rest.
 */
#include "config.h"

#include <string.h>

#include "compiler/ptx/libdevice.h"
#include "compiler/ptx/ptx.h"

#define LIBRARY_PREFIX "__nv_"

static const struct library_function {
	const char *name;
	unsigned count;
} library[] = {
#define X(name, count) {#name, count},
    LIBDEVICE(X)
#undef X
};

static const struct library_function *
find_in_library(const char *name, size_t length)
{
	for (size_t i = 0; i < COUNT_OF(library); i++)
		if (!ptx_find_word(library[i].name, name, length))
			return &library[i];
	return NULL;
}

const char *
ptx_library_name(const char *function)
{
	size_t length = strcspn(function, "_.");
	const struct library_function *found =
	    find_in_library(function, length);

	return found ? str_format(LIBRARY_PREFIX "%s%s", found->name,
			   has_suffix(function, "f32") ? "f" : "")
		     : NULL;
}

/* The routine for a function of libdevice that has the right type, or null. */
static const char *
library_routine(const struct ptx *p, LLVMValueRef function,
    struct ptx_type *type)
{
	LLVMTypeRef result =
	    LLVMGetReturnType(LLVMGlobalGetValueType(function));

	if (!has_prefix(llvm_name(function), LIBRARY_PREFIX))
		return NULL;

	const char *name = llvm_name(function) + strlen(LIBRARY_PREFIX);
	bool is_single =
	    result == ptx_llvm_type(p, PTX_U32) && has_suffix(name, "f");
	const struct library_function *found =
	    find_in_library(name, strlen(name) - is_single);

	*type = (struct ptx_type){'f', is_single ? 32 : 64};
	return found && LLVMCountParams(function) == found->count &&
		(is_single || result == ptx_llvm_type(p, PTX_U64))
	    ? str_format("library_%s_f%u", found->name, type->width)
	    : NULL;
}

/* vprintf, malloc and free need nothing: the importer knows them. */
void
ptx_provide(struct ptx *p, LLVMValueRef function)
{
	LLVMTypeRef result =
	    LLVMGetReturnType(LLVMGlobalGetValueType(function));
	struct ptx_type type;
	const char *routine = library_routine(p, function, &type);
	bool asserts = !strcmp(llvm_name(function), "__assertfail") &&
	    LLVMCountParams(function) == 5;
	unsigned count = asserts ? 4 : LLVMCountParams(function);
	LLVMValueRef x[4] = {NULL};

	if (!routine && !asserts)
		return;
	LLVMSetLinkage(function, LLVMInternalLinkage);
	llvm_begin(p->b, llvm_new_block(function));
	for (unsigned i = 0; i < count; i++)
		x[i] = ptx_cast(p, LLVMGetParam(function, i),
		    routine	 ? ptx_llvm_type(p, type)
			: i == 2 ? ptx_llvm_type(p, PTX_U32)
				 : ptx_pointer_type(p),
		    false);
	if (routine) {
		LLVMBuildRet(p->b,
		    ptx_cast(p, ptx_call(p, routine, type, x), result, false));
	} else {
		llvm_builtin(p->b, "__heddle_assert_fail", BUILTIN_END,
		    ptx_llvm_type(p, PTX_VOID), x, count);
		LLVMBuildUnreachable(p->b);
	}
}

static bool
is_array(const struct ptx_operand *o)
{
	return o->kind == PTX_SYMBOL &&
	    (LLVMIsAArgument(o->value) ||
		(LLVMIsAAllocaInst(o->value) &&
		    LLVMGetTypeKind(LLVMGetAllocatedType(o->value)) ==
			LLVMArrayTypeKind));
}

/* The bits that a register or a scalar parameter has; zero for anything else. */
static struct ptx_type
scalar_type(const struct ptx *p, const struct ptx_operand *o)
{
	return (struct ptx_type){'u',
	    o->value && LLVMIsAAllocaInst(o->value) && !is_array(o)
		? (unsigned)LLVMSizeOfTypeInBits(p->program->layout,
		      LLVMGetAllocatedType(o->value))
		: 0};
}

/* A constant takes the width of its parameter, if the callee is known. */
static LLVMValueRef
read_argument(struct ptx *p, const struct ptx_operand *o, LLVMValueRef callee,
    unsigned index)
{
	struct ptx_operand plain = *o;
	struct ptx_type type = scalar_type(p, o);

	if (is_array(o))
		return o->value;
	if (type.width)
		plain.kind = PTX_REGISTER;
	else if (LLVMIsAFunction(callee) && index < LLVMCountParams(callee))
		type.width = (unsigned)LLVMSizeOfTypeInBits(p->program->layout,
		    LLVMTypeOf(LLVMGetParam(callee, index)));
	else
		type.width = 64;
	if (o->kind == PTX_CONSTANT && !LLVMIsAConstantInt(o->value) &&
	    type.width >= 32)
		return ptx_cast(p,
		    ptx_read(p, o, (struct ptx_type){'f', type.width}),
		    ptx_llvm_type(p, type), false);
	return ptx_read(p, &plain, type);
}

static struct list
list_at(struct ptx *p, unsigned *index)
{
	if (*index >= p->instruction.operands.count ||
	    ptx_operand(p, *index)->kind != PTX_LIST)
		return (struct list){0};
	return ptx_operand(p, (*index)++)->parts;
}

/* call (result), callee, (arguments), prototype;  and only callee is needed. */
PTX_TRANSLATOR(call)
{
	unsigned index = 0;
	struct list results = list_at(p, &index), values = {0};
	const struct ptx_operand *target = ptx_operand(p, index++);
	struct list arguments = list_at(p, &index);
	struct ptx_operand result = {.kind = PTX_SINK};
	LLVMValueRef callee = ptx_cast(p, ptx_read(p, target, PTX_U64),
	    ptx_pointer_type(p), false);

	ptx_take(p, "uni");
	if (target->kind == PTX_SYMBOL)
		callee = target->value;
	else
		ptx_operand(p, index);
	if (results.count)
		result = *(struct ptx_operand *)results.items[0];
	if (is_array(&result))
		list_add(&p->program->arena, &values, result.value);
	for (unsigned i = 0; i < arguments.count; i++)
		list_add(&p->program->arena, &values,
		    read_argument(p, arguments.items[i], callee, values.count));

	struct ptx_type returned = scalar_type(p, &result);
	LLVMTypeRef type = llvm_signature(ptx_llvm_type(p, returned),
	    (LLVMValueRef *)values.items, values.count);

	if (results.count > 1 ||
	    (target->kind == PTX_SYMBOL &&
		(!LLVMIsAFunction(callee) ||
		    LLVMGlobalGetValueType(callee) != type)))
		ptx_fail(p, "the call does not match the declaration of '%s'",
		    target->name ? target->name : "its function");
	else if (LLVMIsAFunction(callee) &&
	    LLVMGetFunctionCallConv(callee) == LLVMPTXKernelCallConv)
		ptx_fail(p, "'%s' is a kernel, and cannot be called",
		    target->name);
	if (p->failure.data)
		return;

	LLVMValueRef value = LLVMBuildCall2(p->b, type, callee,
	    (LLVMValueRef *)values.items, values.count, "");

	result.kind = PTX_REGISTER;
	if (returned.width)
		ptx_write(p, &result, returned, value);
}

PTX_TRANSLATOR(leave)
{
	ptx_take(p, "uni");
	if (!p->exit) {
		ptx_unsupported(p);
		return;
	}
	LLVMBuildBr(p->b, p->exit);
	LLVMPositionBuilderAtEnd(p->b, llvm_new_block(p->function));
}

const struct ptx_opcode ptx_call_opcodes[] = {
    {"call", call, "", 0},
    {"ret", leave, "", 0},
    {NULL, NULL, NULL, 0},
};
