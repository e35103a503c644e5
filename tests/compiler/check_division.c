/*
 * The division and square root of cl/driver_math.cl, against the host's, from
 * estimates that are as far out as OpenCL allows and further.
 */
#include "config.h"

#include <check.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef uint32_t uint;
typedef uint64_t ulong;

enum {
	SAMPLES = 1 << 20,
	WORST = 4
};

static uint
as_uint(float x)
{
	uint bits;

	memcpy(&bits, &x, sizeof bits);
	return bits;
}

static float
as_float(uint bits)
{
	float x;

	memcpy(&x, &bits, sizeof x);
	return x;
}

static float
stray(float x, int ulps)
{
	return isnormal(x) ? as_float(as_uint(x) + ulps) : x;
}

static int error;

#define clz __builtin_clz
#define fabs fabsf
#define fma fmaf
#define sqrt(x) stray(sqrtf(x), error)
#define HD_INLINE static inline
#define HD_OUTLINE static
#define HD_LIKELY(x) (x)
#define HD_ROUGH_DIVISION
/* NOLINTNEXTLINE(bugprone-suspicious-include) */
#include "../../cl/driver_math.cl"

/* Runs of ones and zeros make the ties and the hard cases. */
static float
random_float(void)
{
	static uint64_t state = 1;

	state = state * 6364136223846793005u + 1442695040888963407u;

	uint bits = state >> 32, run = (1u << (state >> 20) % 24) - 1;

	if (state >> 29 & 1)
		bits = state >> 28 & 1 ? bits | run : bits & ~run;
	return as_float(bits);
}

static bool
same(float a, float b)
{
	return isnan(a) ? isnan(b) : as_uint(a) == as_uint(b);
}

static void
expect_quotient(float a, float b, float got)
{
	if (!same(got, a / b))
		ck_abort_msg("%a / %a is not %a", a, b, got);
}

START_TEST(quotients_are_corrected)
{
	for (int i = 0; i < SAMPLES; i++) {
		float a = as_float(as_uint(random_float()) % 0x3000000 +
		    as_uint(i & 1 ? 0x1p-60f : -0x1p54f));
		float b = as_float(as_uint(random_float()) % 0x3000000 +
		    as_uint(i & 2 ? -0x1p-60f : 0x1p54f));

		expect_quotient(a, b,
		    hd_round_quotient(a, b, stray(1 / b, _i)));
	}
}
END_TEST

START_TEST(quotients_overflow_and_underflow)
{
	const float edges[] = {0, -0.0f, 0x1p-149f, 0x3p-149f, 0x1p-126f, 1, -2,
	    0x1.fffffep127f, INFINITY, NAN};
	const int count = sizeof edges / sizeof *edges;

	for (int i = 0; i < 8 * SAMPLES; i++) {
		bool edge = i < count * count;
		float a = edge ? edges[i / count] : random_float();
		float b = edge ? edges[i % count] : random_float();

		expect_quotient(a, b, hd_divide_f32(a, b));
	}
}
END_TEST

START_TEST(roots_are_corrected)
{
	error = _i;
	for (int i = 0; i < SAMPLES; i++) {
		float x = random_float();

		if (!same(hd_root_f32(x), sqrtf(x)))
			ck_abort_msg("sqrt(%a) is not %a", x, hd_root_f32(x));
	}
}
END_TEST

int
main(void)
{
	Suite *suite = suite_create("division");
	TCase *rounding = tcase_create("rounding");
	SRunner *runner = srunner_create(suite);

	tcase_set_timeout(rounding, 120);
	tcase_add_loop_test(rounding, quotients_are_corrected, -WORST,
	    WORST + 1);
	tcase_add_test(rounding, quotients_overflow_and_underflow);
	tcase_add_loop_test(rounding, roots_are_corrected, -WORST, WORST + 1);
	suite_add_tcase(suite, rounding);
	srunner_run_all(runner, CK_ENV);

	int failed = srunner_ntests_failed(runner);

	srunner_free(runner);
	return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
