#include "measure/verify.h"

#include "evidence/note.h"
#include "measure/changes.h"
#include "measure/progress.h"
#include "review/rules.h"

typedef struct {
    size_t held, false_claims, unproven, wrong_tables;
} VerifyCounts;

static void verify_outputs(Arena *arena, const Entry *entry, const Table *table, VerifyCounts *counts) {
    const Grid *grid = table->grids.items;
    bool differs = grid->differ && table->plan->compare.gate;
    if (!differs && !grid->unwritten)
        return;
    counts->wrong_tables++;
    progress_line("%s:%d: in the table `%s`, %s output elements %s (row `%s`)", entry->path,
                  table->block->where.line, table->block->name,
                  number_format(arena, number_whole(grid->unwritten ? grid->unwritten : grid->differ), 0),
                  grid->unwritten ? "are unwritten" : "differ", grid->culprit);
}

static void verify_claim(Arena *arena, const Evidence *evidence, const Expression *claim,
                         const Outcome *outcome, VerifyCounts *counts) {
    bool is_false = outcome->state == OUTCOME_FALSE;
    ++*(outcome->state == OUTCOME_GOOD ? &counts->held
        : is_false                     ? &counts->false_claims
                                       : &counts->unproven);
    if (outcome->state == OUTCOME_GOOD)
        return;
    progress_line("%s:%d: the claim \"%s\" %s here: %s", claim->where.file, claim->where.line,
                  plain_words(arena, claim->words, evidence), is_false ? "is false" : "cannot be checked",
                  claim->code);
    progress_line("  %s", outcome_note(arena, outcome));
}

bool verify_entries(const TableSet *set, const TableJobs *jobs, Diags *diags) {
    Arena *arena = arena_new();
    Evaluator *evaluator = evaluator_new(set->project, set->store);
    VerifyCounts counts = {0};
    EACH (item, set->entries) {
        const Entry *entry = item->entry;
        /* If nothing was timed, no other machine's times may stand in. */
        const char *machine = timing_machine(jobs, entry);
        const Evidence *evidence =
            evidence_gather(evaluator, arena, entry, machine ? machine : "this machine", diags);
        EACH (table, evidence->tables)
            verify_outputs(arena, entry, table, &counts);
        for (size_t i = 0; i < entry->expressions.count; i++)
            if (entry->expressions.items[i].claim)
                verify_claim(arena, evidence, &entry->expressions.items[i], &evidence->outcomes[i], &counts);
        arena_reset(arena);
    }
    progress_line("claims: %zu true, %zu false, %zu unproven; tables with wrong outputs: %zu", counts.held,
                  counts.false_claims, counts.unproven, counts.wrong_tables);
    evaluator_free(evaluator);
    arena_free(arena);
    return !counts.false_claims && !counts.wrong_tables;
}
