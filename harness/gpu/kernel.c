#include "gpu/texels.h"

#include <string.h>

enum {
    MAX_BLOCKS = 32,
    MAX_NAME = 128
};

typedef struct {
    const char *name; /* interned */
    GLint location;
    GLuint value;
} Uniform;

struct LbvhKernel {
    LbvhGpu *gpu;
    GLuint program;
    char *hash, *file;
    uint32_t group_size;
    GArray *uniforms;
    bool uniforms_changed; /* since its last dispatch */
    /* The program's blocks by binding point, as glBindBuffersRange takes them. */
    GLsizei block_count;
    const char *block_names[MAX_BLOCKS];
    bool needed[MAX_BLOCKS]; /* Mesa lists unused blocks too, and denies some that are used */
    GLuint ids[MAX_BLOCKS];
    GLintptr offsets[MAX_BLOCKS];
    GLsizeiptr sizes[MAX_BLOCKS];
    LbvhTexels texels;
};

/* For linters, and for reading what the compiler was given. */
static void dump_source(const LbvhSource *source, const char *hash)
{
    const char *folder = g_getenv("LBVH_DUMP_SHADERS");
    if (!folder)
        return;
    g_autoptr(GString) text = g_string_new(source->text->str);
    for (unsigned i = 0; i < source->paths->len; i++)
        g_string_append_printf(text, "// file %s\n", (char *)source->paths->pdata[i]);
    g_autofree char *path = g_strdup_printf("%s/%.16s.comp", folder, hash);
    g_autoptr(GError) error = NULL;
    if (!g_file_set_contents_full(path, text->str, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0666,
                                  &error))
        g_printerr("lbvh: %s\n", error->message);
}

static GLuint compile(const LbvhSource *source, const char *file, GError **error)
{
    const char *text = source->text->str;
    GLuint program = glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &text);
    GLint linked = 0, log_length = 0;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked)
        return program;

    glGetProgramiv(program, GL_INFO_LOG_LENGTH, &log_length);
    g_autofree char *log = g_malloc0((gsize)log_length + 1);
    glGetProgramInfoLog(program, log_length, NULL, log);
    glDeleteProgram(program);
    g_autofree char *explained = lbvh_source_explain(source, log);
    lbvh_fail(error, LBVH_ERROR_INPUT, "%s does not compile:\n%s", file, explained);
    return 0;
}

static GLuint resource_count(GLuint program, GLenum interface)
{
    GLint count = 0;
    glGetProgramInterfaceiv(program, interface, GL_ACTIVE_RESOURCES, &count);
    return (GLuint)count;
}

static GLint resource_property(GLuint program, GLenum interface, GLuint index, GLenum property)
{
    GLint value = 0;
    glGetProgramResourceiv(program, interface, index, 1, &property, 1, NULL, &value);
    return value;
}

static const char *resource_name(GLuint program, GLenum interface, GLuint index)
{
    char name[MAX_NAME] = "";
    glGetProgramResourceName(program, interface, index, sizeof name, NULL, name);
    return g_intern_string(name);
}

static void find_resources(LbvhKernel *kernel)
{
    GLuint program = kernel->program;
    const GLenum block = GL_SHADER_STORAGE_BLOCK;
    for (GLuint i = 0; i < resource_count(program, block) && kernel->block_count < MAX_BLOCKS;
         i++) {
        glShaderStorageBlockBinding(program, i, i);
        kernel->needed[i] = resource_property(program, block, i, GL_REFERENCED_BY_COMPUTE_SHADER);
        kernel->sizes[i] = 1; /* checked even where there is no buffer */
        kernel->block_names[kernel->block_count++] = resource_name(program, block, i);
    }
    for (GLuint i = 0; i < resource_count(program, GL_UNIFORM); i++) {
        Uniform uniform = {resource_name(program, GL_UNIFORM, i),
                           resource_property(program, GL_UNIFORM, i, GL_LOCATION), 0};
        GLint type = resource_property(program, GL_UNIFORM, i, GL_TYPE);
        if (type == GL_UNSIGNED_INT)
            g_array_append_val(kernel->uniforms, uniform);
        else if (type == GL_UNSIGNED_INT_SAMPLER_BUFFER)
            lbvh_texels_add(&kernel->texels, program, uniform.name, uniform.location);
    }
    GLint size[3] = {0};
    glGetProgramiv(program, GL_COMPUTE_WORK_GROUP_SIZE, size);
    kernel->group_size = (uint32_t)(size[0] * size[1] * size[2]);
}

LbvhKernel *lbvh_kernel_new(LbvhGpu *gpu, const LbvhShader *shader, GError **error)
{
    g_autoptr(LbvhSource) source = lbvh_source_new(shader, &gpu->info, error);
    if (!source)
        return NULL;
    g_autoptr(LbvhKernel) kernel = g_new0(LbvhKernel, 1);
    kernel->gpu = gpu;
    kernel->uniforms_changed = true;
    kernel->file = g_strdup(shader->file);
    kernel->hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, source->text->str, -1);
    kernel->uniforms = g_array_new(false, false, sizeof(Uniform));
    kernel->program = GPOINTER_TO_UINT(g_hash_table_lookup(gpu->programs, kernel->hash));
    if (!kernel->program) {
        kernel->program = compile(source, shader->file, error);
        if (!kernel->program)
            return NULL;
        g_hash_table_insert(gpu->programs, g_strdup(kernel->hash),
                            GUINT_TO_POINTER(kernel->program));
        dump_source(source, kernel->hash);
    }
    find_resources(kernel);
    return g_steal_pointer(&kernel);
}

void lbvh_kernel_free(LbvhKernel *kernel)
{
    if (!kernel)
        return;
    lbvh_texels_clear(&kernel->texels);
    g_array_unref(kernel->uniforms);
    g_free(kernel->hash);
    g_free(kernel->file);
    g_free(kernel);
}

const char *lbvh_kernel_hash(const LbvhKernel *kernel)
{
    return kernel->hash;
}

static void bind_block(LbvhKernel *kernel, GLsizei point, const LbvhBuffer *buffer)
{
    kernel->ids[point] = buffer->id;
    kernel->offsets[point] = (GLintptr)buffer->offset;
    kernel->sizes[point] = (GLsizeiptr)lbvh_buffer_bound_bytes(buffer);
}

void lbvh_kernel_bind(LbvhKernel *kernel, const char *block, const LbvhBuffer *buffer)
{
    for (GLsizei point = 0; point < kernel->block_count; point++)
        if (strcmp(kernel->block_names[point], block) == 0)
            bind_block(kernel, point, buffer);
    for (GLsizei unit = 0; unit < kernel->texels.count; unit++)
        if (strcmp(kernel->texels.buffer_names[unit], block) == 0)
            lbvh_texels_bind(&kernel->texels, unit, buffer);
}

void lbvh_kernel_number(LbvhKernel *kernel, unsigned ordinal)
{
    g_assert(ordinal <= LBVH_MAX_ORDINAL);
    LbvhBuffer marks = {.gpu = kernel->gpu,
                        .id = kernel->gpu->ordinal_marks,
                        .bytes = (ordinal + 1) * sizeof(uint32_t[4])};
    lbvh_kernel_bind(kernel, "Ordinal", &marks);
}

void lbvh_kernel_bind_rest(LbvhKernel *kernel, GHashTable *buffers)
{
    for (GLsizei point = 0; point < kernel->block_count; point++) {
        const LbvhBuffer *buffer = g_hash_table_lookup(buffers, kernel->block_names[point]);
        if (buffer && !kernel->ids[point])
            bind_block(kernel, point, buffer);
    }
    for (GLsizei unit = 0; unit < kernel->texels.count; unit++) {
        const LbvhBuffer *buffer = g_hash_table_lookup(buffers, kernel->texels.buffer_names[unit]);
        if (buffer && !kernel->texels.textures[unit])
            lbvh_texels_bind(&kernel->texels, unit, buffer);
    }
}

void lbvh_kernel_set(LbvhKernel *kernel, const char *uniform, uint32_t value)
{
    kernel->uniforms_changed = true;
    for (unsigned i = 0; i < kernel->uniforms->len; i++)
        if (strcmp(g_array_index(kernel->uniforms, Uniform, i).name, uniform) == 0)
            g_array_index(kernel->uniforms, Uniform, i).value = value;
}

static void unsettle_counts(const LbvhKernel *kernel)
{
    LbvhBuffer *settled = &kernel->gpu->settled_counts;
    for (GLsizei point = 0; point < kernel->block_count; point++)
        if (kernel->ids[point] == settled->id &&
            settled->offset - (uint64_t)kernel->offsets[point] < (uint64_t)kernel->sizes[point])
            settled->id = 0;
}

/* The name of a buffer that the kernel uses and has not been given, or NULL. */
static const char *missing_buffer(const LbvhKernel *kernel)
{
    for (GLsizei point = 0; point < kernel->block_count; point++)
        if (kernel->needed[point] && !kernel->ids[point])
            return kernel->block_names[point];
    for (GLsizei unit = 0; unit < kernel->texels.count; unit++)
        if (!kernel->texels.textures[unit])
            return kernel->texels.buffer_names[unit];
    return NULL;
}

/* Kernels share programs, so each dispatch states all that it depends on. */
static bool make_current(LbvhKernel *kernel)
{
    const char *missing = missing_buffer(kernel);
    if (missing)
        return lbvh_gpu_fault(kernel->gpu, LBVH_ERROR_INPUT,
                              "%s uses the block %s, but no buffer has that name; see what the "
                              "variant needs and provides",
                              kernel->file, missing);
    unsettle_counts(kernel);
    glBindBuffersRange(GL_SHADER_STORAGE_BUFFER, 0, kernel->block_count, kernel->ids,
                       kernel->offsets, kernel->sizes);
    /* Even an unchanged program or uniform costs the device a microsecond. */
    if (kernel->gpu->current_kernel == kernel && !kernel->uniforms_changed)
        return true;
    kernel->gpu->current_kernel = kernel;
    kernel->uniforms_changed = false;
    glUseProgram(kernel->program);
    if (kernel->texels.count)
        glBindTextures(0, kernel->texels.count, kernel->texels.textures);
    for (unsigned i = 0; i < kernel->uniforms->len; i++) {
        const Uniform *uniform = &g_array_index(kernel->uniforms, Uniform, i);
        glUniform1ui(uniform->location, uniform->value);
    }
    return true;
}

void lbvh_kernel_dispatch(LbvhKernel *kernel, uint32_t groups)
{
    if (groups > kernel->gpu->info.max_groups) {
        lbvh_gpu_fault(
            kernel->gpu, LBVH_ERROR_LIMIT,
            "%s needs %u groups, but this device's GL_MAX_COMPUTE_WORK_GROUP_COUNT is %u",
            kernel->file, groups, kernel->gpu->info.max_groups);
    } else if (groups && make_current(kernel)) {
        glDispatchCompute(groups, 1, 1);
        glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
    }
}

void lbvh_kernel_dispatch_threads(LbvhKernel *kernel, uint32_t threads)
{
    lbvh_kernel_dispatch(kernel, lbvh_divide_up(threads, kernel->group_size));
}

void lbvh_kernel_dispatch_indirect(LbvhKernel *kernel, const LbvhBuffer *counts, uint64_t offset)
{
    LbvhBuffer *settled = &kernel->gpu->settled_counts;
    if (settled->id != counts->id || settled->offset != counts->offset + offset) {
        glMemoryBarrier(GL_COMMAND_BARRIER_BIT);
        *settled = (LbvhBuffer){.id = counts->id, .offset = counts->offset + offset};
    }
    if (!make_current(kernel))
        return;
    glBindBuffer(GL_DISPATCH_INDIRECT_BUFFER, counts->id);
    glDispatchComputeIndirect((GLintptr)(counts->offset + offset));
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
}
