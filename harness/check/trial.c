#include "check/trial.h"

#include "check/stages.h"
#include "check/verify.h"
#include "query/query.h"
#include "tree/metrics.h"

enum {
    SHRINK_US = 2 * G_USEC_PER_SEC,
    PRIMITIVES_PER_LIMIT = 100 * 1000, /* each so many get the time limit once more */
    COMPILE_LIMITS = 4,
    RAY_RESOLUTION = 16,
};

static void start_clock(const LbvhTrial *trial, const LbvhScene *scene)
{
    lbvh_worker_enter(trial->worker, trial->row,
                      trial->limit_s * (1 + (unsigned)(scene->count / PRIMITIVES_PER_LIMIT)));
}

/* Gives the finished tree. */
static LbvhTree *check_stages(const LbvhTrial *trial, LbvhBuild *build, const LbvhScene *scene,
                              GError **error)
{
    start_clock(trial, scene);
    lbvh_build_poison(build);
    g_autoptr(LbvhTrace) trace = lbvh_build_trace(build, error);
    if (!trace || !lbvh_stages_check(trace, trial->pipeline, scene, LBVH_RIGOUR_VARIANTS, error))
        return NULL;
    return g_ptr_array_steal_index(trace->trees, trace->trees->len - 1);
}

/* A trace waits after each stage, which would hide a missing barrier. */
static bool check_repeat(const LbvhTrial *trial, LbvhBuild *build, const LbvhScene *scene,
                         uint64_t hash, GError **error)
{
    start_clock(trial, scene);
    g_autoptr(LbvhTree) tree = lbvh_verify_tree(build, scene, error);
    if (!tree)
        return false;
    bool one_right_tree =
        trial->pipeline->hierarchy->reference && !trial->pipeline->optimizers->len;
    if (one_right_tree && lbvh_tree_measure(tree).hash != hash)
        return lbvh_fail(error, LBVH_ERROR_TREE, "the tree is valid, but not the first build's");
    return true;
}

static bool check_queries(const LbvhTrial *trial, const LbvhTree *tree, LbvhSite site,
                          GError **error)
{
    g_autoptr(LbvhResident) resident = lbvh_resident_new(site, trial->pipeline, tree, error);
    g_autoptr(LbvhWorkload) workload = lbvh_workload_new(site, RAY_RESOLUTION);
    for (unsigned i = 0; resident && i < trial->queries->len; i++) {
        lbvh_worker_enter(trial->worker, trial->row, trial->limit_s * COMPILE_LIMITS);
        g_autoptr(LbvhQuery) query =
            lbvh_query_new(workload, resident, trial->queries->pdata[i], error);
        if (!query)
            return false;
        const GError *obstacle = lbvh_query_obstacle(query);
        if (g_error_matches(obstacle, LBVH_ERROR, LBVH_ERROR_UNSUPPORTED))
            return lbvh_fail(error, LBVH_ERROR_UNSUPPORTED, "a query %s", obstacle->message);
    }
    return resident != NULL;
}

bool lbvh_trial_run(const LbvhTrial *trial, const LbvhScene *scene, GError **error)
{
    lbvh_worker_enter(trial->worker, trial->row, trial->limit_s * COMPILE_LIMITS);
    g_autoptr(LbvhBuffer) primitives = lbvh_build_upload(trial->gpu, scene, error);
    g_autoptr(LbvhBuild) build =
        primitives ? lbvh_build_new(trial->gpu, trial->pipeline, primitives, error) : NULL;
    g_autoptr(LbvhTree) tree = build ? check_stages(trial, build, scene, error) : NULL;
    if (!tree)
        return false;
    if (trial->queries &&
        !check_queries(trial, tree, (LbvhSite){trial->gpu, scene, primitives}, error))
        return false;
    if (!trial->repeats)
        return true;

    uint64_t hash = lbvh_tree_measure(tree).hash;
    g_clear_pointer(&tree, lbvh_tree_free);
    g_autoptr(LbvhScene) other = lbvh_verify_other_scene(scene);
    lbvh_build_rewrite(primitives, other);
    tree = check_stages(trial, build, other, error);
    if (!tree) {
        g_prefix_error(error, "on other geometry next, ");
        return false;
    }

    g_clear_pointer(&tree, lbvh_tree_free);
    lbvh_build_rewrite(primitives, scene);
    for (unsigned repeat = 0; repeat < trial->repeats; repeat++) {
        if (!check_repeat(trial, build, scene, hash, error)) {
            g_prefix_error(error, "a repeated build: ");
            return false;
        }
    }
    return true;
}

static LbvhScene *without(const LbvhScene *scene, uint32_t first, uint32_t count)
{
    LbvhScene *rest = lbvh_scene_new(scene->name, scene->count - count);
    memcpy(rest->primitives, scene->primitives, first * sizeof(LbvhPrimitive));
    memcpy(rest->primitives + first, scene->primitives + first + count,
           (rest->count - first) * sizeof(LbvhPrimitive));
    return rest;
}

/* Messages name the stage before their first colon. */
static bool fail_alike(const GError *a, const GError *b)
{
    return a && a->code == b->code && !strncmp(a->message, b->message, strcspn(b->message, ":"));
}

/* Delta debugging (Zeller and Hildebrandt 2002), by ever smaller runs of primitives. */
void lbvh_trial_shrink(const LbvhTrial *trial, LbvhScene **scene, GError **failure)
{
    gint64 deadline = g_get_monotonic_time() + SHRINK_US;
    for (uint32_t run = (*scene)->count / 2; run; run /= 2) {
        uint32_t first = 0;
        while (first < (*scene)->count && g_get_monotonic_time() < deadline) {
            uint32_t count = MIN(run, (*scene)->count - first);
            if (count == (*scene)->count)
                break;
            g_autoptr(LbvhScene) smaller = without(*scene, first, count);
            g_autoptr(GError) error = NULL;
            lbvh_trial_run(trial, smaller, &error);
            if (!fail_alike(error, *failure)) {
                first += count;
                continue;
            }
            lbvh_scene_free(*scene);
            *scene = g_steal_pointer(&smaller);
            g_error_free(*failure);
            *failure = g_steal_pointer(&error);
        }
    }
}
