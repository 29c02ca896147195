#include "site/loaded_site.h"

#include "base/pool.h"
#include "content/link_context.h"
#include "evidence/cards.h"

#include <assert.h>
#include <string.h>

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

Evaluator *site_evaluator(const LoadedSite *site, int thread) {
    assert(thread >= 0 && thread < site->threads);
    return site->per_thread[thread].evaluator;
}

LoadedEntry *site_find(const LoadedSite *site, const char *slug) {
    const EntryFile *file = project_find(site->project, slug);
    return file ? &site->entries[file - site->project->entries.items] : NULL;
}

LoadedEntries site_find_all(const LoadedSite *site, const EntryFiles *files) {
    LoadedEntries entries = {0};
    EACH (file, *files)
        PUSH(site_arena(site, 0), &entries, site_find(site, file->slug));
    return entries;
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

bool seems_to_read(const LoadedEntry *loaded) {
    if (!loaded->entry)
        return loaded->dependencies.count;
    EACH (expression, loaded->entry->expressions)
        if (strstr(expression->code, "entry"))
            return true;
    return false;
}

typedef struct {
    LoadedSite *site;
    LoadedEntries entries;
    bool sentences_may_wait;
} SitePass;

static void card_task(void *context, size_t index, int thread) {
    const SitePass *pass = context;
    LoadedEntry *loaded = pass->entries.items[index];
    Arena *arena = site_arena(pass->site, thread);
    reads_log_to(&loaded->reads, arena);
    Card *card = card_evaluate(site_evaluator(pass->site, thread), arena, site_scratch(pass->site, thread),
                               loaded->entry, pass->sentences_may_wait && !seems_to_read(loaded));
    reads_log_to(NULL, NULL);
    if (loaded->card)
        card_complete(loaded->card, card);
    else
        loaded->card = card;
}

void site_make_cards(LoadedSite *site, bool will_judge_all) {
    Arena *arena = site_arena(site, 0);
    SitePass pass = {.site = site, .sentences_may_wait = will_judge_all};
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

void site_complete_cards(LoadedSite *site) {
    SitePass pass = {.site = site};
    for (size_t i = 0; i < site->project->entries.count; i++)
        if (site->entries[i].card->awaited_by.count)
            PUSH(site_arena(site, 0), &pass.entries, &site->entries[i]);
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

void site_parse_with_mentions(LoadedSite *site, const LoadedEntries *entries) {
    SitePass first = {.site = site}, mentioned = first;
    Map listed = {0};
    EACH (loaded, *entries)
        add_unparsed(&first, &listed, *loaded);
    parallel_for(site->threads, first.entries.count, parse_task, &first);
    site_make_cards(site, false);
    EACH (loaded, *entries)
        EACH (slug, (*loaded)->card->mentions)
            add_unparsed(&mentioned, &listed, site_find(site, *slug));
    parallel_for(site->threads, mentioned.entries.count, parse_task, &mentioned);
    site_make_cards(site, false);
    if (!site->catalog || listed.count)
        site_build_catalog(site);
}

LoadedSite *site_load(const Project *project, const EntryFiles *chosen, int threads, Diags *diags) {
    LoadedSite *site = site_begin(project, threads, diags);
    if (site) {
        LoadedEntries entries = site_find_all(site, chosen);
        site_parse_with_mentions(site, &entries);
    }
    return site;
}
