// The second pass: finishes the splits whose spans cross tiles, from the tiles' summaries. A thread
// takes one open side of a split. It is bound by its longest chain of round trips to the cache, so
// each step loads all that it might need at once.
#define TILE_THREADS 32
#define GROUP_SIZE (TILES_A_GROUP * TILE_THREADS)
#define OPEN_ACCESS readonly
#include "split.glsl"
#include <subgroup.glsl>

readonly restrict buffer OpenDepths { uvec4 open_depths[]; };
readonly restrict buffer Summaries { uvec4 summary_halves[]; };
uniform uint summary_count;

const uint NONE = ~0u;

// The longest walks spend most steps in the top levels, so the group keeps a copy of those.
const uint COPIED = COPIES_SUMMARIES * GROUP_SIZE / 2u;
shared uvec4 copied_halves[max(2u * COPIED, 1u)];

void copy_summaries()
{
    if (COPIED == 0u)
        return;
    copied_halves[THREAD] = summary_halves[min(THREAD, 2u * summary_count - 1u)];
    barrier();
}

// Takes the summaries from `entry` outwards to the last of its siblings, but stops at one that has
// a shallower split, and returns it. Otherwise returns NONE.
uint take_siblings(uint side, uint level, uint entry, uint depth, inout uvec3 lo, inout uvec3 hi)
{
    uint mirror = side == LEFT ? FAN_OUT - 1u : 0u, first = entry ^ mirror;
    uint start = summary_index(level, 0u), indices[FAN_OUT];
    for (uint i = 0u; i < FAN_OUT; i++)
        indices[i] = 2u * (start + (min(first + i, first | FAN_OUT - 1u) ^ mirror));
    uvec4 los[FAN_OUT], his[FAN_OUT];
    if (start + (entry | FAN_OUT - 1u) < COPIED) {
        for (uint i = 0u; i < FAN_OUT; i++) {
            los[i] = copied_halves[indices[i]];
            his[i] = copied_halves[indices[i] + 1u];
        }
    } else {
        for (uint i = 0u; i < FAN_OUT; i++) {
            los[i] = summary_halves[indices[i]];
            his[i] = summary_halves[indices[i] + 1u];
        }
    }
    uint stop = NONE;
    for (uint i = 0u; i < FAN_OUT; i++) {
        if (stop == NONE && ~los[i].w < depth)
            stop = first + i ^ mirror;
        if (stop == NONE) {
            lo = max(lo, los[i].xyz);
            hi = max(hi, his[i].xyz);
        }
    }
    return stop;
}

// The nearest tile on that side with a shallower split, or NONE, and the box of those before it.
// The walk goes up the levels until a summary would overshoot, and then down into that one.
uint skip_deeper_tiles(uint side, uint own_tile, uint depth, out Box box)
{
    uint outwards = side == LEFT ? ~0u : 1u, nearest_child = side == LEFT ? FAN_OUT - 1u : 0u;
    uvec3 lo = ordered_lo(EMPTY_BOX), hi = ordered_hi(EMPTY_BOX);
    // The split past the last leaf has nothing on its right.
    uint level = 0u, entry = depth == 0u && side == RIGHT ? NONE : own_tile + outwards, tile = NONE;
    for (uint steps = 0u; entry != NONE && steps <= 2u * level_count + 2u; steps++) {
        uint stop = take_siblings(side, level, entry, depth, lo, hi);
        if (stop == NONE) {
            entry = entry / FAN_OUT + outwards;
            level++;
        } else if (level > 0u) {
            entry = stop * FAN_OUT + nearest_child;
            level--;
        } else {
            tile = stop;
            entry = NONE;
        }
    }
    box = from_ordered(lo, hi);
    return tile;
}

// The depth of the bit that has `rank` others below it.
uint depth_at_rank(uvec4 depths, uint rank)
{
    uint word = depths.x, first = 0u;
    for (uint i = 1u; i < DEPTH_WORDS; i++) {
        if (rank >= bitCount(word)) {
            rank -= bitCount(word);
            word = depths[i];
            first += 32u;
        }
    }
    for (; rank > 0u; rank--)
        word &= word - 1u;
    return first + findLSB(word);
}

// The deepest of them that is shallower than `depth`, or SHALLOWEST.
uint next_shallower(uvec4 depths, uint depth)
{
    uint found = SHALLOWEST;
    for (uint i = 0u; i < DEPTH_WORDS; i++) {
        uint below = depth / 32u > i ? ~0u : depth / 32u == i ? (1u << depth % 32u) - 1u : 0u;
        found = (depths[i] & below) != 0u ? 32u * i + findMSB(depths[i] & below) : found;
    }
    return found;
}

Span open_side(uint start, uint side, out uint split)
{
    uvec4 lo = open_halves[start + 2u * side], hi = open_halves[start + 2u * side + 1u];
    split = lo.w;
    return Span(box_of_halves(lo, hi), side == LEFT ? split - (hi.w >> 16) : split + (hi.w >> 16),
                hi.w >> 8 & 0xffu);
}

// The part of a span that lies outside its tile. The nearest shallower split is open towards us,
// and its box on that side is just what the whole tiles leave.
Span span_scene(uint side, uint own_tile, uint depth)
{
    Box skipped;
    uint tile = skip_deeper_tiles(side, own_tile, depth, skipped), facing = side ^ 1u;
    // Without a branch, these loads go out together with the caller's.
    bool ends = tile != NONE;
    tile = ends ? tile : own_tile;
    uint end_depth = next_shallower(open_depths[2u * tile + facing], depth);
    uint start = open_split_start(tile, facing, end_depth) + 2u * facing;
    uvec4 lo = open_halves[start], hi = open_halves[start + 1u];
    Box box = box_union(skipped, box_of_halves(lo, hi));
    return ends ? Span(box, lo.w + uint(side == LEFT), hi.w & 0xffu) : Span(skipped, 0u, 0u);
}

void store_child(uint split, uint side, Span own, Span other)
{
    uint inner = side == LEFT ? inner_number(own, other) : inner_number(other, own);
    store_node(2u * inner + side, own.box, child_link(own, split + side));
}

void main()
{
    // Backwards, since the last tiles are still in the cache.
    uint thread = (gl_NumWorkGroups.x - PREFETCH - 1u - GROUP_NUMBER) * GROUP_SIZE + THREAD;
    uint last_tile = (reference_count - 1u) / TILE, tile = min(thread / TILE_THREADS, last_tile);
    // A walk to the left ends on any summaries.
    uint side = IS_PREFETCH_GROUP ? LEFT : THREAD % 2u, first_rank = THREAD % TILE_THREADS / 2u;
    uvec4 depths = open_depths[2u * tile + side];
    uint least_depth = ~summary_halves[2u * summary_index(0u, tile)].w, count = 0u;
    copy_summaries();
    if (IS_PREFETCH_GROUP) {
        depths = uvec4(2, 0, 0, 0);
        least_depth = 1u;
    }
    for (uint i = 0u; i < DEPTH_WORDS; i++)
        count += bitCount(depths[i]);

    // Rank 0 is the shallowest split. It comes last, since its two sides need each other.
    bool works = thread / TILE_THREADS <= last_tile && first_rank <= count;
    int rank = works ? int(count - (count - first_rank) % (TILE_THREADS / 2u)) : -1;
    Span span = Span(EMPTY_BOX, 0u, 0u);
    uint split = 0u;
    for (; rank >= 0; rank -= TILE_THREADS / 2) {
        uint depth = rank == 0 ? least_depth : depth_at_rank(depths, rank - 1);
        span = span_scene(side, tile, depth);
        uint start = open_split_start(tile, side, rank == 0 ? SHALLOWEST : depth);
        span.box = box_union(span.box, open_side(start, side, split).box);
        Span closed = open_side(start, side ^ 1u, split);
        if (rank != 0 && !IS_PREFETCH_GROUP) {
            store_child(split, side, span, closed);
            store_child(split, side ^ 1u, closed, span);
        }
    }
    Span other = Span(span.box, subgroup_shuffle(span.end, LANE ^ 1u),
                      subgroup_shuffle(span.end_depth, LANE ^ 1u));
    if (!works || first_rank != 0u || IS_PREFETCH_GROUP)
        return;
    // The split past the last leaf has all leaves on its left, so it stands for the root.
    if (least_depth != 0u)
        store_child(split, side, span, other);
    else if (side == LEFT)
        store_node(ROOT_SLOT, span.box, split == 0u ? leaf_link(0u) : inner_link(0u));
}
