#include "content/commonmark.h"

#include "base/scan.h"

#include <cmark-gfm-core-extensions.h>
#include <cmark-gfm/chunk.h>
#include <cmark-gfm/parser.h>
#include <ctype.h>
#include <pthread.h>
#include <setjmp.h>

/* cmark allocates from an arena, so that a document over the limit can be abandoned with `longjmp`. Its
 * allocator takes no context, so the budget is per thread. */
typedef struct {
    Arena *arena;
    size_t used;
    jmp_buf exhausted;
} Budget;

static _Thread_local Budget *budget;

/* Each block follows its size, which `reallocate` needs. */
static void *take(size_t bytes) {
    budget->used += sizeof bytes + bytes;
    if (budget->used > COMMONMARK_MEMORY)
        longjmp(budget->exhausted, 1);
    size_t *block = arena_take(budget->arena, sizeof bytes + bytes);
    *block = bytes;
    return block + 1;
}

static void *allocate(size_t count, size_t size) {
    return memset(take(count * size), 0, count * size);
}

static void *reallocate(void *memory, size_t size) {
    size_t had = memory ? ((size_t *)memory)[-1] : 0;
    if (memory && size <= had)
        return memory;
    void *larger = take(size);
    return memory ? memcpy(larger, memory, had) : larger;
}

static void release(void *memory) {
    (void)memory;
}

static cmark_mem allocator = {allocate, reallocate, release};

cmark_node *commonmark_node(cmark_node_type type) {
    return cmark_node_new_with_mem(type, &allocator);
}

/* The next `$`, or `$$`, that is not escaped; NULL if a code span or the end comes first. */
static const char *find_dollar(const char *c, const char *end, bool doubled) {
    for (; c < end && *c != '`'; c += *c == '\\' && c + 1 < end ? 2 : 1)
        if (*c == '$' && (!doubled || (c + 1 < end && c[1] == '$')))
            return c;
    return NULL;
}

/* Whether the text between two signs is the start of a shell's `$TOOLS/bin:$PATH` or `${A}${B}`. */
static bool is_shell_text(Slice inside, char after, char after_next) {
    bool variables = (name_length(inside.data) || strchr("{(", inside.data[0])) && after &&
                     (isalpha((unsigned char)after) || strchr("_{(", after));
    bool capitals =
        inside.size > 1 && isupper((unsigned char)inside.data[1]) && isupper((unsigned char)after_next);
    return variables && !memchr(inside.data, '\\', inside.size) &&
           (capitals || strchr("/:=,;._-\"", inside.data[inside.size - 1]));
}

/* The TeX of a formula that starts at `*cursor`, which then moves past it; or nothing. The forms are `$$…$$`,
 * GitHub's $`…`$, and `$…$` with no space inside either sign and no digit after the second, unlike prices. */
static Slice scan_math(const char **cursor, const char *end) {
    bool display = *cursor + 1 < end && (*cursor)[1] == '$',
         quoted = *cursor + 1 < end && (*cursor)[1] == '`';
    const char *start = *cursor + 1 + (display || quoted);
    const char *close = quoted ? memchr(start, '`', (size_t)(end - start)) : find_dollar(start, end, display);
    if (!close || close == start)
        return (Slice){0};
    Slice tex = {start, (size_t)(close - start)};
    char after = (char)(close + 1 < end ? close[1] : '\0'),
         after_next = (char)(close + 2 < end ? close[2] : '\0');
    if (display || quoted ? after != '$'
                          : slice_trim(tex).size < tex.size || isdigit((unsigned char)after) ||
                                is_shell_text(tex, after, after_next))
        return (Slice){0};
    *cursor = close + 1 + (display || quoted);
    return tex;
}

static cmark_node *match_math(cmark_syntax_extension *extension, cmark_parser *document, cmark_node *parent,
                              unsigned char character, cmark_inline_parser *parser) {
    (void)extension, (void)document, (void)parent;
    const cmark_chunk *input = cmark_inline_parser_get_chunk(parser);
    const char *text = (const char *)input->data, *start = text + cmark_inline_parser_get_offset(parser),
               *cursor = start;
    Slice tex = character == '$' ? scan_math(&cursor, text + input->len) : (Slice){0};
    if (!tex.size)
        return NULL;
    char *literal = arena_copy(budget->arena, tex.data - 1, tex.size + 1);
    *literal = start[1] == '$' ? MARK_DISPLAY_MATH : MARK_INLINE_MATH;
    cmark_node *node = commonmark_node(CMARK_NODE_CODE);
    cmark_node_set_literal(node, literal);
    cmark_inline_parser_set_offset(parser, (int)(cursor - text));
    return node;
}

enum { TABLES, STRIKETHROUGH, MATH, AUTOLINKS, TASKS, EXTENSION_COUNT };
static cmark_syntax_extension *extensions[EXTENSION_COUNT];
static bool characters_known;

/* Around each document, cmark adds its extensions' characters to a global table and takes them out again,
 * which garbles what other threads are parsing. The linker's --wrap sends those calls here instead: the table
 * is filled once and then left alone. */
void real_add_character(unsigned char c, bool emphasis) __asm__("__real_cmark_inlines_add_special_character");
void add_character(unsigned char c, bool emphasis) __asm__("__wrap_cmark_inlines_add_special_character");
void remove_character(unsigned char c,
                      bool emphasis) __asm__("__wrap_cmark_inlines_remove_special_character");

void add_character(unsigned char c, bool emphasis) {
    if (!characters_known)
        real_add_character(c, emphasis);
}

void remove_character(unsigned char c, bool emphasis) {
    (void)c, (void)emphasis;
}

/* What a text may hold. cmark asks each attached extension about every line or run of text, and footnotes and
 * tasks take further walks over the tree or its HTML. A text is spared those that it cannot use. */
typedef struct {
    bool footnotes;
    bool extensions[EXTENSION_COUNT];
} Features;

static bool may_have_autolink(const char *text) {
    for (const char *c = text; (c = strchr(c, ':')); c++)
        if (c[1] == '/')
            return true;
    for (const char *c = text; (c = strchr(c, '.')); c++)
        if (c - text >= 3 && memcmp(c - 3, "www", 3) == 0)
            return true;
    return strchr(text, '@') || strchr(text, '&'); /* as in `&#64;` */
}

static Features features_of(const char *text) {
    Features found = {.extensions = {[TABLES] = true, /* one column needs no `|` */
                                     [STRIKETHROUGH] = strchr(text, '~'),
                                     [MATH] = strchr(text, '$'),
                                     [AUTOLINKS] = may_have_autolink(text)}};
    for (const char *c = text; (c = strchr(c, '[')); c++) {
        found.footnotes |= c[1] == '^';
        found.extensions[TASKS] |= c[1] && c[2] == ']' && strchr(" xX", c[1]);
    }
    return found;
}

static cmark_parser *new_parser(Features features) {
    cmark_parser *parser = cmark_parser_new_with_mem(
        CMARK_OPT_UNSAFE | (features.footnotes ? CMARK_OPT_FOOTNOTES : 0), &allocator);
    for (size_t i = 0; i < COUNT(extensions); i++)
        if (features.extensions[i])
            cmark_parser_attach_syntax_extension(parser, extensions[i]);
    return parser;
}

static void register_extensions(void) {
    cmark_mem *heap = cmark_get_default_mem_allocator();
    cmark_gfm_core_extensions_ensure_registered();
    extensions[TABLES] = cmark_find_syntax_extension("table");
    extensions[STRIKETHROUGH] = cmark_find_syntax_extension("strikethrough");
    extensions[MATH] = cmark_syntax_extension_new("math");
    cmark_syntax_extension_set_match_inline_func(extensions[MATH], match_math);
    cmark_syntax_extension_set_special_inline_chars(extensions[MATH],
                                                    cmark_llist_append(heap, NULL, (void *)'$'));
    extensions[AUTOLINKS] = cmark_find_syntax_extension("autolink");
    extensions[TASKS] = cmark_find_syntax_extension("tasklist");
    cmark_parser *parser = cmark_parser_new_with_mem(CMARK_OPT_DEFAULT, heap);
    for (size_t i = 0; i < COUNT(extensions); i++)
        cmark_parser_attach_syntax_extension(parser, extensions[i]);
    cmark_manage_extensions_special_characters(parser, true);
    cmark_parser_free(parser);
    characters_known = true;
}

typedef LIST(int *) FootnoteLines;

/* cmark drops unused footnotes as it finishes. Their lines are listed first, and cleared for those that
 * remain. */
static FootnoteLines list_footnotes(Arena *scratch, cmark_node *root) {
    FootnoteLines lines = {0};
    cmark_iter *walk = cmark_iter_new(root);
    for (cmark_event_type event; (event = cmark_iter_next(walk)) != CMARK_EVENT_DONE;) {
        cmark_node *node = cmark_iter_get_node(walk);
        if (event != CMARK_EVENT_ENTER || cmark_node_get_type(node) != CMARK_NODE_FOOTNOTE_DEFINITION)
            continue;
        int *line = NEW(scratch, int);
        *line = cmark_node_get_start_line(node);
        cmark_node_set_user_data(node, line);
        PUSH(scratch, &lines, line);
    }
    return lines;
}

static Document parse(Arena *scratch, Slice text, Features features) {
    cmark_parser *parser = new_parser(features);
    cmark_parser_feed(parser, text.data, text.size);
    if (text.size && text.data[text.size - 1] != '\n')
        cmark_parser_feed(parser, "\n", 1);
    FootnoteLines lines = features.footnotes ? list_footnotes(scratch, parser->root) : (FootnoteLines){0};
    Document document = {.root = cmark_parser_finish(parser)};
    for (cmark_node *node = cmark_node_first_child(document.root); node; node = cmark_node_next(node))
        if (cmark_node_get_user_data(node))
            *(int *)cmark_node_get_user_data(node) = 0;
    EACH (line, lines)
        if (**line)
            PUSH(scratch, &document.lost_footnotes, **line);
    return document;
}

/* cmark gives a task's checkbox no name, which a screen reader needs. */
static const char *with_named_checkboxes(Arena *arena, const char *html) {
    static const char box[] = "<li><input type=\"checkbox\"";
    Buf named = {0};
    for (const char *at; (at = strstr(html, box)); html = at + strlen(box))
        buf_printf(&named, "%.*s%s aria-label=\"Done\"", (int)(at - html), html, box);
    return named.size ? arena_printf(arena, "%s%s", buf_finish(&named, arena), html) : html;
}

const char *commonmark_convert(Arena *scratch, Slice text, void (*rewrite)(const Document *, void *context),
                               void *context) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, register_extensions);
    Budget mine = {.arena = scratch}, *outer = budget;
    const char *volatile html = NULL;
    const Features features = features_of(slice_copy(scratch, text));
    budget = &mine;
    if (setjmp(mine.exhausted) == 0) {
        Document document = parse(scratch, text, features);
        rewrite(&document, context);
        html = cmark_render_html_with_mem(document.root, CMARK_OPT_UNSAFE | CMARK_OPT_FOOTNOTES, NULL,
                                          &allocator);
    }
    budget = outer;
    return html && features.extensions[TASKS] ? with_named_checkboxes(scratch, html) : html;
}
