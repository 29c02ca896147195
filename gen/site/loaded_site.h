/* The entries of a project, loaded in two passes on several threads. It reads no cache and writes nothing.
 *
 * The first pass, which is here, parses each entry and makes its card, and the cards make the catalog.
 * judging.h has the second. */
#ifndef ASSAY_SITE_LOADED_SITE_H
#define ASSAY_SITE_LOADED_SITE_H

#include "evidence/coverage.h"
#include "render/render.h"

typedef enum { STANDING_UNKNOWN, STANDING_PASSES, STANDING_BLOCKED, STANDING_DRAFT } Standing;

typedef struct {
    const char *slug;
    Standing standing; /* of that entry, when this one was judged */
} Dependency;

typedef struct {
    const EntryFile *file;
    const Entry *entry; /* NULL unless it has been parsed */
    Card *card;
    Diags diags; /* about this entry; the verdict's reasons are not among them */
    ReadLog reads;

    /* In the arena that `site_judge_entry` was given. */
    const Evidence *evidence;
    const Verdict *verdict;

    /* What outlives those. */
    EntryStatus status;
    Coverage coverage;
    bool passes_alone;             /* leaving aside the entries that it reads */
    LIST(Dependency) dependencies; /* those entries */
    Strings attachments;           /* the paths, in the site, of the files that its page refers to */

    bool finished;     /* the second pass has nothing more to do for it */
    Standing standing; /* changes only while no entry is being judged */
} LoadedEntry;

typedef LIST(LoadedEntry *) LoadedEntries;

typedef struct {
    const Project *project;
    int threads;
    LoadedEntry *entries; /* one for each of the project's entries, in its order */
    Store *store;
    const Catalog *catalog;
    const SourceLog *sources;
    struct SiteThread *per_thread;
} LoadedSite;

/* The first pass, as far as judging the chosen entries needs it: an entry that they do not mention is not
 * read, and its card has only its slug. NULL after reporting what is wrong with the project as a whole. */
LoadedSite *site_load(const Project *project, const EntryFiles *chosen, int threads, Diags *diags);
void site_free(LoadedSite *site);

LoadedEntry *site_find(const LoadedSite *site, const char *slug);
LoadedEntries site_find_all(const LoadedSite *site, const EntryFiles *files);

/* Whether it reads another entry. This is a guess, which only decides the order of the second pass. */
bool seems_to_read(const LoadedEntry *loaded);

/* The steps of the first pass, for a caller that can skip some. `thread` is as in `parallel_for`. */
LoadedSite *site_begin(const Project *project, int threads, Diags *diags);
/* Keeps a card that it has. Empties the thread's scratch arena. */
void site_parse_entry(LoadedSite *site, LoadedEntry *loaded, int thread);
/* The rest, whose values may read other entries. With `will_judge_all`, sentences may lack theirs until then.
 */
void site_make_cards(LoadedSite *site, bool will_judge_all);
void site_build_catalog(LoadedSite *site);

/* Evaluates what any card still lacks. */
void site_complete_cards(LoadedSite *site);

/* Extends the first pass to these entries, as `site_load` would have taken them. */
void site_parse_with_mentions(LoadedSite *site, const LoadedEntries *entries);

/* Memory that lives as long as the site. */
Arena *site_arena(const LoadedSite *site, int thread);

/* The thread's memory for one entry or page, emptied. */
Arena *site_scratch(const LoadedSite *site, int thread);

Evaluator *site_evaluator(const LoadedSite *site, int thread);

#endif
