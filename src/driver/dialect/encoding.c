/*
 * Source as editors save it.  clang itself takes CRLF, UTF-8's byte order mark
 * and stray bytes in comments; this file deals with the rest.
 */
#include "config.h"

#include <stdint.h>
#include <string.h>

#include "driver/dialect/dialect.h"

#define DOS_END_OF_FILE 0x1a

static void
add_utf8(struct strbuf *out, uint32_t code)
{
	static const unsigned char leads[] = {0x00, 0xc0, 0xe0, 0xf0};
	unsigned extra = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
	unsigned char bytes[4];

	for (unsigned i = extra; i > 0; i--, code >>= 6)
		bytes[i] = 0x80 | (code & 0x3f);
	bytes[0] = leads[extra] | code;
	strbuf_add(out, bytes, extra + 1);
}

static bool
convert_utf16(struct strbuf *text)
{
	const unsigned char *in = (const unsigned char *)text->data;
	struct strbuf out = {0};

	if (text->size < 2)
		return false;

	/* With no mark, the first character is ASCII: one byte of it is 0. */
	bool little = (in[0] == 0xff && in[1] == 0xfe) || (in[0] && !in[1]);
	bool big = (in[0] == 0xfe && in[1] == 0xff) || (!in[0] && in[1]);
	if (!little && !big)
		return false;

	strbuf_add_text(&out, "");
	for (size_t i = 0; i + 1 < text->size; i += 2) {
		uint32_t code = (uint32_t)in[i + little] << 8 | in[i + big];

		if ((code & 0xfc00) == 0xd800 && i + 3 < text->size &&
		    (in[i + 2 + little] & 0xfc) == 0xdc) {
			i += 2;
			code = 0x10000 + ((code & 0x3ff) << 10) +
			    ((in[i + little] & 3U) << 8 | in[i + big]);
		}
		if (i > 0 || code != 0xfeff)
			add_utf8(&out, code);
	}
	*text = out;
	return true;
}

/* Whether the line is UTF-8, as far as the lengths of its sequences go. */
static bool
is_utf8(const unsigned char *p, const unsigned char *end)
{
	while (p < end) {
		unsigned extra = (*p >= 0xc2) + (*p >= 0xe0) + (*p >= 0xf0);

		if (*p++ >= 0x80 && !extra)
			return false;
		for (; extra; extra--, p++)
			if (p == end || (*p & 0xc0) != 0x80)
				return false;
	}
	return true;
}

/*
 * In GBK, Big5 and Shift JIS the second byte of a character can be a
 * backslash.  At the end of a // comment it would swallow the next line.
 */
static bool
defuse_line(unsigned char *line, unsigned char *end)
{
	if (end > line && end[-1] == '\r')
		end--;
	if (end - line < 4 || end[-1] != '\\' || end[-2] < 0x80)
		return false;

	unsigned char *p = memmem(line, (size_t)(end - line), "//", 2);
	if (!p || is_utf8(p, end))
		return false;
	while (p < end - 1)
		p += *p >= 0x80 ? 2 : 1;
	if (p != end)
		return false;
	end[-1] = '?';
	return true;
}

/* A carriage return alone ends a line, as on the old Mac OS. */
static bool
convert_returns(struct strbuf *text)
{
	bool changed = false;

	for (size_t i = 0; i < text->size; i++) {
		if (text->data[i] == '\r' && text->data[i + 1] != '\n') {
			text->data[i] = '\n';
			changed = true;
		}
	}
	return changed;
}

bool
encoding_normalize(struct strbuf *text)
{
	bool changed = convert_utf16(text);

	changed |= convert_returns(text);
	if (text->size && text->data[text->size - 1] == DOS_END_OF_FILE) {
		text->data[--text->size] = '\0';
		changed = true;
	}

	unsigned char *line = (unsigned char *)text->data;
	unsigned char *end = line + text->size;
	for (unsigned char *stop;
	    (stop = memchr(line, '\n', (size_t)(end - line))); line = stop + 1)
		changed |= defuse_line(line, stop);
	return changed;
}
