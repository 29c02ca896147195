/* A measurement can take a machine that is hard to come by, so a record goes only when it is certain that no
 * table wants it. Any doubt keeps it. */
#include "measure/tidy.h"

#include "base/map.h"
#include "base/path.h"
#include "measure/progress.h"

#include <errno.h>
#include <fnmatch.h>
#include <ftw.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { ABANDONED_SECONDS = 3600, OPEN_FOLDERS = 16 };

typedef struct {
    Arena *arena;
    const TableSet *set;
    Map entry_by_slug;
    Map wanted; /* paths that some table still reads */
    Map moved;  /* paths whose record now also lies in its right place */
    bool all_chosen;
    Diags *diags;
} Tidier;

static void settle(Tidier *tidier, const MeasureOptions *options, const LoadedTable *table,
                   const StoredRecord *stored) {
    const char *home = record_path(tidier->arena, table->slug, table->name, stored->machine);
    if (same(stored->path, home))
        return;
    if (options->before_work)
        options->before_work(options->context);
    bool moved = table->ours && stored->record &&
                 record_save(tidier->set->project, home, stored->record, tidier->diags);
    map_put(tidier->arena, moved ? &tidier->moved : &tidier->wanted, stored->path, stored);
    if (moved)
        progress_line("%s: kept its %s record from %s", table->label, stored->machine, stored->path);
}

static bool has_no_table(const Tidier *tidier, const RecordPlace *name) {
    const EntryTables *item = map_get(&tidier->entry_by_slug, name->slug);
    if (!item)
        return !project_find(tidier->set->project, name->slug);
    EACH (table, item->tables)
        if (same(table->name, name->table))
            return table->plan && table->plan->timed && same(name->machine, STATIC_MACHINE);
    return !item->diags.errors;
}

static bool is_chosen(const Tidier *tidier, const RecordPlace *name) {
    const EntryTables *item = map_get(&tidier->entry_by_slug, name->slug);
    return item ? item->chosen : tidier->all_chosen;
}

/* A newer Assay may know of tables that this one does not. */
static bool is_ours_to_remove(const Tidier *tidier, const char *path) {
    Slice bytes;
    Record *record;
    const char *why;
    return project_read(tidier->set->project, tidier->arena, path, LARGEST_FILE, &bytes) == 0 &&
           record_parse(tidier->arena, bytes, NULL, &record, &why) != RECORD_NEWER;
}

static bool remove_record(Tidier *tidier, const char *path) {
    if (unlink(path) != 0)
        return errno != ENOENT &&
               diag_error(tidier->diags, IN_FILE(path), "cannot remove it: %s", strerror(errno));
    const char *folder = path_folder(tidier->arena, path);
    while (path_below(folder, RECORDS_FOLDER) && rmdir(folder) == 0)
        folder = path_folder(tidier->arena, folder);
    return true;
}

/* A write that was killed leaves the temporary file of `file_replace`. A young one may belong to another run,
 * even on another host. */
static int remove_if_abandoned(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    if (kind == FTW_F && fnmatch(".assay-*.tmp", path + walk->base, 0) == 0 &&
        time(NULL) - status->st_mtime > ABANDONED_SECONDS)
        unlink(path);
    return 0;
}

void records_tidy(Arena *arena, const TableSet *set, const MeasureOptions *options, Diags *diags) {
    Tidier tidier = {.arena = arena, .set = set, .all_chosen = true, .diags = diags};
    EACH (item, set->entries) {
        map_put(arena, &tidier.entry_by_slug, item->entry->slug, item);
        tidier.all_chosen &= item->chosen;
        EACH (table, item->tables)
            EACH (stored, table->records)
                settle(&tidier, options, table, stored);
    }
    if (options->thorough && !options->shards)
        nftw(RECORDS_FOLDER, remove_if_abandoned, OPEN_FOLDERS, FTW_PHYS);
    bool prunes = options->thorough && set->whole;
    if (options->shards || (!prunes && !tidier.moved.count))
        return;
    EACH (path, set->project->records) {
        RecordPlace name;
        if (!record_place(arena, *path, &name) || !has_no_table(&tidier, &name) ||
            map_get(&tidier.wanted, *path))
            continue;
        if (map_get(&tidier.moved, *path))
            remove_record(&tidier, *path);
        else if (prunes && is_chosen(&tidier, &name) && is_ours_to_remove(&tidier, *path) &&
                 remove_record(&tidier, *path))
            progress_line("removed %s, which no table uses", *path);
    }
}
