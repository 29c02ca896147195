/* Templates: text with Lua in it, translated line for line into a Lua function that writes the page. */
#ifndef ASSAY_RENDER_TEMPLATE_H
#define ASSAY_RENDER_TEMPLATE_H

#include "render/value.h"

/* Gives templates their globals: the standard library and the table on top of the stack, which is popped. */
void templates_open(lua_State *lua);

/* Pushes the theme's file as a function, compiling it on first use. A `.lua` file is plain Lua. */
void template_push(RenderContext *ctx, const char *name);

/* Runs a template with one argument. */
void template_run(RenderContext *ctx, const char *name, Value argument);

#endif
