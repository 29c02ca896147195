#include "records/file.h"

#include "base/file.h"
#include "base/path.h"

char *record_path(Arena *arena, const char *slug, const char *table, const char *machine) {
    return arena_printf(arena, RECORDS_FOLDER "/%s/%s.%s.json", slug, table, machine);
}

bool record_place(Arena *arena, const char *path, RecordPlace *place) {
    char *slug = arena_strdup(arena, path_below(path, RECORDS_FOLDER));
    char *table = slug ? strrchr(slug, '/') : NULL, *machine = table ? strchr(table, '.') : NULL;
    char *extension = machine ? strchr(machine + 1, '.') : NULL;
    if (!extension || !same(extension, ".json"))
        return false;
    *table = *machine = *extension = '\0';
    *place = (RecordPlace){slug, table + 1, machine + 1};
    return true;
}

/* Earlier revisions worked out a bandwidth for integrated boards too, where the formula does not hold. */
static void forget_wrong_facts(Record *record) {
    static const int64_t integrated[] = {53, 62, 72, 87, 101, 110, 121};
    for (size_t i = 0; record_is_early(record) && i < COUNT(integrated); i++)
        if (record->machine.gpu.arch == integrated[i])
            record->machine.gpu.bandwidth = 0;
}

StoredRecord record_load(const Project *project, Arena *arena, const char *path, const char *machine,
                         const Record *other) {
    StoredRecord stored = {.machine = machine, .path = path, .state = RECORD_DAMAGED};
    int error = project_read(project, arena, path, LARGEST_FILE, &stored.bytes);
    Record *record = NULL;
    if (error)
        stored.why = arena_printf(arena, "it cannot be read: %s", project_strerror(error));
    else
        stored.state = record_parse(arena, stored.bytes, other, &record, &stored.why);
    if (record)
        forget_wrong_facts(record);
    stored.record = record;
    if (record && machine && !same(record->machine.name, machine))
        record_reject(&stored,
                      arena_printf(arena, "it was measured on %s, not on %s", record->machine.name, machine));
    return stored;
}

void record_reject(StoredRecord *stored, const char *why) {
    stored->state = RECORD_DAMAGED;
    stored->why = why;
    stored->record = NULL;
}

void record_report(const StoredRecord *stored, Diags *diags) {
    if (stored->state == RECORD_NEWER) {
        diag_error(diags, IN_FILE(stored->path), "this record was written by a newer Assay: %s", stored->why);
        diag_hint(diags, "upgrade Assay; the record is left as it is");
    } else if (stored->state == RECORD_DAMAGED) {
        diag_warning(diags, IN_FILE(stored->path), "this record is damaged and counts as missing: %s",
                     stored->why);
        diag_hint(diags, "restore it from version control, or run `assay measure`; never edit a record");
    }
}

static bool save(const Project *project, Arena *arena, const char *path, Slice text, Diags *diags) {
    StoredRecord old = record_load(project, arena, path, NULL, NULL);
    if (old.state == RECORD_NEWER) {
        record_report(&old, diags);
        return false;
    }
    Record *read_back;
    const char *why;
    if (record_parse(arena, text, NULL, &read_back, &why) != RECORD_FRESH)
        return diag_error(diags, IN_FILE(path), "the new record was not saved: %s", why);
    if (text.size > LARGEST_FILE)
        return diag_error(diags, IN_FILE(path), "the record passes the limit of %d MiB: show fewer listings",
                          LARGEST_FILE >> 20);
    int error = project_confine(project, path);
    if (!error)
        error = file_replace(path, text);
    return !error || diag_error(diags, IN_FILE(path), "cannot write the record: %s", project_strerror(error));
}

bool record_save(const Project *project, const char *path, const Record *record, Diags *diags) {
    Arena *scratch = arena_new();
    Buf text = {0};
    record_format(&text, record);
    bool ok = save(project, scratch, path, buf_slice(&text), diags);
    buf_free(&text);
    arena_free(scratch);
    return ok;
}
