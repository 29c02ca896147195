#include "support/unit.h"

#include "base/date.h"
#include "base/escape.h"
#include "base/file.h"
#include "base/map.h"
#include "base/number.h"
#include "base/path.h"
#include "base/pool.h"
#include "base/process.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>

static Arena *arena;

static void numbers_get_separators_and_no_negative_zero(void **state) {
    (void)state;
    assert_string_equal(number_format(arena, number_whole(-10000000), -1), "-10,000,000");
    assert_string_equal(number_format(arena, number_whole(1049187), -1), "1,049,187");
    assert_string_equal(number_format(arena, number_whole(-100), -1), "-100");
    assert_string_equal(number_format(arena, number_whole(INT64_MIN), 0), "-9,223,372,036,854,775,808");
    assert_string_equal(number_format(arena, number_real(-0.0003), 3), "0.000");
    assert_string_equal(number_format(arena, number_real(-0.0), -1), "0");
    assert_string_equal(number_format(arena, number_real(1234.5678), 2), "1,234.57");
    assert_string_equal(number_format(arena, number_real(0.013812), -1), "0.0138");
    assert_string_equal(number_format(arena, number_real(1048576.0), -1), "1,048,576");
    assert_string_equal(number_format(arena, number_real(9.996), -1), "10.0");
    assert_string_equal(number_format(arena, number_real(99.96), -1), "100");
    assert_string_equal(number_format(arena, number_real(NAN), 2), "NaN");
}

static void an_arena_that_is_reset_gives_zeroed_memory_again(void **state) {
    (void)state;
    Arena *scratch = arena_new();
    size_t empty = arena_size(scratch);
    for (size_t round = 0; round < 4; round++) {
        for (size_t i = 0; i < 60; i++) {
            size_t size = i % 20 == round ? 700000 : 100000;
            char *memory = arena_alloc(scratch, size);
            assert_true(!memory[0] && !memory[size - 1]);
            memset(memory, 1, size);
        }
        arena_reset(scratch);
        assert_int_equal(arena_size(scratch), empty);
    }
    arena_free(scratch);
}

static void dates_are_read_as_people_write_them(void **state) {
    (void)state;
    const char *forms[] = {"2026-03-01",    "2026/03/01",          "2026-3-1", "1 March 2026", "1 mar 2026",
                           "March 1, 2026", "2026-03-01T23:00:00Z"};
    for (size_t i = 0; i < COUNT(forms); i++) {
        Diags diags = {.arena = arena};
        assert_string_equal(date_iso(date_parse(forms[i], NOWHERE, &diags)).text, "2026-03-01");
    }
}

static void ambiguous_and_unreal_dates_are_errors(void **state) {
    (void)state;
    const char *cases[][2] = {{"01/03/2026", "ambiguous"}, {"1.3.26", "ambiguous"},
                              {"2026-02-30", "real"},      {"2026-13-01", "not a date"},
                              {"yesterday", "not a date"}, {"2026-03-01x", "not a"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        Diags diags = {.arena = arena};
        assert_int_equal(date_parse(cases[i][0], NOWHERE, &diags), NO_DATE);
        assert_contains(diags.list.items[0].message, cases[i][1]);
    }
}

static void paths_cannot_climb_out(void **state) {
    (void)state;
    assert_string_equal(path_clean(arena, "a/./b//../c/"), "a/c");
    assert_string_equal(path_clean(arena, "a/.."), "");
    assert_null(path_clean(arena, "a/../.."));
    assert_null(path_clean(arena, "/a"));
    assert_null(path_below("/project-2/a", "/project"));
    assert_string_equal(path_below("/project/a", "/project"), "a");
}

static void paths_between_pages_are_relative(void **state) {
    (void)state;
    const char *cases[][3] = {{"a/b/index.html", "a/c/index.html", "../c/index.html"},
                              {"index.html", "a b/c:d/index.html", "a b/c:d/index.html"},
                              {"a/bc/d/index.html", "a/b/index.html", "../../b/index.html"},
                              {"ab/index.html", "a/index.html", "../a/index.html"},
                              {"a/index.html", "a/index.html", "index.html"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        Buf url = {0};
        buf_puts(&url, path_relative(&url, cases[i][0], cases[i][1]));
        assert_string_equal(buf_finish(&url, arena), cases[i][2]);
    }
}

static void each_context_has_its_escaper(void **state) {
    (void)state;
    Buf out = {0};
    escape_html(&out, slice("<a b='c' d=\"&\">"));
    assert_string_equal(buf_finish(&out, arena), "&lt;a b=&#39;c&#39; d=&quot;&amp;&quot;&gt;");
    for (int at = 0; at < 40; at++) {
        for (const char *c = "&<>\"'"; *c; c++) {
            escape_html(&out, slice(arena_printf(arena, "%*s%c%*s", at, "", *c, 40 - at, "")));
            assert_contains(buf_finish(&out, arena), ";");
        }
    }
    escape_path(&out, slice("a b/c:d/<&'\">.html"));
    assert_string_equal(buf_finish(&out, arena), "a%20b/c%3Ad/%3C%26%27%22%3E.html");
    escape_json(&out, slice("</script>\"\\\n"));
    assert_string_equal(buf_finish(&out, arena), "\"\\u003c/script>\\\"\\\\\\u000a\"");
    escape_shell(&out, "it's $(x)");
    assert_string_equal(buf_finish(&out, arena), "'it'\\''s $(x)'");
    assert_string_equal(unescape_url(arena, slice("a%20b%00%zz%")), "a b%00%zz%");
}

static void names_fold_case_space_and_unicode(void **state) {
    (void)state;
    assert_string_equal(text_fold(arena, "  writer \t ONE "), "writer one");
    assert_string_equal(text_fold(arena, "Zo\u00CB\u00A0\uFF21\u200B"), text_fold(arena, "zoe\u0308 a"));
}

static void slips_get_a_suggestion(void **state) {
    (void)state;
    const char *words[] = {"regs", "rows", "summary"};
    assert_string_equal(suggest("rgs", words, 3), "regs");
    assert_string_equal(suggest("sumamry", words, 3), "summary");
    assert_null(suggest("tags", words, 3));
}

static void messages_are_printed_once_without_control_characters(void **state) {
    (void)state;
    Diags diags = {.arena = arena};
    for (int i = 0; i < 2; i++) {
        diag_error(&diags, (Where){"entries/x.md", 12, 3}, "bad \033[31m");
        diag_hint(&diags, "mend\nit");
    }
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    diags_flush(&diags, stream);
    fclose(stream);
    assert_string_equal(text, "entries/x.md:12:3: error: bad ?[31m\n  mend\n  it\n");
    free(text);
}

static void a_map_keeps_every_key_as_it_grows(void **state) {
    (void)state;
    Map map = {0};
    for (int i = 0; i < 1000; i++)
        map_put(arena, &map, arena_printf(arena, "%d", i % 700), arena_printf(arena, "%d", i));
    assert_int_equal(map.count, 700);
    assert_string_equal(map_get(&map, "5"), "705");
    assert_string_equal(map_get(&map, "699"), "699");
    assert_null(map_get(&map, "700"));
}

static void add_one(void *context, size_t index, int thread) {
    (void)thread;
    ((int *)context)[index]++;
}

static void every_task_runs_once(void **state) {
    (void)state;
    static const int threads[] = {0, 1, 3, 8, MOST_THREADS + 1};
    static const size_t counts[] = {0, 1, 2, 7, 499};
    for (size_t k = 0; k < COUNT(threads) * COUNT(counts); k++) {
        int runs[500] = {0};
        size_t count = counts[k % COUNT(counts)];
        parallel_for(threads[k / COUNT(counts)], count, add_one, runs);
        for (size_t i = 0; i < COUNT(runs); i++)
            assert_int_equal(runs[i], i < count);
    }
}

static void replacing_a_file_keeps_its_mode_and_leaves_nothing_behind(void **state) {
    (void)state;
    const char *folder = folder_make_temporary(arena), *path = path_join(arena, folder, "a/b/file");
    assert_int_equal(file_replace(path, slice("old")), 0);
    assert_int_equal(chmod(path, 0640), 0);
    assert_int_equal(file_replace(path, slice("newer")), 0);
    Slice content;
    struct stat status;
    assert_int_equal(file_read(arena, path, 4, &content), EFBIG);
    assert_int_equal(file_read(arena, path, 5, &content), 0);
    assert_string_equal(content.data, "newer");
    assert_int_equal(stat(path, &status), 0);
    assert_int_equal(status.st_mode & 0777, 0640);
    assert_int_equal(tree_remove(folder), 0);
    assert_false(file_exists(folder));
}

static void a_child_gets_its_arguments_as_they_are(void **state) {
    (void)state;
    const char *arguments[] = {program_find(arena, "printf"), "%s", "$(a); b", NULL};
    Finished finished = process_run(arena, &(Launch){.arguments = arguments}, 0);
    assert_int_equal(finished.status, 0);
    assert_string_equal(finished.output.data, "$(a); b");
}

static void a_child_that_is_late_or_missing_is_reported(void **state) {
    (void)state;
    const char *late[] = {program_find(arena, "sleep"), "60", NULL}, *missing[] = {"/no/such/program", NULL};
    assert_true(process_run(arena, &(Launch){.arguments = late}, 0.1).timed_out);
    assert_int_equal(process_run(arena, &(Launch){.arguments = missing}, 0).error, ENOENT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_get_separators_and_no_negative_zero),
        cmocka_unit_test(an_arena_that_is_reset_gives_zeroed_memory_again),
        cmocka_unit_test(dates_are_read_as_people_write_them),
        cmocka_unit_test(ambiguous_and_unreal_dates_are_errors),
        cmocka_unit_test(paths_cannot_climb_out),
        cmocka_unit_test(paths_between_pages_are_relative),
        cmocka_unit_test(each_context_has_its_escaper),
        cmocka_unit_test(names_fold_case_space_and_unicode),
        cmocka_unit_test(slips_get_a_suggestion),
        cmocka_unit_test(messages_are_printed_once_without_control_characters),
        cmocka_unit_test(a_map_keeps_every_key_as_it_grows),
        cmocka_unit_test(every_task_runs_once),
        cmocka_unit_test(replacing_a_file_keeps_its_mode_and_leaves_nothing_behind),
        cmocka_unit_test(a_child_gets_its_arguments_as_they_are),
        cmocka_unit_test(a_child_that_is_late_or_missing_is_reported),
    };
    arena = arena_new();
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    arena_free(arena);
    return failed;
}
