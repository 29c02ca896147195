#include "review/rules.h"

#include "base/escape.h"

#include <assert.h>

void add_reason(VerdictBuilder *builder, const char *code, unsigned flags, Where where, const char *next,
                const char *format, ...) {
    assert(next);
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vprintf(builder->arena, format, arguments);
    va_end(arguments);
    if (!where.file || !where.line)
        where = (Where){builder->entry->path, 1, 0};
    Reasons *list = flags & BLOCKS ? &builder->blocking : &builder->warnings;
    PUSH(builder->arena, list, (Reason){code, flags & BLOCKS, flags & IN_BUILD, where, message, next});
}

const char *run_step(const VerdictBuilder *builder, const char *command, const char *options) {
    Buf out = {0};
    buf_concat(&out, "run `assay ", command, " ");
    escape_shell(&out, builder->entry->slug[0] == '-' ? builder->entry->path : builder->entry->slug);
    buf_concat(&out, options, "`");
    return buf_finish(&out, builder->arena);
}

char *plain_words(Arena *arena, const Prose *prose, const Evidence *evidence) {
    Buf text = {0};
    if (prose)
        prose_text(&text, prose, evidence->values);
    return buf_finish(&text, arena);
}
