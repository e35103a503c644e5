/*
 * Reading and patching 64-bit ELF objects, and reading archives of them.
 *
 * Patching is what lets the host pass run beside the device pass: it need not
 * wait for the image that it embeds.
 */
#include "config.h"

#include <ar.h>
#include <elf.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "driver/driver.h"

#define EMBED_ALIGNMENT 16
#define THIN_MAGIC "!<thin>\n"

/* Null unless all of it lies within the object, suitably aligned. */
static void *
range(const struct object *object, uint64_t offset, uint64_t size,
    size_t alignment)
{
	if (offset > object->bytes.size || size > object->bytes.size - offset ||
	    offset % alignment != 0)
		return NULL;
	return object->bytes.data + offset;
}

static const Elf64_Ehdr *
file_header(const struct object *object)
{
	const Elf64_Ehdr *header = range(object, 0, sizeof *header, 8);

	if (!header || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 ||
	    header->e_ident[EI_CLASS] != ELFCLASS64 || header->e_type != ET_REL)
		return NULL;
	return header;
}

/* Section 0 holds the numbers that overflow the file's header. */
static Elf64_Shdr *
section_at(const struct object *object, uint64_t index)
{
	const Elf64_Ehdr *header = file_header(object);
	Elf64_Shdr *all =
	    header ? range(object, header->e_shoff, sizeof *all, 8) : NULL;

	if (!all || index >= (header->e_shnum ? header->e_shnum : all->sh_size))
		return NULL;
	return range(object, header->e_shoff + index * sizeof *all, sizeof *all,
	    8);
}

/* The zero after the object's bytes ends any string. */
static char *
string_at(const struct object *object, uint64_t table, uint64_t offset)
{
	const Elf64_Shdr *strings = section_at(object, table);
	char *text =
	    strings ? range(object, strings->sh_offset + offset, 0, 1) : NULL;

	return text ? text : object->bytes.data + object->bytes.size;
}

/* One outside any group comes first: templates have their own .init_array. */
static Elf64_Shdr *
find_section(const struct object *object, const char *name)
{
	const Elf64_Ehdr *header = file_header(object);
	Elf64_Shdr *section = section_at(object, 0);

	if (!header || !section)
		return NULL;

	uint64_t names = header->e_shstrndx == SHN_XINDEX ? section->sh_link
							  : header->e_shstrndx;
	Elf64_Shdr *grouped = NULL;
	for (uint64_t i = 1; (section = section_at(object, i)); i++) {
		if (strcmp(string_at(object, names, section->sh_name), name) !=
		    0)
			continue;
		if (!(section->sh_flags & SHF_GROUP))
			return section;
		grouped = section;
	}
	return grouped;
}

const char *
object_section(const struct object *object, const char *name, size_t *size)
{
	const Elf64_Shdr *section = find_section(object, name);

	*size = section ? section->sh_size : 0;
	return section ? range(object, section->sh_offset, *size, 1) : NULL;
}

void
object_symbols(const struct object *object, const char *prefix, bool defined,
    struct strlist *names)
{
	const Elf64_Shdr *table = find_section(object, ".symtab");
	const Elf64_Sym *symbols =
	    table ? range(object, table->sh_offset, table->sh_size, 8) : NULL;

	for (size_t i = 0; symbols && i < table->sh_size / sizeof *symbols;
	    i++) {
		const char *name =
		    string_at(object, table->sh_link, symbols[i].st_name);

		if ((symbols[i].st_shndx != SHN_UNDEF) == defined &&
		    has_prefix(name, prefix))
			strlist_add(names, name);
	}
}

/*
 * clang lists the constructor that registers the kernels last, but the file's
 * own constructors may launch them.
 */
static void
register_first(struct object *object)
{
	const Elf64_Shdr *table = find_section(object, ".rela.init_array");
	Elf64_Rela *entries =
	    table ? range(object, table->sh_offset, table->sh_size, 8) : NULL;

	if (!entries)
		return;
	for (size_t i = table->sh_size / sizeof *entries; i > 1; i--) {
		Elf64_Rela *last = &entries[i - 1], *before = last - 1;
		Elf64_Rela saved = *last;

		last->r_info = before->r_info;
		last->r_addend = before->r_addend;
		before->r_info = saved.r_info;
		before->r_addend = saved.r_addend;
	}
}

/*
 * clang makes a -dc object's id from the source's name alone, so two objects
 * from one name would clash.
 */
static void
replace_id(struct object *object, const char *prefix, bool defined,
    const char *id)
{
	struct strlist names = {0};

	object_symbols(object, prefix, defined, &names);
	for (size_t i = 0; i < names.count; i++) {
		char *old = (char *)names.items[i] + strlen(prefix);

		for (size_t j = 0; old[j] && id[j]; j++)
			old[j] = id[j];
	}
}

/* The old contents stay in the file, where nothing refers to them. */
static void
replace_section(struct object *object, Elf64_Shdr *section,
    const struct strbuf *contents)
{
	static const char padding[EMBED_ALIGNMENT];
	size_t gap = -object->bytes.size % EMBED_ALIGNMENT;

	section->sh_offset = object->bytes.size + gap;
	section->sh_size = contents->size;
	strbuf_add(&object->bytes, padding, gap);
	strbuf_add(&object->bytes, contents->data, contents->size);
}

/*
 * The image goes after the placeholder, whose surroundings AddressSanitizer
 * poisons, and the one pointer to it moves along.
 */
static void
embed_image(struct object *object, Elf64_Shdr *section,
    const struct strbuf *image)
{
	const Elf64_Shdr *table =
	    find_section(object, ".rela" OBJECT_WRAPPER_SECTION);
	Elf64_Rela *pointer =
	    table ? range(object, table->sh_offset, sizeof *pointer, 8) : NULL;
	size_t skipped = pointer
	    ? section->sh_size + -section->sh_size % EMBED_ALIGNMENT
	    : 0;
	struct strbuf contents = {0};

	if (pointer)
		pointer->r_addend += (Elf64_Sxword)skipped;
	strbuf_add(&contents, pool_allocate(skipped), skipped);
	strbuf_add(&contents, image->data, image->size);
	replace_section(object, section, &contents);
}

void
object_embed(struct object *object, const struct strbuf *device_code,
    const char *id)
{
	Elf64_Shdr *image = find_section(object, OBJECT_IMAGE_SECTION);
	Elf64_Shdr *bitcode = find_section(object, OBJECT_BITCODE_SECTION);

	if (!image && !bitcode)
		return; /* the file has no kernels and no device variables */
	register_first(object);
	replace_id(object, OBJECT_REGISTER_PREFIX, false, id);
	replace_id(object, "__fatbinwrap__nv_", true, id);
	if (image)
		embed_image(object, image, device_code);
	else
		replace_section(object, bitcode, device_code);
}

bool
object_uses_openmp(const struct object *object)
{
	struct strlist calls = {0};

	object_symbols(object, "__kmpc_", false, &calls);
	return calls.count > 0;
}

/* Only LLVM's runtime has the symbol version that is called VERSION. */
void
object_pin_openmp(struct object *object)
{
	const Elf64_Shdr *table = find_section(object, ".symtab");
	Elf64_Shdr *section = table ? section_at(object, table->sh_link) : NULL;
	struct strbuf names = {0};

	if (!section || !object_uses_openmp(object))
		return;

	Elf64_Sym *symbols = range(object, table->sh_offset, table->sh_size, 8);
	const char *old =
	    range(object, section->sh_offset, section->sh_size, 1);
	if (!symbols || !old)
		return;
	strbuf_add(&names, old, section->sh_size);
	for (size_t i = 0; i < table->sh_size / sizeof *symbols; i++) {
		const char *name =
		    string_at(object, table->sh_link, symbols[i].st_name);

		if (symbols[i].st_shndx != SHN_UNDEF ||
		    !has_prefix(name, "omp_"))
			continue;
		symbols[i].st_name = (Elf64_Word)names.size;
		strbuf_add_text(&names, name);
		strbuf_add(&names, "@VERSION", sizeof "@VERSION");
	}
	replace_section(object, section, &names);
}

static void
add_object(struct objects *objects, struct object object)
{
	if (!file_header(&object))
		return;
	*APPEND(objects->items, objects->count) = object;
}

/* A member's name, which may be an offset into the table of long ones. */
static const char *
member_name(const struct ar_hdr *header, const char *long_names)
{
	const char *name = str_copy(header->ar_name, sizeof header->ar_name);
	size_t offset = strtoul(name + 1, NULL, 10);

	if (*name == '/' && offset < strlen(long_names))
		name = long_names + offset;

	const char *end = strstr(name, "/\n");
	return str_copy(name, end ? (size_t)(end - name) : strcspn(name, "/"));
}

static void
read_archive(struct objects *objects, const struct object *archive, bool thin)
{
	const struct ar_hdr *header;
	const char *long_names = "";

	for (size_t at = SARMAG;
	    (header = range(archive, at, sizeof *header, 1));) {
		size_t size =
		    strtoul(str_copy(header->ar_size, sizeof header->ar_size),
			NULL, 10);
		const char *data = range(archive, at + sizeof *header, size, 1);
		bool index = header->ar_name[0] == '/' &&
		    !strchr("0123456789", header->ar_name[1]);
		const char *name = member_name(header, long_names);
		struct object member = {
		    .name = str_format("%s(%s)", archive->name, name)};

		at += sizeof *header;
		if (thin && !index) {
			file_read(*name == '/'
				? name
				: str_format("%s/%s",
				      path_directory(archive->name), name),
			    &member.bytes);
		} else if (data) {
			strbuf_add(&member.bytes, data, size);
			at += size + size % 2;
			if (index && header->ar_name[1] == '/')
				long_names = member.bytes.data;
		} else {
			return;
		}
		add_object(objects, member);
	}
}

void
objects_read(struct objects *objects, const char *path)
{
	struct object file = {.name = path};

	if (!file_read(path, &file.bytes))
		return; /* the linker will say why */
	if (has_prefix(file.bytes.data, ARMAG))
		read_archive(objects, &file, false);
	else if (has_prefix(file.bytes.data, THIN_MAGIC))
		read_archive(objects, &file, true);
	else
		add_object(objects, file);
}
