/*
 * Under -G, an object with an image also gets its twin for the debugger: see
 * image/debug.h.
 */
#include "config.h"

#include "compiler/compiler.h"
#include "driver/driver.h"

static bool
join(const struct settings *settings, const struct strbuf *twin,
    struct object *object)
{
	const char *first = process_temporary("object.o");
	const char *second = process_temporary("twin.o");
	const char *joined = process_temporary("joined.o");
	struct strlist command = {0};

	STRLIST_ADD(&command, "ld", "-r", first, second, "-o", joined);
	return file_write(first, object->bytes.data, object->bytes.size) &&
	    file_write(second, twin->data, twin->size) &&
	    command_run(settings, &command) &&
	    file_read(joined, &object->bytes);
}

bool
twin_add(const struct settings *settings, const struct strbuf *image_bytes,
    struct object *object)
{
	struct image *image;
	struct strbuf twin = {0};

	/* Under -dc these are bitcode, and the device link makes the twin. */
	if (image_read(image_bytes->data, image_bytes->size, &image) !=
	    IMAGE_OK)
		return true;

	bool done = !image->unit_count ||
	    image->unit_flags & IMAGE_UNIT_OPTIMIZE ||
	    (compiler_write_twin(image, &twin) &&
		join(settings, &twin, object));

	image_free(image);
	return done;
}
