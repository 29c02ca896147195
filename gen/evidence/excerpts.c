#include "evidence/excerpts.h"

#include "base/scan.h"

/* A kernel of one line of the table. Without a record there is one for each line, with no listing. */
typedef struct {
    const Line *line;
    const Listing *listing;
} Candidate;

typedef LIST(Candidate) Candidates;

static const char *row_of(const Candidate *candidate) {
    return candidate->line->name;
}

static const char *arch_of(const Candidate *candidate) {
    return candidate->listing ? candidate->line->result->arch : NULL;
}

static const char *point_of(const Candidate *candidate) {
    return candidate->listing ? candidate->line->result->point : NULL;
}

static const char *kernel_of(const Candidate *candidate) {
    return candidate->listing ? candidate->listing->kernel : NULL;
}

static const char *without_spaces(Arena *arena, const char *text) {
    char *bare = arena_strdup(arena, text), *end = bare;
    for (; *text; text++)
        if (*text != ' ')
            *end++ = *text;
    *end = '\0';
    return bare;
}

static bool is_exactly(Arena *arena, const char *value, const char *wanted) {
    return same(without_spaces(arena, value), without_spaces(arena, wanted));
}

/* `n=256, pad=1` is chosen by any of its parts, in any order, and a value may stand without its name. */
static bool is_point(Arena *arena, const char *point, const char *wanted) {
    Strings parts = split_list(arena, slice(without_spaces(arena, point)), true);
    Strings asked = split_list(arena, slice(without_spaces(arena, wanted)), true);
    EACH (one, asked) {
        bool found = false;
        EACH (part, parts) {
            const char *value = *part + name_length(*part) + (strchr(*part, '=') != NULL);
            found |= same(*part, *one) || same(value, *one);
        }
        if (!found)
            return false;
    }
    return true;
}

/* A kernel may be named without its template arguments or its parameters. */
static bool is_kernel(Arena *arena, const char *kernel, const char *wanted) {
    kernel = without_spaces(arena, kernel);
    wanted = without_spaces(arena, wanted);
    return starts_with(kernel, wanted) && strchr("<(", kernel[strlen(wanted)]);
}

/* A key of the fence that narrows the candidates down. */
typedef struct {
    const char *key;
    const char *wanted; /* or NULL */
    const char *(*value)(const Candidate *candidate);
    bool (*matches)(Arena *arena, const char *value, const char *wanted);
} Selector;

static Strings distinct_values(Arena *arena, const Candidates *candidates, const Selector *selector) {
    Strings values = {0};
    EACH (candidate, *candidates)
        if (selector->value(candidate) && !strings_has(&values, selector->value(candidate)))
            PUSH(arena, &values, selector->value(candidate));
    return values;
}

static bool narrow(Arena *arena, Candidates *candidates, const Selector *selector, const Excerpt *excerpt,
                   Diags *diags) {
    if (!selector->wanted)
        return true;
    Candidates kept = {0};
    EACH (candidate, *candidates)
        if (selector->value(candidate) &&
            selector->matches(arena, selector->value(candidate), selector->wanted))
            PUSH(arena, &kept, *candidate);
    if (!kept.count) {
        Strings values = distinct_values(arena, candidates, selector);
        diag_error(diags, excerpt->where, "the table `%s` has no %s `%s`", excerpt->table, selector->key,
                   selector->wanted);
        diag_suggest(diags, selector->wanted, values.items, values.count);
    }
    *candidates = kept;
    return kept.count;
}

static Candidates list_candidates(Arena *arena, const Table *table) {
    Candidates candidates = {0};
    EACH (line, table->grids.items[0].lines) {
        if (!line->result || !line->result->listings.count)
            PUSH(arena, &candidates, (Candidate){line, NULL});
        else
            EACH (listing, line->result->listings)
                PUSH(arena, &candidates, (Candidate){line, listing});
    }
    return candidates;
}

/* An instruction names only its innermost loop, so a loop is the span from its first to its last. */
static const char *sass_text(Arena *arena, const Listing *listing, int loop) {
    const ListedInstruction *first = NULL, *last = NULL;
    EACH (instruction, listing->sass) {
        if (loop && instruction->loop != loop)
            continue;
        first = first ? first : instruction;
        last = instruction;
    }
    Buf out = {0};
    for (const ListedInstruction *at = first; at && at <= last; at++) {
        if (loop && !at->loop)
            continue;
        if (at->label)
            buf_printf(&out, "%s:\n", at->label);
        int guard = (int)(instruction_opcode(at->text).data - at->text);
        buf_printf(&out, "%6.*s%s\n", guard, at->text, at->text + guard);
    }
    return first ? buf_finish(&out, arena) : NULL;
}

static const char *text_of(Arena *arena, const Candidate *candidate, const Excerpt *excerpt) {
    if (!candidate->listing)
        return NULL;
    return same(excerpt->language, "ptx") ? candidate->listing->ptx
                                          : sass_text(arena, candidate->listing, excerpt->loop);
}

static void report_no_text(const Candidate *candidate, const Excerpt *excerpt, Diags *diags) {
    int loops = 0;
    for (size_t i = 0; candidate->listing && i < candidate->listing->sass.count; i++)
        if (candidate->listing->sass.items[i].loop > loops)
            loops = candidate->listing->sass.items[i].loop;
    if (candidate->listing && excerpt->loop)
        diag_error(diags, excerpt->where, "`%s` has %s, so there is no loop %d", kernel_of(candidate),
                   counted(diags->arena, (size_t)loops, "loop", "loops"), excerpt->loop);
    else
        diag_error(diags, excerpt->where, "the row `%s` has no %s listing", row_of(candidate),
                   excerpt->language);
}

static const Table *find_table(Arena *arena, const Evidence *evidence, const Excerpt *excerpt, Diags *diags) {
    Strings names = {0};
    EACH (table, evidence->tables) {
        PUSH(arena, &names, table->block->name);
        if (!same(table->block->name, excerpt->table))
            continue;
        if (!table->plan) /* its own error has been reported */
            return NULL;
        if (table->plan->show & (same(excerpt->language, "ptx") ? SHOW_PTX : SHOW_SASS))
            return table;
        diag_error(diags, excerpt->where, "the table `%s` keeps no %s listing", excerpt->table,
                   excerpt->language);
        diag_hint(diags, "add `%s` to its `show`, as in `show: [%s]`", excerpt->language, excerpt->language);
        return NULL;
    }
    diag_error(diags, excerpt->where, "this entry has no table `%s`", excerpt->table);
    diag_suggest(diags, excerpt->table, names.items, names.count);
    return NULL;
}

/* Lines that compiled to the same text leave nothing to choose. */
static bool check_unambiguous(Arena *arena, const Candidates *candidates, const Selector *selectors,
                              size_t count, const Excerpt *excerpt, Diags *diags) {
    const char *text = text_of(arena, candidates->items, excerpt);
    bool alike = true;
    EACH (candidate, *candidates)
        alike = alike && same(text_of(arena, candidate, excerpt), text);
    if (alike)
        return true;
    diag_error(diags, excerpt->where, "%zu listings of the table `%s` fit this excerpt", candidates->count,
               excerpt->table);
    for (size_t i = count; i--;) {
        Strings values = distinct_values(arena, candidates, &selectors[i]);
        if (values.count > 1)
            diag_hint(diags, "choose one with `%s=`: \"%s\"", selectors[i].key,
                      strings_join(arena, &values, "\", \""));
    }
    return false;
}

ListingExcerpt listing_excerpt(Arena *arena, const Evidence *evidence, const Excerpt *excerpt, Diags *diags) {
    const Selector selectors[] = {{"row", excerpt->row, row_of, is_exactly},
                                  {"arch", excerpt->arch, arch_of, is_exactly},
                                  {"point", excerpt->point, point_of, is_point},
                                  {"kernel", excerpt->kernel, kernel_of, is_kernel}};
    ListingExcerpt found = {.table = find_table(arena, evidence, excerpt, diags)};
    if (!found.table)
        return found;
    /* The rows come from the directive. All else comes from the record, and is judged only by a fresh one. */
    Diags ignored = {.arena = arena}, *of_record = found.table->state == TABLE_FRESH ? diags : &ignored;
    Candidates candidates = list_candidates(arena, found.table);
    for (size_t i = 0; i < COUNT(selectors); i++)
        if (!narrow(arena, &candidates, &selectors[i], excerpt, i ? of_record : diags))
            return found;
    if (!candidates.count ||
        !check_unambiguous(arena, &candidates, selectors, COUNT(selectors), excerpt, of_record))
        return found;
    const Candidate *chosen = candidates.items;
    const char *text = text_of(arena, chosen, excerpt);
    if (text)
        return (ListingExcerpt){found.table, chosen->line->result, chosen->listing, text};
    report_no_text(chosen, excerpt, of_record);
    return found;
}
