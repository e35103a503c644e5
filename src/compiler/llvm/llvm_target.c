/*
 * The target that clang compiles device code for.
 */
#include "config.h"

#include "compiler/llvm/llvm.h"

#define TRIPLE "nvptx64-nvidia-cuda"

/*
 * Every release knows these, and PTX 8.5.  The code has atomics and shuffles that
 * came with the first.
 */
static unsigned
known_architecture(unsigned wanted)
{
	static const unsigned known[] = {90, 89, 87, 86, 80, 75, 72};

	for (size_t i = 0; i < COUNT_OF(known); i++)
		if (known[i] <= wanted)
			return known[i];
	return 70;
}

LLVMTargetMachineRef
llvm_ptx_machine(unsigned architecture)
{
	LLVMInitializeNVPTXTargetInfo();
	LLVMInitializeNVPTXTarget();
	LLVMInitializeNVPTXTargetMC();
	LLVMInitializeNVPTXAsmPrinter();
	return LLVMCreateTargetMachine(LLVMGetTargetFromName("nvptx64"), TRIPLE,
	    str_format("sm_%u", known_architecture(architecture)), "+ptx85",
	    LLVMCodeGenLevelDefault, LLVMRelocDefault, LLVMCodeModelDefault);
}

LLVMModuleRef
llvm_new_module(LLVMContextRef context, const char *name)
{
	LLVMModuleRef module = LLVMModuleCreateWithNameInContext(name, context);
	LLVMTargetMachineRef machine = llvm_ptx_machine(0);
	LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(machine);

	LLVMSetTarget(module, TRIPLE);
	LLVMSetModuleDataLayout(module, layout);
	LLVMDisposeTargetData(layout);
	LLVMDisposeTargetMachine(machine);
	return module;
}
