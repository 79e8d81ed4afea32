/* The stock outlines against the rows that their suites have on a GPU, with made-up figures. */
#include "report/runs.h"

#include "bench/plan.h"
#include "query/rays/ray_sets.h"
#include "results/table.h"

static LbvhRow *made_up_row(const LbvhPlanScene *scene, const LbvhPlanRow *planned)
{
    LbvhRow *row = lbvh_row_new();
    lbvh_row_merge(row, planned->cells);
    lbvh_row_set_count(row, "primitives", scene->count);
    lbvh_row_set(row, "status", "ok");
    lbvh_row_set(row, "device", "NVIDIA H100 80GB HBM3/PCIe/SSE2");
    static const char *const columns[] = {"build_ms", "sort_ms", "sah", "gpu_bytes"};
    for (unsigned i = 0; i < G_N_ELEMENTS(columns); i++)
        lbvh_row_set(row, columns[i], "1");
    for (unsigned i = 0; i < planned->queries->len; i++) {
        const LbvhVariant *query = planned->queries->pdata[i];
        bool has_rays = lbvh_ray_type(query) != LBVH_RAY_TYPE_COUNT;
        lbvh_row_set(row, lbvh_column(query->name, has_rays ? "mrays_per_s" : "ms"), "1");
    }
    return row;
}

/* Returns the report's messages. */
static const char *report_suite(const char *name)
{
    g_autoptr(LbvhGpu) gpu = lbvh_gpu_open("software", NULL);
    cr_assert_not_null(gpu);
    LbvhGpuInfo device = *lbvh_gpu_info(gpu);
    device.software = false;
    g_autoptr(json_t) request = lbvh_request_load(name, NULL);
    g_autoptr(LbvhPlan) plan = lbvh_plan_new(request, &device, NULL);
    cr_assert_not_null(plan);
    g_autoptr(LbvhTable) table = lbvh_table_new();
    for (unsigned s = 0; s < plan->scenes->len; s++) {
        const LbvhPlanScene *scene = plan->scenes->pdata[s];
        for (unsigned i = 0; i < scene->rows->len; i++)
            lbvh_table_add(table, made_up_row(scene, scene->rows->pdata[i]));
    }
    cr_assert(lbvh_table_save(table, scratch_path("run.csv"), NULL));
    return report_text("run.csv", "--outline", name);
}

/* The manual quotes this report. */
Test(stock_outline, of_the_baseline_finds_all_its_rows_in_the_committed_run)
{
    const char *run = LBVH_SOURCE_DIR "/results/baseline-h100";
    expect_not_in(report_text(run, "--outline", "baseline"), "lbvh: [");
    expect_in(text_of("out/tables/lbvh-30.md"), "speed-up of spans");
}

Test(stock_outline, of_the_baseline_finds_all_its_rows)
{
    expect_not_in(report_suite("baseline"), "lbvh: [");
    expect_in(text_of("out/tables/small.md"), "| pipeline | gen:soup:256 | gen:soup:1k |");
    expect_in(text_of("out/tables/lbvh-30.md"), "| dragon16 | soup16m | geom. mean |");
    expect_in(text_of("out/tables/neighbours.md"),
              "| gen:centres:69666:bunny | spans nearest.k=16 |");
    expect_in(text_of("out/tables/lbvh-30.md"), "speed-up of spans");
}

Test(stock_outline, of_the_paper_finds_all_its_rows)
{
    expect_not_in(report_suite("paper"), " matches ");
    expect_in(text_of("out/tables/build.md"), "| binned +reinsert wide4 split |");
}
