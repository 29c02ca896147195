/* A scratch project for tests of plans, records and evidence. It is the working directory while it is open,
 * and starts with an empty `kernels/k.cu` and `kernels/k.cl`. */
#ifndef ASSAY_TESTS_WORKSHOP_H
#define ASSAY_TESTS_WORKSHOP_H

#include "evidence/evidence.h"
#include "support/fake_record.h"

typedef struct {
    Arena *arena;
    Diags diags;
    lua_State *lua;
    Project *project;
    Store *store;
    const char *folder, *home;
} Workshop;

/* These two fit cmocka's set-up and tear-down; `*state` is the workshop. */
int workshop_open(void **state);
int workshop_close(void **state);

#define WORKSHOP_TEST(name) cmocka_unit_test_setup_teardown(name, workshop_open, workshop_close)

/* Change the working directory to the project and back. A fuzzer finds its corpus from where it started. */
void workshop_enter(const Workshop *workshop);
void workshop_leave(const Workshop *workshop);

void workshop_write(const char *path, const char *text);
char *workshop_read(Workshop *workshop, const char *path);

/* Writes `entries/SLUG.md` with a title, any further front matter, and this body. */
void workshop_entry(Workshop *workshop, const char *slug, const char *front, const char *body);

/* Opens the project again, as a new run would. */
void workshop_reopen(Workshop *workshop);

/* The plan of a directive's YAML, whose first line is line 1 of `t.md`; NULL after an error. */
Plan *workshop_plan(Workshop *workshop, const char *yaml, const GpuFacts *gpu);

/* Each reopens the project first. `fake` may be NULL. */
void workshop_measure(Workshop *workshop, const char *slug, const Fake *fake);
Evidence *workshop_gather(Workshop *workshop, const char *slug);

const char *note_of(Workshop *workshop, Outcome outcome);

/* The messages so far as the user would see them, which are then forgotten. */
char *workshop_messages(Workshop *workshop);

/* A record's text with its checksum made right again, as a forger would. Unchanged if it has none. */
char *forge_checksum(Arena *arena, const char *text);

/* The text with the first `from` replaced. Aborts if there is none. */
char *replaced(Arena *arena, const char *text, const char *from, const char *to);

#endif
