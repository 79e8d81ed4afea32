#include "bench/runs.h"

static Outcome *list_suite(const char *text, const char *option)
{
    scratch_file("suites/mesh.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", -1);
    scratch_file("suites/mine.ini", text, -1);
    return run_lbvh("bench", "suites/mine.ini", "--dry-run", "--device", "software", option);
}

static const char CLEAN[] = "[settings]\nbudget = 2\n"
                            "[a]\nscene = gen:soup:1G\nscene.software = mesh.obj,gen:soup:9\n"
                            "bits = 30,63\nhierarchy = karras\n"
                            "[b]\nscene = mesh.obj\nhierarchy = karras\n"
                            "set = grid.scale=max-cell,cell-count grid.shape=cubic\n"
                            "[repeated]\nscene = mesh.obj\nhierarchy = karras\n";

Test(suite, is_the_union_of_its_sections_and_options_override_it)
{
    g_autoptr(Outcome) whole = list_suite(CLEAN, NULL);
    expect_outcome(whole, 0, "\n6 rows");
    g_autoptr(Outcome) narrowed = list_suite(CLEAN, "--scene=gen:grid:8");
    expect_outcome(narrowed, 0, "\n4 rows");
}

Test(suite, reads_alike_as_people_type_it)
{
    g_autoptr(Outcome) clean = list_suite(CLEAN, NULL);
    g_autoptr(Outcome) typed =
        list_suite("\xEF\xBB\xBF; mine\r\n[Settings]\r\n  Budget=2  # seconds\r\n\r\n"
                   "[a]\r\nSCENE.Software = mesh.obj , gen:soup:9 \r\nBits =\u00a030, "
                   "63\r\nhierarchy = Karras\r\n"
                   "[b]\r\nscene=mesh.obj\r\nhierarchy=karras\r\n"
                   "set = grid.scale = max-cell, cell-count; grid.shape=cubic",
                   NULL);
    cr_assert_str_eq(typed->out, clean->out, "%s%s", typed->out, typed->err);
}

Test(suite, errors_name_the_file_the_section_and_the_cause)
{
    static const char *const cases[][2] = {
        {"[a]\nscenes = bunny\n", "mine.ini: [a]: there is no key 'scenes'"},
        {"[a]\nbits = 30\nbits = 63\n", "mine.ini: [a]: 'bits' is given twice"},
        {"[a]\nbits =\n", "mine.ini: [a]: bits has no value"},
        {"[a]\nbudget = 1\n", "Settings go under [settings]"},
        {"[settings]\nbudget = 1\n", "mine.ini: no section"},
        {"[settings]\nchecks = once.\n[a]\nbits = 30\n", "mine.ini: [settings]: checks 'once.'"},
        {"[settings]\nbudget.software = x\n[a]\nbits = 30\n", "mine.ini: [settings]: budget 'x'"},
        {"[a]\nscene = \"mesh.obj\"\n", "mine.ini: [a]: scene: \"mesh.obj\" has quotes"},
        {"[a]\nbits = 30, '63'\n", "has quotes"},
        {"[a]\nset = grid.shape=“cubic”\n", "has quotes"},
        {"[a]\nbits 30\n", "bits 30"},
        {"[a]\nbits = 30\n[b]\nhierarchy = karas\n", "mine.ini: [b]: there is no hierarchy"},
        {"[a]\nquery = primary\ncamera = 1,2\n", "mine.ini: [a]: camera '1,2'"},
    };
    for (unsigned i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Outcome) outcome = list_suite(cases[i][0], NULL);
        expect_outcome(outcome, 2, cases[i][1]);
    }
}

Test(suite, skips_a_standard_scene_that_is_not_at_hand)
{
    g_setenv("LBVH_SCENES", scratch_path("empty"), true);
    scratch_file("mine.ini", "[a]\nscene = hairball, gen:tiled:9:hairball\nhierarchy = karras\n",
                 -1);
    g_autoptr(Outcome) outcome = run_lbvh("bench", "mine.ini", QUICKLY, "--out", "a");
    expect_outcome(outcome, 0, "lbvh fetch hairball");
    g_autoptr(LbvhRun) run = stored_run("a");
    cr_assert_str_eq(cell(run, 0, "status"), "skipped");
    cr_assert_str_eq(cell(run, 1, "status"), "skipped");
    g_autoptr(Outcome) asked = run_lbvh("bench", "--scene", "hairball", QUICKLY);
    expect_outcome(asked, 2, "not at hand");
}
