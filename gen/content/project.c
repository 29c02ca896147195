#include "content/project.h"

#include "base/file.h"
#include "base/large_file.h"
#include "base/map.h"
#include "base/path.h"
#include "content/textfile.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>

enum { LARGEST_SETTINGS = 1 << 20, MOST_GUESSES = 64 };

typedef struct ProjectState {
    Arena *arena;
    Map entry_by_slug;
    bool plain_entries;   /* no link lies under entries/, unless it is hidden */
    pthread_mutex_t lock; /* guards the arena and what follows, once the project is open */
    Map file_by_path;
    Map entry_by_name;    /* the slug's last part, which several may share; empty until it is needed */
    uint64_t all_records; /* their stamp, or 0 until it is needed */
} ProjectState;

static int resolve(const Project *project, const char *path) {
    if (project->state->plain_entries && path_below(path, ENTRIES_FOLDER) && !strstr(path, "/."))
        return 0;
    char real[PATH_MAX];
    if (!realpath(path, real))
        return errno;
    return same(real, project->root) || path_below(real, project->root) ? 0 : EXDEV;
}

int project_read(const Project *project, Arena *arena, const char *path, size_t limit, Slice *content) {
    uint64_t stamp = 0;
    Slice read = {0};
    int error = resolve(project, path);
    if (!error)
        error = file_read_stamped(arena, path, limit, &read, &stamp);
    if (error && error != ENOENT) /* a missing file keeps the stamp 0, in case it has appeared since */
        stamp = file_settled_stamp(path);
    if (reads_are_logged())
        reads_add(READ_FILE, path, stamp, error ? 0 : hash_bytes(0, read.data, read.size));
    if (!error)
        *content = read;
    return error;
}

int project_confine(const Project *project, const char *path) {
    char existing[PATH_MAX];
    struct stat status;
    if (snprintf(existing, sizeof existing, "./%s", path) >= (int)sizeof existing)
        return ENAMETOOLONG;
    while (lstat(existing, &status) != 0 && strchr(existing, '/'))
        *strrchr(existing, '/') = '\0';
    int error = resolve(project, existing);
    return error == ENOENT ? EXDEV : error; /* a dangling link could lead anywhere */
}

const char *project_strerror(int error) {
    switch (error) {
    case EXDEV:
        return "it leads outside the project";
    case EFBIG:
        return "it is over the limit on a file's size";
    case EINVAL:
        return "it is not a regular file";
    default:
        return strerror(error);
    }
}

/* Images can be far larger than all else, so a binary file is hashed piece by piece, and no image is kept. */
static int read_content(const Project *project, ProjectFile *file) {
    bool attachment = path_below(file->path, ENTRIES_FOLDER), binary = false;
    int error = resolve(project, file->path);
    if (!error && attachment)
        error = file_digest_binary(file->path, LARGEST_FILE, &binary, &file->digest, &file->hash);
    if (error || binary)
        return error;
    Arena *scratch = arena_new();
    Slice bytes;
    if (!(error = file_read(scratch, file->path, LARGEST_FILE, &bytes))) {
        binary = memchr(bytes.data, '\0', bytes.size);
        file->digest = digest_of(binary ? bytes : text_normalize(scratch, bytes));
        file->hash = hash_bytes(0, bytes.data, bytes.size);
        const char *conflict = binary ? NULL : text_find_conflict(bytes);
        file->conflict_line = conflict ? text_line_of(bytes, conflict) : 0;
        if (!attachment || !ends_with(file->path, ".svg"))
            file->bytes = (Slice){slice_copy(project->state->arena, bytes), bytes.size};
    }
    arena_free(scratch);
    return error;
}

const ProjectFile *project_file(const Project *project, const char *path) {
    ProjectState *state = project->state;
    pthread_mutex_lock(&state->lock);
    ProjectFile *file = map_get(&state->file_by_path, path);
    if (!file) {
        file = NEW(state->arena, ProjectFile);
        file->path = arena_strdup(state->arena, path);
        file->stamp = file_settled_stamp(path);
        file->error = read_content(project, file);
        map_put(state->arena, &state->file_by_path, file->path, file);
    }
    pthread_mutex_unlock(&state->lock);
    reads_add(READ_FILE, path, file->stamp, file->hash);
    return file;
}

static Strings records_from(const Project *project, const char *prefix) {
    const Strings *paths = &project->records;
    size_t first = 0, count = 0;
    for (size_t end = paths->count; first < end;) {
        size_t middle = first + (end - first) / 2;
        if (strcmp(paths->items[middle], prefix) < 0)
            first = middle + 1;
        else
            end = middle;
    }
    while (first + count < paths->count && starts_with(paths->items[first + count], prefix))
        count++;
    return count ? (Strings){paths->items + first, count, count} : (Strings){0};
}

static uint64_t all_records_stamp(const Project *project) {
    ProjectState *state = project->state;
    pthread_mutex_lock(&state->lock);
    if (!state->all_records) {
        EACH (path, project->records)
            state->all_records = hash_number(hash_text(state->all_records, *path), file_settled_stamp(*path));
        state->all_records |= 1;
    }
    pthread_mutex_unlock(&state->lock);
    return state->all_records;
}

uint64_t project_stamp(const Project *project, ReadKind kind, const char *name) {
    uint64_t stamp = 0;
    switch (kind) {
    case READ_FILE:
        return file_stamp(name);
    case READ_SLUG:
        return map_get(&project->state->entry_by_slug, name) != NULL;
    case READ_ALL_RECORDS:
        return all_records_stamp(project);
    case READ_RECORD_PATHS: {
        Strings paths = records_from(project, name);
        EACH (path, paths)
            stamp = hash_text(stamp, *path);
    }
    }
    return stamp;
}

/* Notes a read of something that stays the same for as long as the project is open. */
static void log_listing(const Project *project, ReadKind kind, const char *name) {
    if (reads_are_logged())
        reads_add(kind, name, project_stamp(project, kind, name), 0);
}

Strings project_records_from(const Project *project, const char *prefix) {
    log_listing(project, READ_RECORD_PATHS, prefix);
    return records_from(project, prefix);
}

void project_reads_all_records(const Project *project) {
    log_listing(project, READ_ALL_RECORDS, "");
}

static bool load_settings(Project *project, Diags *diags) {
    Slice text = {"", 0};
    int error = project_read(project, project->state->arena, SETTINGS_PATH, LARGEST_SETTINGS, &text);
    if (error && error != ENOENT)
        return diag_error(diags, IN_FILE(SETTINGS_PATH), "cannot read the settings: %s",
                          project_strerror(error));
    if (error && file_exists("site/site.yml"))
        return diag_error(diags, IN_FILE("site/site.yml"), "the settings must be named " SETTINGS_PATH);
    if (error && file_exists("site.yaml"))
        diag_warning(diags, IN_FILE("site.yaml"), "this file is not read: the settings are " SETTINGS_PATH);
    return settings_parse(project->state->arena, text, &project->settings, diags);
}

/* A README without front matter is for people who browse the repository, and is not an entry. */
static bool is_plain_readme(const Project *project, const char *path) {
    Arena *arena = project->state->arena;
    Slice text;
    if (strcasecmp(path_name(path), "readme.md") != 0 ||
        project_read(project, arena, path, LARGEST_FILE, &text))
        return false;
    return !starts_with(slice_trim(text_normalize(arena, text)).data, "---");
}

static int by_slug(const void *a, const void *b) {
    return strcmp(((const EntryFile *)a)->slug, ((const EntryFile *)b)->slug);
}

/* Addresses that differ only in case or Unicode form are one file on many hosts and laptops. */
static bool index_entries(Project *project, Diags *diags) {
    ProjectState *state = project->state;
    bool ok = true;
    Map folded = {0};
    EACH (file, project->entries) {
        if (text_find_invalid(slice(file->slug)) || strpbrk(file->slug, "\n\r\t\\")) {
            ok = diag_error(diags, IN_FILE(file->path),
                            "an entry's name must be one line of UTF-8, without `\\`");
            continue;
        }
        const char *key = text_fold(state->arena, file->slug);
        const EntryFile *other = map_get(&folded, key);
        if (other) {
            ok = diag_error(diags, IN_FILE(file->path), "this entry and %s would share one address",
                            other->path);
            diag_hint(diags, "rename one, so that they differ in more than case or spacing");
        }
        map_put(state->arena, &folded, key, file);
        map_put(state->arena, &state->entry_by_slug, file->slug, file);
    }
    return ok;
}

/* For what its author may take for entries. */
static void warn_of_left_out(const Project *project, const char *path, Diags *diags) {
    const char *extension = strchr(path_name(path), '.') ? strrchr(path, '.') : "";
    if (is_one_of(text_fold(project->state->arena, extension),
                  ".markdown .mdx .mdown .mkd .mkdn .qmd .rmd") ||
        ends_with(path, ".md.txt"))
        diag_warning(diags, IN_FILE(path), "this file is no entry, since its name does not end in `.md`");
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISDIR(status.st_mode) || resolve(project, path) != 0)
        return;
    diag_warning(diags, IN_FILE(path), "this is a link to a folder, so the entries in it are left out");
    diag_hint(diags, "move the folder here");
}

static bool list_entries(Project *project, Diags *diags) {
    Arena *arena = project->state->arena;
    Strings names = {0};
    int error = resolve(project, ENTRIES_FOLDER);
    if (!error)
        error = tree_survey(arena, ENTRIES_FOLDER, &names, &project->state->plain_entries);
    if (error == ENOENT) {
        diag_error(diags, NOWHERE, "%s is not an Assay project: it has no entries/ folder", project->root);
        diag_hint(diags, "name the project with `assay -C DIR`, or start one with `assay init DIR`");
        return false;
    }
    if (error)
        return diag_error(
            diags, IN_FILE(path_join(arena, ENTRIES_FOLDER, names.count ? names.items[names.count - 1] : "")),
            "cannot list it: %s", project_strerror(error));
    EACH (name, names) {
        const char *path = path_join(arena, ENTRIES_FOLDER, *name);
        size_t size = strlen(*name);
        if (path_below(path, RECORDS_FOLDER))
            PUSH(arena, &project->records, path);
        else if (size > 3 && strcasecmp(*name + size - 3, ".md") == 0 && !is_plain_readme(project, path))
            PUSH(arena, &project->entries,
                 (EntryFile){path, text_compose(arena, arena_copy(arena, *name, size - 3))});
        else
            warn_of_left_out(project, path, diags);
    }
    if (project->entries.count)
        qsort(project->entries.items, project->entries.count, sizeof(EntryFile), by_slug);
    return index_entries(project, diags);
}

Project *project_open(Diags *diags) {
    char root[PATH_MAX];
    if (!realpath(".", root)) {
        diag_error(diags, NOWHERE, "cannot find the working directory: %s", strerror(errno));
        return NULL;
    }
    Arena *arena = arena_new();
    Project *project = NEW(arena, Project);
    project->root = arena_strdup(arena, root);
    project->today = date_today();
    project->state = NEW(arena, ProjectState);
    project->state->arena = arena;
    pthread_mutex_init(&project->state->lock, NULL);
    bool listed = list_entries(project, diags);
    if (load_settings(project, diags) && listed)
        return project;
    project_close(project);
    return NULL;
}

void project_close(Project *project) {
    if (!project)
        return;
    pthread_mutex_destroy(&project->state->lock);
    arena_free(project->state->arena);
}

const EntryFile *project_find(const Project *project, const char *slug) {
    log_listing(project, READ_SLUG, slug);
    return map_get(&project->state->entry_by_slug, slug);
}

static bool is_named(const EntryFile *file, const char *name, bool as_section) {
    if (as_section)
        return path_below(file->slug, name) || path_below(file->path, name);
    return same(file->slug, name) || same(file->path, name) ||
           same(path_below(file->path, ENTRIES_FOLDER), name);
}

/* A name means an entry if it can, and otherwise, or with a `/` at its end, a section. */
static bool mark_named(const Project *project, Arena *arena, const char *typed, bool *marks) {
    const char *inside = path_below(typed, project->root);
    const char *name = path_clean(arena, inside ? inside : typed + strspn(typed, "/"));
    bool found = false;
    for (int as_section = 0; name && as_section < 2 && (!found || ends_with(typed, "/")); as_section++)
        for (size_t i = 0; i < project->entries.count; i++)
            if (is_named(&project->entries.items[i], name, as_section))
                found = marks[i] = true;
    return found;
}

bool project_select(const Project *project, Arena *arena, const Strings *names, EntryFiles *chosen,
                    Diags *diags) {
    bool ok = true, *marks = NEW_ARRAY(arena, bool, project->entries.count);
    EACH (name, *names) {
        if (mark_named(project, arena, *name, marks))
            continue;
        ok = diag_error(diags, NOWHERE, "there is no entry `%s`", *name);
        const char *meant = project_suggest(project, *name);
        if (meant)
            diag_hint(diags, "did you mean `%s`?", meant);
    }
    *chosen = (EntryFiles){0};
    for (size_t i = 0; i < project->entries.count; i++)
        if (marks[i] || !names->count)
            PUSH(arena, chosen, project->entries.items[i]);
    return ok;
}

static const EntryFile *find_by_name(const Project *project, const char *name) {
    ProjectState *state = project->state;
    pthread_mutex_lock(&state->lock);
    if (!state->entry_by_name.count)
        EACH (file, project->entries)
            map_put(state->arena, &state->entry_by_name, path_name(file->slug), file);
    const EntryFile *found = map_get(&state->entry_by_name, name);
    pthread_mutex_unlock(&state->lock);
    return found;
}

/* Only slugs that sort near it are tried for a typo, so that a site full of broken links stays quick. */
const char *project_suggest(const Project *project, const char *slug) {
    const EntryFile *same_name = find_by_name(project, path_name(slug));
    if (same_name)
        return same_name->slug;
    const EntryFiles *entries = &project->entries;
    size_t first = 0, end = entries->count;
    while (end - first > MOST_GUESSES) {
        size_t quarter = (end - first) / 4;
        if (strcmp(entries->items[first + 2 * quarter].slug, slug) < 0)
            first += quarter;
        else
            end -= quarter;
    }
    const char *guesses[MOST_GUESSES];
    for (size_t i = first; i < end; i++)
        guesses[i - first] = entries->items[i].slug;
    return suggest(slug, guesses, end - first);
}
