#include "site/preview.h"

#include "base/file.h"
#include "base/path.h"
#include "base/pool.h"
#include "records/include_search.h"
#include "site/cache.h"
#include "site/judging.h"
#include "site/page_keys.h"
#include "site/page_writer.h"

#include <unistd.h>

struct Preview {
    const Project *project;
    int lock;
    LoadedSite *site;
    Arena *arena;
    uint64_t sources; /* the stamp of the source log */
    uint64_t common;  /* as in the cache */

    Cache *cache;      /* or NULL */
    bool entries_hold; /* its entries may be used, each if its own reads are unchanged */
    Map cached_by_slug;
    Map shared_stamps[MOST_THREADS]; /* by path, for each thread */
    KnownDevices devices;

    PageKeys keys;
    OutputDir *output;
    PageWriter *writer;      /* NULL when nothing will be written: entries are then only judged */
    CacheWriter *next_cache; /* likewise */
    uint64_t *status_hashes; /* for each entry */
};

/* Many entries read the same kernels and headers, so a thread looks at each of those once. */
static uint64_t present_stamp(Preview *preview, const Read *read, int thread) {
    if (read->kind != READ_FILE || path_below(read->name, ENTRIES_FOLDER))
        return project_stamp(preview->project, read->kind, read->name);
    uint64_t *stamp = map_get(&preview->shared_stamps[thread], read->name);
    if (!stamp) {
        Arena *arena = site_arena(preview->site, thread);
        stamp = NEW(arena, uint64_t);
        *stamp = project_stamp(preview->project, read->kind, read->name);
        map_put(arena, &preview->shared_stamps[thread], read->name, stamp);
    }
    return *stamp;
}

static bool is_current(Preview *preview, const LoadedEntry *cached, const EntryFile *file, int thread) {
    const ReadLog *reads = &cached->reads;
    /* The first read is of the entry itself, which may now be spelled `.MD`, say. */
    if (!preview->entries_hold || cached->diags.errors || !reads->list.count ||
        !same(reads->list.items[0].name, file->path))
        return false;
    EACH (read, reads->list)
        if (present_stamp(preview, read, thread) != read->stamp)
            return false;
    return true;
}

static void load_task(void *context, size_t index, int thread) {
    Preview *preview = context;
    LoadedEntry *loaded = &preview->site->entries[index];
    const EntryFile *file = loaded->file;
    const LoadedEntry *cached = map_get(&preview->cached_by_slug, file->slug);
    if (cached && is_current(preview, cached, file, thread)) {
        *loaded = *cached;
        loaded->file = file;
        return;
    }
    site_parse_entry(preview->site, loaded, thread);
    if (cached) { /* for as long as an error keeps the old page in place */
        loaded->attachments = cached->attachments;
        loaded->status.search = cached->status.search;
    }
}

Preview *preview_open(const Project *project, int threads, Diags *diags) {
    int lock = output_lock(project, diags);
    if (lock < 0)
        return NULL;
    uint64_t sources = file_settled_stamp(SOURCE_LOG_PATH);
    LoadedSite *site = site_begin(project, threads, diags);
    if (!site) {
        close(lock);
        return NULL;
    }
    Arena *arena = site_arena(site, 0);
    Preview *preview = NEW(arena, Preview);
    uint64_t common = hash_number(project->settings.hash, store_machine_count(site->store));
    *preview = (Preview){project, lock, site, arena, sources, common, .cache = cache_load(arena)};
    if (preview->cache) {
        preview->entries_hold =
            cache_read_search_items(arena, preview->cache) && preview->cache->common == common;
        preview->devices = preview->cache->devices;
        EACH (cached, preview->cache->entries)
            map_put(arena, &preview->cached_by_slug, cached->card->slug, cached);
    }
    parallel_for(site->threads, project->entries.count, load_task, preview);
    site_make_cards(site, true);
    return preview;
}

void preview_close(Preview *preview) {
    if (!preview)
        return;
    cache_end(preview->next_cache, NULL);
    output_free(preview->output);
    close(preview->lock);
    site_free(preview->site);
}

const LoadedSite *preview_site(const Preview *preview) {
    return preview->site;
}

KnownDevices *preview_devices(Preview *preview) {
    return &preview->devices;
}

static bool keep_page(const Preview *preview, const LoadedEntry *loaded, uint64_t key) {
    if (!output_has(preview->output, loaded->card->page, &key))
        return false;
    EACH (path, loaded->attachments)
        if (!output_has(preview->output, *path, NULL))
            return false;
    output_keep(preview->output, loaded->card->page);
    EACH (path, loaded->attachments)
        output_keep(preview->output, *path);
    return true;
}

/* A reader's page says which of the entries that it reads are not published. */
static uint64_t key_of(const Preview *preview, const LoadedEntry *loaded) {
    uint64_t key = page_key(&preview->keys, loaded->card);
    EACH (dependency, loaded->dependencies)
        key = hash_number(key, dependency->standing);
    return key;
}

/* Gives a cached entry's dependencies their present standing, if all are known. */
static bool update_dependencies(const LoadedSite *site, LoadedEntry *loaded) {
    EACH (dependency, loaded->dependencies)
        if (site_find(site, dependency->slug)->standing == STANDING_UNKNOWN)
            return false;
    EACH (dependency, loaded->dependencies)
        dependency->standing = site_find(site, dependency->slug)->standing;
    return true;
}

/* A table with no fresh record does not say which headers it needs. Finding them logs them, so that `serve`
 * watches a header that has yet to compile. */
static void log_headers(const LoadedSite *site, LoadedEntry *loaded, Arena *scratch, int thread) {
    reads_log_to(&loaded->reads, site_arena(site, thread));
    EACH (table, loaded->evidence->tables)
        if (table->plan && table->state != TABLE_FRESH)
            include_search_plan(site->project, scratch, table->plan, NULL);
    reads_log_to(NULL, NULL);
}

/* False if it has to wait for an entry that it reads. */
static bool keep_or_write_page(Preview *preview, LoadedEntry *loaded, int thread) {
    LoadedSite *site = preview->site;
    if (!loaded->entry) {
        bool known = update_dependencies(site, loaded);
        uint64_t key = key_of(preview, loaded);
        /* A reader that has to wait keeps `passes_alone` if nothing else in its key has changed. */
        if (known ? keep_page(preview, loaded, key) : output_has(preview->output, loaded->card->page, &key))
            return known;
    }
    if (!loaded->entry)
        site_parse_entry(site, loaded, thread);
    Arena *scratch = site_scratch(site, thread);
    if (!site_judge_entry(site, loaded, scratch, thread))
        return false;
    log_headers(site, loaded, scratch, thread);
    loaded->coverage = coverage_of(site_arena(site, thread), loaded->entry, loaded->evidence);
    if (!loaded->diags.errors) {
        EACH (reason, loaded->verdict->reasons)
            if (reason->in_build)
                reason_report(reason, false, &loaded->diags);
        if (preview->writer)
            page_writer_entry(preview->writer, loaded, key_of(preview, loaded), scratch, thread);
    }
    site_keep_status(site, loaded, thread);
    return true;
}

static bool page_step(void *context, size_t index, int thread) {
    Preview *preview = context;
    LoadedEntry *loaded = &preview->site->entries[index];
    if (!keep_or_write_page(preview, loaded, thread))
        return false;
    if (preview->next_cache)
        preview->status_hashes[index] = cache_add(preview->next_cache, index, thread);
    return true;
}

/* An entry that cannot be parsed keeps its last card, so that a typo in it changes no other page. */
static void restore_cards(Preview *preview) {
    for (size_t i = 0; i < preview->project->entries.count; i++) {
        LoadedEntry *loaded = &preview->site->entries[i];
        const LoadedEntry *cached = map_get(&preview->cached_by_slug, loaded->file->slug);
        if (loaded->diags.errors && cached)
            loaded->card = cached->card;
    }
}

static void keep_failed_pages(Preview *preview) {
    for (size_t i = 0; i < preview->project->entries.count; i++) {
        const LoadedEntry *loaded = &preview->site->entries[i];
        if (!loaded->diags.errors)
            continue;
        output_keep_if_spare(preview->output, loaded->card->page);
        EACH (path, loaded->attachments)
            output_keep_if_spare(preview->output, *path);
    }
}

bool preview_stage(Preview *preview, bool keep_going, Diags *diags) {
    const Theme *theme = theme_load(preview->project, preview->arena, diags);
    if (theme)
        preview->output = output_begin(preview->project, PREVIEW_FOLDER,
                                       preview->cache ? &preview->cache->written : NULL, diags);
    if (!preview->output)
        return false;
    LoadedSite *site = preview->site;
    size_t count = preview->project->entries.count;
    uint64_t common[] = {preview->sources, preview->common, theme_hash(theme),
                         (uint64_t)preview->project->today};
    bool failed = diags->errors;
    for (size_t i = 0; i < count; i++)
        failed |= site->entries[i].diags.errors > 0;
    if (keep_going)
        restore_cards(preview);
    site_build_catalog(site);
    preview->keys = page_keys(preview->arena, site->catalog, hash_bytes(0, common, sizeof common));
    if (!failed || keep_going) {
        preview->writer = page_writer_new(site, theme, true, preview->output);
        preview->next_cache = cache_begin(site);
    }
    preview->status_hashes = NEW_ARRAY(preview->arena, uint64_t, count);
    site_judge_all(site, page_step, preview);

    IndexKeys keys = {preview->keys.whole,
                      hash_bytes(preview->keys.whole, preview->status_hashes, count * sizeof(uint64_t))};
    for (size_t i = 0; i < count; i++)
        diags_merge(diags, &site->entries[i].diags);
    size_t errors_allowed = keep_going ? diags->errors : 0;
    if (diags->errors == errors_allowed) {
        page_writer_indexes(preview->writer, keys, diags);
        keep_failed_pages(preview);
    }
    page_writer_free(preview->writer);
    return diags->errors == errors_allowed;
}

bool preview_commit(Preview *preview, Diags *diags) {
    if (!cache_forget(diags) || !output_commit(preview->output, diags))
        return false;
    cache_end(preview->next_cache, &(Cache){preview->common,
                                            {preview->site->entries, preview->project->entries.count, 0},
                                            *output_files(preview->output),
                                            preview->devices});
    preview->next_cache = NULL;
    return true;
}
