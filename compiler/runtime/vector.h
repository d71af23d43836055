/* The inner loops that have a version for AVX2. sr_snapshot.use_vectors says if they may be called;
 * each has a portable twin beside its caller. */
#pragma once

#include "handle.h"

#ifdef __x86_64__
#define VECTORS_COMPILED 1

enum { VECTOR_LEN = MARK_OVERREAD };

/* The number of equal bytes at the start of a and b, up to len, which is at least VECTOR_LEN. */
size_t sr_vector_common_len(const uint8_t *a, const uint8_t *b, size_t len);

/* An offset before which the prefilter allows no match to start; SIZE_MAX if it allows none. The
 * key has at least VECTOR_LEN + PREFILTER_WIDTH - 1 bytes. */
size_t sr_vector_prefilter(const uint8_t *prefilter, struct bytes key);
#endif

bool sr_vectors_available(void);
