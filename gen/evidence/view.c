#include "evidence/view.h"

#include "evidence/member.h"
#include "plan/sandbox.h"

enum { MOST_CHOICES = 16 };

typedef struct View View;

/* Handles the subscript at Lua's index 2, whose text is `key`. */
typedef int Indexer(Evaluation *run, View view, const char *key);

struct View {
    Indexer *index; /* which also tells the kind of view */
    Evaluation *run;
    bool used;
    OpenEntry *owner; /* and the machine, of an entry */
    const char *machine;
    lua_CFunction call_entry; /* of a machine */
    MachineTable *table;
    size_t line;   /* of a row, the first that its subscripts still allow */
    size_t axes;   /* how many of the sweep's names have their value */
    bool targeted; /* a target was named */
    int loop;
    const Buffer *buffer;
};

static void mark_used(View *view) {
    view->run->unused_views -= !view->used;
    view->used = true;
}

static int index_view(lua_State *lua) {
    View *view = lua_touserdata(lua, 1);
    mark_used(view);
    const char *key = lua_isstring(lua, 2) || lua_isboolean(lua, 2) ? luaL_tolstring(lua, 2, NULL) : "?";
    if (strnlen(key, LONGEST_TEXT) == LONGEST_TEXT)
        return raise_fault(view->run, FAULT_INVALID,
                           lua_pushfstring(lua, "a subscript passes the limit of %d bytes", LONGEST_TEXT));
    return view->index(view->run, *view, key);
}

static int push_view(Evaluation *run, Indexer *index, View view) {
    lua_State *lua = run->context->lua;
    view.index = index;
    view.run = run;
    view.used = false;
    run->unused_views++;
    *(View *)lua_newuserdatauv(lua, sizeof view, 0) = view;
    if (luaL_newmetatable(lua, VIEW_TYPE)) {
        lua_pushcfunction(lua, index_view);
        lua_setfield(lua, -2, "__index");
    }
    lua_setmetatable(lua, -2);
    return 1;
}

static int index_gpu(Evaluation *run, View view, const char *key) {
    return push_gpu_fact(run, view.table, key);
}

static int index_output(Evaluation *run, View view, const char *key) {
    return push_element(run, view.table, view.line, view.buffer, key);
}

static int index_loop(Evaluation *run, View view, const char *key) {
    return push_count(run, view.table, view.line, view.loop, key);
}

static int index_loops(Evaluation *run, View view, const char *key) {
    (void)key;
    lua_Integer loop = lua_tointegerx(run->context->lua, 2, NULL);
    if (loop < 1 || loop > INT16_MAX)
        return raise_mistake(run, NULL, "loops count from 1, as in `loop[1].FFMA`");
    view.loop = (int)loop;
    return push_view(run, index_loop, view);
}

int push_line_member(Evaluation *run, MachineTable *table, size_t line, const char *name) {
    if (push_column(run, table, line, name))
        return 1;
    const Case *plan_case = &table->plan->cases.items[line];
    int buffer = case_buffer(plan_case, name);
    if (buffer != NO_BUFFER)
        return push_view(run, index_output,
                         (View){.table = table, .line = line, .buffer = &plan_case->buffers.items[buffer]});
    if (same(name, "loop"))
        return push_view(run, index_loops, (View){.table = table, .line = line});
    if (scope_find(&plan_case->scope, name))
        return push_setting(run, table, scope_find(&plan_case->scope, name));
    /* In a derived column, a table named in capitals is not an opcode. */
    EACH (other, run->owner->evidence->tables)
        if (table == run->table && same(other->block->name, name))
            return 0;
    return is_opcode_pattern(name) ? push_count(run, table, line, 0, name) : 0;
}

static size_t target_count(const Directive *directive) {
    return directive->timed ? 1 : directive->targets.count;
}

/* Moves `*line` to the first line, from there on, that the view's subscripts allow. Gives that line's value
 * of the next sweep name, or NULL at the end of the row. */
static const Binding *seek_value(const View *view, size_t *line) {
    const Plan *plan = view->table->plan;
    const Case *chosen = &plan->cases.items[view->line];
    for (; *line < plan->cases.count && plan->cases.items[*line].row_index == chosen->row_index; ++*line) {
        const Case *other = &plan->cases.items[*line];
        size_t axis = 0;
        while (axis < view->axes && same_subscript(&other->sweep.items[axis], &chosen->sweep.items[axis]))
            axis++;
        if (axis == view->axes && same(other->arch, chosen->arch))
            return &other->sweep.items[axis];
    }
    return NULL;
}

/* Raises unless the row has all its sweep values and its target; `key` is what came instead, or NULL. */
static void check_subscripts(Evaluation *run, const View *view, const char *key) {
    const Directive *directive = view->table->directive;
    const Axis *axis = view->axes < directive->sweep.count ? &directive->sweep.items[view->axes] : NULL;
    if (!axis && (view->targeted || target_count(directive) == 1))
        return;
    Arena *arena = run->context->arena;
    Strings choices = {0};
    const Binding *value;
    for (size_t line = view->line; axis && choices.count < MOST_CHOICES && (value = seek_value(view, &line));
         line++) {
        const char *choice =
            arena_printf(arena, value->number.kind || value->unknown ? "[%s]" : "['%s']", value->text);
        strings_add_once(arena, &choices, choice);
    }
    for (size_t i = 0; !axis && i < directive->targets.count && i < MOST_CHOICES; i++)
        PUSH(arena, &choices, arena_printf(arena, ".%s", directive->targets.items[i]));
    const char *hint = arena_printf(arena, "choose from: %s", strings_join(arena, &choices, " "));
    raise_mistake(run, hint, "`%s.%s` needs %s%s", directive->name,
                  view->table->plan->cases.items[view->line].row,
                  axis ? arena_printf(arena, "a value of `%s`", axis->name) : "a target",
                  key ? arena_printf(arena, ", and `%s` is none", key) : "");
}

static int index_row(Evaluation *run, View view, const char *key) {
    const Directive *directive = view.table->directive;
    Number number = to_number(run->context->lua, 2);
    View next = view;
    for (size_t i = 0; !view.targeted && i < directive->targets.count; i++) {
        if (same(directive->targets.items[i], key)) {
            next.line += i;
            next.targeted = true;
            return push_view(run, index_row, next);
        }
    }
    if (view.axes < directive->sweep.count) {
        next.axes++;
        bool undecided = run->basis == BASIS_UNMEASURED;
        const Binding *value;
        for (size_t line = view.line; (value = seek_value(&view, &line)); line++) {
            next.line = line;
            undecided |= value->unknown;
            if (same_subscript(value, &(Binding){.number = number, .text = key}))
                return push_view(run, index_row, next);
        }
        /* Whether the sweep has this value depends on a device, or on a stand-in that the expression read. */
        if (number.kind && undecided) {
            run->basis = BASIS_UNMEASURED;
            return push_view(run, index_row, next);
        }
    }
    check_subscripts(run, &view, key);
    if (push_line_member(run, view.table, view.line, key))
        return 1;
    Arena *arena = run->context->arena;
    Strings names = line_names(arena, view.table, view.line);
    return raise_mistake(run, hint_meant(arena, suggest_quantity(arena, key, &names)),
                         number.kind               ? "`[%s]` is one subscript too many for the table `%s`"
                         : starts_with(key, "sm_") ? "`%s` is not a target of the table `%s`"
                                                   : "unknown metric `%s` in the table `%s`",
                         key, directive->name);
}

static int index_table(Evaluation *run, View view, const char *key) {
    MachineTable *table = view.table;
    const Directive *directive = table->directive;
    EACH (row, directive->rows) {
        if (same(row->name, key))
            return push_view(run, index_row, view);
        view.line += directive->points * target_count(directive);
    }
    if (same(key, "differ") || same(key, "elements"))
        return push_comparison(run, table, key);
    if (same(key, "gpu") && directive->timed)
        return push_view(run, index_gpu, view);
    if (shared_binding(table->plan, key))
        return push_setting(run, table, shared_binding(table->plan, key));
    Arena *arena = run->context->arena;
    const Case *first = table->plan->cases.items;
    Strings names = {0};
    EACH (row, directive->rows)
        PUSH(arena, &names, row->name);
    const char *hint =
        metric_find(key) || scope_find(&first->scope, key)
            ? arena_printf(arena, "name the row first, as in `%s.%s.%s`", directive->name, first->row, key)
            : hint_among(arena, key, &names);
    return raise_mistake(run, hint, "the table `%s` has no row `%s`", directive->name, key);
}

/* Why another entry's table must not be quoted, or NULL. */
static const char *doubt_about(const MachineTable *table, const char *machine) {
    if (!machine && table->plan->timed && table->owner->evidence->lead_ambiguous)
        return "The entry that it reads has records from several machines and names no lead.";
    Grid outputs = summarize_outputs(table);
    if (outputs.unwritten || (outputs.differ && table->plan->compare.gate))
        return "The table that it reads has outputs that are unwritten or differ.";
    return NULL;
}

int push_table_view(Evaluation *run, OpenEntry *owner, const char *machine, const char *name) {
    bool own = owner == run->context->own;
    EACH (common, owner->evidence->tables) {
        if (!same(common->block->name, name))
            continue;
        const char *read_on = machine ? machine : owner->evidence->lead;
        if (!table_plan(run->context, owner, common, read_on) && !own)
            return raise_mistake(run, "mend that table first", "the table `%s` in %s has an error", name,
                                 owner->entry->path);
        if (!common->plan) {
            run->basis = BASIS_UNMEASURED; /* its error has been reported */
            return raise_fault(run, FAULT_VALUE, "the table has an error");
        }
        MachineTable *table = machine_table(run->context, owner, common, read_on);
        const char *doubt = own ? NULL : doubt_about(table, machine);
        if (doubt) {
            run->basis = BASIS_UNMEASURED;
            run->waits = true;
            run->doubt = doubt;
        }
        return push_view(run, index_table, (View){.table = table});
    }
    return 0;
}

/* A derived column reads its own table's device. Anything else reads the first timed table with a record. */
int push_gpu_view(Evaluation *run, const char *machine) {
    MachineTable *table =
        run->table && run->table->plan->timed && machine == run->machine ? run->table : NULL;
    EACH (common, run->owner->evidence->tables)
        if ((!table || (table != run->table && !table->record)) &&
            table_plan(run->context, run->owner, common, machine) && common->plan->timed)
            table = machine_table(run->context, run->owner, common, machine);
    if (!table)
        return raise_mistake(run, "read it from another entry, as `entry('slug').table.gpu.sms`",
                             "`gpu` comes from the record of a timed table, and this entry has none");
    return push_view(run, index_gpu, (View){.table = table});
}

Strings table_names(Arena *arena, const OpenEntry *owner) {
    Strings names = {0};
    EACH (table, owner->evidence->tables)
        PUSH(arena, &names, table->block->name);
    return names;
}

static int index_entry(Evaluation *run, View view, const char *key) {
    if (push_table_view(run, view.owner, view.machine, key))
        return 1;
    Strings names = table_names(run->context->arena, view.owner);
    return raise_mistake(run, hint_among(run->context->arena, key, &names), "%s has no table `%s`",
                         view.owner->entry->path, key);
}

int push_entry_view(Evaluation *run, OpenEntry *owner, const char *machine) {
    return push_view(run, index_entry, (View){.owner = owner, .machine = machine});
}

static int index_machine(Evaluation *run, View view, const char *key) {
    lua_State *lua = run->context->lua;
    if (push_table_view(run, view.owner, view.machine, key))
        return 1;
    if (same(key, "gpu"))
        return push_gpu_view(run, view.machine);
    if (!same(key, "entry"))
        return index_entry(run, view, key);
    lua_pushlightuserdata(lua, run);
    lua_pushlightuserdata(lua, (void *)view.machine);
    lua_pushcclosure(lua, view.call_entry, 2);
    return 1;
}

int push_machine_view(Evaluation *run, const char *machine, lua_CFunction call_entry) {
    return push_view(run, index_machine,
                     (View){.owner = run->owner, .machine = machine, .call_entry = call_entry});
}

MachineTable *check_line(Evaluation *run, int index, const char *function, size_t *line) {
    View *view = luaL_testudata(run->context->lua, index, VIEW_TYPE);
    if (!view || view->index != index_row) {
        const char *hint =
            arena_printf(run->context->arena, "write `%s(table.one, table.other)`, without `.ms`", function);
        raise_mistake(run, hint, "`%s` compares two rows, so that it can allow for their noise", function);
        return NULL;
    }
    check_subscripts(run, view, NULL);
    mark_used(view);
    *line = view->line;
    return view->table;
}
