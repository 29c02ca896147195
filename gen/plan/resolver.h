/* Working out the expressions of one case.
 *
 * Names are resolved on demand, so their order does not matter, and plain numbers and names never reach Lua.
 * Without facts, `gpu.*` takes stand-in values, so that the case can still be compiled; whatever depends on
 * them is marked as assumed, is not checked, and is never shown. Every function that gives false has reported
 * why. */
#ifndef ASSAY_PLAN_RESOLVER_H
#define ASSAY_PLAN_RESOLVER_H

#include "plan/directive.h"

typedef struct {
    Number number;
    const char *text; /* of what is no number, or of a number that must keep its spelling; else NULL */
    bool assumed;
} TermValue;

typedef struct {
    Term term;
    bool swept;
    enum { SLOT_WAITING, SLOT_RESOLVING, SLOT_DONE, SLOT_FAILED } state;
    TermValue value;
} NameSlot;

typedef struct {
    const Project *project;
    lua_State *lua;
    Arena *arena;
    Diags *diags;
    const GpuFacts *gpu;
    Language language;
    bool timed;
    bool uses_gpu;
    size_t assumptions; /* how many assumed values have been given out */
    size_t size;        /* of the cases so far */
    LIST(NameSlot) slots;
} Resolver;

/* Makes the names of a row at one point of the sweep current, and fills in the case's `sweep` and `scope`. */
bool resolver_enter(Resolver *resolver, const Directive *directive, const Row *row, Case *plan_case);

bool resolver_knows(const Resolver *resolver, Slice name);

/* Whether text that may also be C, such as a macro's value, is meant as an expression: it reads one of the
 * case's names, or is arithmetic on numbers alone. */
bool meant_as_expression(const Resolver *resolver, const char *text);

bool resolve(Resolver *resolver, Term term, TermValue *value);
bool resolve_number(Resolver *resolver, Term term, Number *number);

/* A whole number within limits. `what` starts the message if it is not. */
bool resolve_count(Resolver *resolver, Term term, const char *what, int64_t least, int64_t most,
                   int64_t *count);

/* Replaces `$name` and `${name}`. NULL after an error. */
const char *resolve_dollars(Resolver *resolver, Term term);

const char *value_text(Arena *arena, TermValue value);

/* A real number that is whole and exact, such as `2^20`, as an integer. */
Number whole_if_exact(Number number);

/* Checks the syntax and the names of a formula in `i`, which may also read the filled buffers of `inputs`, if
 * any. */
bool check_formula(Resolver *resolver, Term term, const Case *inputs);

/* The same text for two cases exactly when the same subscripts would choose both. */
const char *point_key(Arena *arena, const Case *plan_case);

/* The parts of a case, each in the file that reads its syntax. Calls come after the buffers. */
bool resolve_buffer(Resolver *resolver, const WrittenBuffer *written, Buffer *buffer);
bool resolve_flags(Resolver *resolver, const Setup *setup, Language language, Strings *flags);
bool resolve_link(Resolver *resolver, const Setup *setup, Case *plan_case);
bool resolve_argument(Resolver *resolver, const Case *plan_case, const char *text, Where where,
                      Argument *argument);
bool resolve_call(Resolver *resolver, const Row *row, const WrittenCall *written, Case *plan_case,
                  Call *call);

/* The first checks a copy's buffers. The second refuses a copy whose source has a kernel or function of that
 * name too, so that the built-in is never timed in its place. */
bool check_copy(Resolver *resolver, const Case *plan_case, const Call *call);
bool check_copy_meant(Resolver *resolver, const Setup *setup, const WrittenCall *call);

/* `resolve_tolerances` works in the current case, and `pair_cases` on the finished list. */
bool resolve_tolerances(Resolver *resolver, const WrittenCompare *written, Compare *compare);
bool check_compared(Resolver *resolver, const WrittenCompare *written, const Case *plan_case);
bool pair_cases(const Directive *directive, Plan *plan, Diags *diags);

#endif
