/* An extension of cmark that changes no result: it takes text without markup in one piece.
 *
 * cmark itself makes a node for each line, each line break, and each `w`, where `www.` could start. Taking
 * whole runs halves the nodes of ordinary prose, and saves 3% of a build of plain pages. */
#ifndef ASSAY_CONTENT_TEXT_RUNS_H
#define ASSAY_CONTENT_TEXT_RUNS_H

#include <cmark-gfm-extension_api.h>

/* Not for a text with a footnote, a `www.` or an `@`, which cmark finds by its own cuts. */
cmark_syntax_extension *text_runs_extension(void);

#endif
