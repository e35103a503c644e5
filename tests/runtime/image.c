/* The stored form of an image. */
#include "config.h"

#include "image/image.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cache/cache.h"
#include "image/launch.h"
#include "suite.h"

static unsigned char *
read_kernels(size_t *size)
{
	char *bytes = cache_read_file(kernels_path(), size);

	ck_assert_ptr_nonnull(bytes);
	return (unsigned char *)bytes;
}

START_TEST(an_image_survives_a_round_trip)
{
	size_t size, copy_size;
	unsigned char *bytes = read_kernels(&size), *copy;
	struct image *image;

	ck_assert_int_eq(image_read(bytes, IMAGE_SIZE_UNKNOWN, &image),
	    IMAGE_OK);
	ck_assert_uint_eq(image->kernel_count, 5);
	ck_assert_int_eq(image_write(image, &copy, &copy_size), IMAGE_OK);
	ck_assert(copy_size == size && memcmp(copy, bytes, size) == 0);
	free(copy);
	image->variables[0].offset = UINT64_MAX;
	ck_assert_int_eq(image_write(image, &copy, &copy_size), IMAGE_DAMAGED);
	image_free(image);
	free(bytes);
}
END_TEST

START_TEST(damage_is_noticed)
{
	size_t size;
	unsigned char *bytes = read_kernels(&size);
	struct image *image;

	for (size_t i = 0; i < size; i += 1 + i / 8) {
		ck_assert_int_ne(image_read(bytes, i, &image), IMAGE_OK);
		bytes[i] ^= 0x10;
		ck_assert_int_ne(image_read(bytes, size, &image), IMAGE_OK);
		bytes[i] ^= 0x10;
	}
	ck_assert_int_eq(image_read("", IMAGE_SIZE_UNKNOWN, &image),
	    IMAGE_NOT_AN_IMAGE);
	bytes[8] = IMAGE_VERSION + 1;
	ck_assert_int_eq(image_read(bytes, size, &image), IMAGE_TOO_NEW);
	free(bytes);
}
END_TEST

/* The first kernel is step(unsigned *, unsigned, unsigned) in both. */
START_TEST(pointers_are_listed_or_guessed)
{
	char path[4096];
	size_t size;
	struct image *image;

	snprintf(path, sizeof path, "%s/tests/runtime/version-1.fatbin",
	    getenv("top_srcdir") ? getenv("top_srcdir") : ".");

	void *bytes = cache_read_file(_i ? path : kernels_path(), &size);
	ck_assert_ptr_nonnull(bytes);
	ck_assert_int_eq(image_read(bytes, size, &image), IMAGE_OK);
	ck_assert_str_eq(image->kernels[0].name, "step");
	ck_assert_uint_eq(image->kernels[0].pointer_count, 1);
	ck_assert_uint_eq(image->kernels[0].pointers[0], 0);
	free(bytes);
	image->kernels[0].pointers[0] = image->kernels[0].parameter_size - 4;
	ck_assert_int_eq(image_write(image, (unsigned char **)&bytes, &size),
	    IMAGE_DAMAGED);
	image_free(image);
}
END_TEST

/* Stored kernels were compiled against these. */
START_TEST(the_launch_protocol_is_fixed)
{
	ck_assert_uint_eq(sizeof(struct launch_header), 80);
	ck_assert_uint_eq(offsetof(struct launch_header, scratch), 32);
	ck_assert_uint_eq(offsetof(struct launch_header, grid), 48);
	ck_assert_uint_eq(sizeof(struct launch_log), 16);
}
END_TEST

void
add_image_tests(TCase *tests)
{
	tcase_add_test(tests, an_image_survives_a_round_trip);
	tcase_add_test(tests, damage_is_noticed);
	tcase_add_loop_test(tests, pointers_are_listed_or_guessed, 0, 2);
	tcase_add_test(tests, the_launch_protocol_is_fixed);
}
