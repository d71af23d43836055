#include "cli/json_report.h"

#include "cli/terminal.h"

void print_json(struct arena *arena, json_t *json)
{
    print_bytes(json_finish(arena, json, JSON_ONE_LINE));
}

json_t *json_text_if_known(struct str text)
{
    return text.ptr ? json_text(text) : json_null();
}

json_t *json_location(struct location loc)
{
    return JSON_PACK("{so so so}", "file", json_text_if_known(str_of(loc.file)), "line",
                     loc.line ? json_count(loc.line) : json_null(), "column",
                     loc.line ? json_count(loc.column ? loc.column : 1) : json_null());
}

json_t *json_rule(const struct verdict *verdict)
{
    if (!verdict->rule)
        return JSON_PACK("{sn sn sn}", "source", "dataKey", "rule");
    return JSON_PACK("{so ss so}", "source", json_text(verdict->layer->id), "dataKey",
                     kinds[verdict->rule->kind].data_key, "rule", json_text(verdict->rule->text));
}

json_t *json_verdict(const struct verdict *verdict)
{
    return json_put_all(JSON_PACK("{ss}", "action", action_name(verdict->action)),
                        json_rule(verdict));
}

json_t *json_diags(const struct diags *diags)
{
    json_t *list = JSON_PACK("[]");
    VEC_EACH (const struct diag, diag, &diags->list) {
        json_t *json =
            json_put_all(json_location(diag->loc),
                         JSON_PACK("{ss ss so}", "severity", severity_name(diag->severity), "code",
                                   diag->code, "message", json_text(diag->message)));
        if (diag->fix.len)
            json_put(json, "fix", json_text(diag->fix));
        if (diag->witness.ptr)
            json_put_bytes(json, "key", diag->witness);
        json_add(list, json);
    }
    return list;
}
