/*
 * Read the IR's text form, for tests and for trying a pass by hand.  Nothing of
 * a user's comes this way.  A line is words, and commas count as spaces:
 *
 *	v9 = f32 gather v3, v8 (scale=4 often_regular) ; a comment
 *
 * The function comes back as the importer would give it, with no analysis done.
 * Value N has the id N.  Whether it keeps the IR's rules is for ir_verify().
 */
#include "config.h"

#include <stdlib.h>
#include <strings.h>

#include "compiler/ir/ir.h"

/* Of values and blocks, since every smaller number is given room. */
#define MAX_NUMBER 10000000

struct line {
	unsigned number;
	struct list words, attributes; /* those are between the brackets */
	struct ir_value *value;	       /* that it defines, or null */
};

struct parser {
	struct arena *arena;
	struct ir_text *text;
	struct ir_builder b;
	struct line *line;
	unsigned named_count; /* ids below this are for values with a name */
	struct table object_leaves;
};

/* Only the first mistake is shown, and a stand-in lets the parser go on. */
static void
fail(struct parser *p, const char *what, const char *word)
{
	if (!p->text->failed)
		fprintf(stderr, "%s:%u: error: %s%s%s\n", p->text->path,
		    p->line->number, what, word ? ": " : "", word ? word : "");
	p->text->failed = true;
}

/* Cut the text at a character, and return what followed it, or null. */
static char *
cut_at(char *text, char separator)
{
	char *at = strchr(text, separator);

	if (at)
		*at++ = '\0';
	return at;
}

static struct list
split(struct arena *arena, char *text)
{
	struct list words = {0};
	char *rest, *word;

	for (; (word = strtok_r(text, " \t\r,)", &rest)); text = NULL)
		list_add(arena, &words, word);
	return words;
}

/* The lines with words in them, up to the next kernel's first. */
static struct list
read_lines(struct arena *arena, struct ir_text *text)
{
	struct list lines = {0};

	while (*text->rest &&
	    !(lines.count && has_prefix(text->rest, "kernel "))) {
		size_t length = strcspn(text->rest, "\n");
		char *copy = arena_copy(arena, text->rest, length);
		struct line *line = ARENA_NEW(arena, struct line, 1);

		text->rest += length + (text->rest[length] == '\n');
		line->number = ++text->line;
		cut_at(copy, ';');

		char *attributes = cut_at(copy, '(');

		line->words = split(arena, copy);
		if (attributes)
			line->attributes = split(arena, attributes);
		if (line->words.count)
			list_add(arena, &lines, line);
	}
	return lines;
}

static char *
word_at(const struct parser *p, unsigned index)
{
	const struct list *words = &p->line->words;

	return index < words->count ? words->items[index]
				    : arena_copy(p->arena, "", 0);
}

static uint64_t
parse_number(struct parser *p, const char *word)
{
	char *end = NULL;
	uint64_t number = word ? strtoull(word, &end, 0) : 0;

	if (!end || end == word || *end)
		fail(p, "expected a number", word);
	return number;
}

static unsigned
parse_name(struct parser *p, const struct ir_name *names, const char *word)
{
	const struct ir_name *found = ir_find_name(names, word);

	if (!found)
		fail(p, "unknown word", word);
	return (found ? found : names)->value;
}

/* Whether the word is like v12 or b3. */
static bool
is_numbered(const char *word, char letter)
{
	return word[0] == letter && word[1] >= '0' && word[1] <= '9';
}

static bool
is_label(const struct parser *p)
{
	return is_numbered(word_at(p, 0), 'b');
}

static struct ir_block *
parse_block(struct parser *p, const char *word)
{
	uint64_t index =
	    is_numbered(word, 'b') ? parse_number(p, word + 1) : MAX_NUMBER;

	if (index < p->b.function->blocks.count)
		return ir_block_at(p->b.function, index);
	fail(p, "no such block", word);
	return ir_block_at(p->b.function, 0);
}

/* Set what a word such as "atomic.cas" or "thread_index.x" says of a value. */
static void
parse_operation(struct parser *p, struct ir_value *value, char *word)
{
	char *detail = cut_at(word, '.');
	unsigned op = 0;

	while (op < IR_OP_COUNT && strcasecmp(ir_op_specs[op].name, word) != 0)
		op++;
	if (op == IR_OP_COUNT) {
		fail(p, "unknown operation", word);
		return;
	}
	value->op = op;
	if (ir_mode_names(op))
		value->mode = parse_name(p, ir_mode_names(op), detail);
	else if (op == IR_FUNCTION && detail)
		value->name = detail;
	else if (ir_op_specs[op].immediate == IR_HAS_AXIS && detail &&
	    strlen(detail) == 1 && strchr("xyz", *detail))
		value->immediate = *detail - 'x';
	else if (op == IR_PARAMETER || op == IR_SEGMENT)
		value->immediate = parse_number(p, detail);
	else if (detail || op == IR_FUNCTION ||
	    ir_op_specs[op].immediate == IR_HAS_AXIS)
		fail(p, "wrong or missing text after the dot of", word);
}

/* All its uses share one leaf, since passes compare pointers by identity. */
static struct ir_value *
parse_object_leaf(struct parser *p, const char *word)
{
	const struct list *objects = &p->b.function->objects;
	uint64_t id = parse_number(p, word + strlen("object."));
	struct ir_object *object =
	    id < objects->count ? objects->items[id] : NULL;
	struct ir_value *leaf =
	    object ? table_get(&p->object_leaves, object) : NULL;

	if (leaf)
		return leaf;
	leaf = ir_leaf(&p->b, IR_OBJECT, IR_POINTER, 0);
	leaf->object = object;
	if (object)
		table_put(p->arena, &p->object_leaves, object, leaf);
	else
		fail(p, "no such object", word);
	return leaf;
}

/* OFFSET+SIZE */
static const struct symbol *
parse_constant_variable(struct parser *p, char *text)
{
	struct symbol *symbol = ARENA_NEW(p->arena, struct symbol, 1);

	symbol->size = parse_number(p, cut_at(text, '+'));
	symbol->offset = parse_number(p, text);
	symbol->constant = true;
	return symbol;
}

static struct ir_value *
parse_leaf(struct parser *p, char *word)
{
	const char *type_name = cut_at(word, ':');
	enum ir_type type =
	    type_name ? parse_name(p, ir_type_names, type_name) : IR_I32;
	char *variable = cut_at(word, '@');

	if (*word == '-' || (*word >= '0' && *word <= '9'))
		return ir_constant(&p->b, type, parse_number(p, word));
	if (has_prefix(word, "object."))
		return parse_object_leaf(p, word);

	struct ir_value *leaf = ir_leaf(&p->b, IR_UNDEFINED, type, 0);

	parse_operation(p, leaf, word);
	if (ir_class_of(leaf) != IR_LEAF || leaf->op == IR_OBJECT)
		fail(p, "not an operand", word);
	if (variable)
		leaf->constant = parse_constant_variable(p, variable);
	return leaf;
}

static struct ir_value *
parse_operand(struct parser *p, char *word)
{
	if (!is_numbered(word, 'v'))
		return parse_leaf(p, word);

	uint64_t id = parse_number(p, word + 1);
	struct ir_value *value =
	    id < p->named_count ? p->b.function->values.items[id] : NULL;

	if (!value || !value->block)
		fail(p, "no such value", word);
	return value;
}

static void
parse_attributes(struct parser *p, struct ir_value *value)
{
	const char *immediate = ir_immediate_name(value->op);

	for (unsigned i = 0; i < p->line->attributes.count; i++) {
		char *name = p->line->attributes.items[i];
		const char *number = cut_at(name, '=');

		if (!number)
			value->flags |= parse_name(p, ir_flag_names, name);
		else if (!strcmp(name, "align"))
			value->alignment = parse_number(p, number);
		else if (!strcmp(name, "line"))
			value->location = (struct ir_location){p->text->path,
			    parse_number(p, number), 0};
		else if (immediate && !strcmp(name, immediate))
			value->immediate = parse_number(p, number);
		else
			fail(p, "unknown attribute", name);
	}
}

/* Which word of a line is the operation: after "vN = TYPE", or the first. */
static unsigned
operation_index(const struct parser *p)
{
	return is_numbered(word_at(p, 0), 'v') ? 3 : 0;
}

/* All but its operands, which may be defined further down. */
static void
define_value(struct parser *p)
{
	unsigned first = operation_index(p);
	struct ir_value *value = first
	    ? p->b.function->values.items[parse_number(p, word_at(p, 0) + 1)]
	    : ir_leaf(&p->b, IR_UNDEFINED, IR_VOID, 0);

	if (!p->b.block || value->block ||
	    (first && strcmp(word_at(p, 1), "=") != 0)) {
		fail(p, "cannot define a value here", word_at(p, 0));
		return;
	}
	if (first)
		value->type = parse_name(p, ir_type_names, word_at(p, 2));
	parse_operation(p, value, word_at(p, first));
	if (ir_class_of(value) == IR_LEAF)
		fail(p, "a leaf can only be an operand", word_at(p, first));
	parse_attributes(p, value);
	ir_place(&p->b, value);
	p->line->value = value;
	if (ir_class_of(value) != IR_END)
		return;
	for (unsigned i = first + 1 + (value->op == IR_BRANCH);
	    i < p->line->words.count; i++)
		if (p->b.block->succ_count < 2)
			ir_link(p->b.function, p->b.block,
			    parse_block(p, word_at(p, i)));
		else
			fail(p, "too many successors", NULL);
}

static void
add_operands(struct parser *p, struct ir_value *value)
{
	const struct ir_block *block = value->block;
	unsigned first = operation_index(p) + 1, end = p->line->words.count;

	if (ir_class_of(value) == IR_END)
		end = first + (value->op == IR_BRANCH);
	value->count = value->op == IR_PHI ? block->preds.count : end - first;
	value->operands = ARENA_NEW(p->arena, struct ir_value *, value->count);
	if (value->op != IR_PHI) {
		for (unsigned i = first; i < end; i++)
			value->operands[i - first] =
			    parse_operand(p, word_at(p, i));
		return;
	}
	for (unsigned i = first; i < end; i += 2) {
		unsigned edge =
		    ir_pred_index(block, parse_block(p, word_at(p, i)));

		if (edge < value->count)
			value->operands[edge] =
			    parse_operand(p, word_at(p, i + 1));
		else
			fail(p, "no edge comes from", word_at(p, i));
	}
}

static void
define_object(struct parser *p)
{
	struct ir_object *object = ir_new_object(p->b.function,
	    parse_name(p, ir_object_kind_names, word_at(p, 1)), 0, 0);

	if (parse_number(p, word_at(p, 0) + strlen("object.")) != object->id)
		fail(p, "objects must count up from 0", word_at(p, 0));
	for (unsigned i = 0; i < p->line->attributes.count; i++) {
		char *name = p->line->attributes.items[i];
		uint64_t number = parse_number(p, cut_at(name, '='));

		if (!strcmp(name, "size"))
			object->size = number;
		else if (!strcmp(name, "align") && number)
			object->alignment = number;
		else
			fail(p, "unknown attribute", name);
	}
}

/* Make the line's block or value, so that earlier lines can name it. */
static void
reserve(struct parser *p)
{
	struct ir_function *function = p->b.function;
	char *word = word_at(p, 0);

	if (is_label(p)) {
		cut_at(word, ':');
		if (parse_number(p, word + 1) != ir_new_block(function)->index)
			fail(p, "blocks must count up from 0", word);
	} else if (is_numbered(word, 'v')) {
		uint64_t id = parse_number(p, word + 1);

		if (id >= MAX_NUMBER)
			fail(p, "too large a number", word);
		while (id < MAX_NUMBER && function->values.count <= id)
			ir_leaf(&p->b, IR_UNDEFINED, IR_VOID, 0);
		p->named_count = function->values.count;
	}
}

static void
define(struct parser *p)
{
	if (is_label(p))
		p->b.block = parse_block(p, word_at(p, 0));
	else if (has_prefix(word_at(p, 0), "object."))
		define_object(p);
	else
		define_value(p);
}

static void
complete(struct parser *p)
{
	struct ir_value *value = p->line->value;

	if (!value)
		return;
	add_operands(p, value);
	if (ir_has(value, IR_FROM_BASE) || ir_has(value, IR_OF_LANE_0) ||
	    ir_is_indexed_atomic(value))
		p->b.function->known &= ~IR_FACT_PLAIN;
}

/* kernel NAME STYLE GROUPING [PROBES | parts SIZE] */
static void
parse_heading(struct parser *p, struct ir_function *function)
{
	if (strcmp(word_at(p, 0), "kernel") != 0)
		fail(p, "expected 'kernel'", word_at(p, 0));
	function->name = word_at(p, 1);
	function->style = parse_name(p, ir_style_names, word_at(p, 2));
	function->grouping = parse_name(p, ir_grouping_names, word_at(p, 3));
	if (strcmp(word_at(p, 4), "parts") == 0)
		function->part_size = parse_number(p, word_at(p, 5));
	else if (*word_at(p, 4))
		function->probes = parse_name(p, ir_probe_names, word_at(p, 4));
}

static void
each_line(struct parser *p, const struct list *lines,
    void (*step)(struct parser *p))
{
	for (unsigned i = 1; i < lines->count && !p->text->failed; i++) {
		p->line = lines->items[i];
		step(p);
	}
}

struct ir_function *
ir_parse(struct arena *arena, struct ir_text *text)
{
	struct list lines = read_lines(arena, text);
	struct ir_function *function = ARENA_NEW(arena, struct ir_function, 1);
	struct parser p = {.arena = arena,
	    .text = text,
	    .b = {.function = function}};

	if (!lines.count)
		return NULL;
	function->arena = arena;
	function->known = IR_FACT_PLAIN | IR_FACT_EXITS;
	p.line = lines.items[0];
	parse_heading(&p, function);
	each_line(&p, &lines, reserve);
	if (!function->blocks.count)
		fail(&p, "the kernel has no block", NULL);
	each_line(&p, &lines, define);
	each_line(&p, &lines, complete);
	return text->failed ? NULL : function;
}
