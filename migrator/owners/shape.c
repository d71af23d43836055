#include "owners/shape.h"

/* Built-in resources whose second segment is a name, and no namespace. */
static const char *const cluster_scoped[] = {
    "certificatesigningrequests",
    "clusterrolebindings",
    "clusterroles",
    "csidrivers",
    "csinodes",
    "flowschemas",
    "ingressclasses",
    "minions",
    "mutatingwebhookconfigurations",
    "namespaces",
    "nodes",
    "persistentvolumes",
    "podsecuritypolicy",
    "priorityclasses",
    "prioritylevelconfigurations",
    "ranges",
    "runtimeclasses",
    "storageclasses",
    "validatingadmissionpolicies",
    "validatingadmissionpolicybindings",
    "validatingwebhookconfigurations",
    "volumeattachments",
};

/* The character that a class stands for: itself, a letter under (?i), or the '.' that somebody
 * did not escape. 0 for any other class. */
static uint32_t literal_of(const struct pattern *class, bool is_regexp)
{
    const struct symbol_range *ranges = class->ranges;
    size_t count = class->range_count;
    if (count == 1 && ranges[0].first == ranges[0].last)
        return ranges[0].first;
    if (!is_regexp || count < 2)
        return 0;
    if (ranges[0].first == 0 && ranges[0].last == '\n' - 1 && ranges[1].first == '\n' + 1)
        return '.';
    uint32_t upper = ranges[0].first, lower = upper + 'a' - 'A';
    bool is_folded = upper >= 'A' && upper <= 'Z' && ranges[0].last == upper &&
                     ranges[1].first == lower && ranges[1].last == lower;
    return is_folded && (count == 2 || ranges[2].first > 0x7F) ? lower : 0;
}

static void add_pattern(struct buf *key, const struct pattern *pattern, bool is_regexp);

/* What all alternatives start with. */
static void add_common_start(struct buf *key, const struct pattern *choice, bool is_regexp)
{
    size_t start = key->len;
    add_pattern(key, choice->children[0], is_regexp);
    for (size_t i = 1; i < choice->child_count; i++) {
        size_t end = key->len;
        add_pattern(key, choice->children[i], is_regexp);
        struct str all = buf_str(key);
        key->len = start + str_common_len(str_slice(all, start, end), str_from(all, end));
    }
}

static void add_pattern(struct buf *key, const struct pattern *pattern, bool is_regexp)
{
    uint32_t literal = pattern->op == PATTERN_CLASS ? literal_of(pattern, is_regexp) : 0;
    if (literal) {
        utf8_add(key, literal);
    } else if (pattern->op == PATTERN_CONCAT) {
        for (size_t i = 0; i < pattern->child_count; i++)
            add_pattern(key, pattern->children[i], is_regexp);
    } else if (pattern->op != PATTERN_ASSERT) {
        if (pattern->op == PATTERN_ALTERNATE)
            add_common_start(key, pattern, is_regexp);
        buf_putc(key, SHAPE_GAP);
    }
}

static bool is_cluster_scoped(struct str resource)
{
    for (size_t i = 0; i < COUNT_OF(cluster_scoped); i++)
        if (str_is(resource, cluster_scoped[i]))
            return true;
    return false;
}

/* rest is [GROUP/]PLURAL/[NAMESPACE/]NAME, or the start of that. */
static void read_segments(struct shape *shape, struct str rest, bool is_whole_key)
{
    struct str resource = {0}, next = {0};
    str_next(&resource, &rest, '/');
    if (str_contains(resource, STR("."))) {
        shape->group = resource;
        resource = STR("");
        str_next(&resource, &rest, '/');
    } else if (str_is(resource, "services") &&
               (str_starts(rest, STR("specs/")) || str_starts(rest, STR("endpoints/")))) {
        str_next(&next, &rest, '/');
    } else if (is_cluster_scoped(resource)) {
        return;
    }
    bool has_name = str_contains(rest, STR("/"));
    if (!str_next(&next, &rest, '/'))
        return;
    if (str_is(resource, "customresourcedefinitions") ||
        (str_is(shape->group, "apiextensions.k8s.io") && !has_name))
        shape->crd_name = next;
    else if (has_name || !is_whole_key)
        shape->ns = next;
}

struct shape shape_of(struct arena *arena, const struct rule *rule)
{
    enum kind_match match = kinds[rule->kind].match;
    struct shape shape = {rule->key.len ? rule->key : rule->text};
    if (rule->pattern) {
        struct buf key = {arena};
        add_pattern(&key, rule->pattern, match == MATCH_REGEXP);
        shape.key = buf_str(&key);
    }
    struct str rest = shape.key, segment;
    if (str_starts(rest, STR("/registry/"))) {
        read_segments(&shape, str_from(rest, strlen("/registry/")),
                      match == MATCH_EQUAL || match == MATCH_GLOB);
        return shape;
    }
    /* A pattern may start anywhere in a key. */
    while (rule->pattern && !shape.group.len && str_next(&segment, &rest, '/'))
        if (str_contains(segment, STR(".")))
            read_segments(&shape, str_from(shape.key, (size_t)(segment.ptr - shape.key.ptr)),
                          false);
    return shape;
}
