/* What a value or claim reads: its cells, other machines and clocks, and tests that cannot fail. */
#include "support/unit.h"

#include "support/workshop.h"

#define TABLE(name, more)                                                               \
    "\n\n```measure " name "\nsource: k.cu\nlet: {n: 1024}\nbuffers: {out: 'f32[n]'}\n" \
    "launch: {threads: n, block: 32}\nrows: {a: k(out), b: j(out)}\n" more "\n```"

#define TABLES \
    TABLE("t", "columns: [regs, us, 'loop[1].FFMA']") TABLE("u", "cache: warm") TABLE("h", "clock: host")

static const Fake other = {.device = "NVIDIA H200", .ms = (double[]){0.004, 0.002}, .ms_count = 2};

static void write_entry(Workshop *workshop, const char *code, bool claim) {
    workshop_entry(
        workshop, "a", "machine: fake-gpu\n",
        arena_printf(workshop->arena, claim ? "[x](claim: \"%s\")%s" : "`{lua} %s`%s", code, TABLES));
}

static Outcome evaluate(Workshop *workshop, const char *code, bool claim) {
    write_entry(workshop, code, claim);
    return workshop_gather(workshop, "a")->outcomes[0];
}

static void measure(Workshop *workshop, const Fake *fake) {
    write_entry(workshop, "1", false);
    workshop_measure(workshop, "a", fake);
}

static void test_a_reading_names_its_cell_and_has_that_cells_unit(void **state) {
    measure(*state, NULL);
    Outcome outcome =
        evaluate(*state, "t.b.ms + t.b.us + u.b.us + t.a.loop[1].FFMA + t.a.FFMA + gpu.sms", false);
    static const struct {
        int table, line, column;
        const char *text;
    } expected[] = {
        {1, 1, 1, "20.0 µs"}, {2, 1, 0, "0.0200 ms"}, {1, 0, 2, "8"}, {1, -1, -1, "16"}, {1, -1, -1, "100"}};
    assert_int_equal(outcome.readings.count, COUNT(expected));
    for (size_t i = 0; i < COUNT(expected); i++) {
        const NotedReading *noted = &outcome.readings.items[i];
        assert_string_equal(noted->text, expected[i].text);
        assert_true(noted->table_number == expected[i].table && noted->line == expected[i].line &&
                    noted->column == expected[i].column && !noted->slug);
    }
    assert_contains(note_of(*state, outcome),
                    "Time for “b” in “t”: 20.0 µs ±0.5%. Time for “b” in “u”: 0.0200 ms");
    workshop_entry(*state, "b", "", "`{lua} entry('a').u.a.ms`");
    const NotedReading *far = workshop_gather(*state, "b")->outcomes->readings.items;
    assert_true(same(far->slug, "a") && same(far->table, "u") && same(far->machine, "fake-gpu") &&
                far->column == 0);
}

static void test_on_reads_another_machine_whose_record_must_be_fresh(void **state) {
    measure(*state, NULL);
    Outcome outcome = evaluate(*state, "on('h200').t.a.us", false);
    assert_true(outcome.state == OUTCOME_UNMEASURED && same(outcome.unready_machine, "h200"));
    measure(*state, &other);
    static const char *const cases[][2] = {{"on('h200').t.a.us", "4.00"},
                                           {"on('NVIDIA H200').t.b.us", "2.00"},
                                           {"t.a.us / on('h200').t.a.us", "2.50"},
                                           {"on('h200').entry('a').u.b.us", "2.00"},
                                           {"on('h200').gpu.sms", "100"}};
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_string_equal(evaluate(*state, cases[i][0], false).text, cases[i][1]);
    assert_contains(note_of(*state, evaluate(*state, "t.a.us / on('h200').t.a.us", false)),
                    "“a” on h200: 4.00 µs");
    assert_string_equal(workshop_messages(*state), "");
    workshop_write("kernels/k.cu", "// changed");
    measure(*state, NULL);
    assert_int_equal(evaluate(*state, "faster(on('h200').t.a, t.a)", true).state, OUTCOME_STALE);
}

static void test_a_users_name_hides_a_new_function(void **state) {
    workshop_entry(*state, "a", "",
                   "`{lua} on.a.twice`" TABLE(
                       "on", "columns: [{name: bytes, value: n}, {name: twice, value: 2 * bytes}]"));
    workshop_measure(*state, "a", NULL);
    assert_string_equal(workshop_gather(*state, "a")->values[0], "2,048");
}

static void test_a_claim_says_on_which_machines_it_holds(void **state) {
    measure(*state, NULL);
    assert_int_equal(evaluate(*state, "faster(t.a, t.b)", true).machines.count, 0);
    measure(*state, &other);
    workshop_entry(*state, "b", "", "[x](claim: \"faster(entry('a').t.a, entry('a').t.b)\")");
    Outcome outcomes[] = {evaluate(*state, "faster(t.a, t.b)", true),
                          workshop_gather(*state, "b")->outcomes[0]};
    for (size_t i = 0; i < COUNT(outcomes); i++) {
        const MachineOutcome *machines = outcomes[i].machines.items;
        assert_true(outcomes[i].state == OUTCOME_GOOD && outcomes[i].machines.count == 2);
        assert_true(same(machines[0].device, "Fake GPU") && machines[0].holds);
        assert_true(same(machines[1].device, "NVIDIA H200") && !machines[1].holds);
    }
    assert_int_equal(evaluate(*state, "faster(on('h200').t.a, t.a)", true).machines.count, 0);
}

static void test_short_times_of_different_timers_prove_nothing(void **state) {
    const char *path = "entries/_records/a/u.fake-gpu.json";
    Workshop *workshop = *state;
    for (int slow = 0; slow < 2; slow++) {
        measure(workshop, &(Fake){.ms = (double[]){slow ? 5 : 0.005}, .ms_count = 1});
        const char *text =
            replaced(workshop->arena, workshop_read(workshop, path), "\"cupti\"", "\"events\"");
        workshop_write(path, forge_checksum(workshop->arena, text));
        assert_int_equal(evaluate(workshop, "same(t.a, u.a)", true).state,
                         slow ? OUTCOME_GOOD : OUTCOME_UNMEASURED);
    }
}

static void test_a_claim_that_shows_nothing_is_an_error_before_and_after_measuring(void **state) {
    static const char *const cases[][2] = {
        {"faster(t.a, h.a)", "`h` is on the host's and `t` on the GPU's"},
        {"not same(h.a, t.a)", "`h` is on the host's and `t` on the GPU's"},
        {"(t.a.back_edges) and true", "`(t.a.back_edges)` is a number where a condition belongs"},
        {"((t.b.back_edges)) and true", "a number where a condition belongs"},
        {"true and (t.a.regs - 32) and true", "a number where a condition belongs"},
        {"(true and t.a.regs) and true", "a number where a condition belongs"},
        {"t.a.regs * 0 and true", "a number where a condition belongs"},
        {"math.abs(t.a.regs) and true", "a number where a condition belongs"},
        {"not not (t.a.regs)", "a number where a condition belongs"},
        {"((t.a.regs) or 1) > 0", "a number where a condition belongs"},
        {"t.a.regs --[[ ) ]] and true", "a number where a condition belongs"},
        {"same(t.a, t.a) and t.a.regs and true", "`t.a.regs` is a number where a condition belongs"},
        {"t.a.regs < 0 and faster(t.a) and true", "takes two rows"},
        {"t.a.code and true", "text where a condition belongs"},
        {"(t.a.regs) ~= '32'", "is a number, and is compared with text"},
        {"'32' ~= t.a.regs + 1", "is a number, and is compared with text"},
        {"t.a.back_edges ~= false", "compared with true or false"},
        {"true or on('h200').t.c.us > 0", "has no row `c`"},
        {"true or on('h200').entry('a').z.a.us > 0", "has no table `z`"},
        {"on('h200') ~= 0", "a table or a row where a value belongs"},
        {"on(200).t.a.us > 0", "`on` takes a machine's name"},
    };
    for (int measured = 0; measured < 2; measured++) {
        for (size_t i = 0; i < COUNT(cases); i++) {
            Outcome outcome = evaluate(*state, cases[i][0], true);
            assert_contains(workshop_messages(*state), cases[i][1]);
            assert_int_equal(outcome.state, OUTCOME_ERROR);
        }
        measure(*state, NULL);
    }
}

static void test_a_table_or_row_may_be_named_like_luas_library(void **state) {
    workshop_entry(*state, "a", "",
                   "[x](claim: \"table.a.regs and true\") [y](claim: \"(s.select.regs + 0) and true\")" TABLE(
                       "table", "") "\n\n```measure s\nsource: k.cu\nrows: {select: k}\n```");
    const Evidence *evidence = workshop_gather(*state, "a");
    assert_true(evidence->outcomes[0].state == OUTCOME_ERROR && evidence->outcomes[1].state == OUTCOME_ERROR);
    assert_contains(workshop_messages(*state), "`(s.select.regs + 0)` is a number where a condition belongs");
}

static void test_a_fair_test_of_a_number_is_accepted(void **state) {
    static const char *const claims[] = {"(t.a.regs > 0 and t.a.regs or 1) == 32",
                                         "((same(t.a, t.a) and 5) or 6) == 5",
                                         "(tonumber('7') or 0) == 7",
                                         "t.a.code:find('fa') and true or false",
                                         "(({x = 1}).y or 2) == 2",
                                         "not (t.a.regs == 0) and t.a.regs ~= nil",
                                         "math.type(t.a.regs) == 'integer' and -t.a.regs ~= 1"};
    measure(*state, NULL);
    for (size_t i = 0; i < COUNT(claims); i++) {
        Outcome outcome = evaluate(*state, claims[i], true);
        assert_string_equal(workshop_messages(*state), "");
        assert_int_equal(outcome.state, OUTCOME_GOOD);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORKSHOP_TEST(test_a_reading_names_its_cell_and_has_that_cells_unit),
        WORKSHOP_TEST(test_on_reads_another_machine_whose_record_must_be_fresh),
        WORKSHOP_TEST(test_a_users_name_hides_a_new_function),
        WORKSHOP_TEST(test_a_claim_says_on_which_machines_it_holds),
        WORKSHOP_TEST(test_short_times_of_different_timers_prove_nothing),
        WORKSHOP_TEST(test_a_claim_that_shows_nothing_is_an_error_before_and_after_measuring),
        WORKSHOP_TEST(test_a_table_or_row_may_be_named_like_luas_library),
        WORKSHOP_TEST(test_a_fair_test_of_a_number_is_accepted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
