/* `and` and `or` skip branches, and Lua accepts tests whose result never depends on the numbers, as it takes
 * even 0 for true. So parts of an expression are also run by themselves: each path (a name with its fields
 * and constant subscripts), each operand that is tested, and each that is compared with a constant. */
#include "evidence/expression.h"

#include "evidence/globals.h"
#include "evidence/view.h"
#include "plan/lexer.h"
#include "plan/sandbox.h"

enum { LONGEST_VALUE = 1000 };

#define OPCODE_HINT "write an opcode with a dot, `*` or `+` as a subscript: `table.row['LDG.128']`"

/* Lua reports its own errors only as text. This table is the one place that reads it; the first match counts,
 * and an error with no match may depend on the numbers. */
static const struct {
    const char *words;
    Fault fault;
    const char *hint;
} lua_errors[] = {
    {VIEW_TYPE, FAULT_VIEW, NULL},
    {"compare boolean with number", FAULT_INVALID,
     "write `a < b and b < c` for `a < b < c`, and `not (a < b)` with its brackets"},
    {"field 'round'", FAULT_INVALID, "`fmt(x, digits)` rounds"},
    {"field 'loops'", FAULT_INVALID, "`loops` is a count; one loop is `loop[1]`"},
    {"attempt to index a number", FAULT_INVALID, OPCODE_HINT},
    {"unexpected '.", FAULT_INVALID, OPCODE_HINT},
    {"attempt to call", FAULT_INVALID, NULL},
    {"nil", FAULT_VALUE, NULL},
    {"attempt to perform 'n", FAULT_VALUE, NULL},
    {"attempt to divide", FAULT_VALUE, NULL},
    {"attempt to", FAULT_INVALID, NULL},
};

static int run_protected(lua_State *lua) {
    Evaluation *run = lua_touserdata(lua, 1);
    push_globals(run);
    sandbox_call(lua, run->context->arena, run->code, 2);
    if (lua_type(lua, -1) == LUA_TSTRING) {
        Slice text = {lua_tostring(lua, -1), lua_rawlen(lua, -1)};
        if (text.size > LONGEST_VALUE)
            return raise_fault(run, FAULT_INVALID,
                               lua_pushfstring(lua, "the text passes the limit of %d bytes", LONGEST_VALUE));
        if (text_find_invalid(text))
            return raise_fault(run, FAULT_VALUE, "the text is not valid UTF-8");
        run->result.text = slice_copy(run->context->arena, text);
    }
    run->result.type = lua_type(lua, -1);
    run->result.number = to_number(lua, -1);
    run->result.truth = lua_toboolean(lua, -1);
    return 0;
}

static void run_once(Evaluation *run) {
    Arena *arena = run->context->arena;
    run->result.type = LUA_TNONE;
    run->error = sandbox_message(arena, script_call(run->context->lua, run_protected, run, arena));
    if (run->error == script_memory_error)
        run->fault = FAULT_INVALID;
    for (size_t i = 0; run->error && !run->fault && i < COUNT(lua_errors); i++) {
        if (strstr(run->error, lua_errors[i].words)) {
            run->fault = lua_errors[i].fault;
            run->hint = lua_errors[i].hint;
        }
    }
    if (run->error && !run->fault)
        run->fault = FAULT_VALUE;
}

/* The tokens from `first` up to `end`. An expression's tokens have a TOKEN_END on each side. */
typedef struct {
    const Token *first, *end;
} TokenRange;

static bool is_among(const Token *token, const char *words) {
    return slice_is_one_of(token->text, words);
}

static bool has_any(TokenRange range, const char *words) {
    for (const Token *token = range.first; token < range.end; token++)
        if (is_among(token, words))
            return true;
    return false;
}

/* Not a field, and not a key in a table constructor. */
static bool starts_path(const Token *name) {
    return !is_among(name - 1, ". :") && !is_among(name + 1, "=");
}

static TokenRange path_at(const Token *name) {
    const Token *end = name + 1;
    for (;;) {
        bool opens = is_among(end, "[") || (is_among(end, "(") && is_among(end - 1, "entry on"));
        if (is_among(end, ".") && end[1].kind == TOKEN_NAME)
            end += 2;
        else if (opens && (end[1].kind == TOKEN_NUMBER || end[1].kind == TOKEN_STRING) &&
                 is_among(end + 2, "] )"))
            end += 3;
        else
            return (TokenRange){name, end};
    }
}

#define SEPARATORS "and or , ; ="
#define COMPARISONS "< > <= >= == ~="

/* The operand after an operator if `step` is 1, or before it if -1, up to one of `stops` outside brackets. */
static TokenRange operand_of(const Token *operator_token, int step, const char *stops) {
    const Token *token = operator_token + step;
    for (int depth = 0; token->kind != TOKEN_END && (depth || !is_among(token, stops)); token += step)
        if ((depth += step * (is_among(token, "( [ {") - is_among(token, ") ] }"))) < 0)
            break;
    return step > 0 ? (TokenRange){operator_token + 1, token} : (TokenRange){token + 1, operator_token};
}

static Evaluation run_part(const Evaluation *blank, TokenRange range) {
    Evaluation part = *blank;
    const char *start = range.first->text.data, *end = range.end[-1].text.data + range.end[-1].text.size;
    part.code = arena_copy(blank->context->arena, start, (size_t)(end - start));
    run_once(&part);
    return part;
}

/* Whether the operand has the same type whatever the numbers are, and that type needs a check. A search or a
 * look-up gives nil at times, and is then a fair test. */
static bool is_worth_running(TokenRange operand) {
    for (const Token *token = operand.first; token < operand.end; token++) {
        bool is_library = is_among(token, "string utf8 table select tonumber") && !is_among(token - 1, ".");
        if (is_library || is_among(token, COMPARISONS " { : nil tointeger"))
            return operand.first->kind == TOKEN_NAME && path_at(operand.first).end == operand.end;
    }
    return operand.first < operand.end;
}

/* Whether the operand is one call of `faster` or `same`, which gives true or false if it runs at all. */
static bool compares_rows(TokenRange operand) {
    return is_among(operand.first, "faster same") && is_among(operand.first + 1, "(") &&
           operand_of(operand.first + 1, 1, "").end + 1 == operand.end;
}

static Evaluation with_mistake(Evaluation part, const char *hint, const char *what) {
    part.fault = FAULT_MISTAKE;
    part.error = arena_printf(part.context->arena, "`%s` is %s", part.code, what);
    part.hint = hint;
    return part;
}

/* Each of these gives the evaluation of a part, which has FAULT_MISTAKE if the part is wrong. */

static Evaluation check_condition(const Evaluation *blank, const Token *token, bool has_run) {
    TokenRange operand = is_among(token, "not")
                             ? operand_of(token, 1, SEPARATORS " " COMPARISONS " + - * / // % .. & | ~ << >>")
                             : operand_of(token, -1, SEPARATORS);
    /* In `c and a or b`, `a` is a result and no test. */
    bool is_result = is_among(token, "or") && has_any((TokenRange){operand.first - 1, operand.end}, "and");
    if (is_result || (has_run && compares_rows(operand)) || !is_worth_running(operand))
        return *blank;
    Evaluation part = run_part(blank, operand);
    if (part.result.type == LUA_TNUMBER)
        return with_mistake(part,
                            "Lua takes every number for true, 0 too: write `x > 0` or `x == 0`, and `not (x "
                            "== y)` with its brackets",
                            "a number where a condition belongs");
    if (part.result.type == LUA_TSTRING && !is_among(token, "or"))
        return with_mistake(part, "Lua takes all text for true: compare it with `==`",
                            "text where a condition belongs");
    return part;
}

static Evaluation check_equality(const Evaluation *blank, const Token *token) {
    TokenRange sides[] = {operand_of(token, -1, SEPARATORS),
                          operand_of(token, 1, SEPARATORS " " COMPARISONS)};
    for (int i = 0; i < 2; i++) {
        const Token *constant = sides[!i].first;
        bool is_truth = is_among(constant, "true false"), is_text = constant->kind == TOKEN_STRING;
        if (sides[!i].end != constant + 1 || !(is_truth || is_text || constant->kind == TOKEN_NUMBER) ||
            !is_worth_running(sides[i]) || has_any(sides[i], "and or"))
            continue;
        Evaluation part = run_part(blank, sides[i]);
        if (part.result.type == LUA_TNUMBER && (is_truth || is_text) && !part.may_be_text)
            return with_mistake(part, NULL,
                                is_text ? "a number, and is compared with text"
                                        : "a number, and is compared with true or false");
        if (part.result.type == LUA_TSTRING && constant->kind == TOKEN_NUMBER)
            return with_mistake(part, NULL, "text, and is compared with a number");
    }
    return *blank;
}

/* Whether the run has skipped no part: it came out true, and is a chain of `and`s outside all brackets. */
static bool ran_whole(const Evaluation *run, TokenRange all) {
    int depth = 0;
    for (const Token *token = all.first; token < all.end; token++) {
        if (token->kind == TOKEN_SYMBOL)
            depth += is_among(token, "( [ {") - is_among(token, ") ] }");
        if (depth < 0 || (token->kind == TOKEN_KEYWORD && is_among(token, depth ? "and or" : "or")))
            return false;
    }
    return !run->fault && run->basis != BASIS_UNMEASURED && run->result.truth;
}

/* Replaces the evaluation by that of its first wrong part, if any. `blank` is how it was before it ran. */
static void check_parts(Evaluation *run, const Evaluation *blank) {
    if (has_token(run->code, "function"))
        return; /* it may bind names of its own */
    LIST(Token) tokens = {0};
    const char *cursor = run->code;
    PUSH(run->context->arena, &tokens, (Token){0});
    do
        PUSH(run->context->arena, &tokens, token_next(&cursor));
    while (tokens.items[tokens.count - 1].kind != TOKEN_END);
    TokenRange all = {tokens.items + 1, tokens.items + tokens.count - 1};
    bool paths_ran = ran_whole(run, all);
    for (const Token *token = all.first; token < all.end; token++) {
        Evaluation part;
        if (token->kind == TOKEN_NAME && !paths_ran && starts_path(token))
            part = run_part(blank, path_at(token));
        else if (token->kind == TOKEN_KEYWORD && is_among(token, "and or not"))
            part = check_condition(blank, token, paths_ran);
        else if (token->kind == TOKEN_SYMBOL && is_among(token, "== ~="))
            part = check_equality(blank, token);
        else
            continue;
        if (part.fault == FAULT_MISTAKE) {
            *run = part;
            return;
        }
    }
}

static bool has_tests(const char *code) {
    return has_token(code, "and") || has_token(code, "or") || has_token(code, "not") || has_token(code, "~=");
}

void evaluate(Evaluation *run) {
    const Evaluation blank = *run;
    run_once(run);
    bool unmeasured = run->basis == BASIS_UNMEASURED;
    if (run->fault == FAULT_VIEW || (!run->fault && run->unused_views)) {
        run->fault = FAULT_VIEW;
        run->error = "it uses a table or a row where a value belongs";
        run->hint = "go on to a metric, as in `table.row.ms`; whole rows are compared by `same(a, b)` and "
                    "`faster(a, b)`";
    } else if (run->fault == FAULT_INVALID || (run->fault == FAULT_VALUE && !unmeasured)) {
        if (!run->hint)
            run->hint = ends_with(run->code, "*") ? OPCODE_HINT : dialect_hint(run->code);
    } else if (run->fault != FAULT_MISTAKE) {
        if (run->fault || unmeasured || has_tests(run->code))
            check_parts(run, &blank);
        if (unmeasured && run->fault != FAULT_MISTAKE)
            run->fault = FAULT_NONE;
        if (unmeasured && run->result.type == LUA_TNIL)
            run->result.type = LUA_TNONE;
    }
}

void evaluate_again(Evaluation *run) {
    run_once(run);
}
