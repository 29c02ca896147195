/* Hashes: SHA-256 for what is stored, and a fast one for maps and the cache. */
#ifndef ASSAY_BASE_HASH_H
#define ASSAY_BASE_HASH_H

#include "base/text.h"

#include <stdint.h>

/* SHA-256 in lower-case hex. */
typedef struct {
    char hex[65];
} Digest;

Digest digest_of(Slice bytes);

/* Of `first` and of what `next` gives after it, up to an empty piece. */
Digest digest_of_pieces(Slice first, Slice (*next)(void *context), void *context);

/* Chain calls by passing the last result as `seed`. Never store these outside the cache. */
uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t size);
uint64_t hash_text(uint64_t seed, const char *text);
uint64_t hash_number(uint64_t seed, uint64_t number);

/* What `hash_bytes` gives, for bytes that come in pieces. Finishing frees it. */
typedef struct XXH3_state_s RunningHash;
RunningHash *running_hash_new(uint64_t seed);
void running_hash_add(RunningHash *hash, Slice piece);
uint64_t running_hash_finish(RunningHash *hash);

#endif
