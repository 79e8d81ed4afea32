#include "gpu/texels.h"

#include <string.h>

#define SUFFIX "Texels"

enum {
    TEXEL_BYTES = 16
};

void lbvh_texels_add(LbvhTexels *texels, GLuint program, const char *sampler, GLint location)
{
    if (texels->count == LBVH_MAX_TEXEL_VIEWS || !g_str_has_suffix(sampler, SUFFIX))
        return;
    g_autofree char *name = g_strndup(sampler, strlen(sampler) - strlen(SUFFIX));
    glProgramUniform1i(program, location, texels->count);
    texels->buffer_names[texels->count++] = g_intern_string(name);
}

void lbvh_texels_bind(LbvhTexels *texels, GLsizei unit, const LbvhBuffer *buffer)
{
    uint32_t most = buffer->gpu->info.max_texels;
    uint64_t bytes = lbvh_buffer_bound_bytes(buffer);
    if (bytes / TEXEL_BYTES > most)
        lbvh_gpu_fault(buffer->gpu, LBVH_ERROR_LIMIT,
                       "buffer %s has %" G_GUINT64_FORMAT
                       " texels, but this device's GL_MAX_TEXTURE_BUFFER_SIZE is %u",
                       texels->buffer_names[unit], bytes / TEXEL_BYTES, most);
    if (!texels->textures[unit])
        glCreateTextures(GL_TEXTURE_BUFFER, 1, &texels->textures[unit]);
    glTextureBufferRange(texels->textures[unit], GL_RGBA32UI, buffer->id, (GLintptr)buffer->offset,
                         (GLsizeiptr)bytes);
}

void lbvh_texels_clear(LbvhTexels *texels)
{
    glDeleteTextures(texels->count, texels->textures);
}
