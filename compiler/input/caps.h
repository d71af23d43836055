/* How much input we take. Each is far above real use; docs/input.md lists them. */
#pragma once

#include "base/diag.h"

#define LIMIT_FILE_LEN ((size_t)1 << 30)   /* dumps of etcd have no limit */
#define LIMIT_TOKEN_LEN ((size_t)32 << 20) /* one scalar, or one line of a key list */
#define LIMIT_DEPTH 100
#define LIMIT_NODE_COUNT 1000000 /* held at once: one document, or one item of a List */
/* What the aliases of one file may stand for, in all. */
#define LIMIT_ALIAS_NODE_COUNT 1000000
#define LIMIT_ALIAS_LEN ((size_t)32 << 20)
#define LIMIT_RULE_LEN 65536
#define LIMIT_RULE_COUNT 2000000

/* Each records the error and gives -1. */
int refuse_nesting(struct diags *diags, struct location loc);
int refuse_rule_count(struct diags *diags, struct location loc);
