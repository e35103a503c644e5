/*
 * Import types, and the values that are not instructions: constants, addresses
 * of variables, and parameters.  These are made afresh at each use, so they are
 * never live across a barrier.
 */
#include "config.h"

#include <string.h>

#include "compiler/import/import.h"

/* Of threadIdx and its kin: three 32-bit numbers. */
#define INDEX_SIZE 12

struct ir_value *
refuse(struct importer *im, enum ir_type type, const char *what,
    const char *detail)
{
	if (detail)
		report(im->program, im->b.location, "%s: %s", what, detail);
	else
		report(im->program, im->b.location, "%s", what);
	return ir_leaf(&im->b, IR_UNDEFINED, type, 0);
}

unsigned
width_of(LLVMValueRef value)
{
	LLVMTypeRef type = LLVMTypeOf(value);

	return LLVMGetTypeKind(type) == LLVMIntegerTypeKind
	    ? LLVMGetIntTypeWidth(type)
	    : 64;
}

enum ir_type
scalar_type(struct importer *im, LLVMTypeRef type)
{
	unsigned width;

	switch (LLVMGetTypeKind(type)) {
	case LLVMVoidTypeKind:
		return IR_VOID;
	case LLVMFloatTypeKind:
		return IR_F32;
	case LLVMDoubleTypeKind:
		return IR_F64;
	case LLVMPointerTypeKind:
		return IR_POINTER;
	case LLVMIntegerTypeKind:
		width = LLVMGetIntTypeWidth(type);
		if (width <= 64)
			return width == 1 ? IR_BOOL
					  : ir_integer_type((width + 7) / 8);
		break;
	default:
		break;
	}

	char *name = LLVMPrintTypeToString(type);

	refuse(im, IR_VOID, "arithmetic on this type is not supported", name);
	LLVMDisposeMessage(name);
	return IR_I64;
}

static void
add_member(struct importer *im, struct list *members, enum ir_type type,
    uint64_t size, uint64_t offset)
{
	struct member *member = ARENA_NEW(im->arena, struct member, 1);

	*member = (struct member){type, (unsigned)size, offset};
	list_add(im->arena, members, member);
}

static void
add_members(struct importer *im, LLVMTypeRef type, uint64_t offset,
    struct list *members)
{
	LLVMTargetDataRef layout = im->program->layout;
	LLVMTypeKind kind = LLVMGetTypeKind(type);

	if (kind == LLVMVoidTypeKind)
		return;

	uint64_t size = LLVMStoreSizeOfType(layout, type);

	if (kind == LLVMStructTypeKind) {
		for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
			add_members(im, LLVMStructGetTypeAtIndex(type, i),
			    offset + LLVMOffsetOfElement(layout, type, i),
			    members);
	} else if (kind == LLVMArrayTypeKind || kind == LLVMVectorTypeKind) {
		LLVMTypeRef element = LLVMGetElementType(type);
		uint64_t count = kind == LLVMArrayTypeKind
		    ? LLVMGetArrayLength2(type)
		    : LLVMGetVectorSize(type);

		for (uint64_t i = 0; i < count; i++)
			add_members(im, element,
			    offset + i * LLVMABISizeOfType(layout, element),
			    members);
	} else if (kind == LLVMIntegerTypeKind && size > 8) {
		for (uint64_t at = 0; at < size; at += 8) {
			unsigned part =
			    size - at < 8 ? (unsigned)(size - at) : 8;

			add_member(im, members, ir_integer_type(part), part,
			    offset + at);
		}
	} else {
		add_member(im, members, scalar_type(im, type), size, offset);
	}
}

struct list
members_of(struct importer *im, LLVMTypeRef type)
{
	struct list members = {0};

	add_members(im, type, 0, &members);
	return members;
}

struct ir_value *
import_object(struct importer *im, struct ir_object *object)
{
	struct ir_value *value = ir_leaf(&im->b, IR_OBJECT, IR_POINTER, 0);

	value->object = object;
	return value;
}

static struct ir_value *
import_parameter(struct importer *im, uint64_t offset,
    const struct member *member)
{
	enum ir_type type = ir_is_float(member->type)
	    ? member->type
	    : ir_integer_type(member->size);

	return ir_reinterpret(&im->b,
	    ir_leaf(&im->b, IR_PARAMETER, type, offset), member->type);
}

struct ir_value *
import_fixed_load(struct importer *im, LLVMValueRef base, uint64_t offset,
    const struct member *member)
{
	enum ir_op index = llvm_index_variable(base);

	if (member->size != ir_size(member->type) || offset % member->size)
		return NULL;
	if (index != IR_UNDEFINED && member->type == IR_I32 &&
	    offset < INDEX_SIZE)
		return ir_leaf(&im->b, index, IR_I32, offset / 4);
	if (!strcmp(llvm_name(base), PARAMETERS_NAME) &&
	    offset < im->kernel->parameter_size)
		return import_parameter(im, offset, member);
	return NULL;
}

/* An index variable whose address is taken becomes a private copy. */
static struct ir_object *
copy_index_variable(struct importer *im, enum ir_op op)
{
	struct ir_function *function = im->b.function;
	struct ir_object *object =
	    ir_new_object(function, IR_OBJECT_PRIVATE, INDEX_SIZE, 4);
	struct ir_block *entry = ir_block_at(function, 0);
	struct ir_builder b = {function, entry, entry->first, im->b.location};

	for (unsigned i = 0; i < 3; i++)
		ir_store(&b, ir_leaf(&b, op, IR_I32, i),
		    (struct ir_access){ir_with(&b, IR_OFFSET,
					   import_object(im, object), 4 * i),
			4, 4, 4, 0});
	return object;
}

static struct ir_object *
make_object(struct importer *im, LLVMValueRef variable)
{
	struct ir_function *function = im->b.function;
	uint64_t size = LLVMABISizeOfType(im->program->layout,
	    LLVMGlobalGetValueType(variable));

	if (LLVMGetPointerAddressSpace(LLVMTypeOf(variable)) == SHARED_SPACE)
		return ir_new_object(function,
		    LLVMIsDeclaration(variable) && !size
			? IR_OBJECT_DYNAMIC_SHARED
			: IR_OBJECT_SHARED,
		    size, LLVMGetAlignment(variable));
	if (!strcmp(llvm_name(variable), PARAMETERS_NAME))
		return ir_new_object(function, IR_OBJECT_PARAMETERS,
		    im->kernel->parameter_size, 8);
	if (!strcmp(llvm_name(variable), STACK_NAME))
		return ir_new_object(function, IR_OBJECT_STACK, 0, 16);
	if (llvm_index_variable(variable) != IR_UNDEFINED)
		return copy_index_variable(im, llvm_index_variable(variable));
	return NULL;
}

static struct ir_value *
import_address(struct importer *im, LLVMValueRef global)
{
	const struct symbol *symbol =
	    find_symbol(im->program, llvm_name(global));
	struct ir_object *object = table_get(&im->objects, global);
	struct ir_builder *b = &im->b;

	if (symbol && LLVMIsAFunction(global))
		return ir_reinterpret(b, ir_constant(b, IR_I64, symbol->offset),
		    IR_POINTER);
	if (symbol) {
		struct ir_value *segment =
		    ir_leaf(b, IR_SEGMENT, IR_I64, symbol->segment);

		segment->constant = symbol->constant ? symbol : NULL;
		return ir_with(b, IR_OFFSET,
		    ir_reinterpret(b, segment, IR_POINTER), symbol->offset);
	}
	if (!object && LLVMIsAGlobalVariable(global))
		object = make_object(im, global);
	if (!object)
		return refuse(im, IR_POINTER,
		    "undefined device variable (one from another file needs -rdc=true)",
		    demangle(im->program, llvm_name(global)));
	if (!object->name)
		object->name = demangle(im->program, llvm_name(global));
	table_put(im->arena, &im->objects, global, object);
	return import_object(im, object);
}

static struct ir_value *
import_member(struct importer *im, LLVMValueRef value,
    const struct member *member)
{
	if (LLVMIsAArgument(value)) {
		unsigned i = 0;

		while (LLVMGetParam(im->source, i) != value)
			i++;
		return import_parameter(im,
		    im->kernel->parameters[i].offset + member->offset, member);
	}
	if (LLVMIsUndef(value))
		return ir_leaf(&im->b, IR_UNDEFINED, member->type, 0);
	if (LLVMIsNull(value))
		return ir_constant(&im->b, member->type, 0);
	if (LLVMIsAConstantInt(value) || LLVMIsAConstantFP(value))
		return ir_constant(&im->b, member->type,
		    llvm_constant_bits(im->program, value,
			(unsigned)(member->offset / 8)));
	if (LLVMIsAGlobalValue(value))
		return import_address(im, value);

	struct ir_value *result = LLVMIsAConstantExpr(value)
	    ? import_arithmetic(im, value, LLVMGetConstOpcode(value))
	    : NULL;

	return result
	    ? result
	    : refuse(im, member->type, "this constant is not supported", NULL);
}

static void
append_value(struct importer *im, LLVMValueRef value, struct list *out)
{
	LLVMValueRef element;

	if (LLVMIsAConstantStruct(value) || LLVMIsAConstantArray(value) ||
	    LLVMIsAConstantVector(value) ||
	    LLVMIsAConstantDataSequential(value)) {
		for (unsigned i = 0;
		    (element = LLVMGetAggregateElement(value, i)); i++)
			append_value(im, element, out);
		return;
	}

	struct list members = members_of(im, LLVMTypeOf(value));

	for (unsigned i = 0; i < members.count; i++)
		list_add(im->arena, out,
		    import_member(im, value, members.items[i]));
}

struct list
import_value(struct importer *im, LLVMValueRef value)
{
	const struct list *known = table_get(&im->values, value);
	struct list scalars = {0};

	if (known)
		return *known;
	append_value(im, value, &scalars);
	return scalars;
}

struct ir_value *
import_operand(struct importer *im, LLVMValueRef user, unsigned index)
{
	LLVMValueRef operand = LLVMGetOperand(user, index);
	struct list scalars = import_value(im, operand);

	if (scalars.count == 1)
		return scalars.items[0];
	return ir_leaf(&im->b, IR_UNDEFINED,
	    scalar_type(im, LLVMTypeOf(operand)), 0);
}
