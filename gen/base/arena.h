/* Arenas: memory that is handed out piece by piece and released all at once.
 *
 * Allocation never fails: running out of memory ends the process in one place, `out_of_memory`.
 * An arena belongs to one thread at a time. */
#ifndef ASSAY_BASE_ARENA_H
#define ASSAY_BASE_ARENA_H

#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#define PRINTF_LIKE(format_index, first_index) __attribute__((format(printf, format_index, first_index)))
#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

typedef struct Arena Arena;

_Noreturn void out_of_memory(void);

/* `realloc` that does not return NULL. */
void *must_realloc(void *memory, size_t size);

Arena *arena_new(void);
void arena_free(Arena *arena);

/* Releases everything in the arena, but keeps its first few megabytes for reuse. */
void arena_reset(Arena *arena);

/* The bytes in all its blocks, used or not. */
size_t arena_size(const Arena *arena);

/* Memory that is aligned for any type. */
void *arena_take(Arena *arena, size_t size);

/* The same, zeroed. */
static inline void *arena_alloc(Arena *arena, size_t size) {
    return memset(arena_take(arena, size), 0, size);
}

void *arena_array(Arena *arena, size_t count, size_t size);

/* Copies of bytes and strings, always followed by a NUL. `arena_strdup(arena, NULL)` is NULL. */
char *arena_copy(Arena *arena, const void *bytes, size_t size);
char *arena_strdup(Arena *arena, const char *text);
char *arena_printf(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
char *arena_vprintf(Arena *arena, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

#define NEW(arena, Type) ((Type *)arena_alloc(arena, sizeof(Type)))
#define NEW_ARRAY(arena, Type, count) ((Type *)arena_array(arena, count, sizeof(Type)))

/* A list that grows in an arena. All zero is the empty list. Growing moves the items. */
#define LIST(Type)    \
    struct {          \
        Type *items;  \
        size_t count; \
        size_t room;  \
    }

void *list_grow(Arena *arena, void *items, size_t count, size_t *room, size_t size);

/* Gives the items, followed by a zeroed one. */
static inline void *list_extend(Arena *arena, void *items, size_t count, size_t *room, size_t size) {
    char *all = count < *room ? items : list_grow(arena, items, count, room, size);
    memset(all + count * size, 0, size);
    return all;
}

/* Appends a zeroed item to `*list` and gives its address. */
#define APPEND(arena, list)                                                                                 \
    ((list)->items =                                                                                        \
         list_extend(arena, (void *)(list)->items, (list)->count, &(list)->room, sizeof((list)->items[0])), \
     &(list)->items[(list)->count++])

/* Appends a value, which must not itself read or grow the list. */
#define PUSH(arena, list, ...) ((void)(*APPEND(arena, list) = (__VA_ARGS__)))

static inline void *list_copy(Arena *arena, const void *items, size_t count, size_t size) {
    return count ? memcpy(arena_take(arena, count * size), items, count * size) : NULL;
}

/* Moves a finished list to another arena, without the room and the old copies that growing it took. */
#define LIST_MOVE(arena, list)     \
    ((list)->room = (list)->count, \
     (void)((list)->items =        \
                list_copy(arena, (const void *)(list)->items, (list)->count, sizeof((list)->items[0]))))

/* `EACH (row, table->rows)` runs with `row` pointing at each item in turn. */
#define EACH(item, list) \
    for (__typeof__(*(list).items) *item = (list).items; item && item < (list).items + (list).count; item++)

typedef LIST(const char *) Strings;

/* An array of strings as a list, which must not be changed. */
#define STRINGS(array) ((Strings){(const char **)(array), COUNT(array), COUNT(array)})

#endif
