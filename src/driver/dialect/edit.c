/*
 * Edits, which wait in a queue so that tokens keep their indices meanwhile.
 */
#include "config.h"

#include <string.h>

#include "driver/dialect/dialect.h"

/* At one offset, insertions come first, in the order that they were made. */
static bool
comes_after(const struct edit *queued, size_t offset, size_t removed)
{
	return queued->offset > offset ||
	    (queued->offset == offset && queued->removed &&
		(!removed || queued->removed < removed));
}

void
source_edit(struct source *s, size_t offset, size_t removed,
    const char *inserted)
{
	size_t place = s->edit_count;

	while (place > 0 && comes_after(&s->edits[place - 1], offset, removed))
		place--;
	/* Each instance of a template asks for the same. */
	for (size_t i = place; i > 0 && s->edits[i - 1].offset == offset; i--)
		if (s->edits[i - 1].removed == removed &&
		    strcmp(s->edits[i - 1].inserted, inserted) == 0)
			return;
	s->edits = pool_grow(s->edits, s->edit_count, sizeof *s->edits);
	memmove(&s->edits[place + 1], &s->edits[place],
	    (s->edit_count++ - place) * sizeof *s->edits);
	s->edits[place] = (struct edit){offset, removed, inserted};
}

void
source_insert(struct source *s, size_t before, const char *text)
{
	source_edit(s, s->tokens[before].offset, 0, text);
}

void
source_append(struct source *s, size_t after, const char *text)
{
	source_edit(s, s->tokens[after].offset + s->tokens[after].length, 0,
	    text);
}

void
source_replace(struct source *s, size_t index, const char *text)
{
	source_edit(s, s->tokens[index].offset, s->tokens[index].length, text);
}

void
source_blank(struct source *s, size_t index)
{
	source_replace(s, index,
	    str_format("%*s", (int)s->tokens[index].length, ""));
}

void
source_erase(struct source *s, size_t first, size_t end)
{
	if (first >= end)
		return;

	size_t offset = s->tokens[first].offset;
	size_t stop = s->tokens[end - 1].offset + s->tokens[end - 1].length;
	struct strbuf kept = {0};

	/* Line ends and line markers stay. */
	strbuf_add_text(&kept, " ");
	for (const char *p = s->text.data + offset;
	    (p = memchr(p, '\n', (size_t)(s->text.data + stop - p)));) {
		size_t length =
		    has_prefix(p, "\n# ") ? 1 + strcspn(p + 1, "\n") : 1;

		if (p + length > s->text.data + stop)
			length = 1;
		strbuf_add(&kept, p, length);
		p += length;
	}
	source_edit(s, offset, stop - offset, kept.data);
}

bool
source_apply_edits(struct source *s)
{
	struct strbuf result = {0};
	size_t done = 0;

	if (!s->edit_count)
		return false;
	for (size_t i = 0; i < s->edit_count; i++) {
		const struct edit *edit = &s->edits[i];

		if (edit->offset < done)
			continue;
		strbuf_add(&result, s->text.data + done, edit->offset - done);
		strbuf_add_text(&result, edit->inserted);
		done = edit->offset + edit->removed;
	}
	strbuf_add(&result, s->text.data + done, s->text.size - done);
	s->text = result;
	s->edits = NULL;
	s->edit_count = 0;
	lexer_split(s);
	return true;
}
