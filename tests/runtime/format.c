/* Formatting the records of device printf. */
#include "config.h"

#include "runtime/base/base.h"

#include <stdlib.h>
#include <string.h>

#include "image/launch.h"
#include "suite.h"

#define TEXT(a, b, c) ((a) | (b) << 8 | (c) << 16)
#define ONE_AND_A_HALF 0x3ff8000000000000

static const struct {
	const char *format;
	uint64_t items[4];
	size_t count;
	const char *text; /* null if the record is damaged */
} cases[] = {
    {"100%% plain", {0}, 0, "100% plain"},
    {"%d %u", {0xabcdffffffff, 0xabcdffffffff}, 2, "-1 4294967295"},
    {"%hhd %hx %zu", {0x1ff, 0x12345, 1ULL << 40}, 3, "-1 2345 1099511627776"},
    {"[%*d] [%-*d]", {-3, 1, 3, 2}, 4, "[1  ] [2  ]"},
    {"%+08.2f %.*Le", {ONE_AND_A_HALF, 1, ONE_AND_A_HALF}, 3,
	"+0001.50 1.5e+00"},
    {"[%-5.2s] [%3c]", {TEXT('a', 'b', 'c'), 'z'}, 2, "[ab   ] [  z]"},
    {"%000000000000005d %p", {7, 0x10}, 2, "00007 0x10"},
    {"%n %y %5", {0}, 0, "%n %y %5"},
    {"%d %d", {1}, 1, NULL},
    {"%s", {UINT64_MAX}, 1, NULL},
};

static char *
format(const unsigned char *records, size_t size, bool *sound)
{
	char *text = NULL;
	size_t length;
	FILE *file = open_memstream(&text, &length);

	ck_assert_ptr_nonnull(file);
	*sound = rt_format_records(records, size, file, file);
	fclose(file);
	return text;
}

START_TEST(records_print_as_printf_would)
{
	unsigned char bytes[128] = {0};
	size_t length = strlen(cases[_i].format),
	       items = 8 + (length + 8) / 8 * 8;
	struct launch_record record = {items + 8 * cases[_i].count, 1};
	bool sound;

	memcpy(bytes, &record, sizeof record);
	memcpy(bytes + 8, cases[_i].format, length + 1);
	memcpy(bytes + items, cases[_i].items, sizeof cases[_i].items);

	char *text = format(bytes, record.size, &sound);
	ck_assert_pstr_eq(sound ? text : NULL, cases[_i].text);
	free(text);
	free(format(bytes, record.size - 1, &sound));
	ck_assert(!sound);
}
END_TEST

void
add_format_tests(TCase *tests)
{
	tcase_add_loop_test(tests, records_print_as_printf_would, 0,
	    COUNT(cases));
}
