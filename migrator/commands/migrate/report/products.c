#include "commands/migrate/report/sections.h"

#include "pages/wording.h"

/* The list of all entries has the rest. Guards stand only here, so none is left out. */
enum { MAX_ENTRIES = 30, SHOWN_RULES = 20, SHOWN_PRODUCTS = 20 };

static void add_entries(struct report *report, const index_vec *entries)
{
    for (size_t i = 0; i < entries->count && i < MAX_ENTRIES; i++)
        report_add_entry(report, entries->items[i]);
    if (entries->count > MAX_ENTRIES)
        report_add_see_all(report, &report->migration->entries.items[entries->items[0]],
                           entries->count - MAX_ENTRIES);
}

static void add_held_rules(struct report *report, const held_rule_vec *rules, const char *fate,
                           struct phrase place)
{
    struct fold fold = fold_after(SHOWN_RULES, rules->count);
    struct phrase fate_words = FIXED_PHRASE(str_printf(report->arena, "fate-%s", fate).ptr);
    for (size_t i = 0; i < rules->count; i++) {
        const struct held_rule *rule = &rules->items[i];
        report_fold(report, fold, i);
        PAGE_ADD(&report->page, "held_rule", {"rule", rule->text},
                 {"data_key", str_of(kinds[rule->kind].data_key)}, {"fate", str_of(fate)},
                 PHRASE_ARGUMENT("fate_words", fate_words),
                 PHRASE_ARGUMENT("why", phrase_then(report->arena, place, rule->why)));
    }
    report_fold(report, fold, rules->count);
}

static void add_configmap(struct report *report, const struct planned_configmap *configmap,
                          const struct configmap_contents *contents)
{
    struct str id = layer_id(report->arena, configmap->ns, configmap->name);
    struct phrase place = PHRASE(report->arena, "held-by", {"configMap", id});
    PAGE_ADD(&report->page, "configmap", {"id", id}, NUMBER_ARGUMENT("weight", configmap->weight),
             PHRASE_ARGUMENT("asked", asked_phrase(report->arena, report->migration, configmap)));
    page_add(&report->page, "rows", NULL);
    add_entries(report, &contents->entries);
    add_held_rules(report, &contents->earlier, "earlier", place);
    add_held_rules(report, &contents->guards, "guard", place);
    page_add(&report->page, "rows_end", NULL);
}

static void add_note(struct report *report, struct phrase text)
{
    PAGE_ADD(&report->page, "note", PHRASE_ARGUMENT("text", text));
}

static void add_next_step(struct report *report, const struct product *product,
                          const struct product_contents *contents)
{
    struct arena *arena = report->arena;
    struct str folder = str_of(product_folder(arena, product));
    if (product_has_news(product))
        PAGE_ADD(&report->page, "steps", {"folder", folder});
    else
        add_note(report, FIXED_PHRASE(contents->kept.count ? "step-free" : "step-none"));

    if (product->name_guessed)
        add_note(report, FIXED_PHRASE("guessed-name"));
    if (product->ns_guessed)
        add_note(report, PHRASE(arena, "guessed-namespace", {"namespace", product->ns}));
}

static void add_product(struct report *report, size_t index)
{
    struct page *page = &report->page;
    const struct product *product = &report->migration->products.items[index];
    const struct product_contents *contents = &report->products[index];
    const struct phrase_argument common[] = {{"product", product->name}, {0}};
    page->common = common;
    PAGE_ADD(page, "product", NUMBER_ARGUMENT("moved", contents->moved.count),
             NUMBER_ARGUMENT("kept", contents->kept.count),
             PHRASE_ARGUMENT("guards", counted(report->arena, "n-guards", contents->guard_count)));
    add_next_step(report, product, contents);
    for (size_t i = 0; i < product->configmaps.count; i++)
        add_configmap(report, &product->configmaps.items[i], &contents->configmaps[i]);
    if (contents->kept.count) {
        PAGE_ADD(page, "heading",
                 PHRASE_ARGUMENT("text",
                                 counted(report->arena, "stay-in-baseline", contents->kept.count)));
        page_add(page, "rows", NULL);
        add_entries(report, &contents->kept);
        page_add(page, "rows_end", NULL);
    }
    page_add(page, "details_end", NULL);
    page->common = NULL;
}

void report_add_products(struct report *report)
{
    size_t count = report->only == NO_INDEX ? report->migration->products.count : 1;
    struct fold fold = fold_after(SHOWN_PRODUCTS, count);
    report_open_section(
        report, "products", "products",
        phrase_then(report->arena, FIXED_PHRASE("products-lede"), FIXED_PHRASE("guard-meaning")));
    page_add(&report->page, "rows", NULL);
    for (size_t i = 0; i < count; i++) {
        report_fold(report, fold, i);
        add_product(report, report->only == NO_INDEX ? i : report->only);
    }
    report_fold(report, fold, count);
    page_add(&report->page, "rows_end", NULL);
    page_add(&report->page, "section_end", NULL);
}
