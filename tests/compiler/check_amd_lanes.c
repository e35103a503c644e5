/*
 * The lane arithmetic of cl/amd.cl, at both wave sizes, against stand-ins for
 * the builtins.  A wave runs twice: first to collect what each lane brings, and
 * then to hand out the results.
 */
#include "config.h"

#include <check.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

typedef uint32_t uint;

static struct {
	unsigned size;
	uint64_t active;
	unsigned lane; /* that is running */
	uint brought[64];
} wave;

static uint
count_below(uint64_t bits, uint sum)
{
	return sum +
	    __builtin_popcountll(bits & (((uint64_t)1 << wave.lane) - 1));
}

static uint
permute(uint address, uint value)
{
	unsigned source = address / 4 % wave.size;

	wave.brought[wave.lane] = value;
	return wave.active >> source & 1 ? wave.brought[source] : 0;
}

static uint64_t
compare(uint a, uint b, int predicate)
{
	uint64_t lanes = 0;

	ck_assert_int_eq(predicate, 33); /* LLVM's ICMP_NE */
	wave.brought[wave.lane] = a != b;
	for (unsigned i = 0; i < wave.size; i++)
		lanes |= (uint64_t)(wave.brought[i] & 1) << i;
	return lanes & wave.active;
}

#define __builtin_amdgcn_mbcnt_lo(bits, sum) count_below(bits, sum)
#define __builtin_amdgcn_mbcnt_hi(bits, sum) \
	count_below((uint64_t)(bits) << 32, sum)
#define __builtin_amdgcn_ds_bpermute permute
#define __builtin_amdgcn_uicmp compare
#define HD_AMD
#define HD_WARP_FORM 0
#define HD_INLINE static inline
#define LANE (wave.lane % 32)

/* NOLINTBEGIN(bugprone-suspicious-include) */
#include "../../cl/amd.cl"
#include "../../cl/shuffle.cl"
/* NOLINTEND(bugprone-suspicious-include) */

#define EACH_RUN(last) \
	for (int last = 0; last < 2; last++) \
		for (wave.lane = 0; wave.lane < wave.size; wave.lane++) \
			if (wave.active >> wave.lane & 1)

static void
start_wave(unsigned size, uint64_t active)
{
	wave.size = size;
	wave.active = size == 32 ? (uint32_t)active : active;
}

static uint
shuffle(unsigned mode, uint value, uint b, uint width)
{
	switch (mode) {
	case 0:
		return HD_SHUFFLE(index, ~0U, value, b, width);
	case 1:
		return HD_SHUFFLE(up, ~0U, value, b, width);
	case 2:
		return HD_SHUFFLE(down, ~0U, value, b, width);
	default:
		return HD_SHUFFLE(xor, ~0U, value, b, width);
	}
}

/* As the CUDA programming guide words it, in lanes of the whole wave. */
static int
expected_source(unsigned mode, int lane, int b, int width)
{
	int start = lane / width * width;
	int sources[] = {start + b % width, lane - b, lane + b, lane ^ b};
	int source = sources[mode];

	return source >= start + width || (mode == 1 && source < start)
	    ? lane
	    : source;
}

START_TEST(shuffles_stay_in_their_warp)
{
	start_wave(32U << _i, UINT64_MAX);
	for (unsigned n = 0; n < 4 * 6 * 32; n++) {
		unsigned mode = n % 4, width = 1U << n / 4 % 6, b = n / 24;

		EACH_RUN(last) {
			uint got = shuffle(mode, 100 + wave.lane, b, width);
			uint wanted =
			    100 + expected_source(mode, wave.lane, b, width);

			if (last && got != wanted)
				ck_abort_msg(
				    "mode %u, width %u, by %u: lane %u got %u",
				    mode, width, b, wave.lane, got);
		}
	}
}
END_TEST

START_TEST(votes_are_per_warp)
{
	const uint64_t active = 0x00ff3fff8ffffff3, votes = 0x123456789abcdef1;

	start_wave(32U << _i, active);
	EACH_RUN(last) {
		uint got = HD_BALLOT(0xfffffff0, votes >> wave.lane & 1);

		if (last)
			ck_assert_uint_eq(got,
			    (active & votes) >> wave.lane / 32 * 32 &
				0xfffffff0);
	}
	EACH_RUN(last) {
		uint got = HD_ACTIVE_MASK();

		if (last)
			ck_assert_uint_eq(got,
			    (uint)(active >> wave.lane / 32 * 32));
	}
}
END_TEST

int
main(void)
{
	Suite *suite = suite_create("amd");
	TCase *lanes = tcase_create("lanes");
	SRunner *runner = srunner_create(suite);

	tcase_add_loop_test(lanes, shuffles_stay_in_their_warp, 0, 2);
	tcase_add_loop_test(lanes, votes_are_per_warp, 0, 2);
	suite_add_tcase(suite, lanes);
	srunner_run_all(runner, CK_ENV);

	int failed = srunner_ntests_failed(runner);

	srunner_free(runner);
	return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
