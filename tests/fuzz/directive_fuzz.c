/* Directives: keys, buffers, calls and flags, worked out with and without a device. A plan that is made must
 * give a record that reads back. */
#include "support/workshop.h"

#include <stdlib.h>
#include <string.h>

static void *workshop_state;

static void close_workshop(void) {
    workshop_close(&workshop_state);
}

static void check_round_trip(const Workshop *workshop, Arena *arena, const Plan *plan) {
    Buf text = {0};
    Record *record;
    const char *why;
    record_format(&text, fake_record(workshop->project, arena, plan, &(Fake){0}));
    if (record_parse(arena, buf_slice(&text), NULL, &record, &why) != RECORD_FRESH ||
        record->results.count != plan->cases.count)
        abort();
    buf_free(&text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    /* Only a function can loop, and the watchdog that ends an endless one would end the fuzzer too. */
    if (size && memmem(data, size, "function", strlen("function")))
        return -1;
    if (!workshop_state) {
        workshop_open(&workshop_state);
        atexit(close_workshop);
    }

    workshop_enter(workshop_state);
    const Workshop *workshop = workshop_state;
    Arena *arena = arena_new();
    Diags diags = {.arena = arena};
    Block block = {.name = "t", .where = {"t.md", 1, 1}};
    block.yaml = yaml_parse(arena, (Slice){(const char *)data, size}, block.where, &diags);
    bool is_map = block.yaml && block.yaml->kind == YAML_MAP;
    const Directive *directive = is_map ? directive_parse(arena, &block, &diags) : NULL;
    for (int facts = 0; directive && facts < 2; facts++) {
        const Plan *plan =
            plan_make(workshop->project, workshop->lua, arena, directive, facts ? &fake_gpu : NULL, &diags);
        if (!plan && !diags.errors)
            abort();
        if (plan && facts && plan->cases.count < 16)
            check_round_trip(workshop, arena, plan);
    }
    if (is_map && !directive && !diags.errors)
        abort();
    arena_free(arena);
    workshop_leave(workshop_state);
    return 0;
}
