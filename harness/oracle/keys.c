#include "oracle/keys.h"

#include <inttypes.h>
#include <math.h>

unsigned lbvh_grid_axis_bits(const LbvhGrid *grid, unsigned place_in_order)
{
    return grid->bits / 3 + (place_in_order < grid->bits % 3);
}

static float centre_of(const LbvhGrid *grid, const LbvhPrimitive *primitive, int axis)
{
    float a = primitive->vertices[0][axis], b = primitive->vertices[1][axis],
          c = primitive->vertices[2][axis];
    if (grid->centroid)
        return (float)(((double)a + b + c) / 3);
    return 0.5f * MIN(MIN(a, b), c) + 0.5f * MAX(MAX(a, b), c);
}

LbvhBox lbvh_oracle_bounds(const LbvhGrid *grid, const LbvhScene *scene)
{
    if (!grid->bounds_of_centres)
        return lbvh_scene_bounds(scene);
    LbvhBox bounds = LBVH_BOX_EMPTY;
    for (uint32_t prim_id = 0; prim_id < scene->count; prim_id++) {
        for (int axis = 0; axis < 3; axis++) {
            float centre = centre_of(grid, &scene->primitives[prim_id], axis);
            bounds.min[axis] = MIN(bounds.min[axis], centre);
            bounds.max[axis] = MAX(bounds.max[axis], centre);
        }
    }
    return bounds;
}

static double extent_of(const LbvhGrid *grid, LbvhBox bounds, int axis)
{
    double extent = 0;
    for (int other = 0; other < 3; other++)
        if (other == axis || grid->cubic)
            extent = MAX(extent, (double)bounds.max[other] - bounds.min[other]);
    return extent;
}

unsigned lbvh_oracle_cells(const LbvhGrid *grid, LbvhBox bounds, const LbvhPrimitive *primitive,
                           LbvhCell cells[8])
{
    unsigned count = 1;
    for (unsigned place = 0; place < 3; place++) {
        int axis = grid->order[place] - 'x';
        double last = (double)((UINT64_C(1) << lbvh_grid_axis_bits(grid, place)) - 1);
        double extent = extent_of(grid, bounds, axis);
        double offset = (double)centre_of(grid, primitive, axis) - bounds.min[axis];
        double exact = extent == 0 ? 0 : offset / extent * (last + grid->scale_cell_count);
        uint32_t cell = (uint32_t)CLAMP(exact, 0, last);
        for (unsigned i = 0; i < count; i++)
            cells[i].at[place] = cell;
        if (cell == last || exact < (cell + 1.0) * (1 - 0x1p-48))
            continue;
        for (unsigned i = 0; i < count; i++) {
            cells[count + i] = cells[i];
            cells[count + i].at[place]++;
        }
        count *= 2;
    }
    return count;
}

LbvhCell lbvh_oracle_even_cell(const LbvhGrid *grid, LbvhCell cell)
{
    for (unsigned place = 0; place < 3; place++)
        cell.at[place] >>= lbvh_grid_axis_bits(grid, place) - grid->bits / 3;
    return cell;
}

/* The axes take turns to give their highest bit, until none has any left. */
LbvhCode lbvh_oracle_morton(const LbvhGrid *grid, LbvhCell cell)
{
    unsigned left[3] = {lbvh_grid_axis_bits(grid, 0), lbvh_grid_axis_bits(grid, 1),
                        lbvh_grid_axis_bits(grid, 2)};
    LbvhCode code = 0;
    while (left[0])
        for (unsigned place = 0; place < 3; place++)
            if (left[place])
                code = code << 1 | (cell.at[place] >> --left[place] & 1);
    return code;
}

/* Skilling 2004, "Programming the Hilbert curve". The paper rewrites the coordinates' lower bits
 * at each level; this keeps the turns and mirrorings as a frame, and reads each bit through it. */
LbvhCode lbvh_oracle_hilbert(const LbvhGrid *grid, LbvhCell cell)
{
    cell = lbvh_oracle_even_cell(grid, cell);
    struct Direction {
        unsigned axis, mirrored;
    } frame[3] = {{0, 0}, {1, 0}, {2, 0}};
    LbvhCode code = 0;
    for (unsigned level = grid->bits / 3; level--;) {
        unsigned gray[3];
        for (unsigned i = 0; i < 3; i++)
            gray[i] = (cell.at[frame[i].axis] >> level & 1) ^ frame[i].mirrored;
        for (unsigned i = 0; i < 3; i++) {
            code = code << 1 | ((code & 1) ^ gray[i]);
            if (gray[i]) {
                frame[0].mirrored ^= 1;
            } else {
                struct Direction first = frame[0];
                frame[0] = frame[i];
                frame[i] = first;
            }
        }
    }
    return code;
}

LbvhCurve lbvh_oracle_curve(const char *reference)
{
    if (g_strcmp0(reference, "morton") == 0)
        return lbvh_oracle_morton;
    return g_strcmp0(reference, "hilbert") == 0 ? lbvh_oracle_hilbert : NULL;
}

LbvhCodeText lbvh_code_text(LbvhCode code)
{
    LbvhCodeText text;
    uint64_t high = (uint64_t)(code >> 64);
    g_snprintf(text.hex, sizeof text.hex, "0x%.0" PRIx64 "%0*" PRIx64, high, high ? 16 : 1,
               (uint64_t)code);
    return text;
}
