/* Whole entries: the front matter, and the Markdown with Assay's additions. The same bytes are tried as
 * settings, and as the source of an excerpt. */
#include "content/catalog.h"
#include "content/link_context.h"

#include <stdint.h>
#include <stdlib.h>

/* Links are looked up in the checkout's own glossary, the fuzzer being run from its root. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena *arena = arena_new();
    Diags diags = {.arena = arena};
    Project *project = project_open(&diags);
    if (!project)
        abort();
    project->settings.raw_html = size % 2;
    Slice bytes = {(const char *)data, size};
    const Entry *entry = entry_parse(project, arena, &(EntryFile){"entries/a/b.md", "a/b"}, bytes, &diags);
    Card *card = card_make(arena, entry, link_sentences(arena, entry), NULL);
    const Catalog *catalog = catalog_build(arena, &card, 1);
    EACH (link, entry->links)
        catalog_resolve(catalog, link);
    Buf text = {0};
    prose_text(&text, &entry->body, NULL);
    /* A mark left in the prose would not be UTF-8. */
    if (text_find_invalid(buf_slice(&text)) || text_find_invalid(slice(card->summary_html)))
        abort();
    EACH (sentence, card->sentences)
        if (*sentence && text_find_invalid(slice(*sentence)))
            abort();
    EACH (expression, entry->expressions)
        if (expression->claim && !expression->words)
            abort();
    buf_free(&text);
    settings_parse(arena, bytes, &(Settings){0}, &diags);
    const Excerpt choices[] = {
        {.file = "a.cu", .name = "f"}, {.file = "a.py", .name = "f"}, {.file = "a.cu", .region = "r"}};
    for (size_t i = 0; i < COUNT(choices) && !text_find_invalid(bytes); i++) {
        Excerpt excerpt = choices[i];
        excerpt_cut(arena, slice_copy(arena, bytes), &excerpt, &diags);
    }
    project_close(project);
    arena_free(arena);
    return 0;
}
