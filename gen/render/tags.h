/* A template cut into its tags, each with the text before it. */
#ifndef ASSAY_RENDER_TAGS_H
#define ASSAY_RENDER_TAGS_H

#include "base/text.h"

typedef enum {
    TAG_COMMENT,    /* also the end of the file */
    TAG_VARIABLE,   /* `<%= card %>` or `<%= card.term %>` */
    TAG_EXPRESSION, /* any other that calls no function, and so writes nothing itself */
    TAG_CALL,       /* the remaining expressions */
    TAG_IF,         /* `<% if card then %>` or `<% if card.draft then %>` */
    TAG_ELSE,       /* `<% else %>` */
    TAG_END,        /* `<% end %>` */
    TAG_STATEMENT,  /* any other code */
} TagKind;

typedef struct {
    Slice text; /* less its indentation */
    TagKind kind;
    int line;
    const char *code;             /* less a comment on its last line */
    const char *variable, *field; /* of TAG_VARIABLE and TAG_IF; there may be no field */
    int variable_line;
} Tag;

typedef LIST(Tag) Tags;

/* Gives 0, or the line of a `<%` that is never closed. A NUL must follow the source. */
int tags_read(Arena *arena, Slice source, Tags *tags);

#endif
