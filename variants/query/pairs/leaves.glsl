// Where leaves hold several primitives, or have larger boxes than theirs, two that touch make a
// task. It halves their runs of Order until single primitives meet. So even one huge leaf spreads
// over all groups.
#include "meet.glsl"

// A run is cut where the highest bit of its positions changes. Each part then has one end on a
// multiple of a power of two, so a side holds it as its other end, which end that is, and the
// exponent + 1. Where that is 0, the side is a leaf's slot.
const uint POSITIONS = 1u << POSITION_BITS, KNOWS_LAST = POSITIONS, EXPONENT = 2u * POSITIONS;

// The first position and the last.
uvec2 run_of(uint side)
{
    uint exponent = (side & ~ALONE) / EXPONENT, end = side % POSITIONS;
    if (exponent == 0u) {
        uvec2 link = node_link(side & ~ALONE);
        return uvec2(link.x, link.x + link.y - 1u);
    }
    uint mask = (1u << exponent - 1u) - 1u;
    return (side & KNOWS_LAST) != 0u ? uvec2(end & ~mask, end) : uvec2(end, end | mask);
}

struct Part {
    uint side, position;
    bool exists, is_single;
    Box box; // of the primitive at `position`
};

// A run of one has no second part.
Part part_of(uvec2 run, uint which)
{
    uint exponent = uint(findMSB(run.x ^ run.y | 1u)), mask = (1u << exponent) - 1u;
    uint end = run[which];
    return Part(ALONE | (exponent + 1u) * EXPONENT | which * KNOWS_LAST | end, end,
                which == 0u || run.x != run.y, (end & mask) == (which == 0u ? mask : 0u),
                primitive_box(leaf_ids[end]));
}

Meeting[4] meet_runs(uvec2 task)
{
    uvec2 first_run = run_of(task.x), second_run = run_of(task.y);
    Part firsts[2] = {part_of(first_run, 0u), part_of(first_run, 1u)};
    Part seconds[2] = {part_of(second_run, 0u), part_of(second_run, 1u)};
    Meeting meetings[4];
    for (uint i = 0u; i < 4u; i++) {
        Part a = firsts[i / 2u], b = seconds[i % 2u];
        bool both_single = a.is_single && b.is_single;
        // Within one run, two parts meet once, and a primitive does not meet itself.
        bool repeats = task.x == task.y && (i == 2u || (i != 1u && both_single));
        meetings[i] = both_single ? Meeting(boxes_touch(a.box, b.box) ? FOUND : 0u,
                                            uvec2(a.position, b.position))
                                  : Meeting(1u, uvec2(a.side, b.side));
        if (!a.exists || !b.exists || repeats)
            meetings[i].made = 0u;
    }
    return meetings;
}
