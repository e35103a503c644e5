/*
 * The options that come before a program: --name VALUE, or --name=VALUE.
 */
#include "config.h"

#include <string.h>

#include "cli/cli.h"

static const struct cli_option *
find_option(const char *name, const struct cli_option *options, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (strstr(str_format(" %s ", options[i].names),
			str_format(" %s ", name)))
			return &options[i];
	return NULL;
}

char **
cli_read_options(char **arguments, const struct cli_option *options,
    size_t count)
{
	while (*arguments && **arguments == '-') {
		const char *argument = *arguments++;
		const char *value = strchr(argument, '=');
		const char *name = str_copy(argument, strcspn(argument, "="));
		const struct cli_option *option =
		    find_option(name, options, count);

		if (strcmp(argument, "--") == 0)
			break;
		if (!option || (option->flag && value)) {
			print_error("unknown option '%s'; see heddle(1)",
			    argument);
			return NULL;
		}
		if (option->flag) {
			*option->flag = true;
			continue;
		}
		if (!value && !*arguments) {
			print_error("%s needs a value", name);
			return NULL;
		}
		value = value ? value + 1 : *arguments++;
		if (option->values)
			strlist_add(option->values, value);
		else
			*option->value = value;
	}
	return arguments;
}
