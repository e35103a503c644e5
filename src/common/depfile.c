/*
 * Dependency files, in make's syntax as compilers write it.
 */
#include "config.h"

#include <string.h>

#include "common/common.h"

static const char *
read_name(const char *p, struct strbuf *name)
{
	for (; *p && *p != ' ' && *p != '\n'; p++) {
		if (p[0] == '\\' && p[1] == '\n')
			break;
		if ((p[0] == '\\' && (p[1] == ' ' || p[1] == '#')) ||
		    (p[0] == '$' && p[1] == '$'))
			p++;
		strbuf_add(name, p, 1);
	}
	return p;
}

void
depfile_parse(const char *text, struct strlist *files)
{
	bool past_targets = false;

	while (*text && *text != '\n') {
		struct strbuf name = {0};

		text = read_name(text, &name);
		if (!name.data)
			text += *text == '\\' ? 2 : 1;
		else if (!past_targets)
			past_targets = has_suffix(name.data, ":");
		else if (strcmp(name.data, "/dev/null") != 0 &&
		    !strlist_has(files, name.data))
			strlist_add(files, name.data);
	}
}

const char *
depfile_escape(const char *path)
{
	struct strbuf escaped = {0};

	strbuf_add_text(&escaped, "");
	for (; *path; path++) {
		if (*path == ' ' || *path == '#')
			strbuf_add_text(&escaped, "\\");
		else if (*path == '$')
			strbuf_add_text(&escaped, "$");
		strbuf_add(&escaped, path, 1);
	}
	return escaped.data;
}
