/* One key's way through the layers, as text or JSON. */
#pragma once

#include "evaluate/explanation.h"
#include "json/build.h"

void print_explanation_text(struct arena *arena, const struct explanation *explanation);
json_t *explanation_json(const struct explanation *explanation);
