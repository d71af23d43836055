/* What an audit says, in phrases, so that the terminal and both pages say the same. */
#pragma once

#include "audit_report/report.h"
#include "phrase/phrase.h"

struct conclusion {
    enum tone { TONE_GOOD, TONE_OPEN, TONE_BAD } tone;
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
    struct phrase size, cause;
    phrase_vec rules; /* each with its file and line */
    phrase_vec mends; /* distinct, and at most as many as keys are shown */
    size_t shown_count;
    struct phrase more; /* says nothing if all keys are shown */
};

struct group_words group_words(struct arena *arena, const struct finding_group *group,
                               size_t key_limit);

/* "owner KEY", or nothing. */
struct phrase related_phrase(struct arena *arena, const struct finding_group *group,
                             const struct finding *finding);
