extern "C" {
#include "re2_set.h"
}

#include <algorithm>
#include <re2/set.h>
#include <vector>

namespace
{

RE2::Options generous_options()
{
    RE2::Options options(RE2::Latin1);
    options.set_max_mem(int64_t{2} << 30); // so that its lazy DFA never has to start over
    return options;
}

struct RankedSet {
    RE2::Set set;
    std::vector<uint32_t> ranks;

    explicit RankedSet(RE2::Anchor anchor) : set(generous_options(), anchor)
    {
    }
};

} // namespace

struct re2_set {
    RankedSet parts[2] = {RankedSet(RE2::ANCHOR_START), RankedSet(RE2::UNANCHORED)};
    std::vector<int> matches;
};

re2_set *re2_set_create(const workload *workload)
{
    auto *sets = new re2_set;
    for (uint32_t rank = 0; rank < workload->rule_count; rank++) {
        const char *expression = rule_expression(&workload->rules[rank], false);
        bool anchored = expression[0] == '^';
        RankedSet &part = sets->parts[anchored ? 0 : 1];
        if (part.set.Add(expression + anchored, nullptr) < 0)
            die("RE2 refuses %s", expression);
        part.ranks.push_back(rank);
    }
    for (RankedSet &part : sets->parts)
        if (!part.set.Compile())
            die("RE2 cannot compile");
    return sets;
}

uint32_t re2_set_rank(re2_set *sets, line key)
{
    uint32_t lowest = NO_RANK;
    for (const RankedSet &part : sets->parts)
        if (part.set.Match({key.text, key.len}, &sets->matches))
            for (int match : sets->matches)
                lowest = std::min(lowest, part.ranks[match]);
    return lowest;
}
