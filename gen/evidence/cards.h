/* The card of an entry whose title, summary or links' sentences have a live value or a claim. */
#ifndef ASSAY_EVIDENCE_CARDS_H
#define ASSAY_EVIDENCE_CARDS_H

#include "content/catalog.h"
#include "evidence/evidence.h"

/* A card is shown far from its page: in lists, notes and search results. So its very text says which of its
 * values are stale, and which of its claims are false or unproven. Only those are evaluated, and nothing is
 * reported. With `sentences_may_wait`, a card that has them only in its sentences is made without them. */
Card *card_evaluate(Evaluator *evaluator, Arena *arena, Arena *scratch, const Entry *entry,
                    bool sentences_may_wait);

/* The same card, with nothing left to wait, from the entry's whole evidence. */
Card *card_from_evidence(Arena *arena, Arena *scratch, const Entry *entry, const Evidence *evidence);

#endif
