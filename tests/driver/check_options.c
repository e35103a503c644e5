/*
 * The command line, from words to settings.
 */
#include "config.h"

#include <check.h>
#include <stdlib.h>

#include "driver/options/options.h"

/* clang-format off */
static const struct row {
	const char *long_name, *short_name, *argument;
} rows[] = {
#define X(id, long_name, short_name, argument, ...) \
	{long_name, short_name, #argument},
	OPTIONS_WITH_MEANING(X)
#undef X
#define X(long_name, short_name, argument) {long_name, short_name, #argument},
	OPTIONS_IGNORED(X)
#undef X
};
/* clang-format on */

static const struct {
	const char *line, *values;
} splits[] = {
    {"-DA=1,B -D C -D=D", "A=1|B|C|D|"},
    {"'-DF(a,b)=a' '-DS=\"x,y\"' '-DL=1\\,2'", "F(a,b)=a|S=\"x,y\"|L=1,2|"},
    {"-Xcompiler ',\"-g\",\"-O2\"'", "-g|-O2|"},
    {"-Xcompiler '-fPIC -Wall' --compiler-options=-a,-b", "-fPIC|-Wall|-a|-b|"},
    {"-Xcompiler -Wl,-rpath,/x", "-Wl,-rpath,/x|"},
    {"-Xlinker -rpath,/x", "-rpath|/x|"},
    {"'-I\"a b\",c' -isystem=/d -isystem/e", "a b|c|/d|/e|"},
    {"-lm,z -lib -lineinfo", "m|z|||"},
    {"-O3 -O 2 -O -ofile -odir d", "3|2|1|file|d|"},
};

static const char *const mistakes[] = {"-o", "-m32", "-rdc=maybe", "-x fortran",
    "-arch=gfx90a", "-gencode code=sm_70", "-std=c99", "--frobnicate",
    "-cudart both", "-optf /nonexistent", "-cuda"};

static bool
parse(const char *line, struct options *options)
{
	struct strlist words = {0};

	*options = (struct options){0};
	strlist_add_words(&words, line);
	return options_parse(&words, options);
}

static bool
read_settings(const char *line, struct settings *settings)
{
	struct options options;

	return parse(line, &options) && settings_read(&options, settings);
}

START_TEST(every_spelling_is_the_same_option)
{
	const struct row *row = &rows[_i];
	const char *value = !strcmp(row->argument, "BOOLEAN") ? "true" : "64";
	bool bare = !strcmp(row->argument, "NONE");
	struct options options;

	if (!strcmp(row->short_name, "optf"))
		return;
	ck_assert(
	    parse(bare ? str_format("--%s -%s", row->long_name, row->short_name)
		       : str_format("--%s=%s -%s %s", row->long_name, value,
			     row->short_name, value),
		&options));
	ck_assert_uint_eq(options.count, 2);
	for (size_t i = 0; i < options.count; i++) {
		ck_assert_int_eq(options.items[i].id,
		    _i < OPTION_INPUT ? _i : OPTION_IGNORED);
		ck_assert_str_eq(options.items[i].value, bare ? "" : value);
	}
}
END_TEST

START_TEST(lists_are_split)
{
	struct strbuf values = {0};
	struct options options;

	ck_assert(parse(splits[_i].line, &options));
	for (size_t i = 0; i < options.count; i++)
		strbuf_add_text(&values,
		    str_format("%s|", options.items[i].value));
	ck_assert_str_eq(values.data, splits[_i].values);
}
END_TEST

START_TEST(mistakes_are_refused)
{
	struct settings settings;

	ck_assert(!read_settings(mistakes[_i], &settings));
}
END_TEST

START_TEST(later_options_apply_to_earlier_words)
{
	struct settings s = {0};

	ck_assert(read_settings("a.cpp b.o -fPIC -x cu -G -dc "
				"-forward-unknown-to-host-compiler",
	    &s));
	ck_assert_uint_eq(s.input_count, 2);
	ck_assert_int_eq(s.inputs[0].kind, INPUT_CUDA);
	ck_assert_int_eq(s.inputs[1].kind, INPUT_BINARY);
	ck_assert(strlist_has(&s.host_options, "-fPIC"));
	ck_assert(s.goal == GOAL_OBJECT && s.relocatable && !s.device_optimize);
}
END_TEST

int
main(void)
{
	Suite *suite = suite_create("options");
	TCase *tests = tcase_create("options");

	tcase_add_loop_test(tests, every_spelling_is_the_same_option, 0,
	    COUNT_OF(rows));
	tcase_add_loop_test(tests, lists_are_split, 0, COUNT_OF(splits));
	tcase_add_loop_test(tests, mistakes_are_refused, 0, COUNT_OF(mistakes));
	tcase_add_test(tests, later_options_apply_to_earlier_words);
	suite_add_tcase(suite, tests);

	SRunner *runner = srunner_create(suite);
	srunner_run_all(runner, CK_NORMAL);
	int failures = srunner_ntests_failed(runner);
	srunner_free(runner);
	return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
