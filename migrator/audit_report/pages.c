/* Both templates have the same parts, so one function fills either. */
#include "audit_report/pages.h"

#include "audit_report/wording.h"
#include "base/escape.h"
#include "embedded.h"
#include "emit/html_page.h"

static const struct template_escape markdown_escapes[] = {
    {"", escape_markdown},
    {"code", escape_markdown_code},
    {0},
};

static void add_each(struct page *page, const char *part, const phrase_vec *phrases)
{
    VEC_EACH (const struct phrase, phrase, phrases)
        PAGE_ADD(page, part, PHRASE_ARGUMENT("text", *phrase));
}

static void add_head(struct page *page, const struct audit_report *report)
{
    static const char *const tones[] = {
        [TONE_GOOD] = "good", [TONE_OPEN] = "open", [TONE_BAD] = "bad"};
    const struct audit *audit = &report->audit;
    struct conclusion conclusion = audit_conclusion(page->out.arena, report);
    phrase_vec inputs = audit_inputs(page->out.arena, report);
    page_add(page, "head", NULL);
    add_each(page, "input", &inputs);
    PAGE_ADD(page, "verdict", {"tone", str_of(tones[conclusion.tone])},
             PHRASE_ARGUMENT("headline", conclusion.headline));
    add_each(page, "caveat", &conclusion.caveats);
    PAGE_ADD(page, "figures", NUMBER_ARGUMENT("copied", audit->total.counts[ACTION_SYNC]),
             NUMBER_ARGUMENT("ignored", audit->total.counts[ACTION_IGNORE]),
             NUMBER_ARGUMENT("orphaned", findings_count(&audit->findings, "orphaned")),
             NUMBER_ARGUMENT("unexamined", audit->not_examined_count));
}

static void add_group(struct page *page, const struct finding_group *group, size_t key_limit)
{
    enum { OPEN_COUNT = 5 };
    static const char *const tones[] = {
        [SEVERITY_NOTE] = "kept", [SEVERITY_WARNING] = "open", [SEVERITY_ERROR] = "bad"};
    struct arena *arena = page->out.arena;
    struct group_words words = group_words(arena, group, key_limit);
    enum severity severity = group_severity(group);
    struct str open = words.shown_count <= OPEN_COUNT ? STR(" open") : STR("");
    PAGE_ADD(
        page, "group", {"code", str_of(causes[group->common.cause].code)},
        {"tone", str_of(tones[severity])}, PHRASE_ARGUMENT("cause", words.cause),
        PHRASE_ARGUMENT(
            "severity",
            PLAIN_PHRASE(str_printf(arena, "audit-severity-%s", severity_name(severity)).ptr)));
    add_each(page, "rule", &words.rules);
    PAGE_ADD(page, "keys", PHRASE_ARGUMENT("size", words.size), {"open", open});
    for (size_t i = 0; i < words.shown_count; i++) {
        const struct finding *finding = &group->findings.items[i];
        struct phrase related = related_phrase(arena, group, finding);
        PAGE_ADD(page, related.code ? "related_key" : "key", {"key", *finding->key},
                 PHRASE_ARGUMENT("related", related));
    }
    if (words.more.code)
        PAGE_ADD(page, "more", PHRASE_ARGUMENT("text", words.more));
    page_add(page, "keys_end", NULL);
    if (words.mends.count) {
        PAGE_ADD(page, "mends", {"open", words.mends.count <= OPEN_COUNT ? STR(" open") : STR("")});
        add_each(page, "mend", &words.mends);
        page_add(page, "mends_end", NULL);
    }
    page_add(page, "group_end", NULL);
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
        if (causes[group->common.cause].list != list)
            continue;
        if (!started)
            PAGE_ADD(page, "list", PHRASE_ARGUMENT("title", PLAIN_PHRASE(titles[list][0])),
                     PHRASE_ARGUMENT("lede", PLAIN_PHRASE(titles[list][1])));
        started = true;
        add_group(page, group, key_limit);
    }
    if (started)
        page_add(page, "list_end", NULL);
}

static void add_shares(struct page *page, const struct audit *audit, enum breakdown by,
                       bool is_open)
{
    static const char *const titles[BREAKDOWN_COUNT][2] = {
        {"audit-by-resource", "audit-resource"}, {"audit-by-namespace", "audit-namespace"}};
    PAGE_ADD(page, "shares", PHRASE_ARGUMENT("title", PLAIN_PHRASE(titles[by][0])),
             PHRASE_ARGUMENT("column", PLAIN_PHRASE(titles[by][1])),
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
                                             PLAIN_PHRASE("audit-title"), language)
                           : page_start(&scratch, embedded_audit_md, markdown_escapes, language);
    add_head(&page, report);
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
        html_page_end(&page, "");
    int status = page_finish(out, arena, &page, diags);
    arena_release(&scratch);
    return status;
}
