/* Recursive descent over a copy of the text. The copy ends with a NUL, which no rule accepts, so no rule
 * checks for the end. A string is unescaped where it lies, since that never makes it longer.
 *
 * A sweep's results mostly repeat their counts and listings, and so do two machines' records of one table.
 * These are then read only once. */
#include "records/json_tree.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

enum { DEEPEST = 64 };

typedef struct {
    Arena *arena;
    Slice text;
    char *copy, *at;
} JsonReader;

static char peek(JsonReader *reader) {
    if ((unsigned char)*reader->at <= ' ')
        reader->at += strspn(reader->at, " \n\t\r");
    return *reader->at;
}

static bool accept_char(JsonReader *reader, char wanted) {
    return peek(reader) == wanted && reader->at++;
}

static bool accept_word(JsonReader *reader, const char *word) {
    return starts_with(reader->at, word) && (reader->at += strlen(word));
}

/* The value of `\uXXXX`, or -1. */
static int32_t read_utf16(JsonReader *reader) {
    char digits[5] = {0};
    if (!accept_word(reader, "\\u"))
        return -1;
    for (size_t i = 0; i < 4; i++)
        if (!isxdigit((unsigned char)(digits[i] = *reader->at)) || !reader->at++)
            return -1;
    return (int32_t)strtol(digits, NULL, 16);
}

/* The character that an escape stands for; 0 or less if it is malformed. */
static int32_t read_escape(JsonReader *reader) {
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    const char *letter = reader->at[1] ? strchr(letters, reader->at[1]) : NULL;
    if (letter) {
        reader->at += 2;
        return meanings[letter - letters];
    }
    int32_t high = read_utf16(reader);
    if (high < 0xD800 || high > 0xDFFF)
        return high;
    int32_t low = high < 0xDC00 ? read_utf16(reader) : -1;
    return low >= 0xDC00 && low <= 0xDFFF ? 0x10000 + ((high - 0xD800) << 10) + (low - 0xDC00) : -1;
}

static const char *read_string(JsonReader *reader) {
    if (!accept_char(reader, '"'))
        return NULL;
    char *start = reader->at, *end = start;
    for (;;) {
        size_t plain = strcspn(reader->at, "\"\\\n");
        if (end != reader->at)
            memmove(end, reader->at, plain);
        end += plain;
        reader->at += plain;
        if (*reader->at == '"')
            break;
        int32_t code = *reader->at == '\\' ? read_escape(reader) : -1;
        if (code <= 0)
            return NULL;
        end += utf8proc_encode_char(code, (uint8_t *)end);
    }
    reader->at++;
    *end = '\0';
    return start;
}

static bool skip_digits(JsonReader *reader) {
    const char *start = reader->at;
    while (isdigit((unsigned char)*reader->at))
        reader->at++;
    return reader->at > start;
}

static bool read_number(JsonReader *reader, Number *number) {
    const char *start = reader->at;
    reader->at += *reader->at == '-';
    if (*reader->at == '0')
        reader->at++;
    else if (!skip_digits(reader))
        return false;
    const char *whole_end = reader->at;
    if (*reader->at == '.' && (reader->at++, !skip_digits(reader)))
        return false;
    if (*reader->at == 'e' || *reader->at == 'E') {
        reader->at += reader->at[1] == '+' || reader->at[1] == '-' ? 2 : 1;
        if (!skip_digits(reader))
            return false;
    }
    errno = 0;
    *number =
        reader->at == whole_end ? number_whole(strtoll(start, NULL, 10)) : number_real(strtod(start, NULL));
    return number->kind == NUMBER_WHOLE ? errno == 0 : isfinite(number->real);
}

/* What a value may repeat: whatever stands in its place in the array's item before, and in the other tree.
 * Either may be NULL. */
typedef struct {
    const JsonNode *before, *other;
} Precedents;

static JsonNode *read_value(JsonReader *reader, int depth, Precedents precedents);

static const JsonNode *next_of(const JsonNode *node) {
    return node ? node->next : NULL;
}

static bool read_items(JsonReader *reader, JsonNode *parent, int depth, Precedents of_parent) {
    bool keyed = parent->kind == NODE_OBJECT;
    reader->at++;
    if (accept_char(reader, keyed ? '}' : ']'))
        return true;
    const JsonNode **link = &parent->first;
    Precedents precedents = {keyed ? json_tree_first(of_parent.before) : NULL,
                             json_tree_first(of_parent.other)};
    do {
        const char *key = keyed ? read_string(reader) : NULL;
        if (keyed && !(key && accept_char(reader, ':')))
            return false;
        JsonNode *item = read_value(reader, depth + 1, precedents);
        if (!item)
            return false;
        item->key = key;
        *link = item;
        link = &item->next;
        parent->count++;
        precedents = (Precedents){keyed ? next_of(precedents.before) : item, next_of(precedents.other)};
    } while (accept_char(reader, ','));
    return accept_char(reader, keyed ? '}' : ']');
}

static bool accept_repeat(JsonReader *reader, JsonNode *node, const JsonNode *earlier) {
    size_t start = (size_t)(reader->at - reader->copy);
    if (!json_tree_first(earlier) || earlier->source.size > reader->text.size - start ||
        memcmp(earlier->source.data, reader->text.data + start, earlier->source.size) != 0)
        return false;
    *node = (JsonNode){earlier->kind, earlier->count, .first = earlier->first, .source = earlier->source};
    reader->at += earlier->source.size;
    return true;
}

/* An array or an object. */
static bool read_container(JsonReader *reader, JsonNode *node, int depth, Precedents precedents) {
    if (accept_repeat(reader, node, precedents.other) || accept_repeat(reader, node, precedents.before))
        return true;
    size_t start = (size_t)(reader->at - reader->copy);
    node->kind = *reader->at == '{' ? NODE_OBJECT : NODE_ARRAY;
    if (depth >= DEEPEST || !read_items(reader, node, depth, precedents))
        return false;
    node->source = (Slice){reader->text.data + start, (size_t)(reader->at - reader->copy) - start};
    return true;
}

static JsonNode *read_value(JsonReader *reader, int depth, Precedents precedents) {
    static const char *const words[] = {[NODE_NULL] = "null", [NODE_FALSE] = "false", [NODE_TRUE] = "true"};
    JsonNode *node = NEW(reader->arena, JsonNode);
    char first = peek(reader);
    bool valid;
    if (first == '"') {
        node->kind = NODE_STRING;
        valid = (node->text = read_string(reader));
    } else if (first == '{' || first == '[') {
        valid = read_container(reader, node, depth, precedents);
    } else if (first == 'n' || first == 'f' || first == 't') {
        node->kind = first == 'n' ? NODE_NULL : first == 'f' ? NODE_FALSE : NODE_TRUE;
        valid = accept_word(reader, words[node->kind]);
    } else {
        node->kind = NODE_NUMBER;
        valid = read_number(reader, &node->number);
    }
    return valid ? node : NULL;
}

const JsonNode *json_tree_read(Arena *arena, Slice text, const JsonNode *other) {
    if (text_find_invalid(text))
        return NULL;
    char *copy = slice_copy(arena, text);
    JsonReader reader = {arena, text, copy, copy};
    const JsonNode *root = read_value(&reader, 0, (Precedents){.other = other});
    return peek(&reader) ? NULL : root;
}

const JsonNode *json_tree_first(const JsonNode *node) {
    return node && (node->kind == NODE_ARRAY || node->kind == NODE_OBJECT) ? node->first : NULL;
}

const JsonNode *json_tree_get(const JsonNode *object, const char *key) {
    EACH_JSON (item, object)
        if (item->key && *item->key == *key && strcmp(item->key, key) == 0)
            return item;
    return NULL;
}

const char *json_tree_text(const JsonNode *node) {
    return node && node->kind == NODE_STRING ? node->text : NULL;
}

Number json_tree_number(const JsonNode *node) {
    return node && node->kind == NODE_NUMBER ? node->number : (Number){0};
}
