#include "evidence/cells.h"

#include "evidence/derived.h"

#include <limits.h>
#include <math.h>
#include <strings.h>

enum { SCIENTIFIC = -1, ANY_DECIMALS = INT_MAX };

static const char *describe_opcodes(Arena *arena, const char *pattern) {
    const char *which = arena_printf(
        arena, strpbrk(pattern, "*+") ? "Instructions that match %s" : "%s instructions", pattern);
    return arena_printf(arena, "%s in the compiled code, each counted once however often it runs.", which);
}

Column describe_column(Arena *arena, const WrittenColumn *written) {
    Column column = {.name = written->name, .title = written->name, .opcode = written->opcode};
    if (written->metric)
        column = (Column){written->name, written->metric->title, written->metric->unit,
                          .about = written->metric->about};
    else if (written->opcode)
        column = (Column){written->name, written->opcode, NULL, describe_opcodes(arena, written->opcode),
                          .opcode = written->opcode};
    else if (written->counter)
        column.about = arena_printf(
            arena, "The hardware counter %s, from a separate pass under Nsight Compute.", written->counter);
    else
        column.about = arena_printf(arena, "Derived as %s.", written->value);
    if (written->loop) {
        column.title = arena_printf(arena, "%s in loop %d", column.title, written->loop);
        column.about = arena_printf(arena, "%s Only loop %d is counted.", column.about, written->loop);
    }
    column.title = written->title ? written->title : column.title;
    column.unit = written->unit ? written->unit : same(column.title, column.unit) ? NULL : column.unit;
    column.about = written->about ? arena_printf(arena, "%s %s", written->about, column.about) : column.about;
    column.sweep = -1;
    return column;
}

/* The decimals that give the value this many significant digits. */
static int decimals_for(double value, int significant) {
    /* The factor keeps 9.996 from becoming 10.00. */
    int decimals = significant - 1 - (int)floor(log10(fabs(value) * (1 + 0.5 * pow(10, -significant))));
    return decimals > 0 ? decimals : 0;
}

/* The most decimals that mean something. */
static int supported_decimals(const Cell *cell) {
    double value = cell->value.real, spread = (cell->high.real - cell->low.real) / 2;
    if (value == 0 || (value == floor(value) && !cell->spread))
        return ANY_DECIMALS;
    if (fabs(value) < 1e-4 || fabs(value) >= 1e15)
        return SCIENTIFIC;
    int decimals = decimals_for(value, 3), least = decimals_for(value, 1);
    if (spread > 0 && decimals_for(spread, 1) < decimals)
        decimals = decimals_for(spread, 1);
    return decimals > least ? decimals : least;
}

static const char *format_cell(Arena *arena, const Cell *cell, const WrittenColumn *column, int shared) {
    double value = cell->value.real;
    if (column->metric && column->metric->traits & METRIC_PERCENT) {
        int decimals = column->digits >= 0 ? column->digits : same(column->metric->name, "noise") ? 1 : -1;
        return arena_printf(arena, "%s%%", number_format(arena, number_real(100 * value), decimals));
    }
    if (column->digits >= 0)
        return number_format(arena, cell->value, column->digits);
    int own = supported_decimals(cell);
    int decimals = shared != ANY_DECIMALS ? shared : own != ANY_DECIMALS ? own : 0;
    if (decimals == SCIENTIFIC)
        return value == 0 ? "0" : arena_printf(arena, "%.2e", value);
    return number_format(arena, cell->value, decimals);
}

static void add_spread(EvalContext *context, MachineTable *table, size_t line, const WrittenColumn *column,
                       Cell *cell) {
    Reading lower = read_column(context, table, line, column, AT_LOWER_QUARTILE);
    Reading upper = read_column(context, table, line, column, AT_UPPER_QUARTILE);
    double value = cell->value.real, a = lower.number.real, b = upper.number.real;
    if (!lower.number.kind || !upper.number.kind || !isfinite(a - b))
        return;
    cell->low = number_real(fmin(value, fmin(a, b)));
    cell->high = number_real(fmax(value, fmax(a, b)));
    double percent = 50 * (cell->high.real - cell->low.real) / fabs(value);
    if (isfinite(percent))
        cell->spread = arena_printf(context->arena, "±%.*f%%", (percent < 9.95) + (percent < 0.095), percent);
}

/* All but the text of a number. */
static Cell start_cell(EvalContext *context, MachineTable *table, size_t line, const WrittenColumn *column,
                       Reading reading) {
    Cell cell = {.text = reading.state == READING_ABSENT ? NOT_APPLICABLE : NULL};
    if (reading.state == READING_KNOWN)
        cell =
            (Cell){.text = same(reading.text, "") ? NOT_APPLICABLE : reading.text, .value = reading.number};
    if (cell.value.kind && reading.timed)
        add_spread(context, table, line, column, &cell);
    return cell;
}

Cell make_cell(EvalContext *context, MachineTable *table, size_t line, const WrittenColumn *column) {
    Cell cell =
        start_cell(context, table, line, column, read_column(context, table, line, column, AT_MEDIAN));
    if (cell.value.kind)
        cell.text = format_cell(context->arena, &cell, column, ANY_DECIMALS);
    return cell;
}

/* A column that only repeats a `let` or `sweep` name keeps its digits, since the author chose them. */
bool is_large(const MachineTable *table, const WrittenColumn *column, const Cell *cell) {
    bool computed =
        column->counter || (column->value && !scope_find(&table->plan->cases.items[0].scope, column->value));
    return computed && column->digits < 0 && fabs(cell->value.real) >= 1e6 && fabs(cell->value.real) < 1e15;
}

static bool is_size(const WrittenColumn *column) {
    if (column->unit)
        return same(column->unit, "bytes") || same(column->unit, "B");
    if (column->counter)
        return strstr(column->counter, "_bytes") && ends_with(column->counter, ".sum");
    return strcasecmp(column->title ? column->title : column->name, "bytes") == 0;
}

void shorten_cell(Arena *arena, const WrittenColumn *column, Column *described, Cell *cell) {
    cell->pad = 0;
    if (!cell->value.kind || (!is_size(column) && fabs(cell->value.real) < 1e6))
        return;
    cell->exact = cell->text;
    cell->text = (is_size(column) ? number_format_size : number_format_count)(arena, cell->value);
    described->unit = is_size(column) ? NULL : described->unit;
}

/* Bytes a second for each unit of a column that is a rate; else 0. */
static double rate_unit(const Column *column) {
    static const struct {
        const char *name;
        double bytes;
    } units[] = {{"MB/s", 1e6},     {"GB/s", 1e9},     {"TB/s", 1e12},
                 {"MiB/s", 0x1p20}, {"GiB/s", 0x1p30}, {"TiB/s", 0x1p40}};
    for (size_t i = 0; i < COUNT(units); i++)
        if (strstr(column->title, units[i].name) || same(column->unit, units[i].name))
            return units[i].bytes;
    return 0;
}

static const char *flag_rate(Arena *arena, const MachineTable *table, double bytes_a_second) {
    const Record *record = table->record;
    if (!record || !record->machine.gpu.bandwidth || bytes_a_second <= (double)record->machine.gpu.bandwidth)
        return NULL;
    return arena_printf(
        arena, "above the card's peak memory bandwidth of %s GB/s: %s",
        number_format(arena, number_real((double)record->machine.gpu.bandwidth / 1e9), 0),
        record->warm_cache
            ? "the cache was warm, so this is not the speed of memory"
            : "the L2 cache held too much of the buffers, or the formula counts too many bytes");
}

static int characters_after_whole(const char *text) {
    const char *point = strchr(text, '.');
    return point && !strchr(text, 'e') ? (int)strspn(point, ".0123456789") : 0;
}

/* The decimals for all of a column's cells; ANY_DECIMALS if each must keep its own. */
static int shared_decimals(const Grid *grid, size_t index) {
    int fewest = ANY_DECIMALS;
    EACH (line, grid->lines)
        if (line->cells[index].value.kind && supported_decimals(&line->cells[index]) < fewest)
            fewest = supported_decimals(&line->cells[index]);
    EACH (line, grid->lines) {
        const Cell *cell = &line->cells[index];
        int own = cell->value.kind ? supported_decimals(cell) : ANY_DECIMALS;
        if (fewest != SCIENTIFIC && own != ANY_DECIMALS && own > fewest &&
            0.5 * pow(10, -fewest) > 0.01 * fabs(cell->value.real))
            return ANY_DECIMALS;
    }
    return fewest;
}

static void finish_column(EvalContext *context, MachineTable *table, Grid *grid, size_t index, bool leads) {
    const WrittenColumn *column = &table->directive->columns.items[index];
    double unit = rate_unit(&table->common->columns.items[index]);
    int shared = shared_decimals(grid, index), widest = 0;
    bool warned = !leads;
    EACH (line, grid->lines) {
        Cell *cell = &line->cells[index];
        if (!cell->value.kind)
            continue;
        cell->text = format_cell(context->arena, cell, column, shared);
        widest = characters_after_whole(cell->text) > widest ? characters_after_whole(cell->text) : widest;
        cell->flag = flag_rate(context->arena, table, cell->value.real * unit);
        if (cell->flag && !warned && !table->stale)
            diag_warning(context->diags, column->where, "`%s` is %s in row `%s`, %s", column->name,
                         cell->text, line->name, cell->flag);
        warned |= cell->flag != NULL;
    }
    EACH (line, grid->lines)
        if (line->cells[index].value.kind)
            line->cells[index].pad = widest - characters_after_whole(line->cells[index].text);
}

static void fill_column(EvalContext *context, MachineTable *table, Grid *grid, size_t index, bool leads) {
    const WrittenColumn *column = &table->directive->columns.items[index];
    Reading reading =
        column->opcode ? check_opcodes(context, table, column->opcode, column->where) : UNMEASURED;
    for (size_t i = 0; i < grid->lines.count && reading.state != READING_FAILED; i++) {
        reading = read_column(context, table, i, column, AT_MEDIAN);
        if (reading.waits)
            grid->waiting = arena_printf(context->arena, "column `%s`", column->name);
        grid->lines.items[i].cells[index] = start_cell(context, table, i, column, reading);
    }
    /* Another machine's stale table blocks nothing. */
    if (reading.state == READING_FAILED && (leads || !table->stale)) {
        diag_error(context->diags, column->where, "%s, in the column `%s`", reading.text, column->name);
        if (reading.hint)
            diag_hint(context->diags, "%s", reading.hint);
    }
}

static Floor line_floor(Arena *arena, const MachineTable *table, size_t line) {
    const Result *result = table->results[line];
    if (!result)
        return (Floor){0};
    Floor floor = {values_get(&result->values, "floor"), values_get(&result->values, "launches").whole, 0,
                   false};
    Shapes shapes = line_shapes(arena, &table->plan->cases.items[line], result);
    EACH (shape, shapes) {
        double blocks = fmin((double)shape->grid[0] * shape->grid[1] * shape->grid[2], 0x1p62);
        if (blocks > (double)floor.blocks && same(table->record->plan.hex, table->plan->hash.hex))
            floor.blocks = (int64_t)blocks;
    }
    return floor;
}

Grid make_grid(EvalContext *context, MachineTable *table, bool leads) {
    const Directive *directive = table->directive;
    Grid grid = summarize_outputs(table);
    EACH (plan_case, table->plan->cases) {
        Line line = {plan_case->row,
                     directive->rows.items[plan_case->row_index].title,
                     plan_case->arch,
                     plan_case->sweep,
                     table->results[grid.lines.count],
                     NEW_ARRAY(context->arena, Cell, directive->columns.count),
                     line_floor(context->arena, table, grid.lines.count)};
        PUSH(context->arena, &grid.lines, line);
    }
    for (size_t i = 0; i < directive->columns.count; i++) {
        fill_column(context, table, &grid, i, leads);
        finish_column(context, table, &grid, i, leads);
    }
    return grid;
}
