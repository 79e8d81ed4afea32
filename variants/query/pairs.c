#include "pipeline/variant.h"

enum {
    THREADS = 256,      /* that share a stack */
    TURNS = 6,          /* a multiple of the two queues and of their three sizes */
    POSITION_BITS = 25, /* what a task has room for; see pairs/leaves.glsl */
    GPU_SHARE = 32,     /* tasks a thread that may wait; a few groups can afford more */
    SOFTWARE_SHARE = 256,
    SOFTWARE_GROUPS = 8,
    SOFTWARE_STEPS = 256, /* llvmpipe cuts a thread's loops short after 65,535 turns in all */
    /* A smaller scene is bound by its longest chain of steps, and by dispatches. */
    LARGE_FROM_COUNT = 150000
};

typedef struct {
    uint32_t queue_sizes[3], seeds_taken[2];
} Cursors;

typedef struct {
    LbvhKernel *kernel;
    uint32_t groups, turn, rounds;
} Pairs;

static unsigned given_or(const LbvhStep *step, const char *parameter, unsigned tuned)
{
    unsigned given = lbvh_step_parameter(step, parameter);
    return given ? given : tuned;
}

static void choose_schedule(LbvhStep *step, Pairs *pairs)
{
    const LbvhGpuInfo *device = lbvh_step_device(step);
    bool is_large = lbvh_step_count(step) >= LARGE_FROM_COUNT;
    /* Shared leaves take more registers. */
    unsigned resident =
        given_or(step, "resident", is_large && lbvh_step_macro(step, "EXACT_LEAVES") ? 1024 : 768);
    pairs->groups =
        MIN(device->software ? SOFTWARE_GROUPS
                             : device->multiprocessors * lbvh_divide_up(resident, THREADS),
            lbvh_divide_up(lbvh_step_count(step), THREADS / 2));
    pairs->rounds = given_or(step, "rounds", is_large ? 3 : 2);
    unsigned patience = given_or(step, "patience", is_large ? 4 : 9);

    lbvh_step_define(step, "LAST_ROUND", device->software ? LBVH_MAX_ORDINAL : pairs->rounds - 1);
    lbvh_step_define(step, "PATIENCE", device->software ? SOFTWARE_STEPS : patience);
    lbvh_step_define(step, "STEP_LIMIT", device->software ? SOFTWARE_STEPS : 0);
}

static void create(LbvhStep *step, void *state)
{
    Pairs *pairs = state;
    const LbvhGpuInfo *device = lbvh_step_device(step);
    uint32_t count = lbvh_step_count(step);
    choose_schedule(step, pairs);
    if (count > 1 << POSITION_BITS && !lbvh_step_macro(step, "EXACT_LEAVES"))
        lbvh_step_fail(step, LBVH_ERROR_LIMIT,
                       "with shared leaves, pairs takes %d primitives at most", 1 << POSITION_BITS);

    uint32_t share = (device->software ? SOFTWARE_SHARE : GPU_SHARE) * THREADS;
    uint32_t levels = lbvh_step_macro(step, "STACK_SIZE") + POSITION_BITS + 1;
    uint32_t stack_tasks = share + 6 * THREADS + 3 * levels;
    uint64_t row_bytes = 2 * sizeof(uint32_t) * pairs->groups;
    lbvh_step_define(step, "THREADS", THREADS);
    lbvh_step_define(step, "POSITION_BITS", POSITION_BITS);
    lbvh_step_define(step, "SHARE", share);
    lbvh_step_define(step, "STACK_TASKS", stack_tasks);
    lbvh_step_buffer(step, "Stacks", stack_tasks * row_bytes);
    lbvh_step_buffer(step, "Queues", 2 * row_bytes * share);
    lbvh_step_counters(step, "Cursors", sizeof(Cursors));
    pairs->kernel = lbvh_step_kernel(step, NULL);
    if (pairs->kernel)
        lbvh_kernel_set(pairs->kernel, "seed_batch",
                        MIN(lbvh_divide_up(count, pairs->groups), THREADS));
}

static void run_rounds(Pairs *pairs, unsigned first, unsigned end)
{
    lbvh_kernel_set(pairs->kernel, "turn_of_round_0", pairs->turn + TURNS - first);
    for (unsigned round = first; round < end; round++) {
        lbvh_kernel_number(pairs->kernel, round);
        lbvh_kernel_dispatch(pairs->kernel, pairs->groups);
        pairs->turn = (pairs->turn + 1) % TURNS;
    }
}

static bool has_queued_tasks(LbvhStep *step, const Pairs *pairs)
{
    Cursors cursors;
    lbvh_step_read(step, "Cursors", 0, sizeof cursors, &cursors);
    return cursors.queue_sizes[pairs->turn % 3] != 0;
}

static void run(LbvhStep *step, void *state)
{
    Pairs *pairs = state;
    bool software = lbvh_step_device(step)->software;
    run_rounds(pairs, 0, software ? 1 : pairs->rounds);
    /* Software needs short rounds, as many as it takes. A group that stops early queues a task. */
    while (software && has_queued_tasks(step, pairs))
        run_rounds(pairs, 1, 2);
}

const LbvhVariantCode LBVH_VARIANT = {.state_size = sizeof(Pairs), .create = create, .run = run};
