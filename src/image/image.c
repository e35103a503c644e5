/*
 * An image as bytes.  Numbers are little-endian.
 *
 *   8 bytes  the magic
 *   4        IMAGE_VERSION
 *   4        a checksum of the body
 *   8        the length of the whole image
 *   body     one record
 *
 * A record is a 64-bit length and then its fields.  A reader skips fields that
 * follow those it knows, so a field that older runtimes may ignore is added at
 * the end of its record, under has_more().  Any other change takes a new
 * version.
 *
 * Each record is described once, by a function that both writes and reads it.
 */
#include "config.h"

#include "heddle/device/grid_layout.h"
#include "image/image.h"

#include <stdlib.h>
#include <string.h>

static const unsigned char magic[8] = {0x7f, 'H', 'E', 'D', 'D', 'L', 'E', 0};

#define HEADER_SIZE 24
#define RECORD_MINIMUM 8
/* Far above any real image; it bounds a length that nothing else can check. */
#define SIZE_LIMIT ((uint64_t)1 << 34)

struct codec {
	bool reading;
	enum image_status status; /* once set, every step does nothing */
	const unsigned char *input;
	unsigned char *output;
	size_t position;
	size_t limit; /* of the record being read, or of the output's room */
};

static uint32_t
checksum(const unsigned char *bytes, size_t size)
{
	uint32_t hash = 2166136261U;

	for (size_t i = 0; i < size; i++)
		hash = (hash ^ bytes[i]) * 16777619U;
	return hash;
}

static void
store(unsigned char *bytes, uint64_t value, size_t size)
{
	for (size_t i = 0; i < size; i++)
		bytes[i] = (unsigned char)(value >> 8 * i);
}

static uint64_t
load(const unsigned char *bytes, size_t size)
{
	uint64_t value = 0;

	for (size_t i = 0; i < size; i++)
		value |= (uint64_t)bytes[i] << 8 * i;
	return value;
}

/* Whether size more bytes can be read or written. */
static bool
has_room(struct codec *codec, uint64_t size)
{
	if (codec->status != IMAGE_OK)
		return false;
	if (size <= codec->limit - codec->position)
		return true;
	if (codec->reading) {
		codec->status = IMAGE_DAMAGED;
		return false;
	}

	size_t limit = 2 * (codec->position + size);
	unsigned char *output = realloc(codec->output, limit);
	if (!output) {
		codec->status = IMAGE_NO_MEMORY;
		return false;
	}
	codec->output = output;
	codec->limit = limit;
	return true;
}

static void
code_bytes(struct codec *codec, void *bytes, uint64_t size)
{
	if (size == 0 || !has_room(codec, size))
		return;
	if (codec->reading)
		memcpy(bytes, codec->input + codec->position, size);
	else
		memcpy(codec->output + codec->position, bytes, size);
	codec->position += size;
}

static void
code_u64(struct codec *codec, uint64_t *value)
{
	unsigned char bytes[sizeof *value];

	store(bytes, *value, sizeof bytes);
	code_bytes(codec, bytes, sizeof bytes);
	if (codec->reading)
		*value = load(bytes, sizeof bytes);
}

static void
code_u32(struct codec *codec, uint32_t *value)
{
	unsigned char bytes[sizeof *value];

	store(bytes, *value, sizeof bytes);
	code_bytes(codec, bytes, sizeof bytes);
	if (codec->reading)
		*value = (uint32_t)load(bytes, sizeof bytes);
}

/* Zeroed room for count items, if the input is long enough to hold them. */
static void *
allocate(struct codec *codec, uint64_t count, size_t size, size_t stored_size)
{
	if (!has_room(codec, count * stored_size))
		return NULL;

	void *items = calloc(count + 1, size);
	if (!items)
		codec->status = IMAGE_NO_MEMORY;
	return items;
}

/* Null is written as empty text. */
static void
code_text(struct codec *codec, char **text)
{
	uint64_t length = *text ? strlen(*text) : 0;

	code_u64(codec, &length);
	if (codec->reading)
		*text = allocate(codec, length, 1, 1);
	if (*text)
		code_bytes(codec, *text, length);
}

/* Codes an array's length, and returns the array: a new one when reading. */
static void *
code_count(struct codec *codec, uint32_t *count, void *items, size_t size,
    size_t stored_size)
{
	code_u32(codec, count);
	if (!codec->reading)
		return items;
	items = allocate(codec, *count, size, stored_size);
	if (!items)
		*count = 0;
	return items;
}

#define CODE_COUNT(codec, count, items, stored_size) \
	do { \
		void *array = code_count(codec, &(count), (void *)(items), \
		    sizeof *(items), stored_size); \
		if ((codec)->reading) \
			(items) = (__typeof__(items))array; \
	} while (0)

/* Returns what end_record needs. */
static size_t
begin_record(struct codec *codec)
{
	uint64_t length = 0;
	size_t outer_limit = codec->limit;

	code_u64(codec, &length);
	if (!codec->reading)
		return codec->position;
	if (has_room(codec, length))
		codec->limit = codec->position + length;
	return outer_limit;
}

/* False where the record was written before the next field was added. */
static bool
has_more(const struct codec *codec)
{
	return !codec->reading || codec->position < codec->limit;
}

static void
end_record(struct codec *codec, size_t mark)
{
	if (codec->status != IMAGE_OK)
		return;
	if (codec->reading) {
		codec->position = codec->limit;
		codec->limit = mark;
	} else {
		store(codec->output + mark - 8, codec->position - mark, 8);
	}
}

static void
code_segment(struct codec *codec, struct image_segment *segment)
{
	size_t mark = begin_record(codec);

	code_u64(codec, &segment->size);
	code_u64(codec, &segment->alignment);
	code_u64(codec, &segment->initial_size);
	if (codec->reading)
		segment->initial = allocate(codec, segment->initial_size, 1, 1);
	if (segment->initial)
		code_bytes(codec, segment->initial, segment->initial_size);
	end_record(codec, mark);
}

static void
code_relocation(struct codec *codec, struct image_relocation *relocation)
{
	size_t mark = begin_record(codec);

	code_u32(codec, &relocation->segment);
	code_u32(codec, &relocation->target);
	code_u64(codec, &relocation->offset);
	end_record(codec, mark);
}

static void
code_variable(struct codec *codec, struct image_variable *variable)
{
	size_t mark = begin_record(codec);

	code_text(codec, &variable->name);
	code_u32(codec, &variable->segment);
	code_u32(codec, &variable->flags);
	code_u64(codec, &variable->offset);
	code_u64(codec, &variable->size);
	end_record(codec, mark);
}

static void
code_parameter(struct codec *codec, struct image_parameter *parameter)
{
	size_t mark = begin_record(codec);

	code_u32(codec, &parameter->offset);
	code_u32(codec, &parameter->size);
	end_record(codec, mark);
}

static void
code_variant(struct codec *codec, struct image_variant *variant)
{
	size_t mark = begin_record(codec);

	code_text(codec, &variant->name);
	code_u32(codec, &variant->form);
	code_u32(codec, &variant->needs);
	code_u64(codec, &variant->allocation_limit);
	code_u32(codec, &variant->scratch_per_warp);
	code_u32(codec, &variant->scratch_per_lane);
	CODE_COUNT(codec, variant->source_count, variant->sources, 4);
	for (uint32_t i = 0; i < variant->source_count; i++)
		code_u32(codec, &variant->sources[i]);
	if (has_more(codec))
		code_text(codec, &variant->sites);
	if (has_more(codec)) {
		code_u32(codec, &variant->size);
		code_u32(codec, &variant->work);
	}
	end_record(codec, mark);
}

static void
code_pointers(struct codec *codec, struct image_kernel *kernel)
{
	CODE_COUNT(codec, kernel->pointer_count, kernel->pointers, 4);
	for (uint32_t i = 0; i < kernel->pointer_count; i++)
		code_u32(codec, &kernel->pointers[i]);
}

static void
guess_pointers(struct codec *codec, struct image_kernel *kernel)
{
	kernel->pointers = allocate(codec, kernel->parameter_count,
	    sizeof *kernel->pointers, 0);
	for (uint32_t i = 0; kernel->pointers && i < kernel->parameter_count;
	    i++)
		if (kernel->parameters[i].size == 8)
			kernel->pointers[kernel->pointer_count++] =
			    kernel->parameters[i].offset;
}

/* A text that may be null, and is if the record has ended. */
static void
code_optional_text(struct codec *codec, char **text)
{
	uint32_t present = *text != NULL;

	if (has_more(codec))
		code_u32(codec, &present);
	if (present)
		code_text(codec, text);
}

static void
code_kernel(struct codec *codec, struct image_kernel *kernel)
{
	size_t mark = begin_record(codec);

	code_text(codec, &kernel->name);
	code_text(codec, &kernel->display_name);
	code_text(codec, &kernel->entry);
	code_text(codec, &kernel->location);
	code_text(codec, &kernel->fp64_location);
	code_text(codec, &kernel->thread_form_reason);
	code_u32(codec, &kernel->flags);
	code_u32(codec, &kernel->max_threads);
	code_u32(codec, &kernel->shared_size);
	code_u32(codec, &kernel->private_size);
	code_u32(codec, &kernel->parameter_size);
	CODE_COUNT(codec, kernel->parameter_count, kernel->parameters,
	    RECORD_MINIMUM);
	for (uint32_t i = 0; i < kernel->parameter_count; i++)
		code_parameter(codec, &kernel->parameters[i]);
	CODE_COUNT(codec, kernel->variant_count, kernel->variants,
	    RECORD_MINIMUM);
	for (uint32_t i = 0; i < kernel->variant_count; i++)
		code_variant(codec, &kernel->variants[i]);
	if (has_more(codec))
		code_u32(codec, &kernel->architecture);
	if (has_more(codec)) {
		code_u32(codec, &kernel->constant_start);
		code_u32(codec, &kernel->constant_size);
	}
	if (has_more(codec))
		code_u64(codec, &kernel->apart_words);
	if (has_more(codec))
		code_pointers(codec, kernel);
	else
		guess_pointers(codec, kernel);
	if (kernel->flags & IMAGE_KERNEL_WAITS)
		code_text(codec, &kernel->wait_locations);
	code_optional_text(codec, &kernel->wide_atomic_location);
	code_optional_text(codec, &kernel->float_location);
	if (has_more(codec)) {
		code_parameter(codec, &kernel->barrier);
		code_parameter(codec, &kernel->children);
		code_u64(codec, &kernel->address);
	}
	end_record(codec, mark);
}

static void
code_unit(struct codec *codec, struct image_unit *unit)
{
	size_t mark = begin_record(codec);

	code_u64(codec, &unit->size);
	if (codec->reading)
		unit->bitcode = allocate(codec, unit->size, 1, 1);
	if (unit->bitcode)
		code_bytes(codec, unit->bitcode, unit->size);
	end_record(codec, mark);
}

static void
code_image(struct codec *codec, struct image *image)
{
	size_t mark = begin_record(codec);

	for (int i = 0; i < IMAGE_SEGMENT_COUNT; i++)
		code_segment(codec, &image->segments[i]);
	CODE_COUNT(codec, image->relocation_count, image->relocations,
	    RECORD_MINIMUM);
	for (uint32_t i = 0; i < image->relocation_count; i++)
		code_relocation(codec, &image->relocations[i]);
	CODE_COUNT(codec, image->variable_count, image->variables,
	    RECORD_MINIMUM);
	for (uint32_t i = 0; i < image->variable_count; i++)
		code_variable(codec, &image->variables[i]);
	CODE_COUNT(codec, image->source_count, image->sources, RECORD_MINIMUM);
	for (uint32_t i = 0; i < image->source_count; i++)
		code_text(codec, &image->sources[i]);
	CODE_COUNT(codec, image->kernel_count, image->kernels, RECORD_MINIMUM);
	for (uint32_t i = 0; i < image->kernel_count; i++)
		code_kernel(codec, &image->kernels[i]);
	if (has_more(codec)) {
		code_u32(codec, &image->unit_flags);
		CODE_COUNT(codec, image->unit_count, image->units,
		    RECORD_MINIMUM);
	}
	for (uint32_t i = 0; i < image->unit_count; i++)
		code_unit(codec, &image->units[i]);
	end_record(codec, mark);
}

static bool
within(uint64_t offset, uint64_t size, uint64_t limit)
{
	return offset <= limit && size <= limit - offset;
}

static bool
within_segment(const struct image *image, uint32_t segment, uint64_t offset,
    uint64_t size)
{
	return segment < IMAGE_SEGMENT_COUNT &&
	    within(offset, size, image->segments[segment].size);
}

static bool
hidden_is_sound(const struct image_kernel *kernel,
    struct image_parameter parameter, size_t size)
{
	return !parameter.size ||
	    (parameter.size == size &&
		within(parameter.offset, size, kernel->parameter_size));
}

static bool
kernel_is_sound(const struct image *image, const struct image_kernel *kernel)
{
	if (kernel->parameter_size % 8 != 0 || kernel->variant_count == 0 ||
	    !hidden_is_sound(kernel, kernel->barrier, sizeof(uint64_t)) ||
	    !hidden_is_sound(kernel, kernel->children,
		sizeof(struct __heddle_children)) ||
	    !within(kernel->constant_start, kernel->constant_size,
		image->segments[IMAGE_SEGMENT_DEVICE].size + 15))
		return false;
	for (uint32_t i = 0; i < kernel->parameter_count; i++)
		if (!within(kernel->parameters[i].offset,
			kernel->parameters[i].size, kernel->parameter_size))
			return false;
	for (uint32_t i = 0; i < kernel->pointer_count; i++)
		if (!within(kernel->pointers[i], 8, kernel->parameter_size))
			return false;
	for (uint32_t i = 0; i < kernel->variant_count; i++) {
		const struct image_variant *variant = &kernel->variants[i];

		if (variant->form > IMAGE_FORM_WARP)
			return false;
		for (uint32_t j = 0; j < variant->source_count; j++)
			if (variant->sources[j] >= image->source_count)
				return false;
	}
	return true;
}

/* Whether every index and offset points inside what it refers to. */
static bool
image_is_sound(const struct image *image)
{
	for (int i = 0; i < IMAGE_SEGMENT_COUNT; i++) {
		const struct image_segment *segment = &image->segments[i];

		if (segment->initial_size > segment->size ||
		    (segment->alignment & (segment->alignment - 1)) != 0)
			return false;
	}
	for (uint32_t i = 0; i < image->relocation_count; i++) {
		const struct image_relocation *item = &image->relocations[i];

		if (item->target >= IMAGE_SEGMENT_COUNT ||
		    !within_segment(image, item->segment, item->offset, 8))
			return false;
	}
	for (uint32_t i = 0; i < image->variable_count; i++) {
		const struct image_variable *item = &image->variables[i];

		if (!within_segment(image, item->segment, item->offset,
			item->size))
			return false;
	}
	for (uint32_t i = 0; i < image->kernel_count; i++)
		if (!kernel_is_sound(image, &image->kernels[i]))
			return false;
	return true;
}

enum image_status
image_write(const struct image *image, unsigned char **bytes, size_t *size)
{
	struct codec codec = {0};
	unsigned char header[HEADER_SIZE] = {0};

	if (!image_is_sound(image))
		return IMAGE_DAMAGED;
	code_bytes(&codec, header, sizeof header);
	code_image(&codec, (struct image *)image); /* writing changes nothing */
	if (codec.status != IMAGE_OK) {
		free(codec.output);
		return codec.status;
	}
	memcpy(codec.output, magic, sizeof magic);
	store(codec.output + 8, IMAGE_VERSION, 4);
	store(codec.output + 12,
	    checksum(codec.output + HEADER_SIZE, codec.position - HEADER_SIZE),
	    4);
	store(codec.output + 16, codec.position, 8);
	*bytes = codec.output;
	*size = codec.position;
	return IMAGE_OK;
}

static enum image_status
read_header(const unsigned char *bytes, size_t size, size_t *length)
{
	/* One byte at a time: what is not an image may be shorter. */
	for (size_t i = 0; i < sizeof magic; i++)
		if (i >= size || bytes[i] != magic[i])
			return IMAGE_NOT_AN_IMAGE;
	if (size < HEADER_SIZE)
		return IMAGE_DAMAGED;
	if (load(bytes + 8, 4) > IMAGE_VERSION)
		return IMAGE_TOO_NEW;
	*length = load(bytes + 16, 8);
	if (load(bytes + 8, 4) == 0 || *length < HEADER_SIZE ||
	    *length > size || *length > SIZE_LIMIT)
		return IMAGE_DAMAGED;
	if (load(bytes + 12, 4) !=
	    checksum(bytes + HEADER_SIZE, *length - HEADER_SIZE))
		return IMAGE_DAMAGED;
	return IMAGE_OK;
}

enum image_status
image_read(const void *bytes, size_t size, struct image **image)
{
	struct codec codec = {
	    .reading = true,
	    .input = bytes,
	    .position = HEADER_SIZE,
	};

	codec.status = read_header(bytes, size, &codec.limit);
	if (codec.status != IMAGE_OK)
		return codec.status;

	struct image *result = calloc(1, sizeof *result);
	if (!result)
		return IMAGE_NO_MEMORY;
	code_image(&codec, result);
	if (codec.status == IMAGE_OK && !image_is_sound(result))
		codec.status = IMAGE_DAMAGED;
	if (codec.status == IMAGE_OK)
		*image = result;
	else
		image_free(result);
	return codec.status;
}

static void
free_kernel(struct image_kernel *kernel)
{
	free(kernel->name);
	free(kernel->display_name);
	free(kernel->entry);
	free(kernel->location);
	free(kernel->fp64_location);
	free(kernel->thread_form_reason);
	free(kernel->parameters);
	free(kernel->pointers);
	free(kernel->wait_locations);
	free(kernel->wide_atomic_location);
	free(kernel->float_location);
	for (uint32_t i = 0; i < kernel->variant_count; i++) {
		free(kernel->variants[i].name);
		free(kernel->variants[i].sources);
		free(kernel->variants[i].sites);
	}
	free(kernel->variants);
}

void
image_free(struct image *image)
{
	if (!image)
		return;
	for (int i = 0; i < IMAGE_SEGMENT_COUNT; i++)
		free(image->segments[i].initial);
	free(image->relocations);
	for (uint32_t i = 0; i < image->variable_count; i++)
		free(image->variables[i].name);
	free(image->variables);
	for (uint32_t i = 0; i < image->source_count; i++)
		free(image->sources[i]);
	free((void *)image->sources);
	for (uint32_t i = 0; i < image->kernel_count; i++)
		free_kernel(&image->kernels[i]);
	free(image->kernels);
	for (uint32_t i = 0; i < image->unit_count; i++)
		free(image->units[i].bitcode);
	free(image->units);
	free(image);
}

const char *
image_status_text(enum image_status status)
{
	switch (status) {
	case IMAGE_OK:
		return "no error";
	case IMAGE_NO_MEMORY:
		return "out of memory";
	case IMAGE_NOT_AN_IMAGE:
		return "not device code from heddlecc";
	case IMAGE_TOO_NEW:
		return "device code from a later version of Heddle";
	case IMAGE_DAMAGED:
		return "damaged device code";
	}
	return "unknown image status";
}
