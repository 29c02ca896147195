/* An entry as its own page sees it: front matter, citations, and the verdict. */
#include "render/views.h"

static Value heading_field(const FieldQuery *query) {
    const Heading *heading = query->data;
    FIELD("id", text_value(heading->id));
    FIELD("level", whole_value(heading->level));
    FIELD("words", unlinked_prose_value(heading->words));
    return NO_FIELD;
}

static Value citation_field(const FieldQuery *query) {
    const Citation *citation = query->data;
    const Link *links = query->ctx->view->entry->links.items;
    FIELD("title", text_value(citation->title));
    FIELD("url", citation->link == NO_LINK ? NIL : link_url_value(query->ctx, &links[citation->link]));
    FIELD("note", prose_value(&citation->note));
    return NO_FIELD;
}

static Value source_field(const FieldQuery *query) {
    static const char *const states[] = {[SOURCE_UNCHECKED] = "unchecked",
                                         [SOURCE_CHECKED] = "checked",
                                         [SOURCE_OLD] = "old",
                                         [SOURCE_MOVED] = "moved",
                                         [SOURCE_DEAD] = "dead"};
    const EntryView *view = query->ctx->view;
    const SourceState *source =
        &view->verdict->sources[(const Citation *)query->data - view->entry->sources.items];
    FIELD("state", text_value(states[source->state]));
    FIELD("checked", date_value(query->ctx, source->checked));
    FIELD("moved_to", text_value(source->moved_to));
    return citation_field(query);
}

static Value related_field(const FieldQuery *query) {
    const Related *related = query->data;
    Target target = catalog_resolve_slug(query->ctx->site->catalog, related->slug);
    bool leads = target.kind == TARGET_PAGE;
    FIELD("card", object_value(&card_class, leads ? target.card : NULL, NULL));
    FIELD("url", leads ? url_value(query->ctx, target.path, NULL) : NIL);
    FIELD("slug", text_value(related->slug));
    return NO_FIELD;
}

static Value referrer_field(const FieldQuery *query) {
    const Referrer *referrer = query->data;
    FIELD("card", object_value(&card_class, referrer->card, NULL));
    FIELD("sentence", referrer_sentence(referrer) ? html_value(slice(referrer_sentence(referrer))) : NIL);
    return NO_FIELD;
}

static Value byline_field(const FieldQuery *query) {
    const Byline *byline = query->data;
    FIELD("state", text_value(byline_state_name(byline->state)));
    FIELD("written_by", text_value(byline->written_by));
    FIELD("written_on", date_value(query->ctx, byline->written_on));
    FIELD("reviewed_by", text_value(byline->reviewed_by));
    FIELD("checked_on", date_value(query->ctx, byline->checked_on));
    FIELD("sealed", flag_value(byline->sealed));
    FIELD("changed", STRINGS_VALUE(byline->changed));
    return NO_FIELD;
}

static const Class heading_class = {"a heading", heading_field},
                   citation_class = {"a citation", citation_field}, source_class = {"a source", source_field},
                   related_class = {"a related term", related_field},
                   referrer_class = {"a referrer", referrer_field}, byline_class = {"a byline", byline_field};

/* A held-out entry is left out of the list, since even its slug must not be published. */
static Value related_value(RenderContext *ctx, const Entry *entry) {
    LIST(const Related *) shown = {0};
    EACH (related, entry->related)
        if (catalog_resolve_slug(ctx->site->catalog, related->slug).kind != TARGET_HELD_OUT)
            PUSH(ctx->arena, &shown, related);
    return POINTERS_VALUE(&related_class, shown);
}

static Value count_claims(const EntryView *view, bool only_holding) {
    int64_t count = 0;
    for (size_t i = 0; i < view->entry->expressions.count; i++)
        count += view->entry->expressions.items[i].claim &&
                 (!only_holding || view->evidence->outcomes[i].state == OUTCOME_GOOD);
    return whole_value(count);
}

static Value entry_field(const FieldQuery *query) {
    const EntryView *view = query->data;
    const Entry *entry = view->entry;
    const Card *card = view->card;
    FIELD("card", object_value(&card_class, card, NULL));
    FIELD("title", prose_value(&entry->title));
    FIELD("summary", prose_value(&entry->summary));
    FIELD("body", prose_value(&entry->body));
    FIELD("file", text_value(entry->path));
    FIELD("headings", STRUCTS_VALUE(&heading_class, entry->headings, NULL));
    FIELD("tables", STRUCTS_VALUE(&table_class, view->evidence->tables, NULL));
    FIELD("claims", count_claims(view, false));
    FIELD("claims_held", count_claims(view, true));
    FIELD("related", related_value(query->ctx, entry));
    FIELD("seen_in", STRUCTS_VALUE(&citation_class, entry->seen_in, NULL));
    FIELD("backlinks", POINTERS_VALUE(&card_class, card->backlinks));
    FIELD("referrers", STRUCTS_VALUE(&referrer_class, card->referrers, NULL));
    FIELD("sources", STRUCTS_VALUE(&source_class, entry->sources, NULL));
    FIELD("byline", object_value(&byline_class, &view->verdict->byline, NULL));
    FIELD("passes", flag_value(view->verdict->passes));
    FIELD("reasons", STRUCTS_VALUE(&reason_class, view->verdict->reasons, NULL));
    FIELD("section", object_value(&section_class, card->section, NULL));
    FIELD("introduces", object_value(&section_class, card->introduces, NULL));
    FIELD("neighbours", POINTERS_VALUE(&card_class, card->neighbours));
    FIELD("previous", object_value(&card_class, card->previous, NULL));
    FIELD("next", object_value(&card_class, card->next, NULL));
    FIELD("extra", yaml_value(entry->extra));
    return NO_FIELD;
}

const Class entry_class = {"an entry", entry_field};
