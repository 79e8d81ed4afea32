#include "onesweep/shape.h"
#include "sort/buffers.h"

enum {
    COUNT_GROUPS_PER_MULTIPROCESSOR = 2,
    /* Of onesweep/counting.glsl. */
    COUNTING_THREADS = 512,
    LEAST_OWN_KEYS = 32,
    COUNTED_KEYS_STEP = 1024,
    /* Of onesweep/runs.glsl. */
    RUN_THREADS = 512,
    LONGEST_RUN = 256,
};

/* The choices of the parameters `shortcut` and `ranking`, after `auto`. */
enum {
    SHORTCUT_YES = 1,
    SHORTCUT_NO
};
enum {
    RANKING_BALLOTS = 1,
    RANKING_ATOMICS
};

typedef struct {
    LbvhKernel *first;              /* makes the keys, or counts their digits, or both; or NULL */
    LbvhKernel *scatter, *counting; /* one of them sorts */
    LbvhSortBuffers buffers;
    LbvhBuffer *items[2]; /* pairs of a top word and its id; NULL if the passes move all words */
    unsigned passes;
    uint32_t groups, first_groups;
    /* Of the shortcut. */
    LbvhKernel *runs, *full;
    uint32_t run_groups, full_groups;
    unsigned full_dispatches;
} Onesweep;

static bool is_fused(const LbvhPipeline *pipeline)
{
    /* A key with passes or buffers of its own needs its own step. */
    return lbvh_pipeline_parameter(pipeline, "onesweep", "fused") == 0 &&
           lbvh_variant_is_hook(pipeline->key) && !pipeline->key->statements->len;
}

static void plan(const LbvhPipeline *pipeline, unsigned *needs, unsigned *provides)
{
    if (is_fused(pipeline)) {
        *needs = LBVH_PRODUCT_BOUNDS;
        *provides |= LBVH_PRODUCT_KEYS;
    }
}

static void choose_ranking(LbvhStep *step)
{
    bool in_order = lbvh_step_macro(step, "ATOMICS_KEEP_ORDER");
    bool by_atomics =
        lbvh_step_choose(step, "ranking", in_order ? RANKING_ATOMICS : RANKING_BALLOTS) ==
        RANKING_ATOMICS;
    if (by_atomics && !in_order)
        lbvh_step_fail(step, LBVH_ERROR_UNSUPPORTED,
                       "this device's shared atomics are not known to keep the lanes' order");
    lbvh_step_define(step, "RANKS_BY_ATOMICS", by_atomics);
}

/* Whether a group for each multiprocessor may wait for all others, as long as that takes. */
static bool groups_may_wait(const LbvhStep *step)
{
    const LbvhGpuInfo *device = lbvh_step_device(step);
    return device->forward_progress && device->ordered_launch && device->knows_multiprocessors &&
           !device->caps_loops;
}

static void create_count(LbvhStep *step, Onesweep *sort, Shape shape)
{
    lbvh_step_define(step, "MAKE_KEYS", is_fused(lbvh_step_pipeline(step)));
    /* The group that prefetches needs a multiprocessor to itself meanwhile. */
    uint32_t count = lbvh_step_count(step), groups = lbvh_step_device(step)->multiprocessors;
    unsigned group_size = LBVH_KEY_GROUP_SIZE;
    if (shape.prefetches) {
        groups--;
        group_size *= COUNT_GROUPS_PER_MULTIPROCESSOR;
    } else {
        groups *= COUNT_GROUPS_PER_MULTIPROCESSOR;
    }
    /* Few keys are spread over all multiprocessors. */
    unsigned at_once = count <= groups * group_size ? 1 : LBVH_KEY_BATCH / group_size;
    sort->first_groups = MIN(lbvh_divide_up(count, at_once * group_size), groups);
    lbvh_step_define(step, "MOST_KEYS_AT_ONCE", at_once);
    lbvh_step_define(step, "GROUP_SIZE", group_size);
    sort->first = lbvh_step_kernel(step, "onesweep/count.glsl");
    lbvh_step_cleared(step, "Histograms", shape.passes * row_bytes(shape));
    define_shape(step, shape);
}

static void create_look_back(LbvhStep *step, Onesweep *sort, Shape shape)
{
    create_count(step, sort, shape);
    /* A lone group stays, and loads its next tile while it stores the last. Moving all words leaves
     * it no registers for that. */
    const LbvhGpuInfo *device = lbvh_step_device(step);
    bool persistent =
        device->ordered_launch && shape.is_paired &&
        shared_bytes(device, shape) >= lbvh_step_tuning(step, "onesweep.persistent_from_bytes");
    sort->groups = persistent ? MIN(shape.tiles, device->multiprocessors) : shape.tiles;
    lbvh_step_define(step, "PERSISTENT", sort->groups < shape.tiles);
    lbvh_step_spread_groups(step, sort->groups);
    sort->groups += shape.prefetches;
    sort->scatter = lbvh_step_kernel(step, NULL);
    lbvh_step_cleared(step, "Status", status_bytes(shape));
    lbvh_step_cleared(step, "Tickets", shape.passes * sizeof(uint32_t));
    if (shape.block_tiles)
        lbvh_step_cleared(step, "BlockCounts", row_bytes(shape) * shape.passes * shape.block_tiles);
}

static bool suits_counting(LbvhStep *step)
{
    /* Whoever sets one of these asks for the passes. */
    static const char *const of_passes[] = {"group_size", "keys_per_thread", "digit_bits",
                                            "shortcut", "ranking"};
    for (unsigned i = 0; i < G_N_ELEMENTS(of_passes); i++)
        if (lbvh_step_parameter(step, of_passes[i]))
            return false;
    uint32_t count = lbvh_step_count(step);
    uint64_t words = lbvh_round_up(count, COUNTED_KEYS_STEP) * lbvh_step_sort_words(step);
    return count <= lbvh_step_parameter(step, "counting") &&
           (words + COUNTING_THREADS) * sizeof(uint32_t) <=
               lbvh_step_device(step)->max_shared_bytes;
}

static void create_counting(LbvhStep *step, Onesweep *sort)
{
    uint32_t count = lbvh_step_count(step);
    LbvhBuffer *keys = lbvh_step_find(step, "Keys");
    if (is_fused(lbvh_step_pipeline(step))) {
        lbvh_step_define(step, "MOST_KEYS_AT_ONCE", 1);
        sort->first = lbvh_step_kernel(step, "hooks/key.glsl");
        sort->first_groups = lbvh_divide_up(count, LBVH_KEY_GROUP_SIZE);
        if (sort->first)
            lbvh_kernel_bind(sort->first, "Keys", keys);
    }
    unsigned own_keys = LEAST_OWN_KEYS;
    while (own_keys < COUNTING_THREADS &&
           own_keys * lbvh_step_device(step)->multiprocessors < count)
        own_keys *= 2;
    lbvh_step_define(step, "COUNTING_THREADS", COUNTING_THREADS);
    lbvh_step_define(step, "OWN_KEYS", own_keys);
    lbvh_step_define(step, "MOST_KEYS", (unsigned)lbvh_round_up(count, COUNTED_KEYS_STEP));
    sort->counting = lbvh_step_kernel(step, "onesweep/counting.glsl");
    sort->groups = lbvh_divide_up(count, own_keys);
    lbvh_step_name(step, "UnsortedKeys", keys);
    lbvh_step_buffer(step, "Keys", lbvh_buffer_bytes(keys));
    lbvh_step_moves(step, LBVH_STAGE_SORT, (2 * lbvh_step_sort_words(step) + 1) * sizeof(uint32_t));
}

static void create_buffers(LbvhStep *step, Onesweep *sort, Shape shape)
{
    LbvhBuffer *keys = lbvh_step_find(step, "Keys"), *ids = lbvh_step_find(step, "Order");
    lbvh_step_name(step, "UnsortedKeys", keys);
    if (!shape.is_paired) {
        sort->buffers = lbvh_sort_buffers_make(step, keys, ids);
        lbvh_sort_buffers_name_result(&sort->buffers, step, shape.passes);
        return;
    }
    /* Only the first pass reads Keys, and only the last writes it. From the second on the centres,
     * which the keys were made from, are of no more use. */
    uint64_t bytes = 2 * sizeof(uint32_t) * lbvh_step_count(step);
    LbvhBuffer *centres = lbvh_step_find(step, "Centres");
    sort->items[0] = lbvh_step_buffer(step, "Items", bytes);
    sort->items[1] = centres ? centres : lbvh_step_buffer(step, "Items", bytes);
    LbvhBuffer *sorted = lbvh_step_sort_words(step) == 1
                             ? keys
                             : lbvh_step_buffer(step, "Keys", lbvh_buffer_bytes(keys));
    sort->buffers = (LbvhSortBuffers){{keys, sorted}, {ids, ids}};
}

static void create_shortcut(LbvhStep *step, Onesweep *sort, unsigned group_size)
{
    unsigned run_tile =
        lbvh_step_tuning(step, "onesweep.run_keys_per_thread") * RUN_THREADS - LONGEST_RUN;
    lbvh_step_define(step, "GROUP_SIZE", RUN_THREADS);
    lbvh_step_define(step, "RUN_TILE", run_tile);
    lbvh_step_define(step, "LONGEST_RUN", LONGEST_RUN);
    sort->runs = lbvh_step_kernel(step, "onesweep/runs.glsl");
    sort->run_groups = lbvh_divide_up(lbvh_step_count(step), run_tile);

    Shape shape = full_shape(step, group_size);
    bool waits = groups_may_wait(step);
    sort->full_groups =
        waits ? MIN(shape.tiles, lbvh_step_device(step)->multiprocessors) : shape.tiles;
    sort->full_dispatches = waits ? 1 : shape.passes + 1;
    define_shape(step, shape);
    lbvh_step_define(step, "WAITS", waits);
    lbvh_step_define(step, "LEAST_SHARED_WORDS", 4u << shape.digit_bits); /* a word's counters */
    sort->full = lbvh_step_kernel(step, "onesweep/full.glsl");
    lbvh_step_cleared(step, "FullSort", sizeof(uint32_t[2]));
    lbvh_step_cleared(step, "FullHistograms", shape.passes * row_bytes(shape));
    LbvhBuffer *status = lbvh_step_buffer(step, "FullStatus", status_bytes(shape));
    if (!status)
        return;
    lbvh_kernel_bind(sort->full, "Status", status);
    lbvh_sort_buffers_bind(&(LbvhSortBuffers){{sort->buffers.keys[1], sort->buffers.keys[0]},
                                              {sort->buffers.ids[0], sort->items[0]}},
                           sort->full, 0);
}

static void create(LbvhStep *step, void *state)
{
    Onesweep *sort = state;
    if (suits_counting(step)) {
        create_counting(step, sort);
        return;
    }
    unsigned words = lbvh_step_sort_words(step);
    bool shortcut = words > 1 && lbvh_step_choose(step, "shortcut",
                                                  lbvh_step_tuning(step, "onesweep.shortcut")
                                                      ? SHORTCUT_YES
                                                      : SHORTCUT_NO) == SHORTCUT_YES;
    Shape shape = choose_shape(step, words == 1 || shortcut);
    choose_ranking(step);
    define_shape(step, shape);
    sort->passes = shape.passes;
    create_look_back(step, sort, shape);
    if (!sort->scatter)
        return;
    lbvh_kernel_bind(sort->first, "Keys", lbvh_step_find(step, "Keys"));
    create_buffers(step, sort, shape);
    if (shortcut)
        create_shortcut(step, sort, shape.group_size);

    /* Each pass reads and writes its words and the id, but the first reads no id. The runs read the
     * ids and all words, and write the lower ones. */
    unsigned moved_words = 2 * shape.passes * (shape.is_paired ? 2 : words + 1) - 1 +
                           shortcut * 2 * words + (is_fused(lbvh_step_pipeline(step)) ? 0 : words);
    lbvh_step_moves(step, LBVH_STAGE_SORT, moved_words * sizeof(uint32_t));
}

static void run_pass(const Onesweep *sort, unsigned pass)
{
    LbvhKernel *kernel = sort->scatter;
    lbvh_kernel_number(kernel, pass);
    if (sort->items[0]) {
        lbvh_kernel_bind(kernel, "ItemsOut", sort->items[pass % 2]);
        lbvh_kernel_bind(kernel, "ItemsIn", sort->items[1 - pass % 2]);
    }
    lbvh_sort_buffers_bind(&sort->buffers, kernel, sort->items[0] ? 0 : pass);
    lbvh_kernel_dispatch(kernel, sort->groups);
}

static void run(LbvhStep *step, void *state)
{
    const Onesweep *sort = state;
    if (sort->first)
        lbvh_kernel_dispatch(sort->first, sort->first_groups);
    lbvh_step_enter(step, LBVH_STAGE_SORT);
    if (sort->counting)
        lbvh_kernel_dispatch(sort->counting, sort->groups);
    for (unsigned pass = 0; pass < sort->passes; pass++)
        run_pass(sort, pass);
    if (!sort->runs)
        return;
    lbvh_kernel_dispatch(sort->runs, sort->run_groups);
    for (unsigned phase = 0; phase < sort->full_dispatches; phase++) {
        lbvh_kernel_number(sort->full, phase);
        lbvh_kernel_dispatch(sort->full, sort->full_groups);
    }
}

const LbvhVariantCode LBVH_VARIANT = {
    .state_size = sizeof(Onesweep), .plan = plan, .create = create, .run = run};
