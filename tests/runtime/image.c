/* The stored form of an image. */
#include "config.h"

#include "image/image.h"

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
	ck_assert_uint_eq(image->kernel_count, 2);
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
	tcase_add_test(tests, the_launch_protocol_is_fixed);
}
