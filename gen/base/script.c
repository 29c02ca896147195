#include "base/script.h"

#include "base/script_heap.h"

#include <lualib.h>

static const char library_key;

const char script_memory_error[] = "Lua needs more than its limit of 64 MiB of memory";
_Static_assert(SCRIPT_MEMORY == 64 << 20, "the message gives the limit");

static int refuse_change(lua_State *lua) {
    return luaL_error(lua, "the standard library cannot be changed");
}

/* Replaces the table on top of the stack with a read-only view of it. */
static void freeze(lua_State *lua) {
    lua_newuserdatauv(lua, 0, 0);
    lua_createtable(lua, 0, 2);
    lua_rotate(lua, -3, -1);
    lua_setfield(lua, -2, "__index");
    lua_pushcfunction(lua, refuse_change);
    lua_setfield(lua, -2, "__newindex");
    lua_setmetatable(lua, -2);
}

static int key_before(lua_State *lua) {
    int first = lua_type(lua, 1), second = lua_type(lua, 2);
    if (first != second)
        lua_pushboolean(lua, first < second);
    else if (first == LUA_TBOOLEAN)
        lua_pushboolean(lua, lua_toboolean(lua, 1) < lua_toboolean(lua, 2));
    else
        lua_pushboolean(lua, lua_compare(lua, 1, 2, LUA_OPLT));
    return 1;
}

/* Upvalues: the table, its sorted keys, and how many have been given. */
static int next_sorted(lua_State *lua) {
    lua_Integer position = lua_tointeger(lua, lua_upvalueindex(3)) + 1;
    lua_pushinteger(lua, position);
    lua_replace(lua, lua_upvalueindex(3));
    if (lua_rawgeti(lua, lua_upvalueindex(2), position) == LUA_TNIL)
        return 1;
    lua_pushvalue(lua, -1);
    lua_rawget(lua, lua_upvalueindex(1));
    return 2;
}

/* Lua's own `pairs` follows a hash that is seeded anew in each state. Upvalue: `table.sort`. */
static int sorted_pairs(lua_State *lua) {
    if (luaL_getmetafield(lua, 1, "__pairs") != LUA_TNIL) {
        lua_pushvalue(lua, 1);
        lua_call(lua, 1, 3);
        return 3;
    }
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_settop(lua, 1);
    lua_newtable(lua);
    lua_pushnil(lua);
    for (lua_Integer count = 1; lua_next(lua, 1); count++) {
        lua_copy(lua, -2, -1);
        lua_rawseti(lua, 2, count);
    }
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_pushvalue(lua, 2);
    lua_pushcfunction(lua, key_before);
    lua_call(lua, 2, 0);
    lua_pushinteger(lua, 0);
    lua_pushcclosure(lua, next_sorted, 3);
    return 1;
}

static int open_library(lua_State *lua) {
    static const char *const globals[] = {"assert",   "error",    "ipairs", "select",
                                          "tonumber", "tostring", "type"};
    static const struct {
        const char *name;
        lua_CFunction open;
        const char *withheld[2];
    } modules[] = {{"math", luaopen_math, {"random", "randomseed"}},
                   {"string", luaopen_string, {"dump"}},
                   {"utf8", luaopen_utf8, {NULL}},
                   {"table", luaopen_table, {NULL}}};
    lua_newtable(lua);
    int library = lua_gettop(lua);
    luaL_requiref(lua, LUA_GNAME, luaopen_base, false);
    for (size_t i = 0; i < COUNT(globals); i++) {
        lua_getfield(lua, -1, globals[i]);
        lua_setfield(lua, library, globals[i]);
    }
    for (size_t i = 0; i < COUNT(modules); i++) {
        luaL_requiref(lua, modules[i].name, modules[i].open, false);
        for (size_t k = 0; k < COUNT(modules[i].withheld) && modules[i].withheld[k]; k++) {
            lua_pushnil(lua);
            lua_setfield(lua, -2, modules[i].withheld[k]);
        }
        freeze(lua);
        lua_setfield(lua, library, modules[i].name);
    }
    lua_getfield(lua, library, "table");
    lua_getfield(lua, -1, "sort");
    lua_pushcclosure(lua, sorted_pairs, 1);
    lua_setfield(lua, library, "pairs");
    lua_pushvalue(lua, library);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &library_key);
    return 0;
}

lua_State *script_new(void) {
    lua_State *lua = lua_newstate(script_heap_resize, script_heap_new(SCRIPT_MEMORY));
    if (!lua)
        out_of_memory();
    lua_pushcfunction(lua, open_library);
    if (lua_pcall(lua, 0, 0, 0) != LUA_OK)
        out_of_memory();
    return lua;
}

void script_free(lua_State *lua) {
    if (!lua)
        return;
    void *heap;
    lua_getallocf(lua, &heap);
    lua_close(lua);
    script_heap_free(heap);
}

const char *script_call(lua_State *lua, lua_CFunction function, void *context, Arena *arena) {
    if (!lua_checkstack(lua, 2))
        return "Lua calls nest too deeply";
    lua_pushcfunction(lua, function);
    lua_pushlightuserdata(lua, context);
    int status = lua_pcall(lua, 1, 0, 0);
    if (status == LUA_OK)
        return NULL;
    const char *message =
        lua_type(lua, -1) == LUA_TSTRING ? lua_tostring(lua, -1) : "an error with no message";
    if (status == LUA_ERRMEM || ends_with(message, "not enough memory") || ends_with(message, "too large"))
        message = script_memory_error;
    else
        message = arena_copy(arena, message, strnlen(message, 2000));
    lua_pop(lua, 1);
    return message;
}

void script_push_library(lua_State *lua) {
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &library_key);
}

void script_load(lua_State *lua, Slice source, const char *name, int environment) {
    environment = lua_absindex(lua, environment);
    const char *chunk_name = lua_pushfstring(lua, "=%s", name);
    if (luaL_loadbufferx(lua, source.data, source.size, chunk_name, "t") != LUA_OK)
        lua_error(lua);
    lua_remove(lua, -2);
    lua_pushvalue(lua, environment);
    lua_setupvalue(lua, -2, 1);
}
