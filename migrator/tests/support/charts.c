#include "support/charts.h"

#include "base/buf.h"

int test_chart_open(struct chart *out, const char *file, const struct chart_options *options)
{
    const char *path = str_copy(test_arena, str_of(getenv("PATH"))).ptr;
    setenv("PATH", "", 1);
    test_diags->list.count = 0;
    int status = chart_read_file(out, test_arena, file,
                                 options ? options : &(struct chart_options){0}, test_diags);
    setenv("PATH", path, 1);
    return status;
}

int test_chart_read(struct chart *out, struct str template, const char *values,
                    const struct chart_options *options)
{
    test_write("chart/values.yaml", str_of(values));
    return test_chart_open(out, test_write("chart/templates/" CHART_FILE_NAME, template), options);
}

struct str test_chart_text(const struct chart *chart)
{
    struct buf text = {test_arena};
    VEC_EACH (const struct chart_entry, entry, &chart->entries) {
        const char *key = kinds[entry->rule.kind].data_key;
        buf_printf(&text, "%u %.*s %.*s", entry->rule.loc.line, (int)strcspn(key, "-"), key,
                   STR_ARG(entry->rule.text));
        VEC_EACH (const struct switch_test, test, &entry->tests)
            buf_printf(&text, "%s%s%.*s", test == entry->tests.items ? " if " : ",",
                       test->wanted ? "" : "!",
                       STR_ARG(chart->switches.items[test->switch_index].name));
        buf_puts(&text, entry->active ? "" : " off");
        if (entry->pin != PIN_NONE && entry->pin != PIN_CONDITION)
            buf_printf(&text, " %s", pin_name(entry->pin));
        buf_putc(&text, '\n');
    }
    return buf_str(&text);
}
