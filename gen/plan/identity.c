#include "plan/identity.h"

#include "plan/lexer.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

/* Each field follows a space. Text has its length before it, so that no text can pass for other fields. */

static void add_whole(Buf *out, int64_t number) {
    buf_putc(out, ' ');
    buf_put_whole(out, number);
}

static void add_text(Buf *out, const char *text) {
    if (!text) {
        buf_puts(out, " -");
        return;
    }
    add_whole(out, (int64_t)strlen(text));
    buf_putc(out, ':');
    buf_puts(out, text);
}

static void add_number(Buf *out, Number number) {
    if (number.kind == NUMBER_WHOLE)
        add_whole(out, number.whole);
    else if (number.kind == NUMBER_REAL)
        buf_printf(out, " %.16e", number.real);
    else
        buf_puts(out, " -");
}

/* The formula without the spaces that separate nothing. The hash reads a comment's words as if they were
 * code. */
static const char *squeeze(Arena *arena, const char *formula) {
    char *text = arena_alloc(arena, strlen(formula) + 1), *end = text;
    for (const char *c = formula; *c;) {
        const char *start = skip_spaces(c);
        Token token = token_at(start);
        size_t size = token.kind == TOKEN_COMMENT ? 2 : token.text.size;
        if (start > c && end > text &&
            ((is_word_character(end[-1]) && is_word_character(*start)) || (end[-1] == '-' && *start == '-')))
            *end++ = ' ';
        end = mempcpy(end, start, size);
        c = start + size;
    }
    return text;
}

/* The formula, then the values that it reads, by name. */
static void add_formula(Buf *out, Arena *arena, const Plan *plan, const Case *plan_case,
                        const char *formula) {
    add_text(out, squeeze(arena, formula));
    char *code = arena_strdup(arena, formula);
    for (char *dashes = code; (dashes = strstr(dashes, "--"));)
        *dashes = ' ';
    Strings names = {0};
    EACH (binding, plan_case->scope)
        if (mentions(code, binding->name))
            PUSH(arena, &names, binding->name);
    strings_sort(&names);
    EACH (name, names) {
        const Binding *binding = scope_find(&plan_case->scope, *name);
        add_text(out, *name);
        if (binding->number.kind)
            add_number(out, binding->number);
        else
            add_text(out, binding->text);
    }
    if (!mentions(code, "gpu"))
        return;
    buf_puts(out, " gpu");
    for (const Fact *fact = gpu_facts; fact->name; fact++) {
        if (fact->kind != FACT_ORIGINAL && !reads_fact(formula, fact))
            continue;
        if (fact_text(&plan->gpu, fact))
            add_text(out, fact_text(&plan->gpu, fact));
        else
            add_whole(out, fact_number(&plan->gpu, fact).whole);
    }
}

static void add_buffer(Buf *out, Arena *arena, const Plan *plan, const Case *plan_case,
                       const Buffer *buffer) {
    static const char *const places[] = {" device ", " host ", " pinned "};
    static const char *const fills[] = {" none", " uniform", " normal", " bits", " cycle", " formula"};
    static_assert(COUNT(places) == PLACE_PINNED + 1 && COUNT(fills) == FILL_FORMULA + 1, "one word each");
    buf_puts(out, "\nbuffer");
    add_text(out, buffer->name);
    buf_puts(out, places[buffer->place]);
    buf_puts(out, element_name(buffer->type));
    add_whole(out, (int64_t)buffer->length);
    buf_puts(out, fills[buffer->fill]);
    if (buffer->formula) {
        add_formula(out, arena, plan, plan_case, buffer->formula);
    } else if (buffer->a.kind) {
        add_number(out, buffer->a);
        add_number(out, buffer->b);
    }
}

static void add_call(Buf *out, const Plan *plan, const Case *plan_case, const Call *call) {
    static const char *const kinds[] = {[CALL_KERNEL] = "\nkernel",
                                        [CALL_COPY] = "\ncopy",
                                        [CALL_HOST] = "\nhost",
                                        [CALL_PYTHON] = "\npython"};
    buf_puts(out, kinds[call->kind]);
    buf_puts(out, call->assigns ? " =" : "");
    if (call->kind != CALL_COPY)
        add_text(out, call->kernel);
    if (call->kind == CALL_KERNEL && plan->timed) {
        for (size_t i = 0; i < 6; i++)
            add_whole(out, i < 3 ? call->shape.grid[i] : call->shape.block[i - 3]);
        add_whole(out, call->shape.shared);
        if (languages[plan->language].has_dimensions)
            add_whole(out, call->shape.dimensions);
    }
    EACH (argument, call->arguments) {
        if (argument->null)
            buf_puts(out, " null");
        else if (argument->buffer == NO_BUFFER)
            add_number(out, argument->value);
        else
            add_text(out, plan_case->buffers.items[argument->buffer].name);
        if (argument->offset)
            buf_printf(out, " +%" PRId64, argument->offset);
    }
}

static void add_case(Buf *out, Arena *arena, const Plan *plan, const Case *plan_case) {
    buf_puts(out, plan_case->reference ? "\nreference" : "\ncase");
    add_text(out, plan_case->row);
    add_text(out, case_point(arena, plan_case));
    add_text(out, plan_case->arch);
    add_whole(out, plan_case->repeat);
    if (plan_case->source) {
        buf_puts(out, "\nsource");
        add_text(out, plan_case->source);
        EACH (flag, plan_case->flags)
            add_text(out, *flag);
    }
    EACH (library, plan_case->link) {
        buf_puts(out, "\nlink");
        add_text(out, *library);
    }
    Strings names = {0};
    EACH (buffer, plan_case->buffers)
        PUSH(arena, &names, buffer->name);
    strings_sort(&names);
    EACH (name, names)
        add_buffer(out, arena, plan, plan_case, &plan_case->buffers.items[case_buffer(plan_case, *name)]);
    EACH (call, plan_case->calls)
        add_call(out, plan, plan_case, call);
    if (plan_case->compared) {
        buf_puts(out, "\ncompared");
        add_whole(out, plan_case->against);
        if (plan->compare.expect)
            add_formula(out, arena, plan, plan_case, plan->compare.expect);
    }
}

void plan_describe(Buf *out, Arena *arena, const Plan *plan) {
    buf_puts(out, "assay-plan");
    add_whole(out, METHOD_VERSION);
    buf_printf(out, "\n%s", languages[plan->language].name);
    buf_puts(out, plan->timed ? "" : " static");
    EACH (key, directive_keys) {
        bool on = key->words[0] && *switch_of(&plan->switches, key);
        if (plan->timed && (on || key->traits & KEY_ALWAYS_HASHED))
            buf_printf(out, " %s", key->words[on]);
    }
    buf_puts(out, plan->partial ? " partial" : "");
    if (plan->arch) {
        buf_puts(out, "\narch");
        add_text(out, plan->arch);
    }
    buf_puts(out, plan->show ? "\nshow" : "");
    buf_puts(out, plan->show & SHOW_SOURCE ? " source" : "");
    buf_puts(out, plan->show & SHOW_PTX ? " ptx" : "");
    buf_puts(out, plan->show & SHOW_SASS ? " sass" : "");
    buf_puts(out, plan->show & SHOW_TIMELINE ? " timeline" : "");
    EACH (counter, plan->counters) {
        buf_puts(out, "\ncounter");
        add_text(out, *counter);
    }
    if (plan->compare.buffer) {
        buf_puts(out, "\ncompare");
        add_text(out, plan->compare.buffer);
        add_number(out, plan->compare.ulp);
        add_number(out, plan->compare.abs);
        add_number(out, plan->compare.rel);
    }
    EACH (plan_case, plan->cases)
        add_case(out, arena, plan, plan_case);
    EACH (reference, plan->references)
        add_case(out, arena, plan, reference);
    buf_putc(out, '\n');
}

static const char *describe_expectation(Arena *arena, const Plan *plan, const Case *plan_case) {
    Buf out = {0};
    add_formula(&out, arena, plan, plan_case, plan->compare.expect);
    EACH (buffer, plan_case->buffers)
        if (same(buffer->name, plan->compare.buffer) || mentions(plan->compare.expect, buffer->name))
            add_buffer(&out, arena, plan, plan_case, buffer);
    return buf_finish(&out, arena);
}

bool same_expectation(const Plan *plan, const Case *a, const Case *b) {
    Arena *scratch = arena_new();
    bool equal = same(describe_expectation(scratch, plan, a), describe_expectation(scratch, plan, b));
    arena_free(scratch);
    return equal;
}
