#include "site/loaded_site.h"

#include "base/pool.h"
#include "content/link_context.h"
#include "evidence/cards.h"
#include "review/status.h"

#include <assert.h>
#include <string.h>

typedef LIST(LoadedEntry *) LoadedEntries;

typedef struct SiteThread {
    Arena *arena, *scratch;
    Evaluator *evaluator;
} SiteThread;

LoadedSite *site_begin(const Project *project, int threads, Diags *diags) {
    assert(threads >= 1 && threads <= MOST_THREADS);
    Arena *arena = arena_new();
    LoadedSite *site = NEW(arena, LoadedSite);
    *site = (LoadedSite){project, threads, NEW_ARRAY(arena, LoadedEntry, project->entries.count),
                         store_open(project), .per_thread = NEW_ARRAY(arena, SiteThread, (size_t)threads)};
    for (size_t i = 0; i < project->entries.count; i++)
        site->entries[i].file = &project->entries.items[i];
    for (int i = 0; i < threads; i++)
        site->per_thread[i] =
            (SiteThread){i ? arena_new() : arena, arena_new(), evaluator_new(project, site->store)};
    site->sources = source_log_load(project, arena, diags);
    if (site->sources)
        return site;
    site_free(site);
    return NULL;
}

void site_free(LoadedSite *site) {
    if (!site)
        return;
    store_close(site->store);
    for (int i = site->threads - 1; i >= 0; i--) { /* the first arena holds the site itself */
        evaluator_free(site->per_thread[i].evaluator);
        arena_free(site->per_thread[i].scratch);
        arena_free(site->per_thread[i].arena);
    }
}

Arena *site_arena(const LoadedSite *site, int thread) {
    assert(thread >= 0 && thread < site->threads);
    return site->per_thread[thread].arena;
}

Arena *site_scratch(const LoadedSite *site, int thread) {
    assert(thread >= 0 && thread < site->threads);
    arena_reset(site->per_thread[thread].scratch);
    return site->per_thread[thread].scratch;
}

LoadedEntry *site_find(const LoadedSite *site, const char *slug) {
    const EntryFile *file = project_find(site->project, slug);
    return file ? &site->entries[file - site->project->entries.items] : NULL;
}

void site_parse_entry(LoadedSite *site, LoadedEntry *loaded, int thread) {
    Arena *arena = site_arena(site, thread);
    loaded->diags = (Diags){.arena = arena};
    reads_log_to(&loaded->reads, arena);
    loaded->entry = entry_load(site->project, arena, loaded->file, &loaded->diags);
    if (!loaded->card && !loaded->entry->expressions.count)
        loaded->card =
            card_make(arena, loaded->entry, link_sentences(site_scratch(site, thread), loaded->entry), NULL);
    reads_log_to(NULL, NULL);
}

typedef struct {
    LoadedSite *site;
    LoadedEntries entries;
    EntryVisitor *visit;
    void *context;
} SitePass;

static void card_task(void *context, size_t index, int thread) {
    const SitePass *pass = context;
    LoadedEntry *loaded = pass->entries.items[index];
    Arena *arena = site_arena(pass->site, thread);
    reads_log_to(&loaded->reads, arena);
    loaded->card = card_evaluate(pass->site->per_thread[thread].evaluator, arena,
                                 site_scratch(pass->site, thread), loaded->entry);
    reads_log_to(NULL, NULL);
}

void site_make_cards(LoadedSite *site) {
    Arena *arena = site_arena(site, 0);
    SitePass pass = {.site = site};
    ParsedEntry *parsed = NEW_ARRAY(arena, ParsedEntry, site->project->entries.count);
    for (size_t i = 0; i < site->project->entries.count; i++) {
        LoadedEntry *loaded = &site->entries[i];
        if (loaded->entry) /* its first read was of its own file */
            parsed[i] = (ParsedEntry){loaded->entry, loaded->reads.list.items[0]};
        if (loaded->entry && !loaded->card)
            PUSH(arena, &pass.entries, loaded);
    }
    for (int i = 0; i < site->threads; i++)
        evaluator_share(site->per_thread[i].evaluator, parsed);
    parallel_for(site->threads, pass.entries.count, card_task, &pass);
}

void site_build_catalog(LoadedSite *site) {
    Arena *arena = site_arena(site, 0);
    size_t count = site->project->entries.count;
    Card **cards = NEW_ARRAY(arena, Card *, count);
    for (size_t i = 0; i < count; i++) {
        LoadedEntry *loaded = &site->entries[i];
        if (!loaded->card)
            loaded->card = card_make(arena, &(Entry){.slug = loaded->file->slug}, NULL, NULL);
        cards[i] = loaded->card;
    }
    site->catalog = catalog_build(arena, cards, count);
}

bool site_judge_entry(LoadedSite *site, LoadedEntry *loaded, Arena *scratch, int thread) {
    assert(loaded->entry && site->catalog);
    Arena *arena = loaded->diags.arena = site_arena(site, thread);
    Diags before = loaded->diags;
    reads_log_to(&loaded->reads, arena);
    loaded->evidence =
        evidence_gather(site->per_thread[thread].evaluator, scratch, loaded->entry, NULL, &loaded->diags);
    Verdict *verdict = judge(site->project, site->catalog, site->sources, scratch, loaded->entry,
                             loaded->evidence, &loaded->diags);
    reads_log_to(NULL, NULL);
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

static SitePass pass_over(LoadedSite *site, const EntryFiles *files) {
    SitePass pass = {.site = site};
    EACH (file, *files)
        PUSH(site_arena(site, 0), &pass.entries, site_find(site, file->slug));
    return pass;
}

static void parse_task(void *context, size_t index, int thread) {
    SitePass *pass = context;
    site_parse_entry(pass->site, pass->entries.items[index], thread);
}

/* Lists an entry for the first pass, unless it has been through it or is listed already. */
static void add_unparsed(SitePass *pass, Map *listed, LoadedEntry *loaded) {
    if (!loaded || loaded->entry || map_get(listed, loaded->file->slug))
        return;
    map_put(site_arena(pass->site, 0), listed, loaded->file->slug, loaded);
    loaded->card = NULL; /* it had only its slug */
    PUSH(site_arena(pass->site, 0), &pass->entries, loaded);
}

static void parse_with_mentions(LoadedSite *site, const LoadedEntries *entries) {
    SitePass first = {.site = site}, mentioned = first;
    Map listed = {0};
    EACH (loaded, *entries)
        add_unparsed(&first, &listed, *loaded);
    parallel_for(site->threads, first.entries.count, parse_task, &first);
    site_make_cards(site);
    EACH (loaded, *entries)
        EACH (slug, (*loaded)->card->mentions)
            add_unparsed(&mentioned, &listed, site_find(site, *slug));
    parallel_for(site->threads, mentioned.entries.count, parse_task, &mentioned);
    site_make_cards(site);
    if (!site->catalog || listed.count)
        site_build_catalog(site);
}

LoadedSite *site_load(const Project *project, const EntryFiles *chosen, int threads, Diags *diags) {
    LoadedSite *site = site_begin(project, threads, diags);
    if (site) {
        SitePass pass = pass_over(site, chosen);
        parse_with_mentions(site, &pass.entries);
    }
    return site;
}

static bool judge_step(void *context, size_t index, int thread) {
    SitePass *pass = context;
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

/* A guess, which only decides the order. */
static bool seems_to_read(const LoadedEntry *loaded) {
    if (!loaded->entry)
        return loaded->dependencies.count;
    EACH (expression, loaded->entry->expressions)
        if (strstr(expression->code, "entry"))
            return true;
    return false;
}

typedef struct {
    LoadedEntries entries;
    JudgingStep *step;
    void *context;
    bool skips_readers;
} JudgingRound;

static void round_task(void *context, size_t index, int thread) {
    const JudgingRound *round = context;
    LoadedEntry *loaded = round->entries.items[index];
    if (!loaded->finished && !(round->skips_readers && seems_to_read(loaded)))
        loaded->finished = round->step(round->context, index, thread);
}

/* Judges what the entries read, what those read, and so on. */
static void judge_dependencies(LoadedSite *site, LoadedEntries entries) {
    Arena *arena = site_arena(site, 0);
    bool *judged = NEW_ARRAY(arena, bool, site->project->entries.count);
    EACH (loaded, entries)
        judged[*loaded - site->entries] = true;
    while (entries.count) {
        SitePass next = {.site = site};
        EACH (loaded, entries) {
            EACH (dependency, (*loaded)->dependencies) {
                LoadedEntry *other = site_find(site, dependency->slug);
                if (!judged[other - site->entries])
                    PUSH(arena, &next.entries, other);
                judged[other - site->entries] = true;
            }
        }
        parse_with_mentions(site, &next.entries);
        parallel_for(site->threads, next.entries.count, round_task,
                     &(JudgingRound){next.entries, judge_step, &next, false});
        entries = next.entries;
    }
}

static void judge_in_rounds(LoadedSite *site, LoadedEntries entries, JudgingStep *step, void *context) {
    JudgingRound round = {entries, step, context, .skips_readers = true};
    parallel_for(site->threads, entries.count, round_task, &round);
    EACH (loaded, entries)
        if ((*loaded)->finished)
            (*loaded)->standing = standing_alone(*loaded);
    round.skips_readers = false;
    parallel_for(site->threads, entries.count, round_task, &round);
    judge_dependencies(site, entries);
    settle(site);
    parallel_for(site->threads, entries.count, round_task, &round);
}

void site_judge_all(LoadedSite *site, JudgingStep *step, void *context) {
    judge_in_rounds(site, pass_over(site, &site->project->entries).entries, step, context);
}

void site_judge(LoadedSite *site, const EntryFiles *chosen, EntryVisitor *visit, void *context) {
    SitePass pass = pass_over(site, chosen);
    pass.visit = visit;
    pass.context = context;
    judge_in_rounds(site, pass.entries, judge_step, &pass);
}
