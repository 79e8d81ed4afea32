/* A step's life, its macros and its kernels. */
#include "gpu/probe.h"
#include "job/internal.h"

enum {
    THREADS_PER_MULTIPROCESSOR = 2048
};

static void copy_entry(void *name, void *value, void *table)
{
    g_hash_table_insert(table, name, value);
}

static void copy_macro(void *name, void *text, void *table)
{
    g_hash_table_insert(table, g_strdup(name), g_strdup(text));
}

static void take_macro(LbvhStep *step, const char *macro, char *text)
{
    g_hash_table_insert(step->macros, g_strdelimit(g_ascii_strup(macro, -1), "-", '_'), text);
}

/* A parameter `name` is the macro PREFIX_NAME, and each of its choices PREFIX_NAME_CHOICE. */
static void define_parameters(LbvhStep *step, const char *owner, const char *prefix)
{
    const GPtrArray *parameters = lbvh_registry_parameters(step->job->pipeline->registry);
    for (unsigned i = 0; i < parameters->len; i++) {
        const LbvhParameter *parameter = parameters->pdata[i];
        if (!g_str_equal(parameter->owner, owner))
            continue;
        g_autofree char *macro = g_strconcat(prefix, parameter->name, NULL);
        double value = lbvh_step_value(step, parameter);
        take_macro(step, macro, g_strdup_printf(parameter->is_float ? "(%.8e)" : "%.0f", value));
        for (unsigned index = 0; parameter->choices && parameter->choices[index]; index++) {
            g_autofree char *choice = g_strjoin("_", macro, parameter->choices[index], NULL);
            lbvh_step_define(step, choice, index);
        }
    }
}

static void define_pipeline(LbvhStep *step)
{
    LbvhJob *job = step->job;
    bool atomics_keep_order = false;
    lbvh_probe_atomics(job->gpu, &atomics_keep_order, &job->error);
    lbvh_step_define(step, "ATOMICS_KEEP_ORDER", atomics_keep_order);
    lbvh_step_define(step, "KEY_BITS", job->pipeline->bits);
    lbvh_step_define(step, "TIE_WORDS", lbvh_step_tie_words(step));
    lbvh_step_define(step, "KEY_NEEDS_REFERENCES",
                     (job->pipeline->key->needs & LBVH_PRODUCT_REFERENCES) != 0);
    define_parameters(step, LBVH_GRID, "GRID_");
    define_parameters(step, job->pipeline->key->name, "KEY_");
}

static void inherit(LbvhStep *step)
{
    LbvhJob *job = step->job;
    const LbvhVariant *variant = step->plan.variant;
    const LbvhStep *before = job->steps->len ? job->steps->pdata[job->steps->len - 1] : job->inputs;
    g_hash_table_foreach(before->buffers, copy_entry, step->buffers);
    g_hash_table_foreach(job->rebound, copy_entry, step->buffers);
    g_hash_table_remove_all(job->rebound);
    g_hash_table_foreach(job->inputs->macros, copy_macro, step->macros);
    g_hash_table_foreach(job->inputs->uniforms, copy_entry, step->uniforms);
    if (variant && variant != job->pipeline->key)
        define_parameters(step, variant->name, "");
    step->driver = variant;
    if (step->plan.harness_shader && !job->error)
        step->driver = lbvh_registry_harness_shader(job->pipeline->registry,
                                                    step->plan.harness_shader, &job->error);
}

void lbvh_job_adopt_format(LbvhJob *job, const LbvhStep *step)
{
    job->format = step->plan.variant;
    g_hash_table_foreach(step->buffers, copy_entry, job->inputs->buffers);
    g_hash_table_foreach(step->macros, copy_macro, job->inputs->macros);
    g_hash_table_foreach(step->uniforms, copy_entry, job->inputs->uniforms);
    /* Its binary source is no part of the tree, and its number of passes is its own. */
    g_hash_table_remove(job->inputs->buffers, "Nodes");
    g_hash_table_remove(job->inputs->uniforms, "hook_passes");
}

LbvhStep *lbvh_step_new(LbvhJob *job, const LbvhPlannedStep *plan)
{
    const LbvhVariantCode *code = plan && plan->variant ? plan->variant->code : NULL;
    LbvhStep *step = g_new(LbvhStep, 1);
    *step = (LbvhStep){
        .job = job,
        .plan = plan ? *plan : (LbvhPlannedStep){0},
        .count = job->count,
        .code = code,
        .state = g_malloc0(code ? code->state_size : 0),
        .buffers = g_hash_table_new(g_str_hash, g_str_equal),
        .macros = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .uniforms = g_hash_table_new(g_str_hash, g_str_equal),
        .kernels = g_ptr_array_new_with_free_func((GDestroyNotify)lbvh_kernel_free),
    };
    (plan ? inherit : define_pipeline)(step);
    return step;
}

void lbvh_step_free(void *data)
{
    LbvhStep *step = data;
    if (step->code && step->code->destroy)
        step->code->destroy(step->state);
    g_free(step->state);
    g_hash_table_unref(step->buffers);
    g_hash_table_unref(step->macros);
    g_hash_table_unref(step->uniforms);
    g_ptr_array_unref(step->kernels);
    g_clear_pointer(&step->dispatches, g_array_unref);
    g_free(step);
}

/* A prepare variant writes what later dispatches take for their unchanging input. */
static void choose_ordering(LbvhStep *step)
{
    LbvhJob *job = step->job;
    const LbvhVariant *author = step->plan.variant ? step->plan.variant : step->driver;
    unsigned wanted = lbvh_pipeline_parameter(job->pipeline, LBVH_DISPATCH, "ordering");
    bool is_safe = false;
    if (wanted != LBVH_ORDERING_BARRIERS && !job->error)
        lbvh_probe_overlap(job->gpu, &is_safe, &job->error);
    if (wanted == LBVH_ORDERING_MEMORY && !is_safe)
        lbvh_step_fail(
            step, LBVH_ERROR_UNSUPPORTED,
            "this device is not known to start dispatches in order, so it needs barriers");
    step->overlaps = is_safe && author && author->ordering_condition &&
                     step->plan.stage != LBVH_STAGE_PREPARE &&
                     lbvh_names_evaluate(&(LbvhNames){step, author, author->ordering_place, 0},
                                         author->ordering_condition, UINT32_MAX);
    if (wanted == LBVH_ORDERING_AUTO && step->plan.stage == LBVH_STAGE_HIERARCHY)
        lbvh_step_record_choice(step, LBVH_DISPATCH, "ordering",
                                is_safe ? LBVH_ORDERING_MEMORY : LBVH_ORDERING_BARRIERS);
    if (step->overlaps && step->plan.variant)
        g_string_append_printf(job->overlapped, job->overlapped->len ? " %s" : "%s",
                               step->plan.variant->name);
}

void lbvh_step_create(LbvhStep *step)
{
    const LbvhVariant *variant = step->plan.variant;
    if (variant && variant->uncompiled)
        lbvh_step_fail(step, LBVH_ERROR_UNSUPPORTED,
                       "%s/%s.c is not compiled in: build with -DLBVH_VARIANT_DIRS=DIR",
                       variant->folder, variant->name);
    if (step->job->error)
        return;
    if (variant)
        lbvh_step_carry_out(step, variant);
    if (step->driver != variant)
        lbvh_step_carry_out(step, step->driver);
    choose_ordering(step);
    lbvh_step_make_dispatches(step);
    if (!step->job->error && step->code && step->code->create)
        step->code->create(step, step->state);
}

const LbvhPlannedStep *lbvh_step_plan(const LbvhStep *step)
{
    return &step->plan;
}

char *lbvh_step_title(const LbvhStep *step)
{
    const LbvhVariant *variant = step->plan.variant;
    return variant ? g_strjoin(" ", variant->kind, variant->name, NULL) : g_strdup("the harness");
}

uint32_t lbvh_step_count(const LbvhStep *step)
{
    return step->count;
}

const LbvhGpuInfo *lbvh_step_device(const LbvhStep *step)
{
    return lbvh_gpu_info(step->job->gpu);
}

const LbvhPipeline *lbvh_step_pipeline(const LbvhStep *step)
{
    return step->job->pipeline;
}

double lbvh_step_float_parameter(const LbvhStep *step, const char *name)
{
    const LbvhParameter *parameter = lbvh_variant_parameter(step->plan.variant, name);
    if (!parameter)
        g_error("the parameter %s.%s is used but not declared", step->plan.variant->name, name);
    return lbvh_step_value(step, parameter);
}

unsigned lbvh_step_parameter(const LbvhStep *step, const char *name)
{
    return (unsigned)lbvh_step_float_parameter(step, name);
}

unsigned lbvh_step_tie_words(const LbvhStep *step)
{
    return step->job->pipeline->ties_by_size;
}

unsigned lbvh_step_key_words(const LbvhStep *step)
{
    return lbvh_divide_up(step->job->pipeline->bits, 32);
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
    bool fit = groups <= lbvh_step_device(step)->multiprocessors;
    lbvh_step_define(step, "LEAST_SHARED_WORDS",
                     fit ? lbvh_step_tuning(step, "dispatch.spreading_words") : 0);
}

void lbvh_step_fail(LbvhStep *step, LbvhErrorCode code, const char *format, ...)
{
    if (step->job->error)
        return;
    va_list arguments;
    va_start(arguments, format);
    step->job->error = g_error_new_valist(LBVH_ERROR, (int)code, format, arguments);
    va_end(arguments);
}

void lbvh_step_define(LbvhStep *step, const char *macro, unsigned value)
{
    take_macro(step, macro, g_strdup_printf("%u", value));
}

void lbvh_step_set(LbvhStep *step, const char *uniform, uint32_t value)
{
    g_hash_table_insert(step->uniforms, (char *)g_intern_string(uniform), GUINT_TO_POINTER(value));
}

uint32_t lbvh_step_uniform(const LbvhStep *step, const char *uniform)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(step->uniforms, uniform));
}

unsigned lbvh_step_macro(const LbvhStep *step, const char *macro)
{
    const char *text = g_hash_table_lookup(step->macros, macro);
    return text ? (unsigned)g_ascii_strtoull(text, NULL, 10) : 0;
}

static GStrv required_extensions(LbvhStep *step)
{
    const LbvhVariant *variant = step->plan.variant;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    if (step->plan.provides & LBVH_PRODUCT_KEYS || (variant && variant->includes_key))
        g_strv_builder_addv(builder, (const char **)step->job->pipeline->key->extensions);
    if (variant)
        g_strv_builder_addv(builder, (const char **)variant->extensions);
    if (step->job->format)
        g_strv_builder_addv(builder, (const char **)step->job->format->extensions);
    GStrv extensions = g_strv_builder_end(builder);
    for (char **extension = extensions; *extension; extension++)
        if (!lbvh_gpu_has_extension(step->job->gpu, *extension))
            lbvh_step_fail(step, LBVH_ERROR_UNSUPPORTED, "needs %s", *extension);
    return extensions;
}

static void set_uniform(void *name, void *value, void *kernel)
{
    lbvh_kernel_set(kernel, name, GPOINTER_TO_UINT(value));
}

LbvhKernel *lbvh_step_kernel(LbvhStep *step, const char *file)
{
    LbvhJob *job = step->job;
    const LbvhVariant *variant = step->plan.variant, *key = job->pipeline->key;
    g_auto(GStrv) extensions = required_extensions(step);
    if (!file && !job->error && !step->driver->shader_path)
        lbvh_step_fail(step, LBVH_ERROR_INPUT, "%s asks for its .glsl, but has none",
                       step->driver->name);
    if (job->error)
        return NULL;
    g_autoptr(GHashTable) includes = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_insert(includes, "key",
                        lbvh_pipeline_uses(job->pipeline, key) ? key->shader_path
                                                               : "internal/no_key.glsl");
    g_hash_table_insert(includes, "variant", variant ? variant->shader_path : NULL);
    g_hash_table_insert(includes, "format",
                        job->format ? job->format->shader_path : "traversal/binary.glsl");
    LbvhShader shader = {
        file ? file : step->driver->shader_path, step->driver->folder, step->macros, includes,
        (const char *const *)extensions,         step->overlaps};
    LbvhKernel *kernel = lbvh_kernel_new(job->gpu, &shader, &job->error);
    if (!kernel)
        return NULL;
    if (variant)
        lbvh_kernel_rename(kernel, variant->name, NULL);
    job->is_instrumented |= lbvh_kernel_is_instrumented(kernel);
    g_ptr_array_add(step->kernels, kernel);
    g_checksum_update(job->shader_hash, (const guchar *)lbvh_kernel_hash(kernel), -1);
    g_hash_table_foreach(step->uniforms, set_uniform, kernel);
    return kernel;
}

void lbvh_step_moves(LbvhStep *step, LbvhStage stage, uint64_t bytes_per_reference)
{
    step->job->moved_bytes[stage] += bytes_per_reference * step->count;
}

void lbvh_step_enter(LbvhStep *step, LbvhStage stage)
{
    LbvhJob *job = step->job;
    if (job->observe && job->stage == LBVH_STAGE_KEY && stage != LBVH_STAGE_TRANSFER)
        job->observe(step, false, job->observer_context);
    if (job->stamps && (stage != job->stage || stage == LBVH_NO_STAGE)) {
        lbvh_timer_stamp(job->timer);
        g_array_append_val(job->stamps, ((LbvhStamp){step, stage}));
    }
    job->stage = stage;
}
