#include "lint/key_hint.h"

#include "lint/checks.h"

void lint_hint_for_key(struct str key, struct diags *diags)
{
    struct arena scratch = {0};
    struct lint lint = {.input = &(struct lint_input){0}, .scratch = &scratch, .diags = diags};
    struct lint_line line = {.rule = {.kind = KIND_SYNC_EQUAL, .text = key, .key = key}};
    if (lint_path(&lint, &line))
        VEC_LAST(&diags->list)->severity = SEVERITY_NOTE;
    arena_release(&scratch);
}
