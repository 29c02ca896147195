#include "evidence/coverage.h"

#include "base/path.h"
#include "plan/lexer.h"

#include <string.h>

/* `math.floor` is not the metric. */
static bool reads_metric(const char *code, const char *name) {
    Slice before[2] = {0};
    for (Token token; (token = token_next(&code)).kind; before[0] = before[1], before[1] = token.text)
        if (slice_is(token.text, name) && !(slice_is(before[0], "math") && slice_is(before[1], ".")))
            return true;
    return false;
}

Strings added_names_in(Arena *arena, const char *code) {
    Strings names = {0};
    for (const Metric *metric = metrics; code && metric->name; metric++)
        if (metric->traits & METRIC_ADDED && strstr(code, metric->name) && reads_metric(code, metric->name))
            PUSH(arena, &names, metric->name);
    if (!code || !strstr(code, "gpu"))
        return names;
    for (const Fact *fact = gpu_facts; fact->name; fact++)
        if (fact->kind == FACT_ADDED && strstr(code, fact->name) && reads_fact(code, fact))
            PUSH(arena, &names, arena_printf(arena, "gpu.%s", fact->name));
    return names;
}

Strings table_code(Arena *arena, const Directive *directive) {
    Strings code = {0};
    EACH (column, directive->columns)
        if (column->value || column->metric)
            PUSH(arena, &code, column->value ? column->value : column->metric->name);
    EACH (curve, directive->chart.curves)
        PUSH(arena, &code, curve->value);
    return code;
}

static bool reads_added_name(Arena *arena, const Entry *entry, const Evidence *evidence) {
    EACH (expression, entry->expressions)
        if (added_names_in(arena, expression->code).count)
            return true;
    EACH (table, evidence->tables) {
        Strings pieces = table_code(arena, table->directive);
        EACH (code, pieces)
            if (added_names_in(arena, *code).count)
                return true;
    }
    return false;
}

static bool lies_in_place(const StoredRecord *stored, const char *slug, const char *table) {
    const char *below = path_below(stored->path, RECORDS_FOLDER), *name = path_below(below, slug);
    return name && starts_with(name, table) && name[strlen(table)] == '.' && !strchr(name, '/');
}

Coverage coverage_of(Arena *arena, const Entry *entry, const Evidence *evidence) {
    Coverage coverage = {0};
    bool may_lack = evidence->reads.count;
    EACH (table, evidence->tables) {
        if (!table->plan)
            return (Coverage){.unsure = true};
        TableCoverage covered = {table->plan->language, table->plan->timed, {0}};
        EACH (stored, table->records) {
            coverage.unsure |= !lies_in_place(stored, entry->slug, table->block->name);
            may_lack |= stored->record && record_is_early(stored->record);
            if (stored->state == RECORD_FRESH)
                PUSH(arena, &covered.fresh, arena_strdup(arena, stored->machine));
        }
        PUSH(arena, &coverage.tables, covered);
    }
    coverage.unsure |= may_lack && reads_added_name(arena, entry, evidence);
    return coverage;
}
