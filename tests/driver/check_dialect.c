/*
 * The rewriting of source text: pairs of before and after.
 */
#include "config.h"

#include <check.h>
#include <stdlib.h>

#include "driver/dialect/dialect.h"

static const struct {
	const char *before, *after; /* null if it must stay as it is */
} pairs[] = {
    {"k << <a, b >> > (c);", "k <<< a, b >>>  (c);"},
    {"k < < <a>/**/>\n>();", "k <<<  a>>>/**/\n();"},
    {"k<< <(a >> 1), f<g<int>>() >> >();",
	"k<<< (a >> 1), f<g<int>>() >>> ();"},
    {"k<<<1, n<a<b<c> > >::v>> >();", "k<<<1, n<a<b<c> > >::v>>> ();"},
    {"int n = 1'000; k<< <n>> >();", "int n = 1'000; k<<< n>>> ();"},
    {"#error don't\nk<< <n>> >();", "#error don't\nk<<< n>>> ();"},
    {"a<b<c<int> > > x;", NULL},
    {"friend S &operator<< <T>(S &, T);", NULL},
    {"operator<<<>(a)", "operator<< <>(a)"},
    {"\"\\\" << < \" // << <\\\n<< <\n/* << < */", NULL},
    {"R\"x( )\" << < )x\"", NULL},
    {"extern \"C\"__global__", "extern \"C\" __global__"},
    {"operator\"\"__x", NULL},
    {"__device__ __shared__ int a;", "           __shared__ int a;"},
    {"extern __shared__ int a[N];", "       __shared__ int a[N];"},
    {"extern __shared__ int a[][4];", NULL},
    {"#define S extern __shared__\nint a[4];", NULL},
    {"__device__ void f() { __shared__ int a; }", NULL},
    {"#pragma unroll 2\nif (a)", "#               \nif (a)"},
    {"#if A\n#pragma unroll\n#endif\n// c\nfor (;;)", NULL},
    {"#pragma unroll\n#pragma unroll\ndo",
	"#             \n#pragma unroll\ndo"},
    {"// \xb1\\\r\nint a;", "// \xb1?\r\nint a;"},
    {"// \xb1\xb1\\\nint a;", NULL},
    {"// \xe4\xb8\xad\\\nint a;", NULL},
    {"int a;\n\x1a", "int a;\n"},
    {"/* unclosed << <", NULL},
};

START_TEST(text_is_rewritten)
{
	struct source source = {0};

	strbuf_add_text(&source.text, pairs[_i].before);
	encoding_normalize(&source.text);
	lexer_split(&source);
	dialect_rewrite(&source, false);
	source_apply_edits(&source);
	ck_assert_str_eq(source.text.data,
	    pairs[_i].after ? pairs[_i].after : pairs[_i].before);
}
END_TEST

START_TEST(utf16_becomes_utf8)
{
	static const char little[] =
	    "\xff\xfex\0\xe9\0\x2d\x4e\x3d\xd8\x00\xde";
	struct strbuf text = {0};

	strbuf_add(&text, little, sizeof little - 1);
	ck_assert(encoding_normalize(&text));
	ck_assert_str_eq(text.data, "x\xc3\xa9\xe4\xb8\xad\xf0\x9f\x98\x80");
}
END_TEST

int
main(void)
{
	Suite *suite = suite_create("dialect");
	TCase *tests = tcase_create("dialect");

	tcase_add_loop_test(tests, text_is_rewritten, 0, COUNT_OF(pairs));
	tcase_add_test(tests, utf16_becomes_utf8);
	suite_add_tcase(suite, tests);

	SRunner *runner = srunner_create(suite);
	srunner_run_all(runner, CK_NORMAL);
	int failures = srunner_ntests_failed(runner);
	srunner_free(runner);
	return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
