#include "emit/pull_request.h"

#include "base/escape.h"
#include "embedded.h"
#include "emit/configmap_contents.h"
#include "emit/manifests.h"
#include "emit/product_chart.h"
#include "emit/template.h"
#include "emit/wording.h"
#include "rules/configmap.h"

/* A forge takes about 65,000 characters, and a reviewer fewer. */
enum { MAX_ROWS = 50, MAX_HAZARDS = 5 };

/* Helm takes 53 characters for a release's name, and our suffix has 16. */
enum { MAX_RELEASE_STEM_LEN = 37 };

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
    index_vec hazards;
};

static void add_paragraph(struct pull_request *pr, struct phrase text)
{
    PAGE_ADD(&pr->page, "paragraph", PHRASE_ARGUMENT("text", text));
}

static void add_sentences(struct pull_request *pr, const phrase_vec *sentences)
{
    VEC_EACH (const struct phrase, sentence, sentences)
        PAGE_ADD(&pr->page, "sentence", PHRASE_ARGUMENT("text", *sentence));
}

static void add_overflow(struct pull_request *pr, size_t count, size_t limit)
{
    if (count > limit)
        PAGE_ADD(&pr->page, "more", NUMBER_ARGUMENT("count", count - limit));
}

static void open_fold(struct pull_request *pr, const char *summary, size_t count)
{
    PAGE_ADD(&pr->page, "fold", PHRASE_ARGUMENT("summary", counted(pr->arena, summary, count)));
}

static void add_configmaps(struct pull_request *pr)
{
    page_add(&pr->page, "configmaps", NULL);
    for (size_t i = 0; i < pr->product->configmaps.count; i++) {
        const struct planned_configmap *configmap = &pr->product->configmaps.items[i];
        const struct configmap_contents *contents = &pr->contents.configmaps[i];
        struct phrase entries =
            PHRASE(pr->arena, contents->earlier.count ? "pr-with-earlier" : "number",
                   NUMBER_ARGUMENT("count", contents->entries.count),
                   NUMBER_ARGUMENT("earlier", contents->earlier.count));
        PAGE_ADD(
            &pr->page, "configmap", {"id", layer_id(pr->arena, configmap->ns, configmap->name)},
            NUMBER_ARGUMENT("weight", configmap->weight),
            PHRASE_ARGUMENT("asked", asked_phrase(pr->arena, pr->migration, configmap)),
            PHRASE_ARGUMENT("entries", entries), NUMBER_ARGUMENT("guards", contents->guards.count));
    }
}

/* All that it takes to approve. */
static void add_first_screen(struct pull_request *pr)
{
    struct page *page = &pr->page;
    const struct migration *migration = pr->migration;
    PAGE_ADD(page, "title", NUMBER_ARGUMENT("count", pr->product->configmaps.count));
    if (!pr->contents.moved.count && !pr->product->configmaps.items[0].existed)
        page_add(page, "starter", NULL);
    else
        PAGE_ADD(page, "purpose", NUMBER_ARGUMENT("count", pr->contents.moved.count),
                 PHRASE_ARGUMENT("origin", origin_phrase(pr->arena, migration)));
    page_add(page, migration->proved ? "proved" : "unproved", NULL);
    phrase_vec conditions = proof_conditions(pr->arena, migration);
    if (migration->proved)
        add_sentences(pr, &conditions);
    add_configmaps(pr);
    if (migration->proved)
        page_add(page, "approve", NULL);
    if (pr->product->ship == SHIP_HELM)
        add_paragraph(pr, PLAIN_PHRASE("ships-as-chart"));
    if (pr->product->name_guessed)
        add_paragraph(pr, PLAIN_PHRASE("guessed-name"));
    if (pr->product->ns_guessed)
        add_paragraph(pr, PHRASE(pr->arena, "guessed-namespace", {"namespace", pr->product->ns}));
}

static void add_entries(struct pull_request *pr, bool moved)
{
    const index_vec *entries = moved ? &pr->contents.moved : &pr->contents.kept;
    if (!entries->count)
        return;
    open_fold(pr, moved ? "pr-moves" : "pr-stays", entries->count);
    page_add(&pr->page, moved ? "moves" : "stays", NULL);
    for (size_t i = 0; i < entries->count && i < MAX_ROWS; i++) {
        const struct entry *entry = &pr->migration->entries.items[entries->items[i]];
        const struct rule *rule = &entry->line.rule;
        PAGE_ADD(&pr->page, moved ? "move" : "stay", NUMBER_ARGUMENT("line", rule->loc.line),
                 {"data_key", str_of(kinds[rule->kind].data_key)}, {"rule", rule->text},
                 {"name", moved ? home_of(pr->migration, entry)->name : STR("")},
                 PHRASE_ARGUMENT("why", why_phrase(pr->arena, pr->migration, entry)));
    }
    add_overflow(pr, entries->count, MAX_ROWS);
    page_add(&pr->page, "fold_end", NULL);
}

static void add_guards(struct pull_request *pr)
{
    size_t count = pr->contents.guard_count, shown = 0;
    if (!count)
        return;
    open_fold(pr, "n-guards", count);
    page_add(&pr->page, "guards", NULL);
    for (size_t i = 0; i < pr->product->configmaps.count; i++)
        VEC_EACH (const struct held_rule, guard, &pr->contents.configmaps[i].guards)
            if (shown++ < MAX_ROWS)
                PAGE_ADD(&pr->page, "guard", {"name", pr->product->configmaps.items[i].name},
                         {"data_key", str_of(kinds[guard->kind].data_key)}, {"rule", guard->text},
                         PHRASE_ARGUMENT("why", guard->why));
    add_overflow(pr, count, MAX_ROWS);
    page_add(&pr->page, "fold_end", NULL);
}

/* The manifest lists them as known, so this is the one place where they are told. */
/* `check` speaks only English. Other languages have words for the findings that are common. */
static struct phrase finding_phrase(struct pull_request *pr, const struct known_finding *finding)
{
    struct str code = str_printf(pr->arena, "finding-%.*s", STR_ARG(finding->code));
    if (pr->page.language != LANGUAGE_EN && catalogue_find(pr->page.language, code, false).ptr)
        return PHRASE(pr->arena, code.ptr, {"rule", finding->rule});
    return PHRASE(pr->arena, "pr-finding", {"message", finding->message}, {"fix", finding->fix});
}

static void add_known_findings(struct pull_request *pr)
{
    size_t count = 0, shown = 0;
    VEC_EACH (const struct planned_configmap, configmap, &pr->product->configmaps)
        count += configmap->known.count;
    if (!count)
        return;
    open_fold(pr, "pr-findings", count);
    PAGE_ADD(&pr->page, "list", PHRASE_ARGUMENT("heading", PLAIN_PHRASE("pr-findings-meaning")));
    VEC_EACH (const struct planned_configmap, configmap, &pr->product->configmaps)
        VEC_EACH (const struct known_finding, finding, &configmap->known)
            if (shown++ < MAX_ROWS)
                PAGE_ADD(&pr->page, "finding", {"code", finding->code},
                         PHRASE_ARGUMENT("text", finding_phrase(pr, finding)));
    if (count > MAX_ROWS)
        add_paragraph(pr, counted(pr->arena, "pr-findings-more", count - MAX_ROWS));
    page_add(&pr->page, "fold_end", NULL);
}

static void add_hazards(struct pull_request *pr)
{
    if (!pr->hazards.count)
        return;
    open_fold(pr, "pr-hazards", pr->hazards.count);
    PAGE_ADD(&pr->page, "list", PHRASE_ARGUMENT("heading", PLAIN_PHRASE("hazard-meaning")));
    for (size_t i = 0; i < pr->hazards.count && i < MAX_HAZARDS; i++) {
        const struct hazard *hazard = &pr->migration->hazards.items[pr->hazards.items[i]];
        struct phrase text =
            PHRASE(pr->arena, "pr-hazard",
                   PHRASE_ARGUMENT("example", example_phrase(pr->arena, &hazard->example)),
                   PHRASE_ARGUMENT("remedy", hazard->remedy));
        PAGE_ADD(&pr->page, "sentence", PHRASE_ARGUMENT("text", text));
    }
    add_overflow(pr, pr->hazards.count, MAX_HAZARDS);
    page_add(&pr->page, "fold_end", NULL);
}

static void add_list(struct pull_request *pr, const char *heading, const phrase_vec *sentences)
{
    if (sentences->count)
        PAGE_ADD(&pr->page, "list", PHRASE_ARGUMENT("heading", PLAIN_PHRASE(heading)));
    add_sentences(pr, sentences);
}

static void add_proof(struct pull_request *pr)
{
    open_fold(pr, "proof", 0);
    add_list(pr, "proof-covers", &pr->migration->covered);
    add_list(pr, "proof-assumes", &pr->migration->assumed);
    page_add(&pr->page, "fold_end", NULL);
}

static void add_history(struct pull_request *pr)
{
    const struct activity *changes = &pr->product->changes;
    if (pr->migration->history == HISTORY_NONE)
        return;
    open_fold(pr, "history", 0);
    if (changes->count)
        add_paragraph(
            pr, PHRASE(pr->arena, "product-history", {"product", pr->product->name},
                       PHRASE_ARGUMENT("commits", counted(pr->arena, "n-commits", changes->count)),
                       {"date", date_text(pr->arena, changes->last_at)},
                       {"author", changes->last_author},
                       {"commit", short_commit(changes->last_commit)}));
    add_paragraph(pr, chart_history_phrase(pr->arena, pr->migration));
    page_add(&pr->page, "fold_end", NULL);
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

struct str apply_command_text(struct arena *arena, const struct migration *migration,
                              const struct product *product, struct str folder)
{
    if (product->ship != SHIP_HELM)
        return str_printf(arena, "kubectl apply %s-k %.*s",
                          needs_server_side_apply(migration, product) ? "--server-side " : "",
                          STR_ARG(folder));
    size_t len =
        product->name.len < MAX_RELEASE_STEM_LEN ? product->name.len : MAX_RELEASE_STEM_LEN;
    bool existed = false; /* and perhaps came from kubectl */
    VEC_EACH (const struct planned_configmap, configmap, &product->configmaps)
        existed |= configmap->existed;
    return str_printf(arena,
                      "helm upgrade --install %.*s-etcd-sync-rules %.*s/" PRODUCT_CHART_FOLDER
                      " --namespace %s%s",
                      (int)len, product->name.ptr, STR_ARG(folder),
                      escaped(arena, escape_shell, product->ns),
                      existed ? " --take-ownership" : "");
}

static void add_commands(struct pull_request *pr)
{
    struct page *page = &pr->page;
    const struct product *product = pr->product;
    bool in_repo = pr->migration->commit.len > 0;
    struct str folder = str_of(product_folder(pr->arena, product));
    struct str in_out =
        str_printf(pr->arena, "\"$OUT\"/%s", escaped(pr->arena, escape_shell, folder));
    const struct phrase_argument values[] = {
        {"apply", apply_command_text(pr->arena, pr->migration, product, in_out)},
        {"namespace", product->ns},
        {"folder", folder},
        {"source_options", source_options_text(pr->arena, pr->migration)},
        {"chart", in_repo ? STR("--repo \"$CHART_REPO\"") : STR("\"$CHART_FILE\"")},
        {"file", origin_text(pr->arena, pr->migration)},
        {0},
    };
    open_fold(pr, "pr-steps", 0);
    page_add(page, "commands", NULL);
    page_add(page, in_repo ? "repo_variables" : "file_variables", values);
    page_add(page, "apply", values);
    page_add(page, product->ship == SHIP_HELM ? "with_helm" : "with_kubectl", values);
    if (product->ship != SHIP_HELM && needs_server_side_apply(pr->migration, product))
        add_paragraph(pr, PLAIN_PHRASE("pr-server-side"));
    page_add(page, "verify", values);
    if (product->tests.count && pr->migration->has_snapshot) /* which the command needs */
        page_add(page, "test", values);
    page_add(page, "clean_up", NULL);
    page_add(page, in_repo ? "clean_up_repo" : "clean_up_file", NULL);
    if (pr->migration->rendered)
        add_paragraph(pr, PLAIN_PHRASE("pr-needs-helm"));
    page_add(page, "roll_back", values);
    page_add(page, "fold_end", NULL);
}

int emit_pull_request(struct str *out, struct arena *arena, const struct migration *migration,
                      struct stage *stage, const struct product *product, enum language language,
                      struct diags *diags)
{
    struct arena scratch = {0};
    size_t index = (size_t)(product - migration->products.items);
    struct pull_request pr = {.arena = &scratch,
                              .page =
                                  page_start(&scratch, embedded_pull_request_md, escapes, language),
                              .migration = migration,
                              .product = product,
                              .contents = product_contents(&scratch, migration, stage, product),
                              .hazards = query_product_hazards(stage, index)};
    const struct phrase_argument common[] = {{"product", product->name}, {0}};
    pr.page.common = common;

    add_first_screen(&pr);
    add_entries(&pr, true);
    add_entries(&pr, false);
    add_guards(&pr);
    add_known_findings(&pr);
    add_history(&pr);
    if (migration->proved) {
        add_hazards(&pr);
        add_proof(&pr);
        add_commands(&pr);
    }

    int status = stage_status(stage, diags) < 0 ? -1 : page_finish(out, arena, &pr.page, diags);
    arena_release(&scratch);
    return status;
}
