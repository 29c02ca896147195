/* Markdown to prose.
 *
 * Each node that a later stage must fill in is replaced by a pair of marks, bytes that UTF-8 never uses, and
 * noted as a piece. cmark renders the tree, and cutting its HTML at the marks gives the prose. */
#include "content/converter.h"

#include "base/scan.h"

#include <cmark-gfm-core-extensions.h>
#include <strings.h>

enum { DEEPEST_MARKDOWN = 64 };

void converter_enter_block(Converter *converter, cmark_node *block) {
    locator_enter(&converter->locator, cmark_node_get_start_line(block), cmark_node_get_end_line(block));
    converter->quoted_expression = false;
}

/* cmark has removed backslashes from the text, so a warning counts only if its sign is in the source. */
void converter_report(Converter *converter, Lint lint) {
    if (!lint)
        return;
    const LintRule *rule = &lint_rules[lint];
    Locator before = converter->locator;
    Where where = locate(&converter->locator, rule->near);
    if (rule->severity == DIAG_ERROR || !*rule->near || converter->locator.cursor != before.cursor)
        report_lint(converter->reader, lint, where);
    if (rule->severity == DIAG_ERROR)
        converter->expressions_seen++;
    else
        converter->locator = before;
}

size_t converter_add_piece(Converter *converter, Piece piece) {
    PUSH(converter->reader->scratch, &converter->pieces, piece);
    return converter->pieces.count - 1;
}

static cmark_node *new_literal(cmark_node *neighbour, const char *text) {
    bool block = (cmark_node_get_type(neighbour) & CMARK_NODE_TYPE_MASK) == CMARK_NODE_TYPE_BLOCK;
    cmark_node *node = commonmark_node(block ? CMARK_NODE_CUSTOM_BLOCK : CMARK_NODE_TEXT);
    if (block)
        cmark_node_set_on_enter(node, text);
    else
        cmark_node_set_literal(node, text);
    return node;
}

/* Replaces a node by its children between two texts. A block becomes a custom block; an inline node becomes
 * plain text nodes, since a table's cell accepts no custom inline.
 */
static void unwrap(cmark_node *node, const char *before, const char *after) {
    cmark_node *first = new_literal(node, before), *child;
    cmark_node_insert_before(node, first);
    if (cmark_node_get_type(first) == CMARK_NODE_CUSTOM_BLOCK) {
        cmark_node_set_on_exit(first, after);
        while ((child = cmark_node_first_child(node)))
            cmark_node_append_child(first, child);
    } else {
        while ((child = cmark_node_first_child(node)))
            cmark_node_insert_before(node, child);
        cmark_node_insert_before(node, new_literal(node, after));
    }
    cmark_node_unlink(node);
}

void mark_piece(cmark_node *node) {
    unwrap(node, MARK_OPEN, MARK_CLOSE);
}

static void visit(Converter *converter, cmark_node *node, int depth);

static void visit_children(Converter *converter, cmark_node *node, int depth) {
    if (depth > DEEPEST_MARKDOWN) {
        if (!converter->too_deep)
            diag_error(converter->reader->diags, locate(&converter->locator, ""),
                       "Markdown nests deeper than the limit of %d", DEEPEST_MARKDOWN);
        converter->too_deep = true;
        while (cmark_node_first_child(node))
            cmark_node_unlink(cmark_node_first_child(node));
        return;
    }
    for (cmark_node *child = cmark_node_first_child(node), *next; child; child = next) {
        next = cmark_node_next(child);
        visit(converter, child, depth + 1);
    }
}

static size_t add_expression(Converter *converter, const char *code, bool claim, Where where) {
    EntryReader *reader = converter->reader;
    Expression expression = {slice_copy(reader->arena, slice_trim(slice(code))), claim, NULL, where};
    PUSH(reader->arena, &reader->entry->expressions, expression);
    converter->expressions_seen++;
    return reader->entry->expressions.count - 1;
}

static Slice keep_text(Converter *converter, const char *text) {
    return slice(arena_strdup(converter->reader->arena, text));
}

/* Every lint of text needs one of these signs. Looking for them first saves 5% of a build's instructions. */
static void visit_text(Converter *converter, cmark_node *node) {
    const char *text = cmark_node_get_literal(node);
    if (!strpbrk(text, "([{`'~<$"))
        return;
    if (converter->form == PROSE_TITLE) {
        converter_report(converter, lint_plain_field(text));
        return;
    }
    Lint lint = lint_syntax_in_text(text);
    if (!lint && converter->quoted_expression && strchr(text, '`'))
        lint = LINT_BACKTICK;
    converter_report(
        converter,
        lint ? lint
             : lint_markup_in_text(text, cmark_node_get_type(cmark_node_previous(node)) == CMARK_NODE_CODE));
}

void converter_add_math(Converter *converter, const char *tex, bool display) {
    const char *fault = tex_fault(converter->reader->scratch, tex, display);
    Locator locator = converter->locator;
    if (fault)
        diag_warning(converter->reader->diags,
                     locate(&locator, arena_copy(converter->reader->scratch, skip_spaces(tex),
                                                 strcspn(skip_spaces(tex), "\n"))),
                     "this formula will not be typeset as written: %s", fault);
    converter_add_piece(converter, (Piece){PIECE_MATH, display, .text = keep_text(converter, tex)});
}

static void visit_code_span(Converter *converter, cmark_node *node) {
    const char *text = cmark_node_get_literal(node), *code = live_value_code(text);
    if (*text == MARK_INLINE_MATH || *text == MARK_DISPLAY_MATH) {
        converter_report(converter, strstr(text, "](claim") ? LINT_CLAIM : LINT_NONE);
        converter_add_math(converter, text + 1, *text == MARK_DISPLAY_MATH);
    } else if (code) {
        size_t index = add_expression(converter, code, false, locate(&converter->locator, "{lua}"));
        converter_add_piece(converter, (Piece){PIECE_VALUE, .index = index});
    } else {
        converter_report(converter, lint_code_span(text));
        size_t quoted = count_expressions(slice(text));
        converter->expressions_seen += quoted;
        converter->quoted_expression |= quoted > 0;
        return;
    }
    mark_piece(node);
}

static void visit_link(Converter *converter, cmark_node *node, bool image, int depth) {
    EntryReader *reader = converter->reader;
    const char *url = cmark_node_get_url(node), *title = cmark_node_get_title(node);
    SyntaxMatch claim = link_is_claim(reader->scratch, url, title);
    size_t piece = converter_add_piece(converter, (Piece){.kind = image ? PIECE_IMAGE : PIECE_LINK});
    visit_children(converter, node, depth);
    size_t index = 0;
    if (claim == MATCH_NONE) {
        index = read_link(reader, url, image, locate(&converter->locator, url));
        converter_report(converter, lint_plain_field(title));
        converter->pieces.items[piece].label = *title ? keep_text(converter, title).data : NULL;
    } else if (claim == MATCH_EXACT && !image) {
        index = add_expression(converter, title, true, locate(&converter->locator, url));
        converter->pieces.items[piece].kind = PIECE_CLAIM;
    } else {
        converter_report(converter, LINT_CLAIM);
        converter->pieces.items[piece] = (Piece){PIECE_HTML, .text = slice("")};
    }
    converter->pieces.items[piece].index = index;
    mark_piece(node);
}

/* For the lints that need backslashes, which cmark's text has lost. */
static void lint_source(Converter *converter, cmark_node *block) {
    Slice source =
        locator_lines(&converter->locator, cmark_node_get_start_line(block), cmark_node_get_end_line(block));
    converter_report(converter, lint_paragraph(slice_copy(converter->reader->scratch, source)));
}

static void visit_paragraph(Converter *converter, cmark_node *node, int depth) {
    cmark_node *only = cmark_node_first_child(node);
    bool figure = only && !cmark_node_next(only) && cmark_node_get_type(only) == CMARK_NODE_IMAGE;
    size_t first = converter->pieces.count;
    converter_enter_block(converter, node);
    if (converter->form != PROSE_TITLE)
        lint_source(converter, node);
    visit_children(converter, node, depth);
    if (converter->form != PROSE_BODY) {
        unwrap(node, "", "");
    } else if (figure && first < converter->pieces.count) {
        converter->pieces.items[first].block = true;
        unwrap(node, "", "");
    }
}

static const char *literal_of(cmark_node *node) {
    return cmark_node_get_type(node) == CMARK_NODE_TEXT ? cmark_node_get_literal(node) : "";
}

static bool touches_word(cmark_node *node) {
    const char *before = literal_of(cmark_node_previous(node));
    return (*before && is_word_character(before[strlen(before) - 1])) ||
           is_word_character(*literal_of(cmark_node_next(node)));
}

/* One tilde strikes through as two do, but not in `~5 or 3~4` or `x~i~`. Only the columns tell how many there
 * were. */
static void visit_strikethrough(Converter *converter, cmark_node *node, int depth) {
    bool single =
        cmark_node_get_start_column(cmark_node_first_child(node)) - cmark_node_get_start_column(node) == 1;
    bool as_typed = single && touches_word(node);
    visit_children(converter, node, depth);
    if (as_typed)
        unwrap(node, "~", "~");
}

static void visit_emphasis(Converter *converter, cmark_node *node, int depth) {
    cmark_node *only = cmark_node_first_child(node);
    const char *word = only && !cmark_node_next(only) ? cmark_node_get_literal(only) : NULL;
    bool product = is_inside_word(literal_of(cmark_node_previous(node)), literal_of(cmark_node_next(node)));
    converter_report(converter, product ? LINT_PRODUCT : LINT_NONE);
    if (word && is_cuda_qualifier(word)) {
        const char *typed = arena_printf(converter->reader->scratch, "__%s__", word),
                   *before = converter->locator.cursor;
        Where where = locate(&converter->locator, typed);
        if (converter->locator.cursor != before) {
            diag_warning(converter->reader->diags, where, "Markdown reads `%s` as bold; it is shown as typed",
                         typed);
            diag_hint(converter->reader->diags, "put it between backticks");
            unwrap(node, "__", "__");
            return;
        }
    }
    visit_children(converter, node, depth);
}

/* GitHub's alerts: a quotation whose first line is `[!NOTE]` or the like, and nothing else. */
static void visit_quotation(Converter *converter, cmark_node *node, int depth) {
    static const char *const kinds[] = {"note", "tip", "important", "warning", "caution"};
    cmark_node *paragraph = cmark_node_first_child(node), *first = cmark_node_first_child(paragraph),
               *next = cmark_node_next(first);
    const char *text = literal_of(first), *kind = NULL;
    bool alone = !next || cmark_node_get_type(next) == CMARK_NODE_SOFTBREAK ||
                 cmark_node_get_type(next) == CMARK_NODE_LINEBREAK;
    converter_enter_block(converter, node);
    Slice line = locator_line(&converter->locator);
    bool marked = starts_with(text, "[!") && text[2 + word_length(text + 2)] == ']' &&
                  !memmem(line.data, line.size, "\\[", 2);
    for (size_t i = 0; marked && alone && i < COUNT(kinds); i++)
        if (strcasecmp(text, arena_printf(converter->reader->scratch, "[!%s]", kinds[i])) == 0)
            kind = kinds[i];
    converter_report(converter, marked && !kind ? LINT_ALERT : LINT_NONE);
    if (kind) {
        cmark_node_unlink(next ? next : paragraph);
        cmark_node_unlink(first);
        converter_add_piece(converter, (Piece){PIECE_ALERT, true, .label = kind});
    }
    visit_children(converter, node, depth);
    if (kind)
        mark_piece(node);
}

/* cmark drops the cells that a row has beyond its header's, unseen. */
static void visit_table(Converter *converter, cmark_node *table, int depth) {
    int columns = cmark_gfm_extensions_get_table_columns(table);
    converter_add_piece(converter, (Piece){PIECE_PLAIN_TABLE, .block = true});
    for (cmark_node *row = cmark_node_first_child(table); row; row = cmark_node_next(row)) {
        converter_enter_block(converter, row);
        lint_source(converter, row);
        Slice line = locator_line(&converter->locator);
        size_t expected = converter->expressions_seen + count_expressions(line);
        visit_children(converter, row, depth + 1);
        if (row != cmark_node_first_child(table))
            converter_report(converter, converter->expressions_seen < expected ? LINT_LOST_EXPRESSION
                                                                               : lint_row(line, columns));
    }
    cmark_node_insert_before(table, new_literal(table, MARK_OPEN));
    cmark_node_insert_after(table, new_literal(table, MARK_CLOSE));
}

static void visit(Converter *converter, cmark_node *node, int depth) {
    cmark_node_type type = cmark_node_get_type(node);
    switch (type) {
    case CMARK_NODE_TEXT:
        visit_text(converter, node);
        return;
    case CMARK_NODE_SOFTBREAK:
        return;
    case CMARK_NODE_CODE:
        visit_code_span(converter, node);
        return;
    case CMARK_NODE_LINK:
    case CMARK_NODE_IMAGE:
        visit_link(converter, node, type == CMARK_NODE_IMAGE, depth);
        return;
    case CMARK_NODE_EMPH:
    case CMARK_NODE_STRONG:
        visit_emphasis(converter, node, depth);
        return;
    case CMARK_NODE_HTML_INLINE:
    case CMARK_NODE_HTML_BLOCK:
        convert_html(converter, node, type == CMARK_NODE_HTML_BLOCK);
        return;
    case CMARK_NODE_PARAGRAPH:
        visit_paragraph(converter, node, depth);
        return;
    case CMARK_NODE_BLOCK_QUOTE:
        visit_quotation(converter, node, depth);
        return;
    case CMARK_NODE_CODE_BLOCK:
        convert_code_block(converter, node);
        return;
    case CMARK_NODE_HEADING:
        converter_enter_block(converter, node);
        lint_source(converter, node);
        converter_add_piece(
            converter, (Piece){PIECE_HEADING, true, .index = (size_t)cmark_node_get_heading_level(node)});
        visit_children(converter, node, depth);
        mark_piece(node);
        return;
    default:
        if (same(cmark_node_get_type_string(node), "table"))
            visit_table(converter, node, depth);
        else if (same(cmark_node_get_type_string(node), "strikethrough"))
            visit_strikethrough(converter, node, depth);
        else if (cmark_node_first_child(node))
            visit_children(converter, node, depth);
    }
}

static void rewrite(const Document *document, void *context) {
    Converter *converter = context;
    visit_children(converter, document->root, 0);
    EACH (line, document->lost_footnotes) {
        locator_enter(&converter->locator, *line, *line);
        converter_report(converter, LINT_UNUSED_FOOTNOTE);
    }
}

Prose read_prose(EntryReader *reader, Slice text, Where start, ProseForm form) {
    Converter converter = {reader, form, .locator = locator_make(reader->scratch, text, start)};
    const char *html = commonmark_convert(reader->scratch, text, rewrite, &converter);
    if (!html) {
        diag_error(reader->diags, start, "this Markdown needs more than the limit of %d MiB to parse",
                   COMMONMARK_MEMORY >> 20);
        diag_hint(reader->diags, "look for a very wide table, or very long or deeply nested Markdown");
        reader->entry->expressions.count = 0; /* some have no words */
        return (Prose){0};
    }
    return cut_prose(reader, arena_strdup(reader->arena, html), converter.pieces.items, form != PROSE_BODY);
}
