/* Rules for paths where Kubernetes stores nothing. */
#include "lint/checks.h"

#include "base/suggest.h"
#include "kube/layout.h"
#include "reference/tree_matcher.h"

/* The part of a rule that can be read as a path. */
struct path {
    const struct rule *rule;
    struct str text;   /* a literal, a whole glob, or the literal start of a regexp */
    struct str inside; /* the same, after REGISTRY */
};

static struct str path_text(struct arena *arena, const struct rule *rule)
{
    if (rule->kind != KIND_SYNC_REGEXP)
        return rule->pattern ? rule->text : rule->key;
    const struct pattern *pattern = rule->pattern;
    if (str_starts(rule->text, STR(REGISTRY))) { /* as good as anchored */
        struct pattern_error error;
        pattern = regexp_parse(&error, arena, str_printf(arena, "^%.*s", STR_ARG(rule->text)));
    }
    return pattern ? pattern_literal_start(arena, pattern) : STR("");
}

static void report(struct lint *lint, const struct path *path, const char *reason)
{
    lint_report(lint, LINT_NO_SUCH_PATH, path->rule->loc, "'%.*s' matches no Kubernetes key: %s",
                STR_ARG(path->rule->text), reason);
}

/* Suggests REGISTRY, then the replacement, then the rest. */
static bool suggest(struct lint *lint, const struct path *path, struct str replacement,
                    struct str rest)
{
    return lint_fix(lint, "%s '" REGISTRY "%.*s%.*s'",
                    path->rule->kind == KIND_SYNC_REGEXP ? "start it with" : "write",
                    STR_ARG(replacement), STR_ARG(rest));
}

/* Another root may be deliberate (--etcd-prefix), so only a near miss counts. */
static bool check_root(struct lint *lint, const struct path *path)
{
    struct str unrooted = str_from(path->text, str_starts(path->text, STR("/")));
    struct suggestion suggestion = {first_segment(unrooted)};
    if (suggestion.typed.len == unrooted.len)
        return false;
    suggestion_offer(&suggestion, STR("registry"));
    bool near_miss = suggestion.best.len && suggestion.distance <= 2;
    if ((!near_miss && !built_in_holding(unrooted)) ||
        (path->rule->pattern && str_contains(suggestion.typed, STR("*"))) ||
        (path->rule->pattern && str_contains(suggestion.typed, STR("?"))))
        return false;
    report(lint, path, "keys start with " REGISTRY);
    return suggest(lint, path, STR(""), near_miss ? after_segment(unrooted) : unrooted);
}

static bool check_first_segment(struct lint *lint, const struct path *path)
{
    struct str segment = first_segment(path->inside), rest = str_from(path->inside, segment.len);
    const char *meant = built_in_meant_by(segment);
    /* Unfinished, "endpoints" starts "endpointslices", and "node" starts any number of groups. */
    if (!rest.len &&
        (path->rule->pattern || built_in_extending(segment) || !str_ends(segment, STR("s"))))
        return false;
    if (meant) {
        report(lint, path, str_printf(lint->scratch, "these are stored under %s/", meant).ptr);
        return suggest(lint, path, str_of(meant), rest);
    }
    if (!rest.len || !group_is_left_out(segment))
        return false;
    report(lint, path, "built-in resources are stored without their API group");
    if (rest.len == 1)
        return lint_fix(lint, "list each resource, as in '" REGISTRY "deployments/'");
    rest = str_from(rest, 1);
    meant = built_in_meant_by(first_segment(rest));
    return suggest(lint, path, str_of(meant), str_from(rest, meant ? first_segment(rest).len : 0));
}

/* Could the segment that starts the rest of the path be this word? */
static bool segment_may_be(struct lint *lint, const struct path *path, struct str rest,
                           struct str word)
{
    struct str segment = first_segment(rest);
    if (path->rule->kind != KIND_SYNC_GLOB)
        return segment.len == rest.len ? str_starts(word, segment) : str_eq(word, segment);
    struct pattern_error error;
    const struct pattern *glob = glob_parse(&error, lint->scratch, segment, false);
    return !glob || tree_matches(glob, word);
}

static bool check_services(struct lint *lint, const struct path *path)
{
    struct str rest = after_segment(path->inside);
    if (!str_starts(path->inside, STR("services/")) ||
        segment_may_be(lint, path, rest, STR("specs")) ||
        segment_may_be(lint, path, rest, STR("endpoints")))
        return false;
    report(lint, path, "Services are stored under services/specs/");
    return suggest(lint, path, STR("services/specs/"), rest);
}

/* v1, v2beta1 and the like. */
static bool is_version(struct str segment)
{
    return segment.len >= 2 && segment.ptr[0] == 'v' && segment.ptr[1] >= '1' &&
           segment.ptr[1] <= '9' &&
           (segment.len == 2 || str_starts(str_from(segment, 2), STR("alpha")) ||
            str_starts(str_from(segment, 2), STR("beta")));
}

static bool check_version(struct lint *lint, const struct path *path)
{
    struct str group = first_segment(path->inside), rest = after_segment(path->inside);
    if (!str_contains(group, STR(".")) || !is_version(first_segment(rest)) ||
        !str_contains(rest, STR("/")))
        return false;
    report(lint, path, "a custom resource's key has no version");
    return suggest(lint, path, str_slice(path->inside, 0, group.len + 1), after_segment(rest));
}

static bool check_depth(struct lint *lint, const struct path *path)
{
    const struct built_in *built_in = built_in_holding(path->inside);
    if (!built_in || str_contains(path->text, STR("[")))
        return false;
    struct str rest = str_from(path->inside, strlen(built_in->path) + 1);
    struct str name = built_in->namespaced ? after_segment(rest) : rest;
    struct str extra = str_from(name, first_segment(name).len);
    if (!extra.len)
        return false;
    report(lint, path,
           str_printf(lint->scratch, "the key is %s/%sNAME, and ends with the name", built_in->path,
                      built_in->namespaced ? "NAMESPACE/" : "")
               .ptr);
    return lint_fix(lint, "end it at '%.*s', and use an equal list to match that name alone",
                    STR_ARG(str_slice(path->text, 0, path->text.len - extra.len)));
}

static bool check_namespace_present(struct lint *lint, const struct path *path)
{
    const struct built_in *built_in = built_in_holding(path->inside);
    bool glob = path->rule->kind == KIND_SYNC_GLOB;
    bool stops_at_slash =
        !str_contains(path->text, STR("[")) && !(lint->input->reading & READING_GLOB_CROSSES_SLASH);
    if (!built_in || !built_in->namespaced ||
        !(glob ? stops_at_slash : kinds[path->rule->kind].match == MATCH_EQUAL))
        return false;
    struct str rest = str_from(path->inside, strlen(built_in->path) + 1);
    if (str_contains(rest, STR("/")))
        return false;
    report(lint, path,
           glob ? "the key ends with NAMESPACE/NAME, and '*' stops at a '/'"
                : "the key ends with NAMESPACE/NAME");
    return suggest(lint, path,
                   str_printf(lint->scratch, "%s/%s/", built_in->path, glob ? "*" : "NAMESPACE"),
                   rest);
}

static bool check_slashes(struct lint *lint, const struct path *path)
{
    if (str_contains(path->text, STR("//"))) {
        report(lint, path, "a segment is empty");
        return lint_fix(lint, "remove one '/', or fill in the value that a template left out");
    }
    enum kind_match match = kinds[path->rule->kind].match;
    if ((match != MATCH_EQUAL && match != MATCH_GLOB) || !str_ends(path->text, STR("/")))
        return false;
    report(lint, path, "this list matches whole keys, and none ends with a '/'");
    return lint_fix(lint, "move it to a prefix list, or name an object");
}

bool lint_path(struct lint *lint, const struct lint_line *line)
{
    struct path path = {&line->rule, path_text(lint->scratch, &line->rule)};
    if (!str_starts(path.text, STR(REGISTRY)))
        return check_root(lint, &path);
    path.inside = str_from(path.text, strlen(REGISTRY));
    return check_slashes(lint, &path) || check_first_segment(lint, &path) ||
           check_services(lint, &path) || check_version(lint, &path) || check_depth(lint, &path) ||
           check_namespace_present(lint, &path);
}
