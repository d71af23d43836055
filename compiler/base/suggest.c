#include "base/suggest.h"

#include <ctype.h>

enum { MAX_WORD_LEN = 80 };

static bool alike(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Insertions, deletions, replacements and swaps of neighbours; case is free. */
static size_t edit_distance(struct str a, struct str b)
{
    unsigned char cost[MAX_WORD_LEN + 1][MAX_WORD_LEN + 1] = {{0}};
    for (size_t i = 0; i <= a.len; i++) {
        for (size_t j = 0; j <= b.len; j++) {
            size_t best = i + j;
            if (i && j) {
                best = smaller(cost[i - 1][j], cost[i][j - 1]) + 1;
                best = smaller(best, cost[i - 1][j - 1] + !alike(a.ptr[i - 1], b.ptr[j - 1]));
            }
            if (i > 1 && j > 1 && alike(a.ptr[i - 1], b.ptr[j - 2]) &&
                alike(a.ptr[i - 2], b.ptr[j - 1]))
                best = smaller(best, cost[i - 2][j - 2] + 1U);
            cost[i][j] = (unsigned char)best;
        }
    }
    return cost[a.len][b.len];
}

void suggestion_offer(struct suggestion *suggestion, struct str known)
{
    if (suggestion->typed.len > MAX_WORD_LEN || known.len > MAX_WORD_LEN)
        return;
    size_t distance = edit_distance(suggestion->typed, known);
    if (distance <= (known.len + 2) / 3 &&
        (!suggestion->best.len || distance < suggestion->distance)) {
        suggestion->best = known;
        suggestion->distance = distance;
    }
}
