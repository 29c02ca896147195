#include "site/output_dir.h"

#include "base/file.h"
#include "base/large_file.h"
#include "base/map.h"
#include "base/path.h"
#include "base/wire.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define LOCK_PATH CACHE_FOLDER "/lock"
#define STAGING_FOLDER CACHE_FOLDER "/stage"
#define RETIRED_FOLDER CACHE_FOLDER "/retired"

/* Small files are queued and written in bursts, so that the kernel and the templates do not evict each other
 * from the processor's caches after every page. For the same reason the first thread writes them, and others
 * only when it falls behind. That saves 10% of a build of plain pages. */
enum { BURST_BYTES = 384 << 10, OVERDUE_BYTES = 2 * BURST_BYTES, LARGEST_QUEUED = 128 << 10 };
enum { MOST_OPEN = 16 };

/* A path that the last build wrote, that this one has listed, or both. */
typedef struct {
    const char *path;
    const OutputFile *old; /* or NULL */
    bool listed;
    uint64_t hash; /* of the listed file */
} OutputPath;

struct OutputDir {
    const char *folder;
    const OutputFiles *before; /* or NULL */
    Map old_paths;
    int old_folder; /* open if there is a `before`; else -1 */
    int staging;    /* the staging folder, held open to notice if it is deleted; -1 in a trial */

    pthread_mutex_t lock; /* guards the rest, and each path's `listed` and `hash` */
    Arena *arena;
    OutputFiles files;
    Map new_paths;
    Strings staged;
    Buf queue; /* each file's path and bytes, as `wire_slice` writes them */
    Buf spare_queue;
    Diags failures;
};

static void print_waiting(void) {
    fputs("waiting for another Assay that is writing this site\n", stderr);
}

static bool cannot_write(Diags *diags, const char *path, int error) {
    diag_error(diags, IN_FILE(path), "cannot write it: %s", project_strerror(error));
    if (error == EXDEV)
        diag_hint(diags, "make it a folder of the project, not a link");
    return false;
}

static bool cannot_place(Diags *diags, const char *path, int error) {
    cannot_write(diags, path, error);
    if (error == EISDIR || error == ENOTDIR)
        diag_hint(diags,
                  "an entry's page is a folder, and a file of the site has the same name: rename the entry");
    return false;
}

int output_lock(const Project *project, Diags *diags) {
    int descriptor = -1, error = project_confine(project, LOCK_PATH);
    if (!error)
        error = file_lock(LOCK_PATH, print_waiting, &descriptor);
    if (error)
        cannot_write(diags, CACHE_FOLDER, error);
    return error ? -1 : descriptor;
}

static bool may_replace(const Project *project, Arena *arena, const char *folder, Diags *diags) {
    struct stat status;
    int error = project_confine(project, folder);
    if (error)
        return cannot_write(diags, folder, error);
    if (lstat(folder, &status) == 0 && !S_ISDIR(status.st_mode))
        diag_error(diags, IN_FILE(folder),
                   "this is a file or a link, but Assay needs a folder of its own here");
    else if (lstat(path_join(arena, folder, ".git"), &status) == 0)
        diag_error(diags, IN_FILE(folder), "this folder holds a .git, which replacing it would destroy");
    else
        return true;
    diag_hint(diags, "move it elsewhere, and copy the site there after each run");
    return false;
}

static OutputDir *output_new(const char *folder, const OutputFiles *before, int staging) {
    Arena *arena = arena_new();
    OutputDir *output = NEW(arena, OutputDir);
    int old_folder = before ? open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC) : -1;
    if (old_folder < 0)
        before = NULL;
    *output = (OutputDir){folder, before, .old_folder = old_folder, .staging = staging, .arena = arena};
    output->failures.arena = arena;
    pthread_mutex_init(&output->lock, NULL);
    if (!before)
        return output;
    OutputPath *known = NEW_ARRAY(arena, OutputPath, before->count);
    EACH (file, *before) {
        *known = (OutputPath){file->path, .old = file};
        map_put(arena, &output->old_paths, file->path, known++);
    }
    return output;
}

OutputDir *output_begin(const Project *project, const char *folder, const OutputFiles *before, Diags *diags) {
    if (!may_replace(project, diags->arena, folder, diags))
        return NULL;
    int error = tree_remove(STAGING_FOLDER);
    if (!error)
        error = folder_make(STAGING_FOLDER);
    int staging = error ? -1 : open(STAGING_FOLDER, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (staging < 0) {
        cannot_write(diags, STAGING_FOLDER, error ? error : errno);
        return NULL;
    }
    return output_new(folder, before, staging);
}

OutputDir *output_begin_trial(const Project *project, const char *folder, Diags *diags) {
    return may_replace(project, diags->arena, folder, diags) ? output_new(folder, NULL, -1) : NULL;
}

static bool join(char whole[PATH_MAX], const char *folder, const char *path) {
    return snprintf(whole, PATH_MAX, "%s/%s", folder, path) < PATH_MAX;
}

/* What the last build wrote at the path, if that file is still there. */
static const OutputFile *find_on_disk(const OutputDir *output, const char *path) {
    const OutputPath *known = map_get(&output->old_paths, path);
    return known && faccessat(output->old_folder, path, F_OK, 0) == 0 ? known->old : NULL;
}

bool output_has(const OutputDir *output, const char *path, const uint64_t *key) {
    const OutputFile *file = find_on_disk(output, path);
    return file && (!key || file->key == *key);
}

static OutputPath *find_path(const OutputDir *output, const char *path) {
    OutputPath *known = map_get(&output->old_paths, path);
    return known ? known : map_get(&output->new_paths, path);
}

static bool is_listed(const OutputDir *output, const char *path) {
    const OutputPath *known = find_path(output, path);
    return known && known->listed;
}

/* Lists a file as part of the output, with the lock held. False if its path is listed already. */
static bool list_file(OutputDir *output, OutputPath *known, OutputFile file) {
    if (known->listed && known->hash != file.hash) {
        diag_error(&output->failures, NOWHERE, "two different files would both be %s/%s", output->folder,
                   file.path);
        diag_hint(&output->failures, "rename the one under entries/");
    }
    if (known->listed)
        return false;
    known->listed = true;
    known->hash = file.hash;
    file.path = known->path;
    PUSH(output->arena, &output->files, file);
    return true;
}

void output_keep(OutputDir *output, const char *path) {
    OutputPath *known = map_get(&output->old_paths, path);
    assert(known);
    pthread_mutex_lock(&output->lock);
    list_file(output, known, *known->old);
    pthread_mutex_unlock(&output->lock);
}

void output_keep_if_spare(OutputDir *output, const char *path) {
    if (!is_listed(output, path) && find_on_disk(output, path))
        output_keep(output, path);
}

/* Lists a file, and says whether it has to be staged. */
static bool add_changed(OutputDir *output, OutputFile file) {
    const OutputFile *old = find_on_disk(output, file.path);
    pthread_mutex_lock(&output->lock);
    OutputPath *known = find_path(output, file.path);
    if (!known) {
        known = NEW(output->arena, OutputPath);
        known->path = arena_strdup(output->arena, file.path);
        map_put(output->arena, &output->new_paths, known->path, known);
    }
    bool changed = list_file(output, known, file) && (!old || old->hash != file.hash);
    if (changed)
        PUSH(output->arena, &output->staged, known->path);
    pthread_mutex_unlock(&output->lock);
    return changed && output->staging >= 0;
}

/* A full disk fails every file alike, so only the first failure is reported. */
static void report_staging(OutputDir *output, const char *path, int error) {
    pthread_mutex_lock(&output->lock);
    if (!output->failures.errors && error == ESTALE)
        diag_error(&output->failures, IN_FILE(path), CHANGED_MEANWHILE);
    else if (!output->failures.errors)
        cannot_place(&output->failures, path_join(output->arena, output->folder, path), error);
    pthread_mutex_unlock(&output->lock);
}

static void stage_file(OutputDir *output, const char *path, Slice bytes) {
    char whole[PATH_MAX];
    int error = join(whole, STAGING_FOLDER, path) ? file_write(whole, bytes) : ENAMETOOLONG;
    if (error)
        report_staging(output, path, error);
}

typedef struct {
    const char *path;
    Slice bytes;
    int descriptor, error;
} QueuedFile;

/* A page has a folder of its own, which `file_create` would make only after failing to open the page. It
 * still does so, and gives the error, wherever this fails. */
static void make_page_folder(const OutputDir *output, const char *path) {
    char folder[PATH_MAX];
    if (ends_with(path, "/index.html") &&
        snprintf(folder, sizeof folder, "%.*s", (int)(path_name(path) - path), path) < PATH_MAX)
        mkdirat(output->staging, folder, 0777);
}

/* Takes a few files from the rest of a queue, and does each step for them all before the next. */
static void stage_some(OutputDir *output, Wire *rest) {
    QueuedFile files[MOST_OPEN], *end = files;
    for (; end < files + MOST_OPEN && rest->in.size; end++) {
        wire_text(rest, &end->path);
        wire_slice(rest, &end->bytes);
        make_page_folder(output, end->path);
    }
    char whole[PATH_MAX];
    for (QueuedFile *file = files; file < end; file++)
        file->error =
            join(whole, STAGING_FOLDER, file->path) ? file_create(whole, &file->descriptor) : ENAMETOOLONG;
    for (QueuedFile *file = files; file < end; file++) {
        int error = file->error ? file->error : file_finish(file->descriptor, file->bytes);
        if (error)
            report_staging(output, file->path, error);
    }
}

/* Writes the queued files, if they come to `least` bytes. Other threads fill the spare queue meanwhile. */
static void write_burst(OutputDir *output, size_t least) {
    Buf full = {0};
    pthread_mutex_lock(&output->lock);
    if (output->queue.size >= least) {
        full = output->queue;
        output->queue = output->spare_queue;
        output->spare_queue = (Buf){0};
    }
    pthread_mutex_unlock(&output->lock);
    if (!full.size)
        return;
    for (Wire rest = {.in = buf_slice(&full)}; rest.in.size;)
        stage_some(output, &rest);
    buf_truncate(&full, 0);
    pthread_mutex_lock(&output->lock);
    buf_free(&output->spare_queue);
    output->spare_queue = full;
    pthread_mutex_unlock(&output->lock);
}

void output_put(OutputDir *output, int thread, const char *path, uint64_t key, Slice bytes) {
    if (!add_changed(output, (OutputFile){path, key, hash_bytes(0, bytes.data, bytes.size)}))
        return;
    if (bytes.size > LARGEST_QUEUED) {
        stage_file(output, path, bytes);
        return;
    }
    pthread_mutex_lock(&output->lock);
    if (!output->queue.size)
        buf_reserve(&output->queue, OVERDUE_BYTES);
    wire_text(&(Wire){.out = &output->queue}, &path);
    wire_slice(&(Wire){.out = &output->queue}, &bytes);
    pthread_mutex_unlock(&output->lock);
    write_burst(output, thread == 0 ? BURST_BYTES : OVERDUE_BYTES);
}

void output_flush(OutputDir *output) {
    write_burst(output, 1);
}

void output_copy(OutputDir *output, const char *path, const ProjectFile *file) {
    if (!add_changed(output, (OutputFile){path, 0, file->hash}))
        return;
    char whole[PATH_MAX];
    uint64_t hash = 0;
    int error =
        join(whole, STAGING_FOLDER, path) ? file_copy(file->path, whole, LARGEST_FILE, &hash) : ENAMETOOLONG;
    if (error)
        report_staging(output, path, error);
    else if (hash != file->hash)
        report_staging(output, file->path, ESTALE);
}

/* Exchanges the staging folder with the output in one call. A file system that cannot, such as NFS, takes two
 * renames: the output is then absent for a moment, but never half old and half new. */
static int swap_folder(const OutputDir *output) {
    if (renameat2(AT_FDCWD, STAGING_FOLDER, AT_FDCWD, output->folder, RENAME_EXCHANGE) == 0)
        return 0;
    if (errno != ENOENT && errno != EINVAL && errno != ENOSYS)
        return errno;
    tree_remove(RETIRED_FOLDER);
    if (rename(output->folder, RETIRED_FOLDER) != 0 && errno != ENOENT)
        return errno;
    int error = rename(STAGING_FOLDER, output->folder) == 0 ? 0 : errno;
    if (!error || rename(RETIRED_FOLDER, output->folder) == 0)
        tree_remove(RETIRED_FOLDER);
    return error;
}

static int remove_file(const OutputDir *output, const char *path) {
    Arena *arena = output->arena;
    if (unlink(path_join(arena, output->folder, path)) != 0 && errno != ENOENT)
        return errno;
    while (*(path = path_folder(arena, path)) && rmdir(path_join(arena, output->folder, path)) == 0)
        continue;
    return 0;
}

static int move_changes(const OutputDir *output) {
    Arena *arena = output->arena;
    int error = 0;
    EACH (file, *output->before)
        if (!error && !is_listed(output, file->path))
            error = remove_file(output, file->path);
    EACH (path, output->staged) {
        const char *to = path_join(arena, output->folder, *path);
        if (!error)
            error = folder_make(path_folder(arena, to));
        if (!error && rename(path_join(arena, STAGING_FOLDER, *path), to) != 0)
            error = errno;
    }
    return error;
}

/* What the file system would say of a file that stands where another needs a folder. */
static bool check_folders(const OutputDir *output, Diags *diags) {
    EACH (file, output->files)
        for (const char *path = file->path; *(path = path_folder(output->arena, path));)
            if (is_listed(output, path))
                return cannot_place(diags, path_join(output->arena, output->folder, path), EISDIR);
    return true;
}

bool output_commit(OutputDir *output, Diags *diags) {
    struct stat status;
    output_flush(output);
    diags_merge(diags, &output->failures);
    if (output->failures.errors)
        return false;
    if (output->staging < 0)
        return check_folders(output, diags);
    if (fstat(output->staging, &status) != 0 || status.st_nlink == 0)
        return diag_error(diags, IN_FILE(CACHE_FOLDER),
                          "it was deleted while the site was being written; run again");
    int error = output->before ? move_changes(output) : swap_folder(output);
    if (error != EXDEV && error != EBUSY)
        return !error || cannot_place(diags, output->folder, error);
    diag_error(diags, IN_FILE(output->folder),
               "cannot move the pages here from " CACHE_FOLDER ": one of the two is a mount of its own");
    diag_hint(diags, "mount all of site/ instead, so that both lie on one file system");
    return false;
}

const OutputFiles *output_files(const OutputDir *output) {
    return &output->files;
}

void output_free(OutputDir *output) {
    if (!output)
        return;
    if (output->staging >= 0) {
        close(output->staging);
        tree_remove(STAGING_FOLDER);
    }
    if (output->old_folder >= 0)
        close(output->old_folder);
    buf_free(&output->queue);
    buf_free(&output->spare_queue);
    pthread_mutex_destroy(&output->lock);
    arena_free(output->arena);
}
