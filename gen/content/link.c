/* Where a link leads, as far as its own text and the disk can tell. Entries are looked up later, in the
 * catalog. */
#include "content/reader.h"

#include "base/escape.h"
#include "base/path.h"
#include "content/figure.h"

#include <ctype.h>
#include <errno.h>
#include <strings.h>
#include <sys/stat.h>
#include <utf8proc.h>

static void set_target(Link *link, LinkKind kind, const char *target) {
    link->kind = kind;
    link->target = target;
}

static size_t scheme_size(const char *url) {
    size_t size = 0;
    while (isalpha((unsigned char)url[size]) || (size && url[size] && strchr("0123456789+.-", url[size])))
        size++;
    return url[size] == ':' ? size : 0;
}

static bool is_external(const char *url) {
    static const char *const starts[] = {"https://", "http://", "mailto:"};
    for (size_t i = 0; i < COUNT(starts); i++)
        if (strncasecmp(url, starts[i], strlen(starts[i])) == 0)
            return url[strlen(starts[i])] != '\0';
    return false;
}

/* A site published under /terms/ may write its own pages as /terms/a/b. */
static const char *below_site(const Project *project, const char *path) {
    const char *url = project->settings.url;
    const char *base = url ? strchr(strstr(url, "//") + 2, '/') : NULL;
    return base && starts_with(path, base) ? path + strlen(base) : path + 1;
}

/* False when there is no such file, so that the path may still name an entry. */
static bool resolve_file(EntryReader *reader, Link *link, const char *name) {
    const char *path = path_join(reader->arena, ENTRIES_FOLDER, name);
    if (strstr(path, "/.") || path_below(path, RECORDS_FOLDER)) {
        set_target(link, LINK_BROKEN,
                   "leads to a hidden file or a record, which are never copied into the site");
        return true;
    }
    int error = project_file(reader->project, path)->error;
    if (error == EFBIG) {
        diag_error(reader->diags, link->where, "%s passes the limit of %d MiB", path, LARGEST_FILE >> 20);
        diag_hint(reader->diags, "make it smaller, or publish it elsewhere and link to its address");
    }
    if (!error)
        set_target(link, LINK_FILE, path);
    else if (error == ENOENT || error == EISDIR || error == ENOTDIR)
        set_target(link, LINK_BROKEN,
                   arena_printf(reader->arena, "leads to nothing: there is no file %s", path));
    else
        set_target(link, LINK_BROKEN,
                   arena_printf(reader->arena, "cannot be used: %s", project_strerror(error)));
    return error != ENOENT && error != EISDIR && error != ENOTDIR;
}

/* A name with no extension, such as `Makefile`, is a file's unless an entry or a folder has it. */
static bool may_be_file(const EntryReader *reader, const char *name) {
    struct stat status;
    return !project_find(reader->project, name) &&
           (stat(path_join(reader->scratch, ENTRIES_FOLDER, name), &status) != 0 || !S_ISDIR(status.st_mode));
}

static const char *beside_entry(const EntryReader *reader, const char *path) {
    const char *folder = path_folder(reader->scratch, path_below(reader->entry->path, ENTRIES_FOLDER));
    return path_join(reader->scratch, folder, path);
}

static void resolve_path(EntryReader *reader, Link *link, const char *path) {
    Arena *scratch = reader->scratch;
    char *name =
        path_clean(scratch, *path == '/' ? below_site(reader->project, path) : beside_entry(reader, path));
    if (!name) {
        set_target(link, LINK_BROKEN, "leads outside entries/");
        return;
    }
    char *extension = strrchr(path_name(name), '.');
    if (extension && strcasecmp(extension, ".md") == 0)
        *extension = '\0';
    else if (same(path_name(name), "index.html"))
        name = path_folder(scratch, name);
    else if ((extension || link->image || may_be_file(reader, name)) &&
             (resolve_file(reader, link, name) || link->image))
        return;
    if (link->image)
        set_target(link, LINK_BROKEN, "leads to a page, not to an image");
    else
        set_target(link, LINK_PAGE, arena_strdup(reader->arena, text_compose(scratch, name)));
}

static bool belongs_in_id(int32_t code) {
    utf8proc_category_t category = utf8proc_category(code);
    return code == '-' || code == '_' ||
           (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NO);
}

static const char *id_of_words(Arena *arena, Slice words) {
    Buf id = {0};
    Slice rest = slice_trim(words);
    int32_t code;
    for (ssize_t size;
         (size = utf8proc_iterate((const uint8_t *)rest.data, (ssize_t)rest.size, &code)) > 0;) {
        uint8_t bytes[4];
        if (code == ' ' || code == '\n')
            buf_putc(&id, '-');
        else if (belongs_in_id(code))
            buf_add(&id, bytes, (size_t)utf8proc_encode_char(utf8proc_tolower(code), bytes));
        rest = (Slice){rest.data + size, rest.size - (size_t)size};
    }
    return id.size ? buf_finish(&id, arena) : "section";
}

size_t read_link(EntryReader *reader, const char *url, bool image, Where where) {
    Link link = {.url = arena_strdup(reader->arena, url), .image = image, .where = where};
    const char *fragment = strchr(url, '#');
    size_t path_size = strcspn(url, "?#");
    if (fragment && fragment[1])
        link.fragment = unescape_url(reader->arena, slice(fragment + 1));
    bool has_scheme = scheme_size(url);
    if (has_scheme && is_external(url))
        set_target(&link, LINK_EXTERNAL, link.url);
    else if (has_scheme || starts_with(url, "//"))
        set_target(&link, LINK_BROKEN, "is not an http, https or mailto address");
    else if (path_size)
        resolve_path(reader, &link, unescape_url(reader->scratch, (Slice){url, path_size}));
    else if (fragment && !image)
        set_target(&link, LINK_PAGE, reader->entry->slug);
    else
        set_target(&link, LINK_BROKEN, "has no address");
    if (link.kind == LINK_FILE)
        figure_check(reader->project, reader->scratch, link.target, reader->diags);
    if (link.kind == LINK_PAGE && link.fragment)
        link.heading = id_of_words(reader->arena, slice(link.fragment));
    PUSH(reader->scratch, &reader->entry->links, link);
    return reader->entry->links.count - 1;
}

/* Raw HTML may also be written for the page's own folder, one below the entry's, as in `../warp/`. */
static bool is_relative_to_page(const EntryReader *reader, const char *url) {
    Arena *scratch = reader->scratch;
    const char *path = unescape_url(scratch, (Slice){url, strcspn(url, "?#")});
    const char *name = starts_with(path, "../") && !ends_with(path, ".md")
                           ? path_clean(scratch, path_join(scratch, reader->entry->slug, path))
                           : NULL;
    if (!name)
        return false;
    name = same(path_name(name), "index.html") ? path_folder(scratch, name) : name;
    return !may_be_file(reader, name) ||
           !project_file(reader->project, path_join(scratch, ENTRIES_FOLDER, name))->error;
}

int read_raw_link(EntryReader *reader, const char *url, bool embeds, Where where) {
    bool elsewhere = scheme_size(url) || starts_with(url, "//");
    if (*url == '#' || *url == '?' || (elsewhere && (embeds || !is_external(url))))
        return NO_LINK;
    char *decoded = arena_strdup(reader->scratch, url);
    for (char *at = decoded; (at = strstr(at, "&amp;")); at++)
        memmove(at + 1, at + strlen("&amp;"), strlen(at + strlen("&amp;")) + 1);
    size_t index =
        read_link(reader, decoded + (is_relative_to_page(reader, url) ? strlen("../") : 0), embeds, where);
    reader->entry->links.items[index].raw = true;
    return (int)index;
}

const char *heading_id(EntryReader *reader, const Prose *words) {
    Buf text = {0};
    prose_text(&text, words, NULL);
    const char *plain = id_of_words(reader->arena, buf_slice(&text)), *unique = plain;
    buf_free(&text);
    int *repeats = map_get(&reader->ids, plain);
    while (map_get(&reader->ids, unique))
        unique = arena_printf(reader->arena, "%s-%d", plain, ++*repeats);
    map_put(reader->scratch, &reader->ids, unique, NEW(reader->scratch, int));
    return unique;
}
