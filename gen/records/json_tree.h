/* JSON read into a tree in an arena. Records are nearly all that a build reads, and jansson, which writes
 * them, took 30% of a full build to read them back. */
#ifndef ASSAY_RECORDS_JSON_TREE_H
#define ASSAY_RECORDS_JSON_TREE_H

#include "base/number.h"
#include "base/text.h"

typedef enum { NODE_NULL, NODE_FALSE, NODE_TRUE, NODE_NUMBER, NODE_STRING, NODE_ARRAY, NODE_OBJECT } JsonKind;

typedef struct JsonNode {
    JsonKind kind;
    unsigned count;              /* of an array's or object's items */
    const char *key;             /* in an object; else NULL */
    const struct JsonNode *next; /* in the same array or object */
    union {
        Number number;
        const char *text; /* valid UTF-8 with no NUL */
        struct {
            const struct JsonNode *first;
            Slice source; /* its own part of the text */
        };
    };
} JsonNode;

/* NULL unless the text is JSON, except that a string may hold a bare tab or the like. Only a node's `source`
 * points into the text.
 *
 * An array or object shares the items of one that it repeats byte for byte, and that stands in its place in
 * an array's item before, or in the `other` tree. That may be NULL, and else must last as long as this. */
const JsonNode *json_tree_read(Arena *arena, Slice text, const JsonNode *other);

/* Each of these takes NULL, or a node of another kind, and then gives NULL or no number. */
const JsonNode *json_tree_first(const JsonNode *node);
const JsonNode *json_tree_get(const JsonNode *object, const char *key);
const char *json_tree_text(const JsonNode *node);
Number json_tree_number(const JsonNode *node);

#define EACH_JSON(item, parent) for (const JsonNode *item = json_tree_first(parent); item; item = item->next)

#endif
