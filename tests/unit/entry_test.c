/* Parsing entries: front matter as people type it, and prose cut into pieces. */
#include "support/unit.h"

#include "base/file.h"
#include "content/catalog.h"
#include "content/link_context.h"

#include <unistd.h>

static Arena *arena;
static Project *project;
static Diags diags;

static const Entry *parse(const char *text) {
    static const EntryFile file = {"entries/part/one.md", "part/one"};
    diags = (Diags){.arena = arena};
    return entry_parse(project, arena, &file, slice(text), &diags);
}

/* The body starts on line 4. */
static const Entry *parse_body(const char *body) {
    return parse(arena_printf(arena, "---\ntitle: T\n---\n%s\n", body));
}

static const Card *parse_card(const char *front_matter) {
    const Entry *entry = parse(arena_printf(arena, "---\n%s\n---\n", front_matter));
    assert_int_equal(diags.errors, 0);
    return card_make(arena, entry, link_sentences(arena, entry), NULL);
}

/* Pieces as `{kind:text}`, between the HTML. */
static void outline_into(Buf *out, const Prose *prose) {
    static const char *const names[] = {"",     "link", "image",   "value", "claim",
                                        "math", "code", "heading", "grid",  "table"};
    EACH (piece, *prose) {
        if (piece->kind != PIECE_HTML)
            buf_printf(out, "{%s%s:", names[piece->kind], piece->block ? "!" : "");
        for (size_t i = 0; i < piece->text.size; i++)
            if (piece->text.data[i] != '\n')
                buf_putc(out, piece->text.data[i]);
        outline_into(out, &piece->inner);
        buf_puts(out, piece->kind != PIECE_HTML ? "}" : "");
    }
}

static const char *outline(const char *body) {
    Buf out = {0};
    outline_into(&out, &parse_body(body)->body);
    assert_int_equal(diags.errors, 0);
    return buf_finish(&out, arena);
}

static void assert_error(int line, const char *words) {
    assert_true(diags.errors > 0);
    const Diag *first = diags.list.items;
    while (first->severity != DIAG_ERROR)
        first++;
    assert_contains(first->message, words);
    assert_int_equal(first->where.line, line);
}

static void assert_one_warning(int line, const char *words) {
    assert_int_equal(diags.errors, 0);
    assert_int_equal(diags.warnings, 1);
    assert_contains(diags.list.items[0].message, words);
    assert_int_equal(diags.list.items[0].where.line, line);
}

static void sentences_in_front_matter_are_taken_whole(void **state) {
    (void)state;
    assert_string_equal(parse_card("title: What is #pragma unroll?")->title, "What is #pragma unroll?");
    assert_string_equal(parse_card("Title: Warps: what's in one?")->title, "Warps: what's in one?");
    assert_string_equal(parse_card("title:\u00A0In 5\u00A0ms")->title, "In 5\u00A0ms");
    assert_string_equal(parse_card("title: T\nterm: #pragma unroll")->term, "#pragma unroll");
    assert_string_equal(parse_card("title: T\nsummary: One: two\n  three #4")->summary, "One: two three #4");
    assert_string_equal(parse_card("title: T\nsummary:\n  `a` is: b")->summary_html, "<code>a</code> is: b");
    assert_string_equal(parse_card("title: \"Fast\" math: is it?")->title, "\"Fast\" math: is it?");
    assert_string_equal(parse_card("title: 'It''s' # a comment")->title, "It's");
    assert_string_equal(parse_card("title: T\nsummary: >50% of it")->summary, ">50% of it");
    assert_string_equal(parse_card("title: T\nsummary: >- # folded\n  One: two")->summary, "One: two");
    assert_string_equal(parse_body("```measure t\ncaption: With #pragma: `a`\n```")
                            ->blocks.items[0]
                            .caption.items[0]
                            .text.data,
                        "With #pragma: <code>a</code>\n");
    assert_string_equal(parse_card("title: \"Quoted: yes\" # a comment")->title, "Quoted: yes");
    const Entry *entry =
        parse("---\ntitle: T\nsources:\n- title: Guide: part #2\n  url: https://a.example/#x\n"
              "- {title: 'B', url: 'https://b.example/',\n   for: this}\n---\n");
    assert_int_equal(diags.list.count, 0);
    assert_string_equal(entry->sources.items[0].title, "Guide: part #2");
    assert_string_equal(entry->sources.items[0].url, "https://a.example/#x");
    assert_string_equal(entry->sources.items[1].note.items[0].text.data, "this\n");
}

static void a_title_is_text_but_for_code_spans(void **state) {
    (void)state;
    assert_string_equal(parse_card("title: __shared__ <b> *x* `a<b>`")->title, "__shared__ <b> *x* a<b>");
    assert_int_equal(diags.list.count, 0);
}

static void a_summary_never_opens_a_block(void **state) {
    (void)state;
    const char *lines[] = {"1. one *a*", "# one *a*",    "- one *a*",
                           "> one *a*",  "[x]: one *a*", "``` one *a*"};
    for (size_t i = 0; i < COUNT(lines); i++) {
        const Card *card = parse_card(arena_printf(arena, "title: T\nsummary: '%s'", lines[i]));
        assert_string_equal(card->summary, arena_printf(arena, "%.*sa", (int)strlen(lines[i]) - 3, lines[i]));
    }
}

static void what_is_ambiguous_in_front_matter_is_an_error(void **state) {
    (void)state;
    const struct {
        const char *text, *words;
        int line;
    } cases[] = {
        {"# Heading\n", "must start with front matter", 1},
        {"\n---\ntitle: T\n", "never closed", 2},
        {"---\nterm: T\n---\n", "no `title`", 2},
        {"---\ntitle: A\ntitle: B\n---\n", "duplicate key `title`", 3},
        {"---\ntitle: A\nseen-in: []\nSeen_In: []\n---\n", "duplicate key `seen_in`", 4},
        {"---\ntitle: A\n---\ncaf\xE9\n", "not UTF-8", 4},
        {"---\ntitle: A\nterm: \033[1mB\n---\n", "invisible character U+001B", 3},
        {"---\ntitle: A\n  draft: true\n---\n", "is indented", 3},
        {"---\ntitle: A: B\n  draft: true\n---\n", "is indented", 3},
        {"---\ntitle: A\ndraft:true\nterm: B\n---\n", "not of the form `key: value`", 3},
        {"---\ntitle: 'Tis\nterm: B\n---\n", "quote is never closed", 2},
        {"---\ntitle: A\n---\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> b\n", "merge conflict", 4},
        {"---\ntitle: A\n---\na <<<<<<< b\n<<<\n<<<<<<< HEAD\na\n>>>>>>> b\n", "merge conflict", 6},
        {"---\ntitle: A [b](claim: \"false\")\n---\n", "plain text", 2},
        {"---\ntitle: A\nterm: `{lua} 1` B\n---\n", "plain text", 3},
        {"---\ntitle: A\nsources:\n  - title: In `{lua} 1` ms\n---\n", "plain text", 4},
        {"---\ntitle: A\ndraft: maybe\n---\n", "true or false", 3},
        {"---\ntitle: A\naliases:\n  - #pragma unroll\n---\n", "is empty", 4},
        {"---\ntitle: A\nsources:\n  - {title: Loops, unrolled}\n---\n", "comma", 4},
        {"---\ntitle: A\nsources:\n  - {title: B, checked: 01/03/2026}\n---\n", "ambiguous", 4},
        {"---\ntitle: A\nx: {call: k(a, n, n, b)}\n---\n", "a comma cuts", 3},
        {"---\ntitle: A\nx: {n:5}\n---\n", "space after its colon", 3},
        {"---\ntitle: A\u2028B\nx: [\n---\n", "not valid YAML", 3},
        {"---\ntitle: A\na: &a [1,1,1,1,1,1,1,1,1,1]\nb: &b [*a,*a,*a,*a,*a,*a,*a,*a,*a,*a]\n"
         "c: &c [*b,*b,*b,*b,*b,*b,*b,*b,*b,*b]\nd: [*c,*c,*c,*c,*c,*c,*c,*c,*c,*c]\n---\n",
         "aliases pass the limit", 6},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        parse(cases[i].text);
        assert_error(cases[i].line, cases[i].words);
    }
}

static void the_hint_for_bad_yaml_fits_the_character_at_fault(void **state) {
    (void)state;
    parse("---\ntitle: µ\nx: {out: f32[n]}\n---\n");
    assert_contains(diags.list.items[0].hint, "square brackets");
    parse("---\ntitle: µ\nx:\n\t- a\n---\n");
    assert_string_equal(diags.list.items[0].hint, "indent with spaces, not tabs");
}

static void unknown_keys_are_kept_and_near_misses_warned_of(void **state) {
    (void)state;
    const Entry *entry = parse("---\ntitle: T\nDifficulty: hard\nsumary: x\n---\n");
    assert_string_equal(yaml_get(entry->extra, "difficulty")->text, "hard");
    assert_int_equal(diags.list.count, 1);
    assert_contains(diags.list.items[0].hint, "`summary`");
}

static void prose_is_cut_at_what_later_stages_fill_in(void **state) {
    (void)state;
    assert_string_equal(outline("A [b `{lua} 1`](claim: \"true\") *[c](d.md)* `{other} e`"),
                        "<p>A {claim:b {value:}} <em>{link:c}</em> <code>{other} e</code></p>");
    assert_string_equal(outline("![A [b](c.md)](x.png)"), "{image!:A {link:b}}");
    assert_string_equal(outline("## H\n```measure t\nrows: {}\n```\n```lua\n`{lua} 1`\n```"),
                        "{heading!:H}{table!:}{code!:`{lua} 1`}");
    assert_contains(outline("| a |\n|---|\n| [b](claim: \"x \\| y\") $c$ |"), "<td>{claim:b} {math:c}</td>");
}

static void math_keeps_its_tex_and_prices_stay_text(void **state) {
    (void)state;
    assert_string_equal(outline("$(d)_{j} x_{k}$ and $a*b*c \\{$"),
                        "<p>{math:(d)_{j} x_{k}} and {math:a*b*c \\{}</p>");
    assert_string_equal(outline("costs $5 or $6"), "<p>costs $5 or $6</p>");
    assert_string_equal(outline("from $5-$6 and `$y$`"), "<p>from $5-$6 and <code>$y$</code></p>");
    assert_string_equal(outline("\\$x$"), "<p>$x$</p>");
    assert_string_equal(outline("$$\na_1 + b_1\n$$"), "<p>{math!:a_1 + b_1}</p>");
    assert_string_equal(outline("5~7 and 8~9 ~~no~~"), "<p>5~7 and 8~9 <del>no</del></p>");
}

static void code_that_markdown_would_eat_is_kept_with_a_warning(void **state) {
    (void)state;
    assert_string_equal(outline("__constant__ vector<float> __bold__ <!-- hidden -->"),
                        "<p>__constant__ vector&lt;float&gt; <strong>bold</strong> </p>");
    assert_int_equal(diags.warnings, 2);
}

static void a_mistyped_claim_value_or_fence_is_an_error(void **state) {
    (void)state;
    const char *cases[][2] = {
        {"[fast](claim:\"t.a.ms < 1\")", "claim is mistyped"},
        {"[fast](claim:t.a.ms<1)", "claim is mistyped"},
        {"[fast](claim: \u201Ct.a.ms < 1\u201D)", "claim is mistyped"},
        {"[fast](claim: \"t[\"a\"] < 1\")", "claim is mistyped"},
        {"[fast] (claim: \"true\")", "claim is mistyped"},
        {"[fast](claim \"true\")", "claim is mistyped"},
        {"[fast](cliam: \"true\")", "claim is mistyped"},
        {"[fast](claim: \"\")", "claim is mistyped"},
        {"[a [b](c.md) d](claim: \"true\")", "claim is mistyped"},
        {"[fast](claim: \"a *b* c", "claim is mistyped"},
        {"[fast](clam:\"a < b\")", "claim is mistyped"},
        {"[fast]{claim: \"true\"}", "claim is mistyped"},
        {"[fast][claim: \"true\"]", "claim is mistyped"},
        {"[a](b.md \"`{lua} 1`\")", "plain text"},
        {"```cuda\nint a;\n\n[fast](claim: \"false\")", "fence is not closed"},
        {"```cuda\nint a;\n\n```measure t\nrows: {}\n```", "fence is not closed"},
        {"`a [fast](claim: \"false\") and `b`", "backtick has no partner"},
        {"{lua} t.a.ms", "live value is mistyped"},
        {"```mesure t\nrows: {}\n```", "mistyped `measure`"},
        {"```measure\nrows: {}\n```", "mistyped `measure`"},
        {"```{measure} t\nrows: {}\n```", "mistyped `measure`"},
        {"```yaml measure t\nrows: {}\n```", "mistyped `measure`"},
        {"``measure t\nrows: {}\n``", "mistyped `measure`"},
        {"    ```measure t\n    rows: {}\n    ```", "mistyped `measure`"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        const Entry *entry = parse_body(arena_printf(arena, "Text.\n\n%s", cases[i][0]));
        EACH (piece, entry->body)
            assert_true(piece->kind != PIECE_HTML || piece->text.data);
        assert_error(6, cases[i][1]);
    }
    parse_body("| a |\n|---|\n| [b | c](claim: \"true\") |");
    assert_error(6, "more cells");
    parse_body("```\nmeasure t\nrows: {}\n```");
    assert_error(5, "mistyped `measure`");
    parse_body("```measure t\nrows:\n  a: {kernel: k, title: 'In `{lua} 1` ms'}\n```");
    assert_error(6, "plain text");
}

static void words_that_markdown_would_lose_or_misplace_draw_a_warning(void **state) {
    (void)state;
    const struct {
        const char *body, *words;
        int line;
    } cases[] = {
        {"a[^1]\n\n[^1]: One.\n\n[^2]: Two.", "footnote is left out", 8},
        {"a[^1]\n\n[^1]: One.\n\n[^1]: Again.", "footnote is left out", 8},
        {"| a | b |\n|-|-|\n| c | `d|e` |", "more cells", 6},
        {"```c\nint a;\n\nWords.", "fence is not closed", 4},
        {"```c\nint a;\n\nWords.\n\n```c\nint b;\n```", "fence is not closed", 4},
        {"One\n![die](Pasted image.png)", "as a link or image", 5},
        {"See ![[die.png]].", "double brackets", 4},
        {"Words <!-- try --frozen -->", "readers will see it", 4},
        {"<!-- mine --> Words", "starts with a comment", 4},
        {"$$\na\n- b", "not part of a formula", 4},
        {"`{lau} t.a.ms`", "looks like a live value", 4},
        {"`{{lua}} t.a.ms`", "looks like a live value", 4},
        {"```measure t\nrows:\n  a:\n    title: With #pragma unroll\n```",
         "takes `#pragma unroll` for a comment", 7},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        parse_body(cases[i].body);
        assert_one_warning(cases[i].line, cases[i].words);
    }
    assert_string_equal(outline("<!-- mine --> Words <!-- too -->"), "<p>Words</p>");
}

static void markdown_that_is_meant_draws_no_warning(void **state) {
    (void)state;
    const char *bodies[] = {
        "a[^1]\n\n> [^1]: One.",
        "> | a | b |\n> |-|-|\n> | c \\| d | e | |\n> f | g",
        "````markdown\n```measure t\n```\n````\n\n- ```c\n  a\n\n  ```\n\n> ~~~\n> ```c\n> ~~~\n\n```\n```",
        "f[i](x, y), [[1, 2], [3, 4]], \\$\\$, `{lua}` and `(launch) a`",
        "<!-- one --> <!-- [two](claim: \"false\") -->",
        "`{lua}\u00A01`",
    };
    for (size_t i = 0; i < COUNT(bodies); i++) {
        parse_body(bodies[i]);
        assert_int_equal(diags.list.count, 0);
    }
}

static void front_matter_that_is_not_taken_as_meant_draws_a_warning(void **state) {
    (void)state;
    const char *cases[][2] = {
        {"aliases: unroll, #pragma unroll", "takes `#pragma unroll` for a comment"},
        {"sources: Guide #2", "takes `#2` for a comment"},
        {"term: Warp  # keep it short", "part of the text"},
        {"sources: ['Guide, https://a.example/']", "makes no link"},
        {"order: 0", "passed over"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        parse_card(arena_printf(arena, "title: T\n%s", cases[i][0]));
        assert_one_warning(3, cases[i][1]);
    }
    parse_card("title: T\naliases: [a, \"b #c\"] # names\nsources:\n  #- none yet");
    assert_int_equal(diags.list.count, 0);
}

static void markdown_that_nests_too_deeply_is_refused_and_left_out(void **state) {
    (void)state;
    Buf text = {0};
    prose_text(
        &text,
        &parse_body(arena_printf(arena, "%s $a$", (char *)memset(arena_alloc(arena, 100), '>', 99)))->body,
        NULL);
    assert_error(4, "deeper than the limit");
    assert_null(text_find_invalid(buf_slice(&text)));
    buf_free(&text);
}

static void inline_things_know_their_line_and_column(void **state) {
    (void)state;
    const Entry *entry =
        parse_body("> One\n> µ `{lua} a` and\n> [b](c.md) `{lua} a`\n\n- ```measure t\n  rows: x\n  ```");
    assert_int_equal(entry->expressions.items[0].where.line, 5);
    assert_int_equal(entry->expressions.items[0].where.column, 6);
    assert_int_equal(entry->links.items[0].where.line, 6);
    assert_int_equal(entry->expressions.items[1].where.column, 14);
    assert_int_equal(yaml_get(entry->blocks.items[0].yaml, "rows")->where.line, 9);
    assert_int_equal(yaml_get(entry->blocks.items[0].yaml, "rows")->where.column, 9);
}

static void links_are_classified_by_where_they_lead(void **state) {
    (void)state;
    const struct {
        const char *markdown;
        LinkKind kind;
        const char *target;
    } cases[] = {
        {"[x](two.md#a)", LINK_PAGE, "part/two"},
        {"[x](/a/b/)", LINK_PAGE, "a/b"},
        {"[x](../a%20b)", LINK_PAGE, "a b"},
        {"[x](/cuda-12.4)", LINK_PAGE, "cuda-12.4"},
        {"[x](#a)", LINK_PAGE, "part/one"},
        {"[x](/)", LINK_PAGE, ""},
        {"![x](picture.svg)", LINK_FILE, "entries/part/picture.svg"},
        {"www.example.org", LINK_EXTERNAL, "http://www.example.org"},
        {"[x](javascript:alert(1))", LINK_BROKEN, "not an http"},
        {"![x](themed-image://a.svg)", LINK_BROKEN, "not an http"},
        {"[x](//example.org)", LINK_BROKEN, "not an http"},
        {"![x](../../site/site.yaml)", LINK_BROKEN, "outside entries/"},
        {"![x](%2E%2E/%2E%2E/a.png)", LINK_BROKEN, "outside entries/"},
        {"![x](gone.png)", LINK_BROKEN, "no file entries/part/gone.png"},
        {"![x](two.md)", LINK_BROKEN, "not to an image"},
        {"[x](/_records/sources.json)", LINK_BROKEN, "never copied"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        const Link *link = parse_body(cases[i].markdown)->links.items;
        assert_int_equal(link->kind, cases[i].kind);
        if (link->kind == LINK_BROKEN)
            assert_contains(link->target, cases[i].target);
        else
            assert_string_equal(link->target, cases[i].target);
    }
}

static void headings_get_distinct_ids(void **state) {
    (void)state;
    const Entry *entry =
        parse_body("## What's `a_b` & Ü?\n## Same\n## Same\n## Same-1\n## ???\n## Big[^1]\n\n[^1]: Note.");
    const char *ids[] = {"whats-a_b--ü", "same", "same-1", "same-1-1", "section", "big"};
    for (size_t i = 0; i < COUNT(ids); i++)
        assert_string_equal(entry->headings.items[i].id, ids[i]);
}

static void the_sealed_digest_ignores_only_the_seal_and_draft(void **state) {
    (void)state;
    Digest plain = parse("---\ntitle: T\nseal: x\n---\nBody\n")->sealed_digest;
    const char *alike = "\xEF\xBB\xBF\r\n--- \r\ndraft: true\r\nseal:\r\n  a: b\r\ntitle: T\r\n---\r\nBody";
    assert_string_equal(parse(alike)->sealed_digest.hex, plain.hex);
    assert_string_not_equal(parse("---\ntitle: T\nseal: x\n---\nBody.\n")->sealed_digest.hex, plain.hex);
    assert_string_not_equal(parse("---\nseal: |\n  x\ntitle: U\n---\nBody\n")->sealed_digest.hex,
                            parse("---\nseal: |\n  x\ntitle: V\n---\nBody\n")->sealed_digest.hex);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sentences_in_front_matter_are_taken_whole),
        cmocka_unit_test(a_title_is_text_but_for_code_spans),
        cmocka_unit_test(a_summary_never_opens_a_block),
        cmocka_unit_test(what_is_ambiguous_in_front_matter_is_an_error),
        cmocka_unit_test(the_hint_for_bad_yaml_fits_the_character_at_fault),
        cmocka_unit_test(unknown_keys_are_kept_and_near_misses_warned_of),
        cmocka_unit_test(prose_is_cut_at_what_later_stages_fill_in),
        cmocka_unit_test(math_keeps_its_tex_and_prices_stay_text),
        cmocka_unit_test(code_that_markdown_would_eat_is_kept_with_a_warning),
        cmocka_unit_test(a_mistyped_claim_value_or_fence_is_an_error),
        cmocka_unit_test(words_that_markdown_would_lose_or_misplace_draw_a_warning),
        cmocka_unit_test(markdown_that_is_meant_draws_no_warning),
        cmocka_unit_test(front_matter_that_is_not_taken_as_meant_draws_a_warning),
        cmocka_unit_test(markdown_that_nests_too_deeply_is_refused_and_left_out),
        cmocka_unit_test(inline_things_know_their_line_and_column),
        cmocka_unit_test(links_are_classified_by_where_they_lead),
        cmocka_unit_test(headings_get_distinct_ids),
        cmocka_unit_test(the_sealed_digest_ignores_only_the_seal_and_draft),
    };
    arena = arena_new();
    diags.arena = arena;
    const char *folder = folder_make_temporary(arena);
    if (chdir(folder) != 0 || file_write("entries/part/picture.svg", slice("<svg/>")) != 0)
        return 1;
    project = project_open(&diags);
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    project_close(project);
    tree_remove(folder);
    arena_free(arena);
    return failed;
}
