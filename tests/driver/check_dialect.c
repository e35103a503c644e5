/*
 * The rewriting of source text: pairs of before and after.
 */
#include "config.h"

#include <check.h>
#include <stdlib.h>
#include <string.h>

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
    {"// \xb1\\\r\nint a;", "// \xb1?\r\nint a;"},
    {"// \xb1\xb1\\\nint a;", NULL},
    {"// \xe4\xb8\xad\\\nint a;", NULL},
    {"int a;\n\x1a", "int a;\n"},
    {"/* unclosed << <", NULL},
};

/* As the preprocessor gives them.  Spaces do not count in the result. */
static const struct {
	const char *before, *after;
} for_clang[] = {
    {"__device__ __shared__ int a;", "__shared__ int a;"},
    {"extern __shared__ int a[N];", "__shared__ int a[N];"},
    {"extern __shared__ int a[][4];", NULL},
    {"__device__ void f() { __shared__ int a; }", NULL},
    {"void f() {\n#pragma unroll 2\nif (a); }", "void f() { if (a); }"},
    {"#pragma unroll\n#pragma unroll\ndo", "#pragma unroll\ndo"},
    {"struct A {} __shared__ a;", "__shared__ struct A {} a;"},
    {"void f() {} __device__ int a;", NULL},
    {"void f(int); __device__ void f(float) {}", NULL},
    {"__host__ void f() {} __device__ void f() {}", NULL},
    {"namespace n { void f(); } __device__ void f() {}", NULL},
    {"__device__ void f(const int a = 1); void f(int b) {}",
	"__host__ __device__ void f(const int a = 1);"
	"__host__ __device__ void f(int b) {}"},
    {"template <int N, E<N < 3, int> = 0> __device__ V<N> f();"
     "template <> V<1> f<1>() {}",
	"template <int N, E<N < 3, int> = 0> __device__ V<N> f();"
	"template <> __device__ V<1> f<1>() {}"},
};

/* Each has one function: the names of its parameters, and "?" for none. */
static const struct {
	const char *text, *path, *parameters;
} functions[] = {
    {"void f(const T, unsigned n, T *const, struct S s, a::b);", "f", "?n?s?"},
    {"void f(int (*a)(int), int (&)[2], M<1, 2> b = M<1, 2>(), T... c) {}", "f",
	"a?bc"},
    {"namespace a::b { struct C : D<E{}> { C(void) : x{1}, y(2) {} }; }",
	"a::b::C::C", ""},
    {"template <class T> A<T>::~A() try {} catch (...) {}", "A::~A", ""},
    {"bool operator<(A a, A) {}", "operator<", "a?"},
    {"struct S { auto operator()(int i) const -> T<int> {} };", "S::operator()",
	"i"},
    {"extern \"C\" { __attribute__((a)) T (max)(T x, typename T::U); }", "max",
	"x?"},
};

static const char *
without_spaces(const char *text)
{
	struct strbuf result = {0};

	strbuf_add_text(&result, "");
	for (; *text; text++)
		if (*text != ' ' && *text != '\n')
			strbuf_add(&result, text, 1);
	return result.data;
}

static struct expansion
expand(const char *text)
{
	return expansion_of_prelude(&(struct expansion){.prelude = text});
}

START_TEST(expansion_is_rewritten)
{
	struct expansion e = expand(for_clang[_i].before);
	const char *after = for_clang[_i].after;

	leniency_rewrite(&e, SPACE_DEVICE, false);
	leniency_rewrite_for_clang(&e, false);
	expansion_update(&e);
	ck_assert_str_eq(without_spaces(strchr(e.source.text.data, '\n')),
	    without_spaces(after ? after : for_clang[_i].before));
}
END_TEST

START_TEST(function_is_outlined)
{
	struct expansion e = expand(functions[_i].text);
	struct strbuf names = {0};

	ck_assert_uint_eq(e.declaration_count, 1);
	ck_assert(is_function(e.declarations));
	ck_assert_str_eq(declaration_path(&e.source, e.declarations),
	    functions[_i].path);

	struct parameters all =
	    declaration_parameters(&e.source, e.declarations);
	strbuf_add_text(&names, "");
	for (size_t i = 0; i < all.count; i++)
		strbuf_add_text(&names,
		    all.items[i].named
			? token_text(&e.source, all.items[i].name)
			: "?");
	ck_assert_str_eq(names.data, functions[_i].parameters);
}
END_TEST

/* Whatever is cut off, no step reads past the tokens or fails to end. */
START_TEST(part_of_a_function_is_survived)
{
	const char *text =
	    str_format("%s __global__ void k(int) { k<<<1, 1>>>(0); }",
		functions[_i].text);

	for (size_t length = 0; length <= strlen(text); length++) {
		struct expansion e = expand(str_copy(text, length));
		struct host_names names;

		ck_assert_ptr_null(host_text_make(&e, false, &names));
		e = expand(text + length);
		leniency_rewrite_for_clang(&e, false);
		ck_assert_ptr_null(host_text_make(&e, false, &names));
	}
}
END_TEST

START_TEST(text_is_rewritten)
{
	struct source source = {0};

	strbuf_add_text(&source.text, pairs[_i].before);
	encoding_normalize(&source.text);
	lexer_split(&source);
	rewrite_spelling(&source);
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
	tcase_add_loop_test(tests, expansion_is_rewritten, 0,
	    COUNT_OF(for_clang));
	tcase_add_loop_test(tests, function_is_outlined, 0,
	    COUNT_OF(functions));
	tcase_add_loop_test(tests, part_of_a_function_is_survived, 0,
	    COUNT_OF(functions));
	tcase_add_test(tests, utf16_becomes_utf8);
	suite_add_tcase(suite, tests);

	SRunner *runner = srunner_create(suite);
	srunner_run_all(runner, CK_NORMAL);
	int failures = srunner_ntests_failed(runner);
	srunner_free(runner);
	return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
