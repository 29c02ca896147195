#include "plan/reading.h"

#include "content/keys.h"
#include "plan/lexer.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_NAME = 64 };

Term read_term(DirectiveReader *reader, const Yaml *node) {
    const char *text = NULL;
    if (!yaml_text(node, &text, reader->diags) || !text)
        return (Term){0};
    Slice trimmed = slice_trim(slice(text));
    return (Term){node->key, trimmed.size == strlen(text) ? text : slice_copy(reader->arena, trimmed),
                  node->where};
}

Terms read_terms(DirectiveReader *reader, const Yaml *node) {
    Terms terms = {0};
    YamlItems items = yaml_items(node);
    EACH (item, items) {
        Term term = read_term(reader, item);
        if (term.text)
            PUSH(reader->arena, &terms, term);
        else if (item->kind == YAML_TEXT)
            diag_error(reader->diags, item->where, "this item of the list is empty");
    }
    return terms;
}

bool expect_map(DirectiveReader *reader, const Yaml *node, const char *example) {
    if (yaml_is_null(node))
        return false;
    if (node->kind == YAML_MAP)
        return true;
    diag_error(reader->diags, node->where, "`%s` must be a map of names to values", node->key);
    diag_hint(reader->diags, "write it like `%s: %s`, with a space after each colon", node->key, example);
    return false;
}

/* For a key that is no misspelling, but has another name or place here. */
static const char *misplaced_key_hint(const char *key) {
    static const char *const hints[][2] = {
        {"blocks", "`grid` counts the blocks, and `block` the threads in each; both go under `launch`"},
        {"block", "it goes under `launch`"},
        {"grid", "it goes under `launch`"},
        {"threads", "it goes under `launch`"},
        {"kernel", "kernels go under `rows`"},
        {"kernels", "kernels go under `rows`"},
        {"call", "calls go under `rows`"},
        {"expect", "it goes under `compare`"},
        {"tolerance", "give `ulp`, `abs` or `rel`, under `compare`"},
        {"metrics", "metrics go under `columns`"},
    };
    for (size_t i = 0; i < COUNT(hints); i++)
        if (same(key, hints[i][0]))
            return hints[i][1];
    return NULL;
}

Yaml *read_keys(DirectiveReader *reader, const Yaml *map, KeyPlace place) {
    Yaml *copy = NEW(reader->arena, Yaml);
    *copy = *map;
    LIST_MOVE(reader->arena, &copy->children);
    yaml_fold_keys(reader->arena, copy, reader->diags);
    keys_check(reader->arena, copy, &(KeyRules){key_names(reader->arena, place), .hint = misplaced_key_hint},
               reader->diags);
    return copy;
}

bool check_name(DirectiveReader *reader, const char *name, const char *what, const char *const *taken,
                Where where) {
    if (strlen(name) > LONGEST_NAME)
        return diag_error(reader->diags, where, "the name of %s passes the limit of %d characters", what,
                          LONGEST_NAME);
    if (!is_name(name)) {
        char *mended = arena_printf(reader->arena, "%s%s", isdigit((unsigned char)*name) ? "n" : "", name);
        for (char *c = mended; *c; c++)
            *c = isalnum((unsigned char)*c) ? *c : '_';
        diag_error(reader->diags, where, "`%s` cannot name %s: it is not a Lua identifier", name, what);
        diag_hint(reader->diags, "use letters, digits and `_`, and start with a letter, as in `%s`", mended);
        return false;
    }
    bool reserved = is_lua_keyword(name) || same(name, "_ENV");
    while (*taken && !same(*taken, name))
        taken++;
    if (!reserved && !*taken)
        return true;
    diag_error(reader->diags, where, "`%s` cannot name %s: %s", name, what,
               reserved ? "Lua reserves the word" : "it already has a meaning in expressions");
    diag_hint(reader->diags, "choose another name, such as `%s_`", name);
    return false;
}
