/* Expressions are cut into tokens as Lua cuts them, so that strings and comments hide what is in them. */
#include "support/unit.h"

#include "plan/lexer.h"
#include "plan/sandbox.h"
#include "support/workshop.h"

static void test_tokens(void **state) {
    static const char *const cases[][2] = {
        {"a.b:c(...)..x", "a|.|b|:|c|(|...|)|..|x"},
        {"a<=b>=c==d~=e<<f>>g//h~i::", "a|<=|b|>=|c|==|d|~=|e|<<|f|>>|g|//|h|~|i|::"},
        {"1e-3-0xe-1+0x1p+4*.5 3x", "1e-3|-|0xe|-|1|+|0x1p+4|*|.5|3x"},
        {"'a\\'b' \"--\" [[x]] [==[ ]] ]=] ]==] t[u[1]]",
         "'a\\'b'|\"--\"|[[x]]|[==[ ]] ]=] ]==]|t|[|u|[|1|]|]"},
        {"a -- it's\n- b --[[ c\n]] - -d --[e", "a|-|b|-|-|d"},
        {"x [[open", "x|[[open"},
    };
    Arena *arena = ((Workshop *)*state)->arena;
    for (size_t i = 0; i < COUNT(cases); i++) {
        Strings texts = {0};
        const char *cursor = cases[i][0];
        for (Token token; (token = token_next(&cursor)).kind;)
            PUSH(arena, &texts, slice_copy(arena, token.text));
        assert_string_equal(strings_join(arena, &texts, "|"), cases[i][1]);
    }
}

static void test_strings_and_comments_are_left_alone(void **state) {
    static const char *const cases[][2] = {
        {"'[[math in math]]'", "math in math"},
        {"\"[=[n's ]] in]=] .. n\"", "n's ]] in2"},
        {"n + 1 -- it's not gpu.sms, nor v", "3"},
        {"\"--[[ v, for ]] ({['in'] = n}) . in\"", "2"},
    };
    Workshop *workshop = *state;
    for (size_t i = 0; i < COUNT(cases); i++) {
        const char *yaml = "source: k.cu\nrows: {a: k}\nlet:\n  n: 2\n  v: @";
        const Plan *plan = workshop_plan(workshop, replaced(workshop->arena, yaml, "@", cases[i][0]), NULL);
        assert_string_equal(workshop_messages(workshop), "");
        assert_string_equal(scope_find(&plan->cases.items[0].scope, "v")->text, cases[i][1]);
    }
    assert_null(dialect_hint("'why?' .. [[a != b]] -- x = 1"));
    Strings parts = split_list(workshop->arena, slice("#[[a, (]], n --[[ b, c ]], --flag, d"), false);
    assert_string_equal(strings_join(workshop->arena, &parts, "|"), "#[[a, (]]|n --[[ b, c ]]|--flag|d");
}

static void test_a_name_is_found_as_a_token_and_not_inside_one(void **state) {
    (void)state;
    static const char *const with[] = {"n", "min(n)", "n2 + n", "nn..n", "[[n]]n", "_n*n", "'n' .. n"},
                             *const without[] = {"", "min", "n2 + _n", "2n", "'n'", "x -- n"};
    for (size_t i = 0; i < COUNT(with); i++)
        assert_true(mentions(with[i], "n") && has_token(with[i], "n"));
    for (size_t i = 0; i < COUNT(without); i++)
        assert_false(mentions(without[i], "n") || has_token(without[i], "n"));
    assert_true(has_token("t.n", "n") && !mentions("t.n", "n"));
    assert_true(has_token("a~=b", "~="));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORKSHOP_TEST(test_tokens),
        cmocka_unit_test(test_a_name_is_found_as_a_token_and_not_inside_one),
        WORKSHOP_TEST(test_strings_and_comments_are_left_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
