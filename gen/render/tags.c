#include "render/tags.h"

#include "plan/lexer.h"

static Slice without_indentation(Arena *arena, Slice text, bool line_start) {
    char *kept = arena_take(arena, text.size), *end = kept;
    for (const char *c = text.data; c < text.data + text.size; c++) {
        if (line_start && (*c == ' ' || *c == '\t'))
            continue;
        line_start = *c == '\n';
        *end++ = *c;
    }
    return (Slice){kept, (size_t)(end - kept)};
}

/* Such a comment would swallow what follows the tag. */
static Slice without_last_comment(Slice code) {
    const char *end = code.data + code.size, *newline = memrchr(code.data, '\n', code.size);
    char quote = 0;
    for (const char *c = newline ? newline : code.data; c + 1 < end; c++) {
        if (quote && *c == '\\')
            c++;
        else if (quote ? *c == quote : *c == '"' || *c == '\'')
            quote = quote ? 0 : *c;
        else if (!quote && starts_with(c, "--") && !starts_with(c, "--[["))
            return (Slice){code.data, (size_t)(c - code.data)};
    }
    return code;
}

/* Whether the code is just this word, or empty if that is. */
static bool is_only(const char *code, const char *word) {
    return slice_is(token_next(&code).text, word) && token_next(&code).kind == TOKEN_END;
}

/* Whether the code is a variable or one of its fields, and then just `ending`. */
static bool read_variable(Arena *arena, const char *code, const char *ending, Tag *tag) {
    Token variable = token_next(&code);
    if (variable.kind != TOKEN_NAME)
        return false;
    tag->variable = slice_copy(arena, variable.text);
    tag->variable_line = tag->line + text_line_of(slice(tag->code), variable.text.data) - 1;
    if (is_only(code, ending))
        return true;
    Token dot = token_next(&code), field = token_next(&code);
    tag->field = slice_copy(arena, field.text);
    return slice_is(dot.text, ".") && field.kind == TOKEN_NAME && is_only(code, ending);
}

/* In Lua, a call is a name or a bracket's end before a `(`, a `{` or a string. */
static bool has_call(const char *code) {
    bool callable = false;
    for (Token token; (token = token_next(&code)).kind;) {
        if (callable && (token.kind == TOKEN_STRING || slice_is_one_of(token.text, "( {")))
            return true;
        callable = token.kind == TOKEN_NAME || slice_is_one_of(token.text, ") ]");
    }
    return false;
}

/* `inside` is what stands between `<%` and `%>`. */
static TagKind read_code(Arena *arena, Slice inside, Tag *tag) {
    if (*inside.data == '#')
        return TAG_COMMENT;
    bool writes = *inside.data == '=';
    const char *code = tag->code =
        slice_copy(arena, without_last_comment((Slice){inside.data + writes, inside.size - writes}));
    if (writes)
        return read_variable(arena, code, "", tag) ? TAG_VARIABLE
               : has_call(code)                    ? TAG_CALL
                                                   : TAG_EXPRESSION;
    if (is_only(code, "else"))
        return TAG_ELSE;
    if (is_only(code, "end"))
        return TAG_END;
    bool is_if = slice_is(token_next(&code).text, "if");
    return is_if && read_variable(arena, code, "then", tag) ? TAG_IF : TAG_STATEMENT;
}

int tags_read(Arena *arena, Slice source, Tags *tags) {
    const char *at = source.data, *end = at + source.size, *counted = at;
    if (at < end && end[-1] == '\n')
        end--;
    bool line_start = true;
    for (int line = 1;;) {
        const char *open = strstr(at, "<%"), *stop = open ? open : at < end ? end : at;
        line += text_line_of((Slice){counted, (size_t)(stop - counted)}, stop) - 1;
        counted = stop;
        Tag *tag = APPEND(arena, tags);
        *tag = (Tag){without_indentation(arena, (Slice){at, (size_t)(stop - at)}, line_start), .line = line};
        const char *close = open ? strstr(open + 2, "%>") : NULL;
        if (!close)
            return open ? line : 0;
        tag->kind = read_code(arena, (Slice){open + 2, (size_t)(close - open) - 2}, tag);
        at = close + 2;
        line_start = open[2] != '=' && at < end && *at == '\n';
        at += line_start;
    }
}
