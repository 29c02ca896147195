#include "content/catalog.h"

#include "base/path.h"

#include <assert.h>
#include <ctype.h>
#include <stdlib.h>

/* The catalog hands out constant cards and sections; while building it, they are still ours to change. */
#define OWN_CARD(card) ((Card *)(card))
#define OWN_SECTION(section) ((Section *)(section))

static const char *folder_title(Arena *arena, const char *slug) {
    char *title = arena_strdup(arena, path_name(slug));
    for (char *c = title; (c = strpbrk(c, "-_")); c++)
        *c = ' ';
    *title = (char)toupper((unsigned char)*title);
    return title;
}

static Section *section_for(Arena *arena, Catalog *catalog, const char *slug) {
    Section *section = map_get(&catalog->section_by_slug, slug);
    if (section)
        return section;
    section = NEW(arena, Section);
    section->slug = slug;
    section->page = page_path(arena, slug);
    section->title = folder_title(arena, slug);
    map_put(arena, &catalog->section_by_slug, slug, section);
    Card *intro = map_get(&catalog->card_by_slug, slug);
    if (intro && !intro->held_out) {
        section->intro = intro;
        section->title = intro->term;
        intro->introduces = section;
    }
    if (*slug) {
        Section *parent = section_for(arena, catalog, path_folder(arena, slug));
        section->parent = parent;
        PUSH(arena, &parent->sections, section);
        PUSH(arena, &catalog->sections, section);
    }
    return section;
}

typedef struct {
    const char *key;
    const Card *card;
} SortedCard;

static int by_key(const void *a, const void *b) {
    const SortedCard *first = a, *second = b;
    int order = strcmp(first->key, second->key);
    return order ? order : strcmp(first->card->slug, second->card->slug);
}

static void list_by_term(Arena *arena, Catalog *catalog, Card *const *cards, size_t count) {
    SortedCard *sorted = NEW_ARRAY(arena, SortedCard, count);
    size_t shown = 0;
    for (size_t i = 0; i < count; i++)
        if (!cards[i]->held_out)
            sorted[shown++] = (SortedCard){text_fold(arena, cards[i]->term), cards[i]};
    qsort(sorted, shown, sizeof *sorted, by_key);
    for (size_t i = 0; i < shown; i++) {
        OWN_CARD(sorted[i].card)->index = i;
        PUSH(arena, &catalog->cards, sorted[i].card);
    }
}

/* An absent `order` is 0, which wraps around here and so comes last. */
static int compare_orders(const Card *a, const Card *b) {
    unsigned first = (unsigned)(a ? a->order : 0) - 1, second = (unsigned)(b ? b->order : 0) - 1;
    return (first > second) - (first < second);
}

static int cards_by_order(const void *a, const void *b) {
    const Card *first = *(const Card *const *)a, *second = *(const Card *const *)b;
    int order = compare_orders(first, second);
    return order ? order : (first->index > second->index) - (first->index < second->index);
}

static int sections_by_order(const void *a, const void *b) {
    const Section *first = *(const Section *const *)a, *second = *(const Section *const *)b;
    int order = compare_orders(first->intro, second->intro);
    return order ? order : strcmp(first->slug, second->slug);
}

static Cards window_around(Cards cards, size_t middle) {
    size_t count = cards.count < MOST_NEIGHBOURS ? cards.count : MOST_NEIGHBOURS;
    size_t first = middle > count / 2 ? middle - count / 2 : 0;
    if (first + count > cards.count)
        first = cards.count - count;
    return count ? (Cards){cards.items + first, count, count} : (Cards){0};
}

static void merge_items(Arena *arena, Section *section) {
    const Cards *cards = &section->cards;
    size_t done = 0;
    EACH (inner, section->sections) {
        while (done < cards->count && compare_orders(cards->items[done], (*inner)->intro) <= 0)
            PUSH(arena, &section->items, (SectionItem){.card = cards->items[done++]});
        PUSH(arena, &section->items, (SectionItem){.section = *inner});
    }
    while (done < cards->count)
        PUSH(arena, &section->items, (SectionItem){.card = cards->items[done++]});
}

static void make_outline(Arena *arena, Catalog *catalog) {
    size_t cards = 0, sections = 0;
    EACH (item, catalog->root->items) {
        if (item->section ? sections++ < MOST_SIDEBAR_SECTIONS
                          : item->card->order && catalog->root->sections.count && cards++ < MOST_NEIGHBOURS)
            PUSH(arena, &catalog->outline, *item);
    }
}

static void sort_section(Arena *arena, Section *section) {
    if (section->cards.count)
        qsort((void *)section->cards.items, section->cards.count, sizeof(Card *), cards_by_order);
    if (section->sections.count)
        qsort((void *)section->sections.items, section->sections.count, sizeof(Section *), sections_by_order);
    merge_items(arena, section);
    for (size_t i = 0; i < section->cards.count; i++)
        OWN_CARD(section->cards.items[i])->neighbours = window_around(section->cards, i);
    if (section->intro)
        OWN_CARD(section->intro)->neighbours = window_around(section->cards, 0);
}

static const Card *link_after(const Card *last, const Card *card) {
    OWN_CARD(card)->previous = last;
    if (last)
        OWN_CARD(last)->next = card;
    return card;
}

/* Continues the reading order from `last`, which may be NULL, through the section. Gives the new last card.
 */
static const Card *link_in_order(const Card *last, const Section *section) {
    if (section->intro)
        last = link_after(last, section->intro);
    EACH (item, section->items)
        last = item->card ? link_after(last, item->card) : link_in_order(last, item->section);
    return last;
}

static void add_backlink(Arena *arena, Card *to, const Card *from) {
    bool listed = to->backlinks.count && to->backlinks.items[to->backlinks.count - 1] == from;
    if (!listed && to->backlinks.count < MOST_BACKLINKS)
        PUSH(arena, &to->backlinks, from);
}

const char *referrer_sentence(const Referrer *referrer) {
    return referrer->card->sentences.items[referrer->mention];
}

static void add_referrer(Arena *arena, Card *to, Referrer referrer) {
    if (referrer.card->introduces || to->referrers.count == MOST_BACKLINKS)
        return;
    EACH (listed, to->referrers)
        if (listed->card == referrer.card)
            return;
    PUSH(arena, &to->referrers, referrer);
}

/* Tells each card which others mention it. Those with no sentence to quote come after all that have one. */
static void follow_mentions(Arena *arena, const Catalog *catalog) {
    typedef struct {
        Referrer from;
        Card *to;
    } Mention;
    LIST(Mention) unquoted = {0};
    EACH (card, catalog->cards) {
        const Card *from = *card;
        assert(from->sentences.count == from->mentions.count);
        for (size_t i = 0; i < from->mentions.count; i++) {
            Card *to = map_get(&catalog->card_by_slug, from->mentions.items[i]);
            if (!to || to == from)
                continue;
            add_backlink(arena, to, from);
            if (from->sentences.items[i])
                add_referrer(arena, to, (Referrer){from, i});
            else
                PUSH(arena, &unquoted, (Mention){{from, i}, to});
        }
    }
    EACH (mention, unquoted)
        add_referrer(arena, mention->to, mention->from);
}

Catalog *catalog_build(Arena *arena, Card *const *cards, size_t count) {
    Catalog *catalog = NEW(arena, Catalog);
    for (size_t i = 0; i < count; i++) {
        cards[i]->section = cards[i]->introduces = NULL;
        cards[i]->previous = cards[i]->next = NULL;
        cards[i]->neighbours = cards[i]->backlinks = (Cards){0};
        cards[i]->referrers.count = 0;
        map_put(arena, &catalog->card_by_slug, cards[i]->slug, cards[i]);
    }
    list_by_term(arena, catalog, cards, count);
    catalog->root = section_for(arena, catalog, "");
    EACH (card, catalog->cards)
        OWN_CARD(*card)->section = section_for(arena, catalog, path_folder(arena, (*card)->slug));
    follow_mentions(arena, catalog);
    EACH (card, catalog->cards) {
        if ((*card)->introduces)
            continue;
        PUSH(arena, &OWN_SECTION((*card)->section)->cards, *card);
        for (const Section *above = (*card)->section; above; above = above->parent)
            OWN_SECTION(above)->total++;
    }
    sort_section(arena, OWN_SECTION(catalog->root));
    EACH (section, catalog->sections)
        sort_section(arena, OWN_SECTION(*section));
    link_in_order(NULL, catalog->root);
    make_outline(arena, catalog);
    for (size_t i = 0; i < count; i++) {
        /* A folder whose entries are all held out is held out too: links to it are not broken. */
        const char *folder = cards[i]->slug;
        while (cards[i]->held_out && *(folder = path_folder(arena, folder)))
            map_put(arena, &catalog->held_out_folders, folder, folder);
    }
    return catalog;
}

Target catalog_resolve_slug(const Catalog *catalog, const char *slug) {
    const Card *card = map_get(&catalog->card_by_slug, slug);
    if (card && !card->held_out)
        return (Target){.kind = TARGET_PAGE, .path = card->page, .card = card};
    const Section *section = map_get(&catalog->section_by_slug, slug);
    if (section && !card)
        return (Target){.kind = TARGET_PAGE, .path = section->page};
    if (card || map_get(&catalog->held_out_folders, slug))
        return (Target){.kind = TARGET_HELD_OUT};
    return (Target){.kind = TARGET_BROKEN, .why = "leads to no entry, section or file"};
}

Target catalog_resolve(const Catalog *catalog, const Link *link) {
    if (link->kind == LINK_EXTERNAL)
        return (Target){.kind = TARGET_EXTERNAL};
    if (link->kind == LINK_BROKEN)
        return (Target){.kind = TARGET_BROKEN, .why = link->target};
    if (link->kind == LINK_FILE)
        return (Target){TARGET_FILE, path_below(link->target, ENTRIES_FOLDER), link->fragment, NULL, NULL};
    Target target = catalog_resolve_slug(catalog, link->target);
    if (target.kind != TARGET_PAGE || !link->fragment)
        return target;
    const Strings *anchors = target.card ? &target.card->anchors : &(Strings){0};
    target.fragment = sorted_strings_has(anchors, link->fragment) ? link->fragment : link->heading;
    if (target.card && (target.card->draft || sorted_strings_has(anchors, target.fragment)))
        return target;
    return (Target){
        .kind = TARGET_BROKEN, .card = target.card, .why = "names a heading that is not on that page"};
}
