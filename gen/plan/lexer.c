#include "plan/lexer.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>

static bool is_keyword(Slice name) {
    static const char *const keywords[] = {"and", "break",    "do",     "else", "elseif", "end",   "false",
                                           "for", "function", "goto",   "if",   "local",  "nil",   "not",
                                           "or",  "repeat",   "return", "then", "true",   "until", "while"};
    for (size_t i = 0; i < COUNT(keywords); i++)
        if (*name.data == *keywords[i] && slice_is(name, keywords[i]))
            return true;
    return false;
}

bool is_lua_keyword(const char *name) {
    return is_keyword(slice(name));
}

/* As in Lua, letters and dots that touch a number belong to it, and make it malformed. */
static size_t number_length(const char *text) {
    int exponent = text[0] == '0' && tolower((unsigned char)text[1]) == 'x' ? 'p' : 'e';
    const char *c = text;
    while (is_word_character(*c) || *c == '.')
        c += tolower((unsigned char)*c) == exponent && (c[1] == '+' || c[1] == '-') ? 2 : 1;
    return (size_t)(c - text);
}

static size_t symbol_length(const char *text) {
    if (starts_with(text, "..."))
        return 3;
    return (text[1] == *text && strchr(".:/<>=", *text)) || (text[1] == '=' && strchr("~<>", *text)) ? 2 : 1;
}

Token token_at(const char *text) {
    size_t length;
    if (!*text)
        return (Token){TOKEN_END, {text, 0}};
    if ((length = name_length(text)))
        return (Token){is_keyword((Slice){text, length}) ? TOKEN_KEYWORD : TOKEN_NAME, {text, length}};
    if ((length = (size_t)(skip_spaces(text) - text)))
        return (Token){TOKEN_SPACE, {text, length}};
    if (isdigit((unsigned char)text[*text == '.']))
        return (Token){TOKEN_NUMBER, {text, number_length(text)}};
    if ((length = quoted_length(text)))
        return (Token){TOKEN_STRING, {text, length}};
    if ((length = comment_length(text)))
        return (Token){TOKEN_COMMENT, {text, length}};
    return (Token){TOKEN_SYMBOL, {text, symbol_length(text)}};
}

Token token_next(const char **cursor) {
    for (;;) {
        Token token = token_at(*cursor);
        *cursor += token.text.size;
        if (token.kind != TOKEN_SPACE && token.kind != TOKEN_COMMENT)
            return token;
    }
}

bool next_name(const char **cursor, Slice *name) {
    bool field = false;
    for (Token token; (token = token_next(cursor)).kind;) {
        *name = token.text;
        if (token.kind == TOKEN_NAME && !field)
            return true;
        field = slice_is(*name, ".") || *name->data == ':';
    }
    return false;
}

/* Whether the text stands anywhere but inside a longer word. Only then is it worth reading the tokens. */
static bool may_hold(const char *expression, const char *token) {
    if (!is_name(token))
        return strstr(expression, token);
    for (const char *at = expression; (at = strstr(at, token)); at++)
        if ((at == expression || !is_word_character(at[-1])) && !is_word_character(at[strlen(token)]))
            return true;
    return false;
}

bool mentions(const char *expression, const char *name) {
    if (!may_hold(expression, name))
        return false;
    for (Slice found; next_name(&expression, &found);)
        if (slice_is(found, name))
            return true;
    return false;
}

bool has_token(const char *expression, const char *token) {
    if (!may_hold(expression, token))
        return false;
    for (Token found; (found = token_next(&expression)).kind;)
        if (slice_is(found.text, token))
            return true;
    return false;
}

bool read_literal(const char *text, Number *number) {
    const char *digits = text + (*text == '-');
    if (!isdigit((unsigned char)digits[*digits == '.']) || strpbrk(digits, "xX"))
        return false;
    char *end;
    errno = 0;
    long long whole = strtoll(text, &end, 10);
    if (!errno && end > text && !end[strspn(end, "uUlL")]) {
        *number = number_whole(whole);
        return true;
    }
    *number = number_real(strtod(text, &end));
    return isfinite(number->real) && !end[*end == 'f' || *end == 'F'];
}
