/*
 * The PTX that NVRTC and libnvvm give.  People may read it, but clients only carry
 * it to the loader, so its last comments hold the unit's bitcode, which has lost
 * nothing:
 *
 *   .version 8.0
 *   ...
 *   // heddle-unit FLAGS DIGEST
 *   // 4243C0DE...
 *
 * The digest is of the text above it.  If a client has edited that, the edit must
 * count, so the bitcode is passed over and the text is read as any other PTX.
 */
#include "config.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cache/sha256.h"
#include "compiler/compiler.h"
#include "driver/driver.h"

#define BYTES_A_LINE 256
#define GRID_CALL "cudaCGGetIntrinsicHandle"

static const char digits[] = "0123456789ABCDEF";

static const char *
digest_of(const char *text, size_t size)
{
	char *digest = pool_allocate(SHA256_TEXT_SIZE);
	struct sha256 hash;

	sha256_start(&hash);
	sha256_add(&hash, text, size);
	sha256_finish(&hash, digest);
	return digest;
}

/* The temporary files are the parent's to remove. */
static void
leave_at_once(void)
{
	_exit(EXIT_FAILURE);
}

/*
 * LLVM's back end exits on code that it cannot print.  Such code may still run
 * from its bitcode, so the printing is left to a child.
 */
static bool
print_apart(const struct strbuf *bitcode, uint32_t flags, struct strbuf *text)
{
	const char *path = process_temporary("text.ptx");
	pid_t child = fork();

	if (child == 0)
		_exit(atexit(leave_at_once) != 0 ||
		    !freopen("/dev/null", "w", stderr) ||
		    !compiler_write_ptx(&(struct compiler_input){"the program",
					    bitcode->data, bitcode->size},
			1, &(struct compiler_options){.flags = flags}, text) ||
		    !file_write(path, text->data, text->size));
	return process_wait(child) == 0 && file_read(path, text);
}

struct strbuf
carrier_write(const struct strbuf *bitcode, uint32_t flags,
    unsigned architecture)
{
	struct strbuf text = {0};

	if (!print_apart(bitcode, flags, &text))
		strbuf_printf(&text,
		    "// LLVM cannot print this code as PTX.\n"
		    ".version 8.0\n.target sm_%u\n.address_size 64\n",
		    architecture);
	/* Numba looks for this name to learn how it must launch the kernel. */
	if (memmem(bitcode->data, bitcode->size, GRID_CALL, strlen(GRID_CALL)))
		strbuf_add_text(&text, "// It calls " GRID_CALL ".\n");

	const char *digest = digest_of(text.data, text.size);
	strbuf_printf(&text, MESSAGE_UNIT_MARK "%u %s", flags, digest);
	for (size_t i = 0; i < bitcode->size; i++) {
		unsigned char byte = bitcode->data[i];
		const char pair[] = {digits[byte >> 4], digits[byte & 15]};

		if (i % BYTES_A_LINE == 0)
			strbuf_add_text(&text, "\n// ");
		strbuf_add(&text, pair, sizeof pair);
	}
	strbuf_add_text(&text, "\n");
	return text;
}

/* False unless the text ends with a unit that is still true of it. */
static bool
read_unit(const char *text, struct strbuf *bitcode, uint32_t *flags)
{
	const char *mark = strstr(text, MESSAGE_UNIT_MARK);
	char *p;

	if (!mark)
		return false;
	*flags = strtoul(mark + strlen(MESSAGE_UNIT_MARK), &p, 10);
	if (!has_prefix(p, str_format(" %s", digest_of(text, mark - text))))
		return false;
	for (p += SHA256_TEXT_SIZE; *(p += strspn(p, "/ \r\n")); p += 2) {
		const char *high = strchr(digits, p[0]);
		const char *low = p[1] ? strchr(digits, p[1]) : NULL;

		if (!high || !low)
			return false;
		strbuf_add(bitcode,
		    &(unsigned char){(high - digits) << 4 | (low - digits)}, 1);
	}
	return true;
}

bool
carrier_read(const char *name, const char *text, struct units *units)
{
	struct strbuf bitcode = {0};
	uint32_t flags;

	if (!read_unit(text, &bitcode, &flags)) {
		flags = IMAGE_UNIT_OPTIMIZE | IMAGE_UNIT_FUSE;
		if (!compiler_read_ptx(name, text, strlen(text), &bitcode))
			return false;
	}
	device_add_unit(units, name, bitcode.data, bitcode.size, flags);
	return true;
}
