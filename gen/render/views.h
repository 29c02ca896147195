/* What templates can see, class by class. docs/templates.md lists every field, and they are a promise. */
#ifndef ASSAY_RENDER_VIEWS_H
#define ASSAY_RENDER_VIEWS_H

#include "render/value.h"

/* view_site.c */
extern const Class site_class, page_class, section_class, reason_class, status_class;

/* The address, from the page, of a file of the site. It has nothing that HTML escapes, so the value's `data`
 * is both its text and its HTML. */
Value url_value(RenderContext *ctx, const char *path, const char *fragment);

/* The same, for a file that is then copied into the site. */
Value attach(RenderContext *ctx, Attachment attachment);

/* A path as `escape_path` writes it. */
const char *address_of(RenderContext *ctx, Arena *arena, const char *path);

/* Where the file is published, as people write it: without `index.html`. */
Value permalink_value(RenderContext *ctx, const char *path);

/* view_card.c */
extern const Class card_class;

static inline bool card_has_math(const Card *card) {
    return card->summary_html && strstr(card->summary_html, "class=\"math\"");
}

/* view_index.c */
Value names_value(const NameIndex *index);
Value index_page_value(const NameIndex *index, size_t number);

/* view_entry.c */
extern const Class entry_class;

/* view_prose.c: these need an entry's page. */
Value prose_value(const Prose *prose);
Value unlinked_prose_value(const Prose *prose); /* can stand inside a link */
Value link_words_value(const Prose *prose);     /* its values know that they stand inside a link */
Value link_url_value(RenderContext *ctx, const Link *link);

/* view_expression.c: a live value or a claim, given its piece. */
Value expression_field(const FieldQuery *query);

/* A device's name less `NVIDIA`. */
const char *short_device(const char *device);

/* view_table.c */
extern const Class table_class;

/* The id on the page of a table's numbers from one machine. A cell's adds `.LINE.COLUMN`, both from 1. */
const char *grid_id(Arena *arena, const char *table, const char *machine);

/* view_activity.c: `result` may be NULL. */
Value operations_value(const Result *result);
Value timeline_value(const Result *result);

/* view_chart.c */
Value plot_value(const Table *table);
Value curves_value(const Grid *grid);

/* view_listing.c: the code of a grid's rows, less what the lead's grid already shows. */
Value listings_value(RenderContext *ctx, const Table *table, const Grid *grid);

/* view_reproduce.c */
Value commands_value(RenderContext *ctx, const Table *table, const Grid *grid);
Value downloads_value(RenderContext *ctx, const Table *table, const Grid *grid);
Value csv_value(RenderContext *ctx, const Table *table, const Grid *grid);
Value directive_value(RenderContext *ctx, const Table *table);
Value archive_value(RenderContext *ctx);

/* An index as Lua counts, from 1; nil for -1. */
static inline Value position_value(int index) {
    return index < 0 ? NIL : whole_value(index + 1);
}

/* NULL when nothing is measured. */
static inline const Record *grid_record(const Grid *grid) {
    return grid->stored ? grid->stored->record : NULL;
}

static inline bool grid_is_fresh(const Grid *grid) {
    return grid_record(grid) && grid->stored->state == RECORD_FRESH;
}

/* The plan whose cases the grid's lines follow. */
static inline const Plan *grid_plan(const Table *table, const Grid *grid) {
    return grid->stored && grid->stored->plan ? grid->stored->plan : table->plan;
}

/* Text that quotes an expression. One that reads another entry names it, and that one may be held out, so the
 * published site gets nil. */
Value code_text_value(const RenderContext *ctx, const char *text);

#endif
