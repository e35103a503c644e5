/*
 * Formatting what kernels print.  A kernel's format never reaches the C
 * library: each conversion is parsed, and printed through a format of ours.
 */
#include "config.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "image/launch.h"
#include "runtime/base/base.h"

#define MAX_WIDTH 65536

struct reader {
	const unsigned char *next;
	size_t left;
	bool damaged;
	/* It reads vprintf's own buffer, and not a record. */
	bool direct;
	int count; /* of the items that it has read */
};

struct conversion {
	char flags[8];
	int width;
	int precision; /* negative if there is none */
	int bits;      /* of an integer */
	char letter;
};

static uint64_t
read_item(struct reader *reader, size_t size)
{
	uint64_t item = 0;

	if (reader->direct)
		reader->next += -(uintptr_t)reader->next % size;
	else
		size = sizeof item;
	if (reader->left < size) {
		reader->damaged = true;
		return 0;
	}
	memcpy(&item, reader->next, size);
	reader->next += size;
	reader->left -= size;
	reader->count++;
	return item;
}

static const char *
read_text(struct reader *reader)
{
	const char *text = (const char *)reader->next;

	if (reader->direct) {
		text = (const char *)read_item(reader, sizeof text);
		return text ? text : "(null)";
	}

	size_t size = (strnlen(text, reader->left) + 8) / 8 * 8;

	if (size > reader->left) {
		reader->damaged = true;
		return "";
	}
	reader->next += size;
	reader->left -= size;
	return text;
}

static int
parse_number(const char **format, struct reader *reader)
{
	int number = 0;

	if (**format == '*') {
		++*format;
		number = (int32_t)read_item(reader, 4);
	} else {
		for (; **format >= '0' && **format <= '9'; ++*format)
			if (number < MAX_WIDTH)
				number = 10 * number + **format - '0';
	}
	return number > MAX_WIDTH ? MAX_WIDTH
	    : number < -MAX_WIDTH ? -MAX_WIDTH
				  : number;
}

/* From just after the '%'.  Returns what follows the conversion. */
static const char *
parse(const char *format, struct reader *reader, struct conversion *conversion)
{
	*conversion = (struct conversion){.precision = -1, .bits = 32};
	for (; *format && strchr("-+ #0", *format); format++)
		if (!strchr(conversion->flags, *format))
			conversion->flags[strlen(conversion->flags)] = *format;
	conversion->width = parse_number(&format, reader);
	if (*format == '.') {
		format++;
		conversion->precision = parse_number(&format, reader);
	}
	for (; *format && strchr("hlLjzt", *format); format++)
		conversion->bits = *format != 'h' ? 64
		    : conversion->bits == 16	  ? 8
						  : 16;
	conversion->letter = *format;
	return *format ? format + 1 : format;
}

static void
print_integer(FILE *file, const struct conversion *conversion, uint64_t item)
{
	char format[24];
	int unused = 64 - conversion->bits;

	snprintf(format, sizeof format, "%%%s*.*ll%c", conversion->flags,
	    conversion->letter);
	item <<= unused;
	if (strchr("di", conversion->letter))
		item = (uint64_t)((int64_t)item >> unused);
	else
		item >>= unused;
	fprintf(file, format, conversion->width, conversion->precision,
	    (unsigned long long)item);
}

static void
print_real(FILE *file, const struct conversion *conversion, uint64_t item)
{
	char format[24];
	double value;

	memcpy(&value, &item, sizeof value);
	snprintf(format, sizeof format, "%%%s*.*%c", conversion->flags,
	    conversion->letter);
	fprintf(file, format, conversion->width, conversion->precision, value);
}

/* False if the letter is not a conversion. */
static bool
print_conversion(FILE *file, const struct conversion *conversion,
    struct reader *reader)
{
	char letter = conversion->letter;
	int width = strchr(conversion->flags, '-') && conversion->width > 0
	    ? -conversion->width
	    : conversion->width;

	if (letter == '\0')
		return false;
	if (letter == '%')
		fputc('%', file);
	else if (letter == 's')
		fprintf(file, "%*.*s", width, conversion->precision,
		    read_text(reader));
	else if (letter == 'c')
		fprintf(file, "%*c", width,
		    (unsigned char)read_item(reader, 4));
	else if (letter == 'p')
		fprintf(file, "%*p", width,
		    (void *)(uintptr_t)read_item(reader, 8));
	else if (strchr("diouxX", letter))
		print_integer(file, conversion,
		    read_item(reader, conversion->bits == 64 ? 8 : 4));
	else if (strchr("aAeEfFgG", letter))
		print_real(file, conversion, read_item(reader, 8));
	else
		return false;
	return true;
}

static void
print(FILE *file, const char *format, struct reader *reader)
{
	while (*format && !reader->damaged) {
		const char *start = format;
		struct conversion conversion;

		if (*format != '%') {
			format += strcspn(format, "%");
		} else {
			format = parse(format + 1, reader, &conversion);
			if (print_conversion(file, &conversion, reader))
				continue;
		}
		fwrite(start, 1, format - start, file);
	}
}

bool
rt_format_records(const unsigned char *records, size_t size, FILE *output,
    FILE *errors)
{
	bool sound = true;

	while (size > 0) {
		struct launch_record record;

		if (size < sizeof record)
			return false;
		memcpy(&record, records, sizeof record);
		if (record.size < sizeof record || record.size > size)
			return false;

		struct reader reader = {.next = records + sizeof record,
		    .left = record.size - sizeof record};
		print(record.stream == 2 ? errors : output, read_text(&reader),
		    &reader);
		sound = sound && !reader.damaged;
		records += record.size;
		size -= record.size;
	}
	return sound;
}

uint32_t
rt_format_call(FILE *file, const char *format, const void *arguments)
{
	struct reader reader = {.next = arguments,
	    .left = arguments ? SIZE_MAX : 0,
	    .direct = true};

	if (!format)
		return UINT32_MAX;
	print(file, format, &reader);
	return reader.count;
}
