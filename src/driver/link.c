/*
 * Programs, shared libraries and archives.
 */
#include "config.h"

#include <string.h>
#include <unistd.h>

#include "driver/driver.h"

/* By the name that programs load: its development link is often absent. */
#define OPENMP_LIBRARY "-l:libomp.so.5"

static const char *
library_directory(void)
{
	return str_format("%s/lib64", toolkit_directory());
}

void
link_print_configuration(void)
{
	const char *top = toolkit_directory();

	fprintf(stderr, "#$ _HERE_=%s/bin\n#$ TOP=%s\n", top, top);
	fprintf(stderr, "#$ NVVMIR_LIBRARY_DIR=%s/nvvm/libdevice\n", top);
	fprintf(stderr, "#$ INCLUDES=\"-I%s/include\"\n", top);
	/* CMake knows the link command by this text. */
	fprintf(stderr, "#$ LIBRARIES=%s\n",
	    str_quote(str_format("-L%s", library_directory())));
}

static void
read_library(const struct settings *settings, const char *name,
    struct objects *objects)
{
	for (size_t i = 0; i < settings->library_paths.count; i++) {
		const char *directory = settings->library_paths.items[i];
		const char *path = *name == ':'
		    ? str_format("%s/%s", directory, name + 1)
		    : str_format("%s/lib%s.a", directory, name);

		if (toolkit_is_foreign(directory))
			continue;
		if (file_is_regular(str_format("%s/lib%s.so", directory, name)))
			return;
		if (file_is_regular(path)) {
			objects_read(objects, path);
			return;
		}
	}
}

static struct objects
read_objects(const struct settings *settings)
{
	struct objects objects = {0};

	for (size_t i = 0; i < settings->input_count; i++)
		if (settings->inputs[i].kind == INPUT_BINARY &&
		    !strstr(path_base(settings->inputs[i].name), ".so."))
			objects_read(&objects, settings->inputs[i].name);
	for (size_t i = 0; i < settings->libraries.count; i++)
		read_library(settings, settings->libraries.items[i], &objects);
	return objects;
}

bool
link_device(const struct settings *settings, const char *output)
{
	struct objects objects = read_objects(settings);

	return device_link(settings, &objects, output);
}

static bool
needs_openmp(const struct objects *objects)
{
	for (size_t i = 0; i < objects->count; i++)
		if (object_uses_openmp(&objects->items[i]))
			return true;
	return false;
}

/* These are other names of the runtime's library. */
static bool
is_runtime(const char *name)
{
	return has_prefix(name, "cudart") || !strcmp(name, "cuda") ||
	    has_prefix(name, "nvrtc") || !strcmp(name, "nvvm");
}

/*
 * Whether the program may need heddlecc or libcuda.so.1 while it runs.  It finds
 * both from where it looks for libraries.
 */
static bool
needs_toolkit(const struct settings *settings, const struct objects *objects)
{
	static const char opened[] = "libcuda.so";
	struct strlist calls = {0};

	for (size_t i = 0; i < settings->libraries.count; i++)
		if (is_runtime(settings->libraries.items[i]) &&
		    !has_prefix(settings->libraries.items[i], "cudart"))
			return true;
	for (size_t i = 0; i < objects->count; i++) {
		const struct object *object = &objects->items[i];

		object_symbols(object, "cudaLibraryLoad", false, &calls);
		if (calls.count ||
		    memmem(object->bytes.data, object->bytes.size, opened,
			strlen(opened)))
			return true;
	}
	return settings->runtime == RUNTIME_SHARED;
}

static void
add_libraries(const struct settings *settings, struct strlist *command)
{
	for (size_t i = 0; i < settings->libraries.count; i++) {
		const char *name = settings->libraries.items[i];

		/* One copy of the runtime: -cudart says which. */
		if (settings->runtime == RUNTIME_NONE || !is_runtime(name))
			strlist_add(command, str_format("-l%s", name));
	}
	if (settings->runtime == RUNTIME_STATIC)
		strlist_add(command, "-lcudart_static");
	if (settings->runtime == RUNTIME_SHARED)
		strlist_add(command, "-lcudart");
}

bool
link_program(const struct settings *settings, const char *output)
{
	struct objects objects = read_objects(settings);
	struct strlist command = {0};

	toolchain_host(settings, &command);
	strlist_extend(&command, &settings->host_options);
	if (settings->shared)
		strlist_add(&command, "-shared");
	STRLIST_ADD(&command, "-o", output,
	    str_format("-L%s", library_directory()));
	for (size_t i = 0; i < settings->library_paths.count; i++)
		if (!toolkit_is_foreign(settings->library_paths.items[i]))
			strlist_add(&command,
			    str_format("-L%s",
				settings->library_paths.items[i]));
	strlist_add(&command, str_format("-L%s/stubs", library_directory()));

	/* As under nvcc, the order of objects and libraries is free. */
	strlist_add(&command, "-Wl,--start-group");
	for (size_t i = 0; i < settings->input_count; i++)
		strlist_add(&command, settings->inputs[i].name);
	if (!settings->no_device_link && device_link_needed(&objects)) {
		const char *linked = process_temporary("dlink.o");

		if (!device_link(settings, &objects, linked))
			return false;
		strlist_add(&command, linked);
	}
	if (needs_openmp(&objects))
		strlist_add(&command, OPENMP_LIBRARY);
	add_libraries(settings, &command);
	strlist_add(&command, "-Wl,--end-group");
	if (needs_toolkit(settings, &objects))
		STRLIST_ADD(&command, "-Xlinker", "-rpath", "-Xlinker",
		    library_directory());
	/* -ccbin may name a C compiler. */
	if (settings->host_compiler && !strstr(command.items[0], "++"))
		STRLIST_ADD(&command, "-lstdc++", "-lm");
	STRLIST_ADD(&command, "-lpthread", "-ldl");
	return command_run(settings, &command);
}

bool
link_archive(const struct settings *settings, const char *output)
{
	struct strlist command = {0};

	strlist_add(&command, settings->archiver);
	strlist_extend(&command, &settings->archive_options);
	STRLIST_ADD(&command, "qcs", output);
	for (size_t i = 0; i < settings->input_count; i++)
		if (settings->inputs[i].kind == INPUT_BINARY)
			strlist_add(&command, settings->inputs[i].name);
	if (!settings->dry_run && file_is_regular(output))
		unlink(output);
	return command_run(settings, &command);
}
