/* Device memory from NVIDIA's libcuda, for OpenGL to import. No CUDA context is made. */
#pragma once

#include <stdint.h>

/* A file descriptor that holds `bytes`, a multiple of 2 MiB, on the GPU of that 16-byte UUID. The
 * caller owns it. -1 if the library, the GPU or the memory is not to be had. */
int lbvh_exported_memory_new(const uint8_t *uuid, uint64_t bytes);
