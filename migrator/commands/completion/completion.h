/* Completion scripts, written from the command table. */
#pragma once

#include "base/buf.h"

void completion_bash(struct buf *out);
void completion_zsh(struct buf *out);
