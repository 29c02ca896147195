/* The cache: what the last build learned of each entry, what it read for that, and what it left in the
 * preview.
 *
 * It serves only the preview, and only the binary that wrote it. A damaged one is ignored. */
#ifndef ASSAY_SITE_CACHE_H
#define ASSAY_SITE_CACHE_H

#include "site/loaded_site.h"
#include "site/output_dir.h"

#define CACHE_PATH CACHE_FOLDER "/pages"

typedef struct {
    uint64_t common;           /* a hash of what every entry's card depends on */
    LIST(LoadedEntry) entries; /* without `entry`, `evidence` and `verdict` */
    OutputFiles written;
    KnownDevices devices;
} Cache;

/* NULL if there is none. */
Cache *cache_load(Arena *arena);

/* Gives the entries their parts of the search index, which only the preview stores. False if its index is no
 * longer the one that was written; that then counts as changed, and so is written again. */
bool cache_read_search_items(Arena *arena, Cache *cache);

/* Call it before changing the preview, so that a crash cannot leave a cache that describes the old one. */
bool cache_forget(Diags *diags);

/* The next cache is written aside as entries are finished, so it is never in memory twice, and no thread
 * waits for it at the end. Failing to write it costs only time, so is not reported. */
typedef struct CacheWriter CacheWriter;
CacheWriter *cache_begin(const LoadedSite *site);

/* Takes one of the site's entries, of which only `coverage.idle_on` may still change. `thread` is as in
 * `parallel_for`. Gives a hash of all that the review page shows of the entry beyond its card. */
uint64_t cache_add(CacheWriter *writer, size_t position, int thread);

/* Puts the cache in place, once every entry has been added. With no `cache`, drops it. `writer` may be NULL.
 */
void cache_end(CacheWriter *writer, Cache *cache);

#endif
