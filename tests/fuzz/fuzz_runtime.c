/*
 * libFuzzer's way into the runtime's parsers: an input is tried as the body of
 * an image, and as the text and items of a printf record.
 */
#include "config.h"

#include <stdlib.h>
#include <string.h>

#include "image/image.h"
#include "image/launch.h"
#include "runtime/base/base.h"

#define HEADER_SIZE 24

/* Chance would never get past the length and the checksum. */
static void
mend_header(unsigned char *bytes, uint64_t size)
{
	uint32_t hash = 2166136261U;

	for (size_t i = HEADER_SIZE; i < size; i++)
		hash = (hash ^ bytes[i]) * 16777619U;
	memcpy(bytes + 12, &hash, sizeof hash);
	memcpy(bytes + 16, &size, sizeof size);
}

/* What was read can be written, and then read again. */
static void
fuzz_image(const unsigned char *bytes, size_t size)
{
	struct image *image, *again;
	unsigned char *written;

	if (image_read(bytes, size, &image) != IMAGE_OK)
		return;
	if (image_write(image, &written, &size) != IMAGE_OK ||
	    image_read(written, size, &again) != IMAGE_OK)
		abort();
	image_free(again);
	image_free(image);
	free(written);
}

static void
fuzz_records(unsigned char *bytes, size_t size)
{
	static FILE *sink;
	struct launch_record record = {(uint32_t)size, 1};

	if (!sink && !(sink = fopen("/dev/null", "w")))
		abort();
	rt_format_records(bytes, size, sink, sink);
	memcpy(bytes, &record, sizeof record);
	rt_format_records(bytes, size, sink, sink);
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	fuzz_image(data, size);
	if (size < HEADER_SIZE)
		return 0;

	unsigned char *bytes = malloc(size);

	if (!bytes)
		abort();
	memcpy(bytes, data, size);
	mend_header(bytes, size);
	fuzz_image(bytes, size);
	fuzz_records(bytes, size);
	free(bytes);
	return 0;
}
