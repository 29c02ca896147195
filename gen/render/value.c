#include "render/value.h"

#include "base/escape.h"

#include <math.h>

Buf *temporary_buffer(RenderContext *ctx) {
    buf_truncate(ctx->temporary, 0);
    return ctx->temporary;
}

void check_memory(RenderContext *ctx) {
    if (arena_size(ctx->arena) + ctx->out->size > ctx->memory_limit)
        luaL_error(ctx->lua, "not enough memory");
}

void field_note(const FieldQuery *query, const char *name) {
    PUSH(query->ctx->arena, query->names, name);
}

Value number_value(Number number) {
    if (number.kind == NUMBER_NONE)
        return NIL;
    return number.kind == NUMBER_WHOLE ? whole_value(number.whole)
                                       : (Value){.type = VALUE_REAL, .real = number.real};
}

Value date_value(RenderContext *ctx, Date date) {
    Buf *text = temporary_buffer(ctx);
    buf_puts(text, date_iso(date).text);
    return slice_value(buf_slice(text));
}

static void write_bytes(RenderContext *ctx, const Value *html) {
    buf_add(ctx->out, html->data, html->size);
}

Value html_value(Slice html) {
    return html.size ? (Value){.type = VALUE_HTML, .write = write_bytes, .data = html.data, .size = html.size}
                     : NIL;
}

Value yaml_value(const Yaml *node) {
    return (Value){.type = VALUE_YAML, .data = node};
}

typedef struct MadeValue {
    ValueMaker *make;
    const void *subject;
    Value value;
} MadeValue;

Value once_a_page(RenderContext *ctx, ValueMaker *make, const void *subject, const void *owner) {
    EACH (made, ctx->made)
        if (made->make == make && made->subject == subject)
            return made->value;
    Value value = make(ctx, subject, owner);
    PUSH(ctx->arena, &ctx->made, (MadeValue){make, subject, value});
    return value;
}

static void push_yaml(lua_State *lua, const Yaml *node) {
    luaL_checkstack(lua, 2, NULL);
    if (node && node->kind == YAML_TEXT) {
        if (yaml_is_null(node))
            lua_pushnil(lua);
        else if (node->plain && (same(node->text, "true") || same(node->text, "false")))
            lua_pushboolean(lua, same(node->text, "true"));
        else
            lua_pushstring(lua, node->text);
        return;
    }
    lua_newtable(lua);
    for (size_t i = 0; node && i < node->children.count; i++) {
        const Yaml *child = &node->children.items[i];
        push_yaml(lua, child);
        if (node->kind == YAML_MAP)
            lua_setfield(lua, -2, child->key);
        else
            lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
}

void value_push(RenderContext *ctx, Value value) {
    lua_State *lua = ctx->lua;
    check_memory(ctx);
    switch (value.type) {
    case VALUE_NIL:
    case VALUE_UNKNOWN:
        lua_pushnil(lua);
        break;
    case VALUE_FLAG:
        lua_pushboolean(lua, value.whole != 0);
        break;
    case VALUE_WHOLE:
        lua_pushinteger(lua, value.whole);
        break;
    case VALUE_REAL:
        lua_pushnumber(lua, value.real);
        break;
    case VALUE_TEXT:
        lua_pushlstring(lua, value.data, value.size);
        break;
    case VALUE_ESCAPED:
        lua_pushstring(lua, value.owner);
        break;
    case VALUE_YAML:
        push_yaml(lua, value.data);
        break;
    case VALUE_OBJECT:
    case VALUE_LIST:
    case VALUE_HTML: {
        Value *kept = arena_take(ctx->arena, sizeof *kept);
        *kept = value;
        lua_pushlightuserdata(lua, kept);
    }
    }
}

static const char *describe(const Value *value) {
    return value->type == VALUE_OBJECT ? value->class->name : value->type == VALUE_LIST ? "a list" : "HTML";
}

static Value list_item(const Value *list, lua_Integer position) {
    if (position < 1 || (size_t)position > list->size)
        return NIL;
    size_t index = (size_t)position - 1;
    const void *item = list->stride ? (const char *)list->data + index * list->stride
                                    : ((const void *const *)list->data)[index];
    if (list->class)
        return object_value(list->class, item, list->owner);
    return (Value){.type = VALUE_TEXT, .data = item, .size = strlen(item)};
}

static int refuse_field(RenderContext *ctx, const Value *value, const char *key) {
    Strings names = {0};
    if (value->type == VALUE_OBJECT)
        value->class->field(&(FieldQuery){ctx, value->data, value->owner, .names = &names});
    const char *likely = suggest(key, names.items, names.count);
    const char *hint = likely ? arena_printf(ctx->arena, "\ndid you mean `%s`?", likely)
                       : names.count
                           ? arena_printf(ctx->arena, "\nit has: %s", strings_join(ctx->arena, &names, ", "))
                           : "";
    return luaL_error(ctx->lua, "%s has no field `%s`%s", describe(value), key, hint);
}

static int read_field(lua_State *lua) {
    RenderContext *ctx = *context_of(lua);
    const Value *value = lua_touserdata(lua, 1);
    Value result = NO_FIELD;
    if (value->type == VALUE_LIST && lua_isinteger(lua, 2)) {
        result = list_item(value, lua_tointeger(lua, 2));
    } else if (value->type == VALUE_OBJECT) {
        FieldQuery query = {ctx, value->data, value->owner, .names = NULL};
        query.key.data = lua_tolstring(lua, 2, &query.key.size);
        result = value->class->field(&query);
    }
    if (result.type == VALUE_UNKNOWN)
        return refuse_field(ctx, value, luaL_tolstring(lua, 2, NULL));
    value_push(ctx, result);
    return 1;
}

static int list_length(lua_State *lua) {
    const Value *value = lua_touserdata(lua, 1);
    if (value->type != VALUE_LIST)
        return luaL_error(lua, "%s has no length", describe(value));
    lua_pushinteger(lua, (lua_Integer)value->size);
    return 1;
}

static int next_item(lua_State *lua) {
    const Value *list = lua_islightuserdata(lua, 1) ? lua_touserdata(lua, 1) : NULL;
    luaL_argexpected(lua, list && list->type == VALUE_LIST, 1, "a list");
    lua_Integer position = (lua_Integer)((lua_Unsigned)lua_tointeger(lua, 2) + 1);
    lua_pushinteger(lua, position);
    Value item = list_item(list, position);
    value_push(*context_of(lua), item);
    return item.type == VALUE_NIL ? 1 : 2; /* a nil ends the loop */
}

/* The upvalue is Lua's own iterator, which would reach each item of a list through a second call. */
static int walk_items(lua_State *lua) {
    luaL_checkany(lua, 1);
    const Value *value = lua_islightuserdata(lua, 1) ? lua_touserdata(lua, 1) : NULL;
    if (value && value->type == VALUE_LIST)
        lua_pushcfunction(lua, next_item);
    else
        lua_pushvalue(lua, lua_upvalueindex(1));
    lua_pushvalue(lua, 1);
    lua_pushinteger(lua, 0);
    return 3;
}

void value_push_ipairs(lua_State *lua) {
    script_push_library(lua);
    lua_getfield(lua, -1, "ipairs");
    lua_insert(lua, -2);
    lua_call(lua, 1, 1); /* on any value, it gives its iterator */
    lua_pushcclosure(lua, walk_items, 1);
}

static int refuse_change(lua_State *lua) {
    return luaL_error(lua, "%s cannot be changed by a template", describe(lua_touserdata(lua, 1)));
}

static int refuse_as_text(lua_State *lua) {
    const Value *value = lua_touserdata(lua, lua_islightuserdata(lua, 1) ? 1 : 2);
    return luaL_error(lua, "%s cannot be used as text\n%s", describe(value),
                      value->type == VALUE_HTML ? "write it alone, as <%= value %>"
                                                : "take one of its parts");
}

static int refuse_pairs(lua_State *lua) {
    return luaL_error(lua, "`pairs` cannot walk %s\nuse `ipairs` on a list, and name an object's fields",
                      describe(lua_touserdata(lua, 1)));
}

void values_open(lua_State *lua) {
    static const luaL_Reg events[] = {{"__index", read_field},
                                      {"__len", list_length},
                                      {"__newindex", refuse_change},
                                      {"__concat", refuse_as_text},
                                      {"__tostring", refuse_as_text},
                                      {"__pairs", refuse_pairs},
                                      {NULL, NULL}};
    lua_pushlightuserdata(lua, NULL);
    luaL_newlib(lua, events);
    lua_setmetatable(lua, -2); /* all light userdata share one */
    lua_pop(lua, 1);
}

/* Writes a whole number, or one of whole tenths as charts have them, just as Lua would, but without `printf`.
 * False for any other. */
static bool write_short_number(Buf *out, lua_State *lua, int index) {
    if (lua_isinteger(lua, index)) {
        buf_put_whole(out, lua_tointeger(lua, index));
        return true;
    }
    double real = lua_tonumber(lua, index), tenths = rint(real * 10);
    if (signbit(real) || !(real < 1e12) || tenths / 10 != real)
        return false;
    buf_put_whole(out, (int64_t)tenths / 10);
    buf_add(out, (char[]){'.', (char)('0' + (int64_t)tenths % 10)}, 2);
    return true;
}

static void write_lua_value(RenderContext *ctx, int index) {
    lua_State *lua = ctx->lua;
    int type = lua_type(lua, index);
    if (type == LUA_TNUMBER && write_short_number(ctx->out, lua, index))
        return;
    if (type == LUA_TSTRING || type == LUA_TNUMBER) {
        Slice text;
        text.data = lua_tolstring(lua, index, &text.size);
        escape_html(ctx->out, text);
    } else if (type == LUA_TLIGHTUSERDATA) {
        const Value *value = lua_touserdata(lua, index);
        if (value->type != VALUE_HTML)
            luaL_error(lua, "%s cannot be written into a page\nwrite one of its parts", describe(value));
        value->write(ctx, value);
    } else if (type != LUA_TNIL && lua_toboolean(lua, index)) {
        luaL_error(lua, "a %s cannot be written into a page", lua_typename(lua, type));
    }
}

/* False, having done nothing, unless the Lua value is an object. */
static bool get_object_field(RenderContext *ctx, int index, Slice field, Value *value) {
    const Value *object = lua_islightuserdata(ctx->lua, index) ? lua_touserdata(ctx->lua, index) : NULL;
    if (!object || object->type != VALUE_OBJECT)
        return false;
    *value = object->class->field(&(FieldQuery){ctx, object->data, object->owner, field, NULL});
    if (value->type == VALUE_UNKNOWN)
        refuse_field(ctx, object, field.data);
    return true;
}

static void push_other_field(lua_State *lua, int index, Slice field, bool of_text) {
    int type = lua_type(lua, index);
    if (type != LUA_TTABLE && !lua_isuserdata(lua, index) && !(of_text && type == LUA_TSTRING))
        luaL_error(lua, "a %s value has no field `%s`", lua_typename(lua, type), field.data);
    lua_getfield(lua, index, field.data);
}

void value_write(RenderContext *ctx, int index, Slice field) {
    Value value;
    check_memory(ctx);
    if (!field.size) {
        write_lua_value(ctx, index);
        return;
    }
    if (!get_object_field(ctx, index, field, &value)) {
        push_other_field(ctx->lua, index, field, false);
    } else if (value.type == VALUE_TEXT) {
        escape_html(ctx->out, (Slice){value.data, value.size});
        return;
    } else if (value.type == VALUE_ESCAPED) {
        buf_add(ctx->out, value.data, value.size);
        return;
    } else {
        value_push(ctx, value);
    }
    write_lua_value(ctx, -1);
    lua_pop(ctx->lua, 1);
}

bool value_holds(RenderContext *ctx, int index, Slice field) {
    Value value;
    if (!field.size)
        return lua_toboolean(ctx->lua, index);
    if (!get_object_field(ctx, index, field, &value))
        push_other_field(ctx->lua, index, field, true);
    else if (value.type == VALUE_YAML)
        value_push(ctx, value);
    else
        return value.type != VALUE_NIL && (value.type != VALUE_FLAG || value.whole);
    bool holds = lua_toboolean(ctx->lua, -1);
    lua_pop(ctx->lua, 1);
    return holds;
}
