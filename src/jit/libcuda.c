/*
 * libcuda.so.1: the driver API under all the names that NVIDIA's library has.
 *
 * It has no state and no calls of its own.  Each name is an indirect function,
 * which the dynamic linker resolves to the call in the first copy of the runtime
 * that the process has.  That is the program's own if it was linked statically,
 * and otherwise libheddle.so, on which this library depends.
 */
#include "config.h"

#include <dlfcn.h>
#include <link.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "runtime/driver_api/calls.h"

/* Only its list is wanted: the declarations would clash with the names below. */
#define CUDA_API_PER_THREAD_DEFAULT_STREAM
#include "heddle/driver/versions.h"

typedef void call(void);
typedef call *finder(const char *name, bool per_thread);

static size_t
padded(size_t size, size_t unit)
{
	return (size + unit - 1) / unit * unit;
}

static finder *
search_notes(const char *notes, size_t size, size_t alignment)
{
	for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= size;) {
		const ElfW(Nhdr) *note = (const ElfW(Nhdr) *)(notes + at);
		size_t word =
		    padded(at + sizeof *note + note->n_namesz, alignment);

		if (note->n_namesz == sizeof RT_NOTE_NAME &&
		    strcmp((const char *)(note + 1), RT_NOTE_NAME) == 0)
			return (finder *)(notes + word +
			    *(const int32_t *)(notes + word));
		at = padded(word + note->n_descsz, alignment);
	}
	return NULL;
}

static int
search_object(struct dl_phdr_info *object, size_t size, void *result)
{
	finder **found = result;

	(void)size;
	for (int i = 0; i < object->dlpi_phnum && !*found; i++) {
		const ElfW(Phdr) *header = &object->dlpi_phdr[i];

		if (header->p_type == PT_NOTE)
			*found = search_notes((const char *)(object->dlpi_addr +
						  header->p_vaddr),
			    header->p_memsz, header->p_align == 8 ? 8 : 4);
	}
	return *found != NULL;
}

static finder *
find_runtime(void)
{
	finder *found = NULL;

	dl_iterate_phdr(search_object, (void *)&found);
	return found;
}

/*
 * Python loads libraries so that they see nothing of each other.  With the runtime
 * in view, one that heddlecc built will use it in place of its own copy.
 */
__attribute__((constructor)) static void
share_runtime(void)
{
	Dl_info info;

	if (dladdr((void *)find_runtime(), &info))
		(void)dlopen(info.dli_fname,
		    RTLD_NOW | RTLD_NOLOAD | RTLD_GLOBAL);
}

#define EXPORT(symbol, name, per_thread) \
	__attribute__((used)) static call *resolve_##symbol(void) \
	{ \
		return find_runtime()(#name, per_thread); \
	} \
	call symbol __attribute__((ifunc("resolve_" #symbol)));

/* NVIDIA ends the per-thread name of some calls one way, and of some the other. */
#define WITH_PER_THREAD(symbol, name) \
	EXPORT(symbol, name, false) \
	EXPORT(symbol##_ptds, name, true) \
	EXPORT(symbol##_ptsz, name, true)

#define PLAIN(name) EXPORT(name, name, false)
#define STREAMED(name, ...) WITH_PER_THREAD(name, name)
#define REFUSED(name, what) PLAIN(name)
#define SECOND_NAME(name) WITH_PER_THREAD(name##_v2, name)

RT_DRIVER_CALLS(PLAIN)
RT_DRIVER_STREAMED_CALLS(STREAMED)
RT_DRIVER_REFUSED_CALLS(REFUSED)
__HEDDLE_DRIVER_V2(SECOND_NAME)
EXPORT(cuTexRefSetAddress2D_v3, cuTexRefSetAddress2D, false)
