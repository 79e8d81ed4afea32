/* The tables with a line for each row of the runs, or for each pipeline. */
#include "report/document.h"

#include "report/break_even.h"
#include "report/display.h"
#include "report/stage_set.h"

#include <string.h>

static char *time_cell(double ms, const LbvhRow *row)
{
    return lbvh_format_time(ms, row, 3);
}

static void add_stage_rows(LbvhTabular *table, const LbvhStudy *study, const LbvhPlatform *platform,
                           const LbvhStudyScene *scene, const GArray *stages)
{
    g_autofree char *title = g_strdup_printf("%s (%s)", scene->label, platform->label);
    const char *heading = title;
    for (unsigned p = 0; p < study->pipelines->len; p++) {
        const LbvhRow *row = lbvh_study_row(study, platform, scene->index, p);
        if (!row || !lbvh_row_is_ok(row))
            continue;
        lbvh_tabular_group(table, &heading);
        lbvh_tabular_row(table, ((const LbvhStudyPipeline *)study->pipelines->pdata[p])->label);
        for (unsigned k = 0; k < stages->len; k++) {
            double ms = lbvh_stage_set_ms(row, g_array_index(stages, LbvhStageSet, k));
            lbvh_tabular_cell(table, time_cell(ms, row), false);
        }
        lbvh_tabular_cell(table, time_cell(lbvh_row_number(row, "build_ms"), row), false);
    }
}

static void add_stages(LbvhDocument *document)
{
    const LbvhStudy *study = document->study;
    g_autoptr(GArray) stages = lbvh_stage_sets_of(study->rows);
    LbvhTabular *table = lbvh_tabular_new(document->tables, "stages", NULL, 1);
    lbvh_tabular_header(table, "pipeline");
    bool fused = false;
    for (unsigned k = 0; k < stages->len; k++) {
        lbvh_tabular_header(table, lbvh_stage_set_title(g_array_index(stages, LbvhStageSet, k)));
        fused |= lbvh_stage_set_is_fused(g_array_index(stages, LbvhStageSet, k));
    }
    lbvh_tabular_header(table, "build");
    g_autofree char *caption =
        g_strconcat("Stage times in ms. Timestamps between the stages cost time, so they can add "
                    "up to more than "
                    "the whole build, which is timed without them.",
                    fused ? " Fused stages share work, so only their sum is given." : "", NULL);
    table->caption = lbvh_caption_with_throttled_note(study, caption);
    for (unsigned s = 0; s < study->scenes->len; s++)
        for (unsigned i = 0; i < study->platforms->len; i++)
            add_stage_rows(table, study, study->platforms->pdata[i], study->scenes->pdata[s],
                           stages);
}

static void add_devices(LbvhDocument *document)
{
    const LbvhStudy *study = document->study;
    LbvhTabular *table = lbvh_tabular_new(
        document->tables, "devices",
        lbvh_caption_with_throttled_note(study, "Build time in ms on each device."), 1);
    lbvh_tabular_header(table, "pipeline");
    for (unsigned i = 0; i < study->platforms->len; i++)
        lbvh_tabular_cell(table, g_strdup(((LbvhPlatform *)study->platforms->pdata[i])->label),
                          false);
    for (unsigned s = 0; s < study->scenes->len; s++) {
        const char *heading = ((const LbvhStudyScene *)study->scenes->pdata[s])->label;
        for (unsigned p = 0; p < study->pipelines->len; p++) {
            bool timed = false;
            for (unsigned i = 0; i < study->platforms->len; i++)
                timed |= lbvh_study_value(study, study->platforms->pdata[i], s, p, "build_ms") > 0;
            if (!timed)
                continue;
            lbvh_tabular_group(table, &heading);
            lbvh_tabular_row(table, ((const LbvhStudyPipeline *)study->pipelines->pdata[p])->label);
            for (unsigned i = 0; i < study->platforms->len; i++) {
                const LbvhRow *row = lbvh_study_row(study, study->platforms->pdata[i], s, p);
                lbvh_tabular_cell(table, time_cell(lbvh_study_measure(row, "build_ms").value, row),
                                  false);
            }
        }
    }
}

static char *interval_cell(const LbvhBreakEven *point, bool first)
{
    if (!(point->rays.high > 0))
        return g_strdup(first ? "–" : "inconclusive");
    g_autofree char *low = lbvh_display_count(point->rays.low);
    g_autofree char *high = lbvh_display_count(point->rays.high);
    return g_strconcat(low, "–", high, NULL);
}

/* Each platform has its own table, since it may have traced other rays. */
static void add_break_evens(LbvhDocument *document, unsigned device)
{
    const LbvhStudy *study = document->study;
    const LbvhPlatform *platform = study->platforms->pdata[device];
    const LbvhMeasure *rays = document->figures.rays;
    g_autofree char *numbered = g_strdup_printf("break-even-device%u", device + 1);
    g_autofree char *caption = g_strdup_printf(
        "The pipeline that builds and traces %s rays in the least time by the medians, for each "
        "number of rays (%s). Fastest: shown to beat all others at some number in its range. A "
        "gain in trace speed below %g%% does not count.",
        rays->rays, platform->label, 100 * LBVH_EQUAL_MARGIN);
    LbvhTabular *table =
        lbvh_tabular_new(document->tables, study->platforms->len > 1 ? numbered : "break-even",
                         lbvh_caption_with_throttled_note(study, caption), 3);
    lbvh_tabular_header(table, "scene|pipeline|verdict|from rays|95% interval|total ms there");
    for (unsigned s = 0; s < study->scenes->len; s++) {
        g_autofree LbvhRayCost *costs = lbvh_ray_costs(study, platform, s, rays->column);
        g_autoptr(GArray) points = lbvh_break_evens(study, costs);
        for (unsigned k = 0; k < points->len; k++) {
            const LbvhBreakEven *point = &g_array_index(points, LbvhBreakEven, k);
            const LbvhRow *row = lbvh_study_row(study, platform, s, point->pipeline->index);
            lbvh_tabular_row(table, ((const LbvhStudyScene *)study->scenes->pdata[s])->label);
            lbvh_tabular_cell(table, g_strdup(point->pipeline->label), false);
            lbvh_tabular_cell(table, g_strdup(point->fastest ? "fastest" : "inconclusive"), false);
            lbvh_tabular_cell(table, lbvh_display_count(point->rays.value), false);
            lbvh_tabular_cell(table, interval_cell(point, k == 0), false);
            lbvh_tabular_cell(table, time_cell(point->ms, row), false);
        }
    }
}

static bool is_off_in_all(const GPtrArray *pipelines, LbvhAxis axis)
{
    for (unsigned p = 0; p < pipelines->len; p++)
        if (!lbvh_axis_is_off(axis, ((const LbvhStudyPipeline *)pipelines->pdata[p])->axes[axis]))
            return false;
    return true;
}

static void add_pipelines(LbvhDocument *document)
{
    const GPtrArray *pipelines = document->study->pipelines;
    LbvhTabular *table = lbvh_tabular_new(
        document->tables, "pipelines",
        g_strdup("The pipelines behind the labels. A dash is an axis that one does not use."),
        2 + LBVH_AXIS_COUNT);
    lbvh_tabular_header(table, "no.|pipeline");
    bool shown[LBVH_AXIS_COUNT];
    for (LbvhAxis axis = 0; axis < LBVH_AXIS_COUNT; axis++) {
        shown[axis] = axis <= LBVH_AXIS_HIERARCHY || !is_off_in_all(pipelines, axis);
        if (shown[axis])
            lbvh_tabular_header(table, lbvh_axis_names[axis]);
    }
    for (unsigned p = 0; p < pipelines->len; p++) {
        const LbvhStudyPipeline *pipeline = pipelines->pdata[p];
        g_autofree char *number = g_strdup_printf("%u", pipeline->number);
        lbvh_tabular_row(table, number);
        lbvh_tabular_cell(table, g_strdup(pipeline->label), false);
        for (int axis = 0; axis < LBVH_AXIS_COUNT; axis++)
            if (shown[axis])
                lbvh_tabular_cell(
                    table, g_strdup(pipeline->unused_axes >> axis & 1 ? "–" : pipeline->axes[axis]),
                    false);
    }
}

static void string_free(GString *text)
{
    g_string_free(text, true);
}

/* A line for each value that a parameter came to, with the scenes on which it did. */
static void add_choices_of(LbvhTabular *table, const LbvhStudy *study, const LbvhPlatform *platform,
                           const LbvhStudyPipeline *pipeline, const char **heading)
{
    g_autoptr(GHashTable) scenes =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)string_free);
    g_autoptr(GString) all = g_string_new(NULL);
    for (unsigned s = 0; s < study->scenes->len; s++) {
        const LbvhRow *row = lbvh_study_row(study, platform, s, pipeline->index);
        if (!row || !lbvh_row_is_ok(row))
            continue;
        const char *scene = ((const LbvhStudyScene *)study->scenes->pdata[s])->label;
        g_string_append_printf(all, ", %s", scene);
        g_auto(GStrv) items = g_strsplit(lbvh_row_text(row, "chosen"), " ", 0);
        for (char **item = items; *item; item++) {
            if (!g_hash_table_contains(scenes, *item))
                g_hash_table_insert(scenes, (char *)g_intern_string(*item), g_string_new(NULL));
            g_string_append_printf(g_hash_table_lookup(scenes, *item), ", %s", scene);
        }
    }
    g_autoptr(GList) choices = g_list_sort(g_hash_table_get_keys(scenes), (GCompareFunc)strverscmp);
    for (const GList *choice = choices; choice; choice = choice->next) {
        const GString *where = g_hash_table_lookup(scenes, choice->data);
        lbvh_tabular_group(table, heading);
        lbvh_tabular_row(table, pipeline->label);
        lbvh_tabular_cell(table, g_strdup(choice->data), false);
        lbvh_tabular_cell(
            table, g_strdup(g_string_equal(where, all) ? "all" : where->str + strlen(", ")), false);
    }
}

static void add_choices(LbvhDocument *document)
{
    const LbvhStudy *study = document->study;
    LbvhTabular *table = lbvh_tabular_new(
        document->tables, "chosen",
        g_strdup("The values that variants chose for parameters left at auto or 0."), 3);
    lbvh_tabular_header(table, "pipeline|choice|scenes");
    for (unsigned i = 0; i < study->platforms->len; i++) {
        const LbvhPlatform *platform = study->platforms->pdata[i];
        const char *heading = platform->label;
        for (unsigned p = 0; p < study->pipelines->len; p++)
            add_choices_of(table, study, platform, study->pipelines->pdata[p], &heading);
    }
}

/* How to fetch a scene is nothing for a paper, and its path may give the author away. */
static char *without_advice(const char *reason)
{
    const char *advice = strstr(reason, ": run 'lbvh fetch ");
    return advice ? g_strndup(reason, (size_t)(advice - reason)) : g_strdup(reason);
}

/* A line for a row that is not ok, or else one for each of its notes. */
static void add_failures_of(LbvhTabular *table, const LbvhRow *row, const char *scene,
                            const char *pipeline, const char **heading)
{
    bool ok = lbvh_row_is_ok(row);
    for (unsigned k = 0; k < row->columns->len; k++) {
        const char *column = row->columns->pdata[k], *text = lbvh_row_text(row, column);
        if (!*text || !(ok ? g_str_has_suffix(column, "_note") : g_str_equal(column, "status")))
            continue;
        lbvh_tabular_group(table, heading);
        lbvh_tabular_row(table, scene);
        lbvh_tabular_cell(table, g_strdup(pipeline), false);
        lbvh_tabular_cell(
            table,
            ok ? g_strdelimit(g_strndup(column, strlen(column) - strlen("_note")), "_", '-')
               : g_ascii_strdown(text, -1),
            false);
        lbvh_tabular_cell(table, without_advice(ok ? text : lbvh_row_text(row, "reason")), false);
    }
}

/* One of a scene's several rows, if all were skipped for one reason, as when it is not at hand. */
static const LbvhRow *skipped_alike(const LbvhStudy *study, const LbvhPlatform *platform,
                                    unsigned scene)
{
    const LbvhRow *last = NULL;
    unsigned count = 0;
    for (unsigned p = 0; p < study->pipelines->len; p++) {
        const LbvhRow *row = lbvh_study_row(study, platform, scene, p);
        if (!row)
            continue;
        if (!lbvh_row_is(row, "status", "skipped") ||
            (last && !lbvh_row_is(row, "reason", lbvh_row_text(last, "reason"))))
            return NULL;
        last = row;
        count++;
    }
    return count > 1 ? last : NULL;
}

static void add_failures(LbvhDocument *document)
{
    const LbvhStudy *study = document->study;
    LbvhTabular *table =
        lbvh_tabular_new(document->tables, "failures",
                         g_strdup("The rows and queries that have no time, or were stopped."), 4);
    lbvh_tabular_header(table, "scene|pipeline|status or query|reason");
    for (unsigned i = 0; i < study->platforms->len; i++) {
        const LbvhPlatform *platform = study->platforms->pdata[i];
        const char *heading = platform->label;
        for (unsigned s = 0; s < study->scenes->len; s++) {
            const char *scene = ((const LbvhStudyScene *)study->scenes->pdata[s])->label;
            const LbvhRow *skipped = skipped_alike(study, platform, s);
            if (skipped)
                add_failures_of(table, skipped, scene, "all", &heading);
            for (unsigned p = 0; !skipped && p < study->pipelines->len; p++) {
                const LbvhRow *row = lbvh_study_row(study, platform, s, p);
                if (row)
                    add_failures_of(table, row, scene,
                                    ((const LbvhStudyPipeline *)study->pipelines->pdata[p])->label,
                                    &heading);
            }
        }
    }
}

void lbvh_document_add_listings(LbvhDocument *document)
{
    if (document->study->platforms->len > 1)
        add_devices(document);
    for (unsigned i = 0; document->figures.rays && i < document->study->platforms->len; i++)
        add_break_evens(document, i);
    add_stages(document);
    add_failures(document);
    add_pipelines(document);
    add_choices(document);
}
