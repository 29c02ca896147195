/* Questions that later stages ask of a finished plan and its cases. */
#include "plan/plan.h"

char *case_point(Arena *arena, const Case *plan_case) {
    char *point = NULL;
    EACH (binding, plan_case->sweep)
        point = concat(arena, point ? point : "", point ? ", " : "", binding->name, "=", binding->text);
    return point;
}

int case_buffer(const Case *plan_case, const char *name) {
    for (size_t i = 0; i < plan_case->buffers.count; i++)
        if (same(plan_case->buffers.items[i].name, name))
            return (int)i;
    return NO_BUFFER;
}

static bool has_call(const Case *plan_case, CallKind kind) {
    EACH (call, plan_case->calls)
        if (call->kind == kind)
            return true;
    return false;
}

bool case_calls_host(const Case *plan_case) {
    return has_call(plan_case, CALL_HOST) || has_call(plan_case, CALL_PYTHON);
}

bool case_calls_python(const Case *plan_case) {
    return has_call(plan_case, CALL_PYTHON);
}

bool plan_calls_python(const Plan *plan) {
    EACH (plan_case, plan->cases)
        if (case_calls_python(plan_case))
            return true;
    return plan->references.count && case_calls_python(plan->references.items);
}

const Plan *plan_with_references(Arena *arena, const Plan *plan) {
    Plan *whole = NEW(arena, Plan);
    *whole = *plan;
    whole->cases.room = whole->cases.count; /* so that growing copies the list */
    whole->references.count = 0;
    EACH (reference, plan->references)
        PUSH(arena, &whole->cases, *reference);
    return whole;
}

size_t plan_lines(const Plan *plan) {
    size_t count = plan->cases.count;
    while (count && plan->cases.items[count - 1].reference)
        count--;
    return count;
}
