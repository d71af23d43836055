/* Both templates have the same parts, so one function fills either. */
#include "commands/audit/pages.h"

#include "base/escape.h"
#include "commands/audit/wording.h"
#include "embedded.h"
#include "pages/html_page.h"

enum { PAGE_KEY_LIMIT = 50000, OPEN_KEY_COUNT = 10 };

static const struct template_escape markdown_escapes[] = {
    {"", escape_markdown},
    {"code", escape_markdown_code},
    {0},
};

static size_t count_shown(const struct audit *audit, size_t key_limit)
{
    size_t count = 0;
    VEC_EACH (const struct finding_group, group, &audit->findings.groups)
        count += group->findings.count < key_limit ? group->findings.count : key_limit;
    return count;
}

size_t audit_page_key_limit(const struct audit *audit)
{
    size_t limit = PAGE_KEY_LIMIT;
    while (limit > 1 && count_shown(audit, limit) > PAGE_KEY_LIMIT)
        limit -= limit / 16 + 1;
    return limit;
}

static void add_each(struct page *page, const char *part, const phrase_vec *phrases)
{
    VEC_EACH (const struct phrase, phrase, phrases)
        PAGE_ADD(page, part, PHRASE_ARGUMENT("text", *phrase));
}

static void add_head(struct page *page, const struct audit_report *report)
{
    static const char *const tones[] = {
        [READY] = "good", [CANNOT_TELL] = "open", [NOT_READY] = "bad"};
    const struct audit *audit = &report->audit;
    struct conclusion conclusion = audit_conclusion(page->out.arena, report);
    phrase_vec inputs = audit_inputs(page->out.arena, report);
    page_add(page, "head", NULL);
    add_each(page, "input", &inputs);
    PAGE_ADD(page, "verdict", {"tone", str_of(tones[report->verdict])},
             PHRASE_ARGUMENT("headline", conclusion.headline));
    add_each(page, "caveat", &conclusion.caveats);
    PAGE_ADD(page, "figures", NUMBER_ARGUMENT("copied", audit->total.counts[ACTION_SYNC]),
             NUMBER_ARGUMENT("ignored", audit->total.counts[ACTION_IGNORE]),
             NUMBER_ARGUMENT("lost", audit_key_count(audit, WEIGHT_LOSS)),
             NUMBER_ARGUMENT("undecided", audit_key_count(audit, WEIGHT_DOUBT)));
}

static struct str source_of(const struct verdict *verdict)
{
    return verdict->layer ? verdict->layer->id : STR("");
}

/* Gives the number of findings in the case. */
static size_t add_case(struct page *page, const struct pair *pair, const struct finding *findings,
                       size_t count)
{
    struct arena scratch = {0};
    struct case_words words = case_words(&scratch, findings, count);
    PAGE_ADD(page, "case", PHRASE_ARGUMENT("root", words.root));
    for (const struct finding *finding = findings; finding < findings + words.count; finding++) {
        struct phrase related = related_phrase(&scratch, finding);
        PAGE_ADD(page, related.code ? "related_key" : "key", {"key", *finding->key},
                 {"namespace", pair_place(pair, *finding->key).ns},
                 {"source", source_of(&finding->common->verdict)},
                 PHRASE_ARGUMENT("related", related));
    }
    page_add(page, "keys_end", NULL);
    add_each(page, "edit", &words.edits);
    page_add(page, "case_end", NULL);
    arena_release(&scratch);
    return words.count;
}

static void add_group(struct page *page, const struct pair *pair, const struct finding_group *group,
                      size_t key_limit)
{
    static const char *const tones[] = {"kept", "open", "open", "bad"};
    struct group_words words = group_words(page->out.arena, group, key_limit);
    PAGE_ADD(page, "group", {"code", str_of(code_of(group->common))},
             {"tone", str_of(tones[weight_of(group->common)])},
             PHRASE_ARGUMENT("cause", words.cause), PHRASE_ARGUMENT("weight", words.weight));
    add_each(page, "rule", &words.rules);
    if (words.action.code)
        PAGE_ADD(page, "action", PHRASE_ARGUMENT("text", words.action));
    PAGE_ADD(page, "cases", PHRASE_ARGUMENT("size", words.size),
             {"open", words.shown_count <= OPEN_KEY_COUNT ? STR(" open") : STR("")});
    for (size_t i = 0; i < words.shown_count;)
        i += add_case(page, pair, &group->findings.items[i], words.shown_count - i);
    PAGE_ADD(page, "group_end", PHRASE_ARGUMENT("more", words.more));
}

static void add_list(struct page *page, const struct audit_report *report, enum finding_list list,
                     size_t key_limit)
{
    static const char *const titles[LIST_COUNT][2] = {
        {"audit-findings-title", "audit-findings-lede"},
        {"audit-missed-title", "audit-missed-lede"},
        {"audit-surplus-title", "audit-surplus-lede"}};
    bool started = false;
    VEC_EACH (const struct finding_group, group, &report->audit.findings.groups) {
        if (list_of(group->common) != list)
            continue;
        if (!started)
            PAGE_ADD(page, "list", PHRASE_ARGUMENT("title", FIXED_PHRASE(titles[list][0])),
                     PHRASE_ARGUMENT("lede", FIXED_PHRASE(titles[list][1])));
        started = true;
        add_group(page, report->audit.pair, group, key_limit);
    }
    if (started)
        page_add(page, "list_end", NULL);
}

static void add_shares(struct page *page, const struct audit *audit, enum breakdown by,
                       bool is_open)
{
    static const char *const titles[BREAKDOWN_COUNT][2] = {
        {"audit-by-resource", "audit-resource"}, {"audit-by-namespace", "audit-namespace"}};
    PAGE_ADD(page, "shares", PHRASE_ARGUMENT("title", FIXED_PHRASE(titles[by][0])),
             PHRASE_ARGUMENT("column", FIXED_PHRASE(titles[by][1])),
             {"open", is_open ? STR(" open") : STR("")});
    VEC_EACH (const struct share, share, &audit->shares[by])
        PAGE_ADD(page, "share", PHRASE_ARGUMENT("name", share_name(page->out.arena, share, by)),
                 NUMBER_ARGUMENT("sync", share->counts[ACTION_SYNC]),
                 NUMBER_ARGUMENT("ignore", share->counts[ACTION_IGNORE]),
                 NUMBER_ARGUMENT("unknown", share->counts[ACTION_UNKNOWN]),
                 NUMBER_ARGUMENT("unexamined", share->not_examined_count));
    page_add(page, "shares_end", NULL);
}

int audit_page_write(struct str *out, struct arena *arena, enum audit_page form,
                     const struct audit_report *report, struct audit_view view,
                     enum language language, struct diags *diags)
{
    struct arena scratch = {0};
    struct page page = form == AUDIT_HTML
                           ? html_page_start(&scratch, embedded_audit_html, embedded_audit_css,
                                             FIXED_PHRASE("audit-title"), language)
                           : page_start(&scratch, embedded_audit_md, markdown_escapes, language);
    add_head(&page, report);
    size_t count = count_shown(&report->audit, SIZE_MAX);
    size_t shown_count = count_shown(&report->audit, view.key_limit);
    if (shown_count < count)
        PAGE_ADD(&page, "cut", NUMBER_ARGUMENT("shown", shown_count),
                 NUMBER_ARGUMENT("count", count));
    if (count)
        page_add(&page, "filters", NULL);
    for (enum finding_list list = 0; list < LIST_COUNT; list++)
        add_list(&page, report, list, view.key_limit);
    struct phrase evidence = audit_evidence(&scratch, report);
    if (evidence.code)
        PAGE_ADD(&page, "evidence", PHRASE_ARGUMENT("text", evidence));
    page_add(&page, "copied", NULL);
    for (enum breakdown by = 0; by < BREAKDOWN_COUNT; by++)
        if (form == AUDIT_HTML || by == view.by)
            add_shares(&page, &report->audit, by, by == view.by);
    page_add(&page, "end", NULL);
    if (form == AUDIT_HTML)
        html_page_end(&page, embedded_audit_js);
    int status = page_finish(out, arena, &page, diags);
    arena_release(&scratch);
    return status;
}
