#include "content/sentences.h"

#include <ctype.h>
#include <strings.h>

static size_t span_of(Slice line, const char *characters) {
    size_t size = 0;
    while (size < line.size && strchr(characters, line.data[size]))
        size++;
    return size;
}

/* The key that a line has at `column`, and what follows its colon; or nothing. */
typedef struct {
    Slice name;
    const char *after;
} LineKey;

static LineKey key_at(Slice line, size_t column) {
    const char *key = line.data + column, *end = line.data + line.size;
    const char *colon = memchr(key, ':', (size_t)(end - key));
    if (!colon || (colon + 1 < end && colon[1] != ' ' && colon[1] != '\t'))
        return (LineKey){0};
    return (LineKey){slice_trim((Slice){key, (size_t)(colon - key)}), colon + 1};
}

/* If it is one of these keys, gives what follows its colon. */
static const char *after_key(LineKey key, const char *const *keys) {
    for (; *keys; keys++)
        if (key.name.size == strlen(*keys) && strncasecmp(key.name.data, *keys, key.name.size) == 0)
            return key.after;
    return NULL;
}

/* Whether more than a comment follows the first `size` bytes, on their line. */
static bool has_more_after(Slice value, size_t size) {
    size += span_of((Slice){value.data + size, value.size - size}, " \t");
    return size < value.size && !strchr("#\n", value.data[size]);
}

/* `"Fast" math` is a sentence. `"Fast" or "slow"` may be a quoting mistake, which YAML will report. */
static bool only_starts_quoted(Slice value) {
    char quote = value.data[0];
    if (value.data[value.size - 1] == quote)
        return false;
    for (size_t at = 1; at < value.size; at++) {
        if (value.data[at] == (quote == '"' ? '\\' : quote) && at + 1 < value.size &&
            (quote == '"' || value.data[at + 1] == quote))
            at++;
        else if (value.data[at] == quote)
            return has_more_after(value, at + 1);
    }
    return false;
}

static bool needs_quotes(Slice value) {
    if (!value.size)
        return false;
    if (strchr("\"'", value.data[0]))
        return only_starts_quoted(value);
    if (strchr("|>", value.data[0]))
        return has_more_after(value, 1 + span_of((Slice){value.data + 1, value.size - 1}, "+-0123456789"));
    return strchr("[]{}`*&!%@,-?", value.data[0]) || memchr(value.data, ':', value.size) ||
           memchr(value.data, '#', value.size);
}

static void add_quoted(Buf *out, Slice value) {
    buf_putc(out, '\'');
    for (size_t i = 0; i < value.size; i++)
        buf_add(out, value.data[i] == '\'' ? "''" : value.data + i, value.data[i] == '\'' ? 2 : 1);
    buf_putc(out, '\'');
}

typedef struct {
    Arena *arena;
    Slice text;
    Where start;
    IndentedKeys *indented;
    Diags *diags;
} YamlText;

static Where line_of(const YamlText *source, const char *position) {
    return (Where){source->start.file, source->start.line + text_line_of(source->text, position) - 1, 0};
}

/* Whether what follows a colon is the rest of a sentence, unlike `true`, `-O3 -G` or `warp size`: it has
 * several words, and a full stop or one of the small words that join others. */
static bool reads_as_prose(Slice value) {
    if (!memchr(value.data, ' ', value.size) || strchr("-[{", *value.data))
        return false;
    bool prose = value.data[value.size - 1] == '.';
    for (Slice word; !prose && slice_next(&value, ' ', &word);)
        prose = slice_is_one_of(word, "a all an and are as at by each every for from in is its of "
                                      "on one or our per the this to with");
    return prose;
}

/* A line of a sentence may itself have a colon, as in `source: the guide`. It is taken for a key if it does
 * not read as prose, if the word is no plain one, or if the word is a key that itself holds a sentence. */
static void note_indented_key(const YamlText *source, Slice line, bool in_item) {
    line = slice_trim(line);
    const char *comment = memmem(line.data, line.size, " #", 2);
    line.size = comment ? (size_t)(comment - line.data) : line.size;
    const char *colon = memchr(line.data, ':', line.size);
    if (!colon)
        return;
    Slice value = slice_trim((Slice){colon + 1, (size_t)(line.data + line.size - colon - 1)});
    char *key = text_fold(source->arena, arena_copy(source->arena, line.data, (size_t)(colon - line.data)));
    for (char *c = key; (c = strpbrk(c, "- "));)
        *c = '_';
    bool plain = !strpbrk(key, "_.") && !is_one_of(key, "title term summary description caption for note");
    bool capital = plain && isupper((unsigned char)*line.data);
    if (!plain || !(reads_as_prose(value) || (capital && memchr(value.data, ' ', value.size))))
        PUSH(source->arena, source->indented,
             (IndentedKey){key, line_of(source, line.data), in_item, capital});
}

/* The value that starts at `start`, and goes on over the lines of `*rest` that are indented past `column`. */
static Slice take_value(const YamlText *source, const char *start, Slice line, size_t column, Slice *rest) {
    const char *end = line.data + line.size;
    Slice first = slice_trim((Slice){start, (size_t)(end - start)});
    bool explicit = first.size && strchr("|>\"'", *first.data) && !needs_quotes(first); /* YAML's own forms */
    for (Slice ahead = *rest; slice_next(&ahead, '\n', &line);) {
        size_t indent = span_of(line, " \t");
        if (indent == line.size)
            continue;
        bool comment = line.data[indent] == '#' && (indent + 1 == line.size || line.data[indent + 1] == ' ');
        if (indent <= column || comment)
            break;
        if (!explicit)
            note_indented_key(source, line, column > 0);
        end = line.data + line.size;
        *rest = ahead;
    }
    return slice_trim((Slice){start, (size_t)(end - start)});
}

static void warn_of_kept_comment(const YamlText *source, Slice value) {
    const char *hash = memmem(value.data, value.size, " # ", 3);
    if (!hash)
        return;
    diag_warning(source->diags, line_of(source, hash),
                 "what follows `#` here is part of the text, not a comment");
    diag_hint(source->diags, "put quotes around the text, and a comment after them");
}

/* In a value that is not quoted for the author, YAML drops ` #pragma` as a comment. That is seldom meant. */
static void warn_of_lost_words(const YamlText *source, Slice line) {
    for (size_t at = 1; at + 1 < line.size && !strchr("\"'", line.data[at]); at++) {
        if (line.data[at] != '#' || line.data[at - 1] != ' ')
            continue;
        if (line.data[at + 1] == ' ')
            return;
        diag_warning(source->diags, line_of(source, line.data),
                     "YAML takes `%.*s` for a comment, and drops it", (int)(line.size - at), line.data + at);
        diag_hint(source->diags, "put quotes around text that has `#` in it");
        return;
    }
}

Slice quote_sentences(Arena *arena, Slice text, Where start, IndentedKeys *indented, Diags *diags) {
    static const char *const top_keys[] = {"title", "term", "summary", "description", "caption", NULL};
    static const char *const names[] = {"aliases", NULL}, *const titles[] = {"title", NULL};
    static const char *const lists[] = {"sources", "seen_in", "seen-in", "seen in", NULL};
    static const char *const item_keys[] = {"title", "for", "note", NULL};
    const YamlText *source = &(YamlText){arena, text, start, indented, diags};
    Buf out = {0};
    const char *copied = text.data;
    bool in_list = false, in_names = false, in_brackets = false;
    for (Slice rest = text, line; slice_next(&rest, '\n', &line);) {
        size_t column = span_of(line, " -");
        if (column == line.size || (line.data[column] == '#' && !memchr(line.data, '-', column)))
            continue;
        LineKey key = key_at(line, column);
        if (column == 0) {
            const char *value = after_key(key, lists);
            in_list = value && !memchr(value, '[', (size_t)(line.data + line.size - value));
            in_names = after_key(key, names);
            in_brackets = false;
        } else if (memchr(line.data, '-', column) || strchr("[{", line.data[column])) {
            in_brackets = strchr("[{", line.data[column]);
        }
        bool may_hold = !column || (in_list && !in_brackets);
        const char *after = may_hold ? after_key(key, column ? item_keys : top_keys) : NULL;
        if (!after && (in_names || in_list || after_key(key, titles)))
            warn_of_lost_words(source, line);
        Slice value = after ? take_value(source, after, line, column, &rest) : (Slice){0};
        if (needs_quotes(value)) {
            warn_of_kept_comment(source, value);
            buf_add(&out, copied, (size_t)(value.data - copied));
            add_quoted(&out, value);
            copied = value.data + value.size;
        }
    }
    if (!out.size)
        return text;
    buf_add(&out, copied, (size_t)(text.data + text.size - copied));
    size_t size = out.size;
    return (Slice){buf_finish(&out, arena), size};
}
