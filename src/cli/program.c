/*
 * The cache of programs.
 *
 * The key covers the command line, the environment that compilers read, and
 * the tools.  An entry is a manifest of the files that went into the program
 * and of those that would if they existed, and then its bytes.
 */
#include "config.h"

#include <stdlib.h>

#include "cache/cache.h"
#include "cache/sha256.h"
#include "cli/cli.h"

#define KIND "programs"

static void
make_key(const struct strlist *command, char key[SHA256_TEXT_SIZE])
{
	static const char *const variables[] = {"CPATH", "C_INCLUDE_PATH",
	    "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "NVCC_APPEND_FLAGS",
	    "NVCC_CCBIN", "NVCC_PREPEND_FLAGS"};
	static const char *const libraries[] = {"cudart", "cublas", "cufft",
	    "curand", "cusparse", "nvidia-ml"};
	struct sha256 hash;

	sha256_start(&hash);
	sha256_add_text(&hash, PACKAGE_STRING);
	sha256_add_text(&hash, file_version(HEDDLE_CLANG));
	sha256_add_text(&hash, file_version(command->items[0]));
	for (size_t i = 0; i < COUNT_OF(libraries); i++)
		sha256_add_text(&hash,
		    file_version(str_format("%s/lib64/lib%s_static.a",
			toolkit_directory(), libraries[i])));
	sha256_add_text(&hash, path_absolute("."));
	for (int has_cxx17 = 0; has_cxx17 <= 1; has_cxx17++) {
		struct cccl cccl = cccl_find(has_cxx17);

		for (size_t i = 0; i < cccl.directories.count; i++)
			sha256_add_text(&hash, cccl.directories.items[i]);
	}
	for (size_t i = 0; i < COUNT_OF(variables); i++) {
		const char *value = getenv(variables[i]);

		sha256_add_text(&hash, value ? value : "");
	}
	for (size_t i = 0; i < command->count; i++)
		sha256_add_text(&hash, command->items[i]);
	sha256_finish(&hash, key);
}

static bool
load(const char *key, struct strbuf *program)
{
	struct strbuf entry = {0};
	size_t size;
	void *bytes = cache_load(KIND, key, &size);

	if (!bytes)
		return false;
	strbuf_add(&entry, bytes, size);
	free(bytes);

	size_t start = manifest_check(&entry);
	*program = (struct strbuf){.data = entry.data + start,
	    .size = entry.size - start};
	return start > 0;
}

static void
store(const char *key, const char *manifest, const struct strlist *files,
    struct timespec start, const struct strbuf *program)
{
	struct strbuf entry;

	if (!file_read(manifest, &entry) || !entry.size)
		return;
	for (size_t i = 0; i < files->count; i++)
		if (!manifest_add(&entry, files->items[i], true, &start))
			return;
	manifest_end(&entry);
	strbuf_add(&entry, program->data, program->size);
	cache_store(KIND, key, entry.data, entry.size);
}

/*
 * Add the objects and libraries that the arguments name.  False if the linker
 * may search for some, or the options do more than make a program.
 */
static bool
list_named_files(const struct strlist *arguments, struct strlist *files)
{
	static const char *const opaque[] = {"-L", "--library-path", "-Xlinker",
	    "--linker-options", "-optf", "--options-file", "@", "-keep",
	    "--keep", "-save-temps", "--save-temps"};

	for (size_t i = 0; i < arguments->count; i++) {
		const char *argument = arguments->items[i];

		for (size_t j = 0; j < COUNT_OF(opaque); j++)
			if (has_prefix(argument, opaque[j]))
				return false;
		if (file_is_regular(argument))
			strlist_add(files, argument);
	}
	return true;
}

bool
program_build(const struct strlist *arguments, struct strbuf *program)
{
	struct strlist command = {0}, files = {0};
	bool cacheable = list_named_files(arguments, &files);
	char key[SHA256_TEXT_SIZE];
	struct timespec start;

	strlist_add(&command, str_format("%s/bin/nvcc", toolkit_directory()));
	strlist_extend(&command, arguments);
	STRLIST_ADD(&command, "-lcublas", "-lcufft", "-lcurand", "-lcusparse",
	    "-lnvidia-ml");
	make_key(&command, key);
	if (cacheable && load(key, program))
		return true;

	const char *output = process_temporary("program");
	const char *manifest = process_temporary("manifest");
	STRLIST_ADD(&command, "-o", output, "--manifest", manifest);
	clock_gettime(CLOCK_REALTIME, &start);
	if (process_wait(process_start(&command, NULL, NULL)) != 0)
		return false;
	if (!file_read(output, program))
		return print_error("these options make no program");
	if (cacheable)
		store(key, manifest, &files, start, program);
	return true;
}
