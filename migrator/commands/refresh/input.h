/* From a refresh's arguments to the layers before the edit and after it. */
#pragma once

#include "commands/refresh/faults.h"
#include "load/request.h"

struct refresh_request {
    struct input_options input;
    argument_vec sources; /* whose files may be patched; none for every product's */
    argument_vec with;    /* whose files may not */
    const char *from, *to;
    bool write, branches;
    uint64_t budget;
};

/* *input gets the options that they were read with, which include what their plans remember. */
enum exit_status edit_load(struct refresh_edit *out, struct input_options *input,
                           struct arena *arena, const struct refresh_request *request,
                           struct diags *diags);
