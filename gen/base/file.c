#include "base/file.h"

#include "base/hash.h"
#include "base/path.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static int close_after(int descriptor, int error) {
    return close(descriptor) != 0 && !error ? errno : error;
}

static uint64_t stamp_of(const struct stat *status) {
    int64_t facts[] = {(int64_t)status->st_ino, status->st_size,        status->st_mtim.tv_sec,
                       status->st_mtim.tv_nsec, status->st_ctim.tv_sec, status->st_ctim.tv_nsec};
    return hash_bytes(0, facts, sizeof facts) | 1;
}

uint64_t file_stamp(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? stamp_of(&status) : 0;
}

/* `now` is from before the status was taken. */
static uint64_t settled_stamp_of(const struct stat *status, struct timespec now) {
    double age =
        (double)(now.tv_sec - status->st_ctim.tv_sec) + (double)(now.tv_nsec - status->st_ctim.tv_nsec) / 1e9;
    double tick = status->st_ctim.tv_nsec ? 0.02 : 2;
    return age > tick ? stamp_of(status) : hash_bytes(stamp_of(status), &now, sizeof now) | 1;
}

uint64_t file_settled_stamp(const char *path) {
    struct timespec now;
    struct stat status;
    clock_gettime(CLOCK_REALTIME, &now);
    return stat(path, &status) == 0 ? settled_stamp_of(&status, now) : 0;
}

static int open_regular(const char *path, size_t limit, int *descriptor, struct stat *status) {
    *descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); /* a FIFO must not hang */
    if (*descriptor < 0)
        return errno;
    if (fstat(*descriptor, status) != 0)
        return close_after(*descriptor, errno);
    if (!S_ISREG(status->st_mode))
        return close_after(*descriptor, S_ISDIR(status->st_mode) ? EISDIR : EINVAL);
    return (size_t)status->st_size > limit ? close_after(*descriptor, EFBIG) : 0;
}

int file_open(const char *path, size_t limit, int *descriptor) {
    return open_regular(path, limit, descriptor, &(struct stat){0});
}

int file_read(Arena *arena, const char *path, size_t limit, Slice *content) {
    return file_read_stamped(arena, path, limit, content, &(uint64_t){0});
}

int file_read_stamped(Arena *arena, const char *path, size_t limit, Slice *content, uint64_t *stamp) {
    int descriptor;
    struct timespec now;
    struct stat status = {0};
    clock_gettime(CLOCK_REALTIME, &now);
    int error = open_regular(path, limit, &descriptor, &status);
    if (error)
        return error;
    *stamp = settled_stamp_of(&status, now);
    size_t size = (size_t)status.st_size, done = 0;
    char *bytes = arena_take(arena, size + 1);
    for (ssize_t got = 1; got > 0 && done < size; done += (size_t)got)
        if ((got = TEMP_FAILURE_RETRY(read(descriptor, bytes + done, size - done))) < 0)
            return close_after(descriptor, errno);
    bytes[done] = '\0';
    *content = (Slice){bytes, done};
    return close_after(descriptor, 0);
}

int file_write_all(int descriptor, Slice bytes) {
    for (size_t done = 0; done < bytes.size;) {
        ssize_t wrote = write(descriptor, bytes.data + done, bytes.size - done);
        if (wrote < 0 && errno != EINTR)
            return errno;
        done += wrote > 0 ? (size_t)wrote : 0;
    }
    return 0;
}

static int make_parent(const char *path) {
    const char *slash = strrchr(path, '/');
    char parent[PATH_MAX];
    if (!slash || slash == path)
        return ENOENT;
    if (snprintf(parent, sizeof parent, "%.*s", (int)(slash - path), path) >= (int)sizeof parent)
        return ENAMETOOLONG;
    return folder_make(parent);
}

int folder_make(const char *path) {
    if (mkdir(path, 0777) == 0 || errno == EEXIST)
        return 0;
    int error = errno == ENOENT ? make_parent(path) : errno;
    if (error)
        return error;
    return mkdir(path, 0777) == 0 || errno == EEXIST ? 0 : errno;
}

static int create(const char *path, int flags, int *descriptor) {
    flags |= O_CREAT | O_CLOEXEC | O_NOFOLLOW;
    *descriptor = open(path, flags, 0666);
    if (*descriptor >= 0)
        return 0;
    int error = errno == ENOENT ? make_parent(path) : errno;
    if (error)
        return error;
    *descriptor = open(path, flags, 0666);
    return *descriptor < 0 ? errno : 0;
}

int file_create(const char *path, int *descriptor) {
    return create(path, O_WRONLY | O_TRUNC, descriptor);
}

int file_finish(int descriptor, Slice content) {
    return close_after(descriptor, file_write_all(descriptor, content));
}

int file_write(const char *path, Slice content) {
    int descriptor;
    int error = file_create(path, &descriptor);
    return error ? error : file_finish(descriptor, content);
}

int file_replace(const char *path, Slice content) {
    char temporary[PATH_MAX];
    int folder_size = (int)(path_name(path) - path);
    if (snprintf(temporary, sizeof temporary, "%.*s.assay-%d.tmp", folder_size, path, gettid()) >= PATH_MAX)
        return ENAMETOOLONG;
    int descriptor;
    int error = file_create(temporary, &descriptor);
    if (error)
        return error;
    struct stat old;
    if (stat(path, &old) == 0)
        fchmod(descriptor, old.st_mode & 07777);
    error = file_write_all(descriptor, content);
    if (!error && fsync(descriptor) != 0)
        error = errno;
    error = close_after(descriptor, error);
    if (!error && rename(temporary, path) != 0)
        error = errno;
    if (error)
        unlink(temporary);
    return error;
}

bool file_exists(const char *path) {
    return access(path, F_OK) == 0;
}

char *folder_make_temporary(Arena *arena) {
    const char *parent = getenv("TMPDIR");
    return mkdtemp(path_join(arena, parent && *parent ? parent : "/tmp", "assay-XXXXXX"));
}

static int remove_one(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)walk;
    return (kind == FTW_DP ? rmdir(path) : unlink(path)) == 0 || errno == ENOENT ? 0 : -1;
}

int tree_remove(const char *path) {
    return nftw(path, remove_one, 16, FTW_DEPTH | FTW_PHYS) == 0 || errno == ENOENT ? 0 : errno;
}

static bool is_folder(DIR *folder, const struct dirent *item) {
    struct stat status;
    if (item->d_type != DT_UNKNOWN)
        return item->d_type == DT_DIR;
    return fstatat(dirfd(folder), item->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0 && S_ISDIR(status.st_mode);
}

static int list_below(Arena *arena, const char *top, const char *relative, Strings *paths, bool *plain) {
    DIR *folder = opendir(path_join(arena, top, relative));
    int error = folder || errno == ENOENT ? 0 : errno;
    if (error)
        PUSH(arena, paths, relative);
    if (!folder)
        return error;
    for (const struct dirent *item; !error && (item = readdir(folder));) {
        if (item->d_name[0] == '.')
            continue;
        const char *path = path_join(arena, relative, item->d_name);
        *plain &= item->d_type == DT_REG || item->d_type == DT_DIR;
        if (is_folder(folder, item))
            error = list_below(arena, top, path, paths, plain);
        else
            PUSH(arena, paths, path);
    }
    closedir(folder);
    return error;
}

int tree_survey(Arena *arena, const char *folder, Strings *paths, bool *plain) {
    *plain = true;
    int error = list_below(arena, folder, "", paths, plain);
    if (!error)
        strings_sort(paths);
    return error;
}

int tree_list(Arena *arena, const char *folder, Strings *paths) {
    return tree_survey(arena, folder, paths, &(bool){true});
}

int file_lock(const char *path, void (*on_wait)(void), int *descriptor) {
    /* Another user's file can be locked without the right to create it; NFS needs it open for writing. */
    int error = create(path, O_RDWR, descriptor);
    if (error && (*descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW)) < 0)
        return error;
    if (flock(*descriptor, LOCK_EX | LOCK_NB) == 0)
        return 0;
    if (errno == EWOULDBLOCK && on_wait)
        on_wait();
    return flock(*descriptor, LOCK_EX) == 0 ? 0 : close_after(*descriptor, errno);
}
