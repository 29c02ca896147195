#include "content/prose.h"

#include "base/escape.h"

/* cmark and `escape_html` write only these entities. */
static size_t add_entity(Buf *out, Slice html) {
    static const char *const entities[] = {"&&amp;", "<&lt;", ">&gt;", "\"&quot;", "'&#39;"};
    for (size_t i = 0; i < COUNT(entities); i++) {
        size_t size = strlen(entities[i] + 1);
        if (size <= html.size && memcmp(html.data, entities[i] + 1, size) == 0) {
            buf_putc(out, entities[i][0]);
            return size;
        }
    }
    buf_putc(out, '&');
    return 1;
}

/* A footnote's number is no word of the text, and is a link with an id that must stand only once. Gives its
 * end, or NULL if the tag does not start one. */
static const char *end_of_footnote(const char *tag, const char *end) {
    static const char opening[] = "<sup class=\"footnote-ref\">", closing[] = "</sup>";
    size_t left = (size_t)(end - tag);
    bool opens = left >= sizeof opening && memcmp(tag, opening, sizeof opening - 1) == 0;
    const char *close = opens ? memmem(tag, left, closing, sizeof closing - 1) : NULL;
    return close ? close + sizeof closing - 1 : NULL;
}

static const char *end_of_tag(const char *tag, const char *end) {
    const char *footnote = end_of_footnote(tag, end), *close = memchr(tag, '>', (size_t)(end - tag));
    return footnote ? footnote : close ? close + 1 : end;
}

static void add_html_text(Buf *out, Slice html) {
    const char *end = html.data + html.size, *entity = memchr(html.data, '&', html.size);
    for (const char *c = html.data; c < end;) {
        const char *tag = memchr(c, '<', (size_t)(end - c)), *stop = tag ? tag : end;
        for (; entity && entity < stop; entity = memchr(entity + 1, '&', (size_t)(end - entity - 1))) {
            if (entity < c)
                continue; /* it stood in a tag */
            buf_add(out, c, (size_t)(entity - c));
            c = entity + add_entity(out, (Slice){entity, (size_t)(stop - entity)});
        }
        buf_add(out, c, (size_t)(stop - c));
        c = tag ? end_of_tag(tag, end) : end;
    }
}

static void add_without_footnotes(Buf *out, Slice html) {
    const char *kept = html.data, *end = html.data + html.size;
    for (const char *tag = kept; (tag = memchr(tag, '<', (size_t)(end - tag)));) {
        const char *after = end_of_footnote(tag, end);
        if (after) {
            buf_add(out, kept, (size_t)(tag - kept));
            kept = after;
        }
        tag = after ? after : tag + 1;
    }
    buf_add(out, kept, (size_t)(end - kept));
}

static const char *value_of(const Piece *piece, const char *const *values) {
    return values && values[piece->index] ? values[piece->index] : "";
}

void prose_text(Buf *out, const Prose *prose, const char *const *values) {
    EACH (piece, *prose) {
        if (piece->kind == PIECE_HTML)
            add_html_text(out, piece->text);
        else if (piece->kind == PIECE_VALUE)
            buf_puts(out, value_of(piece, values));
        else if (piece->kind == PIECE_MATH || piece->kind == PIECE_CODE || piece->kind == PIECE_EXCERPT)
            buf_add(out, piece->text.data, piece->text.size);
        else
            prose_text(out, &piece->inner, values);
    }
}

static void add_math(Buf *out, Slice tex) {
    buf_puts(out, "<span class=\"math\">");
    escape_html(out, tex);
    buf_puts(out, "</span>");
}

void prose_inline_html(Buf *out, const Prose *prose, const char *const *values) {
    EACH (piece, *prose) {
        if (piece->kind == PIECE_HTML)
            add_without_footnotes(out, piece->text);
        else if (piece->kind == PIECE_VALUE)
            escape_html(out, slice(value_of(piece, values)));
        else if (piece->kind == PIECE_MATH)
            add_math(out, piece->text);
        else if (piece->kind == PIECE_CODE)
            escape_html(out, piece->text);
        else
            prose_inline_html(out, &piece->inner, values);
    }
}
