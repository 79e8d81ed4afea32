#include "bench/frames.h"

#include "check/verify.h"
#include "query/refit.h"
#include "results/run.h"
#include "scene/motion.h"

static const double FRAMES_A_SECOND = 30;

enum {
    REBUILD,
    REFIT,
    STRATEGIES
};

static const char *const strategy_names[] = {"rebuild", "refit"};

typedef struct {
    const LbvhAnimation *animation;
    LbvhStopwatch stopwatch;
    LbvhScene *moved;
    LbvhBuild *updates[STRATEGIES];
    const GPtrArray *queries;
    LbvhTable *table;
} Player;

/* One strategy's tree in one frame. */
typedef struct {
    double sah;
    LbvhResident *resident;
    GPtrArray *queries;
} Take;

static void take_clear(Take *take)
{
    g_clear_pointer(&take->queries, g_ptr_array_unref);
    g_clear_pointer(&take->resident, lbvh_resident_free);
}

/* Adds the update, and then its queries, to `builds`. */
static bool start_take(const Player *player, int strategy, LbvhWorkload *workload, Take *take,
                       GPtrArray *builds, GError **error)
{
    lbvh_stopwatch_enter(&player->stopwatch, "checking frames of");
    g_autoptr(LbvhTree) tree = lbvh_verify_tree(player->updates[strategy], player->moved, error);
    if (tree)
        take->resident =
            lbvh_resident_new(workload->site, player->animation->pipeline, tree, error);
    g_ptr_array_add(builds, player->updates[strategy]);
    if (take->resident) {
        take->sah = lbvh_metrics_sah(&take->resident->metrics, player->animation->cost);
        take->queries = lbvh_queries_start(&player->stopwatch, workload, take->resident,
                                           player->queries, builds, error);
    }
    if (!take->queries)
        g_prefix_error(error, "%s: ", strategy_names[strategy]);
    return take->queries != NULL;
}

static void add_row(const Player *player, int strategy, unsigned frame, double sah,
                    const LbvhEstimate *ms)
{
    LbvhRow *row = lbvh_row_new_like(player->animation->identity);
    double query_ms = 0;
    for (unsigned i = 1; i <= player->queries->len; i++)
        query_ms += ms[i].value;
    lbvh_row_set(row, "strategy", strategy_names[strategy]);
    lbvh_row_set_count(row, "frame", frame);
    lbvh_row_set_number(row, "frame_ms", ms[0].value);
    lbvh_row_set_number(row, "sah", sah);
    lbvh_row_set_number(row, "query_ms", query_ms);
    lbvh_table_add(player->table, row);
}

static bool play_frame(const Player *player, unsigned frame, GError **error)
{
    LbvhWorkload *rest = player->animation->rest;
    lbvh_scene_move(rest->site.scene, frame / FRAMES_A_SECOND, player->moved);
    LbvhSite site = {rest->site.gpu, player->moved, rest->site.primitives};
    lbvh_build_rewrite(site.primitives, player->moved);
    g_autoptr(LbvhWorkload) workload = lbvh_workload_new(site, rest->resolution);
    workload->views = rest->views;

    Take takes[STRATEGIES] = {0};
    g_autoptr(GPtrArray) builds = g_ptr_array_new();
    g_autofree LbvhEstimate *ms = NULL;
    if (start_take(player, REBUILD, workload, &takes[REBUILD], builds, error) &&
        start_take(player, REFIT, workload, &takes[REFIT], builds, error))
        ms = lbvh_stopwatch_time(&player->stopwatch, builds, error);
    for (int strategy = 0; strategy < STRATEGIES; strategy++) {
        if (ms)
            add_row(player, strategy, frame, takes[strategy].sah,
                    ms + (size_t)strategy * (1 + player->queries->len));
        take_clear(&takes[strategy]);
    }
    /* The first frame is the scene at rest, and the cameras stay where it put them. */
    rest->views = workload->views;
    if (!ms)
        g_prefix_error(error, "frame %u: ", frame);
    return ms != NULL;
}

static void summarise(const Player *player, unsigned strategy, LbvhRow *cells)
{
    const char *name = strategy_names[strategy];
    const GPtrArray *rows = player->table->rows;
    double sum_ms = 0, worst_ms = 0, query_sum_ms = 0;
    for (unsigned i = strategy; i < rows->len; i += STRATEGIES) {
        sum_ms += lbvh_row_number(rows->pdata[i], "frame_ms");
        worst_ms = fmax(worst_ms, lbvh_row_number(rows->pdata[i], "frame_ms"));
        query_sum_ms += lbvh_row_number(rows->pdata[i], "query_ms");
    }
    const LbvhRow *last = rows->pdata[rows->len - STRATEGIES + strategy];
    double frames = player->animation->frame_count;
    lbvh_row_set_number(cells, lbvh_column(name, "frame_ms"), sum_ms / frames);
    lbvh_row_set_number(cells, lbvh_column(name, "worst_ms"), worst_ms);
    lbvh_row_set_number(cells, lbvh_column(name, "query_ms"), query_sum_ms / frames);
    lbvh_row_set(cells, lbvh_column(name, "last_sah"), lbvh_row_text(last, "sah"));
    lbvh_row_set(cells, lbvh_column(name, "last_query_ms"), lbvh_row_text(last, "query_ms"));
}

LbvhTable *lbvh_frames_measure(const LbvhStopwatch *stopwatch, const LbvhAnimation *animation,
                               LbvhRow *cells, GError **error)
{
    LbvhSite site = animation->rest->site;
    char *standard[] = {site.scene->kind == LBVH_PRIMITIVES_TRIANGLES ? "primary" : "pairs", NULL};
    g_autoptr(GPtrArray) queries = g_ptr_array_copy((GPtrArray *)animation->queries, NULL, NULL);
    if (!queries->len &&
        !lbvh_queries_choose(queries, animation->pipeline->registry, standard, error))
        return NULL;
    g_autoptr(LbvhRefit) refit =
        lbvh_refit_new(site, animation->pipeline, animation->first_tree, error);
    if (!refit)
        return NULL;
    g_autoptr(LbvhScene) moved = lbvh_scene_new(site.scene->name, site.scene->count);
    g_autoptr(LbvhTable) table = lbvh_table_new();
    Player player = {animation, *stopwatch, moved, {animation->build, refit->build},
                     queries,   table};
    player.stopwatch.sampling.budget_s /= animation->frame_count;

    bool played = true;
    for (unsigned frame = 0; played && frame < animation->frame_count; frame++)
        played = play_frame(&player, frame, error);
    lbvh_build_rewrite(site.primitives, site.scene);
    if (!played)
        return NULL;
    lbvh_row_set_count(cells, "frames", animation->frame_count);
    for (unsigned strategy = 0; strategy < STRATEGIES; strategy++)
        summarise(&player, strategy, cells);
    return g_steal_pointer(&table);
}
