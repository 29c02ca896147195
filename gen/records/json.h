/* A record as a JSON value, without its checksum. docs/records.md specifies it. */
#ifndef ASSAY_RECORDS_JSON_H
#define ASSAY_RECORDS_JSON_H

#include "records/json_tree.h"
#include "records/record.h"

#include <jansson.h>

/* A number that this many digits cannot hold exactly is written as a string, which no tool will round. */
enum { JSON_DIGITS = 15 };

json_t *record_encode(const Record *record);

/* The record points into the tree, and into `other` if the tree was read beside that one's. Gives NULL, or
 * the name of the first member that is not as it must be. */
const char *record_decode(Arena *arena, const JsonNode *json, const Record *other, Record *record);

/* The facts in a record's `machine`, as far as they are valid. */
GpuFacts facts_decode(Arena *arena, const JsonNode *json);

#endif
