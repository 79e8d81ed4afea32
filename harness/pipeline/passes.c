#include "pipeline/passes.h"

#include "pipeline/step.h"

enum {
    /* Below this, the centres stay in an H100's cache, and sketches cost more than they save. */
    SKETCH_FROM_COUNT = 3000000,
    SKETCH_FRAME_BYTES = 32
};

/* The choices of the parameter `grid.sketch`. */
enum {
    SKETCH_AUTO,
    SKETCH_YES
};

typedef struct {
    LbvhKernel *kernel;
} OneKernel;

static void run_per_primitive(LbvhStep *step, void *state)
{
    lbvh_kernel_dispatch_threads(((OneKernel *)state)->kernel, lbvh_step_count(step));
}

/* Only for a plan without bounds, whose kernel clears on the way. */
static void run_clear(LbvhStep *step, G_GNUC_UNUSED void *state)
{
    if (step->build->cleared_bytes)
        lbvh_buffer_fill(lbvh_step_find(step, "Cleared"), 0);
}

const LbvhVariantCode lbvh_pass_clear = {.run = run_clear};

bool lbvh_step_sketches_centres(const LbvhStep *step)
{
    unsigned choice = lbvh_pipeline_parameter(lbvh_step_pipeline(step), "grid", "sketch");
    bool pays =
        lbvh_step_device(step)->native_subgroups && lbvh_step_count(step) >= SKETCH_FROM_COUNT;
    return lbvh_step_key_words(step) == 1 && (choice == SKETCH_AUTO ? pays : choice == SKETCH_YES);
}

unsigned lbvh_step_centre_words(const LbvhStep *step)
{
    return lbvh_step_sketches_centres(step) ? 2 : 3;
}

static void create_bounds(LbvhStep *step, void *state)
{
    uint64_t plane_bytes = LBVH_PLANE_WORDS((uint64_t)lbvh_step_count(step)) * sizeof(float);
    lbvh_step_counters(step, "Bounds", 2 * sizeof(struct OrderedBox));
    unsigned words = lbvh_step_centre_words(step);
    lbvh_step_buffer(step, "Centres", words * plane_bytes);
    if (lbvh_step_sketches_centres(step))
        lbvh_step_buffer(step, "SketchFrames", SKETCH_FRAME_BYTES);
    lbvh_step_moves(step, LBVH_STAGE_BOUNDS, sizeof(LbvhPrimitive) + words * sizeof(float));
    ((OneKernel *)state)->kernel = lbvh_step_kernel(step, "passes/bounds.glsl");
}

static void run_bounds(LbvhStep *step, void *state)
{
    LbvhKernel *kernel = ((OneKernel *)state)->kernel;
    lbvh_kernel_set(kernel, "cleared_quads", (uint32_t)(step->build->cleared_bytes / 16));
    lbvh_kernel_dispatch(kernel,
                         lbvh_step_striding_groups(step, lbvh_step_count(step), LBVH_BOUNDS_BATCH));
}

const LbvhVariantCode lbvh_pass_bounds = {
    .state_size = sizeof(OneKernel), .create = create_bounds, .run = run_bounds};

static void create_refit(LbvhStep *step, void *state)
{
    lbvh_step_counters(step, "Arrivals", lbvh_step_count(step) * sizeof(uint32_t));
    /* Its primitive, two nodes, an id and two slots. */
    lbvh_step_moves(step, LBVH_STAGE_BOXES,
                    sizeof(LbvhPrimitive) + 2 * sizeof(struct Node) + 3 * sizeof(uint32_t));
    ((OneKernel *)state)->kernel = lbvh_step_kernel(step, "passes/refit.glsl");
}

const LbvhVariantCode lbvh_pass_refit = {
    .state_size = sizeof(OneKernel), .create = create_refit, .run = run_per_primitive};
