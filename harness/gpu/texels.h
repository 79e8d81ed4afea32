/* A kernel's views of buffers as textures. The sampler `usamplerBuffer NAMETexels` shows the buffer
 * NAME, in texels of 16 bytes, as it was at the last lbvh_gpu_finish. */
#pragma once

#include "gpu/context.h"

enum {
    LBVH_MAX_TEXEL_VIEWS = 8
};

typedef struct {
    GLsizei count;
    const char *buffer_names[LBVH_MAX_TEXEL_VIEWS]; /* interned, by texture unit */
    GLuint textures[LBVH_MAX_TEXEL_VIEWS];          /* 0 until bound */
} LbvhTexels;

/* Gives a sampler of `program` the next texture unit. */
void lbvh_texels_add(LbvhTexels *texels, GLuint program, const char *sampler, GLint location);

void lbvh_texels_bind(LbvhTexels *texels, GLsizei unit, const LbvhBuffer *buffer);
void lbvh_texels_clear(LbvhTexels *texels);
