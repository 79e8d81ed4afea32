#include "gpu/pages.h"

#include "gpu/exported_memory.h"

#include <glib.h>

enum {
    /* Where one commitment keeps NVIDIA's driver waiting for long, all sparse buffers turn to
     * zeros. At the end of the largest buffer, this much takes 0.6 s. */
    COMMIT_BYTES = 32 << 20
};

bool lbvh_pages_are_offered(LbvhPageSource source)
{
    return source == LBVH_PAGES_ORDINARY ||
           epoxy_has_gl_extension(source == LBVH_PAGES_IMPORTED ? "GL_EXT_memory_object_fd"
                                                                : "GL_ARB_sparse_buffer");
}

static bool import(GLuint buffer, uint64_t bytes)
{
    GLubyte uuid[GL_UUID_SIZE_EXT] = {0};
    glGetUnsignedBytei_vEXT(GL_DEVICE_UUID_EXT, 0, uuid);
    int descriptor = lbvh_exported_memory_new(uuid, bytes);
    if (descriptor < 0)
        return false;
    /* The memory object takes the descriptor, and the buffer keeps the memory. */
    GLuint memory = 0;
    glCreateMemoryObjectsEXT(1, &memory);
    glImportMemoryFdEXT(memory, bytes, GL_HANDLE_TYPE_OPAQUE_FD_EXT, descriptor);
    glNamedBufferStorageMemEXT(buffer, (GLsizeiptr)bytes, memory, 0);
    glDeleteMemoryObjectsEXT(1, &memory);
    return true;
}

bool lbvh_pages_attach(GLuint buffer, uint64_t bytes, LbvhPageSource source)
{
    if (source == LBVH_PAGES_IMPORTED)
        return import(buffer, bytes);
    bool sparse = source == LBVH_PAGES_SPARSE;
    glNamedBufferStorage(buffer, (GLsizeiptr)bytes, NULL, sparse ? GL_SPARSE_STORAGE_BIT_ARB : 0);
    for (uint64_t done = 0; sparse && done < bytes; done += COMMIT_BYTES) {
        glNamedBufferPageCommitmentARB(buffer, (GLintptr)done,
                                       (GLsizeiptr)MIN(bytes - done, COMMIT_BYTES), true);
        glFinish();
    }
    return true;
}
