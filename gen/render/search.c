/* The search index is a script that sets one array, because `fetch` does not work from `file://`.
 * An entry's item is `[page, term, title, summary, aliases, code, text]`, and then its summary as HTML if
 * that has math. Code and text hold each distinct word once. Code is kept apart, so that `for` finds the
 * entry that shows a loop before those that merely say "for". Words are only cut roughly here:
 * templates/assets/search.js.d/ looks for a query's words within them. */
#include "render/views.h"

#include "base/escape.h"

#include <ctype.h>
#include <pthread.h>

/* Words are remembered by their hashes, one to a slot. A word that is pushed out is merely written twice. */
enum { REMEMBERED_BITS = 11 };

/* Each byte in lower case, or 0 if it separates words. */
static unsigned char folded[256];

static void fill_folded(void) {
    for (int c = '!'; c < 256; c++)
        folded[c] = strchr(".,;:()[]{}\"'`\\", c) ? 0 : (unsigned char)tolower(c);
}

/* Rewrites the text in place as its distinct words, in lower case. */
static void keep_distinct(Buf *text) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_folded);
    uint64_t seen[1 << REMEMBERED_BITS] = {0};
    buf_putc(text, ' ');
    unsigned char *start = (unsigned char *)text->data, *kept = start, *stop = start + text->size;
    for (const unsigned char *read = start; read < stop;) {
        unsigned char *end = kept;
        uint64_t hash = 0;
        for (unsigned char c; (c = folded[*read++]); *end++ = c)
            hash = (hash + c) * 0x9E3779B97F4A7C15U;
        uint64_t *slot = &seen[hash >> (64 - REMEMBERED_BITS)];
        if (end > kept && *slot != hash) {
            *end = ' ';
            kept = end + 1;
        }
        *slot = hash;
    }
    buf_truncate(text, kept > start ? (size_t)(kept - start) - 1 : 0);
}

static void add_code_spans(Buf *code, Slice html) {
    const char *at = html.data, *end = at + html.size;
    while (at < end && (at = memchr(at, '<', (size_t)(end - at)))) {
        if (end - at++ <= 6 || memcmp(at, "code>", 5) != 0)
            continue;
        at += 5;
        const char *close = memchr(at, '<', (size_t)(end - at));
        Piece span = {.kind = PIECE_HTML, .text = {at, (size_t)((close ? close : end) - at)}};
        prose_text(code, &(Prose){&span, 1, 1}, NULL);
        buf_putc(code, ' ');
    }
}

/* Adds each line up to its comment, whose words count as prose. */
static void add_code_block(Buf *code, Slice block) {
    for (Slice line; slice_next(&block, '\n', &line);) {
        size_t size = 0;
        while (size + 1 < line.size && memcmp(line.data + size, "//", 2) != 0 &&
               memcmp(line.data + size, "# ", 2) != 0)
            size++;
        buf_add(code, line.data, size + 1 < line.size ? size : line.size);
        buf_putc(code, ' ');
    }
}

static void add_code(Buf *code, const Prose *prose) {
    EACH (piece, *prose) {
        if (piece->kind == PIECE_HTML) {
            add_code_spans(code, piece->text);
        } else if (piece->kind == PIECE_CODE) {
            add_code_block(code, piece->text);
        }
        add_code(code, &piece->inner);
    }
}

static void add_word(Buf *text, const char *word) {
    buf_putc(text, ' ');
    buf_puts(text, word ? word : "");
}

static void add_table(Buf *text, const Table *table) {
    buf_putc(text, ' ');
    prose_text(text, &table->block->caption, NULL);
    EACH (column, table->columns)
        add_word(text, column->title);
    if (!table->grids.count)
        return;
    EACH (line, table->grids.items->lines) {
        add_word(text, line->title);
        for (size_t i = 0; line->result && i < line->result->listings.count; i++)
            add_word(text, line->result->listings.items[i].source);
    }
}

static void add_member(Buf *out, Slice text) {
    buf_putc(out, ',');
    escape_json(out, text);
}

void render_search_item(Arena *scratch, const Entry *entry, const Card *card, const Evidence *evidence,
                        Buf *out) {
    buf_puts(out, "[\"");
    escape_path(out, slice(card->page));
    buf_putc(out, '"');
    add_member(out, slice(card->term));
    add_member(out, slice(same(card->title, card->term) ? "" : card->title));
    add_member(out, slice(card->summary));
    add_member(out, slice(strings_join(scratch, &card->aliases, "\n")));

    Buf words = {0};
    buf_reserve(&words, 8192);
    add_code(&words, &entry->title);
    add_code(&words, &entry->summary);
    add_code(&words, &entry->body);
    keep_distinct(&words);
    add_member(out, buf_slice(&words));

    buf_truncate(&words, 0);
    prose_text(&words, &entry->body, NULL);
    EACH (table, evidence->tables)
        add_table(&words, table);
    keep_distinct(&words);
    add_member(out, buf_slice(&words));
    buf_free(&words);
    if (card_has_math(card))
        add_member(out, slice(card->summary_html));
    buf_putc(out, ']');
}

void render_search_index(Buf *out, const EntryStatus *statuses, size_t count) {
    buf_puts(out, "var assaySearchIndex = [\n");
    size_t size = strlen("];\n");
    for (size_t i = 0; i < count; i++)
        size += statuses[i].search.size + strlen(",\n");
    buf_reserve(out, size);
    for (size_t i = 0; i < count; i++) {
        buf_add(out, statuses[i].search.data, statuses[i].search.size);
        buf_puts(out, ",\n");
    }
    buf_puts(out, "];\n");
}

Slice *search_index_items(Arena *arena, Slice index, size_t count) {
    Slice *items = NEW_ARRAY(arena, Slice, count), line;
    slice_next(&index, '\n', &line);
    for (size_t i = 0; i < count && slice_next(&index, '\n', &line); i++)
        items[i] = (Slice){line.data, line.size - strlen(",")};
    return items;
}
