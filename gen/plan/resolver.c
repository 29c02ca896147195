#include "plan/resolver.h"

#include "plan/lexer.h"
#include "plan/sandbox.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

Number whole_if_exact(Number number) {
    double real = number.real;
    bool exact = number.kind == NUMBER_REAL && fabs(real) <= 0x1p53 && real == floor(real) &&
                 !(real == 0 && signbit(real));
    return exact ? number_whole((int64_t)real) : number;
}

const char *value_text(Arena *arena, TermValue value) {
    return value.text ? value.text : number_unrounded(arena, value.number);
}

static NameSlot *find_slot(const Resolver *resolver, Slice name) {
    EACH (slot, resolver->slots)
        if (slice_is(name, slot->term.name))
            return slot;
    return NULL;
}

bool resolver_knows(const Resolver *resolver, Slice name) {
    return find_slot(resolver, name) != NULL;
}

static bool reads_names(const Resolver *resolver, const char *text) {
    for (Slice name; next_name(&text, &name);)
        if (find_slot(resolver, name) || ((slice_is(name, "gpu") || slice_is(name, "math")) && *text == '.'))
            return true;
    return false;
}

bool meant_as_expression(const Resolver *resolver, const char *text) {
    Number number;
    return reads_names(resolver, text) || (*text && !text[strspn(text, "0123456789.e +-*/%^()<>")] &&
                                           strpbrk(text, "0123456789") && !read_literal(text, &number));
}

/* Whether a name's value is a word, not an expression: a flag, a type, or in a sweep any unknown word. */
static bool is_word(const Resolver *resolver, const NameSlot *slot) {
    const char *text = slot->term.text;
    ElementType type;
    if (reads_names(resolver, text))
        return false;
    if (!*text || (*text == '-' && isalpha((unsigned char)text[1 + (text[1] == '-')])))
        return true;
    if (slot->swept)
        return name_length(text) && !strpbrk(text, "(+-/%^.'\"");
    /* Vector types, such as `float4`, end in their width. */
    size_t length = strlen(text);
    return name_length(text) && (element_find(text, &type) ||
                                 (strchr("234", text[length - 1]) &&
                                  element_find(arena_copy(resolver->arena, text, length - 1), &type)));
}

static bool report_cycle(Resolver *resolver, const NameSlot *slot) {
    Strings names = {0};
    EACH (other, resolver->slots)
        if (other->state == SLOT_RESOLVING)
            PUSH(resolver->arena, &names, other->term.name);
    diag_error(resolver->diags, slot->term.where, "`%s` is defined in terms of itself", slot->term.name);
    if (names.count > 1)
        diag_hint(resolver->diags, "break the cycle among: %s", strings_join(resolver->arena, &names, ", "));
    else
        diag_hint(resolver->diags, "a row's `let` replaces the table's, so give the two different names");
    return false;
}

static bool resolve_slot(Resolver *resolver, NameSlot *slot) {
    if (slot->state == SLOT_RESOLVING)
        return report_cycle(resolver, slot);
    if (slot->state == SLOT_WAITING) {
        slot->state = SLOT_RESOLVING;
        bool word = is_word(resolver, slot);
        slot->value = (TermValue){.text = slot->term.text};
        slot->state = word || resolve(resolver, slot->term, &slot->value) ? SLOT_DONE : SLOT_FAILED;
    }
    return slot->state == SLOT_DONE;
}

static bool use_gpu(Resolver *resolver, Where where) {
    resolver->uses_gpu = true;
    return resolver->timed ||
           diag_error(resolver->diags, where, "a static table runs on no device, so it cannot read `gpu`");
}

static void report_unknown(Resolver *resolver, Term term, const char *name, const Case *inputs) {
    Strings known = {0};
    EACH (slot, resolver->slots)
        PUSH(resolver->arena, &known, slot->term.name);
    for (size_t i = 0; inputs && i < inputs->buffers.count; i++)
        PUSH(resolver->arena, &known, inputs->buffers.items[i].name);
    if (same(name, term.text))
        diag_error(resolver->diags, term.where, "unknown name `%s`", name);
    else
        diag_error(resolver->diags, term.where, "unknown name `%s` in `%s`", name, term.text);
    const char *meant = suggest(name, known.items, known.count);
    if (sandbox_has_math(resolver->lua, resolver->arena, name))
        diag_hint(resolver->diags, "did you mean `math.%s`?", name);
    else if (meant)
        diag_hint(resolver->diags, "did you mean `%s`?", meant);
    else if (dialect_hint(term.text))
        diag_hint(resolver->diags, "%s", dialect_hint(term.text));
    else if (term.name && same(term.text, name))
        diag_hint(resolver->diags, "define it under `let`; or, for the word itself, write `\"'%s'\"`", name);
    else
        diag_hint(resolver->diags, "define it under `let`");
}

static bool report_lua_error(Resolver *resolver, Term term, const LuaExpression *expression,
                             const char *error) {
    if (expression->unknown) {
        report_unknown(resolver, term, expression->unknown, NULL);
        return false;
    }
    diag_error(resolver->diags, term.where, "cannot work out `%s`: %s", term.text, error);
    if (dialect_hint(term.text))
        diag_hint(resolver->diags, "%s", dialect_hint(term.text));
    return false;
}

static bool resolve_in_lua(Resolver *resolver, Term term, TermValue *value) {
    LuaExpression expression = {.arena = resolver->arena, .code = term.text};
    const char *cursor = term.text;
    for (Slice name; next_name(&cursor, &name);) {
        NameSlot *slot = find_slot(resolver, name);
        if (slot && !scope_find(&expression.scope, slot->term.name)) {
            if (!resolve_slot(resolver, slot))
                return false;
            PUSH(resolver->arena, &expression.scope,
                 (Binding){slot->term.name, slot->value.number, slot->value.text, false});
            value->assumed |= slot->value.assumed;
        } else if (slice_is(name, "gpu")) {
            if (!use_gpu(resolver, term.where))
                return false;
            expression.gpu = resolver->gpu ? resolver->gpu : &typical_gpu;
            value->assumed |= !resolver->gpu;
        }
    }
    const char *error = sandbox_evaluate(resolver->lua, &expression);
    value->number = whole_if_exact(expression.number);
    value->text = expression.text;
    if (!error && expression.number.kind && !isfinite(expression.number.real)) {
        value->number = number_whole(1);
        error = value->assumed ? NULL : "the result is not a finite number";
    }
    return !error || report_lua_error(resolver, term, &expression, error);
}

bool resolve(Resolver *resolver, Term term, TermValue *value) {
    *value = (TermValue){0};
    if (!*term.text)
        return diag_error(resolver->diags, term.where, "a value is missing here");
    if (read_literal(term.text, &value->number)) {
        /* `2.0` must reach a macro as a real number; `1e6` is a count. */
        if (strchr(term.text, '.') && !strpbrk(term.text, "eE"))
            value->text = term.text;
        else
            value->number = whole_if_exact(value->number);
        return true;
    }
    *value = (TermValue){0};
    NameSlot *slot = find_slot(resolver, slice(term.text + (*term.text == '$')));
    bool ok = slot ? resolve_slot(resolver, slot) : resolve_in_lua(resolver, term, value);
    if (slot)
        *value = slot->value;
    resolver->assumptions += value->assumed;
    return ok;
}

static bool expect_number(Resolver *resolver, Term term, TermValue *value) {
    if (!resolve(resolver, term, value))
        return false;
    value->number = whole_if_exact(value->number);
    return value->number.kind ||
           diag_error(resolver->diags, term.where, "`%s` is `%s`, but a number is needed here", term.text,
                      value->text);
}

bool resolve_number(Resolver *resolver, Term term, Number *number) {
    TermValue value;
    bool ok = expect_number(resolver, term, &value);
    *number = value.number;
    return ok;
}

bool resolve_count(Resolver *resolver, Term term, const char *what, int64_t least, int64_t most,
                   int64_t *count) {
    TermValue value;
    if (!expect_number(resolver, term, &value))
        return false;
    Number number = value.number;
    bool fits = number.kind == NUMBER_WHOLE && number.whole >= least && number.whole <= most;
    *count = fits ? number.whole : least;
    if (fits || value.assumed)
        return true;
    const char *text = value_text(resolver->arena, value);
    const char *found = same(text, term.text) ? arena_printf(resolver->arena, "it is %s", text)
                                              : arena_printf(resolver->arena, "`%s` is %s", term.text, text);
    if (number.real > (double)most)
        return diag_error(resolver->diags, term.where, "%s passes the limit of %s: %s", what,
                          number_format(resolver->arena, number_whole(most), 0), found);
    if (number.real < (double)least)
        return diag_error(resolver->diags, term.where, "%s must be at least %" PRId64 ", but %s", what, least,
                          found);
    diag_error(resolver->diags, term.where, "%s must be a whole number, but %s", what, found);
    diag_hint(resolver->diags, "`a // b` rounds down, and `(a + b - 1) // b` rounds up");
    return false;
}

const char *resolve_dollars(Resolver *resolver, Term term) {
    if (!strchr(term.text, '$'))
        return term.text;
    Buf out = {0};
    bool ok = true;
    for (const char *c = term.text; ok && *c;) {
        if (*c != '$') {
            buf_putc(&out, *c++);
            continue;
        }
        bool braced = *++c == '{';
        Slice name = {c + braced, name_length(c + braced)};
        c = name.data + name.size;
        TermValue value;
        if (!name.size || (braced && *c++ != '}')) {
            ok = diag_error(resolver->diags, term.where,
                            "a name must follow `$` in `%s`, as in `$n` or `${n}`", term.text);
        } else if (!find_slot(resolver, name)) {
            report_unknown(resolver, (Term){NULL, slice_copy(resolver->arena, name), term.where},
                           slice_copy(resolver->arena, name), NULL);
            ok = false;
        } else if ((ok = resolve(resolver, (Term){NULL, slice_copy(resolver->arena, name), term.where},
                                 &value))) {
            buf_puts(&out, value_text(resolver->arena, value));
        }
        if (ok && out.size > LONGEST_TEXT)
            ok = diag_error(resolver->diags, term.where, "this text grows past the limit of %d bytes",
                            LONGEST_TEXT);
    }
    const char *text = buf_finish(&out, resolver->arena);
    return ok ? text : NULL;
}

/* A fill is tried for its first element, unless it reads the device. `expect` needs the inputs for that. */
static const char *try_formula(Resolver *resolver, LuaExpression *expression) {
    expression->syntax_only |= mentions(expression->code, "gpu");
    PUSH(resolver->arena, &expression->scope, (Binding){.name = "i", .number = number_whole(0)});
    EACH (slot, resolver->slots) {
        if (!mentions(expression->code, slot->term.name))
            continue;
        expression->syntax_only |= slot->value.assumed;
        PUSH(resolver->arena, &expression->scope,
             (Binding){slot->term.name, slot->value.number, slot->value.text, false});
    }
    const char *error = sandbox_evaluate(resolver->lua, expression);
    return error || !expression->text ? error : "a fill must give a number, as in `c and 1 or 0`";
}

bool check_formula(Resolver *resolver, Term term, const Case *inputs) {
    LuaExpression expression = {.arena = resolver->arena, .code = term.text, .syntax_only = inputs != NULL};
    const char *error = try_formula(resolver, &expression), *cursor = term.text;
    if (error)
        return report_lua_error(resolver, term, &expression, error);
    bool binds_names = has_token(term.text, "function");
    for (Slice name; next_name(&cursor, &name);) {
        if (slice_is(name, "gpu") && !use_gpu(resolver, term.where))
            return false;
        if (binds_names || slice_is(name, "i") || slice_is(name, "gpu") || find_slot(resolver, name))
            continue;
        const char *text = slice_copy(resolver->arena, name);
        int buffer = inputs ? case_buffer(inputs, text) : NO_BUFFER;
        if (buffer != NO_BUFFER && inputs->buffers.items[buffer].fill == FILL_NONE)
            return diag_error(resolver->diags, term.where, "`expect` reads only inputs, and `%s` has no fill",
                              text);
        if (buffer != NO_BUFFER && *skip_spaces(cursor) != '[')
            return diag_error(resolver->diags, term.where, "`%s` is a buffer: read an element, as in `%s[i]`",
                              text, text);
        if (buffer == NO_BUFFER && !sandbox_has_global(resolver->lua, resolver->arena, text)) {
            report_unknown(resolver, term, text, inputs);
            return false;
        }
    }
    return true;
}

bool resolver_enter(Resolver *resolver, const Directive *directive, const Row *row, Case *plan_case) {
    resolver->slots.count = 0;
    size_t stride = directive->points;
    EACH (axis, directive->sweep) {
        stride /= axis->follows ? 1 : axis->values.count;
        Term term = axis->values.items[plan_case->point / stride % axis->values.count];
        term.name = axis->name;
        PUSH(resolver->arena, &resolver->slots, (NameSlot){.term = term, .swept = true});
    }
    EACH (let, row->setup.lets)
        PUSH(resolver->arena, &resolver->slots, (NameSlot){.term = *let});
    bool ok = true;
    EACH (slot, resolver->slots) {
        Binding binding = {slot->term.name, {0}, slot->term.text, true};
        if (!resolve_slot(resolver, slot))
            ok = false;
        else if (!slot->value.assumed)
            binding = (Binding){slot->term.name, slot->value.number, value_text(resolver->arena, slot->value),
                                false};
        PUSH(resolver->arena, &plan_case->scope, binding);
    }
    plan_case->sweep = (Scope){plan_case->scope.items, directive->sweep.count, directive->sweep.count};
    return ok;
}
