/*
 * Have the twin's code behave as a GPU's does, mostly by asking the runtime.
 *
 * Before:	x = tile[i];
 *		__syncthreads();
 * After:	ask(DEBUG_ACCESS, &tile[i], 4, tile, sizeof tile);
 *		x = tile[i];
 *		ask(DEBUG_BARRIER);
 *
 * Guarantees: the only functions that are called and not defined are libm's,
 *             LLVM's own and __heddleDebug.  A function that called any other
 *             is noted as lacking, and so are its callers.
 */
#include "config.h"

#include <string.h>

#include "compiler/twin/twin.h"

#define REQUEST_WORDS 5
#define OPENCL_PREFIX "__heddle_cl_"
/* The widest access of a GPU thread. */
#define MAX_ALIGNMENT 16

static const struct {
	const char *callee;
	enum debug_request request;
} builtins[] = {
    {"__heddle_barrier", DEBUG_BARRIER},
    {"__heddle_barrier_count", DEBUG_BARRIER},
    {"__heddle_shuffle_index", DEBUG_SHUFFLE_INDEX},
    {"__heddle_shuffle_up", DEBUG_SHUFFLE_UP},
    {"__heddle_shuffle_down", DEBUG_SHUFFLE_DOWN},
    {"__heddle_shuffle_xor", DEBUG_SHUFFLE_XOR},
    {"__heddle_ballot", DEBUG_BALLOT},
    {"__heddle_sync_warp", DEBUG_SYNC_WARP},
    {"__heddle_active_mask", DEBUG_ACTIVE_MASK},
    {"__heddle_fence_block", DEBUG_FENCE},
    {"__heddle_fence_device", DEBUG_FENCE},
    {"heddle.end_phase", DEBUG_FENCE},
    {"__heddle_lane", DEBUG_LANE},
    {"__heddle_dynamic_shared_size", DEBUG_DYNAMIC_SHARED_SIZE},
    {SHARED_START_NAME, DEBUG_SHARED_START},
    {"__heddle_space", DEBUG_SPACE},
    {"__heddle_clock", DEBUG_CLOCK},
    {"__heddle_barrier_parameter", DEBUG_BARRIER_PARAMETER},
    {"__heddle_children_parameter", DEBUG_CHILDREN_PARAMETER},
    {"__heddle_thread_state", DEBUG_THREAD_STATE},
    {"vprintf", DEBUG_PRINTF},
    {"malloc", DEBUG_MALLOC},
    {"free", DEBUG_FREE},
    {"__heddle_assert_fail", DEBUG_ASSERT_FAIL},
    {"llvm.trap", DEBUG_TRAP},
    {"__cxa_pure_virtual", DEBUG_TRAP},
    {"llvm.debugtrap", DEBUG_BREAKPOINT},
    {"heddle.exit", DEBUG_EXIT},
};

static LLVMValueRef
convert(const struct twin *twin, LLVMValueRef value, LLVMTypeRef type)
{
	if (LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind)
		return LLVMBuildPtrToInt(twin->b, value, type, "");
	if (LLVMGetTypeKind(type) == LLVMPointerTypeKind)
		return LLVMBuildIntToPtr(twin->b, value, type, "");
	return LLVMBuildIntCast2(twin->b, value, type, false, "");
}

LLVMValueRef
twin_request(struct twin *twin, enum debug_request request,
    LLVMValueRef *arguments, unsigned count)
{
	LLVMValueRef words[REQUEST_WORDS] = {twin_word(twin, request)};

	for (unsigned i = 1; i < REQUEST_WORDS; i++)
		words[i] = i <= count
		    ? convert(twin, arguments[i - 1], twin->word)
		    : twin_word(twin, 0);
	return llvm_call(twin->b, twin->ask, words, REQUEST_WORDS);
}

void
twin_define_ask(struct twin *twin)
{
	LLVMBuilderRef b = twin->b;
	LLVMValueRef words[REQUEST_WORDS];

	for (unsigned i = 0; i < REQUEST_WORDS; i++)
		words[i] = twin_word(twin, i ? 0 : DEBUG_RESUME);

	LLVMTypeRef type = llvm_signature(twin->word, words, REQUEST_WORDS);
	LLVMModuleRef module = twin->program->module;
	LLVMValueRef serve = LLVMAddFunction(module, "__heddleDebug", type);
	LLVMValueRef ask = llvm_new_function(module, "heddle.ask", type);
	LLVMBasicBlockRef from[] = {llvm_new_block(ask), llvm_new_block(ask)};
	LLVMBasicBlockRef end = llvm_new_block(ask);
	LLVMValueRef results[2], given[REQUEST_WORDS];

	LLVMGetParams(ask, given);
	for (unsigned i = 0; i < 2; i++) {
		llvm_begin(b, from[i]);
		if (i)
			llvm_intrinsic(b, "llvm.debugtrap", NULL, 0);
		results[i] =
		    llvm_call(b, serve, i ? words : given, REQUEST_WORDS);
		LLVMBuildCondBr(b,
		    LLVMBuildICmp(b, LLVMIntEQ, results[i],
			twin_word(twin, DEBUG_STOP), ""),
		    from[1], end);
	}
	llvm_begin(b, end);

	LLVMValueRef result = LLVMBuildPhi(b, twin->word, "");

	LLVMAddIncoming(result, results, from, 2);
	LLVMBuildRet(b, result);
	twin->ask = ask;
}

static void
each_instruction(struct twin *twin, void (*change)(struct twin *, LLVMValueRef))
{
	EACH_FUNCTION(function, twin->program->module) {
		struct list all = llvm_instructions(twin->program, function);

		for (unsigned i = 0; function != twin->ask && i < all.count;
		    i++) {
			llvm_position(twin->b, all.items[i]);
			change(twin, all.items[i]);
		}
	}
}

/* The twin is like the warp form: it uses the headers' own portable code. */
static void
settle_choice(struct twin *twin, LLVMValueRef at)
{
	const char *callee = llvm_callee(at);

	if (!strcmp(callee, "__heddle_vectorized"))
		llvm_replace(at, LLVMConstInt(LLVMTypeOf(at), 1, false));
	else if (has_prefix(callee, OPENCL_PREFIX "hd_has_") ||
	    !strcmp(callee, "__heddle_has_library"))
		llvm_replace(at, LLVMConstNull(LLVMTypeOf(at)));
	else if (has_prefix(callee, OPENCL_PREFIX "hd_processor_"))
		llvm_replace(at, LLVMGetOperand(at, 0));
	else if (!strcmp(callee, "_ZL7__brkptv")) {
		llvm_intrinsic(twin->b, "llvm.debugtrap", NULL, 0);
		llvm_replace(at, NULL);
	}
}

void
twin_settle_choices(struct twin *twin)
{
	drop_instructions(twin->program->module);
	each_instruction(twin, settle_choice);
}

/* The variable that a pointer was made from, or null. */
static LLVMValueRef
find_object(LLVMValueRef pointer)
{
	for (;;) {
		LLVMOpcode op = LLVMIsAConstantExpr(pointer)
		    ? LLVMGetConstOpcode(pointer)
		    : LLVMGetInstructionOpcode(pointer);

		if (op != LLVMGetElementPtr && op != LLVMAddrSpaceCast)
			break;
		pointer = LLVMGetOperand(pointer, 0);
	}
	if (LLVMIsAAllocaInst(pointer))
		return LLVMIsAConstantInt(LLVMGetOperand(pointer, 0)) &&
			LLVMConstIntGetZExtValue(LLVMGetOperand(pointer, 0)) ==
			    1
		    ? pointer
		    : NULL;
	if (llvm_index_variable(pointer) != IR_UNDEFINED)
		return pointer;
	return LLVMIsAGlobalVariable(pointer) && !LLVMIsDeclaration(pointer)
	    ? pointer
	    : NULL;
}

static void
check_access(struct twin *twin, LLVMValueRef pointer, LLVMValueRef size,
    uint64_t alignment, uint64_t bits)
{
	LLVMValueRef object = find_object(pointer);
	uint64_t extent = 0, offset = 0;

	if (object)
		extent = LLVMABISizeOfType(twin->program->layout,
		    LLVMIsAAllocaInst(object) ? LLVMGetAllocatedType(object)
					      : LLVMGlobalGetValueType(object));
	if (llvm_strip_offsets(twin->program, pointer, &offset) == object &&
	    !(bits & ~DEBUG_WRITES) && LLVMIsAConstantInt(size) &&
	    offset <= extent &&
	    LLVMConstIntGetZExtValue(size) <= extent - offset)
		return;
	bits |= (alignment < MAX_ALIGNMENT ? alignment : MAX_ALIGNMENT)
	    << DEBUG_ALIGNMENT_SHIFT;
	size = LLVMBuildOr(twin->b, convert(twin, size, twin->word),
	    twin_word(twin, bits), "");
	twin_request(twin, DEBUG_ACCESS,
	    (LLVMValueRef[]){pointer, size, object, twin_word(twin, extent)},
	    object ? 4 : 2);
}

static void
check_scalar(struct twin *twin, LLVMValueRef at, unsigned pointer,
    LLVMValueRef value, uint64_t bits)
{
	if (LLVMGetVolatile(at))
		bits |= DEBUG_VOLATILE;
	if (LLVMIsAAtomicCmpXchgInst(at) || LLVMGetOrdering(at))
		bits |= DEBUG_ATOMIC;
	check_access(twin, LLVMGetOperand(at, pointer),
	    twin_word(twin,
		LLVMStoreSizeOfType(twin->program->layout, LLVMTypeOf(value))),
	    LLVMGetAlignment(at), bits);
}

/* A struct, such as a float4, is copied by an intrinsic. */
static void
check_copy(struct twin *twin, LLVMValueRef at)
{
	for (unsigned i = 0; i < (LLVMIsAMemSetInst(at) ? 1 : 2); i++) {
		LLVMAttributeRef alignment = LLVMGetCallSiteEnumAttribute(at,
		    i + 1, llvm_attribute("align"));

		check_access(twin, LLVMGetOperand(at, i), LLVMGetOperand(at, 2),
		    alignment ? LLVMGetEnumAttributeValue(alignment) : 1,
		    i ? 0 : DEBUG_WRITES);
	}
}

/* A GPU's division never traps, and by zero it gives all ones. */
static void
guard_division(struct twin *twin, LLVMValueRef at, LLVMOpcode op)
{
	LLVMBuilderRef b = twin->b;
	LLVMValueRef x = LLVMGetOperand(at, 0), y = LLVMGetOperand(at, 1);
	LLVMValueRef zero = LLVMConstNull(LLVMTypeOf(at));
	LLVMValueRef ones = LLVMConstAllOnes(LLVMTypeOf(at));
	LLVMValueRef by_zero = LLVMBuildICmp(b, LLVMIntEQ, y, zero, "");
	LLVMValueRef one = LLVMBuildNeg(b, ones, "");

	if (op == LLVMSDiv || op == LLVMSRem) {
		LLVMValueRef negates = LLVMBuildICmp(b, LLVMIntEQ, y, ones, "");

		x = LLVMBuildSelect(b, negates, LLVMBuildNeg(b, x, ""), x, "");
		y = LLVMBuildSelect(b, negates, one, y, "");
	}
	y = LLVMBuildSelect(b, by_zero, one, y, "");
	llvm_replace(at,
	    LLVMBuildSelect(b, by_zero, ones, LLVMBuildBinOp(b, op, x, y, ""),
		""));
}

/* A GPU shifts all the bits out, where a CPU would wrap the count. */
static void
guard_shift(struct twin *twin, LLVMValueRef at, LLVMOpcode op)
{
	LLVMBuilderRef b = twin->b;
	LLVMTypeRef type = LLVMTypeOf(at);
	LLVMValueRef x = LLVMGetOperand(at, 0), count = LLVMGetOperand(at, 1);

	if (LLVMGetTypeKind(type) != LLVMIntegerTypeKind)
		return;

	LLVMValueRef most =
	    LLVMConstInt(type, LLVMGetIntTypeWidth(type) - 1, false);
	LLVMValueRef past = LLVMBuildICmp(b, LLVMIntUGT, count, most, "");

	if (op != LLVMAShr)
		LLVMSetOperand(at, 0,
		    LLVMIsNull(past)
			? x
			: LLVMBuildSelect(b, past, LLVMConstNull(type), x, ""));
	LLVMSetOperand(at, 1, LLVMBuildSelect(b, past, most, count, ""));
}

/* From __heddle_cl_native_sin_f32 to sinf; false if libm has no such thing. */
static bool
call_libm(struct twin *twin, LLVMValueRef at, const char *name)
{
	LLVMTypeRef type = LLVMTypeOf(at);
	LLVMValueRef *arguments = llvm_arguments(twin->program, at);

	if (has_prefix(name, "hd_"))
		return false;
	name += has_prefix(name, "native_") ? strlen("native_") : 0;
	if (has_prefix(name, "divide_")) {
		llvm_replace(at,
		    LLVMBuildFDiv(twin->b, arguments[0], arguments[1], ""));
		return true;
	}
	if (has_prefix(name, "rsqrt_")) {
		llvm_replace(at,
		    LLVMBuildFDiv(twin->b, LLVMConstReal(type, 1),
			llvm_intrinsic(twin->b, "llvm.sqrt", arguments, 1),
			""));
		return true;
	}
	/* With \1 first, it cannot clash with a name in the module. */
	name = str_format("\1%.*s%s", (int)(strlen(name) - strlen("_f32")),
	    name, has_suffix(name, "_f32") ? "f" : "");
	llvm_replace(at,
	    llvm_builtin(twin->b, name, BUILTIN_PURE, type, arguments,
		LLVMGetNumArgOperands(at)));
	return true;
}

static void
note_lacking(struct twin *twin, LLVMValueRef function)
{
	struct list users = llvm_users(twin->program, function);

	if (table_get(&twin->lacking, function))
		return;
	table_put(&twin->program->arena, &twin->lacking, function, function);
	for (unsigned i = 0; i < users.count; i++)
		if (LLVMIsAInstruction(users.items[i]))
			note_lacking(twin, llvm_function_of(users.items[i]));
}

static void
replace_by_request(struct twin *twin, LLVMValueRef at,
    enum debug_request request, unsigned count)
{
	LLVMValueRef result = twin_request(twin, request,
	    llvm_arguments(twin->program, at), count);

	llvm_replace(at,
	    LLVMTypeOf(at) == twin->nothing
		? NULL
		: convert(twin, result, LLVMTypeOf(at)));
}

static void
copy_whole(struct twin *twin, LLVMValueRef at, bool stores)
{
	LLVMValueRef size = twin_word(twin, MAX_ALIGNMENT);

	check_access(twin, LLVMGetOperand(at, 0), size, MAX_ALIGNMENT,
	    DEBUG_VOLATILE | (stores ? DEBUG_WRITES : 0));
	LLVMBuildMemCpy(twin->b, LLVMGetOperand(at, !stores), 1,
	    LLVMGetOperand(at, stores), 1, size);
	llvm_replace(at, NULL);
}

static void
lower_call(struct twin *twin, LLVMValueRef at)
{
	LLVMValueRef callee = LLVMGetCalledValue(at);
	const char *name = llvm_callee(at);
	unsigned count = LLVMGetNumArgOperands(at);

	if (!LLVMIsAFunction(callee) && !LLVMIsAInlineAsm(callee)) {
		LLVMSetOperand(at, count,
		    convert(twin,
			twin_request(twin, DEBUG_FUNCTION, &callee, 1),
			twin->pointer));
		return;
	}
	if (LLVMIsAFunction(callee) && !LLVMIsDeclaration(callee))
		return;
	for (size_t i = 0; i < COUNT_OF(builtins); i++)
		if (!strcmp(name, builtins[i].callee)) {
			replace_by_request(twin, at, builtins[i].request,
			    count);
			return;
		}
	if (LLVMIsAMemIntrinsic(at)) {
		check_copy(twin, at);
	} else if (has_suffix(name, "_whole") && has_prefix(name, "heddle.")) {
		copy_whole(twin, at, has_prefix(name, "heddle.store"));
	} else if (has_prefix(name, "llvm.")
		? has_prefix(name, "llvm.nvvm.")
		: !has_prefix(name, OPENCL_PREFIX) ||
		    !call_libm(twin, at, name + strlen(OPENCL_PREFIX))) {
		note_lacking(twin, llvm_function_of(at));
		twin_request(twin, DEBUG_TRAP, NULL, 0);
		llvm_replace(at,
		    LLVMTypeOf(at) == twin->nothing
			? NULL
			: LLVMConstNull(LLVMTypeOf(at)));
	}
}

static void
add_request(struct twin *twin, LLVMValueRef at)
{
	LLVMOpcode op = LLVMGetInstructionOpcode(at);

	switch (op) {
	case LLVMLoad:
		check_scalar(twin, at, 0, at, 0);
		break;
	case LLVMStore:
		check_scalar(twin, at, 1, LLVMGetOperand(at, 0), DEBUG_WRITES);
		break;
	case LLVMAtomicRMW:
	case LLVMAtomicCmpXchg:
		check_scalar(twin, at, 0, LLVMGetOperand(at, 1), DEBUG_WRITES);
		break;
	case LLVMUDiv:
	case LLVMSDiv:
	case LLVMURem:
	case LLVMSRem:
		guard_division(twin, at, op);
		break;
	case LLVMShl:
	case LLVMLShr:
	case LLVMAShr:
		guard_shift(twin, at, op);
		break;
	case LLVMCall:
		lower_call(twin, at);
		break;
	default:
		break;
	}
}

void
twin_add_requests(struct twin *twin)
{
	/* Such as the state of named barriers, which only a whole kernel gets. */
	EACH_GLOBAL(variable, twin->program->module)
		if (LLVMIsDeclaration(variable) &&
		    has_prefix(llvm_name(variable), "heddle."))
			note_lacking(twin, variable);
	each_instruction(twin, add_request);
}
