#include "review/seal.h"

#include "base/map.h"
#include "base/path.h"
#include "review/amend.h"

#include <stdlib.h>

typedef struct {
    const Project *project;
    Arena *arena;
    CoveredList list;
    Map seen;
} CoverageBuilder;

static void cover(CoverageBuilder *builder, const char *name, const char *path) {
    if (!path || map_get(&builder->seen, name))
        return;
    map_put(builder->arena, &builder->seen, name, name);
    PUSH(builder->arena, &builder->list, (Covered){name, project_file(builder->project, path)});
}

/* Only the compiler knows which headers a kernel reads, and every fresh record tells. */
static void cover_table(CoverageBuilder *builder, const Table *table) {
    const Plan *plan = table->plan ? plan_with_references(builder->arena, table->plan) : NULL;
    if (plan)
        EACH (one, plan->cases)
            cover(builder, one->source, one->source);
    EACH (stored, table->records)
        if (stored->state == RECORD_FRESH)
            EACH (input, stored->record->inputs)
                cover(builder, input->path, input->path);
}

static int compare_covered(const void *a, const void *b) {
    return strcmp(((const Covered *)a)->name, ((const Covered *)b)->name);
}

static CoveredList sorted(CoveredList list) {
    if (list.count > 1)
        qsort(list.items, list.count, sizeof *list.items, compare_covered);
    return list;
}

/* A file that raw HTML lacks is sealed as empty. Were it left out, it could be added after the review and
 * pass for one of `seal_omissions`. */
static void cover_if_missing(CoverageBuilder *builder, const Link *link) {
    if (!link->raw)
        return;
    bool missing =
        link->kind == LINK_BROKEN || (link->kind == LINK_PAGE && strchr(path_name(link->target), '.') &&
                                      !project_find(builder->project, link->target));
    if (!missing || map_get(&builder->seen, link->url))
        return;
    ProjectFile *empty = NEW(builder->arena, ProjectFile);
    *empty = (ProjectFile){.path = link->url, .digest = digest_of(slice(""))};
    map_put(builder->arena, &builder->seen, link->url, link);
    PUSH(builder->arena, &builder->list, (Covered){link->url, empty});
}

Coverage seal_coverage(const Project *project, Arena *arena, const Entry *entry, const Evidence *evidence) {
    CoverageBuilder kernels = {.project = project, .arena = arena}, files = kernels;
    EACH (table, evidence->tables)
        cover_table(&kernels, table);
    EACH (excerpt, entry->excerpts)
        cover(&kernels, excerpt->file, excerpt->file);
    EACH (link, entry->links)
        if (link->kind == LINK_FILE)
            cover(&files, link->url, link->target);
        else
            cover_if_missing(&files, link);
    return (Coverage){sorted(kernels.list), sorted(files.list)};
}

static void format_list(Buf *out, const char *key, const CoveredList *list) {
    if (list->count)
        buf_printf(out, "  %s:\n", key);
    EACH (covered, *list) {
        buf_puts(out, "    ");
        amend_quote(out, covered->name);
        buf_printf(out, ": %s\n", covered->file->digest.hex);
    }
}

char *seal_format(Arena *arena, Digest entry, const Coverage *coverage) {
    Buf out = {0};
    buf_printf(&out, "  format: %d\n  entry: %s\n", SEAL_FORMAT, entry.hex);
    format_list(&out, "kernels", &coverage->kernels);
    format_list(&out, "files", &coverage->files);
    return buf_finish(&out, arena);
}

static bool is_hash(const Yaml *node) {
    size_t size = sizeof(Digest){0}.hex - 1;
    return node && node->text && strspn(node->text, "0123456789abcdef") == size && !node->text[size];
}

/* 0 unless the seal has a format that is a whole number. */
static long format_of(const Yaml *seal) {
    const Yaml *format = yaml_get(seal, "format");
    if (!format || !format->text || format->text[strspn(format->text, "0123456789")])
        return 0;
    return strtol(format->text, NULL, 10);
}

static const char *find_damage(Arena *arena, const Yaml *seal) {
    if (format_of(seal) != SEAL_FORMAT)
        return "it has no `format` number";
    if (!is_hash(yaml_get(seal, "entry")))
        return "it has no hash for `entry`";
    EACH (member, seal->children) {
        if (same(member->key, "format") || same(member->key, "entry"))
            continue;
        if (!same(member->key, "kernels") && !same(member->key, "files"))
            return arena_printf(arena, "`%s` does not belong in it", member->key);
        if (member->kind != YAML_MAP)
            return arena_printf(arena, "its `%s` lists no hashes", member->key);
        EACH (file, member->children)
            if (!is_hash(file))
                return arena_printf(arena, "it has no hash for `%s`", file->key);
    }
    return NULL;
}

static bool matches(const ProjectFile *file, const Yaml *hash) {
    return hash && !file->error && same(file->digest.hex, hash->text);
}

/* Notes what is in use and not sealed as it is, and then what was sealed and is no longer in use. A header
 * can fall out of use just because its record is stale, so it is compared still. */
static void compare_list(const Project *project, Arena *arena, const CoveredList *used, const Yaml *sealed,
                         bool by_path, Strings *changed) {
    Map hashes = {0}, in_use = {0};
    if (sealed)
        EACH (hash, sealed->children)
            map_put(arena, &hashes, hash->key, hash);
    EACH (covered, *used) {
        map_put(arena, &in_use, covered->name, covered);
        if (!matches(covered->file, map_get(&hashes, covered->name)) &&
            !strings_has(changed, covered->file->path))
            PUSH(arena, changed, covered->file->path);
    }
    if (!sealed)
        return;
    EACH (hash, sealed->children) {
        if (map_get(&in_use, hash->key))
            continue;
        const char *path = by_path ? path_clean(arena, hash->key) : NULL;
        if (!path || !matches(project_file(project, path), hash))
            PUSH(arena, changed, hash->key);
    }
}

Strings seal_omissions(Arena *arena, const Entry *entry) {
    Strings paths = {0};
    EACH (link, entry->links)
        if (link->raw && link->kind == LINK_FILE && !yaml_get(yaml_get(entry->seal, "files"), link->url) &&
            !strings_has(&paths, link->target))
            PUSH(arena, &paths, link->target);
    return paths;
}

/* What is sealed, or linked from Markdown, is compared. The rest are the seal's omissions. */
static CoveredList without_omissions(Arena *arena, const Entry *entry, const CoveredList *files) {
    Map compared = {0};
    EACH (link, entry->links)
        if (!link->raw || yaml_get(yaml_get(entry->seal, "files"), link->url))
            map_put(arena, &compared, link->url, link);
    CoveredList kept = {0};
    EACH (covered, *files)
        if (map_get(&compared, covered->name))
            PUSH(arena, &kept, *covered);
    return kept;
}

SealState seal_check(const Project *project, Arena *arena, const Entry *entry, const Evidence *evidence,
                     Strings *changed, const char **why) {
    const Yaml *seal = entry->seal;
    if (!seal)
        return SEAL_ABSENT;
    if (format_of(seal) > SEAL_FORMAT) {
        *why = arena_printf(arena, "the seal has format %s, and this Assay reads only format %d",
                            yaml_get(seal, "format")->text, SEAL_FORMAT);
        return SEAL_NEWER;
    }
    *why = find_damage(arena, seal);
    if (*why)
        return SEAL_DAMAGED;
    if (!same(yaml_get(seal, "entry")->text, entry->sealed_digest.hex))
        PUSH(arena, changed, entry->path);
    Coverage coverage = seal_coverage(project, arena, entry, evidence);
    coverage.files = without_omissions(arena, entry, &coverage.files);
    compare_list(project, arena, &coverage.kernels, yaml_get(seal, "kernels"), true, changed);
    compare_list(project, arena, &coverage.files, yaml_get(seal, "files"), false, changed);
    return changed->count ? SEAL_BROKEN : SEAL_INTACT;
}
