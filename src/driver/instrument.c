/*
 * heddlecc --instrument, which programs run under heddle check and heddle
 * profile --metrics: translate an image's bitcode again, with probes.
 */
#include "config.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cache/cache.h"
#include "cache/sha256.h"
#include "compiler/compiler.h"
#include "driver/driver.h"
#include "image/probe.h"

#define CACHE_KIND "instrumented"

static struct image *
translate_quietly(const struct compiler_input *inputs, size_t count,
    const struct compiler_options *options)
{
	int errors = dup(STDERR_FILENO), null = open("/dev/null", O_WRONLY);
	bool quiet = errors >= 0 && null >= 0 && dup2(null, STDERR_FILENO) >= 0;
	struct image *image = compiler_translate(inputs, count, options);

	if (quiet)
		dup2(errors, STDERR_FILENO);
	if (errors >= 0)
		close(errors);
	if (null >= 0)
		close(null);
	return image;
}

static struct image *
translate(const struct image *plain, enum compiler_probes probes)
{
	struct compiler_input *inputs =
	    pool_allocate((plain->unit_count + 1) * sizeof *inputs);
	struct compiler_options options = {
	    .flags = plain->unit_flags & ~IMAGE_UNIT_OPTIMIZE,
	    .probes = probes,
	};
	struct image *image = NULL;

	for (uint32_t i = 0; i < plain->unit_count; i++)
		inputs[i] = (struct compiler_input){"the program",
		    plain->units[i].bitcode, plain->units[i].size};
	/* An optimiser hides bugs, but some code only translates with it. */
	if (probes == PROBES_CHECK)
		image = translate_quietly(inputs, plain->unit_count, &options);
	options.flags = plain->unit_flags;
	return image ? image
		     : compiler_translate(inputs, plain->unit_count, &options);
}

static unsigned char *
instrument(const struct strbuf *input, enum compiler_probes probes,
    size_t *size)
{
	struct image *plain = NULL, *image = NULL;
	enum image_status status = image_read(input->data, input->size, &plain);
	unsigned char *bytes = NULL;

	if (status == IMAGE_OK && plain->unit_count)
		image = translate(plain, probes);
	if (image)
		status = image_write(image, &bytes, size);
	if (status != IMAGE_OK)
		print_error("%s", image_status_text(status));
	image_free(plain);
	image_free(image);
	return bytes;
}

bool
instrument_image(char **arguments)
{
	struct strlist given = {0};
	struct strbuf input;
	struct sha256 hash;
	char key[SHA256_TEXT_SIZE];
	size_t size = 0;

	strlist_add_array(&given, (const char *const *)arguments);
	if (given.count != 4 || strcmp(arguments[0], PROBE_VERSION) != 0)
		return print_error("the program is from another version of "
				   "Heddle; build it again");
	if (!file_read(arguments[2], &input))
		return print_error("%s: %s", arguments[2], strerror(errno));
	sha256_start(&hash);
	sha256_add_text(&hash, file_version("/proc/self/exe"));
	sha256_add_text(&hash, arguments[1]);
	sha256_add(&hash, input.data, input.size);
	sha256_finish(&hash, key);

	unsigned char *bytes = cache_load(CACHE_KIND, key, &size);

	if (!bytes &&
	    (bytes = instrument(&input,
		 strcmp(arguments[1], "check") ? PROBES_METRICS : PROBES_CHECK,
		 &size)))
		cache_store(CACHE_KIND, key, bytes, size);

	bool written = bytes && file_write(arguments[3], bytes, size);

	free(bytes);
	return written;
}
