/* An entry as its author wrote it: front matter, prose, and what the prose refers to. */
#ifndef ASSAY_CONTENT_ENTRY_H
#define ASSAY_CONTENT_ENTRY_H

#include "content/excerpt.h"
#include "content/prose.h"
#include "content/sentences.h"

enum { LARGEST_ENTRY = 1 << 20 };

typedef enum {
    LINK_EXTERNAL, /* http, https or mailto */
    LINK_PAGE,     /* `target` is a slug, which the catalog may or may not know; "" is the front page */
    LINK_FILE,     /* `target` is the path of a readable file under `entries/`, for `project_file` */
    LINK_BROKEN,   /* `target` says why, in words that follow "the link `URL` " */
} LinkKind;

/* A link or image in any prose of the entry, or the address of a source or of a `seen_in` item. */
typedef struct {
    LinkKind kind;
    const char *url; /* as written */
    const char *target;
    const char *fragment; /* without its `#`, or NULL */
    const char *heading;  /* the id of a heading with the fragment as its words, as Obsidian links to one */
    bool image;
    bool raw; /* it stands in raw HTML */
    Where where;
} Link;

/* A live value or a claim, in any prose of the entry. */
typedef struct {
    const char *code;
    bool claim;
    const Prose *words; /* of a claim */
    Where where;
} Expression;

/* A `measure` fence. Its YAML is a map, whose keys are folded as by `yaml_fold_keys`. */
typedef struct {
    const char *name; /* as written; not checked */
    Where where;
    const Yaml *yaml; /* NULL after an error; the table is kept, so that what reads it draws no more */
    Prose caption;
    IndentedKeys indented; /* for `keys_check_indented` */
} Block;

/* The id of a table on its page, which links may name as a fragment. */
const char *table_id(Arena *arena, const char *name);

enum { NO_LINK = -1 };

/* An item of `sources` or `seen_in`. */
typedef struct {
    const char *title;
    const char *url; /* or NULL, as for a book */
    int link;        /* index into the entry's links, or NO_LINK */
    Prose note;      /* `for` of a source, `note` of `seen_in` */
    Date checked;    /* typed beside a source, or NO_DATE */
    Where where;
} Citation;

typedef LIST(Citation) Citations;

typedef struct {
    const char *slug;
    Where where;
} Related;

typedef struct {
    int level;
    const char *id;
    const Prose *words;
} Heading;

/* Where an entry's front matter lies in its text, which has been through `text_normalize`. */
typedef struct {
    Slice yaml;    /* between the two `---` lines */
    int yaml_line; /* of its first line */
    Slice body;    /* after the second `---` line */
    int body_line;
} EntryParts;

typedef struct {
    const char *path;
    const char *slug;
    Prose title;
    const char *term; /* or NULL */
    Prose summary;    /* may be empty */
    Strings aliases;
    LIST(Related) related;
    Citations seen_in;
    Citations sources;
    const char *machine; /* or NULL */
    Where machine_where;
    bool draft;
    int order; /* among its neighbours; 0 if not given */

    /* Not interpreted here, and NULL when the key is absent. */
    const Yaml *written_by, *written_on, *reviewed_by, *checked_on, *seal;
    const Yaml *extra; /* a map of the unknown keys */

    /* Of the normalised text less the lines of `seal` and `draft`. Only set when there is a seal. */
    Digest sealed_digest;

    Prose body;
    LIST(Heading) headings;
    LIST(Link) links;
    LIST(Expression) expressions;
    LIST(Block) blocks;
    LIST(Excerpt) excerpts;
} Entry;

/* Reads and parses an entry into `arena`. After an error it still gives what it understood, with at least the
 * path and the slug, so that later stages can report their errors too. Safe on several threads at once. */
Entry *entry_load(const Project *project, Arena *arena, const EntryFile *file, Diags *diags);

/* The same, from bytes already in hand. */
Entry *entry_parse(const Project *project, Arena *arena, const EntryFile *file, Slice bytes, Diags *diags);

/* Splits normalised text, and parses the front matter into a map with folded keys. NULL after an error. */
Yaml *entry_front_matter(Arena *arena, const char *path, Slice text, EntryParts *parts, Diags *diags);

/* What `sealed_digest` holds, for any text and the front matter parsed from it. */
Digest entry_digest(Slice text, const Yaml *front_matter);

#endif
