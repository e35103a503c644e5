/*
 * Hand an instruction to NVIDIA's driver, which takes inline PTX.  Only the
 * driver's build knows the device, so the code has both ways:
 *
 *	if (!vectorized && hd_has_ptx(80))
 *		asm("cp.async.ca.shared.global [%0], [%1], %2;" ...);
 *	else
 *		*to = *from;
 *
 * The asm is a call of a function whose name holds its text, which the importer
 * makes an IR_ASSEMBLY.
 */
#include "config.h"

#include "compiler/ptx/ptx.h"

const char *
ptx_native_vector(unsigned first, unsigned count)
{
	struct strbuf text = {0};

	for (unsigned i = 0; i < count; i++)
		strbuf_printf(&text, "%s%%%u", i ? ", " : "{", first + i);
	strbuf_add_text(&text, "}");
	return text.data;
}

static void
call_native(struct ptx *p, const struct ptx_native *native)
{
	LLVMTypeRef type = native->results.count
	    ? LLVMArrayType2(ptx_llvm_type(p, native->type),
		  native->results.count)
	    : ptx_llvm_type(p, PTX_VOID);
	LLVMValueRef call =
	    llvm_builtin(p->b, str_format(ASSEMBLY_PREFIX "%s", native->text),
		native->is_pure ? BUILTIN_WARP : BUILTIN_SYNC, type,
		(LLVMValueRef *)native->inputs.items, native->inputs.count);

	for (unsigned i = 0; i < native->results.count; i++)
		ptx_write(p, native->results.items[i], native->type,
		    LLVMBuildExtractValue(p->b, call, i, ""));
}

LLVMBasicBlockRef
ptx_begin_native(struct ptx *p, const struct ptx_native *native)
{
	LLVMBasicBlockRef own = llvm_new_block(p->function);
	LLVMBasicBlockRef other = llvm_new_block(p->function);
	LLVMBasicBlockRef rest = llvm_new_block(p->function);

	LLVMBuildCondBr(p->b,
	    ptx_is(p,
		PTX_CALL(p, "is_native", PTX_U32,
		    ptx_word(p, native->architecture)),
		LLVMIntNE, 0),
	    own, other);
	LLVMPositionBuilderAtEnd(p->b, own);
	call_native(p, native);
	LLVMBuildBr(p->b, rest);
	LLVMPositionBuilderAtEnd(p->b, other);
	return rest;
}

void
ptx_end_native(struct ptx *p, LLVMBasicBlockRef rest)
{
	LLVMBuildBr(p->b, rest);
	LLVMPositionBuilderAtEnd(p->b, rest);
}
