/* The checks that follow the collector's. Private to this folder. */
#pragma once

#include "audit/finding.h"
#include "audit/monitor.h"
#include "audit/pair.h"

/* overwrites, terminating, owner-later, no-crd and no-namespace. */
void check_copies(struct findings *findings, struct pair *pair);

void check_encryption(struct findings *findings, struct pair *pair);

/* Missed and surplus keys: those of the two backups, and those that the monitor names. */
void check_drift(struct findings *findings, struct pair *pair,
                 const struct monitor_report *monitor);
