/* The sentence around each link to an entry, which that entry's page quotes. */
#ifndef ASSAY_CONTENT_LINK_CONTEXT_H
#define ASSAY_CONTENT_LINK_CONTEXT_H

#include "content/entry.h"

/* For each of the entry's links, its sentence, with the link's words in <b>. Of the links to one entry, only
 * the first that stands in a sentence has it; the others' are empty. */
Prose *link_sentences(Arena *arena, const Entry *entry);

#endif
