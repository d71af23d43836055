/* Text for people. Everything printed through here is escaped, so users' text cannot move the
 * cursor or forge a line. */
#pragma once

#include "base/diag.h"

#include <stdio.h>

enum colour { COLOUR_NONE, COLOUR_BOLD, COLOUR_DIM, COLOUR_RED, COLOUR_GREEN, COLOUR_YELLOW };

/* Colour appears only on a terminal, and never with NO_COLOR. */
void print_text(FILE *stream, enum colour colour, const char *format, ...) PRINTF_LIKE(3);

/* The same, followed by a line break. */
void print_line(FILE *stream, enum colour colour, const char *format, ...) PRINTF_LIKE(3);

/* To stdout, unescaped: for a patch, or for text that is escaped already. */
void print_bytes(struct str bytes);

/* Prints to stderr and empties the list. */
void print_diags(struct diags *diags);
