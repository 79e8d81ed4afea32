#include "check/key_stage.h"

#include <stdlib.h>

static bool grid_has(const LbvhPipeline *pipeline, const char *parameter, const char *choice)
{
    g_autofree char *text = lbvh_pipeline_parameter_text(pipeline, "grid", parameter);
    return strcmp(text, choice) == 0;
}

LbvhGrid lbvh_pipeline_grid(const LbvhPipeline *pipeline)
{
    LbvhGrid grid = {
        .bits = pipeline->bits,
        .scale_cell_count = grid_has(pipeline, "scale", "cell-count"),
        .centroid = grid_has(pipeline, "centre", "centroid"),
        .cubic = grid_has(pipeline, "shape", "cubic"),
        .bounds_of_centres = grid_has(pipeline, "bounds", "centres"),
    };
    g_autofree char *order = lbvh_pipeline_parameter_text(pipeline, "grid", "order");
    g_strlcpy(grid.order, order, sizeof grid.order);
    return grid;
}

bool lbvh_key_stage_check_bounds(const LbvhKeyStage *stage, LbvhBox found, GError **error)
{
    const LbvhBox *right = &stage->bounds;
    for (int axis = 0; axis < 3; axis++)
        if (found.min[axis] != right->min[axis] || found.max[axis] != right->max[axis])
            return lbvh_fail(error, LBVH_ERROR_TREE,
                             "%c runs from %.9g to %.9g, but should from %.9g to %.9g", 'x' + axis,
                             found.min[axis], found.max[axis], right->min[axis], right->max[axis]);
    return true;
}

static unsigned cells_of(const LbvhKeyStage *stage, uint32_t prim_id, LbvhCell cells[8])
{
    return lbvh_oracle_cells(&stage->grid, stage->bounds, &stage->scene->primitives[prim_id],
                             cells);
}

static bool check_key(const LbvhKeyStage *stage, LbvhCurve curve, uint32_t prim_id, GError **error)
{
    LbvhCode key = stage->keys[prim_id];
    if (key >> stage->grid.bits)
        return lbvh_fail(error, LBVH_ERROR_TREE,
                         "primitive %u has key %s, which does not fit in %u bits", prim_id,
                         lbvh_code_text(key).hex, stage->grid.bits);
    if (!curve)
        return true;
    LbvhCell cells[8];
    unsigned count = cells_of(stage, prim_id, cells);
    for (unsigned i = 0; i < count; i++)
        if (key == curve(&stage->grid, cells[i]))
            return true;
    return lbvh_fail(error, LBVH_ERROR_TREE,
                     "primitive %u, in cell (%u, %u, %u), has key %s, but should have %s", prim_id,
                     cells->at[0], cells->at[1], cells->at[2], lbvh_code_text(key).hex,
                     lbvh_code_text(curve(&stage->grid, *cells)).hex);
}

bool lbvh_key_stage_check_keys(const LbvhKeyStage *stage, const char *reference, GError **error)
{
    LbvhCurve curve = lbvh_oracle_curve(reference);
    uint32_t count = stage->scene->count, wrong = count;
#pragma omp parallel for reduction(min : wrong) if (count > 1 << 12)
    for (uint32_t prim_id = 0; prim_id < count; prim_id++)
        if (prim_id < wrong && !check_key(stage, curve, prim_id, NULL))
            wrong = prim_id;
    return wrong == count || check_key(stage, curve, wrong, error);
}

typedef struct {
    LbvhCode key;
    LbvhCell cell;
    uint32_t prim_id;
} Sample;

static int compare_cells(const void *a, const void *b)
{
    return memcmp(&((const Sample *)a)->cell, &((const Sample *)b)->cell, sizeof(LbvhCell));
}

static int compare_keys(const void *a, const void *b)
{
    return memcmp(&((const Sample *)a)->key, &((const Sample *)b)->key, sizeof(LbvhCode));
}

bool lbvh_key_stage_check_curve(const LbvhKeyStage *stage, GError **error)
{
    g_autofree Sample *samples = g_new(Sample, stage->scene->count);
    size_t count = 0;
    for (uint32_t prim_id = 0; prim_id < stage->scene->count; prim_id++) {
        LbvhCell cells[8];
        if (cells_of(stage, prim_id, cells) == 1) /* on a border, the cell is not known */
            samples[count++] = (Sample){stage->keys[prim_id], cells[0], prim_id};
    }
    qsort(samples, count, sizeof *samples, compare_cells);
    for (const Sample *a = samples, *b = a + 1; b < samples + count; a = b++)
        if (!compare_cells(a, b) && a->key != b->key)
            return lbvh_fail(
                error, LBVH_ERROR_TREE,
                "primitives %u and %u share cell (%u, %u, %u), but have keys %s and %s", a->prim_id,
                b->prim_id, a->cell.at[0], a->cell.at[1], a->cell.at[2], lbvh_code_text(a->key).hex,
                lbvh_code_text(b->key).hex);

    qsort(samples, count, sizeof *samples, compare_keys);
    for (const Sample *a = samples, *b = a + 1; b < samples + count; a = b++) {
        LbvhCell even[2] = {lbvh_oracle_even_cell(&stage->grid, a->cell),
                            lbvh_oracle_even_cell(&stage->grid, b->cell)};
        if (a->key == b->key && memcmp(&even[0], &even[1], sizeof(LbvhCell)) != 0)
            return lbvh_fail(error, LBVH_ERROR_TREE,
                             "primitives %u and %u lie in cells (%u, %u, %u) and (%u, %u, %u), but "
                             "share key %s",
                             a->prim_id, b->prim_id, a->cell.at[0], a->cell.at[1], a->cell.at[2],
                             b->cell.at[0], b->cell.at[1], b->cell.at[2],
                             lbvh_code_text(a->key).hex);
    }
    return true;
}
