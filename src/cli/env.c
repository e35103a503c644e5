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
    {"CUDA_BIN_PATH", "", false},
    {"CUDACXX", "/bin/nvcc", false},
    {"PATH", "/bin", true},
    {"CPATH", "/include", true},
    {"LIBRARY_PATH", "/lib64", true},
    {"LD_LIBRARY_PATH", "/lib64", true},
    {"PKG_CONFIG_PATH", "/lib64/pkgconfig", true},
};

int
cli_env(char **arguments)
{
	if (*arguments) {
		print_error("heddle env takes no arguments");
		return CLI_USAGE_ERROR;
	}
	for (size_t i = 0; i < COUNT_OF(variables); i++) {
		const char *name = variables[i].name;

		printf("export %s=%s", name,
		    str_quote(str_format("%s%s", toolkit_directory(),
			variables[i].path)));
		if (variables[i].is_list)
			printf("\"${%s:+:$%s}\"", name, name);
		putchar('\n');
	}
	return EXIT_SUCCESS;
}
