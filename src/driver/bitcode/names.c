/*
 * NVRTC's name expressions.  Each was compiled as the value of a variable, which
 * makes clang instantiate what it names:
 *
 *	__device__ auto *__heddle_name_0 = scale<int, 3>;
 *
 * That gives its symbol, and then the variable is not needed.
 */
#include "config.h"

#include <llvm-c/Core.h>

#include "driver/bitcode/bitcode.h"

static struct strlist *found;

static const char *
symbol_of(LLVMValueRef address)
{
	size_t length;

	while (LLVMIsAConstantExpr(address) &&
	    LLVMGetConstOpcode(address) == LLVMAddrSpaceCast)
		address = LLVMGetOperand(address, 0);
	if (!LLVMIsAGlobalValue(address))
		return "";
	/* The optimiser must leave it, though it may be static or const. */
	if (LLVMIsAGlobalVariable(address))
		LLVMSetExternallyInitialized(address, true);
	if (LLVMGetLinkage(address) == LLVMLinkOnceODRLinkage)
		LLVMSetLinkage(address, LLVMWeakODRLinkage);
	return str_format("%s", LLVMGetValueName2(address, &length));
}

static bool
take_names(LLVMModuleRef module)
{
	LLVMValueRef variable;

	while ((variable = LLVMGetNamedGlobal(module,
		    str_format(NAME_PREFIX "%zu", found->count)))) {
		strlist_add(found, symbol_of(LLVMGetInitializer(variable)));
		LLVMSetInitializer(variable,
		    LLVMConstNull(LLVMGlobalGetValueType(variable)));
		LLVMSetExternallyInitialized(variable, false);
		LLVMSetLinkage(variable, LLVMInternalLinkage);
	}
	return true;
}

bool
bitcode_take_names(const char *path, struct strlist *symbols)
{
	found = symbols;
	return bitcode_rewrite(path, take_names);
}
