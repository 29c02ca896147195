#include "base/yaml.h"

#include "base/map.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <strings.h>
#include <utf8proc.h>
#include <yaml.h>

/* An alias is expanded to a copy of its anchor, so a few lines could otherwise make billions of nodes. */
enum { MOST_ALIASED_NODES = 10000 };

typedef struct {
    Arena *arena;
    Diags *diags;
    Slice text;
    Where start;
    yaml_parser_t parser;
    yaml_event_t event;
    Map anchors;
    size_t aliased_nodes;
} YamlReader;

static Where where_of(const YamlReader *reader, yaml_mark_t mark) {
    int indent = reader->start.column ? reader->start.column : 1;
    return (Where){reader->start.file, reader->start.line + (int)mark.line, indent + (int)mark.column};
}

/* A mark counts characters, not bytes. Gives the first byte of one, or NUL at the end. */
static char character_at(Slice text, yaml_mark_t mark) {
    for (size_t at = 0, index = 0; at < text.size; at++)
        if ((text.data[at] & 0xC0) != 0x80 && index++ == mark.index)
            return text.data[at];
    return '\0';
}

static bool report_unclosed(const YamlReader *reader) {
    const char *text = slice_copy(reader->arena, reader->text);
    const char *open = yaml_find_unclosed(text, (int)reader->parser.problem_mark.line + 1);
    if (!open)
        return false;
    yaml_mark_t mark = {.line = (size_t)text_line_of(slice(text), open) - 1};
    for (const char *c = open; c > text && c[-1] != '\n'; c--)
        mark.column += (c[-1] & 0xC0) != 0x80;
    diag_error(reader->diags, where_of(reader, mark), "this is not valid YAML: the %s is never closed",
               *open == '['   ? "`[`"
               : *open == '{' ? "`{`"
                              : "quote");
    return true;
}

static bool advance(YamlReader *reader) {
    yaml_event_delete(&reader->event);
    if (yaml_parser_parse(&reader->parser, &reader->event))
        return true;
    const char *problem = reader->parser.problem;
    if (!problem)
        out_of_memory();
    if (reader->parser.error == YAML_READER_ERROR) {
        int line = text_line_of(reader->text, reader->text.data + reader->parser.problem_offset);
        return diag_error(reader->diags, (Where){reader->start.file, reader->start.line + line - 1, 0},
                          "this line has the invisible character U+%04X, which YAML forbids: remove it",
                          (unsigned)reader->parser.problem_value);
    }
    /* libyaml skips a byte-order mark that starts a line, but counts it as indentation. */
    const char *mark = memmem(reader->text.data, reader->text.size, "\n\uFEFF", strlen("\n\uFEFF"));
    if (mark)
        return diag_error(
            reader->diags,
            (Where){reader->start.file, reader->start.line + text_line_of(reader->text, mark), 1},
            "this line starts with the invisible character U+FEFF: remove it");
    if (report_unclosed(reader))
        return false;
    /* libyaml notices this error only further on. Its context mark says where it began. */
    Where began = where_of(reader, reader->parser.context_mark);
    if (same(reader->parser.context, "while scanning a simple key")) {
        diag_error(reader->diags, began, "this is not valid YAML: the line is not of the form `key: value`");
        diag_hint(reader->diags,
                  "put a space after the colon, or indent a line that continues the one above");
        return false;
    }
    diag_error(reader->diags, where_of(reader, reader->parser.problem_mark), "this is not valid YAML: %s",
               problem);
    char offender = character_at(reader->text, reader->parser.problem_mark);
    if (offender == '\t' || strstr(problem, "tab character"))
        diag_hint(reader->diags, "indent with spaces, not tabs");
    else if (offender == '`')
        diag_hint(reader->diags, "remove the ``` lines of a fence that was pasted in, or put quotes around "
                                 "text that starts with a backtick");
    else if (offender == '[' && starts_with(problem, "did not find expected ','"))
        diag_hint(
            reader->diags,
            "between [] or {}, put quotes around a value with square brackets, as in {out: \"f32[n]\"}");
    else
        diag_hint(reader->diags, "check the indentation (spaces, not tabs), and put quotes around text that "
                                 "has `: `, ` #` or brackets in it or starts with punctuation");
    return false;
}

static void note_end(const YamlReader *reader, Yaml *node) {
    Where end = where_of(reader, reader->event.end_mark);
    node->end_line = end.line;
    node->end_column = end.column;
}

static bool alias_fits(YamlReader *reader, const Yaml *node, int depth) {
    if (++reader->aliased_nodes > MOST_ALIASED_NODES || depth > YAML_DEEPEST)
        return false;
    EACH (child, node->children)
        if (!alias_fits(reader, child, depth + (child->kind != YAML_TEXT)))
            return false;
    return true;
}

static bool read_alias(YamlReader *reader, Yaml *node, int depth) {
    const char *name = (const char *)reader->event.data.alias.anchor;
    const Yaml *anchored = map_get(&reader->anchors, name);
    if (!anchored) {
        diag_error(reader->diags, node->where, "`*%s` is a YAML alias, but nothing is marked `&%s`", name,
                   name);
        diag_hint(reader->diags, "put quotes around text that starts with `*`");
        return false;
    }
    if (!alias_fits(reader, anchored, depth))
        return diag_error(reader->diags, node->where, "YAML aliases pass the limit of %d values or %d levels",
                          MOST_ALIASED_NODES, YAML_DEEPEST);
    *node = *yaml_copy(reader->arena, anchored);
    return true;
}

static bool read_node(YamlReader *reader, Yaml *node, int depth);

/* A character that cannot be seen, or an unusual space, in a key that is otherwise ASCII; or 0. */
static int32_t invisible_in(const char *key) {
    int32_t code, found = 0;
    for (ssize_t size; *key && (size = utf8proc_iterate((const uint8_t *)key, -1, &code)) > 0; key += size) {
        if (code <= 0x7F)
            continue;
        const utf8proc_property_t *property = utf8proc_get_property(code);
        if (!property->ignorable && property->category != UTF8PROC_CATEGORY_ZS &&
            property->category != UTF8PROC_CATEGORY_CF)
            return 0;
        found = found ? found : code;
    }
    return found;
}

static bool read_member(YamlReader *reader, Yaml *map, Map *seen, int depth) {
    Yaml key = {0}, value = {0};
    if (!read_node(reader, &key, depth) || !advance(reader) || !read_node(reader, &value, depth))
        return false;
    if (key.kind != YAML_TEXT)
        return diag_error(reader->diags, key.where, "a key must be plain text");
    if (key.plain && invisible_in(key.text))
        return diag_error(reader->diags, key.where, "this key has the invisible character U+%04X: remove it",
                          (unsigned)invisible_in(key.text));
    const char *colon = strchr(key.text, ':');
    if (colon && map->flow && key.plain && value.plain && !*value.text) {
        diag_error(reader->diags, key.where, "`%s` needs a space after its colon", key.text);
        diag_hint(reader->diags, "write `%.*s: %s`", (int)(colon - key.text), key.text, colon + 1);
        return false;
    }
    bool repeated = map_get(seen, key.text);
    if (repeated && map->flow && yaml_is_null(&value)) {
        diag_error(reader->diags, key.where, "a comma cuts the value before `%s` short", key.text);
        diag_hint(reader->diags, "between braces, put quotes around a call or other text that has a comma");
        return false;
    }
    if (repeated)
        return diag_error(reader->diags, key.where, "duplicate key `%s`: keep one of the two", key.text);
    map_put(reader->arena, seen, key.text, key.text);
    value.key = key.text;
    value.key_where = key.where;
    PUSH(reader->arena, &map->children, value);
    return true;
}

static bool read_children(YamlReader *reader, Yaml *node, int depth) {
    if (depth > YAML_DEEPEST)
        return diag_error(reader->diags, node->where, "YAML nests deeper than the limit of %d", YAML_DEEPEST);
    Map seen = {0};
    while (advance(reader)) {
        yaml_event_type_t type = reader->event.type;
        if (type == YAML_SEQUENCE_END_EVENT || type == YAML_MAPPING_END_EVENT) {
            note_end(reader, node);
            if (!node->flow && node->children.count) {
                node->end_line = node->children.items[node->children.count - 1].end_line;
                node->end_column = node->children.items[node->children.count - 1].end_column;
            }
            return true;
        }
        if (node->kind == YAML_MAP ? !read_member(reader, node, &seen, depth + 1)
                                   : !read_node(reader, APPEND(reader->arena, &node->children), depth + 1))
            return false;
    }
    return false;
}

/* Reads the node that the current event starts, and stops at its last event. */
static bool read_node(YamlReader *reader, Yaml *node, int depth) {
    const yaml_event_t *event = &reader->event;
    node->where = where_of(reader, event->start_mark);
    if (event->type == YAML_ALIAS_EVENT)
        return read_alias(reader, node, depth);
    const yaml_char_t *anchor_name;
    if (event->type == YAML_SCALAR_EVENT) {
        anchor_name = event->data.scalar.anchor;
        node->text = arena_copy(reader->arena, event->data.scalar.value, event->data.scalar.length);
        node->plain = event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
        note_end(reader, node);
    } else if (event->type == YAML_SEQUENCE_START_EVENT) {
        anchor_name = event->data.sequence_start.anchor;
        node->kind = YAML_LIST;
        node->flow = event->data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE;
    } else {
        anchor_name = event->data.mapping_start.anchor;
        node->kind = YAML_MAP;
        node->flow = event->data.mapping_start.style == YAML_FLOW_MAPPING_STYLE;
    }
    const char *anchor = arena_strdup(reader->arena, (const char *)anchor_name);
    if (node->kind != YAML_TEXT && !read_children(reader, node, depth))
        return false;
    if (anchor)
        map_put(reader->arena, &reader->anchors, anchor, arena_copy(reader->arena, node, sizeof *node));
    return true;
}

/* Passes an event that says nothing, such as the start of the stream or the end of the document. */
static bool skip_one(YamlReader *reader) {
    return advance(reader) ? advance(reader) : false;
}

static bool read_document(YamlReader *reader, Yaml *root) {
    if (!skip_one(reader))
        return false;
    if (reader->event.type == YAML_STREAM_END_EVENT) {
        *root = (Yaml){.kind = YAML_MAP, .where = reader->start};
        return true;
    }
    if (!advance(reader) || !read_node(reader, root, 1) || !skip_one(reader))
        return false;
    return reader->event.type == YAML_STREAM_END_EVENT ||
           diag_error(reader->diags, where_of(reader, reader->event.start_mark),
                      "a second YAML document starts here");
}

/* The size of a character at `at` that comes with pasted text and stands for a space, or 0. libyaml breaks
 * lines at the first three, which editors do not; a no-break space only matters where syntax needs a space.
 */
static size_t pasted_space(Slice text, size_t at, char before) {
    static const char *const spaces[] = {"\xC2\x85", "\u2028", "\u2029", "\u00A0"};
    size_t count = COUNT(spaces) - !strchr("\n :-,", before);
    for (size_t i = 0; i < count; i++)
        if (at + strlen(spaces[i]) <= text.size && memcmp(text.data + at, spaces[i], strlen(spaces[i])) == 0)
            return strlen(spaces[i]);
    return 0;
}

static Slice with_plain_spaces(Arena *arena, Slice text) {
    if (!text.size || (!memchr(text.data, 0xC2, text.size) && !memchr(text.data, 0xE2, text.size)))
        return text;
    char *clean = arena_alloc(arena, text.size + 1), *end = clean;
    for (size_t at = 0; at < text.size; end++) {
        size_t size = pasted_space(text, at, (char)(at ? end[-1] : '\n'));
        *end = (char)(size ? ' ' : text.data[at]);
        at += size ? size : 1;
    }
    return (Slice){clean, (size_t)(end - clean)};
}

Yaml *yaml_parse(Arena *arena, Slice text, Where start, Diags *diags) {
    text = with_plain_spaces(arena, text);
    YamlReader reader = {.arena = arena, .diags = diags, .text = text, .start = start};
    if (!yaml_parser_initialize(&reader.parser))
        out_of_memory();
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)(text.size ? text.data : ""),
                                 text.size);
    Yaml *root = NEW(arena, Yaml);
    bool ok = read_document(&reader, root);
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    return ok ? root : NULL;
}

bool yaml_fold_keys(Arena *arena, Yaml *map, Diags *diags) {
    bool ok = true, respelt = false;
    if (!map || map->kind != YAML_MAP)
        return true;
    EACH (member, map->children) {
        char *key = arena_strdup(arena, member->key);
        for (char *c = key; *c; c++)
            *c = (char)(*c == '-' || *c == ' ' ? '_' : tolower((unsigned char)*c));
        respelt |= !same(key, member->key);
        member->key = key;
    }
    Map seen = {0};
    for (size_t i = 0; respelt && i < map->children.count; i++) {
        const Yaml *member = &map->children.items[i];
        if (map_get(&seen, member->key))
            ok = diag_error(diags, member->key_where, "duplicate key `%s`: keep one of the two", member->key);
        map_put(arena, &seen, member->key, member);
    }
    return ok;
}

Yaml *yaml_get(const Yaml *map, const char *key) {
    if (map && map->kind == YAML_MAP)
        EACH (member, map->children)
            if (same(member->key, key))
                return member;
    return NULL;
}

bool yaml_is_null(const Yaml *node) {
    return !node ||
           (node->plain && (!*node->text || same(node->text, "~") || !strcasecmp(node->text, "null")));
}

bool yaml_text(const Yaml *node, const char **value, Diags *diags) {
    if (yaml_is_null(node))
        return true;
    if (node->kind != YAML_TEXT) {
        diag_error(diags, node->where, "`%s` must be text, but YAML reads a %s here",
                   node->key ? node->key : "this item", node->kind == YAML_LIST ? "list" : "map");
        diag_hint(diags, "put quotes around text that has `: ` in it or starts with a bracket");
        return false;
    }
    *value = node->text;
    return true;
}

bool yaml_flag(const Yaml *node, bool *value, Diags *diags) {
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on"};
    if (yaml_is_null(node))
        return true;
    for (size_t i = 0; node->text && i < COUNT(words); i++) {
        if (strcasecmp(node->text, words[i]) == 0) {
            *value = i % 2;
            return true;
        }
    }
    return diag_error(diags, node->where, "`%s` must be true or false", node->key ? node->key : "this item");
}

bool yaml_count(const Yaml *node, int *value, Diags *diags) {
    if (yaml_is_null(node))
        return true;
    char *end = NULL;
    long count = node->text ? strtol(node->text, &end, 10) : 0;
    if (count < 1 || count > INT_MAX || *end)
        return diag_error(diags, node->where, "`%s` must be a whole number from 1", node->key);
    *value = (int)count;
    return true;
}

YamlItems yaml_items(const Yaml *node) {
    if (yaml_is_null(node))
        return (YamlItems){0};
    return node->kind == YAML_LIST ? (YamlItems){node->children.items, node->children.count}
                                   : (YamlItems){(Yaml *)node, 1};
}

static void copy_into(Arena *arena, Yaml *copy, const Yaml *node) {
    *copy = *node;
    copy->key = arena_strdup(arena, node->key);
    copy->text = arena_strdup(arena, node->text);
    copy->children.room = node->children.count;
    copy->children.items = NEW_ARRAY(arena, Yaml, node->children.count);
    for (size_t i = 0; i < node->children.count; i++)
        copy_into(arena, &copy->children.items[i], &node->children.items[i]);
}

Yaml *yaml_copy(Arena *arena, const Yaml *node) {
    Yaml *copy = NEW(arena, Yaml);
    copy_into(arena, copy, node);
    return copy;
}
