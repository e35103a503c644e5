/*
 * A growing string.  All zero is empty; the owner frees data.
 */
#ifndef HEDDLE_TEXT_H
#define HEDDLE_TEXT_H

#include <stdarg.h>
#include <stddef.h>

#define PRINTF_LIKE(at) __attribute__((format(printf, at, (at) + 1)))

struct text {
	char *data;
	size_t length;
	size_t capacity;
};

void text_append(struct text *text, const char *bytes, size_t length);
void text_vprintf(struct text *text, const char *format, va_list arguments);
void text_printf(struct text *text, const char *format, ...) PRINTF_LIKE(2);

#endif
