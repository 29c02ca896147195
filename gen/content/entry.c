#include "content/reader.h"

#include "base/watchdog.h"
#include "content/keys.h"
#include "content/textfile.h"

#include <errno.h>
#include <strings.h>

static bool is_rule(Slice line, const char *rule) {
    return line.size >= 3 && line.data[0] == rule[0] && slice_is(slice_trim(line), rule);
}

/* Gives 0, or the line at which the front matter is missing (negative) or opens without closing. */
static int split(Slice text, EntryParts *parts) {
    Slice rest = text, line = {0};
    int number = 1;
    while (slice_next(&rest, '\n', &line) && !slice_trim(line).size)
        number++;
    if (!is_rule(line, "---"))
        return -number;
    *parts = (EntryParts){.yaml = rest, .yaml_line = number + 1};
    for (int at = number + 1; slice_next(&rest, '\n', &line); at++) {
        if (is_rule(line, "---") || is_rule(line, "...")) {
            parts->yaml.size = (size_t)(line.data - parts->yaml.data);
            parts->body = rest;
            parts->body_line = at + 1;
            return 0;
        }
    }
    return number;
}

Yaml *entry_front_matter(Arena *arena, const char *path, Slice text, EntryParts *parts, Diags *diags) {
    *parts = (EntryParts){0};
    if (!check_text(text, path, diags))
        return NULL;
    int line = split(text, parts);
    if (line < 0) {
        diag_error(diags, (Where){path, 1, 1},
                   "an entry must start with front matter that gives its `title`");
        diag_hint(diags, "start the file with these three lines:\n---\ntitle: What is a warp?\n---");
    } else if (line > 0) {
        diag_error(diags, (Where){path, line, 1}, "the front matter is never closed");
        diag_hint(diags, "end it with a line that has only ---");
    }
    IndentedKeys indented = {0};
    Yaml *map =
        line ? NULL : keys_parse(arena, parts->yaml, (Where){path, parts->yaml_line, 1}, &indented, diags);
    return map && check_indented_fields(&indented, diags) ? map : NULL;
}

static bool is_line_of(const Yaml *front_matter, const char *key, int line) {
    const Yaml *member = yaml_get(front_matter, key);
    /* In brackets a line can hold other keys too. A value that ends in column 1 ended on the line before. */
    return member && !front_matter->flow && line >= member->key_where.line &&
           line <= member->end_line - (member->end_column == 1);
}

Digest entry_digest(Slice text, const Yaml *front_matter) {
    EntryParts parts = {0};
    Buf sealed = {0};
    split(text, &parts);
    int number = parts.yaml_line;
    for (Slice rest = parts.yaml, line; slice_next(&rest, '\n', &line); number++) {
        if (is_line_of(front_matter, "seal", number) || is_line_of(front_matter, "draft", number))
            continue;
        buf_add(&sealed, line.data, line.size);
        buf_putc(&sealed, '\n');
    }
    buf_puts(&sealed, "---\n");
    while (parts.body.size && parts.body.data[parts.body.size - 1] == '\n')
        parts.body.size--;
    buf_add(&sealed, parts.body.data, parts.body.size);
    Digest digest = digest_of(buf_slice(&sealed));
    buf_free(&sealed);
    return digest;
}

void report_lint(EntryReader *reader, Lint lint, Where where) {
    const LintRule *rule = &lint_rules[lint];
    if (lint)
        diag_add(reader->diags, &(Diag){rule->severity, where, rule->message, rule->hint});
}

/* The titles of rows and columns. */
static void check_titles(EntryReader *reader, const Yaml *list) {
    if (!list)
        return;
    EACH (item, list->children)
        EACH (member, item->children)
            if (member->text && member->key && strcasecmp(member->key, "title") == 0)
                report_lint(reader, lint_plain_field(member->text), member->where);
}

bool read_block(EntryReader *reader, const char *name, Slice text, Where where) {
    IndentedKeys indented = {0};
    Yaml *yaml = keys_parse(reader->scratch, text, (Where){where.file, where.line + 1, where.column},
                            &indented, reader->diags);
    check_titles(reader, yaml_get(yaml, "rows"));
    check_titles(reader, yaml_get(yaml, "columns"));
    EACH (other, reader->entry->blocks)
        if (same(other->name, name))
            return diag_error(reader->diags, where, "the table on line %d is also named `%s`",
                              other->where.line, name);
    Block block = {arena_strdup(reader->arena, name), where, yaml ? yaml_copy(reader->arena, yaml) : NULL,
                   .caption = read_prose_value(reader, yaml_get(yaml, "caption"), PROSE_LINE)};
    EACH (line, indented) {
        line->key = arena_strdup(reader->arena, line->key);
        PUSH(reader->arena, &block.indented, *line);
    }
    PUSH(reader->arena, &reader->entry->blocks, block);
    map_put(reader->scratch, &reader->ids, table_id(reader->scratch, name), NEW(reader->scratch, int));
    return true;
}

const char *table_id(Arena *arena, const char *name) {
    return concat(arena, "table-", name);
}

static Entry *new_entry(Arena *arena, const EntryFile *file) {
    Entry *entry = NEW(arena, Entry);
    *entry = (Entry){.path = file->path, .slug = file->slug};
    return entry;
}

static Entry *parse(const Project *project, Arena *arena, Arena *scratch, const EntryFile *file, Slice bytes,
                    Diags *diags) {
    Entry *entry = new_entry(arena, file);
    EntryReader reader = {project, entry, arena, scratch, .diags = diags};
    watchdog_start(entry->path, "parse");
    Slice text = text_normalize(scratch, bytes);
    EntryParts parts;
    const Yaml *front_matter = entry_front_matter(scratch, entry->path, text, &parts, diags);
    if (front_matter)
        read_fields(&reader, front_matter);
    if (entry->seal)
        entry->sealed_digest = entry_digest(text, front_matter);
    if (parts.body.size)
        entry->body = read_prose(&reader, parts.body, (Where){entry->path, parts.body_line, 1}, PROSE_BODY);
    LIST_MOVE(arena, &entry->links);
    watchdog_stop();
    return entry;
}

Entry *entry_parse(const Project *project, Arena *arena, const EntryFile *file, Slice bytes, Diags *diags) {
    Arena *scratch = arena_new();
    Entry *entry = parse(project, arena, scratch, file, bytes, diags);
    arena_free(scratch);
    return entry;
}

Entry *entry_load(const Project *project, Arena *arena, const EntryFile *file, Diags *diags) {
    Arena *scratch = arena_new();
    Slice bytes;
    int error = project_read(project, scratch, file->path, LARGEST_ENTRY, &bytes);
    if (error == EFBIG)
        diag_error(diags, IN_FILE(file->path), "this entry is over the limit of %d MiB", LARGEST_ENTRY >> 20);
    else if (error)
        diag_error(diags, IN_FILE(file->path), "cannot read this entry: %s", project_strerror(error));
    Entry *entry = error ? new_entry(arena, file) : parse(project, arena, scratch, file, bytes, diags);
    arena_free(scratch);
    return entry;
}
