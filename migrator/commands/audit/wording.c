#include "commands/audit/wording.h"

#include "base/timestamp.h"
#include "pages/wording.h"

/* "3 objects (2 orphaned, 1 stale)". */
static struct phrase keys_phrase(struct arena *arena, const struct audit *audit, const char *code,
                                 enum weight weight)
{
    str_vec parts = {0};
    for (enum finding_code each = 0; each < FINDING_CODE_COUNT; each++)
        if (audit->key_counts[weight][each])
            VEC_PUSH(
                arena, &parts,
                str_printf(arena, "%zu %s", audit->key_counts[weight][each], finding_codes[each]));
    return PHRASE(arena, code, NUMBER_ARGUMENT("count", audit_key_count(audit, weight)),
                  {"codes", str_join(arena, &parts, ", ")});
}

static struct phrase headline(struct arena *arena, const struct audit_report *report)
{
    if (report->verdict == CANNOT_TELL)
        return FIXED_PHRASE("audit-cannot-tell");
    if (report->verdict == READY)
        return FIXED_PHRASE(report->files[STANDBY] ? "audit-ready" : "audit-ready-so-far");
    return audit_key_count(&report->audit, WEIGHT_LOSS)
               ? keys_phrase(arena, &report->audit, "audit-not-ready", WEIGHT_LOSS)
               : FIXED_PHRASE("audit-not-ready-strictly");
}

struct conclusion audit_conclusion(struct arena *arena, const struct audit_report *report)
{
    static const char *const tallies[] = {"audit-excused", "audit-warnings", "audit-undecided"};
    const struct audit *audit = &report->audit;
    phrase_vec caveats = {0};
    for (int weight = WEIGHT_DOUBT; weight >= WEIGHT_NOTE; weight--)
        if (audit_key_count(audit, (enum weight)weight))
            VEC_PUSH(arena, &caveats,
                     keys_phrase(arena, audit, tallies[weight], (enum weight)weight));
    if (report->doubts[DOUBT_NOTHING_COPIED])
        VEC_PUSH(arena, &caveats, FIXED_PHRASE("audit-nothing-copied"));
    if (report->unread_configmap_count)
        VEC_PUSH(arena, &caveats,
                 counted(arena, "audit-rules-unread", report->unread_configmap_count));
    if (report->sources_in_doubt.count)
        VEC_PUSH(arena, &caveats,
                 PHRASE(arena, "audit-rules-in-doubt",
                        {"sources", str_join(arena, &report->sources_in_doubt, ", ")}));
    if (report->doubts[DOUBT_SAME_BACKUP])
        VEC_PUSH(arena, &caveats, FIXED_PHRASE("audit-one-cluster"));
    if (!report->files[STANDBY])
        VEC_PUSH(arena, &caveats, FIXED_PHRASE("audit-no-standby"));
    if (audit->copies_ciphertext && !audit->pair->standby_keys)
        VEC_PUSH(arena, &caveats, FIXED_PHRASE("audit-no-standby-keys"));
    return (struct conclusion){headline(arena, report), caveats};
}

phrase_vec audit_inputs(struct arena *arena, const struct audit_report *report)
{
    static const char *const backups[] = {"audit-primary", "audit-standby"};
    static const char *const origins[] = {"audit-rules-of-primary", "audit-rules-of-standby"};
    const struct pair *pair = report->audit.pair;
    phrase_vec inputs = {0};
    for (enum role role = 0; role < ROLE_COUNT && report->files[role]; role++) {
        const struct store *store = pair->clusters[role].store;
        int64_t time = pair->clusters[role].latest_time;
        struct phrase age = PHRASE(arena, time ? "audit-last-write" : "audit-no-time",
                                   {"time", timestamp_text(arena, time)});
        VEC_PUSH(
            arena, &inputs,
            PHRASE(arena, backups[role], {"file", str_of(report->files[role])},
                   PHRASE_ARGUMENT("age", age),
                   PHRASE_ARGUMENT("keys", counted(arena, "audit-keys", store->records.count)),
                   PHRASE_ARGUMENT("hash", FIXED_PHRASE(store->hash_verified ? "audit-hash-verified"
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
        return phrase_then(arena, said, FIXED_PHRASE("audit-readings-conflict"));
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
        FIXED_PHRASE(evidence->ruled_out ? "audit-readings-combined" : "audit-readings-open"));
}

struct phrase share_name(struct arena *arena, const struct share *share, enum breakdown by)
{
    if (share->name.len)
        return phrase_verbatim(arena, share->name);
    return FIXED_PHRASE(by == BY_RESOURCE ? "audit-other-keys" : "audit-no-namespace");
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
    if (list_of(common) == LIST_SURPLUS)
        code = "audit-rule-is";
    if (verdict->rule)
        VEC_PUSH(arena, &rules, rule_phrase(arena, code, verdict));
    bool is_delete = common->cause == CAUSE_SURPLUS_NOT_DELETED;
    if (common->related_verdict.rule)
        VEC_PUSH(arena, &rules,
                 rule_phrase(arena,
                             is_delete ? "audit-delete-ignored-by" : "audit-owner-ignored-by",
                             &common->related_verdict));
    if (common->reason.len)
        VEC_PUSH(arena, &rules, PHRASE(arena, "audit-expected", {"reason", common->reason}));
    return rules;
}

struct phrase action_phrase(struct arena *arena, const struct circumstances *common)
{
    const char *action = weight_of(common) > WEIGHT_NOTE ? causes[common->cause].action : NULL;
    return FIXED_PHRASE(action ? str_printf(arena, "audit-do-%s", action).ptr : NULL);
}

struct group_words group_words(struct arena *arena, const struct finding_group *group,
                               size_t key_limit)
{
    static const char *const weights[] = {"audit-note", "audit-warning", "audit-doubt",
                                          "audit-loss"};
    const struct circumstances *common = group->common;
    size_t count = group->findings.count;
    struct group_words words = {
        .weight = FIXED_PHRASE(common->is_accepted ? "audit-accepted" : weights[weight_of(common)]),
        .size = counted(arena, "audit-keys", count),
        .cause = PHRASE(
            arena,
            str_printf(arena, "audit-%s-%s", code_of(common), causes[common->cause].name).ptr,
            {"detail", common->detail}),
        .rules = rule_phrases(arena, common),
        .shown_count = count < key_limit ? count : key_limit};
    if (count > key_limit)
        words.more = counted(arena, "audit-more", count - key_limit);
    bool needs_action = list_of(common) != LIST_FINDINGS;
    VEC_EACH (const struct finding, finding, &group->findings)
        needs_action |= !finding->remedy || (finding->remedy->leaves_it_behind && finding->root);
    if (needs_action)
        words.action = action_phrase(arena, common);
    return words;
}

static bool is_same_key(const struct str *a, const struct str *b)
{
    return a && b ? str_eq(*a, *b) : a == b;
}

static bool is_same_remedy(const struct remedy *a, const struct remedy *b)
{
    return a && b ? a->count == b->count &&
                        !memcmp(a->edits, b->edits, a->count * sizeof(struct edit *))
                  : a == b;
}

static struct phrase edit_phrase(struct arena *arena, const struct edit *edit)
{
    static const char *const codes[] = {[EDIT_ADD] = "audit-edit-add",
                                        [EDIT_ADD_FIRST] = "audit-edit-add-first",
                                        [EDIT_REMOVE] = "audit-edit-remove"};
    const char *code = !edit_stops_a_copy(edit) ? codes[edit->type]
                       : edit->target->twin     ? "audit-edit-keep-own"
                                                : "audit-edit-stop";
    return PHRASE(arena, code, {"rule", edit->text},
                  {"dataKey", str_of(kinds[edit->kind].data_key)}, {"layer", edit->layer->id});
}

struct case_words case_words(struct arena *arena, const struct finding *findings, size_t count)
{
    struct case_words words = {1};
    while (words.count < count && is_same_key(findings->root, findings[words.count].root) &&
           is_same_remedy(findings->remedy, findings[words.count].remedy))
        words.count++;
    if (findings->root)
        words.root = PHRASE(arena, "audit-root", {"key", *findings->root});
    for (size_t i = 0; findings->remedy && i < findings->remedy->count; i++)
        VEC_PUSH(arena, &words.edits, edit_phrase(arena, findings->remedy->edits[i]));
    return words;
}

struct phrase related_phrase(struct arena *arena, const struct finding *finding)
{
    enum cause cause = finding->common->cause;
    bool is_needed = cause >= CAUSE_NO_CRD && cause <= CAUSE_NO_NAMESPACE;
    bool is_container = cause == CAUSE_CONTAINER_DELETED || cause == CAUSE_CONTAINER_TERMINATING;
    if (!finding->related || is_same_key(finding->related, finding->root))
        return (struct phrase){0};
    return PHRASE(arena,
                  is_needed      ? "audit-needs"
                  : is_container ? "audit-inside"
                                 : "audit-owned-by",
                  {"key", *finding->related});
}
