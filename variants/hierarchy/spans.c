#include "pipeline/variant.h"

enum {
    FAN_OUT_BITS = 2,
    OPEN_SPLIT_BYTES = 64,
};

typedef struct {
    LbvhKernel *within, *across;
    uint32_t tiles;
} Spans;

static void create(LbvhStep *step, void *state)
{
    Spans *spans = state;
    unsigned tile = lbvh_step_parameter(step, "tile");
    if (tile % 32)
        lbvh_step_fail(step, LBVH_ERROR_UNSUPPORTED, "spans.tile must be a multiple of 32");
    spans->tiles = lbvh_divide_up(lbvh_step_count(step), tile);

    /* Towards a tile's shallowest split the open ones get strictly shallower, from both ends. Each
     * bit of the key gives one depth, and so does each bit of a position in the tile. */
    unsigned depths = lbvh_step_pipeline(step)->bits + g_bit_storage(tile) + 1;
    unsigned open_splits = MIN(2 * depths, tile);
    lbvh_step_buffer(step, "OpenSplits", (uint64_t)spans->tiles * open_splits * OPEN_SPLIT_BYTES);

    unsigned tile_bits = g_bit_storage(spans->tiles - 1);
    unsigned levels = lbvh_divide_up(tile_bits, FAN_OUT_BITS);
    unsigned summaries = 2u << MAX(tile_bits, FAN_OUT_BITS + levels); /* siblings are read whole */
    lbvh_step_cleared(step, "Summaries", summaries * sizeof(struct OrderedBox));

    lbvh_step_define(step, "FAN_OUT_BITS", FAN_OUT_BITS);
    lbvh_step_define(step, "OPEN_SPLITS", open_splits);
    spans->within = lbvh_step_kernel(step, NULL);
    spans->across = lbvh_step_kernel(step, "spans/across.glsl");
    LbvhKernel *kernels[] = {spans->within, spans->across};
    for (size_t i = 0; spans->across && i < G_N_ELEMENTS(kernels); i++) {
        lbvh_kernel_set(kernels[i], "level_count", levels);
        lbvh_kernel_set(kernels[i], "summary_count", summaries);
    }
}

static void run(G_GNUC_UNUSED LbvhStep *step, void *state)
{
    const Spans *spans = state;
    lbvh_kernel_dispatch(spans->within, spans->tiles);
    lbvh_kernel_dispatch(spans->across, spans->tiles);
}

const LbvhVariantCode LBVH_VARIANT = {.state_size = sizeof(Spans), .create = create, .run = run};
