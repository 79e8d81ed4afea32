#include "support/program.h"

#include <criterion/criterion.h>
#include <string.h>
#include <sys/stat.h>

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
        "echo %s $8 $9 ${10} ${11} >>calls; mkdir -p \"$4\"\n"
        "printf 'scene,bits,status,build_ms,sort_ms\\nbunny,63,ok,%s\\n' >\"$4/summary.csv\"",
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

Test(gate, compares_software_only_when_asked)
{
    const char *fallen_back = lbvh_with("fallen-back", "--device software");
    g_autoptr(Outcome) unasked = run_lbvh("gate", fallen_back, fallen_back, ONE_ROW);
    cr_assert(unasked->status == 3 && strstr(unasked->out, "in software"), "%s", unasked->err);
    g_autoptr(Outcome) asked = run_lbvh("gate", fallen_back, fallen_back, ONE_ROW, "--device",
                                        "software", "--quality-only");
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
        g_autoptr(Outcome) outcome = run_lbvh("gate", script("broken", failures[i][0]), fine);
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
