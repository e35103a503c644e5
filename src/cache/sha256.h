/* SHA-256, which names and guards the entries of the caches. */
#ifndef HEDDLE_SHA256_H
#define HEDDLE_SHA256_H

#include <stddef.h>
#include <stdint.h>

/* These are linked into users' programs, which may have the short names. */
#define sha256_start heddle_sha256_start
#define sha256_add heddle_sha256_add
#define sha256_add_text heddle_sha256_add_text
#define sha256_finish heddle_sha256_finish

/* A digest in hexadecimal, with its NUL. */
#define SHA256_TEXT_SIZE 65

struct sha256 {
	uint32_t state[8];
	uint64_t length;
	unsigned char block[64];
};

void sha256_start(struct sha256 *hash);
void sha256_add(struct sha256 *hash, const void *bytes, size_t size);
/* Adds the NUL too, so that neighbouring texts cannot run together. */
void sha256_add_text(struct sha256 *hash, const char *text);
void sha256_finish(struct sha256 *hash, char digest[SHA256_TEXT_SIZE]);

#endif
