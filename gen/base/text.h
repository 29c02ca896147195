/* Text: a borrowed `Slice`, an owned `Buf`, and the string tests that C lacks. */
#ifndef ASSAY_BASE_TEXT_H
#define ASSAY_BASE_TEXT_H

#include "base/arena.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* Borrowed bytes, not necessarily followed by a NUL. */
typedef struct {
    const char *data;
    size_t size;
} Slice;

/* What is inline in this file is so because its argument is mostly a literal, whose length is then known. */
static inline Slice slice(const char *text) {
    return (Slice){text, strlen(text)};
}

static inline bool slice_is(Slice text, const char *other) {
    return text.size == strlen(other) && (!text.size || memcmp(text.data, other, text.size) == 0);
}

Slice slice_trim(Slice text);
char *slice_copy(Arena *arena, Slice text);

/* Moves what precedes the next `separator` from `*rest` to `*part`. False once `*rest` is empty. */
bool slice_next(Slice *rest, char separator, Slice *part);

/* Owned, growing bytes, followed by a NUL once there are any. All zero is the empty buffer. */
typedef struct {
    char *data;
    size_t size;
    size_t room;
} Buf;

void buf_grow(Buf *buf, size_t more);

/* Makes room for `more` bytes and a NUL, and gives the address where they go. */
static inline char *buf_reserve(Buf *buf, size_t more) {
    if (buf->size + more >= buf->room)
        buf_grow(buf, more);
    return buf->data + buf->size;
}

static inline void buf_add(Buf *buf, const void *bytes, size_t size) {
    char *end = buf_reserve(buf, size);
    buf->size += size;
    if (size)
        memcpy(end, bytes, size);
    end[size] = '\0';
}

static inline void buf_putc(Buf *buf, char c) {
    buf_add(buf, &c, 1);
}

static inline void buf_puts(Buf *buf, const char *text) {
    buf_add(buf, text, strlen(text));
}

/* `buf_concat(buf, a, b, …)` adds strings, and `concat(arena, a, b, …)` joins them. */
#define buf_concat(buf, ...) buf_add_strings(buf, STRINGS(((const char *[]){__VA_ARGS__})))
#define concat(arena, ...) strings_join(arena, &STRINGS(((const char *[]){__VA_ARGS__})), "")
void buf_add_strings(Buf *buf, Strings parts);

void buf_put_whole(Buf *buf, int64_t whole); /* as `%d` does, at a tenth of the cost */
void buf_printf(Buf *buf, const char *format, ...) PRINTF_LIKE(2, 3);
void buf_truncate(Buf *buf, size_t size);
Slice buf_slice(const Buf *buf);
void buf_free(Buf *buf);

/* Moves the content into the arena, leaving the buffer empty and freed. */
char *buf_finish(Buf *buf, Arena *arena);

/* Equal strings; NULL equals only NULL. */
static inline bool same(const char *a, const char *b) {
    return a && b ? *a == *b && strcmp(a, b) == 0 : a == b;
}

static inline bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool ends_with(const char *text, const char *suffix);

/* Whether the text is a word of `list`, in which spaces part the words. */
bool is_one_of(const char *text, const char *list);
bool slice_is_one_of(Slice word, const char *list);

bool strings_has(const Strings *list, const char *text);
void strings_add_once(Arena *arena, Strings *list, const char *text);
void strings_sort(Strings *list);
bool sorted_strings_has(const Strings *list, const char *text);
char *strings_join(Arena *arena, const Strings *list, const char *separator);

/* The text without its byte-order mark, and with LF for CRLF and CR. Clean text is not copied. */
Slice text_normalize(Arena *arena, Slice text);

/* The first byte that is not valid UTF-8 or is a NUL, or NULL. */
const char *text_find_invalid(Slice text);

/* The text in Unicode's composed form, as it is typed; macOS may name files in the other. */
const char *text_compose(Arena *arena, const char *text);

/* For comparing names: NFKC, case-folded, without invisible characters, runs of space as one, trimmed. */
char *text_fold(Arena *arena, const char *text);

/* The line, from 1, that holds `position`. */
int text_line_of(Slice text, const char *position);

/* The candidate that `word` is a likely typo for, or NULL. */
const char *suggest(const char *word, const char *const *candidates, size_t count);

#endif
