#include "base/paths.h"
#include "bench/runs.h"

#include <sys/stat.h>
#include <unistd.h>

#define ONE_ROW "--scene", "gen:soup:300", "--hierarchy", "karras", "--budget", "0.01"

static const char *script(const char *name, const char *body)
{
    g_autofree char *text = g_strconcat("#!/bin/sh\n", body, "\n", NULL);
    const char *path = scratch_file(name, text, -1);
    chmod(path, 0700);
    return path;
}

/* The real program, with further options. */
static const char *lbvh_with(const char *name, const char *options)
{
    g_autofree char *program = program_path();
    g_autofree char *quoted = g_shell_quote(program);
    g_autofree char *body = g_strdup_printf("exec %s \"$@\" %s", quoted, options);
    return script(name, body);
}

/* Logs its call, and stores one row of that time. */
static const char *stand_in(const char *name, const char *build_and_sort_ms)
{
    g_autofree char *body = g_strdup_printf(
        "echo %s $8 $9 ${10} >>calls; mkdir -p \"$4\"\n"
        "printf 'scene,scene_hash,bits,status,build_ms,sort_ms\\nbunny,b0,63,ok,%s\\n' "
        ">\"$4/summary.csv\"",
        name, build_and_sort_ms);
    return script(name, body);
}

Test(gate, alternates_the_builds_and_names_the_stage_and_the_command)
{
    stand_in("old", "1,0.5");
    stand_in("new", "1.1,0.6");
    g_autoptr(Outcome) outcome =
        run_lbvh("gate", "--threshold", "4", "./old", "--bits", "63", "./new", "--out=g");
    cr_assert_eq(outcome->status, 1, "%s%s", outcome->out, outcome->err);
    cr_assert(strstr(outcome->out, "the sort stage slowed most, from 0.5 to 0.6 ms"));
    cr_assert(strstr(outcome->out, "./new gate ./old ./new --threshold 4 --scene bunny --bits 63"));

    g_autofree char *calls = NULL;
    cr_assert(g_file_get_contents(scratch_path("calls"), &calls, NULL, NULL));
    cr_assert(g_str_has_prefix(calls, "new full --bits 63\nold full --bits 63\n"
                                      "old once --bits 63\nnew once --bits 63\nnew once"),
              "%s", calls);
    g_autoptr(Outcome) again = run_lbvh("compare", "g/base", "g/new", "--threshold", "4");
    cr_assert(again->status == 1 && strstr(again->out, "1.100-1.100"));
}

/* The real program, but a build of `karras` takes 1 ms, and one of `queue` 1 or 1000 ms: the latter
 * in the runs whose folders match the pattern. */
static const char *with_noisy_queue(const char *name, const char *pattern)
{
    g_autofree char *program = program_path();
    g_autofree char *quoted = g_shell_quote(program);
    g_autofree char *body =
        g_strdup_printf("%s \"$@\" || exit; ms=1; case $4 in %s) ms=1000; esac\n"
                        "sed -Ei \"s/(,ok,,[0-9]+),[^,]*/\\1,1/; "
                        "/,queue,/s/(,ok,,[0-9]+),1/\\1,$ms/\" \"$4/summary.csv\"",
                        quoted, pattern);
    return script(name, body);
}

Test(gate, runs_only_the_undecided_rows_after_six_pairs)
{
    scratch_file("s.ini",
                 "[other shard]\nscene = gen:soup:8\nhierarchy = karras, queue\n"
                 "[steady]\nscene = gen:soup:300\nhierarchy = karras\n"
                 "[noisy]\nscene = gen:soup:300\nhierarchy = queue\nquery = primary\nup = z\n",
                 -1);
    g_autoptr(Outcome) outcome =
        run_lbvh("gate", with_noisy_queue("old", "*[1357]"), with_noisy_queue("new", "*[246]"),
                 "s.ini", "--self-test", "--device", "software", "--shard", "2/2", "--runs", "7",
                 "--threshold", "900", "--budget", "0.001", "--resolution", "32", "--out", "g");
    expect_outcome(outcome, 3, "No verdict: too noisy");
    cr_assert(strstr(text_of("g/base/0006/summary.csv"), ",karras,"));
    const char *last = text_of("g/base/0007/summary.csv");
    cr_assert(!strstr(last, ",karras,") && strstr(last, ",queue,") && strstr(last, "primary_hits"));
    g_autoptr(Outcome) again = run_lbvh("compare", "g/base", "g/new", "--device", "software",
                                        "--runs", "7", "--threshold", "900");
    expect_outcome(again, 3, "No verdict: too noisy");
}

/* Alone, the second of two files with one name would get the first one's name. */
Test(gate, keeps_all_rows_where_a_scene_would_change_its_name)
{
    static const char *const body =
        "echo $* >>calls; mkdir -p \"$4\"; ms=1; case $0$4 in *old*[135]|*new*[246]) ms=9; esac\n"
        "printf 'scene,scene_hash,status,build_ms\\nmesh,a0,ok,1\\nb/mesh.obj,b0,ok,%s\\n' $ms "
        ">\"$4/summary.csv\"";
    g_autoptr(Outcome) outcome = run_lbvh("gate", script("old", body), script("new", body), ONE_ROW,
                                          "--self-test", "--runs", "7", "--out", "g");
    expect_outcome(outcome, 3, "No verdict: too noisy");
    cr_assert(strstr(text_of("calls"), "0007") && !strstr(text_of("calls"), "from-"));
}

Test(gate, compares_software_only_when_asked)
{
    const char *fallen_back = lbvh_with("fallen-back", "--device software");
    g_autoptr(Outcome) unasked = run_lbvh("gate", fallen_back, fallen_back, "--self-test", ONE_ROW);
    cr_assert(unasked->status == 3 && strstr(unasked->out, "in software"), "%s", unasked->err);
    g_autoptr(Outcome) asked = run_lbvh("gate", fallen_back, fallen_back, "--self-test", ONE_ROW,
                                        "--device", "software", "--quality-only");
    cr_assert_eq(asked->status, 0, "%s", asked->out);
}

Test(gate, a_build_that_gives_no_run_is_no_verdict)
{
    const char *fine = stand_in("fine", "1,0.5");
    static const char *const failures[][2] = {
        {"echo 'lbvh: no such variant' >&2; exit 2", "no such variant"},
        {"kill -KILL $$", "Killed"},
        {"exit 0", "summary.csv"},
    };
    for (unsigned i = 0; i < G_N_ELEMENTS(failures); i++) {
        g_autoptr(Outcome) outcome =
            run_lbvh("gate", script("broken", failures[i][0]), fine, ONE_ROW);
        cr_assert(outcome->status == 3 && strstr(outcome->out, failures[i][1]), "%s", outcome->out);
    }
}

Test(gate, bad_input_is_not_a_verdict)
{
    const char *real = lbvh_with("real", "");
    g_autoptr(Outcome) typo = run_lbvh("gate", real, real, "--hierarchy", "karas", "--out", "g");
    cr_assert(typo->status == 2 && strstr(typo->err, "karras"), "%s", typo->err);
    cr_assert_not(g_file_test(scratch_path("g"), G_FILE_TEST_EXISTS));
    g_autoptr(Outcome) missing = run_lbvh("gate", "./nothing", real);
    cr_assert(missing->status == 2 && strstr(missing->err, "./nothing is not a program"));
}

Test(gate, one_program_on_both_sides_is_no_verdict)
{
    const char *fine = stand_in("fine", "1,0.5");
    cr_assert_eq(symlink(fine, scratch_path("link")), 0);
    g_autoptr(Outcome) unasked = run_lbvh("gate", fine, "./link", ONE_ROW);
    expect_outcome(unasked, 3, "nothing could differ");
    g_autoptr(Outcome) asked = run_lbvh("gate", fine, "./link", ONE_ROW, "--self-test");
    expect_outcome(asked, 0, "standard deviations of 0.00%");
}

/* Copies the build as `cp FLAGS build NAME` does, and returns the copy's program. */
static const char *copy_build(const char *name, const char *flags)
{
    g_autofree char *program = program_path(), *data = lbvh_data_path("..");
    const char *argv[] = {
        "sh", "-c",  "mkdir -p $0/bin && cp \"$2\" $0/bin && cp $1 \"$3\" $0/share",
        name, flags, program,
        data, NULL};
    int status = -1;
    cr_assert(g_spawn_sync(scratch_path("."), (char **)argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL,
                           NULL, NULL, &status, NULL) &&
              status == 0);
    g_autofree char *copy = g_build_filename(name, "bin", "lbvh", NULL);
    return scratch_path(copy);
}

Test(gate, refuses_two_programs_that_read_one_folder_of_stock_shaders)
{
    g_autofree char *program = program_path();
    const char *linked = copy_build("linked", "-r");
    g_autoptr(Outcome) direct = run_lbvh("gate", linked, program, ONE_ROW);
    expect_outcome(direct, 2, "read the same shaders");
    g_autoptr(Outcome) hidden =
        run_lbvh("gate", script("hidden", "exec linked/bin/lbvh \"$@\""), program, ONE_ROW);
    expect_outcome(hidden, 2, "read the same shaders");
}

Test(gate, passes_equal_contents_at_other_paths_and_names_a_folder_that_both_read)
{
    g_autofree char *program = program_path();
    scratch_file("mine/key/unused.glsl", "", -1);
    g_autoptr(Outcome) outcome =
        run_lbvh("gate", copy_build("copy", "-rL"), program, ONE_ROW, "--variants", "mine",
                 "--device", "software", "--quality-only");
    expect_outcome(outcome, 0, "Both sides read the same shaders in ");
    cr_assert(strstr(outcome->out, "/mine, so this verdict"), "%s", outcome->out);
}

Test(gate, keeps_the_users_files_in_its_folder)
{
    const char *old = stand_in("old", "1,0.5"), *new = stand_in("new", "1,0.5");
    static const char *const names[] = {"summary.md", "junit.xml", "benchmark.json"};
    for (unsigned i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *path = g_strdup_printf("%s/%s", names[i], names[i]);
        scratch_file(path, "mine", -1);
        g_autoptr(Outcome) outcome = run_lbvh("gate", old, new, ONE_ROW, "--out", names[i]);
        expect_outcome(outcome, 2, "never overwritten");
        cr_assert_str_eq(text_of(path), "mine");
    }
}

/* Stores one row, named after the file of its request, and that request as its run.json. The row
 * of the untimed sections takes `untimed_ms`. */
static const char *stand_in_for_suites(const char *name, const char *untimed_ms, const char *start)
{
    g_autofree char *body =
        g_strdup_printf("%s\n[ $2 = --dry-run ] && exit\n"
                        "for request; do :; done; scope=$(basename \"$request\" .json); ms=1\n"
                        "[ $scope = untimed ] && ms=%s\n"
                        "mkdir -p \"$4\"; cp \"$request\" \"$4/run.json\"\n"
                        "printf 'scene,scene_hash,status,build_ms\\n%%s,b0,ok,%%s\\n' $scope $ms "
                        ">\"$4/summary.csv\"",
                        start, untimed_ms);
    return script(name, body);
}

Test(gate, gives_both_sides_its_own_suite_less_the_sections_that_the_base_refuses)
{
    const char *old = stand_in_for_suites("old", "1", "case \"$*\" in *hilbert*) exit 2; esac");
    g_autoptr(Outcome) outcome =
        run_lbvh("gate", old, stand_in_for_suites("new", "2", ""), "--out", "g");
    expect_outcome(outcome, 0, "the base cannot run its section");
    const char *timed = text_of("g/base/0006/run.json");
    cr_assert_str_eq(timed, text_of("g/new/0001/run.json"));
    cr_assert(strstr(timed, "karras"));
    cr_assert(!strstr(timed, "hilbert") && !strstr(timed, "sweep-cpu"));
    cr_assert(strstr(text_of("g/base/untimed/run.json"), "sweep-cpu"));
    cr_assert(strstr(text_of("g/new/new-only/run.json"), "hilbert"));
    g_autoptr(Outcome) again = run_lbvh("compare", "g/base", "g/new");
    expect_outcome(again, 0, "the base cannot run its section");
}
