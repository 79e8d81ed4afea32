#include "bench/frames.h"

#include "check/verify.h"
#include "job/leftovers.h"
#include "query/rays/ray_sets.h"
#include "results/run.h"
#include "results/text.h"
#include "scene/motion.h"

static const double FRAMES_A_SECOND = 30;
/* A tree decays from frame to frame, and a desktop's watchdog may end a dispatch after 2 s. */
static const double LONGEST_GPU_QUERY_MS = 500;
/* In software it would grow until it counts as hung. But there a sound tree may take seconds. */
static const double LONGEST_SOFTWARE_QUERY_MS = 2000, MOST_SOFTWARE_GROWTH = 10;

enum {
    REBUILD,
    REFIT,
    STRATEGIES
};
static const char *const strategy_names[] = {"rebuild", "refit"};

typedef struct {
    const LbvhAnimation *animation;
    LbvhQueryPlan queries;
    LbvhBuild *updates[STRATEGIES];
    LbvhTable *table;
    LbvhRow *cells;
} Playback;

static const char *note_column(int strategy)
{
    return lbvh_column(strategy_names[strategy], "note");
}

static double longest_query_ms(const Playback *playback)
{
    if (!lbvh_gpu_info(playback->updates[REBUILD]->scene->gpu)->software)
        return LONGEST_GPU_QUERY_MS;
    const GPtrArray *rows = playback->table->rows;
    double first_ms = rows->len ? lbvh_row_number(rows->pdata[0], "query_ms") : INFINITY;
    return fmax(LONGEST_SOFTWARE_QUERY_MS, MOST_SOFTWARE_GROWTH * first_ms);
}

/* `*sum_ms` is NAN from the frame on in which a query cannot run, or is stopped. */
static bool time_queries(const Playback *playback, int strategy, unsigned frame,
                         const LbvhDeviceTree *tree, double *sum_ms, GError **error)
{
    *sum_ms = NAN;
    if (*lbvh_row_text(playback->cells, note_column(strategy)))
        return true;
    g_autofree LbvhEstimate *ms = NULL;
    g_autoptr(GPtrArray) queries = lbvh_queries_time(
        &playback->queries, (LbvhQueriedTree){tree, playback->updates[strategy]->pipeline}, &ms,
        error);
    if (!queries)
        return false;
    bool has_next = frame + 1 < playback->animation->frame_count;
    *sum_ms = 0;
    for (unsigned i = 0; i < queries->len; i++) {
        const LbvhQuery *query = queries->pdata[i];
        *sum_ms += ms[i].value;
        if (query->obstacle)
            lbvh_row_printf(playback->cells, note_column(strategy),
                            "%s was stopped at frame %u: %s", query->variant->name, frame,
                            query->obstacle->message);
        else if (has_next && ms[i].value > longest_query_ms(playback))
            lbvh_row_printf(playback->cells, note_column(strategy),
                            "%s was stopped at frame %u: it had grown to %.0f ms",
                            query->variant->name, frame + 1, ms[i].value);
    }
    return true;
}

static bool add_row(const Playback *playback, int strategy, unsigned frame, double frame_ms,
                    GError **error)
{
    lbvh_stopwatch_enter(playback->queries.stopwatch, "checking frames of");
    g_autoptr(LbvhDeviceTree) tree = lbvh_verify_last_tree(playback->updates[strategy], error);
    double query_ms = NAN;
    if (!tree || !time_queries(playback, strategy, frame, tree, &query_ms, error)) {
        g_prefix_error(error, "frame %u: %s: ", frame, strategy_names[strategy]);
        return false;
    }
    LbvhRow *row = lbvh_row_new_like(playback->animation->name);
    lbvh_row_set(row, "strategy", strategy_names[strategy]);
    lbvh_row_set_count(row, "frame", frame);
    lbvh_row_set_number(row, "frame_ms", frame_ms);
    lbvh_row_set_number(row, "sah", lbvh_metrics_sah(&tree->metrics, playback->animation->cost));
    lbvh_row_set_number(row, "query_ms", query_ms);
    lbvh_table_add(playback->table, row);
    return true;
}

/* The device holds the frame's primitives. */
static bool play_frame(Playback *playback, unsigned frame, GError **error)
{
    LbvhWorkload *at_rest = playback->animation->queries.workload;
    g_autoptr(LbvhWorkload) workload = lbvh_workload_new(at_rest->resolution, false);
    workload->ray_options = at_rest->ray_options;
    workload->views = at_rest->views;
    workload->ray_source = at_rest->ray_source;
    playback->queries.workload = workload;
    g_autoptr(GPtrArray) jobs = g_ptr_array_new();
    for (int strategy = 0; strategy < STRATEGIES; strategy++) {
        lbvh_job_poison_products(playback->updates[strategy]->job);
        g_ptr_array_add(jobs, playback->updates[strategy]->job);
    }
    g_autofree LbvhEstimate *ms = lbvh_stopwatch_time(playback->queries.stopwatch, jobs, error);
    for (int strategy = 0; strategy < STRATEGIES; strategy++)
        if (!ms || !add_row(playback, strategy, frame, ms[strategy].value, error))
            return false;
    /* The first frame is the scene at rest, and the cameras stay where it put them. */
    at_rest->views = workload->views;
    at_rest->ray_source = workload->ray_source;
    if (frame == 0)
        lbvh_ray_source_describe(workload, playback->cells);
    return true;
}

static bool play(Playback *playback, GError **error)
{
    LbvhDeviceScene *uploaded = playback->animation->build->scene;
    const LbvhScene *rest = uploaded->scene;
    g_autoptr(LbvhScene) moved = lbvh_scene_new(rest->name, rest->count);
    /* Drivers finish compiling in the first run, which must not be a timed one. */
    lbvh_job_run(playback->updates[REFIT]->job);
    bool played = true;
    for (unsigned frame = 0; played && frame < playback->animation->frame_count; frame++) {
        lbvh_scene_move(rest, frame / FRAMES_A_SECOND, moved);
        lbvh_device_scene_replace(uploaded, moved);
        played = play_frame(playback, frame, error);
    }
    lbvh_device_scene_replace(uploaded, rest);
    return played;
}

/* A mean over only the frames before a query was stopped would flatter it, so there is none. */
static void summarise(const Playback *playback, unsigned strategy)
{
    const char *name = strategy_names[strategy];
    const GPtrArray *rows = playback->table->rows;
    double sum_ms = 0, worst_ms = 0, query_sum_ms = 0;
    for (unsigned i = strategy; i < rows->len; i += STRATEGIES) {
        sum_ms += lbvh_row_number(rows->pdata[i], "frame_ms");
        worst_ms = fmax(worst_ms, lbvh_row_number(rows->pdata[i], "frame_ms"));
        query_sum_ms += lbvh_row_number(rows->pdata[i], "query_ms");
    }
    const LbvhRow *last = rows->pdata[rows->len - STRATEGIES + strategy];
    double frames = playback->animation->frame_count;
    LbvhRow *cells = playback->cells;
    lbvh_row_set_number(cells, lbvh_column(name, "frame_ms"), sum_ms / frames);
    lbvh_row_set_number(cells, lbvh_column(name, "worst_ms"), worst_ms);
    lbvh_row_set_number(cells, lbvh_column(name, "query_ms"), query_sum_ms / frames);
    lbvh_row_set(cells, lbvh_column(name, "last_sah"), lbvh_row_text(last, "sah"));
    lbvh_row_set(cells, lbvh_column(name, "last_query_ms"), lbvh_row_text(last, "query_ms"));
}

LbvhTable *lbvh_frames_measure(const LbvhAnimation *animation, LbvhRow *cells, GError **error)
{
    LbvhBuild *build = animation->build;
    char *standard[] = {
        build->scene->scene->kind == LBVH_PRIMITIVES_TRIANGLES ? "primary" : "pairs", NULL};
    g_autoptr(GPtrArray) queries =
        g_ptr_array_copy((GPtrArray *)animation->queries.variants, NULL, NULL);
    if (!queries->len && !lbvh_queries_choose(queries, build->pipeline->registry, standard, error))
        return NULL;
    g_autoptr(LbvhBuild) refit =
        lbvh_build_new_refit(build->scene, build->pipeline, animation->first_tree, error);
    if (!refit)
        return NULL;
    LbvhStopwatch stopwatch = *animation->queries.stopwatch;
    stopwatch.sampling.budget_s /= animation->frame_count;
    g_autoptr(LbvhTable) table = lbvh_table_new();
    Playback playback = {
        animation, {&stopwatch, NULL, queries, true}, {build, refit}, table, cells};
    if (!play(&playback, error))
        return NULL;
    lbvh_row_set_count(cells, "frames", animation->frame_count);
    for (unsigned strategy = 0; strategy < STRATEGIES; strategy++)
        summarise(&playback, strategy);
    return g_steal_pointer(&table);
}
