/*
 * libFuzzer's way into the driver's parsers.  The first byte picks one.
 */
#include "config.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "driver/dialect/dialect.h"
#include "driver/driver.h"

static size_t
count_lines(const struct strbuf *text)
{
	size_t lines = 0;

	for (size_t i = 0; i < text->size; i++)
		lines += text->data[i] == '\n';
	return lines;
}

static void
fuzz_source(struct strbuf text)
{
	struct source source = {.text = text};

	encoding_normalize(&source.text);

	size_t lines = count_lines(&source.text);
	lexer_split(&source);
	rewrite_spelling(&source);
	source_apply_edits(&source);
	if (count_lines(&source.text) != lines)
		abort();
}

static void
fuzz_options(const char *text)
{
	struct strlist words = {0};
	struct options options = {0};
	struct settings settings;

	/* Option files would have it read whatever this machine holds. */
	if (strchr(text, '@') || strstr(text, "opt"))
		return;
	strlist_add_words(&words, text);
	if (options_parse(&words, &options))
		settings_read(&options, &settings);
}

static void
fuzz_object(struct strbuf bytes)
{
	struct object object = {"fuzz", bytes};
	struct strlist names = {0};
	size_t size;

	object_symbols(&object, "_", true, &names);
	object_section(&object, OBJECT_BITCODE_SECTION, &size);
	object_embed(&object, &(struct strbuf){.data = "code", .size = 4},
	    "0123456789abcdef");
	object_pin_openmp(&object);
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct strbuf text = {0};
	struct strlist files = {0};

	if (size == 0)
		return 0;
	strbuf_add(&text, data + 1, size - 1);
	if (data[0] % 4 == 0)
		fuzz_source(text);
	else if (data[0] % 4 == 1)
		fuzz_options(text.data);
	else if (data[0] % 4 == 2)
		fuzz_object(text);
	else
		depfile_parse(text.data, &files);
	pool_release();
	return 0;
}
