#include "check/cases.h"
#include "device.h"
#include "query/collider.h"

static LbvhGpuInfo *pretend(const Device *device)
{
    return (LbvhGpuInfo *)lbvh_gpu_info(device->gpu);
}

/* Twice, since each run leaves its counters to the next. */
static void expect_pairs(Device *device, const char *query, const LbvhScene *scene,
                         LbvhTree *(*builder)(const LbvhScene *))
{
    g_autoptr(LbvhTree) tree = builder(scene);
    scatter_nodes(tree, scene->count);
    g_autoptr(LbvhResident) resident = resident_of(device, site_of(device, scene), tree);
    g_autoptr(GError) error = NULL;
    g_autoptr(LbvhCollider) collider = lbvh_collider_new(resident, query_named(device, query),
                                                         lbvh_pairs_brute_force(scene), &error);
    for (int run = 0; run < 2 && !error; run++)
        lbvh_collider_check(collider, resident->site, &error);
    cr_assert_null(error, "%s on %s: %s", query, scene->name, error ? error->message : "");
}

Test(pairs, are_right_on_the_cases_of_check)
{
    g_auto(Device) device = open_device();
    g_autoptr(GArray) cases = lbvh_cases_list(5, false);
    for (unsigned i = 0; i < cases->len; i++) {
        g_autoptr(LbvhScene) scene = lbvh_case_scene(&g_array_index(cases, LbvhCase, i), 5, NULL);
        expect_pairs(&device, "pairs", scene, sweep_of);
    }
}

/* A GPU gets a fixed number of rounds. Small scenes keep them within llvmpipe's cap on loops. */
Test(pairs, are_right_in_the_rounds_that_a_gpu_gets)
{
    g_auto(Device) device = open_device();
    pretend(&device)->software = false;
    const char *const specs[] = {"gen:identical:400", "gen:hair:1500", "gen:particles:3000"};
    for (unsigned i = 0; i < G_N_ELEMENTS(specs); i++) {
        g_autoptr(LbvhScene) scene = open_scene(specs[i]);
        expect_pairs(&device, "pairs", scene, sweep_of);
    }
}

/* Software stops a round after so many steps, here with seeds left and no task to show for it. */
Test(pairs, are_found_behind_many_seeds_that_touch_nothing)
{
    g_auto(Device) device = open_device();
    g_autoptr(LbvhScene) scene = open_scene("gen:points:600000");
    scene->primitives[0] = scene->primitives[1] =
        (LbvhPrimitive){{{2, 2, 2}, {2, 2, 2}, {2, 2, 2}}};
    LbvhSite site = site_of(&device, scene);
    g_autoptr(LbvhBuild) build =
        lbvh_build_new(device.gpu, device.pipelines->pdata[0], site.primitives, NULL);
    lbvh_build_run(build);
    g_autoptr(LbvhTree) tree = lbvh_build_download(build, NULL);
    g_autoptr(LbvhResident) resident = resident_of(&device, site, tree);
    LbvhPairDigest expected = {0};
    cr_assert(lbvh_pairs_digest(scene, &(LbvhPair){{0, 1}}, 1, &expected, NULL));
    g_autoptr(GError) error = NULL;
    g_autoptr(LbvhCollider) collider =
        lbvh_collider_new(resident, query_named(&device, "pairs"), expected, NULL);
    cr_assert(lbvh_collider_check(collider, site, &error), "%s", error ? error->message : "");
}

Test(pairs, are_right_in_deep_trees_and_in_large_leaves)
{
    g_auto(Device) device = open_device();
    g_autoptr(LbvhScene) scene = open_scene("gen:surface:200");
    expect_pairs(&device, "pairs", scene, chain_of);
    expect_pairs(&device, "pairs", scene, one_leaf_of);
    expect_pairs(&device, "pairs-from-root", scene, chain_of);
}

/* Leaves of many sizes, at any alignment in Order. */
static LbvhTree *ragged_leaves_of(const LbvhScene *scene)
{
    LbvhTree *tree = lbvh_tree_new(2 * scene->count - 1, scene->count);
    for (uint32_t i = 0; i < scene->count; i++)
        tree->indices[i] = i;
    LbvhBox box = lbvh_scene_bounds(scene);
    LbvhRandom random = lbvh_random_stream(scene->count, 0);
    uint32_t node = 0, first = 0;
    for (uint32_t count = 1; first + count < scene->count; node += 2) {
        tree->nodes[node] = lbvh_node_make(box, node + 1, 0);
        tree->nodes[node + 1] = lbvh_node_make(box, first, count);
        first += count;
        count = 1 + lbvh_random_below(&random, 1u << lbvh_random_below(&random, 7));
    }
    tree->nodes[node] = lbvh_node_make(box, first, scene->count - first);
    tree->node_count = node + 1;
    return tree;
}

Test(pairs, are_right_in_leaves_of_any_size)
{
    g_auto(Device) device = open_device();
    const char *const specs[] = {"gen:identical:301", "gen:surface:512", "gen:hair:700"};
    for (unsigned i = 0; i < G_N_ELEMENTS(specs); i++) {
        g_autoptr(LbvhScene) scene = open_scene(specs[i]);
        expect_pairs(&device, "pairs", scene, ragged_leaves_of);
    }
}

Test(pairs, that_do_not_fit_are_counted_and_not_timed)
{
    g_auto(Device) device = open_device();
    g_autoptr(LbvhScene) scene = open_scene("gen:identical:600");
    g_autoptr(LbvhTree) tree = sweep_of(scene);
    g_autoptr(LbvhResident) resident = resident_of(&device, site_of(&device, scene), tree);
    g_autoptr(LbvhWorkload) workload = lbvh_workload_new(resident->site, 0);
    pretend(&device)->software = false; /* which takes less room for tasks */
    pretend(&device)->max_buffer_bytes = 600 * 599 / 2 * sizeof(LbvhPair) - 16;
    g_autoptr(LbvhQuery) query =
        lbvh_query_new(workload, resident, query_named(&device, "pairs"), NULL);
    g_autoptr(LbvhRow) cells = lbvh_row_new();
    cr_assert_null(lbvh_query_build(query));
    cr_assert(lbvh_query_report(query, (LbvhEstimate){NAN, NAN, NAN}, cells, NULL));
    cr_assert_str_eq(lbvh_row_text(cells, "pairs"), "179700");
    cr_assert(strstr(lbvh_row_text(cells, "pairs_note"), "do not fit"));
}

Test(pairs, are_counted_past_32_bits)
{
    g_auto(Device) device = open_device();
    g_autoptr(LbvhScene) scene = open_scene("gen:identical:100");
    g_autoptr(LbvhTree) tree = sweep_of(scene);
    g_autoptr(LbvhResident) resident = resident_of(&device, site_of(&device, scene), tree);
    const uint32_t head_start = UINT32_MAX - 1000;
    LbvhPairDigest expected = {(uint64_t)head_start + 100 * 99 / 2, 0};
    g_autoptr(LbvhCollider) collider =
        lbvh_collider_new(resident, query_named(&device, "pairs"), expected, NULL);
    lbvh_buffer_write(collider->tally, 0, 8, (uint32_t[]){head_start, head_start});
    cr_assert(lbvh_collider_check(collider, resident->site, NULL));
    cr_assert_not(lbvh_collider_check(collider, resident->site, NULL), "the head start is gone");
}
