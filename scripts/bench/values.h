/* DELETE events, and PUTs with values of 1 to 100 KB, on a workload with values.yaml added. */
#pragma once

#include "hyperscan.h"

#include <syncrules.h>

/* Checks every verdict, then prints timings. The peer knows the workload's own rules. */
void values_measure(const sr_snapshot *snapshot, const struct hyperscan *peer);
