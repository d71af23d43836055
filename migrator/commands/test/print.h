/* The results of test, as text, JSON or JUnit XML. */
#pragma once

#include "load/decide.h"

void print_tests_text(struct arena *arena, const struct test_report *report);
void print_tests_json(struct diags *diags, const struct test_report *report);
void print_tests_junit(struct diags *diags, const struct test_report *report);
