/* The entries of a project, loaded in two passes on several threads. It reads no cache and writes nothing.
 *
 * The first pass parses each entry and makes its card, and the cards make the catalog. The second evaluates
 * and judges each entry. Evidence holds whole records, so a thread keeps that of one entry at a time.
 *
 * An entry that reads another's numbers is blocked while that one is not published. So readers are judged
 * after the other entries. One that reads a reader is judged twice: first alone, and again once every entry
 * that it depends on, directly or not, has been judged. */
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

/* The second pass, which leaves each chosen entry its status. `visit`, unless NULL, is called on the thread
 * that judged the entry, while its evidence and verdict exist. */
typedef void EntryVisitor(void *context, size_t index, const LoadedEntry *loaded, Arena *lasting);
void site_judge(LoadedSite *site, const EntryFiles *chosen, EntryVisitor *visit, void *context);

LoadedEntry *site_find(const LoadedSite *site, const char *slug);

/* The steps of both passes, for a caller that can skip some. `thread` is as in `parallel_for`. */
LoadedSite *site_begin(const Project *project, int threads, Diags *diags);
/* Keeps a card that it has. Empties the thread's scratch arena. */
void site_parse_entry(LoadedSite *site, LoadedEntry *loaded, int thread);
void site_make_cards(LoadedSite *site); /* the rest, whose values may read other entries */
void site_build_catalog(LoadedSite *site);

/* The second pass over all the entries, with the caller's own step, which is true if it finished one. */
typedef bool JudgingStep(void *context, size_t index, int thread);
void site_judge_all(LoadedSite *site, JudgingStep *step, void *context);

/* False while the standing of an entry that it reads is unknown: only its dependencies and `passes_alone` are
 * kept then. */
bool site_judge_entry(LoadedSite *site, LoadedEntry *loaded, Arena *scratch, int thread);

/* Copies the verdict into the entry's status, with any errors as reasons. */
void site_keep_status(LoadedSite *site, LoadedEntry *loaded, int thread);

/* Memory that lives as long as the site. */
Arena *site_arena(const LoadedSite *site, int thread);

/* The thread's memory for one entry or page, emptied. */
Arena *site_scratch(const LoadedSite *site, int thread);

#endif
