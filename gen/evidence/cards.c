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

/* The entry with no code in the expressions that its card does not show. */
typedef struct {
    Entry entry;
    bool in_heading; /* the title or the summary has one that is shown */
    Strings targets; /* of the links whose sentences have */
} CardExpressions;

static CardExpressions card_expressions(Arena *arena, const Entry *entry, const Prose *sentences) {
    CardExpressions shown = {.entry = *entry};
    Expression *kept = shown.entry.expressions.items = NEW_ARRAY(arena, Expression, entry->expressions.count);
    shown.in_heading = copy_expressions(&entry->title, entry, kept);
    shown.in_heading |= copy_expressions(&entry->summary, entry, kept);
    for (size_t i = 0; i < entry->links.count; i++)
        if (copy_expressions(&sentences[i], entry, kept))
            PUSH(arena, &shown.targets, entry->links.items[i].target);
    return shown;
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

static Card *card_with_outcomes(Arena *arena, Arena *scratch, const Entry *entry, Prose *sentences,
                                const Evidence *evidence) {
    Entry marked = *entry;
    marked.title = with_marks(scratch, &entry->title, evidence->outcomes);
    marked.summary = with_marks(scratch, &entry->summary, evidence->outcomes);
    for (size_t i = 0; i < entry->links.count; i++)
        sentences[i] = with_marks(scratch, &sentences[i], evidence->outcomes);
    return card_make(arena, &marked, sentences, evidence->values);
}

Card *card_evaluate(Evaluator *evaluator, Arena *arena, Arena *scratch, const Entry *entry,
                    bool sentences_may_wait) {
    Prose *sentences = link_sentences(scratch, entry);
    CardExpressions shown = card_expressions(scratch, entry, sentences);
    if (shown.in_heading || (shown.targets.count && !sentences_may_wait))
        return card_with_outcomes(arena, scratch, entry, sentences,
                                  evidence_outcomes(evaluator, scratch, &shown.entry));
    Card *card = card_make(arena, entry, sentences, NULL);
    card->awaited_by = shown.targets;
    LIST_MOVE(arena, &card->awaited_by);
    return card;
}

Card *card_from_evidence(Arena *arena, Arena *scratch, const Entry *entry, const Evidence *evidence) {
    return card_with_outcomes(arena, scratch, entry, link_sentences(scratch, entry), evidence);
}
