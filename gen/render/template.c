/* Nothing that a template can reach is writable, so it cannot pass anything on to the next page. */
#include "render/template.h"

#include "render/theme.h"

static const char globals_key;

/* Shadowing `_ENV` keeps a file from swapping it, which would last as long as the compiled function. */
#define PRELUDE "local _ENV <const> = _ENV; local " WRITE_FUNCTION " <const> = " WRITE_FUNCTION "; "

/* Takes the position of the first step, and the values that the steps read. */
static int run_steps(lua_State *lua) {
    RenderContext *ctx = *context_of(lua);
    const Steps *all = &ctx->kept->steps;
    size_t first = (size_t)lua_tointeger(lua, 1);
    luaL_argcheck(lua, first < all->count, 1, "no such step");
    for (const Step *step = &all->items[first]; step->kind != STEP_STOP; step++) {
        int index = step->value + 2;
        ctx->lines_down = step->lines_down;
        if (step->kind == STEP_TEXT)
            buf_add(ctx->out, step->text.data, step->text.size);
        else if (step->kind == STEP_VALUE)
            value_write(ctx, index, step->text);
        else if (step->kind == STEP_SKIP || !value_holds(ctx, index, step->text))
            step += step->skipped;
    }
    ctx->lines_down = 0;
    check_memory(ctx);
    return 0;
}

static int refuse_global(lua_State *lua) {
    return luaL_error(lua, "there is no variable `%s`", luaL_tolstring(lua, 2, NULL));
}

static int refuse_new_global(lua_State *lua) {
    const char *name = luaL_tolstring(lua, 2, NULL);
    return luaL_error(lua, "a template cannot set the global `%s`\nwrite `local %s`", name, name);
}

static void set_function(lua_State *lua, const char *name, lua_CFunction function) {
    lua_pushcfunction(lua, function);
    lua_setfield(lua, -2, name);
}

void templates_open(lua_State *lua) {
    int globals = lua_gettop(lua);
    set_function(lua, WRITE_FUNCTION, run_steps);
    script_push_library(lua);
    for (lua_pushnil(lua); lua_next(lua, -2);)
        lua_setfield(lua, globals, lua_tostring(lua, -2));
    value_push_ipairs(lua);
    lua_setfield(lua, globals, "ipairs");
    lua_newtable(lua);
    set_function(lua, "__index", refuse_global);
    lua_setmetatable(lua, globals);

    lua_newtable(lua); /* stays empty, so that every assignment reaches `__newindex` */
    lua_newtable(lua);
    lua_pushvalue(lua, globals);
    lua_setfield(lua, -2, "__index");
    set_function(lua, "__newindex", refuse_new_global);
    lua_setmetatable(lua, -2);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &globals_key);
    lua_settop(lua, globals - 1);
}

static void add_translation(RenderContext *ctx, Buf *code, Slice source, const char *path) {
    Tags tags = {0};
    int unclosed = tags_read(ctx->kept->arena, source, &tags);
    if (unclosed) {
        lua_pushfstring(ctx->lua, "%s:%d: this `<%%` has no `%%>`", path, unclosed);
        lua_error(ctx->lua);
    }
    translate(ctx->kept->arena, &tags, code, &ctx->kept->steps);
}

static void compile(RenderContext *ctx, const char *name) {
    const Slice *source = theme_file(ctx->site->theme, name);
    if (!source) {
        const char *likely = theme_suggest(ctx->site->theme, name);
        luaL_error(ctx->lua,
                   likely ? "there is no template `%s`\ndid you mean `%s`?" : "there is no template `%s`",
                   name, likely);
        return;
    }
    const char *path = arena_printf(ctx->arena, TEMPLATES_FOLDER "/%s", name);
    Buf *code = temporary_buffer(ctx);
    buf_puts(code, PRELUDE);
    if (ends_with(name, ".lua"))
        buf_add(code, source->data, source->size);
    else
        add_translation(ctx, code, *source, path);
    lua_rawgetp(ctx->lua, LUA_REGISTRYINDEX, &globals_key);
    script_load(ctx->lua, buf_slice(code), path, -1);
    lua_remove(ctx->lua, -2);
}

void template_push(RenderContext *ctx, const char *name) {
    RendererState *kept = ctx->kept;
    ctx->lines_down = 0;
    luaL_checkstack(ctx->lua, 4, NULL);
    const int *reference = map_get(&kept->templates, name);
    if (!reference) {
        compile(ctx, name);
        int made = luaL_ref(ctx->lua, LUA_REGISTRYINDEX);
        reference = (const int *)arena_copy(kept->arena, &made, sizeof made);
        map_put(kept->arena, &kept->templates, arena_strdup(kept->arena, name), reference);
    }
    lua_rawgeti(ctx->lua, LUA_REGISTRYINDEX, *reference);
}

void template_run(RenderContext *ctx, const char *name, Value argument) {
    template_push(ctx, name);
    value_push(ctx, argument);
    lua_call(ctx->lua, 1, 0);
}
