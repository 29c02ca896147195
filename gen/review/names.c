#include "review/names.h"

#include "base/scan.h"

#include <ctype.h>
#include <stdlib.h>
#include <utf8proc.h>

enum { MOST_WORDS = 8, MOST_PARTS = 256 };

static bool is_letter_or_digit(int32_t code) {
    utf8proc_category_t category = utf8proc_category(code);
    return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NO;
}

/* The runs of letters and digits. An apostrophe does not end one. */
static Strings words_of(Arena *arena, Slice text) {
    Strings words = {0};
    char *word = arena_alloc(arena, text.size + 1), *end = word;
    for (size_t i = 0; i <= text.size;) {
        int32_t code = 0;
        ssize_t size = utf8proc_iterate((const uint8_t *)text.data + i, (ssize_t)(text.size - i), &code);
        if (size > 0 && is_letter_or_digit(code)) {
            end = mempcpy(end, text.data + i, (size_t)size);
        } else if (end > word && code != '\'' && code != 0x2019) {
            PUSH(arena, &words, word);
            word = ++end;
        }
        i += size > 0 ? (size_t)size : 1;
    }
    return words;
}

static const char *letters_of(Arena *arena, Slice text) {
    Strings words = words_of(arena, text);
    return strings_join(arena, &words, "");
}

/* Letters that no accent makes, and what people type for them. */
static const struct {
    int32_t code;
    const char *spellings[2];
} plain_letters[] = {{L'ø', {"o", "oe"}}, {L'æ', {"ae", "ae"}}, {L'œ', {"oe", "oe"}}, {L'ł', {"l", "l"}},
                     {L'đ', {"d", "dj"}}, {L'ð', {"d", "d"}},   {L'þ', {"th", "th"}}, {L'ı', {"i", "i"}},
                     {0x308, {"", "e"}},  {0x30A, {"", "a"}}}; /* the diaeresis and the ring */

/* Only Latin, Greek and Cyrillic accents go: other scripts write their vowels as marks. */
static const char *without_accents(Arena *arena, const char *folded, int spelling) {
    uint8_t *decomposed = utf8proc_NFD((const uint8_t *)folded);
    Buf plain = {0};
    for (const uint8_t *at = decomposed; at && *at;) {
        int32_t code;
        ssize_t size = utf8proc_iterate(at, -1, &code);
        const char *replacement = code >= 0x300 && code <= 0x36F ? "" : NULL;
        for (size_t i = 0; i < COUNT(plain_letters); i++)
            if (code == plain_letters[i].code)
                replacement = plain_letters[i].spellings[spelling];
        Slice letter = replacement ? slice(replacement) : (Slice){(const char *)at, (size_t)size};
        buf_add(&plain, letter.data, letter.size);
        at += size;
    }
    free(decomposed);
    return buf_finish(&plain, arena);
}

/* Whether a whole run of letters in the text is one of `words`, a list as for `is_one_of`. */
static bool has_word(const char *text, const char *words) {
    while (*text) {
        Slice run = {text, letter_count(text)};
        if (slice_is_one_of(run, words))
            return true;
        text += run.size ? run.size : 1;
    }
    return false;
}

static bool is_placeholder(const char *text, const char *folded, const char *letters) {
    static const char *const wholes[] = {
        "",         "anonymous",    "draft",       "empty",         "false",   "inprogress",  "inreview",
        "later",    "missing",      "na",          "name",          "nil",     "no",          "nobody",
        "none",     "noone",        "notyet",      "null",          "pending", "placeholder", "someone",
        "tba",      "tbc",          "tbd",         "todo",          "true",    "unassigned",  "undefined",
        "unknown",  "unsigned",     "unreviewed",  "wip",           "xxx",     "xxxx",        "yes",
        "yourname", "yournamehere", "yyyymmdd",    "notapplicable", "self",    "myself",      "same",
        "ditto",    "sameasabove",  "sameasauthor"};
    static const char *const openings[] = {"to be ", "not yet ", "not reviewed", "needs review", "todo:"};
    for (size_t i = 0; i < COUNT(wholes); i++)
        if (*letters == *wholes[i] && same(letters, wholes[i]))
            return true;
    for (size_t i = 0; i < COUNT(openings); i++)
        if (starts_with(folded, openings[i]))
            return true;
    return has_word(folded, "pending awaiting tbd tbc fixme") ||
           has_word(text, "TODO"); /* in capitals only, since Todo is a family name */
}

Name name_read(Arena *arena, const char *text) {
    const char *folded = text_fold(arena, text);
    Name name = {{folded, folded}, is_placeholder(text, folded, letters_of(arena, slice(folded)))};
    bool is_ascii = true;
    for (const char *c = folded; *c; c++)
        is_ascii &= !(*c & 0x80);
    for (int i = 0; i < 2 && !is_ascii; i++)
        name.spellings[i] = without_accents(arena, folded, i);
    return name;
}

/* A name, or a part of a text that holds several. */
typedef struct {
    /* If it is an e-mail address. The other members then describe what precedes its `@` or `+`. */
    const char *address;
    const char *letters;
    Strings words; /* less titles */
} NamePart;

static NamePart part_read(Arena *arena, Slice text) {
    static const char *const titles[] = {"dr", "prof", "mr", "mrs", "ms", "phd"};
    const char *whole = slice_copy(arena, slice_trim(text));
    NamePart part = {0};
    if (strchr(whole, '@') && *whole != '@' && !strchr(whole, ' ')) {
        part.address = letters_of(arena, text);
        text = (Slice){whole, strcspn(whole, "@+")};
    }
    Strings words = words_of(arena, text);
    EACH (word, words)
        if (words.count < 3 || !strings_has(&STRINGS(titles), *word))
            PUSH(arena, &part.words, *word);
    part.letters = strings_join(arena, &part.words, "");
    return part;
}

static bool is_initial(const char *word) {
    return isalpha((unsigned char)*word) && !word[1];
}

/* Pairs equal words, and then initials with words. Among three words or more, an initial may be left over. */
static Likeness compare_words(const Strings *fewer, const Strings *more) {
    bool paired[2][MOST_WORDS] = {{false}};
    size_t pairs = 0, whole_words = 0, guesses = 0;
    for (int by_initial = 0; by_initial < 2; by_initial++) {
        for (size_t i = 0; i < fewer->count; i++) {
            for (size_t k = 0; k < more->count && !paired[0][i]; k++) {
                const char *a = fewer->items[i], *b = more->items[k];
                if (paired[1][k] || !(by_initial ? *a == *b && (is_initial(a) || is_initial(b)) : same(a, b)))
                    continue;
                paired[0][i] = paired[1][k] = true;
                pairs++;
                whole_words += !by_initial && !is_initial(a);
                guesses += (size_t)by_initial;
            }
        }
    }
    for (size_t k = 0; k < more->count; k++)
        if (!paired[1][k] && (pairs < 2 || !is_initial(more->items[k])))
            return NAMES_DIFFER;
    if (pairs < fewer->count || !whole_words)
        return NAMES_DIFFER;
    return guesses ? NAMES_SIMILAR : NAMES_SAME;
}

static Likeness compare_addresses(const NamePart *a, const NamePart *b) {
    return a->address && same(a->address, b->address) ? NAMES_SAME : NAMES_DIFFER;
}

static Likeness compare_parts(const NamePart *a, const NamePart *b) {
    if (a->address && b->address && (a->words.count < 2 || b->words.count < 2))
        return compare_addresses(a, b); /* `ann@` may be anyone's at another host */
    if (*a->letters && same(a->letters, b->letters))
        return NAMES_SAME;
    if (a->words.count > MOST_WORDS || b->words.count > MOST_WORDS)
        return NAMES_DIFFER;
    return a->words.count <= b->words.count ? compare_words(&a->words, &b->words)
                                            : compare_words(&b->words, &a->words);
}

typedef LIST(NamePart) NameParts;

/* The whole text first. A comma may stand between two people or within `Lee, Ann`, so it is tried both ways.
 */
static NameParts parts_of(Arena *arena, const char *text) {
    static const char *const separators[] = {",;&+/<>(", ";&+/<>("}; /* all, then all but the comma */
    NameParts parts = {0};
    PUSH(arena, &parts, part_read(arena, slice(text)));
    bool several = strpbrk(text, separators[0]) || strstr(text, " and ");
    for (size_t i = 0; several && i < COUNT(separators); i++) {
        for (const char *start = text, *end = text; parts.count < MOST_PARTS; end++) {
            size_t separator =
                starts_with(end, " and ") ? strlen(" and ") : strchr(separators[i], *end) != NULL;
            if (!separator)
                continue;
            if (start > text || *end)
                PUSH(arena, &parts, part_read(arena, (Slice){start, (size_t)(end - start)}));
            if (!*end)
                break;
            start = end + separator;
            end = start - 1;
        }
    }
    return parts;
}

static Likeness closer(Likeness a, Likeness b) {
    return a > b ? a : b;
}

Likeness names_compare(Arena *arena, const Name *a, const Name *b) {
    Likeness likeness = NAMES_DIFFER;
    bool accented = a->spellings[0] != a->spellings[1] || b->spellings[0] != b->spellings[1];
    for (int i = 0; i <= accented; i++) {
        NameParts first = parts_of(arena, a->spellings[i]), second = parts_of(arena, b->spellings[i]);
        EACH (one, first)
            EACH (other, second) {
                /* Two people may share a part, such as `(NVIDIA)`, but not an address. */
                bool whole = one == first.items || other == second.items;
                likeness =
                    closer(likeness, whole ? compare_parts(one, other) : compare_addresses(one, other));
            }
    }
    return likeness;
}

Likeness field_likeness(Arena *arena, const Yaml *field, const Name *name) {
    Likeness likeness = NAMES_DIFFER;
    EACH (item, yaml_items(field)) {
        Name other = name_read(arena, item->text ? item->text : "");
        if (!other.placeholder)
            likeness = closer(likeness, names_compare(arena, &other, name));
    }
    return likeness;
}
