#include "pipeline/passes.h"
#include "pipeline/step.h"

bool lbvh_build_fits(const LbvhGpuInfo *device, uint64_t primitive_count, GError **error)
{
    uint64_t most = (device->max_buffer_bytes / sizeof(struct Node) + 1) / 2;
    return primitive_count <= most ||
           lbvh_fail(error, LBVH_ERROR_LIMIT,
                     "%" G_GUINT64_FORMAT " primitives are past this device's limit of "
                     "%" G_GUINT64_FORMAT ": their nodes must fit its "
                     "GL_MAX_SHADER_STORAGE_BLOCK_SIZE of %" G_GUINT64_FORMAT " bytes",
                     primitive_count, most, device->max_buffer_bytes);
}

void lbvh_build_rewrite(LbvhBuffer *primitives, const LbvhScene *scene)
{
    lbvh_buffer_write(primitives, 0, scene->count * sizeof(LbvhPrimitive), scene->primitives);
}

LbvhBuffer *lbvh_build_upload(LbvhGpu *gpu, const LbvhScene *scene, GError **error)
{
    uint64_t bytes = scene->count * sizeof(LbvhPrimitive);
    LbvhBuffer *primitives = lbvh_build_fits(lbvh_gpu_info(gpu), scene->count, error)
                                 ? lbvh_buffer_new(gpu, "Primitives", bytes, error)
                                 : NULL;
    if (primitives)
        lbvh_build_rewrite(primitives, scene);
    else
        g_prefix_error(error, "%s: ", scene->name);
    return primitives;
}

static void make_cleared(LbvhBuild *build)
{
    LbvhBuffer *whole = lbvh_step_buffer(build->steps->pdata[0], "Cleared", build->cleared_bytes);
    for (unsigned i = 0; whole && i < build->cleared_parts->len; i++) {
        const LbvhClearedPart *part = &g_array_index(build->cleared_parts, LbvhClearedPart, i);
        LbvhBuffer *view = lbvh_buffer_view(whole, part->offset, part->bytes);
        g_ptr_array_add(build->spared, view);
        lbvh_step_name(part->step, part->name, view);
    }
}

static bool create_steps(LbvhBuild *build, GHashTable *input, GError **error)
{
    GHashTable *earlier_buffers = input;
    for (unsigned i = 0; i < build->steps->len; i++) {
        LbvhStep *step = build->steps->pdata[i];
        lbvh_step_create(step, earlier_buffers);
        earlier_buffers = step->buffers;
    }
    make_cleared(build);
    for (unsigned i = 0; i < build->steps->len; i++) {
        const LbvhStep *step = build->steps->pdata[i];
        for (unsigned k = 0; k < step->kernels->len; k++)
            lbvh_kernel_bind_rest(step->kernels->pdata[k], step->buffers);
    }
    if (!build->error)
        return lbvh_gpu_finish(build->gpu, error);
    g_propagate_error(error, g_steal_pointer(&build->error));
    return false;
}

static LbvhBuild *empty_build(LbvhGpu *gpu, const LbvhPipeline *pipeline,
                              const LbvhBuffer *primitives)
{
    LbvhBuild *build = g_new(LbvhBuild, 1);
    *build = (LbvhBuild){
        .gpu = gpu,
        .pipeline = pipeline,
        .count = (uint32_t)(lbvh_buffer_bytes(primitives) / sizeof(LbvhPrimitive)),
        .steps = g_ptr_array_new_with_free_func(lbvh_step_free),
        .poisoned = g_ptr_array_new_with_free_func((GDestroyNotify)lbvh_buffer_free),
        .spared = g_ptr_array_new_with_free_func((GDestroyNotify)lbvh_buffer_free),
        .cleared_parts = g_array_new(false, false, sizeof(LbvhClearedPart)),
        .shader_hash = g_checksum_new(G_CHECKSUM_SHA256),
        .timer = lbvh_timer_new(gpu),
    };
    return build;
}

LbvhBuild *lbvh_build_new(LbvhGpu *gpu, const LbvhPipeline *pipeline, LbvhBuffer *primitives,
                          GError **error)
{
    g_autoptr(LbvhBuild) build = empty_build(gpu, pipeline, primitives);
    g_autoptr(GHashTable) input = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_insert(input, "Primitives", primitives);
    lbvh_build_plan(build);
    return create_steps(build, input, error) ? g_steal_pointer(&build) : NULL;
}

LbvhBuild *lbvh_build_new_lone(LbvhGpu *gpu, const LbvhPipeline *pipeline, const LbvhLoneStep *lone,
                               GError **error)
{
    g_autoptr(LbvhBuild) build =
        empty_build(gpu, pipeline, g_hash_table_lookup(lone->buffers, "Primitives"));
    LbvhStep *step = lbvh_step_new(build, LBVH_STAGE_BOXES, lone->variant, lone->code);
    step->needs = step->provides = 0;
    g_autoptr(GList) macros = lone->macros ? g_hash_table_get_keys(lone->macros) : NULL;
    for (const GList *macro = macros; macro; macro = macro->next)
        lbvh_step_define(step, macro->data,
                         GPOINTER_TO_UINT(g_hash_table_lookup(lone->macros, macro->data)));
    g_ptr_array_add(build->steps, lbvh_step_new(build, step->stage, NULL, &lbvh_pass_clear));
    g_ptr_array_add(build->steps, step);
    return create_steps(build, lone->buffers, error) ? g_steal_pointer(&build) : NULL;
}

void lbvh_build_set(LbvhBuild *build, const char *uniform, uint32_t value)
{
    for (unsigned i = 0; i < build->steps->len; i++) {
        const LbvhStep *step = build->steps->pdata[i];
        for (unsigned k = 0; k < step->kernels->len; k++)
            lbvh_kernel_set(step->kernels->pdata[k], uniform, value);
    }
}

void lbvh_build_free(LbvhBuild *build)
{
    if (!build)
        return;
    g_ptr_array_unref(build->steps);
    g_ptr_array_unref(build->poisoned);
    g_ptr_array_unref(build->spared);
    g_array_unref(build->cleared_parts);
    g_checksum_free(build->shader_hash);
    lbvh_timer_free(build->timer);
    g_free(build);
}

uint64_t lbvh_build_gpu_bytes(const LbvhBuild *build)
{
    uint64_t bytes = 0;
    for (unsigned i = 0; i < build->poisoned->len; i++)
        bytes += lbvh_buffer_committed_bytes(build->poisoned->pdata[i]);
    for (unsigned i = 0; i < build->spared->len; i++)
        bytes += lbvh_buffer_committed_bytes(build->spared->pdata[i]);
    return bytes;
}

const char *lbvh_build_shader_hash(const LbvhBuild *build)
{
    return g_checksum_get_string(build->shader_hash);
}

void lbvh_build_poison(LbvhBuild *build)
{
    for (unsigned i = 0; i < build->poisoned->len; i++)
        lbvh_buffer_fill(build->poisoned->pdata[i], LBVH_POISON);
}

void lbvh_build_run(LbvhBuild *build)
{
    build->parity ^= 1;
    lbvh_build_set(build, "build_parity", build->parity);
    build->stage = LBVH_STAGE_COUNT;
    for (unsigned i = 0; i < build->steps->len; i++) {
        LbvhStep *step = build->steps->pdata[i];
        /* A step that makes its own keys starts in their stage. */
        lbvh_step_enter(step, step->provides & LBVH_PRODUCT_KEYS ? LBVH_STAGE_KEY : step->stage);
        step->code->run(step, step->state);
        if (build->trace)
            lbvh_trace_step(step);
    }
}

bool lbvh_build_time(LbvhBuild *build, double *build_ms, GError **error)
{
    lbvh_timer_reset(build->timer);
    unsigned start = lbvh_timer_stamp(build->timer);
    lbvh_build_run(build);
    *build_ms = lbvh_timer_elapsed_ms(build->timer, start, lbvh_timer_stamp(build->timer));
    return lbvh_gpu_finish(build->gpu, error);
}

bool lbvh_build_time_stages(LbvhBuild *build, LbvhStageTimes *times, GError **error)
{
    g_autoptr(GArray) stages = g_array_new(false, false, sizeof(LbvhStage));
    lbvh_timer_reset(build->timer);
    build->stamped_stages = stages;
    lbvh_build_run(build);
    build->stamped_stages = NULL;
    lbvh_timer_stamp(build->timer);

    *times = (LbvhStageTimes){0};
    for (unsigned stamp = 0; stamp < stages->len; stamp++) {
        LbvhStage stage = g_array_index(stages, LbvhStage, stamp);
        times->ran[stage] = true;
        times->ms[stage] += lbvh_timer_elapsed_ms(build->timer, stamp, stamp + 1);
        times->bytes[stage] = build->moved_bytes[stage];
    }
    return lbvh_gpu_finish(build->gpu, error);
}
