/*
 * Read the words, numbers and punctuation of PTX.  The text of an asm statement
 * is as LLVM keeps it, with $N for an operand and $$ for a dollar.
 */
#include "config.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/ptx/ptx.h"

/* How much of the text a message shows. */
#define MAX_QUOTE 60

void
ptx_skip_space(struct ptx *p)
{
	for (;;) {
		const char *end;

		p->next += strspn(p->next, " \t\r\n\f\v");
		if (has_prefix(p->next, "//"))
			p->next += strcspn(p->next, "\n");
		else if (has_prefix(p->next, "/*") &&
		    (end = strstr(p->next + 2, "*/")))
			p->next = end + 2;
		else
			return;
	}
}

bool
ptx_accept(struct ptx *p, char c)
{
	ptx_skip_space(p);
	if (*p->next != c || p->failure.data)
		return false;
	p->next++;
	return true;
}

void
ptx_fail_here(struct ptx *p)
{
	size_t length = *p->next ? strcspn(p->next + 1, ";\r\n") + 1 : 0;

	if (length)
		ptx_fail(p, "cannot parse the PTX at '%.*s'",
		    length < MAX_QUOTE ? (int)length : MAX_QUOTE, p->next);
	else
		ptx_fail(p, "the PTX ends inside a statement");
}

void
ptx_expect(struct ptx *p, char c)
{
	if (!ptx_accept(p, c))
		ptx_fail_here(p);
}

void
ptx_skip_to(struct ptx *p, char end)
{
	p->next += strcspn(p->next, (char[]){end, '\0'});
}

/* LLVM writes a dollar twice, and %= as ${:uid}. */
static size_t
letter_length(const struct ptx *p, const char *at)
{
	if (has_prefix(at, "$$") || has_prefix(at, "::"))
		return 2;
	if (has_prefix(at, "${:uid}"))
		return strlen("${:uid}");
	return *at &&
	    (isalnum((unsigned char)*at) ||
		strchr(p->module ? "_%.$" : "_%.", *at));
}

char *
ptx_scan_word(struct ptx *p)
{
	ptx_skip_space(p);

	const char *start = p->next;

	while (letter_length(p, p->next))
		p->next += letter_length(p, p->next);
	if (p->next == start)
		ptx_fail_here(p);
	return arena_copy(&p->program->arena, start, (size_t)(p->next - start));
}

/* With its dot; zero if none comes next.  Another may follow with no space. */
static size_t
directive_length(struct ptx *p)
{
	size_t length = 1;

	ptx_skip_space(p);
	if (*p->next != '.' || p->failure.data)
		return 0;
	while (
	    isalnum((unsigned char)p->next[length]) || p->next[length] == '_')
		length++;
	return length;
}

int
ptx_scan_directive(struct ptx *p, const char *directives)
{
	size_t length = directive_length(p);
	int index =
	    length ? ptx_find_word(directives, p->next + 1, length - 1) : -1;

	if (index >= 0)
		p->next += length;
	return index;
}

bool
ptx_is_type(const char *word, size_t length, struct ptx_type *type)
{
	static const char names[] =
	    "b8 b16 b32 b64 s8 s16 s32 s64 u8 u16 u32 u64 f32 f64 pred "
	    "f16 f16x2 bf16 bf16x2 e4m3 e4m3x2 e5m2 e5m2x2 tf32 s4 u4";
	static const struct ptx_type types[] = {{'b', 8}, {'b', 16}, {'b', 32},
	    {'b', 64}, {'s', 8}, {'s', 16}, {'s', 32}, {'s', 64}, {'u', 8},
	    {'u', 16}, {'u', 32}, {'u', 64}, {'f', 32}, {'f', 64}, {'p', 1},
	    {'h', 16}, {'h', 32}, {'g', 16}, {'g', 32}, {'e', 8}, {'e', 16},
	    {'m', 8}, {'m', 16}, {'t', 32}, {'i', 4}, {'j', 4}};
	int index = ptx_find_word(names, word, length);

	if (index >= 0)
		*type = types[index];
	return index >= 0;
}

bool
ptx_scan_type(struct ptx *p, struct ptx_type *type)
{
	size_t length = directive_length(p);

	if (!length || !ptx_is_type(p->next + 1, length - 1, type))
		return false;
	p->next += length;
	return true;
}

/* 0f and 0d give the bits of a float and a double. */
static LLVMValueRef
scan_real_bits(struct ptx *p, unsigned width, bool negative)
{
	char *end;
	uint64_t bits = strtoull(p->next + 2, &end, 16);

	if (end != p->next + 2 + width / 4)
		ptx_fail_here(p);
	p->next = end;
	return LLVMConstBitCast(LLVMConstInt(ptx_llvm_type(p,
						 (struct ptx_type){'u', width}),
				    (bits ^ (uint64_t)negative << (width - 1)) &
					UINT64_MAX >> (64 - width),
				    false),
	    ptx_llvm_type(p, (struct ptx_type){'f', width}));
}

LLVMValueRef
ptx_scan_number(struct ptx *p)
{
	bool negative = ptx_accept(p, '-');

	ptx_skip_space(p);
	if (!isdigit((unsigned char)*p->next)) {
		if (negative)
			ptx_fail_here(p);
		return NULL;
	}

	const char *start = p->next;
	int prefix = *start == '0' ? tolower((unsigned char)start[1]) : 0;
	char *end;

	if (prefix == 'f' || prefix == 'd')
		return scan_real_bits(p, prefix == 'f' ? 32 : 64, negative);
	errno = 0;

	uint64_t bits = prefix == 'b' ? strtoull(start + 2, &end, 2)
				      : strtoull(start, &end, 0);

	if (*end && strchr(".eE", *end)) {
		double real = strtod(start, &end);

		p->next = end;
		return LLVMConstReal(LLVMDoubleTypeInContext(
					 p->program->context),
		    negative ? -real : real);
	}
	if (errno)
		ptx_fail(p, "this PTX number does not fit 64 bits");
	p->next = end + (*end == 'U');
	return LLVMConstInt(ptx_llvm_type(p, PTX_U64), negative ? -bits : bits,
	    false);
}

uint64_t
ptx_scan_count(struct ptx *p, uint64_t most)
{
	LLVMValueRef number = ptx_scan_number(p);

	if (!number || !LLVMIsAConstantInt(number))
		ptx_fail_here(p);
	else if (LLVMConstIntGetZExtValue(number) > most)
		ptx_fail(p, "this PTX number is over its limit of %" PRIu64,
		    most);
	else
		return LLVMConstIntGetZExtValue(number);
	return 1;
}
