#include "base/path.h"

char *path_join(Arena *arena, const char *folder, const char *name) {
    char *path = arena_alloc(arena, strlen(folder) + strlen(name) + 2);
    char *end = stpcpy(path, folder);
    if (end > path && end[-1] != '/')
        *end++ = '/';
    stpcpy(end, name);
    return path;
}

char *path_folder(Arena *arena, const char *path) {
    const char *slash = strrchr(path, '/');
    return arena_copy(arena, path, slash ? (size_t)(slash - path) : 0);
}

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *path_clean(Arena *arena, const char *path) {
    if (*path == '/')
        return NULL;
    Slice rest = slice(path), part;
    char *clean = arena_alloc(arena, rest.size + 1);
    size_t size = 0;
    while (slice_next(&rest, '/', &part)) {
        if (slice_is(part, "..")) {
            if (!size)
                return NULL;
            const char *slash = memrchr(clean, '/', size);
            size = slash ? (size_t)(slash - clean) : 0;
        } else if (part.size && !slice_is(part, ".")) {
            if (size)
                clean[size++] = '/';
            memcpy(clean + size, part.data, part.size);
            size += part.size;
        }
    }
    clean[size] = '\0';
    return clean;
}

const char *path_below(const char *path, const char *folder) {
    size_t size = same(folder, "/") ? 0 : strlen(folder);
    return strncmp(path, folder, size) == 0 && path[size] == '/' ? path + size + 1 : NULL;
}

const char *path_relative(Buf *out, const char *from, const char *to) {
    const char *rest = to;
    for (; *from && *from == *to; from++, to++)
        if (*from == '/')
            rest = to + 1;
    for (; (from = strchr(from, '/')); from++)
        buf_puts(out, "../");
    return rest;
}
