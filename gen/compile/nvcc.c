/* nvcc runs in the project's root, so that every path that it sees and prints is the author's own. It
 * compiles a small file of instances, with the source included ahead of it, and keeps what it makes on the
 * way. */
#include "compile/nvcc.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "compile/build_cache.h"
#include "compile/host_build.h"
#include "compile/inputs.h"
#include "compile/kernels.h"
#include "device/environment.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { TOOL_SECONDS = 600, MOST_MESSAGE_LINES = 40, LARGEST_PRODUCT = 1 << 30 };

/* The extensions of the files that `read_products` reads. */
static const char *const kept_products[] = {"cpp1.ii", "cudafe1.stub.c", "ptx"};

static char *product(const Build *build, const char *extension) {
    return arena_printf(build->arena, "%s/assay.%s", build->folder, extension);
}

static bool read_product(Build *build, Arena *arena, const char *extension, const char **text) {
    Slice content = {0};
    int error = file_read(arena, product(build, extension), LARGEST_PRODUCT, &content);
    *text = content.data;
    return !error || build_fail(build, "cannot read the .%s file that nvcc should have made: %s", extension,
                                strerror(error));
}

/* False, with the build failed, unless the tool ran to its end. */
static bool run_tool(Build *build, Strings *arguments, Finished *finished) {
    Arena *arena = build->arena;
    const char *more[] = {"LC_ALL=C", arena_printf(arena, "TMPDIR=%s", build->folder), NULL};
    PUSH(arena, arguments, NULL);
    *finished = process_run(arena, &(Launch){arguments->items, NULL, measuring_environment(arena, more)},
                            TOOL_SECONDS);
    const char *tool = arguments->items[0];
    if (finished->error)
        return build_fail(build, "cannot start %s: %s", tool, strerror(finished->error));
    return !finished->timed_out ||
           build_fail(build, "%s took over %d s on %s", path_name(tool), TOOL_SECONDS, build->source);
}

/* `FILE(3): error: ...` about the file of instances: blames that instance, and keeps only the words. */
static const char *blame_instance(Build *build, const char *position) {
    char *end;
    size_t line = strtoul(position + (*position == '('), &end, 10);
    if (!starts_with(end, "): error") || line < 1 || line > build->instances.count || build->culprit)
        return NULL;
    const char *instance = build->instances.items[line - 1];
    build->culprit = arena_copy(build->arena, instance, strcspn(instance, "\t"));
    build_fail(build, "`%s` does not name %s of %s", build->culprit,
               is_host_instance(instance) ? "a host function" : "one kernel", build->source);
    return end + strlen("): ");
}

/* The usage report, and the steps by which host_calls.cuh came to instantiate the author's code. */
static bool is_noise(const char *line) {
    bool of_prelude = strstr(line, "assay_host::") || strstr(line, "\"lambda [](auto &&...)");
    return (of_prelude && !strstr(line, "error: ")) || is_usage_line(line) || starts_with(line, "Remark: ");
}

/* The compiler's output, less that noise and all that quotes Assay's own file. */
static const char *readable_messages(Build *build, const char *own_file, const char *output) {
    Strings lines = {0};
    bool quoting_own = false;
    for (Slice rest = slice(output), raw;
         slice_next(&rest, '\n', &raw) && lines.count < MOST_MESSAGE_LINES;) {
        const char *line = slice_copy(build->arena, raw), *own = strstr(line, own_file);
        const char *place = own ? strstr(line, " at line ") : NULL;
        quoting_own = own == line || (quoting_own && raw.size);
        if (own == line)
            line = lines.count ? NULL : blame_instance(build, line + strlen(own_file));
        else if (is_noise(line) || (!place && (own || quoting_own || !raw.size)))
            line = NULL;
        else if (place)
            line = arena_copy(build->arena, line, (size_t)(place - line));
        if (line)
            PUSH(build->arena, &lines, line + (starts_with(line, "./") ? 2 : 0));
    }
    if (lines.count == MOST_MESSAGE_LINES)
        PUSH(build->arena, &lines, "...");
    return lines.count ? strings_join(build->arena, &lines, "\n") : NULL;
}

static bool run_nvcc(Build *build, const Project *project, const Toolkit *toolkit, CompilerRun *run) {
    Arena *arena = build->arena;
    const char *own_file = product(build, "cu");
    run->generated = instances_source(arena, &build->instances);
    int error = file_write(own_file, slice(run->generated));
    if (error)
        return build_fail(build, "cannot write %s: %s", own_file, strerror(error));

    const char *reporting[] = {"-Xptxas",
                               "-v",
                               "--keep",
                               "--keep-dir",
                               build->folder,
                               "-o",
                               build->shared_object ? build->program.library : build->program.code,
                               "-include",
                               build->source,
                               own_file};
    PUSH(arena, &run->command, toolkit->nvcc);
    EACH (flag, build->flags)
        PUSH(arena, &run->command, *flag);
    if (build->shared_object && !host_add_arguments(build, product(build, "cuh"), run))
        return false;
    for (size_t i = 0; i < COUNT(reporting); i++)
        PUSH(arena, &run->command, reporting[i]);
    PUSH(arena, &run->products, build->program.code);
    for (size_t i = 0; i < COUNT(kept_products); i++)
        PUSH(arena, &run->products, product(build, kept_products[i]));
    if (build->shared_object) {
        PUSH(arena, &run->products, build->program.library);
        PUSH(arena, &run->products, product(build, "cpp4.ii"));
    }

    Finished finished = {0};
    if (!build_cache_fetch(build, project, toolkit, run)) {
        Strings arguments = run->command;
        if (!run_tool(build, &arguments, &finished))
            return false;
        run->output = arena_printf(arena, "%s%s", finished.errors.data, finished.output.data);
        if (build->shared_object && finished.status == 0 &&
            rename(product(build, "cubin"), build->program.code) != 0)
            return build_fail(build, "cannot find the cubin that nvcc should have made: %s", strerror(errno));
    }
    build->messages = readable_messages(build, own_file, run->output);
    if (finished.status == 0)
        return true;
    if (build->culprit || host_blame_symbols(build, run->output) || host_blame_deduction(build, run->output))
        return false;
    if (!build->messages)
        build->messages = arena_printf(arena, "nvcc ended with status %d, and said nothing", finished.status);
    return build_fail(build, "%s does not compile for %s", build->source, build->arch);
}

static bool run_nvdisasm(Build *build, const Toolkit *toolkit) {
    Strings arguments = {0};
    PUSH(build->arena, &arguments, toolkit->nvdisasm);
    PUSH(build->arena, &arguments, "-c");
    PUSH(build->arena, &arguments, "-gi");
    PUSH(build->arena, &arguments, build->program.code);
    Finished finished;
    if (!run_tool(build, &arguments, &finished))
        return false;
    if (finished.status != 0) {
        build->messages = arena_printf(build->arena, "%s%s must be as new as nvcc", finished.errors.data,
                                       toolkit->nvdisasm);
        return build_fail(build, "nvdisasm cannot read what nvcc made of %s", build->source);
    }
    Sections sections = sections_parse(build->arena, finished.output);
    EACH (compiled, build->kernels) {
        EACH (section, sections)
            if (same(section->symbol, compiled->kernel.symbol) && section->instructions.count)
                compiled->section = section;
        if (!compiled->section)
            return build_fail(build, "nvdisasm listed no code for `%s`", compiled->signature.name);
    }
    return true;
}

/* `scratch` holds the preprocessed source, which runs to megabytes. */
static bool read_products(Build *build, Arena *scratch, const Project *project, const char *report,
                          struct timespec started) {
    const char *preprocessed, *stubs;
    if (!read_product(build, scratch, "cpp1.ii", &preprocessed) ||
        !read_product(build, scratch, "cudafe1.stub.c", &stubs) ||
        !read_product(build, build->arena, "ptx", &build->ptx))
        return false;
    /* Host code may include more than the device's does. */
    const char *for_host = "";
    if (build->shared_object && !read_product(build, scratch, "cpp4.ii", &for_host))
        return false;
    Strings all = included_files(scratch, arena_printf(scratch, "%s%s", preprocessed, for_host)),
            included = {0};
    EACH (path, all)
        if (!same(*path, product(build, "cuh")))
            PUSH(scratch, &included, *path);
    Usages usages = usages_parse(build->arena, slice(report));
    return inputs_collect(build, project, &included, started) && kernels_collect(build, &usages, stubs);
}

bool nvcc_build(Build *build, const Project *project, const Toolkit *toolkit) {
    build->program.code = arena_printf(build->arena, "%s.cubin", build->folder);
    build->program.library = build->shared_object ? arena_printf(build->arena, "%s.so", build->folder) : NULL;
    Arena *scratch = arena_new();
    struct timespec started;
    clock_gettime(CLOCK_REALTIME, &started);
    CompilerRun run = {.output = ""};
    bool ok = run_nvcc(build, project, toolkit, &run) &&
              read_products(build, scratch, project, run.output, started) &&
              (!build->disassemble || run_nvdisasm(build, toolkit));
    if (ok && !run.cached)
        build_cache_store(build, project, toolkit, &run);
    arena_free(scratch);
    tree_remove(build->folder);
    return ok;
}
