/* Every lint, in one table. The option that switches codes off and SARIF's list of rules read it,
 * and a test holds docs/lint.md to it. */
#pragma once

#include "base/diag.h"

enum lint_id {
    LINT_MISSPELT_LABEL,
    LINT_MISSPELT_WEIGHT,
    LINT_BASELINE_ELSEWHERE, /* found by source_judge() */
    LINT_NOT_DEPLOYED,       /* found by folder_deployed() */
    LINT_MISSING_NAMESPACE,
    LINT_BINARY_DATA,
    LINT_APPLY_LIMIT,
    LINT_DATA_LIMIT,
    LINT_JOINED_LINES,
    LINT_TRAILING_REMARK,
    LINT_STRAY_SYNTAX,
    LINT_UNEXPANDED_VARIABLE, /* found while the sources are read */
    LINT_ODD_CHARACTER,
    LINT_WRONG_LIST,
    LINT_GLOB_SYNTAX,
    LINT_GLOB_BACKTRACKING,
    LINT_LITERAL_REPEAT,
    LINT_GO_VERSION,
    LINT_NO_SUCH_PATH,
    LINT_OPEN_NAMESPACE,
    LINT_OPEN_PREFIX,
    LINT_UNSTORED_SUBSTRING,
    LINT_REPLICATED_SOURCE,
    LINT_DUPLICATE,
    LINT_REDUNDANT,
    LINT_COVERED,
    LINT_SHADOWED,
    LINT_LAYER_OVERRIDE,
    LINT_BASELINE_OVERRIDE,
    LINT_MATCHES_EVERYTHING,
    LINT_MATCHES_NOTHING,
    LINT_NEVER_DELETED,
    LINT_READING_DEPENDENT,
    LINT_STALE_GUARD,
    LINT_BYPASSED_BASELINE,
    LINT_UNFINISHED,
    LINT_COUNT
};

struct lint_info {
    const char *code; /* stable: scripts name it */
    enum severity severity;
    const char *summary; /* one sentence, without a full stop */
};

extern const struct lint_info lints[LINT_COUNT];

/* LINT_COUNT for a code that is no lint's. */
enum lint_id lint_of_code(struct str code);
