#include "support/unit.h"

#include "review/amend.h"
#include "review/names.h"

static int open_arena(void **state) {
    *state = arena_new();
    return 0;
}

static int close_arena(void **state) {
    arena_free(*state);
    return 0;
}

static void placeholders_are_not_names(void **state) {
    const char *placeholders[] = {"",
                                  "  ",
                                  "pending",
                                  "Pending",
                                  "PENDING.",
                                  "(pending)",
                                  "pending review",
                                  "Bo Ek (pending)",
                                  "Bo Ek 2fixme",
                                  "TBD",
                                  "t.b.d.",
                                  "Self",
                                  "same as above",
                                  "TODO",
                                  "todo",
                                  "TODO ask Bo",
                                  "n/a",
                                  "N/A",
                                  "none",
                                  "-",
                                  "\u2014",
                                  "???",
                                  "...",
                                  "<your name>",
                                  "to be decided",
                                  "not yet",
                                  "\u200b",
                                  "\u3164",
                                  "pen\u00adding",
                                  "\uff34\uff22\uff24"};
    const char *names[] = {"Pendington Tbcx", "Li Na",  "Aoi Todo", "Nora Spending", "Nils", "O",
                           "\u738b\u82b3",    "user42", "Tba Ek"};
    for (size_t i = 0; i < COUNT(placeholders); i++)
        if (!name_read(*state, placeholders[i]).placeholder)
            fail_msg("`%s` passes for a name", placeholders[i]);
    for (size_t i = 0; i < COUNT(names); i++)
        if (name_read(*state, names[i]).placeholder)
            fail_msg("`%s` is taken for a placeholder", names[i]);
}

static void expect_likeness(Arena *arena, const char *a, const char *b, Likeness expected) {
    Name first = name_read(arena, a), second = name_read(arena, b);
    if (names_compare(arena, &first, &second) != expected ||
        names_compare(arena, &second, &first) != expected)
        fail_msg("`%s` and `%s`", a, b);
}

static void one_person_is_known_under_any_spelling(void **state) {
    const char *spellings[] = {"Writer One",
                               " writer  ONE ",
                               "Writer\u00a0One",
                               "Writer\tOne",
                               "Writer\u200bOne",
                               "Wri\u200dter One\ufeff",
                               "\u202aWriter One\u202c",
                               "\uff37riter One",
                               "Writer One.",
                               "writer-one",
                               "Writer One <w@example.org>",
                               "Writer One (editor)",
                               "Bo Ek and Writer One",
                               "Bo Ek, Writer One & Li Na"};
    for (size_t i = 0; i < COUNT(spellings); i++)
        expect_likeness(*state, "Writer One", spellings[i], NAMES_SAME);
    expect_likeness(*state, "Jos\u00e9 Stra\u00dfe", "JOSE\u0301 STRASSE", NAMES_SAME);
}

static void accents_order_and_addresses_do_not_make_another_person(void **state) {
    const char *pairs[][2] = {{"José Núñez", "Jose Nunez"},
                              {"Jürgen Müller", "Juergen Mueller"},
                              {"Jürgen Müller", "Jurgen Muller"},
                              {"Søren Łoś", "Soren Los"},
                              {"Ann Lee", "Lee, Ann"},
                              {"Ann Lee", "LEE Ann"},
                              {"Ann Lee", "ann.lee@example.org"},
                              {"Lee, Ann", "<ann_lee+git@example.org>"},
                              {"Ann Lee", "annlee@example.org"},
                              {"Ann Lee", "Lee, Ann and Ek, Bo"},
                              {"A. Lee", "Lee, A."},
                              {"Ann Lee", "Ann B. Lee"},
                              {"Ann Lee", "Dr. Ann Lee"},
                              {"Ann O'Neil", "O’Neil, Ann"},
                              {"Ann Lee <al@example.org>", "Annie <al@example.org>"},
                              {"ann.lee@example.org", "ann.lee@example.com"},
                              {"José Núñez", "Nunez, Jose <j@example.org>"}};
    for (size_t i = 0; i < COUNT(pairs); i++)
        expect_likeness(*state, pairs[i][0], pairs[i][1], NAMES_SAME);
}

static void an_initial_may_be_another_persons(void **state) {
    expect_likeness(*state, "Ann Lee", "A. Lee", NAMES_SIMILAR);
    expect_likeness(*state, "Ann Lee", "Ann L.", NAMES_SIMILAR);
    expect_likeness(*state, "Ann Lee", "a.lee@example.org", NAMES_SIMILAR);
    expect_likeness(*state, "Ann Lee", "A. Lee and Ann Lee", NAMES_SAME);
}

static void different_people_stay_apart(void **state) {
    expect_likeness(*state, "Writer One", "Writer Two", NAMES_DIFFER);
    expect_likeness(*state, "Ann Lee", "Ann Leeds", NAMES_DIFFER);
    const char *pairs[][2] = {{"Ann Lee", "Anna Lee"},
                              {"Ann Lee", "B. Lee"},
                              {"Ann B. Lee", "Ann C. Lee"},
                              {"Sue Lee", "Su Lee"},
                              {"Ann Lee", "bo.lee@example.org"},
                              {"ann@example.org", "ann@example.com"},
                              {"Ann Lee (NVIDIA)", "Bo Ek (NVIDIA)"},
                              {"Writer A", "Reviewer A"},
                              {"Ann Lee", "A. L."},
                              {"राम", "रमा"},
                              {"Ann Lee <a@example.org>", "Bo Ek <b@example.org>"}};
    for (size_t i = 0; i < COUNT(pairs); i++)
        expect_likeness(*state, pairs[i][0], pairs[i][1], NAMES_DIFFER);
    expect_likeness(*state, "Lee, Ann", "Lee, Bo", NAMES_DIFFER);
    expect_likeness(*state, "Alex Kim (Seoul)", "Alex Kim (Oslo)", NAMES_DIFFER);
    expect_likeness(*state, "\u738b\u82b3", "\u738b\u4f1f", NAMES_DIFFER);
}

static void any_text_reads_back_from_yaml_as_it_was(void **state) {
    const char *pieces[] = {"a",    " ",    "\"",       "'",      ":",      "#",      "\n",        "\r",
                            "\t",   "\\",   "-",        "---",    "[",      "}",      "*",         "&",
                            "!",    "|",    "%",        "@",      ",",      "?",      "~",         "null",
                            "\x7f", "\x1b", "\xc2\x85", "\u00e9", "\u2028", "\ufeff", "\U0001F600"};
    const size_t count = COUNT(pieces);
    for (size_t i = 0; i < count * count * count; i++) {
        arena_reset(*state);
        const char *text = arena_printf(*state, "%s%s%s", pieces[i % count], pieces[i / count % count],
                                        pieces[i / count / count]);
        Buf out = {0};
        buf_puts(&out, "name: ");
        amend_quote(&out, text);
        const char *line = buf_finish(&out, *state);
        const Yaml *map = yaml_parse(*state, slice(line), (Where){"a", 1, 1}, &(Diags){.arena = *state});
        const Yaml *name = yaml_get(map, "name");
        if (yaml_is_null(name) || !same(name->text, text) || name->end_line != 1)
            fail_msg("%s", line);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(placeholders_are_not_names),
        cmocka_unit_test(one_person_is_known_under_any_spelling),
        cmocka_unit_test(an_initial_may_be_another_persons),
        cmocka_unit_test(different_people_stay_apart),
        cmocka_unit_test(accents_order_and_addresses_do_not_make_another_person),
        cmocka_unit_test(any_text_reads_back_from_yaml_as_it_was),
    };
    return cmocka_run_group_tests(tests, open_arena, close_arena);
}
