/* What the parts of the entry parser share. Only `content/` includes this. */
#ifndef ASSAY_CONTENT_READER_H
#define ASSAY_CONTENT_READER_H

#include "base/map.h"
#include "content/entry.h"
#include "content/lint.h"

typedef struct {
    const Project *project;
    Entry *entry;
    Arena *arena;   /* the entry's */
    Arena *scratch; /* gone once the entry is parsed */
    Diags *diags;
    Map ids; /* taken by headings and tables */
} EntryReader;

typedef enum {
    PROSE_BODY,
    PROSE_LINE,  /* a summary, note or caption: inline Markdown */
    PROSE_TITLE, /* plain text, but for code spans and so live values */
} ProseForm;

/* Parses Markdown whose first character stands at `start`, and adds what it refers to to the entry. */
Prose read_prose(EntryReader *reader, Slice text, Where start, ProseForm form);

/* The same for a YAML value, which may be null. */
Prose read_prose_value(EntryReader *reader, const Yaml *node, ProseForm form);

/* Bytes that UTF-8 never uses, which stand around each piece in cmark's HTML. */
#define MARK_OPEN "\xFE"
#define MARK_CLOSE "\xFF"

/* Cuts HTML, which the prose then borrows, at its marks. `pieces` are in the order of their opening marks. */
Prose cut_prose(EntryReader *reader, const char *html, const Piece *pieces, bool trim);

/* Does nothing for LINT_NONE. */
void report_lint(EntryReader *reader, Lint lint, Where where);

/* Adds a link to the entry, and gives its index. */
size_t read_link(EntryReader *reader, const char *url, bool image, Where where);

/* As `read_link`, for an address in raw HTML. NO_LINK, or an external link, is to be left as it is typed. */
int read_raw_link(EntryReader *reader, const char *url, bool embeds, Where where);

/* Adds a `measure` fence to the entry, unless it has an error. `where` is the fence's first line. */
bool read_block(EntryReader *reader, const char *name, Slice yaml, Where where);

/* An id for a heading with these words, spelt as GitHub would, and not yet taken. */
const char *heading_id(EntryReader *reader, const Prose *words);

/* `keys_check_indented`, for the keys of front matter. */
bool check_indented_fields(const IndentedKeys *indented, Diags *diags);

/* Reads the fields of the front matter into the entry. */
void read_fields(EntryReader *reader, const Yaml *map);

#endif
