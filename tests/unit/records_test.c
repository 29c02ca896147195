/* Records: their text, their checksum, and when they are fresh. */
#include "support/unit.h"

#include "base/file.h"
#include "support/workshop.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>

#define TABLE(name, n)                                               \
    "```measure " name "\nsource: k.cu\nlet: {n: " n                 \
    "}\nbuffers: {out: 'f32[n]'}\nlaunch: {threads: n, block: 32}\n" \
    "rows: {a: k(out), b: j(out)}\ncompare: out\nshow: [source, ptx, sass]\n```\n"
#define RECORD "entries/_records/a/t.fake-gpu.json"

static char *formatted(Workshop *workshop, const Record *record) {
    Buf text = {0};
    record_format(&text, record);
    return buf_finish(&text, workshop->arena);
}

static Record *parsed(Workshop *workshop, const char *text) {
    Record *record;
    const char *why = NULL;
    if (record_parse(workshop->arena, slice(text), NULL, &record, &why) != RECORD_FRESH)
        fail_msg("%s", why);
    return record;
}

static const char *damage(Workshop *workshop, const char *text) {
    Record *record;
    const char *why;
    assert_int_equal(record_parse(workshop->arena, slice(text), NULL, &record, &why), RECORD_DAMAGED);
    assert_null(record);
    return why;
}

static char *measured(Workshop *workshop) {
    workshop_entry(workshop, "a", "", TABLE("t", "4"));
    workshop_measure(workshop, "a", NULL);
    return workshop_read(workshop, RECORD);
}

static const Table *table_of(Workshop *workshop, const char *slug) {
    return workshop_gather(workshop, slug)->tables.items;
}

static void test_opcodes_match_exactly_before_the_dot(void **state) {
    (void)state;
    static const char *const matching[][2] = {{"FFMA", "FFMA.FTZ"},
                                              {"LDG.128", "LDG.E.128.CONSTANT"},
                                              {"LDG.128.E", "LDG.E.128"},
                                              {"VOTE*", "VOTEU.ANY"},
                                              {"RED + REDG", "REDG.E.ADD"}};
    static const char *const others[][2] = {
        {"FFMA", "FFMA2"}, {"FFMA", "UFFMA"}, {"LDG.128", "LDG.E"}, {"LDG.12", "LDG.128"}, {"RED", "REDUX"}};
    for (size_t i = 0; i < COUNT(matching); i++) {
        assert_true(opcode_matches(matching[i][0], matching[i][1]));
        assert_false(opcode_matches(others[i][0], others[i][1]));
    }
    assert_true(slice_is(instruction_opcode("@!P0 BRA.DIV UR4, `(.L_x_1)"), "BRA.DIV"));
    assert_true(slice_is(instruction_opcode("EXIT"), "EXIT"));
}

static void test_machines_are_named_after_their_device(void **state) {
    Arena *arena = ((Workshop *)*state)->arena;
    assert_string_equal(machine_name(arena, "NVIDIA H100 80GB HBM3"), "h100-80gb-hbm3");
    assert_string_equal(machine_name(arena, " cpu-Xeon(R) @ 2.20GHz/../"), "cpu-xeon-r-2-20ghz");
    assert_string_equal(machine_name(arena, "h100-80gb-hbm3"), "h100-80gb-hbm3");
    assert_string_not_equal(machine_name(arena, "Static"), STATIC_MACHINE);
}

/* If this fails, committed records would no longer be read. Never regenerate the file. */
static void test_the_format_is_frozen(void **state) {
    Workshop *workshop = *state;
    const char *text = workshop_read(
        workshop, arena_printf(workshop->arena, "%s/tests/frozen/record-1.fake.json", workshop->home));
    const Record *record = parsed(workshop, text);
    assert_string_equal(formatted(workshop, record), text);
    assert_string_equal(record->machine.device, "Fake GPU");
    assert_int_equal(record->machine.gpu.l2, 32 << 20);
    assert_true(record->warm_cache);
    const Result *result = record->results.items;
    assert_string_equal(result->point, "pad=0");
    assert_true(result->timing.lower_quartile == 0.00995 && result->timing.median == 0.01);
    assert_int_equal(values_get(&result->counts->values, "regs").whole, 32);
    assert_int_equal(result->counts->loops.items[0].opcodes.items[1].value.whole, 8);
    assert_int_equal(result->counters.items[0].value.whole, 1000);
    assert_int_equal(record->results.items[1].comparison.differ, 2);
    const ListedInstruction *instruction = &result->listings.items[0].sass.items[2];
    assert_true(instruction->address == 0x20 && instruction->line == 3 && instruction->loop == 1);
    assert_string_equal(instruction->label, ".L_x_0");
    assert_string_equal(instruction->text, "FFMA R4, R4, R5, |R6|");
}

static void test_every_output_survives_exactly(void **state) {
    Workshop *workshop = *state;
    const Number numbers[] = {number_whole(INT64_MIN),
                              number_whole(INT64_MAX),
                              number_whole(9007199254740993),
                              number_real(0.1F),
                              number_real(0.1),
                              number_real(-0.0),
                              number_real(5e-324),
                              number_real(0x1p64),
                              number_real(1e15),
                              number_real(NAN),
                              number_real(INFINITY),
                              number_real(-INFINITY),
                              {0}};
    Record *record = parsed(workshop, measured(workshop));
    for (size_t i = 0; i < COUNT(numbers); i++) {
        record->results.items[0].outputs.items[0].values.items[0] = numbers[i];
        const char *text = formatted(workshop, record);
        Number back = parsed(workshop, replaced(workshop->arena, text, "\n", "\r\n"))
                          ->results.items[0]
                          .outputs.items[0]
                          .values.items[0];
        assert_int_equal(back.kind, numbers[i].kind);
        assert_int_equal(back.whole, numbers[i].whole);
        assert_true(isnan(back.real)
                        ? isnan(numbers[i].real)
                        : back.real == numbers[i].real && signbit(back.real) == signbit(numbers[i].real));
    }
}

static void test_times_keep_six_digits_and_any_source_is_text(void **state) {
    Workshop *workshop = *state;
    Record *record = parsed(workshop, measured(workshop));
    record->results.items[0].timing.median = 0.0100123456789;
    record->results.items[0].listings.items[0].source = "// caf\xe9\n\n";
    const char *text = formatted(workshop, record);
    assert_contains(text, "\"median_ms\": 0.0100123,\n");
    assert_contains(text, "\"FFMA\": 16,\n");
    assert_string_equal(parsed(workshop, text)->results.items[0].listings.items[0].source,
                        "// caf\uFFFD\n\n");
}

/* Each digit of the pattern, in base 3, gives a result the code of the first, of the second, or none. */
static const char *with_code(Workshop *workshop, Record record, size_t count, size_t pattern) {
    const Result kinds[] = {record.results.items[0], record.results.items[1], {0}};
    record.results.count = record.results.room = 0;
    for (size_t i = 0; i < count; i++, pattern /= 3) {
        Result result = kinds[0];
        result.counts = kinds[pattern % 3].counts;
        result.listings = kinds[pattern % 3].listings;
        PUSH(workshop->arena, &record.results, result);
    }
    return formatted(workshop, &record);
}

static void test_results_that_repeat_their_code_are_read_whole(void **state) {
    Workshop *workshop = *state;
    const Record *record = parsed(workshop, measured(workshop));
    for (size_t pattern = 0; pattern < 81; pattern++) {
        const char *text = with_code(workshop, *record, 4, pattern);
        assert_string_equal(formatted(workshop, parsed(workshop, text)), text);
    }
}

static void test_a_record_shares_only_what_it_repeats_of_another(void **state) {
    Workshop *workshop = *state;
    const Record *record = parsed(workshop, measured(workshop));
    for (size_t theirs = 0; theirs < 9; theirs++) {
        const Record *other = parsed(workshop, with_code(workshop, *record, 2, theirs));
        for (size_t mine = 0; mine < 27; mine++) {
            const char *text = with_code(workshop, *record, 3, mine), *why;
            Record *beside;
            assert_int_equal(record_parse(workshop->arena, slice(text), other, &beside, &why), RECORD_FRESH);
            assert_string_equal(formatted(workshop, beside), text);
            if (mine % 3 == theirs % 3)
                assert_ptr_equal(beside->results.items[0].counts, other->results.items[0].counts);
        }
    }
}

static void test_a_reformatted_record_is_whole(void **state) {
    Workshop *workshop = *state;
    const char *text = measured(workshop);
    const size_t styles[] = {JSON_COMPACT,
                             JSON_INDENT(4) | JSON_SORT_KEYS | JSON_ENSURE_ASCII | JSON_ESCAPE_SLASH};
    json_t *json = json_loads(text, 0, NULL);
    for (size_t i = 0; i < COUNT(styles); i++) {
        char *other = json_dumps(json, styles[i]);
        assert_string_equal(
            formatted(workshop, parsed(workshop, arena_printf(workshop->arena, "\uFEFF%s\r\n", other))),
            text);
        damage(workshop, replaced(workshop->arena, other, "32", "33"));
        free(other);
    }
    json_decref(json);
}

static void test_an_edited_merged_or_cut_record_is_damaged(void **state) {
    Workshop *workshop = *state;
    const char *text = measured(workshop);
    static const char *const edits[][2] = {{"\"regs\": 32", "\"regs\": 31"},
                                           {"0.01,", "0.0100000001,"},
                                           {"\"regs\"", "\"extra\": 1, \"regs\""},
                                           {"\"regs\"", "\"regs\": 1, \"regs\""},
                                           {"\"checksum\"", "\"sum\""},
                                           {"\"format\": 1", "\"format\": 0"}};
    for (size_t i = 0; i < COUNT(edits); i++)
        damage(workshop, replaced(workshop->arena, text, edits[i][0], edits[i][1]));
    assert_contains(
        damage(workshop, replaced(workshop->arena, text, "  \"plan\"", "<<<<<<< HEAD\n  \"plan\"")),
        "merge conflict");
    for (size_t size = 0; size < strlen(text) - 2; size += 37)
        damage(workshop, arena_copy(workshop->arena, text, size));
    damage(workshop, "[]");
}

static void test_no_change_of_one_byte_passes_for_another_record(void **state) {
    Workshop *workshop = *state;
    const char *text = measured(workshop);
    unsigned seed = 1;
    for (int i = 0; i < 1000; i++) {
        char *changed = arena_strdup(workshop->arena, text);
        size_t place = (size_t)rand_r(&seed) % strlen(text);
        changed[place] = "0123456789 \t\n\",.-ae"[rand_r(&seed) % 19];
        Record *record;
        const char *why;
        if (record_parse(workshop->arena, slice(changed), NULL, &record, &why) == RECORD_FRESH)
            assert_string_equal(formatted(workshop, record), text);
    }
}

static void test_a_forged_record_that_makes_no_sense_counts_as_missing(void **state) {
    Workshop *workshop = *state;
    const char *text = measured(workshop);
    static const char *const edits[][2] = {
        {"\"median_ms\": 0.01", "\"median_ms\": 0"},
        {"\"median_ms\": 0.01", "\"median_ms\": \"NaN\""},
        {"\"timing\"", "\"other\""},
        {"\"counts\"", "\"other\""},
        {"\"comparison\"", "\"other\""},
        {"\"regs\": 32", "\"regs\": -1"},
        {"\"row\": \"a\"", "\"row\": \"z\""},
        {"\"results\": [", "\"results\": [], \"other\": ["},
        {"    },\n    {\n      \"row\": \"b\"", "    }], \"other\": [{\"row\": \"b\""},
        {"\"kernels/k.cu\":", "\"../k.cu\":"},
        {"\"kernels/k.cu\":", "\"kernels/k.cl\":"},
        {"\"fake-gpu\"", "\"other-gpu\""},
        {"\"length\": 4", "\"length\": 3"},
        {"0020|3|1|", "0020|3"},
        {"2026-03-01", "2026-02-30"},
    };
    for (size_t i = 0; i < COUNT(edits); i++) {
        workshop_write(RECORD, forge_checksum(workshop->arena,
                                              replaced(workshop->arena, text, edits[i][0], edits[i][1])));
        assert_int_equal(table_of(workshop, "a")->state, TABLE_MISSING);
        assert_contains(workshop_messages(workshop), RECORD ": warning: this record is damaged");
    }
    workshop_write(RECORD, forge_checksum(workshop->arena, text));
    assert_int_equal(table_of(workshop, "a")->state, TABLE_FRESH);
}

static void test_what_ran_is_read_back_and_checked(void **state) {
    Workshop *workshop = *state;
    Arena *arena = workshop->arena;
    const char *text = replaced(
        arena, measured(workshop), "\"counts\"",
        "\"ran\": [{\"kind\": \"set\", \"count\": 1, \"bytes\": 8}, {\"kind\": \"kernel\", \"count\": 2, "
        "\"name\": \"k\", \"grid\": \"4x2x1\", \"block\": \"32x1x1\", \"shared\": 0, \"regs\": 8}], "
        "\"timeline\": [\"1|3|0.500|2.250\"], \"counts\"");
    Record *record;
    const char *why;
    assert_int_equal(record_parse(arena, slice(forge_checksum(arena, text)), NULL, &record, &why),
                     RECORD_FRESH);
    const Activity *activity = &record->results.items[0].activity;
    const TimelineItem *item = activity->timeline.items;
    assert_true(activity->traced && !record->results.items[1].activity.traced);
    assert_true(item->stream == 3 && item->start_us == 0.5 && item->end_us == 2.25);
    assert_int_equal(activity->operations.items[item->operation].shape.grid[1], 2);
    static const char *const edits[][2] = {
        {"\"set\"", "\"other\""},     {"4x2x1", "4x2"},   {"4x2x1", "4x2x1x1"}, {"4x2x1", "4x-2x1"},
        {"4x2x1", "4x2x99999999999"}, {"1|3|0", "2|3|0"}, {"1|3|0", "1|512|0"}, {"|2.250", "|0.250"},
        {"|2.250", "|nan"},           {"|2.250", ""},
    };
    for (size_t i = 0; i < COUNT(edits); i++) {
        const char *edited = forge_checksum(arena, replaced(arena, text, edits[i][0], edits[i][1]));
        assert_int_equal(record_parse(arena, slice(edited), NULL, &record, &why), RECORD_DAMAGED);
    }
}

static void test_a_newer_format_is_an_error_and_is_never_overwritten(void **state) {
    Workshop *workshop = *state;
    const Record *record = parsed(workshop, measured(workshop));
    workshop_write(RECORD, "{\"format\": 2}");
    assert_int_equal(table_of(workshop, "a")->records.items[0].state, RECORD_NEWER);
    assert_contains(workshop_messages(workshop), "error: this record was written by a newer Assay");
    assert_false(record_save(workshop->project, RECORD, record, &workshop->diags));
    assert_string_equal(workshop_read(workshop, RECORD), "{\"format\": 2}");
}

static void test_a_record_without_a_time_never_replaces_a_good_one(void **state) {
    Workshop *workshop = *state;
    const char *text = measured(workshop);
    Record *record = parsed(workshop, text);
    record->results.items[1].timing.median = NAN;
    assert_false(record_save(workshop->project, RECORD, record, &workshop->diags));
    assert_string_equal(workshop_read(workshop, RECORD), text);
}

static void test_freshness_follows_headers_but_not_line_ends(void **state) {
    Workshop *workshop = *state;
    workshop_write("kernels/k.cu", "#include \"taps.h\"\n");
    workshop_write("kernels/taps.h", "int a;\nint b;\n");
    measured(workshop);
    workshop_write("kernels/taps.h", "int a;\r\nint b;\r\n");
    assert_int_equal(table_of(workshop, "a")->state, TABLE_FRESH);
    workshop_write("kernels/taps.h", "int c;\n");
    assert_int_equal(table_of(workshop, "a")->state, TABLE_STALE);
    assert_string_equal(table_of(workshop, "a")->why, "kernels/taps.h changed");
    tree_remove("kernels/taps.h");
    workshop_entry(workshop, "a", "", TABLE("t", "8"));
    assert_string_equal(table_of(workshop, "a")->why, "the directive changed, kernels/taps.h is gone");
}

static void test_renames_lose_no_measurement(void **state) {
    Workshop *workshop = *state;
    workshop_entry(workshop, "a", "machine: fake-gpu\n", TABLE("t", "4") TABLE("u", "gpu.sms"));
    workshop_measure(workshop, "a", NULL);
    workshop_measure(workshop, "a", &(Fake){.device = "Other GPU"});
    workshop_entry(workshop, "a", "machine: fake-gpu\n", TABLE("u", "4") TABLE("t", "gpu.sms"));
    const Table *swapped = table_of(workshop, "a");
    assert_true(swapped[0].state == TABLE_FRESH && swapped[1].state == TABLE_FRESH);
    assert_string_equal(swapped[0].records.items[0].path, RECORD);
    tree_remove("entries/a.md");
    const char *path = "entries/_records/a/u.fake-gpu.json";
    json_t *json = json_loads(workshop_read(workshop, path), 0, NULL);
    assert_int_equal(json_dump_file(json, path, JSON_COMPACT | JSON_SORT_KEYS), 0);
    json_decref(json);
    workshop_entry(workshop, "deep/b", "machine: fake-gpu\n", TABLE("v", "gpu.sms"));
    const Table *moved = table_of(workshop, "deep/b");
    assert_int_equal(moved->state, TABLE_FRESH);
    assert_int_equal(moved->grids.count, 2);
    assert_int_equal(moved->plan->cases.items[0].buffers.items[0].length, 100);
    workshop_write("kernels/k.cu", "// changed");
    assert_int_equal(table_of(workshop, "deep/b")->state, TABLE_STALE);
}

static void test_a_copied_table_does_not_take_the_record_of_its_twin(void **state) {
    Workshop *workshop = *state;
    measured(workshop);
    workshop_entry(workshop, "b", "", TABLE("t", "4"));
    const Evidence *evidence = workshop_gather(workshop, "b");
    assert_int_equal(evidence->tables.items[0].state, TABLE_MISSING);
    assert_true(evidence->reads_other_entries);
}

static void test_one_machine_leads(void **state) {
    Workshop *workshop = *state;
    const char *body = "`{lua} t.a.us`\n\n" TABLE("t", "4") "```measure s\nsource: k.cu\nrows: {a: k}\n```";
    workshop_entry(workshop, "a", "", body);
    assert_null(workshop_gather(workshop, "a")->lead);
    workshop_measure(workshop, "a", &(Fake){.device = "NVIDIA Zed", .ms = (double[]){0.5}, .ms_count = 1});
    const Evidence *evidence = workshop_gather(workshop, "a");
    assert_true(same(evidence->lead, "zed") && !evidence->lead_ambiguous && evidence->machines.count == 1);
    workshop_measure(workshop, "a", NULL);
    assert_true(workshop_gather(workshop, "a")->lead_ambiguous);
    workshop_write("site/site.yaml", "machine: NVIDIA Zed");
    evidence = workshop_gather(workshop, "a");
    assert_false(evidence->lead_ambiguous);
    assert_string_equal(evidence->values[0], "500");
    assert_string_equal(evidence->tables.items[0].grids.items[1].stored->machine, "fake-gpu");
    workshop_entry(workshop, "a", "machine: fake-gpu\n", body);
    assert_string_equal(workshop_gather(workshop, "a")->values[0], "10.0");
    workshop_entry(workshop, "a", "machine: absent\n", body);
    evidence = workshop_gather(workshop, "a");
    assert_string_equal(evidence->values[0], "not measured");
    assert_contains(evidence->tables.items[0].why, "only from fake-gpu, zed");
    assert_int_equal(evidence->tables.items[1].state, TABLE_FRESH);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORKSHOP_TEST(test_opcodes_match_exactly_before_the_dot),
        WORKSHOP_TEST(test_machines_are_named_after_their_device),
        WORKSHOP_TEST(test_the_format_is_frozen),
        WORKSHOP_TEST(test_every_output_survives_exactly),
        WORKSHOP_TEST(test_times_keep_six_digits_and_any_source_is_text),
        WORKSHOP_TEST(test_results_that_repeat_their_code_are_read_whole),
        WORKSHOP_TEST(test_a_record_shares_only_what_it_repeats_of_another),
        WORKSHOP_TEST(test_a_reformatted_record_is_whole),
        WORKSHOP_TEST(test_an_edited_merged_or_cut_record_is_damaged),
        WORKSHOP_TEST(test_no_change_of_one_byte_passes_for_another_record),
        WORKSHOP_TEST(test_a_forged_record_that_makes_no_sense_counts_as_missing),
        WORKSHOP_TEST(test_what_ran_is_read_back_and_checked),
        WORKSHOP_TEST(test_a_newer_format_is_an_error_and_is_never_overwritten),
        WORKSHOP_TEST(test_a_record_without_a_time_never_replaces_a_good_one),
        WORKSHOP_TEST(test_freshness_follows_headers_but_not_line_ends),
        WORKSHOP_TEST(test_renames_lose_no_measurement),
        WORKSHOP_TEST(test_a_copied_table_does_not_take_the_record_of_its_twin),
        WORKSHOP_TEST(test_one_machine_leads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
