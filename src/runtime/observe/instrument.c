/* Having heddlecc make the instrumented twin of an image. */
#include "config.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cache/cache.h"
#include "runtime/observe/observe.h"

static bool
save(const struct image *image, int descriptor)
{
	FILE *file = fdopen(descriptor, "wb");
	unsigned char *bytes = NULL;
	size_t size;
	bool saved = file && image_write(image, &bytes, &size) == IMAGE_OK &&
	    fwrite(bytes, 1, size, file) == size;

	free(bytes);
	return (file ? fclose(file) : close(descriptor)) == 0 && saved;
}

/* The program may reap our child, so only its output tells how it fared. */
static struct image *
compile(const char *input, const char *output)
{
	const char *compiler = rt_setting("HEDDLE_TOOL_COMPILER");
	const char *arguments[] = {compiler, "--instrument", PROBE_VERSION,
	    rt_tool == RT_TOOL_CHECK ? "check" : "metrics", input, output,
	    NULL};
	struct image *image = NULL;
	pid_t child;
	size_t size;

	if (!compiler ||
	    posix_spawn(&child, compiler, NULL, NULL, (char *const *)arguments,
		environ) != 0)
		return NULL;
	while (waitpid(child, NULL, 0) < 0 && errno == EINTR)
		continue;

	char *bytes = cache_read_file(output, &size);
	if (bytes && image_read(bytes, size, &image) != IMAGE_OK)
		image = NULL;
	free(bytes);
	unlink(output);
	return image;
}

cudaError_t
rt_instrument(struct image **image)
{
	char input[PATH_MAX], output[PATH_MAX + 8];
	struct image *twin = NULL;

	if (rt_tool == RT_TOOL_PROFILE || (*image)->unit_count == 0)
		return cudaSuccess;
	rt_timeline_build_begin();
	snprintf(input, sizeof input, "%s-XXXXXX",
	    rt_setting("HEDDLE_TOOL_JOURNAL"));

	int descriptor = mkostemp(input, O_CLOEXEC);
	if (descriptor >= 0) {
		snprintf(output, sizeof output, "%s.out", input);
		if (save(*image, descriptor))
			twin = compile(input, output);
		unlink(input);
	}
	rt_timeline_build_end("instrumenting");
	image_free(*image);
	*image = twin;
	if (twin)
		return cudaSuccess;
	rt_journal_failure("the program's kernels could not be instrumented");
	return rt_fail(cudaErrorInvalidKernelImage,
	    "cannot instrument a module");
}
