/* A message as bytes: for each part a header, its name, and its bytes. */
#include "config.h"

#include "image/message.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Both ends are on one machine, so this is in its own byte order. */
struct header {
	uint64_t kind;
	uint64_t name_size, size; /* without their NULs */
};

void
message_add(struct message *message, enum part_kind kind, const char *name,
    const void *bytes, size_t size)
{
	struct header header = {kind, strlen(name), size};
	size_t total =
	    message->size + sizeof header + header.name_size + size + 2;
	char *larger = total > size ? realloc(message->bytes, total) : NULL;

	if (!larger) {
		message->failed = true;
		return;
	}

	char *at = mempcpy(larger + message->size, &header, sizeof header);
	at = stpcpy(at, name) + 1;
	if (size)
		memcpy(at, bytes, size);
	at[size] = '\0';
	message->bytes = larger;
	message->size = total;
}

bool
message_next(const struct message *message, size_t *at, struct part *part)
{
	size_t left = message->size - *at;
	struct header header;

	if (left < sizeof header + 2)
		return false;
	memcpy(&header, message->bytes + *at, sizeof header);
	left -= sizeof header + 2;
	if (header.name_size > left || header.size > left - header.name_size)
		return false;

	const char *name = message->bytes + *at + sizeof header;
	*part = (struct part){(enum part_kind)header.kind, name,
	    name + header.name_size + 1, header.size};
	*at += sizeof header + header.name_size + header.size + 2;
	return !name[header.name_size] && !part->bytes[header.size];
}

bool
message_find(const struct message *message, enum part_kind kind,
    struct part *part)
{
	for (size_t at = 0; message_next(message, &at, part);)
		if (part->kind == kind)
			return true;
	*part = (struct part){kind, "", "", 0};
	return false;
}

void
message_free(struct message *message)
{
	free(message->bytes);
	*message = (struct message){0};
}
