/* One record on disk, at `entries/_records/<slug>/<table>.<machine>.json`. */
#ifndef ASSAY_RECORDS_FILE_H
#define ASSAY_RECORDS_FILE_H

#include "records/record.h"

char *record_path(Arena *arena, const char *slug, const char *table, const char *machine);

/* What a record's path says. */
typedef struct {
    const char *slug, *table, *machine;
} RecordPlace;

/* False if `record_path` could not have made the path. */
bool record_place(Arena *arena, const char *path, RecordPlace *place);

/* One machine's record of a table. */
typedef struct {
    const char *machine;
    const char *path; /* where it lies, which after a rename is not where `record_path` would put it */
    RecordState state;
    const char *why;      /* unless fresh: "kernels/taps.h changed", "the directive changed", ... */
    const Record *record; /* NULL when damaged or newer */
    const Plan *plan;     /* the directive as it is now, with this machine's `gpu.*`; NULL without a record */
    Slice bytes;
} StoredRecord;

/* A whole record counts as fresh until it is assessed. It must be of `machine`, unless that is NULL.
 * `other` is as for `record_parse`. */
StoredRecord record_load(const Project *project, Arena *arena, const char *path, const char *machine,
                         const Record *other);
void record_reject(StoredRecord *stored, const char *why);

/* Warns of a damaged record; a newer one is an error. */
void record_report(const StoredRecord *stored, Diags *diags);

/* Writes atomically, and never over a newer format. */
bool record_save(const Project *project, const char *path, const Record *record, Diags *diags);

#endif
