#include "commands/migrate/report/pull_request.h"

#include "base/escape.h"
#include "base/file.h"
#include "commands/migrate/report/configmap_contents.h"
#include "embedded.h"
#include "emit/manifests.h"
#include "helm/run.h"
#include "migration/planned_lines.h"
#include "pages/template.h"
#include "pages/wording.h"
#include "rules/configmap.h"
#include "ship/chart_files.h"

#include <assert.h>

enum { MAX_FINDINGS = 5 };

static const struct template_escape escapes[] = {
    {"", escape_markdown},
    {"code", escape_markdown_code},
    {"cell", escape_markdown_cell_code},
    {"shell", escape_shell},
    {"words", buf_add}, /* shell words that are quoted already */
    {0},
};

struct pull_request {
    struct arena *arena;
    struct page page;
    const struct migration *migration;
    const struct product *product;
    struct product_contents contents;
};

static void add_paragraph(struct pull_request *pr, struct phrase text)
{
    PAGE_ADD(&pr->page, "paragraph", PHRASE_ARGUMENT("text", text));
}

static struct phrase with_earlier(struct arena *arena, size_t count, size_t earlier_count)
{
    return PHRASE(arena, earlier_count ? "pr-with-earlier" : "number",
                  NUMBER_ARGUMENT("count", count), NUMBER_ARGUMENT("earlier", earlier_count));
}

static void add_configmaps(struct pull_request *pr)
{
    page_add(&pr->page, "configmaps", NULL);
    for (size_t i = 0; i < pr->product->configmaps.count; i++) {
        const struct planned_configmap *configmap = &pr->product->configmaps.items[i];
        const struct configmap_contents *contents = &pr->contents.configmaps[i];
        struct phrase entries =
            with_earlier(pr->arena, contents->entries.count, contents->earlier.count);
        struct phrase guards = with_earlier(pr->arena, configmap->guards.count,
                                            contents->guards.count - configmap->guards.count);
        PAGE_ADD(&pr->page, "configmap",
                 {"id", layer_id(pr->arena, configmap->ns, configmap->name)},
                 NUMBER_ARGUMENT("weight", configmap->weight),
                 PHRASE_ARGUMENT("asked", asked_phrase(pr->arena, pr->migration, configmap)),
                 PHRASE_ARGUMENT("entries", entries), PHRASE_ARGUMENT("guards", guards));
    }
}

static void add_decision(struct pull_request *pr)
{
    struct arena *arena = pr->arena;
    struct page *page = &pr->page;
    const struct product *product = pr->product;
    PAGE_ADD(page, "title", NUMBER_ARGUMENT("count", product->configmaps.count));
    if (pr->contents.moved.count)
        PAGE_ADD(page, "purpose", NUMBER_ARGUMENT("count", pr->contents.moved.count),
                 PHRASE_ARGUMENT("origin", origin_phrase(arena, pr->migration)));
    else
        page_add(page, "starter", NULL);
    add_configmaps(pr);
    if (pr->contents.guard_count)
        add_paragraph(pr, FIXED_PHRASE("guard-meaning"));
    if (pr->contents.kept.count)
        add_paragraph(pr,
                      PHRASE(arena, "pr-stays", NUMBER_ARGUMENT("count", pr->contents.kept.count),
                             {"product", product->name}));
    if (product->name_guessed)
        add_paragraph(pr, FIXED_PHRASE("guessed-name"));
    if (product->ns_guessed)
        add_paragraph(pr, PHRASE(arena, "guessed-namespace", {"namespace", product->ns}));
    page_add(page, "proved", NULL);
    phrase_vec conditions = proof_conditions(arena, pr->migration, product);
    VEC_EACH (const struct phrase, sentence, &conditions)
        PAGE_ADD(page, "sentence", PHRASE_ARGUMENT("text", *sentence));
}

/* The manifest lists them as known, so this is the one place where they are told. */
static void add_known_findings(struct pull_request *pr)
{
    size_t count = 0, shown = 0;
    VEC_EACH (const struct planned_configmap, configmap, &pr->product->configmaps)
        VEC_EACH (const struct known_finding, finding, &configmap->known)
            count += finding->in_end_state;
    if (!count)
        return;
    PAGE_ADD(&pr->page, "findings", NUMBER_ARGUMENT("count", count));
    VEC_EACH (const struct planned_configmap, configmap, &pr->product->configmaps) {
        VEC_EACH (const struct known_finding, finding, &configmap->known) {
            struct str code = str_printf(pr->arena, "finding-%.*s", STR_ARG(finding->code));
            bool has_words = catalogue_find(LANGUAGE_EN, code, false).ptr != NULL;
            if (finding->in_end_state && shown++ < MAX_FINDINGS)
                PAGE_ADD(
                    &pr->page, "finding", {"name", configmap->name}, {"code", finding->code},
                    PHRASE_ARGUMENT("text", PHRASE(pr->arena, has_words ? code.ptr : "code",
                                                   {has_words ? "rule" : "text", finding->rule})));
        }
    }
    if (count > MAX_FINDINGS)
        add_paragraph(pr, counted(pr->arena, "pr-findings-more", count - MAX_FINDINGS));
    page_add(&pr->page, "findings_end", NULL);
}

/* What a command must be told in order to read the cluster as migrate read the baseline. */
static struct str source_options_text(struct arena *arena, const struct migration *migration)
{
    struct buf words = {arena};
    struct str baseline = migration_baseline_id(arena, migration);
    if (!str_is(baseline, BASELINE_NAMESPACE "/" BASELINE_NAME)) {
        buf_puts(&words, " --baseline ");
        escape_shell(&words, baseline);
    }
    if (kvs_is_opaque(migration->kvs_separator)) {
        buf_puts(&words, " --kvs-opaque");
    } else if (migration->kvs_separator.len) {
        buf_puts(&words, " --kvs-separator ");
        escape_shell(&words, migration->kvs_separator);
    }
    return buf_str(&words);
}

/* Two long names that start alike must not share a release: one would delete the other's rules. */
static struct str own_release(struct arena *arena, const struct product *product)
{
    const struct str suffix = STR("-etcd-sync-rules");
    struct str stem = product->name;
    if (stem.len + suffix.len > HELM_MAX_RELEASE_LEN)
        stem = str_printf(arena, "%.*s%08x",
                          (int)(HELM_MAX_RELEASE_LEN - suffix.len - strlen("01234567")), stem.ptr,
                          (unsigned)str_hash(stem));
    return str_printf(arena, "%.*s%s", STR_ARG(stem), suffix.ptr);
}

static void add_commands(struct pull_request *pr)
{
    struct arena *arena = pr->arena;
    const struct product *product = pr->product;
    bool is_chart = product->deploys_chart || product->ship == SHIP_HELM, existed = false;
    struct str own = product->path.len ? product->path : product_own_folder(arena, product);
    own = is_chart ? str_of(path_join(arena, own.ptr, PRODUCT_CHART_FOLDER)) : own;
    struct str folder = product->deployed.len ? product->deployed : own;
    bool has_site = str_contains(folder, STR(SITE_IN_PATH)), is_own = str_eq(folder, own);
    VEC_EACH (const struct planned_configmap, configmap, &product->configmaps)
        existed |= configmap->existed; /* and perhaps came from kubectl */

    struct phrase variables = {0};
    const char *notes[] = {has_site ? "pr-site" : NULL, is_chart ? "pr-values" : NULL,
                           is_chart && !is_own ? "pr-release" : NULL,
                           is_chart && existed ? "pr-adopt" : NULL};
    for (size_t i = 0; i < COUNT_OF(notes); i++)
        variables = phrase_then(arena, variables, FIXED_PHRASE(notes[i]));
    str_vec words = {0};
    for (struct str rest = str_replace(arena, folder, STR(SITE_IN_PATH), STR("\n")), part;
         str_next(&part, &rest, '\n');)
        VEC_PUSH(arena, &words, part.len ? str_of(escaped(arena, escape_shell, part)) : part);
    if (str_ends(folder, STR(SITE_IN_PATH)))
        VEC_PUSH(arena, &words, STR(""));
    const struct phrase_argument values[] = {
        {"namespace", product->ns},
        {"folder", str_printf(arena, "./%s", str_join(arena, &words, "\"$SITE\"").ptr)},
        {"release", is_own ? own_release(arena, product) : product->name},
        {"source_options", source_options_text(arena, pr->migration)},
        {"flags", str_of(is_chart ? existed ? " --take-ownership $FORCE" : ""
                         : needs_server_side_apply(pr->migration, product) ? " --server-side"
                                                                           : "")},
        PHRASE_ARGUMENT(
            "how",
            phrase_then(arena, PHRASE(arena, "pr-deploy-how", {"folder", folder}), variables)),
        {0},
    };
    page_add(&pr->page, "commands", values);
    if (has_site)
        page_add(&pr->page, "site", NULL);
    if (is_chart && existed)
        page_add(&pr->page, "adopt", NULL);
    page_add(&pr->page, is_chart ? "with_helm" : "with_kubectl", values);
    page_add(&pr->page, "verify", values);
}

int emit_pull_request(struct str *out, struct arena *arena, const struct migration *migration,
                      struct stage *stage, const struct product *product, enum language language,
                      struct diags *diags)
{
    assert(migration->proved); /* the page says so */
    struct arena scratch = {0};
    struct pull_request pr = {.arena = &scratch,
                              .page =
                                  page_start(&scratch, embedded_pull_request_md, escapes, language),
                              .migration = migration,
                              .product = product,
                              .contents = product_contents(&scratch, migration, stage, product)};
    const struct phrase_argument common[] = {{"product", product->name}, {0}};
    pr.page.common = common;
    add_decision(&pr);
    add_known_findings(&pr);
    add_commands(&pr);
    int status = stage_status(stage, diags) < 0 ? -1 : page_finish(out, arena, &pr.page, diags);
    arena_release(&scratch);
    return status;
}
