#include "report/runs.h"

static const char three_builders[] = COLUMNS "\n"
                                             "a,10,karras,30,ok,1,0.99,1.01,40\n"
                                             "a,10,queue,30,ok,1.01,1,1.02,40\n"
                                             "a,10,ploc,30,ok,2,1.98,2.02,30\n"
                                             "b,20,karras,30,ok,4,3.96,4.04,90\n"
                                             "b,20,queue,30,ok,9,8.9,9.1,90\n"
                                             "b,20,ploc,30,ok,32,31.68,32.32,120\n";

Test(tables, give_means_ratios_and_statistical_ties)
{
    store_run("run", "GPU", "", three_builders);
    report("run");
    const char *build = text_of("out/tables/build.md");
    expect_in(build, "| karras | **1.000** | **4.000** | **2.000** |");
    expect_in(build, "| queue | **1.010** | 9.000 | 3.015 |");
    expect_in(text_of("out/tables/sah.tex"),
              "ploc & \\textbf{30.00} & 120.0 & \\textbf{60.00} \\\\");
    /* Two 1% intervals give 1.41%, and the mean of two such ratios 1%. Process noise adds 0.83% to
     * both, in quadrature. */
    const char *ratios = text_of("out/tables/build-ratio.md");
    expect_in(ratios,
              "| ploc | 2.000 [1.967, 2.033] | 8.000 [7.870, 8.132] | 4.000 [3.948, 4.052] |");
    expect_in(ratios, "Build time (GPU), as a ratio to karras");
    expect_in(text_of("out/macros.tex"), "\\lbvhdefine{build-ratio/ploc/mean/low}{3.948}");
    expect_in(text_of("out/setup.tex"), "ploc~\\cite{meister2018ploc,benthin2022}");
    expect_in(text_of("out/references.bib"), "@inproceedings{karras2012,");
    cr_expect_null(strstr(text_of("out/references.bib"), "lauterbach"));
}

Test(tables, take_the_chosen_baseline_or_list_the_right_ones)
{
    store_run("run", "GPU", "", three_builders);
    expect_in(refusal("run", "--baseline", "plok"), "\n  karras\n  queue\n  ploc");
    expect_in(refusal("run", "--rays", "primary"), "none");
    cr_expect_not(exists("out"));
    report("run", "--baseline", "ploc,30");
    expect_in(text_of("out/macros.tex"), "{build-ratio/karras/mean}{0.2500}");
}

Test(tables, show_no_time_for_a_wrong_tree)
{
    store_run("run", "GPU", "",
              COLUMNS "\n"
                      "a,10,karras,30,ok,2,,,40\n"
                      "a,10,queue,30,invalid,0.777,,,40\n"
                      "a,10,ploc,30,ok,3,,,30\n"
                      "absent,,lauterbach,30,skipped,,,,\n");
    expect_in(report("run"), "wrong tree");
    expect_in(text_of("out/tables/build.md"), "| queue | invalid |\n| ploc | 3.000‡ |");
    expect_in(text_of("out/setup.tex"), "The scene is a (10). ");
    cr_expect_null(strstr(text_of("out/references.bib"), "lauterbach"));
    cr_expect_null(strstr(text_of("out/results.md"), "0.777"));
    cr_expect_null(strstr(text_of("out/figures/stages.dat"), "0.777"));
}

Test(tables, say_what_one_choice_changes)
{
    store_run("run", "GPU", "",
              COLUMNS "\n"
                      "a,10,karras,30,ok,1,0.99,1.01,\n"
                      "a,10,karras,63,ok,2,1.98,2.02,\n"
                      "a,10,queue,30,ok,1,0.99,1.01,\n"
                      "a,10,queue,63,ok,2,1.98,2.02,\n");
    report("run");
    const char *effects = text_of("out/tables/effects.md");
    expect_in(effects, "| bits: 63 / 30 | 2.000 [1.974, 2.026] | slower |");
    expect_in(effects, "| hierarchy: queue / karras | 1.000 [0.987, 1.013] | equal |");
}

static void store_shards(const char *second_device)
{
    store_run("1", "GPU", ", \"sweep\": \"s\", \"shard\": {\"index\": 1, \"count\": 2}",
              COLUMNS "\nb,20,ploc,30,ok,32,31.68,32.32,120\na,10,queue,30,ok,1.01,1,1.02,40\n"
                      "a,10,karras,30,ok,1,0.99,1.01,40\n");
    store_run("2", second_device, ", \"sweep\": \"s\", \"shard\": {\"index\": 2, \"count\": 2}",
              COLUMNS "\nb,20,queue,30,ok,9,8.9,9.1,90\na,10,ploc,30,ok,2,1.98,2.02,30\n"
                      "b,20,karras,30,ok,4,3.96,4.04,90\n");
}

Test(runs, join_shards_into_the_whole_sweep)
{
    store_run("whole", "GPU", "", three_builders);
    store_shards("GPU");
    report("whole");
    const char *whole = text_of("out/results.md");
    cr_expect_null(strstr(report("2", "1", "./2"), "shards"));
    cr_expect_str_eq(text_of("out/results.md"), whole);
}

Test(runs, keep_devices_apart)
{
    store_shards("Other");
    expect_in(report("1", "2"), "only 1 of the sweep's 2 shards");
    expect_in(text_of("out/tables/devices.md"), "| karras | 1.00 | – |");
    expect_in(text_of("out/tables/build.md"), "| *Other* | | | |\n| karras | – | **4.000** |");
    cr_expect(exists("out/figures/stages-device2.pdf"));
}

Test(runs, do_not_pool_a_repeat)
{
    store_run("old", "GPU", "", COLUMNS "\na,10,karras,30,ok,1,,,\n");
    store_run("new", "GPU", "", COLUMNS "\na,10,karras,30,ok,3,,,\n");
    expect_in(report("old", "new"), "both have a row of the same pipeline on a");
    expect_in(text_of("out/tables/devices.md"), "| GPU, run old | GPU, run new |");
    expect_in(text_of("out/tables/devices.md"), "| karras | 1.00 | 3.00 |");
}

Test(runs, with_an_edited_shader_are_kept_apart)
{
    store_run("1", "GPU", ", \"shaders\": {\"karras.glsl\": \"aa\"}",
              COLUMNS "\na,10,karras,30,ok,1,,,\n");
    store_run("2", "GPU", ", \"shaders\": {\"karras.glsl\": \"bb\"}",
              COLUMNS "\na,10,queue,30,ok,2,,,\n");
    store_run("unrecorded", "GPU", "", COLUMNS "\na,10,ploc,30,ok,3,,,\n");
    expect_in(report_text("1", "2", "unrecorded"), "karras.glsl");
    expect_in(text_of("out/results.md"), "GPU, run 2 is kept apart");
    expect_in(text_of("out/tables/devices.md"),
              "| karras | 1.00 | – |\n| queue | – | 2.00 |\n| ploc | 3.00 | – |");
}

Test(runs, say_what_is_unknown_about_their_devices)
{
    store_run("1", "GPU\", \"uuid\": \"1", "", COLUMNS "\na,10,karras,30,ok,1,,,\n");
    store_run("2", "GPU\", \"uuid\": \"2", "", COLUMNS "\na,10,queue,30,ok,2,,,\n");
    scratch_file("bare/summary.csv", COLUMNS "\na,10,ploc,30,ok,3,,,\n", -1);
    const char *warnings = report_text("1", "2", "bare");
    expect_in(warnings, "the cards differ: 1 against 2");
    expect_in(warnings, "bare names no device");
    expect_in(text_of("out/tables/devices.md"),
              "| queue | – | 2.00 | – |\n| ploc | – | – | 3.00 |");
}

#define RAY_COLUMNS "scene,hierarchy,status,build_ms,primary_mrays_per_s,primary_rays\n"

Test(runs, with_other_rays_share_no_table)
{
    store_run("small", "GPU", "", RAY_COLUMNS "a,karras,ok,1,111,64\n");
    store_run("large", "GPU", "", RAY_COLUMNS "a,queue,ok,2,777,4096\n");
    store_run("both", "GPU", "", RAY_COLUMNS "a,karras,ok,1,111,64\na,queue,ok,2,777,4096\n");
    for (int pasted = 0; pasted < 2; pasted++) {
        expect_in(pasted ? report_text("both") : report_text("small", "large"), "64 against 4096");
        cr_expect_not(exists("out/tables/primary.md"));
        expect_not_in(text_of("out/tables/primary-device1.md"), "777");
        expect_in(text_of("out/tables/primary-device2.md"), "777");
        expect_not_in(text_of("out/tables/break-even-device1.md"), "queue");
    }
}

Test(runs, of_two_devices_in_one_file_are_kept_apart)
{
    store_run("run", "Ours/PCIe/SSE2", ", \"commit\": \"abc\"",
              "scene,hierarchy,device,status,build_ms,tree_hash\n"
              "a,karras,Theirs,ok,5,7\na,karras,Ours/PCIe/SSE2,ok,1,7\n");
    report_text("run");
    expect_in(text_of("out/tables/devices.md"), "| pipeline | Theirs | Ours |");
    expect_in(text_of("out/setup.tex"), "on Theirs with lbvh. ");
    expect_in(text_of("out/setup.tex"), "on Ours with lbvh at commit abc. ");
}

Test(runs, are_refused_when_ambiguous_or_empty)
{
    store_run("twice", "GPU", "", COLUMNS "\na,10,karras,30,ok,1,,,\na,10,karras,30,ok,2,,,\n");
    store_run("small", "GPU", "", COLUMNS "\na,10,karras,30,ok,1,,,\n");
    store_run("large", "GPU", "", COLUMNS "\na,99,queue,30,ok,1,,,\n");
    store_run("empty", "GPU", "", COLUMNS "\n");
    store_run("cube", "GPU", ", \"scenes\": [{\"name\": \"a\", \"hash\": \"1\"}]", three_builders);
    store_run("ball", "GPU", ", \"scenes\": [{\"name\": \"a\", \"hash\": \"2\"}]", three_builders);
    expect_in(refusal("cube", "ball"), "other geometry");
    expect_in(refusal("twice"), "row 3 repeats");
    expect_in(refusal("small", "large"), "other geometry");
    expect_in(refusal("empty"), "no rows");
    expect_in(refusal("missing"), "missing/summary.csv");
}

/* Stored runs must open in every later release. */
Test(tables, come_from_a_run_of_the_first_release)
{
    const char *run = LBVH_SOURCE_DIR "/tests/results/run-6c480eb";
    report_text(run);
    expect_in(text_of("out/tables/build.md"), "| spans | 1.306‡ | **1.393** |");
    expect_in(text_of("out/tables/pairs.md"), "| spans | **0.9404** | **0.7269** |");
}

Test(tables, come_from_the_committed_baseline)
{
    const char *baseline = LBVH_SOURCE_DIR "/results/baseline-h100";
    g_autoptr(Outcome) outcome =
        run_lbvh("report", baseline, "--out", "report", "--scene", "bunny,dragon");
    cr_assert_eq(outcome->status, 0, "%s", outcome->err);
    const char *table = text_of("report/tables/build.md");
    cr_expect(strstr(table, "dragon") && strstr(table, "ploc-tiles"), "%s", table);
    expect_in(text_of("report/tables/effects.md"), "| key: morton-shift-or / morton-multiply | ");
    expect_in(text_of("report/tables/stages.md"), "| key+sort (fused) | hierarchy |");
    expect_in(text_of("report/setup.tex"), "In every timed row");
    expect_not_in(text_of("report/figures/stages.svg"), "PCIe");
}

Test(neighbours, stand_beside_the_sizes_that_they_depend_on)
{
    store_run("run", "GPU", "",
              "scene,hierarchy,status,build_ms,nearest_ms,nearest_k,within_ms,within_radius,"
              "within_count,within_points\n"
              "a,karras,ok,1,2,16,3,0.25,500,40\na,queue,ok,1,,,,,,\nb,karras,ok,1,4,16,,,,\n"
              "b,queue,invalid,1,9,16,,,,\n");
    report_text("run");
    const char *table = text_of("out/tables/neighbours.md");
    expect_in(table, "| scene | pipeline | k | nearest | radius | mean count | within |\n");
    expect_in(table, "| a | karras | 16 | 2.000 | 0.2500 | 12.50 | 3.000 |\n"
                     "| b | karras | 16 | 4.000 | – | – | – |\n");
    expect_not_in(table, "queue");
}
