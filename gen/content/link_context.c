/* Prose is HTML between pieces. It is cut into spans: runs of text, whole code spans, and inline pieces.
 * Other tags are dropped, so that any run of spans is well formed. A full stop or a block's tag ends a
 * sentence. */
#include "content/link_context.h"

#include "base/map.h"
#include "base/scan.h"

#include <ctype.h>

/* The bytes of a long sentence that are kept on each side of the link. */
enum { MOST_CONTEXT = 200 };

typedef struct {
    Arena *arena;
    const Link *links;
    Prose *sentences; /* for each of those */
    Map quoted;       /* the slugs for which a link has its sentence */
    Prose spans;      /* of the sentence so far */
    bool linked;      /* one of those is a link */
    bool in_tag;      /* of raw HTML, which an attribute's piece interrupts */
    bool stopped;     /* by a full stop, so that the next space ends it */
} SentenceReader;

static Piece html_piece(Slice html) {
    return (Piece){PIECE_HTML, .text = html};
}

static bool is_text(const Piece *span) {
    return span->kind == PIECE_HTML && span->text.data[0] != '<';
}

static size_t size_of(const Piece *span) {
    size_t size = span->text.size + 1;
    EACH (inner, span->inner)
        size += size_of(inner);
    return size;
}

/* Whether it is more than a link that stands alone, or in a list of links. */
static bool has_words(const Prose *spans) {
    EACH (span, *spans)
        for (size_t i = 0; is_text(span) && i < span->text.size; i++)
            if (isalpha((unsigned char)span->text.data[i]) || (unsigned char)span->text.data[i] >= 0xE3)
                return true;
    return false;
}

/* As much of a run of text as fits in `room`, cut at a space, from its start or from its end. */
static Piece shortened(const Piece *span, size_t room, bool keep_end) {
    if (!is_text(span) || room > span->text.size)
        return html_piece(slice(""));
    const char *start = span->text.data, *end = start + span->text.size;
    const char *space = keep_end ? memchr(end - room, ' ', room) : memrchr(start, ' ', room);
    if (!space)
        return html_piece(slice(""));
    return html_piece(keep_end ? (Slice){space + 1, (size_t)(end - space - 1)}
                               : (Slice){start, (size_t)(space - start)});
}

static Prose quote_around(Arena *arena, const Prose *spans, const Piece *link) {
    const Piece *first = link, *end = link + 1;
    size_t before = MOST_CONTEXT, after = MOST_CONTEXT;
    while (first > spans->items && size_of(first - 1) <= before)
        before -= size_of(--first);
    while (end < spans->items + spans->count && size_of(end) <= after)
        after -= size_of(end++);
    Prose quote = {NEW_ARRAY(arena, Piece, (size_t)(end - first) + 6), 0, (size_t)(end - first) + 6};
    if (first > spans->items) {
        PUSH(arena, &quote, html_piece(slice("…")));
        PUSH(arena, &quote, shortened(first - 1, before, true));
    }
    for (const Piece *span = first; span < end; span++) {
        if (span == link)
            PUSH(arena, &quote, html_piece(slice("<b>")));
        PUSH(arena, &quote, *span);
        if (span == link)
            PUSH(arena, &quote, html_piece(slice("</b>")));
    }
    if (end < spans->items + spans->count) {
        PUSH(arena, &quote, shortened(end, after, false));
        PUSH(arena, &quote, html_piece(slice("…")));
    }
    return quote;
}

static void end_sentence(SentenceReader *sentence) {
    bool worded = sentence->linked && has_words(&sentence->spans);
    EACH (span, sentence->spans) {
        const Link *link = span->kind == PIECE_LINK ? &sentence->links[span->index] : NULL;
        if (!worded || !link || link->kind != LINK_PAGE || map_get(&sentence->quoted, link->target))
            continue;
        map_put(sentence->arena, &sentence->quoted, link->target, link);
        sentence->sentences[span->index] = quote_around(sentence->arena, &sentence->spans, span);
    }
    sentence->spans.count = 0;
    sentence->stopped = sentence->linked = false;
}

static void add_text(SentenceReader *sentence, const char *start, const char *end) {
    if (end > start)
        PUSH(sentence->arena, &sentence->spans, html_piece((Slice){start, (size_t)(end - start)}));
}

static bool ends_abbreviation(const char *start, const char *stop) {
    char word[sizeof "approx"] = "";
    size_t size = 0;
    while (size < sizeof word - 1 && stop - size > start &&
           (isalpha((unsigned char)stop[-1 - (ptrdiff_t)size]) || stop[-1 - (ptrdiff_t)size] == '.'))
        size++;
    for (size_t i = 0; i < size; i++)
        word[i] = (char)tolower((unsigned char)(stop - size)[i]);
    return is_one_of(word, "e.g i.e cf vs etc al approx fig sec eq ch p pp dr");
}

/* Reads up to a tag or the end of a sentence, and gives that place. Quotes and brackets may stand between a
 * full stop and the space that ends its sentence. */
static const char *read_text(SentenceReader *sentence, const char *start, const char *end) {
    const char *c = start;
    for (; c < end && *c != '<'; c++) {
        bool ideographic = *c == "。"[0] && starts_with(c, "。");
        if (ideographic || (sentence->stopped && (*c == ' ' || *c == '\n'))) {
            c += ideographic ? strlen("。") : 0;
            add_text(sentence, start, c);
            end_sentence(sentence);
            return c;
        }
        if (*c == '.' || *c == '?' || *c == '!')
            sentence->stopped = !ends_abbreviation(start, c);
        else if (*c == '&' && starts_with(c, "&quot;"))
            c += strlen("&quot;") - 1;
        else if (sentence->stopped && isalnum((unsigned char)*c))
            sentence->stopped = false;
        /* Within a sentence, small letters and spaces change nothing. */
        while (!sentence->stopped && c + 1 < end && ((c[1] >= 'a' && c[1] <= 'z') || c[1] == ' '))
            c++;
    }
    add_text(sentence, start, c);
    return c;
}

/* Gives the end of the tag, or of the element if that is taken or dropped whole. */
static const char *read_tag(SentenceReader *sentence, const char *tag, const char *end) {
    bool code = starts_with(tag, "<code>"), footnote = starts_with(tag, "<sup class=\"footnote-ref\"");
    const char *name = tag + 1 + (tag[1] == '/');
    const char *closer = code ? "</code>" : footnote ? "</sup>" : starts_with(tag, "<!--") ? "-->" : ">";
    const char *close = memmem(tag, (size_t)(end - tag), closer, strlen(closer));
    sentence->in_tag = !close && *closer == '>';
    if (!close)
        return end;
    if (code && !memchr(tag + 1, '<', (size_t)(close - tag - 1))) {
        add_text(sentence, tag, close + strlen(closer));
        sentence->stopped = false;
    } else if (!slice_is_one_of((Slice){name, word_length(name)},
                                "em strong del br a b i sub sup span kbd abbr")) {
        end_sentence(sentence);
    }
    return close + strlen(closer);
}

static bool is_in_markup(const char *tag, const char *position) {
    return starts_with(tag, "<code>") || starts_with(tag, "<sup ") || starts_with(tag, "<!--") ||
           !memchr(tag, '>', (size_t)(position - tag));
}

/* The space after the last full stop that plainly ends a sentence; else `start`. */
static const char *last_sentence_end(const char *start, const char *end) {
    for (const char *stop = end; (stop = memrchr(start, '.', (size_t)(stop - start)));) {
        if (stop + 1 == end || (stop[1] != ' ' && stop[1] != '\n') || ends_abbreviation(start, stop))
            continue;
        const char *tag = memrchr(start, '<', (size_t)(stop - start));
        if (!tag || !is_in_markup(tag, stop))
            return stop + 1;
        stop = tag;
    }
    return start;
}

/* Links are pieces, so none lies within the HTML. Only its first and last sentences can have one, and what
 * stands between them is passed over. */
static void read_html(SentenceReader *sentence, Slice html) {
    const char *at = html.data, *end = at + html.size;
    if (sentence->in_tag && html.size) {
        const char *close = memchr(at, '>', html.size);
        sentence->in_tag = !close;
        at = close ? close + 1 : end;
    }
    const char *last = last_sentence_end(at, end);
    while (at < end) {
        if (at < last && !sentence->linked) {
            end_sentence(sentence);
            at = last;
        }
        at = *at == '<' ? read_tag(sentence, at, end) : read_text(sentence, at, end);
    }
}

/* The first block after the last link. No text from there on is quoted, so none need be read. */
static const Piece *end_of_linked_text(const Prose *prose) {
    size_t count = prose->count;
    while (count && prose->items[count - 1].kind != PIECE_LINK)
        count--;
    while (count && count < prose->count &&
           (prose->items[count].kind == PIECE_HTML || !prose->items[count].block))
        count++;
    return count ? &prose->items[count] : prose->items;
}

static void read_sentences(SentenceReader *sentence, const Prose *prose) {
    const Piece *end = end_of_linked_text(prose);
    bool within_tag = sentence->in_tag; /* a stray `<` in the prose around this is nothing to it */
    sentence->in_tag = false;
    EACH (piece, *prose) {
        if (piece->kind == PIECE_HTML) {
            if (piece < end)
                read_html(sentence, piece->text);
        } else if (piece->block) {
            end_sentence(sentence);
            read_sentences(sentence, &piece->inner);
        } else if (piece->kind != PIECE_ATTRIBUTE) {
            PUSH(sentence->arena, &sentence->spans, *piece);
            sentence->linked |= piece->kind == PIECE_LINK;
            sentence->stopped = false;
        }
    }
    end_sentence(sentence);
    sentence->in_tag = within_tag;
}

Prose *link_sentences(Arena *arena, const Entry *entry) {
    SentenceReader sentence = {arena, entry->links.items,
                               .sentences = NEW_ARRAY(arena, Prose, entry->links.count)};
    read_sentences(&sentence, &entry->body);
    read_sentences(&sentence, &entry->summary);
    EACH (block, entry->blocks)
        read_sentences(&sentence, &block->caption);
    return sentence.sentences;
}
