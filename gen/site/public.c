#include "site/public.h"

#include "base/file.h"
#include "base/pool.h"
#include "site/judging.h"
#include "site/page_writer.h"

GateResult gate_apply(LoadedSite *site, const EntryFiles *chosen, bool signed_only, Diags *diags) {
    GateResult gate = {0};
    site_judge(site, chosen, NULL, NULL);
    for (size_t i = 0; i < site->project->entries.count; i++)
        site->entries[i].card->held_out = true;
    EACH (file, *chosen) {
        const LoadedEntry *loaded = site_find(site, file->slug);
        bool draft = loaded->entry->draft, has_errors = loaded->diags.errors;
        loaded->card->held_out = draft || has_errors || !loaded->status.passes;
        gate.drafts += draft;
        if (draft)
            continue;
        diags_merge(diags, &loaded->diags);
        gate.has_errors |= has_errors;
        if (has_errors)
            continue;
        gate.passed += loaded->status.passes;
        gate.refused += !loaded->status.passes;
        EACH (reason, loaded->status.reasons)
            reason_report(reason, !signed_only, diags);
    }
    return gate;
}

typedef struct {
    LoadedSite *site;
    PageWriter *writer;
} PublishRun;

/* The gate kept no evidence, so it is gathered again, and must come from the very bytes that the gate read.
 */
static void page_task(void *context, size_t index, int thread) {
    PublishRun *run = context;
    LoadedEntry *loaded = &run->site->entries[index];
    Arena *scratch = site_scratch(run->site, thread);
    if (!loaded->card->held_out)
        site_judge_entry(run->site, loaded, scratch, thread);
    loaded->diags = (Diags){.arena = site_arena(run->site, thread)}; /* `gate_apply` has reported these */
    if (loaded->card->held_out)
        return;
    page_writer_entry(run->writer, loaded, 0, scratch, thread);
    if (loaded->reads.changed)
        diag_error(&loaded->diags, IN_FILE(loaded->reads.changed), CHANGED_MEANWHILE);
}

static bool make_pages(LoadedSite *site, const Theme *theme, OutputDir *output, Diags *diags) {
    size_t count = site->project->entries.count;
    site_build_catalog(site);
    PublishRun run = {site, page_writer_new(site, theme, false, output)};
    parallel_for(site->threads, count, page_task, &run);
    for (size_t i = 0; i < count; i++)
        diags_merge(diags, &site->entries[i].diags);
    if (!diags->errors)
        page_writer_indexes(run.writer, (IndexKeys){0}, diags);
    page_writer_free(run.writer);
    return !diags->errors && output_commit(output, diags);
}

/* The pages of entries and sections in `site/public/`. */
static Strings published_pages(Arena *arena) {
    Strings paths = {0}, pages = {0};
    tree_list(arena, PUBLIC_FOLDER, &paths);
    EACH (path, paths)
        if (ends_with(*path, "/index.html"))
            PUSH(arena, &pages, *path);
    return pages;
}

bool public_has_entries(Arena *arena) {
    return published_pages(arena).count;
}

static void report_taken_down(Arena *arena, const Strings *before, const OutputDir *output, Diags *diags) {
    Map kept = {0};
    EACH (file, *output_files(output))
        map_put(arena, &kept, file->path, file);
    EACH (page, *before)
        if (!map_get(&kept, *page))
            diag_note(diags, NOWHERE, "took down " PUBLIC_FOLDER "/%s", *page);
}

bool public_write(LoadedSite *site, Diags *diags) {
    Arena *arena = site_arena(site, 0);
    const Theme *theme = theme_load(site->project, arena, diags);
    OutputDir *output = theme ? output_begin(site->project, PUBLIC_FOLDER, NULL, diags) : NULL;
    Strings before = published_pages(arena);
    bool written = output && make_pages(site, theme, output, diags);
    if (written)
        report_taken_down(arena, &before, output, diags);
    output_free(output);
    return written;
}

bool public_try(LoadedSite *site, Diags *diags) {
    const Theme *theme = theme_load(site->project, site_arena(site, 0), diags);
    OutputDir *output = theme ? output_begin_trial(site->project, PUBLIC_FOLDER, diags) : NULL;
    bool made = output && make_pages(site, theme, output, diags);
    output_free(output);
    return made;
}
