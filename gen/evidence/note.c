#include "evidence/note.h"

#include "evidence/cells.h"

typedef struct NotedTable {
    const MachineTable *table;
    bool own; /* of the entry that has the expression */
} NotedTable;

static bool is_time(const WrittenColumn *column) {
    return column->metric && (same(column->metric->name, "ms") || same(column->metric->name, "us"));
}

static bool same_column(const WrittenColumn *a, const WrittenColumn *b) {
    if (a->metric || a->opcode)
        return a->metric == b->metric && same(a->opcode, b->opcode) && a->loop == b->loop;
    return same(a->name, b->name);
}

/* The column whose cell shows what was read, or NULL. A time is shown by `ms` and by `us` alike. */
static const WrittenColumn *showing_column(const Reference *reference) {
    const WrittenColumn *read = &reference->column, *found = NULL;
    EACH (column, reference->table->directive->columns)
        if (same_column(read, column) || (!found && is_time(read) && is_time(column)))
            found = column;
    return found;
}

static void describe_cell(EvalContext *context, const Reference *reference, NotedReading *noted) {
    MachineTable *table = reference->table;
    const Case *plan_case = &table->plan->cases.items[reference->line];
    const WrittenColumn *shown = showing_column(reference), *written = shown ? shown : &reference->column;
    if (shown) {
        noted->line = (int)reference->line;
        noted->column = (int)(shown - table->directive->columns.items);
    }
    Column column = describe_column(context->arena, written);
    Cell cell = make_cell(context, table, reference->line, written);
    if (is_large(table, written, &cell))
        shorten_cell(context->arena, written, &column, &cell);
    Buf label = {0};
    buf_concat(&label, column.title, " for “", table->directive->rows.items[plan_case->row_index].title, "”");
    if (plan_case->sweep.count)
        buf_concat(&label, " at ", case_point(context->arena, plan_case));
    if (table->directive->targets.count > 1)
        buf_concat(&label, " on ", plan_case->arch);
    noted->label = buf_finish(&label, context->arena);
    noted->text = cell.value.kind && column.unit
                      ? concat(context->arena, cell.text, same(column.unit, "×") ? "" : " ", column.unit)
                      : cell.text;
    noted->spread = cell.spread;
}

static NotedReading describe_reference(EvalContext *context, const Reference *reference) {
    const MachineTable *table = reference->table;
    NotedReading noted = {.slug = table->owner == context->own ? NULL : table->owner->entry->slug,
                          .table = table->plan->name,
                          .table_number = (int)(table->common - table->owner->evidence->tables.items) + 1,
                          .machine = table->record ? table->stored->machine : NULL,
                          .device =
                              table->record && table->plan->timed ? table->record->machine.device : NULL,
                          .captured = table->record ? table->record->captured : NO_DATE,
                          .line = -1,
                          .column = -1,
                          .label = reference->label,
                          .text = reference->text};
    if (reference->column.name)
        describe_cell(context, reference, &noted);
    noted.text = noted.text ? noted.text : NOT_MEASURED;
    return noted;
}

static bool same_table(const NotedReading *a, const NotedReading *b) {
    return same(a->slug, b->slug) && same(a->table, b->table);
}

static void add_distinct(Arena *arena, Outcome *outcome, NotedReading noted) {
    EACH (old, outcome->readings)
        if (same_table(old, &noted) && same(old->machine, noted.machine) && same(old->label, noted.label) &&
            old->line == noted.line && same(old->text, noted.text))
            return;
    PUSH(arena, &outcome->readings, noted);
}

/* `Time for “rolled” at pad=1: 13.8 µs ±0.4%.` It names its table and machine where the readings differ in
 * them. */
static void add_sentence(Buf *note, const Outcome *outcome, const NotedReading *noted) {
    bool one_table = true, one_machine = true;
    EACH (other, outcome->readings) {
        one_table &= same_table(other, noted);
        one_machine &= !same_table(other, noted) || same(other->machine, noted->machine);
    }
    buf_puts(note, noted->label);
    if (!one_table)
        buf_concat(note, " in “", noted->table, "”", noted->slug ? " of " : "",
                   noted->slug ? noted->slug : "");
    if (!one_machine && noted->machine)
        buf_concat(note, " on ", noted->machine);
    buf_concat(note, ": ", noted->text, noted->spread ? " " : "", noted->spread ? noted->spread : "", ". ");
}

static void add_origin(Buf *note, const NotedTable *noted) {
    const MachineTable *table = noted->table;
    const Record *record = table->record;
    buf_concat(note, "From the table “", table->plan->name, "”");
    if (!noted->own)
        buf_printf(note, " of the entry %s", table->owner->entry->slug);
    if (!record) {
        bool named = table->machine && table->plan->timed;
        buf_printf(note, ", not measured %s%s. ", named ? "on " : "yet", named ? table->machine : "");
        return;
    }
    if (table->plan->timed)
        buf_concat(note, ", measured on ", record->machine.device);
    else
        buf_printf(note, ", compiled%s%s", record->toolkit ? " by nvcc " : "",
                   record->toolkit ? record->toolkit : "");
    if (table->directive->targets.count == 1)
        buf_printf(note, " for %s", table->directive->targets.items[0]);
    buf_concat(note, " on ", date_iso(record->captured).text, table->stale ? " and now stale. " : ". ");
}

static void add_table(EvalContext *context, Outcome *outcome, const MachineTable *table) {
    EACH (noted, outcome->tables)
        if (noted->table == table)
            return;
    PUSH(context->arena, &outcome->tables, (NotedTable){table, table->owner == context->own});
}

void note_readings(const Evaluation *run, Outcome *outcome) {
    EvalContext *context = run->context;
    outcome->remark = run->references.count ? run->doubt
                      : run->basis == BASIS_UNMEASURED
                          ? "It reads something that is not measured."
                          : "Worked out from its expression alone: it reads no table.";
    outcome->more_readings = run->references.count > MOST_NOTED;
    for (size_t i = 0; i < run->references.count - outcome->more_readings; i++) {
        add_distinct(context->arena, outcome, describe_reference(context, &run->references.items[i]));
        add_table(context, outcome, run->references.items[i].table);
    }
}

const char *outcome_note(Arena *arena, const Outcome *outcome) {
    if (!outcome->readings.count)
        return outcome->remark;
    Buf note = {0};
    if (outcome->remark)
        buf_concat(&note, outcome->remark, " ");
    EACH (noted, outcome->readings)
        add_sentence(&note, outcome, noted);
    buf_puts(&note, outcome->more_readings ? "It reads further values too. " : "");
    EACH (noted, outcome->tables)
        add_origin(&note, noted);
    buf_truncate(&note, note.size - 1);
    return buf_finish(&note, arena);
}
