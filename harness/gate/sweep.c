#include "gate/sweep.h"

#include "base/stage.h"

static void add_value(json_t *sweep, const char *key, const char *value)
{
    if (!json_object_get(sweep, key))
        json_object_set_new(sweep, key, json_array());
    json_array_append_new(json_object_get(sweep, key), lbvh_json_string(value));
}

/* An invalid row has no cells of queries, but the base's may. */
static const LbvhRow *queried_row(const LbvhFinding *finding)
{
    return lbvh_row_is_ok(finding->row) || !finding->rows[LBVH_SIDE_BASE]->len
               ? finding->row
               : finding->rows[LBVH_SIDE_BASE]->pdata[0];
}

/* A query's cells start with its name, and run.json lists the names. */
static void add_queries(json_t *sweep, const json_t *run_json, const LbvhRow *row)
{
    static const char *const suffixes[] = {"ms", "mrays_per_s", "note"};
    const json_t *variants = json_object_get(run_json, "variants");
    for (size_t i = 0; i < json_array_size(variants); i++) {
        const json_t *variant = json_array_get(variants, i);
        const char *name = lbvh_json_text(variant, "name");
        g_autofree char *stem = g_strdelimit(g_ascii_strdown(name, -1), "-", '_');
        bool ran = false;
        for (unsigned k = 0; k < G_N_ELEMENTS(suffixes); k++)
            ran |= *lbvh_row_text(row, lbvh_column(stem, suffixes[k])) != '\0';
        if (ran && g_str_equal(lbvh_json_text(variant, "kind"), "query"))
            add_value(sweep, "query", name);
    }
    if (*lbvh_row_text(row, "frames"))
        add_value(sweep, "frames", lbvh_row_text(row, "frames"));
}

json_t *lbvh_finding_sweep(const LbvhFinding *finding)
{
    json_t *sweep = json_object();
    const char *name = lbvh_row_text(finding->row, "scene");
    const json_t *scene = lbvh_run_scene(finding->run->run_json, name);
    const char *spec = lbvh_json_text(scene, "spec");
    add_value(sweep, "scene", *spec ? spec : name);
    for (int axis = 0; axis < LBVH_AXIS_COUNT; axis++) {
        g_auto(GStrv) values =
            g_strsplit(lbvh_row_text(finding->row, lbvh_axis_names[axis]), " ", -1);
        for (char **value = values; *value; value++)
            add_value(sweep, lbvh_axis_names[axis], *value);
    }
    add_queries(sweep, finding->run->run_json, queried_row(finding));
    if (*lbvh_row_text(queried_row(finding), "ray_source"))
        json_object_update(sweep, json_object_get(scene, "rays"));
    return sweep;
}
