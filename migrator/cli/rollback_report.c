#include "cli/rollback_report.h"

#include "base/escape.h"
#include "cli/json_output.h"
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

bool rollback_is_ready(const struct rollback *rollback, enum way way)
{
    return !rollback->obstacles.count && rollback->ways[way].proof.result == PROOF_SAME;
}

static void print_proof(const struct rollout_proof *proof, const char *proved)
{
    if (proof->result == PROOF_SAME)
        remark("Proved: %s", proved);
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
        print_proof(&rollback->restore,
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

static void print_upgrade(struct arena *arena, const struct rollback *rollback)
{
    remark("Step 2. Upgrade every site to a chart that has the rules.");
    if (rollback->sites_behind.count)
        remark("Without them now: %s", str_join(arena, &rollback->sites_behind, ", ").ptr);
    if (rollback->sites_behind.count && !rollback->missing.count)
        print_proof(&rollback->restore, "while the ConfigMaps are applied, this changes nothing.");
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
    print_proof(&rollback->ways[way].proof,
                rollback->obstacles.count ? "once the baseline has the rules, this changes nothing."
                                          : "this changes nothing.");
    if (!rollback->ways[way].commands.count)
        remark("No site has them, so there is nothing to do.");
    VEC_EACH (const struct str, command, &rollback->ways[way].commands)
        print_line(stdout, COLOUR_NONE, "%s%s", is_due ? "" : "#   ", command->ptr);
}

void print_rollback_script(struct arena *arena, const struct rollback_report *report)
{
    const struct rollback *rollback = report->rollback;
    remark("Roll back %s. This is a script for sh; what is not safe to do now is a comment.",
           report->product);
    puts("set -e\n");
    if (rollback->edited) {
        remark("The ConfigMaps were edited since the plan. To undo just those edits:");
        remark("  %s", report->undo_command.ptr);
        putchar('\n');
    }
    print_restore(report);
    print_upgrade(arena, rollback);

    remark("Step 3. On every site, take the ConfigMaps back in one of three ways.");
    VEC_EACH (const struct str, obstacle, &rollback->obstacles)
        remark("NOT YET: %s.", obstacle->ptr);
    if (rollback->obstacles.count)
        remark("See to that, then run rollback again with fresh dumps.");
    for (enum way way = 0; way < WAY_COUNT; way++)
        print_way(report, way);
}

static void put_proof(struct buf *out, const struct rollout_proof *proof)
{
    static const char *const results[] = {
        [PROOF_UNDECIDED] = "unknown", [PROOF_SAME] = "same", [PROOF_DIFFERENT] = "different"};
    json_put_text(out, "result", str_of(results[proof->result]));
    json_put_text(out, "failure", proof->result == PROOF_SAME ? (struct str){0} : proof->failure);
}

static void put_list(struct buf *out, const char *name, const str_vec *texts)
{
    json_put(out, "\"%s\":[", name);
    VEC_EACH (const struct str, text, texts) {
        json_put_comma(out);
        escape_quoted(out, *text);
    }
    buf_putc(out, ']');
}

static void put_restore(struct buf *out, const struct rollback_report *report)
{
    json_put(out, "\"restore\":{\"rules\":[");
    VEC_EACH (const struct rule, rule, &report->rollback->missing) {
        json_put(out, "{");
        json_put_text(out, "dataKey", str_of(kinds[rule->kind].data_key));
        json_put_text(out, "rule", rule->text);
        buf_putc(out, '}');
    }
    buf_putc(out, ']');
    put_proof(out, &report->rollback->restore);
    json_put_text(out, "patch", report->patch.len ? report->patch : (struct str){0});
    put_list(out, "sitesBehind", &report->rollback->sites_behind);
    buf_putc(out, '}');
}

void print_rollback_json(struct arena *arena, const struct rollback_report *report)
{
    const struct rollback *rollback = report->rollback;
    struct buf out = {arena};
    buf_putc(&out, '{');
    json_put_text(&out, "product", str_of(report->product));
    put_restore(&out, report);
    put_list(&out, "obstacles", &rollback->obstacles);
    json_put(&out, "\"ways\":[");
    for (enum way way = 0; way < WAY_COUNT; way++) {
        json_put(&out, "{\"ready\":%s", rollback_is_ready(rollback, way) ? "true" : "false");
        json_put_text(&out, "way", str_of(way_name(way)));
        put_proof(&out, &rollback->ways[way].proof);
        json_put_text(&out, "caveat", str_of(ways[way].caveat));
        put_list(&out, "commands", &rollback->ways[way].commands);
        buf_putc(&out, '}');
    }
    buf_puts(&out, "]}");
    puts(buf_str(&out).ptr);
}
