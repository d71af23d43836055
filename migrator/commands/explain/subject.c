#include "commands/explain/subject.h"

#include "base/escape.h"
#include "cli/json_report.h"
#include "cli/terminal.h"

static const struct {
    const char *name, *text;
} states[] = {
    [OBJECT_UNREADABLE] = {"unreadable",
                           "not known, since the value is no object that can be read"},
    [OBJECT_NO_VALUE] = {"absent", "not known, since the dump has no value"},
    [OBJECT_ENCRYPTED] = {"encrypted", "not known, since the value is encrypted"},
    [OBJECT_READ] = {"read", "none"},
};

static void print_owner(struct arena *arena, const struct subject_owner *owner)
{
    const struct verdict *verdict = &owner->verdict;
    print_text(stdout, COLOUR_NONE, "  %.*s %.*s: ", STR_ARG(owner->reference.kind),
               STR_ARG(owner->reference.name));
    if (!owner->in_backup)
        print_line(stdout, COLOUR_YELLOW, "not in the backup");
    else if (verdict->action == ACTION_UNKNOWN)
        print_line(stdout, COLOUR_YELLOW, "unknown, since it depends on the value");
    else if (!verdict->rule)
        print_line(stdout, COLOUR_YELLOW, "ignore, since no layer concludes");
    else
        print_line(stdout, verdict->action == ACTION_SYNC ? COLOUR_GREEN : COLOUR_YELLOW,
                   "%s, by %.*s in %s", action_name(verdict->action), STR_ARG(verdict->rule->text),
                   verdict->rule->loc.file ? location_text(arena, verdict->rule->loc).ptr
                                           : verdict->layer->id.ptr);
    if (owner->key.len)
        print_line(stdout, COLOUR_DIM, "    %s", escaped(arena, escape_terminal, owner->key));
}

void print_subject_text(struct arena *arena, const struct explain_report *report)
{
    const struct subject *subject = &report->subject;
    if (!report->backup)
        return;
    putchar('\n');
    if (!subject->owners.count)
        print_line(stdout, COLOUR_BOLD, "Owners: %s", states[subject->state].text);
    else
        print_line(stdout, COLOUR_BOLD, "Owners:");
    VEC_EACH (const struct subject_owner, owner, &subject->owners)
        print_owner(arena, owner);
    if (subject->orphaned)
        print_line(
            stdout, COLOUR_RED,
            "It is orphaned: the standby's collector would delete it. See 'syncrules audit'.");
}

json_t *subject_json(const struct explain_report *report)
{
    const struct subject *subject = &report->subject;
    if (!report->backup)
        return JSON_PACK("{}");
    json_t *owners = JSON_PACK("[]");
    VEC_EACH (const struct subject_owner, owner, &subject->owners) {
        const struct owner_reference *reference = &owner->reference;
        json_t *json =
            JSON_PACK("{so so so so so sb}", "apiVersion", json_text(reference->api_version),
                      "kind", json_text(reference->kind), "name", json_text(reference->name), "uid",
                      json_text(reference->uid), "key", json_text_or_null(owner->key), "inBackup",
                      owner->in_backup);
        json_add(owners, json_put_all(json, json_verdict(&owner->verdict)));
    }
    return JSON_PACK("{ss so sb}", "object", states[subject->state].name, "owners", owners,
                     "orphaned", subject->orphaned);
}
