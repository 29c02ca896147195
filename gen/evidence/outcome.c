#include "evidence/outcome.h"

#include "evidence/cells.h"
#include "evidence/derived.h"
#include "evidence/expression.h"
#include "evidence/note.h"

#include <math.h>

/* A value that is simply one cell keeps the digits that its column or its spread gives it. */
static const char *format_value(EvalContext *context, const Evaluation *run) {
    if (run->result.text)
        return run->result.text;
    const Reference *only =
        run->references.count == 1 && run->references.items->column.name ? run->references.items : NULL;
    Cell cell = only ? make_cell(context, only->table, only->line, &only->column) : (Cell){0};
    if (cell.value.kind && cell.value.real == run->result.number.real && !ends_with(cell.text, "%"))
        return cell.text;
    return number_format(context->arena, run->result.number, -1);
}

/* What is wrong with the kind of the result, or NULL. */
static const char *check_result(Evaluation *run, bool claim) {
    if (run->result.type == LUA_TNONE)
        return NULL;
    if (claim && run->result.type != LUA_TBOOLEAN) {
        run->hint = "compare the value with something, as in `table.row.regs < 32`";
        return "a claim must give true or false";
    }
    if (!claim && run->result.type == LUA_TBOOLEAN) {
        run->hint = "tie a condition to words with `[words](claim: \"...\")`";
        return "it gives true or false, not a number or text";
    }
    if (!claim && run->result.type != LUA_TNUMBER && run->result.type != LUA_TSTRING)
        return run->result.type == LUA_TNIL ? "it gives nil, not a number or text"
                                            : "it gives a table or a function, not a number or text";
    return run->basis == BASIS_UNMEASURED || isfinite(run->result.number.real) ? NULL : NOT_FINITE;
}

static const MachineTable *first_timed(const Evaluation *run) {
    EACH (reference, run->references)
        if (reference->table->plan->timed)
            return reference->table;
    return NULL;
}

/* Evaluates a claim again on each machine that has measured what it reads. */
static void try_machines(const Evaluation *claim, Outcome *outcome) {
    const MachineTable *table = first_timed(claim);
    if (!table || table->common->records.count < 2)
        return;
    EACH (stored, table->common->records) {
        if (stored->state != RECORD_FRESH)
            continue;
        Evaluation run = evaluation_new(claim->context, read_column, claim->owner, stored->machine,
                                        claim->code, claim->where);
        run.others_machine = stored->machine;
        if (same(run.machine, claim->machine) && same(run.others_machine, claim->others_machine))
            run = *claim;
        else
            evaluate_again(&run);
        if (!run.fault && run.basis == BASIS_FRESH && run.result.type == LUA_TBOOLEAN)
            PUSH(claim->context->arena, &outcome->machines,
                 (MachineOutcome){stored->record->machine.device, run.result.truth});
    }
    if (outcome->machines.count < 2)
        outcome->machines.count = 0;
}

Outcome outcome_of(EvalContext *context, const Expression *expression) {
    const char *lead = context->own->evidence->lead;
    Evaluation run =
        evaluation_new(context, read_column, context->own, lead, expression->code, expression->where);
    evaluate(&run);
    const char *error = run.fault ? run.error : check_result(&run, expression->claim);
    if (error) {
        diag_error(context->diags, expression->where, "%s, in the %s `%.200s`", error,
                   expression->claim ? "claim" : "value", expression->code);
        if (run.hint)
            diag_hint(context->diags, "%s", run.hint);
        return (Outcome){OUTCOME_ERROR, "error", .remark = error};
    }
    bool unmeasured = run.basis == BASIS_UNMEASURED;
    Outcome outcome = {.text = ""};
    outcome.state = unmeasured                 ? OUTCOME_UNMEASURED
                    : run.basis == BASIS_STALE ? OUTCOME_STALE
                    : run.result.truth         ? OUTCOME_GOOD
                                               : OUTCOME_FALSE;
    outcome.held = expression->claim && run.result.truth && !unmeasured;
    if (!expression->claim)
        outcome.text = unmeasured ? NOT_MEASURED : format_value(context, &run);
    if (context->outcomes_only)
        return outcome;
    note_readings(&run, &outcome);
    EACH (reference, run.references) {
        const MachineTable *table = reference->table;
        if (!outcome.table && table->owner == context->own)
            outcome.table = table->common;
        if (run.named_machine && table->plan->timed && !same(table->machine, lead) &&
            (!table->record || table->stale))
            outcome.unready_machine = table->machine;
    }
    if (expression->claim && !run.named_machine)
        try_machines(&run, &outcome);
    return outcome;
}
