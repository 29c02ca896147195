/* The evidence of an entry: its tables as the records give them, and the outcome of each value and claim.
 *
 * The folder's layers, each of which uses only those before it:
 * tables, recorded, evaluation, member, view, globals, expression, derived, cells, plot, note, outcome,
 * excerpts, coverage, cards, csv. The last three only use finished evidence. */
#ifndef ASSAY_EVIDENCE_EVIDENCE_H
#define ASSAY_EVIDENCE_EVIDENCE_H

#include "plan/chart.h"
#include "records/store.h"

typedef struct {
    const char *name;  /* as expressions spell it */
    const char *title; /* for the heading */
    const char *unit;  /* `ms`, `µs`, `bytes`, `×`...; or NULL. Not part of the title or of a cell's text */
    const char *about; /* a sentence that says what it counts or how it is derived */
    const char *opcode; /* the pattern for `opcode_matches`, if it counts opcodes; else NULL */
    int sweep;          /* the position of the sweep's name that it repeats, to give it a title; or -1 */
} Column;

#define NOT_APPLICABLE "–"

typedef struct {
    const char *text;   /* formatted; NULL when not measured, and a dash where it does not apply */
    const char *exact;  /* all the digits, where `text` is shortened as in `1.61 GB`; else NULL */
    Number value;       /* no number when not measured, and for text such as `code` */
    Number low, high;   /* the value at the two quartiles of the time, if it depends on the time */
    const char *spread; /* those as a reader sees them, such as `±0.4%`; or NULL */
    const char *flag;   /* why the value deserves suspicion, such as a rate above the card's peak; or NULL */
    int pad; /* characters that would have to follow the text to align its decimal point with the column's */
} Cell;

/* The time of a line's launches with an empty kernel. */
typedef struct {
    Number us; /* no number if the record has none */
    int64_t launches;
    int64_t blocks; /* of the largest grid; 0 if the directive has changed since */
    bool near;      /* the line took at most twice as long, and the page shows or reads its time */
} Floor;

typedef struct {
    const char *name;
    const char *title;    /* the name unless the row has a `title` */
    const char *arch;     /* in a static table; else NULL */
    Scope sweep;          /* empty without a sweep */
    const Result *result; /* NULL when not measured */
    Cell *cells;          /* one a column */
    Floor floor;
} Line;

typedef struct {
    double x, y;
} CurvePoint;

typedef struct {
    const char *name;
    LIST(CurvePoint) points; /* none when it is not measured; every grid's cover the same range of `x` */
} Curve;

/* A table as one machine measured it. */
typedef struct {
    const StoredRecord *stored; /* NULL, or without a record, when nothing is measured */
    LIST(Line) lines;           /* one for each case of the plan */
    LIST(Curve) curves;         /* one for each of the chart's */
    const char *waiting; /* "column `x`" or the like, if it reads a table that is stale or not measured */
    /* For the whole table, from the record. With several comparisons, `differ` is the worst one's. */
    bool compared;
    int64_t differ, elements;
    int64_t first;       /* the index of the first element that differs */
    bool zeros_pass;     /* on some line, as in a `Comparison` */
    int64_t unwritten;   /* elements of outputs that a row should have written */
    const char *culprit; /* the row to blame for either, or NULL */
} Grid;

typedef enum { TABLE_FRESH, TABLE_STALE, TABLE_MISSING } TableState;

/* Where an axis finds its values in a line: a cell, a name of the sweep, or both. Each is -1 otherwise. */
typedef struct {
    int column, sweep;
    bool log;
} PlotAxis;

/* A `Chart` with its names looked up. */
typedef struct {
    ChartKind kind;
    PlotAxis x, y;
    bool log_given;
} Plot;

typedef struct {
    const Block *block;
    const Directive *directive;
    const Plan *plan; /* the lead's, or else one without facts */
    LIST(Column) columns;
    int chart; /* the column to plot, or -1 */
    Plot plot;
    TableState state; /* of the lead's record, a damaged one being missing; and stale while a column waits for
                         another table */
    const char *why;  /* unless fresh */
    LIST(Grid) grids; /* the lead's, always; then other machines', fresh or stale */
    StoredRecords records;
} Table;

/* One thing that a value or claim read, as its note lists it. */
typedef struct {
    const char *slug;    /* NULL for this entry */
    const char *table;   /* its name */
    int table_number;    /* from 1 within its entry */
    const char *machine; /* the record's; NULL without one */
    const char *device;  /* NULL without a record, and for a static one */
    Date captured;       /* or NO_DATE */
    int line, column;    /* of its cell, from 0; both -1 when it stands in none */
    const char *label;   /* `Time for “rolled” at n=256` */
    const char *text;    /* with its unit, as in its cell: `21.5 µs` */
    const char *spread;  /* or NULL */
} NotedReading;

typedef struct {
    const char *device;
    bool holds;
} MachineOutcome;

typedef struct {
    enum {
        OUTCOME_GOOD,       /* a value from fresh records, or a claim that holds */
        OUTCOME_FALSE,      /* a claim that does not hold */
        OUTCOME_STALE,      /* it read a stale record: the value is labelled, the claim unproven */
        OUTCOME_UNMEASURED, /* it read something that is not measured: no value, and the claim is unproven */
        OUTCOME_ERROR,      /* reported */
    } state;
    const char *text;   /* of a value; "not measured" if so */
    const char *remark; /* what its note starts with, such as the error; or NULL. See `outcome_note` */
    const Table *table; /* the first table of this entry that it read, or NULL */
    bool held;          /* what a claim gave, also on stale numbers, where that proves nothing */
    LIST(NotedReading) readings;    /* distinct, in the order read */
    bool more_readings;             /* it read more than those */
    LIST(struct NotedTable) tables; /* that those come from */
    LIST(MachineOutcome)
    machines; /* a claim on each machine with fresh records; empty unless there are several */
    const char *unready_machine; /* that `on` names, and whose record is stale or missing; or NULL */
} Outcome;

/* Another entry that an expression reads. */
typedef struct {
    const char *slug;
    Where where; /* nowhere if it is only read through a third entry's column */
} EntryRead;

typedef struct {
    LIST(Table) tables; /* one for each of the entry's blocks; `directive` or `plan` is NULL after an error */
    Outcome *outcomes;  /* one for each of its expressions */
    const char **values; /* their texts, for `prose_text` */
    Strings machines;    /* that have a record of some timed table */
    const char *lead;    /* NULL if none is named and none has records */
    bool lead_ambiguous; /* several have records and none is named; `lead` is then the first */
    LIST(EntryRead) reads;
    bool reads_other_entries; /* those, or another entry's folder for a record */
} Evidence;

/* What one thread needs to gather evidence. Its Lua state is only made once an entry needs it. */
typedef struct Evaluator Evaluator;

Evaluator *evaluator_new(const Project *project, Store *store);
void evaluator_free(Evaluator *evaluator);

typedef struct {
    const Entry *entry; /* or NULL */
    Read read;          /* of its file */
} ParsedEntry;

/* Spares it parsing an entry again when another reads it. `parsed` has one for each of the project's entries.
 */
void evaluator_share(Evaluator *evaluator, const ParsedEntry *parsed);

/* Never NULL. Reports errors, a flagged cell and a damaged record; what is stale, false or missing is for the
 * judge to say. Runs under the watchdog. With a `machine`, that one leads instead of the entry's own lead. */
Evidence *evidence_gather(Evaluator *evaluator, Arena *arena, const Entry *entry, const char *machine,
                          Diags *diags);

/* Only the `values` and the state of each outcome, as `evidence_gather` would give them, for less work. */
const Evidence *evidence_outcomes(Evaluator *evaluator, Arena *arena, const Entry *entry);

#endif
