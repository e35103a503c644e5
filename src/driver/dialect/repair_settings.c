/*
 * The errors of clang's that a change of options mends.
 */
#include "config.h"

#include <string.h>

#include "driver/dialect/dialect.h"

/* -Xcompiler is meant for gcc, which has tuning options that clang lacks. */
static bool
repair_option(const char *error, struct strlist *options)
{
	const char *name = strchr(error, '\'');
	struct strlist kept = {0};

	if (!name)
		return false;
	name = str_copy(name + 1, strcspn(name + 1, "'"));
	if ((!has_prefix(name, "-f") && !has_prefix(name, "-m")) ||
	    !strlist_has(options, name))
		return false;
	fprintf(stderr, "%s: warning: clang compiles this file, without %s\n",
	    own_name, name);
	for (size_t i = 0; i < options->count; i++)
		if (strcmp(options->items[i], name) != 0)
			strlist_add(&kept, options->items[i]);
	*options = kept;
	return true;
}

/* Since CUDA 12, texture and surface are names that programs may take. */
static bool
repair_texture_name(const struct diagnostic *d, struct strlist *preprocessor)
{
	static const char hide[] = "-DHEDDLE_NO_TEXTURE_REFERENCES";
	struct strlist extended = {0};

	if (!strstr(d->text.data, "/heddle/api/texture_") ||
	    (!strstr(d->error, "'texture'") &&
		!strstr(d->error, "'surface'")) ||
	    (!strstr(d->error, "redefinition") &&
		!strstr(d->error, "ambiguous")) ||
	    strlist_has(preprocessor, hide))
		return false;
	strlist_extend(&extended, preprocessor);
	strlist_add(&extended, hide);
	*preprocessor = extended;
	return true;
}

bool
repair_settings(const struct diagnostics *diagnostics,
    struct settings *settings)
{
	bool repaired = false;

	for (size_t i = 0; i < diagnostics->count; i++) {
		const struct diagnostic *d = &diagnostics->items[i];

		if (d->error && has_prefix(d->error, "unknown argument"))
			repaired |=
			    repair_option(d->error, &settings->host_options);
		else if (d->error)
			repaired |=
			    repair_texture_name(d, &settings->preprocessor);
	}
	return repaired;
}
