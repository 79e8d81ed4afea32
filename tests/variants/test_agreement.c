/* Variants against each other, at the settings and sizes that `lbvh check` leaves out. */
#include "check/verify.h"
#include "gpu/context.h"
#include "job/leftovers.h"
#include "pipeline/expand.h"
#include "support/program.h"
#include "tree/metrics.h"

static LbvhRegistry *registry;
static LbvhGpu *gpu;

static void open_device(const char *lanes)
{
    if (lanes)
        g_setenv("LBVH_LANES", lanes, true);
    registry =
        lbvh_registry_new((const char *[]){LBVH_SOURCE_DIR "/tests/check/faulty", NULL}, NULL);
    gpu = lbvh_gpu_open(NULL, NULL);
    cr_assert(registry && gpu);
}

static void close_device(void)
{
    lbvh_gpu_close(gpu);
    lbvh_registry_free(registry);
}

TestSuite(variants, .fini = close_device);

/* Each stage of each pipeline must be right, and all must give one tree. */
static void expect_one_tree(const char *scene_name, const char *options)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(LbvhScene) scene = lbvh_scene_open(scene_name, NULL);
    LbvhDeviceScene uploaded = lbvh_device_scene_upload(gpu, scene, NULL);
    g_autoptr(GPtrArray) pipelines = expand(options, registry, lbvh_gpu_info(gpu), &error);
    cr_assert(pipelines, "%s", error->message);
    uint64_t first_hash = 0;
    for (unsigned i = 0; i < pipelines->len; i++) {
        const LbvhPipeline *pipeline = pipelines->pdata[i];
        g_autoptr(LbvhBuild) build = lbvh_build_new(&uploaded, pipeline, NULL, &error);
        if (build)
            lbvh_job_reset(build->job);
        g_autoptr(LbvhDeviceTree) tree =
            build && lbvh_verify_stages(build, &(LbvhStageCheck){LBVH_STRICT_FOR_RESULTS, NULL},
                                        &error)
                ? lbvh_verify_last_tree(build, &error)
                : NULL;
        cr_assert(tree, "%s, pipeline %u of %s: %s", scene_name, i, options, error->message);
        uint64_t hash = tree->metrics.hash;
        first_hash = i ? first_hash : hash;
        cr_expect_eq(hash, first_hash, "%s, pipeline %u of %s", scene_name, i, options);
    }
    lbvh_buffer_free(uploaded.primitives);
}

static void expect_one_lbvh(const char *ties)
{
    static const char *const widths[] = {"30", "32", "63", "64", "96"};
    open_device(NULL);
    for (unsigned i = 0; i < G_N_ELEMENTS(widths); i++) {
        g_autofree char *options = g_strdup_printf(
            "--hierarchy=karras,queue,queue-cpu,lauterbach,apetrei,spans --sort=cpu --bits=%s "
            "--ties=%s",
            widths[i], ties);
        expect_one_tree("gen:stadium:6000", options);
        expect_one_tree("gen:outlier:2000", options);
        expect_one_tree("gen:identical:700", options);
    }
}

Test(variants, build_one_lbvh_at_every_width)
{
    expect_one_lbvh("index");
}

Test(variants, build_one_lbvh_at_every_width_with_ties_by_size)
{
    expect_one_lbvh("size");
}

static void expect_lanes(const char *lanes)
{
    open_device(lanes);
    expect_one_tree("gen:stadium:6000", "--sort=onesweep,reduce-scan --hierarchy=spans,queue");
}

Test(variants, agree_on_8_lanes)
{
    expect_lanes("8");
}

Test(variants, agree_on_16_lanes)
{
    expect_lanes("16");
}

Test(variants, agree_on_32_lanes)
{
    expect_lanes("32");
}

Test(variants, fill_a_tile_and_one_more_or_less)
{
    open_device(NULL);
    /* The sorts' tiles in software, and the step from one round of Lauterbach's to two. */
    for (unsigned count = 1023; count <= 1025; count++) {
        g_autofree char *scene = g_strdup_printf("gen:soup:%u", count);
        expect_one_tree(scene, "--sort=onesweep,reduce-scan --hierarchy=spans,lauterbach "
                               "--set=lauterbach.tile=512 --set=lauterbach.fan_out=2");
    }
}

Test(variants, give_one_tree_with_barriers_and_by_counting)
{
    open_device(NULL);
    expect_one_tree("gen:stadium:900",
                    "--hierarchy=spans,queue --set=dispatch.ordering=auto,barriers "
                    "--set=onesweep.counting=0,1024");
}

Test(variants, onesweep_counts_comparisons_of_all_words_and_ties)
{
    open_device(NULL);
    expect_one_tree("gen:stadium:1501", "--bits=32 --set=onesweep.counting=0,2048");
    expect_one_tree("gen:stadium:1501", "--bits=63 --ties=size --set=onesweep.counting=0,2048");
}

Test(variants, give_one_tree_with_blocks_and_prefetching_even_without_patience)
{
    open_device(NULL);
    expect_one_tree("gen:stadium:7000", "--set=onesweep.blocks=0,1 --set=onesweep.prefetch=1 "
                                        "--set=spans.prefetch=1 --set=onesweep.patience=0,256");
}

Test(variants, onesweep_recounts_where_it_may_not_wait)
{
    open_device(NULL);
    expect_one_tree("gen:soup:20000", "--sort=onesweep --set=onesweep.patience=0");
}

Test(variants, onesweep_ranks_alike_by_atomics_and_by_ballots)
{
    open_device(NULL);
    /* Many equal digits, and an odd count of subgroups, the last of which has a row to itself. */
    expect_one_tree("gen:clusters:9000", "--sort=onesweep --hierarchy=queue-cpu "
                                         "--set=onesweep.group_size=160 "
                                         "--set=onesweep.ranking=auto,ballots");
}

Test(variants, onesweep_finishes_short_runs_and_falls_back_on_long_ones)
{
    open_device(NULL);
    /* An outlier puts all others in one run of the top word. */
    const char *const scenes[] = {"gen:outlier:200", "gen:outlier:257", "gen:outlier:258",
                                  "gen:outlier:5000", "gen:clusters:30000"};
    for (unsigned i = 0; i < G_N_ELEMENTS(scenes); i++)
        expect_one_tree(scenes[i], "--sort=onesweep --hierarchy=queue-cpu --bits=63 "
                                   "--set=onesweep.shortcut=yes --set=onesweep.fused=yes,no");
}

Test(variants, reduce_scan_adds_up_over_tiles_chunks_and_blocks)
{
    open_device(NULL);
    expect_one_tree("gen:clusters:40000",
                    "--sort=reduce-scan --hierarchy=queue-cpu "
                    "--set=reduce-scan.chunks=14 --set=reduce-scan.scan=separate,folded");
}

Test(variants, lauterbach_cuts_through_many_rounds_and_fills_its_queues)
{
    open_device(NULL);
    const char *const scenes[] = {"gen:identical:1296", "gen:stadium:3000", "gen:soup:16",
                                  "gen:soup:17",        "gen:soup:48",      "gen:soup:49"};
    for (unsigned i = 0; i < G_N_ELEMENTS(scenes); i++)
        expect_one_tree(scenes[i], "--sort=cpu --hierarchy=lauterbach --set=lauterbach.tile=16 "
                                   "--set=lauterbach.fan_out=3 --set=lauterbach.ways=3");
}

Test(variants, layouts_take_deep_trees_and_unused_slots)
{
    open_device(NULL);
    /* Past 255 levels, breadth-first sorts by a second digit. */
    const char *const layouts = "--sort=cpu --layout=none,depth-first,breadth-first ";
    const char *const trees[] = {"--hierarchy=chain", "--hierarchy=sweep-cpu --optimize=collapse"};
    const char *const scenes[] = {"gen:hair:257", "gen:hair:258", "gen:hair:2500",
                                  "gen:identical:9"};
    for (unsigned i = 0; i < G_N_ELEMENTS(trees) * G_N_ELEMENTS(scenes); i++) {
        g_autofree char *options = g_strconcat(layouts, trees[i % 2], NULL);
        expect_one_tree(scenes[i / 2], options);
    }
}

/* Loops that are too long stop silently on llvmpipe, and it takes only 65,535 groups. */
Test(variants, take_the_largest_scene_that_llvmpipe_holds)
{
    open_device(NULL);
    expect_one_tree("gen:surface:2097152", "");
    expect_one_tree("gen:surface:2097152",
                    "--sort=reduce-scan --hierarchy=lauterbach --layout=breadth-first");
}

Test(variants, are_not_blamed_when_the_driver_loses_its_buffers)
{
    open_device(NULL);
    g_autoptr(LbvhBuffer) large = lbvh_buffer_new(gpu, "Large", 16 << 20, NULL);
    g_autoptr(LbvhScene) scene = lbvh_scene_open("gen:soup:100", NULL);
    LbvhDeviceScene uploaded = lbvh_device_scene_upload(gpu, scene, NULL);
    g_autoptr(GPtrArray) pipelines = expand("--bits=30", registry, lbvh_gpu_info(gpu), NULL);
    g_autoptr(LbvhBuild) build = lbvh_build_new(&uploaded, pipelines->pdata[0], NULL, NULL);
    g_autoptr(GError) error = NULL;
    cr_assert(large && lbvh_verify_stages(build, &(LbvhStageCheck){0}, NULL));

    lbvh_buffer_fill(&gpu->canary, 0);
    lbvh_buffer_fill(uploaded.primitives, 0);
    cr_assert_null(lbvh_verify_tree(build, &error));
    cr_assert_eq(lbvh_error_exit(error), LBVH_EXIT_NO_VERDICT, "%s", error->message);
    lbvh_buffer_free(uploaded.primitives);
}
