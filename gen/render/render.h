/* Rendering: typed views in, text out, through the Lua templates. Nothing here decides or writes anything. */
#ifndef ASSAY_RENDER_RENDER_H
#define ASSAY_RENDER_RENDER_H

#include "review/verdict.h"

/* A file of the site that is copied, not rendered. */
typedef struct {
    const char *path; /* within the site */
    Slice bytes;
    const ProjectFile *file; /* to copy instead, or NULL */
} Attachment;

typedef LIST(Attachment) Attachments;

/* The built-in templates, styles and scripts, each replaced by the project's file of the same name. */
typedef struct Theme Theme;

/* NULL after reporting errors. It is cheap: templates are compiled by each renderer, on first use. */
Theme *theme_load(const Project *project, Arena *arena, Diags *diags);

/* Changes when any of the project's own theme files does. */
uint64_t theme_hash(const Theme *theme);

/* The styles, scripts and fonts that every site gets, under `assay/`. */
Attachments theme_assets(const Theme *theme, Arena *arena);

typedef struct {
    const Project *project;
    const Theme *theme;
    const Catalog *catalog;
    bool preview; /* otherwise this is `site/public/` */
} SiteView;

/* One thread's Lua state. What it renders never depends on what it rendered before. */
typedef struct Renderer Renderer;

Renderer *renderer_new(const SiteView *site);
void renderer_free(Renderer *renderer);

/* The functions below append to `out`, use `scratch` as they like, and give false after reporting an error.
 *
 * The cache relies on this: of the catalog, an entry's page shows only its own card, the cards that its links
 * and related terms lead to, its neighbours, those before and after it, those that link to it, the sections
 * above it, the outline, and the content of a section that it introduces. Of a section above it or an item of
 * the outline it shows only the title and the address. */
typedef struct {
    const Entry *entry;
    const Card *card;
    const Evidence *evidence;
    const Verdict *verdict;
} EntryView;

/* Also lists, in `scratch`, the files that the page refers to: images and other files at their path less
 * `entries/`, and the kernels and records to download. Two pages may list the same file. */
bool render_entry(Renderer *renderer, Arena *scratch, const EntryView *view, Buf *out,
                  Attachments *attachments, Diags *diags);

/* A section that has no introduction; the root gives the front page. */
bool render_section(Renderer *renderer, Arena *scratch, const Section *section, Buf *out, Diags *diags);

/* What the pages about the whole site know of an entry beyond its card. */
typedef struct {
    const Card *card;
    BylineState state;
    bool passes;
    Reasons reasons;
    Slice search; /* as `render_search_item` gave it */
} EntryStatus;

typedef enum { OVERVIEW_SITEMAP, OVERVIEW_NOT_FOUND, OVERVIEW_SEARCH, OVERVIEW_REVIEW } Overview;

/* `sitemap.xml`, `404.html`, `assay/search-index.js`, `review.html`. */
const char *overview_path(Overview overview);

/* `statuses` follows the catalog's `cards`. Only the search index may read `search`, and only the review
 * page the state and reasons. */
bool render_overview(Renderer *renderer, Arena *scratch, Overview overview, const EntryStatus *statuses,
                     Buf *out, Diags *diags);

/* The pages of the A to Z index, from 0: `a-z.html`, and for a large site also `a-z-2.html` and so on. */

typedef struct NameIndex NameIndex;

size_t index_page_count(const Catalog *catalog);
const char *index_page_path(Arena *arena, size_t number);
const NameIndex *name_index(Arena *arena, const Catalog *catalog);
bool render_index_page(Renderer *renderer, Arena *scratch, const NameIndex *index, size_t number, Buf *out,
                       Diags *diags);

/* An entry's part of the search index. It needs no catalog, and is one line. */
void render_search_item(Arena *scratch, const Entry *entry, const Card *card, const Evidence *evidence,
                        Buf *out);
void render_search_index(Buf *out, const EntryStatus *statuses, size_t count);

/* The reverse: the parts of an index that was written for `count` entries. */
Slice *search_index_items(Arena *arena, Slice index, size_t count);

#endif
