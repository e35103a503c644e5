/*
 * Import arithmetic on integers of more than 64 bits, a word at a time.
 *
 * Needs: their division, intrinsics and casts to and from floating point
 *        expanded.
 */
#include "config.h"

#include "compiler/import/import.h"

struct wide {
	struct ir_value **words; /* the lowest first */
	unsigned count;
};

static struct wide
new_wide(struct importer *im, unsigned count)
{
	struct wide x = {ARENA_NEW(im->arena, struct ir_value *, count), count};

	for (unsigned i = 0; i < count; i++)
		x.words[i] = ir_constant(&im->b, IR_I64, 0);
	return x;
}

/* An operand, extended or cut to a number of whole words. */
static struct wide
read_wide(struct importer *im, LLVMValueRef user, unsigned index,
    unsigned count, bool is_signed)
{
	struct ir_builder *b = &im->b;
	LLVMValueRef operand = LLVMGetOperand(user, index);
	struct list parts = import_value(im, operand);
	unsigned spare = 64 * parts.count - width_of(operand);
	struct wide x = new_wide(im, count);

	for (unsigned i = 0; i < count && i < parts.count; i++) {
		x.words[i] = ir_resize(b, parts.items[i], IR_I64, false);
		if (is_signed && spare && i == parts.count - 1)
			x.words[i] = ir_with(b, IR_ASHR,
			    ir_with(b, IR_SHL, x.words[i], spare), spare);
	}
	for (unsigned i = parts.count; is_signed && i < count; i++)
		x.words[i] = ir_with(b, IR_ASHR, x.words[parts.count - 1], 63);
	return x;
}

static void
write_wide(struct importer *im, struct wide x, unsigned width, struct list *out)
{
	for (unsigned i = 0; i < x.count; i++) {
		unsigned bits = width - 64 * i < 64 ? width - 64 * i : 64;
		struct ir_value *word = demote(im, x.words[i], bits);

		list_add(im->arena, out,
		    i && bits == 1 ? ir_resize(&im->b, word, IR_I8, false)
				   : word);
	}
}

/* Add or subtract a word at some place, and pass the carry up. */
static void
accumulate(struct ir_builder *b, enum ir_op op, struct wide x, unsigned place,
    struct ir_value *word)
{
	for (; place < x.count; place++) {
		struct ir_value *old = x.words[place];

		x.words[place] = ir_binary(b, op, old, word);
		word = ir_resize(b,
		    ir_binary(b, IR_LT, op == IR_ADD ? x.words[place] : old,
			word),
		    IR_I64, false);
	}
}

static struct wide
multiply(struct importer *im, struct wide x, struct wide y)
{
	struct wide product = new_wide(im, x.count);

	for (unsigned i = 0; i < x.count; i++)
		for (unsigned j = 0; i + j < x.count; j++) {
			struct ir_value *both[] = {x.words[i], y.words[j]};

			accumulate(&im->b, IR_ADD, product, i + j,
			    ir_binary(&im->b, IR_MUL, both[0], both[1]));
			accumulate(&im->b, IR_ADD, product, i + j + 1,
			    call_function(im, "hd_unsigned_mul_hi", IR_I64, 2,
				both));
		}
	return product;
}

static struct ir_value *
word_at(struct wide x, int index, struct ir_value *beyond)
{
	return index >= 0 && index < (int)x.count ? x.words[index] : beyond;
}

/* Word index of x, once it has moved by whole words and then by some bits. */
static struct ir_value *
shifted_word(struct ir_builder *b, enum ir_op op, struct wide x, int index,
    int words, struct ir_value *bits)
{
	int direction = op == IR_SHL ? -1 : 1;
	enum ir_op back = op == IR_SHL ? IR_LSHR : IR_SHL;
	struct ir_value *fill = op == IR_ASHR
	    ? ir_with(b, IR_ASHR, x.words[x.count - 1], 63)
	    : ir_constant(b, IR_I64, 0);
	struct ir_value *near = word_at(x, index + direction * words, fill);
	struct ir_value *far =
	    word_at(x, index + direction * (words + 1), fill);

	near = ir_binary(b, op == IR_SHL ? IR_SHL : IR_LSHR, near, bits);
	far = ir_with(b, back, far, 1);
	return ir_binary(b, IR_OR, near,
	    ir_binary(b, back, far, ir_with(b, IR_XOR, bits, 63)));
}

static struct wide
shift(struct importer *im, enum ir_op op, struct wide x, struct ir_value *count)
{
	struct ir_builder *b = &im->b;
	bool known = count->op == IR_CONSTANT && ir_bits(count) < 64 * x.count;
	struct ir_value *bits = ir_with(b, IR_AND, count, 63);
	struct wide result = new_wide(im, x.count);

	for (int i = 0; i < (int)x.count; i++) {
		result.words[i] = shifted_word(b, op, x, i,
		    (int)(known ? ir_bits(count) / 64 : x.count), bits);
		for (int words = (int)x.count; !known && words--;) {
			struct ir_value *fits =
			    ir_with(b, IR_LT, count, 64 * (words + 1));

			result.words[i] = ir_ternary(b, IR_SELECT, fits,
			    shifted_word(b, op, x, i, words, bits),
			    result.words[i]);
		}
	}
	return result;
}

static struct ir_value *
compare(struct importer *im, LLVMValueRef at, unsigned count)
{
	struct ir_builder *b = &im->b;
	LLVMIntPredicate predicate = LLVMGetICmpPredicate(at);
	bool is_signed = predicate >= LLVMIntSGT,
	     ordered = predicate > LLVMIntNE;
	/* Each signedness lists >, >=, < and <=. */
	unsigned order = (predicate - LLVMIntUGT) % 4;
	bool swapped = order == 0 || order == 3;
	struct wide x = read_wide(im, at, swapped, count, is_signed);
	struct wide y = read_wide(im, at, !swapped, count, is_signed);
	struct ir_value *holds = ir_constant(b, IR_BOOL, !ordered);

	for (unsigned i = 0; i < count; i++) {
		enum ir_op less = is_signed && i == count - 1 ? IR_SLT : IR_LT;

		holds = ir_binary(b, IR_AND, holds,
		    ir_binary(b, IR_EQ, x.words[i], y.words[i]));
		if (ordered)
			holds = ir_binary(b, IR_OR, holds,
			    ir_binary(b, less, x.words[i], y.words[i]));
	}
	return (ordered ? order % 2 : predicate == LLVMIntNE) ? ir_not(b, holds)
							      : holds;
}

static struct wide
calculate(struct importer *im, LLVMValueRef at, enum ir_op op, unsigned count)
{
	struct wide x = read_wide(im, at, 0, count, op == IR_ASHR);
	struct wide y = read_wide(im, at, 1, count, false);

	if (op == IR_MUL)
		return multiply(im, x, y);
	if (op == IR_SHL || op == IR_LSHR || op == IR_ASHR)
		return shift(im, op, x, y.words[0]);
	for (unsigned i = 0; i < count; i++)
		if (op == IR_ADD || op == IR_SUB)
			accumulate(&im->b, op, x, i, y.words[i]);
		else
			x.words[i] =
			    ir_binary(&im->b, op, x.words[i], y.words[i]);
	return x;
}

bool
import_wide(struct importer *im, LLVMValueRef at, struct list *out)
{
	static const enum ir_op ops[LLVMXor + 1] = {[LLVMAdd] = IR_ADD,
	    [LLVMSub] = IR_SUB,
	    [LLVMMul] = IR_MUL,
	    [LLVMShl] = IR_SHL,
	    [LLVMLShr] = IR_LSHR,
	    [LLVMAShr] = IR_ASHR,
	    [LLVMAnd] = IR_AND,
	    [LLVMOr] = IR_OR,
	    [LLVMXor] = IR_XOR};
	LLVMOpcode opcode = LLVMGetInstructionOpcode(at);
	unsigned width = width_of(at), count = (width + 63) / 64;
	unsigned from = width_of(LLVMGetOperand(at, 0));

	if (width <= 64 && from <= 64)
		return false;
	if (opcode == LLVMICmp)
		list_add(im->arena, out, compare(im, at, (from + 63) / 64));
	else if (opcode == LLVMTrunc || opcode == LLVMZExt ||
	    opcode == LLVMSExt)
		write_wide(im, read_wide(im, at, 0, count, opcode == LLVMSExt),
		    width, out);
	else if (opcode <= LLVMXor && ops[opcode])
		write_wide(im, calculate(im, at, ops[opcode], count), width,
		    out);
	else
		return false;
	return true;
}
