#include "base/text.h"

#include <assert.h>
#include <ctype.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <utf8proc.h>

Slice slice_trim(Slice text) {
    while (text.size && isspace((unsigned char)text.data[0]))
        text.data++, text.size--;
    while (text.size && isspace((unsigned char)text.data[text.size - 1]))
        text.size--;
    return text;
}

char *slice_copy(Arena *arena, Slice text) {
    return arena_copy(arena, text.data, text.size);
}

bool slice_next(Slice *rest, char separator, Slice *part) {
    if (!rest->size)
        return false;
    const char *end = memchr(rest->data, separator, rest->size);
    *part = (Slice){rest->data, end ? (size_t)(end - rest->data) : rest->size};
    size_t used = part->size + (end ? 1 : 0);
    *rest = (Slice){rest->data + used, rest->size - used};
    return true;
}

void buf_grow(Buf *buf, size_t more) {
    buf->room = 2 * buf->room + more + 64;
    buf->data = must_realloc(buf->data, buf->room);
}

void buf_add_strings(Buf *buf, Strings parts) {
    EACH (part, parts)
        buf_puts(buf, *part);
}

void buf_put_whole(Buf *buf, int64_t whole) {
    char digits[sizeof "-9223372036854775808"], *end = digits + sizeof digits, *first = end;
    for (uint64_t rest = whole < 0 ? -(uint64_t)whole : (uint64_t)whole; rest || first == end; rest /= 10)
        *--first = (char)('0' + rest % 10);
    if (whole < 0)
        *--first = '-';
    buf_add(buf, first, (size_t)(end - first));
}

void buf_printf(Buf *buf, const char *format, ...) {
    for (size_t size = 64;;) {
        char *end = buf_reserve(buf, size);
        va_list arguments;
        va_start(arguments, format);
        size = (size_t)vsnprintf(end, buf->room - buf->size, format, arguments);
        va_end(arguments);
        if (size < buf->room - buf->size) {
            buf->size += size;
            return;
        }
    }
}

void buf_truncate(Buf *buf, size_t size) {
    assert(size <= buf->size);
    buf->size = size;
    if (buf->data)
        buf->data[size] = '\0';
}

Slice buf_slice(const Buf *buf) {
    return (Slice){buf->data ? buf->data : "", buf->size};
}

void buf_free(Buf *buf) {
    free(buf->data);
    *buf = (Buf){0};
}

char *buf_finish(Buf *buf, Arena *arena) {
    char *text = arena_copy(arena, buf->data, buf->size);
    buf_free(buf);
    return text;
}

bool ends_with(const char *text, const char *suffix) {
    size_t size = strlen(text), tail = strlen(suffix);
    return size >= tail && memcmp(text + size - tail, suffix, tail) == 0;
}

bool slice_is_one_of(Slice word, const char *list) {
    if (!word.size || memchr(word.data, ' ', word.size))
        return false;
    for (const char *at = list; *word.data && (at = strchr(at, *word.data)); at++)
        if ((at == list || at[-1] == ' ') && strcspn(at, " ") == word.size &&
            !memcmp(at, word.data, word.size))
            return true;
    return false;
}

bool is_one_of(const char *text, const char *list) {
    return text && slice_is_one_of(slice(text), list);
}

bool strings_has(const Strings *list, const char *text) {
    EACH (item, *list)
        if (same(*item, text))
            return true;
    return false;
}

static int compare_strings(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void strings_sort(Strings *list) {
    if (list->count)
        qsort((void *)list->items, list->count, sizeof(char *), compare_strings);
}

void strings_add_once(Arena *arena, Strings *list, const char *text) {
    if (!strings_has(list, text))
        PUSH(arena, list, text);
}

bool sorted_strings_has(const Strings *list, const char *text) {
    return text && list->count &&
           bsearch((const void *)&text, (const void *)list->items, list->count, sizeof text, compare_strings);
}

char *strings_join(Arena *arena, const Strings *list, const char *separator) {
    size_t gap = strlen(separator), size = 1;
    EACH (item, *list)
        size += strlen(*item) + gap;
    char *joined = arena_take(arena, size), *end = joined;
    *end = '\0';
    EACH (item, *list)
        end = stpcpy(item != list->items && gap ? stpcpy(end, separator) : end, *item);
    return joined;
}

Slice text_normalize(Arena *arena, Slice text) {
    if (text.size >= 3 && memcmp(text.data, "\xEF\xBB\xBF", 3) == 0)
        text = (Slice){text.data + 3, text.size - 3};
    if (!text.size || !memchr(text.data, '\r', text.size))
        return text;
    char *clean = arena_alloc(arena, text.size + 1);
    size_t size = 0;
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] != '\r')
            clean[size++] = text.data[i];
        else if (i + 1 == text.size || text.data[i + 1] != '\n')
            clean[size++] = '\n';
    }
    return (Slice){clean, size};
}

const char *text_find_invalid(Slice text) {
    for (size_t i = 0; i < text.size;) {
        /* Passing over ASCII without utf8proc, and eight bytes at a time, saves a tenth of a build. */
        uint64_t eight = 0;
        if (text.size - i >= sizeof eight)
            memcpy(&eight, text.data + i, sizeof eight);
        bool all_ascii = !((eight | (eight - 0x0101010101010101)) & 0x8080808080808080); /* a NUL borrows */
        if (all_ascii || (signed char)text.data[i] > 0) {
            i += all_ascii ? sizeof eight : 1;
            continue;
        }
        int32_t code;
        ssize_t size = utf8proc_iterate((const uint8_t *)text.data + i, (ssize_t)(text.size - i), &code);
        if (size < 0 || code == 0)
            return text.data + i;
        i += (size_t)size;
    }
    return NULL;
}

static bool is_ascii(const char *text) {
    while ((signed char)*text > 0)
        text++;
    return !*text;
}

const char *text_compose(Arena *arena, const char *text) {
    char *composed = is_ascii(text) ? NULL : (char *)utf8proc_NFC((const uint8_t *)text);
    const char *result = composed ? arena_strdup(arena, composed) : text;
    free(composed);
    return result;
}

char *text_fold(Arena *arena, const char *text) {
    char *folded = is_ascii(text) ? NULL : (char *)utf8proc_NFKC_Casefold((const uint8_t *)text);
    char *result = arena_strdup(arena, folded ? folded : text);
    free(folded);
    size_t size = 0;
    for (const char *c = result; *c; c++) {
        if (!isspace((unsigned char)*c))
            result[size++] = (char)tolower((unsigned char)*c);
        else if (size && result[size - 1] != ' ')
            result[size++] = ' ';
    }
    result[size && result[size - 1] == ' ' ? size - 1 : size] = '\0';
    return result;
}

int text_line_of(Slice text, const char *position) {
    int line = 1;
    for (const char *c = text.data; (c = memchr(c, '\n', (size_t)(position - c))); c++)
        line++;
    return line;
}

enum { LONGEST_SUGGESTED = 63 };

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Edits from one word to the other, ignoring case; swapping two neighbours is one edit. */
static size_t edit_distance(const char *a, size_t a_size, const char *b, size_t b_size) {
    for (; a_size && b_size && *a == *b; a++, b++)
        a_size--, b_size--;
    uint8_t cost[LONGEST_SUGGESTED + 1][LONGEST_SUGGESTED + 1];
    for (size_t i = 0; i <= a_size; i++) {
        for (size_t j = 0; j <= b_size; j++) {
            size_t best = i + j;
            if (i && j) {
                bool differ = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
                best = least(least(cost[i - 1][j], cost[i][j - 1]) + 1, cost[i - 1][j - 1] + differ);
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = least(best, cost[i - 2][j - 2] + 1U);
            cost[i][j] = (uint8_t)best;
        }
    }
    return cost[a_size][b_size];
}

const char *suggest(const char *word, const char *const *candidates, size_t count) {
    size_t size = strlen(word);
    size_t beyond = size < 6 ? 2 : 3;
    const char *best = NULL;
    for (size_t i = 0; i < count && size <= LONGEST_SUGGESTED; i++) {
        size_t other = strlen(candidates[i]);
        if (other > LONGEST_SUGGESTED || other >= size + beyond || size >= other + beyond)
            continue;
        size_t distance = edit_distance(word, size, candidates[i], other);
        if (distance < beyond && distance < size) {
            beyond = distance;
            best = candidates[i];
        }
    }
    return best;
}
