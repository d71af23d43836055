/* The file that an API server is given as --encryption-provider-config. */
#pragma once

#include "base/diag.h"
#include "kube/keyring.h"

/* Messages call the file path, and never quote a secret. */
int encryption_config_parse(struct keyring *out, struct arena *arena, struct str bytes,
                            const char *path, struct diags *diags);
