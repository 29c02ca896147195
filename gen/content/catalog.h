/* The catalog: what each page may know about the others. It is built once a run. */
#ifndef ASSAY_CONTENT_CATALOG_H
#define ASSAY_CONTENT_CATALOG_H

#include "base/map.h"
#include "content/entry.h"

/* Limits on a page's lists, so that its size does not grow with the site's. */
enum { MOST_NEIGHBOURS = 17, MOST_BACKLINKS = 12, MOST_SIDEBAR_SECTIONS = 24 };

typedef LIST(const struct Card *) Cards;

typedef struct {
    const struct Card *card;
    size_t mention; /* the position of its link among that card's `mentions` and `sentences` */
} Referrer;

/* An entry in brief. Live values in it are already text, except as `awaited_by` says. */
typedef struct Card {
    const char *slug;
    const char *page;         /* `a/b/index.html` */
    const char *title;        /* plain text, as are the next two */
    const char *term;         /* the title if none was given */
    const char *summary;      /* may be empty */
    const char *summary_html; /* as from `prose_inline_html` */
    Strings aliases;
    Strings anchors;   /* the ids of its headings and tables, sorted */
    Strings mentions;  /* the slugs that it links to or names as related, existing or not */
    Strings sentences; /* for each of those, the HTML of the link's sentence, or NULL */
    int order;
    bool draft;
    bool measured;      /* it has a table */
    uint64_t hash;      /* changes with any of the above but `mentions` and `sentences` */
    bool held_out;      /* left out of the site being written: set before `catalog_build` */
    Strings awaited_by; /* the `mentions` whose sentences still lack their values, and cannot be quoted yet */

    /* Set by `catalog_build`, and never leading to a held-out entry. */
    size_t index;                     /* in the catalog's `cards` */
    const struct Section *section;    /* that it stands in */
    const struct Section *introduces; /* or NULL */
    Cards neighbours;                 /* a run of its section's cards, itself among them */
    /* In reading order, which takes a section's introduction, then its entries and sections by `order`. */
    const struct Card *previous, *next;
    Cards backlinks; /* the first MOST_BACKLINKS of the entries that link here */
    LIST(Referrer)
    referrers; /* as many, less the introductions of sections, and those with a sentence first */
} Card;

/* `sentences` is as from `link_sentences`, and `values` as for `prose_text`. */
Card *card_make(Arena *arena, const Entry *entry, const Prose *sentences, const char *const *values);

/* Takes the awaited sentences from another card of the same entry. Other threads may meanwhile quote the
 * rest. */
void card_complete(Card *card, const Card *complete);

/* The HTML of the sentence that holds the link; NULL if none does, as when it names a related term. */
const char *referrer_sentence(const Referrer *referrer);

/* `a/b/index.html` for the entry or section `a/b`. */
const char *page_path(Arena *arena, const char *slug);

/* An entry or a section, of those that a section holds. One of the two is NULL. */
typedef struct {
    const Card *card;
    const struct Section *section;
} SectionItem;

typedef LIST(SectionItem) SectionItems;

/* A folder with at least one entry somewhere below it. */
typedef struct Section {
    const char *slug; /* "" for the root */
    const char *page;
    const char *title; /* its introduction's term, else made from the folder's name */
    const Card *intro; /* `a.md` for `a/`, or NULL */
    const struct Section *parent;
    LIST(const struct Section *) sections;
    Cards cards;        /* directly in it, introductions aside, by `order` and then by term */
    size_t total;       /* entries anywhere below it */
    SectionItems items; /* `cards` and `sections` in one order; a section has its introduction's `order` */
} Section;

typedef struct {
    Cards cards; /* all that are not held out, by folded term */
    const Section *root;
    SectionItems outline; /* the root's first sections, and among them its entries that have an `order` */
    LIST(const Section *) sections; /* all but the root */
    Map card_by_slug;               /* held-out ones too */
    Map section_by_slug;
    Map held_out_folders;
} Catalog;

Catalog *catalog_build(Arena *arena, Card *const *cards, size_t count);

typedef struct {
    enum {
        TARGET_EXTERNAL, /* use the link's own URL */
        TARGET_PAGE,
        TARGET_FILE,
        TARGET_HELD_OUT, /* show the words without a link */
        TARGET_BROKEN,   /* the same, and `why` follows "the link `URL` " */
    } kind;
    const char *path;     /* of the page or file within the site */
    const char *fragment; /* or NULL */
    const Card *card;     /* the entry that it leads to, or NULL */
    const char *why;
} Target;

Target catalog_resolve(const Catalog *catalog, const Link *link);

/* The same for a `related` slug. */
Target catalog_resolve_slug(const Catalog *catalog, const char *slug);

#endif
