/* A report claims no more than its data shows. */
#include "report/runs.h"

#include "bench/print.h"
#include "report/report.h"
#include "results/text.h"

#define TIMES "scene,hierarchy,status,build_ms,build_ms_low,build_ms_high"

/* The report's table of that name, for a run with these rows. */
static const char *table_of(const char *name, const char *summary)
{
    store_run("run", "GPU", "", summary);
    report_text("run");
    g_autofree char *path = g_strdup_printf("out/tables/%s.md", name);
    return text_of(path);
}

Test(effects, within_process_noise_are_equal_however_many_rows_agree)
{
    g_autoptr(GString) csv = g_string_new(TIMES "\n");
    for (int scene = 0; scene < 50; scene++)
        g_string_append_printf(csv, "s%d,karras,ok,1,1,1\ns%d,queue,ok,0.998,0.998,0.998\n", scene,
                               scene);
    expect_in(table_of("effects", csv->str), "| 0.998 [0.990, 1.006] | equal |");
    expect_in(text_of("out/tables/build.md"), "**0.9980** |\n");
    expect_in(text_of("out/tables/build.md"), "**1.000** |\n");
}

Test(effects, without_evidence_are_inconclusive)
{
    const char *effects =
        table_of("effects", TIMES "\na,karras,ok,1,1,1\n"
                                  "a,queue,ok,0.797,0.618,1.025\na,ploc,ok,9,,\n");
    expect_in(effects, "| 0.797 [0.618, 1.025] | inconclusive |");
    expect_in(effects, "| 9.000‡ | inconclusive |");
}

Test(effects, in_software_allow_for_more_noise)
{
    expect_in(table_of("effects", TIMES ",software\na,karras,ok,1,1,1,true\n"
                                        "a,queue,ok,1.1,1.1,1.1,true\n"),
              "| 1.100 [0.958, 1.264] | inconclusive |");
}

Test(effects, say_when_scenes_disagree)
{
    const char *effects = table_of("effects", TIMES "\na,karras,ok,2,2,2\nb,karras,ok,2,2,2\n"
                                                    "a,queue,ok,1,1,1\nb,queue,ok,4,4,4\n"
                                                    "a,ploc,ok,1,1,1\nb,ploc,ok,9,9,9\n");
    expect_in(effects, "| equal on average | 0.50–2.00 |");
    expect_in(effects, "| slower on average | 0.50–4.50 |");
}

#define KEYED                                                                                      \
    TIMES ",key,sort,set,key_ms,sort_ms,hierarchy_ms\n"                                            \
          "a,karras,ok,2,2,2,morton-multiply,onesweep,,1,1,1\n"                                    \
          "a,karras,ok,1,1,1,hilbert,onesweep,,1,1,1\n"                                            \
          "a,karras,ok,6,6,6,morton-multiply,onesweep,grid.centre=centroid,1,1,1\n"

Test(effects, have_no_pairs_on_an_unused_axis)
{
    static const char *const runs[] = {
        KEYED "a,sweep-cpu,ok,8,8,8,,,,,,8\n",
        KEYED "a,sweep-cpu,ok,8,8,8,morton-multiply,onesweep,,,,8\n"
              "a,sweep-cpu,ok,8,8,8,morton-multiply,onesweep,grid.centre=centroid,,,8\n"
              "a,sweep-cpu,ok,8,8,8,hilbert,onesweep,,,,8\n",
    };
    for (unsigned i = 0; i < G_N_ELEMENTS(runs); i++) {
        const char *effects = table_of("effects", runs[i]);
        expect_in(effects, "| *GPU* | | | | | |\n"
                           "| key: hilbert / morton-multiply | 0.500 [0.496, 0.504] | faster | "
                           "0.50–0.50 | – | 1 |\n"
                           "| hierarchy: sweep-cpu / karras | 4.000 [3.967, 4.033] | slower | "
                           "4.00–4.00 | – | 1 |\n"
                           "| set: grid.centre=centroid / default | 3.000 [2.975, 3.025] | slower "
                           "| 3.00–3.00 | – | 1 |\n");
        expect_in(text_of("out/tables/pipelines.md"), "| – | – | – | – | sweep-cpu |");
    }
}

Test(setup, cites_no_variant_that_did_not_run)
{
    table_of("build", TIMES ",key,sort,key_ms,sort_ms,hierarchy_ms\n"
                            "a,sweep-cpu,ok,8,8,8,hilbert,onesweep,,,8\n");
    expect_in(text_of("out/references.bib"), "macdonald1990");
    expect_not_in(text_of("out/references.bib"), "skilling");
    expect_not_in(text_of("out/references.bib"), "adinets");
}

Test(setup, vouches_only_for_rows_that_lbvh_checked)
{
    store_run("run", "GPU", ", \"variants\": [{\"name\": \"karras\"}, {\"name\": \"ploc\"}]",
              TIMES ",tree_hash\na,karras,ok,1,1,1,7\na,ploc,ok,1,1,1,\na,cuda,ok,1,1,1,7\n");
    report_text("run");
    expect_in(text_of("out/setup.tex"), "For 2 rows on GPU (ploc, cuda) there is no record");
    expect_in(text_of("out/setup.tex"), "In all other rows");
    table_of("build", TIMES "\na,cuda,ok,1,1,1\n");
    expect_not_in(text_of("out/setup.tex"), "on the CPU");
}

Test(throttled_rows, are_marked_never_bold_and_no_evidence)
{
    expect_in(table_of("build", TIMES ",stopped,sah\n"
                                      "a,karras,ok,2,2,2,precise,9\na,queue,ok,1,1,1,throttled,8\n"
                                      "b,karras,ok,2,2,2,precise,9\nb,queue,ok,8,8,8,precise,8\n"),
              "| karras | 2.000 | **2.000** | **2.000** |\n| queue | 1.000† | 8.000 | 2.828† |");
    expect_in(text_of("out/tables/build.tex"), "queue & 1.000\\dag{} &");
    expect_in(text_of("out/tables/build-ratio.md"), "| queue | 0.500† | 4.000 [");
    expect_in(text_of("out/macros.tex"), "{build/queue/a}{1.000\\dag{}}");
    expect_in(text_of("out/tables/stages.md"), "| queue | 1.00† |");
    expect_in(text_of("out/tables/effects.md"), "| slower | 4.00–4.00 | 0.889 | 1 of 2 |");
    expect_in(text_of("out/tables/sah.md"), "| queue | **8.000** |");
}

Test(sah, of_a_tree_that_varies_ties_within_the_margin)
{
    expect_in(table_of("sah", "scene,hierarchy,status,build_ms,sah,repeatable\n"
                              "a,karras,ok,1,100,true\na,queue,ok,1,101,true\n"
                              "a,hploc,ok,1,101,false\n"),
              "| karras | **100.0** |\n| queue | 101.0 |\n| hploc | **101.0** |");
}

Test(break_even, is_inconclusive_within_noise)
{
    const char *table =
        table_of("break-even",
                 TIMES ",primary_mrays_per_s,primary_mrays_per_s_low,primary_mrays_per_s_high\n"
                       "a,karras,ok,1,1,1,100,100,100\na,ploc,ok,6,6,6,200,200,200\n"
                       "b,karras,ok,1,0.5,2,100,80,120\nb,ploc,ok,1.2,0.5,2,110,90,130\n");
    expect_in(table, "| a | karras | fastest | 0 | – |");
    expect_in(table, "| a | ploc | fastest | 1M | 975k–1.03M |");
    expect_in(table, "| b | karras | inconclusive | 0 |");
    expect_in(table, "| b | ploc | inconclusive | 220k | inconclusive |");
}

Test(queries, call_rays_from_a_file_loaded)
{
    store_run("run", "GPU", "",
              "scene,hierarchy,status,build_ms,ray_source,primary_mrays_per_s,"
              "primary_nodes_per_ray,shadow_mrays_per_s\n"
              "a,karras,ok,1,file,5,9,7\na,ploc,ok,2,file,6,8,8\nb,ploc,ok,2,catalogue,,,8\n");
    report_text("run", "--rays", "primary");
    expect_in(text_of("out/tables/primary.md"), "Speed of loaded rays");
    expect_in(text_of("out/tables/primary-nodes.md"), "per loaded ray");
    expect_in(text_of("out/tables/shadow.md"), "Speed of shadow or loaded any-hit rays");
    expect_in(text_of("out/figures/time-trace.gp"), "loaded (Mrays/s)");
    expect_not_in(text_of("out/results.md"), "primary ray");
}

Test(queries, of_users_are_reported_like_the_stock_ones)
{
    store_run("run", "GPU", "",
              "scene,hierarchy,sort,status,build_ms,sort_ms,refit_query_ms,primary_mrays_per_s,"
              "my_rays_mrays_per_s,my_rays_note,sah_mrays_per_s,my_pairs,my_pairs_ms\n"
              "a,karras,cpu,ok,1,1,1,5,123,,7,10,4.5\na,ploc,cpu,ok,2,1,1,5,,too deep,7,10,9\n");
    report_text("run", "--rays", "my-rays");
    expect_in(text_of("out/tables/query-my_rays.md"), "| karras | 123.0‡ |\n| ploc | no time |");
    expect_in(text_of("out/tables/query-my_pairs-ratio.md"), "| ploc | 2.000‡ |");
    expect_in(text_of("out/tables/query-sah.md"), "Speed of the query sah in Mrays/s");
    expect_in(text_of("out/tables/failures.md"), "| a | ploc | my-rays | too deep |");
    expect_in(text_of("out/figures/time-trace.gp"), "my-rays (Mrays/s)");
    expect_not_in(text_of("out/results.md"), "query-sort");
    expect_not_in(text_of("out/results.md"), "query-refit");
    expect_in(refusal("run", "--rays", "my-pairs"), "The runs have: primary my-rays sah");
}

Test(failures, of_absent_scenes_leave_the_users_paths_out)
{
    store_run("run", "GPU", "",
              "scene,hierarchy,status,reason,build_ms\na,karras,ok,,1\n"
              "b,karras,skipped,\"b is not at hand: run 'lbvh fetch b', or put its mesh at "
              "/home/me/b.ply\",\n");
    report_text("run");
    expect_in(text_of("out/tables/failures.md"), "| b | karras | skipped | b is not at hand |");
}

Test(stages, of_onesweep_are_fused_in_runs_without_the_column)
{
    const char *table = table_of("stages", "scene,sort,set,status,build_ms,key_ms,sort_ms\n"
                                           "a,onesweep,,ok,9,1,2\n"
                                           "a,onesweep,onesweep.fused=no,ok,9,1,2\n"
                                           "a,reduce-scan,,ok,9,1,2\n");
    expect_in(table, "| pipeline | key | sort | key+sort (fused) | build |");
    expect_in(table, "| – | – | 3.00 | 9.00 |");
    expect_in(table, "fused=no | 1.00 | 2.00 | – | 9.00 |");
    expect_in(table, "| reduce-scan | 1.00 | 2.00 | – | 9.00 |");
    store_run("run", "GPU", "", "scene,status,build_ms,fused\na,ok,1,key+srot\n");
    expect_in(refusal("run"), "run: row 2: the column 'fused' has 'key+srot'");
}

Test(choices, are_listed_with_their_scenes)
{
    expect_in(table_of("chosen", "scene,hierarchy,status,build_ms,chosen\n"
                                 "a,karras,ok,1,v.p=8 v.q=no\nb,karras,ok,1,v.p=10 v.q=no\n"),
              "| karras | v.p=8 | a |\n| karras | v.p=10 | b |\n| karras | v.q=no | all |");
}

Test(printed_table, marks_ratios_and_fused_stages)
{
    store_run("run", "GPU", "",
              TIMES ",key,stopped,key_ms,sort_ms,fused\n"
                    "a,bare,ok,1,1,1,,,,,\na,near,ok,0.998,0.998,0.998,hilbert,,1,2,key+sort\n"
                    "a,wide,ok,0.8,0.6,1.1,hilbert,,,,\na,hot,ok,3,3,3,hilbert,throttled,,,\n"
                    "a,slow,ok,2,2,2,hilbert,,,,\n");
    g_autoptr(LbvhRun) run = lbvh_run_load(scratch_path("run"), NULL);
    cr_assert_not_null(freopen(scratch_path("printed"), "w", stdout));
    lbvh_print_builds(run->summary->rows, lbvh_varying_axes(run->summary->rows));
    fflush(stdout);
    const char *text = text_of("printed");
    static const char *const parts[] = {"\n  near ", "0.998=",      "0.800~",          "3.000~",
                                        "2.000\n",   "1.988-2.012", "key+sort (fused)"};
    for (unsigned i = 0; i < G_N_ELEMENTS(parts); i++)
        expect_in(text, parts[i]);
}

Test(printed_table, gives_a_stages_bandwidth_and_no_percentage)
{
    store_run("run", "GPU", "",
              TIMES
              ",sort_ms,sort_bandwidth_share,copy_gb_per_s\na,karras,ok,1,1,1,0.5,0.25,2000\n");
    g_autoptr(LbvhRun) run = lbvh_run_load(scratch_path("run"), NULL);
    cr_assert_not_null(freopen(scratch_path("printed"), "w", stdout));
    lbvh_print_builds(run->summary->rows, 0);
    fflush(stdout);
    expect_in(text_of("printed"), "0.5000 (500)");
    expect_not_in(strstr(text_of("printed"), "Stages"), "%");
}

static const char *answers_to(const char *summary)
{
    store_run("run", "GPU", "", summary);
    g_autofree char *answers = lbvh_report_answers(scratch_path("run"));
    return g_intern_string(answers);
}

Test(answers, say_which_choice_is_faster_and_name_the_fastest_builder)
{
    const char *answers = answers_to(TIMES ",key,bits,sah\n"
                                           "a,karras,ok,2,2,2,morton-multiply,30,50\n"
                                           "a,karras,ok,2,2,2,morton-shift-or,30,50\n"
                                           "a,karras,ok,3,3,3,morton-multiply,63,49\n"
                                           "a,queue,ok,1.6,1.6,1.6,morton-multiply,30,50\n"
                                           "a,spans,ok,1,1,1,morton-multiply,30,50\n");
    expect_in(answers, "Multiply or shift-or? They are equally fast, within 2%; SAH is the same.");
    expect_in(answers, "The 30-bit key is faster; with the 63-bit key, SAH is 2.0% lower.\n"
                       "    With the 63-bit key, a build takes 1.500 times as long (95% interval "
                       "1.488 to 1.513).");
    expect_in(answers, "Karras or the queue? The queue is faster;");
    expect_in(answers, "It is spans, and queue is next with all else alike.\n    With queue, a "
                       "build takes 1.600 ");
}

Test(answers, state_no_ratio_that_has_no_interval)
{
    const char *answers = answers_to(TIMES "\na,spans,ok,1,1,1\na,hploc,ok,2.167,,\n");
    expect_in(answers, "cannot tell spans from hploc.\n    A time has no interval");
    expect_not_in(answers, "2.167");
}

Test(answers, compare_builders_with_all_else_alike)
{
    expect_in(answers_to(TIMES ",key,bits,set\na,spans,ok,1,1,1,hilbert,30,\n"
                               "a,ploc,ok,2,2,2,hilbert,63,\n"
                               "a,ploc,ok,2.5,2.5,2.5,hilbert,30,grid.shape=cubic\n"
                               "a,ploc,ok,3,3,3,hilbert,30,ploc.radius=4\n"),
              "With ploc, a build takes 3.000 ");
}

Test(answers, name_whole_pipelines_that_differ_in_more_than_the_builder)
{
    expect_in(answers_to(TIMES ",bits\na,spans,ok,1,1,1,30\na,ploc,ok,2,2,2,63\n"),
              "The fastest pipeline of this run? It is spans 30-bit, and ploc 63-bit is next");
}

Test(answers, claim_nothing_within_noise_or_without_rows)
{
    const char *answers =
        answers_to(TIMES ",software\na,karras,ok,1,1,1,true\na,queue,ok,1.1,1.1,1.1,true\n");
    expect_in(answers, "say nothing of a GPU");
    expect_in(answers, "Karras or the queue? These times cannot tell which is faster.");
    expect_in(answers, "cannot tell karras from queue");
    expect_not_in(answers, "bits");
    cr_expect_str_empty(answers_to(TIMES "\na,karras,ok,1,1,1\na,queue,invalid,,,\n"));
}
