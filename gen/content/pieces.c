/* Marked HTML to prose: the second half of reading Markdown. */
#include "content/reader.h"

#include <assert.h>

/* Records a claim's words or a heading in the entry. The piece must be at its final address. */
static void register_piece(EntryReader *reader, Piece *piece) {
    if (piece->kind == PIECE_CLAIM) {
        assert(piece->index < reader->entry->expressions.count);
        reader->entry->expressions.items[piece->index].words = &piece->inner;
    } else if (piece->kind == PIECE_HEADING) {
        piece->label = heading_id(reader, &piece->inner);
        PUSH(reader->arena, &reader->entry->headings,
             (Heading){(int)piece->index, piece->label, &piece->inner});
    }
}

/* Drops the line breaks that cmark puts around a block's content. */
static void trim_prose(Prose *prose) {
    if (!prose->count)
        return;
    Piece *first = prose->items, *last = first + prose->count - 1;
    while (first->kind == PIECE_HTML && first->text.size && first->text.data[0] == '\n')
        first->text = (Slice){first->text.data + 1, first->text.size - 1};
    while (last->kind == PIECE_HTML && last->text.size && last->text.data[last->text.size - 1] == '\n')
        last->text.size--;
}

/* Cuts `*html` into pieces, up to the mark that closes the piece it is in. */
static Prose cut_level(EntryReader *reader, const char **html, const Piece **next, bool trim) {
    Prose found = {0};
    for (;;) {
        size_t size = strcspn(*html, MARK_OPEN MARK_CLOSE);
        if (size)
            PUSH(reader->scratch, &found, (Piece){PIECE_HTML, .text = {*html, size}});
        char stop = (*html)[size];
        *html += size + (stop != '\0');
        if (stop != MARK_OPEN[0])
            break;
        Piece piece = *(*next)++;
        piece.inner = cut_level(reader, html, next, piece.kind == PIECE_HEADING);
        PUSH(reader->scratch, &found, piece);
    }
    if (trim)
        trim_prose(&found);
    LIST_MOVE(reader->arena, &found);
    EACH (piece, found)
        register_piece(reader, piece);
    return found;
}

Prose cut_prose(EntryReader *reader, const char *html, const Piece *pieces, bool trim) {
    return cut_level(reader, &html, &pieces, trim);
}
