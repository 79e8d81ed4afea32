#include "gate/outputs.h"

#include "gate/sweep.h"
#include "gate/times.h"
#include "results/text.h"

#include <math.h>
#include <string.h>

enum {
    MAX_DETAILS = 50 /* GitHub shows no summary over 1 MiB */
};

static void append_word(GString *command, const char *word)
{
    static const char plain[] = G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "+,-./:=_";
    g_autofree char *quoted = *word && !word[strspn(word, plain)] ? NULL : g_shell_quote(word);
    g_string_append_printf(command, " %s", quoted ? quoted : word);
}

static void append_values(GString *command, const char *name, const json_t *values)
{
    for (size_t k = 0; json_is_string(json_array_get(values, k)); k++) {
        g_string_append_printf(command, " --%s", name);
        append_word(command, json_string_value(json_array_get(values, k)));
    }
}

static void append_repeat(GString *text, const LbvhFinding *finding, const char *const *repeat)
{
    static const char *const settings[] = {"variants", "cache", "cost", "resolution"};
    const json_t *run_json = finding->run->run_json;
    g_autoptr(GString) command = g_string_new(NULL);
    for (; *repeat; repeat++)
        append_word(command, *repeat);
    g_autoptr(json_t) sweep = lbvh_finding_sweep(finding);
    const char *key = NULL;
    json_t *values = NULL;
    json_object_foreach(sweep, key, values) append_values(command, key, values);
    for (unsigned i = 0; i < G_N_ELEMENTS(settings); i++)
        append_values(command, settings[i], lbvh_run_setting(run_json, settings[i]));
    /* A code block within a list, which a line break in a path must not end. */
    g_string_replace(command, "\n", "\n      ", 0);
    g_string_append_printf(text, "\n     %s\n\n", command->str);
}

static void append_details(GString *text, const LbvhComparison *comparison, unsigned axes,
                           const char *const *repeat)
{
    unsigned count = 0;
    for (int verdict = LBVH_VERDICT_INVALID; verdict >= 0; verdict--) {
        for (unsigned i = 0; i < comparison->findings->len; i++) {
            const LbvhFinding *finding = comparison->findings->pdata[i];
            if ((int)lbvh_finding_verdict(finding) != verdict || !finding->note->len ||
                ++count > MAX_DETAILS)
                continue;
            g_autofree char *label = lbvh_row_label(finding->row, axes);
            g_autofree char *line = g_strdup_printf(
                "%s, %s: %s", lbvh_row_text(finding->row, "scene"), label, finding->note->str);
            g_string_append(text, "- ");
            lbvh_text_append_markdown(text, line);
            bool failed = lbvh_verdict_exit((LbvhVerdict)verdict) == LBVH_EXIT_WRONG;
            g_string_append(text, failed ? ". To repeat it:\n" : ".\n");
            if (failed)
                append_repeat(text, finding, repeat);
        }
    }
    if (count > MAX_DETAILS)
        g_string_append_printf(text, "- And %u more, which junit.xml lists.\n",
                               count - MAX_DETAILS);
    if (count && !g_str_has_suffix(text->str, "\n\n"))
        g_string_append_c(text, '\n');
}

/* The build's line also carries the verdict on all that is not a time. */
static LbvhRow *table_line(const LbvhFinding *finding, unsigned index, unsigned axes)
{
    static const char *const time_columns[] = {"base ms", "new ms"};
    const LbvhTiming *timing = lbvh_finding_timing(finding, index);
    g_autofree char *label = lbvh_row_label(finding->row, axes);
    g_autofree char *name = lbvh_timing_name(timing);
    LbvhRow *line = lbvh_row_new();
    lbvh_row_set(line, "scene", lbvh_row_text(finding->row, "scene"));
    lbvh_row_printf(line, "pipeline", index ? "%s: %s" : "%s", label, name);
    for (int side = 0; side < LBVH_SIDE_COUNT; side++)
        lbvh_row_printf(line, time_columns[side], isnan(timing->ms[side].value) ? "" : "%#.4g",
                        timing->ms[side].value);
    LbvhEstimate ratio = timing->ratio;
    lbvh_row_printf(line, "ratio", isnan(ratio.value) ? "" : "%.3f", ratio.value);
    lbvh_row_printf(line, "interval", isnan(ratio.high) ? "" : "%.3f-%.3f", ratio.low, ratio.high);
    bool own_verdict = index && timing->verdict != LBVH_VERDICT_SKIPPED;
    lbvh_row_set(line, "verdict",
                 lbvh_verdict_name(own_verdict ? timing->verdict
                                               : MAX(timing->verdict, finding->untimed_verdict)));
    lbvh_row_set(line, "slowed stage", timing->slowed_stage);
    return line;
}

/* What `compare` takes as --process-noise, where pairs of processes have measured it. */
static void append_process_noise(GString *text, const LbvhComparison *comparison)
{
    g_autoptr(GArray) noises = g_array_new(false, false, sizeof(double));
    double most = 0;
    for (unsigned i = 0; i < comparison->findings->len; i++) {
        const LbvhFinding *finding = comparison->findings->pdata[i];
        for (unsigned k = 0; k < finding->timings->len; k++) {
            double noise = lbvh_finding_timing(finding, k)->process_noise;
            if (!isnan(noise))
                g_array_append_val(noises, noise);
            most = fmax(most, noise);
        }
    }
    if (noises->len)
        g_string_append_printf(
            text,
            "From process to process, the %u times had standard deviations of %.2f%% in the "
            "median and %.2f%% at most.\n",
            noises->len,
            100 * lbvh_median((double *)(void *)noises->data, noises->len, LBVH_CONFIDENCE).value,
            100 * most);
}

static void append_paragraph(GString *text, const char *before, const char *plain,
                             const char *after)
{
    g_string_append(text, before);
    lbvh_text_append_markdown(text, plain);
    g_string_append_printf(text, "%s.\n\n", after);
}

/* What limits the verdict. */
static void append_limits(GString *text, const LbvhComparison *comparison)
{
    const LbvhSides *sides = comparison->sides;
    if (sides->incomparable)
        append_paragraph(text, "Cause: ", sides->incomparable, "");
    g_autofree char *shared = lbvh_sides_shared_folders(sides);
    if (*shared)
        append_paragraph(text, "Both sides read the same shaders in ", shared,
                         ", so this verdict says nothing of a change to them");
}

static void append_side(GString *text, const char *name, const GPtrArray *runs)
{
    const LbvhRun *run = runs->len ? runs->pdata[0] : NULL;
    const json_t *device = run ? json_object_get(run->run_json, "device") : NULL;
    if (!device)
        return;
    g_autofree char *line =
        g_strdup_printf("%s: commit %s, %u run%s on %s%s, OpenGL %s.", name,
                        lbvh_json_text(run->run_json, "commit"), runs->len,
                        runs->len == 1 ? "" : "s", lbvh_json_text(device, "name"),
                        json_is_true(json_object_get(device, "software")) ? " (software)" : "",
                        lbvh_json_text(device, "driver"));
    g_string_append(text, "\n");
    lbvh_text_append_markdown(text, line);
    const json_t *folders = json_object_get(run->run_json, "variant_folders");
    for (size_t i = 0; i < json_array_size(folders); i++) {
        const char *commit = lbvh_json_text(json_array_get(folders, i), "commit");
        g_autofree char *sentence = g_strdup_printf(" Variants at commit %s.", commit);
        lbvh_text_append_markdown(text, *commit ? sentence : "");
    }
    g_string_append(text, "\n");
}

char *lbvh_comparison_markdown(const LbvhComparison *comparison, const char *const *repeat)
{
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    for (unsigned i = 0; i < comparison->findings->len; i++)
        g_ptr_array_add(rows, (void *)((LbvhFinding *)comparison->findings->pdata[i])->row);
    unsigned axes = lbvh_varying_axes(rows);

    GString *text = g_string_new(NULL);
    g_string_append_printf(text, "## %s\n\n", lbvh_verdict_headline(comparison->worst));
    append_limits(text, comparison);
    append_details(text, comparison, axes, repeat);
    g_autoptr(LbvhTable) table = lbvh_table_new();
    for (unsigned i = 0; i < comparison->findings->len; i++) {
        const LbvhFinding *finding = comparison->findings->pdata[i];
        for (unsigned k = 0; k < finding->timings->len; k++)
            lbvh_table_add(table, table_line(finding, k, axes));
    }
    lbvh_text_append_table(text, table, true);

    if (comparison->rules.quality_only)
        g_string_append(text, "\nTimes were not judged.\n");
    else
        g_string_append_printf(
            text,
            "\nThe ratio is new over base. An interval wholly above %g fails. The lower ends "
            "hold together with 95%% confidence, and each upper end does alone.\n",
            1 + comparison->rules.threshold);
    append_process_noise(text, comparison);
    append_side(text, "Base", comparison->sides->runs[LBVH_SIDE_BASE]);
    append_side(text, "New", comparison->sides->runs[LBVH_SIDE_NEW]);
    return g_string_free(text, false);
}
