#include "render/translate.h"

enum { DEEPEST_IF = 8 };

typedef struct {
    Arena *arena;
    Buf *code;
    Steps *steps;
    int line;       /* that the code has reached */
    int call_line;  /* of the call that lacks its closing bracket, or 0 */
    Strings values; /* in that call: each one's variable, or NULL for another expression */
} Translator;

static void add_code(Translator *translator, int line, const char *code) {
    for (; translator->line < line; translator->line++)
        buf_putc(translator->code, '\n');
    buf_puts(translator->code, code);
    translator->line += text_line_of(slice(code), code + strlen(code)) - 1;
}

/* Gives its position. */
static size_t add_step(Translator *translator, Step step) {
    PUSH(translator->arena, translator->steps, step);
    return translator->steps->count - 1;
}

static void open_call(Translator *translator) {
    if (translator->call_line)
        return;
    buf_printf(translator->code, " " WRITE_FUNCTION "(%zu", translator->steps->count);
    translator->call_line = translator->line;
}

static void close_call(Translator *translator) {
    if (!translator->call_line)
        return;
    buf_putc(translator->code, ')');
    add_step(translator, (Step){.kind = STEP_STOP});
    translator->call_line = 0;
    translator->values.count = 0;
}

static void add_text(Translator *translator, Slice text) {
    if (!text.size)
        return;
    open_call(translator);
    add_step(translator, (Step){STEP_TEXT, .text = text});
}

/* A step that takes the tag's value. A variable is handed over only once in a call. */
static Step value_step(Translator *translator, const Tag *tag) {
    const char *variable = tag->kind == TAG_VARIABLE || tag->kind == TAG_IF ? tag->variable : NULL;
    int line = variable ? tag->variable_line : tag->line;
    Strings *values = &translator->values;
    size_t position = variable ? 0 : values->count;
    while (position < values->count && !same(values->items[position], variable))
        position++;
    if (position == values->count) {
        if (tag->kind == TAG_CALL || values->count == MOST_WRITTEN_VALUES)
            close_call(translator);
        add_code(translator, line, "");
        open_call(translator);
        add_code(translator, line, concat(translator->arena, ",(", variable ? variable : tag->code, ")"));
        position = values->count;
        PUSH(translator->arena, values, variable);
    }
    return (Step){tag->kind == TAG_IF ? STEP_IF : STEP_VALUE, (int)position,
                  .lines_down = line - translator->call_line,
                  .text = variable && tag->field ? slice(tag->field) : (Slice){0}};
}

/* Whether steps can do all of this `if`. Its variables must be ones that are read in any case, since a branch
 * that is not taken may name one that does not exist. */
static bool is_simple_if(const Translator *translator, const Tag *first, const Tag *end) {
    bool has_else[DEEPEST_IF] = {0}, has_room = translator->values.count < MOST_WRITTEN_VALUES;
    int depth = 0;
    for (const Tag *tag = first + 1; tag < end && has_room; tag++) {
        bool reads = tag->kind == TAG_IF || tag->kind == TAG_VARIABLE;
        if (reads && !same(tag->variable, first->variable) &&
            !strings_has(&translator->values, tag->variable))
            return false;
        if (tag->kind == TAG_IF && depth + 1 < DEEPEST_IF)
            has_else[++depth] = false;
        else if (tag->kind == TAG_ELSE && !has_else[depth])
            has_else[depth] = true;
        else if (tag->kind == TAG_END && depth-- == 0)
            return true;
        else if (tag->kind != TAG_END && tag->kind != TAG_VARIABLE && tag->kind != TAG_COMMENT)
            return false;
    }
    return false;
}

static void skip_to_here(Translator *translator, size_t from) {
    translator->steps->items[from].skipped = (int)(translator->steps->count - from) - 1;
}

/* Gives the tag that ends it. */
static const Tag *add_simple_if(Translator *translator, const Tag *tag) {
    size_t branch = add_step(translator, value_step(translator, tag));
    for (add_text(translator, (++tag)->text); tag->kind != TAG_END; add_text(translator, (++tag)->text)) {
        if (tag->kind == TAG_VARIABLE) {
            add_step(translator, value_step(translator, tag));
        } else if (tag->kind == TAG_IF) {
            tag = add_simple_if(translator, tag);
        } else if (tag->kind == TAG_ELSE) {
            size_t skip = add_step(translator, (Step){.kind = STEP_SKIP});
            skip_to_here(translator, branch);
            branch = skip;
        }
    }
    skip_to_here(translator, branch);
    return tag;
}

void translate(Arena *arena, const Tags *tags, Buf *code, Steps *steps) {
    Translator *translator = &(Translator){arena, code, steps, .line = 1};
    const Tag *end = tags->items + tags->count;
    for (const Tag *tag = tags->items; tag < end; tag++) {
        add_text(translator, tag->text);
        if (tag->kind == TAG_VARIABLE || tag->kind == TAG_EXPRESSION || tag->kind == TAG_CALL) {
            add_step(translator, value_step(translator, tag));
        } else if (tag->kind == TAG_IF && is_simple_if(translator, tag, end)) {
            tag = add_simple_if(translator, tag);
        } else if (tag->kind != TAG_COMMENT) {
            close_call(translator);
            add_code(translator, tag->line, concat(arena, " ", tag->code));
        }
    }
    close_call(translator);
    add_code(translator, end[-1].line, "");
}
