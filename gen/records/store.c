/* Finding a table's records, also those that a rename left behind.
 *
 * The usual case costs a binary search and one file a machine. Only when a table lacks a fresh record for one
 * of the project's machines are all records indexed, once, by the hash of their plan. */
#include "records/store.h"

#include "base/map.h"
#include "base/path.h"
#include "plan/directive.h"
#include "records/freshness.h"

#include <pthread.h>
#include <stdlib.h>

struct Store {
    const Project *project;
    Arena *arena;
    size_t machines; /* how many have a timed record anywhere */
    Map held;        /* by the start of a table's paths, to the `StoredRecord` that `store_hold` was given */
    pthread_mutex_t lock; /* held while the members below are filled; they never change afterwards */
    bool indexed;
    Map paths_by_plan;    /* to Strings */
    LIST(GpuFacts) facts; /* each kind of device that the records have */
};

/* One call of `store_find`. */
typedef struct {
    Store *store;
    lua_State *lua;
    Arena *arena;
    const Directive *directive;
    const Plan *plan;
    Diags *diags;
    StoredRecords found;
} Search;

Store *store_open(const Project *project) {
    Arena *arena = arena_new();
    Store *store = NEW(arena, Store);
    *store = (Store){.project = project, .arena = arena};
    pthread_mutex_init(&store->lock, NULL);
    Map endings = {0};
    EACH (path, project->records) {
        const char *ending = strchr(path_name(*path), '.');
        if (ending && !same(ending, ".json") && !same(ending, "." STATIC_MACHINE ".json") &&
            ends_with(ending, ".json"))
            map_put(arena, &endings, ending, ending);
    }
    store->machines = endings.count;
    return store;
}

static const char *path_prefix(Arena *arena, const char *slug, const char *table) {
    return arena_printf(arena, RECORDS_FOLDER "/%s/%s.", slug, table);
}

/* Its text is parsed again, so that it reads as it would from a file. */
void store_hold(Store *store, const char *slug, const char *table, const Record *record) {
    Arena *arena = store->arena;
    Buf text = {0};
    record_format(&text, record);
    StoredRecord *stored = NEW(arena, StoredRecord);
    stored->machine = arena_strdup(arena, record->machine.name);
    stored->path = record_path(arena, slug, table, stored->machine);
    stored->bytes = slice(buf_finish(&text, arena));
    Record *parsed = NULL;
    stored->state = record_parse(arena, stored->bytes, NULL, &parsed, &stored->why);
    stored->record = stored->state == RECORD_FRESH ? parsed : NULL;
    map_put(arena, &store->held, path_prefix(arena, slug, table), stored);
}

size_t store_machine_count(const Store *store) {
    return store->machines;
}

void store_close(Store *store) {
    if (!store)
        return;
    pthread_mutex_destroy(&store->lock);
    arena_free(store->arena);
}

/* The plan for a device; NULL if the directive cannot be worked out for it. */
static const Plan *plan_for(const Search *search, const GpuFacts *gpu, Diags *diags) {
    if (search->plan->uses_gpu)
        return plan_make(search->store->project, search->lua, search->arena, search->directive, gpu, diags);
    Plan *plan = NEW(search->arena, Plan);
    *plan = *search->plan;
    plan->gpu = *gpu;
    return plan;
}

/* Whether the directive could be worked out if the record had every fact. It is then stale, not wrong. */
static bool lacks_a_fact(const Search *search, GpuFacts gpu) {
    for (const Fact *fact = gpu_facts; fact->name; fact++)
        if (!fact_number(&gpu, fact).kind)
            fact_set(&gpu, fact, fact_number(&typical_gpu, fact).whole);
    return plan_for(search, &gpu, &(Diags){.arena = search->arena});
}

static void assess(const Search *search, StoredRecord *stored) {
    Diags found = {.arena = search->arena};
    const Plan *plan = plan_for(search, &stored->record->machine.gpu, &found);
    if (plan || !lacks_a_fact(search, stored->record->machine.gpu))
        diags_merge(search->diags, &found);
    record_assess(search->store->project, search->arena, plan ? plan : search->plan, stored);
}

static void add_found(Search *search, StoredRecord stored) {
    if (stored.record)
        assess(search, &stored);
    record_report(&stored, search->diags);
    PUSH(search->arena, &search->found, stored);
}

/* With a `machine`, the other machines' timed records are passed over. */
static void find_in_place(Search *search, const char *slug, const char *machine) {
    const char *prefix = path_prefix(search->arena, slug, search->directive->name);
    const StoredRecord *held = map_get(&search->store->held, prefix);
    if (held)
        add_found(search, *held);
    Strings paths = project_records_from(search->store->project, prefix);
    EACH (path, paths) {
        RecordPlace place;
        if (!record_place(search->arena, *path, &place) || !same(place.slug, slug) ||
            same(place.machine, STATIC_MACHINE) == search->plan->timed ||
            (held && same(place.machine, held->machine)) ||
            (machine && search->plan->timed && !same(place.machine, machine)))
            continue;
        const Record *other =
            search->found.count ? search->found.items[search->found.count - 1].record : NULL;
        add_found(search, record_load(search->store->project, search->arena, *path, place.machine, other));
    }
}

static void index_record(Store *store, Arena *scratch, const char *path) {
    RecordPlace place;
    Slice text;
    Digest plan;
    GpuFacts gpu;
    if (!record_place(scratch, path, &place) ||
        project_read(store->project, scratch, path, LARGEST_FILE, &text) ||
        !record_peek(scratch, text, &plan, &gpu))
        return;
    Strings *paths = map_get(&store->paths_by_plan, plan.hex);
    if (!paths) {
        paths = NEW(store->arena, Strings);
        map_put(store->arena, &store->paths_by_plan, arena_strdup(store->arena, plan.hex), paths);
    }
    PUSH(store->arena, paths, path);
    EACH (facts, store->facts)
        if (memcmp(facts, &gpu, sizeof gpu) == 0)
            return;
    if (!same(place.machine, STATIC_MACHINE))
        PUSH(store->arena, &store->facts, gpu);
}

static void *index_records(void *context) {
    Store *store = context;
    Arena *scratch = arena_new();
    EACH (path, store->project->records) {
        index_record(store, scratch, *path);
        arena_reset(scratch);
    }
    arena_free(scratch);
    return NULL;
}

/* The work grows with the site, so it has a thread of its own: the watchdog would charge this thread's time
 * to whichever entry asked first. */
static void index_once(Store *store) {
    project_reads_all_records(store->project);
    pthread_mutex_lock(&store->lock);
    if (!store->indexed) {
        pthread_t thread;
        if (pthread_create(&thread, NULL, index_records, store) == 0)
            pthread_join(thread, NULL);
        else
            index_records(store);
    }
    store->indexed = true;
    pthread_mutex_unlock(&store->lock);
}

/* Whether the table that the record is stored under still exists and still has the record's plan. */
static bool is_in_use(Search *search, RecordPlace place, const Record *record) {
    const Project *project = search->store->project;
    const EntryFile *file = project_find(project, place.slug);
    if (!file)
        return false;
    Diags ignored = {.arena = search->arena};
    const Entry *entry = entry_load(project, search->arena, file, &ignored);
    EACH (block, entry->blocks) {
        if (!same(block->name, place.table))
            continue;
        const Directive *directive = directive_parse(search->arena, block, &ignored);
        const Plan *plan = directive ? plan_make(project, search->lua, search->arena, directive,
                                                 &record->machine.gpu, &ignored)
                                     : NULL;
        return !plan || same(plan->hash.hex, record->plan.hex);
    }
    return ignored.errors > 0;
}

static StoredRecord *stored_for(const Search *search, const char *machine) {
    EACH (stored, search->found)
        if (same(stored->machine, machine))
            return stored;
    return NULL;
}

/* Takes a record that is stored under another name, unless the table has a fresh one for that machine. */
static void adopt(Search *search, const char *path) {
    RecordPlace place;
    if (!record_place(search->arena, path, &place))
        return;
    StoredRecord *own = stored_for(search, place.machine);
    if (own && (own->state == RECORD_FRESH || own->state == RECORD_NEWER || same(own->path, path)))
        return;
    StoredRecord stored = record_load(search->store->project, search->arena, path, place.machine, NULL);
    search->found.consulted_entries = true;
    if (!stored.record || is_in_use(search, place, stored.record))
        return;
    assess(search, &stored);
    if (stored.record && (!own || stored.state == RECORD_FRESH))
        *(own ? own : APPEND(search->arena, &search->found)) = stored;
}

static void adopt_all(Search *search, const Plan *plan) {
    const Strings *paths = plan ? map_get(&search->store->paths_by_plan, plan->hash.hex) : NULL;
    for (size_t i = 0; paths && i < paths->count; i++)
        adopt(search, paths->items[i]);
}

static int by_machine(const void *a, const void *b) {
    return strcmp(((const StoredRecord *)a)->machine, ((const StoredRecord *)b)->machine);
}

StoredRecords store_find(Store *store, lua_State *lua, Arena *arena, const char *slug,
                         const Directive *directive, const Plan *plan, Diags *diags) {
    Search search = {store, lua, arena, directive, plan, diags, {0}};
    find_in_place(&search, slug, NULL);
    size_t fresh = 0;
    EACH (stored, search.found)
        fresh += stored->state == RECORD_FRESH;
    if (fresh < (plan->timed ? store->machines : 1)) {
        index_once(store);
        if (!plan->uses_gpu)
            adopt_all(&search, plan);
        for (size_t i = 0; plan->uses_gpu && i < store->facts.count; i++)
            adopt_all(&search, plan_for(&search, &store->facts.items[i], &(Diags){.arena = arena}));
    }
    if (search.found.count > 1)
        qsort(search.found.items, search.found.count, sizeof(StoredRecord), by_machine);
    return search.found;
}

StoredRecords store_find_fresh(Store *store, lua_State *lua, Arena *arena, const char *slug,
                               const Directive *directive, const Plan *plan, const char *machine) {
    Search search = {store, lua, arena, directive, plan, &(Diags){.arena = arena}, {0}};
    find_in_place(&search, slug, machine);
    EACH (stored, search.found)
        if (stored->state == RECORD_FRESH && (!plan->timed || same(stored->machine, machine)))
            return (StoredRecords){stored, 1, 1, false};
    return (StoredRecords){0};
}
