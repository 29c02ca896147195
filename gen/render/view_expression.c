/* A live value or a claim as templates see it, with the figures that it read and the way to their cells. */
#include "render/views.h"

#include "evidence/note.h"

Value code_text_value(const RenderContext *ctx, const char *text) {
    bool may_name = text && ctx->view->evidence->reads_other_entries && strstr(text, "entry");
    return may_name && !ctx->site->preview ? NIL : text_value(text);
}

const char *short_device(const char *device) {
    return starts_with(device, "NVIDIA ") ? device + strlen("NVIDIA ") : device;
}

/* Where an expression's numbers came from, as assets/site.js.d/40-notes.js shows it. */
typedef struct {
    const char *lines;
    const char *links; /* an address or `-` for each line, with spaces between */
    const char *cell;  /* the first of those addresses */
} Origin;

typedef struct {
    RenderContext *ctx;
    Buf lines, links;
    const char *cell;
} OriginWriter;

static void add_line(OriginWriter *writer, const char *link, char *text) {
    for (char *c = text; (c = strpbrk(c, "\n\r"));)
        *c = ' ';
    bool first = !writer->links.size;
    buf_concat(&writer->lines, first ? "" : "\n", text);
    buf_concat(&writer->links, first ? "" : " ", link ? link : "-");
    writer->cell = writer->cell ? writer->cell : link;
}

#define ADD_LINE(writer, link, ...) add_line(writer, link, concat((writer)->ctx->arena, __VA_ARGS__))

static void add_machines(OriginWriter *writer, const Outcome *outcome, bool holds) {
    Arena *arena = writer->ctx->arena;
    Strings devices = {0};
    EACH (machine, outcome->machines)
        if (machine->holds == holds)
            PUSH(arena, &devices, short_device(machine->device));
    if (devices.count)
        ADD_LINE(writer, NULL, holds ? "It holds on " : "It does not hold on ",
                 strings_join(arena, &devices, holds ? " and " : " or "), ".");
}

/* NULL if the reading's entry has no page. */
static const Card *card_of(const RenderContext *ctx, const NotedReading *reading) {
    if (!reading->slug)
        return ctx->view->card;
    Target target = catalog_resolve_slug(ctx->site->catalog, reading->slug);
    return target.kind == TARGET_PAGE ? target.card : NULL;
}

static void add_heading(OriginWriter *writer, const NotedReading *reading, const Card *card) {
    bool elsewhere = card && card != writer->ctx->view->card, dated = reading->captured != NO_DATE;
    ADD_LINE(writer, NULL, arena_printf(writer->ctx->arena, "Table %d", reading->table_number),
             elsewhere ? " of " : "", elsewhere ? card->term : "", reading->device ? " · " : "",
             reading->device ? short_device(reading->device) : "", dated ? " · " : "",
             date_iso(reading->captured).text);
}

/* NULL unless a cell shows the reading. */
static const char *cell_url(RenderContext *ctx, const NotedReading *reading, const Card *card) {
    if (!card || !reading->machine || reading->line < 0 || reading->column < 0)
        return NULL;
    const char *id =
        arena_printf(ctx->arena, "%s.%d.%d", grid_id(ctx->arena, reading->table, reading->machine),
                     reading->line + 1, reading->column + 1);
    Value url = url_value(ctx, card->page, id);
    return arena_copy(ctx->arena, url.data, url.size);
}

static bool same_grid(const NotedReading *a, const NotedReading *b) {
    return same(a->slug, b->slug) && same(a->table, b->table) && same(a->machine, b->machine);
}

/* The readings of one table on one machine stand together, under its name. */
static void add_readings(OriginWriter *writer, const Outcome *outcome) {
    EACH (first, outcome->readings) {
        const NotedReading *earliest = outcome->readings.items;
        while (!same_grid(earliest, first))
            earliest++;
        if (earliest != first)
            continue;
        const Card *card = card_of(writer->ctx, first);
        add_heading(writer, first, card);
        EACH (reading, outcome->readings)
            if (same_grid(reading, first))
                ADD_LINE(writer, cell_url(writer->ctx, reading, card), reading->label, ":\t", reading->text);
    }
}

static Value origin_field(const FieldQuery *query) {
    const Origin *origin = query->data;
    FIELD("lines", text_value(origin->lines));
    FIELD("links", text_value(origin->links));
    FIELD("cell", text_value(origin->cell));
    return NO_FIELD;
}

static Value origin_value(RenderContext *ctx, const Outcome *outcome) {
    static const Class origin_class = {"an origin", origin_field};
    Origin *origin = NEW(ctx->arena, Origin);
    if (outcome->readings.count && outcome->state != OUTCOME_UNMEASURED) {
        OriginWriter writer = {.ctx = ctx};
        add_machines(&writer, outcome, true);
        add_machines(&writer, outcome, false);
        if (outcome->state == OUTCOME_STALE)
            ADD_LINE(&writer, NULL, "These numbers are out of date.");
        add_readings(&writer, outcome);
        if (outcome->more_readings)
            ADD_LINE(&writer, NULL, "It reads further values too.");
        *origin = (Origin){buf_finish(&writer.lines, ctx->arena), buf_finish(&writer.links, ctx->arena),
                           ctx->in_link ? NULL : writer.cell};
    } else {
        origin->lines = outcome_note(ctx->arena, outcome);
    }
    return object_value(&origin_class, origin, NULL);
}

Value expression_field(const FieldQuery *query) {
    static const char *const states[] = {[OUTCOME_GOOD] = "good",
                                         [OUTCOME_FALSE] = "false",
                                         [OUTCOME_STALE] = "stale",
                                         [OUTCOME_UNMEASURED] = "unmeasured",
                                         [OUTCOME_ERROR] = "unmeasured"};
    const Piece *piece = query->data;
    const Outcome *outcome = &query->ctx->view->evidence->outcomes[piece->index];
    FIELD("state", text_value(states[outcome->state]));
    FIELD("note", text_value(outcome_note(query->ctx->arena, outcome)));
    FIELD("text", text_value(outcome->text));
    FIELD("words", prose_value(&piece->inner));
    FIELD("link_words", link_words_value(&piece->inner));
    FIELD("code", code_text_value(query->ctx, query->ctx->view->entry->expressions.items[piece->index].code));
    FIELD("table", object_value(&table_class, outcome->table, NULL));
    FIELD("origin", origin_value(query->ctx, outcome));
    FIELD("in_link", flag_value(query->ctx->in_link));
    return NO_FIELD;
}
