/* The memory of one Lua state, with a limit on how much of it is in use. */
#ifndef ASSAY_BASE_SCRIPT_HEAP_H
#define ASSAY_BASE_SCRIPT_HEAP_H

#include <stddef.h>

typedef struct ScriptHeap ScriptHeap;

ScriptHeap *script_heap_new(size_t limit);

/* Every block must have been freed, as `lua_close` does. */
void script_heap_free(ScriptHeap *heap);

/* A `lua_Alloc`, whose context is the heap. It fails only at the limit. */
void *script_heap_resize(void *context, void *block, size_t old_size, size_t size);

#endif
