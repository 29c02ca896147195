/* Values: how templates see Assay's structs without anything being copied into Lua.
 *
 * An object, a list or a piece of finished HTML is a light userdata that points into the page's arena, so it
 * costs the collector nothing and cannot be changed. A field is worked out when a template asks for it. A
 * template may keep a value until its page ends, and no longer, so all that it points to must last as long.
 */
#ifndef ASSAY_RENDER_VALUE_H
#define ASSAY_RENDER_VALUE_H

#include "render/render.h"
#include "render/translate.h"

#include <assert.h>

/* What a renderer keeps from page to page, outside Lua. */
typedef struct {
    Arena *arena;
    Map templates;              /* those that it has compiled, by name, to their place in Lua's registry */
    Steps steps;                /* of those */
    struct EscapedCard **cards; /* by their index; NULL until a page shows one */
} RendererState;

/* The rendering of one page. Whatever takes a context may raise a Lua error. */
typedef struct {
    lua_State *lua;
    RendererState *kept;
    int lines_down; /* of the running step, for an error's line */
    const SiteView *site;
    const char *path;      /* of the page, within the site */
    const char *address;   /* the same, as from `address_of` */
    const EntryView *view; /* NULL unless the page is an entry's */
    Attachments *attachments;
    LIST(struct MadeValue) made; /* see `once_a_page` */
    Arena *arena;
    Buf *out;
    Buf *temporary;      /* the renderer's, so that an error leaks nothing; see `temporary_buffer` */
    bool in_link;        /* a link's words are being written */
    size_t memory_limit; /* for the arena and `out` together */
} RenderContext;

/* The context that a renderer's Lua state is working on. */
static inline RenderContext **context_of(lua_State *lua) {
    return lua_getextraspace(lua);
}

/* The temporary buffer, emptied. Its text is good until the next template runs or the next field is read. */
Buf *temporary_buffer(RenderContext *ctx);

/* Raises once the page and its values have taken more memory than a page may. */
void check_memory(RenderContext *ctx);

typedef struct Value Value;

/* A request for one field of an object. */
typedef struct {
    RenderContext *ctx;
    const void *data;
    const void *owner; /* whatever else the class needs, handed down from the list that held the object */
    Slice key;
    Strings *names; /* when set, collects the name of every field that does not match */
} FieldQuery;

typedef struct {
    const char *name; /* with its article, for messages */
    Value (*field)(const FieldQuery *query);
} Class;

/* A class's `field` function has one of these for each field, then `return NO_FIELD`. */
#define FIELD(name, ...)                                                                             \
    if (query->key.size == sizeof(name) - 1 && memcmp(query->key.data, name, sizeof(name) - 1) == 0) \
        return __VA_ARGS__;                                                                          \
    if (query->names)                                                                                \
    field_note(query, name)

void field_note(const FieldQuery *query, const char *name);

typedef void HtmlWriter(RenderContext *ctx, const Value *html);

struct Value {
    enum {
        VALUE_NIL,
        VALUE_UNKNOWN,
        VALUE_FLAG,
        VALUE_WHOLE,
        VALUE_REAL,
        VALUE_TEXT,
        VALUE_ESCAPED,
        VALUE_YAML,
        VALUE_OBJECT,
        VALUE_LIST,
        VALUE_HTML
    } type;
    unsigned stride; /* between a list's items; 0 when they are pointers */
    union {
        const Class *class; /* of an object or a list's items; a list without one holds strings */
        HtmlWriter *write;
        int64_t whole;
        double real;
    };
    const void *data;
    const void *owner;
    size_t size;
};

#define NIL ((Value){.type = VALUE_NIL})
#define NO_FIELD ((Value){.type = VALUE_UNKNOWN})

static inline Value flag_value(bool flag) {
    return (Value){.type = VALUE_FLAG, .whole = flag};
}

static inline Value whole_value(int64_t whole) {
    return (Value){.type = VALUE_WHOLE, .whole = whole};
}

/* What is absent or empty is nil, here and below, so that `if` tests for it. A list is never nil. */
static inline Value slice_value(Slice text) {
    return text.size ? (Value){.type = VALUE_TEXT, .data = text.data, .size = text.size} : NIL;
}

static inline Value text_value(const char *text) {
    return text ? slice_value((Slice){text, strlen(text)}) : NIL;
}

/* A text, with what `escape_html` makes of it. Lua gets the one, and a page the other. */
static inline Value escaped_value(const char *text, Slice html) {
    return html.size ? (Value){.type = VALUE_ESCAPED, .data = html.data, .owner = text, .size = html.size}
                     : NIL;
}

static inline Value object_value(const Class *class, const void *data, const void *owner) {
    return data ? (Value){.type = VALUE_OBJECT, .class = class, .data = data, .owner = owner} : NIL;
}

static inline Value list_value(const Class *class, const void *items, size_t count, size_t stride,
                               const void *owner) {
    return (Value){VALUE_LIST, (unsigned)stride, {.class = class}, items, owner, count};
}

#define STRUCTS_VALUE(class, list, owner) \
    list_value(class, (list).items, (list).count, sizeof *(list).items, owner)
#define POINTERS_VALUE(class, list) list_value(class, (list).items, (list).count, 0, NULL)
#define STRINGS_VALUE(list) POINTERS_VALUE(NULL, list)

Value number_value(Number number);
Value date_value(RenderContext *ctx, Date date);

/* HTML that is already escaped. The bytes must last as long as the page. */
Value html_value(Slice html);

/* Reaches Lua as a copy made of plain tables and strings. An absent node gives an empty table. */
Value yaml_value(const Yaml *node);

/* What `make` gives for the subject, which is worked out only the first time on each page. Its text must not
 * lie in the temporary buffer. */
typedef Value ValueMaker(RenderContext *ctx, const void *subject, const void *owner);
Value once_a_page(RenderContext *ctx, ValueMaker *make, const void *subject, const void *owner);

/* Sets the metatable through which Lua reads values and fails to change them. */
void values_open(lua_State *lua);

void value_push(RenderContext *ctx, Value value);

/* Pushes the templates' `ipairs`, which acts as Lua's own. */
void value_push_ipairs(lua_State *lua);

/* Both take the Lua value at `index` or, unless `field` is empty, that field of it. The first writes it into
 * the page: text escaped, HTML as it is, nil and false as nothing. The second tests it as `if` does. */
void value_write(RenderContext *ctx, int index, Slice field);
bool value_holds(RenderContext *ctx, int index, Slice field);

#endif
