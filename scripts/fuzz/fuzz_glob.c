#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    check_pattern(KIND_SYNC_GLOB, fuzz_input(data, size));
    return 0;
}
