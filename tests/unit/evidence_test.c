/* Cells, live values and claims, over fake records. */
#include "support/unit.h"

#include "support/workshop.h"

#define HEAD(name) "\n\n```measure " name "\nsource: k.cu\n"
#define CALLS                                                                                         \
    "let: {n: 1049187}\nbuffers: {out: 'f32[n]', ticks: 'u64[2]'}\nlaunch: {threads: n, block: 32}\n" \
    "rows:\n  a: k(out, ticks)\n  b: {call: j(out), title: The other}\n"
#define TIMED(more) HEAD("t") CALLS more "\n```"
#define TABLES                                                                                               \
    TIMED(                                                                                                   \
        "compare: out\ncolumns: [ms, {name: rate, value: n / us, digits: 1}, {name: hits, counter: a.sum}]") \
    HEAD("w")                                                                                                \
    "sweep: {n: [2^8, 512], T: [float, int]}\nrows: {a: 'k<n, T><<<1, 1>>>()'}\n```" HEAD(                   \
        "s") "arch: [sm_75, sm_90]\nrows: {a: k, in: j}\n```"

static Outcome evaluate(Workshop *workshop, const char *code, bool claim) {
    workshop_entry(
        workshop, "a", "",
        arena_printf(workshop->arena, claim ? "[x](claim: \"%s\")%s" : "`{lua} %s`%s", code, TABLES));
    return workshop_gather(workshop, "a")->outcomes[0];
}

static Workshop *measured(void **state, const Fake *fake) {
    workshop_entry(*state, "a", "", TABLES);
    workshop_measure(*state, "a", fake);
    return *state;
}

static void test_values(void **state) {
    static const char *const cases[][2] = {
        {"-10000000", "-10,000,000"},
        {"1049187", "1,049,187"},
        {"fmt(-0.0003, 3)", "0.000"},
        {"2^20", "1,048,576"},
        {"2 / 3", "0.667"},
        {"fmt(1234.5678, 2)", "1,234.57"},
        {"fmt(1234, -2)", "1,200"},
        {"more(20, 'register')", "20 more registers"},
        {"more(-1, 'register')", "1 fewer register"},
        {"more(0, 'register')", "no more registers"},
        {"more(-2000, 'branch')", "2,000 fewer branches"},
        {"more(2, 'copy')", "2 more copies"},
        {"more(2, 'index', 'indices')", "2 more indices"},
        {"t.b.regs - t.a.regs", "8"},
        {"t.a.ms", "0.0100"},
        {"t.b.us", "20.0"},
        {"t.b.speedup", "0.500"},
        {"fmt(t.a.noise, 3)", "0.010"},
        {"t.b.occupancy", "0.500"},
        {"t.a.rate", "104,918.7"},
        {"t.b.hits", "2,000"},
        {"t.a.code", "fa4e0000"},
        {"t.a.FFMA", "16"},
        {"t.a['LDG.128']", "4"},
        {"t.a['LDG+STG+LDG.E']", "5"},
        {"t.a['VOTE*']", "0"},
        {"t.a.loop[1].FFMA", "8"},
        {"t.a.loop[1].instructions", "9"},
        {"t.a.loops", "1"},
        {"t.a.ticks[1]", "200"},
        {"t.differ", "0"},
        {"t.a.differ", "0"},
        {"t.elements", "1,049,187"},
        {"t.n", "1,049,187"},
        {"gpu.sms", "100"},
        {"t.gpu.l2", "33,554,432"},
        {"w.a[512].float.regs", "48"},
        {"w.a[2^8]['int'].regs", "40"},
        {"w.a[512].int.speedup", "0.250"},
        {"w.a[512].int.T", "int"},
        {"s.a.sm_90.regs", "40"},
        {"s.in.sm_75.regs", "48"},
        {"entry('a').t.a.regs", "32"},
        {"t.b.loops > 0 and t.b.loop[1].FFMA or 'none'", "none"},
    };
    Workshop *workshop = measured(state, NULL);
    for (size_t i = 0; i < COUNT(cases); i++) {
        Outcome outcome = evaluate(workshop, cases[i][0], false);
        assert_string_equal(workshop_messages(workshop), "");
        assert_string_equal(outcome.text, cases[i][1]);
        assert_int_equal(outcome.state, OUTCOME_GOOD);
    }
}

static void check_mistakes(Workshop *workshop) {
    static const char *const cases[][2] = {
        {"t.a.rgs == t.b.rgs", "entries/a.md:4:5: error: unknown metric `rgs` in the table `t`, in the claim "
                               "`t.a.rgs == t.b.rgs`\n  did you mean `regs`?"},
        {"tt.a.ms > 0", "unknown table or function `tt`"},
        {"a.ms > 0", "did you mean `t.a`?"},
        {"t.c.ms > 0", "has no row `c`"},
        {"t.ms > 0", "name the row first"},
        {"t.a.FMMA == 0", "unknown opcode `FMMA`"},
        {"t.a['RED+REDD'] == 0", "unknown opcode `REDD`"},
        {"t.a['ZZ*'] == 0", "unknown opcode"},
        {"t.a.ms < t.b.mss", "unknown metric `mss`"},
        {"true or t.a.rgs == 0", "unknown metric `rgs`"},
        {"true), (false and t.a.rgs", "unknown metric `rgs`"},
        {"not (t.a.regs < 0 and t.a.rgs == 0)", "unknown metric `rgs`"},
        {"t.a.regs > 0 and (t.a.regs > 0 or t.a.rgs == 0)", "unknown metric `rgs`"},
        {"t.a.regs < 0 and entry('a').t.c.ms > 0", "has no row `c`"},
        {"t.a ~= 0", "a table or a row where a value belongs"},
        {"t.a < t.b", "a table or a row where a value belongs"},
        {"t.a.regs", "a claim must give true or false"},
        {"nil", "must give true or false"},
        {"t.a.FFMA and t.a.regs > 0", "`t.a.FFMA` is a number where a condition belongs"},
        {"not t.a.regs ~= 3", "a number where a condition belongs"},
        {"t.a.regs ~= '32'", "is a number, and is compared with text"},
        {"t.a.code ~= 0", "is text, and is compared with a number"},
        {"1 < t.a.regs < 99", "write `a < b and b < c`"},
        {"t.a.LDG.E == 0", "as a subscript"},
        {"t.a.LDG.128 == 0", "as a subscript"},
        {"t.a.loops[1].FFMA == 0", "one loop is `loop[1]`"},
        {"t.a.regs = 3", "Lua writes `==`"},
        {"t.a.regs != 3", "Lua writes `~=`"},
        {"w.a.ms > 0", "needs a value of `n`"},
        {"w.a[128].int.ms > 0", "choose from: [256] [512]"},
        {"same(w.a[256], t.a)", "needs a value of `T`"},
        {"t.a[1].ms > 0", "one subscript too many"},
        {"s.a.regs > 0", "needs a target"},
        {"s.a.sm_75.ms > 0", "needs a timed table"},
        {"same(s.a.sm_75, t.a)", "needs a timed table"},
        {"w.differ == 0", "compares nothing"},
        {"same(t.a.ms, t.b.ms)", "compares two rows"},
        {"faster(t.a, t.b, 0.5)", "a factor of at least 1"},
        {"t.a.out[0] == 0", "too long to be recorded"},
        {"t.a.ticks[2] == 0", "they count from 0 to 1"},
        {"t.a.loop[0].FFMA == 0", "loops count from 1"},
        {"gpu.cores > 0", "there is no `gpu.cores`"},
        {"entry('nowhere').t.a.ms > 0", "there is no entry `nowhere`"},
        {"entry('a').z.a.ms > 0", "has no table `z`"},
        {"abs(t.a.ms) > 0", "did you mean `math.abs`?"},
        {"load('x') == 1", "unknown table or function `load`"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        Outcome outcome = evaluate(workshop, cases[i][0], true);
        assert_contains(workshop_messages(workshop), cases[i][1]);
        assert_int_equal(outcome.state, OUTCOME_ERROR);
    }
}

static void test_a_mistake_is_an_error_before_and_after_measuring(void **state) {
    check_mistakes(*state);
    check_mistakes(measured(state, NULL));
}

static void test_a_value_must_be_something_to_show(void **state) {
    static const char *const cases[][2] = {
        {"t.a.regs > 1", "it gives true or false"}, {"nil", "it gives nil"},
        {"1 / t.differ", "not a finite number"},    {"fmt(0 / 0, 1)", "not a finite number"},
        {"fmt('x', 1)", "takes a number"},          {"tostring(t.a)", "where a value belongs"},
        {"t.b.loop[1].FFMA", "it has 0 loops"},     {"('x'):rep(2000)", "limit of 1000 bytes"},
        {"('x'):rep(1e9)", "limit of 64 MiB"},      {"'\\255'", "not valid UTF-8"},
    };
    Workshop *workshop = measured(state, NULL);
    for (size_t i = 0; i < COUNT(cases); i++) {
        assert_int_equal(evaluate(workshop, cases[i][0], false).state, OUTCOME_ERROR);
        assert_contains(workshop_messages(workshop), cases[i][1]);
    }
}

static void test_what_is_not_measured_proves_nothing(void **state) {
    static const char *const claims[] = {
        "t.differ == 0",     "t.a.FFMA == 1",        "not faster(t.a, t.b)",
        "t.a.rate > 0",      "t.a.code == t.b.code", "t.a.code:sub(1, 2) ~= ''",
        "t.a.ticks[0] ~= 5", "gpu.sms > 0",          "1 // (t.a.regs - t.b.regs) == 0"};
    for (size_t i = 0; i < COUNT(claims); i++)
        assert_int_equal(evaluate(*state, claims[i], true).state, OUTCOME_UNMEASURED);
    assert_string_equal(evaluate(*state, "fmt(t.a.ms * 0, 1)", false).text, "not measured");
    assert_null(workshop_gather(*state, "a")->tables.items[0].grids.items[0].lines.items[0].cells[1].text);
    assert_string_equal(workshop_messages(*state), "");
    Workshop *workshop = measured(state, &(Fake){.counters_refused = true});
    assert_int_equal(evaluate(workshop, "t.a.hits == 0", true).state, OUTCOME_UNMEASURED);
    assert_int_equal(workshop_gather(workshop, "a")->tables.items[0].state, TABLE_FRESH);
    assert_int_equal(evaluate(workshop, "t.a.regs == 33", true).state, OUTCOME_FALSE);
    workshop_write("kernels/k.cu", "// changed");
    Outcome outcome = evaluate(workshop, "t.a.rate > 0", true);
    assert_true(outcome.state == OUTCOME_STALE && outcome.held);
    assert_contains(note_of(workshop, outcome), "now stale");
}

static void test_same_and_faster_respect_noise(void **state) {
    static const struct {
        double slower, noise;
        const char *claim;
    } cases[] = {
        {1.029, 0.001, "same(t.a, t.b) and same(t.b, t.a) and not faster(t.a, t.b)"},
        {1.031, 0.001, "faster(t.a, t.b) and not faster(t.b, t.a) and not same(t.b, t.a)"},
        {1.15, 0.2, "same(t.a, t.b) and not faster(t.a, t.b, 1)"},
        {2.05, 0.001, "faster(t.a, t.b, 2) and not faster(t.a, t.b, 2.1)"},
        {2.05, 0.1, "faster(t.a, t.b) and not faster(t.a, t.b, 2)"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        measured(state,
                 &(Fake){.ms = (double[]){1, cases[i].slower}, .ms_count = 2, .noise = cases[i].noise});
        assert_int_equal(evaluate(*state, cases[i].claim, true).state, OUTCOME_GOOD);
    }
}

static void test_a_note_says_what_was_read_and_where(void **state) {
    Workshop *workshop = measured(state, NULL);
    assert_string_equal(note_of(workshop, evaluate(workshop, "t.b.us / t.a.regs + t.b.us", false)),
                        "Time for “The other”: 0.0200 ms ±0.5%. Registers for “a”: 32. From the table “t”, "
                        "measured on Fake GPU on 2026-03-01.");
    assert_contains(note_of(workshop, evaluate(workshop, "w.a[256].int.FFMA + s.a.sm_90.regs", false)),
                    "FFMA for “a” at n=256, T=int in “w”: 17. Registers for “a” on sm_90 in “s”: 40.");
    assert_string_equal(evaluate(workshop, "w.a[256].int.FFMA", false).table->block->name, "w");
}

static void test_each_expression_has_a_fresh_environment(void **state) {
    workshop_entry(*state, "a", "",
                   "`{lua} (function() x = 1; fmt = nil; return x end)()` `{lua} x` `{lua} fmt(1, 1)`");
    const Evidence *evidence = workshop_gather(*state, "a");
    assert_string_equal(evidence->values[0], "1");
    assert_int_equal(evidence->outcomes[1].state, OUTCOME_ERROR);
    assert_string_equal(evidence->values[2], "1.0");
}

/* The cells of the lead's first table, a line at a time, with `_` for padding. */
static const char *cells(Workshop *workshop, const char *body, const Fake *fake) {
    workshop_entry(workshop, "a", "", body);
    workshop_measure(workshop, "a", fake);
    const Table *table = workshop_gather(workshop, "a")->tables.items;
    Buf text = {0};
    EACH (line, table->grids.items[0].lines)
        for (size_t i = 0; i < table->columns.count; i++)
            buf_printf(&text, "%s%.*s%s", line->cells[i].text ? line->cells[i].text : "?", line->cells[i].pad,
                       "________", i + 1 < table->columns.count ? " " : "|");
    return buf_finish(&text, workshop->arena);
}

static void test_cells_show_no_more_digits_than_the_spread_supports(void **state) {
    static const struct {
        double ms[2], noise;
        const char *shown;
    } cases[] = {
        {{0.013824, 0.013512}, 0.002, "0.0138 13.8 1.00|0.0135 13.5 1.02|"},
        {{0.013824, 0.013512}, 0.2, "0.014 14 1.0|0.014 14 1.0|"},
        {{0.013824, 0.004416}, 0.002, "0.0138_ 13.8_ 1.00|0.00442 4.42 3.13|"},
        {{1.3824, 0.0671}, 0.002, "1.38__ 1,382 1.0|0.0671 67 20.6|"},
        {{0.00005, 0.2}, 0.002, "5.00e-05 0.0500 1.000000|2.00e-01 200_____ 0.000250|"},
        {{0.0099996, 0.02}, 0.002, "0.0100 10.0 1.000|0.0200 20.0 0.500|"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_string_equal(cells(*state, TIMED("columns: [ms, us, speedup]"),
                                  &(Fake){.ms = cases[i].ms, .ms_count = 2, .noise = cases[i].noise}),
                            cases[i].shown);
    const Cell *cell = &workshop_gather(*state, "a")->tables.items[0].grids.items[0].lines.items[1].cells[2];
    assert_true(cell->low.real < cell->value.real && cell->value.real < cell->high.real);
    assert_string_equal(cell->spread, "±0.1%");
}

static void test_every_kind_of_column(void **state) {
    assert_string_equal(cells(*state,
                              TIMED("compare: out\ncolumns: [noise, occupancy, blocks_per_sm, "
                                    "'loop[1].FFMA', differ, max_abs, max_ulp, n]"),
                              &(Fake){.differ = 5}),
                        "1.0% 100% 8 8 0 0.000 0 1,049,187|1.0% 50% 4 – 5 0.250 3 1,049,187|");
    const Grid *grid = workshop_gather(*state, "a")->tables.items[0].grids.items;
    assert_true(grid->compared && grid->differ == 5 && grid->elements == 1049187 && same(grid->culprit, "b"));
    assert_string_equal(cells(*state,
                              TIMED("columns:\n- {name: twice, value: 2 * base}\n- {name: base, value: "
                                    "'math.max(regs, FFMA)'}\n- ticks[0] / 8\n"
                                    "- {name: over, value: regs - t.a.regs}\n- {name: per, value: '1 / "
                                    "loops'}\n- {name: sms, value: gpu.sms}\n"
                                    "- {name: inner, value: 'loop[1].FFMA'}\n- {name: us, digits: 3}"),
                              NULL),
                        "64 32 12.5 0 1 100 8 10.000|80 40 12.5 8 – 100 – 20.000|");
    assert_string_equal(workshop_messages(*state), "");
}

static void test_a_wrong_column_is_an_error_before_anything_is_measured(void **state) {
    static const char *const cases[][2] = {
        {TIMED("columns: [FFMAA]"), "unknown opcode `FFMAA`, in the column `FFMAA`\n  did you mean `FFMA`?"},
        {TIMED("columns: [LDG.182]"), "warning: the modifier `.182` is not a common one"},
        {TIMED("columns: [{name: x, value: ms * nn}]"), "unknown name `nn`"},
        {TIMED("columns: [{name: x, value: ms > 1}]"), "gives true or false"},
        {TIMED("columns: [{name: x, value: y}, {name: y, value: t.b.x}]"), "is derived from itself"},
        {TIMED("sweep: {loops: [1]}\ncolumns: [{name: x, value: ms / loops}]"), "both a metric and a name"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        workshop_entry(*state, "a", "", cases[i][0]);
        workshop_gather(*state, "a");
        assert_contains(workshop_messages(*state), cases[i][1]);
    }
}

static void test_an_opcode_in_the_record_is_always_known(void **state) {
    Workshop *workshop = measured(state, NULL);
    const char *path = "entries/_records/a/t.fake-gpu.json";
    workshop_write(path,
                   forge_checksum(workshop->arena, replaced(workshop->arena, workshop_read(workshop, path),
                                                            "\"EXIT\"", "\"FUTURE.NEW\"")));
    assert_string_equal(evaluate(workshop, "t.a['FUTURE.NEW'] .. t.b.FUTURE", false).text, "20");
    assert_string_equal(workshop_messages(workshop), "");
}

static void test_a_stale_record_keeps_the_lines_that_still_exist(void **state) {
    Workshop *workshop = measured(state, NULL);
    workshop_entry(workshop, "a", "",
                   "`{lua} w.a[512].int.regs` `{lua} w.a[64].int.regs`" HEAD(
                       "w") "sweep: {n: [512, 64], T: [int]}\nrows: {a: 'k<<<1, 1>>>()'}\n```");
    const Evidence *evidence = workshop_gather(workshop, "a");
    assert_true(evidence->outcomes[0].state == OUTCOME_STALE && same(evidence->values[0], "56"));
    assert_int_equal(evidence->outcomes[1].state, OUTCOME_UNMEASURED);
}

static void test_a_new_size_is_never_divided_by_an_old_time(void **state) {
    Workshop *workshop = measured(state, NULL);
    workshop_entry(workshop, "a", "",
                   replaced(workshop->arena, "`{lua} t.a.rate` `{lua} t.n / t.a.us` `{lua} t.a.us`" TABLES,
                            "1049187", "64"));
    const Evidence *evidence = workshop_gather(workshop, "a");
    assert_string_equal(evidence->values[0], "not measured");
    assert_string_equal(evidence->values[1], "not measured");
    assert_string_equal(evidence->values[2], "10.0");
}

static void test_a_sweep_over_the_device_waits_for_a_record(void **state) {
    workshop_entry(*state, "a", "",
                   "`{lua} w.a[200].regs` `{lua} w.a[gpu.sms].regs`" HEAD(
                       "w") "sweep: {n: [gpu.sms, 2 * gpu.sms]}\nrows: {a: 'k<<<n, 1>>>()'}\n```");
    assert_int_equal(workshop_gather(*state, "a")->outcomes[0].state, OUTCOME_UNMEASURED);
    workshop_measure(*state, "a", NULL);
    const Evidence *evidence = workshop_gather(*state, "a");
    assert_true(same(evidence->values[0], "40") && same(evidence->values[1], "32"));
    assert_string_equal(workshop_messages(*state), "");
}

static void test_values_from_other_entries(void **state) {
    Workshop *workshop = measured(state, NULL);
    workshop_entry(workshop, "b", "", "`{lua} entry('a').t.b.rate`");
    const Evidence *evidence = workshop_gather(workshop, "b");
    assert_true(evidence->reads_other_entries && evidence->outcomes[0].state == OUTCOME_GOOD);
    assert_string_equal(evidence->values[0], "52,459.3");
    assert_contains(note_of(workshop, evidence->outcomes[0]), "of the entry a, measured on Fake GPU");
    const Fake other = {.device = "Other", .ms = (double[]){0.04}, .ms_count = 1};
    workshop_measure(workshop, "a", &other);
    assert_int_equal(workshop_gather(workshop, "b")->outcomes[0].state, OUTCOME_UNMEASURED);

    workshop_entry(workshop, "b", "machine: other\n",
                   "`{lua} entry('a').t.a.us`" TIMED("columns: [{name: theirs, value: entry('a').t.a.us}]"));
    workshop_measure(workshop, "b", NULL);
    workshop_measure(workshop, "b", &other);
    evidence = workshop_gather(workshop, "b");
    assert_string_equal(evidence->values[0], "40.0");
    assert_string_equal(evidence->tables.items[0].grids.items[0].lines.items[0].cells[0].text, "40");
    assert_string_equal(evidence->tables.items[0].grids.items[1].lines.items[0].cells[0].text, "10");
}

static void test_a_stale_or_wrong_table_is_not_quoted(void **state) {
    Workshop *workshop = measured(state, &(Fake){.differ = 1});
    workshop_write("kernels/own.cu", "");
    workshop_entry(workshop, "b", "",
                   "`{lua} entry('a').t.a.regs`\n\n```measure t\nsource: own.cu\nrows: {a: k}\n"
                   "columns: [{name: y, value: x}, {name: x, value: entry('a').t.a.regs}]\n```");
    workshop_measure(workshop, "b", NULL);
    const Evidence *evidence = workshop_gather(workshop, "b");
    assert_int_equal(evidence->outcomes[0].state, OUTCOME_UNMEASURED);
    assert_int_equal(evidence->tables.items[0].state, TABLE_STALE);
    workshop_measure(workshop, "a", NULL);
    assert_int_equal(workshop_gather(workshop, "b")->tables.items[0].state, TABLE_FRESH);
    workshop_write("kernels/k.cu", "// changed");
    const Table *table = workshop_gather(workshop, "b")->tables.items;
    assert_contains(table->why, "reads a table that is stale");
    assert_null(table->grids.items[0].lines.items[0].cells[0].text);
}

static void test_an_entry_has_a_limit_of_tables(void **state) {
    Buf body = {0};
    for (int i = 1; i <= 65; i++) {
        buf_printf(&body, HEAD("t%d") "rows: {a: k}\n```", i);
        workshop_entry(*state, "a", "", body.data);
        workshop_gather(*state, "a");
        assert_int_equal(strstr(workshop_messages(*state), "the limit of 64 tables") != NULL, i == 65);
    }
    buf_free(&body);
}

static void test_a_cycle_between_entries_is_refused(void **state) {
    workshop_entry(*state, "a", "", TIMED("columns: [{name: x, value: entry('b').t.a.x}]"));
    workshop_entry(*state, "b", "", TIMED("columns: [{name: x, value: entry('a').t.a.x + 1}]"));
    workshop_gather(*state, "a");
    assert_contains(workshop_messages(*state),
                    "the column `x` of the table `t` in entries/a.md is derived from itself");
    workshop_entry(*state, "b", "", "`{lua} entry('a').t.a.x`" TIMED("columns: [{name: x, value: regs}]"));
    workshop_measure(*state, "a", NULL);
    workshop_measure(*state, "b", NULL);
    assert_string_equal(workshop_gather(*state, "b")->values[0], "32");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORKSHOP_TEST(test_values),
        WORKSHOP_TEST(test_a_mistake_is_an_error_before_and_after_measuring),
        WORKSHOP_TEST(test_a_value_must_be_something_to_show),
        WORKSHOP_TEST(test_what_is_not_measured_proves_nothing),
        WORKSHOP_TEST(test_same_and_faster_respect_noise),
        WORKSHOP_TEST(test_a_note_says_what_was_read_and_where),
        WORKSHOP_TEST(test_each_expression_has_a_fresh_environment),
        WORKSHOP_TEST(test_cells_show_no_more_digits_than_the_spread_supports),
        WORKSHOP_TEST(test_every_kind_of_column),
        WORKSHOP_TEST(test_a_wrong_column_is_an_error_before_anything_is_measured),
        WORKSHOP_TEST(test_an_opcode_in_the_record_is_always_known),
        WORKSHOP_TEST(test_a_stale_record_keeps_the_lines_that_still_exist),
        WORKSHOP_TEST(test_a_new_size_is_never_divided_by_an_old_time),
        WORKSHOP_TEST(test_a_sweep_over_the_device_waits_for_a_record),
        WORKSHOP_TEST(test_values_from_other_entries),
        WORKSHOP_TEST(test_a_stale_or_wrong_table_is_not_quoted),
        WORKSHOP_TEST(test_an_entry_has_a_limit_of_tables),
        WORKSHOP_TEST(test_a_cycle_between_entries_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
