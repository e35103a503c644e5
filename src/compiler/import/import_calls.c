/*
 * Import the calls that inlining leaves: those of include/heddle/builtins.h,
 * and the few functions that clang itself calls.
 */
#include "config.h"

#include <stdlib.h>
#include <string.h>

#include "compiler/import/import.h"

#define OPENCL_PREFIX "__heddle_cl_"
/* A failed assertion prints blockIdx and threadIdx, three numbers each. */
#define ASSERT_INDICES 6

static const struct builtin {
	const char *callee;
	enum ir_op op;
	unsigned mode;
} builtins[] = {
    {"__heddle_barrier", IR_BARRIER, 0},
    {"__heddle_barrier_count", IR_BARRIER, 0},
    {"__heddle_shuffle_index", IR_SHUFFLE, IR_SHUFFLE_INDEX},
    {"__heddle_shuffle_up", IR_SHUFFLE, IR_SHUFFLE_UP},
    {"__heddle_shuffle_down", IR_SHUFFLE, IR_SHUFFLE_DOWN},
    {"__heddle_shuffle_xor", IR_SHUFFLE, IR_SHUFFLE_XOR},
    {"__heddle_ballot", IR_BALLOT, 0},
    {"__heddle_active_mask", IR_ACTIVE_MASK, 0},
    {"__heddle_sync_warp", IR_SYNC_WARP, 0},
    {"__heddle_fence_block", IR_FENCE, IR_FENCE_BLOCK},
    {"__heddle_fence_device", IR_FENCE, IR_FENCE_DEVICE},
    {"heddle.end_phase", IR_FENCE, IR_FENCE_PHASE},
    {"__heddle_atomic_add_halves", IR_ATOMIC, IR_ATOMIC_ADD_HALVES},
    {"__heddle_atomic_add_brains", IR_ATOMIC, IR_ATOMIC_ADD_BRAINS},
    {"__heddle_lane", IR_LANE, 0},
    {"__heddle_dynamic_shared_size", IR_DYNAMIC_SIZE, 0},
    {"__heddle_space", IR_SPACE, 0},
    {"__heddle_clock", IR_CALL, IR_CALL_CLOCK},
    {"__heddle_assert_fail", IR_CALL, IR_CALL_ASSERT_FAIL},
    {"vprintf", IR_CALL, IR_CALL_PRINTF},
    {"llvm.trap", IR_CALL, IR_CALL_TRAP},
    {"llvm.debugtrap", IR_CALL, IR_CALL_TRAP},
    {"__cxa_pure_virtual", IR_CALL, IR_CALL_TRAP},
    {"heddle.load_whole", IR_CALL, IR_CALL_LOAD_WHOLE},
    {"heddle.store_whole", IR_CALL, IR_CALL_STORE_WHOLE},
    {"heddle.bad_call", IR_CALL, IR_CALL_BAD_CALL},
    {"heddle.stack_overflow", IR_CALL, IR_CALL_STACK_OVERFLOW},
    {"heddle.stack_size", IR_STACK_SIZE, 0},
    {"malloc", IR_CALL, IR_CALL_MALLOC},
    {"free", IR_CALL, IR_CALL_FREE},
};

/* Builtins other than atomics take and give pointers as addresses. */
static struct ir_value *
import_builtin(struct importer *im, LLVMValueRef call,
    const struct builtin *builtin)
{
	struct ir_builder *b = &im->b;
	enum ir_type type = scalar_type(im, LLVMTypeOf(call));
	unsigned count = LLVMGetNumArgOperands(call);
	bool is_assert =
	    builtin->op == IR_CALL && builtin->mode == IR_CALL_ASSERT_FAIL;
	struct ir_value **arguments =
	    ARENA_NEW(im->arena, struct ir_value *, count + ASSERT_INDICES);

	if (ir_op_specs[builtin->op].class == IR_LEAF)
		return ir_leaf(b, builtin->op, type, 0);
	for (unsigned i = 0; i < count; i++) {
		arguments[i] = import_operand(im, call, i);
		if (arguments[i]->type == IR_POINTER &&
		    builtin->op != IR_ATOMIC)
			arguments[i] = ir_reinterpret(b, arguments[i], IR_I64);
	}
	if (builtin->op == IR_ATOMIC) /* what a swap would expect */
		arguments[count++] = ir_constant(b, type, 0);
	for (unsigned i = 0; is_assert && i < ASSERT_INDICES; i++)
		arguments[count++] = ir_leaf(b,
		    i < 3 ? IR_BLOCK_INDEX : IR_THREAD_INDEX, IR_I32, i % 3);

	struct ir_value *result = ir_insert(b, builtin->op,
	    type == IR_POINTER ? IR_I64 : type, count);

	result->operands = arguments;
	result->mode = builtin->mode;
	return ir_reinterpret(b, result, type);
}

static struct ir_value *
import_opencl_call(struct importer *im, LLVMValueRef call, const char *name)
{
	enum ir_type type = scalar_type(im, LLVMTypeOf(call));
	unsigned count = LLVMGetNumArgOperands(call);
	size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_");
	struct ir_value *arguments[3];

	if (name[length] || length <= strlen("_f32") || count < 1 || count > 3)
		return refuse(im, type, "not an OpenCL function", name);
	for (unsigned i = 0; i < count; i++)
		arguments[i] = import_operand(im, call, i);
	return call_function(im,
	    arena_copy(im->arena, name, length - strlen("_f32")), type, count,
	    arguments);
}

static struct ir_value *
import_instruction(struct importer *im, LLVMValueRef call, const char *name)
{
	unsigned count = LLVMGetNumArgOperands(call);
	struct ir_value **operands =
	    ARENA_NEW(im->arena, struct ir_value *, count);
	char *text;

	for (unsigned i = 0; i < count; i++)
		operands[i] = import_operand(im, call, i);

	struct ir_value *value = ir_insert(&im->b, IR_INSTRUCTION,
	    scalar_type(im, LLVMTypeOf(call)), count);

	value->operands = operands;
	value->mode = (unsigned)strtoul(name, &text, 10);
	value->name = text + strspn(text, " ");
	return value;
}

static struct ir_value *
import_stack_start(struct ir_builder *b)
{
	struct ir_value *lane = ir_leaf(b, IR_LANE, IR_I32, 0);

	return ir_binary(b, IR_MUL, lane,
	    ir_leaf(b, IR_STACK_STRIDE, IR_I32, 0));
}

static struct ir_value *
import_saved(struct importer *im, LLVMValueRef call, bool saves)
{
	struct ir_value *operand = import_operand(im, call, 0);
	struct ir_value *value =
	    ir_insert(&im->b, saves ? IR_TO_ADDRESS : IR_TO_POINTER,
		saves ? IR_I64 : IR_POINTER, 1);

	value->operands[0] = operand;
	value->immediate =
	    strtoul(strrchr(llvm_callee(call), '.') + 1, NULL, 10);
	return value;
}

/* A matrix or assembly: the value is the first result, and others follow it. */
static void
import_several(struct importer *im, LLVMValueRef call, struct list *out)
{
	const char *name = llvm_callee(call);
	bool is_assembly = has_prefix(name, ASSEMBLY_PREFIX);
	struct list results = members_of(im, LLVMTypeOf(call));
	unsigned count = LLVMGetNumArgOperands(call);
	struct ir_value **operands =
	    ARENA_NEW(im->arena, struct ir_value *, count);

	for (unsigned i = 0; i < count; i++) {
		operands[i] = import_operand(im, call, i);
		if (operands[i]->type == IR_I8 &&
		    operands[i]->op != IR_CONSTANT)
			refuse(im, IR_VOID,
			    "this PTX instruction needs a constant operand",
			    NULL);
	}

	struct ir_value *value = ir_insert(&im->b,
	    is_assembly ? IR_ASSEMBLY : IR_MATRIX,
	    results.count ? ((struct member *)results.items[0])->type : IR_VOID,
	    count);

	value->operands = operands;
	value->mode = results.count;
	value->name = is_assembly ? name + strlen(ASSEMBLY_PREFIX) : NULL;
	for (unsigned i = 0; i < results.count; i++) {
		struct ir_value *result = value;

		if (i) {
			result = ir_insert(&im->b, IR_RESULT, value->type, 2);
			result->operands[0] = value;
			result->operands[1] = ir_constant(&im->b, IR_I32, i);
		}
		list_add(im->arena, out, result);
	}
}

static struct ir_value *
import_shared_start(struct importer *im, LLVMValueRef function)
{
	struct ir_object *start = table_get(&im->objects, function);

	if (!start) {
		start = ir_new_object(im->b.function, IR_OBJECT_SHARED, 0, 16);
		/* Any other object has a byte at least. */
		start->size = 0;
		table_put(im->arena, &im->objects, function, start);
	}
	return import_object(im, start);
}

static void
refuse_call(struct importer *im, LLVMValueRef call)
{
	LLVMValueRef callee = LLVMGetCalledValue(call);
	const char *name = demangle(im->program, llvm_callee(call));

	if (LLVMGetCalledFunctionType(call) != LLVMGlobalGetValueType(callee))
		refuse(im, IR_VOID,
		    "the call does not match the function's type", name);
	else if (!LLVMIsDeclaration(callee))
		refuse(im, IR_VOID, "this call cannot be inlined", name);
	else if (has_prefix(name, "llvm."))
		refuse(im, IR_VOID, "this builtin is not supported", name);
	else
		refuse(im, IR_VOID,
		    "undefined device function (one from another file needs -rdc=true)",
		    name);
}

void
import_call(struct importer *im, LLVMValueRef call, struct list *out)
{
	const char *name = llvm_callee(call);
	struct ir_value *result = NULL;

	/* What follows is unreachable, and so returns. */
	if (!strcmp(name, "heddle.exit"))
		return;
	if (!strcmp(name, MATRIX_NAME) || has_prefix(name, ASSEMBLY_PREFIX)) {
		import_several(im, call, out);
		return;
	}
	if (!strcmp(name, SHARED_START_NAME))
		result = import_shared_start(im, LLVMGetCalledValue(call));
	if (!strcmp(name, "heddle.stack_start") ||
	    !strcmp(name, "heddle.stack_bottom"))
		result = import_stack_start(&im->b);
	for (size_t i = 0; i < COUNT_OF(builtins); i++)
		if (!strcmp(name, builtins[i].callee))
			result = import_builtin(im, call, &builtins[i]);
	if (has_prefix(name, SAVE_PREFIX) || has_prefix(name, RESTORE_PREFIX))
		result = import_saved(im, call, has_prefix(name, SAVE_PREFIX));
	if (has_prefix(name, IR_UNSET_PREFIX))
		result = call_function(im, name, IR_I32, 1,
		    (struct ir_value *[]){import_operand(im, call, 0)});
	if (has_prefix(name, OPENCL_PREFIX))
		result =
		    import_opencl_call(im, call, name + strlen(OPENCL_PREFIX));
	if (has_prefix(name, INSTRUCTION_PREFIX))
		result = import_instruction(im, call,
		    name + strlen(INSTRUCTION_PREFIX));
	if (result && result->type != IR_VOID)
		list_add(im->arena, out, result);
	else if (!result && !import_intrinsic(im, call, out))
		refuse_call(im, call);
}
