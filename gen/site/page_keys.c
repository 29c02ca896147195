#include "site/page_keys.h"

static uint64_t hash_sections(uint64_t hash, const Section *section) {
    hash = hash_text(hash_text(hash, section->slug), section->title);
    EACH (inner, section->sections)
        hash = hash_sections(hash, *inner);
    return hash;
}

PageKeys page_keys(Arena *arena, const Catalog *catalog, uint64_t site) {
    PageKeys keys = {catalog, NEW_ARRAY(arena, uint64_t, catalog->cards.count),
                     hash_sections(site, catalog->root), 0, 0};
    EACH (item, catalog->outline)
        keys.common = item->card ? hash_text(hash_text(keys.common, item->card->slug), item->card->term)
                                 : hash_text(keys.common, item->section->slug);
    EACH (card, catalog->cards) {
        keys.cards[(*card)->index] = (*card)->hash;
        keys.slugs = hash_text(keys.slugs, (*card)->slug);
    }
    keys.whole = hash_bytes(keys.common, keys.cards, catalog->cards.count * sizeof *keys.cards);
    return keys;
}

static uint64_t hash_cards(const PageKeys *keys, uint64_t hash, const Cards *cards) {
    EACH (card, *cards)
        hash = hash_number(hash, keys->cards[(*card)->index]);
    return hash_number(hash, cards->count);
}

uint64_t page_key(const PageKeys *keys, const Card *card) {
    uint64_t hash = hash_number(card->introduces ? keys->whole : keys->common, keys->cards[card->index]);
    EACH (slug, card->mentions) {
        /* A broken link's warning suggests another entry, so it depends on all the slugs. */
        const Card *target = catalog_resolve_slug(keys->catalog, *slug).card;
        hash = hash_number(hash, target ? keys->cards[target->index] : keys->slugs);
    }
    EACH (referrer, card->referrers)
        hash = hash_text(hash_number(hash, keys->cards[referrer->card->index]), referrer_sentence(referrer));
    hash = hash_number(hash, card->previous ? keys->cards[card->previous->index] : 0);
    hash = hash_number(hash, card->next ? keys->cards[card->next->index] : 0);
    return hash_cards(keys, hash_cards(keys, hash, &card->neighbours), &card->backlinks);
}
