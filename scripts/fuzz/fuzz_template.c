/* Any text as the example chart's template. If it can be read, then cutting lines out of it must
 * leave exactly the others. */
#include "fuzz.h"

#include "plan/verify.h"

static void cut_some(struct arena *arena, const struct chart *chart, uint64_t choices)
{
    struct rollout_product product = {0};
    for (size_t i = 0; i < chart->entries.count; i++)
        if (chart->entries.items[i].portable && choices >> i % 64 & 1)
            VEC_PUSH(arena, &product.entries, i);
    struct rollout rollout = {chart, {&product, 1}};
    struct diags diags = {arena};
    struct chart cleaned;
    int status = verify_cut(&cleaned, arena, &rollout, &diags);
    VEC_EACH (const struct diag, diag, &diags.list)
        if (status < 0)
            fprintf(stderr, "line %u: %s\n", diag->loc.line, diag->message.ptr);
    expect(status == 0);
}

/* The example, with a list to range over and a switch whose lines can move. */
static void read_example(struct chart *out, struct arena *arena)
{
    struct chart_options options = {0};
    setenv("PATH", "", 1); /* Helm would be run for each input */
    VEC_PUSH(arena, &options.sets, STR("extraIgnorePrefixes={/a,/b}"));
    VEC_PUSH(arena, &options.assumptions, STR("devops.enabled=true"));
    expect(chart_read_file(out, arena, SOURCE_DIR "/testdata/example/chart", &options,
                           &(struct diags){arena}) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct arena lasting;
    static struct chart example;
    if (!example.context)
        read_example(&example, &lasting);

    struct arena arena = {0};
    struct diags diags = {&arena};
    struct str input = fuzz_input(data, size);
    struct chart chart;
    if (chart_reread(&chart, &arena, &example, input, &diags) == 0) {
        cut_some(&arena, &chart, str_hash(input));
        cut_some(&arena, &chart, UINT64_MAX);
    } else {
        expect(diag_count(&diags, SEVERITY_ERROR) > 0);
    }
    arena_release(&arena);
    return 0;
}
