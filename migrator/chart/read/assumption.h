#pragma once

#include "chart/read/reader.h"

/* Holds one --assume to the chart that was read. A misspelt switch would otherwise leave the real
 * one free without a word. */
int assumption_check(const struct reader *reader, size_t index, bool has_entries);
