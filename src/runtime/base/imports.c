/*
 * Redirecting a driver's calls to the C library.
 *
 * A shared object calls another's function through a slot that the dynamic
 * linker fills.  Writing the slot changes that object's calls and no others:
 * the driver's rand() can be ours while the program's stays the real one.
 */
#include "config.h"

#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "runtime/base/base.h"

#define MAX_CHANGES 4096

/* The program's objects come first in the dynamic linker's list. */
static unsigned program_objects;

/*
 * What to undo if the runtime is in a library that gets unloaded.  The lock that
 * dl_iterate_phdr holds guards it.
 */
static struct change {
	void **slot;
	void *before, *after;
} changes[MAX_CHANGES];
static unsigned change_count;

struct search {
	unsigned index;
	uintptr_t address;
	bool found;
};

struct redirection {
	unsigned index;
	const char *library;
	struct rt_import *imports;
	size_t count;
};

static int
count_object(RT_UNUSED struct dl_phdr_info *object, RT_UNUSED size_t size,
    RT_UNUSED void *data)
{
	program_objects++;
	return 0;
}

void
rt_objects_note_program(void)
{
	dl_iterate_phdr(count_object, NULL);
}

static bool
has_address(const struct dl_phdr_info *object, Elf64_Word type,
    uintptr_t address)
{
	for (int i = 0; i < object->dlpi_phnum; i++) {
		const Elf64_Phdr *segment = &object->dlpi_phdr[i];

		if (segment->p_type == type &&
		    address - object->dlpi_addr - segment->p_vaddr <
			segment->p_memsz)
			return true;
	}
	return false;
}

static int
search_object(struct dl_phdr_info *object, RT_UNUSED size_t size, void *data)
{
	struct search *search = data;

	search->found = search->index++ >= program_objects &&
	    has_address(object, PT_LOAD, search->address);
	return search->found;
}

bool
rt_address_is_drivers(const void *address)
{
	struct search search = {.address = (uintptr_t)address};

	dl_iterate_phdr(search_object, &search);
	return search.found;
}

/* 0 if the object's dynamic section has no such entry. */
static uintptr_t
dynamic_value(const struct dl_phdr_info *object, Elf64_Sxword tag)
{
	for (int i = 0; i < object->dlpi_phnum; i++) {
		const Elf64_Phdr *segment = &object->dlpi_phdr[i];
		const Elf64_Dyn *entry =
		    (const Elf64_Dyn *)(object->dlpi_addr + segment->p_vaddr);

		for (; segment->p_type == PT_DYNAMIC && entry->d_tag; entry++)
			if (entry->d_tag == tag)
				return entry->d_un.d_val;
	}
	return 0;
}

/* The dynamic linker has made these absolute, unless they are read-only. */
static const void *
dynamic_table(const struct dl_phdr_info *object, Elf64_Sxword tag)
{
	uintptr_t value = dynamic_value(object, tag);

	return (const void *)(value && value < object->dlpi_addr
		? object->dlpi_addr + value
		: value);
}

static bool
write_slot(const struct dl_phdr_info *object, void **slot, void *value)
{
	size_t size = sysconf(_SC_PAGESIZE);
	char *page = (char *)slot - (uintptr_t)slot % size;
	bool sealed =
	    has_address(object, PT_GNU_RELRO, (uintptr_t)page + size - 1);

	if (sealed && mprotect(page, size, PROT_READ | PROT_WRITE) != 0)
		return false;
	*slot = value;
	if (sealed)
		(void)mprotect(page, size, PROT_READ);
	return true;
}

static void
redirect_slot(const struct dl_phdr_info *object, void **slot,
    struct rt_import *import)
{
	struct change change = {slot, *slot, import->replacement};

	if (*slot == import->replacement) {
		import->redirected = true;
		return;
	}
	/* Until the first call, a lazy slot leads back into its own object. */
	if (import->original && !has_address(object, PT_LOAD, (uintptr_t)*slot))
		*import->original = *slot;
	if (change_count < MAX_CHANGES &&
	    write_slot(object, slot, import->replacement)) {
		changes[change_count++] = change;
		import->redirected = true;
	}
}

static void
redirect_table(const struct dl_phdr_info *object, const Elf64_Rela *table,
    size_t first, size_t end, const struct redirection *redirection)
{
	const Elf64_Sym *symbols = dynamic_table(object, DT_SYMTAB);
	const char *names = dynamic_table(object, DT_STRTAB);

	for (size_t i = first; table && symbols && names && i < end; i++) {
		const Elf64_Sym *symbol =
		    &symbols[ELF64_R_SYM(table[i].r_info)];

		for (size_t j = 0;
		    symbol->st_shndx == SHN_UNDEF && j < redirection->count;
		    j++)
			if (strcmp(names + symbol->st_name,
				redirection->imports[j].name) == 0)
				redirect_slot(object,
				    (void **)(object->dlpi_addr +
					table[i].r_offset),
				    &redirection->imports[j]);
	}
}

static int
redirect_object(struct dl_phdr_info *object, RT_UNUSED size_t size, void *data)
{
	struct redirection *redirection = data;
	bool later = redirection->index++ >= program_objects;

	if (redirection->library
		? !strstr(object->dlpi_name, redirection->library)
		: !later)
		return 0;
	redirect_table(object, dynamic_table(object, DT_JMPREL), 0,
	    dynamic_value(object, DT_PLTRELSZ) / sizeof(Elf64_Rela),
	    redirection);
	/* The first DT_RELACOUNT name no symbol, and LLVM has very many. */
	redirect_table(object, dynamic_table(object, DT_RELA),
	    dynamic_value(object, DT_RELACOUNT),
	    dynamic_value(object, DT_RELASZ) / sizeof(Elf64_Rela), redirection);
	return 0;
}

void
rt_imports_redirect(const char *library, struct rt_import *imports,
    size_t count)
{
	dl_iterate_phdr(redirect_object,
	    &(struct redirection){0, library, imports, count});
}

static int
restore_object(struct dl_phdr_info *object, RT_UNUSED size_t size,
    RT_UNUSED void *data)
{
	for (unsigned i = 0; i < change_count; i++) {
		const struct change *change = &changes[i];

		if (has_address(object, PT_LOAD, (uintptr_t)change->slot) &&
		    *change->slot == change->after)
			(void)write_slot(object, change->slot, change->before);
	}
	return 0;
}

__attribute__((destructor)) static void
restore_imports(void)
{
	if (change_count)
		dl_iterate_phdr(restore_object, NULL);
}
