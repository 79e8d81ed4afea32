/* What a resumed run refuses, and what an interrupted one leaves. */
#include "bench/runs.h"

#include <gio/gio.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>

#define ONE_ROW "--scene", "mesh.obj", "--hierarchy", "karras", QUICKLY, "--out", "a"

static const char MESH[] = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\nf 1 2 4\n";

static void expect_resume(int status, const char *words, const char *option)
{
    const char *before = text_of("a/summary.csv");
    g_autoptr(Outcome) outcome = run_lbvh("bench", "--resume", "a", QUICKLY, option);
    expect_outcome(outcome, status, words);
    cr_assert_str_eq(text_of("a/summary.csv"), before);
}

Test(resume, refuses_other_settings_and_a_finished_scene_that_changed)
{
    static const char *const options[] = {"--checks=once", "--budget=0.02", "--epo", "--relative",
                                          "--seed=2"};
    scratch_file("mesh.obj", MESH, -1);
    g_autoptr(Outcome) first = run_lbvh("bench", ONE_ROW, "--cost", "1.23456789012,1");
    expect_resume(0, "Resuming after 1 of 1", NULL);
    for (unsigned i = 0; i < G_N_ELEMENTS(options); i++) {
        g_autofree char *name = g_strndup(options[i], strcspn(options[i], "="));
        g_autofree char *words = g_strdup_printf("the values of %s differ", name);
        expect_resume(2, words, options[i]);
    }
    scratch_file("mesh.obj", "v 0 0 0\nv 2 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\nf 1 2 4\n", -1);
    expect_resume(2, "mesh.obj has changed", NULL);
}

Test(resume, refuses_a_change_to_any_file_that_a_shader_can_include)
{
    static const char *const files[] = {"mine/key/a/b/c/d/deep.inc", "outside/first", "second.txt"};
    static const char *const texts[] = {"", "#include \"../second.txt\"\n", ""};
    scratch_file("mesh.obj", MESH, -1);
    scratch_file("mine/key/own.glsl", "#include \"../../outside/first\"\n", -1);
    for (unsigned i = 0; i < G_N_ELEMENTS(files); i++)
        scratch_file(files[i], texts[i], -1);
    cr_assert_eq(symlink(".", scratch_path("mine/key/loop")), 0);
    g_autoptr(Outcome) first = run_lbvh("bench", ONE_ROW, "--variants", "mine");
    for (unsigned i = 0; i < G_N_ELEMENTS(files); i++) {
        scratch_file(files[i], "// edited\n", -1);
        expect_resume(2, files[i], NULL);
        scratch_file(files[i], texts[i], -1);
    }
    scratch_file("mine/key/.own.glsl.swp", "", -1);
    scratch_file("mine/notes.txt", "", -1);
    expect_resume(0, "Resuming", NULL);
}

Test(resume, keeps_a_frames_csv_of_the_users)
{
    static const char theirs[] = "frame,note\n1,mine\n2,no line end";
    scratch_file("mesh.obj", MESH, -1);
    scratch_file("a/frames.csv", theirs, -1);
    g_autoptr(Outcome) refused = run_lbvh("bench", ONE_ROW, "--resume");
    expect_outcome(refused, 2, "frames.csv exists");

    cr_assert_eq(remove(scratch_path("a/frames.csv")), 0);
    g_autoptr(Outcome) still = run_lbvh("bench", ONE_ROW);
    scratch_file("a/frames.csv", theirs, -1);
    expect_resume(0, "Resuming", NULL);
    cr_assert_str_eq(text_of("a/frames.csv"), theirs);

    g_autoptr(Outcome) moving =
        run_lbvh("bench", ONE_ROW, "--frames", "1", "--query", "pairs", "--out", "b");
    g_autoptr(Outcome) ours = run_lbvh("bench", "--resume", "b", QUICKLY);
    expect_outcome(ours, 0, "Resuming");
    scratch_file("b/frames.csv", theirs, -1);
    g_autoptr(Outcome) replaced = run_lbvh("bench", "--resume", "b", QUICKLY);
    expect_outcome(replaced, 2, "frames.csv was not written by this run");
    cr_assert_str_eq(text_of("b/frames.csv"), theirs);
}

Test(resume, is_not_offered_after_an_interrupt_before_the_first_row)
{
    /* The run waits for ever to read a variant from this pipe. */
    scratch_file("mine/key/README", "", -1);
    cr_assert_eq(mkfifo(scratch_path("mine/key/stuck.glsl"), 0600), 0);
    signal(SIGINT, SIG_DFL);
    g_autofree char *program = program_path();
    g_autoptr(GSubprocess) run = g_subprocess_new(
        G_SUBPROCESS_FLAGS_STDERR_PIPE, NULL, program, "bench", "--scene", "gen:soup:9",
        "--variants", scratch_path("mine"), QUICKLY, "--out", scratch_path("a"), NULL);
    FILE *pipe = fopen(scratch_path("mine/key/stuck.glsl"), "we");
    cr_assert_not_null(pipe);
    g_subprocess_send_signal(run, SIGINT);
    g_subprocess_wait(run, NULL, NULL);
    fclose(pipe);
    g_autofree char *said = NULL;
    g_subprocess_communicate_utf8(run, NULL, NULL, NULL, &said, NULL);
    cr_assert(strstr(said, "No row had finished") && !strstr(said, "--resume"), "%s", said);
    cr_assert_not(g_file_test(scratch_path("a"), G_FILE_TEST_EXISTS));
}

Test(file_size_limit, fails_any_command_with_a_message_and_no_stray_file)
{
    scratch_file("out/keep", "", -1);
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, usual.rlim_max});
    g_autoptr(Outcome) outcome =
        run_lbvh("build", "gen:soup:100", "--device", "software", "-o", "out/tree.bvh");
    setrlimit(RLIMIT_FSIZE, &usual);
    expect_outcome(outcome, 2, "File too large");
    g_autoptr(GDir) folder = g_dir_open(scratch_path("out"), 0, NULL);
    cr_assert_str_eq(g_dir_read_name(folder), "keep");
    cr_assert_null(g_dir_read_name(folder));
}

/* What the script passes to `echo` in the place of lbvh, or its complaint. */
static char *slurm_task(const char *index, const char *largest, const char *task_count)
{
    g_setenv("SLURM_ARRAY_TASK_ID", index, true);
    g_setenv("SLURM_ARRAY_TASK_MAX", largest, true);
    g_setenv("SLURM_ARRAY_TASK_COUNT", task_count, true);
    g_autoptr(GSubprocess) task = g_subprocess_new(
        G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_MERGE, NULL, "sh",
        LBVH_SOURCE_DIR "/scripts/sweep.sbatch", "echo", scratch_path("sweep"), NULL);
    char *said = NULL;
    cr_assert(g_subprocess_communicate_utf8(task, NULL, NULL, &said, NULL, NULL));
    return said;
}

Test(slurm, a_task_submitted_alone_keeps_its_share_of_the_sweep)
{
    g_autofree char *whole = slurm_task("2", "4", "4"), *unknown = slurm_task("2", "2", "1");
    cr_assert(strstr(whole, "--shard 2/4 ") && strstr(unknown, "submit --array=1-N"));
    scratch_file("mesh.obj", MESH, -1);
    g_autoptr(Outcome) part = run_lbvh("bench", ONE_ROW, "--shard", "4/4", "--out", "sweep/part-4");
    g_autofree char *alone = slurm_task("2", "2", "1");
    cr_assert(strstr(alone, "--shard 2/4 "), "%s", alone);
}
