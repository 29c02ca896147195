/* Paths as strings. Nothing here touches the disk. */
#ifndef ASSAY_BASE_PATH_H
#define ASSAY_BASE_PATH_H

#include "base/text.h"

/* `folder/name`, or just `name` when the folder is empty. */
char *path_join(Arena *arena, const char *folder, const char *name);

/* What precedes the last `/`, or "" without one. */
char *path_folder(Arena *arena, const char *path);
const char *path_name(const char *path);

/* A relative path with `.`, `..` and empty parts resolved; NULL if it is absolute or climbs above its start.
 */
char *path_clean(Arena *arena, const char *path);

/* What follows `folder/` in `path`, or NULL if the path is not below the folder. */
const char *path_below(const char *path, const char *folder);

/* The relative path from the file `from` to the file `to`, both clean, in two parts: appends its `../` steps,
 * and gives the end of `to` that follows them. */
const char *path_relative(Buf *out, const char *from, const char *to);

#endif
