/*
 * Turn a launch in device code into a request that the runtime will read: see
 * include/heddle/device/child_grids.h.  clang emits it as it does for the host,
 * with the kernel itself as the callee.
 *
 * Before:	__cudaPushCallConfiguration(grid, block, 0, stream);
 *		child(p, n);
 * After:	configure_launch(grid, block, 0, stream);
 *		launcher(p, n);
 *
 *		launcher(int *p, int n) {
 *			if (char *to = begin_launch(launcher, 16))
 *				*(int **)to = p, *(int *)(to + 8) = n;
 *		}
 *
 * Guarantees: no kernel is called.  A launcher stands for its kernel wherever
 *             device code names that, so a call through a pointer launches too.
 */
#include "config.h"

#include <string.h>

#include "compiler/prepare/prepare.h"

/* The two templates of child_grids.h, as far as their parameters. */
#define CONFIGURE_PREFIX "_ZN8__heddle16configure_launchILi0EE"
#define BEGIN_PREFIX "_ZN8__heddle12begin_launchILi0EE"
/* Of the parameters in a request. */
#define REQUEST_ALIGNMENT 16

static LLVMValueRef
find_by_prefix(const struct program *program, const char *prefix)
{
	EACH_FUNCTION(function, program->module)
		if (has_prefix(llvm_name(function), prefix))
			return function;
	return NULL;
}

static void
store_parameter(struct program *program, LLVMBuilderRef b, LLVMValueRef value,
    struct llvm_parameter parameter, struct image_parameter place,
    LLVMValueRef buffer)
{
	LLVMTypeRef byte = LLVMInt8TypeInContext(program->context);
	LLVMTypeRef word = LLVMInt64TypeInContext(program->context);
	LLVMValueRef offset = LLVMConstInt(word, place.offset, false);
	LLVMValueRef to =
	    LLVMBuildInBoundsGEP2(b, byte, buffer, &offset, 1, "");
	unsigned alignment = parameter.alignment < REQUEST_ALIGNMENT
	    ? parameter.alignment
	    : REQUEST_ALIGNMENT;

	if (parameter.is_struct) {
		LLVMBuildMemCpy(b, to, alignment, value, alignment,
		    LLVMConstInt(word, place.size, false));
		return;
	}
	if (parameter.type == LLVMInt1TypeInContext(program->context))
		value = LLVMBuildZExt(b, value, byte, "");
	LLVMSetAlignment(LLVMBuildStore(b, value, to), alignment);
}

static void
add_launcher(struct program *program, const struct kernel *kernel,
    LLVMValueRef function, LLVMValueRef begin)
{
	LLVMBuilderRef b = LLVMCreateBuilderInContext(program->context);
	LLVMValueRef launcher = llvm_new_function(program->module,
	    str_format(LAUNCHER_PREFIX "%s", kernel->name),
	    LLVMGlobalGetValueType(function));
	LLVMValueRef arguments[] = {launcher,
	    LLVMConstInt(LLVMInt32TypeInContext(program->context),
		kernel->parameter_size, false)};

	LLVMReplaceAllUsesWith(function, launcher);
	llvm_begin(b, llvm_new_block(launcher));

	LLVMValueRef buffer = llvm_call(b, begin, arguments, 2);
	LLVMBasicBlockRef fill = llvm_new_block(launcher);
	LLVMBasicBlockRef end = llvm_new_block(launcher);

	LLVMBuildCondBr(b, LLVMBuildIsNull(b, buffer, ""), end, fill);
	llvm_begin(b, fill);
	for (unsigned i = 0; i < kernel->parameter_count; i++)
		store_parameter(program, b, LLVMGetParam(launcher, i),
		    llvm_parameter(program, function, i), kernel->parameters[i],
		    buffer);
	LLVMBuildBr(b, end);
	llvm_begin(b, end);
	LLVMBuildRetVoid(b);
	LLVMDisposeBuilder(b);
}

static unsigned
bounds_of(const struct kernel *kernel)
{
	return kernel->max_threads;
}

static unsigned
parameter_size_of(const struct kernel *kernel)
{
	return kernel->parameter_size;
}

/* A builtin that compares its argument with each kernel whose number is not 0. */
static void
define_lookup(struct program *program, const char *name,
    unsigned (*number_of)(const struct kernel *), unsigned otherwise)
{
	LLVMValueRef function = LLVMGetNamedFunction(program->module, name);

	if (!function)
		return;

	LLVMBuilderRef b = LLVMCreateBuilderInContext(program->context);
	LLVMTypeRef type = LLVMInt32TypeInContext(program->context);
	LLVMValueRef result = LLVMConstInt(type, otherwise, false);

	llvm_begin(b, llvm_new_block(function));
	for (unsigned i = 0; i < program->kernels.count; i++) {
		const struct kernel *kernel = program->kernels.items[i];

		if (number_of(kernel))
			result = LLVMBuildSelect(b,
			    LLVMBuildICmp(b, LLVMIntEQ,
				LLVMGetParam(function, 0),
				LLVMGetNamedFunction(program->module,
				    kernel->name),
				""),
			    LLVMConstInt(type, number_of(kernel), false),
			    result, "");
	}
	LLVMBuildRet(b, result);
	LLVMDisposeBuilder(b);
}

void
lower_launches(struct program *program)
{
	LLVMValueRef configure = find_by_prefix(program, CONFIGURE_PREFIX);
	LLVMValueRef begin = find_by_prefix(program, BEGIN_PREFIX);

	define_lookup(program, "__heddle_max_threads", bounds_of,
	    MAX_BLOCK_SIZE);
	define_lookup(program, "__heddle_parameter_size", parameter_size_of, 0);
	if (!configure || !begin)
		return;
	EACH_FUNCTION(function, program->module)
		if (has_prefix(llvm_name(function),
			"__cudaPushCallConfiguration"))
			LLVMReplaceAllUsesWith(function, configure);
	for (unsigned i = 0; i < program->kernels.count; i++) {
		const struct kernel *kernel = program->kernels.items[i];
		LLVMValueRef function =
		    LLVMGetNamedFunction(program->module, kernel->name);

		if (LLVMGetFirstUse(function))
			add_launcher(program, kernel, function, begin);
	}
}
