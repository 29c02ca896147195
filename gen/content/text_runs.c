#include "content/text_runs.h"

#include "content/commonmark.h"

#include <cmark-gfm/node.h>

/* What starts something in CommonMark, or in an extension that commonmark.c attaches. */
#define SIGNS "\n\\`&_*[]<!~$:"

static bool is_blank(char c) {
    return (unsigned char)c <= ' ';
}

/* A run goes on over a line break that has no white space beside it, which HTML gets unchanged. Any other
 * break is left to cmark, with the white space before it. */
static size_t run_size(const char *text) {
    size_t size = strcspn(text, SIGNS);
    while (size && text[size] == '\n' && !is_blank(text[size - 1]) && !is_blank(text[size + 1]))
        size += 1 + strcspn(text + size + 1, SIGNS);
    if (text[size] == '\n' || !text[size])
        while (size && is_blank(text[size - 1]))
            size--;
    return size;
}

static cmark_node *match_run(cmark_syntax_extension *extension, cmark_parser *document, cmark_node *parent,
                             unsigned char character, cmark_inline_parser *parser) {
    (void)extension, (void)document, (void)parent, (void)character;
    cmark_chunk *input =
        cmark_inline_parser_get_chunk(parser); /* a block's text, less its last white space */
    int offset = cmark_inline_parser_get_offset(parser), size = (int)run_size((char *)input->data + offset);
    if (!size)
        return NULL;
    cmark_node *node = commonmark_node(CMARK_NODE_TEXT);
    node->as.literal = cmark_chunk_dup(input, offset, size);
    node->start_column = cmark_inline_parser_get_column(parser);
    cmark_inline_parser_set_offset(parser, offset + size);
    return node;
}

cmark_syntax_extension *text_runs_extension(void) {
    cmark_syntax_extension *extension = cmark_syntax_extension_new("text runs");
    cmark_syntax_extension_set_match_inline_func(extension, match_run);
    return extension;
}
