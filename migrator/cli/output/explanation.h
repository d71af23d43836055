/* One key's way through the layers, as text or JSON. */
#pragma once

#include "evaluate/explanation.h"

void print_explanation_text(struct arena *arena, const struct explanation *explanation);
void print_explanation_json(struct arena *arena, const struct explanation *explanation);
