/* The reader of records agrees with jansson, which writes them. */
#include "records/json_tree.h"
#include "support/unit.h"

#include <jansson.h>

static void assert_same_value(const JsonNode *node, const json_t *json) {
    static const JsonKind kinds[] = {
        [JSON_OBJECT] = NODE_OBJECT,  [JSON_ARRAY] = NODE_ARRAY, [JSON_STRING] = NODE_STRING,
        [JSON_INTEGER] = NODE_NUMBER, [JSON_REAL] = NODE_NUMBER, [JSON_TRUE] = NODE_TRUE,
        [JSON_FALSE] = NODE_FALSE,    [JSON_NULL] = NODE_NULL};
    assert_non_null(json);
    assert_int_equal(node->kind, kinds[json_typeof(json)]);
    assert_true(same(json_tree_text(node), json_string_value(json)));
    assert_int_equal(json_tree_number(node).kind == NUMBER_WHOLE, json_is_integer(json));
    assert_true(json_tree_number(node).whole == json_integer_value(json));
    assert_true(json_tree_number(node).real == json_number_value(json));
    size_t count = 0;
    EACH_JSON (item, node) {
        assert_same_value(item, item->key ? json_object_get(json, item->key) : json_array_get(json, count));
        count++;
    }
    assert_int_equal(count, json_object_size(json) + json_array_size(json));
}

/* Says whether the text is JSON. */
static bool assert_agree_beside(Arena *arena, Slice text, const JsonNode *other) {
    json_t *json = json_loadb(text.data, text.size, JSON_DECODE_ANY | JSON_REJECT_DUPLICATES, NULL);
    const JsonNode *node = json_tree_read(arena, text, other);
    if (!json != !node)
        fail_msg("only %s reads %.*s", json ? "jansson" : "the tree", (int)text.size, text.data);
    if (json && node)
        assert_same_value(node, json);
    json_decref(json);
    return node;
}

static bool assert_agree(Arena *arena, Slice text) {
    return assert_agree_beside(arena, text, NULL);
}

static void every_small_edit_is_read_as_jansson_reads_it(void **state) {
    (void)state;
    static const char sample[] =
        "{\"alpha\": [0, -12, 3.5e-3, 1E+308, 9223372036854775807, true, false, null, {}, []],\n"
        " \"text\": \"é\\\"\\\\\\/\\n\\u00e9\\ud83d\\ude00 end\"}";
    static const char bytes[] = "\"\\,:{}[]0189.-+eEudn \n\x80\xc3\xff";
    Arena *arena = arena_new();
    size_t size = strlen(sample), valid = 0;
    assert_true(assert_agree(arena, slice(sample)));
    for (size_t at = 0; at < size; at++) {
        assert_false(assert_agree(arena, (Slice){sample, at}));
        assert_agree(arena, slice(arena_printf(arena, "%.*s%s", (int)at, sample, sample + at + 1)));
        for (const char *byte = bytes; *byte; byte++)
            for (size_t dropped = 0; dropped < 2; dropped++)
                valid += assert_agree(arena, slice(arena_printf(arena, "%.*s%c%s", (int)at, sample, *byte,
                                                                sample + at + dropped)));
    }
    assert_true(valid > 500);
    arena_free(arena);
}

static void items_that_repeat_are_shared_and_others_are_not(void **state) {
    (void)state;
    Arena *arena = arena_new();
    static const char sample[] =
        "[{\"a\": [1, \"\\n\"], \"b\": {\"c\": 2}}, {\"a\": [1, \"\\n\"], \"b\": {\"c\": 2}, \"z\": 1}]";
    const JsonNode *tree = json_tree_read(arena, slice(sample), NULL), *first = json_tree_first(tree);
    assert_ptr_equal(json_tree_first(json_tree_read(arena, slice(sample), tree)), first);
    assert_non_null(json_tree_first(json_tree_get(first, "a")));
    assert_ptr_equal(json_tree_first(json_tree_get(first, "a")),
                     json_tree_first(json_tree_get(first->next, "a")));
    for (size_t at = 0; sample[at]; at++) {
        assert_false(assert_agree(arena, (Slice){sample, at}));
        assert_false(assert_agree_beside(arena, (Slice){sample, at}, tree));
        for (const char *byte = "3t]}"; *byte; byte++) {
            Slice edited = slice(arena_printf(arena, "%.*s%c%s", (int)at, sample, *byte, sample + at + 1));
            assert_agree(arena, edited);
            assert_agree_beside(arena, edited, tree);
        }
    }
    arena_free(arena);
}

static void a_nul_and_deep_nesting_are_refused(void **state) {
    (void)state;
    Arena *arena = arena_new();
    assert_null(json_tree_read(arena, (Slice){"[1]\0x", 5}, NULL));
    assert_null(json_tree_read(arena, slice("\"\\u0000\""), NULL));
    assert_null(
        json_tree_read(arena, (Slice){memset(arena_alloc(arena, 1 << 20), '[', 1 << 20), 1 << 20}, NULL));
    arena_free(arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_small_edit_is_read_as_jansson_reads_it),
                                       cmocka_unit_test(items_that_repeat_are_shared_and_others_are_not),
                                       cmocka_unit_test(a_nul_and_deep_nesting_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
