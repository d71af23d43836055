#include "stage/stage.h"

#include "embedded.h"
#include "phrase/phrase_json.h"
#include "stage/rows.h"

struct stored_phrase {
    struct str code, arguments, english;
};

struct stored_phrases {
    VEC(struct stored_phrase) list;
};

static const struct stage_table phrase_tables[] = {
    {.row_size = sizeof(struct stored_phrase),
     .vec_off = AT(stored_phrases, list),
     .name = "phrase",
     .columns = COLUMNS({"code", COLUMN_TEXT, AT(stored_phrase, code)},
                        {"arguments", COLUMN_OPTIONAL, AT(stored_phrase, arguments)},
                        {"english", COLUMN_TEXT, AT(stored_phrase, english)})},
    {0},
};

int stage_status(const struct stage *stage, struct diags *diags)
{
    if (!stage->failure)
        return 0;
    return diag_error(diags, NO_LOCATION, "staging-failed", "cannot stage the migration: %s",
                      stage->failure);
}

struct stage *stage_create(struct arena *arena)
{
    struct stage *stage = database_open(arena);
    database_run(stage, embedded_schema_sql);
    return stage;
}

int stage_put_claims(struct stage *stage, const struct migration *migration, struct diags *diags)
{
    database_run(stage, "PRAGMA foreign_keys = OFF; BEGIN"); /* the entries wait for their owners */
    rows_write(stage, claim_tables, migration);
    database_run(stage, "COMMIT");
    return stage_status(stage, diags);
}

int stage_put_inventory(struct stage *stage, const struct migration *migration, struct diags *diags)
{
    database_run(stage, "BEGIN");
    rows_write(stage, inventory_tables, migration);
    database_run(stage, "COMMIT");
    return stage_status(stage, diags);
}

static void write_phrases(struct stage *stage)
{
    struct arena scratch = {0};
    struct stored_phrases stored = {0};
    VEC_EACH (const struct phrase, phrase, &stage->phrases) {
        struct str line = json_finish(&scratch, phrase_arguments_json(*phrase), JSON_ONE_LINE);
        VEC_PUSH(&scratch, &stored.list,
                 (struct stored_phrase){.code = str_of(phrase->code),
                                        .arguments = str_slice(line, 0, line.len - 1),
                                        .english = phrase_text(&scratch, *phrase)});
    }
    rows_write(stage, phrase_tables, &stored);
    arena_release(&scratch);
}

int stage_put_plan(struct stage *stage, const struct migration *migration, struct diags *diags)
{
    /* The phrases are known only once the rows that refer to them have been written. Deferred
     * checks would scan those rows for each phrase, so all references are checked at the end. */
    database_run(stage, "PRAGMA foreign_keys = OFF; BEGIN");
    rows_write(stage, plan_tables, migration);
    write_phrases(stage);
    if (database_number(stage, "SELECT count(*) FROM pragma_foreign_key_check"))
        database_fail(stage, "FOREIGN KEY constraint failed");
    database_run(stage, "COMMIT; PRAGMA foreign_keys = ON");
    return stage_status(stage, diags);
}

/* One that the catalogue cannot word, such as a sentence of version 1, keeps its stored words. */
static void read_phrases(struct stage *stage)
{
    struct stored_phrases stored = {0};
    rows_read(&stored, stage, phrase_tables);
    stage->phrases.count = 0;
    VEC_EACH (const struct stored_phrase, row, &stored.list) {
        struct phrase phrase;
        if (!phrase_parse(&phrase, stage->arena, row->code.ptr, row->arguments))
            phrase = phrase_verbatim(stage->arena, row->english);
        VEC_PUSH(stage->arena, &stage->phrases, phrase);
    }
}

/* The schema's constraints vouch for every other reference. */
static void complete_entry(struct entry *entry, const struct migration *migration,
                           struct stage *stage)
{
    struct rule *rule = &entry->line.rule;
    rule->loc.file = migration->file.ptr;
    if (rule_parse(rule, stage->arena, rule->kind, rule->text, rule->loc, migration->kvs_separator,
                   &(struct diags){stage->arena}) < 0)
        database_fail(stage, "a rule is not valid");
    if (entry->moved &&
        (entry->product >= migration->products.count ||
         entry->configmap >= migration->products.items[entry->product].configmaps.count))
        database_fail(stage, "an entry moves to a ConfigMap that is not there");
}

int stage_read(struct migration *out, struct stage *stage, struct diags *diags)
{
    *out = (struct migration){.planned = database_number(stage, "SELECT count(*) FROM plan") > 0};
    rows_read(out, stage, inventory_tables);
    if (out->planned) {
        read_phrases(stage);
        rows_read(out, stage, plan_tables);
    }
    VEC_EACH (struct entry, entry, &out->entries)
        complete_entry(entry, out, stage);
    VEC_EACH (struct generated_text, each, &out->generated) {
        each->line.rule.is_stand_in = true;
        each->line.rule.loc.file = out->file.ptr;
        if (each->entries_before > out->entries.count)
            database_fail(stage, "generated text stands after the last entry");
    }
    if (!stage->failure)
        migration_list_entries(out, stage->arena);
    return stage_status(stage, diags);
}
