#include "gate/processes.h"

#include "base/progress.h"
#include "gate/alternate.h"
#include "gate/programs.h"
#include "gate/sweep.h"
#include "scene/scene.h"

#include <glib/gstdio.h>
#include <string.h>

const char *const lbvh_gate_folders[] = {"base", "new", "requests", NULL};

typedef struct {
    const LbvhProcesses *processes;
    LbvhSides *sides;
    char *request_paths[LBVH_SCOPE_COUNT]; /* NULL for a scope that has no section */
    bool is_narrowed;                      /* the timed request holds only the undecided rows */
} Gate;

static void gate_clear(Gate *gate)
{
    for (int scope = 0; scope < LBVH_SCOPE_COUNT; scope++)
        g_free(gate->request_paths[scope]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Gate, gate_clear)

/* Asks by options, since a program ignores a key of a stored request that it does not know. */
static bool base_refuses(const LbvhProcesses *processes, json_t *sweep)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, processes->programs[LBVH_SIDE_BASE], "bench", "--dry-run",
                            "--scene", "gen:soup:8", NULL);
    g_strv_builder_addv(words, (const char **)processes->options[LBVH_SIDE_BASE]);
    g_strv_builder_addv(words, (const char **)processes->row_options);
    const char *key = NULL;
    json_t *values = NULL;
    json_object_foreach(sweep, key, values)
    {
        g_autofree char *option = g_strconcat("--", key, NULL);
        if (g_str_equal(key, "scene") || strchr(key, '.'))
            continue;
        for (size_t i = 0; json_is_string(json_array_get(values, i)); i++)
            g_strv_builder_add_many(words, option, json_string_value(json_array_get(values, i)),
                                    NULL);
    }
    g_auto(GStrv) command = g_strv_builder_end(words);
    g_autofree char *complaint = NULL;
    int status = 0;
    return lbvh_program_run(command, &status, &complaint, NULL) && status == LBVH_EXIT_INPUT;
}

static LbvhScope scope_of(const LbvhProcesses *processes, json_t *sweep)
{
    if (processes->base_may_lack_sections && base_refuses(processes, sweep))
        return LBVH_SCOPE_NEW_ONLY;
    return json_is_true(json_object_get(sweep, "untimed")) ? LBVH_SCOPE_UNTIMED : LBVH_SCOPE_TIMED;
}

/* In the form of a run.json, which `bench` of every release takes. */
static bool save_request(Gate *gate, LbvhScope scope, const char *name, json_t *sweeps,
                         GError **error)
{
    json_t *request = json_deep_copy(gate->processes->request);
    if (gate->is_narrowed)
        json_object_del(json_object_get(request, "settings"), "shard");
    json_object_set(request, "sweeps", sweeps);
    json_object_set_new(request, LBVH_SCOPE_KEY, json_string(lbvh_scope_names[scope]));
    g_autoptr(json_t) file = json_pack("{s:i,s:o}", "format_version", 1, "request", request);
    g_autofree char *folder = g_build_filename(gate->processes->folder, "requests", NULL);
    g_mkdir(folder, 0777);
    /* In full, so that no program takes it for an option. */
    g_autofree char *absolute = g_path_is_absolute(folder) ? NULL : g_get_current_dir();
    g_autofree char *file_name = g_strconcat(name, ".json", NULL);
    g_free(gate->request_paths[scope]);
    gate->request_paths[scope] =
        g_build_filename(absolute ? absolute : "", folder, file_name, NULL);
    return lbvh_json_save(file, gate->request_paths[scope], error);
}

static bool save_requests(Gate *gate, GError **error)
{
    g_autoptr(json_t) by_scope = json_pack("[[][][]]");
    const json_t *sweeps = json_object_get(gate->processes->request, "sweeps");
    for (size_t i = 0; i < json_array_size(sweeps); i++) {
        json_t *sweep = json_array_get(sweeps, i);
        json_array_append(json_array_get(by_scope, scope_of(gate->processes, sweep)), sweep);
    }
    for (LbvhScope scope = 0; scope < LBVH_SCOPE_COUNT; scope++) {
        json_t *own = json_array_get(by_scope, scope);
        if (json_array_size(own) && !save_request(gate, scope, lbvh_scope_names[scope], own, error))
            return false;
    }
    return true;
}

/* A script in the place of a program hides which build it starts, but a run records that. */
static bool check_executables(const Gate *gate, const LbvhRun *base, GError **error)
{
    const GPtrArray *new_runs = gate->sides->runs[LBVH_SIDE_NEW];
    const char *const paths[] = {
        lbvh_json_text(base->run_json, "program"),
        lbvh_json_text(((LbvhRun *)new_runs->pdata[0])->run_json, "program")};
    bool same = false;
    return !g_file_test(paths[0], G_FILE_TEST_EXISTS) ||
           !g_file_test(paths[1], G_FILE_TEST_EXISTS) || lbvh_programs_check(paths, &same, error);
}

static LbvhRun *run_bench(const Gate *gate, LbvhSide side, LbvhScope scope, unsigned pair,
                          GError **error)
{
    const LbvhProcesses *processes = gate->processes;
    const char *side_name = lbvh_side_names[side];
    g_autofree char *name = scope == LBVH_SCOPE_TIMED ? g_strdup_printf("%04u", pair + 1)
                                                      : g_strdup(lbvh_scope_names[scope]);
    lbvh_progress("running %s/%s", side_name, name);
    g_autofree char *folder = g_build_filename(processes->folder, side_name, name, NULL);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    /* More processes tell more than longer ones. The first has checked its trees in full. */
    g_strv_builder_add_many(words, processes->programs[side], "bench", "--no-plots", "--out",
                            folder, "--budget", scope == LBVH_SCOPE_TIMED ? "0.25" : "0.01",
                            "--checks", pair ? "once" : "full", NULL);
    g_strv_builder_addv(words, (const char **)processes->options[side]);
    if (!gate->is_narrowed)
        g_strv_builder_addv(words, (const char **)processes->row_options);
    g_strv_builder_add(words, gate->request_paths[scope]);
    g_auto(GStrv) command = g_strv_builder_end(words);
    g_autofree char *complaint = NULL;
    int status = 0;
    if (!lbvh_program_run(command, &status, &complaint, error))
        return NULL;

    g_autoptr(GError) unreadable = NULL;
    bool ran = status == LBVH_EXIT_OK || status == LBVH_EXIT_WRONG;
    g_autoptr(LbvhRun) run = ran ? lbvh_run_load(folder, &unreadable) : NULL;
    if (run)
        return side == LBVH_SIDE_NEW || pair || check_executables(gate, run, error)
                   ? g_steal_pointer(&run)
                   : NULL;
    /* The new side is the first to see a request, so what it refuses is the user's input. */
    bool refused = status == LBVH_EXIT_INPUT && side == LBVH_SIDE_NEW && !pair;
    lbvh_fail(error, refused ? LBVH_ERROR_INPUT : LBVH_ERROR_NO_VERDICT,
              "the %s build, %s, gave no run: %s", side_name, processes->programs[side],
              unreadable ? unreadable->message : complaint);
    return NULL;
}

static LbvhRun *observe(void *gate, LbvhSide side, unsigned pair, GError **error)
{
    return run_bench(gate, side, LBVH_SCOPE_TIMED, pair, error);
}

/* Of two files with one name, the second is called by its path, but only beside the first. */
static bool keeps_its_name(const LbvhFinding *finding, const json_t *sweep)
{
    g_autofree char *name =
        lbvh_scene_name(json_string_value(json_array_get(json_object_get(sweep, "scene"), 0)));
    return lbvh_row_is(finding->row, "scene", name);
}

static bool narrow(void *context, const GPtrArray *findings, unsigned pair, GError **error)
{
    Gate *gate = context;
    g_autoptr(json_t) sweeps = json_array();
    for (unsigned i = 0; i < findings->len; i++) {
        json_t *sweep = lbvh_finding_sweep(findings->pdata[i]);
        json_array_append_new(sweeps, sweep);
        if (!keeps_its_name(findings->pdata[i], sweep))
            return true;
    }
    gate->is_narrowed = true;
    g_autofree char *name = g_strdup_printf("from-%04u", pair + 1);
    return save_request(gate, LBVH_SCOPE_TIMED, name, sweeps, error);
}

static bool run_once(const Gate *gate, LbvhSide side, LbvhScope scope, GError **error)
{
    if (!gate->request_paths[scope])
        return true;
    g_autoptr(GError) fault = NULL;
    LbvhRun *run = run_bench(gate, side, scope, 0, &fault);
    if (run) {
        g_ptr_array_add(gate->sides->runs[side], run);
    } else if (lbvh_error_exit(fault) == LBVH_EXIT_NO_VERDICT) {
        lbvh_sides_refuse(gate->sides, "%s", fault->message);
    } else {
        g_propagate_error(error, g_steal_pointer(&fault));
        return false;
    }
    return true;
}

static LbvhComparison *run_gate(Gate *gate, const LbvhRules *rules, GError **error)
{
    LbvhSides *sides = gate->sides;
    if (!save_requests(gate, error) || !run_once(gate, LBVH_SIDE_NEW, LBVH_SCOPE_NEW_ONLY, error) ||
        !run_once(gate, LBVH_SIDE_NEW, LBVH_SCOPE_UNTIMED, error) ||
        (sides->runs[LBVH_SIDE_NEW]->len &&
         !run_once(gate, LBVH_SIDE_BASE, LBVH_SCOPE_UNTIMED, error)))
        return NULL;
    return gate->request_paths[LBVH_SCOPE_TIMED]
               ? lbvh_gate(sides, &(LbvhObserver){observe, narrow, gate}, rules, error)
               : lbvh_compare(sides, rules);
}

LbvhComparison *lbvh_gate_processes(LbvhSides *sides, const LbvhProcesses *processes,
                                    const LbvhRules *rules, GError **error)
{
    g_auto(Gate) gate = {.processes = processes, .sides = sides};
    LbvhComparison *comparison = run_gate(&gate, rules, error);
    if (comparison)
        return comparison;
    for (int scope = 0; scope < LBVH_SCOPE_COUNT; scope++)
        if (gate.request_paths[scope])
            g_unlink(gate.request_paths[scope]);
    for (const char *const *name = lbvh_gate_folders; *name; name++) {
        g_autofree char *folder = g_build_filename(processes->folder, *name, NULL);
        g_rmdir(folder);
    }
    g_rmdir(processes->folder);
    return NULL;
}
