/* The memory behind a large buffer. NVIDIA's ordinary buffers are up to 300 times slower at random
 * access from 256 MiB on, and those of the other two sources are not. */
#pragma once

#include <epoxy/gl.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    LBVH_LARGE_PAGE_BYTES = 2 << 20
};

/* The best first. */
typedef enum {
    LBVH_PAGES_IMPORTED, /* from libcuda, at once */
    LBVH_PAGES_SPARSE,   /* committed whole, in a time that grows with the square of the size */
    LBVH_PAGES_ORDINARY,
} LbvhPageSource;

/* Gives `buffer` its storage. Unless that is ordinary, `bytes` is a multiple of the large page.
 * Returns false if the source is not to be had, and may also fail with a GL error. */
bool lbvh_pages_attach(GLuint buffer, uint64_t bytes, LbvhPageSource source);
