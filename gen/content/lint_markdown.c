#include "content/lint.h"

#include "base/scan.h"

#include <ctype.h>
#include <strings.h>

/* `](` and something with a dot, a slash or a `#` in it, unlike `f[i](x)`. */
static bool has_loose_link(const char *text) {
    const char *open = strstr(text, "](");
    return open && strcspn(open, "./#") < strcspn(open, strchr(open, ')') ? ")" : " ");
}

/* `[words] (warp.md)` or `(words)[warp.md]`. */
static bool has_misshapen_link(const char *text) {
    static const char *const shapes[][2] = {{"] (", ".md)"}, {")[", ".md]"}};
    for (size_t i = 0; i < COUNT(shapes); i++) {
        const char *open = strstr(text, shapes[i][0]), *address = open ? open + strlen(shapes[i][0]) : "";
        if (memmem(address, strcspn(address, " "), shapes[i][1], strlen(shapes[i][1])))
            return true;
    }
    return false;
}

static bool is_range(const char *text) {
    return text[1] == '-' && (isdigit((unsigned char)text[0]) || (text[2] && strchr("zZfF", text[2])));
}

/* `[^lanes]`, unlike the patterns `[^a-z]`, `[^0-9]` and `[^,]`. */
static bool has_footnote_reference(const char *text) {
    for (const char *at = text; (at = strstr(at, "[^")); at++) {
        const char *name = at + 2, *end = name;
        while (is_word_character(*end) || *end == '-' || (signed char)*end < 0)
            end++;
        if (end > name && *end == ']' && !is_range(name))
            return true;
    }
    return false;
}

/* `[the guide][name]` or `[warp][]`, unlike the subscripts `tile[rows][cols]`, `[i][j]` and `[row][col]`. */
static bool has_link_reference(const char *text, bool after_code) {
    for (const char *open = text; (open = strchr(open, '[')); open++) {
        const char *middle = open + 1 + strcspn(open + 1, "[]+*/");
        if (!starts_with(middle, "][") || (open > text ? !strchr(" (", open[-1]) : after_code))
            continue;
        const char *close = middle + 2 + strcspn(middle + 2, "[]+*/");
        if (*close == ']' && close[1] != '[' && middle - open > 4 && letter_count(open + 1) &&
            !memchr(open, '.', (size_t)(close - open)))
            return true;
    }
    return false;
}

Lint lint_markup_in_text(const char *text, bool after_code) {
    if (has_loose_link(text))
        return LINT_LINK;
    if (has_misshapen_link(text))
        return LINT_MISSHAPEN_LINK;
    if (strstr(text, "\\begin{") && !strchr(text, '$'))
        return LINT_TEX_ENVIRONMENT;
    if (has_footnote_reference(text))
        return LINT_MISSING_FOOTNOTE;
    if (has_link_reference(text, after_code))
        return LINT_MISSING_REFERENCE;
    const char *wiki = strstr(text, "[[");
    if (wiki && !isdigit((unsigned char)wiki[2]) && strstr(wiki, "]]"))
        return LINT_WIKI_LINK;
    if (strstr(text, "<!--"))
        return LINT_COMMENT;
    return strstr(text, "$$") ? LINT_DISPLAY_MATH : LINT_NONE;
}

size_t code_span_size(const char *text) {
    size_t opening = strspn(text, "`");
    for (const char *c = text + opening; (c = strchr(c, '`')); c += strspn(c, "`"))
        if (strspn(c, "`") == opening)
            return (size_t)(c - text) + opening;
    return 0;
}

/* `\(…\)`, or `\[…\]` around lines or a sign of TeX, since `\[1\]` is the usual way to write brackets. */
static Lint lint_tex_brackets(const char *open) {
    const char *close = strstr(open + 2, open[1] == '(' ? "\\)" : "\\]");
    if (!close)
        return LINT_NONE;
    if (open[1] == '(')
        return LINT_TEX_PARENTHESES;
    for (const char *c = open + 2; c < close; c += *c == '\\' ? 2 : 1)
        if (strchr("^_=", *c) || (*c == '\n' && c == open + 2) || (*c == '\\' && letter_count(c + 1)))
            return LINT_TEX_BRACKETS;
    return LINT_NONE;
}

/* Whether the text opens with `##`, `-` or `1.`, and then U+00A0 where Markdown needs a space. */
static bool is_block_mark_before_no_break_space(const char *text) {
    size_t digits = strspn(text, "0123456789");
    size_t mark = digits ? (text[digits] == '.' ? digits + 1 : 0) : strspn(text, "#-*+");
    return mark && starts_with(text + mark, "\xc2\xa0");
}

Lint lint_paragraph(const char *source) {
    const char *first = skip_spaces(source);
    if ((starts_with(first, "!!! ") || starts_with(first, ":::")) &&
        letter_count(first + strspn(first, "!:{ ")))
        return LINT_ADMONITION;
    if (is_block_mark_before_no_break_space(first))
        return LINT_NO_BREAK_SPACE;
    if (!strchr(source, '\\'))
        return LINT_NONE;
    for (const char *c = source; *(c += strcspn(c, "`\\"));) {
        if (*c == '`') {
            c += code_span_size(c) ? code_span_size(c) : strspn(c, "`");
            continue;
        }
        bool opens = (c[1] == '(' || c[1] == '[') && (c == source || !is_word_character(c[-1]));
        if (opens && lint_tex_brackets(c))
            return lint_tex_brackets(c);
        c += c[1] ? 2 : 1;
    }
    return LINT_NONE;
}

bool is_inside_word(const char *before, const char *after) {
    const char *last = *before ? before + strlen(before) - 1 : " ";
    return (is_word_character(*last) || *last == ')' || *last == ']') &&
           (is_word_character(*after) || *after == '(');
}

static size_t run_of(Slice text, char c) {
    size_t size = 0;
    while (size < text.size && text.data[size] == c)
        size++;
    return size;
}

/* A fence that is left open ends with the entry, or takes the closing line of the next block for its own. */
Lint lint_fence(const char *code, char fence, int size, Slice next) {
    bool open = !memmem(next.data, next.size, (char[]){fence, fence, fence}, 3);
    if (!open && !strchr(code, fence))
        return LINT_NONE;
    for (Slice rest = slice(code), line; !open && slice_next(&rest, '\n', &line);)
        open = run_of(line, ' ') < 4 && run_of(slice_trim(line), fence) >= (size_t)size;
    if (!open)
        return LINT_NONE;
    bool hides = count_expressions(slice(code)) || strstr(code, "``measure") || strstr(code, "~~measure");
    return hides ? LINT_HIDING_FENCE : LINT_OPEN_FENCE;
}

Lint lint_row(Slice line, int columns) {
    size_t at = 0;
    while (at < line.size && strchr(" \t>", line.data[at]))
        at++;
    at += at < line.size && line.data[at] == '|';
    for (; at < line.size; at++) {
        if (line.data[at] == '|' && (!at || line.data[at - 1] != '\\'))
            columns--;
        else if (columns <= 0 && !isspace((unsigned char)line.data[at]))
            return LINT_LONG_ROW;
    }
    return LINT_NONE;
}

bool is_cuda_qualifier(const char *word) {
    static const char *const qualifiers[] = {
        "global",  "device",        "host",         "shared",    "constant",
        "managed", "restrict",      "forceinline",  "noinline",  "launch_bounds",
        "align",   "grid_constant", "cluster_dims", "CUDA_ARCH", "CUDACC",
    };
    return strings_has(&STRINGS(qualifiers), word);
}
