/* Finding and starting Heddle's own commands. */
#include "config.h"

#include <dlfcn.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "runtime/base/base.h"

static bool
try_place(char path[PATH_MAX], const char *directory, size_t length,
    const char *way, const char *name)
{
	return directory[0] == '/' &&
	    snprintf(path, PATH_MAX, "%.*s/%s%s", (int)length, directory, way,
		name) < PATH_MAX &&
	    access(path, X_OK) == 0;
}

/*
 * The toolkit's lib64 is among the places where the program looks for libraries:
 * heddlecc, CMake and heddle env each put it there.
 */
static bool
find_beside_libraries(const char *name, char path[PATH_MAX])
{
	void *program = dlopen(NULL, RTLD_LAZY);
	Dl_serinfo size, *places = NULL;
	bool found = false;

	if (program && dlinfo(program, RTLD_DI_SERINFOSIZE, &size) == 0 &&
	    (places = malloc(size.dls_size)) &&
	    dlinfo(program, RTLD_DI_SERINFOSIZE, places) == 0 &&
	    dlinfo(program, RTLD_DI_SERINFO, places) == 0)
		for (unsigned i = 0; !found && i < places->dls_cnt; i++) {
			const char *place = places->dls_serpath[i].dls_name;

			found = strstr(place, "/toolkit/lib") &&
			    try_place(path, place, strlen(place), "../bin/",
				name);
		}
	free(places);
	return found;
}

bool
rt_tool_find(const char *name, char path[PATH_MAX])
{
	if (find_beside_libraries(name, path))
		return true;
	for (const char *rest = rt_setting("PATH"); rest && *rest;) {
		size_t length = strcspn(rest, ":");

		if (try_place(path, rest, length, "", name))
			return true;
		rest += length + (rest[length] == ':');
	}
	return false;
}

/* The program's own handling of signals must not reach the tool. */
int
rt_tool_start(pid_t *child, const char *const *command,
    const int files[RT_STANDARD_FILES])
{
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;
	sigset_t none, all;
	int error = 0;

	sigemptyset(&none);
	sigfillset(&all);
	posix_spawn_file_actions_init(&actions);
	posix_spawnattr_init(&attributes);
	posix_spawnattr_setsigmask(&attributes, &none);
	posix_spawnattr_setsigdefault(&attributes, &all);
	posix_spawnattr_setflags(&attributes,
	    POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
	for (int i = 0; i < RT_STANDARD_FILES && !error; i++)
		error = posix_spawn_file_actions_adddup2(&actions, files[i], i);
	if (!error)
		error = posix_spawn(child, command[0], &actions, &attributes,
		    (char *const *)command, environ);
	posix_spawnattr_destroy(&attributes);
	posix_spawn_file_actions_destroy(&actions);
	return error;
}
