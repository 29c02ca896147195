/* The preview or the public site while it is being written. Files go to a staging folder, and only the commit
 * touches the real one. */
#ifndef ASSAY_SITE_OUTPUT_DIR_H
#define ASSAY_SITE_OUTPUT_DIR_H

#include "content/project.h"

#define PREVIEW_FOLDER "site/preview"
#define PUBLIC_FOLDER "site/public"
#define CACHE_FOLDER "site/.cache"

#define CHANGED_MEANWHILE "it changed while the site was being written; run again"

/* Takes the one lock that writers of the site hold, waiting if need be. Closing the descriptor releases it.
 * Negative after reporting an error. */
int output_lock(const Project *project, Diags *diags);

typedef struct {
    const char *path; /* within the folder */
    uint64_t key;     /* the caller's hash of what the file was made from */
    uint64_t hash;    /* of its content */
} OutputFile;

typedef LIST(OutputFile) OutputFiles;

typedef struct OutputDir OutputDir;

/* With `before`, what the folder is known to hold, only the differences are written. Without it, the commit
 * replaces the folder all at once. The caller holds the lock. NULL after reporting an error. */
OutputDir *output_begin(const Project *project, const char *folder, const OutputFiles *before, Diags *diags);

/* An output that finds what is wrong with its files as a whole, but writes nothing and needs no lock. */
OutputDir *output_begin_trial(const Project *project, const char *folder, Diags *diags);

/* The next five may be called from several threads at once. */

/* Whether the folder has this file, and it was put with `key`. A NULL key matches any. */
bool output_has(const OutputDir *output, const char *path, const uint64_t *key);

/* Leaves a file that `output_has` as it is. */
void output_keep(OutputDir *output, const char *path);

/* A path may be given again with the same bytes. Failures are reported by the commit. `thread` is as for a
 * `Task`. */
void output_put(OutputDir *output, int thread, const char *path, uint64_t key, Slice bytes);

/* Writes what `output_put` has held back, which the commit would otherwise do. */
void output_flush(OutputDir *output);

/* As `output_put`, for a file of the project, which is copied piece by piece and must still be as it was
 * read. */
void output_copy(OutputDir *output, const char *path, const ProjectFile *file);

/* Keeps the file of the last build, if there is one and nothing has taken its path. */
void output_keep_if_spare(OutputDir *output, const char *path);

/* Makes the folder hold exactly the files that were kept or put. */
bool output_commit(OutputDir *output, Diags *diags);

const OutputFiles *output_files(const OutputDir *output);

/* Drops whatever was not committed. */
void output_free(OutputDir *output);

#endif
