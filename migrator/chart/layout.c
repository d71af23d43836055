#include "chart/layout.h"

bool block_indentation_holds(const struct layout_block *block, const bool *gone)
{
    uint32_t deepest_first = 0;
    bool may_be_first = true;
    for (size_t i = 0; i < block->lines.count && !block->has_indicator; i++) {
        const struct layout_line *line = &block->lines.items[i];
        if ((gone && gone[i]) || line->indent == UNKNOWN_INDENT)
            continue;
        if (line->role != LINE_BLANK && line->indent < deepest_first)
            return false;
        if (!may_be_first)
            continue;
        if (line->starts_with_tab)
            return false;
        if (line->indent > deepest_first)
            deepest_first = line->indent;
        may_be_first = line->role == LINE_BLANK || line->conditional;
    }
    return true;
}
