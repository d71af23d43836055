/* What an audit says, in phrases, so that the terminal and both pages say the same. */
#pragma once

#include "commands/audit/report.h"
#include "phrase/phrase.h"

struct conclusion {
    struct phrase headline;
    phrase_vec caveats; /* what the audit could not see */
};

struct conclusion audit_conclusion(struct arena *arena, const struct audit_report *report);

/* The backups and the rules that were read. */
phrase_vec audit_inputs(struct arena *arena, const struct audit_report *report);

/* What the copied objects say of the contract; nothing without a standby. */
struct phrase audit_evidence(struct arena *arena, const struct audit_report *report);

struct phrase share_name(struct arena *arena, const struct share *share, enum breakdown by);

struct group_words {
    struct phrase weight, size, cause;
    phrase_vec rules; /* each with its file and line */
    size_t shown_count;
    struct phrase more;   /* says nothing if all keys are shown */
    struct phrase action; /* says nothing if the edits are all that it takes */
};

struct group_words group_words(struct arena *arena, const struct finding_group *group,
                               size_t key_limit);

/* What the operator can do besides editing rules; or nothing. */
struct phrase action_phrase(struct arena *arena, const struct circumstances *common);

/* Findings that follow each other, and have the same root cause and the same edits. */
struct case_words {
    size_t count;
    struct phrase root; /* may say nothing */
    phrase_vec edits;
};

/* The case that starts with the first of these findings. */
struct case_words case_words(struct arena *arena, const struct finding *findings, size_t count);

/* "owner KEY"; or nothing, also if that is the root cause. */
struct phrase related_phrase(struct arena *arena, const struct finding *finding);
