/* Every lint. To add one, add a row here and write its function.
 *
 *     LINT(what it checks, function, id, code, severity, summary)
 *     ALSO(id, code, severity, summary)          for a code that some other function reports
 *
 * lint/checks.h has the three types of function. Those of one type run in the order of their rows.
 * A code is stable, since scripts name it. A summary is one sentence, without a full stop. */

LINT(source, lint_label, MISSPELT_LABEL, "misspelt-label", WARNING,
     "A ConfigMap is unselected because its label is slightly wrong")
LINT(source, lint_weight, MISSPELT_WEIGHT, "misspelt-weight", WARNING,
     "The weight annotation is misspelt, or is written as a label")
LINT(source, lint_placement, MISSING_NAMESPACE, "missing-namespace", WARNING,
     "A source names no namespace, so its place in the layer order is open")
ALSO(BINARY_DATA, "binary-data", WARNING,
     "Rules are in binaryData, which is not read")
ALSO(HELM_HOOK, "helm-hook", WARNING,
     "A source is a Helm hook, which Helm deletes or does not manage")
LINT(source, lint_size, APPLY_LIMIT, "apply-limit", WARNING,
     "A source is too large for client-side apply")
ALSO(DATA_LIMIT, "data-limit", WARNING,
     "A source is too large for the API server")

/* These are found while the sources are read. */
ALSO(BASELINE_ELSEWHERE, "baseline-elsewhere", WARNING,
     "An unlabelled ConfigMap has the baseline's name in another namespace")
ALSO(NOT_DEPLOYED, "not-deployed", WARNING,
     "A file holds a source, but the kustomization above it leaves it out")
ALSO(UNEXPANDED_VARIABLE, "unexpanded-variable", WARNING,
     "A rule holds a variable that nothing has replaced")

/* A line gets one finding, so causes come before their symptoms. */
LINT(line, lint_stray_syntax, STRAY_SYNTAX, "stray-syntax", WARNING,
     "YAML or template syntax has become rule text")
LINT(line, lint_trailing_remark, TRAILING_REMARK, "trailing-remark", WARNING,
     "A remark after a rule has become part of it")
LINT(line, lint_joined_lines, JOINED_LINES, "joined-lines", WARNING,
     "YAML has folded several lines into one")
LINT(line, lint_odd_character, ODD_CHARACTER, "odd-character", WARNING,
     "A rule holds an invisible or full-width character")
LINT(line, lint_wrong_list, WRONG_LIST, "wrong-list", WARNING,
     "A glob or a regexp is in a list of another kind")
LINT(line, lint_quirks, GLOB_SYNTAX, "glob-syntax", WARNING,
     "A glob uses shell syntax that Go reads differently")
ALSO(GLOB_BACKTRACKING, "glob-backtracking", WARNING,
     "Go may miss keys that fit a glob, because a class after a star can match a slash")
ALSO(LITERAL_REPEAT, "literal-repeat", WARNING,
     "A repeat without a minimum is literal text in Go")
ALSO(GO_VERSION, "go-version", WARNING,
     "Some releases of Go reject a regexp, or read it differently")
LINT(line, lint_pattern_reach, MATCHES_EVERYTHING, "matches-everything", WARNING,
     "A pattern matches every key")
ALSO(MATCHES_NOTHING, "matches-nothing", WARNING,
     "A pattern matches no key")
LINT(line, lint_path, NO_SUCH_PATH, "no-such-path", WARNING,
     "Kubernetes stores nothing at a rule's path")
LINT(line, lint_substring, UNSTORED_SUBSTRING, "unstored-substring", WARNING,
     "A kvs substring is not written the way Kubernetes stores values")
LINT(line, lint_open_prefix, OPEN_PREFIX, "open-prefix", NOTE,
     "A prefix ends in a group or a resource without a slash, and catches longer names")
ALSO(OPEN_NAMESPACE, "open-namespace", WARNING,
     "A prefix ends in a namespace without a slash, and catches longer names")

LINT(set, lint_replicated_sources, REPLICATED_SOURCE, "replicated-source", WARNING,
     "The rules replicate one of their own ConfigMaps")
LINT(set, lint_dead_rules, DUPLICATE, "duplicate-rule", WARNING,
     "A line repeats an earlier one of the same data key")
ALSO(REDUNDANT, "redundant-rule", WARNING,
     "A rule can never decide, because its own layer decides its keys the same way")
ALSO(COVERED, "covered-rule", NOTE,
     "A rule can never decide, because earlier layers decide its keys the same way")
ALSO(SHADOWED, "shadowed-rule", WARNING,
     "A rule can never decide, and its keys get the opposite of what it says")
LINT(set, lint_overrides, LAYER_OVERRIDE, "layer-override", WARNING,
     "A rule decides a key against another team's layer")
ALSO(BASELINE_OVERRIDE, "baseline-override", NOTE,
     "A rule overrides the baseline, or is overridden by it for some keys")
LINT(set, lint_readings, READING_DEPENDENT, "reading-dependent", NOTE,
     "A verdict changes if one reading is switched")
/* It adds layers to the shared problem, so it must be the last to use that. */
LINT(set, lint_undeleted_keys, NEVER_DELETED, "never-deleted", WARNING,
     "A rule syncs keys that no rule deletes")
LINT(set, lint_stale_guards, STALE_GUARD, "stale-guard", WARNING,
     "The line that a guard copies has changed or gone")
/* It takes back some findings of lint_dead_rules(). */
LINT(set, lint_bypasses, BYPASSED_BASELINE, "bypassed-baseline", ERROR,
     "A migrated layer no longer acts as its lines would in the baseline")
ALSO(UNFINISHED, "lint-unfinished", WARNING,
     "A lint ran out of budget, so it may have missed findings")

#undef LINT
#undef ALSO
