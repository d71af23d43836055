#include "owners/clues.h"

#include "base/buf.h"
#include "owners/products.h"
#include "owners/shape.h"
#include "rules/rule_table.h"

#include <ctype.h>

#define REGISTRY "/registry/"

/* A word this short says little. */
enum { MIN_WORD_LEN = 3 };

/* Lists of words, each between spaces. */
static const char kubernetes_domains[] = " k8s.io kubernetes.io ";
/* Domains that many products share, each with a label of its own in front. */
static const char shared_domains[] =
    " alauda.io cattle.io coreos.com cpaas.io github.com github.io gke.io google.com k8s.aws "
    "openshift.io redhat.com x-k8s.io ";
static const char kubernetes_namespaces[] = " default kube-node-lease kube-public kube-system ";
static const char common_words[] =
    " admin agent all and api app apps base cluster config controller cpaas default enabled for "
    "global kube kubernetes manager operator platform secret secrets server service system the tls "
    "values webhook ";
static const char platform_words[] =
    " base baseline built-in builtin common core general generic k8s kubernetes misc platform "
    "plataforma plateforme plattform piattaforma system ";
static const char *const platform_phrases[] = {
    "平台", "平臺", "基线",   "通用", "公共",    "基础", "系统", "プラットフォーム",
    "基盤", "共通", "플랫폼", "공통", "латформ", "бщие",
};

static bool is_listed(struct str word, const char *list)
{
    for (struct str each, rest = str_of(list); word.len && str_next(&each, &rest, ' ');)
        if (str_eq(each, word))
            return true;
    return false;
}

/* The last count labels of a group; empty if it has fewer. */
static struct str last_labels(struct str group, size_t count)
{
    for (size_t i = group.len; i > 0; i--)
        if (group.ptr[i - 1] == '.' && --count == 0)
            return str_from(group, i);
    return count == 1 ? group : STR("");
}

/* "tekton.dev" for triggers.tekton.dev, and "dex.coreos.com" for itself. Empty for no product. */
static struct str family_of(struct str group)
{
    struct str domain = last_labels(group, 2), ending = last_labels(group, 1);
    if (ending.len < 2 || !isalpha((unsigned char)ending.ptr[0]) ||
        is_listed(domain, kubernetes_domains))
        return STR("");
    /* A name of one letter, as in project.a.io, says nothing by itself. */
    if (is_listed(domain, shared_domains) || str_find_byte(domain, '.') == 1)
        domain = last_labels(group, 3);
    return is_product_name(domain) ? domain : STR("");
}

struct str first_label(struct str domain)
{
    size_t dot = str_find_byte(domain, '.');
    return dot == STR_NOT_FOUND ? domain : str_slice(domain, 0, dot);
}

struct str name_as_word(struct arena *arena, struct str name)
{
    const struct str endings[] = {STR("-system"), STR("-operator")};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (str_ends(name, endings[i]))
            name.len -= endings[i].len;
    struct buf word = {arena};
    for (size_t i = 0; i < name.len; i++)
        if (isalnum((unsigned char)name.ptr[i]))
            buf_putc(&word, (char)tolower((unsigned char)name.ptr[i]));
    return buf_str(&word);
}

/* Moves the next run of ASCII letters, digits and '-' from *rest to *word. */
static bool next_word(struct str *word, struct str *rest)
{
    size_t start = 0, end;
    while (start < rest->len && !isalnum((unsigned char)rest->ptr[start]))
        start++;
    for (end = start;
         end < rest->len && (isalnum((unsigned char)rest->ptr[end]) || rest->ptr[end] == '-');)
        end++;
    *word = str_slice(*rest, start, end);
    *rest = str_from(*rest, end);
    return word->len > 0;
}

/* "DevOps platform" and "日志平台" are products, so the word must come first. */
bool heading_names_platform(struct str heading)
{
    for (size_t i = 0; i < COUNT_OF(platform_phrases); i++)
        if (str_find(heading, str_of(platform_phrases[i])) <= strlen("П"))
            return true;
    struct str word, rest = heading;
    return next_word(&word, &rest) && word.ptr == heading.ptr && is_listed(word, platform_words);
}

static bool is_decoration(struct str text, bool at_start, size_t *len)
{
    static const char *const marks[] = {"#",  " ", "\t", "-", "=", "*", "~",  "_",
                                        "+",  "/", ".",  "<", ">", "[", "]",  "【",
                                        "】", "─", "━",  "═", "—", "■", "。", "\u3000"};
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        *len = strlen(marks[i]);
        if (at_start ? str_starts(text, str_of(marks[i])) : str_ends(text, str_of(marks[i])))
            return true;
    }
    return false;
}

/* "tekton" for "# ---- Tekton: keep the runs ----". */
static struct str heading_text(struct arena *arena, struct str comment)
{
    static const char *const remark_starts[] = {":", "：", ",",   "，",  ";", "；",
                                                "(", "（", " - ", " — ", " @"};
    size_t len;
    while (is_decoration(comment, true, &len))
        comment = str_from(comment, len);
    for (size_t i = 0; i < COUNT_OF(remark_starts); i++) {
        size_t off = str_find(comment, str_of(remark_starts[i]));
        if (off < comment.len)
            comment.len = off;
    }
    while (is_decoration(comment, false, &len))
        comment.len -= len;
    struct buf text = {arena};
    for (size_t i = 0; i < comment.len; i++)
        buf_putc(&text, (char)tolower((unsigned char)comment.ptr[i]));
    return buf_str(&text);
}

/* These start a remark, and say nothing of whose it is. A rule that is commented out does neither.
 */
static bool is_heading(struct str text)
{
    return text.len && !str_starts(text, STR("registry/")) &&
           !is_listed(text, " fixme note see todo warning xxx 备注 注意 说明 ");
}

static size_t number_of(struct clues *clues, enum clue_type type, struct str text)
{
    return text.len ? intern_add(&clues->tables[type], text, NULL) : NO_INDEX;
}

static void add_word(struct clues *clues, struct line_clues *line, struct str name)
{
    struct str word = name_as_word(clues->words.arena, name);
    if (word.len >= MIN_WORD_LEN && !is_listed(word, common_words))
        VEC_PUSH(clues->words.arena, &line->words, intern_add(&clues->words, word, NULL));
}

/* "Argo CD" gives argo, argocd and cd; "tekton-pipelines" gives tektonpipelines and tekton. */
static void add_words(struct clues *clues, struct line_clues *line, struct str text)
{
    struct str previous = {0};
    for (struct str word; next_word(&word, &text); previous = word) {
        size_t dash = str_find_byte(word, '-');
        add_word(clues, line, word);
        if (dash != STR_NOT_FOUND)
            add_word(clues, line, str_slice(word, 0, dash));
        if (previous.len && previous.ptr[previous.len] == ' ' &&
            previous.ptr + previous.len + 1 == word.ptr)
            add_word(clues, line, (struct str){previous.ptr, previous.len + 1 + word.len});
    }
}

/* What follows the resource and the namespace in a key. */
static struct str object_name(const struct shape *shape)
{
    struct str name = shape->key;
    size_t slashes = 0;
    for (size_t i = 0; i < shape->key.len; i++) {
        if (shape->key.ptr[i] == '/') {
            name = str_from(shape->key, i + 1);
            slashes++;
        }
    }
    bool is_name =
        slashes >= (shape->group.len ? 4 : 3) && name.ptr != shape->ns.ptr && !shape->crd_name.len;
    return is_name ? name : STR("");
}

static struct str stem_of(struct arena *arena, struct str name)
{
    if (str_starts(name, STR("system:")))
        name = str_from(name, strlen("system:"));
    size_t len = 0;
    while (len < name.len && isalnum((unsigned char)name.ptr[len]))
        len++;
    struct str stem = name_as_word(arena, str_slice(name, 0, len));
    return stem.len < MIN_WORD_LEN || is_listed(stem, common_words) ? STR("") : stem;
}

static void read_key(struct clues *clues, struct line_clues *line, const struct rule *rule,
                     struct str baseline_ns)
{
    struct arena *arena = clues->words.arena;
    struct shape shape = shape_of(arena, rule);
    struct str family = family_of(shape.crd_name.len ? shape.crd_name : shape.group);
    struct str name = object_name(&shape), ns = is_namespace_name(shape.ns) ? shape.ns : STR("");
    if (str_starts(shape.key, STR(REGISTRY "namespaces/")) && is_namespace_name(name)) {
        ns = name;
        name = STR("");
    }
    bool is_shared = is_listed(ns, kubernetes_namespaces) || str_eq(ns, baseline_ns) ||
                     str_is(ns, BASELINE_NAMESPACE);
    struct str stem = stem_of(arena, name);
    line->ns = ns;
    if (ns.len && !name.len && !family.len && kinds[rule->kind].match != MATCH_KVS)
        line->whole_namespace_of = str_slice(shape.key, 0, (size_t)(ns.ptr - shape.key.ptr));
    line->clues[CLUE_FAMILY] = number_of(clues, CLUE_FAMILY, family);
    line->clues[CLUE_NAMESPACE] = number_of(clues, CLUE_NAMESPACE, is_shared ? STR("") : ns);
    line->clues[CLUE_STEM] = number_of(clues, CLUE_STEM, stem);
    add_word(clues, line, first_label(family));
    add_word(clues, line, stem);
    if (!is_shared)
        add_words(clues, line, ns);

    /* A kvs line on all Secrets is a product's if it looks for that product's name. */
    bool is_kvs = kinds[rule->kind].match == MATCH_KVS;
    struct str rest = rule->substring, word;
    if (is_kvs && !family.len && !ns.len && next_word(&word, &rest))
        add_words(clues, line, word);
    line->is_generic =
        !family.len && !shape.group.len && !is_kvs && !rule->pattern && !stem.len &&
        (is_shared ? !name.len
                   : !shape.ns.len && !ns.len && (!name.len || str_starts(name, STR("system:"))));
}

/* "tekton.dev/signed" in a kvs line. Only a family that some key has counts: helm.sh is no product.
 */
static void read_label(struct clues *clues, struct line_clues *line, const struct rule *rule)
{
    struct str rest = rule->substring, domain = {0};
    if (str_starts(rest, STR("\"")))
        rest = str_from(rest, 1);
    if (line->clues[CLUE_FAMILY] == NO_INDEX && !line->ns.len && str_next(&domain, &rest, '/'))
        line->clues[CLUE_FAMILY] = intern_find(&clues->tables[CLUE_FAMILY], family_of(domain));
}

static bool same_heading(const struct chart_entry *a, const struct chart_entry *b)
{
    bool same =
        a->rule.kind == b->rule.kind && !b->comments.count && a->heading.count == b->heading.count;
    for (size_t i = 0; same && i < a->heading.count; i++)
        same = str_eq(a->heading.items[i], b->heading.items[i]);
    return same;
}

/* Each comment line's text, with the data keys in which it stands as bits. */
struct heading_uses {
    struct intern texts;
    VEC(unsigned) kinds;
};

static struct heading_uses count_headings(struct arena *arena, const struct migration *migration)
{
    struct heading_uses uses = {{arena}};
    VEC_EACH (const struct entry, entry, &migration->entries) {
        if (entry != migration->entries.items && same_heading(&entry[-1].line, &entry->line))
            continue;
        VEC_EACH (const struct str, comment, &entry->line.heading) {
            size_t number = intern_add(&uses.texts, heading_text(arena, *comment), NULL);
            if (number == uses.kinds.count)
                VEC_PUSH(arena, &uses.kinds, 0);
            uses.kinds.items[number] |= 1U << entry->line.rule.kind;
        }
    }
    return uses;
}

static bool recurs(const struct heading_uses *uses, struct str text)
{
    size_t number = intern_find(&uses->texts, text);
    unsigned bits = number < uses->kinds.count ? uses->kinds.items[number] : 0;
    return (bits & (bits - 1)) != 0;
}

/* Of several comment lines, the one that recurs, or else the first. */
static struct str choose_heading(struct arena *arena, const struct heading_uses *uses,
                                 const str_vec *comments)
{
    struct str chosen = {0};
    VEC_EACH (const struct str, comment, comments) {
        struct str text = heading_text(arena, *comment);
        if (is_heading(text) && (!chosen.len || (!recurs(uses, chosen) && recurs(uses, text))))
            chosen = text;
    }
    return chosen;
}

static size_t outer_switch(const struct chart_entry *line)
{
    return line->tests.count ? line->tests.items[0].switch_index : NO_INDEX;
}

static void read_sections(struct clues *clues, struct arena *arena,
                          const struct migration *migration)
{
    struct heading_uses uses = count_headings(arena, migration);
    const struct chart_entry *first = NULL; /* of the section */
    size_t section = 0, heading = NO_INDEX, earlier = NO_INDEX;
    for (size_t i = 0; i < clues->line_count; i++) {
        const struct chart_entry *line = &migration->entries.items[i].line;
        bool opens = !first || !same_heading(first, line);
        /* A heading inside a condition ends with it. */
        if (opens || (first->tests.count && outer_switch(first) != outer_switch(line))) {
            struct str text = opens ? choose_heading(arena, &uses, &line->heading) : STR("");
            heading = number_of(clues, CLUE_HEADING, text);
            if (!first || first->rule.kind != line->rule.kind || !opens)
                earlier = NO_INDEX;
            if (text.len && recurs(&uses, text))
                earlier = heading;
            first = line;
            section++;
        }
        clues->lines[i].section = section;
        clues->lines[i].clues[CLUE_HEADING] = heading;
        clues->lines[i].earlier_heading = earlier;
    }
    for (size_t i = clues->line_count, last = 0; i-- > 0;) {
        if (i + 1 == clues->line_count || migration->entries.items[i].line.rule.kind !=
                                              migration->entries.items[i + 1].line.rule.kind)
            last = clues->lines[i].section;
        clues->lines[i].in_last_section = clues->lines[i].section == last;
    }
    const str_vec *headings = &clues->tables[CLUE_HEADING].keys;
    clues->heading_recurs = ARENA_ARRAY(arena, bool, headings->count);
    for (size_t i = 0; i < headings->count; i++)
        clues->heading_recurs[i] = recurs(&uses, headings->items[i]);
}

/* The newest commit that has a line of today's chart is the one that added it. One that brought
 * many of them was an import, or a change of form. */
static void read_authors(struct clues *clues, struct arena *arena,
                         const struct migration *migration, const struct history *history)
{
    struct rule_table *commits = rule_table_create(arena);
    for (size_t i = 0; i < history->changes.count; i++)
        VEC_EACH (const struct rule, changed, &history->changes.items[i].rules)
            rule_table_add(commits, &(struct rule){changed->kind, changed->text}, i);
    for (size_t i = 0; i < clues->line_count; i++) {
        size_t number = rule_table_find(commits, &migration->entries.items[i].line.rule);
        if (number != INTERN_ABSENT &&
            2 * history->changes.items[number].rules.count < clues->line_count)
            clues->lines[i].clues[CLUE_AUTHOR] =
                number_of(clues, CLUE_AUTHOR, history->changes.items[number].author);
    }
}

struct clues clues_gather(struct arena *arena, const struct migration *migration,
                          const struct history *history)
{
    struct clues clues = {.lines = ARENA_ARRAY(arena, struct line_clues, migration->entries.count),
                          .line_count = migration->entries.count,
                          .words = {arena}};
    for (enum clue_type type = 0; type < CLUE_TYPE_COUNT; type++)
        clues.tables[type] = (struct intern){arena};
    read_sections(&clues, arena, migration);
    for (size_t i = 0; i < clues.line_count; i++) {
        const struct chart_entry *entry = &migration->entries.items[i].line;
        struct line_clues *line = &clues.lines[i];
        size_t tested = outer_switch(entry);
        read_key(&clues, line, &entry->rule, migration->baseline_ns);

        line->clues[CLUE_SWITCH] =
            number_of(&clues, CLUE_SWITCH,
                      tested == NO_INDEX ? STR("") : migration->switches.items[tested].name);
        line->clues[CLUE_AUTHOR] = NO_INDEX;
    }
    size_t key_word_count = clues.words.keys.count;
    for (size_t i = 0; i < clues.line_count; i++) {
        struct line_clues *line = &clues.lines[i];
        size_t heading = line->clues[CLUE_HEADING];
        read_label(&clues, line, &migration->entries.items[i].line.rule);
        /* A heading's words count for the line just below it, and only those that some key has. */
        if (heading != NO_INDEX && (!i || line[-1].section != line->section))
            add_words(&clues, line, clues.tables[CLUE_HEADING].keys.items[heading]);
        index_vec_sort_unique(&line->words);
        while (line->words.count && *VEC_LAST(&line->words) >= key_word_count)
            line->words.count--;
    }
    if (history)
        read_authors(&clues, arena, migration, history);
    return clues;
}
