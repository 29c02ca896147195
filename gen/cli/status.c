/* `assay status`: where each entry stands. It reports the gate's reasons, and does not apply the gate. */
#include "review/status.h"
#include "cli/command.h"
#include "site/judging.h"

typedef struct {
    bool json, colour;
    StatusRows rows; /* parallel to the chosen entries */
} StatusRun;

static void make_row(void *context, size_t index, const LoadedEntry *loaded, Arena *lasting) {
    StatusRun *run = context;
    StatusItem item = {loaded->entry, loaded->card, loaded->evidence, loaded->verdict, &loaded->diags};
    run->rows.items[index] =
        run->json ? status_json_row(lasting, &item) : status_table_row(lasting, &item, run->colour);
}

static Status show(const Project *project, Arena *arena, const Options *options, Diags *diags) {
    EntryFiles entries = {0};
    bool chosen = project_select(project, arena, &options->operands, &entries, diags);
    LoadedSite *site = chosen ? site_load(project, &entries, options->jobs, diags) : NULL;
    if (!site)
        return STATUS_ERROR;
    StatusRun run = {
        options->json, use_colour(stdout), {NEW_ARRAY(arena, StatusRow, entries.count), entries.count, 0}};
    site_judge(site, &entries, make_row, &run);
    EACH (file, entries)
        diags_merge(diags, &site_find(site, file->slug)->diags);
    Buf out = {0};
    if (options->json)
        status_write_json(&out, &run.rows);
    else
        status_write_table(&out, arena, &run.rows, run.colour);
    fputs(out.data, stdout);
    buf_free(&out);
    site_free(site);
    return diags->errors ? STATUS_ERROR : STATUS_DONE;
}

Status command_status(Arena *arena, const Options *options, Diags *diags) {
    return with_project(show, arena, options, diags);
}
