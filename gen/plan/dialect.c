/* Advice for authors who write an expression as they would in C or Python. */
#include "plan/lexer.h"
#include "plan/sandbox.h"

/* Whether the text starts a token of the expression, and so stands in no string or comment. */
static bool has_code(const char *expression, const char *text) {
    for (Token token; (token = token_next(&expression)).kind;)
        if (starts_with(token.text.data, text))
            return true;
    return false;
}

static const char *number_hint(Slice number) {
    const char *c = number.data, *after = c + number.size;
    if (*after == ',' && strspn(after + 1, "0123456789") == 3)
        return "write a number without separators";
    if (*c != '0' && c[strspn(c, "0123456789")] == 'x')
        return "write dimensions as a list, as in `[16, 16]`, and `*` to multiply";
    if (strspn(c, "0123456789.eE+-") < number.size && !strchr("xX", c[1]))
        return "write a number without a suffix, a unit or separators, as in `4 * 2^20`";
    return NULL;
}

const char *dialect_hint(const char *expression) {
    static const char *const advice[][2] = {
        {"!=", "Lua writes `~=` for \"not equal\""},
        {"&&", "Lua writes `and` for `&&`"},
        {"||", "Lua writes `or` for `||`"},
        {"**", "Lua writes `^` for a power"},
        {"?", "Lua writes `c and a or b` for `c ? a : b`"},
        {"!", "Lua writes `not` for `!`"},
        {"$", "write the name without `$` in an expression"},
        {"sizeof", "there is no `sizeof`: write the size in bytes"},
        {"\u2212", "write a minus as `-`"},
        {"\u00d7", "write `*` to multiply"},
        {"\u00a0", "this is a no-break space: type a plain one"},
        {"\u2018", "write straight quotes, not curly ones"},
        {"\u201c", "write straight quotes, not curly ones"},
    };
    for (size_t i = 0; i < COUNT(advice); i++)
        if (has_code(expression, advice[i][0]))
            return advice[i][1];
    for (Token token; (token = token_next(&expression)).kind;) {
        if (slice_is(token.text, "="))
            return "Lua writes `==` to compare";
        if (token.kind == TOKEN_NUMBER && number_hint(token.text))
            return number_hint(token.text);
    }
    return NULL;
}
