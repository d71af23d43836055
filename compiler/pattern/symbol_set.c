#include "pattern/symbol_set.h"

void symbol_set_add(struct symbol_set *set, uint32_t first, uint32_t last)
{
    VEC_PUSH(set->arena, &set->ranges, (struct symbol_range){first, last});
}

void symbol_set_add_all(struct symbol_set *set, const struct symbol_set *other)
{
    VEC_EACH (const struct symbol_range, range, &other->ranges)
        symbol_set_add(set, range->first, range->last);
}

static int compare_ranges(const void *left, const void *right)
{
    const struct symbol_range *a = left, *b = right;
    return COMPARE(a->first, b->first);
}

void symbol_set_sort(struct symbol_set *set)
{
    VEC_SORT(&set->ranges, compare_ranges);
    struct symbol_range *ranges = set->ranges.items;
    size_t kept = 0;
    for (size_t i = 0; i < set->ranges.count; i++) {
        if (!kept || ranges[i].first > ranges[kept - 1].last + 1)
            ranges[kept++] = ranges[i];
        else if (ranges[i].last > ranges[kept - 1].last)
            ranges[kept - 1].last = ranges[i].last;
    }
    set->ranges.count = kept;
}

void symbol_set_negate(struct symbol_set *set)
{
    symbol_set_sort(set);
    uint32_t next = 0;
    size_t gap_count = 0;
    for (size_t i = 0; i < set->ranges.count; i++) {
        struct symbol_range range = set->ranges.items[i];
        if (range.first > next)
            set->ranges.items[gap_count++] = (struct symbol_range){next, range.first - 1};
        next = range.last + 1;
    }
    set->ranges.count = gap_count;
    if (next <= UTF8_MAX)
        symbol_set_add(set, next, UTF8_MAX);
}

static int compare_with_range(const void *key, const void *item)
{
    uint32_t symbol = *(const uint32_t *)key;
    const struct symbol_range *range = item;
    return (symbol > range->last) - (symbol < range->first);
}

bool symbol_ranges_hold(const struct symbol_range *ranges, size_t count, uint32_t symbol)
{
    return count && bsearch(&symbol, ranges, count, sizeof *ranges, compare_with_range);
}
