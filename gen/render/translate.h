/* A template as Lua, line for line, and the steps by which that writes the page.
 *
 * `a<%= x.y %>b<% if x.z then %>c<% end %>` becomes `__write(7,x)`, where 7 is the first of six steps. So Lua
 * runs only the code that needs it, and neither the template's text nor a field's becomes a Lua string. That
 * saves 6% of a build of plain pages. */
#ifndef ASSAY_RENDER_TRANSLATE_H
#define ASSAY_RENDER_TRANSLATE_H

#include "render/tags.h"

#define WRITE_FUNCTION "__write"

enum { MOST_WRITTEN_VALUES = 16 }; /* in one call, since a function has few registers */

typedef struct {
    enum {
        STEP_TEXT,
        STEP_VALUE,
        STEP_IF,   /* skips steps if the value is false or nil */
        STEP_SKIP, /* always does */
        STEP_STOP,
    } kind;
    int value;      /* its position among the call's, from 0 */
    int skipped;    /* how many steps */
    int lines_down; /* from the line of the call */
    Slice text;     /* to write; or the name of a field to take from the value, if any, followed by a NUL */
} Step;

typedef LIST(Step) Steps;

/* Appends to both. The steps point into the tags' arena. */
void translate(Arena *arena, const Tags *tags, Buf *code, Steps *steps);

#endif
