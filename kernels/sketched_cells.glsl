// Exact cells from sketches. The few that lie too near a border to tell, about one in a hundred,
// go back to their primitives.
#include <grid.glsl>
#include <sketch.glsl>

#define StoredCentre uvec2
readonly restrict buffer Centres { uvec2 sketches[]; };
readonly restrict buffer SketchFrames { SketchFrame sketch_frame; };

// Places in the grid are counted in ticks, of which a cell has this many.
const uint SKETCH_TICKS = 1u << 20;
const float SKETCH_MOST_TICKS = 4e9;

// A centre's place is at most `middle + steps * per_step`, and at least `doubt` below that.
struct SketchGrid {
    Grid exact;
    vec3 middle, per_step;
    uvec3 doubt;
};
#define StoredGrid SketchGrid

StoredCentre load_stored_centre(uint id)
{
    return sketches[id];
}

StoredGrid stored_grid()
{
    Grid grid = scene_grid();
    dvec3 per_unit = grid.cells_per_unit * double(SKETCH_TICKS);
    vec3 middle = vec3((dvec3(in_axis_order(sketch_frame.middle)) - grid.origin) * per_unit);
    vec3 per_step = vec3(dvec3(in_axis_order(sketch_step(sketch_frame.step_exponent))) * per_unit);
    // Five roundings of numbers within the grid, and two truncations, add to the sketch's error.
    vec3 rounding = vec3((MAX_CELL + 1u) * SKETCH_TICKS >> 24);
    vec3 error = SKETCH_ERROR * per_step + 6.0 * rounding;
    return SketchGrid(grid, middle + error, per_step, uvec3(min(2.0 * error, SKETCH_MOST_TICKS)));
}

uvec3 stored_cell(StoredGrid grid, uint id, StoredCentre sketch)
{
    vec3 steps = in_axis_order(sketch_steps_from_middle(sketch));
    uvec3 highest = uvec3(min(grid.middle + steps * grid.per_step, SKETCH_MOST_TICKS));
    uvec3 differences = highest ^ max(highest, grid.doubt) - grid.doubt;
    uvec3 cell = highest / SKETCH_TICKS;
    if (!sketch_is_in_frame(sketch) ||
        (differences.x | differences.y | differences.z) >= SKETCH_TICKS)
        cell = grid_cell(grid.exact, primitive_centre_of(id, primitive_box(id)));
    return cell;
}
