#include "abi.h"
#include "base/compare.h"
#include "gpu/context.h"
#include "gpu/debug_log.h"
#include "gpu/program.h"

#include <string.h>

enum {
    TEXEL_BYTES = 16
};

typedef struct {
    bool is_set;
    GLuint value;
} UniformValue;

struct LbvhKernel {
    LbvhGpu *gpu;
    LbvhProgram *program;
    LbvhKernelName name;
    GHashTable *offered; /* by lbvh_kernel_bind_rest, or NULL */
    UniformValue *uniforms;
    bool uniforms_changed; /* since its last dispatch */
    bool is_complete;      /* it is known to have all that its program uses */
    /* By binding point, as glBindBuffersRange takes them. */
    GLuint ids[LBVH_MAX_BLOCKS];
    GLintptr offsets[LBVH_MAX_BLOCKS];
    GLsizeiptr sizes[LBVH_MAX_BLOCKS];
    LbvhBuffer bound[LBVH_MAX_BLOCKS];
    GLuint textures[LBVH_MAX_SAMPLERS]; /* 0 until bound */
};

LbvhKernel *lbvh_kernel_new(LbvhGpu *gpu, const LbvhShader *shader, GError **error)
{
    LbvhProgram *program = lbvh_program_find(gpu, shader, error);
    if (!program || (program->is_instrumented && !lbvh_debug_log_open(gpu, error)))
        return NULL;
    LbvhKernel *kernel = g_new(LbvhKernel, 1);
    *kernel = (LbvhKernel){.gpu = gpu,
                           .program = program,
                           .uniforms = g_new0(UniformValue, program->uniforms->len),
                           .uniforms_changed = true};
    for (GLsizei point = 0; point < program->block_count; point++)
        kernel->sizes[point] = 1; /* GL checks it even where there is no buffer */
    lbvh_kernel_bind(kernel, "LoopCap", &gpu->loop_cap_report);
    lbvh_kernel_bind(kernel, "Waits", &gpu->waits);
    lbvh_kernel_set(kernel, "overlap_turn", 0);
    lbvh_kernel_set(kernel, "loop_cap_program", program->id);
    if (program->is_instrumented)
        lbvh_kernel_bind(kernel, "DebugLog", gpu->debug_log);
    g_autofree char *stem = g_path_get_basename(shader->file);
    lbvh_kernel_rename(kernel, "harness", g_strdelimit(stem, ".", '\0'));
    return kernel;
}

void lbvh_kernel_rename(LbvhKernel *kernel, const char *variant, const char *pass)
{
    pass = pass ? g_intern_string(pass) : kernel->name.pass;
    g_autofree char *full = g_strjoin(".", variant, pass, NULL);
    kernel->name = (LbvhKernelName){g_intern_string(variant), pass, g_intern_string(full)};
    glObjectLabel(GL_PROGRAM, kernel->program->id, (GLsizei)strnlen(full, LBVH_MAX_LABEL), full);
}

LbvhKernelName lbvh_kernel_name(const LbvhKernel *kernel)
{
    return kernel->name;
}

uint32_t lbvh_kernel_group_size(const LbvhKernel *kernel)
{
    return kernel->program->group_size;
}

LbvhResources lbvh_kernel_resources(const LbvhKernel *kernel)
{
    g_autoptr(GBytes) binary = lbvh_program_binary(kernel->program);
    return lbvh_resources_parse(binary);
}

bool lbvh_kernel_is_instrumented(const LbvhKernel *kernel)
{
    return kernel->program->is_instrumented;
}

const LbvhBuffer *lbvh_kernel_find(const LbvhKernel *kernel, const char *name)
{
    for (GLsizei point = 0; point < kernel->program->block_count; point++)
        if (kernel->ids[point] && strcmp(kernel->program->blocks[point], name) == 0)
            return &kernel->bound[point];
    return kernel->offered ? g_hash_table_lookup(kernel->offered, name) : NULL;
}

char *lbvh_kernel_buffer_names(const LbvhKernel *kernel)
{
    g_autoptr(GList) names = lbvh_sorted_names(kernel->offered);
    GString *text = g_string_new(names ? NULL : "none");
    for (const GList *name = names; name; name = name->next)
        g_string_append_printf(text, name->prev ? ", %s" : "%s", (char *)name->data);
    return g_string_free(text, false);
}

void lbvh_kernel_free(LbvhKernel *kernel)
{
    if (!kernel)
        return;
    glDeleteTextures(kernel->program->sampler_count, kernel->textures);
    g_clear_pointer(&kernel->offered, g_hash_table_unref);
    g_free(kernel->uniforms);
    g_free(kernel);
}

const char *lbvh_kernel_hash(const LbvhKernel *kernel)
{
    return kernel->program->hash;
}

static void bind_block(LbvhKernel *kernel, GLsizei point, const LbvhBuffer *buffer)
{
    kernel->ids[point] = buffer->id;
    kernel->offsets[point] = (GLintptr)buffer->offset;
    kernel->sizes[point] = (GLsizeiptr)(lbvh_buffer_bound_bytes(buffer) + buffer->guard_bytes);
    kernel->bound[point] = *buffer;
}

static void bind_texels(LbvhKernel *kernel, GLsizei unit, const LbvhBuffer *buffer)
{
    uint32_t most = kernel->gpu->info.max_texels;
    uint64_t bytes = lbvh_buffer_bound_bytes(buffer);
    if (bytes / TEXEL_BYTES > most)
        lbvh_gpu_fault(kernel->gpu, LBVH_ERROR_LIMIT,
                       "buffer %s has %" G_GUINT64_FORMAT
                       " texels, but this device's GL_MAX_TEXTURE_BUFFER_SIZE is %u",
                       kernel->program->sampled[unit], bytes / TEXEL_BYTES, most);
    if (!kernel->textures[unit])
        glCreateTextures(GL_TEXTURE_BUFFER, 1, &kernel->textures[unit]);
    glTextureBufferRange(kernel->textures[unit], GL_RGBA32UI, buffer->id, (GLintptr)buffer->offset,
                         (GLsizeiptr)bytes);
}

void lbvh_kernel_bind(LbvhKernel *kernel, const char *block, const LbvhBuffer *buffer)
{
    const LbvhProgram *program = kernel->program;
    for (GLsizei point = 0; point < program->block_count; point++)
        if (strcmp(program->blocks[point], block) == 0)
            bind_block(kernel, point, buffer);
    for (GLsizei unit = 0; unit < program->sampler_count; unit++)
        if (strcmp(program->sampled[unit], block) == 0)
            bind_texels(kernel, unit, buffer);
}

void lbvh_kernel_number(LbvhKernel *kernel, unsigned ordinal)
{
    g_assert(ordinal <= LBVH_MAX_ORDINAL);
    LbvhBuffer marks = {.gpu = kernel->gpu,
                        .id = kernel->gpu->ordinal_marks,
                        .bytes = (ordinal + 1) * sizeof(uint32_t[4])};
    lbvh_kernel_bind(kernel, "Ordinal", &marks);
    lbvh_kernel_set(kernel, "kernel_ordinal", ordinal);
}

void lbvh_kernel_bind_rest(LbvhKernel *kernel, GHashTable *buffers)
{
    const LbvhProgram *program = kernel->program;
    if (!kernel->offered)
        kernel->offered = g_hash_table_ref(buffers);
    for (GLsizei point = 0; point < program->block_count; point++) {
        const LbvhBuffer *buffer = g_hash_table_lookup(buffers, program->blocks[point]);
        if (buffer && !kernel->ids[point])
            bind_block(kernel, point, buffer);
    }
    for (GLsizei unit = 0; unit < program->sampler_count; unit++) {
        const LbvhBuffer *buffer = g_hash_table_lookup(buffers, program->sampled[unit]);
        if (buffer && !kernel->textures[unit])
            bind_texels(kernel, unit, buffer);
    }
}

static const LbvhUniform *uniform_at(const LbvhKernel *kernel, unsigned index)
{
    return &g_array_index(kernel->program->uniforms, LbvhUniform, index);
}

void lbvh_kernel_set(LbvhKernel *kernel, const char *uniform, uint32_t value)
{
    for (unsigned i = 0; i < kernel->program->uniforms->len; i++) {
        if (strcmp(uniform_at(kernel, i)->name, uniform) == 0) {
            kernel->uniforms_changed |= kernel->uniforms[i].value != value;
            kernel->uniforms[i] = (UniformValue){true, value};
        }
    }
}

/* The name of a buffer that the kernel uses and has not been given, or NULL. */
static const char *missing_buffer(const LbvhKernel *kernel)
{
    LbvhProgram *program = kernel->program;
    for (GLsizei point = 0; point < program->block_count; point++)
        if (!kernel->ids[point] && lbvh_program_uses_block(program, point))
            return program->blocks[point];
    for (GLsizei unit = 0; unit < program->sampler_count; unit++)
        if (!kernel->textures[unit])
            return program->sampled[unit];
    return NULL;
}

/* GL would give a misspelt block or uniform zeros, in silence. */
static bool check_complete(const LbvhKernel *kernel)
{
    const char *missing = missing_buffer(kernel), *title = kernel->program->title;
    g_autofree char *names = missing ? lbvh_kernel_buffer_names(kernel) : NULL;
    if (missing)
        return lbvh_gpu_fault(kernel->gpu, LBVH_ERROR_INPUT,
                              "%s uses the block %s, but no buffer has that name; see what the "
                              "variant declares, needs and provides. Its buffers are: %s",
                              title, missing, names);
    for (unsigned i = 0; i < kernel->program->uniforms->len; i++)
        if (!kernel->uniforms[i].is_set)
            return lbvh_gpu_fault(kernel->gpu, LBVH_ERROR_INPUT,
                                  "%s uses the uniform %s, but nothing sets one of that name",
                                  title, uniform_at(kernel, i)->name);
    return true;
}

/* The kernel may write the group counts of an indirect dispatch, which then need a new barrier. */
static void forget_visible_counts(const LbvhKernel *kernel)
{
    LbvhBuffer *counts = &kernel->gpu->visible_counts;
    for (GLsizei point = 0; point < kernel->program->block_count; point++)
        if (kernel->ids[point] == counts->id &&
            counts->offset - (uint64_t)kernel->offsets[point] < (uint64_t)kernel->sizes[point])
            counts->id = 0;
}

/* Kernels share programs, so each dispatch states all that it depends on. */
static void make_current(LbvhKernel *kernel)
{
    const LbvhProgram *program = kernel->program;
    forget_visible_counts(kernel);
    glBindBuffersRange(GL_SHADER_STORAGE_BUFFER, 0, program->block_count, kernel->ids,
                       kernel->offsets, kernel->sizes);
    /* Even an unchanged program or uniform costs the device a microsecond. */
    if (kernel->gpu->current_kernel == kernel && !kernel->uniforms_changed)
        return;
    kernel->gpu->current_kernel = kernel;
    kernel->uniforms_changed = false;
    glUseProgram(program->id);
    if (program->sampler_count)
        glBindTextures(0, program->sampler_count, kernel->textures);
    for (unsigned i = 0; i < program->uniforms->len; i++)
        glUniform1ui(uniform_at(kernel, i)->location, kernel->uniforms[i].value);
}

/* A kernel that knows its turn is named with it. */
static void drain_debug_log(const LbvhKernel *kernel)
{
    g_autoptr(GString) name = g_string_new(kernel->name.full);
    for (unsigned i = 0; i < kernel->program->uniforms->len; i++)
        if (strcmp(uniform_at(kernel, i)->name, "pass") == 0)
            g_string_append_printf(name, "[%u]", kernel->uniforms[i].value);
    lbvh_debug_log_drain(kernel->gpu, name->str);
}

static void launch(LbvhKernel *kernel, const LbvhDispatch *dispatch)
{
    LbvhGpu *gpu = kernel->gpu;
    kernel->is_complete = kernel->is_complete || check_complete(kernel);
    if (!kernel->is_complete)
        return;
    uint32_t turn = lbvh_overlap_begin(gpu, kernel->program, dispatch->groups);
    lbvh_kernel_set(kernel, "overlap_turn", turn);
    make_current(kernel);
    if (gpu->observe) {
        gpu->observe(dispatch, false, gpu->observer_context);
        glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0,
                         (GLsizei)strnlen(kernel->name.full, LBVH_MAX_LABEL), kernel->name.full);
    }
    if (dispatch->counts) {
        glBindBuffer(GL_DISPATCH_INDIRECT_BUFFER, dispatch->counts->id);
        glDispatchComputeIndirect((GLintptr)(dispatch->counts->offset + dispatch->counts_offset));
    } else {
        glDispatchCompute(dispatch->groups, 1, 1);
    }
    if (!(turn & LBVH_TURN_COUNTS))
        lbvh_overlap_end(gpu);
    if (kernel->program->is_instrumented)
        drain_debug_log(kernel);
    if (gpu->observe) {
        glPopDebugGroup();
        gpu->observe(dispatch, true, gpu->observer_context);
    }
}

void lbvh_kernel_dispatch(LbvhKernel *kernel, uint32_t groups)
{
    if (groups > kernel->gpu->info.max_groups) {
        lbvh_gpu_fault(
            kernel->gpu, LBVH_ERROR_LIMIT,
            "%s needs %u groups, but this device's GL_MAX_COMPUTE_WORK_GROUP_COUNT is %u",
            kernel->program->title, groups, kernel->gpu->info.max_groups);
    } else if (groups) {
        launch(kernel, &(LbvhDispatch){kernel, groups, NULL, 0});
    }
}

void lbvh_kernel_dispatch_threads(LbvhKernel *kernel, uint32_t threads)
{
    lbvh_kernel_dispatch(kernel, lbvh_divide_up(threads, kernel->program->group_size));
}

void lbvh_kernel_dispatch_indirect(LbvhKernel *kernel, const LbvhBuffer *counts, uint64_t offset)
{
    LbvhBuffer *visible = &kernel->gpu->visible_counts;
    lbvh_overlap_end(kernel->gpu);
    if (visible->id != counts->id || visible->offset != counts->offset + offset) {
        glMemoryBarrier(GL_COMMAND_BARRIER_BIT);
        *visible = (LbvhBuffer){.id = counts->id, .offset = counts->offset + offset};
    }
    launch(kernel, &(LbvhDispatch){kernel, 0, counts, offset});
}
