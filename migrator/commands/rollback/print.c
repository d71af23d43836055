#include "commands/rollback/print.h"

#include "cli/json_report.h"
#include "cli/terminal.h"

/* No line of a patch can be this: each starts with a sign, or is base85 of another length. */
#define PATCH_END "END_OF_PATCH"

#define remark(...) print_line(stdout, COLOUR_NONE, "# " __VA_ARGS__)

static const struct {
    const char *title, *caveat;
} ways[WAY_COUNT] = {
    [WAY_DELETE] = {"Delete the ConfigMaps",
                    "Take the manifests out of the product's repository too, or its next "
                    "deployment brings them back."},
    [WAY_UNLABEL] = {"Remove the label",
                     "The data stays, and so does a stale 'accepted'. The next apply puts the "
                     "label back."},
    [WAY_RESTORE] = {"Restore the previous content",
                     "That is an earlier round's rules, or else none. Revert the manifests too, or "
                     "the next apply undoes it."},
};

static void print_proof(const struct rollback_report *report, const struct rollout_proof *proof,
                        const char *proved)
{
    if (proof->result == PROOF_SAME)
        remark("%s: %s",
               report->has_sites ? "Proved" : "Only for a site that has followed the plan", proved);
    else
        remark("%s %.*s",
               proof->result == PROOF_DIFFERENT ? "NOT SAFE, replication depends on it:"
                                                : "NOT PROVED:",
               STR_ARG(proof->failure));
}

static void print_restore(const struct rollback_report *report)
{
    const struct rollback *rollback = report->rollback;
    remark("Step 1. Restore the baseline in the chart: after a clean-up, only the ConfigMaps hold "
           "the rules.");
    if (!report->has_chart)
        remark("Name the chart, with --repo or as FILE, to see if it needs a patch.");
    else if (!rollback->missing.count)
        remark("Nothing to do: it has them all. Withdraw any clean-up that is not merged yet.");
    else
        print_proof(report, &rollback->restore,
                    "while the ConfigMaps are applied, putting the lines back changes nothing.");
    if (report->patch.len && report->branch) {
        remark("Merge the branch %s, which has them.", report->branch);
    } else if (report->patch.len) {
        printf("%s <<'" PATCH_END "'\n", report->apply_command.ptr);
        fwrite(report->patch.ptr, 1, report->patch.len, stdout);
        puts(PATCH_END);
        remark("Commit the change.");
    }
    putchar('\n');
}

static void print_upgrade(struct arena *arena, const struct rollback_report *report)
{
    const struct rollback *rollback = report->rollback;
    remark("Step 2. Upgrade every site to a chart that has the rules.");
    if (rollback->sites_behind.count)
        remark("Without them now: %s", str_join(arena, &rollback->sites_behind, ", ").ptr);
    if (rollback->sites_behind.count && !rollback->missing.count)
        print_proof(report, &rollback->restore,
                    "while the ConfigMaps are applied, getting the lines back changes nothing.");
    if (!rollback->obstacles.count)
        remark("Nothing to do: each live baseline has them all.");
    putchar('\n');
}

static void print_way(const struct rollback_report *report, enum way way)
{
    const struct rollback *rollback = report->rollback;
    bool is_due = way == report->way && rollback_is_ready(rollback, way);
    putchar('\n');
    remark("%s (--way %s).", ways[way].title, way_name(way));
    remark("%s", ways[way].caveat);
    print_proof(report, &rollback->ways[way].proof,
                rollback->obstacles.count ? "once the baseline has the rules, this changes nothing."
                                          : "this changes nothing.");
    if (!rollback->ways[way].commands.count && !rollback->ways[way].changes.count)
        remark("No site has them, so there is nothing to do.");
    VEC_EACH (const struct str, change, &rollback->ways[way].changes)
        remark("%s%s", is_due ? "DO THIS NOW: " : "  ", change->ptr);
    VEC_EACH (const struct str, command, &rollback->ways[way].commands)
        print_line(stdout, COLOUR_NONE, "%s%s", is_due ? "" : "#   ", command->ptr);
}

void print_rollback_script(struct arena *arena, const struct rollback_report *report)
{
    const struct rollback *rollback = report->rollback;
    remark("Roll back %s. This is a script for sh; what is not safe to do now is a comment.",
           report->product);
    puts("set -e\n");
    if (rollback->edits_to_revert.count) {
        remark("The ConfigMaps were edited since the plan. Undoing just those edits takes back "
               "what they changed:");
        if (rollback->rules_out_replace)
            VEC_EACH (const struct str, sentence, &rollback->edits_to_revert)
                remark("  %s", sentence->ptr);
        else
            remark("  %s", report->replace_command.ptr);
        putchar('\n');
    }
    print_restore(report);
    print_upgrade(arena, report);

    remark("Step 3. On every site, take the ConfigMaps back in one of three ways.");
    VEC_EACH (const struct str, obstacle, &rollback->obstacles)
        remark("NOT YET: %s.", obstacle->ptr);
    if (rollback->obstacles.count)
        remark("See to that, then run rollback again with fresh dumps.");
    for (enum way way = 0; way < WAY_COUNT; way++)
        print_way(report, way);
}

static json_t *with_proof(json_t *json, const struct rollout_proof *proof)
{
    json_put(json, "result", json_string(proof_result_name(proof->result)));
    json_put(json, "failure",
             proof->result == PROOF_SAME ? json_null() : json_text_if_known(proof->failure));
    return json;
}

static json_t *restore_json(const struct rollback_report *report)
{
    json_t *rules = JSON_PACK("[]");
    VEC_EACH (const struct rule, rule, &report->rollback->missing)
        json_add(rules, JSON_PACK("{ss so}", "dataKey", kinds[rule->kind].data_key, "rule",
                                  json_text(rule->text)));
    json_t *json = with_proof(JSON_PACK("{so}", "rules", rules), &report->rollback->restore);
    json_put(json, "patch", json_text_or_null(report->patch));
    json_put(json, "sitesBehind", json_texts(&report->rollback->sites_behind));
    return json;
}

void print_rollback_json(struct arena *arena, const struct rollback_report *report)
{
    const struct rollback *rollback = report->rollback;
    json_t *list = JSON_PACK("[]");
    for (enum way way = 0; way < WAY_COUNT; way++) {
        json_t *json =
            JSON_PACK("{sb ss}", "ready", rollback_is_ready(rollback, way), "way", way_name(way));
        json_put(with_proof(json, &rollback->ways[way].proof), "caveat",
                 json_string(ways[way].caveat));
        json_put(json, "commands", json_texts(&rollback->ways[way].commands));
        json_put(json, "changes", json_texts(&rollback->ways[way].changes));
        json_add(list, json);
    }
    print_json(arena, JSON_PACK("{so so so so}", "product", json_text(str_of(report->product)),
                                "restore", restore_json(report), "obstacles",
                                json_texts(&rollback->obstacles), "ways", list));
}
