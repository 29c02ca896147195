#include "base/arena.h"

#include <sanitizer/asan_interface.h>
#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* An arena that outgrows a few blocks goes on in huge pages, each of which is one page fault instead of 512.
 * With both cores otherwise idle, that saves 5% of a build of 1,000 plain pages. */
enum { BLOCKS_BEFORE_HUGE = 4, HUGE_PAGE = 2 << 20 };
enum { CACHE_LINE = 64, BLOCK_SIZE = 256 << 10, ALIGNMENT = alignof(max_align_t) };

/* Under the address sanitizer a poisoned gap follows each allocation, so that overruns still show. */
#ifdef __SANITIZE_ADDRESS__
enum { GAP = ALIGNMENT };
#else
enum { GAP = 0 };
#endif

typedef struct ArenaBlock {
    struct ArenaBlock *older;
    size_t size;
    alignas(max_align_t) char bytes[];
} ArenaBlock;

enum { HUGE_BLOCK_SIZE = HUGE_PAGE - sizeof(ArenaBlock), MOST_KEPT = 2 * HUGE_PAGE };

struct Arena {
    /* Two threads whose arenas share a cache line stall each other, which costs that build 6%. */
    alignas(CACHE_LINE) ArenaBlock *newest;
    char *next;
    size_t left;
    size_t total;      /* bytes in all blocks */
    ArenaBlock *spare; /* those that `arena_reset` kept, in the order in which they were added */
};

void out_of_memory(void) {
    fputs("assay: error: out of memory\n", stderr);
    _exit(1);
}

void *must_realloc(void *memory, size_t size) {
    void *result = realloc(memory, size ? size : 1);
    if (!result)
        out_of_memory();
    return result;
}

static void *must_align(size_t alignment, size_t size) {
    void *memory = NULL;
    if (posix_memalign(&memory, alignment, size) != 0)
        out_of_memory();
    return memory;
}

static ArenaBlock *add_block(Arena *arena, size_t size) {
    size_t whole = sizeof(ArenaBlock) + size;
    ArenaBlock *block = arena->spare;
    if (block && block->size == size) {
        arena->spare = block->older;
    } else {
        block = must_align(whole < HUGE_PAGE ? ALIGNMENT : HUGE_PAGE, whole);
        if (whole >= HUGE_PAGE)
            madvise(block, whole, MADV_HUGEPAGE);
    }
    arena->total += size;
    *block = (ArenaBlock){arena->newest, size};
    ASAN_POISON_MEMORY_REGION(block->bytes, size);
    arena->newest = block;
    return block;
}

Arena *arena_new(void) {
    Arena *arena = must_align(alignof(Arena), sizeof *arena);
    *arena = (Arena){0};
    add_block(arena, BLOCK_SIZE);
    arena_reset(arena);
    return arena;
}

void arena_reset(Arena *arena) {
    while (arena->newest->older) {
        ArenaBlock *block = arena->newest;
        arena->newest = block->older;
        arena->total -= block->size;
        if (arena->total < MOST_KEPT && (block->size == BLOCK_SIZE || block->size == HUGE_BLOCK_SIZE)) {
            ASAN_POISON_MEMORY_REGION(block->bytes, block->size);
            block->older = arena->spare;
            arena->spare = block;
        } else {
            free(block);
        }
    }
    arena->next = arena->newest->bytes;
    arena->total = arena->left = arena->newest->size;
    ASAN_POISON_MEMORY_REGION(arena->next, arena->left);
}

void arena_free(Arena *arena) {
    if (!arena)
        return;
    arena_reset(arena);
    arena->newest->older = arena->spare;
    for (ArenaBlock *block = arena->newest, *next; block; block = next) {
        next = block->older;
        free(block);
    }
    free(arena);
}

size_t arena_size(const Arena *arena) {
    return arena->total;
}

void *arena_take(Arena *arena, size_t size) {
    if (size > SIZE_MAX / 2)
        out_of_memory();
    size_t padded = (size + GAP + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    char *memory;
    if (padded > arena->left && padded > BLOCK_SIZE / 2) {
        memory = add_block(arena, padded)->bytes;
    } else {
        if (padded > arena->left) {
            arena->left = arena->spare                                     ? arena->spare->size
                          : arena->total / BLOCK_SIZE < BLOCKS_BEFORE_HUGE ? BLOCK_SIZE
                                                                           : HUGE_BLOCK_SIZE;
            arena->next = add_block(arena, arena->left)->bytes;
        }
        memory = arena->next;
        arena->next += padded;
        arena->left -= padded;
    }
    ASAN_UNPOISON_MEMORY_REGION(memory, size);
    return memory;
}

void *arena_array(Arena *arena, size_t count, size_t size) {
    size_t total;
    if (__builtin_mul_overflow(count, size, &total))
        out_of_memory();
    return arena_alloc(arena, total);
}

char *arena_copy(Arena *arena, const void *bytes, size_t size) {
    char *copy = arena_take(arena, size + 1);
    if (size)
        memcpy(copy, bytes, size);
    copy[size] = '\0';
    return copy;
}

char *arena_strdup(Arena *arena, const char *text) {
    return text ? arena_copy(arena, text, strlen(text)) : NULL;
}

char *arena_vprintf(Arena *arena, const char *format, va_list arguments) {
    char small[256];
    va_list again;
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(small, sizeof small, format, arguments) + 1;
    char *text = arena_take(arena, size);
    if (size <= sizeof small)
        memcpy(text, small, size);
    else
        vsnprintf(text, size, format, again);
    va_end(again);
    return text;
}

char *arena_printf(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vprintf(arena, format, arguments);
    va_end(arguments);
    return text;
}

void *list_grow(Arena *arena, void *items, size_t count, size_t *room, size_t size) {
    *room = count ? 2 * count : 4;
    void *larger = arena_take(arena, *room * size);
    return count ? memcpy(larger, items, count * size) : larger;
}
