/*
 * heddle env: make the toolkit directory the one that build files find.
 */
#include "config.h"

#include <stdlib.h>

#include "cli/cli.h"

static const struct {
	const char *name;
	const char *path; /* within the toolkit */
	bool is_list;
} variables[] = {
    {"CUDA_HOME", "", false},
    {"CUDA_PATH", "", false},
    {"CUDAToolkit_ROOT", "", false},
    {"CUDA_BIN_PATH", "/bin", false},
    {"CUDACXX", "/bin/nvcc", false},
    {"PATH", "/bin", true},
    {"CPATH", "/include", true},
    {"LIBRARY_PATH", "/lib64", true},
    {"LD_LIBRARY_PATH", "/lib64", true},
    {"PKG_CONFIG_PATH", "/lib64/pkgconfig", true},
};

static void
print_export(const char *name, const char *value, bool is_list)
{
	printf("export %s=%s", name, str_quote(value));
	if (is_list)
		printf("\"${%s:+:$%s}\"", name, name);
	putchar('\n');
}

int
cli_env(char **arguments)
{
	if (*arguments) {
		print_error("heddle env takes no arguments");
		return CLI_USAGE_ERROR;
	}

	/* For the host's compiler.  The toolkit's headers end up before it. */
	struct cccl cccl = cccl_find(true);
	for (size_t i = 0; i < cccl.directories.count; i++)
		print_export("CPLUS_INCLUDE_PATH", cccl.directories.items[i],
		    true);
	for (size_t i = 0; i < COUNT_OF(variables); i++)
		print_export(variables[i].name,
		    str_format("%s%s", toolkit_directory(), variables[i].path),
		    variables[i].is_list);
	return EXIT_SUCCESS;
}
