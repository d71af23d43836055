#include "commands/audit/print.h"

#include "base/timestamp.h"
#include "cli/json_report.h"
#include "cli/terminal.h"
#include "commands/audit/wording.h"

static const char *const role_names[] = {[PRIMARY] = "primary", [STANDBY] = "standby"};
static const char *const verdict_names[] = {
    [CANNOT_TELL] = "cannot-tell", [NOT_READY] = "not-ready", [READY] = "ready"};

static json_t *shares_json(const share_vec *shares, const char *name)
{
    json_t *list = JSON_PACK("[]");
    VEC_EACH (const struct share, share, shares)
        json_add(list, JSON_PACK("{so so so so so}", name, json_text(share->name), "sync",
                                 json_count(share->counts[ACTION_SYNC]), "ignore",
                                 json_count(share->counts[ACTION_IGNORE]), "unknown",
                                 json_count(share->counts[ACTION_UNKNOWN]), "notExamined",
                                 json_count(share->not_examined_count)));
    return list;
}

static json_t *readings_json(struct arena *arena, uint32_t mask)
{
    json_t *list = JSON_PACK("[]");
    for (unsigned reading = 0; reading < READING_COUNT; reading++)
        if (mask >> reading & 1)
            json_add(list, json_text(reading_text(arena, reading)));
    return list;
}

static json_t *placed_rule_json(const struct verdict *verdict)
{
    json_t *place = json_location(verdict->rule ? verdict->rule->loc : NO_LOCATION);
    json_object_del(place, "column");
    return json_put_all(json_rule(verdict), place);
}

/* The members that many findings share. */
static json_t *common_json(struct arena *arena, const struct circumstances *common)
{
    static const enum severity severities[] = {SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR,
                                               SEVERITY_ERROR};
    static const enum readiness verdicts[] = {READY, READY, CANNOT_TELL, NOT_READY};
    enum weight weight = weight_of(common);
    json_t *json = JSON_PACK("{ss ss ss ss so}", "code", code_of(common), "severity",
                             severity_name(severities[weight]), "cause", causes[common->cause].name,
                             "verdict", verdict_names[verdicts[weight]], "action",
                             json_text_or_null(phrase_text(arena, action_phrase(arena, common))));
    if (common->reason.len)
        json_put(json, "expected", json_text(common->reason));
    json_put_all(json, placed_rule_json(&common->verdict));
    if (common->detail.len)
        json_put(json, "detail", json_text(common->detail));
    if (common->related_verdict.rule)
        json_put(json, "relatedRule", placed_rule_json(&common->related_verdict));
    if (common->ruled_out)
        json_put(json, "rulesOut", readings_json(arena, common->ruled_out));
    return json;
}

static json_t *edit_json(const struct edit *edit)
{
    static const char *const types[] = {
        [EDIT_ADD] = "add", [EDIT_ADD_FIRST] = "add-first", [EDIT_REMOVE] = "remove"};
    return JSON_PACK("{ss so ss so}", "edit", types[edit->type], "source",
                     json_text(edit->layer->id), "dataKey", kinds[edit->kind].data_key, "rule",
                     json_text(edit->text));
}

static void put_key(json_t *json, const char *name, const struct str *key)
{
    if (key)
        json_put_bytes(json, name, *key);
    else
        json_put(json, name, json_null());
}

static json_t *finding_json(const struct finding *finding)
{
    const struct remedy *remedy = finding->remedy;
    json_t *json = JSON_PACK("{}"), *edits = JSON_PACK("[]");
    put_key(json, "key", finding->key);
    put_key(json, "related", finding->related);
    put_key(json, "root", finding->root);
    /* One edit of several may do harm by itself. */
    json_put(json, "fix", remedy && remedy->count == 1 ? edit_json(remedy->edits[0]) : json_null());
    for (size_t i = 0; remedy && i < remedy->count; i++)
        json_add(edits, edit_json(remedy->edits[i]));
    json_put(json, "fixes", edits);
    json_put(json, "outcome",
             remedy ? json_string(remedy->leaves_it_behind ? "not-copied" : "mended")
                    : json_null());
    return json;
}

/* An object's members, without its braces. */
static struct str members_text(struct arena *arena, json_t *object)
{
    struct str text = json_finish(arena, object, JSON_ONE_LINE);
    return str_slice(text, strlen("{"), text.len - strlen("}\n"));
}

/* There may be a finding for each of millions of keys, so they are never all built at once. */
static void print_list(struct arena *arena, const struct findings *findings, enum finding_list list)
{
    const char *opening = "{";
    VEC_EACH (const struct finding_group, group, &findings->groups) {
        if (list_of(group->common) != list)
            continue;
        struct str common = members_text(arena, common_json(arena, group->common));
        VEC_EACH (const struct finding, finding, &group->findings) {
            struct arena scratch = {0};
            fputs(opening, stdout);
            print_bytes(members_text(&scratch, finding_json(finding)));
            putchar(',');
            print_bytes(finding->common == group->common
                            ? common
                            : members_text(&scratch, common_json(&scratch, finding->common)));
            putchar('}');
            opening = ",{";
            arena_release(&scratch);
        }
    }
}

static json_t *rules_json(const struct audit_report *report)
{
    json_t *layers = JSON_PACK("[]");
    VEC_EACH (const struct layer *const, layer, &report->audit.pair->decider->set.layers)
        json_add(layers, json_text((*layer)->id));
    return JSON_PACK("{ss so so so}", "from",
                     report->rule_arguments.len ? "arguments" : role_names[report->rules_from],
                     "layers", layers, "unreadConfigMaps",
                     json_count(report->unread_configmap_count), "inDoubt",
                     json_texts(&report->sources_in_doubt));
}

static json_t *verdict_json(struct arena *arena, const struct audit_report *report)
{
    json_t *doubts = JSON_PACK("[]"), *times = JSON_PACK("{}");
    for (enum doubt doubt = 0; doubt < DOUBT_COUNT; doubt++)
        if (report->doubts[doubt])
            json_add(doubts, json_string(doubt_code(doubt)));
    for (enum role role = 0; role < ROLE_COUNT; role++) {
        int64_t time = report->audit.pair->clusters[role].latest_time;
        json_put(times, role_names[role],
                 time ? json_text(timestamp_text(arena, time)) : json_null());
    }
    return JSON_PACK("{ss so so so so}", "verdict", verdict_names[report->verdict], "doubts",
                     doubts, "lost", json_count(audit_key_count(&report->audit, WEIGHT_LOSS)),
                     "undecided", json_count(audit_key_count(&report->audit, WEIGHT_DOUBT)),
                     "lastWrite", times);
}

void print_audit_json(struct arena *arena, const struct audit_report *report)
{
    static const char *const list_names[LIST_COUNT] = {"findings", "missed", "surplus"};
    const struct audit *audit = &report->audit;
    json_t *json = JSON_PACK("{so so so so}", "rules", rules_json(report), "resources",
                             shares_json(&audit->shares[BY_RESOURCE], "resource"), "namespaces",
                             shares_json(&audit->shares[BY_NAMESPACE], "namespace"), "notExamined",
                             json_count(audit->not_examined_count));
    json_put(json, "evidence",
             report->files[STANDBY]
                 ? JSON_PACK("{so so}", "copied", json_count(audit->evidence.copied_count),
                             "rulesOut", readings_json(arena, audit->evidence.ruled_out))
                 : json_null());
    putchar('{');
    print_bytes(members_text(arena, json_put_all(verdict_json(arena, report), json)));
    for (enum finding_list list = 0; list < LIST_COUNT; list++) {
        printf(",\"%s\":[", list_names[list]);
        print_list(arena, &audit->findings, list);
        putchar(']');
    }
    puts("}");
}
