/*
 * Get a module ready to be instrumented.  hidden_parameters.c later adds the word
 * through which the runtime passes what the probes need.
 *
 * Under check, LLVM must make no load that the source does not, or we
 * would report a read that the user never wrote:
 *
 *	x = i < n ? tile[0] : 0;	must not become
 *	t = tile[0], x = i < n ? t : 0;
 *
 * Needs: a module that no pass has optimised.
 */
#include "config.h"

#include "compiler/prepare/prepare.h"

void
prepare_probes(struct program *program)
{
	/* With this, LLVM makes no load that the source does not. */
	LLVMAttributeRef exact = LLVMCreateEnumAttribute(program->context,
	    llvm_attribute("sanitize_thread"), 0);

	EACH_FUNCTION(function, program->module)
		if (program->options->probes == PROBES_CHECK &&
		    !LLVMIsDeclaration(function))
			LLVMAddAttributeAtIndex(function,
			    LLVMAttributeFunctionIndex, exact);
}
