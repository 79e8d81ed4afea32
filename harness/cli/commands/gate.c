#include "base/paths.h"
#include "bench/store.h"
#include "cli/base_variants.h"
#include "cli/command.h"
#include "cli/verdict.h"
#include "gate/outputs.h"
#include "gate/processes.h"
#include "gate/programs.h"

static const char STOCK_SUITE[] = "gate";

typedef struct {
    LbvhVerdictOptions verdict;
    LbvhRequestOptions asked;
    LbvhBaseVariants base;
    gboolean self_test;
    char *programs[LBVH_SIDE_COUNT];
    bool same; /* nothing could differ between the sides */
    json_t *request;
    bool has_own_rows; /* the gate chose them, and the base may lack some */
} Gate;

static void gate_clear(Gate *gate)
{
    lbvh_verdict_options_clear(&gate->verdict);
    lbvh_request_options_clear(&gate->asked);
    lbvh_base_variants_clear(&gate->base);
    for (int side = 0; side < LBVH_SIDE_COUNT; side++)
        g_free(gate->programs[side]);
    json_decref(gate->request);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Gate, gate_clear)

static GStrv repeat_command(const Gate *gate, const LbvhRules *rules)
{
    const char *new = gate->programs[LBVH_SIDE_NEW], *device = gate->asked.selection.device;
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, new, "gate", NULL);
    if (gate->base.revision)
        g_strv_builder_add_many(words, "--base", gate->base.revision, NULL);
    else if (gate->base.folders)
        for (char **folder = gate->base.folders; *folder; folder++)
            g_strv_builder_add_many(words, "--base-variants", *folder, NULL);
    else
        g_strv_builder_add_many(words, gate->programs[LBVH_SIDE_BASE], new, NULL);
    g_autofree char *threshold = g_strdup_printf("%g", 100 * rules->threshold);
    g_strv_builder_add_many(words, "--threshold", threshold, device ? "--device" : NULL, device,
                            NULL);
    if (rules->quality_only)
        g_strv_builder_add(words, "--quality-only");
    if (gate->self_test)
        g_strv_builder_add(words, "--self-test");
    return g_strv_builder_end(words);
}

static char *claim_folder(const char *out, GError **error)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    g_strv_builder_addv(names, (const char **)lbvh_gate_outputs);
    g_strv_builder_addv(names, (const char **)lbvh_gate_folders);
    g_auto(GStrv) written = g_strv_builder_end(names);
    return lbvh_store_claim(out, "gate-", (const char *const *)written, error);
}

static bool is_stock_suite(const char *source, const LbvhRequestOptions *asked)
{
    return !lbvh_request_options_name_rows(asked) &&
           (!source ||
            (g_str_equal(source, STOCK_SUITE) && !g_file_test(source, G_FILE_TEST_IS_REGULAR)));
}

static bool choose_two_builds(Gate *gate, char **operands, GError **error)
{
    if (g_strv_length(operands) < LBVH_SIDE_COUNT)
        return lbvh_fail(error, LBVH_ERROR_INPUT,
                         "too few arguments: expected two programs, --base-variants or --base");
    for (int side = 0; side < LBVH_SIDE_COUNT; side++)
        gate->programs[side] = g_strdup(operands[side]);
    if (!lbvh_programs_check((const char *const *)operands, &gate->same, error))
        return false;
    const char *source = operands[LBVH_SIDE_COUNT];
    gate->has_own_rows = is_stock_suite(source, &gate->asked);
    gate->request = lbvh_request_options_apply(&gate->asked, source, STOCK_SUITE, error);
    return gate->request != NULL;
}

static bool choose_two_folders(Gate *gate, char **operands, GError **error)
{
    if (g_strv_length(operands) > 1)
        return lbvh_fail(error, LBVH_ERROR_INPUT,
                         "--base-variants and --base run this program on both sides, so they take "
                         "at most a suite, and no programs");
    for (int side = 0; side < LBVH_SIDE_COUNT; side++)
        gate->programs[side] = lbvh_executable_path();
    if (!lbvh_base_variants_open(&gate->base, gate->asked.selection.variant_dirs, &gate->same,
                                 error))
        return false;
    gate->has_own_rows = !*operands && !lbvh_request_options_name_variants(&gate->asked);
    gate->request = gate->has_own_rows
                        ? lbvh_base_variants_request(&gate->asked, error)
                        : lbvh_request_options_apply(&gate->asked, *operands, STOCK_SUITE, error);
    return gate->request != NULL;
}

static LbvhExit judge(const Gate *gate, const LbvhRules *rules, GError **error)
{
    g_autofree char *folder = claim_folder(gate->verdict.out, error);
    if (!folder)
        return LBVH_EXIT_INPUT;
    g_autoptr(LbvhSides) sides = lbvh_sides_new();
    if (gate->same && !gate->self_test)
        lbvh_sides_refuse(sides, "both sides are one program that reads the same files, so nothing "
                                 "could differ; give --self-test if that is meant");
    LbvhRequestOptions of_base = gate->asked;
    if (gate->base.folders)
        of_base.selection.variant_dirs = gate->base.folders;
    g_auto(GStrv) base_options = lbvh_request_options_spell(&of_base, false);
    g_auto(GStrv) new_options = lbvh_request_options_spell(&gate->asked, false);
    g_auto(GStrv) row_options = lbvh_request_options_spell(&gate->asked, true);
    LbvhProcesses processes = {{gate->programs[LBVH_SIDE_BASE], gate->programs[LBVH_SIDE_NEW]},
                               gate->request,
                               {base_options, new_options},
                               row_options,
                               folder,
                               .base_may_lack_sections = !gate->same && gate->has_own_rows};
    g_autoptr(LbvhComparison) comparison = lbvh_gate_processes(sides, &processes, rules, error);
    if (!comparison)
        return LBVH_EXIT_INPUT;
    g_auto(GStrv) repeat = repeat_command(gate, rules);
    return lbvh_verdict_publish(comparison, (const char *const *)repeat, folder, error);
}

static LbvhExit run(GOptionContext *options, char **argv, GError **error)
{
    g_auto(Gate) gate = {0};
    lbvh_verdict_options_add(&gate.verdict, options);
    const GOptionEntry entries[] = {
        {"self-test", 0, 0, G_OPTION_ARG_NONE, &gate.self_test,
         "Gate a build against itself, to see how steady the machine is", NULL},
        {0},
    };
    g_option_context_add_main_entries(options, entries, NULL);
    lbvh_base_variants_add_options(&gate.base, options);
    lbvh_request_options_add(&gate.asked, options);
    g_auto(GStrv) operands = lbvh_command_parse(options, argv, 0, 3, error);
    LbvhRules rules;
    if (!operands || !lbvh_verdict_rules(&gate.verdict, gate.asked.selection.device, &rules, error))
        return LBVH_EXIT_INPUT;
    if (lbvh_request_options_find(&gate.asked, "program")) {
        lbvh_fail(
            error, LBVH_ERROR_INPUT,
            "--program would be the same on both sides; store two runs with 'lbvh bench', and "
            "judge them with 'lbvh compare'");
        return LBVH_EXIT_INPUT;
    }
    bool has_folders = gate.base.folders || gate.base.revision;
    return (has_folders ? choose_two_folders : choose_two_builds)(&gate, operands, error)
               ? judge(&gate, &rules, error)
               : LBVH_EXIT_INPUT;
}

const LbvhCommand lbvh_command_gate = {
    "gate", "[BASE_LBVH NEW_LBVH] [SUITE.ini]",
    "Run two builds or folders of variants in turn, and fail on a regression", run};
