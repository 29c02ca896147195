#include "support/workshop.h"

#include "base/file.h"
#include "evidence/note.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void insist(bool holds, const char *what) {
    if (holds)
        return;
    fprintf(stderr, "the test could not go on: %s\n", what);
    abort();
}

int workshop_open(void **state) {
    Arena *arena = arena_new();
    Workshop *workshop = NEW(arena, Workshop);
    *workshop = (Workshop){.arena = arena,
                           .diags = {.arena = arena},
                           .lua = script_new(),
                           .folder = folder_make_temporary(arena),
                           .home = getcwd(arena_alloc(arena, PATH_MAX), PATH_MAX)};
    insist(workshop->folder && chdir(workshop->folder) == 0 && folder_make(ENTRIES_FOLDER) == 0,
           "no scratch folder");
    workshop_write("kernels/k.cu", "");
    workshop_write("kernels/k.cl", "");
    workshop_reopen(workshop);
    *state = workshop;
    return 0;
}

int workshop_close(void **state) {
    Workshop *workshop = *state;
    store_close(workshop->store);
    project_close(workshop->project);
    script_free(workshop->lua);
    int failed = chdir(workshop->home) || tree_remove(workshop->folder);
    arena_free(workshop->arena);
    return failed;
}

void workshop_enter(const Workshop *workshop) {
    insist(chdir(workshop->folder) == 0, workshop->folder);
}

void workshop_leave(const Workshop *workshop) {
    insist(chdir(workshop->home) == 0, workshop->home);
}

void workshop_write(const char *path, const char *text) {
    insist(file_write(path, slice(text)) == 0, path);
}

char *workshop_read(Workshop *workshop, const char *path) {
    Slice text;
    insist(file_read(workshop->arena, path, LARGEST_FILE, &text) == 0, path);
    return slice_copy(workshop->arena, text);
}

void workshop_entry(Workshop *workshop, const char *slug, const char *front, const char *body) {
    workshop_write(arena_printf(workshop->arena, "entries/%s.md", slug),
                   arena_printf(workshop->arena, "---\ntitle: T\n%s---\n%s\n", front, body));
}

void workshop_reopen(Workshop *workshop) {
    if (workshop->project) {
        store_close(workshop->store);
        project_close(workshop->project);
    }
    workshop->project = project_open(&workshop->diags);
    insist(workshop->project != NULL, "the project does not open");
    workshop->store = store_open(workshop->project);
}

Plan *workshop_plan(Workshop *workshop, const char *yaml, const GpuFacts *gpu) {
    Block *block = NEW(workshop->arena, Block);
    *block = (Block){.name = "t", .where = {"t.md", 1, 1}};
    block->yaml = yaml_parse(workshop->arena, slice(yaml), block->where, &workshop->diags);
    const Directive *directive = directive_parse(workshop->arena, block, &workshop->diags);
    return directive ? plan_make(workshop->project, workshop->lua, workshop->arena, directive, gpu,
                                 &workshop->diags)
                     : NULL;
}

void workshop_measure(Workshop *workshop, const char *slug, const Fake *fake) {
    workshop_reopen(workshop);
    if (!fake_measure(workshop->project, project_find(workshop->project, slug), NULL,
                      fake ? fake : &(Fake){0}, &workshop->diags))
        insist(false, workshop_messages(workshop));
}

Evidence *workshop_gather(Workshop *workshop, const char *slug) {
    workshop_reopen(workshop);
    const Entry *entry = entry_load(workshop->project, workshop->arena, project_find(workshop->project, slug),
                                    &workshop->diags);
    Evaluator *evaluator = evaluator_new(workshop->project, workshop->store);
    Evidence *evidence = evidence_gather(evaluator, workshop->arena, entry, NULL, &workshop->diags);
    evaluator_free(evaluator);
    return evidence;
}

const char *note_of(Workshop *workshop, Outcome outcome) {
    return outcome_note(workshop->arena, &outcome);
}

char *workshop_messages(Workshop *workshop) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    diags_flush(&workshop->diags, stream);
    fclose(stream);
    workshop->diags = (Diags){.arena = workshop->arena};
    char *copy = arena_strdup(workshop->arena, text);
    free(text);
    return copy;
}

char *forge_checksum(Arena *arena, const char *text) {
    const char *end = strstr(text, ",\n  \"checksum\"");
    if (!end)
        return arena_strdup(arena, text);
    Slice body = {text, (size_t)(end - text)};
    return arena_printf(arena, "%.*s,\n  \"checksum\": \"%s\"\n}\n", (int)body.size, body.data,
                        digest_of(body).hex);
}

char *replaced(Arena *arena, const char *text, const char *from, const char *to) {
    const char *at = strstr(text, from);
    insist(at != NULL, from);
    return arena_printf(arena, "%.*s%s%s", (int)(at - text), text, to, at + strlen(from));
}
