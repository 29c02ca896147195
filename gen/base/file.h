/* Files and folders. Functions that return `int` give 0, or an `errno` value for the caller to report. */
#ifndef ASSAY_BASE_FILE_H
#define ASSAY_BASE_FILE_H

#include "base/text.h"

#include <stdint.h>

/* Reads a regular file, followed by a NUL. EFBIG, before reading anything, when it is over `limit` bytes. */
int file_read(Arena *arena, const char *path, size_t limit, Slice *content);

/* The same, and gives the `file_settled_stamp` that the file had before the read, unless opening it failed.
 */
int file_read_stamped(Arena *arena, const char *path, size_t limit, Slice *content, uint64_t *stamp);

/* Opens a file for reading, with the same checks. */
int file_open(const char *path, size_t limit, int *descriptor);

/* Opens a new or emptied file for writing, making its folders. */
int file_create(const char *path, int *descriptor);

/* Writes all the bytes to a descriptor. */
int file_write_all(int descriptor, Slice bytes);

/* Writes to an open file, and closes it whatever happens. */
int file_finish(int descriptor, Slice content);

/* Writes a file in place, making its folders. For what can be made again. */
int file_write(const char *path, Slice content);

/* Replaces a file through a synced, hidden temporary file and a rename, making its folders and keeping its
 * mode. Whatever happens, the path holds the old content or the new. */
int file_replace(const char *path, Slice content);

bool file_exists(const char *path);

/* A number that changes whenever the file does; 0 if there is no such file. */
uint64_t file_stamp(const char *path);

/* The same for a cache. A file that changed within the last tick of the file system's clock could change
 * again unseen, so it gets a stamp that never matches. */
uint64_t file_settled_stamp(const char *path);

/* Makes a folder and its parents. */
int folder_make(const char *path);

/* Makes a private folder in TMPDIR. NULL, with `errno` set, on failure. */
char *folder_make_temporary(Arena *arena);

/* Removes a file or a whole tree, following no links. Nothing to remove is no error. */
int tree_remove(const char *path);

/* Appends the paths, from `folder`, of everything below it but folders, sorted. Hidden names are passed over,
 * and links are listed but not followed. A missing folder is empty. After an error, the last path is the
 * folder that could not be read. */
int tree_list(Arena *arena, const char *folder, Strings *paths);

/* The same, and says whether all that it met is known to be a regular file or a folder, and so no link. */
int tree_survey(Arena *arena, const char *folder, Strings *paths, bool *plain);

/* Takes an exclusive lock on a file, creating it. If another process holds it, calls `on_wait` (which may be
 * NULL) and waits. Closing `*descriptor` or ending the process releases it. */
int file_lock(const char *path, void (*on_wait)(void), int *descriptor);

#endif
