/* The whole gate, on processes whose times we draw: with scatter, drift and outliers. */
#include "base/random.h"
#include "gate/alternate.h"
#include "gate/interval.h"
#include "gate/stock_suite.h"

#include <math.h>

enum {
    GATES = 200
};

typedef struct {
    unsigned rows, queries; /* the queries are all in the last row */
    double slowdown;        /* of the new build's first row, all of it in the sort */
    double query_slowdown;  /* of its first query */
    double scatter, drift_per_process, outlier_chance;
    LbvhRandom random;
    unsigned processes, rows_run;
    uint64_t settled_rows; /* a bit for each row that no longer runs */
} World;

static const World ROUGH = {
    .rows = 8, .scatter = 0.005, .drift_per_process = 0.002, .outlier_chance = 0.03};

/* As many times as the stock suite has on a GPU, each as noisy as the worst row on an H100. */
static World stock_world(void)
{
    World world = ROUGH;
    world.scatter = 0.0028;
    g_autoptr(LbvhPlan) plan = stock_plan(false, true);
    g_autoptr(GPtrArray) rows = plan_rows(plan);
    world.rows = rows->len;
    for (unsigned i = 0; i < rows->len; i++) {
        const LbvhPlanRow *row = rows->pdata[i];
        world.queries += row->queries->len + (row->frame_count ? 8 : 0);
    }
    return world;
}

static double normal(LbvhRandom *random)
{
    return sqrt(-2 * log(1 - lbvh_random_unit(random))) * cos(2 * G_PI * lbvh_random_unit(random));
}

static LbvhRun *observe(void *context, LbvhSide side, G_GNUC_UNUSED unsigned pair,
                        G_GNUC_UNUSED GError **error)
{
    World *world = context;
    LbvhRun *run = g_new(LbvhRun, 1);
    *run = (LbvhRun){NULL, json_object(), lbvh_table_new()};
    double level = 1 + world->drift_per_process * world->processes++;
    if (lbvh_random_unit(&world->random) < world->outlier_chance)
        level *= 1.1 + lbvh_random_unit(&world->random);
    for (unsigned i = 0; i < world->rows; i++) {
        if (world->settled_rows >> i & 1)
            continue;
        world->rows_run++;
        double scale = level * exp(world->scatter * normal(&world->random));
        double extra = side == LBVH_SIDE_NEW && i == 0 ? world->slowdown : 0;
        LbvhRow *row = lbvh_row_new();
        lbvh_row_set_count(row, "scene", i);
        lbvh_row_set(row, "scene_hash", "b0");
        lbvh_row_set(row, "status", "ok");
        lbvh_row_set_number(row, "build_ms", scale * (1 + extra));
        lbvh_row_set_number(row, "sort_ms", scale * (0.4 + extra));
        lbvh_row_set_number(row, "hierarchy_ms", scale * 0.6);
        for (unsigned k = 0; i + 1 == world->rows && k < world->queries; k++) {
            g_autofree char *column = g_strdup_printf("query%u_mrays_per_s", k);
            double slowdown = side == LBVH_SIDE_NEW && k == 0 ? world->query_slowdown : 0;
            double ms = level * exp(world->scatter * normal(&world->random)) * (1 + slowdown);
            lbvh_row_set_number(row, column, 1e3 / ms);
        }
        lbvh_table_add(run->summary, row);
    }
    return run;
}

static bool narrow(void *context, const GPtrArray *findings, G_GNUC_UNUSED unsigned pair,
                   G_GNUC_UNUSED GError **error)
{
    World *world = context;
    cr_assert_leq(world->rows, 64);
    world->settled_rows = UINT64_MAX;
    for (unsigned i = 0; i < findings->len; i++) {
        const LbvhFinding *finding = findings->pdata[i];
        world->settled_rows ^= (uint64_t)1 << (unsigned)lbvh_row_number(finding->row, "scene");
    }
    return true;
}

typedef struct {
    double passed, failed, caught_in_sort, within_20_processes;
    double runs_of_a_row; /* the mean */
} Rates;

static Rates simulate(World world, unsigned gates)
{
    Rates rates = {0};
    LbvhRules rules = lbvh_rules_default();
    for (unsigned gate = 0; gate < gates; gate++) {
        world.random = lbvh_random_stream(5, gate);
        world.settled_rows = world.processes = world.rows_run = 0;
        g_autoptr(LbvhSides) sides = lbvh_sides_new();
        g_autoptr(LbvhComparison) comparison =
            lbvh_gate(sides, &(LbvhObserver){observe, narrow, &world}, &rules, NULL);
        const LbvhTiming *first = lbvh_finding_timing(comparison->findings->pdata[0], 0);
        cr_assert_float_eq(first->ms[LBVH_SIDE_NEW].value / first->ms[LBVH_SIDE_BASE].value,
                           first->ratio.value, 1e-9, "the times shown must agree with the ratio");
        rates.passed += lbvh_verdict_exit(comparison->worst) == LBVH_EXIT_OK;
        rates.failed += lbvh_verdict_exit(comparison->worst) == LBVH_EXIT_WRONG;
        rates.caught_in_sort += g_strcmp0(first->slowed_stage, "sort") == 0;
        rates.within_20_processes += world.processes <= 20;
        rates.runs_of_a_row += (double)world.rows_run / world.rows;
    }
    rates = (Rates){rates.passed / gates, rates.failed / gates, rates.caught_in_sort / gates,
                    rates.within_20_processes / gates, rates.runs_of_a_row / gates};
    cr_log_info("%u times: passed %g, failed %g, in the sort %g, within 20 processes %g; "
                "a row ran %.1f times",
                world.rows + world.queries, rates.passed, rates.failed, rates.caught_in_sort,
                rates.within_20_processes, rates.runs_of_a_row);
    return rates;
}

Test(simulation, the_same_build_passes_the_stock_suite)
{
    Rates rates = simulate(stock_world(), GATES);
    cr_assert(rates.passed >= 0.99 && rates.failed == 0, "passed %g", rates.passed);
    cr_assert_geq(rates.within_20_processes, 0.9);
    cr_assert_leq(rates.runs_of_a_row, 14);
}

Test(simulation, five_percent_in_one_row_of_the_stock_suite_is_caught_with_its_stage)
{
    World world = stock_world();
    world.slowdown = 0.05;
    Rates rates = simulate(world, GATES / 2);
    cr_assert(rates.caught_in_sort >= 0.95 && rates.passed == 0, "caught %g", rates.caught_in_sort);
}

Test(simulation, five_percent_in_one_query_of_the_stock_suite_is_caught)
{
    World world = stock_world();
    world.query_slowdown = 0.05;
    Rates rates = simulate(world, GATES / 2);
    cr_assert(rates.failed >= 0.95 && rates.passed == 0, "failed %g", rates.failed);
}

Test(simulation, a_slowdown_at_the_threshold_rarely_fails)
{
    World world = ROUGH;
    world.slowdown = 0.03;
    cr_assert_leq(simulate(world, GATES / 2).failed, 0.025);
}

Test(simulation, heavy_noise_gives_no_verdict_and_no_alarm)
{
    World world = ROUGH;
    world.scatter = 0.15;
    Rates rates = simulate(world, GATES / 4);
    cr_assert(rates.passed == 0 && rates.failed <= 0.02, "%g, %g", rates.passed, rates.failed);
}

Test(interval, student_t_matches_the_tables)
{
    static const double cases[][3] = {{0.05, 1, 12.706},
                                      {0.05, 2, 4.303},
                                      {0.001, 3, 12.924},
                                      {0.01, 10, 3.169},
                                      {0.05, 15, 2.131}};
    for (unsigned i = 0; i < G_N_ELEMENTS(cases); i++)
        cr_assert_float_eq(lbvh_student_t(cases[i][0], (unsigned)cases[i][1]), cases[i][2], 1e-3);
}

Test(interval, pairs_hold_the_true_ratio_as_often_as_they_claim)
{
    LbvhRandom random = lbvh_random_stream(6, 0);
    int held = 0;
    for (int trial = 0; trial < 2000; trial++) {
        double log_ratios[16];
        for (unsigned i = 0; i < G_N_ELEMENTS(log_ratios); i++)
            log_ratios[i] = log(1.2) + 0.1 * normal(&random);
        LbvhEstimate ratio = lbvh_ratio_of_pairs(log_ratios, G_N_ELEMENTS(log_ratios), 0.05);
        held += ratio.low <= 1.2 && 1.2 <= ratio.high;
    }
    cr_assert(held >= 1870 && held <= 1930, "%d of 2000", held);
}
