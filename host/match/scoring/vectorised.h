/* Builds a function a second time for newer processors. Sums keep their order, so the two builds
 * give the same result. */
#pragma once

#include <glib.h>

#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) &&                            \
    !defined(__SANITIZE_THREAD__)
#define VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define VECTORISED
#endif

typedef float Lanes __attribute__((vector_size(32), aligned(4), may_alias));

enum { LANES = sizeof(Lanes) / sizeof(float) };
