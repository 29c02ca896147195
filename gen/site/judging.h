/* The second pass over a site's entries, which evaluates and judges each. Evidence holds whole records, so a
 * thread keeps that of one entry at a time.
 *
 * An entry that reads another's numbers is blocked while that one is not published. So readers are judged
 * after the other entries. One that reads a reader is judged twice: first alone, and again once every entry
 * that it depends on, directly or not, has been judged.
 *
 * A page quotes the sentences that link to it, with their live values. `site_judge_all` takes the linking
 * entry first where it can, so that its records are loaded once, not for its card and again for its page.
 * That saves 5% of a build of measured entries. */
#ifndef ASSAY_SITE_JUDGING_H
#define ASSAY_SITE_JUDGING_H

#include "site/loaded_site.h"

/* Leaves each chosen entry its status. `visit`, unless NULL, is called on the thread that judged the entry,
 * while its evidence and verdict exist. */
typedef void EntryVisitor(void *context, size_t index, const LoadedEntry *loaded, Arena *lasting);
void site_judge(LoadedSite *site, const EntryFiles *chosen, EntryVisitor *visit, void *context);

/* Takes all the entries through the caller's own step, which is true if it finished one. */
typedef bool JudgingStep(void *context, size_t index, int thread);
void site_judge_all(LoadedSite *site, JudgingStep *step, void *context);

/* False while the standing of an entry that it reads is unknown: only its dependencies and `passes_alone` are
 * kept then. */
bool site_judge_entry(LoadedSite *site, LoadedEntry *loaded, Arena *scratch, int thread);

/* Copies the verdict into the entry's status, with any errors as reasons. */
void site_keep_status(LoadedSite *site, LoadedEntry *loaded, int thread);

#endif
