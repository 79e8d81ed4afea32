// The tracer of the stock ray queries: a stack, and the nearer child first.
// Aila and Laine 2009, Understanding the Efficiency of Ray Traversal on GPUs.
#include <node_texels.glsl>
#include <ray.glsl>

// A link in one word, since NVIDIA runs fewer threads the more local memory each needs. An inner
// node's is below LEAF. A leaf's has its count and first position, or else 1 and its slot.
const uint LEAF = 1u << 27, END = ~0u;
const bool COUNTS_FIT = LARGEST_LEAF <= 16;

uint pack_link(uint slot, uint first, uint count)
{
    return COUNTS_FIT || count == 0u ? first + count * LEAF : slot + LEAF;
}

uvec2 unpack_leaf(uint word)
{
    return COUNTS_FIT ? uvec2(word % LEAF, LARGEST_LEAF == 1 ? 1u : word / LEAF)
                      : node_link(word % LEAF);
}

// Inner steps between two looks for a leaf. With fewer, the long test of a primitive runs for few
// threads of a subgroup at a time; with more, those that have reached a leaf wait longer.
const int INNER_STEPS = 3;

uint ray_stack[STACK_SIZE];
int ray_stack_top;

// Enters inner node `next`, and returns the node after it.
uint step_down(RayFrame ray, const uint octant, float t_max, uint next)
{
    count_node();
    NodeHalves a = fetch_node(next), b = load_node(next + 1u);
    uint left = pack_link(next, a.lo.w, a.hi.w), right = pack_link(next + 1u, b.lo.w, b.hi.w);
    vec2 left_span = ray_span(ray, octant, box_of(a), t_max);
    vec2 right_span = ray_span(ray, octant, box_of(b), t_max);
    bool in_left = left_span.x <= left_span.y, in_right = right_span.x <= right_span.y;
    // Where any hit will do, it is likelier in the box that holds more of the ray.
    bool left_first = ANY_HIT != 0 ? left_span.y - left_span.x > right_span.y - right_span.x
                                   : left_span.x <= right_span.x;
    next = in_left ? left : right;
    if (in_left && in_right) {
        next = left_first ? left : right;
        ray_stack[++ray_stack_top] = left ^ right ^ next;
    }
    if (!in_left && !in_right)
        next = ray_stack[ray_stack_top--];
    return next;
}

Hit walk(RayFrame ray, const uint octant, float t_max, uint next)
{
    Hit hit = Hit(LBVH_NO_HIT, t_max);
    ray_stack[0] = END;
    ray_stack_top = 0;
    while (next != END) {
        for (int step = 0; step < INNER_STEPS; step++)
            if (next < LEAF)
                next = step_down(ray, octant, hit.t, next);
        if (next - LEAF < END - LEAF) {
            count_node();
            uvec2 leaf = unpack_leaf(next);
            for (uint i = 0u; i < leaf.y; i++)
                hit_primitive(ray, leaf.x + i, hit);
            next = ray_stack[ray_stack_top--];
            if (ANY_HIT != 0 && hit.primitive != LBVH_NO_HIT)
                next = END;
        }
    }
    return hit;
}

Hit trace(Ray given)
{
    RayFrame ray = ray_frame(given);
    float root_t;
    if (!ray_enters(ray, node_box(ROOT_SLOT), given.t_max, root_t))
        return Hit(LBVH_NO_HIT, given.t_max);
    uvec2 link = node_link(ROOT_SLOT);
    uint root = pack_link(ROOT_SLOT, link.x, link.y);
#if NATIVE_SUBGROUPS && !COUNTING
    // Neighbouring rays mostly share an octant, and each octant has a copy of the loop.
    uint octant = ray_octant(ray);
    if (subgroupBallot(octant != subgroupBroadcastFirst(octant)).x == 0u) {
#define WALK_IN(constant) case constant: return walk(ray, constant, given.t_max, root);
        switch (octant) {
            WALK_IN(0u) WALK_IN(1u) WALK_IN(2u) WALK_IN(3u)
            WALK_IN(4u) WALK_IN(5u) WALK_IN(6u) WALK_IN(7u)
        }
    }
#endif
    return walk(ray, ANY_OCTANT, given.t_max, root);
}
