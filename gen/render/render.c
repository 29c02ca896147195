/* The renderer: a Lua state with the templates' globals, and the one protected call that each page makes. */
#include "render/render.h"

#include "base/escape.h"
#include "base/path.h"
#include "base/watchdog.h"
#include "render/highlight.h"
#include "render/template.h"
#include "render/theme.h"
#include "render/views.h"

#include <stdlib.h>

struct Renderer {
    SiteView site;
    lua_State *lua; /* made for the first page */
    RendererState kept;
    Buf temporary;
};

/* Calls the file named by the first argument with the others. */
static int call_file(lua_State *lua) {
    template_push(*context_of(lua), luaL_checkstring(lua, 1));
    lua_replace(lua, 1);
    lua_call(lua, lua_gettop(lua) - 1, LUA_MULTRET);
    return lua_gettop(lua);
}

static const char cached_key;

/* Calls a Lua file once a page for each object, and gives its first result. An author's own table may have
 * changed since, so with one of those the file is always called. */
static int call_once(lua_State *lua) {
    const char *name = luaL_checkstring(lua, 1);
    luaL_argcheck(lua, ends_with(name, ".lua"), 1, "only a .lua file can be cached; use `include`");
    luaL_argcheck(lua, lua_gettop(lua) <= 2, 3, "a cached file takes one argument at most");
    lua_settop(lua, 2);
    const Value *object = lua_islightuserdata(lua, 2) ? lua_touserdata(lua, 2) : NULL;
    if (object ? object->type != VALUE_OBJECT : !lua_isnil(lua, 2))
        return call_file(lua);
    const void *identity[] = {object ? object->class : NULL, object ? object->data : NULL};
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &cached_key);
    lua_pushvalue(lua, 1);
    lua_pushlstring(lua, (const char *)identity, sizeof identity);
    lua_concat(lua, 2);
    lua_pushvalue(lua, -1);
    if (lua_rawget(lua, 3) != LUA_TNIL)
        return 1;
    template_push(*context_of(lua), name);
    lua_pushvalue(lua, 2);
    lua_call(lua, 1, 1);
    lua_pushvalue(lua, 4);
    lua_pushvalue(lua, -2);
    lua_rawset(lua, 3);
    return 1;
}

static int template_exists(lua_State *lua) {
    lua_pushboolean(lua, theme_file((*context_of(lua))->site->theme, luaL_checkstring(lua, 1)) != NULL);
    return 1;
}

static int make_url(lua_State *lua) {
    RenderContext *ctx = *context_of(lua);
    value_push(ctx, url_value(ctx, luaL_checkstring(lua, 1), NULL));
    return 1;
}

static int write_highlighted(lua_State *lua) {
    Slice code;
    code.data = luaL_optlstring(lua, 1, "", &code.size);
    highlight(*context_of(lua), code, luaL_optstring(lua, 2, ""));
    check_memory(*context_of(lua));
    return 0;
}

/* Writes one of Assay's messages, with what stands between backticks set as code. */
static int write_message(lua_State *lua) {
    RenderContext *ctx = *context_of(lua);
    Slice rest, part;
    rest.data = luaL_optlstring(lua, 1, "", &rest.size);
    for (bool code = false; slice_next(&rest, '`', &part); code = !code) {
        buf_puts(ctx->out, code && part.size ? "<code>" : "");
        escape_html(ctx->out, part);
        buf_puts(ctx->out, code && part.size ? "</code>" : "");
    }
    check_memory(ctx);
    return 0;
}

static int format_number(lua_State *lua) {
    RenderContext *ctx = *context_of(lua);
    Number number =
        lua_isinteger(lua, 1) ? number_whole(lua_tointeger(lua, 1)) : number_real(luaL_checknumber(lua, 1));
    value_push(ctx, text_value(number_format(ctx->arena, number, (int)luaL_optinteger(lua, 2, -1))));
    return 1;
}

static int open_globals(lua_State *lua) {
    static const luaL_Reg functions[] = {{"include", call_file},           {"cached", call_once},
                                         {"exists", template_exists},      {"url", make_url},
                                         {"fmt", format_number},           {"code_spans", write_message},
                                         {"highlight", write_highlighted}, {NULL, NULL}};
    static const Value site = {VALUE_OBJECT, .class = &site_class},
                       page = {VALUE_OBJECT, .class = &page_class};
    values_open(lua);
    luaL_newlib(lua, functions);
    lua_pushlightuserdata(lua, (void *)&site);
    lua_setfield(lua, -2, "site");
    lua_pushlightuserdata(lua, (void *)&page);
    lua_setfield(lua, -2, "page");
    templates_open(lua);
    return 0;
}

Renderer *renderer_new(const SiteView *site) {
    Renderer *renderer = must_realloc(NULL, sizeof *renderer);
    *renderer = (Renderer){.site = *site, .kept.arena = arena_new()};
    renderer->kept.cards = NEW_ARRAY(renderer->kept.arena, struct EscapedCard *, site->catalog->cards.count);
    return renderer;
}

void renderer_free(Renderer *renderer) {
    if (!renderer)
        return;
    script_free(renderer->lua);
    arena_free(renderer->kept.arena);
    buf_free(&renderer->temporary);
    free(renderer);
}

typedef struct {
    const char *template;
    Value arguments[2];
} TemplateCall;

static int run_call(lua_State *lua) {
    const TemplateCall *call = lua_touserdata(lua, 1);
    RenderContext *ctx = *context_of(lua);
    lua_newtable(lua);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &cached_key);
    template_push(ctx, call->template);
    for (size_t i = 0; i < COUNT(call->arguments); i++)
        value_push(ctx, call->arguments[i]);
    lua_call(lua, COUNT(call->arguments), 0);
    return 0;
}

/* Lua's message is `templates/NAME:LINE: what`, or just `what`. A second line is a hint. */
static bool report(const RenderContext *ctx, const char *message, const char *subject, Diags *diags) {
    Where where = IN_FILE(subject);
    const char *colon = starts_with(message, TEMPLATES_FOLDER "/") ? strchr(message, ':') : NULL;
    char *rest = NULL;
    int line = colon ? (int)strtol(colon + 1, &rest, 10) : 0;
    if (line && starts_with(rest, ": ")) {
        where =
            (Where){arena_copy(ctx->arena, message, (size_t)(colon - message)), line + ctx->lines_down, 0};
        message = rest + 2;
    }
    const char *hint = strchrnul(message, '\n');
    diag_error(diags, where, "%.*s", (int)(hint - message), message);
    if (*hint)
        diag_hint(diags, "%s", hint + 1);
    else
        diag_hint(diags, "the templates were rendering %s", ctx->path);
    return false;
}

static bool render(Renderer *renderer, RenderContext *ctx, TemplateCall call, Diags *diags) {
    const char *error = NULL;
    if (!renderer->lua) {
        renderer->lua = script_new();
        error = script_call(renderer->lua, open_globals, NULL, ctx->arena);
    }
    ctx->lua = renderer->lua;
    ctx->kept = &renderer->kept;
    ctx->site = &renderer->site;
    ctx->temporary = &renderer->temporary;
    ctx->address = address_of(ctx, ctx->arena, ctx->path);
    ctx->memory_limit = arena_size(ctx->arena) + ctx->out->size + SCRIPT_MEMORY;
    *context_of(ctx->lua) = ctx;
    const char *subject =
        ctx->view ? ctx->view->entry->path : path_join(ctx->arena, TEMPLATES_FOLDER, call.template);
    watchdog_start(subject, "render with the templates");
    if (!error)
        error = script_call(ctx->lua, run_call, &call, ctx->arena);
    watchdog_stop();
    buf_putc(ctx->out, '\n');
    return !error || report(ctx, error, subject, diags);
}

bool render_entry(Renderer *renderer, Arena *scratch, const EntryView *view, Buf *out,
                  Attachments *attachments, Diags *diags) {
    RenderContext ctx = {
        .path = view->card->page, .view = view, .attachments = attachments, .arena = scratch, .out = out};
    return render(renderer, &ctx, (TemplateCall){"entry.html", {object_value(&entry_class, view, NULL)}},
                  diags);
}

bool render_section(Renderer *renderer, Arena *scratch, const Section *section, Buf *out, Diags *diags) {
    RenderContext ctx = {.path = section->page, .arena = scratch, .out = out};
    TemplateCall call = {section->parent ? "section.html" : "home.html",
                         {object_value(&section_class, section, NULL)}};
    return render(renderer, &ctx, call, diags);
}

/* `a-z.html` gets all the names, so that a project's own may go on showing them on one page. */
bool render_index_page(Renderer *renderer, Arena *scratch, const NameIndex *index, size_t number, Buf *out,
                       Diags *diags) {
    RenderContext ctx = {.path = index_page_path(scratch, number), .arena = scratch, .out = out};
    Value page = index_page_value(index, number);
    TemplateCall first = {"a-z.html", {names_value(index), page}}, later = {"parts/index-page.html", {page}};
    return render(renderer, &ctx, number ? later : first, diags);
}

const char *overview_path(Overview overview) {
    static const char *const paths[] = {[OVERVIEW_SITEMAP] = "sitemap.xml",
                                        [OVERVIEW_NOT_FOUND] = "404.html",
                                        [OVERVIEW_SEARCH] = (SITE_ASSETS_FOLDER "/search-index.js"),
                                        [OVERVIEW_REVIEW] = "review.html"};
    assert(overview < COUNT(paths));
    return paths[overview];
}

bool render_overview(Renderer *renderer, Arena *scratch, Overview overview, const EntryStatus *statuses,
                     Buf *out, Diags *diags) {
    const Catalog *catalog = renderer->site.catalog;
    RenderContext ctx = {.path = overview_path(overview), .arena = scratch, .out = out};
    TemplateCall call = {.template = ctx.path};
    switch (overview) {
    case OVERVIEW_SEARCH:
        render_search_index(out, statuses, catalog->cards.count);
        return true;
    case OVERVIEW_SITEMAP:
        call.arguments[0] = POINTERS_VALUE(&card_class, catalog->cards);
        call.arguments[1] = POINTERS_VALUE(&section_class, catalog->sections);
        break;
    case OVERVIEW_REVIEW:
        call.arguments[0] =
            list_value(&status_class, statuses, catalog->cards.count, sizeof(EntryStatus), NULL);
        break;
    case OVERVIEW_NOT_FOUND:
        break;
    }
    return render(renderer, &ctx, call, diags);
}
