#include "content/catalog.h"

#include "base/path.h"

const char *page_path(Arena *arena, const char *slug) {
    return path_join(arena, slug, "index.html");
}

static const char *flatten(Arena *arena, void (*write)(Buf *, const Prose *, const char *const *),
                           const Prose *prose, const char *const *values) {
    Buf text = {0};
    write(&text, prose, values);
    return buf_finish(&text, arena);
}

Card *card_make(Arena *arena, const Entry *entry, const Prose *sentences, const char *const *values) {
    Card *card = NEW(arena, Card);
    card->slug = entry->slug;
    card->page = page_path(arena, entry->slug);
    card->title = flatten(arena, prose_text, &entry->title, values);
    card->term = entry->term ? entry->term : card->title;
    card->summary = flatten(arena, prose_text, &entry->summary, values);
    card->summary_html = flatten(arena, prose_inline_html, &entry->summary, values);
    card->aliases = entry->aliases;
    card->order = entry->order;
    card->draft = entry->draft;
    card->measured = entry->blocks.count > 0;
    EACH (heading, entry->headings)
        PUSH(arena, &card->anchors, heading->id);
    EACH (block, entry->blocks) {
        const char *id = table_id(arena, block->name);
        PUSH(arena, &card->anchors, id);
    }
    strings_sort(&card->anchors);
    EACH (link, entry->links) {
        if (link->kind != LINK_PAGE)
            continue;
        const Prose *quoted = &sentences[link - entry->links.items];
        const char *sentence = quoted->count ? flatten(arena, prose_inline_html, quoted, values) : NULL;
        PUSH(arena, &card->mentions, link->target);
        PUSH(arena, &card->sentences, sentence ? sentence + strspn(sentence, " \n") : NULL);
    }
    EACH (term, entry->related) {
        PUSH(arena, &card->mentions, term->slug);
        PUSH(arena, &card->sentences, NULL);
    }
    return card;
}
