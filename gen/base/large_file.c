#include "base/large_file.h"

#include "base/file.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { PIECE_BYTES = 64 << 10 };

typedef struct {
    int descriptor;
    int error;
    RunningHash *hash;
    char piece[PIECE_BYTES];
} PieceReader;

static int open_pieces(PieceReader *reader, const char *path, size_t limit) {
    reader->error = file_open(path, limit, &reader->descriptor);
    reader->hash = reader->error ? NULL : running_hash_new(0);
    return reader->error;
}

/* Empty at the end, and after an error. */
static Slice next_piece(void *context) {
    PieceReader *reader = context;
    ssize_t got =
        reader->error ? 0 : TEMP_FAILURE_RETRY(read(reader->descriptor, reader->piece, PIECE_BYTES));
    if (got < 0)
        reader->error = errno;
    Slice piece = {reader->piece, got > 0 ? (size_t)got : 0};
    running_hash_add(reader->hash, piece);
    return piece;
}

static int close_pieces(PieceReader *reader, uint64_t *hash) {
    *hash = running_hash_finish(reader->hash);
    close(reader->descriptor);
    return reader->error;
}

int file_digest_binary(const char *path, size_t limit, bool *binary, Digest *digest, uint64_t *hash) {
    PieceReader reader;
    if (open_pieces(&reader, path, limit))
        return reader.error;
    Slice first = next_piece(&reader);
    *binary = memchr(first.data, '\0', first.size);
    if (*binary)
        *digest = digest_of_pieces(first, next_piece, &reader);
    return close_pieces(&reader, hash);
}

int file_copy(const char *from, const char *to, size_t limit, uint64_t *hash) {
    PieceReader reader;
    int copy = -1;
    if (open_pieces(&reader, from, limit))
        return reader.error;
    reader.error = file_create(to, &copy);
    for (Slice piece; (piece = next_piece(&reader)).size;)
        reader.error = file_write_all(copy, piece);
    if (copy >= 0 && close(copy) != 0 && !reader.error)
        reader.error = errno;
    return close_pieces(&reader, hash);
}
