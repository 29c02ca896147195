#include "evidence/cards.h"

#include "content/link_context.h"

static bool is_expression(const Piece *piece) {
    return piece->kind == PIECE_VALUE || piece->kind == PIECE_CLAIM;
}

static bool copy_expressions(const Prose *prose, const Entry *from, Expression *to) {
    bool any = false;
    EACH (piece, *prose) {
        if (is_expression(piece))
            to[piece->index] = from->expressions.items[piece->index];
        any |= copy_expressions(&piece->inner, from, to) || is_expression(piece);
    }
    return any;
}

/* The entry with no code in the expressions that its card does not show; NULL if it shows none. */
static const Entry *with_card_expressions(Arena *arena, const Entry *entry, const Prose *sentences) {
    Entry *part = (Entry *)arena_copy(arena, entry, sizeof *entry);
    Expression *kept = part->expressions.items = NEW_ARRAY(arena, Expression, entry->expressions.count);
    bool any = copy_expressions(&entry->title, entry, kept);
    any |= copy_expressions(&entry->summary, entry, kept);
    for (size_t i = 0; i < entry->links.count; i++)
        any |= copy_expressions(&sentences[i], entry, kept);
    return any ? part : NULL;
}

/* NULL if none is needed. A value that is not measured says so itself. */
static const char *mark_of(const Piece *piece, const Outcome *outcome) {
    if (piece->kind == PIECE_VALUE)
        return outcome->state == OUTCOME_STALE ? "stale" : NULL;
    return outcome->state == OUTCOME_GOOD ? NULL : outcome->state == OUTCOME_FALSE ? "false" : "unproven";
}

static Prose with_marks(Arena *arena, const Prose *prose, const Outcome *outcomes) {
    Prose marked = {0};
    EACH (piece, *prose) {
        Piece copy = *piece;
        copy.inner = with_marks(arena, &piece->inner, outcomes);
        PUSH(arena, &marked, copy);
        const char *mark = is_expression(piece) ? mark_of(piece, &outcomes[piece->index]) : NULL;
        if (mark)
            PUSH(arena, &marked,
                 (Piece){PIECE_HTML, .text = slice(arena_printf(arena, " <b>(%s)</b>", mark))});
    }
    return marked;
}

Card *card_evaluate(Evaluator *evaluator, Arena *arena, Arena *scratch, const Entry *entry) {
    Prose *sentences = link_sentences(scratch, entry);
    const Entry *part = with_card_expressions(scratch, entry, sentences);
    if (!part)
        return card_make(arena, entry, sentences, NULL);
    const Evidence *evidence = evidence_outcomes(evaluator, scratch, part);
    Entry marked = *entry;
    marked.title = with_marks(scratch, &entry->title, evidence->outcomes);
    marked.summary = with_marks(scratch, &entry->summary, evidence->outcomes);
    for (size_t i = 0; i < entry->links.count; i++)
        sentences[i] = with_marks(scratch, &sentences[i], evidence->outcomes);
    return card_make(arena, &marked, sentences, evidence->values);
}
