#include "cli/proof_options.h"

#include "prove/budget.h"

#define TEXT_OF(number) #number
#define DIGITS_OF(macro) TEXT_OF(macro)

const struct option proof_options[] = {
    {"budget", "STEPS",
     "work allowed for each question of a proof (default " DIGITS_OF(DEFAULT_BUDGET) ")"},
    {0},
};

int load_budget(uint64_t *budget, const struct invocation *run)
{
    int64_t steps = DEFAULT_BUDGET;
    int status = option_number(&steps, run, "budget");
    *budget = (uint64_t)steps;
    return status;
}
