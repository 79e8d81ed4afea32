/* The calls of variant.h. */
#include "pipeline/step.h"

#include "gpu/probe.h"
#include "pipeline/declaration.h"
#include "pipeline/passes.h"

#include <string.h>

enum {
    THREADS_PER_MULTIPROCESSOR = 2048,
    OVER_HALF_A_MULTIPROCESSOR_WORDS = 8192
};

LbvhStep *lbvh_step_new(LbvhBuild *build, LbvhStage stage, const LbvhVariant *variant,
                        const LbvhVariantCode *code)
{
    LbvhStep *step = g_new(LbvhStep, 1);
    *step = (LbvhStep){
        .build = build,
        .variant = variant,
        .code = code,
        .stage = stage,
        .needs = variant ? variant->needs : 0,
        .provides = variant ? variant->provides : 0,
        .state = g_malloc0(code->state_size),
        .buffers = g_hash_table_new(g_str_hash, g_str_equal),
        .defines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .kernels = g_ptr_array_new_with_free_func((GDestroyNotify)lbvh_kernel_free),
    };
    if (code->plan)
        code->plan(build->pipeline, &step->needs, &step->provides);
    return step;
}

void lbvh_step_free(void *data)
{
    LbvhStep *step = data;
    if (step->code->destroy)
        step->code->destroy(step->state);
    g_free(step->state);
    g_hash_table_unref(step->buffers);
    g_hash_table_unref(step->defines);
    g_ptr_array_unref(step->kernels);
    g_free(step);
}

uint32_t lbvh_step_count(const LbvhStep *step)
{
    return step->build->count;
}

const LbvhGpuInfo *lbvh_step_device(const LbvhStep *step)
{
    return lbvh_gpu_info(step->build->gpu);
}

const LbvhPipeline *lbvh_step_pipeline(const LbvhStep *step)
{
    return step->build->pipeline;
}

unsigned lbvh_step_parameter(const LbvhStep *step, const char *name)
{
    return lbvh_pipeline_parameter(step->build->pipeline, step->variant->name, name);
}

unsigned lbvh_step_tie_words(const LbvhStep *step)
{
    return step->build->pipeline->ties_by_size;
}

unsigned lbvh_step_key_words(const LbvhStep *step)
{
    return lbvh_divide_up(step->build->pipeline->bits, 32);
}

unsigned lbvh_step_sort_words(const LbvhStep *step)
{
    return lbvh_step_tie_words(step) + lbvh_step_key_words(step);
}

uint32_t lbvh_step_striding_groups(const LbvhStep *step, uint32_t items, uint32_t items_per_group)
{
    return MIN(lbvh_divide_up(items, items_per_group), lbvh_step_device(step)->multiprocessors *
                                                           THREADS_PER_MULTIPROCESSOR /
                                                           CLAMP(items_per_group, 256, 512));
}

void lbvh_step_spread_groups(LbvhStep *step, uint32_t groups)
{
    const LbvhGpuInfo *device = lbvh_step_device(step);
    bool spread = device->native_subgroups && groups <= device->multiprocessors;
    lbvh_step_define(step, "LEAST_SHARED_WORDS", spread ? OVER_HALF_A_MULTIPROCESSOR_WORDS : 0);
}

void lbvh_step_fail(LbvhStep *step, LbvhErrorCode code, const char *format, ...)
{
    if (step->build->error)
        return;
    va_list arguments;
    va_start(arguments, format);
    step->build->error = g_error_new_valist(LBVH_ERROR, (int)code, format, arguments);
    va_end(arguments);
}

void lbvh_step_name(LbvhStep *step, const char *name, LbvhBuffer *buffer)
{
    g_hash_table_insert(step->buffers, (char *)g_intern_string(name), buffer);
}

LbvhBuffer *lbvh_step_find(const LbvhStep *step, const char *name)
{
    return g_hash_table_lookup(step->buffers, name);
}

static LbvhBuffer *add_buffer(LbvhStep *step, GPtrArray *owner, const char *name, uint64_t bytes)
{
    LbvhBuild *build = step->build;
    LbvhBuffer *buffer =
        build->error ? NULL : lbvh_buffer_new(build->gpu, name, bytes, &build->error);
    if (buffer) {
        g_ptr_array_add(owner, buffer);
        lbvh_step_name(step, name, buffer);
    }
    return buffer;
}

LbvhBuffer *lbvh_step_buffer(LbvhStep *step, const char *name, uint64_t bytes)
{
    return add_buffer(step, step->build->poisoned, name, bytes);
}

LbvhBuffer *lbvh_step_counters(LbvhStep *step, const char *name, uint64_t bytes)
{
    LbvhBuffer *buffer = add_buffer(step, step->build->spared, name, bytes);
    if (buffer)
        lbvh_buffer_fill(buffer, 0);
    return buffer;
}

void lbvh_step_cleared(LbvhStep *step, const char *name, uint64_t bytes)
{
    LbvhClearedPart part = {step, g_intern_string(name), step->build->cleared_bytes, MAX(bytes, 4)};
    g_array_append_val(step->build->cleared_parts, part);
    step->build->cleared_bytes += lbvh_round_up(part.bytes, LBVH_VIEW_ALIGNMENT);
}

void lbvh_step_renew_nodes(LbvhStep *step)
{
    lbvh_step_name(step, "SourceNodes", lbvh_step_find(step, "Nodes"));
    lbvh_step_buffer(step, "Nodes", LBVH_NODE_COUNT(step->build->count) * sizeof(struct Node));
}

void lbvh_step_define(LbvhStep *step, const char *macro, unsigned value)
{
    g_hash_table_insert(step->defines, g_strdelimit(g_ascii_strup(macro, -1), "-", '_'),
                        g_strdup_printf("%u", value));
}

unsigned lbvh_step_macro(const LbvhStep *step, const char *macro)
{
    return (unsigned)g_ascii_strtoull(g_hash_table_lookup(step->defines, macro), NULL, 10);
}

/* A parameter `name` is the macro PREFIX_NAME, and each of its choices PREFIX_NAME_CHOICE. */
static void define_parameters(LbvhStep *step, const LbvhVariant *variant, const char *prefix)
{
    for (unsigned i = 0; i < variant->parameters->len; i++) {
        const LbvhParameter *parameter = variant->parameters->pdata[i];
        g_autofree char *macro = g_strconcat(prefix, parameter->name, NULL);
        lbvh_step_define(
            step, macro,
            lbvh_pipeline_parameter(step->build->pipeline, variant->name, parameter->name));
        for (unsigned value = 0; parameter->choices && parameter->choices[value]; value++) {
            g_autofree char *choice = g_strjoin("_", macro, parameter->choices[value], NULL);
            lbvh_step_define(step, choice, value);
        }
    }
}

/* A hook that is missing or misspelt fails in a file of ours, but the fault is the variant's. */
static void name_variant_file(const LbvhStep *step, GError **error)
{
    const LbvhVariant *variant =
        strstr((*error)->message, "key_encode") ? step->build->pipeline->key : step->variant;
    if (variant && !variant->code && variant->shader_path &&
        !strstr((*error)->message, variant->shader_path))
        g_prefix_error(error, "%s: ", variant->shader_path);
}

LbvhKernel *lbvh_step_kernel(LbvhStep *step, const char *file)
{
    LbvhBuild *build = step->build;
    const LbvhVariant *variant = step->variant, *key = build->pipeline->key;
    if (build->error)
        return NULL;

    g_autoptr(GHashTable) includes = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_hash_table_insert(includes, "key", key->shader_path);
    if (step->provides & LBVH_PRODUCT_KEYS)
        g_strv_builder_addv(builder, (const char **)key->extensions);
    if (variant) {
        g_hash_table_insert(includes, "variant", variant->shader_path);
        g_strv_builder_addv(builder, (const char **)variant->extensions);
    }
    g_auto(GStrv) extensions = g_strv_builder_end(builder);
    for (char **extension = extensions; *extension; extension++)
        if (!lbvh_gpu_has_extension(build->gpu, *extension))
            lbvh_step_fail(step, LBVH_ERROR_UNSUPPORTED, "needs %s", *extension);

    LbvhShader shader = {file || !variant ? file : variant->shader_path,
                         variant ? variant->folder : NULL, step->defines, includes,
                         (const char *const *)extensions};
    if (!shader.file)
        lbvh_step_fail(step, LBVH_ERROR_INPUT, "the variant asks for its .glsl, but has none");
    if (build->error)
        return NULL;
    LbvhKernel *kernel = lbvh_kernel_new(build->gpu, &shader, &build->error);
    if (!kernel) {
        name_variant_file(step, &build->error);
        return NULL;
    }
    g_ptr_array_add(step->kernels, kernel);
    g_checksum_update(build->shader_hash, (const guchar *)lbvh_kernel_hash(kernel), -1);
    lbvh_kernel_set(kernel, "primitive_count", build->count);
    return kernel;
}

void lbvh_step_moves(LbvhStep *step, LbvhStage stage, uint64_t bytes_per_primitive)
{
    step->build->moved_bytes[stage] += bytes_per_primitive * step->build->count;
}

void lbvh_step_enter(LbvhStep *step, LbvhStage stage)
{
    LbvhBuild *build = step->build;
    if (build->trace && build->stage == LBVH_STAGE_KEY && stage != LBVH_STAGE_TRANSFER)
        lbvh_trace_keys(step);
    if (build->stamped_stages && stage != build->stage) {
        lbvh_timer_stamp(build->timer);
        g_array_append_val(build->stamped_stages, stage);
    }
    build->stage = stage;
}

static void transfer(LbvhStep *step, const char *name, uint64_t offset, uint64_t bytes, void *into,
                     const void *from)
{
    LbvhBuffer *buffer = lbvh_step_find(step, name);
    if (!buffer)
        g_error("no buffer has the name %s", name);
    LbvhStage stage = step->build->stage;
    lbvh_step_enter(step, LBVH_STAGE_TRANSFER);
    /* A stamp is taken when the device reaches it, which must be before the host works on. */
    lbvh_gpu_flush(step->build->gpu);
    if (into)
        lbvh_buffer_read(buffer, offset, bytes, into);
    else
        lbvh_buffer_write(buffer, offset, bytes, from);
    lbvh_step_enter(step, stage);
    lbvh_gpu_flush(step->build->gpu);
}

void lbvh_step_read(LbvhStep *step, const char *name, uint64_t offset, uint64_t bytes, void *data)
{
    transfer(step, name, offset, bytes, data, NULL);
}

void lbvh_step_write(LbvhStep *step, const char *name, uint64_t offset, uint64_t bytes,
                     const void *data)
{
    transfer(step, name, offset, bytes, NULL, data);
}

static void make_products(LbvhStep *step)
{
    uint64_t count = step->build->count, word = sizeof(uint32_t);
    uint64_t planes = lbvh_step_sort_words(step);
    if (step->provides & LBVH_PRODUCT_KEYS) {
        step->made_keys = lbvh_step_buffer(step, "Keys", planes * LBVH_PLANE_WORDS(count) * word);
        lbvh_step_moves(step, LBVH_STAGE_KEY,
                        (lbvh_step_centre_words(step) + planes) * word +
                            lbvh_step_tie_words(step) * sizeof(LbvhPrimitive));
    }
    if (step->provides & (LBVH_PRODUCT_SORTED_KEYS | LBVH_PRODUCT_TOPOLOGY) &&
        !lbvh_step_find(step, "Order"))
        lbvh_step_buffer(step, "Order", count * word);
    if (step->provides & LBVH_PRODUCT_BOXES && !lbvh_step_find(step, "Nodes"))
        lbvh_step_buffer(step, "Nodes", LBVH_NODE_COUNT(count) * sizeof(struct Node));
    if (step->provides & LBVH_PRODUCT_TOPOLOGY && !(step->provides & LBVH_PRODUCT_BOXES))
        lbvh_step_buffer(step, "Slots", LBVH_NODE_COUNT(count) * word);
}

static void make_declared(LbvhStep *step, const LbvhVariant *variant)
{
    if (variant->uncompiled)
        lbvh_step_fail(step, LBVH_ERROR_UNSUPPORTED,
                       "%s/%s.c is not compiled in: build with -DLBVH_VARIANT_DIRS=DIR",
                       variant->folder, variant->name);
    if (variant != step->build->pipeline->key)
        define_parameters(step, variant, "");
    for (unsigned i = 0; i < variant->scratch->len; i++) {
        const LbvhScratch *scratch = variant->scratch->pdata[i];
        uint64_t bytes = (uint64_t)scratch->bytes_per_primitive * step->build->count;
        (scratch->counters ? lbvh_step_counters : lbvh_step_buffer)(step, scratch->name, bytes);
    }
    if (variant->bytes_moved) {
        unsigned key_words = step->needs & LBVH_PRODUCT_SORTED_KEYS ? lbvh_step_key_words(step) : 0;
        lbvh_step_moves(step, step->stage, variant->bytes_moved + key_words * sizeof(uint32_t));
    }
}

void lbvh_step_create(LbvhStep *step, GHashTable *earlier_buffers)
{
    const LbvhPipeline *pipeline = step->build->pipeline;
    GHashTableIter iterator;
    void *name = NULL, *buffer = NULL;
    for (g_hash_table_iter_init(&iterator, earlier_buffers);
         g_hash_table_iter_next(&iterator, &name, &buffer);)
        lbvh_step_name(step, name, buffer);

    bool atomics_keep_order = false;
    if (!step->build->error)
        lbvh_probe_atomics(step->build->gpu, &atomics_keep_order, &step->build->error);
    lbvh_step_define(step, "KEY_BITS", pipeline->bits);
    lbvh_step_define(step, "TIE_WORDS", lbvh_step_tie_words(step));
    lbvh_step_define(step, "ATOMICS_KEEP_ORDER", atomics_keep_order);
    lbvh_step_define(step, "SKETCHED_CENTRES", lbvh_step_sketches_centres(step));
    define_parameters(step, lbvh_registry_find(pipeline->registry, "grid", "grid", NULL), "GRID_");
    define_parameters(step, pipeline->key, "KEY_");
    make_products(step);
    if (step->variant)
        make_declared(step, step->variant);
    if (!step->build->error && step->code->create)
        step->code->create(step, step->state);
}
