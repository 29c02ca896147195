#include "base/hash.h"

/* OpenSSL uses the processor's SHA instructions, which saves 8% of a full build. Its newer EVP interface
 * would link most of the library, and these three functions link 22 KB. */
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/sha.h>
#include <xxhash.h>

Digest digest_of_pieces(Slice first, Slice (*next)(void *context), void *context) {
    SHA256_CTX state;
    SHA256_Init(&state);
    for (Slice piece = first; piece.size; piece = next ? next(context) : (Slice){0})
        SHA256_Update(&state, piece.data, piece.size);
    unsigned char bytes[SHA256_DIGEST_LENGTH];
    SHA256_Final(bytes, &state);
    Digest digest = {0};
    for (size_t i = 0; i < 2 * sizeof bytes; i++)
        digest.hex[i] = "0123456789abcdef"[bytes[i / 2] >> (i % 2 ? 0 : 4) & 15];
    return digest;
}

Digest digest_of(Slice bytes) {
    return digest_of_pieces(bytes, NULL, NULL);
}

uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t size) {
    return XXH3_64bits_withSeed(bytes, size, seed);
}

RunningHash *running_hash_new(uint64_t seed) {
    XXH3_state_t *state = XXH3_createState();
    if (!state)
        out_of_memory();
    XXH3_64bits_reset_withSeed(state, seed);
    return state;
}

void running_hash_add(RunningHash *hash, Slice piece) {
    XXH3_64bits_update(hash, piece.data, piece.size);
}

uint64_t running_hash_finish(RunningHash *hash) {
    uint64_t result = XXH3_64bits_digest(hash);
    XXH3_freeState(hash);
    return result;
}

uint64_t hash_text(uint64_t seed, const char *text) {
    return hash_bytes(seed, text, text ? strlen(text) + 1 : 0);
}

uint64_t hash_number(uint64_t seed, uint64_t number) {
    return hash_bytes(seed, &number, sizeof number);
}
