/* The values and assumptions that a user gives. They are the chart's own, unless they stand beside
 * its section in an umbrella's values:
 *
 *     mesh: true                 etcd-sync: {mesh: true}     the chart's own
 *                                global: {region: east}      everyone's
 *                                redis: {replicas: 3}        the umbrella's */
#pragma once

#include "render/context.h"

/* Sets the context's given, outer and assumptions from its options. */
int given_load(struct chart_context *context, struct diags *diags);

/* The call with which the top chart hands down the values given and assumed. */
struct helm_call given_for_top(const struct chart_context *context);
