/* From primitives to cells, and from cells to keys, a bit at a time. */
#pragma once

#include "tree/tree.h"

/* A key of up to 96 bits. */
__extension__ typedef unsigned __int128 LbvhCode;

/* Zeroed, but for `bits` and `order`, it holds the defaults. */
typedef struct {
    unsigned bits;
    char order[4];         /* "xyz": the first is the highest, and gets the extra bits */
    bool scale_cell_count; /* by 2^b, and not 2^b - 1 */
    bool centroid, cubic, bounds_of_centres;
} LbvhGrid;

/* In the grid's order of axes. */
typedef struct {
    uint32_t at[3];
} LbvhCell;

unsigned lbvh_grid_axis_bits(const LbvhGrid *grid, unsigned place_in_order);

LbvhBox lbvh_oracle_bounds(const LbvhGrid *grid, const LbvhScene *scene);

/* `cells[0]` is the primitive's cell. The GPU multiplies by a reciprocal, so a centre within a
 * relative 2^-48 below a border may also land past it: those cells follow. Returns their number. */
unsigned lbvh_oracle_cells(const LbvhGrid *grid, LbvhBox bounds, const LbvhPrimitive *primitive,
                           LbvhCell cells[8]);

/* The cell with as many bits on each axis as the shortest has. */
LbvhCell lbvh_oracle_even_cell(const LbvhGrid *grid, LbvhCell cell);

LbvhCode lbvh_oracle_morton(const LbvhGrid *grid, LbvhCell cell);
LbvhCode lbvh_oracle_hilbert(const LbvhGrid *grid, LbvhCell cell);

/* The one of those two that a key's `reference` names. NULL for any other name, or for none. */
typedef LbvhCode (*LbvhCurve)(const LbvhGrid *grid, LbvhCell cell);
LbvhCurve lbvh_oracle_curve(const char *reference);

/* For messages: pass `lbvh_code_text(key).hex` to "%s". */
typedef struct {
    char hex[36];
} LbvhCodeText;
LbvhCodeText lbvh_code_text(LbvhCode code);
