#include "commands/migrate/report/sections.h"

#include "pages/wording.h"

/* In pixels. Ribbons leave the baseline side by side, and each ends at a label of its own. */
enum { RIBBONS_HEIGHT = 230, LABEL_HEIGHT = 26, RIBBON_GAP = 8, MIN_RIBBON_HEIGHT = 2 };

/* Past this many, the smallest products share one ribbon. */
enum { MAX_PRODUCT_RIBBONS = 12 };

struct ribbon {
    struct phrase label, note;
    struct str target; /* the id of the place that tells more */
    const char *tone;
    size_t count;
};

typedef VEC(struct ribbon) ribbon_vec;

static struct ribbon product_ribbon(const struct report *report, const struct product_count *count)
{
    struct arena *arena = report->arena;
    struct str name = report->migration->products.items[count->product].name;
    size_t guards = report->products[count->product].guard_count;
    struct phrase note = FIXED_PHRASE(count->has_override ? "an-override" : NULL);
    return (struct ribbon){
        .label = phrase_verbatim(arena, name),
        .note = guards ? phrase_and(arena, note, counted(arena, "n-guards", guards)) : note,
        .target = str_printf(arena, "product-%.*s", STR_ARG(name)),
        .tone = "moved",
        .count = count->moved};
}

static ribbon_vec moved_ribbons(const struct report *report)
{
    product_count_vec counts = query_product_counts(report->stage, true);
    ribbon_vec ribbons = {0};
    VEC_EACH (const struct product_count, count, &counts)
        if (count->moved && report_shows(report, count->product))
            VEC_PUSH(report->arena, &ribbons, product_ribbon(report, count));
    if (ribbons.count > MAX_PRODUCT_RIBBONS) {
        struct ribbon rest = {.label = counted(report->arena, "other-products",
                                               ribbons.count - MAX_PRODUCT_RIBBONS + 1),
                              .target = STR("products"),
                              .tone = "moved"};
        for (size_t i = MAX_PRODUCT_RIBBONS - 1; i < ribbons.count; i++)
            rest.count += ribbons.items[i].count;
        ribbons.count = MAX_PRODUCT_RIBBONS;
        *VEC_LAST(&ribbons) = rest;
    }
    return ribbons;
}

static void add_kept_ribbons(ribbon_vec *ribbons, const struct report *report)
{
    static const struct {
        enum owner_kind owner;
        const char *label, *note, *tone;
    } kept[] = {
        {OWNER_PRODUCT, "held-back", "held-back-note", "open"},
        {OWNER_CONTESTED, "owner-contested", "contested-note", "open"},
        {OWNER_UNOWNED, "owner-unowned", "unowned-note", "kept"},
        {OWNER_PLATFORM, "owner-platform", "platform-note", "kept"},
    };
    struct totals totals = report->only == NO_INDEX
                               ? query_totals(report->stage)
                               : (struct totals){.owned[OWNER_PRODUCT] = report->entry_count};
    totals.owned[OWNER_PRODUCT] -= report->moved_count;
    for (size_t i = 0; i < COUNT_OF(kept); i++)
        if (totals.owned[kept[i].owner])
            VEC_PUSH(report->arena, ribbons,
                     (struct ribbon){.label = FIXED_PHRASE(kept[i].label),
                                     .note = FIXED_PHRASE(kept[i].note),
                                     .target = STR("stays"),
                                     .tone = kept[i].tone,
                                     .count = totals.owned[kept[i].owner]});
}

static size_t ribbon_height(const struct ribbon *ribbon, const struct report *report)
{
    size_t height = ribbon->count * RIBBONS_HEIGHT / report->entry_count;
    return height > MIN_RIBBON_HEIGHT ? height : MIN_RIBBON_HEIGHT;
}

static size_t label_height(size_t ribbon)
{
    return ribbon + RIBBON_GAP > LABEL_HEIGHT ? ribbon + RIBBON_GAP : LABEL_HEIGHT;
}

static void add_picture(struct report *report, const ribbon_vec *ribbons)
{
    size_t source_height = 0, height = 0;
    VEC_EACH (const struct ribbon, ribbon, ribbons) {
        source_height += ribbon_height(ribbon, report);
        height += label_height(ribbon_height(ribbon, report));
    }
    PAGE_ADD(&report->page, "flow_picture", NUMBER_ARGUMENT("height", height),
             PHRASE_ARGUMENT("source", counted(report->arena, "n-entries", report->entry_count)));
    size_t from = (height - source_height) / 2, label_top = 0;
    VEC_EACH (const struct ribbon, ribbon, ribbons) {
        size_t size = ribbon_height(ribbon, report);
        size_t to = label_top + (label_height(size) - size) / 2;
        PAGE_ADD(&report->page, "ribbon", {"tone", str_of(ribbon->tone)},
                 {"target", ribbon->target}, NUMBER_ARGUMENT("size", size),
                 NUMBER_ARGUMENT("from", from), NUMBER_ARGUMENT("from_end", from + size),
                 NUMBER_ARGUMENT("to", to), NUMBER_ARGUMENT("to_end", to + size));
        from += size;
        label_top += label_height(size);
    }
}

void report_add_flow(struct report *report)
{
    struct page *page = &report->page;
    ribbon_vec ribbons = moved_ribbons(report);
    add_kept_ribbons(&ribbons, report);
    report_open_section(
        report, "flow", "flow-title",
        phrase_then(
            report->arena, FIXED_PHRASE("flow-lede"),
            FIXED_PHRASE(report->migration->products_inferred ? "products-inferred" : NULL)));
    add_picture(report, &ribbons);
    page_add(page, "flow_labels", NULL);
    VEC_EACH (const struct ribbon, ribbon, &ribbons)
        PAGE_ADD(page, "flow_label", PHRASE_ARGUMENT("label", ribbon->label),
                 PHRASE_ARGUMENT("note", ribbon->note), {"tone", str_of(ribbon->tone)},
                 {"target", ribbon->target}, NUMBER_ARGUMENT("count", ribbon->count),
                 NUMBER_ARGUMENT("share", ribbon->count * 100 / report->entry_count),
                 NUMBER_ARGUMENT("height", label_height(ribbon_height(ribbon, report))));
    page_add(page, "flow_end", NULL);
    page_add(page, "section_end", NULL);
}
