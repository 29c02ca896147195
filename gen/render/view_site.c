/* The site as templates see it. An entry's page is only rebuilt when something that it may show has changed,
 * so these classes give it no path to the rest of the catalog. */
#include "render/views.h"

#include "base/escape.h"
#include "base/path.h"

const char *address_of(RenderContext *ctx, Arena *arena, const char *path) {
    Buf *address = temporary_buffer(ctx);
    escape_path(address, slice(path));
    return slice_copy(arena, buf_slice(address));
}

Value url_value(RenderContext *ctx, const char *path, const char *fragment) {
    Buf *url = temporary_buffer(ctx);
    if (!fragment || !same(path, ctx->path)) {
        const char *rest = path_relative(url, ctx->path, path);
        escape_path(url, slice(rest));
    }
    if (fragment) {
        buf_putc(url, '#');
        escape_path(url, slice(fragment));
    }
    return escaped_value(url->data, buf_slice(url));
}

Value attach(RenderContext *ctx, Attachment attachment) {
    assert(ctx->attachments); /* only an entry's page has any */
    bool known = false;
    EACH (other, *ctx->attachments)
        known |= same(other->path, attachment.path);
    if (!known)
        PUSH(ctx->arena, ctx->attachments, attachment);
    return url_value(ctx, attachment.path, NULL);
}

Value permalink_value(RenderContext *ctx, const char *path) {
    const char *base = ctx->site->project->settings.url, *name = path_name(path);
    if (!base)
        return NIL;
    Buf *url = temporary_buffer(ctx);
    buf_puts(url, base);
    escape_path(url, same(name, "index.html") ? (Slice){path, (size_t)(name - path)} : slice(path));
    return slice_value(buf_slice(url));
}

/* Every page shows the outline, so its items give no more than the cache's keys hold. */
static Value outline_item_field(const FieldQuery *query) {
    const SectionItem *item = query->data;
    const char *page = item->card ? item->card->page : item->section->page;
    FIELD("url", url_value(query->ctx, page, NULL));
    FIELD("title", text_value(item->card ? item->card->term : item->section->title));
    FIELD("slug", text_value(item->card ? item->card->slug : item->section->slug));
    FIELD("current", flag_value(same(page, query->ctx->path)));
    return NO_FIELD;
}

static Value section_item_field(const FieldQuery *query) {
    const SectionItem *item = query->data;
    FIELD("card", object_value(&card_class, item->card, NULL));
    FIELD("section", object_value(&section_class, item->section, NULL));
    return NO_FIELD;
}

static const Class outline_item_class = {"an item of the outline", outline_item_field},
                   section_item_class = {"an item of a section", section_item_field};

static Value site_field(const FieldQuery *query) {
    const SiteView *site = query->ctx->site;
    const Settings *settings = &site->project->settings;
    size_t sections = site->catalog->root->sections.count;
    FIELD("title", text_value(settings->title));
    FIELD("description", text_value(settings->description));
    FIELD("url", text_value(settings->url));
    FIELD("language", text_value(settings->language));
    FIELD("preview", flag_value(site->preview));
    FIELD("sections",
          list_value(&section_class, site->catalog->root->sections.items,
                     sections < MOST_SIDEBAR_SECTIONS ? sections : MOST_SIDEBAR_SECTIONS, 0, NULL));
    FIELD("outline", STRUCTS_VALUE(&outline_item_class, site->catalog->outline, NULL));
    FIELD("extra", yaml_value(settings->extra));
    return NO_FIELD;
}

static Value page_field(const FieldQuery *query) {
    FIELD("path", text_value(query->ctx->path));
    FIELD("permalink", permalink_value(query->ctx, query->ctx->path));
    return NO_FIELD;
}

static Value ancestors_value(RenderContext *ctx, const Section *section) {
    size_t count = 0;
    for (const Section *above = section->parent; above && above->parent; above = above->parent)
        count++;
    const Section **path = NEW_ARRAY(ctx->arena, const Section *, count);
    for (size_t i = count; i-- > 0;)
        path[i] = section = section->parent;
    return list_value(&section_class, path, count, 0, NULL);
}

static Value section_field(const FieldQuery *query) {
    const Section *section = query->data;
    FIELD("url", url_value(query->ctx, section->page, NULL));
    FIELD("title", text_value(section->title));
    FIELD("slug", text_value(section->slug));
    FIELD("current", flag_value(same(section->page, query->ctx->path)));
    FIELD("permalink", permalink_value(query->ctx, section->page));
    FIELD("ancestors", ancestors_value(query->ctx, section));

    const EntryView *view = query->ctx->view;
    if (view && !view->card->introduces)
        return NO_FIELD;
    FIELD("intro", object_value(&card_class, section->intro, NULL));
    FIELD("items", STRUCTS_VALUE(&section_item_class, section->items, NULL));
    FIELD("total", whole_value((int64_t)section->total));
    FIELD("cards", POINTERS_VALUE(&card_class, section->cards));
    FIELD("sections", POINTERS_VALUE(&section_class, section->sections));
    return NO_FIELD;
}

static Value reason_field(const FieldQuery *query) {
    const Reason *reason = query->data;
    FIELD("blocks", flag_value(reason->blocks));
    FIELD("message", text_value(reason->message));
    FIELD("next", text_value(reason->next));
    FIELD("code", text_value(reason->code));
    FIELD("file", text_value(reason->where.file));
    FIELD("line", reason->where.line ? whole_value(reason->where.line) : NIL);
    return NO_FIELD;
}

static Value status_field(const FieldQuery *query) {
    const EntryStatus *status = query->data;
    FIELD("card", object_value(&card_class, status->card, NULL));
    FIELD("state", text_value(byline_state_name(status->state)));
    FIELD("passes", flag_value(status->passes));
    FIELD("reasons", STRUCTS_VALUE(&reason_class, status->reasons, NULL));
    return NO_FIELD;
}

const Class site_class = {"the site", site_field}, page_class = {"the page", page_field},
            section_class = {"this section", section_field}, reason_class = {"a reason", reason_field},
            status_class = {"a standing", status_field};
