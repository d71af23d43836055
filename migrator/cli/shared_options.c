#include "cli/shared_options.h"

#include "owners/products.h"

#define TEXT_OF(number) #number
#define DIGITS_OF(macro) TEXT_OF(macro)

const struct option baseline_options[] = {
    {"repo", "PATH", "the chart's git repository, a path or a file:// URL (default: .)"},
    {"rev", "REV", "the revision to read (default: HEAD)"},
    {"path", "PATH", "the chart file, or its folder, in the repository (default: search it)"},
    {0},
};

/* clang-format off */
#define VALUE_ROWS \
    {"values", "FILE", "values over the chart's own, as in Helm", 'f', .repeatable = true}, \
    {"set", "KEY=VALUE", "a value over those, as in Helm", .repeatable = true}, \
    {"set-string", "KEY=VALUE", "like --set, but the value is always a string", \
     .repeatable = true}
#define SETTING_ROWS \
    {"products", "FILE", "the products, sites and settings (default: ./" PRODUCTS_FILE ")"}, \
    {"accept", "CODE", "go on in spite of that risk; 'syncrules help codes' lists them", \
     .repeatable = true}
/* clang-format on */

const struct option chart_options[] = {
    {"namespace", "NS", "the Helm release's namespace (default: " BASELINE_NAMESPACE ")", 'n'},
    VALUE_ROWS,
    {"assume", "KEY=VALUE", "fix a switch or a value, which frees the lines under it to move",
     .repeatable = true},
    {"rendered", "FILE", "the output of 'helm template', to read where Helm cannot be run"},
    {0},
};

/* clang-format off */
#define SOURCE_ROWS \
    {"baseline", "NS/NAME", \
     "the ConfigMap that is a source without the label (default " BASELINE_NAMESPACE \
     "/" BASELINE_NAME ")"}, \
    {"kvs-separator", "TEXT", "what parts key and value in a kvs rule (default: spaces or tabs)"}, \
    {"kvs-opaque", NULL, "do not parse kvs rules: take each as an unknown test on the event", \
     .excludes = "kvs-separator"}, \
    {"skip-rejected", NULL, "leave a rejected source out, with a warning"}, \
    SETTING_ROWS, \
    {"strict", NULL, "end with status 1 on warnings too"}
#define SITE_ROWS \
    {"cluster", "[NAME=]DUMP", \
     "every ConfigMap of one site, with its name in products.yaml; repeat it for each site", \
     .repeatable = true}, \
    {"previous", "FILE", \
     "a site's last snapshot.json, for sources that are not accepted; one for all sites, or one " \
     "for each --cluster", .repeatable = true}
/* clang-format on */

const struct option source_options[] = {
    SOURCE_ROWS,
    {"previous", "FILE",
     "the last snapshot.json: a rejected source keeps the version that it has there"},
    {0},
};

const struct option site_options[] = {
    SITE_ROWS,
    SOURCE_ROWS,
    {0},
};

const struct option reading_options[] = {
    {"reading", "A,B",
     "switch on other readings of the contract: equal-is-final, narrow-exemption, "
     "filter-concludes, glob-crosses-slash"},
    {0},
};

const struct option rollout_options[] = {
    {"plan", "OUT", "the folder that migrate wrote", .required = true},
    SITE_ROWS,
    {"baseline", "NS/NAME", "the baseline, which must be the plan's"},
    {"kvs-separator", "TEXT", "the kvs separator, which must be the plan's"},
    {"kvs-opaque", NULL, "do not parse kvs rules, if the plan did not",
     .excludes = "kvs-separator"},
    {"namespace", "NS", "the Helm release's namespace, which must be the plan's", 'n'},
    SETTING_ROWS,
    {0},
};

const struct option chart_change_options[] = {
    {"repo", "PATH", "the chart's git repository, a path or a file:// URL (default: .)"},
    {"rev", "REV", "the revision that holds the chart as it is now (default: HEAD)"},
    {"path", "PATH", "the chart file, or its folder, in the repository (default: the plan's)"},
    {"rendered", "FILE", "the output of 'helm template', for a template that needs Helm"},
    VALUE_ROWS,
    {"branch", "NAME", "commit the change to the chart on this new branch, not as a patch"},
    {0},
};

const struct option decider_options[] = {
    {"rules", "SOURCE", "the rules to decide by", .repeatable = true},
    {"snapshot", "FILE", "a snapshot.bin or snapshot.json to decide by, instead"},
    {0},
};

const struct option coverage_options[] = {
    {"coverage", NULL, "also list the rules that decided no key"},
    {0},
};

const struct option proof_options[] = {
    {"budget", "STEPS",
     "work allowed for each question of a proof (default " DIGITS_OF(DEFAULT_BUDGET) ")"},
    {0},
};

const struct option language_options[] = {
    {"lang", "en|zh", "the language of the pages that are written: English (default) or Chinese"},
    {0},
};

static size_t count_stdin(const struct invocation *run)
{
    size_t count = 0;
    VEC_EACH (const char *const, operand, &run->operands)
        count += strcmp(*operand, "-") == 0;
    VEC_EACH (const struct given_option, given, &run->options)
        count +=
            strcmp(given->value, "-") == 0 && strcmp(given->option->name, "kvs-separator") != 0;
    return count;
}

const char *file_operand(const struct invocation *run)
{
    return run->operands.count ? run->operands.items[0] : NULL;
}

struct input_options input_options_of(const struct invocation *run)
{
    const struct products *products = run->products;
    return (struct input_options){
        .baseline = option_value(run, "baseline"),
        .kvs_separator =
            option_given(run, "kvs-opaque") ? KVS_OPAQUE : option_value(run, "kvs-separator"),
        .previous = option_value(run, "previous"),
        .reading = option_given(run, "reading") || !products || !products->reading.len
                       ? option_value(run, "reading")
                       : products->reading.ptr,
        .products = products,
        .skip_rejected = option_given(run, "skip-rejected"),
        .accepted = risks_among(str_join(run->arena, &run->accepted, ",")),
        .repo = option_value(run, "repo"),
        .rev = option_value(run, "rev"),
        .path = option_value(run, "path"),
        .release_ns = option_value(run, "namespace"),
        .rendering_file = option_value(run, "rendered"),
        .ns_is_shared = option_given(run, "with"),
        .values = run->values,
        .sets = option_values(run, "set"),
        .set_strings = option_values(run, "set-string"),
        .assumptions = option_values(run, "assume"),
        .stdin_count = count_stdin(run),
    };
}

struct dump_request dump_request_of(const struct invocation *run)
{
    return (struct dump_request){option_values(run, "cluster"), option_values(run, "previous")};
}

struct decider_request decider_request_of(const struct invocation *run)
{
    return (struct decider_request){.input = input_options_of(run),
                                    .rules = option_values(run, "rules"),
                                    .snapshot = option_value(run, "snapshot"),
                                    .command = run->command->name};
}

int rollout_request_of(struct rollout_request *out, const struct invocation *run)
{
    *out = (struct rollout_request){
        .input = input_options_of(run),
        .file = file_operand(run),
        .branch = option_value(run, "branch"),
        .plan = option_value(run, "plan"),

        .products = option_values(run, "product"),
        .dumps = dump_request_of(run),
    };
    return option_budget(&out->budget, run);
}

int option_budget(uint64_t *budget, const struct invocation *run)
{
    int64_t steps = DEFAULT_BUDGET;
    int status = option_number(&steps, run, "budget");
    *budget = (uint64_t)steps;
    return status;
}
