/* `compare`: which buffers, which rows, and for each case the one that it must match. */
#include "plan/identity.h"
#include "plan/lexer.h"
#include "plan/reading.h"
#include "plan/resolver.h"

#include <inttypes.h>

static Row *find_row(DirectiveReader *reader, Term term) {
    Strings names = {0};
    EACH (row, reader->directive->rows) {
        if (same(row->name, term.text))
            return row;
        PUSH(reader->arena, &names, row->name);
    }
    diag_error(reader->diags, term.where, "unknown row `%s`", term.text);
    diag_suggest(reader->diags, term.text, names.items, names.count);
    return NULL;
}

static void choose_rows(DirectiveReader *reader, const Yaml *map) {
    Directive *directive = reader->directive;
    Terms named = read_terms(reader, yaml_get(map, "rows"));
    Term against = read_term(reader, yaml_get(map, "against"));
    EACH (row, directive->rows)
        row->compared = !named.count;
    EACH (term, named) {
        Row *row = find_row(reader, *term);
        if (row)
            row->compared = true;
    }
    Row *reference = against.text ? find_row(reader, against) : NULL;
    EACH (row, directive->rows)
        if (!reference && row->compared)
            reference = row;
    if (reference) {
        reference->compared = true;
        directive->compare.against = (size_t)(reference - directive->rows.items);
    }
}

static void read_buffer_names(DirectiveReader *reader, const Yaml *node, WrittenCompare *compare) {
    Terms terms = read_terms(reader, node);
    EACH (term, terms) {
        Strings names = split_list(reader->arena, slice(term->text), false);
        EACH (name, names)
            strings_add_once(reader->arena, &compare->buffers, *name);
    }
    if (compare->buffers.count)
        compare->buffer = strings_join(reader->arena, &compare->buffers, ", ");
    else
        diag_error(reader->diags, compare->where, "`compare` needs a `buffer`");
}

static void read_reference(DirectiveReader *reader, const Yaml *map, const Setup *shared) {
    const Yaml *node = yaml_get(map, "reference");
    if (!node)
        return;
    EACH (row, reader->directive->rows)
        if (same(row->name, node->text)) {
            diag_error(reader->diags, node->where, "`reference` takes a call, and `%s` is a row", row->name);
            diag_hint(reader->diags, "to compare the other rows with it, write `against: %s`", row->name);
            return;
        }
    if (yaml_get(map, "against"))
        diag_error(reader->diags, node->key_where,
                   "`against` and `reference` both say what the rows must match: keep one");
    Row *row = NEW(reader->arena, Row);
    *row = (Row){.name = node->key, .setup = *shared, .compared = true, .where = node->key_where};
    read_row(reader, node, row);
    reader->directive->compare.reference = row;
}

void read_compare(DirectiveReader *reader, const Yaml *node, const Setup *shared) {
    WrittenCompare *compare = &reader->directive->compare;
    compare->gate = true;
    if (yaml_is_null(node))
        return;
    compare->where = node->where;
    const Yaml *map = node->kind == YAML_MAP ? read_keys(reader, node, IN_COMPARE) : NULL;
    read_buffer_names(reader, map ? yaml_get(map, "buffer") : node, compare);
    compare->expect = read_term(reader, yaml_get(map, "expect"));
    if (compare->expect.text && *compare->expect.text == '=')
        compare->expect.text = skip_spaces(compare->expect.text + 1); /* as a fill is written */
    compare->ulp = read_term(reader, yaml_get(map, "ulp"));
    compare->abs = read_term(reader, yaml_get(map, "abs"));
    compare->rel = read_term(reader, yaml_get(map, "rel"));
    if (yaml_get(map, "expect") && yaml_is_null(yaml_get(map, "expect")))
        diag_error(reader->diags, node->where, "`expect` has no formula");
    if (compare->expect.text && compare->buffers.count > 1) {
        diag_error(reader->diags, compare->expect.where,
                   "`expect` describes one buffer, and several are compared");
        diag_hint(reader->diags, "give a `reference` that writes them all");
    }
    read_reference(reader, map, shared);
    yaml_flag(yaml_get(map, "gate"), &compare->gate, reader->diags);
    choose_rows(reader, map);
}

static bool resolve_tolerance(Resolver *resolver, Term term, Number *tolerance) {
    if (!term.text)
        return true;
    Number before = *tolerance;
    if (!resolve_number(resolver, term, tolerance))
        return false;
    if (tolerance->real < 0)
        return diag_error(resolver->diags, term.where, "`%s` cannot be negative", term.name);
    return !before.kind || before.real == tolerance->real ||
           diag_error(resolver->diags, term.where, "`%s` must be the same for every row and sweep point",
                      term.name);
}

bool resolve_tolerances(Resolver *resolver, const WrittenCompare *written, Compare *compare) {
    return resolve_tolerance(resolver, written->ulp, &compare->ulp) &&
           resolve_tolerance(resolver, written->abs, &compare->abs) &&
           resolve_tolerance(resolver, written->rel, &compare->rel);
}

static bool names_buffer(const Case *plan_case, int buffer) {
    EACH (call, plan_case->calls)
        EACH (argument, call->arguments)
            if (argument->buffer == buffer)
                return true;
    return false;
}

static bool check_buffer(Resolver *resolver, const char *name, Where where, const Case *plan_case) {
    int buffer = case_buffer(plan_case, name);
    if (buffer == NO_BUFFER) {
        Strings names = {0};
        EACH (other, plan_case->buffers)
            PUSH(resolver->arena, &names, other->name);
        diag_error(resolver->diags, where, "unknown buffer `%s`", name);
        diag_suggest(resolver->diags, name, names.items, names.count);
        return false;
    }
    if (plan_case->reference && !names_buffer(plan_case, buffer))
        return diag_error(resolver->diags, plan_case->where,
                          "the reference must write `%s`, but none of its calls names that buffer", name);
    /* Otherwise two rows that never touch the buffer would agree. */
    if (!names_buffer(plan_case, buffer)) {
        diag_error(resolver->diags, plan_case->where,
                   "row `%s` is compared on `%s`, but none of its calls names that buffer", plan_case->row,
                   name);
        diag_hint(resolver->diags,
                  "pass the buffer, or leave the row out with `compare: {buffer: %s, rows: [...]}`", name);
        return false;
    }
    return true;
}

bool check_compared(Resolver *resolver, const WrittenCompare *written, const Case *plan_case) {
    EACH (name, written->buffers)
        if (!check_buffer(resolver, *name, written->where, plan_case))
            return false;
    /* What the formula may name is the same at each of a row's points. */
    return !written->expect.text || plan_case->point || check_formula(resolver, written->expect, plan_case);
}

static bool check_lengths(const Plan *plan, const Case *plan_case, const Case *reference, const char *name,
                          Diags *diags) {
    const Buffer *mine = &plan_case->buffers.items[case_buffer(plan_case, name)];
    const Buffer *theirs = &reference->buffers.items[case_buffer(reference, name)];
    if (mine->length == theirs->length || plan->partial)
        return true;
    diag_error(diags, plan->compare.where,
               "cannot compare `%s`: it is %s[%" PRIu64 "] in row `%s` and %s[%" PRIu64 "] %s", mine->name,
               element_name(theirs->type), theirs->length, reference->row, element_name(mine->type),
               mine->length,
               plan_case->point == reference->point
                   ? arena_printf(diags->arena, "in row `%s`", plan_case->row)
                   : arena_printf(diags->arena, "at %s", case_point(diags->arena, plan_case)));
    diag_hint(diags, "give `expect`, so that each is checked by itself");
    return false;
}

static bool pair_up(const Plan *plan, Case *plan_case, size_t against, Diags *diags) {
    size_t count = plan->cases.count;
    const Case *reference =
        against < count ? &plan->cases.items[against] : &plan->references.items[against - count];
    if (plan_case == reference || (plan->compare.expect && !same_expectation(plan, plan_case, reference)))
        return true;
    plan_case->against = (int)against;
    EACH (name, plan->compare.buffers)
        if (!check_lengths(plan, plan_case, reference, *name, diags))
            return false;
    return true;
}

bool pair_cases(const Directive *directive, Plan *plan, Diags *diags) {
    size_t rows = directive->compare.reference != NULL;
    EACH (row, directive->rows)
        rows += row->compared;
    if (rows == 1 && directive->points == 1 && !plan->compare.expect) {
        diag_warning(diags, plan->compare.where, "one row has nothing to be compared with");
        diag_hint(diags, "say what it must write: `compare: {buffer: %s, expect: \"...\"}`",
                  plan->compare.buffer);
    }
    size_t first =
        directive->compare.reference ? plan->cases.count : directive->compare.against * directive->points;
    EACH (plan_case, plan->cases)
        if (plan_case->compared &&
            !pair_up(plan, plan_case, first + (rows > 1 ? plan_case->point : 0), diags))
            return false;
    return true;
}
