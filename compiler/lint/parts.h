/* Asks about a crowded region a part at a time.
 *
 * To ask what becomes of each of a region's rules costs the square of their number, or the cube.
 * But a rule's fate hangs on few of the others. So the region is cut by values into batches
 * (batches.h), and by keys into the families of its patterns (families.h) and the rest. A part is
 * a region like any other, and its witnesses are real. Its formulas may hold outside it too, so
 * only a witness counts as an answer. */
#pragma once

#include "prove/region.h"

struct part_question {
    /* Looks at the region or a part before it is prepared, and may drop matches that cannot change
     * the answer. False if there is nothing to ask. */
    bool (*is_open)(struct region *region, void *context);
    bool (*ask)(struct region *region, void *context); /* false ends the asking */
    void *context;
};

/* The region must not be prepared, nor its rules have conditions. It stops at a part whose budget
 * runs out, which leaves the budget exhausted. False if ask() was. */
bool region_ask_in_parts(struct region *region, const struct part_question *question);
