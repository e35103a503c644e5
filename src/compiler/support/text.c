/*
 * A growing string.
 */
#include "config.h"

#include <stdio.h>
#include <string.h>

#include "compiler/support/support.h"

static void
reserve(struct text *text, size_t more)
{
	if (text->length + more < text->capacity)
		return;
	text->capacity = 2 * (text->length + more) + 64;
	text->data = heap_resize(text->data, text->capacity, 1);
}

void
text_append(struct text *text, const char *bytes, size_t length)
{
	reserve(text, length);
	memcpy(text->data + text->length, bytes, length);
	text->length += length;
	text->data[text->length] = '\0';
}

void
text_vprintf(struct text *text, const char *format, va_list arguments)
{
	for (size_t more = 128;;) {
		va_list copy;

		reserve(text, more);
		va_copy(copy, arguments);
		int length = vsnprintf(text->data + text->length, more + 1,
		    format, copy);
		va_end(copy);
		if (length < 0)
			return;
		if ((size_t)length <= more) {
			text->length += (size_t)length;
			return;
		}
		more = (size_t)length;
	}
}

void
text_printf(struct text *text, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	text_vprintf(text, format, arguments);
	va_end(arguments);
}
