/* Reading a record's members. A checksum stops accidents, not forgery, so every member is checked here, and
 * later stages may trust whatever record.h promises. */
#include "base/path.h"
#include "records/json.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Far above any real count, and low enough that no sum of them overflows. */
#define LARGEST_COUNT (INT64_C(1) << 48)
#define LARGEST_FACT (INT64_C(1000000000000000) - 1)

enum { MOST_OPCODES = 4096, MOST_OUTPUTS = 1024, LARGEST_LINE = 1 << 28 };

typedef struct {
    Arena *arena;
    const char *fault; /* the first member that is wrong */
} Decoder;

typedef enum { OPTIONAL, REQUIRED } Presence;

static void require(Decoder *decoder, bool holds, const char *key) {
    if (!holds && !decoder->fault)
        decoder->fault = key;
}

static const JsonNode *member(Decoder *decoder, const JsonNode *object, const char *key, JsonKind kind,
                              Presence presence) {
    const JsonNode *value = json_tree_get(object, key);
    bool fits = value && value->kind == kind;
    require(decoder, fits || (!value && presence == OPTIONAL), key);
    return fits ? value : NULL;
}

static const char *get_text(Decoder *decoder, const JsonNode *object, const char *key, Presence presence) {
    const char *text = json_tree_text(member(decoder, object, key, NODE_STRING, presence));
    return text ? text : presence == REQUIRED ? "" : NULL;
}

static Number decode_number(Decoder *decoder, const JsonNode *value, const char *key) {
    if (!value || value->kind == NODE_NULL)
        return (Number){0};
    if (value->kind == NODE_NUMBER)
        return value->number;
    const char *text = json_tree_text(value) ? json_tree_text(value) : "";
    char *end;
    Number number = number_whole(strtoll(text, &end, 10));
    if (*end)
        number = number_real(strtod(text, &end));
    require(decoder, *text && !*end, key);
    return number;
}

static Number get_number(Decoder *decoder, const JsonNode *object, const char *key) {
    return decode_number(decoder, json_tree_get(object, key), key);
}

/* A number from 0 to `most`, or none. */
static Number get_bounded(Decoder *decoder, const JsonNode *object, const char *key, double most) {
    Number number = get_number(decoder, object, key);
    require(decoder, number.real >= 0 && number.real <= most, key);
    return number;
}

static int64_t decode_count(Decoder *decoder, const JsonNode *value, const char *key, int64_t most) {
    Number count = json_tree_number(value);
    require(decoder, count.kind == NUMBER_WHOLE && count.whole >= 0 && count.whole <= most, key);
    return decoder->fault ? 0 : count.whole;
}

static int64_t get_count(Decoder *decoder, const JsonNode *object, const char *key, Presence presence) {
    const JsonNode *value = json_tree_get(object, key);
    return value || presence == REQUIRED ? decode_count(decoder, value, key, LARGEST_COUNT) : 0;
}

static Digest decode_digest(Decoder *decoder, const JsonNode *value, const char *key) {
    Digest digest = {0};
    const char *text = json_tree_text(value);
    require(decoder,
            text && strspn(text, "0123456789abcdef") == sizeof digest.hex - 1 && !text[sizeof digest.hex - 1],
            key);
    if (text && !decoder->fault)
        memcpy(digest.hex, text, sizeof digest.hex);
    return digest;
}

/* The stored metrics that need SASS, or those that do not. A loop has only those marked for loops. */
static NamedValues get_metrics(Decoder *decoder, const JsonNode *object, unsigned sass, unsigned traits) {
    NamedValues values = {0};
    for (const Metric *metric = metrics; metric->name; metric++) {
        if (metric->combination == COMPUTED || (metric->needs & NEEDS_SASS) != sass ||
            traits & ~metric->traits)
            continue;
        Number value = metric->traits & METRIC_REQUIRED
                           ? number_whole(get_count(decoder, object, metric->name, REQUIRED))
                           : get_bounded(decoder, object, metric->name,
                                         metric->traits & METRIC_PERCENT ? 1 : LARGEST_COUNT);
        if (value.kind)
            PUSH(decoder->arena, &values, (NamedValue){metric->name, value});
    }
    return values;
}

static void decode_counts(Decoder *decoder, const JsonNode *object, bool is_loop, Counts *counts) {
    counts->values = get_metrics(decoder, object, NEEDS_SASS, is_loop ? METRIC_IN_LOOPS : 0);
    const JsonNode *part = member(decoder, object, "opcodes", NODE_OBJECT, REQUIRED);
    require(decoder, !part || part->count <= MOST_OPCODES, "opcodes");
    EACH_JSON (item, part)
        PUSH(decoder->arena, &counts->opcodes,
             (NamedValue){item->key, number_whole(decode_count(decoder, item, "opcodes", LARGEST_COUNT))});
    part = is_loop ? NULL : member(decoder, object, "loops", NODE_ARRAY, OPTIONAL);
    EACH_JSON (item, part)
        decode_counts(decoder, item, true, APPEND(decoder->arena, &counts->loops));
}

static const char *get_lines(Decoder *decoder, const JsonNode *object, const char *key) {
    const JsonNode *lines = member(decoder, object, key, NODE_ARRAY, OPTIONAL);
    Buf text = {0};
    EACH_JSON (line, lines) {
        require(decoder, json_tree_text(line), key);
        buf_puts(&text, line == lines->first ? "" : "\n");
        buf_puts(&text, json_tree_text(line) ? json_tree_text(line) : "");
    }
    return lines ? buf_finish(&text, decoder->arena) : NULL;
}

/* `address|line|loop|label|text` */
static void decode_instruction(Decoder *decoder, const JsonNode *value, ListedInstruction *instruction) {
    char *rest = arena_strdup(decoder->arena, json_tree_text(value) ? json_tree_text(value) : "");
    unsigned long numbers[3];
    for (size_t i = 0; i < COUNT(numbers); i++) {
        numbers[i] = strtoul(rest, &rest, i ? 10 : 16);
        require(decoder, *rest == '|' && numbers[i] <= (i ? LARGEST_LINE : UINT32_MAX), "sass");
        rest += *rest == '|';
    }
    const char *label = strsep(&rest, "|");
    require(decoder, rest != NULL, "sass");
    *instruction = (ListedInstruction){(uint32_t)numbers[0], *label ? label : NULL, rest, (int)numbers[1],
                                       (int)numbers[2]};
}

static bool is_project_path(Decoder *decoder, const char *path) {
    return *path && same(path_clean(decoder->arena, path), path);
}

static void decode_listing(Decoder *decoder, const JsonNode *object, Listing *listing) {
    listing->kernel = get_text(decoder, object, "kernel", REQUIRED);
    listing->file = get_text(decoder, object, "file", OPTIONAL);
    require(decoder, !listing->file || is_project_path(decoder, listing->file), "file");
    listing->first_line = (int)get_bounded(decoder, object, "first_line", LARGEST_LINE).whole;
    listing->source = get_lines(decoder, object, "source");
    listing->ptx = get_lines(decoder, object, "ptx");
    const JsonNode *sass = member(decoder, object, "sass", NODE_ARRAY, OPTIONAL);
    EACH_JSON (item, sass)
        decode_instruction(decoder, item, APPEND(decoder->arena, &listing->sass));
}

static Timing decode_timing(Decoder *decoder, const JsonNode *object) {
    const double longest = 1e12;
    Timing timing = {.samples =
                         (int)decode_count(decoder, json_tree_get(object, "samples"), "samples", INT_MAX),
                     .median = get_bounded(decoder, object, "median_ms", longest).real,
                     .lower_quartile = get_bounded(decoder, object, "lower_quartile_ms", longest).real,
                     .upper_quartile = get_bounded(decoder, object, "upper_quartile_ms", longest).real};
    require(decoder,
            timing.samples > 0 && timing.median > 1 / longest && timing.lower_quartile <= timing.median &&
                timing.median <= timing.upper_quartile,
            "timing");
    return timing;
}

static Comparison decode_comparison(Decoder *decoder, const JsonNode *object) {
    Comparison comparison = {.made = true,
                             .elements = get_count(decoder, object, "elements", REQUIRED),
                             .differ = get_count(decoder, object, "differ", REQUIRED),
                             .first = get_count(decoder, object, "first", OPTIONAL),
                             .max_abs = get_number(decoder, object, "max_abs"),
                             .max_ulp = get_number(decoder, object, "max_ulp"),
                             .zeros_pass =
                                 member(decoder, object, "zeros_pass", NODE_TRUE, OPTIONAL) != NULL};
    require(decoder, comparison.differ <= comparison.elements, "differ");
    return comparison;
}

static void decode_output(Decoder *decoder, const JsonNode *object, Output *output) {
    output->length = get_count(decoder, object, "length", REQUIRED);
    output->unwritten = get_count(decoder, object, "unwritten", REQUIRED);
    const JsonNode *values = member(decoder, object, "values", NODE_ARRAY, OPTIONAL);
    EACH_JSON (item, values)
        PUSH(decoder->arena, &output->values, decode_number(decoder, item, "values"));
    require(decoder,
            !values ||
                (output->length <= LARGEST_RECORDED_OUTPUT && (size_t)output->length == output->values.count),
            "values");
}

/* `count` numbers that are not negative, with `separator` between them. */
static void decode_fields(Decoder *decoder, const JsonNode *value, const char *key, char separator,
                          double *fields, size_t count) {
    char *rest = arena_strdup(decoder->arena, json_tree_text(value) ? json_tree_text(value) : "");
    for (size_t i = 0; i < count; i++) {
        size_t size = strspn(rest, "0123456789.");
        bool ends = size && rest[size] == (i + 1 < count ? separator : '\0');
        rest[ends ? size : 0] = '\0';
        fields[i] = strtod(rest, NULL);
        require(decoder, ends && fields[i] <= UINT32_MAX, key);
        fields[i] = decoder->fault ? 0 : fields[i];
        rest += ends && i + 1 < count ? size + 1 : 0;
    }
}

static void get_extents(Decoder *decoder, const JsonNode *object, const char *key, uint32_t extents[3]) {
    double fields[3];
    decode_fields(decoder, json_tree_get(object, key), key, 'x', fields, COUNT(fields));
    for (size_t i = 0; i < COUNT(fields); i++)
        extents[i] = (uint32_t)fields[i];
}

static void decode_operation(Decoder *decoder, const JsonNode *object, Operation *operation) {
    const char *kind = get_text(decoder, object, "kind", REQUIRED);
    while (operation->kind + 1 < OPERATION_KINDS && !same(kind, operation_kinds[operation->kind]))
        operation->kind++;
    require(decoder, same(kind, operation_kinds[operation->kind]), "kind");
    operation->count = get_count(decoder, object, "count", REQUIRED);
    operation->bytes = get_count(decoder, object, "bytes", OPTIONAL);
    if (operation->kind != OPERATION_KERNEL)
        return;
    operation->name = get_text(decoder, object, "name", REQUIRED);
    get_extents(decoder, object, "grid", operation->shape.grid);
    get_extents(decoder, object, "block", operation->shape.block);
    operation->shape.shared =
        (uint32_t)decode_count(decoder, json_tree_get(object, "shared"), "shared", INT_MAX);
    operation->regs = (int)decode_count(decoder, json_tree_get(object, "regs"), "regs", INT_MAX);
    operation->library = member(decoder, object, "library", NODE_TRUE, OPTIONAL) != NULL;
}

static void decode_activity(Decoder *decoder, const JsonNode *result, Activity *activity) {
    const JsonNode *part = member(decoder, result, "ran", NODE_ARRAY, OPTIONAL);
    activity->traced = part;
    EACH_JSON (item, part)
        decode_operation(decoder, item, APPEND(decoder->arena, &activity->operations));
    part = member(decoder, result, "timeline", NODE_ARRAY, OPTIONAL);
    require(decoder, !part || part->count <= LONGEST_TIMELINE, "timeline");
    EACH_JSON (item, part) {
        double fields[4]; /* `operation|stream|start|end` */
        decode_fields(decoder, item, "timeline", '|', fields, COUNT(fields));
        require(decoder,
                fields[0] < (double)activity->operations.count && fields[1] < LONGEST_TIMELINE &&
                    fields[2] <= fields[3],
                "timeline");
        if (!decoder->fault)
            PUSH(decoder->arena, &activity->timeline,
                 (TimelineItem){(int)fields[0], (int)fields[1], fields[2], fields[3]});
    }
}

static Strings get_strings(Decoder *decoder, const JsonNode *object, const char *key) {
    const JsonNode *array = member(decoder, object, key, NODE_ARRAY, OPTIONAL);
    Strings strings = {0};
    EACH_JSON (item, array) {
        require(decoder, json_tree_text(item), key);
        PUSH(decoder->arena, &strings, json_tree_text(item));
    }
    return strings;
}

typedef struct {
    const JsonNode *object; /* NULL if there is no such result */
    const Result *result;
} DecodedResult;

/* The one of two earlier results whose member is this very one, or NULL. */
static const Result *sharer_of(const JsonNode *part, const DecodedResult earlier[2]) {
    for (size_t i = 0; i < 2 && json_tree_first(part); i++)
        if (json_tree_first(json_tree_get(earlier[i].object, part->key)) == part->first)
            return earlier[i].result;
    return NULL;
}

static void decode_result(Decoder *decoder, const JsonNode *object, bool timed,
                          const DecodedResult earlier[2], Result *result) {
    result->row = get_text(decoder, object, "row", REQUIRED);
    result->point = get_text(decoder, object, "point", OPTIONAL);
    result->arch = get_text(decoder, object, "arch", OPTIONAL);
    result->flags = get_text(decoder, object, "flags", OPTIONAL);
    result->code = get_text(decoder, object, "code", OPTIONAL);
    result->values = get_metrics(decoder, object, 0, 0);
    result->host_bound = member(decoder, object, "host_bound", NODE_TRUE, OPTIONAL) != NULL;
    decode_activity(decoder, object, &result->activity);
    const JsonNode *part;
    if ((part = member(decoder, object, "timing", NODE_OBJECT, timed ? REQUIRED : OPTIONAL)))
        result->timing = decode_timing(decoder, part);
    if ((part = member(decoder, object, "comparison", NODE_OBJECT, OPTIONAL)))
        result->comparison = decode_comparison(decoder, part);
    part = member(decoder, object, "counts", NODE_OBJECT, timed ? OPTIONAL : REQUIRED);
    const Result *sharer = sharer_of(part, earlier);
    if (sharer) {
        result->counts = sharer->counts;
    } else if (part) {
        Counts *counts = NEW(decoder->arena, Counts);
        decode_counts(decoder, part, false, counts);
        result->counts = counts;
    }
    part = member(decoder, object, "outputs", NODE_OBJECT, OPTIONAL);
    require(decoder, !part || part->count <= MOST_OUTPUTS, "outputs");
    EACH_JSON (item, part) {
        Output *output = APPEND(decoder->arena, &result->outputs);
        output->name = item->key;
        decode_output(decoder, item, output);
    }
    part = member(decoder, object, "counters", NODE_OBJECT, OPTIONAL);
    EACH_JSON (item, part)
        PUSH(decoder->arena, &result->counters,
             (NamedValue){item->key, decode_number(decoder, item, "counters")});
    part = member(decoder, object, "listings", NODE_ARRAY, OPTIONAL);
    if ((sharer = sharer_of(part, earlier)))
        result->listings = sharer->listings;
    else
        EACH_JSON (item, part)
            decode_listing(decoder, item, APPEND(decoder->arena, &result->listings));
}

static void decode_results(Decoder *decoder, const JsonNode *array, bool timed, const Record *other,
                           Record *record) {
    const JsonNode *before = NULL,
                   *counterpart = other ? json_tree_first(json_tree_get(other->json, "results")) : NULL;
    for (const JsonNode *item = json_tree_first(array); item && !decoder->fault; item = item->next) {
        size_t index = record->results.count;
        Result *result = APPEND(decoder->arena, &record->results);
        DecodedResult earlier[] = {{counterpart, counterpart ? &other->results.items[index] : NULL},
                                   {before, before ? result - 1 : NULL}};
        decode_result(decoder, item, timed, earlier, result);
        before = item;
        counterpart = counterpart ? counterpart->next : NULL;
    }
}

static void decode_machine(Decoder *decoder, const JsonNode *object, Machine *machine) {
    machine->name = get_text(decoder, object, "name", REQUIRED);
    require(decoder,
            *machine->name && !machine->name[strspn(machine->name, "abcdefghijklmnopqrstuvwxyz0123456789-")],
            "name");
    machine->device =
        get_text(decoder, object, "device", same(machine->name, STATIC_MACHINE) ? OPTIONAL : REQUIRED);
    machine->arch = get_text(decoder, object, "arch", OPTIONAL);
    machine->driver = get_text(decoder, object, "driver", OPTIONAL);
    machine->cpu = member(decoder, object, "cpu", NODE_TRUE, OPTIONAL) != NULL;
    for (const Fact *fact = gpu_facts; fact->name; fact++)
        if (fact->kind != FACT_DERIVED && json_tree_get(object, fact->name))
            fact_set(&machine->gpu, fact,
                     decode_count(decoder, json_tree_get(object, fact->name), fact->name, LARGEST_FACT));
    facts_derive(&machine->gpu, machine->device, machine->arch);
}

GpuFacts facts_decode(Arena *arena, const JsonNode *json) {
    Machine machine = {0};
    decode_machine(&(Decoder){.arena = arena}, json, &machine);
    return machine.gpu;
}

const char *record_decode(Arena *arena, const JsonNode *json, const Record *other, Record *record) {
    Decoder state = {.arena = arena}, *decoder = &state;
    record->json = json;
    decode_machine(decoder, member(decoder, json, "machine", NODE_OBJECT, REQUIRED), &record->machine);
    bool timed = !same(record->machine.name, STATIC_MACHINE);
    const char *language = get_text(decoder, json, "language", REQUIRED);
    require(decoder, language_find(language, &record->language), "language");
    record->toolkit = get_text(decoder, json, "toolkit", OPTIONAL);
    record->captured =
        date_parse(get_text(decoder, json, "captured", REQUIRED), NOWHERE, &(Diags){.arena = arena});
    require(decoder, record->captured != NO_DATE, "captured");
    record->timer = get_text(decoder, json, "timer", timed ? REQUIRED : OPTIONAL);
    record->floor_ms = get_bounded(decoder, json, "floor_ms", INT_MAX);
    record->warm_cache = same(get_text(decoder, json, "cache", OPTIONAL), "warm");
    record->plan = decode_digest(decoder, json_tree_get(json, "plan"), "plan");
    record->notes = get_strings(decoder, json, "notes");
    record->libraries = get_strings(decoder, json, "libraries");
    record->packages = get_strings(decoder, json, "packages");
    const JsonNode *part = member(decoder, json, "inputs", NODE_OBJECT, REQUIRED);
    EACH_JSON (item, part) {
        require(decoder, is_project_path(decoder, item->key), "inputs");
        PUSH(arena, &record->inputs, (Input){item->key, decode_digest(decoder, item, "inputs")});
    }
    inputs_sort(record);
    part = member(decoder, json, "also_found", NODE_OBJECT, OPTIONAL);
    EACH_JSON (item, part) {
        Input *file = APPEND(arena, &record->also_found);
        file->path = item->key;
        if (item->kind != NODE_NULL)
            file->digest = decode_digest(decoder, item, "also_found");
    }
    record->revision = (int)get_bounded(decoder, json, "revision", INT_MAX).whole;
    part = member(decoder, json, "conditions", NODE_OBJECT, OPTIONAL);
    record->conditions =
        (Conditions){get_text(decoder, part, "host_cpu", OPTIONAL), get_text(decoder, part, "link", OPTIONAL),
                     get_bounded(decoder, part, "sm_clock", LARGEST_COUNT)};
    decode_results(decoder, member(decoder, json, "results", NODE_ARRAY, REQUIRED), timed, other, record);
    require(decoder, record->results.count > 0, "results");
    return decoder->fault;
}
