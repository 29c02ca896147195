/* The file has the count of entries; each entry after its position, in the order in which they were finished;
 * what is only known after that; and a checksum. */
#include "site/cache.h"

#include "base/file.h"
#include "base/path.h"
#include "base/pool.h"
#include "base/wire.h"

#include <assert.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

#define NEXT_CACHE_PATH CACHE_PATH ".next"

enum { LARGEST_CACHE = UINT32_MAX / 4 };

static void wire_card(Wire *wire, Card *card) {
    wire_text(wire, &card->slug);
    wire_text(wire, &card->page);
    wire_text(wire, &card->title);
    wire_text(wire, &card->term);
    wire_text(wire, &card->summary);
    wire_text(wire, &card->summary_html);
    wire_strings(wire, &card->aliases);
    wire_strings(wire, &card->anchors);
    wire_strings(wire, &card->mentions);
    wire_strings(wire, &card->sentences);
    WIRE(wire, card->index);
    WIRE(wire, card->order);
    WIRE(wire, card->draft);
    WIRE(wire, card->measured);
    WIRE(wire, card->hash);
}

static void wire_status(Wire *wire, EntryStatus *status) {
    WIRE(wire, status->state);
    WIRE(wire, status->passes);
    WIRE_EACH (wire, reason, status->reasons) {
        wire_text(wire, &reason->code);
        WIRE(wire, reason->blocks);
        WIRE(wire, reason->in_build);
        wire_where(wire, &reason->where);
        wire_text(wire, &reason->message);
        wire_text(wire, &reason->next);
    }
}

static void wire_entry(Wire *wire, LoadedEntry *loaded) {
    if (!wire->out)
        loaded->status.card = loaded->card = NEW(wire->arena, Card);
    wire_card(wire, loaded->card);
    wire_diags(wire, &loaded->diags);
    WIRE_EACH (wire, read, loaded->reads.list) {
        WIRE(wire, read->kind);
        wire_text(wire, &read->name);
        WIRE(wire, read->stamp);
        WIRE(wire, read->hash);
        WIRE(wire, read->name_hash);
    }
    WIRE(wire, loaded->passes_alone);
    WIRE_EACH (wire, dependency, loaded->dependencies) {
        wire_text(wire, &dependency->slug);
        WIRE(wire, dependency->standing);
    }
    wire_strings(wire, &loaded->attachments);
    WIRE(wire, loaded->coverage.unsure);
    WIRE_EACH (wire, table, loaded->coverage.tables) {
        WIRE(wire, table->language);
        WIRE(wire, table->timed);
        wire_strings(wire, &table->fresh);
    }
}

static void wire_ending(Wire *wire, Cache *cache) {
    WIRE(wire, cache->common);
    WIRE(wire, cache->devices);
    EACH (entry, cache->entries)
        WIRE(wire, entry->coverage.idle_on);
    WIRE_EACH (wire, written, cache->written) {
        wire_text(wire, &written->path);
        WIRE(wire, written->key);
        WIRE(wire, written->hash);
    }
}

/* The checksum starts from the binary's stamp, so that what is read is what this very code wrote. */
static uint64_t checksum_seed(void) {
    return file_stamp("/proc/self/exe");
}

Cache *cache_load(Arena *arena) {
    Slice file;
    uint64_t sum;
    if (file_read(arena, CACHE_PATH, LARGEST_CACHE, &file) != 0 || file.size < sizeof sum)
        return NULL;
    file.size -= sizeof sum;
    memcpy(&sum, file.data + file.size, sizeof sum);
    if (sum != hash_bytes(checksum_seed(), file.data, file.size))
        return NULL;
    Cache *cache = NEW(arena, Cache);
    Wire *wire = &(Wire){.in = file, .arena = arena};
    WIRE(wire, cache->entries.count);
    cache->entries.items = NEW_ARRAY(arena, LoadedEntry, cache->entries.count);
    for (size_t i = 0, position = 0; i < cache->entries.count; i++) {
        WIRE(wire, position);
        assert(position < cache->entries.count);
        wire_entry(wire, &cache->entries.items[position]);
        wire_status(wire, &cache->entries.items[position].status);
    }
    wire_ending(wire, cache);
    return cache;
}

bool cache_read_search_items(Arena *arena, Cache *cache) {
    const char *path = overview_path(OVERVIEW_SEARCH);
    OutputFile *listed = NULL;
    EACH (written, cache->written)
        if (same(written->path, path))
            listed = written;
    assert(listed);
    Slice index;
    if (file_read(arena, path_join(arena, PREVIEW_FOLDER, path), LARGEST_CACHE, &index) != 0 ||
        hash_bytes(0, index.data, index.size) != listed->hash) {
        listed->hash = 0;
        return false;
    }
    const Slice *items = search_index_items(arena, index, cache->entries.count);
    EACH (entry, cache->entries)
        entry->status.search = items[entry->card->index];
    return true;
}

bool cache_forget(Diags *diags) {
    int error = tree_remove(CACHE_PATH);
    return !error || diag_error(diags, IN_FILE(CACHE_PATH), "cannot remove it: %s", strerror(error));
}

enum { PIECE_BYTES = 64 << 10 };

struct CacheWriter {
    const LoadedSite *site;
    pthread_mutex_t lock; /* guards the next three */
    int descriptor, error;
    RunningHash *sum;
    Buf pending[MOST_THREADS];
};

static void write_pending(CacheWriter *writer, Buf *pending) {
    pthread_mutex_lock(&writer->lock);
    running_hash_add(writer->sum, buf_slice(pending));
    if (!writer->error)
        writer->error = file_write_all(writer->descriptor, buf_slice(pending));
    pthread_mutex_unlock(&writer->lock);
    buf_truncate(pending, 0);
}

CacheWriter *cache_begin(const LoadedSite *site) {
    CacheWriter *writer = NEW(site_arena(site, 0), CacheWriter);
    writer->site = site;
    pthread_mutex_init(&writer->lock, NULL);
    writer->error = file_create(NEXT_CACHE_PATH, &writer->descriptor);
    writer->sum = running_hash_new(checksum_seed());
    size_t count = site->project->entries.count;
    WIRE(&(Wire){.out = writer->pending}, count);
    write_pending(writer, writer->pending);
    return writer;
}

uint64_t cache_add(CacheWriter *writer, size_t position, int thread) {
    Buf pending = writer->pending[thread]; /* a copy, since the threads' buffers share cache lines */
    Wire *wire = &(Wire){.out = &pending};
    WIRE(wire, position);
    wire_entry(wire, &writer->site->entries[position]);
    size_t start = pending.size;
    wire_status(wire, &writer->site->entries[position].status);
    uint64_t status_hash = hash_bytes(0, pending.data + start, pending.size - start);
    if (pending.size >= PIECE_BYTES)
        write_pending(writer, &pending);
    writer->pending[thread] = pending;
    return status_hash;
}

void cache_end(CacheWriter *writer, Cache *cache) {
    if (!writer)
        return;
    if (cache)
        wire_ending(&(Wire){.out = writer->pending}, cache);
    for (int thread = writer->site->threads - 1; thread >= 0; thread--) { /* the ending comes last */
        if (cache)
            write_pending(writer, &writer->pending[thread]);
        buf_free(&writer->pending[thread]);
    }
    uint64_t sum = running_hash_finish(writer->sum);
    bool whole = cache && !writer->error &&
                 !file_write_all(writer->descriptor, (Slice){(const char *)&sum, sizeof sum});
    if (writer->descriptor >= 0)
        close(writer->descriptor);
    if (!whole || rename(NEXT_CACHE_PATH, CACHE_PATH) != 0)
        tree_remove(NEXT_CACHE_PATH);
    pthread_mutex_destroy(&writer->lock);
}
