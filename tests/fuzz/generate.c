/*
 * Write random CUDA kernels that have one defined result, for harness.cu.
 *
 * Usage: generate FIRST_SEED COUNT
 *
 * A kernel depends on its seed alone.
 */
#include "config.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "grammar.h"

#define MAX_EXPRESSION_DEPTH 3
#define MAX_NESTING 4
#define STATEMENTS 14
#define TYPES "{i8|u8|i16|u16|i32|i32|u32|u32|i64|u64}"

/* Where a statement stands. */
struct scope {
	const struct scope *outer;
	enum level level;
	unsigned id;
	unsigned group; /* the id of the scope that last split the threads */
	unsigned mask;	/* the same for the last that named a mask, or 0 */
	unsigned depth;
	enum {
		PLAIN,
		LOOP,
		SWITCH,
		LABELS
	} kind;
};

/* The escapes $0 to $3 are this thread's elements of these arrays. */
static const char *const array_names[] = {"a0", "a1", "s0", "s1"};

struct generator {
	uint64_t state;
	unsigned features;
	unsigned budget; /* of statements */
	unsigned scopes;
	const struct scope *scope;
	struct scope *next;   /* for the bodies of the current statement */
	enum level agreement; /* that the current expression needs */
	unsigned depth;	      /* of that expression */
	const char *layouts[4];
	const char *types[2];		      /* of a1 and s1 */
	const char *owner, *owners, *element; /* for $W, $N and $K */
};

static void expand(struct generator *g, const char *text);

/* SplitMix64. */
static unsigned
below(struct generator *g, unsigned bound)
{
	uint64_t z = g->state += 0x9e3779b97f4a7c15;

	z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
	z = (z ^ z >> 27) * 0x94d049bb133111eb;
	return (unsigned)((z ^ z >> 31) % bound);
}

/* A loop whose counter enough threads agree on, or null. */
static const struct scope *
usable_loop(const struct generator *g, const struct scope *from)
{
	while (from && (from->kind != LOOP || from->level < g->agreement))
		from = from->outer;
	return from;
}

static unsigned
weight_of(const struct generator *g, const struct production *p,
    bool is_statement)
{
	unsigned features = g->features;

	if (is_statement ? g->scope->depth < MAX_NESTING && g->budget > 1
			 : g->depth < MAX_EXPRESSION_DEPTH)
		features |= NESTS;
	if (is_statement ? g->scope->outer != NULL
			 : usable_loop(g, g->scope) != NULL)
		features |= IN_LOOP;
	if (p->features & ~features ||
	    (is_statement ? p->level > g->scope->level
			  : p->level < g->agreement))
		return 0;
	/* Leaves grow likelier with depth. */
	if (!is_statement && !(p->features & NESTS))
		return p->weight * (g->depth ? 2 * g->depth : 1);
	return p->weight;
}

static const char *
choose(struct generator *g, const struct production *table)
{
	bool is_statement = table == statements;
	unsigned total = 0;

	for (const struct production *p = table; p->weight; p++)
		total += weight_of(g, p, is_statement);
	if (!total)
		abort();
	for (unsigned at = below(g, total);; table++) {
		if (at < weight_of(g, table, is_statement))
			return table->text;
		at -= weight_of(g, table, is_statement);
	}
}

static void
expression(struct generator *g, const struct production *table)
{
	const char *text = choose(g, table);

	g->depth++;
	expand(g, text);
	g->depth--;
}

static void
agreed(struct generator *g, enum level level, const char *text)
{
	g->agreement = level;
	expand(g, text);
	g->agreement = THREAD;
}

static void
new_line(unsigned depth)
{
	putchar('\n');
	for (unsigned i = 0; i <= depth; i++)
		putchar('\t');
}

/* The threads that enter a body may be fewer than those outside it. */
static struct scope
inner_scope(struct generator *g)
{
	const struct scope *outer = g->scope;
	struct scope inner = {outer, outer->level, ++g->scopes, outer->group,
	    outer->mask, outer->depth + 1, PLAIN};
	unsigned roll = below(g, g->features & (SHARED | WARPS) ? 8 : 5);

	if (roll < 3)
		inner.level = THREAD;
	else if (roll == 3 && inner.level == BLOCK)
		inner.level = WARP;
	if (inner.level != outer->level)
		inner.group = inner.id;
	return inner;
}

static void
statement(struct generator *g, const char *text)
{
	struct scope *saved = g->next, inner = inner_scope(g);

	g->next = &inner;
	g->budget -= g->budget > 0;
	new_line(g->scope->depth);
	expand(g, text);
	g->next = saved;
}

static void
sequence(struct generator *g, const struct scope *scope, unsigned most)
{
	const struct scope *saved = g->scope;
	unsigned count = 1 + below(g, most);

	g->scope = scope;
	do
		statement(g, choose(g, statements));
	while (--count && g->budget);
	g->scope = saved;
}

static void
body(struct generator *g)
{
	putchar('{');
	sequence(g, g->next, 4);
	new_line(g->scope->depth);
	putchar('}');
}

static void
masked_body(struct generator *g)
{
	struct scope *inner = g->next;

	inner->level = MASKED;
	inner->group = inner->mask = inner->id;
	printf("if (u32 m%u = ", inner->id);
	expand(g, "lanes_like_me($m, $c)) $B");
}

static void
switch_body(struct generator *g)
{
	unsigned count = 2 + below(g, 3);

	g->next->kind = SWITCH;
	agreed(g, g->next->level, "switch ((u32){$i|$l} % {5|8}) $(");
	for (unsigned i = 0; i < count; i++) {
		new_line(g->scope->depth);
		if (i == 2)
			printf("default:;");
		else
			printf("case %u:;", i);
		sequence(g, g->next, 2);
		if (below(g, 3)) {
			new_line(g->next->depth);
			printf("break;");
		}
	}
	new_line(g->scope->depth);
	putchar('}');
}

/* Any label may follow any other, a bounded number of times. */
static void
labelled_body(struct generator *g)
{
	struct scope *inner = g->next;

	inner->kind = LABELS;
	printf("{ int fuel%u = 5;", inner->id);
	for (unsigned i = 0; i < 3; i++) {
		new_line(inner->depth);
		agreed(g, inner->level, "if ($c");
		printf(" && fuel%u-- > 0) goto l%u_%u;", inner->id, inner->id,
		    i ? below(g, i) : 1 + below(g, 2));
		new_line(g->scope->depth);
		printf("l%u_%u:;", inner->id, i);
		if (i < 2)
			sequence(g, inner, 2);
	}
	new_line(g->scope->depth);
	putchar('}');
}

/* Threads that must stay together leave together. */
static void
jump(struct generator *g)
{
	const struct scope *target = g->scope;
	bool nearest = true;

	for (; target->outer; target = target->outer) {
		if (target->kind == PLAIN)
			continue;
		if (below(g, 3))
			break;
		nearest = false;
	}
	if (!target->outer ||
	    (target->level != THREAD && target->group != g->scope->group)) {
		expand(g, "$t ^= $i;");
		return;
	}
	agreed(g, target->level, "if ($c");
	if (target->kind == LABELS)
		printf(" && fuel%u-- > 0) goto l%u_%u;", target->id, target->id,
		    below(g, 3));
	else if (target->kind == LOOP && (!nearest || !below(g, 4)))
		printf(") goto after%u;", target->id);
	else if (nearest)
		expand(g,
		    target->kind == LOOP ? ") {break|continue};" : ") break;");
	else
		expand(g, ") v3++;");
}

static void
loop_body(struct generator *g)
{
	g->next->kind = LOOP;
	body(g);
	printf(" after%u:;", g->next->id);
}

static void
counter(struct generator *g)
{
	const struct scope *loop = usable_loop(g, g->scope);
	const struct scope *outer = usable_loop(g, loop->outer);

	printf("(int)j%u", (outer && below(g, 2) ? outer : loop)->id);
}

/* $4 and $5 are element k of s0 and s1; $6 to $9 belong to thread o. */
static void
element(struct generator *g, unsigned digit)
{
	unsigned array = digit < 4 ? digit : digit < 6 ? digit - 2 : digit - 6;
	const char *saved[] = {g->owner, g->owners, g->element};
	bool global = array < 2;

	if (digit < 6)
		g->owner = global ? "g" : "t";
	else
		g->owner = global ? "(g - t + o)" : "o";
	g->owners = global ? "total" : "n";
	g->element = digit == 4 || digit == 5 ? "k" : "{0|1|3|(int)($a & 3)}";
	printf("%s[", array_names[array]);
	expand(g, g->layouts[array]);
	putchar(']');
	g->owner = saved[0];
	g->owners = saved[1];
	g->element = saved[2];
}

/* The escapes that stand for other text. */
static const char *
abbreviation(const struct generator *g, char letter)
{
	switch (letter) {
	case 'T':
		return TYPES;
	case 'Y':
	case 'Z':
		return g->types[letter - 'Y'];
	case 'v':
		return "v{0|1|2|3}";
	case 'n':
		return "{0|1|3|(-1)|31|127|255|32768|0x7fffffff|0x80000000u|"
		       "0xfffffff8u|0x9e3779b9u|0x123456789abcdefll}";
	case 'E': /* just short of where a type wraps */
		return "{0xfffffff0u|0xffffffe0u|0xffffffd5u|0x7ffffff0u|"
		       "0x7fffffe0u|0xfff0u|0x7ff5u|0xf0u|0x60u|0x70u}";
	case 'F': /* the first index of a slice, as a constant or not */
		return "{1|1000|(int)(g - t)|800000000|800000000 + args.few}";
	case 'a': /* a subscript, before it is bounded */
		return g->depth < MAX_EXPRESSION_DEPTH ? "{$i|$l|$l|u0}" : "$l";
	case 'I':
		return "{g|t|in[g]|((const u64 *)in)[g]|g - 20|u0|5}";
	case 'O':
		return "{t + 1|t - 1|t ^ 1|n - 1 - t|0|t + 32|t / 2|$l|$i & 63}";
	case 'W':
		return g->owner;
	case 'N':
		return g->owners;
	case 'K':
		return g->element;
	default:
		return NULL;
	}
}

static void
escape(struct generator *g, char letter)
{
	static const struct production *const tables[128] = {['i'] = integers,
	    ['c'] = conditions,
	    ['f'] = reals,
	    ['l'] = linears,
	    ['w'] = wrappings,
	    ['x'] = indices,
	    ['p'] = pointers,
	    ['t'] = targets,
	    ['o'] = cells};
	static void (*const writers[128])(struct generator *) = {['B'] = body,
	    ['R'] = loop_body,
	    ['M'] = masked_body,
	    ['S'] = switch_body,
	    ['G'] = labelled_body,
	    ['X'] = jump,
	    ['j'] = counter};

	if (tables[(int)letter])
		expression(g, tables[(int)letter]);
	else if (writers[(int)letter])
		writers[(int)letter](g);
	else if (abbreviation(g, letter))
		expand(g, abbreviation(g, letter));
	else if (letter >= '0' && letter <= '9')
		element(g, letter - '0');
	else if (letter == 'C' || letter == 'L')
		agreed(g, g->next->level, letter == 'C' ? "$c" : "$l");
	else if (letter == 'U')
		agreed(g, BLOCK, "$i");
	else if (letter == 'J')
		printf("j%u", g->next->id);
	else if (letter == 'm')
		printf(g->scope->mask ? "m%u" : "~%uu", g->scope->mask);
	else /* the characters of a choice */
		putchar(letter == '!' ? '|' : letter == '(' ? '{' : '}');
}

/* The '|' or '}' that ends an alternative. */
static const char *
alternative_end(const char *at)
{
	for (unsigned open = 0; open || (*at != '|' && *at != '}'); at++)
		open += (*at == '{') - (*at == '}');
	return at;
}

/* As far as the end of the text, or of the alternative that it starts. */
static void
expand(struct generator *g, const char *text)
{
	for (; *text && *text != '|' && *text != '}'; text++) {
		if (*text == '$') {
			escape(g, *++text);
		} else if (*text == '{') {
			const char *chosen = text + 1;

			for (unsigned seen = 1; *text != '}'; seen++) {
				if (!below(g, seen))
					chosen = text + 1;
				text = alternative_end(text + 1);
			}
			expand(g, chosen);
		} else {
			putchar(*text);
		}
	}
}

static void
all_that_apply(struct generator *g, const struct production *table)
{
	for (; table->weight; table++)
		if (!(table->features & ~g->features))
			statement(g, table->text);
}

static void
kernel(unsigned long seed)
{
	static const char *const types[] = {"u8", "i16", "i32", "u64"};
	const struct scope whole = {.level = BLOCK};
	struct generator g = {.state = seed * 0x2545f4914f6cdd1d,
	    .scope = &whole};
	bool one_dimension = below(&g, 5) < 3;

	for (unsigned i = 0; i < FEATURE_COUNT; i++)
		g.features |= (unsigned)(below(&g, 10) < 3) << i;
	for (unsigned i = 0; i < 4; i++) {
		g.layouts[i] = choose(&g, layouts);
		g.types[i % 2] = types[below(&g, 4)];
	}
	printf("KERNEL(%lu)\n{\n\tINDICES_%s;", seed,
	    one_dimension ? "1D" : "3D");
	all_that_apply(&g, declarations);
	printf("\n\t/* body */");
	for (g.budget = STATEMENTS; g.budget;)
		statement(&g, choose(&g, statements));
	all_that_apply(&g, digests);
	printf("\n\t/* end */\n\tresult[g] = h;\n}\nCASE(%lu, %d)\n\n", seed,
	    one_dimension ? 1 : 3);
}

int
main(int argc, char **argv)
{
	if (argc != 3) {
		fprintf(stderr, "usage: %s FIRST_SEED COUNT\n", argv[0]);
		return 2;
	}

	unsigned long first = strtoul(argv[1], NULL, 10);
	unsigned long count = strtoul(argv[2], NULL, 10);

	for (unsigned long i = 0; i < count; i++)
		kernel(first + i);
	return fflush(stdout) != 0;
}
