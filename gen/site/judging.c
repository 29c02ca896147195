#include "site/judging.h"

#include "base/pool.h"
#include "evidence/cards.h"
#include "review/status.h"

#include <assert.h>

bool site_judge_entry(LoadedSite *site, LoadedEntry *loaded, Arena *scratch, int thread) {
    assert(loaded->entry && site->catalog);
    Arena *arena = loaded->diags.arena = site_arena(site, thread);
    Diags before = loaded->diags;
    reads_log_to(&loaded->reads, arena);
    loaded->evidence =
        evidence_gather(site_evaluator(site, thread), scratch, loaded->entry, NULL, &loaded->diags);
    Verdict *verdict = judge(site->project, site->catalog, site->sources, scratch, loaded->entry,
                             loaded->evidence, &loaded->diags);
    reads_log_to(NULL, NULL);
    if (loaded->card->awaited_by.count)
        card_complete(loaded->card, card_from_evidence(arena, scratch, loaded->entry, loaded->evidence));
    loaded->verdict = verdict;
    loaded->passes_alone = verdict->passes && !loaded->diags.errors;
    loaded->dependencies.count = 0;
    bool known = true;
    EACH (read, loaded->evidence->reads) {
        const LoadedEntry *other = site_find(site, read->slug);
        PUSH(arena, &loaded->dependencies, (Dependency){other->file->slug, other->standing});
        known &= other->standing != STANDING_UNKNOWN;
        if (other->standing != STANDING_PASSES)
            verdict_block_read(scratch, verdict, loaded->entry, read, other->standing == STANDING_DRAFT);
    }
    if (!known)
        loaded->diags = before; /* its messages will come again */
    return known;
}

static Standing standing_alone(const LoadedEntry *loaded) {
    return loaded->card->draft ? STANDING_DRAFT : loaded->passes_alone ? STANDING_PASSES : STANDING_BLOCKED;
}

/* Blocking spreads from each entry that fails alone to its readers, and on to theirs. Entries that read each
 * other therefore pass if each passes alone. */
static void settle(LoadedSite *site) {
    Arena *arena = site_arena(site, 0);
    size_t count = site->project->entries.count;
    LoadedEntries *readers = NEW_ARRAY(arena, LoadedEntries, count), failing = {0};
    for (LoadedEntry *loaded = site->entries; loaded < site->entries + count; loaded++) {
        EACH (dependency, loaded->dependencies)
            PUSH(arena, &readers[site_find(site, dependency->slug) - site->entries], loaded);
        loaded->standing = standing_alone(loaded);
        if (loaded->standing != STANDING_PASSES)
            PUSH(arena, &failing, loaded);
    }
    for (size_t i = 0; i < failing.count; i++) {
        EACH (reader, readers[failing.items[i] - site->entries]) {
            if ((*reader)->standing == STANDING_PASSES) {
                (*reader)->standing = STANDING_BLOCKED;
                PUSH(arena, &failing, *reader);
            }
        }
    }
}

void site_keep_status(LoadedSite *site, LoadedEntry *loaded, int thread) {
    Arena *arena = site_arena(site, thread);
    EntryStatus *status = &loaded->status;
    Reasons reasons = status_reasons(
        arena, &(StatusItem){loaded->entry, .verdict = loaded->verdict, .diags = &loaded->diags});
    status->card = loaded->card;
    status->state = loaded->verdict->byline.state;
    status->passes = loaded->verdict->passes && !loaded->diags.errors;
    status->reasons = (Reasons){NEW_ARRAY(arena, Reason, reasons.count), 0, reasons.count};
    EACH (reason, reasons) {
        Reason copy = *reason;
        copy.where.file = arena_strdup(arena, reason->where.file);
        copy.message = arena_strdup(arena, reason->message);
        copy.next = arena_strdup(arena, reason->next);
        PUSH(arena, &status->reasons, copy);
    }
}

typedef struct {
    LoadedSite *site;
    LoadedEntries entries;
    EntryVisitor *visit;
    void *context;
} StatusPass;

static bool judge_step(void *context, size_t index, int thread) {
    StatusPass *pass = context;
    LoadedEntry *loaded = pass->entries.items[index];
    bool finished = site_judge_entry(pass->site, loaded, site_scratch(pass->site, thread), thread);
    if (finished)
        site_keep_status(pass->site, loaded, thread);
    if (finished && pass->visit)
        pass->visit(pass->context, index, loaded, site_arena(pass->site, thread));
    loaded->evidence = NULL;
    loaded->verdict = NULL;
    return finished;
}

typedef struct {
    LoadedEntries entries;
    JudgingStep *step;
    void *context;
    const bool *skipped; /* for each entry, whether this round leaves it out; or NULL */
} JudgingRound;

static void round_task(void *context, size_t index, int thread) {
    const JudgingRound *round = context;
    LoadedEntry *loaded = round->entries.items[index];
    if (!loaded->finished && !(round->skipped && round->skipped[index]))
        loaded->finished = round->step(round->context, index, thread);
}

/* Judges what the entries read, what those read, and so on. */
static void judge_dependencies(LoadedSite *site, LoadedEntries entries) {
    Arena *arena = site_arena(site, 0);
    bool *judged = NEW_ARRAY(arena, bool, site->project->entries.count);
    EACH (loaded, entries)
        judged[*loaded - site->entries] = true;
    while (entries.count) {
        StatusPass next = {.site = site};
        EACH (loaded, entries) {
            EACH (dependency, (*loaded)->dependencies) {
                LoadedEntry *other = site_find(site, dependency->slug);
                if (!judged[other - site->entries])
                    PUSH(arena, &next.entries, other);
                judged[other - site->entries] = true;
            }
        }
        site_parse_with_mentions(site, &next.entries);
        parallel_for(site->threads, next.entries.count, round_task,
                     &(JudgingRound){next.entries, judge_step, &next, NULL});
        entries = next.entries;
    }
}

static void judge_in_rounds(LoadedSite *site, LoadedEntries entries, JudgingStep *step, void *context) {
    bool *readers = NEW_ARRAY(site_arena(site, 0), bool, entries.count);
    for (size_t i = 0; i < entries.count; i++)
        readers[i] = seems_to_read(entries.items[i]);
    JudgingRound round = {entries, step, context, .skipped = readers};
    parallel_for(site->threads, entries.count, round_task, &round);
    EACH (loaded, entries)
        if ((*loaded)->finished)
            (*loaded)->standing = standing_alone(*loaded);
    round.skipped = NULL;
    parallel_for(site->threads, entries.count, round_task, &round);
    judge_dependencies(site, entries);
    settle(site);
    parallel_for(site->threads, entries.count, round_task, &round);
}

static bool awaits_a_sentence(const Card *card) {
    EACH (referrer, card->referrers)
        if (strings_has(&referrer->card->awaited_by, card->slug))
            return true;
    return false;
}

/* Takes the entries whose sentences are awaited through the step, each after those that it quotes. What is
 * left of a cycle or a long chain is evaluated for its card alone. */
static void judge_quoted_first(LoadedSite *site, LoadedEntries entries, JudgingStep *step, void *context) {
    enum { LONGEST_CHAIN = 16 };
    bool *skipped = NEW_ARRAY(site_arena(site, 0), bool, entries.count);
    for (int round = 0; round < LONGEST_CHAIN; round++) {
        bool any_ready = false;
        for (size_t i = 0; i < entries.count; i++) {
            const Card *card = entries.items[i]->card;
            skipped[i] = !card->awaited_by.count || awaits_a_sentence(card);
            any_ready |= !skipped[i];
        }
        if (!any_ready)
            break;
        parallel_for(site->threads, entries.count, round_task,
                     &(JudgingRound){entries, step, context, skipped});
    }
    site_complete_cards(site);
}

void site_judge_all(LoadedSite *site, JudgingStep *step, void *context) {
    LoadedEntries entries = site_find_all(site, &site->project->entries);
    judge_quoted_first(site, entries, step, context);
    judge_in_rounds(site, entries, step, context);
}

void site_judge(LoadedSite *site, const EntryFiles *chosen, EntryVisitor *visit, void *context) {
    StatusPass pass = {site, site_find_all(site, chosen), visit, context};
    judge_in_rounds(site, pass.entries, judge_step, &pass);
}
