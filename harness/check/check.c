#include "check/check.h"

#include "base/progress.h"
#include "check/cases.h"
#include "check/reproducer.h"
#include "check/rows.h"
#include "query/query.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>

enum {
    QUERY_CASE_MOST = 10000,       /* primitives; the pairs of equal ones grow with the square */
    LARGEST_COUNT = (1 << 24) + 1, /* past 65,535 groups of 256, and past float32's whole numbers */
};

/* Shaders are compiled for a width, which is most of a check's time in software. So each worker
 * takes a whole width at a time, the longest first. */
static const unsigned widths[] = {30, 63, 96, 64, 32};

/* How far one worker has come. */
typedef struct {
    unsigned bits; /* 0 between widths */
    unsigned row, case_index;
    char failure[1024]; /* of this row, while its input is being shrunk */
} Progress;

/* It outlives a worker that crashes. */
typedef struct {
    atomic_uint widths_taken;
    atomic_uint passed, skipped, wrong, unusable;
    _Atomic LbvhExit unusable_status;
    Progress progress[G_N_ELEMENTS(widths)];
} Tally;

typedef struct {
    const LbvhCheck *check;
    Tally *tally;
    Progress *progress;
    LbvhCaseRun run;
    GArray *cases;
    LbvhScene *own_scene;
    unsigned row_count;
} Checker;

static void print_row(const Checker *checker, const char *verdict, const char *detail)
{
    g_autofree char *name = lbvh_check_row_name(checker->run.pipeline);
    lbvh_progress_clear();
    printf("%-7s %s", verdict, name);
    for (unsigned i = 0; checker->run.queries && i < checker->run.queries->len; i++)
        printf("%s%s", i ? "," : "; query ", ((LbvhVariant *)checker->run.queries->pdata[i])->name);
    putchar('\n');
    if (detail)
        printf("    %s\n", detail);
}

static void report_wrong(const Checker *checker, const LbvhScene *scene, uint32_t full_count,
                         const char *message)
{
    checker->tally->wrong++;
    print_row(checker, "FAILED", message);
    printf("    scene: %s", scene->name);
    if (scene->count < full_count)
        printf(", shrunk from %u primitives to %u", full_count, scene->count);
    putchar('\n');
    lbvh_reproducer_save(checker->check, &checker->run, scene);
}

static void report_error(const Checker *checker, const GError *error)
{
    Tally *tally = checker->tally;
    if (g_error_matches(error, LBVH_ERROR, LBVH_ERROR_UNSUPPORTED) ||
        g_error_matches(error, LBVH_ERROR, LBVH_ERROR_LIMIT)) {
        tally->skipped++;
        print_row(checker, "skipped", error->message);
        return;
    }
    tally->unusable++;
    tally->unusable_status = lbvh_error_exit(error);
    print_row(checker, "ERROR", error->message);
}

/* Also sets the run's repeats. */
static LbvhScene *open_case(Checker *checker, GError **error)
{
    const LbvhCheck *check = checker->check;
    const LbvhCase *test = &g_array_index(checker->cases, LbvhCase, checker->progress->case_index);
    checker->run.repeats = check->repeats < 0 ? test->repeats : (unsigned)check->repeats;
    if (!checker->own_scene)
        return lbvh_case_scene(test, check->seed, error);
    LbvhScene *copy = lbvh_scene_new(check->scene, checker->own_scene->count);
    copy->kind = checker->own_scene->kind;
    memcpy(copy->primitives, checker->own_scene->primitives, copy->count * sizeof(LbvhPrimitive));
    return copy;
}

/* Reports the row if this case ends it. */
static bool passes_case(Checker *checker, bool may_refuse)
{
    const Tally *tally = checker->tally;
    Progress *progress = checker->progress;
    LbvhCaseRun *run = &checker->run;
    g_autoptr(GError) error = NULL;
    g_autoptr(LbvhScene) scene = open_case(checker, &error);
    if (!scene) {
        report_error(checker, error);
        return false;
    }
    uint32_t count = scene->count;
    const GError *death = lbvh_worker_failure(run->worker, progress->row);
    if (death && (progress->failure[0] || death->code == LBVH_ERROR_TREE))
        report_wrong(checker, scene, count,
                     progress->failure[0] ? progress->failure : death->message);
    else if (death)
        report_error(checker, death);
    if (death)
        return false;
    lbvh_progress("pipeline %u of %u: %s",
                  tally->passed + tally->skipped + tally->wrong + tally->unusable + 1,
                  checker->row_count, scene->name);
    lbvh_case_run(run, scene, &error);
    bool wrong = g_error_matches(error, LBVH_ERROR, LBVH_ERROR_TREE);
    if (wrong) {
        g_strlcpy(progress->failure, error->message, sizeof progress->failure);
        lbvh_case_shrink(run, &scene, &error);
    }
    lbvh_worker_leave(run->worker);
    if (!error || (may_refuse && lbvh_error_skips(error)))
        return true;
    if (wrong)
        report_wrong(checker, scene, count, error->message);
    else
        report_error(checker, error);
    return false;
}

/* The last case is the largest that the device might take, and slow. A full check gives it to the
 * first row on a GPU, and spreads the other cases over the wider keys. */
static bool takes_case(const Checker *checker, bool is_largest)
{
    const Progress *progress = checker->progress;
    if (checker->check->thorough || checker->own_scene)
        return true;
    if (checker->run.queries)
        return g_array_index(checker->cases, LbvhCase, progress->case_index).count <=
               QUERY_CASE_MOST;
    if (lbvh_check_names_variants(checker->check->axes))
        return !is_largest;
    if (is_largest)
        return progress->row == 0 && !lbvh_gpu_info(checker->run.gpu)->software;
    return progress->bits == widths[0] || checker->check->axes->lists[LBVH_AXIS_BITS] ||
           g_array_index(checker->cases, LbvhCase, progress->case_index).probes_width ||
           (progress->case_index + progress->row) % (G_N_ELEMENTS(widths) - 1) == 0;
}

static void check_row(Checker *checker)
{
    Progress *progress = checker->progress;
    for (; progress->case_index < checker->cases->len; progress->case_index++) {
        bool is_largest = !checker->own_scene && progress->case_index == checker->cases->len - 1;
        if (takes_case(checker, is_largest) && !passes_case(checker, is_largest))
            return;
    }
    checker->tally->passed++;
    print_row(checker, "ok", NULL);
}

/* Those that can traverse its format. */
static GPtrArray *queries_for(const GPtrArray *queries, const LbvhPipeline *pipeline)
{
    GPtrArray *fitting = g_ptr_array_new();
    for (unsigned i = 0; i < queries->len; i++)
        if (lbvh_query_traverses(queries->pdata[i], pipeline->values[LBVH_AXIS_FORMAT]))
            g_ptr_array_add(fitting, queries->pdata[i]);
    return fitting;
}

static void check_width(Checker *checker, const GPtrArray *rows, const GPtrArray *queries)
{
    Progress *progress = checker->progress;
    for (; progress->row < checker->row_count; progress->row++) {
        checker->run.pipeline = rows->pdata[progress->row % rows->len];
        g_autoptr(GPtrArray) fitting = queries_for(queries, checker->run.pipeline);
        checker->run.queries =
            checker->check->queries || checker->run.pipeline->format || progress->row == rows->len
                ? fitting
                : NULL;
        checker->run.row = progress->row;
        if (checker->run.pipeline->bits == progress->bits)
            check_row(checker);
        fflush(stdout);
        progress->case_index = 0;
        progress->failure[0] = '\0';
    }
    *progress = (Progress){0};
}

/* False once none is left. */
static bool take_width(const Checker *checker)
{
    unsigned taken = checker->tally->widths_taken++;
    if (taken == 0) {
        const LbvhGpuInfo *device = lbvh_gpu_info(checker->run.gpu);
        printf("device: %s%s\nseed: %" PRIu64 "\n", device->name,
               device->software ? " (software)" : "", checker->check->seed);
        fflush(stdout);
    }
    checker->progress->bits = taken < G_N_ELEMENTS(widths) ? widths[taken] : 0;
    return checker->progress->bits;
}

static uint32_t largest_count(const LbvhGpuInfo *device)
{
    uint32_t count = 0;
    for (uint32_t step = 1 << 24; step; step /= 2)
        if (count + step <= LARGEST_COUNT && lbvh_device_holds(device, count + step, NULL))
            count += step;
    return count;
}

static GArray *list_cases(const LbvhCheck *check, const LbvhGpuInfo *device)
{
    if (check->scene)
        return g_array_append_vals(g_array_new(false, false, sizeof(LbvhCase)),
                                   &(LbvhCase){.repeats = LBVH_OWN_SCENE_REPEATS}, 1);
    return g_array_append_vals(lbvh_cases_list(check->seed, check->thorough || !device->software),
                               &(LbvhCase){.generator = "soup", .count = largest_count(device)}, 1);
}

/* Queries see only the tree: with one primitive a leaf, and with many. */
static GPtrArray *list_rows(const LbvhCheck *check, const LbvhRegistry *registry,
                            const LbvhGpuInfo *device, GError **error)
{
    if (!check->queries)
        return lbvh_check_rows(check->axes, registry, device, check->thorough, error);
    LbvhAxes axes = *check->axes;
    char *leaves[] = {"none,collapse", NULL};
    if (!axes.lists[LBVH_AXIS_OPTIMIZE])
        axes.lists[LBVH_AXIS_OPTIMIZE] = leaves;
    return lbvh_axes_expand(&axes, registry, device, error);
}

/* A check that names no variant takes every query. So does one of a format, for its traversal. */
static GPtrArray *list_queries(const LbvhCheck *check, const LbvhRegistry *registry, GError **error)
{
    g_autoptr(GPtrArray) queries = g_ptr_array_new();
    const GPtrArray *variants = lbvh_registry_variants(registry);
    bool all = !check->queries &&
               (!lbvh_check_names_variants(check->axes) || check->axes->lists[LBVH_AXIS_FORMAT]);
    for (unsigned i = 0; all && i < variants->len; i++) {
        const LbvhVariant *variant = variants->pdata[i];
        if (g_str_equal(variant->kind, "query") &&
            !lbvh_queries_choose(queries, registry, (char *[]){variant->name, NULL}, error))
            return NULL;
    }
    return lbvh_queries_choose(queries, registry, check->queries, error) ? g_steal_pointer(&queries)
                                                                         : NULL;
}

static LbvhExit conclude(const Tally *tally, GError **error)
{
    printf("%u passed, %u failed, %u skipped\n", tally->passed, tally->wrong + tally->unusable,
           tally->skipped);
    if (tally->wrong)
        return LBVH_EXIT_WRONG;
    if (tally->unusable)
        return tally->unusable_status;
    if (tally->passed)
        return LBVH_EXIT_OK;
    lbvh_fail(error, LBVH_ERROR_NO_VERDICT, "nothing was checked: every pipeline was skipped");
    return LBVH_EXIT_NO_VERDICT;
}

static LbvhExit work(LbvhWorker *worker, void *state, void *context, GError **error)
{
    const LbvhCheck *check = context;
    Tally *tally = state;
    g_autoptr(LbvhScene) own_scene = check->scene ? lbvh_scene_open(check->scene, error) : NULL;
    if (check->scene && !own_scene)
        return LBVH_EXIT_INPUT;
    g_autoptr(LbvhRegistry) registry = lbvh_registry_new(check->variant_dirs, error);
    g_autoptr(LbvhGpu) gpu = registry ? lbvh_gpu_open(check->device, error) : NULL;
    const LbvhGpuInfo *device = gpu ? lbvh_gpu_info(gpu) : NULL;
    g_autoptr(GPtrArray) rows = gpu ? list_rows(check, registry, device, error) : NULL;
    g_autoptr(GPtrArray) queries = rows ? list_queries(check, registry, error) : NULL;
    if (!queries || (own_scene && !lbvh_device_holds(device, own_scene->count, error)))
        return LBVH_EXIT_INPUT;

    unsigned number = lbvh_worker_number(worker);
    if (number && !device->software)
        return LBVH_EXIT_OK; /* on a GPU, one worker's hang would stall the others */

    lbvh_gpu_read_shaders_once(gpu);
    static char buffer[1 << 16]; /* a row's lines go out in one write */
    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    g_autoptr(GArray) cases = list_cases(check, device);
    LbvhCaseRun run = {.gpu = gpu, .worker = worker, .limit_s = check->limit_s};
    /* Queries that were not named get one more row, on the first pipeline. */
    unsigned row_count = rows->len + (!check->queries && !lbvh_check_names_variants(check->axes));
    Checker checker = {check, tally, &tally->progress[number], run, cases, own_scene, row_count};
    while (checker.progress->bits || take_width(&checker))
        check_width(&checker, rows, queries);
    return LBVH_EXIT_OK;
}

LbvhExit lbvh_check_run(const LbvhCheck *check, GError **error)
{
    /* Each worker would hold its own copy of a large scene. */
    unsigned workers =
        check->scene || check->thorough ? 1 : MIN(g_get_num_processors(), G_N_ELEMENTS(widths));
    Tally tally;
    LbvhExit status =
        lbvh_worker_supervise_team(work, (void *)check, workers, &tally, sizeof tally, error);
    return status == LBVH_EXIT_OK ? conclude(&tally, error) : status;
}
