/* A card as templates see it. Dozens of pages link to each, so a renderer escapes its texts only once. */
#include "render/views.h"

#include "base/escape.h"
#include "base/path.h"

typedef struct EscapedCard {
    const char *address;
    Value term, title, summary, summary_html;
    bool math;
} EscapedCard;

static Value escape_once(RenderContext *ctx, const char *text) {
    if (!text || !*text)
        return NIL;
    Buf *html = temporary_buffer(ctx);
    escape_html(html, slice(text));
    return escaped_value(text, (Slice){slice_copy(ctx->kept->arena, buf_slice(html)), html->size});
}

static const EscapedCard *escaped_card(RenderContext *ctx, const Card *card) {
    assert(ctx->site->catalog->cards.items[card->index] == card);
    EscapedCard **kept = &ctx->kept->cards[card->index];
    if (*kept)
        return *kept;
    EscapedCard *escaped = *kept = NEW(ctx->kept->arena, EscapedCard);
    escaped->address = address_of(ctx, ctx->kept->arena, card->page);
    escaped->term = escape_once(ctx, card->term);
    escaped->title = escape_once(ctx, card->title);
    escaped->summary = escape_once(ctx, card->summary);
    escaped->summary_html = card->summary_html ? html_value(slice(card->summary_html)) : NIL;
    escaped->math = card_has_math(card);
    return escaped;
}

static Value card_url_value(RenderContext *ctx, const EscapedCard *card) {
    Buf *url = temporary_buffer(ctx);
    const char *rest = path_relative(url, ctx->address, card->address);
    buf_puts(url, rest);
    return escaped_value(url->data, buf_slice(url));
}

static Value card_field(const FieldQuery *query) {
    const Card *card = query->data;
    const EscapedCard *escaped = escaped_card(query->ctx, card);
    FIELD("url", card_url_value(query->ctx, escaped));
    FIELD("term", escaped->term);
    FIELD("current", flag_value(query->ctx->view && query->ctx->view->card == card));
    FIELD("summary", escaped->summary);
    FIELD("summary_html", escaped->summary_html);
    FIELD("title", escaped->title);
    FIELD("slug", text_value(card->slug));
    FIELD("permalink", permalink_value(query->ctx, card->page));
    FIELD("aliases", STRINGS_VALUE(card->aliases));
    FIELD("math", flag_value(escaped->math));
    FIELD("order", card->order ? whole_value(card->order) : NIL);
    FIELD("measured", flag_value(card->measured));
    FIELD("draft", flag_value(card->draft));
    return NO_FIELD;
}

const Class card_class = {"a card", card_field};
