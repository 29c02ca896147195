#include "content/catalog.h"

#include "base/hash.h"
#include "base/path.h"

const char *page_path(Arena *arena, const char *slug) {
    return path_join(arena, slug, "index.html");
}

typedef struct {
    Arena *arena;
    const char *const *values;
    Buf text;
} Flattener;

static const char *flatten(Flattener *flattener, void (*write)(Buf *, const Prose *, const char *const *),
                           const Prose *prose) {
    buf_truncate(&flattener->text, 0);
    write(&flattener->text, prose, flattener->values);
    return slice_copy(flattener->arena, buf_slice(&flattener->text));
}

static uint64_t hash_strings(uint64_t hash, const Strings *strings) {
    EACH (text, *strings)
        hash = hash_text(hash, *text);
    return hash_number(hash, strings->count);
}

static uint64_t hash_card(const Card *card) {
    const char *texts[] = {card->slug, card->title, card->term, card->summary, card->summary_html};
    uint64_t hash = hash_number(0, (uint64_t)card->order << 2 | (uint64_t)card->draft << 1 | card->measured);
    hash = hash_strings(hash, &STRINGS(texts));
    return hash_strings(hash_strings(hash, &card->aliases), &card->anchors);
}

Card *card_make(Arena *arena, const Entry *entry, const Prose *sentences, const char *const *values) {
    Card *card = NEW(arena, Card);
    Flattener flattener = {arena, values, {0}};
    card->slug = entry->slug;
    card->page = page_path(arena, entry->slug);
    card->title = flatten(&flattener, prose_text, &entry->title);
    card->term = entry->term ? entry->term : card->title;
    card->summary = flatten(&flattener, prose_text, &entry->summary);
    card->summary_html = flatten(&flattener, prose_inline_html, &entry->summary);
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
    card->hash = hash_card(card);
    EACH (link, entry->links) {
        if (link->kind != LINK_PAGE)
            continue;
        const Prose *quoted = &sentences[link - entry->links.items];
        const char *sentence = quoted->count ? flatten(&flattener, prose_inline_html, quoted) : NULL;
        PUSH(arena, &card->mentions, link->target);
        PUSH(arena, &card->sentences, sentence ? sentence + strspn(sentence, " \n") : NULL);
    }
    EACH (term, entry->related) {
        PUSH(arena, &card->mentions, term->slug);
        PUSH(arena, &card->sentences, NULL);
    }
    buf_free(&flattener.text);
    return card;
}

void card_complete(Card *card, const Card *complete) {
    for (size_t i = 0; i < card->mentions.count; i++)
        if (!same(card->sentences.items[i], complete->sentences.items[i]))
            card->sentences.items[i] = complete->sentences.items[i];
    card->awaited_by.count = 0;
}
