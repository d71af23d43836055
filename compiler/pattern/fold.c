/* The cases of one letter form a cycle, its orbit; the table gives each character's successor. */
#include "pattern/fold.h"

struct fold_run {
    uint32_t first, last;
    int32_t delta; /* to the successor; 0 in a run of adjacent pairs, such as Ā ā Ă ă */
};

#include "pattern/unicode/folds.inc"

/* The first run that does not end before the symbol. */
static size_t find_run(uint32_t symbol)
{
    size_t low = 0, high = COUNT_OF(fold_runs);
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (fold_runs[middle].last < symbol)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* For a symbol that is in the table. */
static uint32_t successor(uint32_t symbol)
{
    const struct fold_run *run = &fold_runs[find_run(symbol)];
    return run->delta ? symbol + run->delta : run->first + ((symbol - run->first) ^ 1);
}

static void fold_range(struct symbol_set *set, struct symbol_range range)
{
    for (size_t i = find_run(range.first);
         i < COUNT_OF(fold_runs) && fold_runs[i].first <= range.last; i++) {
        uint32_t first = fold_runs[i].first > range.first ? fold_runs[i].first : range.first;
        for (uint32_t symbol = first; symbol <= fold_runs[i].last && symbol <= range.last; symbol++)
            for (uint32_t other = successor(symbol); other != symbol; other = successor(other))
                if (other < range.first || other > range.last)
                    symbol_set_add(set, other, other);
    }
}

void fold_set(struct symbol_set *set)
{
    symbol_set_sort(set);
    for (size_t i = 0, count = set->ranges.count; i < count; i++)
        fold_range(set, set->ranges.items[i]);
}
