/* The byline: four fields and perhaps a seal, which together put an entry in one of five states. */
#include "review/rules.h"

#include "review/names.h"
#include "review/seal.h"

#include <ctype.h>

enum { MOST_NAMES = 32 };

const char *byline_state_name(BylineState state) {
    static const char *const names[] = {"draft", "in review", "signed", "lapsed", "overdue"};
    _Static_assert(COUNT(names) == BYLINE_OVERDUE + 1, "one name for each state");
    return names[state];
}

typedef struct {
    const char *typed;
    Name name;
} Person;

typedef LIST(Person) People;

/* Gives the field's names as one text, or NULL unless every one is filled. Lists those before a placeholder.
 */
static const char *read_people(VerdictBuilder *builder, const Yaml *field, People *people) {
    YamlItems items = yaml_items(field);
    if (items.count > MOST_NAMES) {
        diag_error(builder->diags, field->where, "`%s` lists over %d names", field->key, MOST_NAMES);
        return NULL;
    }
    Strings names = {0};
    EACH (item, items) {
        const char *text = "";
        yaml_text(item, &text, builder->diags);
        Person person = {slice_copy(builder->arena, slice_trim(slice(text))),
                         name_read(builder->arena, text)};
        if (person.name.placeholder)
            return NULL;
        PUSH(builder->arena, people, person);
        PUSH(builder->arena, &names, person.typed);
    }
    return names.count ? strings_join(builder->arena, &names, ", ") : NULL;
}

static Date read_date(VerdictBuilder *builder, const Yaml *field) {
    const char *text = "";
    yaml_text(field, &text, builder->diags);
    if (!*text || (!isdigit((unsigned char)*text) && name_read(builder->arena, text).placeholder))
        return NO_DATE;
    return date_parse(slice_copy(builder->arena, slice_trim(slice(text))), field->where, builder->diags);
}

static Where where_of(const Yaml *field) {
    return field ? field->key_where : NOWHERE;
}

static const char *review_step(const VerdictBuilder *builder, const char *who) {
    return concat(builder->arena, "have ", who, " and ", run_step(builder, "sign", " --as reviewer"));
}

static void judge_filled(VerdictBuilder *builder, const Byline *byline) {
    const Entry *entry = builder->entry;
    const struct {
        const char *key;
        const Yaml *field;
        bool filled;
    } fields[] = {{"`written_by`", entry->written_by, byline->written_by},
                  {"`written_on`", entry->written_on, byline->written_on},
                  {"`reviewed_by`", entry->reviewed_by, byline->reviewed_by},
                  {"`checked_on`", entry->checked_on, byline->checked_on}};
    Strings pending = {0};
    Where where = NOWHERE;
    for (size_t i = 0; i < COUNT(fields); i++) {
        if (fields[i].filled)
            continue;
        PUSH(builder->arena, &pending, fields[i].key);
        where = where.line ? where : where_of(fields[i].field);
    }
    if (!pending.count)
        return;
    bool written = byline->written_by && byline->written_on;
    const char *last = pending.items[--pending.count];
    add_reason(builder, "unsigned", BLOCKS, where,
               written ? review_step(builder, "a second person read it")
                       : run_step(builder, "sign", " --as author"),
               "the entry is not signed: %s%s%s %s pending", strings_join(builder->arena, &pending, ", "),
               pending.count ? " and " : "", last, pending.count ? "are" : "is");
}

static void judge_reviewers(VerdictBuilder *builder, const People *reviewers) {
    Where where = where_of(builder->entry->reviewed_by);
    EACH (reviewer, *reviewers) {
        Likeness likeness = field_likeness(builder->arena, builder->entry->written_by, &reviewer->name);
        if (likeness == NAMES_SIMILAR)
            add_reason(builder, "similar-names", WARNS, where,
                       "if they are two people, write out the names; if not, have someone else read it",
                       "the reviewer %s may be the same person as the author", reviewer->typed);
        if (likeness == NAMES_SAME) {
            add_reason(builder, "same-person", BLOCKS | IN_BUILD, where,
                       review_step(builder, "someone else read it"),
                       "the reviewer is the same person as the author");
            return;
        }
    }
}

static void judge_not_future(VerdictBuilder *builder, const Yaml *field, Date date) {
    if (date > builder->project->today + DAYS_AHEAD)
        add_reason(builder, "future-date", BLOCKS | IN_BUILD, where_of(field),
                   "correct the date, or sign again", "`%s: %s` is in the future", field->key,
                   date_iso(date).text);
}

static void judge_dates(VerdictBuilder *builder, const Byline *byline) {
    const Entry *entry = builder->entry;
    judge_not_future(builder, entry->written_on, byline->written_on);
    judge_not_future(builder, entry->checked_on, byline->checked_on);
    if (byline->checked_on && byline->checked_on < byline->written_on)
        add_reason(builder, "dates-out-of-order", BLOCKS | IN_BUILD, where_of(entry->checked_on),
                   review_step(builder, "a reviewer read it again"),
                   "the review of %s comes before the writing of %s", date_iso(byline->checked_on).text,
                   date_iso(byline->written_on).text);
}

/* False if the seal does not hold. In an unsigned entry that is no reason: it only shows what changed. */
static bool judge_seal(VerdictBuilder *builder, Byline *byline, bool is_signed) {
    const Entry *entry = builder->entry;
    Arena *arena = builder->arena;
    const char *why = NULL;
    SealState state = seal_check(builder->project, arena, entry, builder->evidence, &byline->changed, &why);
    byline->sealed = state == SEAL_INTACT || state == SEAL_BROKEN;
    Where where = where_of(entry->seal);
    if (state == SEAL_NEWER) {
        diag_error(builder->diags, where, "%s", why);
        diag_hint(builder->diags, "upgrade Assay");
        add_reason(builder, "error", BLOCKS, where, "upgrade Assay", "the seal cannot be read");
    } else if (state == SEAL_DAMAGED && is_signed) {
        add_reason(builder, "damaged-seal", BLOCKS | IN_BUILD, where,
                   review_step(builder, "a reviewer read the entry again"), "the seal is damaged: %s", why);
    } else if (state == SEAL_BROKEN && is_signed) {
        add_reason(builder, "lapsed", BLOCKS | IN_BUILD, where,
                   review_step(builder, "a reviewer read the changes"),
                   "the sign-off has lapsed: %s changed after the review",
                   strings_join(arena, &byline->changed, ", "));
    } else if (state == SEAL_ABSENT && is_signed) {
        bool required = builder->project->settings.review.require_seal;
        add_reason(builder, "unsealed", required ? BLOCKS : WARNS, where_of(entry->reviewed_by),
                   review_step(builder, "the reviewer look it over"),
                   required ? "the byline has no seal, which `review.require_seal` asks for"
                            : "the byline has no seal, so later edits will go unnoticed");
    }
    Strings omitted = state == SEAL_INTACT && is_signed ? seal_omissions(arena, entry) : (Strings){0};
    if (omitted.count)
        add_reason(builder, "unsealed", WARNS, where, review_step(builder, "the reviewer look it over"),
                   "the seal does not cover %s, which raw HTML refers to, so changes there will go unnoticed",
                   strings_join(arena, &omitted, ", "));
    return state == SEAL_ABSENT || state == SEAL_INTACT;
}

static bool judge_overdue(VerdictBuilder *builder, const Byline *byline) {
    const Settings *settings = &builder->project->settings;
    if (builder->project->today - byline->checked_on <= settings->review.every)
        return false;
    add_reason(builder, "overdue", settings->review.overdue_blocks ? BLOCKS : WARNS,
               where_of(builder->entry->checked_on), review_step(builder, "a reviewer read it again"),
               "the review is overdue: it dates from %s, over %d days ago", date_iso(byline->checked_on).text,
               settings->review.every);
    return true;
}

Byline judge_byline(VerdictBuilder *builder) {
    const Entry *entry = builder->entry;
    People authors = {0}, reviewers = {0};
    Byline byline = {.written_by = read_people(builder, entry->written_by, &authors)};
    byline.reviewed_by = read_people(builder, entry->reviewed_by, &reviewers);
    byline.written_on = read_date(builder, entry->written_on);
    byline.checked_on = read_date(builder, entry->checked_on);

    size_t before = builder->blocking.count;
    judge_filled(builder, &byline);
    judge_reviewers(builder, &reviewers);
    judge_dates(builder, &byline);
    bool is_signed = builder->blocking.count == before;
    bool holds = judge_seal(builder, &byline, is_signed);

    if (!is_signed)
        byline.state = byline.written_by ? BYLINE_IN_REVIEW : BYLINE_DRAFT;
    else if (!holds)
        byline.state = BYLINE_LAPSED;
    else
        byline.state = judge_overdue(builder, &byline) ? BYLINE_OVERDUE : BYLINE_SIGNED;
    return byline;
}
