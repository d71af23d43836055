#include "audit_report/wording.h"

#include "emit/wording.h"

static struct phrase headline(struct arena *arena, const struct audit_report *report,
                              enum tone tone)
{
    const struct findings *findings = &report->audit.findings;
    if (tone != TONE_BAD)
        return PLAIN_PHRASE(tone == TONE_GOOD ? "audit-no-loss" : "audit-no-loss-seen");
    bool compared = report->files[STANDBY] || report->monitor;
    return PHRASE(arena, compared ? "audit-loss" : "audit-orphans",
                  NUMBER_ARGUMENT("count", findings_count(findings, "orphaned")),
                  NUMBER_ARGUMENT("missed", findings_count(findings, "missed")),
                  NUMBER_ARGUMENT("surplus", findings_count(findings, "surplus")));
}

struct conclusion audit_conclusion(struct arena *arena, const struct audit_report *report)
{
    const struct audit *audit = &report->audit;
    phrase_vec caveats = {0};
    size_t warning_count = 0;
    VEC_EACH (const struct finding_group, group, &audit->findings.groups)
        warning_count += group_severity(group) == SEVERITY_WARNING ? group->findings.count : 0;
    if (warning_count)
        VEC_PUSH(arena, &caveats, counted(arena, "audit-warnings", warning_count));
    if (audit->not_examined_count)
        VEC_PUSH(arena, &caveats,
                 PHRASE(arena, "audit-not-examined",
                        NUMBER_ARGUMENT("count", audit->not_examined_count),
                        NUMBER_ARGUMENT("encrypted", audit->encrypted_count)));
    if (report->unread_configmap_count)
        VEC_PUSH(arena, &caveats,
                 counted(arena, "audit-rules-unread", report->unread_configmap_count));
    if (report->sources_in_doubt.count)
        VEC_PUSH(arena, &caveats,
                 PHRASE(arena, "audit-rules-in-doubt",
                        {"sources", str_join(arena, &report->sources_in_doubt, ", ")}));
    if (report->is_one_file)
        VEC_PUSH(arena, &caveats, PLAIN_PHRASE("audit-one-file"));
    if (!report->files[STANDBY])
        VEC_PUSH(arena, &caveats, PLAIN_PHRASE("audit-no-standby"));
    enum tone tone = audit_finds_loss(audit) ? TONE_BAD : caveats.count ? TONE_OPEN : TONE_GOOD;
    return (struct conclusion){
        .tone = tone, .headline = headline(arena, report, tone), .caveats = caveats};
}

phrase_vec audit_inputs(struct arena *arena, const struct audit_report *report)
{
    static const char *const backups[] = {"audit-primary", "audit-standby"};
    static const char *const origins[] = {"audit-rules-of-primary", "audit-rules-of-standby"};
    const struct pair *pair = report->audit.pair;
    phrase_vec inputs = {0};
    for (enum role role = 0; role < ROLE_COUNT && report->files[role]; role++) {
        const struct store *store = pair->clusters[role].store;
        VEC_PUSH(
            arena, &inputs,
            PHRASE(arena, backups[role], {"file", str_of(report->files[role])},
                   PHRASE_ARGUMENT("keys", counted(arena, "audit-keys", store->records.count)),
                   PHRASE_ARGUMENT("hash", PLAIN_PHRASE(store->hash_verified ? "audit-hash-verified"
                                                                             : "audit-no-hash"))));
    }
    if (report->monitor)
        VEC_PUSH(arena, &inputs, PHRASE(arena, "audit-monitor", {"file", str_of(report->monitor)}));
    struct phrase layers = counted(arena, "audit-layers", pair->decider->set.layers.count);
    VEC_PUSH(arena, &inputs,
             PHRASE(arena,
                    report->rule_arguments.len ? "audit-rules-given" : origins[report->rules_from],
                    {"sources", report->rule_arguments}, PHRASE_ARGUMENT("layers", layers)));
    return inputs;
}

/* The readings that every surviving combination has, if wanted, or else that none has. */
static unsigned settled_readings(uint32_t ruled_out, bool wanted)
{
    unsigned bits = READING_COUNT - 1;
    for (unsigned reading = 0; reading < READING_COUNT; reading++)
        if (!(ruled_out >> reading & 1))
            bits &= wanted ? reading : ~reading;
    return bits;
}

struct phrase audit_evidence(struct arena *arena, const struct audit_report *report)
{
    const struct evidence *evidence = &report->audit.evidence;
    if (!report->files[STANDBY])
        return (struct phrase){0};
    struct phrase said = counted(arena, "audit-copied", evidence->copied_count);
    unsigned needed = settled_readings(evidence->ruled_out, true);
    unsigned excluded = settled_readings(evidence->ruled_out, false);
    if (needed & excluded)
        return phrase_then(arena, said, PLAIN_PHRASE("audit-readings-conflict"));
    if (needed)
        said = phrase_then(
            arena, said,
            PHRASE(arena, "audit-readings-needed", {"readings", reading_text(arena, needed)}));
    if (excluded)
        said = phrase_then(
            arena, said,
            PHRASE(arena, "audit-readings-excluded", {"readings", reading_text(arena, excluded)}));
    if (needed || excluded || !evidence->copied_count)
        return said;
    return phrase_then(
        arena, said,
        PLAIN_PHRASE(evidence->ruled_out ? "audit-readings-combined" : "audit-readings-open"));
}

struct phrase share_name(struct arena *arena, const struct share *share, enum breakdown by)
{
    if (share->name.len)
        return phrase_verbatim(arena, share->name);
    return PLAIN_PHRASE(by == BY_RESOURCE ? "audit-other-keys" : "audit-no-namespace");
}

static struct phrase rule_phrase(struct arena *arena, const char *code,
                                 const struct verdict *verdict)
{
    const struct rule *rule = verdict->rule;
    return PHRASE(
        arena, code,
        PHRASE_ARGUMENT("rule", PHRASE(arena, "audit-rule", {"rule", rule->text},
                                       {"dataKey", str_of(kinds[rule->kind].data_key)},
                                       {"place", rule->loc.file ? location_text(arena, rule->loc)
                                                                : verdict->layer->id})));
}

static phrase_vec rule_phrases(struct arena *arena, const struct circumstances *common)
{
    phrase_vec rules = {0};
    const struct verdict *verdict = &common->verdict;
    const char *code = common->cause == CAUSE_OWNER_REPLACED ? "audit-owner-copied-by"
                       : verdict->action == ACTION_SYNC      ? "audit-copied-by"
                       : verdict->action == ACTION_IGNORE    ? "audit-ignored-by"
                                                             : "audit-rule-is";
    if (causes[common->cause].list == LIST_SURPLUS)
        code = "audit-rule-is";
    if (verdict->rule)
        VEC_PUSH(arena, &rules, rule_phrase(arena, code, verdict));
    bool is_delete = common->cause == CAUSE_SURPLUS_NOT_DELETED;
    if (common->related_verdict.rule)
        VEC_PUSH(arena, &rules,
                 rule_phrase(arena,
                             is_delete ? "audit-delete-ignored-by" : "audit-owner-ignored-by",
                             &common->related_verdict));
    return rules;
}

static struct phrase mend_phrase(struct arena *arena, const struct mend *mend)
{
    static const char *const codes[] = {[MEND_ADD] = "audit-mend-add",
                                        [MEND_ADD_FIRST] = "audit-mend-add-first",
                                        [MEND_REMOVE] = "audit-mend-remove"};
    return PHRASE(arena, codes[mend->edit], {"rule", mend->text},
                  {"dataKey", str_of(kinds[mend->kind].data_key)}, {"layer", mend->layer->id});
}

struct group_words group_words(struct arena *arena, const struct finding_group *group,
                               size_t key_limit)
{
    const struct cause_info *cause = &causes[group->common.cause];
    size_t count = group->findings.count;
    struct group_words words = {
        .size = counted(arena, "audit-keys", count),
        .cause = PHRASE(arena, str_printf(arena, "audit-%s-%s", cause->code, cause->name).ptr,
                        {"detail", group->common.detail}),
        .rules = rule_phrases(arena, &group->common),
        .shown_count = count < key_limit ? count : key_limit};
    if (count > key_limit)
        words.more = counted(arena, "audit-more", count - key_limit);
    struct intern seen = {arena};
    for (size_t i = 0; i < words.shown_count; i++) {
        const struct mend *mend = group->findings.items[i].mend;
        bool is_new = false;
        if (mend)
            intern_add(&seen, mend->text, &is_new);
        if (is_new)
            VEC_PUSH(arena, &words.mends, mend_phrase(arena, mend));
    }
    return words;
}

struct phrase related_phrase(struct arena *arena, const struct finding_group *group,
                             const struct finding *finding)
{
    enum cause cause = group->common.cause;
    bool is_needed = cause >= CAUSE_NO_CRD && cause <= CAUSE_NO_NAMESPACE;
    bool is_container = cause == CAUSE_CONTAINER_DELETED || cause == CAUSE_CONTAINER_TERMINATING;
    if (!finding->related)
        return (struct phrase){0};
    return PHRASE(arena,
                  is_needed      ? "audit-needs"
                  : is_container ? "audit-inside"
                                 : "audit-owned-by",
                  {"key", *finding->related});
}
