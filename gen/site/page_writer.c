#include "site/page_writer.h"

#include "base/path.h"
#include "base/pool.h"

#include <assert.h>
#include <fnmatch.h>
#include <string.h>

struct PageWriter {
    const LoadedSite *site;
    SiteView view;
    OutputDir *output;
    struct PageThread {
        Renderer *renderer; /* made on first use */
        Buf page;           /* kept from page to page, so that it grows only once */
    } * per_thread;
};

PageWriter *page_writer_new(const LoadedSite *site, const Theme *theme, bool preview, OutputDir *output) {
    assert(site->catalog);
    Arena *arena = site_arena(site, 0);
    PageWriter *writer = NEW(arena, PageWriter);
    *writer = (PageWriter){site,
                           {site->project, theme, site->catalog, preview},
                           output,
                           NEW_ARRAY(arena, struct PageThread, (size_t)site->threads)};
    return writer;
}

void page_writer_free(PageWriter *writer) {
    for (int i = 0; writer && i < writer->site->threads; i++) {
        renderer_free(writer->per_thread[i].renderer);
        buf_free(&writer->per_thread[i].page);
    }
}

static Renderer *renderer_of(PageWriter *writer, int thread) {
    if (!writer->per_thread[thread].renderer)
        writer->per_thread[thread].renderer = renderer_new(&writer->view);
    return writer->per_thread[thread].renderer;
}

void page_writer_entry(PageWriter *writer, LoadedEntry *loaded, uint64_t key, Arena *scratch, int thread) {
    Arena *arena = site_arena(writer->site, thread);
    EntryView view = {loaded->entry, loaded->card, loaded->evidence, loaded->verdict};
    Attachments attachments = {0};
    Buf page = writer->per_thread[thread].page;
    buf_truncate(&page, 0);
    reads_log_to(&loaded->reads, arena);
    if (render_entry(renderer_of(writer, thread), scratch, &view, &page, &attachments, &loaded->diags)) {
        output_put(writer->output, thread, loaded->card->page, key, buf_slice(&page));
        loaded->attachments = (Strings){0};
        EACH (attachment, attachments) {
            if (attachment->file)
                output_copy(writer->output, attachment->path, attachment->file);
            else
                output_put(writer->output, thread, attachment->path, 0, attachment->bytes);
            PUSH(arena, &loaded->attachments, arena_strdup(arena, attachment->path));
        }
        buf_truncate(&page, 0);
        render_search_item(scratch, loaded->entry, loaded->card, loaded->evidence, &page);
        loaded->status.search = (Slice){slice_copy(arena, buf_slice(&page)), page.size};
    }
    reads_log_to(NULL, NULL);
    writer->per_thread[thread].page = page;
}

/* The slowest come first, so that the threads end together. */
static const Overview overviews[] = {OVERVIEW_SEARCH, OVERVIEW_REVIEW, OVERVIEW_SITEMAP, OVERVIEW_NOT_FOUND};

bool is_generated_file(const char *path) {
    for (size_t i = 0; i < COUNT(overviews); i++)
        if (same(path, overview_path(overviews[i])))
            return true;
    return fnmatch("a-z?(-+([0-9])).html", path, FNM_EXTMATCH) == 0 || same(path_name(path), "index.html") ||
           (path_below(path, "assay") && strchr(path_name(path), '.'));
}

/* A page that is not an entry's. */
typedef struct {
    enum { PAGE_OVERVIEW, PAGE_SECTION, PAGE_NAMES } kind;
    const char *path;
    uint64_t key;
    Overview overview;
    const Section *section;
    size_t number; /* among the pages of names */
    Diags diags;
} SitePage;

typedef struct {
    PageWriter *writer;
    EntryStatus *statuses;
    const NameIndex *names;
    LIST(SitePage) pages;
} SitePages;

static bool render_site_page(const SitePages *run, SitePage *page, Buf *out, int thread) {
    Renderer *renderer = renderer_of(run->writer, thread);
    Arena *scratch = site_scratch(run->writer->site, thread);
    page->diags.arena = site_arena(run->writer->site, thread);
    if (page->kind == PAGE_OVERVIEW)
        return render_overview(renderer, scratch, page->overview, run->statuses, out, &page->diags);
    if (page->kind == PAGE_SECTION)
        return render_section(renderer, scratch, page->section, out, &page->diags);
    return render_index_page(renderer, scratch, run->names, page->number, out, &page->diags);
}

static void write_assets(const PageWriter *writer, int thread) {
    Attachments assets = theme_assets(writer->view.theme, site_scratch(writer->site, thread));
    EACH (asset, assets)
        output_put(writer->output, thread, asset->path, 0, asset->bytes);
    output_flush(writer->output);
}

/* One task more than there are pages writes the rest, while the slowest page is still being rendered. */
static void site_page_task(void *context, size_t index, int thread) {
    SitePages *run = context;
    if (index == run->pages.count) {
        write_assets(run->writer, thread);
        return;
    }
    SitePage *page = &run->pages.items[index];
    Buf text = run->writer->per_thread[thread].page;
    buf_truncate(&text, 0);
    /* A page that drew a warning gets no key, so that the next build makes it, and warns, again. */
    if (render_site_page(run, page, &text, thread))
        output_put(run->writer->output, thread, page->path, page->diags.list.count ? 0 : page->key,
                   buf_slice(&text));
    run->writer->per_thread[thread].page = text;
}

static void keep_or_queue(SitePages *run, SitePage page) {
    const LoadedSite *site = run->writer->site;
    if (page.key && output_has(run->writer->output, page.path, &page.key)) {
        output_keep(run->writer->output, page.path);
        return;
    }
    PUSH(site_arena(site, 0), &run->pages, page);
    if (page.kind == PAGE_NAMES && !run->names)
        run->names = name_index(site_arena(site, 0), site->catalog);
}

void page_writer_indexes(PageWriter *writer, IndexKeys keys, Diags *diags) {
    const LoadedSite *site = writer->site;
    const Catalog *catalog = site->catalog;
    Arena *arena = site_arena(site, 0);
    SitePages run = {writer, .statuses = NEW_ARRAY(arena, EntryStatus, catalog->cards.count)};
    for (size_t i = 0; i < site->project->entries.count; i++)
        if (!site->entries[i].card->held_out)
            run.statuses[site->entries[i].card->index] = site->entries[i].status;
    for (size_t i = 0; i < COUNT(overviews); i++) {
        Overview which = overviews[i];
        uint64_t key = which == OVERVIEW_SEARCH ? 0 : which == OVERVIEW_REVIEW ? keys.review : keys.catalog;
        if (writer->view.preview || which != OVERVIEW_REVIEW)
            keep_or_queue(&run, (SitePage){PAGE_OVERVIEW, overview_path(which), key, .overview = which});
    }
    for (size_t i = 0, count = index_page_count(catalog); i < count; i++)
        keep_or_queue(&run, (SitePage){PAGE_NAMES, index_page_path(arena, i), keys.catalog, .number = i});
    keep_or_queue(&run,
                  (SitePage){PAGE_SECTION, catalog->root->page, keys.catalog, .section = catalog->root});
    EACH (section, catalog->sections)
        if (!(*section)->intro)
            keep_or_queue(&run,
                          (SitePage){PAGE_SECTION, (*section)->page, keys.catalog, .section = *section});
    parallel_for(site->threads, run.pages.count + 1, site_page_task, &run);
    EACH (page, run.pages)
        diags_merge(diags, &page->diags);
}
