/* The reasons that lie in an entry's tables, values and claims. */
#include "review/rules.h"

#include "evidence/note.h"

static const char *const MEND_ERROR = "mend the error that `assay check` reports there";

static void judge_lead(VerdictBuilder *builder) {
    const Evidence *evidence = builder->evidence;
    const Entry *entry = builder->entry;
    if (!evidence->machines.count ||
        (!evidence->lead_ambiguous && strings_has(&evidence->machines, evidence->lead)))
        return;
    Arena *arena = builder->arena;
    const char *machines = strings_join(arena, &evidence->machines, ", ");
    Where where = entry->machine ? entry->machine_where : entry->blocks.items[0].where;
    if (evidence->lead_ambiguous)
        add_reason(builder, "ambiguous-lead", BLOCKS | IN_BUILD, where,
                   "name one as `machine:` in the front matter or in " SETTINGS_PATH,
                   "several machines have records and none is named to lead: %s", machines);
    else
        add_reason(builder, "unknown-lead", BLOCKS | IN_BUILD, where,
                   arena_printf(arena, "measure there, or set `machine:` to one that has: %s", machines),
                   "the lead machine `%s`%s has no record of this entry", evidence->lead,
                   entry->machine ? "" : ", named in " SETTINGS_PATH ",");
}

/* A machine is known by its device's name, which a cut-down part or another MIG profile may share. */
static void judge_devices(VerdictBuilder *builder) {
    const Table *first = NULL;
    int64_t first_sms = 0;
    EACH (table, builder->evidence->tables) {
        if (table->state != TABLE_FRESH || !table->plan->timed)
            continue;
        int64_t sms = table->grids.items[0].stored->record->machine.gpu.sms;
        if (!first) {
            first = table;
            first_sms = sms;
        } else if (sms != first_sms) {
            add_reason(
                builder, "mixed-devices", WARNS | IN_BUILD, table->block->where,
                arena_printf(builder->arena, "%s on one of them", run_step(builder, "measure", " --force")),
                "the table `%s` is from a device with %lld SMs, and `%s` from one of the same name with %lld",
                table->block->name, (long long)sms, first->block->name, (long long)first_sms);
        }
    }
}

static const char *measure_step(const VerdictBuilder *builder, const Table *table) {
    const StoredRecord *stored = table->grids.items[0].stored;
    if (stored && stored->record && stored->state == RECORD_FRESH)
        return "mend or measure the table that its column reads";
    bool on_cpu = stored && stored->record && stored->record->machine.cpu;
    const char *command = run_step(builder, "measure", on_cpu ? " --device cpu" : "");
    const char *lead = builder->evidence->lead;
    if (!table->plan->timed)
        return arena_printf(builder->arena, "%s where the toolkit is installed", command);
    return arena_printf(builder->arena, "%s on %s", command, lead ? lead : "a GPU host");
}

/* Every fresh record is published, so another machine's wrong outputs block as the lead's do. */
static void judge_outputs(VerdictBuilder *builder, const Table *table, const Grid *grid) {
    if (!grid->stored || grid->stored->state != RECORD_FRESH)
        return;
    Arena *arena = builder->arena;
    const Compare *compare = &table->plan->compare;
    bool differs = grid->differ && compare->gate;
    if (!grid->unwritten && !differs && !grid->zeros_pass)
        return;
    const char *place =
        arena_printf(arena, "the table `%s` on %s", table->block->name, grid->stored->machine);
    const char *row = grid->culprit ? arena_printf(arena, " (row `%s`)", grid->culprit) : "";
    if (grid->unwritten)
        add_reason(builder, "unwritten-output", BLOCKS | IN_BUILD, table->block->where,
                   "check the launch, the kernel's bounds and the buffer's length, then measure again",
                   "%s leaves %s unwritten%s", place,
                   counted(arena, (size_t)grid->unwritten, "output element", "output elements"), row);
    if (grid->zeros_pass)
        add_reason(builder, "loose-tolerance", WARNS | IN_BUILD, compare->where, ZEROS_PASS_HINT,
                   "in %s, the tolerance is so loose that zeros would have passed", place);
    if (differs)
        add_reason(builder, "outputs-differ", BLOCKS | IN_BUILD,
                   compare->where.line ? compare->where : table->block->where,
                   "mend the kernel, or give `compare` a tolerance, or `gate: false` if the difference is "
                   "the point",
                   "in %s, %s of %s outputs differ%s, first at index %lld%s", place,
                   number_format(arena, number_whole(grid->differ), 0),
                   number_format(arena, number_whole(grid->elements), 0), grid->differ == 1 ? "s" : "",
                   (long long)grid->first, row);
}

static void judge_table(VerdictBuilder *builder, const Table *table) {
    const Block *block = table->block;
    if (!table->plan) {
        add_reason(builder, "error", BLOCKS, block->where, MEND_ERROR, "the table `%s` has an error",
                   block->name);
        return;
    }
    if (table->state != TABLE_FRESH) {
        bool stale = table->state == TABLE_STALE;
        add_reason(builder, stale ? "stale-table" : "missing-table", BLOCKS | IN_BUILD, block->where,
                   measure_step(builder, table), "the table `%s` is %s%s%s", block->name,
                   stale ? "stale" : "not measured", table->why ? ": " : "", table->why ? table->why : "");
    }
    EACH (grid, table->grids)
        judge_outputs(builder, table, grid);
}

static const char *words_of(const VerdictBuilder *builder, const Expression *claim) {
    char *words = plain_words(builder->arena, claim->words, builder->evidence);
    for (char *c = words; (c = strchr(c, '\n'));)
        *c = ' ';
    return words;
}

/* The entry's own tables are in order, so only the outcome's note can tell what is not. */
static const char *step_elsewhere(const VerdictBuilder *builder, const Outcome *outcome) {
    const char *step =
        outcome->unready_machine
            ? arena_printf(builder->arena,
                           "measure the table that it reads on %s, or name a machine that has a record of it",
                           outcome->unready_machine)
        : builder->evidence->reads_other_entries
            ? "mend or measure the entry that it reads"
            : "measure where that metric is available (counters need permission), or leave it out";
    return arena_printf(builder->arena, "%s.\n%s", step, outcome_note(builder->arena, outcome));
}

/* A value or claim that read a stale record, or none. */
static void judge_unproven(VerdictBuilder *builder, const Expression *expression, const Outcome *outcome) {
    const Table *table = outcome->table;
    bool table_blocks = table && table->plan && table->state != TABLE_FRESH;
    if (table_blocks && !expression->claim)
        return;
    bool stale = outcome->state == OUTCOME_STALE;
    const char *code = expression->claim ? "unproven-claim" : stale ? "stale-value" : "unmeasured-value";
    const char *what = stale ? "a stale record" : "something that is not measured";
    if (table_blocks)
        what = arena_printf(builder->arena, "the table `%s`, which is %s", table->block->name,
                            table->state == TABLE_STALE ? "stale" : "not measured");
    else if (!stale && builder->evidence->reads_other_entries)
        what = "something that is not measured, or that its own entry could not publish";
    const char *message =
        expression->claim ? arena_printf(builder->arena, "the claim \"%s\" is unproven: it reads %s",
                                         words_of(builder, expression), what)
                          : arena_printf(builder->arena, "the value `%s` reads %s", expression->code, what);
    const char *next = table_blocks ? measure_step(builder, table) : step_elsewhere(builder, outcome);
    add_reason(builder, code, table_blocks ? BLOCKS : BLOCKS | IN_BUILD, expression->where, next, "%s",
               message);
}

static void judge_expression(VerdictBuilder *builder, const Expression *expression, const Outcome *outcome) {
    if (outcome->state == OUTCOME_ERROR)
        add_reason(builder, "error", BLOCKS, expression->where, MEND_ERROR, "`%s` cannot be evaluated",
                   expression->code);
    else if (outcome->state == OUTCOME_FALSE)
        add_reason(builder, "false-claim", BLOCKS | IN_BUILD, expression->where,
                   arena_printf(builder->arena, "make the words and the claim say what was measured.\n%s",
                                outcome_note(builder->arena, outcome)),
                   "the claim \"%s\" is false: `%s` does not hold", words_of(builder, expression),
                   expression->code);
    else if (outcome->state != OUTCOME_GOOD)
        judge_unproven(builder, expression, outcome);
}

void judge_evidence(VerdictBuilder *builder) {
    const Entry *entry = builder->entry;
    judge_lead(builder);
    judge_devices(builder);
    EACH (table, builder->evidence->tables)
        judge_table(builder, table);
    for (size_t i = 0; i < entry->expressions.count; i++)
        judge_expression(builder, &entry->expressions.items[i], &builder->evidence->outcomes[i]);
}
