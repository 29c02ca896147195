/* Records. Each input is also tried with its checksum made right, and then shown in a table and read by
 * expressions, as a forged file would be. */
#include "support/workshop.h"

#include <stdlib.h>

/* The table that the seed was made for. */
static const char body[] =
    "`{lua} t.a[0].out[1] + t.a[1].speedup + t.differ + t.a[0].loop[1].FFMA + gpu.l2` `{lua} "
    "t.a[1].max_abs`\n"
    "[x](claim: \"faster(t.a[0], t.a[1], 1.5) or same(t.a[0], t.a[1])\")\n\n"
    "```measure t\nsource: k.cu\nsweep: {pad: [0, 1]}\nbuffers: {out: 'f32[2]'}\nrows: {a: 'k<<<1, "
    "1>>>(out)'}\n"
    "compare: out\ncache: warm\nshow: [source, ptx, sass]\n"
    "columns: [{name: c, counter: a.sum}, us, noise, occupancy, code, LDG.128, regs, differ, max_ulp,\n"
    "  {name: rate, title: GB/s, value: c / ms}]\n```";

static void *workshop_state;

static void close_workshop(void) {
    workshop_close(&workshop_state);
}

static void try_as_record(const Workshop *workshop, Arena *arena, const char *text) {
    static const EntryFile file = {"entries/a.md", "a"};
    Diags diags = {.arena = arena};
    workshop_write("entries/_records/a/t.fake-gpu.json", text);
    Evaluator *evaluator = evaluator_new(workshop->project, workshop->store);
    evidence_gather(evaluator, arena, entry_load(workshop->project, arena, &file, &diags), NULL, &diags);
    evaluator_free(evaluator);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!workshop_state) {
        workshop_open(&workshop_state);
        atexit(close_workshop);
        workshop_write("kernels/k.cu", "// A fake.\n__global__ void k() {}\n");
        workshop_entry(workshop_state, "a", "", body);
        workshop_measure(workshop_state, "a", NULL);
        workshop_reopen(workshop_state);
    }
    workshop_enter(workshop_state);
    Arena *arena = arena_new();
    Record *record;
    const char *why;
    record_parse(arena, (Slice){(const char *)data, size}, NULL, &record, &why);
    const char *forged = forge_checksum(arena, arena_copy(arena, data, size));
    if (record_parse(arena, slice(forged), NULL, &record, &why) == RECORD_FRESH)
        try_as_record(workshop_state, arena, forged);
    arena_free(arena);
    workshop_leave(workshop_state);
    return 0;
}
