/*
 * For heddlecc --keep: write the OpenCL C of every variant to a file.
 */
#include "config.h"

#include <errno.h>
#include <string.h>

#include "compiler/variants/variants.h"

static void
keep_variant(struct program *program, const struct image *image,
    const struct image_variant *variant, const char *path)
{
	FILE *file = fopen(path, "w");
	bool failed = !file;

	for (uint32_t i = 0; !failed && i < variant->source_count; i++)
		failed =
		    fputs(image->sources[variant->sources[i]], file) == EOF;
	if ((file && fclose(file)) || failed)
		report(program, (struct ir_location){0}, "cannot write %s: %s",
		    path, strerror(errno));
}

void
keep_sources(struct program *program, const struct image *image)
{
	for (uint32_t i = 0; i < image->kernel_count; i++) {
		const struct image_kernel *kernel = &image->kernels[i];
		unsigned namesakes = 0;

		for (uint32_t j = 0; j < i; j++)
			namesakes +=
			    !strcmp(image->kernels[j].entry, kernel->entry);
		for (uint32_t j = 0; j < kernel->variant_count; j++) {
			struct strbuf path = {0};

			strbuf_printf(&path, "%s.%s",
			    program->options->keep_stem,
			    kernel->entry + strlen("k_"));
			if (namesakes)
				strbuf_printf(&path, "-%u", namesakes + 1);
			strbuf_printf(&path, ".%s.cl",
			    kernel->variants[j].name);
			keep_variant(program, image, &kernel->variants[j],
			    path.data);
		}
	}
}
