/* `assay sign`: fills in one half of the byline. The file is read once, and everything that is shown, judged
 * and sealed comes from those bytes. */
#include "base/file.h"
#include "base/process.h"
#include "cli/command.h"
#include "review/signing.h"
#include "review/source_log.h"
#include "site/judging.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { GIT_SECONDS = 10 };

static const char *name_from_git(Arena *arena) {
    const char *arguments[] = {program_find(arena, "git"), "config", "--get", "user.name", NULL};
    if (arguments[0]) {
        Finished git = process_run(arena, &(Launch){.arguments = arguments}, GIT_SECONDS);
        if (!git.error && git.status == 0)
            return git.output.data;
    }
    return getenv("GIT_AUTHOR_NAME");
}

static const char *choose_name(Arena *arena, const Options *options, Diags *diags) {
    const char *given = options->name ? options->name : name_from_git(arena);
    const char *name = given ? slice_copy(arena, slice_trim(slice(given))) : NULL;
    if (!name)
        diag_error(diags, NOWHERE, "there is no name to sign with: git has no `user.name`");
    else if (text_find_invalid(slice(name)))
        diag_error(diags, NOWHERE, "the name to sign with is not UTF-8");
    else if (name_read(arena, name).placeholder)
        diag_error(diags, NOWHERE, "`%s` is not a name, and would leave the byline pending", name);
    else
        return name;
    diag_hint(diags, "give yours as --name \"NAME\"");
    return NULL;
}

/* A symbolic link stays one: the file that it leads to is replaced. */
static bool save(const Project *project, Arena *arena, const char *path, Slice before, Slice after,
                 Diags *diags) {
    int lock;
    int error = file_lock(EDIT_LOCK, NULL, &lock);
    if (error)
        return diag_error(diags, IN_FILE(path), "cannot lock the entries: %s", strerror(error));
    Slice now = {0};
    error = project_read(project, arena, path, LARGEST_ENTRY, &now);
    bool edited = error || now.size != before.size || memcmp(now.data, before.data, now.size) != 0;
    char *real = realpath(path, NULL);
    error = edited ? 0 : file_replace(real ? real : path, after);
    free(real);
    close(lock);
    if (edited) {
        diag_error(diags, IN_FILE(path), "the entry changed while it was being signed, and is left as it is");
        diag_hint(diags, "read the change, and sign again");
        return false;
    }
    return !error || diag_error(diags, IN_FILE(path), "cannot write the entry: %s", project_strerror(error));
}

typedef struct {
    const LoadedSite *site;
    const EntryFile *file;
    Evaluator *evaluator;
    Arena *arena;
} SignContext;

/* What is wrong with the byline goes to `about_byline`, since signing may be about to mend it. */
static JudgedEntry judge_bytes(const SignContext *context, Slice bytes, Diags *diags, Diags *about_byline) {
    const LoadedSite *site = context->site;
    JudgedEntry judged = {.project = site->project, .bytes = bytes};
    judged.entry = entry_parse(site->project, context->arena, context->file, bytes, diags);
    judged.evidence = evidence_gather(context->evaluator, context->arena, judged.entry, NULL, diags);
    judged.verdict = judge(site->project, site->catalog, site->sources, context->arena, judged.entry,
                           judged.evidence, about_byline);
    return judged;
}

static void print_outcome(const JudgedEntry *before, const JudgedEntry *after, Role role, Diags *diags) {
    Buf out = {0};
    if (role == ROLE_REVIEWER)
        signing_write_summary(&out, diags->arena, before);
    signing_write_result(&out, role, before, after);
    EACH (reason, after->verdict->reasons) {
        if (same(reason->code, "unsigned"))
            buf_printf(&out, "next, %s\n", reason->next);
        else if (reason->blocks)
            reason_report(reason, false, diags);
    }
    fputs(out.data, stdout);
    fflush(stdout);
    buf_free(&out);
}

/* The entries that it reads are judged once it is saved, since they may read it in turn. */
static void warn_of_reads(const SignContext *context, Diags *diags) {
    EntryFiles own = {(EntryFile *)context->file, 1, 1};
    LoadedSite *site = site_load(context->site->project, &own, context->site->threads, diags);
    if (!site)
        return;
    site_judge(site, &own, NULL, NULL);
    EACH (reason, site_find(site, context->file->slug)->status.reasons)
        if (same(reason->code, "reads-unpublished"))
            reason_report(reason, false, diags);
    site_free(site);
}

static Status sign_entry(const SignContext *context, Role role, const char *name, Diags *diags) {
    const Project *project = context->site->project;
    const char *path = context->file->path;
    Arena *arena = context->arena;
    Slice bytes;
    int error = project_read(project, arena, path, LARGEST_ENTRY, &bytes);
    if (error) {
        diag_error(diags, IN_FILE(path), "cannot read the entry: %s", project_strerror(error));
        return STATUS_ERROR;
    }
    Diags about_byline = {.arena = arena};
    JudgedEntry before = judge_bytes(context, bytes, diags, &about_byline);
    signing_keep_errors(&before, role, &about_byline, diags);
    if (diags->errors)
        return STATUS_ERROR;
    if (!signing_allowed(arena, &before, role, name, diags))
        return STATUS_REFUSED;
    if (!signing_apply(arena, &before, role, name, &bytes, diags))
        return STATUS_ERROR;

    Diags again = {.arena = arena};
    JudgedEntry after = judge_bytes(context, bytes, &again, &again);
    EACH (diag, again.list)
        if (diag->severity == DIAG_ERROR)
            diag_add(diags, diag);
    if (diags->errors ||
        (bytes.data != before.bytes.data && !save(project, arena, path, before.bytes, bytes, diags)))
        return STATUS_ERROR;
    print_outcome(&before, &after, role, diags);
    if (after.evidence->reads.count)
        warn_of_reads(context, diags);
    return STATUS_DONE;
}

static Status sign_in_project(const Project *project, Arena *arena, const Options *options, const char *name,
                              Diags *diags) {
    const EntryFile *file = select_one_entry(project, arena, options, "signed", diags);
    LoadedSite *site =
        file ? site_load(project, &(EntryFiles){(EntryFile *)file, 1, 1}, options->jobs, diags) : NULL;
    if (!site)
        return STATUS_ERROR;
    SignContext context = {site, file, evaluator_new(project, site->store), arena};
    Status status =
        sign_entry(&context, same(options->role, "author") ? ROLE_AUTHOR : ROLE_REVIEWER, name, diags);
    evaluator_free(context.evaluator);
    site_free(site);
    return status;
}

Status command_sign(Arena *arena, const Options *options, Diags *diags) {
    const char *name = choose_name(arena, options, diags);
    if (!name)
        return STATUS_USAGE;
    Project *project = project_open(diags);
    if (!project)
        return STATUS_ERROR;
    Status status = sign_in_project(project, arena, options, name, diags);
    project_close(project);
    return status;
}
