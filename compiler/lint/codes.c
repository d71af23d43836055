#include "lint/codes.h"

const struct lint_info lints[LINT_COUNT] = {
    [LINT_MISSPELT_LABEL] = {"misspelt-label", SEVERITY_WARNING,
                             "A ConfigMap is unselected because its label is slightly wrong"},
    [LINT_MISSPELT_WEIGHT] = {"misspelt-weight", SEVERITY_WARNING,
                              "The weight annotation is misspelt, or is written as a label"},
    [LINT_BASELINE_ELSEWHERE] =
        {"baseline-elsewhere", SEVERITY_WARNING,
         "An unlabelled ConfigMap has the baseline's name in another namespace"},
    [LINT_NOT_DEPLOYED] = {"not-deployed", SEVERITY_WARNING,
                           "A file holds a source, but the kustomization above it leaves it out"},
    [LINT_MISSING_NAMESPACE] =
        {"missing-namespace", SEVERITY_WARNING,
         "A source names no namespace, so its place in the layer order is open"},
    [LINT_BINARY_DATA] = {"binary-data", SEVERITY_WARNING,
                          "Rules are in binaryData, which is not read"},
    [LINT_APPLY_LIMIT] = {"apply-limit", SEVERITY_WARNING,
                          "A source is too large for client-side apply"},
    [LINT_DATA_LIMIT] = {"data-limit", SEVERITY_WARNING,
                         "A source is too large for the API server"},
    [LINT_JOINED_LINES] = {"joined-lines", SEVERITY_WARNING,
                           "YAML has folded several lines into one"},
    [LINT_TRAILING_REMARK] = {"trailing-remark", SEVERITY_WARNING,
                              "A remark after a rule has become part of it"},
    [LINT_STRAY_SYNTAX] = {"stray-syntax", SEVERITY_WARNING,
                           "YAML or template syntax has become rule text"},
    [LINT_UNEXPANDED_VARIABLE] = {"unexpanded-variable", SEVERITY_WARNING,
                                  "A rule holds a variable that nothing has replaced"},
    [LINT_ODD_CHARACTER] = {"odd-character", SEVERITY_WARNING,
                            "A rule holds an invisible or full-width character"},
    [LINT_WRONG_LIST] = {"wrong-list", SEVERITY_WARNING,
                         "A glob or a regexp is in a list of another kind"},
    [LINT_GLOB_SYNTAX] = {"glob-syntax", SEVERITY_WARNING,
                          "A glob uses shell syntax that Go reads differently"},
    [LINT_GLOB_BACKTRACKING] =
        {"glob-backtracking", SEVERITY_WARNING,
         "Go may miss keys that fit a glob, because a class after a star can match a slash"},
    [LINT_LITERAL_REPEAT] = {"literal-repeat", SEVERITY_WARNING,
                             "A repeat without a minimum is literal text in Go"},
    [LINT_GO_VERSION] = {"go-version", SEVERITY_WARNING,
                         "Some releases of Go reject a regexp, or read it differently"},
    [LINT_NO_SUCH_PATH] = {"no-such-path", SEVERITY_WARNING,
                           "Kubernetes stores nothing at a rule's path"},
    [LINT_OPEN_NAMESPACE] =
        {"open-namespace", SEVERITY_WARNING,
         "A prefix ends in a namespace without a slash, and catches longer names"},
    [LINT_OPEN_PREFIX] =
        {"open-prefix", SEVERITY_NOTE,
         "A prefix ends in a group or a resource without a slash, and catches longer names"},
    [LINT_UNSTORED_SUBSTRING] = {"unstored-substring", SEVERITY_WARNING,
                                 "A kvs substring is not written the way Kubernetes stores values"},
    [LINT_REPLICATED_SOURCE] = {"replicated-source", SEVERITY_WARNING,
                                "The rules replicate one of their own ConfigMaps"},
    [LINT_DUPLICATE] = {"duplicate-rule", SEVERITY_WARNING,
                        "A line repeats an earlier one of the same data key"},
    [LINT_REDUNDANT] =
        {"redundant-rule", SEVERITY_WARNING,
         "A rule can never decide, because its own layer decides its keys the same way"},
    [LINT_COVERED] =
        {"covered-rule", SEVERITY_NOTE,
         "A rule can never decide, because earlier layers decide its keys the same way"},
    [LINT_SHADOWED] = {"shadowed-rule", SEVERITY_WARNING,
                       "A rule can never decide, and its keys get the opposite of what it says"},
    [LINT_LAYER_OVERRIDE] = {"layer-override", SEVERITY_WARNING,
                             "A rule decides a key against another team's layer"},
    [LINT_BASELINE_OVERRIDE] =
        {"baseline-override", SEVERITY_NOTE,
         "A rule overrides the baseline, or is overridden by it for some keys"},
    [LINT_MATCHES_EVERYTHING] = {"matches-everything", SEVERITY_WARNING,
                                 "A pattern matches every key"},
    [LINT_MATCHES_NOTHING] = {"matches-nothing", SEVERITY_WARNING, "A pattern matches no key"},
    [LINT_NEVER_DELETED] = {"never-deleted", SEVERITY_WARNING,
                            "A rule syncs keys that no rule deletes"},
    [LINT_READING_DEPENDENT] = {"reading-dependent", SEVERITY_NOTE,
                                "A verdict changes if one reading is switched"},
    [LINT_STALE_GUARD] = {"stale-guard", SEVERITY_WARNING,
                          "The line that a guard copies has changed or gone"},
    [LINT_BYPASSED_BASELINE] =
        {"bypassed-baseline", SEVERITY_WARNING,
         "A migrated layer no longer acts as its lines would in the baseline"},
    [LINT_UNFINISHED] = {"lint-unfinished", SEVERITY_WARNING,
                         "A lint ran out of budget, so it may have missed findings"},
};

enum lint_id lint_of_code(struct str code)
{
    enum lint_id id = 0;
    while (id < LINT_COUNT && !str_is(code, lints[id].code))
        id++;
    return id;
}
