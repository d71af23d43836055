#include "emit/report_sections.h"

#include "emit/wording.h"

/* In pixels. Ribbons leave the baseline side by side, and each ends at a label of its own. */
enum { RIBBONS_HEIGHT = 230, LABEL_HEIGHT = 26, RIBBON_GAP = 8, MIN_RIBBON_HEIGHT = 2 };

/* Past this many, the smallest products share one ribbon. */
enum { MAX_PRODUCT_RIBBONS = 12 };

struct ribbon {
    struct str label, note;
    const char *tone;
    size_t count;
};

typedef VEC(struct ribbon) ribbon_vec;

static struct str product_note(struct arena *arena, const struct product_count *count)
{
    str_vec notes = {0};
    if (count->has_override)
        VEC_PUSH(arena, &notes, STR("override"));
    if (count->guards)
        VEC_PUSH(arena, &notes, count_text(arena, count->guards, "guard", "guards"));
    return str_join(arena, &notes, ", ");
}

static ribbon_vec moved_ribbons(struct arena *arena, const struct migration *migration,
                                struct stage *stage)
{
    product_count_vec counts = query_product_counts(stage, true);
    ribbon_vec ribbons = {0};
    VEC_EACH (const struct product_count, count, &counts)
        if (count->moved)
            VEC_PUSH(arena, &ribbons,
                     (struct ribbon){.label = migration->products.items[count->product].name,
                                     .note = product_note(arena, count),
                                     .tone = "moved",
                                     .count = count->moved});
    if (ribbons.count > MAX_PRODUCT_RIBBONS) {
        struct ribbon *rest = &ribbons.items[MAX_PRODUCT_RIBBONS - 1];
        for (size_t i = MAX_PRODUCT_RIBBONS; i < ribbons.count; i++)
            rest->count += ribbons.items[i].count;
        rest->label =
            str_printf(arena, "to %zu other products", ribbons.count - MAX_PRODUCT_RIBBONS + 1);
        rest->note = STR("");
        ribbons.count = MAX_PRODUCT_RIBBONS;
    }
    return ribbons;
}

static void add_kept_ribbons(ribbon_vec *ribbons, struct arena *arena, struct totals totals)
{
    static const enum owner_kind order[] = {OWNER_PRODUCT, OWNER_CONTESTED, OWNER_UNOWNED,
                                            OWNER_PLATFORM};
    struct ribbon kept[] = {
        [OWNER_PRODUCT] = {STR("held back"), STR("a product's, but cannot move"), "open"},
        [OWNER_CONTESTED] = {STR("contested"), STR("several claim them"), "open"},
        [OWNER_UNOWNED] = {STR("unowned"), STR("nobody claims them"), "kept"},
        [OWNER_PLATFORM] = {STR("platform"), STR("they belong in the baseline"), "kept"},
    };
    totals.owned[OWNER_PRODUCT] -= totals.moved;
    for (size_t i = 0; i < COUNT_OF(order); i++)
        if ((kept[order[i]].count = totals.owned[order[i]]))
            VEC_PUSH(arena, ribbons, kept[order[i]]);
}

static size_t ribbon_height(const struct ribbon *ribbon, const struct migration *migration)
{
    size_t height = ribbon->count * RIBBONS_HEIGHT / migration->entries.count;
    return height > MIN_RIBBON_HEIGHT ? height : MIN_RIBBON_HEIGHT;
}

static size_t label_height(size_t ribbon)
{
    return ribbon + RIBBON_GAP > LABEL_HEIGHT ? ribbon + RIBBON_GAP : LABEL_HEIGHT;
}

static void add_picture(struct page *page, const ribbon_vec *ribbons,
                        const struct migration *migration)
{
    size_t source_height = 0, height = 0;
    VEC_EACH (const struct ribbon, ribbon, ribbons) {
        source_height += ribbon_height(ribbon, migration);
        height += label_height(ribbon_height(ribbon, migration));
    }
    PAGE_ADD(page, "flow_picture", NUMBER_ARGUMENT("height", height));
    size_t from = (height - source_height) / 2, label_top = 0;
    VEC_EACH (const struct ribbon, ribbon, ribbons) {
        size_t size = ribbon_height(ribbon, migration);
        size_t to = label_top + (label_height(size) - size) / 2;
        PAGE_ADD(page, "ribbon", {"tone", str_of(ribbon->tone)}, {"label", ribbon->label},
                 NUMBER_ARGUMENT("count", ribbon->count), NUMBER_ARGUMENT("size", size),
                 NUMBER_ARGUMENT("from", from), NUMBER_ARGUMENT("from_end", from + size),
                 NUMBER_ARGUMENT("to", to), NUMBER_ARGUMENT("to_end", to + size));
        from += size;
        label_top += label_height(size);
    }
}

void report_add_flow(struct page *page, const struct migration *migration, struct stage *stage)
{
    ribbon_vec ribbons = moved_ribbons(page->out.arena, migration, stage);
    add_kept_ribbons(&ribbons, page->out.arena, query_totals(stage));
    page_add(page, "flow", NULL);
    if (migration->products_inferred)
        page_add(page, "guessed", NULL);
    add_picture(page, &ribbons, migration);
    page_add(page, "flow_labels", NULL);
    VEC_EACH (const struct ribbon, ribbon, &ribbons)
        PAGE_ADD(page, "flow_label", {"label", ribbon->label}, {"note", ribbon->note},
                 NUMBER_ARGUMENT("count", ribbon->count),
                 NUMBER_ARGUMENT("height", label_height(ribbon_height(ribbon, migration))));
    page_add(page, "flow_end", NULL);
}
