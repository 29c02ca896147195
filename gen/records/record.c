/* A record's text and its checksum.
 *
 * The checksum is the last member, and is the SHA-256 of all the text before it. So a file as Assay wrote it
 * is checked without a second pass, which saves a third of the time; only one that a tool has reformatted is
 * written out again to be checked.
 */
#include "records/json.h"

#include <ctype.h>
#include <stdlib.h>

#define BEFORE_SUM ",\n  \"checksum\": \""
#define AFTER_SUM "\"\n}\n"

enum { SUM_LENGTH = sizeof(Digest) - 1, LONGEST_MACHINE = 96, MOST_VALUES = 2000000 };

char *machine_name(Arena *arena, const char *device) {
    char *name = arena_alloc(arena, strlen(device) + sizeof "device"), *end = name;
    for (const char *c = device; *c && end < name + LONGEST_MACHINE;) {
        size_t length = 0;
        while (isalnum((unsigned char)c[length]) && length < LONGEST_MACHINE)
            length++;
        if (length && !(length == strlen("nvidia") && strncasecmp(c, "nvidia", length) == 0)) {
            if (end > name)
                *end++ = '-';
            for (size_t i = 0; i < length; i++)
                *end++ = (char)tolower((unsigned char)c[i]);
        }
        c += length ? length : 1;
    }
    return !*name || same(name, STATIC_MACHINE) ? arena_strdup(arena, "device") : name;
}

bool record_is_early(const Record *record) {
    return record->revision < 2;
}

const Input *inputs_find(const Inputs *inputs, const char *path) {
    EACH (input, *inputs)
        if (same(input->path, path))
            return input;
    return NULL;
}

static int by_path(const void *a, const void *b) {
    return strcmp(((const Input *)a)->path, ((const Input *)b)->path);
}

void inputs_sort(Record *record) {
    if (record->inputs.count)
        qsort(record->inputs.items, record->inputs.count, sizeof(Input), by_path);
}

/* Appends the canonical text up to where the checksum goes, and gives the checksum. */
static Digest add_body(Buf *out, const json_t *json) {
    char *text = json_dumps(json, JSON_INDENT(2) | JSON_REAL_PRECISION(JSON_DIGITS));
    if (!text)
        out_of_memory();
    Slice body = {text, strlen(text) - strlen("\n}")};
    Digest sum = digest_of(body);
    buf_add(out, body.data, body.size);
    free(text);
    return sum;
}

void record_format(Buf *out, const Record *record) {
    json_t *json = record_encode(record);
    Digest sum = add_body(out, json);
    buf_printf(out, BEFORE_SUM "%s" AFTER_SUM, sum.hex);
    json_decref(json);
}

static bool is_whole_as_written(Slice text) {
    size_t tail = strlen(BEFORE_SUM) + SUM_LENGTH + strlen(AFTER_SUM);
    if (text.size < tail)
        return false;
    Slice body = {text.data, text.size - tail};
    const char *sum = text.data + body.size + strlen(BEFORE_SUM);
    return slice_is((Slice){text.data + body.size, strlen(BEFORE_SUM)}, BEFORE_SUM) &&
           slice_is((Slice){sum + SUM_LENGTH, strlen(AFTER_SUM)}, AFTER_SUM) &&
           slice_is((Slice){sum, SUM_LENGTH}, digest_of(body).hex);
}

/* Whether the file holds the same members as the canonical text that its checksum belongs to. */
static bool is_whole_reformatted(Slice text, const Record *record) {
    json_t *json = json_loadb(text.data, text.size, JSON_REJECT_DUPLICATES, NULL),
           *canonical = record_encode(record);
    Buf body = {0};
    json_object_set_new(canonical, "checksum", json_string(add_body(&body, canonical).hex));
    bool whole = json_equal(json, canonical);
    buf_free(&body);
    json_decref(canonical);
    json_decref(json);
    return whole;
}

static const char *find_text(Slice text, const char *part) {
    return text.size ? memmem(text.data, text.size, part, strlen(part)) : NULL;
}

static const char *describe_syntax(Arena *arena, Slice text) {
    if (find_text(text, "<<<<<<< "))
        return "it holds a merge conflict";
    json_error_t error = {0};
    json_t *json = json_loadb(text.data, text.size, 0, &error);
    json_decref(json);
    if (json)
        return "it nests too deeply";
    if (json_error_code(&error) == json_error_premature_end_of_input)
        return "it is cut short";
    return arena_printf(arena, "it is not valid JSON at line %d", error.line);
}

/* A parsed value takes up to thirty times the memory of its text, so their count is bounded first. */
static bool has_too_many_values(Slice text) {
    size_t count = 0;
    for (size_t i = 0; text.size > MOST_VALUES && i < text.size; i++)
        count += text.data[i] == ',' || text.data[i] == '{' || text.data[i] == '[';
    return count > MOST_VALUES;
}

RecordState record_parse(Arena *arena, Slice text, const Record *other, Record **record, const char **why) {
    *record = NULL;
    if (has_too_many_values(text)) {
        *why = arena_printf(arena, "it passes the limit of %d values", MOST_VALUES);
        return RECORD_DAMAGED;
    }
    bool whole = is_whole_as_written(text);
    if (!whole)
        text = text_normalize(arena, text);
    const JsonNode *json = json_tree_read(arena, text, other ? other->json : NULL);
    if (!json) {
        *why = describe_syntax(arena, text);
        return RECORD_DAMAGED;
    }
    long long format = json_tree_number(json_tree_get(json, "format")).whole;
    if (format > RECORD_FORMAT) {
        *why =
            arena_printf(arena, "it has format %lld, and this Assay knows format %d", format, RECORD_FORMAT);
        return RECORD_NEWER;
    }
    Record *found = NEW(arena, Record);
    const char *fault = format == RECORD_FORMAT ? record_decode(arena, json, other, found) : "format";
    if (fault || !(whole || is_whole_reformatted(text, found))) {
        *why = whole ? arena_printf(arena, "its `%s` is not valid", fault)
                     : "its content does not match its checksum";
        return RECORD_DAMAGED;
    }
    *record = found;
    return RECORD_FRESH;
}

/* Parsing only the head saves a quarter of a run in which some table lacks a record. */
bool record_peek(Arena *arena, Slice text, Digest *plan, GpuFacts *gpu) {
    const char *results = find_text(text, ",\n  \"results\"");
    Slice head = {text.data, results ? (size_t)(results - text.data) : 0};
    if (find_text(head, "\"plan\"") && find_text(head, "\"machine\""))
        text = slice(arena_printf(arena, "%.*s}", (int)head.size, head.data));
    const JsonNode *json =
        has_too_many_values(text) ? NULL : json_tree_read(arena, text_normalize(arena, text), NULL);
    const char *hash = json_tree_text(json_tree_get(json, "plan"));
    const JsonNode *machine = json_tree_get(json, "machine");
    snprintf(plan->hex, sizeof plan->hex, "%s", hash ? hash : "");
    *gpu = facts_decode(arena, machine);
    return hash != NULL;
}
