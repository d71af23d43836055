#include "cli/output/audit.h"

#include "cli/output/json_report.h"
#include "cli/output/terminal.h"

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

/* The members that all findings of a group share. */
static json_t *group_json(struct arena *arena, const struct finding_group *group)
{
    const struct circumstances *common = &group->common;
    const struct cause_info *cause = &causes[common->cause];
    json_t *json = JSON_PACK("{ss ss ss}", "code", cause->code, "severity",
                             severity_name(group_severity(group)), "cause", cause->name);
    json_put_all(json, placed_rule_json(&common->verdict));
    if (common->detail.len)
        json_put(json, "detail", json_text(common->detail));
    if (common->related_verdict.rule)
        json_put(json, "relatedRule", placed_rule_json(&common->related_verdict));
    if (common->ruled_out)
        json_put(json, "rulesOut", readings_json(arena, common->ruled_out));
    return json;
}

static json_t *finding_json(const struct finding *finding)
{
    static const char *const edits[] = {
        [MEND_ADD] = "add", [MEND_ADD_FIRST] = "add-first", [MEND_REMOVE] = "remove"};
    const struct mend *mend = finding->mend;
    json_t *json = JSON_PACK("{}");
    json_put_bytes(json, "key", *finding->key);
    if (finding->related)
        json_put_bytes(json, "related", *finding->related);
    else
        json_put(json, "related", json_null());
    json_put(json, "fix",
             mend ? JSON_PACK("{ss so ss so}", "edit", edits[mend->edit], "source",
                              json_text(mend->layer->id), "dataKey", kinds[mend->kind].data_key,
                              "rule", json_text(mend->text))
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
        if (causes[group->common.cause].list != list)
            continue;
        struct str common = members_text(arena, group_json(arena, group));
        VEC_EACH (const struct finding, finding, &group->findings) {
            struct arena scratch = {0};
            fputs(opening, stdout);
            print_bytes(members_text(&scratch, finding_json(finding)));
            putchar(',');
            print_bytes(common);
            putchar('}');
            opening = ",{";
            arena_release(&scratch);
        }
    }
}

static json_t *rules_json(const struct audit_report *report)
{
    static const char *const origins[] = {[PRIMARY] = "primary", [STANDBY] = "standby"};
    json_t *layers = JSON_PACK("[]");
    VEC_EACH (const struct layer *const, layer, &report->audit.pair->decider->set.layers)
        json_add(layers, json_text((*layer)->id));
    json_t *in_doubt = JSON_PACK("[]");
    VEC_EACH (const struct str, id, &report->sources_in_doubt)
        json_add(in_doubt, json_text(*id));
    return JSON_PACK("{ss so so so}", "from",
                     report->rule_arguments.len ? "arguments" : origins[report->rules_from],
                     "layers", layers, "unreadConfigMaps",
                     json_count(report->unread_configmap_count), "inDoubt", in_doubt);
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
    print_bytes(members_text(arena, json));
    for (enum finding_list list = 0; list < LIST_COUNT; list++) {
        printf(",\"%s\":[", list_names[list]);
        print_list(arena, &audit->findings, list);
        putchar(']');
    }
    puts("}");
}
