#include "plan/sandbox.h"

#include "plan/directive.h"
#include "plan/lexer.h"

#define CHUNK "expression"

enum { MOST_COMPILED = 256, LONGEST_COMPILED = 1000 };

void push_number(lua_State *lua, Number number) {
    if (number.kind == NUMBER_WHOLE)
        lua_pushinteger(lua, number.whole);
    else
        lua_pushnumber(lua, number.real);
}

Number to_number(lua_State *lua, int index) {
    if (lua_type(lua, index) != LUA_TNUMBER)
        return (Number){0};
    return lua_isinteger(lua, index) ? number_whole(lua_tointeger(lua, index))
                                     : number_real(lua_tonumber(lua, index));
}

void push_binding(lua_State *lua, const Binding *binding) {
    if (binding->number.kind)
        push_number(lua, binding->number);
    else if (same(binding->text, "true") || same(binding->text, "false"))
        lua_pushboolean(lua, *binding->text == 't');
    else
        lua_pushstring(lua, binding->text);
}

static int index_gpu(lua_State *lua) {
    const GpuFacts *gpu = lua_touserdata(lua, 1);
    const char *name = luaL_checkstring(lua, 2);
    const Fact *fact = fact_find(name);
    if (!fact)
        return luaL_error(lua, UNKNOWN_FACT, name);
    Binding value = {.number = fact_number(gpu, fact), .text = fact_text(gpu, fact)};
    if (!value.number.kind && !value.text)
        return luaL_error(lua, "this device does not report `gpu.%s`", name);
    push_binding(lua, &value);
    return 1;
}

const Binding *scope_find(const Scope *scope, const char *name) {
    EACH (binding, *scope)
        if (same(binding->name, name))
            return binding;
    return NULL;
}

static void push_globals(lua_State *lua, const Scope *scope, const GpuFacts *gpu) {
    lua_newtable(lua);
    EACH (binding, *scope) {
        if (binding->unknown)
            continue;
        push_binding(lua, binding);
        lua_setfield(lua, -2, binding->name);
    }
    if (!gpu)
        return;
    *(GpuFacts *)lua_newuserdatauv(lua, sizeof *gpu, 0) = *gpu;
    if (luaL_newmetatable(lua, "gpu")) {
        lua_pushcfunction(lua, index_gpu);
        lua_setfield(lua, -2, "__index");
    }
    lua_setmetatable(lua, -2);
    lua_setfield(lua, -2, "gpu");
}

/* Adds the expression after what `out` has, with each `in` that is a name written as a subscript. */
static void add_with_in_quoted(Buf *out, const char *expression) {
    bool in_loop_head = false;
    size_t dot = 0; /* where the last token stands in `out`, if it is a dot */
    for (Token token; (token = token_at(expression)).kind; expression += token.text.size) {
        bool is_in = slice_is(token.text, "in");
        if (is_in && !in_loop_head) {
            buf_truncate(out, dot ? dot : out->size);
            buf_puts(out, dot ? "['in']" : "_ENV['in']");
        } else {
            buf_add(out, token.text.data, token.text.size);
        }
        in_loop_head = slice_is(token.text, "for") || (in_loop_head && !is_in && !slice_is(token.text, "="));
        if (token.kind != TOKEN_SPACE)
            dot = slice_is(token.text, ".") ? out->size - 1 : 0;
    }
}

Slice expression_lua(Arena *arena, const char *expression) {
    Buf out = {0};
    buf_puts(&out, "return (");
    if (has_token(expression, "in"))
        add_with_in_quoted(&out, expression);
    else
        buf_puts(&out, expression);
    buf_puts(&out, "\n)");
    return slice(buf_finish(&out, arena));
}

/* Pushes the table of compiled expressions, by their text. Its length counts them, and a full one is dropped.
 */
static void push_compiled(lua_State *lua) {
    static const char key;
    bool exists = lua_rawgetp(lua, LUA_REGISTRYINDEX, &key) == LUA_TTABLE;
    if (exists && lua_rawlen(lua, -1) < MOST_COMPILED)
        return;
    lua_pop(lua, 1);
    lua_createtable(lua, MOST_COMPILED, MOST_COMPILED);
    lua_pushvalue(lua, -1);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &key);
}

/* An expression runs for each cell, machine and quartile, and compiling it only once saves 9% of a full
 * build's instructions. Its globals are an argument, since it may be running already, for another cell. */
static void push_function(lua_State *lua, Arena *arena, const char *expression) {
    push_compiled(lua);
    if (lua_getfield(lua, -1, expression) == LUA_TNIL) {
        lua_pop(lua, 1);
        const char *chunk = concat(arena, "local _ENV = ...; ", expression_lua(arena, expression).data);
        lua_pushnil(lua);
        script_load(lua, slice(chunk), CHUNK, -1);
        lua_remove(lua, -2);
        if (strlen(expression) <= LONGEST_COMPILED) {
            lua_pushvalue(lua, -1);
            lua_setfield(lua, -3, expression);
            lua_pushboolean(lua, true);
            lua_rawseti(lua, -3, (lua_Integer)lua_rawlen(lua, -3) + 1);
        }
    }
    lua_remove(lua, -2);
}

void sandbox_call(lua_State *lua, Arena *arena, const char *expression, int environment) {
    environment = lua_absindex(lua, environment);
    push_function(lua, arena, expression);
    lua_pushvalue(lua, environment);
    lua_call(lua, 1, 1);
}

const char *sandbox_message(Arena *arena, const char *error) {
    if (!error || !starts_with(error, CHUNK ":"))
        return error;
    bool past_the_end = starts_with(error, CHUNK ":2:") || ends_with(error, "near <eof>");
    error += strlen(CHUNK ":");
    error += strspn(error, "0123456789: ");
    if (past_the_end && strstr(error, " near "))
        return "it is incomplete, or its brackets or quotes do not match";
    /* The author did not write the brackets that the chunk puts around the expression. */
    if (starts_with(error, "')' expected near "))
        return arena_printf(arena, "unexpected %s", error + strlen("')' expected near "));
    return error;
}

/* Finds a global in the standard library, and keeps it for the next time. Upvalue: the expression. */
static int index_library(lua_State *lua) {
    LuaExpression *expression = lua_touserdata(lua, lua_upvalueindex(1));
    const char *name = luaL_checkstring(lua, 2);
    script_push_library(lua);
    if (lua_getfield(lua, -1, name) == LUA_TNIL) {
        expression->unknown = arena_strdup(expression->arena, name);
        return luaL_error(lua, "unknown name `%s`", name);
    }
    lua_pushvalue(lua, 2);
    lua_pushvalue(lua, -2);
    lua_rawset(lua, 1);
    return 1;
}

static void push_environment(lua_State *lua, LuaExpression *expression) {
    push_globals(lua, &expression->scope, expression->gpu);
    lua_createtable(lua, 0, 1);
    lua_pushlightuserdata(lua, expression);
    lua_pushcclosure(lua, index_library, 1);
    lua_setfield(lua, -2, "__index");
    lua_setmetatable(lua, -2);
}

void sandbox_push(lua_State *lua, LuaExpression *expression) {
    push_environment(lua, expression);
    script_load(lua, expression_lua(expression->arena, expression->code), CHUNK, -1);
}

static int evaluate(lua_State *lua) {
    LuaExpression *expression = lua_touserdata(lua, 1);
    if (expression->syntax_only) {
        push_function(lua, expression->arena, expression->code);
        return 0;
    }
    push_environment(lua, expression);
    sandbox_call(lua, expression->arena, expression->code, -1);
    expression->number = to_number(lua, -1);
    if (lua_isboolean(lua, -1))
        expression->text = lua_toboolean(lua, -1) ? "true" : "false";
    else if (lua_type(lua, -1) == LUA_TSTRING && lua_rawlen(lua, -1) > LONGEST_TEXT)
        return luaL_error(lua, "the text passes the limit of %d bytes", LONGEST_TEXT);
    else if (lua_type(lua, -1) == LUA_TSTRING &&
             text_find_invalid((Slice){lua_tostring(lua, -1), lua_rawlen(lua, -1)}))
        return luaL_error(lua, "the text is not valid UTF-8");
    else if (lua_type(lua, -1) == LUA_TSTRING)
        expression->text = arena_strdup(expression->arena, lua_tostring(lua, -1));
    else if (!expression->number.kind)
        return luaL_error(lua, "it gives %s, not a number or text",
                          lua_isnil(lua, -1) ? "nil" : "a table or a function");
    return 0;
}

const char *sandbox_evaluate(lua_State *lua, LuaExpression *expression) {
    return sandbox_message(expression->arena, script_call(lua, evaluate, expression, expression->arena));
}

typedef struct {
    const char *module, *name;
    bool found;
} Lookup;

static int look_up(lua_State *lua) {
    Lookup *lookup = lua_touserdata(lua, 1);
    script_push_library(lua);
    if (lookup->module)
        lua_getfield(lua, -1, lookup->module);
    lookup->found = lua_getfield(lua, -1, lookup->name) != LUA_TNIL;
    return 0;
}

bool sandbox_has_global(lua_State *lua, Arena *arena, const char *name) {
    Lookup lookup = {NULL, name, false};
    return !script_call(lua, look_up, &lookup, arena) && lookup.found;
}

bool sandbox_has_math(lua_State *lua, Arena *arena, const char *name) {
    Lookup lookup = {"math", name, false};
    return !script_call(lua, look_up, &lookup, arena) && lookup.found;
}
