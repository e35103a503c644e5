/* Choosing a variant, for devices that this machine does not have. */
#include "config.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "runtime/kernel/kernel.h"
#include "suite.h"

static struct image_variant variants[] = {
    {.name = "thread",
	.form = IMAGE_FORM_THREAD,
	.needs = IMAGE_NEED_NATIVE_WARPS},
    {.name = "rows",
	.form = IMAGE_FORM_WARP,
	.needs = IMAGE_NEED_CPU | IMAGE_NEED_ROWS,
	.allocation_limit = 1U << 31},
    {.name = "warp", .form = IMAGE_FORM_WARP},
};
static struct image_kernel info = {.display_name = "sum",
    .location = "a.cu:3",
    .fp64_location = "a.cu:5",
    .thread_form_reason = "a.cu:7: it shuffles",
    .variant_count = COUNT(variants),
    .variants = variants};
static struct rt_module module;
static struct rt_kernel sum = {.module = &module, .info = &info};
static struct rt_device device = {.name = "Example",
    .max_group = 256,
    .max_items = {256, 256, 256},
    .local_size = 32 << 10,
    .max_parameter_size = 1024};
static struct rt_plan plan;
static char options[RT_OPTIONS_SIZE];

static const char *
choose(unsigned x, unsigned y, size_t shared)
{
	struct rt_launch launch = {.grid = ONE,
	    .block = {x, y, 1},
	    .shared = shared};

	unsetenv("HEDDLE_FORM");
	rt_capabilities_assess(&device);
	if (rt_plan_choose(&device, &sum, &launch, &plan))
		return "none";
	rt_plan_options(&device, &plan, options);
	return plan.variant->name;
}

START_TEST(a_gpu_falls_back_with_one_warning)
{
	start_listening(STDERR_FILENO);
	ck_assert_str_eq(choose(64, 1, 0), "warp");
	device.quirks = RT_QUIRK_HARDWARE_WARPS;
	device.fast_paths = "HD_AMD";
	ck_assert_str_eq(choose(64, 1, 0), "thread");
	ck_assert_ptr_nonnull(strstr(options, " -DHD_AMD -DHD_BLOCK_X=64 "));
	ck_assert_str_eq(choose(32, 32, 0), "warp");
	ck_assert_str_eq(choose(64, 1, 48 << 10), "warp");
	ck_assert_str_eq(stop_listening(),
	    "heddle: warning: kernel sum runs in the warp form, which is slow on a GPU: a.cu:7: it shuffles\n");
}
END_TEST

START_TEST(nvidia_is_told_a_block_only_where_nvcc_knows_it_or_it_is_large)
{
	device.quirks = RT_QUIRK_HARDWARE_WARPS | RT_QUIRK_NV_EXTENSIONS;
	device.fast_paths = "HD_NVIDIA";
	device.max_group = device.max_items[0] = 1024;
	ck_assert_str_eq(choose(256, 1, 0), "thread");
	ck_assert_ptr_nonnull(strstr(options, " -DHD_UNTOLD_GROUP"));
	ck_assert_str_eq(choose(288, 1, 0), "thread");
	ck_assert_ptr_null(strstr(options, " -DHD_UNTOLD_GROUP"));
	info.max_threads = 256;
	ck_assert_str_eq(choose(256, 1, 0), "thread");
	ck_assert_ptr_null(strstr(options, " -DHD_UNTOLD_GROUP"));
}
END_TEST

START_TEST(a_launch_on_a_cpu_has_one_worker_or_all)
{
	struct image_variant plain = {.size = 20, .work = 20};
	struct image_variant looping = {.size = 20, .work = 2000};
	struct rt_launch small = {.grid = {512, 1, 1}, .block = {256, 1, 1}};
	struct rt_launch large = {.grid = {2048, 1, 1}, .block = {256, 1, 1}};

	device.cpu = true;
	device.compute_units = 16;
	ck_assert_uint_eq(
	    rt_crew_choose(&device, &sum, &plain, &small, 256).workers, 1);
	ck_assert_uint_eq(
	    rt_crew_choose(&device, &sum, &plain, &large, 256).workers, 16);
	ck_assert_uint_eq(
	    rt_crew_choose(&device, &sum, &looping, &small, 256).workers, 16);
}
END_TEST

START_TEST(a_cpu_takes_the_best_variant_that_fits)
{
	device.cpu = true;
	ck_assert_str_eq(choose(16, 16, 0), "rows");
	ck_assert_ptr_nonnull(strstr(options, "-DHD_LANES=16"));
	ck_assert_str_eq(choose(2, 16, 0), "warp");
	device.context.memory.magnitude_mask = 1U << 30;
	ck_assert_str_eq(choose(32, 1, 0), "rows");
	device.context.memory.magnitude_mask = 1U << 31;
	ck_assert_str_eq(choose(32, 1, 0), "warp");
	ck_assert_ptr_null(strstr(options, "-DHD_ARGS_IN_MEMORY"));
	info.parameter_size = 1024;
	choose(32, 1, 0);
	ck_assert_ptr_nonnull(strstr(options, "-DHD_ARGS_IN_MEMORY"));
}
END_TEST

START_TEST(double_is_never_narrowed)
{
	info.flags = IMAGE_KERNEL_FP64;
	start_listening(STDERR_FILENO);
	ck_assert_str_eq(choose(32, 1, 0), "none");
	ck_assert_str_eq(stop_listening(),
	    "heddle: a.cu:5: kernel sum uses double, which Example does not have\n");
}
END_TEST

START_TEST(what_else_a_device_lacks_is_told_with_a_line)
{
	info.float_location = "a.cu:4";
	start_listening(STDERR_FILENO);
	ck_assert_str_eq(choose(32, 1, 0), "warp");
	info.wide_atomic_location = "a.cu:6";
	ck_assert_str_eq(choose(32, 1, 0), "none");
	device.wide_atomics = true;
	ck_assert_str_eq(choose(32, 1, 0), "warp");

	const char *heard = stop_listening();
	const char *warning = strstr(heard, "a.cu:4: warning: the driver of");

	ck_assert_ptr_nonnull(warning);
	ck_assert_ptr_null(strstr(warning + 1, "a.cu:4"));
	ck_assert_ptr_nonnull(
	    strstr(heard, "a.cu:6: kernel sum uses a 64-bit atomic"));
}
END_TEST

static void
let_fold(void)
{
	variants[1] = (struct image_variant){.name = "folded",
	    .form = IMAGE_FORM_THREAD,
	    .needs = IMAGE_NEED_NATIVE_WARPS | IMAGE_NEED_FOLDING};
	device.quirks = RT_QUIRK_HARDWARE_WARPS;
	device.fast_paths = "HD_AMD";
}

START_TEST(a_block_is_folded_until_it_fits)
{
	let_fold();
	ck_assert_str_eq(choose(256, 1, 0), "thread");
	ck_assert_str_eq(choose(300, 1, 0), "folded");
	ck_assert_ptr_nonnull(strstr(options, "FOLD=2 -DHD_FOLD_WIDTH=160"));
	ck_assert_str_eq(choose(32, 32, 0), "folded");
	ck_assert_ptr_nonnull(strstr(options, "FOLD=4 -DHD_FOLD_WIDTH=256"));

	struct rt_program refused = {.device = &device,
	    .plan = plan,
	    .unfit = true};

	sum.programs = &refused;
	ck_assert_str_eq(choose(32, 32, 0), "folded");
	ck_assert_ptr_nonnull(strstr(options, "FOLD=8 -DHD_FOLD_WIDTH=128"));
	/* A limit on the range is met in the same way. */
	device.max_range = 64;
	ck_assert_str_eq(choose(256, 1, 0), "folded");
	ck_assert_ptr_nonnull(strstr(options, "FOLD=4 -DHD_FOLD_WIDTH=64"));
}
END_TEST

START_TEST(folded_blocks_keep_fewer_threads_resident)
{
	rt_capabilities_assess(&device);
	device.form = IMAGE_FORM_THREAD;

	unsigned best = 256 * rt_resident_blocks(&device, &sum, 256, 0);

	for (unsigned threads = 288; threads <= 1024; threads += 32) {
		unsigned blocks = rt_resident_blocks(&device, &sum, threads, 0);

		ck_assert_uint_gt(blocks, 0);
		ck_assert_uint_lt(blocks * threads, best);
	}
}
END_TEST

START_TEST(sub_groups_serve_only_where_they_are_wide_enough)
{
	device.subgroups = RT_SUBGROUPS_CHOSEN;
	sum.warned = true;
	/* A stored image's library may not know them. */
	info.flags = IMAGE_KERNEL_WHOLE_WARPS;
	ck_assert_str_eq(choose(64, 1, 0), "warp");
	info.flags |= IMAGE_KERNEL_SUBGROUPS;
	ck_assert_str_eq(choose(64, 1, 0), "thread");
	ck_assert_ptr_nonnull(strstr(options, "FLAT_BLOCK -DHD_SUBGROUPS"));

	struct rt_program built = {.device = &device,
	    .plan = plan,
	    .unfit = true,
	    .narrow = true};

	sum.programs = &built;
	ck_assert_str_eq(choose(64, 1, 0), "warp");
	variants[0].needs = 0;
	ck_assert_str_eq(choose(64, 1, 0), "thread");
	ck_assert_ptr_null(strstr(options, "HD_SUBGROUPS"));
}
END_TEST

START_TEST(warps_wait_for_each_other_only_in_waves_of_their_own)
{
	variants[0].needs = IMAGE_NEED_WARP_PROGRESS;
	sum.warned = true;
	device.wave_width = 64;
	ck_assert_str_eq(choose(64, 1, 0), "warp");
	device.wave_width = 32;
	ck_assert_str_eq(choose(64, 1, 0), "thread");
}
END_TEST

START_TEST(block_shapes_stop_being_specialised)
{
	static struct rt_program built[32];

	device.quirks = RT_QUIRK_HARDWARE_WARPS;
	device.fast_paths = "HD_NVIDIA";
	for (size_t i = 0; i < COUNT(built); i++) {
		built[i] = (struct rt_program){.next = sum.programs,
		    .device = &device,
		    .plan.variant = variants};
		sum.programs = &built[i];
	}
	ck_assert_str_eq(choose(64, 1, 0), "thread");
	ck_assert_ptr_null(strstr(options, "HD_BLOCK"));
}
END_TEST

void
add_variant_tests(TCase *tests)
{
	tcase_add_test(tests, a_gpu_falls_back_with_one_warning);
	tcase_add_test(tests,
	    nvidia_is_told_a_block_only_where_nvcc_knows_it_or_it_is_large);
	tcase_add_test(tests, a_launch_on_a_cpu_has_one_worker_or_all);
	tcase_add_test(tests, a_cpu_takes_the_best_variant_that_fits);
	tcase_add_test(tests, double_is_never_narrowed);
	tcase_add_test(tests, what_else_a_device_lacks_is_told_with_a_line);
	tcase_add_test(tests, a_block_is_folded_until_it_fits);
	tcase_add_test(tests, folded_blocks_keep_fewer_threads_resident);
	tcase_add_test(tests, sub_groups_serve_only_where_they_are_wide_enough);
	tcase_add_test(tests,
	    warps_wait_for_each_other_only_in_waves_of_their_own);
	tcase_add_test(tests, block_shapes_stop_being_specialised);
}
